//! An attack that can be seen coming, so that a block or a dodge can be timed to it.

use crate::base::geometry::{Vec2, distance_to_path};
use crate::model::scene::{EntityId, Part};
use crate::sim::figure::Body;
use crate::sim::hash::{HashState, StateHasher, hash_fields};
use crate::sim::physics::Flight;

/// Ticks ahead that a flight is followed for.
const LOOK_AHEAD_TICKS: u32 = 300;
/// In arm lengths: a thrown prop that passes farther from a figure is no danger to it.
const NEAR_MISS: f64 = 0.4;

#[derive(Clone, Copy)]
pub(in crate::sim) struct Threat {
    pub path: Path,
    /// The tick in which a blow lands, or at which a flight is as given.
    pub tick: u32,
    pub target: Option<EntityId>,
}

hash_fields!(Threat { path, tick, target });

#[derive(Clone, Copy)]
pub(in crate::sim) enum Path {
    /// Where it lands, and the unit vector that it comes along.
    Blow { point: Vec2, along: Vec2 },
    /// `radius` is how far the prop extends from its origin.
    Throw { flight: Flight, radius: f64 },
}

impl HashState for Path {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::Blow { point, along } => hasher.add("blow").add(point).add(along),
            Self::Throw { flight, radius } => hasher.add("throw").add(flight).add(radius),
        };
    }
}

/// A threat as one figure sees it.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Danger {
    /// Zero once it is there.
    pub ticks_left: u32,
    pub point: Vec2,
    pub along: Vec2,
    pub is_thrown: bool,
}

impl Threat {
    /// `None` for a throw that will miss the figure, or has gone by.
    pub fn danger_to(&self, body: &Body, now: u32) -> Option<Danger> {
        let ticks_left = self.tick.saturating_sub(now);
        let (flight, radius) = match self.path {
            Path::Blow { point, along } => {
                return Some(Danger { ticks_left, point, along, is_thrown: false });
            }
            Path::Throw { flight, radius } => (flight, radius),
        };
        let upright = [body.feet(), body.pose().hip, body.place_of(Part::Head)];
        let distance = |at: &Flight| distance_to_path(at.origin, &upright);
        let is_near = |(_, at): &(u32, Flight)| distance(at) <= radius + NEAR_MISS * body.figure.arm();
        let (ticks, first) = (0..LOOK_AHEAD_TICKS).zip(flight.onward()).find(is_near)?;
        let nearest = first.onward().find(|at| distance(&at.next()) >= distance(at)).unwrap_or(first);
        let along = first.velocity.direction().unwrap_or_default();
        Some(Danger { ticks_left: ticks_left + ticks, point: nearest.origin, along, is_thrown: true })
    }
}
