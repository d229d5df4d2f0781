//! Two keys of a shape that say the same thing, of which each side has changed one.

use super::contests::Contest;
use super::identity::Identity;
use super::likeness::differing_keys;
use super::sides::Versions;
use crate::json::Node;
use crate::model::prop::ShapeKey;

/// Whether one key hides the other, or both say where the shape is or how large, so that their changes add up.
fn are_rivals(ours: ShapeKey, theirs: ShapeKey) -> bool {
    use ShapeKey::*;
    let adds_up =
        |a, b| matches!((a, b), (Position, Points | Center) | (Scale, Points | Radius) | (Rotation, Points));
    ours == theirs || adds_up(ours, theirs) || adds_up(theirs, ours)
}

pub(super) fn changed_under_two_keys<'a>(shapes: Versions<Option<Node<'a>>>) -> Vec<Contest<'a>> {
    let Versions { base: Some(base), ours: Some(ours), theirs: Some(theirs) } =
        shapes.map(|shape| shape?.as_object())
    else {
        return Vec::new();
    };
    let [our_changes, their_changes] = [ours, theirs].map(|side| differing_keys(base, side));
    let with_key = |name: &&'a str| Some((*name, ShapeKey::of(name)?));
    let only_theirs: Vec<_> = their_changes.difference(&our_changes).filter_map(with_key).collect();
    let mut contests = Vec::new();
    for (own, own_key) in our_changes.difference(&their_changes).filter_map(with_key) {
        for (other, _) in only_theirs.iter().filter(|(_, other_key)| are_rivals(own_key, *other_key)) {
            contests.push(Contest {
                items: vec![Identity::of_member(own), Identity::of_member(other)],
                message: format!("ours changes it, and theirs changes `{other}`, which has the same effect"),
            });
        }
    }
    contests
}
