//! Scripted movement over the gait: a stoop, and where one arm goes.
//!
//! Angles are for a figure that faces right. They are not wrapped, so an arm can go the long way round.

use crate::geometry::{Vec2, smoothstep};
use crate::prop::Hand;
use crate::rig::{Bone, Facing, Figure, Pose};
use crate::sim::hash::hash_fields;

/// Ticks that an arm or the back takes to come to its carrying, aiming or resting pose.
pub(in crate::sim) const EASE_TICKS: u32 = 18;

/// The directions of one upper arm and forearm, in degrees.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ArmAngles {
    pub hand: Hand,
    pub degrees: [f64; 2],
}

hash_fields!(ArmAngles { hand, degrees });

impl ArmAngles {
    pub fn bones(hand: Hand) -> [Bone; 2] {
        [Bone::UpperArm(hand), Bone::Forearm(hand)]
    }

    pub fn of(pose: &Pose, hand: Hand, facing: Facing) -> Self {
        Self { hand, degrees: Self::bones(hand).map(|bone| facing.flip(pose[bone]).degrees()) }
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

pub(in crate::sim) struct Keyframe {
    /// Since the keyframe before.
    pub ticks: u32,
    /// The directions of the upper arm and the forearm.
    pub arm: [f64; 2],
    /// From 0 to 1.
    pub stoop: f64,
}

/// It eases from whatever pose the figure has through each keyframe.
pub(in crate::sim) struct Clip(pub &'static [Keyframe]);

impl Clip {
    pub fn ticks(&self) -> u32 {
        self.0.iter().map(|keyframe| keyframe.ticks).sum()
    }

    /// One tick of it, or `None` once it is over.
    pub fn step(&self, hand: Hand, mut tick: u32) -> Option<StanceStep> {
        for &Keyframe { ticks, arm, stoop } in self.0 {
            if tick < ticks {
                return Some(StanceStep {
                    hand,
                    arm: ArmGoal::Degrees(arm),
                    stoop,
                    share: eased_share(tick, ticks),
                });
            }
            tick -= ticks;
        }
        None
    }
}

#[derive(Clone, Copy)]
enum ArmGoal {
    Degrees([f64; 2]),
    /// Where the wrist goes.
    Point(Vec2),
}

/// One tick of moving towards a stance.
#[derive(Clone, Copy)]
pub(in crate::sim) struct StanceStep {
    hand: Hand,
    arm: ArmGoal,
    stoop: f64,
    /// How much of the way that is left to go now.
    share: f64,
}

impl StanceStep {
    /// One tick of a reach that takes `ticks`.
    pub fn reaching(hand: Hand, point: Vec2, stoop: f64, tick: u32, ticks: u32) -> Self {
        Self { hand, arm: ArmGoal::Point(point), stoop, share: eased_share(tick, ticks) }
    }
}

/// The share of what is left that brings an eased move from one tick to the next.
fn eased_share(tick: u32, ticks: u32) -> f64 {
    let [before, after] = [tick, tick + 1].map(|tick| smoothstep(f64::from(tick) / f64::from(ticks)));
    (after - before) / (1.0 - before)
}

/// The layer of a pose between the gait and the arms.
#[derive(Clone, Default)]
pub(super) struct ClipLayer {
    stoop: f64,
    /// Ticks left of straightening up.
    easing: u32,
}

hash_fields!(ClipLayer { stoop, easing });

impl ClipLayer {
    /// Returns the stooped pose, and the arm that the step moves.
    pub fn apply(
        &mut self,
        gait: &Pose,
        step: Option<StanceStep>,
        last_arm: Option<ArmAngles>,
        figure: &Figure,
        facing: Facing,
    ) -> (Pose, Option<ArmAngles>) {
        let Some(StanceStep { hand, arm, stoop, share }) = step else {
            self.stoop -= self.stoop * (1.0 / f64::from(self.easing.max(1)));
            self.easing = self.easing.saturating_sub(1);
            return (gait.stooped(figure, facing, self.stoop), None);
        };
        self.stoop += (stoop - self.stoop) * share;
        self.easing = EASE_TICKS;
        let pose = gait.stooped(figure, facing, self.stoop);
        let goal = match arm {
            ArmGoal::Degrees(degrees) => degrees,
            ArmGoal::Point(point) => {
                ArmAngles::of(&pose.reaching(figure, hand, facing, point), hand, facing).degrees
            }
        };
        (pose, Some(ArmAngles::resumed(last_arm, gait, hand, facing).toward(goal, share)))
    }
}
