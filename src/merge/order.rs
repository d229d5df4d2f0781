//! The order of a merged list.

use std::collections::{HashMap, HashSet};

use super::Side;
use super::identity::{Identity, Items};
use super::place::Kind;

pub(super) struct Order<'a> {
    /// Every item of either side.
    pub identities: Vec<Identity<'a>>,
    /// Why it is in doubt, if it is.
    pub clash: Option<&'static str>,
}

/// The items that only one side has, by the shared item that they follow.
fn extras<'a>(side: &Items<'a>, other: &Items<'a>) -> HashMap<Option<Identity<'a>>, Vec<Identity<'a>>> {
    let (mut extras, mut last_shared) = (HashMap::<_, Vec<_>>::new(), None);
    for &identity in &side.order {
        match other.get(&identity) {
            Some(_) => last_shared = Some(identity),
            None => extras.entry(last_shared).or_default().push(identity),
        }
    }
    extras
}

/// If the order has no meaning, as that of most keys doesn't, ours is kept.
pub(super) fn merged<'a>(
    [base, ours, theirs]: [&Items<'a>; 3],
    kind: Kind,
    has_meaning: bool,
    winner: Side,
) -> Order<'a> {
    let in_all: HashSet<_> =
        base.order.iter().filter(|it| ours.get(it).is_some() && theirs.get(it).is_some()).collect();
    let [in_base, in_ours, in_theirs] = [base, ours, theirs]
        .map(|items| items.order.iter().filter(|it| in_all.contains(it)).collect::<Vec<_>>());
    let they_reordered = has_meaning && in_theirs != in_base && in_theirs != in_ours;
    let mut clash = (they_reordered && in_ours != in_base).then_some("each side puts them in another order");
    let leader = if they_reordered && (clash.is_none() || winner == Side::Theirs) { theirs } else { ours };

    let shared = leader.order.iter().filter(|it| ours.get(it).is_some() && theirs.get(it).is_some());
    let (mut our_extras, mut their_extras) = (extras(ours, theirs), extras(theirs, ours));
    let mut identities = Vec::new();
    for anchor in [None].into_iter().chain(shared.copied().map(Some)) {
        let [mut first, mut second] =
            [&mut our_extras, &mut their_extras].map(|it| it.remove(&anchor).unwrap_or_default());
        let is_new = |identity: &Identity<'a>| base.get(identity).is_none();
        if kind == Kind::Steps && first.iter().any(is_new) && second.iter().any(is_new) {
            clash = Some("both sides add actions at the same spot");
            let loser = if winner == Side::Ours { &mut second } else { &mut first };
            loser.retain(|identity| !is_new(identity));
        }
        identities.extend(anchor.into_iter().chain(first).chain(second));
    }
    Order { identities, clash }
}
