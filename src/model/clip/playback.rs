//! Fitting a clip to a length of time, and finding its pose at a moment.

use std::ops::{Add, Mul, Sub};

use super::gesture::Gesture;
use super::model::{Clip, Key, PartialPose};
use crate::base::geometry::{Vec2, smoothstep};
use crate::model::rig::{Facing, Figure, PerSide, Pose};

/// Seconds. A figure takes at least this long to come into a clip, and to cross the seam of a repeat.
const SHORTEST_BLEND: f64 = 0.2;
/// A clip is sped up by this much at most. If that doesn't fit it in the time, it is cut off.
const MAX_RATE: f64 = 1.3;
/// Seconds between the two moments that tell which way a foot is going.
const GLANCE: f64 = 1.0 / 60.0;

impl Clip {
    /// The pose of a standing figure that plays it once, and where the eyes go.
    pub fn pose_at(&self, seconds: f64, figure: &Figure, facing: Facing) -> (Pose, Vec2) {
        let playback = Playback::new(self, self.duration);
        let [before, now] = [(seconds - GLANCE).max(0.0), seconds].map(|time| playback.gesture(time, facing));
        (now.apply(&before, &Pose::standing(figure, facing), figure, facing), now.look())
    }
}

pub(crate) struct Playback<'a> {
    clip: &'a Clip,
    /// How many more times the repeating part is played.
    repeats: f64,
    /// Clip seconds in one real second.
    rate: f64,
}

/// A place in a clip.
#[derive(Clone, Copy)]
struct Position {
    time: f64,
    /// How much of the pose at the end of the repeating part is still there, after going back to its start.
    seam: f64,
}

impl<'a> Playback<'a> {
    pub fn new(clip: &'a Clip, seconds: f64) -> Self {
        let once = clip.last_time() + clip.release;
        let period = clip.repeat.as_ref().map(|part| part.end() - part.start());
        let repeats = period.map_or(0.0, |period| ((seconds - once) / period).round().max(0.0));
        let unrolled = once + repeats * period.unwrap_or(0.0);
        Self { clip, repeats, rate: (unrolled / seconds).min(MAX_RATE) }
    }

    fn position(&self, seconds: f64) -> Position {
        let unrolled = seconds * self.rate;
        let Some(part) = &self.clip.repeat else { return Position { time: unrolled, seam: 0.0 } };
        let period = part.end() - part.start();
        let laps = ((unrolled - part.start()) / period).floor().clamp(0.0, self.repeats);
        let time = unrolled - laps * period;
        let crossed = ((time - part.start()) / SHORTEST_BLEND.min(period)).clamp(0.0, 1.0);
        Position { time, seam: if laps > 0.0 { 1.0 - smoothstep(crossed) } else { 0.0 } }
    }

    /// Whether the limb strikes at some time between two moments.
    pub fn strikes_between(&self, from: f64, to: f64) -> bool {
        let [from, to] = [from, to].map(|seconds| self.position(seconds).time);
        self.clip.strike.as_ref().is_some_and(|strike| to > *strike.start() && from < *strike.end())
    }

    /// The moment at which the first blow is at its farthest.
    pub fn end_of_strike(&self) -> Option<f64> {
        let end = *self.clip.strike.as_ref()?.end();
        let before = self.clip.repeat.as_ref().filter(|part| *part.end() < end);
        Some((end + before.map_or(0.0, |part| self.repeats * (part.end() - part.start()))) / self.rate)
    }

    pub fn gesture(&self, seconds: f64, facing: Facing) -> Gesture {
        let clip = self.clip;
        let position = self.position(seconds);
        let entered = seconds * self.rate / clip.keys[0].time.max(SHORTEST_BLEND);
        let released = (position.time - clip.last_time()) / clip.release;
        let weight = smoothstep(entered.min(1.0)) * (1.0 - smoothstep(released.clamp(0.0, 1.0)));

        let has_front = facing == Facing::Forward && !clip.front_keys.is_empty();
        let track = Track { clip, keys: if has_front { &clip.front_keys } else { &clip.keys }, position };
        let pose = PartialPose {
            torso: track.value(|pose| pose.torso),
            head: track.value(|pose| pose.head),
            upper_arms: PerSide::from_fn(|side| track.value(|pose| pose.upper_arms[side])),
            forearms: PerSide::from_fn(|side| track.value(|pose| pose.forearms[side])),
            hip: track.value(|pose| pose.hip),
            feet: PerSide::from_fn(|side| track.value(|pose| pose.feet[side])),
            look: track.value(|pose| pose.look),
        };
        Gesture { pose, weight, stoop: 0.0 }
    }
}

/// An angle or a point.
trait Value: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self> {}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Value for T {}

/// Each part moves between the keys that name it.
struct Track<'a> {
    clip: &'a Clip,
    keys: &'a [Key],
    position: Position,
}

impl Track<'_> {
    fn value<T: Value>(&self, part: impl Fn(&PartialPose) -> Option<T>) -> Option<T> {
        let Position { time, seam } = self.position;
        let value = self.value_at(time, &part)?;
        let Some(repeat) = self.clip.repeat.as_ref().filter(|_| seam > 0.0) else { return Some(value) };
        Some(value + (self.value_at(*repeat.end(), &part)? - self.value_at(*repeat.start(), &part)?) * seam)
    }

    fn value_at<T: Value>(&self, time: f64, part: impl Fn(&PartialPose) -> Option<T>) -> Option<T> {
        let (earlier, later) = self.keys.split_at(self.keys.partition_point(|key| key.time <= time));
        let before = earlier.iter().rev().find_map(|key| Some((key, part(&key.pose)?)));
        let after = later.iter().find_map(|key| Some((key, part(&key.pose)?)));
        match (before, after) {
            (Some((from, start)), Some((to, end))) => {
                Some(start + (end - start) * to.ease.share((time - from.time) / (to.time - from.time)))
            }
            (Some((_, held)), None) | (None, Some((_, held))) => Some(held),
            (None, None) => None,
        }
    }
}
