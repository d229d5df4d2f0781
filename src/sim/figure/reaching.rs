//! Scripted movement over the gait: a stoop, and where one arm goes.

use crate::base::geometry::{Vec2, smoothstep, wrap_degrees};
use crate::model::prop::Hand;
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, Figure, Pose, Stoop};
use crate::sim::hash::{HashState, StateHasher, hash_fields};

/// Ticks that an arm or the back takes to come to its carrying, aiming or resting pose.
pub(in crate::sim) const EASE_TICKS: u32 = 18;

#[derive(Clone, Copy)]
pub(in crate::sim) struct Keyframe {
    /// Since the keyframe before.
    pub ticks: u32,
    pub arm: ArmDegrees,
    /// Degrees, as those of the arm: where the held prop's grip points.
    pub heading: f64,
    pub stoop: Stoop,
}

/// It eases from whatever pose the figure has through each keyframe.
pub(in crate::sim) struct ReachSequence(pub [Keyframe; 3]);

impl ReachSequence {
    pub fn ticks(&self) -> u32 {
        self.0.iter().map(|keyframe| keyframe.ticks).sum()
    }

    /// One tick of it, or `None` once it is over.
    pub fn step(&self, hand: Hand, mut tick: u32) -> Option<ReachStep> {
        for Keyframe { ticks, arm, heading, stoop } in self.0 {
            if tick < ticks {
                return Some(ReachStep {
                    hand,
                    arm: ArmGoal::Degrees(arm),
                    stoop,
                    heading: Some(heading),
                    is_two_handed: false,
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

/// One tick of moving towards a reach.
#[derive(Clone, Copy)]
pub(in crate::sim) struct ReachStep {
    hand: Hand,
    arm: ArmGoal,
    stoop: Stoop,
    /// As [`Keyframe::heading`]. Without one, a held prop keeps its tilt.
    heading: Option<f64>,
    pub(super) is_two_handed: bool,
    /// The share of the remaining way to cover in this tick.
    share: f64,
}

hash_fields!(ReachStep { hand, arm, stoop, heading, is_two_handed, share });

impl ReachStep {
    /// One tick of keeping an arm and the back as they are.
    pub fn held_still(hand: Hand) -> Self {
        let arm = ArmGoal::Degrees(ArmDegrees::default());
        Self { hand, arm, stoop: Stoop::default(), heading: None, is_two_handed: false, share: 0.0 }
    }

    /// One tick of a reach that takes `ticks`.
    pub fn reaching(hand: Hand, point: Vec2, stoop: Stoop, tick: u32, ticks: u32) -> Self {
        Self {
            hand,
            arm: ArmGoal::Point(point),
            stoop,
            heading: None,
            is_two_handed: false,
            share: eased_share(tick, ticks),
        }
    }

    /// The held prop turns the short way to this heading.
    pub fn turning_prop_to(self, heading: f64) -> Self {
        Self { heading: Some(heading), ..self }
    }

    pub fn with_both_hands_if(self, is_two_handed: bool) -> Self {
        Self { is_two_handed, ..self }
    }

    /// The held prop's heading after this step.
    pub(super) fn heading_after(&self, before: f64) -> f64 {
        let left = self.heading.map_or(0.0, |goal| goal - before);
        // A swing may take the long way round.
        let left = if matches!(self.arm, ArmGoal::Point(_)) { wrap_degrees(left) } else { left };
        before + left * self.share
    }
}

/// The share of what is left that brings an eased move from one tick to the next.
fn eased_share(tick: u32, ticks: u32) -> f64 {
    let [before, after] = [tick, tick + 1].map(|tick| smoothstep(f64::from(tick) / f64::from(ticks)));
    (after - before) / (1.0 - before)
}

/// The layer of a pose between the gait and the arms.
#[derive(Clone, Default)]
pub(super) struct ReachLayer {
    stoop: Stoop,
    /// Ticks left of straightening up.
    easing: u32,
    /// This tick's step, if it had one.
    last_move: Option<Move>,
}

// The last move is only used within its own tick.
hash_fields!(ReachLayer { stoop, easing } except { last_move });

#[derive(Clone, Copy)]
struct Move {
    from_stoop: Stoop,
    from_arm: ArmAngles,
    to_arm: ArmDegrees,
}

impl ReachLayer {
    pub fn is_stooping(&self) -> bool {
        self.stoop.back_degrees() > 3.2 || self.stoop.lunge > 0.05
    }

    pub fn lunge(&self) -> f64 {
        self.stoop.lunge
    }

    /// Takes back all but `share` of this tick's step, and returns the arm as that leaves it.
    pub fn cut_short(&mut self, share: f64) -> Option<ArmAngles> {
        let Move { from_stoop, from_arm, to_arm } = self.last_move.take()?;
        self.stoop = from_stoop.toward(self.stoop, share);
        Some(from_arm.toward(to_arm, share))
    }

    /// Returns the stooped pose, and the arm that the step moves.
    pub fn apply(
        &mut self,
        gait: &Pose,
        is_hip_fixed: bool,
        step: Option<ReachStep>,
        last_arm: Option<ArmAngles>,
        figure: &Figure,
        facing: Facing,
    ) -> (Pose, Option<ArmAngles>) {
        let stooped = |stoop| {
            let pose = gait.stooped(figure, facing, stoop);
            if is_hip_fixed { Pose { hip: gait.hip, ..pose } } else { pose }
        };
        self.last_move = None;
        let from_stoop = self.stoop;
        let Some(ReachStep { hand, arm, stoop, share, .. }) = step else {
            self.stoop = self.stoop.toward(Stoop::default(), 1.0 / f64::from(self.easing.max(1)));
            self.easing = self.easing.saturating_sub(1);
            return (stooped(self.stoop), None);
        };
        self.stoop = self.stoop.toward(stoop, share);
        self.easing = EASE_TICKS;
        let pose = stooped(self.stoop);
        let goal = match arm {
            ArmGoal::Degrees(degrees) => degrees,
            ArmGoal::Point(point) => {
                ArmAngles::of(&pose.reaching(figure, hand, facing, point), hand, facing).degrees
            }
        };
        let from_arm = ArmAngles::resumed(last_arm, gait, hand, facing);
        let moved = from_arm.toward(goal, share);
        self.last_move = Some(Move { from_stoop, from_arm, to_arm: moved.degrees });
        (pose, Some(moved))
    }
}
