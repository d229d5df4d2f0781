//! Breathing, shifting and the gestures of speech. These are only drawn: nothing in a run depends on them.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::figure::Body;
use crate::clip::{Gesture, PartialPose};
use crate::geometry::{Vec2, smoothstep, vec2};
use crate::prop::Hand::{self, Left, Right};
use crate::rig::{ArmAngles, Facing, Pose};
use crate::scene::time;

/// How much of the way a figure comes into it in a tick, and goes out of it.
const COMING: f64 = 1.0 / 22.0;
const GOING: f64 = 1.0 / 14.0;
/// Seconds: a breath, a shift of weight, and a gesture. Each figure has its own pace about these.
const BREATH: f64 = 3.4;
const SHIFT: f64 = 2.6;
const BEAT: f64 = 0.5;

/// How far a figure is into each, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Liveliness {
    standing: f64,
    /// For each arm.
    speaking: [f64; 2],
}

/// A figure's own smooth randomness.
struct Wander {
    seed: u64,
    seconds: f64,
}

impl Wander {
    /// From -1 to 1.
    fn roll(&self, what: &str, index: u64) -> f64 {
        xxh3_64_with_seed(what.as_bytes(), self.seed.wrapping_add(index)) as f64 / u64::MAX as f64 * 2.0 - 1.0
    }

    fn cycles(&self, what: &str, period: f64) -> f64 {
        self.seconds / (period * (1.0 + 0.15 * self.roll(what, 0))) + 4.0 * (1.0 + self.roll(what, 1))
    }

    /// It eases to a new value from -1 to 1 in each period.
    fn value(&self, what: &str, period: f64) -> f64 {
        let cycles = self.cycles(what, period);
        let [from, to] = [2, 3].map(|ahead| self.roll(what, cycles as u64 + ahead));
        from + (to - from) * smoothstep(cycles.fract())
    }
}

impl Liveliness {
    pub fn update(&mut self, body: &Body, is_speaking: bool) {
        let eased = |amount: f64, is_on: bool| (amount + if is_on { COMING } else { -GOING }).clamp(0.0, 1.0);
        self.standing = eased(self.standing, body.is_at_ease());
        for side in [Left, Right] {
            let gestures = is_speaking && body.is_at_ease() && body.is_hand_free(side);
            self.speaking[side as usize] = eased(self.speaking[side as usize], gestures);
        }
    }

    /// The pose to draw.
    pub fn pose(&self, body: &Body, id: &str, tick: u32) -> Pose {
        let mut pose = *body.pose();
        if self.standing == 0.0 {
            return pose;
        }
        let (figure, facing) = (&*body.figure, body.facing);
        let wander = Wander { seed: xxh3_64(id.as_bytes()), seconds: time::seconds(tick) };
        let breath = Vec2::from_degrees(360.0 * wander.cycles("breath", BREATH)).y;
        let (shift, weight) = (wander.value("shift", SHIFT), smoothstep(self.standing));
        let talk = smoothstep(self.speaking[0].max(self.speaking[1]));
        let trunk = PartialPose {
            hip: Some(vec2(0.035 * shift, 0.011 * (1.0 + breath))),
            torso: Some(-2.0 * shift + 0.9 * breath + 3.0 * talk * wander.value("stress", BEAT * 1.6)),
            head: Some(3.0 * wander.value("glance", SHIFT) + 7.0 * talk * wander.value("nod", BEAT * 0.7)),
            ..PartialPose::default()
        };
        let trunk = Gesture { pose: trunk, weight, stoop: 0.0 };
        pose = trunk.apply(&trunk, &pose, figure, facing);
        for side in [Left, Right].into_iter().filter(|side| body.is_hand_free(*side)) {
            let outward = facing.of_limbs(side);
            let arm = ArmAngles::unwrapped(&pose, side, outward);
            let swayed = arm.toward(arm.degrees.map(|degrees| degrees + 2.0 * breath), weight);
            let raised = smoothstep(self.speaking[side as usize]) * emphasis(&wander, side, facing);
            swayed.toward(gesturing_arm(&wander, side), raised).write(&mut pose, outward);
        }
        pose
    }
}

/// How far an arm joins in, from 0 to 1. One does most of the talking, and the other comes and goes.
fn emphasis(wander: &Wander, side: Hand, facing: Facing) -> f64 {
    let leads = if facing == Facing::Forward && wander.roll("hand", 0) < 0.0 { Left } else { Right };
    if side == leads { 1.0 } else { 0.55 + 0.4 * wander.value("other hand", BEAT * 2.5) }
}

fn gesturing_arm(wander: &Wander, side: Hand) -> [f64; 2] {
    let [upper, fore] = if side == Left { ["left arm", "left hand"] } else { ["right arm", "right hand"] };
    [70.0 + 20.0 * wander.value(upper, BEAT * 1.7), -16.0 + 36.0 * wander.value(fore, BEAT)]
}
