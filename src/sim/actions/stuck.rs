//! Noticing when a walk gets nowhere.

use crate::sim::hash::hash_fields;

/// A walk that gains fewer pixels than this in this many ticks on the ground is stuck.
const MIN_PROGRESS: f64 = 5.0;
const STUCK_TICKS: u32 = 30;

#[derive(Clone, Default)]
pub(super) struct StuckDetector {
    /// The distance that was left, or the place, when it last made progress.
    best: Option<f64>,
    ticks_since: u32,
}

hash_fields!(StuckDetector { best, ticks_since });

impl StuckDetector {
    /// Notes the distance that is left to walk.
    pub fn note_distance(&mut self, left: f64) {
        if self.best.is_some_and(|best| best - left < MIN_PROGRESS) {
            self.ticks_since += 1;
        } else {
            *self = Self { best: Some(left), ticks_since: 0 };
        }
    }

    /// Notes where the figure is, for a walk whose end may move.
    pub fn note_place(&mut self, x: f64) {
        if self.best.is_some_and(|last| (last - x).abs() < MIN_PROGRESS) {
            self.ticks_since += 1;
        } else {
            *self = Self { best: Some(x), ticks_since: 0 };
        }
    }

    pub fn is_stuck(&self) -> bool {
        self.ticks_since >= STUCK_TICKS
    }
}
