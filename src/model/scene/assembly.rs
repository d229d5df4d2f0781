//! The groups of props that joints connect, directly or not.

use super::entity::{ByEntity, EntityId};
use super::joint::Joint;
use super::object::Object;

#[derive(Clone, Default)]
pub(crate) struct Assemblies {
    /// For each object, the first of its group. It is empty if there is no joint.
    leaders: ByEntity<EntityId>,
}

impl Assemblies {
    pub fn of<'a>(joints: impl IntoIterator<Item = &'a Joint>, objects: &ByEntity<Object>) -> Self {
        let mut joints = joints.into_iter().peekable();
        if joints.peek().is_none() {
            return Self::default();
        }
        let mut leaders: ByEntity<_> = objects.ids().collect();
        for joint in joints {
            if let [Some(a), Some(b)] = joint.ends.map(|end| end.prop) {
                let [a, b] = [a, b].map(|prop| root(&mut leaders, prop));
                leaders[a.max(b)] = a.min(b);
            }
        }
        Self { leaders: objects.ids().map(|id| root(&mut leaders, id)).collect() }
    }

    /// An object with no joint leads itself.
    pub fn leader(&self, object: EntityId) -> EntityId {
        self.leaders.get(object).copied().unwrap_or(object)
    }
}

fn root(leaders: &mut ByEntity<EntityId>, mut object: EntityId) -> EntityId {
    while leaders[object] != object {
        leaders[object] = leaders[leaders[object]];
        object = leaders[object];
    }
    object
}
