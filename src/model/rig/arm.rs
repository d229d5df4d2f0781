//! One arm as two angles, for a figure that faces right.
//!
//! The angles are not wrapped, so an arm can go the long way round.

use super::{Bone, Facing, Pose};
use crate::base::geometry::{Vec2, wrap_degrees};
use crate::model::prop::Hand;

/// Degrees. An upper arm turns both ways from here, and never through the opposite: up and a little back.
const MIDDLE_OF_RANGE: f64 = 60.0;

/// The directions of the upper arm and the forearm: 0 is ahead, 90 is down and -90 is up.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct ArmDegrees {
    pub upper: f64,
    pub fore: f64,
}

impl ArmDegrees {
    /// The whole arm turned about the shoulder.
    pub fn turned(self, degrees: f64) -> Self {
        Self { upper: self.upper + degrees, fore: self.fore + degrees }
    }

    pub fn toward(self, goal: Self, share: f64) -> Self {
        Self {
            upper: self.upper + (goal.upper - self.upper) * share,
            fore: self.fore + (goal.fore - self.fore) * share,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ArmAngles {
    pub hand: Hand,
    pub degrees: ArmDegrees,
}

impl ArmAngles {
    pub fn bones(hand: Hand) -> [Bone; 2] {
        [Bone::UpperArm(hand), Bone::Forearm(hand)]
    }

    pub fn of(pose: &Pose, hand: Hand, facing: Facing) -> Self {
        let [upper, fore] = Self::bones(hand).map(|bone| facing.flip(pose[bone]).degrees());
        Self { hand, degrees: ArmDegrees { upper, fore } }
    }

    /// Like [`ArmAngles::of`], with angles that keep the joints in their natural range during a blend.
    pub fn unwrapped(pose: &Pose, hand: Hand, facing: Facing) -> Self {
        let ArmDegrees { upper, fore } = Self::of(pose, hand, facing).degrees;
        let upper = MIDDLE_OF_RANGE + wrap_degrees(upper - MIDDLE_OF_RANGE);
        Self { hand, degrees: ArmDegrees { upper, fore: upper + wrap_degrees(fore - upper) } }
    }

    /// Where an arm starts from: as it was last posed, or else as the gait has it.
    pub fn resumed(last: Option<Self>, gait: &Pose, hand: Hand, facing: Facing) -> Self {
        last.filter(|last| last.hand == hand).unwrap_or_else(|| Self::of(gait, hand, facing))
    }

    pub fn toward(self, goal: ArmDegrees, share: f64) -> Self {
        Self { degrees: self.degrees.toward(goal, share), ..self }
    }

    pub fn write(self, pose: &mut Pose, facing: Facing) {
        pose[Bone::UpperArm(self.hand)] = facing.flip(Vec2::from_degrees(self.degrees.upper));
        pose[Bone::Forearm(self.hand)] = facing.flip(Vec2::from_degrees(self.degrees.fore));
    }
}
