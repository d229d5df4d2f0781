//! Which objects touch or overlap, so that an event fires once, when a contact begins.

use std::collections::BTreeMap;

use super::event::{EventKind, Log};
use super::hash::hash_fields;
use crate::model::scene::{EntityId, ObjectRole};

/// Ticks that two things must be apart before meeting again is a new event. It hides the chatter
/// of a box that rocks, a prop that is being pushed, and a figure changing into a ragdoll.
const SEPARATION_TICKS: u32 = 10;

#[derive(Clone, Default)]
pub(super) struct Contacts {
    /// The tick that each pair last touched in.
    last_touched: BTreeMap<(EntityId, EntityId), u32>,
    /// Pairs that met in this tick.
    met: Vec<(EntityId, EntityId)>,
}

// `met` is empty between ticks.
hash_fields!(Contacts { last_touched } except { met });

impl Contacts {
    /// Notes a contact that fires no event, such as one that is there from the start.
    pub fn keep(&mut self, a: EntityId, b: EntityId, tick: u32) {
        self.last_touched.insert((a.min(b), a.max(b)), tick);
    }

    pub fn touch(&mut self, a: EntityId, b: EntityId, tick: u32) {
        if a == b {
            return;
        }
        let before = self.last_touched.insert((a.min(b), a.max(b)), tick);
        if before.is_none() {
            self.met.push((a, b));
        }
    }

    /// What an object has met in this tick.
    pub fn just_met(&self, object: EntityId) -> impl Iterator<Item = EntityId> {
        self.met
            .iter()
            .filter(move |(a, b)| *a == object || *b == object)
            .map(move |&(a, b)| if a == object { b } else { a })
    }

    /// Ends a tick. An event's source is the stickman of the pair, or else the prop.
    pub fn report(&mut self, log: &mut Log<'_>) {
        let rank = |index: EntityId| match log.entities[index].role() {
            ObjectRole::Stickman => (0, index),
            ObjectRole::Prop => (1, index),
            ObjectRole::Terrain | ObjectRole::Area => (2, index),
        };
        let mut met: Vec<_> =
            self.met.drain(..).map(|(a, b)| if rank(a) < rank(b) { (a, b) } else { (b, a) }).collect();
        met.sort_unstable();
        for (source, target) in met {
            let is_area = log.entities[target].role() == ObjectRole::Area;
            log.add(if is_area { EventKind::EnteredArea } else { EventKind::Collided }, source, Some(target));
        }
        self.last_touched.retain(|_, tick| log.tick - *tick < SEPARATION_TICKS);
    }
}
