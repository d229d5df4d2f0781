//! Keeping the edits that come after a new one.
//!
//! An edit names actions by their places, which an earlier edit may shift. So the run is played on
//! twice, with and without the new edit, and each later edit is pointed at the same action in both.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::scene::EntityId;
use crate::model::scene::edits::{Op, QueueOp, RuleName, TimedEdit};
use crate::model::scene::time::timestamp;
use crate::sim::{Player, Queue, QueueEntryId, Refusal, Run, Until};

/// A later edit that can't be kept.
pub(crate) struct Conflict {
    tick: u32,
    edit: String,
    cause: String,
}

impl std::fmt::Display for Conflict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} ({})", timestamp(self.tick), self.edit, self.cause)
    }
}

/// What a run comes to with a new edit.
pub(super) struct Rebased {
    /// After the last edit.
    pub run: Run,
    pub conflicts: Vec<Conflict>,
}

pub(super) fn rebase(present: &Player, op: Op) -> Result<Rebased, Refusal> {
    let edit = Arc::new(TimedEdit::new(present.run.scene(), present.run.tick(), op));
    let mut edited = present.run.clone();
    edited.apply(&edit)?;
    let mut lockstep = Lockstep::new(present.run.clone(), edited, &edit.op);
    let mut conflicts = Vec::new();
    for later in present.upcoming() {
        if let Err(cause) = lockstep.carry_over(later) {
            let edit = later.op.describe(present.run.scene());
            conflicts.push(Conflict { tick: later.tick, edit, cause });
        }
    }
    Ok(Rebased { run: lockstep.new.run, conflicts })
}

struct Lockstep {
    old: Player,
    new: Player,
    /// Each entry of the old run's queues, by its figure, as the new run knows it.
    counterparts: BTreeMap<(EntityId, QueueEntryId), QueueEntryId>,
    /// The entry that the new edit added or changed, with its figure.
    edited: Option<(EntityId, QueueEntryId)>,
}

const GONE: &str = "that action would be gone";
const UNDOES_THE_EDIT: &str = "it would undo this change";

fn queue(run: &Run, actor: EntityId) -> &Queue {
    &run.actor(actor).expect("an edit is read against this scene").queue
}

fn ids(run: &Run, actor: EntityId) -> Vec<QueueEntryId> {
    queue(run, actor).entries().iter().map(|entry| entry.id).collect()
}

/// The entries that an edit has just added, oldest first.
fn added(before: &[QueueEntryId], run: &Run, actor: EntityId) -> Vec<QueueEntryId> {
    let newest = before.iter().max();
    let mut added: Vec<_> = ids(run, actor).into_iter().filter(|id| Some(id) > newest).collect();
    added.sort_unstable();
    added
}

impl Lockstep {
    fn new(old: Run, new: Run, op: &Op) -> Self {
        let entries = old.actors().iter().flat_map(|actor| {
            actor.queue.entries().iter().map(|entry| ((actor.object(), entry.id), entry.id))
        });
        let edited = match *op {
            Op::Queue { actor, op: QueueOp::Replace(index, _) } => Some((actor, ids(&old, actor)[index])),
            Op::Queue { actor, .. } => added(&ids(&old, actor), &new, actor).first().map(|id| (actor, *id)),
            _ => None,
        };
        Self { counterparts: entries.collect(), old: old.into(), new: new.into(), edited }
    }

    /// Makes a later edit in both runs. The error says why the new run can't have it.
    fn carry_over(&mut self, edit: &Arc<TimedEdit>) -> Result<(), String> {
        for player in [&mut self.old, &mut self.new] {
            player.play(Until::Tick(edit.tick), |_| {});
        }
        let moved = self.translate(&edit.op);
        let before = match edit.op {
            Op::Queue { actor, .. } => Some((actor, ids(&self.old.run, actor), ids(&self.new.run, actor))),
            _ => None,
        };
        let in_old_run = self.old.run.apply(edit);
        if in_old_run.is_err() {
            // The old run refused it too, so dropping it loses nothing.
            return Ok(());
        }
        let moved = TimedEdit::new(self.new.run.scene(), edit.tick, moved?);
        self.new.run.apply(&Arc::new(moved)).map_err(|refusal| refusal.to_string())?;
        if let Some((actor, old, new)) = before {
            let pairs = added(&old, &self.old.run, actor).into_iter().zip(added(&new, &self.new.run, actor));
            self.counterparts.extend(pairs.map(|(old, new)| ((actor, old), new)));
        }
        Ok(())
    }

    fn translate(&self, op: &Op) -> Result<Op, &'static str> {
        Ok(match op {
            Op::Queue { actor, op } => Op::Queue { actor: *actor, op: self.translate_queue_op(*actor, op)? },
            Op::AddRule(_) => op.clone(),
            Op::ReplaceRule(name, rule) => Op::ReplaceRule(self.rule(name)?, rule.clone()),
            Op::RemoveRule(name) => Op::RemoveRule(self.rule(name)?),
        })
    }

    fn translate_queue_op(&self, actor: EntityId, op: &QueueOp) -> Result<QueueOp, &'static str> {
        let old = queue(&self.old.run, actor);
        let new = queue(&self.new.run, actor);
        let place =
            |index: usize| new.place_of(*self.counterparts.get(&(actor, old.entries().get(index)?.id))?);
        let edited = self.edited.filter(|(figure, _)| *figure == actor).and_then(|(_, id)| new.place_of(id));
        let overwritten = |index: usize| match place(index) {
            None => Err(GONE),
            place if place == edited => Err(UNDOES_THE_EDIT),
            Some(place) => Ok(place),
        };
        Ok(match *op {
            QueueOp::Append(_) => op.clone(),
            QueueOp::Insert(index, ref step) => {
                let follower = (index..old.entries().len()).find_map(place);
                QueueOp::Insert(follower.unwrap_or(new.entries().len()), step.clone())
            }
            QueueOp::Replace(index, ref step) => QueueOp::Replace(overwritten(index)?, step.clone()),
            QueueOp::Remove(index) => QueueOp::Remove(overwritten(index)?),
            QueueOp::Move { from, to } => QueueOp::Move {
                from: place(from).ok_or(GONE)?,
                to: place(to).ok_or("the action that it passes would be gone")?,
            },
            QueueOp::Clear if edited.is_some() => return Err(UNDOES_THE_EDIT),
            QueueOp::Clear => QueueOp::Clear,
        })
    }

    /// The name in the new run of a rule of the old one, if it is there unchanged.
    fn rule(&self, name: &RuleName) -> Result<RuleName, &'static str> {
        let old = self.old.run.rules();
        let new = self.new.run.rules();
        let rule = old.iter().filter(|rule| *rule.id == name.id).nth(name.occurrence);
        let place = rule.and_then(|rule| new.iter().position(|other| other.source == rule.source));
        place.map(|place| RuleName::of(new, place)).ok_or("that rule would be changed or gone")
    }
}
