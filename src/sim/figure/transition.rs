//! Carrying a pose smoothly over a sudden change: a turn, or another way of moving.

use std::cmp::Ordering;

use crate::base::geometry::{Transform, Vec2, smoothstep, wrap_degrees};
use crate::base::words::keywords;
use crate::model::prop::Hand::{self, Left, Right};
use crate::model::rig::{ArmAngles, ArmDegrees, Bone, Facing, Figure, PerSide, Pose};
use crate::sim::hash::hash_fields;

/// Ticks that a knee takes to bend the other way.
const KNEE_TICKS: u8 = 7;
/// Leg lengths that a foot or the hip moves in a tick at most, besides keeping up with the figure, and the
/// share of that at which one that has fallen behind catches up.
const FASTEST_LEG: f64 = 0.15;
const CATCHING_UP: f64 = 0.8;

keywords! {
    /// What gives the base of a pose. Each poses the arms differently, so a change needs a transition.
    #[derive(Default)]
    pub(super) enum Style {
        #[default]
        Walking = "walking",
        Running = "running",
        Leaping = "leaping",
        Landing = "landing",
        /// Both hands reach for a ledge or hold it, with or without a prop.
        Gripping = "gripping",
        Rising = "rising",
    }
}

/// Which way each knee bends, from 0 when it faces right to [`KNEE_TICKS`] when it faces left.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Knees {
    turned: PerSide<u8>,
}

hash_fields!(Knees { turned });

impl Knees {
    pub fn new(facing: Facing) -> Self {
        Self { turned: PerSide::from_fn(|side| if facing.mirrors(side) { KNEE_TICKS } else { 0 }) }
    }

    pub fn are_facing(&self, facing: Facing) -> bool {
        *self == Self::new(facing)
    }

    /// A knee straightens to bend the other way. The hip rises for that, so that the foot stays put.
    pub fn apply(&mut self, pose: Pose, figure: &Figure, facing: Facing) -> Pose {
        let goal = Self::new(facing);
        for side in [Left, Right] {
            match self.turned[side].cmp(&goal.turned[side]) {
                Ordering::Less => self.turned[side] += 1,
                Ordering::Greater => self.turned[side] -= 1,
                Ordering::Equal => {}
            }
        }
        if *self == goal {
            return pose;
        }
        let ankles = pose.ankles(figure);
        let is_turning = PerSide::from_fn(|side| self.turned[side] != goal.turned[side]);
        let mut result = pose;
        let mut overshoots = Vec::new();
        for side in [Left, Right].into_iter().filter(|side| is_turning[*side]) {
            let [mut right, mut left] = [pose; 2];
            right.place_foot(figure, side, ankles[side], Facing::Right);
            left.place_foot(figure, side, ankles[side], Facing::Left);
            let between = right.blended(&left, f64::from(self.turned[side]) / f64::from(KNEE_TICKS));
            for bone in [Bone::Thigh(side), Bone::Shin(side)] {
                result[bone] = between[bone];
            }
            overshoots.push(result.ankle(figure, side) - ankles[side]);
        }
        let least = overshoots.into_iter().min_by(|a, b| a.length().total_cmp(&b.length()));
        result.hip.y -= least.unwrap_or_default().y;
        for side in [Left, Right].into_iter().filter(|side| !is_turning[*side]) {
            result.place_foot(figure, side, ankles[side], facing);
        }
        result
    }
}

/// Limits the speed of the feet and the hip, as when a step is called off or lands over an edge.
#[derive(Clone, Copy)]
pub(super) struct LegSmoother {
    /// As they were last shown.
    hip: Vec2,
    ankles: PerSide<Vec2>,
    is_behind: bool,
}

hash_fields!(LegSmoother { hip, ankles, is_behind });

impl LegSmoother {
    pub fn new(pose: &Pose, figure: &Figure) -> Self {
        Self { hip: pose.hip, ankles: pose.ankles(figure), is_behind: false }
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// `pace` is the pixels that the whole figure has moved in this tick.
    pub fn apply(&mut self, pose: Pose, pace: f64, figure: &Figure, facing: Facing) -> Pose {
        let wanted = Self::new(&pose, figure);
        let most = FASTEST_LEG * figure.leg() + 1.5 * pace;
        let is_near = |side: Hand| wanted.ankles[side].distance(self.ankles[side]) <= most;
        if is_near(Left) && is_near(Right) && (wanted.hip.y - self.hip.y).abs() <= most {
            *self = wanted;
            return pose;
        }
        let mut shown = pose;
        shown.hip.y = pose.hip.y.clamp(self.hip.y - most * CATCHING_UP, self.hip.y + most * CATCHING_UP);
        for side in [Left, Right] {
            let from = self.ankles[side];
            let to = wanted.ankles[side];
            let mut ankle = to;
            if !is_near(side) {
                ankle = from.lerp(to, most * CATCHING_UP / from.distance(to));
                // It steps the rest of the way, and doesn't slide.
                ankle.y = ankle.y.min(from.y.max(to.y) - figure.leg() * 0.03);
            }
            shown.place_foot(figure, side, ankle, facing);
        }
        *self = Self { is_behind: true, ..Self::new(&shown, figure) };
        shown
    }
}

#[derive(Clone, Copy)]
struct Countdown {
    ticks_left: u32,
    ticks: u32,
}

hash_fields!(Countdown { ticks_left, ticks });

impl Countdown {
    /// Counts a tick, and returns the eased share that is left, from 1 down to 0.
    fn tick(&mut self) -> f64 {
        self.ticks_left -= 1;
        smoothstep(f64::from(self.ticks_left) / f64::from(self.ticks))
    }
}

/// How far the upper body was from its new pose at a change, in degrees. The offsets decay to zero.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    torso: f64,
    head: f64,
    arms: PerSide<ArmDegrees>,
    countdown: Countdown,
}

hash_fields!(Transition { torso, head, arms, countdown });

impl Transition {
    pub fn new(before: &Pose, after: &Pose, facing: Facing, ticks: u32) -> Self {
        let [torso, head] = [Bone::Torso, Bone::Head]
            .map(|bone| wrap_degrees(before[bone].degrees() - after[bone].degrees()));
        let arms = PerSide::from_fn(|side| {
            let [old, new] =
                [before, after].map(|pose| ArmAngles::unwrapped(pose, side, facing.of_limbs(side)).degrees);
            ArmDegrees { upper: old.upper - new.upper, fore: old.fore - new.fore }
        });
        Self { torso, head, arms, countdown: Countdown { ticks_left: ticks, ticks } }
    }

    /// Leaves an arm alone that is being moved on purpose.
    pub fn without(mut self, arm: Option<Hand>) -> Self {
        if let Some(side) = arm {
            self.arms[side] = ArmDegrees::default();
        }
        self
    }

    pub fn ticks_left(&self) -> u32 {
        self.countdown.ticks_left
    }

    pub fn apply(&mut self, pose: &mut Pose, facing: Facing) {
        let left = self.countdown.tick();
        for (bone, degrees) in [(Bone::Torso, self.torso), (Bone::Head, self.head)] {
            pose[bone] = Vec2::from_degrees(pose[bone].degrees() + degrees * left);
        }
        for side in [Left, Right] {
            let arm = ArmAngles::of(pose, side, facing.of_limbs(side));
            let now = arm.degrees;
            let offset = self.arms[side];
            let before = ArmDegrees { upper: now.upper + offset.upper, fore: now.fore + offset.fore };
            arm.toward(before, left).write(pose, facing.of_limbs(side));
        }
    }
}

/// A held prop that becomes its mirror image. It narrows and widens again, as if it turned out of the page.
#[derive(Clone, Copy)]
pub(super) struct Flip {
    from: Transform,
    countdown: Countdown,
}

hash_fields!(Flip { from, countdown });

impl Flip {
    pub fn new(from: Transform, ticks: u32) -> Self {
        // With an odd number of ticks, the prop is never exactly edge-on.
        let ticks = if ticks.is_multiple_of(2) { ticks + 1 } else { ticks };
        Self { from, countdown: Countdown { ticks_left: ticks, ticks } }
    }

    pub fn is_over(&self) -> bool {
        self.countdown.ticks_left == 0
    }

    /// The next transform on the way to `to`, with the prop's `grip` kept on the `wrist`.
    pub fn apply(&mut self, to: &Transform, grip: Vec2, wrist: Vec2) -> Transform {
        let left = self.countdown.tick();
        let x_axis = to.x_axis.lerp(self.from.x_axis, left);
        let y_axis = to.y_axis.lerp(self.from.y_axis, left);
        Transform { origin: wrist - x_axis * grip.x - y_axis * grip.y, x_axis, y_axis }
    }
}
