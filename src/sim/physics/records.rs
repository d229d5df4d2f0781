//! What the world keeps about its bodies, besides the solver's own state.

use rapier2d::prelude::*;

use crate::base::geometry::{Rect, Vec2};
use crate::sim::hash::hash_fields;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) struct BodyId(pub(super) RigidBodyHandle);

#[derive(Clone, Copy)]
pub(in crate::sim) struct Rider {
    pub prop: BodyId,
    /// In the prop's own frame.
    pub point: Vec2,
    pub mass: f64,
    /// Pixels a second that it has just come down at.
    pub landing_speed: f64,
}

hash_fields!(Rider { point, mass, landing_speed } except { prop });

#[derive(Clone, Default)]
pub(super) struct Riders {
    /// Those whose masses the props have.
    pub borne: Vec<Rider>,
    /// Those of this tick.
    pub aboard: Vec<Rider>,
}

// `aboard` is empty between ticks.
hash_fields!(Riders { borne } except { aboard });

/// Something that has been added since the last step, and that no query finds yet.
#[derive(Clone, Copy)]
pub(super) struct Newcomer {
    pub kind: Group,
    pub bounds: Rect,
    pub parts: usize,
}
