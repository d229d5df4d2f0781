//! `wait_for`: doing nothing until an event comes.

use super::context::{Ending, Performer};
use crate::model::scene::action::WaitFor as Request;
use crate::model::scene::{Reason, Trigger};
use crate::sim::figure::Body;
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct WaitFor {
    pub request: Request,
}

// The request is hashed with the action.
hash_fields!(WaitFor {} except { request });

impl Performer for WaitFor {
    fn review(&mut self, _body: &Body, ticks: u32) -> Option<Ending> {
        let has_timed_out = self.request.timeout.is_some_and(|timeout| ticks >= timeout);
        has_timed_out.then_some(Ending::Failed(Reason::Timeout))
    }

    fn awaited(&self) -> Option<&Trigger> {
        Some(&self.request.event)
    }

    fn is_dormant(&self) -> bool {
        self.request.timeout.is_none() && self.request.event.at.is_none()
    }
}
