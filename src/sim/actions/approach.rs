//! Walking up to something, and noticing when that gets nowhere.

use super::context::ActionContext;
use crate::sim::figure::Motion;
use crate::sim::hash::hash_fields;

/// A walk that gains fewer pixels than this in this many ticks on the ground is stuck.
const MIN_PROGRESS: f64 = 5.0;
const STUCK_TICKS: u32 = 30;
/// Pixels too far that are not worth a step.
const CLOSE_ENOUGH: f64 = 0.5;

#[derive(Clone, Default)]
pub(super) struct StuckDetector {
    /// The distance that was left, or the place, when it last made progress.
    best: Option<f64>,
    ticks_since: u32,
}

hash_fields!(StuckDetector { best, ticks_since });

pub(super) enum Approach {
    Walking,
    InReach,
    Stuck,
}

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

    /// One tick of walking until the feet are on the ground, within `reach` of `x`.
    pub fn walk_into_reach(&mut self, x: f64, reach: f64, cx: &mut ActionContext<'_, '_>) -> Approach {
        let feet_x = cx.body.feet().x;
        let too_far = (x - feet_x).abs() - reach;
        if !too_far.is_finite() {
            return Approach::Stuck;
        }
        if too_far > CLOSE_ENOUGH {
            cx.controls.motion = Motion::Walk { toward_x: feet_x + (x - feet_x).signum() * too_far };
        }
        if !cx.body.has_footing() || (too_far <= CLOSE_ENOUGH && !cx.body.is_standing()) {
            return Approach::Walking;
        }
        if too_far <= CLOSE_ENOUGH {
            return Approach::InReach;
        }
        if !cx.body.are_legs_in_clip() {
            self.note_distance(too_far);
        }
        if self.is_stuck() { Approach::Stuck } else { Approach::Walking }
    }
}
