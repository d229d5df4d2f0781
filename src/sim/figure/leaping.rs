//! The pose of a leap: a crouch, an arc and a landing.
//!
//! Its curves share one clock, which runs from 0 to 1 in the crouch, to 2 in the air and to 3 in the landing.

use super::controls::{Leap, Ledge};
use super::foot::Foot;
use crate::base::geometry::{Vec2, curve, smoothstep, vec2};
use crate::base::words::keywords;
use crate::model::prop::Hand::{self, Left, Right};
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, Figure, PerSide, Pose};
use crate::sim::hash::hash_fields;

pub(in crate::sim) const CROUCH_TICKS: u32 = 16;
const LANDING_TICKS: u32 = 26;
/// After this much of the landing, a figure can go on.
const ABSORBING_TICKS: u32 = 10;
/// Ticks that each foot takes to step to the take-off, during the crouch.
const FRONT_STEP_TICKS: u32 = 8;
const BACK_STEP_TICKS: u32 = 11;
/// Leg lengths across, from which a leap is posed at full stretch.
const LONG_LEAP: f64 = 2.2;

type Curve = &'static [(f64, f64)];
/// In leg lengths, from where a standing hip would be.
const HIP_DOWN: Curve = &[
    (0.0, 0.0),
    (0.56, 0.32),
    (1.0, 0.03),
    (1.15, -0.05),
    (1.6, 0.0),
    (2.0, 0.07),
    (2.27, 0.38),
    (3.0, 0.0),
];
const HIP_AHEAD: Curve = &[(0.0, 0.0), (0.45, -0.08), (1.0, 0.22), (2.0, -0.26), (2.35, -0.05), (3.0, 0.0)];
/// In degrees.
const LEAN: Curve =
    &[(0.0, 0.0), (0.55, 40.0), (1.0, 22.0), (1.55, 8.0), (2.0, 14.0), (2.32, 38.0), (3.0, 0.0)];
/// An arm that is thrown up and ahead, and the one that stays behind for balance in a long leap.
const THROWN_ARM: Curve = &[
    (0.0, 92.0),
    (0.42, 135.0),
    (1.0, 45.0),
    (1.35, -32.0),
    (1.75, -15.0),
    (2.0, 15.0),
    (2.4, 50.0),
    (3.0, 92.0),
];
const BALANCING_ARM: Curve =
    &[(0.0, 92.0), (0.5, 150.0), (1.0, 140.0), (1.45, 185.0), (2.0, 120.0), (2.4, 75.0), (3.0, 92.0)];
const ELBOW: Curve = &[(0.0, -16.0), (0.42, -14.0), (1.0, -50.0), (1.5, -28.0), (2.4, -42.0), (3.0, -16.0)];
/// In leg lengths from the hip: a foot a third and two thirds of the way through the air.
const TUCKED_FOOT: [Vec2; 2] = [vec2(-0.08, 0.68), vec2(0.0, 0.66)];
const LEADING_FOOT: [Vec2; 2] = [vec2(0.3, 0.52), vec2(0.62, 0.55)];
const TRAILING_FOOT: [Vec2; 2] = [vec2(-0.68, 0.56), vec2(-0.3, 0.48)];
/// What the hip's offset from its curve is multiplied by in each tick.
const HIP_OFFSET_DECAY: f64 = 0.82;

keywords! {
    pub(super) enum Phase {
        Crouch = "crouch",
        Air = "air",
        Landing = "landing",
    }
}

#[derive(Clone)]
pub(super) struct Leaping {
    pub leap: Leap,
    pub phase: Phase,
    /// Ticks into the phase.
    pub tick: u32,
    /// Pixels a second across, in the air.
    pub drift: f64,
    /// Where the crouch began.
    start_x: f64,
    /// From 0 for a jump on the spot to 1 for a long leap.
    stretch: f64,
    lead: Hand,
    feet: PerSide<Foot>,
    /// The ankles from the hip, as the feet left the ground.
    pushed_off: PerSide<Vec2>,
    /// The hip from where its curves have it. This takes up steps in the ground and between phases.
    hip_offset: Vec2,
    last_feet_y: f64,
}

hash_fields!(Leaping {
    leap,
    phase,
    tick,
    drift,
    start_x,
    stretch,
    lead,
    feet,
    pushed_off,
    hip_offset,
    last_feet_y
});

impl Leaping {
    /// `ground_y` gives the height at which a foot would rest.
    pub fn new(
        leap: Leap,
        figure: &Figure,
        facing: Facing,
        pose: &Pose,
        feet: Vec2,
        ground_y: impl Fn(f64) -> f64,
    ) -> Self {
        let standing = Pose::standing(figure, facing);
        let ankles = pose.ankles(figure);
        let front = if facing.flip(ankles.left - ankles.right).x > 0.0 { Left } else { Right };
        let stance = standing.ankle(figure, Left).x.abs() * facing.sign();
        let gather = |side: Hand| {
            let mut foot = Foot::at(ankles[side]);
            let is_near = (foot.ankle.x - leap.from.x).abs() < figure.leg() * 0.22;
            let x = if is_near {
                foot.ankle.x
            } else {
                leap.from.x + if side == front { stance } else { -stance }
            };
            let spot = vec2(x, ground_y(x) - figure.line_width / 2.0);
            if foot.ankle.distance(spot) > 0.5 {
                let lift = vec2(0.0, (foot.ankle.distance(spot) * 0.4).min(figure.leg() * 0.25));
                foot.step_to(
                    spot,
                    foot.ankle.lerp(spot, 0.5) - lift,
                    if side == front { FRONT_STEP_TICKS } else { BACK_STEP_TICKS },
                );
            }
            foot
        };
        Self {
            leap,
            phase: Phase::Crouch,
            tick: 0,
            drift: 0.0,
            start_x: feet.x,
            stretch: ((leap.to.x - leap.from.x).abs() / (figure.leg() * LONG_LEAP)).min(1.0),
            lead: front,
            feet: PerSide::from_fn(gather),
            pushed_off: PerSide::both(Vec2::ZERO),
            hip_offset: pose.hip - (feet + standing.hip),
            last_feet_y: feet.y,
        }
    }

    /// Where the feet are in the next tick of the crouch. A run-up carries on into it, and slows down.
    pub fn run_up_x(&self) -> f64 {
        let left = 1.0 - f64::from(self.tick + 1) / f64::from(CROUCH_TICKS);
        self.leap.from.x + (self.start_x - self.leap.from.x) * left * left
    }

    pub fn is_absorbing(&self) -> bool {
        self.phase == Phase::Landing && self.tick < ABSORBING_TICKS
    }

    pub fn is_over(&self) -> bool {
        self.phase == Phase::Landing && self.tick >= LANDING_TICKS
    }

    /// Goes on to the next phase, from the pose that it has.
    pub fn enter(&mut self, phase: Phase, figure: &Figure, facing: Facing, pose: &Pose, feet: Vec2) {
        self.phase = phase;
        self.tick = 0;
        self.last_feet_y = feet.y;
        self.hip_offset = pose.hip - self.curved_hip(figure, facing, feet);
        self.pushed_off = self.feet.map(|foot| foot.ankle - pose.hip);
    }

    fn clock(&self) -> f64 {
        let (start, ticks) = match self.phase {
            Phase::Crouch => (0.0, CROUCH_TICKS),
            Phase::Air => (1.0, self.leap.ticks()),
            Phase::Landing => (2.0, LANDING_TICKS),
        };
        start + (f64::from(self.tick) / f64::from(ticks)).min(1.0)
    }

    /// The hip from the feet, at some time.
    fn hip_at(&self, clock: f64, figure: &Figure, facing: Facing) -> Vec2 {
        // A figure that catches a ledge doesn't put its feet out first.
        let least = if self.leap.ledge.is_some() { -0.08 } else { f64::MIN };
        let offset = vec2(curve(HIP_AHEAD, clock).max(least) * self.stretch, curve(HIP_DOWN, clock));
        Pose::standing(figure, facing).hip + facing.flip(offset) * figure.leg()
    }

    fn curved_hip(&self, figure: &Figure, facing: Facing, feet: Vec2) -> Vec2 {
        feet + self.hip_at(self.clock(), figure, facing)
    }

    pub fn advance(
        &mut self,
        figure: &Figure,
        facing: Facing,
        feet: Vec2,
        ground_y: impl Fn(f64) -> f64,
    ) -> Pose {
        self.tick += 1;
        if self.phase != Phase::Air {
            self.hip_offset.y -= feet.y - self.last_feet_y;
        }
        self.last_feet_y = feet.y;
        self.hip_offset = self.hip_offset * HIP_OFFSET_DECAY;
        let mut pose = Pose::standing(figure, facing);
        pose.hip = self.curved_hip(figure, facing, feet) + self.hip_offset;
        for side in [Left, Right] {
            match self.phase {
                Phase::Crouch => self.feet[side].advance(),
                Phase::Air => self.feet[side] = Foot::at(pose.hip + self.flying_foot(side, figure, facing)),
                Phase::Landing => {
                    // On a slope, one foot meets the ground after the other.
                    let ankle = &mut self.feet[side].ankle;
                    let most = figure.leg() * 0.14;
                    ankle.y += (ground_y(ankle.x) - figure.line_width / 2.0 - ankle.y).clamp(-most, most);
                }
            }
        }
        if self.phase != Phase::Air {
            let lowest = self.feet.iter().map(|foot| figure.highest_hip(pose.hip.x, foot.ankle));
            pose.hip.y = lowest.fold(pose.hip.y, f64::max);
        }
        pose.place_feet(figure, self.feet.map(|foot| foot.ankle), facing);
        self.upper_body(&mut pose, figure, facing);
        pose
    }

    /// An ankle from the hip.
    fn flying_foot(&self, side: Hand, figure: &Figure, facing: Facing) -> Vec2 {
        let spread = if side == self.lead { LEADING_FOOT } else { TRAILING_FOOT };
        let stance = Pose::standing(figure, facing).ankle(figure, side);
        let [early, late] = [0, 1].map(|key| {
            let tucked = TUCKED_FOOT[key] * figure.leg() + vec2(facing.of_limbs(side).flip(stance).x, 0.0);
            facing.of_limbs(side).flip(tucked.lerp(spread[key] * figure.leg(), self.stretch))
        });
        let landing = stance - self.hip_at(2.0, figure, facing);
        let keys = [(1.0, self.pushed_off[side]), (1.36, early), (1.66, late), (2.0, landing)];
        let axis = |of: fn(Vec2) -> f64| curve(&keys.map(|(time, place)| (time, of(place))), self.clock());
        vec2(axis(|place| place.x), axis(|place| place.y))
    }

    fn upper_body(&self, pose: &mut Pose, figure: &Figure, facing: Facing) {
        let clock = self.clock();
        if facing != Facing::Forward {
            let lean = curve(LEAN, clock) * (0.65 + 0.35 * self.stretch);
            pose.set_lean(facing, lean, 0.45);
        }
        for side in [Left, Right] {
            let thrown = curve(THROWN_ARM, clock);
            let upper = match facing {
                // Seen from the front, an arm that swings back only hangs.
                Facing::Forward => thrown.min(70.0 + (thrown - 70.0) * 0.2),
                _ if side == self.lead => {
                    thrown + (curve(BALANCING_ARM, clock) - thrown) * (0.12 + 0.88 * self.stretch)
                }
                _ => thrown,
            };
            let arm =
                ArmAngles { hand: side, degrees: ArmDegrees { upper, fore: upper + curve(ELBOW, clock) } };
            arm.write(pose, facing.of_limbs(side));
            if let Some(ledge) = self.leap.ledge
                && self.phase == Phase::Air
            {
                let reaching = pose.reaching(figure, side, facing, handhold(&ledge, figure, side));
                let share = smoothstep((clock - 1.0).min(0.85) / 0.85);
                arm.toward(ArmAngles::unwrapped(&reaching, side, facing).degrees, share).write(pose, facing);
            }
        }
    }
}

/// Where a wrist holds a ledge.
pub(super) fn handhold(ledge: &Ledge, figure: &Figure, side: Hand) -> Vec2 {
    let inward = figure.arm() * if side == Left { 0.1 } else { 0.02 };
    let along = (ledge.top - ledge.corner).direction().unwrap_or(ledge.facing.flip(vec2(1.0, 0.0)));
    ledge.corner + along * inward - vec2(0.0, figure.hand_radius() * 0.7)
}
