//! The pose of a run: a lean, pumping arms, and a flight between two footfalls.
//!
//! It takes over from any pose, so it also brings a figure from a leap or a climb back onto both feet.

use super::gait::{MIN_MOVE, Stride};
use crate::base::geometry::{Vec2, curve, smoothstep, vec2};
use crate::model::prop::Hand::{self, Left, Right};
use crate::model::rig::{ArmAngles, ArmDegrees, Figure, PerSide, Pose};
use crate::sim::hash::hash_fields;

/// In leg lengths: how far ahead of the hip a foot lands, how far behind it leaves the ground, and how
/// far the body flies at full speed before the other lands.
const LANDS_AHEAD: f64 = 0.28;
const LEAVES_BEHIND: f64 = 0.42;
const FLIGHT: f64 = 0.5;
/// Leg lengths that the body covers with both feet down, at a walk.
const DOUBLE_SUPPORT: f64 = 0.08;
/// Leg lengths below the hip that a lifted foot stays.
const HIGHEST_FOOT: f64 = 0.36;
/// In leg lengths: how much lower the hip is at full speed, and how far it bobs.
const CROUCH: f64 = 0.075;
const BOB: f64 = 0.07;
/// How high a foot is through its swing. The heel comes up first, and then the knee.
const LIFT: &[(f64, f64)] = &[(0.0, 0.0), (0.3, 1.0), (0.72, 0.66), (0.93, 0.2), (1.0, 0.0)];
/// Degrees at full speed.
const LEAN: f64 = 17.0;
/// When it brakes hardest: degrees that it leans back, and leg lengths that the hip sinks.
const BRAKING_LEAN: f64 = 19.0;
const BRAKING_CROUCH: f64 = 0.07;
/// How far the pace is below the eased effort, when it brakes hardest.
const HARDEST_BRAKING: f64 = 0.1;
/// The share of a swing that one tick takes at least, at most, and when the body has stopped.
const SLOWEST_SWING: f64 = 1.0 / 45.0;
const FASTEST_SWING: f64 = 1.0 / 5.0;
const STOPPING_SWING: f64 = 1.0 / 11.0;
/// After this share of a swing, a foot lands where it was going.
const COMMITTED: f64 = 0.75;
/// Leg lengths that a foot moves in a tick at most, besides keeping up with the body.
const FASTEST_FOOT: f64 = 0.1;
/// How much of the way the hip and the effort ease each tick.
const EASING: f64 = 0.25;

#[derive(Clone, Copy)]
struct Swing {
    /// From 0 to 1.
    progress: f64,
    /// Pixels.
    height: f64,
    /// Where the ankle will land.
    goal: Vec2,
}

hash_fields!(Swing { progress, height, goal });

#[derive(Clone, Copy)]
struct Leg {
    /// The ankle, before it is lifted.
    track: Vec2,
    /// Where it was last planted.
    planted_x: f64,
    swing: Option<Swing>,
}

hash_fields!(Leg { track, planted_x, swing });

impl Leg {
    /// It is lifted no higher than `ceiling_y`.
    fn ankle(&self, ceiling_y: f64) -> Vec2 {
        let lift = self.swing.map_or(0.0, |swing| swing.height * curve(LIFT, swing.progress));
        self.track - vec2(0.0, lift.min((self.track.y - ceiling_y).max(lift * 0.3)))
    }

    /// Covers a share of the swing, or less if that would take the foot farther than `most`.
    fn swing_toward(&mut self, goal: Vec2, gain: f64, most: f64) {
        let Some(swing) = &mut self.swing else { return };
        if swing.progress < COMMITTED {
            swing.goal = goal;
        }
        let goal = swing.goal;
        let before = smoothstep(swing.progress);
        let share_of = |gain: f64| (smoothstep((swing.progress + gain).min(1.0)) - before) / (1.0 - before);
        let mut gain = gain;
        while share_of(gain) * self.track.distance(goal) > most && gain > 0.001 {
            gain *= 0.8;
        }
        self.track = self.track.lerp(goal, share_of(gain));
        swing.progress += gain;
        if swing.progress > 0.995 {
            *self = Self { track: goal, planted_x: goal.x, swing: None };
        }
    }
}

#[derive(Clone)]
pub(super) struct Running {
    legs: PerSide<Leg>,
    /// The foot that lands next.
    lead: Hand,
    hip_y: f64,
    /// Pixels that the hip is still to one side of the feet, from the pose before.
    hip_aside: f64,
    /// From 0 at a walk to 1 at full speed.
    effort: f64,
    /// From 0 to 1.
    braking: f64,
}

hash_fields!(Running { legs, lead, hip_y, hip_aside, effort, braking });

impl Running {
    /// `ground_y` gives the height at which a foot would rest.
    pub fn new(figure: &Figure, pose: &Pose, feet: Vec2, ahead: f64, ground_y: impl Fn(f64) -> f64) -> Self {
        let legs = PerSide::from_fn(|side| {
            let ankle = pose.ankle(figure, side);
            let is_planted = ankle.y + figure.line_width / 2.0 > ground_y(ankle.x) - 0.5;
            let swing =
                (!is_planted).then_some(Swing { progress: 0.0, height: figure.leg() * 0.05, goal: ankle });
            Leg { track: ankle, planted_x: ankle.x, swing }
        });
        let front = if (legs.left.track.x - legs.right.track.x) * ahead > 0.0 { Left } else { Right };
        let lead = if legs[front].swing.is_some() { front } else { front.other() };
        Self { legs, lead, hip_y: pose.hip.y, hip_aside: pose.hip.x - feet.x, effort: 0.0, braking: 0.0 }
    }

    /// Whether it is squarely on both feet.
    pub fn is_planted(&self) -> bool {
        self.legs.iter().all(|leg| leg.swing.is_none()) && self.hip_aside.abs() < 1.0
    }

    /// `effort` is from 0 at a walk to 1 at full speed.
    pub fn advance(
        &mut self,
        figure: &Figure,
        stride: &Stride,
        effort: f64,
        ground_y: impl Fn(f64) -> f64,
    ) -> Pose {
        self.effort += (effort - self.effort) * EASING;
        let braking = ((self.effort - effort) / HARDEST_BRAKING).clamp(0.0, 1.0);
        self.braking += (braking - self.braking) * EASING;
        let mut pose = Pose::standing(figure, stride.facing);
        let step_left = self.move_feet(figure, stride, &pose, ground_y);

        // The hip is lowest over the planted foot, and highest in the middle of the flight.
        let bob = BOB * Vec2::from_degrees(360.0 * (1.08 - step_left)).y;
        let sunk = (CROUCH + bob) * self.effort + BRAKING_CROUCH * self.braking;
        let wanted = stride.feet.y + pose.hip.y + figure.leg() * sunk;
        self.hip_aside *= 1.0 - EASING;
        let x = stride.feet.x + self.hip_aside;
        let ankles = self.legs.map(|leg| leg.ankle(self.hip_y + figure.leg() * HIGHEST_FOOT));
        let eased = self.hip_y + (wanted - self.hip_y) * EASING;
        self.hip_y = ankles.iter().map(|ankle| figure.highest_hip(x, *ankle)).fold(eased, f64::max);
        pose.hip = vec2(x, self.hip_y);
        pose.place_feet(figure, ankles, stride.facing);
        self.upper_body(&mut pose, figure, stride);
        pose
    }

    /// Returns the share of a step that is left until the next foot lands.
    fn move_feet(
        &mut self,
        figure: &Figure,
        stride: &Stride,
        standing: &Pose,
        ground_y: impl Fn(f64) -> f64,
    ) -> f64 {
        let leg = figure.leg();
        let x = stride.feet.x;
        let direction = stride.facing.sign();
        let moved = (stride.moved.x * direction).max(0.0);
        let is_moving = moved > MIN_MOVE;
        let ahead = |place: f64| (place - x) * direction;
        let room = if is_moving { stride.stop_x.map_or(f64::INFINITY, ahead) } else { 0.0 };
        let flight = (FLIGHT + DOUBLE_SUPPORT) * self.effort - DOUBLE_SUPPORT;
        let step = (LANDS_AHEAD + LEAVES_BEHIND + flight) * leg;

        // The distance that the body covers before each foot lands.
        let lead = self.lead;
        let trail = self.lead.other();
        let lead_lands = (ahead(self.legs[trail].planted_x) + (LEAVES_BEHIND + flight) * leg).max(0.0);
        for (side, lands, slack) in [(lead, lead_lands, 0.0), (trail, lead_lands + step, leg * 0.4)] {
            let stance = standing.ankle(figure, side).x * direction;
            let distance = (lands + LANDS_AHEAD * leg).min(room + stance);
            // Far ahead, the ground is not known yet.
            let goal_y = ground_y(x + direction * distance.min(leg * 0.9)) - figure.line_width / 2.0;
            let goal = vec2(x + direction * distance, goal_y);

            let foot = &mut self.legs[side];
            let is_stretched = vec2(x, self.hip_y).distance(foot.track) > leg * 0.99;
            let may_trail = if is_stretched { LEAVES_BEHIND * 0.6 } else { LEAVES_BEHIND };
            let is_due = ahead(foot.track.x) < -may_trail * leg || (side == lead && self.effort > 0.2);
            let length = foot.track.distance(goal);
            if foot.swing.is_none() && is_moving && is_due && length > leg * 0.1 {
                let height = (length * 0.21).clamp(leg * 0.06, leg * 0.5);
                foot.swing = Some(Swing { progress: 0.0, height, goal });
            }
            let Some(Swing { progress, .. }) = foot.swing else { continue };
            let paced = (1.0 - progress) * moved / (lands.min(room + slack) + moved);
            let gain = if is_moving { paced.clamp(SLOWEST_SWING, FASTEST_SWING) } else { STOPPING_SWING };
            foot.swing_toward(goal, gain, FASTEST_FOOT * leg + 1.5 * moved);
            if foot.swing.is_none() {
                self.lead = side.other();
            }
        }
        lead_lands / step
    }

    fn upper_body(&self, pose: &mut Pose, figure: &Figure, stride: &Stride) {
        let facing = stride.facing;
        pose.set_lean(facing, LEAN * self.effort * (1.0 - self.braking) - BRAKING_LEAN * self.braking, 0.55);
        // An arm swings back as the foot on its side goes ahead of the other.
        let apart = facing.flip(self.legs.left.track - self.legs.right.track).x / figure.leg();
        for (side, back) in [(Left, apart), (Right, -apart)] {
            let back = libm::tanh(back * 1.3);
            let upper = 98.0 + 62.0 * back;
            let pumping = ArmDegrees { upper, fore: upper - 88.0 + 14.0 * back };
            let amount = (self.effort * 1.5).min(1.0);
            ArmAngles::unwrapped(pose, side, facing).toward(pumping, amount).write(pose, facing);
        }
    }
}
