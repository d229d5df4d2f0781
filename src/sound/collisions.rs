//! Hearing loose props collide.
//!
//! A knock is a sudden change of velocity. `collided` alone would miss a crate that topples onto its face, and a ball
//! that bounces quickly, since neither begins a new contact.

use std::collections::BTreeMap;

use super::cue::Cue;
use super::effects::{Effect, Stuff};
use crate::base::geometry::Vec2;
use crate::model::scene::{ByEntity, EntityId};
use crate::sim::{Event, EventKind, Run};

/// Pixels a second that a velocity changes by in a tick: the least that is heard, which a drop of 6 px gives, and what
/// is at full strength.
const FAINTEST_JOLT: f64 = 110.0;
const HARDEST_JOLT: f64 = 1100.0;
/// The solver may spread one collision over so many ticks.
const SPREAD_TICKS: u32 = 2;
/// What stands still sounds with this share of the strength of what hits it.
const STRUCK_SHARE: f64 = 0.6;

#[derive(Clone, Copy, Default)]
struct Motion {
    /// `None` unless it is a loose prop.
    velocity: Option<Vec2>,
    /// The place of its latest knock among the cues.
    knock: Option<usize>,
}

#[derive(Default)]
pub(super) struct Collisions {
    motions: ByEntity<Motion>,
}

/// Of something that is brought up short by so many pixels a second.
pub(super) fn strength_of(jolt: f64) -> f64 {
    (jolt / HARDEST_JOLT).min(1.0)
}

/// The sound of one object, when it meets another of some mass.
pub(super) fn knock_of(object: EntityId, other_mass: f64, run: &Run) -> Effect {
    let own = run.entities()[object].mass();
    Effect::Knock { stuff: Stuff::of(object, run), mass: if own > 0.0 { own } else { other_mass } }
}

impl Collisions {
    pub fn hear(&mut self, run: &Run, events: &[Event], cues: &mut Vec<Cue>) {
        while self.motions.len() < run.entities().len() {
            self.motions.push(Motion::default());
        }
        let mut partners = BTreeMap::new();
        for event in events {
            let source = event.source.object;
            match (event.kind, &event.target) {
                (EventKind::Collided, Some(target)) => {
                    partners.insert(source, target.object);
                    partners.insert(target.object, source);
                }
                // It is stopped without meeting anything, or its blow has a sound of its own.
                (EventKind::FellOut | EventKind::Impact, _) => self.motions[source].velocity = None,
                _ => {}
            }
        }
        let tick = run.tick();
        for id in self.motions.ids() {
            let motion = &mut self.motions[id];
            let before = std::mem::replace(&mut motion.velocity, run.velocity(id));
            let (Some(before), Some(now)) = (before, motion.velocity) else { continue };
            let change = now - before;
            let jolt = change.length();
            // What only gains speed, and meets nothing, has been thrown or pushed.
            if jolt < FAINTEST_JOLT || (change.dot(before) >= 0.0 && !partners.contains_key(&id)) {
                continue;
            }
            let strength = strength_of(jolt);
            if let Some(knock) = motion.knock.map(|index| &mut cues[index])
                && tick - knock.tick <= SPREAD_TICKS
            {
                knock.strength = (knock.strength + strength).min(1.0);
                continue;
            }
            motion.knock = Some(cues.len());
            let mass = run.entities()[id].mass();
            let cue =
                Cue { tick, place: run.transform(id).origin, effect: knock_of(id, mass, run), strength };
            cues.push(cue);
            let is_unmoved =
                |other: &&EntityId| run.velocity(**other).is_none_or(|it| it.length() < FAINTEST_JOLT);
            if let Some(other) = partners.get(&id).filter(is_unmoved) {
                // A pebble doesn't make an anvil ring as another anvil would.
                let share = (mass / run.entities()[*other].mass().max(mass)).sqrt() * STRUCK_SHARE;
                cues.push(Cue { effect: knock_of(*other, mass, run), strength: strength * share, ..cue });
            }
        }
    }
}
