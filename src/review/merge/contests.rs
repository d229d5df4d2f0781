//! Changes that touch different values, and that still can't be merged without a guess.

use std::collections::{HashMap, HashSet};

use super::identity::{Identity, Items, Label};
use super::likeness::{differing_keys, sort_of};
use super::pairing::Pairing;
use super::sides::{Side, Versions};
use crate::json::Node;

/// Removed and added items that may be compared in one list. Beyond that, any might be the other.
const MAX_PAIRS: usize = 10_000;

/// Items that are all taken from one side.
pub(super) struct Contest<'a> {
    /// The first is the one to name.
    pub items: Vec<Identity<'a>>,
    pub message: String,
}

fn is_same(a: Option<Node<'_>>, b: Option<Node<'_>>) -> bool {
    a.map(Node::fingerprint) == b.map(Node::fingerprint)
}

/// Where the result would depend on how `side`'s elements are paired.
pub(super) fn doubtful_pairings<'a>(
    items: &Versions<Items<'a>>,
    side: Side,
    own: &Pairing<'_>,
    other: &Pairing<'_>,
) -> Vec<Contest<'a>> {
    if own.doubts.is_empty() {
        return Vec::new();
    }
    let own_items = items.of(side);
    let other_items = items.of(side.other());
    let node = |items: &Items<'a>, identity: &Identity<'a>| items.get(identity).map(|entry| entry.node);
    let in_others_doubt: HashSet<_> = other.doubts.iter().flat_map(|doubt| &doubt.origins).collect();
    let has_moved = |origin: usize| other.fates[origin].is_some_and(|index| !other.is_in_place[index]);
    let doubtful: HashSet<_> = own.doubts.iter().flat_map(|doubt| &doubt.indexes).collect();
    // What a removed element may have become.
    let mut successors = HashMap::<_, Vec<_>>::new();
    for identity in own_items.order.iter().filter(|it| !is_same(node(own_items, it), node(other_items, it))) {
        let Some(entry) = own_items.get(identity) else { continue };
        if !items.base.has(identity) || doubtful.contains(&entry.index) {
            successors.entry(sort_of(entry.node)).or_default().push(*identity);
        }
    }
    let arrivals = other.arrivals();

    let mut contests = Vec::new();
    let mut contested_sorts = HashSet::new();
    for doubt in &own.doubts {
        let in_its_place: Vec<_> = doubt.indexes.iter().map(|index| own_items.order[*index]).collect();
        let is_alone_in_that =
            in_its_place.iter().any(|it| !is_same(node(own_items, it), node(other_items, it)));
        let mut contested = Vec::new();
        let mut is_at_stake = false;
        let mut are_fates_alike = true;
        for origin in &doubt.origins {
            let identity = &items.base.order[*origin];
            let [was, mine, others] =
                [&items.base, own_items, other_items].map(|version| node(version, identity));
            let heirs = was.and_then(|was| successors.get(&sort_of(was)));
            let is_touched = !is_same(was, others) || in_others_doubt.contains(origin) || has_moved(*origin);
            let is_agreed = is_same(mine, others) && !is_alone_in_that && (mine.is_some() || heirs.is_none());
            is_at_stake |= is_touched && !is_agreed;
            are_fates_alike &= is_same(mine, others);
            contested.push(*identity);
            if is_at_stake && doubt.indexes.is_empty() && contested_sorts.insert(was.map(sort_of)) {
                contested.extend(heirs.into_iter().flatten());
            }
        }
        for (index, slots) in &arrivals {
            let identity = other_items.order[*index];
            let is_among_them = slots.start < doubt.slots.end && doubt.slots.start < slots.end;
            let is_added_by_both = are_fates_alike && !items.base.has(&identity) && own_items.has(&identity);
            if is_among_them && !is_added_by_both {
                is_at_stake = true;
                contested.push(identity);
            }
        }
        if is_at_stake {
            contested.extend(in_its_place);
            let message = format!(
                "it is not clear what {side} made of it, and {} changes it or its neighbours",
                side.other()
            );
            contests.push(Contest { items: contested, message });
        }
    }
    contests
}

/// The items that `side` adds between two that the other side has parted.
pub(super) fn additions_among_moves<'a>(items: &Versions<Items<'a>>, side: Side) -> Vec<Contest<'a>> {
    let own = items.of(side);
    let other = items.of(side.other());
    let is_shared = |identity: &&Identity<'a>| own.has(identity) && other.has(identity);
    // `None` stands for either end of the list.
    let shared = || other.order.iter().filter(is_shared).map(Some);
    let next_in_other: HashMap<_, _> =
        [None].into_iter().chain(shared()).zip(shared().chain([None])).collect();
    let mut contests = Vec::new();
    let mut previous = None;
    let mut added = Vec::new();
    for identity in own.order.iter().map(Some).chain([None]) {
        match identity {
            Some(identity) if !other.has(identity) && items.base.has(identity) => {}
            Some(identity) if !other.has(identity) => added.push(*identity),
            next => {
                let items = std::mem::take(&mut added);
                if !items.is_empty() && next_in_other[&previous] != next {
                    let message = format!("{side} adds it, and {} has another order there", side.other());
                    contests.push(Contest { items, message });
                }
                previous = next;
            }
        }
    }
    contests
}

/// Things with an ID or a time that both sides have lost, where one side seems only to have given it another.
pub(super) fn renamed_apart<'a>(items: &Versions<Items<'a>>) -> Vec<Contest<'a>> {
    let Versions { base, ours, theirs } = items;
    let lost: Vec<_> = base.order.iter().filter(|it| !ours.has(it) && !theirs.has(it)).collect();
    let mut added = Vec::new();
    for (own, other) in [(ours, theirs), (theirs, ours)] {
        let own_only = own.order.iter().filter(|it| !base.has(it) && !other.has(it));
        let with_key = own_only.filter(|it| matches!(it.label, Label::Name(_) | Label::NewKey(_)));
        added.extend(with_key.filter_map(|identity| Some((*identity, own.get(identity)?.node))));
    }
    if lost.len() * added.len() > MAX_PAIRS {
        let items =
            lost.into_iter().copied().chain(added.into_iter().map(|(identity, _)| identity)).collect();
        return vec![Contest {
            items,
            message: "both sides remove it, among too many others to tell what was renamed".into(),
        }];
    }
    let contest = |identity: &Identity<'a>| {
        let old = base.get(identity)?.node;
        let is_lookalike = |new: Node<'_>| {
            let (Some(before), Some(after)) = (old.as_object(), new.as_object()) else { return false };
            let others = differing_keys(before, after).into_iter().filter(|key| !["id", "at"].contains(key));
            sort_of(old) == sort_of(new) && others.filter(|key| *key != "y").count() <= 1
        };
        let heirs = added.iter().filter(|(_, node)| is_lookalike(*node)).map(|(heir, _)| *heir);
        let items: Vec<_> = [*identity].into_iter().chain(heirs).collect();
        let message =
            "one side seems to rename or retime it, and the other removes it or does so differently";
        (items.len() > 1).then(|| Contest { items, message: message.into() })
    };
    lost.into_iter().filter_map(contest).collect()
}
