//! Merging three versions of a JSON value.

use super::identity::{Items, Label, id_of, sort_of};
use super::place::{Kind, Place};
use super::{Conflict, Side, order};
use crate::document::assemble::{Assembler, Item};
use crate::document::{Node, Span};

struct Merger<'a> {
    assembler: Assembler<'a>,
    /// Whose change is taken where they conflict.
    winner: Side,
    conflicts: Vec<Conflict>,
}

/// Gives the span of our root, and the text to put there.
pub(super) fn merge(
    base: Node<'_>,
    ours: Node<'_>,
    theirs: Node<'_>,
    winner: Side,
) -> (Span, String, Vec<Conflict>) {
    let mut merger = Merger { assembler: Assembler::new(ours, theirs), winner, conflicts: Vec::new() };
    let text = merger.value(Some(base), ours, theirs, &Place::TOP);
    (ours.span(), text, merger.conflicts)
}

fn is_same(a: Node<'_>, b: Node<'_>) -> bool {
    a.raw() == b.raw() || a.fingerprint() == b.fingerprint()
}

/// Whether two versions can be merged item by item.
fn can_blend(base: Option<Node<'_>>, ours: Node<'_>, theirs: Node<'_>, kind: Kind) -> bool {
    let all = || base.into_iter().chain([ours, theirs]);
    if all().all(|node| node.as_array().is_some()) {
        // Bare numbers or words may be one thing, such as a colour.
        let has_objects =
            all().flat_map(Node::as_array).flatten().all(|element| element.as_object().is_some());
        return kind != Kind::Whole && has_objects;
    }
    let is_one_sort = all().all(|node| node.as_object().is_some() && sort_of(node) == sort_of(ours));
    is_one_sort && (base.is_some() || kind != Kind::Named)
}

impl<'a> Merger<'a> {
    fn conflict(&mut self, place: &Place, message: impl Into<String>) {
        self.conflicts.push(Conflict { place: place.name(), message: message.into() });
    }

    fn value(&mut self, base: Option<Node<'a>>, ours: Node<'a>, theirs: Node<'a>, place: &Place) -> String {
        // The order of the anchors is a change that their meaning doesn't show.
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
            let is_plain = |node: Node<'_>| node.as_object().is_none() && node.as_array().is_none();
            let message = match base {
                _ if !is_plain(ours) || !is_plain(theirs) => {
                    format!(
                        "both sides {} it, in different ways",
                        if base.is_some() { "change" } else { "add" }
                    )
                }
                Some(base) => format!(
                    "it was {}; ours is {}, and theirs is {}",
                    base.quoted(),
                    ours.quoted(),
                    theirs.quoted()
                ),
                None => format!("ours is {}, and theirs is {}", ours.quoted(), theirs.quoted()),
            };
            self.conflict(place, message);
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
        let has_meaning = is_list || place.kind == Kind::Anchors;
        let order = order::merged([&in_base, &in_ours, &in_theirs], place.kind, has_meaning, self.winner);
        if let Some(clash) = order.clash {
            self.conflict(place, clash);
        }
        let mut items = Vec::new();
        for identity in order.identities {
            let (was, our_item, their_item) =
                (in_base.get(&identity), in_ours.get(&identity), in_theirs.get(&identity));
            let Some((index, node)) = our_item.or(their_item) else { continue };
            let inner = match identity.label {
                Label::Name(key) if !is_list => place.member(key),
                _ => place.element(index, id_of(node)),
            };
            let was = was.map(|(_, node)| node);
            match (our_item, their_item) {
                (Some(_), Some((_, theirs))) => {
                    items.push(Item::Own { index, value: self.value(was, node, theirs, &inner) })
                }
                (Some(_), None) if self.survives(was, node, Side::Ours, &inner) => {
                    items.push(Item::Own { index, value: node.raw().into() });
                }
                (None, Some(_)) if self.survives(was, node, Side::Theirs, &inner) => {
                    items.push(Item::Foreign { container: theirs, index });
                }
                _ => {}
            }
        }
        self.assembler.container(ours, &items)
    }

    /// Whether an item that only one side has is in the result.
    fn survives(&mut self, base: Option<Node<'a>>, item: Node<'a>, side: Side, place: &Place) -> bool {
        let Some(base) = base else { return true };
        if is_same(base, item) {
            return false;
        }
        let other = if side == Side::Ours { Side::Theirs } else { Side::Ours };
        self.conflict(place, format!("{side} changes it, and {other} removes it"));
        self.winner == side
    }
}
