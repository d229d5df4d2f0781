//! What the actions that have an `id` have done so far. A `wait_for` that names one can't miss it by starting late.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::event::{Event, EventKind};
use super::hash::{HashState, StateHasher};
use crate::model::scene::{EntityId, Trigger};

/// The latest event of each kind, by the action's ID and its figure.
#[derive(Clone, Default)]
pub(super) struct Milestones(Arc<BTreeMap<Arc<str>, EventsOfAction>>);

type EventsOfAction = BTreeMap<(EntityId, EventKind), Event>;

impl HashState for Milestones {
    fn hash_state(&self, hasher: &mut StateHasher) {
        for (id, events) in self.0.iter() {
            hasher.add(id).add_all(events.keys());
        }
    }
}

impl Milestones {
    pub fn note(&mut self, events: &[Event]) {
        for event in events {
            if let Some(id) = event.action.as_ref().and_then(|action| action.id.clone()) {
                let of_action = Arc::make_mut(&mut self.0).entry(id).or_default();
                of_action.insert((event.source.object, event.kind), event.clone());
            }
        }
    }

    pub fn has_passed(&self, trigger: &Trigger) -> bool {
        let of_action = trigger.action_id.as_ref().and_then(|id| self.0.get(id));
        of_action.is_some_and(|events| events.values().any(|event| event.matches(trigger)))
    }
}
