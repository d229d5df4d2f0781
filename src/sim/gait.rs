//! Turns a walker's motion into a pose: planted feet, IK legs and swinging arms.
//!
//! One foot at a time swings, and the other stays exactly where it was put down. Steps are paced by
//! distance while walking, and by time when the feet only need tidying.

use serde::Serialize;

use crate::geometry::{Vec2, smoothstep, vec2, wrap_degrees};
use crate::prop::Hand::{self, Left, Right};
use crate::rig::{Bone, Facing, Figure, Pose};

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
const TURN_TICKS: u8 = 7;

pub(super) struct Motion {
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

#[derive(Clone, Copy, PartialEq, Serialize)]
struct Swing {
    side: Hand,
    /// From 0 to 1.
    progress: f64,
}

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Gait {
    /// The ground under each foot, left then right.
    soles: [Vec2; 2],
    swing: Option<Swing>,
    hip_y: f64,
    /// How far into walking, pushing and falling the upper body is, each from 0 to 1.
    attitude: [f64; 3],
    facing: Facing,
    /// The pose before a turn, and the ticks left of blending from it.
    turn: Option<(Pose, u8)>,
    pose: Pose,
    settled: bool,
}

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
            attitude: [0.0; 3],
            facing,
            turn: None,
            pose,
            settled: false,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// `ground_y` gives the height at which a foot would rest.
    pub fn advance(&mut self, figure: &Figure, motion: &Motion, ground_y: impl Fn(f64) -> f64) -> Pose {
        let undisturbed = motion.moved == Vec2::ZERO
            && motion.facing == self.facing
            && !motion.airborne
            && !motion.pushing
            && motion.crouch == 0.0;
        // A foot that was put up on a prop comes down when that is gone.
        let is_unsupported = |sole: &Vec2| sole.y < motion.feet.y - 1.0 && ground_y(sole.x) > sole.y + 1.0;
        if self.settled && undisturbed && !self.soles.iter().any(is_unsupported) {
            return self.pose;
        }
        let before = self.clone();
        if motion.facing != self.facing {
            (self.facing, self.turn) = (motion.facing, Some((self.pose, TURN_TICKS)));
        }
        let rest = Pose::standing(figure, motion.facing);
        let stance = [Left, Right].map(|side| rest.end(figure, Bone::Shin(side)).x);
        let walking = !motion.airborne && motion.moved.x.abs() > 0.01;
        if motion.airborne {
            self.dangle(figure, motion, stance);
        } else {
            if before.attitude[2] > 0.0 && self.swing.is_none() {
                self.soles.iter_mut().for_each(|sole| sole.y = ground_y(sole.x));
            }
            self.step(figure, motion, stance, walking, ground_y);
        }
        for (amount, on) in self.attitude.iter_mut().zip([walking, motion.pushing, motion.airborne]) {
            *amount = ease(*amount, f64::from(u8::from(on)), EASING, 0.01);
        }

        self.pose = rest;
        self.legs(figure, motion, rest.hip.y);
        self.upper_body(figure, motion);
        if let Some((from, ticks_left)) = self.turn {
            self.pose = Pose {
                hip: self.pose.hip,
                ..self.pose.blended(&from, f64::from(ticks_left - 1) / f64::from(TURN_TICKS))
            };
            self.turn = (ticks_left > 1).then_some((from, ticks_left - 1));
        }
        self.settled = false;
        self.settled = undisturbed && *self == before;
        self.pose
    }

    /// In the air the feet travel with the body, one drawn up.
    fn dangle(&mut self, figure: &Figure, motion: &Motion, stance: [f64; 2]) {
        self.swing = None;
        self.hip_y += motion.moved.y;
        for ((sole, x), lift) in self.soles.iter_mut().zip(stance).zip([0.14, 0.04]) {
            *sole = (*sole + motion.moved).lerp(motion.feet + vec2(x * 1.4, -lift * figure.leg()), EASING);
        }
    }

    fn step(
        &mut self,
        figure: &Figure,
        motion: &Motion,
        stance: [f64; 2],
        walking: bool,
        ground_y: impl Fn(f64) -> f64,
    ) {
        let (x, direction) = (motion.feet.x, motion.moved.x.signum());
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
            let room = motion.stop_x.map_or(f64::INFINITY, |stop| (stop - x) * direction + stance[0].abs());
            let goal_x = x + direction * (to_go + half).min(if motion.pushing { to_go + room } else { room });
            (
                vec2(goal_x, ground_y(goal_x)),
                ((1.0 - progress) * motion.moved.x.abs() / (to_go + motion.moved.x.abs())).min(FASTEST_STEP),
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

    fn legs(&mut self, figure: &Figure, motion: &Motion, standing_hip_y: f64) {
        let ankles = [Left, Right].map(|side| {
            let arc = self
                .swing
                .filter(|swing| swing.side == side)
                .map_or(0.0, |swing| Vec2::from_degrees(180.0 * swing.progress).y);
            self.soles[side as usize]
                - vec2(0.0, figure.line_width / 2.0 + arc * LIFT * figure.leg() * self.attitude[0].max(0.3))
        });
        // The hip rides as high as it likes, but never so high that a foot would leave its place.
        let reach = figure.leg() * 0.995;
        let highest = |ankle: Vec2| {
            ankle.y
                - (reach * reach - (ankle.x - motion.feet.x) * (ankle.x - motion.feet.x))
                    .max(reach * reach / 4.0)
                    .sqrt()
        };
        let wanted = motion.feet.y + standing_hip_y + figure.leg() * 0.015 * self.attitude[0];
        self.hip_y = ankles.into_iter().map(highest).fold(ease(self.hip_y, wanted, 0.22, 0.05), f64::max);
        self.pose.hip = vec2(motion.feet.x, self.hip_y + motion.crouch * CROUCH * figure.leg());
        for side in [Left, Right] {
            self.pose.place_foot(figure, side, ankles[side as usize], motion.facing);
        }
    }

    /// Angles are worked out for a figure that faces right, and mirrored if it doesn't.
    fn upper_body(&mut self, figure: &Figure, motion: &Motion) {
        let [walking, pushing, falling] = self.attitude;
        let flip = |direction: Vec2| motion.facing.flip(direction);
        let profile = if motion.facing == Facing::Forward { 0.0 } else { 1.0 };
        let lean = profile * (4.0 * walking + 7.0 * pushing - 5.0 * falling + 32.0 * motion.crouch);
        self.pose[Bone::Torso] = flip(Vec2::from_degrees(lean - 90.0));
        self.pose[Bone::Head] = flip(Vec2::from_degrees(lean * 0.6 - 90.0));
        for side in [Left, Right] {
            // An arm swings back as the foot on its side goes forward.
            let swing = 30.0
                * (flip(self.soles[side as usize] - motion.feet).x / (HALF_STEP * figure.leg()))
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
                self.pose[bone] = flip(Vec2::from_degrees(degrees - profile * 40.0 * motion.crouch));
            }
        }
    }
}
