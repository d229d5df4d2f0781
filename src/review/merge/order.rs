//! The order of a merged list.

use std::collections::{HashMap, HashSet};

use super::identity::{Identity, Items};
use super::place::PlaceKind;
use super::sides::{Side, Versions};

pub(super) struct Order<'a> {
    /// Every item of either side.
    pub identities: Vec<Identity<'a>>,
    /// How the sides disagree about the order, if they do.
    pub conflict: Option<&'static str>,
}

/// The items that only one side has, by the shared item that they follow.
fn extras<'a>(side: &Items<'a>, other: &Items<'a>) -> HashMap<Option<Identity<'a>>, Vec<Identity<'a>>> {
    let mut extras = HashMap::<_, Vec<_>>::new();
    let mut last_shared = None;
    for &identity in &side.order {
        if other.has(&identity) {
            last_shared = Some(identity);
        } else {
            extras.entry(last_shared).or_default().push(identity);
        }
    }
    extras
}

/// Unless `order_matters`, which it doesn't for the keys of most objects, our order is kept.
pub(super) fn merged<'a>(
    lists: &Versions<Items<'a>>,
    kind: PlaceKind,
    order_matters: bool,
    winner: Side,
) -> Order<'a> {
    let Versions { base, ours, theirs } = lists;
    let is_shared = |identity: &&Identity<'a>| ours.has(identity) && theirs.has(identity);
    let in_all: HashSet<_> = base.order.iter().filter(is_shared).collect();
    let [in_base, in_ours, in_theirs] = [base, ours, theirs]
        .map(|items| items.order.iter().filter(|it| in_all.contains(it)).collect::<Vec<_>>());
    let they_reordered = order_matters && in_theirs != in_base && in_theirs != in_ours;
    let mut conflict =
        (they_reordered && in_ours != in_base).then_some("each side puts them in another order");
    let [new_in_ours, new_in_theirs] =
        [ours, theirs].map(|items| items.order.iter().filter(is_shared).filter(|it| !base.has(it)));
    if kind == PlaceKind::Steps && !new_in_ours.eq(new_in_theirs) {
        conflict = Some("both sides add the same actions, in another order");
    }
    let they_lead = if conflict.is_some() { winner == Side::Theirs } else { they_reordered };
    let leader = if they_lead { theirs } else { ours };

    let shared = leader.order.iter().filter(is_shared);
    let mut our_extras = extras(ours, theirs);
    let mut their_extras = extras(theirs, ours);
    let mut identities = Vec::new();
    // `None` stands for the start of the list.
    for preceding in [None].into_iter().chain(shared.copied().map(Some)) {
        let mut only_ours = our_extras.remove(&preceding).unwrap_or_default();
        let mut only_theirs = their_extras.remove(&preceding).unwrap_or_default();
        let is_new = |identity: &Identity<'a>| !base.has(identity);
        if kind == PlaceKind::Steps && only_ours.iter().any(is_new) && only_theirs.iter().any(is_new) {
            conflict = Some("both sides add actions at the same spot");
            let loser = if winner == Side::Ours { &mut only_theirs } else { &mut only_ours };
            loser.retain(|identity| !is_new(identity));
        }
        identities.extend(preceding.into_iter().chain(only_ours).chain(only_theirs));
    }
    Order { identities, conflict }
}
