//! What every action works with, and what it has to provide.

use crate::document::words::{Keyword, keywords};
use crate::sim::event::{EventKind, Reason};
use crate::sim::figure::{Body, Controls, Held, Surroundings};
use crate::sim::hash::HashState;
use crate::sim::strikes::Strikes;

keywords! {
    pub(crate) enum Outcome {
        Done = "done",
        Failed = "failed",
        Blocked = "blocked",
    }
}

/// How an action that was not interrupted came to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Done,
    Arrived,
    Spoken,
    Blocked(Reason),
    Failed(Reason),
}

impl Ending {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Done | Self::Arrived | Self::Spoken => Outcome::Done,
            Self::Blocked(_) => Outcome::Blocked,
            Self::Failed(_) => Outcome::Failed,
        }
    }

    pub fn reason(self) -> Option<Reason> {
        match self {
            Self::Done | Self::Arrived | Self::Spoken => None,
            Self::Blocked(reason) | Self::Failed(reason) => Some(reason),
        }
    }

    /// What went wrong, such as `failed: out of reach`.
    pub fn trouble(self) -> Option<String> {
        self.reason().map(|reason| format!("{}: {}", self.outcome(), reason.name().replace('_', " ")))
    }

    /// The event that comes before `action_finished`.
    pub(in crate::sim) fn event(self) -> Option<EventKind> {
        match self {
            Self::Done => None,
            Self::Arrived => Some(EventKind::Arrived),
            Self::Spoken => Some(EventKind::SpeechFinished),
            Self::Blocked(_) => Some(EventKind::Blocked),
            Self::Failed(_) => Some(EventKind::ActionFailed),
        }
    }
}

pub(in crate::sim) struct ActionContext<'a, 'b> {
    pub body: &'a mut Body,
    pub around: &'a mut Surroundings<'b>,
    pub strikes: &'a mut Strikes,
    /// Ticks that the action has run for, before this one.
    pub tick: u32,
    /// What the body is to do in this tick.
    pub controls: Controls,
    /// The anchor of the held prop that casts a beam in this tick.
    pub emitter: Option<usize>,
}

impl ActionContext<'_, '_> {
    /// Runs a tick of an action that needs a prop in hand. If the prop goes after the action has begun,
    /// the action lasts until the empty arm has come down.
    pub fn wielding(&mut self, act: impl FnOnce(&mut Self, Held) -> Option<Ending>) -> Option<Ending> {
        match self.body.held() {
            Some(held) => act(self, held),
            None if self.tick == 0 => Some(Ending::Failed(Reason::NothingHeld)),
            None => self.body.are_arms_settled().then_some(Ending::Done),
        }
    }
}

/// The state of one running action. Either half of a tick may end it.
pub(super) trait Performer: HashState + CloneBoxed + Send + Sync {
    /// Before physics.
    fn act(&mut self, _cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        None
    }

    /// After physics. `ticks` includes this one.
    fn review(&mut self, _body: &Body, _ticks: u32) -> Option<Ending> {
        None
    }

    fn needs_feet(&self) -> bool {
        false
    }
}

pub(super) trait CloneBoxed {
    fn clone_boxed(&self) -> Box<dyn Performer>;
}

impl<T: Performer + Clone + 'static> CloneBoxed for T {
    fn clone_boxed(&self) -> Box<dyn Performer> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Performer> {
    fn clone(&self) -> Self {
        (**self).clone_boxed()
    }
}
