//! Scripted movement over the gait: a stoop, and where one arm goes.

use crate::base::geometry::{Vec2, smoothstep};
use crate::model::prop::Hand;
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, Figure, Pose};
use crate::sim::hash::{HashState, StateHasher, hash_fields};

/// Ticks that an arm or the back takes to come to its carrying, aiming or resting pose.
pub(in crate::sim) const EASE_TICKS: u32 = 18;

#[derive(Clone, Copy)]
pub(in crate::sim) struct Keyframe {
    /// Since the keyframe before.
    pub ticks: u32,
    pub arm: ArmDegrees,
    /// From 0 to 1.
    pub stoop: f64,
}

/// It eases from whatever pose the figure has through each keyframe.
pub(in crate::sim) struct StanceSequence(pub [Keyframe; 2]);

impl StanceSequence {
    pub fn ticks(&self) -> u32 {
        self.0.iter().map(|keyframe| keyframe.ticks).sum()
    }

    /// One tick of it, or `None` once it is over.
    pub fn step(&self, hand: Hand, mut tick: u32) -> Option<StanceStep> {
        for Keyframe { ticks, arm, stoop } in self.0 {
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
    Degrees(ArmDegrees),
    /// Where the wrist goes.
    Point(Vec2),
}

impl HashState for ArmGoal {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::Degrees(degrees) => hasher.add("degrees").add(degrees),
            Self::Point(point) => hasher.add("point").add(point),
        };
    }
}

/// One tick of moving towards a stance.
#[derive(Clone, Copy)]
pub(in crate::sim) struct StanceStep {
    hand: Hand,
    arm: ArmGoal,
    stoop: f64,
    /// The share of the remaining way to cover in this tick.
    share: f64,
}

hash_fields!(StanceStep { hand, arm, stoop, share });

impl StanceStep {
    /// One tick of a reach that takes `ticks`.
    pub fn reaching(hand: Hand, point: Vec2, stoop: f64, tick: u32, ticks: u32) -> Self {
        Self { hand, arm: ArmGoal::Point(point), stoop, share: eased_share(tick, ticks) }
    }
}

/// The stoops to try for a reach, from none to full.
pub(in crate::sim) fn stoops() -> impl Iterator<Item = f64> {
    const STEPS: u8 = 20;
    (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS))
}

/// The share of what is left that brings an eased move from one tick to the next.
fn eased_share(tick: u32, ticks: u32) -> f64 {
    let [before, after] = [tick, tick + 1].map(|tick| smoothstep(f64::from(tick) / f64::from(ticks)));
    (after - before) / (1.0 - before)
}

/// The layer of a pose between the gait and the arms.
#[derive(Clone, Default)]
pub(super) struct StanceLayer {
    stoop: f64,
    /// Ticks left of straightening up.
    easing: u32,
}

hash_fields!(StanceLayer { stoop, easing });

impl StanceLayer {
    pub fn is_stooping(&self) -> bool {
        self.stoop > 0.05
    }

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
