//! The layer of a pose for clips. One that is cut short fades out from where it was, or blends into the next.

use super::controls::GestureStep;
use crate::base::geometry::{Vec2, smoothstep};
use crate::model::clip::{Gesture, PartialPose, Remains};
use crate::model::rig::{Facing, Figure, Pose};
use crate::sim::hash::hash_fields;

/// Ticks to fade out in, and more for each leg length that the hip has to come back.
const FADE_TICKS: f64 = 18.0;
const FADE_TICKS_PER_LEG: f64 = 16.0;
/// A clip with less weight than this is over.
const MIN_WEIGHT: f64 = 1e-6;

#[derive(Clone, Copy)]
struct Fading {
    gesture: Gesture,
    /// As it was played.
    facing: Facing,
    ticks_left: u32,
    ticks: u32,
    successor: Option<Successor>,
}

hash_fields!(Fading { gesture, facing, ticks_left, ticks, successor });

/// The clip that began as another stopped, and takes over the parts that both move.
#[derive(Clone, Copy)]
struct Successor {
    pose: PartialPose,
    /// The most weight that it has had.
    weight: f64,
}

hash_fields!(Successor { pose, weight });

impl Fading {
    /// `None` if nothing is left to fade.
    fn of(gesture: Gesture, facing: Facing) -> Option<Self> {
        let hip = gesture.pose.hip.unwrap_or_default().length() + gesture.stoop;
        let ticks = (FADE_TICKS + FADE_TICKS_PER_LEG * hip * gesture.weight) as u32;
        (gesture.weight > MIN_WEIGHT).then_some(Self {
            gesture,
            facing,
            ticks_left: ticks,
            ticks,
            successor: None,
        })
    }

    fn gesture(&self) -> Gesture {
        let left = smoothstep(f64::from(self.ticks_left) / f64::from(self.ticks));
        match &self.successor {
            Some(Successor { pose, weight }) => {
                self.gesture.reduced(Remains { next: pose, shared: 1.0 - weight, others: left })
            }
            None => Gesture { weight: self.gesture.weight * left, ..self.gesture },
        }
    }

    fn is_over(&self) -> bool {
        self.ticks_left == 0 && self.successor.is_none_or(|successor| successor.weight >= 1.0)
    }
}

#[derive(Clone, Default)]
pub(super) struct Gestures {
    playing: Option<Gesture>,
    facing: Facing,
    fading: Vec<Fading>,
}

hash_fields!(Gestures { playing, facing, fading });

impl Gestures {
    pub fn is_settled(&self) -> bool {
        self.playing.is_none() && self.fading.is_empty()
    }

    pub fn moves_legs(&self) -> bool {
        let mut all = self.fading.iter().map(Fading::gesture).chain(self.playing);
        all.any(|gesture| gesture.weight > MIN_WEIGHT && gesture.moves_legs())
    }

    /// Where the eyes go.
    pub fn look(&self) -> Vec2 {
        let all = self.fading.iter().map(Fading::gesture).chain(self.playing);
        all.fold(Vec2::ZERO, |look, gesture| look + gesture.look())
    }

    pub fn apply(&mut self, pose: &mut Pose, step: Option<GestureStep>, figure: &Figure, facing: Facing) {
        let continues = step.is_some_and(|step| !step.is_first);
        if !continues {
            self.stop(step.map(|step| Successor { pose: step.gesture.pose, weight: 0.0 }));
        }
        for fading in &mut self.fading {
            let before = fading.gesture();
            fading.ticks_left = fading.ticks_left.saturating_sub(1);
            if let (Some(successor), Some(step)) = (&mut fading.successor, step) {
                successor.weight = successor.weight.max(step.gesture.weight);
            }
            // In its last tick, it leaves no foot lifted.
            if !fading.is_over() {
                *pose = fading.gesture().apply(&before, pose, figure, fading.facing);
            }
        }
        self.fading.retain(|fading| !fading.is_over());
        if let Some(GestureStep { gesture, .. }) = step {
            *pose = gesture.apply(&self.playing.unwrap_or_default(), pose, figure, facing);
            self.playing = Some(gesture);
            self.facing = facing;
        }
    }

    /// Begins to fade the clip that was playing, and what was still being handed over to it.
    fn stop(&mut self, successor: Option<Successor>) {
        let stopped = self.playing.take();
        if stopped.is_none() && successor.is_none() {
            return;
        }
        let afresh = |fading: Fading| match fading.successor.or(successor) {
            Some(_) => Fading::of(fading.gesture(), fading.facing),
            None => Some(fading),
        };
        self.fading = self.fading.drain(..).filter_map(afresh).collect();
        self.fading.extend(stopped.and_then(|gesture| Fading::of(gesture, self.facing)));
        for fading in &mut self.fading {
            fading.successor = successor;
        }
    }
}
