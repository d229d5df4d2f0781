//! What comes out of emitter anchors: beams, light, spray and projectiles.

mod rays;
mod shot;
mod spray;

use std::collections::BTreeMap;

pub(super) use shot::Shot;
pub(crate) use spray::Spray;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::event::{Contact, EventKind};
use super::figure::{Body, Surroundings};
use super::hash::{HashState, StateHasher, hash_fields};
use crate::base::geometry::{Color, Vec2, vec2};
use crate::model::prop::{Emitter, EmitterKind, Setting};
use crate::model::scene::time::TICK;
use crate::model::scene::{AnchorIndex, ByEntity, EntityId, Object};

/// Sprays that are in the air at once. Each has up to some hundreds of drops.
const MAX_SPRAYS: usize = 100;

/// One anchor of one prop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Outlet {
    pub prop: EntityId,
    pub anchor: AnchorIndex,
}

/// The anchor's index depends on the order of the file's keys. What comes out of it is hashed.
impl HashState for Outlet {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.prop);
    }
}

impl Outlet {
    pub(super) fn anchor_id(self, entities: &ByEntity<Object>) -> &str {
        entities[self.prop].prop().map_or("", |prop| &prop.anchors[self.anchor].id)
    }

    pub(super) fn emitter(self, entities: &ByEntity<Object>) -> Emitter {
        let written = entities[self.prop].prop().and_then(|prop| prop.emitter(self.anchor_id(entities)));
        written.cloned().unwrap_or_default()
    }

    pub(super) fn muzzle(self, around: &Surroundings<'_>) -> Muzzle {
        let placed = around.props.transform(self.prop, around.world);
        let anchor = &around.props.anchors(self.prop)[self.anchor];
        Muzzle {
            at: placed.apply(anchor.position),
            along: anchor.heading(&placed).direction().unwrap_or(vec2(1.0, 0.0)),
        }
    }

    /// From -1 to 1, and always the same for one prop, channel and serial number.
    fn noise(self, channel: &str, serial: u32) -> f64 {
        let seed = ((self.prop.index() as u64) << 32) | u64::from(serial);
        xxh3_64_with_seed(channel.as_bytes(), seed) as f64 / u64::MAX as f64 * 2.0 - 1.0
    }

    /// Reports that what it sends has met an object. Without a wielder, the prop is its own.
    fn report_hit(
        self,
        wielder: Option<EntityId>,
        object: EntityId,
        point: Vec2,
        around: &mut Surroundings<'_>,
    ) {
        let log = &mut around.log;
        let contact =
            Contact::new(log.party(wielder.unwrap_or(self.prop)), self.anchor_id(log.entities), point, None);
        log.add(EventKind::EmitterHit, self.prop, Some(object)).contact = Some(contact);
    }
}

/// Where an emitter is, and the unit vector that it points along.
#[derive(Clone, Copy)]
pub(super) struct Muzzle {
    pub at: Vec2,
    pub along: Vec2,
}

/// A beam or a light, in one tick.
#[derive(Clone)]
pub(crate) struct Glow {
    pub kind: EmitterKind,
    pub color: Option<Color>,
    pub from: Vec2,
    /// Where each of its rays ends. A beam has one.
    pub ends: Vec<Vec2>,
    pub range: f64,
    /// What its middle meets.
    pub hit: Option<EntityId>,
}

// The rest follows from the prop and the terrain.
hash_fields!(Glow { from, hit } except { kind, color, ends, range });

#[derive(Clone)]
struct Firing {
    /// The figure that holds the prop and uses it.
    wielder: Option<EntityId>,
    /// Ticks that it has gone on for, and the last that it is asked for.
    ticks: u32,
    until_tick: u32,
    glow: Option<Glow>,
}

hash_fields!(Firing { wielder, ticks, until_tick, glow });

#[derive(Clone, Default)]
pub(super) struct Emitters {
    firings: BTreeMap<Outlet, Firing>,
    /// They outlast their firings.
    sprays: BTreeMap<Outlet, Spray>,
    /// To be fired at the start of the next tick.
    pub shots: Vec<Shot>,
}

hash_fields!(Emitters { firings, sprays, shots });

impl Emitters {
    /// Sets an emitter off, up to and with a tick. One that is going already starts again.
    pub fn start(&mut self, outlet: Outlet, wielder: Option<EntityId>, until_tick: u32) {
        let glow = self.firings.remove(&outlet).and_then(|firing| firing.glow);
        self.firings.insert(outlet, Firing { wielder, ticks: 0, until_tick, glow });
    }

    /// Keeps one going for this tick.
    pub fn sustain(&mut self, outlet: Outlet, wielder: EntityId, tick: u32) {
        match self.firings.get_mut(&outlet) {
            Some(firing) => firing.until_tick = firing.until_tick.max(tick),
            None => self.start(outlet, Some(wielder), tick),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.firings.is_empty() && self.sprays.is_empty() && self.shots.is_empty()
    }

    pub fn going(&self) -> impl Iterator<Item = Outlet> {
        self.firings.keys().copied()
    }

    pub fn glows(&self) -> impl Iterator<Item = (Outlet, &Glow)> {
        self.firings.iter().filter_map(|(outlet, firing)| Some((*outlet, firing.glow.as_ref()?)))
    }

    pub fn sprays(&self) -> impl Iterator<Item = (Outlet, &Spray)> {
        self.sprays.iter().map(|(outlet, spray)| (*outlet, spray))
    }

    /// After physics. `bodies` are in the order of their objects.
    pub fn emit<'a>(&mut self, bodies: impl Iterator<Item = &'a Body>, around: &mut Surroundings<'_>) {
        let entities = around.log.entities;
        self.firings
            .retain(|outlet, it| it.until_tick >= around.log.tick && !entities[outlet.prop].is_hidden());
        if self.is_idle() {
            return;
        }
        let bodies: Vec<_> = bodies.collect();
        for (&outlet, firing) in &mut self.firings {
            let emitter = outlet.emitter(entities);
            let wielder = firing.wielder;
            let muzzle = rays::on_wielders_side(outlet.muzzle(around), outlet.prop, wielder, &bodies, around);
            let due = count_due(emitter.get(Setting::Rate), firing.ticks);
            match emitter.kind {
                EmitterKind::Beam | EmitterKind::Light => {
                    let (glow, point) = rays::glow(outlet, &emitter, muzzle, wielder, &bodies, around);
                    if let Some(object) =
                        glow.hit.filter(|it| firing.glow.as_ref().is_none_or(|old| old.hit != Some(*it)))
                    {
                        outlet.report_hit(wielder, object, point, around);
                    }
                    firing.glow = Some(glow);
                }
                EmitterKind::Projectile => {
                    self.shots.extend((0..due).map(|_| Shot { outlet, wielder, muzzle }))
                }
                EmitterKind::Spray if self.sprays.len() < MAX_SPRAYS || self.sprays.contains_key(&outlet) => {
                    let spray = self.sprays.entry(outlet).or_insert_with(|| Spray::new(&emitter));
                    spray.feed(outlet, &emitter, muzzle, wielder, due);
                }
                EmitterKind::Spray => {}
            }
            firing.ticks += 1;
        }
        for (outlet, spray) in &mut self.sprays {
            spray.advance(*outlet, &bodies, around);
        }
        self.sprays.retain(|outlet, spray| !spray.is_spent() || self.firings.contains_key(outlet));
    }
}

/// How many leave in a tick, after some ticks at a rate. The first leaves at once, and with no rate it is the only one.
fn count_due(rate: f64, ticks: u32) -> u32 {
    let by = |ticks: u32| (f64::from(ticks) * TICK * rate + 1e-9).floor() as u32;
    if ticks == 0 { 1 } else { by(ticks) - by(ticks - 1) }
}
