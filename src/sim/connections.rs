//! Which props are joined to which, at one moment of a run.

use std::collections::BTreeMap;

use crate::model::scene::{Assemblies, EntityId};

#[derive(Default)]
pub(super) struct Connections {
    pub assemblies: Assemblies,
    /// For each prop that has any.
    pub joint_counts: BTreeMap<EntityId, usize>,
}

impl Connections {
    pub fn is_jointed(&self, prop: EntityId) -> bool {
        self.joint_counts.contains_key(&prop)
    }

    /// A jointed prop, and all that it is joined to.
    pub fn assembly_of(&self, prop: EntityId) -> impl Iterator<Item = EntityId> {
        let leader = self.assemblies.leader(prop);
        self.joint_counts.keys().copied().filter(move |other| self.assemblies.leader(*other) == leader)
    }
}
