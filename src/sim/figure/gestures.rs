//! The layer of a pose for clips. One that is cut short fades out from where it was.

use super::controls::GestureStep;
use crate::base::geometry::{Vec2, smoothstep};
use crate::model::clip::Gesture;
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
}

hash_fields!(Fading { gesture, facing, ticks_left, ticks });

impl Fading {
    fn gesture(&self) -> Gesture {
        let left = smoothstep(f64::from(self.ticks_left) / f64::from(self.ticks));
        Gesture { weight: self.gesture.weight * left, ..self.gesture }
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
        let stopped = if continues { None } else { self.playing.take() };
        if let Some(gesture) = stopped.filter(|gesture| gesture.weight > MIN_WEIGHT) {
            let hip = gesture.pose.hip.unwrap_or_default().length() + gesture.stoop;
            let ticks = (FADE_TICKS + FADE_TICKS_PER_LEG * hip * gesture.weight) as u32;
            self.fading.push(Fading { gesture, facing: self.facing, ticks_left: ticks, ticks });
        }
        for fading in &mut self.fading {
            let before = fading.gesture();
            fading.ticks_left -= 1;
            *pose = fading.gesture().apply(&before, pose, figure, fading.facing);
        }
        self.fading.retain(|fading| fading.ticks_left > 0);
        if let Some(GestureStep { gesture, .. }) = step {
            *pose = gesture.apply(&self.playing.unwrap_or_default(), pose, figure, facing);
            (self.playing, self.facing) = (Some(gesture), facing);
        }
    }
}
