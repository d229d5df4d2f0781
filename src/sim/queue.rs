//! A figure's actions: the authored queue, what rules have put before it, and the one policy that
//! says which edits a paused run allows.
//!
//! Consumed entries always come first, then the active one, then the pending ones. That is what
//! guarantees that nothing consumed is played again.

use std::collections::VecDeque;

use super::actions::Ending;
use super::hash::{HashState, StateHasher};
use crate::base::words::keywords;
use crate::json::Element;
use crate::model::scene::edits::QueueOp;
use crate::model::scene::{Action, NamedAction, Reason, Step};

/// Actions from earlier takeovers that may wait behind a new one. A rule that sets itself off
/// would otherwise grow the list for ever.
pub(super) const MAX_WAITING: usize = 256;

keywords! {
    /// How far an action in a queue has got.
    #[non_exhaustive]
    pub enum Status {
        /// The run has not played a tick yet.
        NotStarted = "not_started",
        /// It is waiting for its turn.
        Pending = "pending",
        /// It is running.
        Active = "active",
        /// It ran to its end, whatever the outcome.
        Completed = "completed",
        /// A rule took over before it ended.
        Interrupted = "interrupted",
    }
}

impl Status {
    pub(crate) fn is_consumed(self) -> bool {
        matches!(self, Self::Completed | Self::Interrupted)
    }
}

/// Why an edit was not made. The run is unchanged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(crate) String);

/// Stays with an entry through every edit of one run, and is never saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct QueueEntryId(u32);

#[derive(Clone)]
pub(crate) struct QueueEntry {
    pub id: QueueEntryId,
    pub step: Step,
    pub status: Status,
    /// Once it has run to its end.
    pub ending: Option<Ending>,
    /// The tick of an edit that let it start. In a saved scene, only `at` would hold it back until then.
    pub cued_at: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Queue {
    entries: Vec<QueueEntry>,
    /// The place of the first pending entry.
    next: usize,
    /// From rules. They go before the authored entries.
    reactive: VecDeque<NamedAction>,
    ids_given: u32,
}

/// Only what is still to come, because the past doesn't affect the future.
impl HashState for Queue {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let Self { entries, next, reactive, ids_given: _ } = self;
        hasher.add(reactive).add(&(entries.len() - next));
        for entry in &entries[*next..] {
            let Step { action, at, source: _ } = &entry.step;
            hasher.add(action).add(at);
        }
    }
}

impl Queue {
    pub(super) fn new(steps: &[Step]) -> Self {
        let mut queue = Self { entries: Vec::new(), next: 0, reactive: VecDeque::new(), ids_given: 0 };
        for step in steps {
            queue.insert(queue.entries.len(), step.clone());
        }
        queue
    }

    pub fn entries(&self) -> &[QueueEntry] {
        &self.entries
    }

    pub fn place_of(&self, id: QueueEntryId) -> Option<usize> {
        self.entries.iter().position(|entry| entry.id == id)
    }

    /// What rules have lined up.
    pub(super) fn reactive(&self) -> impl Iterator<Item = &Action> {
        self.reactive.iter().map(|action| &**action)
    }

    /// Whether anything has still to start.
    pub(super) fn has_more(&self) -> bool {
        !self.reactive.is_empty() || self.next < self.entries.len()
    }

    /// The place of the entry that is running.
    pub(super) fn active(&self) -> Option<usize> {
        self.next.checked_sub(1).filter(|index| self.entries[*index].status == Status::Active)
    }

    /// The action that comes next, whenever it may start.
    pub(super) fn peek(&self) -> Option<&Action> {
        self.reactive().next().or_else(|| Some(&*self.entries.get(self.next)?.step.action))
    }

    /// The action that starts as soon as the running one ends, if one does.
    pub(super) fn up_next(&self) -> Option<&Action> {
        let queued = || self.entries.get(self.next).filter(|entry| entry.step.at.is_none());
        self.reactive().next().or_else(|| Some(&*queued()?.step.action))
    }

    /// Hands out the next action, if it may start once `ticks_played` have been played.
    pub(super) fn start_next(&mut self, ticks_played: u32) -> Option<NamedAction> {
        if let Some(action) = self.reactive.pop_front() {
            return Some(action);
        }
        loop {
            let entry = self.entries.get_mut(self.next)?;
            let is_skipped = entry.step.action.kind().is_none();
            if !is_skipped && entry.step.at.is_some_and(|at| ticks_played < at) {
                return None;
            }
            self.next += 1;
            if !is_skipped {
                entry.status = Status::Active;
                return Some(entry.step.action.clone());
            }
            entry.status = Status::Completed;
            entry.ending = Some(Ending::Failed(Reason::NotUnderstood));
        }
    }

    /// Notes that the action which was last handed out has come to its end.
    pub(super) fn finish(&mut self, ending: Ending) {
        if let Some(index) = self.active() {
            self.entries[index].status = Status::Completed;
            self.entries[index].ending = Some(ending);
        }
    }

    /// Puts a rule's actions before everything else, which interrupts the active entry.
    pub(super) fn take_over(&mut self, actions: Vec<NamedAction>) {
        self.reactive.truncate(MAX_WAITING);
        for action in actions.into_iter().rev() {
            self.reactive.push_front(action);
        }
        if let Some(index) = self.active() {
            self.entries[index].status = Status::Interrupted;
        }
    }

    fn insert(&mut self, index: usize, step: Step) {
        let entry = QueueEntry {
            id: QueueEntryId(self.ids_given),
            step,
            status: Status::Pending,
            ending: None,
            cued_at: None,
        };
        self.entries.insert(index, entry);
        self.ids_given += 1;
    }

    fn status(&self, index: usize) -> Result<Status, Refusal> {
        let missing = || Refusal(format!("there is no action {index}; the queue has {}", self.entries.len()));
        self.entries.get(index).map(|entry| entry.status).ok_or_else(missing)
    }

    pub fn may_replace(&self, index: usize) -> Result<(), Refusal> {
        let status = self.status(index)?;
        if status.is_consumed() {
            return Err(Refusal(format!("action {index} is already {status}, so it can only be removed")));
        }
        Ok(())
    }

    pub fn may_insert(&self, index: usize) -> Result<(), Refusal> {
        if index == self.entries.len() {
            return Ok(());
        }
        match self.status(index)? {
            Status::Pending => Ok(()),
            status => {
                Err(Refusal(format!("nothing can go before action {index}, which is already {status}")))
            }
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
                    self.entries[index].status = Status::Pending;
                    self.next = index;
                }
                self.entries[index].step = step.clone();
                return Ok(Some(index));
            }
            QueueOp::Move { from, to } => {
                let status = self.status(from)?;
                if status == Status::Active || status.is_consumed() {
                    return Err(Refusal(format!(
                        "action {from} is already {status}, and only pending actions can be moved"
                    )));
                }
                // Unlike an insertion, a move must end at an entry that exists.
                self.status(to)?;
                self.may_insert(to)?;
                let entry = self.entries.remove(from);
                self.entries.insert(to, entry);
            }
            QueueOp::Remove(index) => {
                self.status(index)?;
                self.entries.remove(index);
                if index < self.next {
                    self.next -= 1;
                }
            }
            QueueOp::Clear => *self = Self { ids_given: self.ids_given, ..Self::new(&[]) },
        }
        Ok(None)
    }

    /// The entry that would start now, if no entry is running.
    pub(super) fn ready(&self) -> Option<usize> {
        if self.active().is_some() {
            return None;
        }
        let mut pending = self.next..self.entries.len();
        pending.find(|index| self.entries[*index].step.action.kind().is_some())
    }

    pub(super) fn cue(&mut self, index: usize, tick: u32) {
        self.entries[index].cued_at = Some(tick);
    }

    /// Puts a `recover` before an entry, unless one is there.
    pub(super) fn ensure_recover_before(&mut self, index: usize) {
        let will_recover =
            |entry: &QueueEntry| *entry.step.action == Action::Recover && !entry.status.is_consumed();
        if !self.entries[..index].last().is_some_and(will_recover) {
            let source = Element::new(serde_json::json!({"type": "recover"}));
            self.insert(index, Step { action: Action::Recover.into(), at: None, source });
        }
    }
}
