//! Adding to a run what its scene will have from the start, as a skit does while it is staged.

use super::Run;
use crate::model::scene::edits::QueueOp;
use crate::model::scene::{EntityId, RuleEntry, Step};
use crate::sim::actor::Actor;

impl Run {
    /// Unlike an edit, this adds no `recover`, and is not kept for a take.
    pub(crate) fn enqueue(&mut self, figure: EntityId, step: Step) {
        if let Some(index) = Actor::index_in(&self.actors, figure) {
            self.actors[index].queue.edit(&QueueOp::Append(step)).expect("a queue always takes one more");
        }
    }

    /// One whose ID is taken is left out, as it is when a scene is read.
    pub(crate) fn add_rule(&mut self, rule: &RuleEntry) {
        let _ = self.rules.add(rule);
    }
}
