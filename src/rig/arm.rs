//! One arm as two angles, for a figure that faces right.
//!
//! The angles are not wrapped, so an arm can go the long way round.

use super::{Bone, Facing, Pose};
use crate::geometry::{Vec2, wrap_degrees};
use crate::prop::Hand;

/// Degrees. An upper arm turns both ways from here, and never through the opposite: up and a little back.
const MIDDLE_OF_RANGE: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ArmAngles {
    pub hand: Hand,
    /// The directions of the upper arm and the forearm.
    pub degrees: [f64; 2],
}

impl ArmAngles {
    pub fn bones(hand: Hand) -> [Bone; 2] {
        [Bone::UpperArm(hand), Bone::Forearm(hand)]
    }

    pub fn of(pose: &Pose, hand: Hand, facing: Facing) -> Self {
        Self { hand, degrees: Self::bones(hand).map(|bone| facing.flip(pose[bone]).degrees()) }
    }

    /// With angles that blend into any other arm's the way that a shoulder and an elbow move.
    pub fn unwrapped(pose: &Pose, hand: Hand, facing: Facing) -> Self {
        let [upper, fore] = Self::of(pose, hand, facing).degrees;
        let upper = MIDDLE_OF_RANGE + wrap_degrees(upper - MIDDLE_OF_RANGE);
        Self { hand, degrees: [upper, upper + wrap_degrees(fore - upper)] }
    }

    /// Where an arm starts from: as it was last posed, or else as the gait has it.
    pub fn resumed(last: Option<Self>, gait: &Pose, hand: Hand, facing: Facing) -> Self {
        last.filter(|last| last.hand == hand).unwrap_or_else(|| Self::of(gait, hand, facing))
    }

    pub fn toward(self, goal: [f64; 2], share: f64) -> Self {
        let degrees = [0, 1].map(|bone| self.degrees[bone] + (goal[bone] - self.degrees[bone]) * share);
        Self { degrees, ..self }
    }

    pub fn write(self, pose: &mut Pose, facing: Facing) {
        for (bone, degrees) in Self::bones(self.hand).into_iter().zip(self.degrees) {
            pose[bone] = facing.flip(Vec2::from_degrees(degrees));
        }
    }
}
