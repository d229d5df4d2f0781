//! What a figure's face and bearing show: its mood, its pain, and what it looks at. This is only drawn.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::figure::Body;
use crate::base::geometry::{Vec2, curve, smoothstep, vec2};
use crate::base::words::Keyword;
use crate::model::prop::Hand::{Left, Right};
use crate::model::rig::{Bone, Demeanour, Face, Facing, Mood, PerSide, Pose, Showing};
use crate::model::scene::{Part, Posture, Stance};

/// The share of the way to a new face that one tick covers. A mood comes at once, and lingers as it goes.
const QUICKLY: f64 = 0.35;
const SLOWLY: f64 = 0.07;
/// The same for the eyes and the head, as they follow something.
const EYES_EASING: f64 = 0.3;
const HEAD_EASING: f64 = 0.14;
/// Ticks: for the body to take on a mood, and to lay it aside for something that it has to do.
const MOOD_TICKS: f64 = 14.0;
const BUSY_TICKS: f64 = 8.0;
const WINCE_TICKS: u32 = 36;
/// A figure blinks once in this many ticks, at some time in the first half of them.
const BLINK_PERIOD: u32 = 210;
/// How far the eyes are shut, by tick.
const BLINK: &[(f64, f64)] = &[(0.0, 0.0), (3.0, 1.0), (5.0, 1.0), (9.0, 0.0)];
/// Ticks of one tremble.
const SHIVER_TICKS: u32 = 8;
/// Degrees that the head tips by, towards what is straight above or below it.
const HEAD_TIP: f64 = 20.0;
/// As a [`Bearing::head_turn`](crate::model::rig::Bearing::head_turn): a look aside from the front, or over a shoulder.
const GLANCE: f64 = 0.65;
/// Head radii. What is nearer than this to either side needs no turn.
const NEAR: f64 = 2.0;
/// Leg lengths in a tick, at which cloth streams as far as it can.
const GALE: f64 = 0.07;

#[derive(Clone)]
pub(super) struct Expression {
    /// The mood that it has when no line or clip gives it another.
    pub lasting_mood: Mood,
    /// The place that it looks at.
    pub focus: Option<Vec2>,
    /// Whether it blinks, and tips its head to look.
    pub is_lively: bool,
    /// Without a blink or speech.
    face: Face,
    /// Degrees clockwise that the head has tipped by, to look at something.
    tip: f64,
    /// How much its body shows of each mood, in the order of [`Mood::ALL`].
    moods: [f64; Mood::ALL.len()],
    showing: Showing,
    /// As [`Bearing::wind`](crate::model::rig::Bearing::wind).
    wind: f64,
    wounds: u32,
    wince_ticks: u32,
}

/// They differ during a clip, whose mood is only in the face, since the clip poses the body itself.
#[derive(Clone, Copy)]
pub(super) struct Moods {
    pub face: Mood,
    pub body: Mood,
}

/// A step of the way to 1 or to 0.
fn ramp(now: f64, is_on: bool, ticks: f64) -> f64 {
    (now + if is_on { 1.0 } else { -1.0 } / ticks).clamp(0.0, 1.0)
}

impl Expression {
    pub fn new(body: &Body) -> Self {
        let mood = body.figure.mood;
        Self {
            lasting_mood: mood,
            focus: None,
            is_lively: false,
            face: Face::of(mood),
            tip: 0.0,
            moods: std::array::from_fn(|index| f64::from(Mood::ALL[index] == mood)),
            showing: Showing { at_ease: f64::from(body.stance() != Stance::Lying), ..Showing::STANDING },
            wind: 0.0,
            wounds: 0,
            wince_ticks: 0,
        }
    }

    /// At the end of a tick.
    pub fn update(&mut self, body: &Body, moods: Moods, is_speaking: bool) {
        let is_hit = self.wounds != body.wounds();
        self.wounds = body.wounds();
        self.wince_ticks = if is_hit { WINCE_TICKS } else { self.wince_ticks.saturating_sub(1) };
        self.update_face(body, moods.face, is_speaking);

        for (weight, each) in self.moods.iter_mut().zip(Mood::ALL) {
            *weight = ramp(*weight, *each == moods.body, MOOD_TICKS);
        }
        let Showing { at_ease, walking, speaking, arms, .. } = self.showing;
        let ticks = |is_on| if is_on { MOOD_TICKS } else { BUSY_TICKS };
        let is_at_ease = body.is_at_ease() && body.stance() != Stance::Lying;
        self.showing = Showing {
            at_ease: ramp(at_ease, is_at_ease, ticks(is_at_ease || body.is_walking())),
            walking: ramp(walking, body.is_walking(), ticks(is_at_ease || body.is_walking())),
            speaking: ramp(speaking, is_speaking, MOOD_TICKS),
            arms: PerSide::from_fn(|side| ramp(arms[side], body.is_hand_free(side), MOOD_TICKS)),
            ..self.showing
        };
        let speed = (body.pose().hip.x - body.previous_pose().hip.x) / body.figure.leg();
        self.wind += ((-speed / GALE).clamp(-1.0, 1.0) - self.wind) * HEAD_EASING;
    }

    fn update_face(&mut self, body: &Body, mood: Mood, is_speaking: bool) {
        let is_down = body.posture() == Posture::Ragdoll;
        let (goal, easing) = if self.wince_ticks > 0 {
            (Face::WINCING, 2.0 * QUICKLY)
        } else if is_down && !is_speaking {
            (Face::OUT_COLD, QUICKLY)
        } else if is_down {
            (Face::of(mood).blinking(1.0), QUICKLY)
        } else {
            (Face::of(mood), if mood == Mood::Neutral { SLOWLY } else { QUICKLY })
        };
        let is_alert = self.wince_ticks == 0 && body.posture() == Posture::Animated;
        let glance = match self.focus {
            Some(at) if is_alert => Glance::of(body, at),
            _ => Glance::default(),
        };
        let gaze = self.face.gaze().lerp(glance.eyes, EYES_EASING);
        let turn = self.face.turn + (glance.turn - self.face.turn) * HEAD_EASING;
        self.tip += (glance.tip - self.tip) * HEAD_EASING;
        self.face = Face { gaze_x: gaze.x, gaze_y: gaze.y, turn, ..self.face.blended(&goal, easing) };
    }

    /// `lips` is as [`Face::saying`] takes it.
    pub fn face(&self, lips: Vec2, id: &str, tick: u32) -> Face {
        self.face.saying(lips).blinking(if self.is_lively { blink(id, tick) } else { 0.0 })
    }

    /// Cloth flutters as it streams.
    pub fn wind(&self, tick: u32) -> f64 {
        self.wind * (1.0 + 0.12 * Vec2::from_degrees(14.0 * f64::from(tick)).y)
    }

    /// `pose` with the stance or the walk of its mood, and its head tipped.
    pub fn pose(&self, mut pose: Pose, body: &Body, tick: u32) -> Pose {
        let plain = pose;
        if body.posture() != Posture::Animated {
            return plain;
        }
        let phase = f64::from(tick % SHIVER_TICKS) / f64::from(SHIVER_TICKS);
        for (mood, weight) in Mood::ALL.iter().zip(self.moods).filter(|(_, weight)| *weight > 0.0) {
            let Some(demeanour) = Demeanour::of(*mood) else { continue };
            let showing = Showing {
                at_ease: smoothstep(self.showing.at_ease) * smoothstep(weight),
                walking: smoothstep(self.showing.walking) * smoothstep(weight),
                shiver: Vec2::from_degrees(360.0 * phase).y,
                is_on_foot: !body.is_resting() && !body.is_airborne(),
                ..self.showing
            };
            if showing.at_ease + showing.walking > 0.0 {
                demeanour.apply(&mut pose, &body.figure, body.facing, showing);
            }
        }
        // A held prop is drawn where it is, so the hands on it hold still.
        if pose != plain {
            for hand in [Left, Right].into_iter().filter(|hand| !body.is_hand_free(*hand)) {
                pose = pose.with_wrist_of(&plain, &body.figure, hand);
            }
        }
        if self.is_lively && self.tip != 0.0 {
            pose[Bone::Head] = Vec2::from_degrees(pose[Bone::Head].degrees() + self.tip);
        }
        pose
    }
}

/// How far a figure's eyes are shut. Each has its own times.
fn blink(id: &str, tick: u32) -> f64 {
    let start = xxh3_64_with_seed(id.as_bytes(), (tick / BLINK_PERIOD).into()) % u64::from(BLINK_PERIOD / 2);
    // No figure blinks in the first moments, which make most thumbnails.
    let since = f64::from(tick % BLINK_PERIOD) - start as f64 - 30.0;
    if (0.0..BLINK[BLINK.len() - 1].0).contains(&since) { curve(BLINK, since) } else { 0.0 }
}

/// What it takes to look at a place.
#[derive(Default)]
struct Glance {
    eyes: Vec2,
    turn: f64,
    tip: f64,
}

impl Glance {
    fn of(body: &Body, place: Vec2) -> Self {
        let up = body.pose()[Bone::Head];
        let offset = place - body.place_of(Part::Head);
        let seen = vec2(offset.dot(up.perpendicular()), -offset.dot(up));
        let eyes = seen.direction().unwrap_or_default();
        let is_aside = seen.x.abs() > NEAR * body.figure.head_radius;
        let facing = body.facing.turn();
        // A clip moves the head as it likes, and a figure at work doesn't look round.
        let is_free = body.is_at_ease() && body.stance() != Stance::Lying;
        let looks_round = is_free && is_aside && seen.x * facing <= 0.0;
        let turn = if looks_round { GLANCE * seen.x.signum() - facing } else { 0.0 };
        let may_tip =
            body.facing != Facing::Forward && seen.x * facing > 0.0 && body.stance() != Stance::Lying;
        Self {
            eyes,
            turn,
            tip: if may_tip && body.is_out_of_clip() { HEAD_TIP * eyes.y * facing } else { 0.0 },
        }
    }
}
