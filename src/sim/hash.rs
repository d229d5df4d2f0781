//! The state hash: an explicit list of what a user could observe and what decides the future.
//!
//! Only values go in, and keywords by their word, so renaming or reordering a Rust type changes nothing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use crate::base::geometry::{Color, Transform, Vec2};
use crate::base::words::Keyword;
use crate::model::clip::{Aim, Gesture, PartialPose};
use crate::model::rig::{ArmAngles, ArmDegrees, PerSide, Pose, Stoop};
use crate::model::scene::{
    Action, Argument, ByEntity, Effect, EntityId, EventRule, JointId, NamedAction, Trigger, Visual,
};

#[derive(Default)]
pub(super) struct StateHasher(Xxh3Default);

impl StateHasher {
    pub fn add(&mut self, value: &(impl HashState + ?Sized)) -> &mut Self {
        value.hash_state(self);
        self
    }

    /// Marks where the list ends, so that an item can't pass for what follows it.
    pub fn add_all<'a, T: HashState + 'a>(&mut self, items: impl IntoIterator<Item = &'a T>) -> &mut Self {
        for item in items {
            self.add(&true).add(item);
        }
        self.add(&false)
    }

    pub fn hex(&self) -> String {
        format!("{:016x}", self.0.digest())
    }
}

pub(super) trait HashState {
    fn hash_state(&self, hasher: &mut StateHasher);
}

/// Hashes a struct's fields in the order given. Each field must be listed, before or after `except`,
/// so one that is forgotten fails to compile.
macro_rules! hash_fields {
    ($type:ty { $($field:ident),* } $(except { $($left_out:ident),+ })?) => {
        impl $crate::sim::hash::HashState for $type {
            fn hash_state(&self, _hasher: &mut $crate::sim::hash::StateHasher) {
                let Self { $($field,)* $($($left_out: _,)+)? } = self;
                $(_hasher.add($field);)*
            }
        }
    };
}
pub(super) use hash_fields;

macro_rules! hash_numbers {
    ($($type:ty),+) => {$(
        impl HashState for $type {
            fn hash_state(&self, hasher: &mut StateHasher) {
                hasher.0.update(&self.to_le_bytes());
            }
        }
    )+};
}

hash_numbers!(u8, u32, u64, f32, f64);

macro_rules! hash_lists {
    ($($type:ty),+) => {$(
        impl<T: HashState> HashState for $type {
            fn hash_state(&self, hasher: &mut StateHasher) {
                hasher.add_all(self);
            }
        }
    )+};
}

hash_lists!(Option<T>, Vec<T>, VecDeque<T>, BTreeSet<T>);

impl HashState for usize {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&(*self as u64));
    }
}

impl HashState for EntityId {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.index());
    }
}

impl<T: HashState> HashState for ByEntity<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_all(self.iter());
    }
}

impl HashState for bool {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&u8::from(*self));
    }
}

impl HashState for str {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.len());
        hasher.0.update(self.as_bytes());
    }
}

impl HashState for &str {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(*self);
    }
}

impl HashState for String {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.as_str());
    }
}

impl<K: Keyword> HashState for K {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.name());
    }
}

impl<T: HashState + ?Sized> HashState for Arc<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&**self);
    }
}

impl<T: HashState, const N: usize> HashState for [T; N] {
    fn hash_state(&self, hasher: &mut StateHasher) {
        for item in self {
            hasher.add(item);
        }
    }
}

impl<T: HashState> HashState for PerSide<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.left).add(&self.right);
    }
}

impl<A: HashState, B: HashState> HashState for (A, B) {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.0).add(&self.1);
    }
}

impl<K: HashState, V: HashState> HashState for BTreeMap<K, V> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_all(self.keys()).add_all(self.values());
    }
}

hash_fields!(Vec2 { x, y });
hash_fields!(Transform { origin, x_axis, y_axis });
hash_fields!(Color { r, g, b, a });
hash_fields!(Pose { hip, directions });
hash_fields!(Stoop { depth, lean, lunge });
hash_fields!(ArmDegrees { upper, fore });
hash_fields!(ArmAngles { hand, degrees });
hash_fields!(Aim { lowered, stoop });
hash_fields!(PartialPose { torso, head, upper_arms, forearms, hip, feet, look });
hash_fields!(Gesture { pose, weight, stoop, arms_released });
hash_fields!(Visual { bubble_style, font_preset, size_preset, color });
hash_fields!(Trigger { kind, source, target, position, action, action_id, joint, at });
hash_fields!(EventRule { trigger, once, actions, effects } except { action_entries });

impl HashState for JointId {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.0);
    }
}

impl HashState for Effect {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.kind());
        match self {
            Self::Undo(joint) => hasher.add("joint").add(joint),
            Self::Loosen(prop) | Self::Show(prop) | Self::Hide(prop) => hasher.add(prop),
            Self::Push { prop, velocity, spin } => hasher.add(prop).add(velocity).add(spin),
            Self::Drive { joint, speed } => hasher.add(joint).add(speed),
            Self::Use { prop, anchor: _, ticks } => hasher.add(prop).add(ticks),
        };
    }
}

impl HashState for NamedAction {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&**self).add(&self.id);
    }
}

/// Arguments go in by their keys, so a new parameter that is left out changes no hash.
impl HashState for Action {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.type_name());
        let parameters = self.kind().map_or(&[][..], |kind| kind.parameters());
        for (parameter, argument) in parameters.iter().zip(self.arguments()) {
            match argument {
                // A recording changes a run only by the duration that it gives.
                Argument::Absent | Argument::Audio(_) => continue,
                Argument::Place(place) => hasher.add(&place),
                Argument::Ticks(ticks) => hasher.add(&ticks),
                Argument::Number(number) => hasher.add(&number),
                Argument::Clip(clip) => hasher.add(&clip.checksum),
                Argument::Trigger(trigger) => hasher.add(&trigger),
                Argument::Text(text) => hasher.add(&text),
                Argument::Flag(flag) => hasher.add(&flag),
                Argument::Visual(visual) => hasher.add(&visual),
                Argument::Word(word) => hasher.add(word),
                Argument::Object(object) => hasher.add(&object.index),
            };
            hasher.add(parameter.key);
        }
    }
}
