//! What comes out of emitter anchors: beams, light, spray and projectiles.

mod outlet;
mod rays;
mod shot;
mod spray;

use std::collections::BTreeMap;

pub(crate) use outlet::{Glow, Outlet};
pub(super) use shot::{LiveProjectile, Projectiles, Shot};
pub(crate) use spray::Spray;

use super::figure::{Body, Surroundings};
use super::hash::hash_fields;
use crate::model::prop::{EmitterKind, Setting};
use crate::model::scene::EntityId;
use crate::model::scene::time::TICK;

/// Sprays that are in the air at once. Each has up to some hundreds of drops.
const MAX_SPRAYS: usize = 100;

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
