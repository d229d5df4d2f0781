//! Carrying a pose smoothly over a sudden change: a turn, or another way of moving.

use crate::document::words::keywords;
use crate::geometry::{Transform, Vec2, smoothstep, wrap_degrees};
use crate::prop::Hand::{self, Left, Right};
use crate::rig::{ArmAngles, Bone, Facing, Figure, Pose};
use crate::sim::hash::hash_fields;

/// Ticks that a knee takes to bend the other way.
const KNEE_TICKS: u8 = 7;
/// Leg lengths that a foot or the hip moves in a tick at most, besides keeping up with the figure, and the
/// share of that at which one that has fallen behind catches up.
const FASTEST_LEG: f64 = 0.15;
const CATCHING_UP: f64 = 0.8;

keywords! {
    /// What gives the base of a pose. Each has its own idea of where the arms are.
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

/// The turn of a figure that has only walked, waited and spoken: a blend from the pose that it had. Its feet
/// slide a little, but baselines of such scenes depend on every pose, so it must not change.
#[derive(Clone, Copy)]
pub(super) struct PlainTurn {
    from: Pose,
    ticks_left: u8,
}

hash_fields!(PlainTurn { from, ticks_left });

impl PlainTurn {
    pub fn new(from: Pose) -> Self {
        Self { from, ticks_left: KNEE_TICKS }
    }

    pub fn is_over(&self) -> bool {
        self.ticks_left == 0
    }

    pub fn apply(&mut self, pose: Pose) -> Pose {
        self.ticks_left -= 1;
        Pose { hip: pose.hip, ..pose.blended(&self.from, f64::from(self.ticks_left) / f64::from(KNEE_TICKS)) }
    }
}

/// Which way each knee bends, from 0 when it faces right to [`KNEE_TICKS`] when it faces left.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Knees {
    turned: [u8; 2],
}

hash_fields!(Knees { turned });

impl Knees {
    pub fn new(facing: Facing) -> Self {
        Self { turned: [Left, Right].map(|side| if facing.mirrors(side) { KNEE_TICKS } else { 0 }) }
    }

    pub fn face(&self, facing: Facing) -> bool {
        *self == Self::new(facing)
    }

    /// A knee straightens to bend the other way. The hip rises for that, so that the foot stays put.
    pub fn apply(&mut self, pose: Pose, figure: &Figure, facing: Facing) -> Pose {
        let goal = Self::new(facing);
        for (turned, goal) in self.turned.iter_mut().zip(goal.turned) {
            *turned = *turned + u8::from(*turned < goal) - u8::from(*turned > goal);
        }
        if *self == goal {
            return pose;
        }
        let ankles = [Left, Right].map(|side| pose.end(figure, Bone::Shin(side)));
        let is_turning = [0, 1].map(|side| self.turned[side] != goal.turned[side]);
        let (mut result, mut overshoots) = (pose, Vec::new());
        for side in [Left, Right].into_iter().filter(|side| is_turning[*side as usize]) {
            let [mut right, mut left] = [pose; 2];
            right.place_foot(figure, side, ankles[side as usize], Facing::Right);
            left.place_foot(figure, side, ankles[side as usize], Facing::Left);
            let between = right.blended(&left, f64::from(self.turned[side as usize]) / f64::from(KNEE_TICKS));
            for bone in [Bone::Thigh(side), Bone::Shin(side)] {
                result[bone] = between[bone];
            }
            overshoots.push(result.end(figure, Bone::Shin(side)) - ankles[side as usize]);
        }
        let least = overshoots.into_iter().min_by(|a, b| a.length().total_cmp(&b.length()));
        result.hip.y -= least.unwrap_or_default().y;
        for side in [Left, Right].into_iter().filter(|side| !is_turning[*side as usize]) {
            result.place_foot(figure, side, ankles[side as usize], facing);
        }
        result
    }
}

/// Keeps the feet and the hip from being snatched, as when a step is called off or lands over an edge.
#[derive(Clone, Copy)]
pub(super) struct Follower {
    /// As they were last shown.
    hip: Vec2,
    ankles: [Vec2; 2],
    is_behind: bool,
}

hash_fields!(Follower { hip, ankles, is_behind });

impl Follower {
    pub fn new(pose: &Pose, figure: &Figure) -> Self {
        Self {
            hip: pose.hip,
            ankles: [Left, Right].map(|side| pose.end(figure, Bone::Shin(side))),
            is_behind: false,
        }
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// `pace` is the pixels that the whole figure has moved in this tick.
    pub fn apply(&mut self, pose: Pose, pace: f64, figure: &Figure, facing: Facing) -> Pose {
        let (wanted, most) = (Self::new(&pose, figure), FASTEST_LEG * figure.leg() + 1.5 * pace);
        let is_near = |side: usize| wanted.ankles[side].distance(self.ankles[side]) <= most;
        if is_near(0) && is_near(1) && (wanted.hip.y - self.hip.y).abs() <= most {
            *self = wanted;
            return pose;
        }
        let mut shown = pose;
        shown.hip.y = pose.hip.y.clamp(self.hip.y - most * CATCHING_UP, self.hip.y + most * CATCHING_UP);
        for side in [Left, Right] {
            let (from, to) = (self.ankles[side as usize], wanted.ankles[side as usize]);
            let mut ankle = to;
            if !is_near(side as usize) {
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
    /// Counts a tick, and returns how much is left of what there was before, from 1 down to 0.
    fn tick(&mut self) -> f64 {
        self.ticks_left -= 1;
        smoothstep(f64::from(self.ticks_left) / f64::from(self.ticks))
    }
}

/// How far the upper body was from its new pose at a change, in degrees. That dies away.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    /// The torso and the head.
    trunk: [f64; 2],
    /// The upper arm and the forearm, on each side.
    arms: [[f64; 2]; 2],
    countdown: Countdown,
}

hash_fields!(Transition { trunk, arms, countdown });

impl Transition {
    pub fn new(before: &Pose, after: &Pose, facing: Facing, ticks: u32) -> Self {
        let trunk = [Bone::Torso, Bone::Head]
            .map(|bone| wrap_degrees(before[bone].degrees() - after[bone].degrees()));
        let arms = [Left, Right].map(|side| {
            let [old, new] =
                [before, after].map(|pose| ArmAngles::unwrapped(pose, side, facing.of_limbs(side)));
            [0, 1].map(|bone| old.degrees[bone] - new.degrees[bone])
        });
        Self { trunk, arms, countdown: Countdown { ticks_left: ticks, ticks } }
    }

    /// Leaves an arm alone that is being moved on purpose.
    pub fn without(mut self, arm: Option<Hand>) -> Self {
        if let Some(side) = arm {
            self.arms[side as usize] = [0.0; 2];
        }
        self
    }

    pub fn ticks_left(&self) -> u32 {
        self.countdown.ticks_left
    }

    pub fn apply(&mut self, pose: &mut Pose, facing: Facing) {
        let left = self.countdown.tick();
        for (bone, degrees) in [Bone::Torso, Bone::Head].into_iter().zip(self.trunk) {
            pose[bone] = Vec2::from_degrees(pose[bone].degrees() + degrees * left);
        }
        for side in [Left, Right] {
            let arm = ArmAngles::of(pose, side, facing.of_limbs(side));
            let before = [0, 1].map(|bone| arm.degrees[bone] + self.arms[side as usize][bone]);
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

    /// On its way to lying as `to` has it, with its `grip` on the `wrist`.
    pub fn apply(&mut self, to: &Transform, grip: Vec2, wrist: Vec2) -> Transform {
        let left = self.countdown.tick();
        let (x_axis, y_axis) =
            (to.x_axis.lerp(self.from.x_axis, left), to.y_axis.lerp(self.from.y_axis, left));
        Transform { origin: wrist - x_axis * grip.x - y_axis * grip.y, x_axis, y_axis }
    }
}
