//! What every blow has: an intent, a path, and a push.

use crate::base::geometry::{Vec2, vec2};
use crate::model::scene::EntityId;
use crate::sim::event::EventKind;
use crate::sim::figure::Surroundings;
use crate::sim::hash::hash_fields;
use crate::sim::physics::Hit;

/// A blow meets what comes within this many pixels of it.
pub(super) const IMPACT_RADIUS: f64 = 12.0;
/// The most mass that a blow gives all of its push to.
const PUSH_MASS: f64 = 20.0;
/// The Y of a push for each unit across. It is upward, so that what is hit leaves the ground.
pub(super) const PUSH_Y: f64 = -0.25;
/// Points that the path of a blow is tested at in one tick, at most.
const MAX_SAMPLES: f64 = 64.0;
/// The strength of a blow that names none.
const USUAL_STRENGTH: f64 = 0.5;
/// Pixels a second that the middle of a figure flies off at when it is knocked down.
pub(super) const KNOCKDOWN: Vec2 = vec2(560.0, -260.0);

/// The share of its push that a parried blow still gives.
const PARRIED_PUSH: f64 = 0.4;
/// How hard a figure flinches at the weakest blow, and at the strongest. A usual one is 1.
const FLINCHES: [f64; 2] = [0.5, 1.5];

/// What a figure means by a blow.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Intent {
    pub(super) target: Option<EntityId>,
    /// From 0 to 1.
    strength: f64,
}

hash_fields!(Intent { target, strength });

impl Intent {
    pub fn new(target: Option<EntityId>, strength: Option<f64>) -> Self {
        Self { target, strength: strength.unwrap_or(USUAL_STRENGTH) }
    }

    /// Pushes what was hit. `usual` is the velocity that a blow of the usual strength gives.
    pub(super) fn land(&self, hit: Hit, point: Vec2, usual: Vec2, around: &mut Surroundings<'_>) -> Shove {
        let velocity = usual * (self.strength / USUAL_STRENGTH);
        around.world.push(hit, velocity, PUSH_MASS, point);
        let knocks_down = self.strength >= 1.0;
        let flung = vec2(KNOCKDOWN.x.copysign(velocity.x), KNOCKDOWN.y);
        let force = FLINCHES[0] + (FLINCHES[1] - FLINCHES[0]) * self.strength;
        Shove {
            object: hit.owner,
            velocity: Some(if knocks_down { flung } else { velocity }),
            wound: Some(Wound { point, force: force.copysign(usual.x) }),
            knocks_down,
        }
    }

    /// Reports a blow that has been stopped. However hard it was, it only moves the defender back.
    pub(super) fn parried(
        &self,
        defender: EntityId,
        striker: EntityId,
        usual: Vec2,
        around: &mut Surroundings<'_>,
    ) -> Shove {
        around.log.add(EventKind::Parried, defender, Some(striker));
        let velocity = usual * (PARRIED_PUSH * self.strength / USUAL_STRENGTH);
        Shove { object: defender, velocity: Some(velocity), wound: None, knocks_down: false }
    }
}

/// A blow that landed on an object.
pub(in crate::sim) struct Shove {
    pub object: EntityId,
    /// `None` for a thrown prop, which moves no figure from its place.
    pub velocity: Option<Vec2>,
    pub wound: Option<Wound>,
    pub knocks_down: bool,
}

#[derive(Clone, Copy)]
pub(in crate::sim) struct Wound {
    pub point: Vec2,
    /// 1 for a usual blow that goes to the right, and -1 for one to the left.
    pub force: f64,
}

/// A blow that went no farther than what it met.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Stop {
    pub striker: EntityId,
    /// How much of its last tick's move it made, from 0 to 1.
    pub share: f64,
    pub is_parried: bool,
}

hash_fields!(Stop { striker, share, is_parried });

/// What the blows of one tick do to figures.
#[derive(Default)]
pub(in crate::sim) struct Aftermath {
    pub shoves: Vec<Shove>,
    pub stops: Vec<Stop>,
}

/// The shares of a tick at which a blow that covers some pixels in it is tested.
pub(super) fn moments(pixels: f64) -> impl Iterator<Item = f64> {
    let samples = (pixels / (IMPACT_RADIUS / 2.0)).ceil().clamp(1.0, MAX_SAMPLES) as u32;
    (1..=samples).map(move |step| f64::from(step) / f64::from(samples))
}
