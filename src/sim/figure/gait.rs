//! Turns a walker's motion into a pose: planted feet, IK legs and swinging arms.
//!
//! One foot at a time swings, and the other stays exactly where it was put down. Steps are paced by
//! distance while walking, and by time when the feet only need tidying.

use crate::geometry::{Vec2, smoothstep, vec2, wrap_degrees};
use crate::prop::Hand::{self, Left, Right};
use crate::rig::{Bone, Facing, Figure, Pose};
use crate::sim::hash::hash_fields;

/// In leg lengths: how far a foot lands ahead of the hip, how high it is lifted, and how far a
/// full landing drops the hip.
const HALF_STEP: f64 = 0.35;
const LIFT: f64 = 0.13;
const CROUCH: f64 = 0.42;
/// The share of a step that one tick may take at most, and takes when standing.
const FASTEST_STEP: f64 = 1.0 / 6.0;
const TIDYING_STEP: f64 = 1.0 / 9.0;
/// How much of the way the upper body eases to a new attitude each tick.
const EASING: f64 = 0.18;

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

#[derive(Clone, Copy, PartialEq)]
struct Swing {
    side: Hand,
    /// From 0 to 1.
    progress: f64,
}

hash_fields!(Swing { side, progress });

/// How far into each of these the upper body is, from 0 to 1.
#[derive(Clone, Copy, Default, PartialEq)]
struct Attitude {
    walking: f64,
    pushing: f64,
    falling: f64,
}

hash_fields!(Attitude { walking, pushing, falling });

#[derive(Clone, PartialEq)]
pub(super) struct Gait {
    /// The ground under each foot, left then right.
    soles: [Vec2; 2],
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
        let soles = [Left, Right].map(|side| vec2(pose.end(figure, Bone::Shin(side)).x, feet.y));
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

    /// Takes over from a pose that has both feet down, or both in the air.
    pub fn resumed(figure: &Figure, pose: &Pose, facing: Facing, is_airborne: bool) -> Self {
        let sole = |side| pose.end(figure, Bone::Shin(side)) + vec2(0.0, figure.line_width / 2.0);
        Self {
            soles: [Left, Right].map(sole),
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
        let stance = [Left, Right].map(|side| rest.end(figure, Bone::Shin(side)).x);
        let walking = !stride.airborne && stride.moved.x.abs() > 0.01;
        if stride.airborne {
            self.dangle(figure, stride, stance);
        } else {
            if before.attitude.falling > 0.0 && self.swing.is_none() {
                self.soles.iter_mut().for_each(|sole| sole.y = ground_y(sole.x));
            }
            self.step(figure, stride, stance, walking, ground_y);
        }
        let eased = |amount, is_on: bool| ease(amount, if is_on { 1.0 } else { 0.0 }, EASING, 0.01);
        self.attitude = Attitude {
            walking: eased(self.attitude.walking, walking),
            pushing: eased(self.attitude.pushing, stride.pushing),
            falling: eased(self.attitude.falling, stride.airborne),
        };

        self.pose = rest;
        self.legs(figure, stride, rest.hip.y);
        self.upper_body(figure, stride);
        self.settled = false;
        self.settled = undisturbed && *self == before;
        self.pose
    }

    /// In the air the feet travel with the body, one drawn up.
    fn dangle(&mut self, figure: &Figure, stride: &Stride, stance: [f64; 2]) {
        self.swing = None;
        self.hip_y += stride.moved.y;
        for ((sole, x), lift) in self.soles.iter_mut().zip(stance).zip([0.14, 0.04]) {
            *sole = (*sole + stride.moved).lerp(stride.feet + vec2(x * 1.4, -lift * figure.leg()), EASING);
        }
    }

    fn step(
        &mut self,
        figure: &Figure,
        stride: &Stride,
        stance: [f64; 2],
        walking: bool,
        ground_y: impl Fn(f64) -> f64,
    ) {
        let (x, direction) = (stride.feet.x, stride.moved.x.signum());
        let rest = |side: Hand| vec2(x + stance[side as usize], ground_y(x + stance[side as usize]));
        let ahead = |side: Hand| (self.soles[side as usize].x - x) * direction;
        let next = || match walking {
            true => Some(if ahead(Left) < ahead(Right) { Left } else { Right }),
            false => {
                [Left, Right].into_iter().find(|side| self.soles[*side as usize].distance(rest(*side)) > 1.0)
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
            let room = stride.stop_x.map_or(f64::INFINITY, |stop| (stop - x) * direction + stance[0].abs());
            let goal_x = x + direction * (to_go + half).min(if stride.pushing { to_go + room } else { room });
            (
                vec2(goal_x, ground_y(goal_x)),
                ((1.0 - progress) * stride.moved.x.abs() / (to_go + stride.moved.x.abs())).min(FASTEST_STEP),
            )
        } else {
            (rest(side), TIDYING_STEP)
        };
        let reached = progress + gain;
        let done = reached > 0.999;
        // Covering a share of what is left, rather than of the whole, lets the goal move mid-step.
        let share = if done {
            1.0
        } else {
            (smoothstep(reached) - smoothstep(progress)) / (1.0 - smoothstep(progress))
        };
        self.soles[side as usize] = self.soles[side as usize].lerp(goal, share);
        self.swing = (!done).then_some(Swing { side, progress: reached });
    }

    fn legs(&mut self, figure: &Figure, stride: &Stride, standing_hip_y: f64) {
        let ankles = [Left, Right].map(|side| {
            let arc = self
                .swing
                .filter(|swing| swing.side == side)
                .map_or(0.0, |swing| Vec2::from_degrees(180.0 * swing.progress).y);
            self.soles[side as usize]
                - vec2(
                    0.0,
                    figure.line_width / 2.0 + arc * LIFT * figure.leg() * self.attitude.walking.max(0.3),
                )
        });
        // The hip rides as high as it likes, but never so high that a foot would leave its place.
        let highest = |ankle| figure.highest_hip(stride.feet.x, ankle);
        let wanted = stride.feet.y + standing_hip_y + figure.leg() * 0.015 * self.attitude.walking;
        self.hip_y = ankles.into_iter().map(highest).fold(ease(self.hip_y, wanted, 0.22, 0.05), f64::max);
        self.pose.hip = vec2(stride.feet.x, self.hip_y + stride.crouch * CROUCH * figure.leg());
        for side in [Left, Right] {
            self.pose.place_foot(figure, side, ankles[side as usize], stride.facing);
        }
    }

    /// Angles are worked out for a figure that faces right, and mirrored if it doesn't.
    fn upper_body(&mut self, figure: &Figure, stride: &Stride) {
        let Attitude { walking, pushing, falling } = self.attitude;
        let flip = |direction: Vec2| stride.facing.flip(direction);
        let profile = if stride.facing == Facing::Forward { 0.0 } else { 1.0 };
        let lean = profile * (4.0 * walking + 7.0 * pushing - 5.0 * falling + 32.0 * stride.crouch);
        self.pose[Bone::Torso] = flip(Vec2::from_degrees(lean - 90.0));
        self.pose[Bone::Head] = flip(Vec2::from_degrees(lean * 0.6 - 90.0));
        for side in [Left, Right] {
            // An arm swings back as the foot on its side goes forward.
            let swing = 30.0
                * (flip(self.soles[side as usize] - stride.feet).x / (HALF_STEP * figure.leg()))
                    .clamp(-1.2, 1.2);
            let flung = if side == Left { [-15.0, -60.0] } else { [185.0, 225.0] };
            let attitudes = [
                ([96.0 + swing, 68.0 + swing * 1.25], walking),
                ([62.0, 30.0], pushing * 0.7),
                (flung, falling * 0.85),
            ];
            for (index, bone) in [Bone::UpperArm(side), Bone::Forearm(side)].into_iter().enumerate() {
                let rest = 90.0 + wrap_degrees(flip(self.pose[bone]).degrees() - 90.0);
                let degrees = attitudes
                    .iter()
                    .fold(rest, |degrees, (goal, amount)| degrees + (goal[index] - degrees) * amount);
                self.pose[bone] = flip(Vec2::from_degrees(degrees - profile * 40.0 * stride.crouch));
            }
        }
    }
}
