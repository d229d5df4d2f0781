//! Fitting a clip to a length of time, and finding its pose at a moment.

use std::ops::{Add, Mul, Sub};

use super::gesture::{Gesture, Remains};
use super::model::{Clip, Key, PartialPose};
use crate::base::geometry::{Vec2, smoothstep};
use crate::model::prop::Hand;
use crate::model::rig::{Facing, Figure, Mood, PerSide, Pose};

/// Seconds. A figure takes at least this long to come into a clip, and to cross the seam of a repeat.
const SHORTEST_BLEND: f64 = 0.2;
/// A clip is sped up by this much at most. If that doesn't fit it in the time, it is cut off.
const MAX_RATE: f64 = 1.3;
/// Seconds between the two moments that tell which way a foot is going.
const GLANCE: f64 = 1.0 / 60.0;
/// Degrees. An arm gets this far to each side of ahead and down without going round, and an elbow this far.
const ARM_MIDDLE: f64 = 60.0;
const ARM_RANGE: f64 = 240.0;
const ELBOW_RANGE: f64 = 200.0;

impl Clip {
    /// The pose of a standing figure that plays it once, and where the eyes go.
    pub fn pose_at(&self, seconds: f64, figure: &Figure, facing: Facing) -> (Pose, Vec2) {
        let playback = Playback::new(self, self.duration);
        let [before, now] = [(seconds - GLANCE).max(0.0), seconds].map(|time| playback.gesture(time, facing));
        (now.apply(&before, &Pose::standing(figure, facing), figure, facing), now.look())
    }

    /// The mood that its keys give at a time.
    pub fn mood_at(&self, seconds: f64, facing: Facing) -> Option<Mood> {
        Playback::new(self, self.duration).mood(seconds, facing)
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

    /// That of the key that it is moving to, or else of the last one before that to have a mood.
    pub fn mood(&self, seconds: f64, facing: Facing) -> Option<Mood> {
        let Clip { keys, front_keys, .. } = self.clip;
        let has_own_moods = facing == Facing::Forward && front_keys.iter().any(|key| key.mood.is_some());
        let keys = if has_own_moods { front_keys } else { keys };
        let time = self.position(seconds).time;
        let passed = keys.partition_point(|key| key.time <= time);
        keys[..keys.len().min(passed + 1)].iter().rev().find_map(|key| key.mood)
    }

    /// Whether the limb strikes at some time between two moments.
    pub fn strikes_between(&self, from: f64, to: f64) -> bool {
        let [from, to] = [from, to].map(|seconds| self.position(seconds).time);
        self.clip.strike.as_ref().is_some_and(|strike| to > *strike.start() && from < *strike.end())
    }

    /// Whether the release has yet to begin.
    pub fn has_keys_left(&self, seconds: f64) -> bool {
        self.position(seconds).time <= self.clip.last_time()
    }

    /// The moment at which the first blow is at its farthest.
    pub fn end_of_strike(&self) -> Option<f64> {
        let end = *self.clip.strike.as_ref()?.end();
        let before = self.clip.repeat.as_ref().filter(|part| *part.end() < end);
        Some((end + before.map_or(0.0, |part| self.repeats * (part.end() - part.start()))) / self.rate)
    }

    pub fn gesture(&self, seconds: f64, facing: Facing) -> Gesture {
        let (gesture, left) = self.unreleased(seconds, facing);
        Gesture { weight: gesture.weight * left, ..gesture }
    }

    /// For when another clip follows at once. The parts that it moves too are not released, but left for it.
    pub fn gesture_before(&self, next: &PartialPose, seconds: f64, facing: Facing) -> Gesture {
        let (gesture, left) = self.unreleased(seconds, facing);
        gesture.reduced(Remains { next, shared: 1.0, others: left })
    }

    /// The gesture as if the clip were never released, and the share of it that the release leaves.
    fn unreleased(&self, seconds: f64, facing: Facing) -> (Gesture, f64) {
        let clip = self.clip;
        let position = self.position(seconds);
        let entered = seconds * self.rate / clip.keys[0].time.max(SHORTEST_BLEND);
        // A clip with no release ends in its last pose, and whatever comes next blends from that.
        let released =
            if clip.release > 0.0 { (position.time - clip.last_time()) / clip.release } else { 0.0 };

        let has_front = facing == Facing::Forward && !clip.front_keys.is_empty();
        let keys = if has_front { &clip.front_keys } else { &clip.keys };
        let pose = Track { clip, keys, position }.pose();
        let is_entering = entered < 1.0;
        let first = || Track { clip, keys, position: Position { time: 0.0, seam: 0.0 } }.pose();
        let pose = unwound(pose, &if is_entering { first() } else { pose });
        let gesture = Gesture { pose, weight: smoothstep(entered.min(1.0)), ..Gesture::default() };
        (gesture, 1.0 - smoothstep(released.clamp(0.0, 1.0)))
    }
}

/// A pose less the whole turns that `reference` has made, so that a blend to it or from it takes the short way.
fn unwound(mut pose: PartialPose, reference: &PartialPose) -> PartialPose {
    let less = |angle: &mut Option<f64>, turned: f64| *angle = angle.map(|degrees| degrees - turned);
    less(&mut pose.torso, whole_turns(reference.torso, 0.0, 180.0));
    less(&mut pose.head, whole_turns(reference.head, 0.0, 180.0));
    for side in [Hand::Left, Hand::Right] {
        let turned = whole_turns(reference.upper_arms[side], ARM_MIDDLE, ARM_RANGE);
        less(&mut pose.upper_arms[side], turned);
        let fore_turned = match reference.upper_arms[side] {
            Some(upper) => whole_turns(reference.forearms[side], upper - turned, ELBOW_RANGE),
            None => whole_turns(reference.forearms[side], ARM_MIDDLE, ARM_RANGE),
        };
        less(&mut pose.forearms[side], fore_turned);
    }
    pose
}

/// The degrees of whole turns that bring an angle nearest to `middle`. One within `range` of that is left alone.
fn whole_turns(angle: Option<f64>, middle: f64, range: f64) -> f64 {
    let off = angle.map_or(0.0, |degrees| degrees - middle);
    if off.abs() <= range { 0.0 } else { (off / 360.0).round() * 360.0 }
}

/// An angle or a point.
trait Value: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self> {
    /// The least change that ends up the same as this one.
    fn shortest(self) -> Self;
}

impl Value for f64 {
    fn shortest(self) -> Self {
        self - whole_turns(Some(self), 0.0, 180.0)
    }
}

impl Value for Vec2 {
    fn shortest(self) -> Self {
        self
    }
}

/// Each part moves between the keys that name it.
struct Track<'a> {
    clip: &'a Clip,
    keys: &'a [Key],
    position: Position,
}

impl Track<'_> {
    fn pose(&self) -> PartialPose {
        PartialPose {
            torso: self.value(|pose| pose.torso),
            head: self.value(|pose| pose.head),
            upper_arms: PerSide::from_fn(|side| self.value(|pose| pose.upper_arms[side])),
            forearms: PerSide::from_fn(|side| self.value(|pose| pose.forearms[side])),
            hip: self.value(|pose| pose.hip),
            feet: PerSide::from_fn(|side| self.value(|pose| pose.feet[side])),
            look: self.value(|pose| pose.look),
        }
    }

    fn value<T: Value>(&self, part: impl Fn(&PartialPose) -> Option<T>) -> Option<T> {
        let Position { time, seam } = self.position;
        let value = self.value_at(time, &part)?;
        if seam <= 0.0 {
            return Some(value);
        }
        let Some(repeat) = self.clip.repeat.as_ref() else { return Some(value) };
        let gap = self.value_at(*repeat.end(), &part)? - self.value_at(*repeat.start(), &part)?;
        Some(value + gap.shortest() * seam)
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
