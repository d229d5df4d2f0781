//! Comparing JSON values and lists of them.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::change::{Change, What, code, keys, shown};

/// Lists whose lengths multiply to more than this are lined up from their ends alone, which is quick.
const MAX_PAIRS: usize = 4_000_000;
/// Below this, a whole `f64` converts to an integer exactly.
const LARGEST_WHOLE: f64 = 1e15;

/// With sorted keys, and whole numbers written without a point.
pub(super) fn canonical(value: Value) -> Value {
    match value {
        Value::Number(number) => match number.as_f64() {
            Some(whole) if whole.fract() == 0.0 && whole.abs() < LARGEST_WHOLE => json!(whole as i64),
            _ => number.into(),
        },
        Value::Array(items) => items.into_iter().map(canonical).collect(),
        Value::Object(members) => {
            let sorted: BTreeMap<_, _> = members.into_iter().collect();
            sorted.into_iter().map(|(key, value)| (key, canonical(value))).collect()
        }
        other => other,
    }
}

/// An object without some of its keys.
pub(super) fn without(object: &Value, left_out: &[&str]) -> Value {
    let members =
        object.as_object().into_iter().flatten().filter(|(key, _)| !left_out.contains(&key.as_str()));
    members.map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Adds a change for each innermost member that differs. `path` is the dotted way to the two values.
pub(super) fn compare(old: &Value, new: &Value, path: &str, changes: &mut Vec<Change>) {
    let has_members = |value: &Value| value.is_object() || value.is_null();
    if has_members(old) && has_members(new) {
        for key in keys(old, new) {
            let inner = if path.is_empty() { key.into() } else { format!("{path}.{key}") };
            compare(&old[key], &new[key], &inner, changes);
        }
    } else if old != new {
        let name = if path.is_empty() { "it".into() } else { code(path) };
        let message = format!("{name} is now {}, and was {}", shown(new), shown(old));
        changes.push(Change::new(What::Other, None, Some(path), old.clone(), new.clone(), message));
    }
}

/// What became of an item between two lists. The numbers are indices.
pub(super) enum Pairing {
    Added(usize),
    Removed(usize),
    Changed { old: usize, new: usize },
    Moved { old: usize, new: usize },
}

impl Pairing {
    /// Its index in the new list, or in the old one if it was removed.
    pub fn index(&self) -> usize {
        let (Self::Added(index)
        | Self::Removed(index)
        | Self::Changed { new: index, .. }
        | Self::Moved { new: index, .. }) = self;
        *index
    }
}

/// Lines up two lists whose items have no IDs.
pub(super) fn pairings(old: &[Value], new: &[Value]) -> Vec<Pairing> {
    let [old, new] = [old, new].map(|items| items.iter().map(Value::to_string).collect::<Vec<_>>());
    let (mut pairings, mut removed, mut added) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for op in edit_script(&old, &new).iter().filter(|op| !matches!(op, DiffOp::Equal { .. })) {
        let before = op.old_range();
        let after = op.new_range();
        let replaced = before.len().min(after.len());
        pairings.extend(before.clone().zip(after.clone()).map(|(old, new)| Pairing::Changed { old, new }));
        for index in before.skip(replaced) {
            removed.entry(&old[index]).or_default().push(index);
        }
        added.extend(after.skip(replaced));
    }
    // An item that was removed in one place and added in another has moved.
    for index in added {
        let twin = removed.get_mut(&new[index]).and_then(Vec::pop);
        pairings.push(twin.map_or(Pairing::Added(index), |old| Pairing::Moved { old, new: index }));
    }
    pairings.extend(removed.into_values().flatten().map(Pairing::Removed));
    pairings.sort_by_key(Pairing::index);
    pairings
}

/// A diff of two lists. For long ones, everything between their common start and end counts as replaced.
fn edit_script(old: &[String], new: &[String]) -> Vec<DiffOp> {
    if old.len() * new.len() <= MAX_PAIRS {
        return capture_diff_slices(Algorithm::Myers, old, new);
    }
    let is_same = |(old, new): &(&String, &String)| old == new;
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let old_len = old.len() - head - tail;
    let new_len = new.len() - head - tail;
    vec![DiffOp::Replace { old_index: head, old_len, new_index: head, new_len }]
}
