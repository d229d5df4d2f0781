//! What every blow has: an intent, a path, and a push.

use crate::base::geometry::{Vec2, vec2};
use crate::model::scene::EntityId;
use crate::sim::figure::Surroundings;
use crate::sim::hash::hash_fields;
use crate::sim::physics::{Hit, World};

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
const KNOCKDOWN: Vec2 = vec2(560.0, -260.0);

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
        Shove { object: hit.owner, velocity: if knocks_down { flung } else { velocity }, knocks_down }
    }
}

/// A blow that landed on an object.
pub(in crate::sim) struct Shove {
    pub object: EntityId,
    pub velocity: Vec2,
    pub knocks_down: bool,
}

/// The points on the way from one place to another, each with what is near it.
pub(super) fn hits_along(from: Vec2, to: Vec2, world: &World) -> impl Iterator<Item = (Vec2, Hit)> {
    let samples = (to.distance(from) / IMPACT_RADIUS).ceil().clamp(1.0, MAX_SAMPLES) as u32;
    let points = (1..=samples).map(move |step| from.lerp(to, f64::from(step) / f64::from(samples)));
    points.flat_map(|point| world.within(point, IMPACT_RADIUS).into_iter().map(move |hit| (point, hit)))
}
