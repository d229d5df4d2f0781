//! A place to sit or lie.

use crate::base::geometry::{Vec2, vec2};
use crate::model::rig::{Facing, Figure};

/// In leg lengths: from a seated hip to the feet, and the least and the most of that which is across.
const HIP_TO_FEET: f64 = 0.72;
const FEET_AHEAD: [f64; 2] = [0.3, 0.58];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seat {
    /// Under the hip, as the figure sits and as it lies.
    pub surface: Vec2,
    pub lying_at: Vec2,
    pub facing: Facing,
    /// Where it stands to sit down.
    pub stand_x: f64,
}

/// How far ahead of the hip the feet are, on a seat of some height.
pub(super) fn feet_ahead(figure: &Figure, height: f64) -> f64 {
    let legs = height / figure.leg();
    (HIP_TO_FEET * HIP_TO_FEET - legs * legs).max(0.0).sqrt().clamp(FEET_AHEAD[0], FEET_AHEAD[1])
        * figure.leg()
}

impl Seat {
    /// Behind a figure that stands at `feet`, as if the ground were level.
    pub fn on_ground(figure: &Figure, feet: Vec2, facing: Facing) -> Self {
        let surface = feet - facing.flip(vec2(feet_ahead(figure, 0.0), 0.0));
        Self { surface, lying_at: surface, facing, stand_x: feet.x }
    }
}
