//! A figure's actions: the authored queue, what rules have put before it, and the one policy that
//! says which edits a paused run allows.
//!
//! Consumed entries always come first, then the active one, then the pending ones. That is what
//! guarantees that nothing consumed is played again.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::ser::{Serialize, Serializer};

use super::perform::Task;
use crate::document::Element;
use crate::document::words::keywords;
use crate::scene::edits::QueueOp;
use crate::scene::{Action, Step};

/// Actions from earlier takeovers that may wait behind a new one. A rule that sets itself off
/// would otherwise grow the list for ever.
const MAX_WAITING: usize = 256;

keywords! {
    pub(crate) enum Status {
        NotStarted = "not_started",
        Pending = "pending",
        Active = "active",
        Completed = "completed",
        Interrupted = "interrupted",
    }
}

impl Status {
    pub fn is_consumed(self) -> bool {
        matches!(self, Self::Completed | Self::Interrupted)
    }
}

/// Why an edit was not made. The run is unchanged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(super) String);

#[derive(Clone)]
pub(crate) struct Entry {
    /// Stays with the entry through every edit of one run, and is never saved.
    pub id: u32,
    pub step: Step,
    pub status: Status,
}

#[derive(Clone)]
pub(crate) struct Queue {
    entries: Vec<Entry>,
    /// The place of the first pending entry.
    next: usize,
    /// From rules. They go before the authored entries.
    reactive: VecDeque<Arc<Action>>,
    /// Authored if the entry before `next` is active.
    pub(super) task: Option<Task>,
    ids_given: u32,
}

/// Only what is still to come, because the past doesn't affect the future.
impl Serialize for Queue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pending: Vec<_> = self.entries[self.next..].iter().map(|entry| &entry.step.action).collect();
        (&self.task, &self.reactive, pending).serialize(serializer)
    }
}

impl Queue {
    pub(super) fn new(steps: &[Step]) -> Self {
        let mut queue =
            Self { entries: Vec::new(), next: 0, reactive: VecDeque::new(), task: None, ids_given: 0 };
        steps.iter().for_each(|step| queue.insert(queue.entries.len(), step.clone()));
        queue
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What a rule has the figure doing now, if anything, and then what rules have lined up.
    pub fn reactive(&self) -> impl Iterator<Item = &Action> {
        let active = self.task.as_ref().filter(|_| self.active().is_none()).map(|task| &task.action);
        active.into_iter().chain(&self.reactive).map(|action| &**action)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.task.is_none() && self.reactive.is_empty() && self.next == self.entries.len()
    }

    fn active(&self) -> Option<usize> {
        self.next.checked_sub(1).filter(|index| self.entries[*index].status == Status::Active)
    }

    /// Starts the next action if none is running, and returns it.
    pub(super) fn start_next(&mut self) -> Option<&Arc<Action>> {
        if self.task.is_some() {
            return None;
        }
        let mut action = self.reactive.pop_front();
        while action.is_none() {
            let entry = self.entries.get_mut(self.next)?;
            self.next += 1;
            action = entry.step.action.kind().map(|_| entry.step.action.clone());
            entry.status = if action.is_some() { Status::Active } else { Status::Completed };
        }
        self.task = action.map(Task::new);
        self.task.as_ref().map(|task| &task.action)
    }

    /// Ends the running action, and returns it.
    pub(super) fn end(&mut self, status: Status) -> Option<Arc<Action>> {
        if let Some(index) = self.active() {
            self.entries[index].status = status;
        }
        self.task.take().map(|task| task.action)
    }

    /// Puts a rule's actions before everything else, and returns the action that they interrupt.
    pub(super) fn take_over(&mut self, actions: Vec<Arc<Action>>) -> Option<Arc<Action>> {
        self.reactive.truncate(MAX_WAITING);
        actions.into_iter().rev().for_each(|action| self.reactive.push_front(action));
        self.end(Status::Interrupted)
    }

    fn insert(&mut self, index: usize, step: Step) {
        self.entries.insert(index, Entry { id: self.ids_given, step, status: Status::Pending });
        self.ids_given += 1;
    }

    fn status(&self, index: usize) -> Result<Status, Refusal> {
        let missing = || Refusal(format!("there is no action {index}; the queue has {}", self.entries.len()));
        self.entries.get(index).map(|entry| entry.status).ok_or_else(missing)
    }

    pub fn may_replace(&self, index: usize) -> Result<(), Refusal> {
        match self.status(index)? {
            status if status.is_consumed() => {
                Err(Refusal(format!("action {index} is already {status}, so it can only be removed")))
            }
            _ => Ok(()),
        }
    }

    pub fn may_insert(&self, index: usize) -> Result<(), Refusal> {
        match index {
            _ if index == self.entries.len() => Ok(()),
            _ => match self.status(index)? {
                Status::Pending => Ok(()),
                status => {
                    Err(Refusal(format!("nothing can go before action {index}, which is already {status}")))
                }
            },
        }
    }

    /// Makes an edit if the policy allows it. Returns the place of an action that it brought in.
    pub(super) fn edit(&mut self, op: &QueueOp) -> Result<Option<usize>, Refusal> {
        match *op {
            QueueOp::Append(ref step) => {
                return self.edit(&QueueOp::Insert(self.entries.len(), step.clone()));
            }
            QueueOp::Insert(index, ref step) => {
                self.may_insert(index)?;
                self.insert(index, step.clone());
                return Ok(Some(index));
            }
            QueueOp::Replace(index, ref step) => {
                self.may_replace(index)?;
                if self.active() == Some(index) {
                    self.end(Status::Pending);
                    self.next = index;
                }
                self.entries[index].step = step.clone();
                return Ok(Some(index));
            }
            QueueOp::Move { from, to } => {
                if let status @ (Status::Active | Status::Completed | Status::Interrupted) =
                    self.status(from)?
                {
                    return Err(Refusal(format!(
                        "action {from} is already {status}, and only pending actions can be moved"
                    )));
                }
                self.status(to).and_then(|_| self.may_insert(to))?;
                let entry = self.entries.remove(from);
                self.entries.insert(to, entry);
            }
            QueueOp::Remove(index) => {
                if self.status(index)? == Status::Active {
                    self.task = None;
                }
                self.entries.remove(index);
                self.next -= usize::from(index < self.next);
            }
            QueueOp::Clear => *self = Self { ids_given: self.ids_given, ..Self::new(&[]) },
        }
        Ok(None)
    }

    /// Puts a `recover` before a new action that needs the figure on its feet, unless one is there.
    pub(super) fn add_recover_barrier(&mut self, index: usize) {
        let is_barrier = |entry: &Entry| *entry.step.action == Action::Recover && !entry.status.is_consumed();
        if self.entries[index].step.action.needs_feet()
            && !self.entries[..index].last().is_some_and(is_barrier)
        {
            self.insert(
                index,
                Step {
                    action: Arc::new(Action::Recover),
                    source: Element::new(serde_json::json!({"type": "recover"})),
                },
            );
        }
    }
}
