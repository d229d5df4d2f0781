//! `jump`: one leap, to a place or on the spot.

use super::context::{ActionContext, Ending, Performer};
use crate::base::geometry::Vec2;
use crate::sim::figure::{Leap, Motion};
use crate::sim::hash::hash_fields;

/// In leg lengths: the height of a jump on the spot.
const ON_THE_SPOT: f64 = 0.7;

#[derive(Clone)]
pub(super) struct Jump {
    target: Option<Vec2>,
    leap: Option<Leap>,
    has_left_ground: bool,
}

hash_fields!(Jump { target, leap, has_left_ground });

impl Jump {
    pub fn new(target: Option<Vec2>) -> Self {
        Self { target, leap: None, has_left_ground: false }
    }
}

impl Performer for Jump {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        if let Some(reason) = cx.body.why_it_cannot_stand() {
            return Some(Ending::Failed(reason));
        }
        cx.controls.motion = Motion::Stand;
        cx.body.rise();
        self.has_left_ground |= self.leap.is_some() && cx.body.is_airborne();
        if self.has_left_ground {
            return cx.body.is_standing().then_some(Ending::Done);
        }
        if self.leap.is_none() || !cx.body.is_about_to_leap() {
            self.leap = None;
            if !cx.body.is_standing() {
                return None;
            }
            let from = cx.body.feet();
            let on_the_spot =
                Leap { from, to: from, height: ON_THE_SPOT * cx.body.figure.leg(), ledge: None };
            let to_place = |place| cx.planner.jump(cx.request(&cx.obstacles()), from, place);
            match self.target.map_or(Ok(on_the_spot), to_place) {
                Ok(leap) => self.leap = Some(leap),
                Err(reason) => return Some(Ending::Failed(reason)),
            }
        }
        cx.controls.motion = self.leap.map_or(Motion::Stand, Motion::Leap);
        None
    }

    fn needs_feet(&self) -> bool {
        true
    }
}
