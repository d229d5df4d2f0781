//! `walk_to`: straight to a place, over whatever can be stepped over or pushed.

use super::context::{ActionContext, Ending, Performer};
use super::stuck::StuckDetector;
use crate::base::geometry::Vec2;
use crate::model::scene::{Pace, Reason};
use crate::sim::figure::{Body, Motion};
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct WalkTo {
    target: Vec2,
    pace: Pace,
    stuck_detector: StuckDetector,
}

hash_fields!(WalkTo { target, pace, stuck_detector });

impl WalkTo {
    pub fn new(target: Vec2, pace: Pace) -> Self {
        Self { target, pace, stuck_detector: StuckDetector::default() }
    }
}

impl Performer for WalkTo {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.controls.motion = match self.pace {
            Pace::Walk => Motion::Walk { toward_x: self.target.x },
            Pace::Run => Motion::Run { toward_x: self.target.x, brakes: true },
        };
        None
    }

    fn review(&mut self, body: &Body, _ticks: u32) -> Option<Ending> {
        if let Some(reason) = body.why_it_cannot_stand() {
            return Some(Ending::Blocked(reason));
        }
        if !body.has_footing() {
            return None;
        }
        let left = self.target - body.feet();
        if left.x == 0.0 {
            // A target is clicked near the ground rather than on it, but another storey is out of reach.
            let is_level = left.y.abs() <= body.figure.height();
            return Some(if is_level { Ending::Arrived } else { Ending::Blocked(Reason::OutOfReach) });
        }
        if body.are_legs_busy() || body.bound_for().is_some() {
            return None;
        }
        self.stuck_detector.note_distance(left.x.abs());
        self.stuck_detector.is_stuck().then_some(Ending::Blocked(Reason::Obstacle))
    }

    fn needs_feet(&self) -> bool {
        true
    }
}
