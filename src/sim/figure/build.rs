//! The room that a figure takes, and how fast and far it can go.

use crate::base::geometry::Vec2;
use crate::model::rig::{Figure, Pose};

/// Pixels that the built-in figure jumps across, climbs up or drops down.
const RANGE: f64 = 340.0;
/// That of the built-in figure: two wooden crates.
const MASS: f64 = 24.0;
/// Pixels a second. Every figure walks at this speed.
pub(in crate::sim) const WALK_SPEED: f64 = 200.0;
/// Pixels a second, for the built-in figure.
const RUN_SPEED: f64 = 520.0;
/// In leg lengths: the rise that a figure usually steps up, and the most that a small one does.
const STEP_HEIGHT: f64 = 0.32;
const HIGHEST_STEP: f64 = 0.6;
/// Pixels: enough for a `step` at the top of a `ramp`.
const STEP_ON_RAMP: f64 = 44.0;

/// All in pixels.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) struct Build {
    pub height: f64,
    pub half_width: f64,
    /// The highest rise that it steps up, and the deepest drop that it steps down.
    pub step_height: f64,
    /// From its feet, as it stands.
    pub hip: Vec2,
    pub leg: f64,
    pub torso: f64,
    pub arm: f64,
    /// Its size relative to the built-in figure's, from its feet to its raised hands.
    scale: f64,
}

impl Build {
    pub fn of(figure: &Figure) -> Self {
        let stretched = |figure: &Figure| figure.leg() + figure.torso + figure.arm();
        let step_height = (figure.leg() * STEP_HEIGHT).max(STEP_ON_RAMP.min(figure.leg() * HIGHEST_STEP));
        Self {
            height: figure.height(),
            half_width: figure.head_radius.min(step_height * 0.6),
            step_height,
            hip: Pose::standing_hip(figure),
            leg: figure.leg(),
            torso: figure.torso,
            arm: figure.arm(),
            scale: stretched(figure) / stretched(&Figure::BUILT_IN),
        }
    }

    pub fn mass(&self) -> f64 {
        MASS * self.scale * self.scale
    }

    /// The widest gap that it crosses, and the highest wall that it climbs or drops from.
    pub fn range(&self) -> f64 {
        RANGE * self.scale
    }

    /// Pixels a second. A stride keeps its shape if speed goes with the root of size.
    pub fn run_speed(&self) -> f64 {
        (RUN_SPEED * self.scale.sqrt()).max(WALK_SPEED * 1.5)
    }

    /// How far ahead of its middle it can step up, where its body has no room to go nearer first.
    pub fn toe_reach(&self) -> f64 {
        self.half_width + 2.0
    }

    /// The highest ledge that it jumps onto without its hands.
    pub fn hop_height(&self) -> f64 {
        self.leg * 0.8
    }

    /// How far from a wall it stands to climb it.
    pub fn wall_distance(&self) -> f64 {
        (self.arm * 0.48).max(self.half_width + 3.0)
    }

    /// The highest ledge that it takes hold of from there, without jumping.
    pub fn standing_reach(&self) -> f64 {
        self.leg * 0.95 + self.torso + self.arm * 0.74
    }
}
