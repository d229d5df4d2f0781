//! A figure's proportions, and all else that a `.stk` file gives it.

use super::{Bone, Costume, Mood};
use crate::base::geometry::{Color, Vec2};
use crate::model::sound::Voice;

/// Pixels. No bone or line is longer or wider.
pub(crate) const MAX_LENGTH: f64 = 2000.0;
/// The share of its length that a leg stretches to, so that a knee never locks.
const STRAIGHTEST_LEG: f64 = 0.995;

/// All lengths are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    pub name: String,
    pub head_radius: f64,
    /// From the shoulders to the underside of the head.
    pub neck: f64,
    pub torso: f64,
    pub upper_arm: f64,
    pub forearm: f64,
    pub thigh: f64,
    pub shin: f64,
    pub line_width: f64,
    /// `None` leaves it to the theme.
    pub color: Option<Color>,
    /// The one that it starts in.
    pub mood: Mood,
    pub voice: Voice,
    pub costume: Costume,
}

impl Default for Figure {
    fn default() -> Self {
        Self { name: "Stickman".into(), ..Self::BUILT_IN }
    }
}

impl Figure {
    /// How the command line names the built-in figure.
    pub const BUILT_IN_NAME: &str = "stickman";
    /// About 300 px tall.
    pub const BUILT_IN: Self = Self {
        name: String::new(),
        head_radius: 25.0,
        neck: 9.0,
        torso: 100.0,
        upper_arm: 64.0,
        forearm: 60.0,
        thigh: 70.0,
        shin: 70.0,
        line_width: 9.0,
        color: None,
        mood: Mood::Neutral,
        voice: Voice::USUAL,
        costume: Costume::NONE,
    };

    pub fn lengths(&mut self) -> [(&'static str, &mut f64); 8] {
        [
            ("head_radius", &mut self.head_radius),
            ("neck", &mut self.neck),
            ("torso", &mut self.torso),
            ("upper_arm", &mut self.upper_arm),
            ("forearm", &mut self.forearm),
            ("thigh", &mut self.thigh),
            ("shin", &mut self.shin),
            ("line_width", &mut self.line_width),
        ]
    }

    /// Every length multiplied, and kept within the limits that a file has.
    pub fn scaled(mut self, factor: f64) -> Self {
        for (_, length) in self.lengths() {
            *length = (*length * factor).clamp(length.min(1.0), MAX_LENGTH);
        }
        self
    }

    /// The head's bone runs from the shoulders to the head's centre.
    pub fn length(&self, bone: Bone) -> f64 {
        match bone {
            Bone::Torso => self.torso,
            Bone::Head => self.neck + self.head_radius,
            Bone::UpperArm(_) => self.upper_arm,
            Bone::Forearm(_) => self.forearm,
            Bone::Thigh(_) => self.thigh,
            Bone::Shin(_) => self.shin,
        }
    }

    /// From the ground to the top of the head, with straight legs.
    pub fn height(&self) -> f64 {
        self.line_width / 2.0 + self.leg() + self.torso + self.neck + 2.0 * self.head_radius
    }

    pub fn leg(&self) -> f64 {
        self.thigh + self.shin
    }

    pub fn arm(&self) -> f64 {
        self.upper_arm + self.forearm
    }

    /// The least Y that a hip above `x` can have without pulling an ankle from its place.
    pub fn highest_hip(&self, x: f64, ankle: Vec2) -> f64 {
        let reach = self.leg() * STRAIGHTEST_LEG;
        let across = ankle.x - x;
        // However far aside the ankle is, the hip stays half a leg above it.
        let height_squared = (reach * reach - across * across).max(reach * reach / 4.0);
        ankle.y - height_squared.sqrt()
    }

    pub fn hand_radius(&self) -> f64 {
        self.line_width * 0.8
    }
}
