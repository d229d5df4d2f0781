//! What suggests that two versions of an item are one item.

use std::collections::BTreeSet;

use crate::json::{Node, Object};
use crate::model::prop::ShapeKey;

/// Hardly two items share one of these by chance.
const TELLING_KEYS: [&str; 5] = ["points", "text", "target", "center", "position"];
/// The share of its characters that a reworded line keeps, and that another line doesn't.
const SAME_LINE: f64 = 0.5;
/// Characters of two lines that are compared.
const COMPARED_CHARS: usize = 200;

/// What sort of shape, action or object something is.
pub(super) fn sort_of(node: Node<'_>) -> Option<&str> {
    let object = node.as_object()?;
    object.text("shape_type").or(object.text("type"))
}

/// A fingerprint of its sort, and of the member that most tells it from others.
pub(super) fn hallmark(node: Node<'_>) -> Option<(Option<&str>, u128)> {
    let object = node.as_object()?;
    let holders = [Some(object), object.child("params")];
    let telling =
        holders.into_iter().flatten().find_map(|it| TELLING_KEYS.iter().find_map(|key| it.member(key)))?;
    Some((sort_of(node), telling.fingerprint()))
}

pub(super) fn differing_keys<'a>(old: Object<'a>, new: Object<'a>) -> BTreeSet<&'a str> {
    let keys = old.members().chain(new.members()).map(|member| member.key);
    keys.filter(|key| old.get(key).map(Node::fingerprint) != new.get(key).map(Node::fingerprint)).collect()
}

/// Whether one edit would turn an item into the other.
pub(super) fn is_one_edit_apart(old: Node<'_>, new: Node<'_>) -> bool {
    let (Some(before), Some(after)) = (old.as_object(), new.as_object()) else { return false };
    if sort_of(old) != sort_of(new) {
        return false;
    }
    let keys = Vec::from_iter(differing_keys(before, after));
    match keys[..] {
        ["text"] => {
            is_reworded(before.text("text").unwrap_or_default(), after.text("text").unwrap_or_default())
        }
        ["params"] => match (before.get("params"), after.get("params")) {
            (Some(before), Some(after)) => is_one_edit_apart(before, after),
            _ => true,
        },
        [] | [_] => true,
        _ => keys.iter().all(|key| moves_with_shape(key)) && point_count(old) == point_count(new),
    }
}

/// Whether two shapes differ in nothing but where their points are.
pub(super) fn is_same_shape_moved(old: Node<'_>, new: Node<'_>) -> bool {
    let (Some(before), Some(after)) = (old.as_object(), new.as_object()) else { return false };
    point_count(old) == point_count(new)
        && differing_keys(before, after).iter().all(|key| moves_with_shape(key))
}

/// Moving or scaling a shape changes these keys together.
fn moves_with_shape(key: &str) -> bool {
    ShapeKey::of(key).is_some_and(|key| key.is_geometry() || key == ShapeKey::Width)
}

fn point_count(shape: Node<'_>) -> Option<usize> {
    Some(shape.as_object()?.get("points")?.as_array()?.len())
}

fn is_reworded(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|line| line.chars().take(COMPARED_CHARS).collect::<String>());
    strsim::normalized_levenshtein(&old, &new) >= SAME_LINE
}
