//! An action as a queue, a rule and an event hold it.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::action::Action;
use super::time;
use crate::json::Element;

/// An action with the `id` that it may have been given. Clones share their data.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedAction {
    action: Arc<Action>,
    pub id: Option<Arc<str>>,
}

impl NamedAction {
    pub(super) fn new(action: Action, id: Option<Arc<str>>) -> Self {
        Self { action: Arc::new(action), id }
    }

    /// Equal for clones of one entry of a queue or a rule, and for no two entries that only look alike.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.action).addr()
    }
}

impl From<Action> for NamedAction {
    fn from(action: Action) -> Self {
        Self::new(action, None)
    }
}

impl Deref for NamedAction {
    type Target = Action;

    fn deref(&self) -> &Action {
        &self.action
    }
}

impl fmt::Display for NamedAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.action.fmt(f)
    }
}

/// One entry of an authored queue, with the text that it came from.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub action: NamedAction,
    /// The scene time, in ticks, before which it doesn't start.
    pub at: Option<u32>,
    pub source: Element,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.at {
            Some(tick) => write!(f, "{} at {}", self.action, time::timestamp(tick)),
            None => self.action.fmt(f),
        }
    }
}
