//! A value for each side of the body.

use std::ops::{Index, IndexMut};

use crate::model::prop::Hand;

/// The figure's own left and right. Whatever visits both visits the left first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PerSide<T> {
    pub left: T,
    pub right: T,
}

impl<T> PerSide<T> {
    pub fn both(value: T) -> Self
    where
        T: Copy,
    {
        Self { left: value, right: value }
    }

    pub fn from_fn(value: impl Fn(Hand) -> T) -> Self {
        Self { left: value(Hand::Left), right: value(Hand::Right) }
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> PerSide<U> {
        PerSide { left: change(self.left), right: change(self.right) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.left, &self.right].into_iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        [&mut self.left, &mut self.right].into_iter()
    }

    pub fn swap_sides(&mut self) {
        std::mem::swap(&mut self.left, &mut self.right);
    }
}

impl<T> Index<Hand> for PerSide<T> {
    type Output = T;
    fn index(&self, side: Hand) -> &T {
        match side {
            Hand::Left => &self.left,
            Hand::Right => &self.right,
        }
    }
}

impl<T> IndexMut<Hand> for PerSide<T> {
    fn index_mut(&mut self, side: Hand) -> &mut T {
        match side {
            Hand::Left => &mut self.left,
            Hand::Right => &mut self.right,
        }
    }
}
