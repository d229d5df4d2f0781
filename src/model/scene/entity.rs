//! The IDs of the things in a scene or a run, and tables that go by them.

use std::ops::{Index, IndexMut};

/// A scene's objects have the first ones, in file order and without those that are skipped. Whatever a run adds gets
/// the next. None is ever used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntityId(usize);

impl EntityId {
    /// For an ID that has been kept as a number, or chosen by its place in a list.
    pub fn at(index: usize) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }
}

/// One value for each entity.
#[derive(Clone, Debug)]
pub(crate) struct ByEntity<T>(Vec<T>);

impl<T> ByEntity<T> {
    pub const EMPTY: Self = Self(Vec::new());

    pub fn get(&self, id: EntityId) -> Option<&T> {
        self.0.get(id.0)
    }

    /// For the next entity.
    pub fn push(&mut self, value: T) -> EntityId {
        self.0.push(value);
        EntityId(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = EntityId> + Clone + use<T> {
        (0..self.0.len()).map(EntityId)
    }

    pub fn with_ids(&self) -> impl DoubleEndedIterator<Item = (EntityId, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, value)| (EntityId(index), value))
    }
}

impl<T> Default for ByEntity<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<T> for ByEntity<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(Vec::from_iter(values))
    }
}

impl<T> Index<EntityId> for ByEntity<T> {
    type Output = T;

    fn index(&self, id: EntityId) -> &T {
        &self.0[id.0]
    }
}

impl<T> IndexMut<EntityId> for ByEntity<T> {
    fn index_mut(&mut self, id: EntityId) -> &mut T {
        &mut self.0[id.0]
    }
}

/// A joint's place among those of its scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JointId(pub usize);
