//! Turns a walker's motion into a pose: planted feet, IK legs and swinging arms.
//!
//! One foot at a time swings, and the other stays exactly where it was put down. Steps are paced by
//! distance while walking, and by time when the feet return to their stance.

use crate::base::geometry::{Vec2, smoothstep, vec2, wrap_degrees};
use crate::model::prop::Hand::{self, Left, Right};
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, Figure, PerSide, Pose};
use crate::sim::hash::hash_fields;

/// In leg lengths: how far a foot lands ahead of the hip, how high it is lifted, and how far a
/// full landing drops the hip.
const HALF_STEP: f64 = 0.35;
const LIFT: f64 = 0.13;
const CROUCH: f64 = 0.42;
/// The share of a step that one tick may take at most, and takes when standing.
const FASTEST_STEP: f64 = 1.0 / 6.0;
const STANDING_STEP: f64 = 1.0 / 9.0;
/// How much of the way the upper body eases to a new attitude each tick.
const EASING: f64 = 0.18;
/// Pixels in a tick. A body that moves no more than this is standing.
pub(super) const MIN_MOVE: f64 = 0.01;
/// Leg lengths that each foot is drawn up by in the air.
const AIRBORNE_LIFT: PerSide<f64> = PerSide { left: 0.14, right: 0.04 };
/// Degrees that it leans forward: at a walk, against something, in a fall, and in a full landing.
const WALKING_LEAN: f64 = 4.0;
const PUSHING_LEAN: f64 = 7.0;
const FALLING_LEAN: f64 = -5.0;
const LANDING_LEAN: f64 = 32.0;
/// An arm in the middle of its swing, the degrees that it swings to each side, and how much farther the forearm goes.
const WALKING_ARM: ArmDegrees = ArmDegrees { upper: 96.0, fore: 68.0 };
const ARM_SWING: f64 = 30.0;
const FOREARM_SWING_FACTOR: f64 = 1.25;
/// Degrees that the arms come forward in a full landing.
const LANDING_ARM_LIFT: f64 = 40.0;
const PUSHING_ARM: ArmDegrees = ArmDegrees { upper: 62.0, fore: 30.0 };
/// One arm is flung ahead, and the other back.
const FALLING_ARMS: PerSide<ArmDegrees> = PerSide {
    left: ArmDegrees { upper: -15.0, fore: -60.0 },
    right: ArmDegrees { upper: 185.0, fore: 225.0 },
};

/// How a walker moved in one tick.
pub(super) struct Stride {
    pub feet: Vec2,
    /// Since the last tick.
    pub moved: Vec2,
    pub facing: Facing,
    pub airborne: bool,
    /// From 0 to 1.
    pub crouch: f64,
    /// Where the body will stop, so that no foot is put far beyond it.
    pub stop_x: Option<f64>,
    pub pushing: bool,
}

impl Stride {
    fn is_walking(&self) -> bool {
        !self.airborne && self.moved.x.abs() > MIN_MOVE
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Swing {
    side: Hand,
    /// From 0 to 1.
    progress: f64,
}

hash_fields!(Swing { side, progress });

/// Blend weights for the upper body, from 0 to 1.
#[derive(Clone, Copy, Default, PartialEq)]
struct Attitude {
    walking: f64,
    pushing: f64,
    falling: f64,
}

hash_fields!(Attitude { walking, pushing, falling });

#[derive(Clone)]
pub(super) struct Gait {
    /// The ground under each foot.
    soles: PerSide<Vec2>,
    swing: Option<Swing>,
    hip_y: f64,
    attitude: Attitude,
    facing: Facing,
    pose: Pose,
    settled: bool,
}

hash_fields!(Gait { soles, swing, hip_y, attitude, facing, pose, settled });

/// Moves part of the way, and arrives once it is close.
fn ease(value: f64, goal: f64, share: f64, close: f64) -> f64 {
    if (goal - value).abs() < close { goal } else { value + (goal - value) * share }
}

impl Gait {
    pub fn new(figure: &Figure, feet: Vec2, facing: Facing) -> Self {
        let pose = Pose::standing(figure, facing).moved(feet);
        let soles = PerSide::from_fn(|side| vec2(pose.ankle(figure, side).x, feet.y));
        Self {
            soles,
            swing: None,
            hip_y: pose.hip.y,
            attitude: Attitude::default(),
            facing,
            pose,
            settled: false,
        }
    }

    /// Like [`Gait::new`], with nothing left to settle.
    pub fn at_rest(figure: &Figure, feet: Vec2, facing: Facing) -> Self {
        Self { settled: true, ..Self::new(figure, feet, facing) }
    }

    /// Takes over from a pose that has both feet down, or both in the air.
    pub fn resumed(figure: &Figure, pose: &Pose, facing: Facing, is_airborne: bool) -> Self {
        let sole = |side| pose.ankle(figure, side) + vec2(0.0, figure.line_width / 2.0);
        Self {
            soles: PerSide::from_fn(sole),
            swing: None,
            hip_y: pose.hip.y,
            attitude: Attitude { falling: if is_airborne { EASING } else { 0.0 }, ..Attitude::default() },
            facing,
            pose: *pose,
            settled: false,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// Whether a foot is on its way, or the arms still swing.
    pub fn is_stepping(&self) -> bool {
        self.swing.is_some() || self.attitude.walking > 0.1
    }

    /// Moves it whole, as the ground under it has moved.
    pub fn carry(&mut self, by: Vec2) {
        if by == Vec2::ZERO {
            return;
        }
        self.soles = self.soles.map(|sole| sole + by);
        self.hip_y += by.y;
        self.pose = self.pose.moved(by);
    }

    /// `ground_y` gives the height at which a foot would rest.
    pub fn advance(&mut self, figure: &Figure, stride: &Stride, ground_y: impl Fn(f64) -> f64) -> Pose {
        let undisturbed = stride.moved == Vec2::ZERO
            && stride.facing == self.facing
            && !stride.airborne
            && !stride.pushing
            && stride.crouch == 0.0;
        // A foot that was put up on a prop comes down when that is gone.
        let is_unsupported = |sole: &Vec2| sole.y < stride.feet.y - 1.0 && ground_y(sole.x) > sole.y + 1.0;
        if self.settled && undisturbed && !self.soles.iter().any(is_unsupported) {
            return self.pose;
        }
        let before = self.clone();
        self.facing = stride.facing;
        let rest = Pose::standing(figure, stride.facing);
        let stance = PerSide::from_fn(|side| rest.ankle(figure, side).x);
        if stride.airborne {
            self.dangle(figure, stride, stance);
        } else {
            if before.attitude.falling > 0.0 && self.swing.is_none() {
                for sole in self.soles.iter_mut() {
                    sole.y = ground_y(sole.x);
                }
            }
            self.step(figure, stride, stance, ground_y);
        }
        let eased = |amount, is_on: bool| ease(amount, if is_on { 1.0 } else { 0.0 }, EASING, 0.01);
        self.attitude = Attitude {
            walking: eased(self.attitude.walking, stride.is_walking()),
            pushing: eased(self.attitude.pushing, stride.pushing),
            falling: eased(self.attitude.falling, stride.airborne),
        };

        self.pose = rest;
        self.legs(figure, stride, rest.hip.y);
        self.upper_body(figure, stride);
        // One that had settled only gets here because something has changed, so it takes another tick.
        self.settled = undisturbed && !before.settled && self.is_unchanged_from(&before);
        self.pose
    }

    fn is_unchanged_from(&self, before: &Self) -> bool {
        let Self { soles, swing, hip_y, attitude, facing, pose, settled: _ } = self;
        *soles == before.soles
            && *swing == before.swing
            && *hip_y == before.hip_y
            && *attitude == before.attitude
            && *facing == before.facing
            && *pose == before.pose
    }

    /// In the air the feet travel with the body, one drawn up.
    fn dangle(&mut self, figure: &Figure, stride: &Stride, stance: PerSide<f64>) {
        self.swing = None;
        self.hip_y += stride.moved.y;
        for side in [Left, Right] {
            let goal = stride.feet + vec2(stance[side] * 1.4, -AIRBORNE_LIFT[side] * figure.leg());
            self.soles[side] = (self.soles[side] + stride.moved).lerp(goal, EASING);
        }
    }

    fn step(
        &mut self,
        figure: &Figure,
        stride: &Stride,
        stance: PerSide<f64>,
        ground_y: impl Fn(f64) -> f64,
    ) {
        let walking = stride.is_walking();
        let x = stride.feet.x;
        let direction = stride.moved.x.signum();
        let rest = |side: Hand| vec2(x + stance[side], ground_y(x + stance[side]));
        let ahead = |side: Hand| (self.soles[side].x - x) * direction;
        let next = || {
            if walking {
                Some(if ahead(Left) < ahead(Right) { Left } else { Right })
            } else {
                [Left, Right].into_iter().find(|side| self.soles[*side].distance(rest(*side)) > 1.0)
            }
        };
        let Some(Swing { side, progress }) =
            self.swing.or_else(|| next().map(|side| Swing { side, progress: 0.0 }))
        else {
            return;
        };

        let (goal, gain) = if walking {
            // The step ends when the planted foot has been left half a step behind.
            let half = HALF_STEP * figure.leg();
            let to_go = (ahead(side.other()) + half).max(0.0);
            let room = stride.stop_x.map_or(f64::INFINITY, |stop| (stop - x) * direction + stance.left.abs());
            let room = if stride.pushing { to_go + room } else { room };
            let goal_x = x + direction * (to_go + half).min(room);
            let moved = stride.moved.x.abs();
            let gain = (1.0 - progress) * moved / (to_go + moved);
            (vec2(goal_x, ground_y(goal_x)), gain.min(FASTEST_STEP))
        } else {
            (rest(side), STANDING_STEP)
        };
        let reached = progress + gain;
        let done = reached > 0.999;
        // Covering a share of what is left, rather than of the whole, lets the goal move mid-step.
        let share = if done {
            1.0
        } else {
            (smoothstep(reached) - smoothstep(progress)) / (1.0 - smoothstep(progress))
        };
        self.soles[side] = self.soles[side].lerp(goal, share);
        self.swing = (!done).then_some(Swing { side, progress: reached });
    }

    fn legs(&mut self, figure: &Figure, stride: &Stride, standing_hip_y: f64) {
        let ankles = PerSide::from_fn(|side| {
            let arc = self
                .swing
                .filter(|swing| swing.side == side)
                .map_or(0.0, |swing| Vec2::from_degrees(180.0 * swing.progress).y);
            let lift = arc * LIFT * figure.leg() * self.attitude.walking.max(0.3);
            self.soles[side] - vec2(0.0, figure.line_width / 2.0 + lift)
        });
        // The hip eases to its standing height, but never so high that a foot would leave its place.
        let highest = |ankle: &Vec2| figure.highest_hip(stride.feet.x, *ankle);
        let wanted = stride.feet.y + standing_hip_y + figure.leg() * 0.015 * self.attitude.walking;
        let eased = ease(self.hip_y, wanted, 0.22, 0.05);
        self.hip_y = ankles.iter().map(highest).fold(eased, f64::max);
        self.pose.hip = vec2(stride.feet.x, self.hip_y + stride.crouch * CROUCH * figure.leg());
        self.pose.place_feet(figure, ankles, stride.facing);
    }

    /// Angles are worked out for a figure that faces right, and mirrored if it doesn't.
    fn upper_body(&mut self, figure: &Figure, stride: &Stride) {
        let Attitude { walking, pushing, falling } = self.attitude;
        let facing = stride.facing;
        let profile = if stride.facing == Facing::Forward { 0.0 } else { 1.0 };
        let lean = WALKING_LEAN * walking
            + PUSHING_LEAN * pushing
            + FALLING_LEAN * falling
            + LANDING_LEAN * stride.crouch;
        self.pose.set_lean(facing, profile * lean, 0.6);
        for side in [Left, Right] {
            // An arm swings back as the foot on its side goes forward.
            let foot_ahead = facing.flip(self.soles[side] - stride.feet).x / (HALF_STEP * figure.leg());
            let swing = ARM_SWING * foot_ahead.clamp(-1.2, 1.2);
            let swinging = ArmDegrees {
                upper: WALKING_ARM.upper + swing,
                fore: WALKING_ARM.fore + swing * FOREARM_SWING_FACTOR,
            };
            let near_straight_down = |degrees: f64| 90.0 + wrap_degrees(degrees - 90.0);
            let ArmDegrees { upper, fore } = ArmAngles::of(&self.pose, side, facing).degrees;
            let degrees = ArmDegrees { upper: near_straight_down(upper), fore: near_straight_down(fore) }
                .toward(swinging, walking)
                .toward(PUSHING_ARM, pushing * 0.7)
                .toward(FALLING_ARMS[side], falling * 0.85)
                .turned(-(profile * LANDING_ARM_LIFT * stride.crouch));
            ArmAngles { hand: side, degrees }.write(&mut self.pose, facing);
        }
    }
}
