//! Breathing, shifting and the gestures of speech. These are only drawn: nothing in a run depends on them.

use xxhash_rust::xxh3::xxh3_64;

use super::figure::Body;
use crate::base::geometry::{Vec2, smoothstep, vec2};
use crate::base::noise::noise;
use crate::model::clip::{Gesture, PartialPose};
use crate::model::prop::Hand::{self, Left, Right};
use crate::model::rig::{ArmAngles, ArmDegrees, Facing, PerSide, Pose};
use crate::model::scene::time;

/// How much a blend weight rises in a tick, and how much it falls.
const FADE_IN: f64 = 1.0 / 22.0;
const FADE_OUT: f64 = 1.0 / 14.0;
/// Seconds: a breath, a shift of weight, and a gesture. Each figure has its own pace about these.
const BREATH_PERIOD: f64 = 3.4;
const SHIFT_PERIOD: f64 = 2.6;
const BEAT_PERIOD: f64 = 0.5;

/// Blend weights, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Liveliness {
    standing: f64,
    /// For each arm.
    speaking: PerSide<f64>,
}

/// Smooth value noise, seeded by a figure's ID. Each named channel is independent.
struct Noise {
    seed: u64,
    seconds: f64,
}

impl Noise {
    /// From -1 to 1.
    fn random(&self, channel: &str, index: u64) -> f64 {
        noise(channel, self.seed.wrapping_add(index))
    }

    fn cycles(&self, channel: &str, period: f64) -> f64 {
        self.seconds / (period * (1.0 + 0.15 * self.random(channel, 0)))
            + 4.0 * (1.0 + self.random(channel, 1))
    }

    /// It eases to a new value from -1 to 1 in each period.
    fn value(&self, channel: &str, period: f64) -> f64 {
        let cycles = self.cycles(channel, period);
        let [from, to] = [2, 3].map(|ahead| self.random(channel, cycles as u64 + ahead));
        from + (to - from) * smoothstep(cycles.fract())
    }
}

impl Liveliness {
    pub fn update(&mut self, body: &Body, is_speaking: bool) {
        let eased =
            |amount: f64, is_on: bool| (amount + if is_on { FADE_IN } else { -FADE_OUT }).clamp(0.0, 1.0);
        self.standing = eased(self.standing, body.is_at_ease());
        for side in [Left, Right] {
            let gestures = is_speaking && body.is_at_ease() && body.is_hand_free(side);
            self.speaking[side] = eased(self.speaking[side], gestures);
        }
    }

    /// The pose to draw.
    pub fn pose(&self, body: &Body, id: &str, tick: u32) -> Pose {
        let mut pose = *body.pose();
        if self.standing == 0.0 {
            return pose;
        }
        let figure = &*body.figure;
        let facing = body.facing;
        let noise = Noise { seed: xxh3_64(id.as_bytes()), seconds: time::seconds(tick) };
        let breath = Vec2::from_degrees(360.0 * noise.cycles("breath", BREATH_PERIOD)).y;
        let shift = noise.value("shift", SHIFT_PERIOD);
        let weight = smoothstep(self.standing);
        let talk = smoothstep(self.speaking.left.max(self.speaking.right));
        let trunk = PartialPose {
            hip: Some(vec2(0.035 * shift, 0.011 * (1.0 + breath))),
            torso: Some(-2.0 * shift + 0.9 * breath + 3.0 * talk * noise.value("stress", BEAT_PERIOD * 1.6)),
            head: Some(
                3.0 * noise.value("glance", SHIFT_PERIOD)
                    + 7.0 * talk * noise.value("nod", BEAT_PERIOD * 0.7),
            ),
            ..PartialPose::default()
        };
        let trunk = Gesture { pose: trunk, weight, ..Gesture::default() };
        let trunk = if body.is_resting() { trunk.above_the_hip() } else { trunk };
        pose = trunk.apply(&trunk, &pose, figure, facing);
        for side in [Left, Right].into_iter().filter(|side| body.is_hand_free(*side)) {
            let outward = facing.of_limbs(side);
            let arm = ArmAngles::unwrapped(&pose, side, outward);
            let swayed = arm.toward(arm.degrees.turned(2.0 * breath), weight);
            let raised = smoothstep(self.speaking[side]) * emphasis(&noise, side, facing);
            swayed.toward(gesturing_arm(&noise, side), raised).write(&mut pose, outward);
        }
        // A held prop is drawn where it is, so its hand holds still.
        body.held().map_or(pose, |held| pose.with_wrist_of(body.pose(), figure, held.hand))
    }
}

/// How far an arm joins in, from 0 to 1. One does most of the talking, and the other comes and goes.
fn emphasis(noise: &Noise, side: Hand, facing: Facing) -> f64 {
    let leads = if facing == Facing::Forward && noise.random("hand", 0) < 0.0 { Left } else { Right };
    if side == leads { 1.0 } else { 0.55 + 0.4 * noise.value("other hand", BEAT_PERIOD * 2.5) }
}

fn gesturing_arm(noise: &Noise, side: Hand) -> ArmDegrees {
    let [upper, fore] = if side == Left { ["left arm", "left hand"] } else { ["right arm", "right hand"] };
    ArmDegrees {
        upper: 70.0 + 20.0 * noise.value(upper, BEAT_PERIOD * 1.7),
        fore: -16.0 + 36.0 * noise.value(fore, BEAT_PERIOD),
    }
}
