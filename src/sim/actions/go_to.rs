//! `go_to`: to a place or an object, by whatever route there is.

use super::context::{ActionContext, Ending, Performer};
use super::travel::{Travel, Traveller};
use crate::model::scene::action::GoTo as Request;
use crate::sim::hash::hash_fields;
use crate::sim::route::Goal;

#[derive(Clone)]
pub(super) struct GoTo {
    request: Request,
    traveller: Traveller,
}

// The request is hashed with the action.
hash_fields!(GoTo { traveller } except { request });

impl GoTo {
    pub fn new(request: Request) -> Self {
        Self { request, traveller: Traveller::default() }
    }
}

impl Performer for GoTo {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        let goal = match &self.request.object {
            Some(object) => cx.goal_at(object.index),
            None => self.request.target.map(Goal::Place),
        };
        match self.traveller.advance(goal, self.request.pace.unwrap_or_default(), cx) {
            Travel::UnderWay => None,
            Travel::Stopped(reason) => Some(Ending::Blocked(reason)),
            Travel::Arrived => {
                if let Some(thing @ Goal::Beside { .. }) = goal
                    && cx.body.is_standing()
                {
                    cx.body.face(thing.base().x);
                }
                Some(Ending::Arrived)
            }
        }
    }

    fn needs_feet(&self) -> bool {
        true
    }
}
