//! How one part of a scene refers to another.

use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use super::entity::EntityId;
use super::role::ObjectRole;
use crate::model::prop::{Anchor, Role};

/// An anchor's index in its prop's anchors. It depends on the order of the file's keys, so it is never hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AnchorIndex(usize);

impl AnchorIndex {
    /// The emitter with this ID, or else the first.
    pub fn of_emitter(anchors: &[Anchor], id: Option<&str>) -> Option<Self> {
        Self::find(anchors, |anchor| anchor.role == Role::Emitter && id.is_none_or(|id| id == anchor.id))
    }

    /// The first of a prop's anchors that is wanted.
    pub fn find(anchors: &[Anchor], is_wanted: impl Fn(&Anchor) -> bool) -> Option<Self> {
        anchors.iter().position(is_wanted).map(Self)
    }
}

impl From<AnchorIndex> for usize {
    fn from(AnchorIndex(index): AnchorIndex) -> Self {
        index
    }
}

impl Index<AnchorIndex> for [Anchor] {
    type Output = Anchor;
    fn index(&self, AnchorIndex(index): AnchorIndex) -> &Anchor {
        &self[index]
    }
}

impl Index<AnchorIndex> for Vec<Anchor> {
    type Output = Anchor;
    fn index(&self, AnchorIndex(index): AnchorIndex) -> &Anchor {
        &self[index]
    }
}

/// The object that each ID names. `None` for one that is skipped.
pub(super) type ObjectsById = HashMap<Arc<str>, Option<KnownObject>>;

#[derive(Clone, Copy)]
pub(super) struct KnownObject {
    pub index: EntityId,
    pub role: ObjectRole,
}
