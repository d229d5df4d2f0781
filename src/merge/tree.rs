//! Merging three versions of a JSON value.

use super::identity::{Entry, Items, Label, id_of, sort_of};
use super::order;
use super::place::{Kind, Place};
use super::sides::{Conflict, Side, Versions};
use crate::document::Node;
use crate::document::assemble::{Assembler, Item};

struct Merger<'a> {
    assembler: Assembler<'a>,
    /// Whose change is taken where they conflict.
    winner: Side,
    conflicts: Vec<Conflict>,
}

pub(super) struct MergedText {
    pub text: String,
    pub conflicts: Vec<Conflict>,
}

/// The text to put in place of our root.
pub(super) fn merge(roots: Versions<Node<'_>>, winner: Side) -> MergedText {
    let Versions { base, ours, theirs } = roots;
    let mut merger = Merger { assembler: Assembler::new(ours, theirs), winner, conflicts: Vec::new() };
    let text = merger.value(Some(base), ours, theirs, &Place::TOP);
    MergedText { text, conflicts: merger.conflicts }
}

fn is_same(a: Node<'_>, b: Node<'_>) -> bool {
    a.raw() == b.raw() || a.fingerprint() == b.fingerprint()
}

/// Whether two versions can be merged item by item.
fn can_blend(base: Option<Node<'_>>, ours: Node<'_>, theirs: Node<'_>, kind: Kind) -> bool {
    let all = || base.into_iter().chain([ours, theirs]);
    if all().all(|node| node.as_array().is_some()) {
        // A list of bare numbers or words may be a single value, such as a colour, so it is never blended.
        let has_objects =
            all().flat_map(Node::as_array).flatten().all(|element| element.as_object().is_some());
        return kind != Kind::Whole && has_objects;
    }
    let is_one_sort = all().all(|node| node.as_object().is_some() && sort_of(node) == sort_of(ours));
    is_one_sort && (base.is_some() || kind != Kind::Named)
}

/// Quotes the values, unless one side's is a list or an object.
fn describe_conflict(base: Option<Node<'_>>, ours: Node<'_>, theirs: Node<'_>) -> String {
    let is_container = |node: Node<'_>| node.as_object().is_some() || node.as_array().is_some();
    if is_container(ours) || is_container(theirs) {
        let verb = if base.is_some() { "change" } else { "add" };
        return format!("both sides {verb} it, in different ways");
    }
    let now = format!("ours is {}, and theirs is {}", ours.quoted(), theirs.quoted());
    match base {
        Some(base) => format!("it was {}; {now}", base.quoted()),
        None => now,
    }
}

impl<'a> Merger<'a> {
    fn conflict(&mut self, place: &Place, message: impl Into<String>) {
        self.conflicts.push(Conflict { place: place.name(), message: message.into() });
    }

    fn value(&mut self, base: Option<Node<'a>>, ours: Node<'a>, theirs: Node<'a>, place: &Place) -> String {
        // `is_same` ignores the order of keys, which matters for anchors. So the table of anchors, and the top
        // level that holds it, are merged item by item even if they seem the same.
        let may_hide_order = place.kind == Kind::Anchors || place.is_top();
        let is_untouched = |side| base.is_some_and(|base| is_same(base, side));
        if !may_hide_order && (is_untouched(theirs) || is_same(ours, theirs)) {
            return ours.raw().into();
        }
        if place.is_top() || can_blend(base, ours, theirs, place.kind) {
            return self.container(base, ours, theirs, place);
        }
        if is_untouched(theirs) || is_same(ours, theirs) {
            return ours.raw().into();
        }
        if !is_untouched(ours) {
            self.conflict(place, describe_conflict(base, ours, theirs));
            if self.winner == Side::Ours {
                return ours.raw().into();
            }
        }
        self.assembler.replacement(ours, theirs)
    }

    fn container(
        &mut self,
        base: Option<Node<'a>>,
        ours: Node<'a>,
        theirs: Node<'a>,
        place: &Place,
    ) -> String {
        let [in_base, in_ours, in_theirs] =
            [base, Some(ours), Some(theirs)].map(|it| Items::of(it, base, place.kind));
        let is_list = ours.as_array().is_some();
        let order_matters = is_list || place.kind == Kind::Anchors;
        let lists = Versions { base: &in_base, ours: &in_ours, theirs: &in_theirs };
        let order = order::merged(lists, place.kind, order_matters, self.winner);
        if let Some(conflict) = order.conflict {
            self.conflict(place, conflict);
        }
        let mut items = Vec::new();
        for identity in order.identities {
            let was = in_base.get(&identity).map(|entry| entry.node);
            let (our_item, their_item) = (in_ours.get(&identity), in_theirs.get(&identity));
            let Some(Entry { index, node }) = our_item.or(their_item) else { continue };
            let inner = match identity.label {
                Label::Name(key) if !is_list => place.member(key),
                _ => place.element(index, id_of(node)),
            };
            if let (Some(_), Some(their_item)) = (our_item, their_item) {
                items.push(Item::Own { index, value: self.value(was, node, their_item.node, &inner) });
                continue;
            }
            let side = if our_item.is_some() { Side::Ours } else { Side::Theirs };
            let is_kept = self.settle_one_sided(was, node, side, &inner);
            if is_kept {
                items.push(match side {
                    Side::Ours => Item::Own { index, value: node.raw().into() },
                    Side::Theirs => Item::Foreign { container: theirs, index },
                });
            }
        }
        self.assembler.container(ours, &items)
    }

    /// Says whether an item that only `side` has is kept. It is a conflict if that side changed it and the other
    /// removed it.
    fn settle_one_sided(
        &mut self,
        base: Option<Node<'a>>,
        item: Node<'a>,
        side: Side,
        place: &Place,
    ) -> bool {
        let Some(base) = base else { return true };
        if is_same(base, item) {
            return false;
        }
        let other = if side == Side::Ours { Side::Theirs } else { Side::Ours };
        self.conflict(place, format!("{side} changes it, and {other} removes it"));
        self.winner == side
    }
}
