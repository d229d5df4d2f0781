//! Seeded drops that fall, push what is light, and end on whatever they meet.

use std::collections::BTreeSet;

use super::outlet::{Muzzle, Outlet};
use super::rays;
use crate::base::geometry::{Color, Vec2, vec2};
use crate::model::prop::{Emitter, Setting};
use crate::model::scene::EntityId;
use crate::model::scene::time::TICK;
use crate::sim::figure::{Body, Surroundings};
use crate::sim::hash::hash_fields;
use crate::sim::physics::GRAVITY;

/// Drops of one spray that are in the air at once. Past that, each new one takes the place of the oldest.
const MAX_DROPS: usize = 400;
/// That of one drop. A usual spray slides a cardboard box, and not a wooden crate.
const DROP_MASS: f64 = 0.055;
/// The share by which a drop's speed may differ from its emitter's.
const SPEED_SCATTER: f64 = 0.12;

#[derive(Clone, Copy)]
pub(crate) struct Drop {
    pub position: Vec2,
    velocity: Vec2,
    /// From 0 to 1, at which it is gone.
    pub age: f64,
}

hash_fields!(Drop { position, velocity, age });

#[derive(Clone)]
pub(crate) struct Spray {
    /// A ring, in which a drop keeps its place for as long as it lasts.
    pub drops: Vec<Drop>,
    pub color: Option<Color>,
    /// Pixels a second, each second.
    pub gravity: f64,
    /// The share of its life that a drop lives in a tick.
    aging: f64,
    serial: u32,
    wielder: Option<EntityId>,
    /// Each is reported once.
    met: BTreeSet<EntityId>,
}

hash_fields!(Spray { drops, serial, wielder, met } except { color, gravity, aging });

impl Spray {
    pub(super) fn new(emitter: &Emitter) -> Self {
        let lifetime = emitter.get(Setting::Lifetime);
        let places =
            ((emitter.get(Setting::Rate) * (lifetime + 2.0 * TICK)).ceil() as usize + 1).min(MAX_DROPS);
        Self {
            drops: vec![Drop { position: Vec2::ZERO, velocity: Vec2::ZERO, age: 1.0 }; places],
            color: emitter.color,
            gravity: GRAVITY * emitter.get(Setting::GravityScale),
            aging: TICK / lifetime,
            serial: 0,
            wielder: None,
            met: BTreeSet::new(),
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.drops.iter().all(|drop| drop.age >= 1.0)
    }

    pub(super) fn feed(
        &mut self,
        outlet: Outlet,
        emitter: &Emitter,
        muzzle: Muzzle,
        wielder: Option<EntityId>,
        count: u32,
    ) {
        self.wielder = wielder;
        for _ in 0..count {
            let noise = |channel| outlet.noise(channel, self.serial);
            let degrees = muzzle.along.degrees() + noise("way") * emitter.get(Setting::Spread) / 2.0;
            let speed = emitter.get(Setting::Speed) * (1.0 + SPEED_SCATTER * noise("speed"));
            let place = self.serial as usize % self.drops.len();
            self.drops[place] =
                Drop { position: muzzle.at, velocity: Vec2::from_degrees(degrees) * speed, age: 0.0 };
            self.serial += 1;
        }
    }

    pub(super) fn advance(&mut self, outlet: Outlet, bodies: &[&Body], around: &mut Surroundings<'_>) {
        for drop in self.drops.iter_mut().filter(|drop| drop.age < 1.0) {
            drop.velocity += vec2(0.0, self.gravity * TICK);
            drop.age += self.aging;
            let Some(along) = drop.velocity.direction() else { continue };
            let reach = drop.velocity.length() * TICK;
            let way = Muzzle { at: drop.position, along };
            let hit = rays::first_met(way, reach, [Some(outlet.prop), self.wielder], bodies, around);
            drop.position += along * hit.map_or(reach, |hit| hit.distance);
            let Some(hit) = hit else { continue };
            drop.age = 1.0;
            let closing = drop.velocity - hit.body.map_or(Vec2::ZERO, |body| around.world.velocity(body));
            around.world.push(hit, closing, DROP_MASS, drop.position);
            if self.met.insert(hit.owner) {
                outlet.report_hit(self.wielder, hit.owner, drop.position, around);
            }
        }
    }
}
