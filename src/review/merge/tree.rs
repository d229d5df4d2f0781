//! Merging three versions of a JSON value.

use std::collections::HashSet;

use super::contests::{self, Contest};
use super::identity::{Identity, Items, Label, Located, elements, id_of};
use super::likeness::sort_of;
use super::pairing::Pairing;
use super::place::{Place, PlaceKind};
use super::sides::{Conflict, Side, Versions};
use super::{geometry, order, spellings};
use crate::json::Node;
use crate::json::assemble::{Assembler, Item};

struct Merger<'a> {
    assembler: Assembler<'a>,
    /// Whose change is taken where they conflict.
    winner: Side,
    /// The side that has moved a whole prop.
    mover: Option<Side>,
    conflicts: Vec<Conflict>,
}

pub(super) struct MergedText {
    pub text: String,
    pub conflicts: Vec<Conflict>,
}

/// The text to put in place of our root.
pub(super) fn merge(roots: Versions<Node<'_>>, winner: Side) -> MergedText {
    let Versions { base, ours, theirs } = roots;
    let mut merger = Merger {
        assembler: Assembler::new(ours, theirs),
        winner,
        mover: geometry::mover(roots),
        conflicts: Vec::new(),
    };
    let text = merger.value(Some(base), ours, theirs, &Place::TOP);
    MergedText { text, conflicts: merger.conflicts }
}

fn is_same(a: Node<'_>, b: Node<'_>) -> bool {
    a.raw() == b.raw() || a.fingerprint() == b.fingerprint()
}

/// Whether two versions can be merged item by item.
fn can_blend(base: Option<Node<'_>>, ours: Node<'_>, theirs: Node<'_>, kind: PlaceKind) -> bool {
    let all = || base.into_iter().chain([ours, theirs]);
    if all().all(|node| node.as_array().is_some()) {
        // A list of bare numbers or words may be a single value, such as a colour, so it is never blended.
        let has_objects =
            all().flat_map(Node::as_array).flatten().all(|element| element.as_object().is_some());
        return kind != PlaceKind::Whole && has_objects;
    }
    let is_one_sort = all().all(|node| node.as_object().is_some() && sort_of(node) == sort_of(ours));
    is_one_sort && (base.is_some() || kind != PlaceKind::Named)
}

/// Quotes the values, unless one side's is a list or an object.
fn describe_conflict(base: Option<Node<'_>>, ours: Node<'_>, theirs: Node<'_>) -> String {
    if ours.is_container() || theirs.is_container() {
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
        let may_hide_order = place.kind == PlaceKind::Anchors || place.is_top();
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

    /// The items of a container in each version, and those that can't be merged one by one.
    fn items(
        &self,
        nodes: Versions<Option<Node<'a>>>,
        place: &Place,
    ) -> (Versions<Items<'a>>, Vec<Contest<'a>>) {
        let mut contests = Vec::new();
        let items = if nodes.ours.is_some_and(|node| node.as_array().is_some()) {
            let lists = nodes.map(|list| elements(list, place.kind));
            let ours = Pairing::new(&lists.base, &lists.ours);
            let theirs = Pairing::new(&lists.base, &lists.theirs);
            let items = Items::of_lists(&lists, [&ours, &theirs], place.kind);
            contests.extend(contests::doubtful_pairings(&items, Side::Ours, &ours, &theirs));
            contests.extend(contests::doubtful_pairings(&items, Side::Theirs, &theirs, &ours));
            items
        } else {
            nodes.map(Items::of_object)
        };
        if matches!(place.kind, PlaceKind::Steps | PlaceKind::Shapes) {
            contests.extend(
                [Side::Ours, Side::Theirs]
                    .into_iter()
                    .flat_map(|side| contests::additions_among_moves(&items, side)),
            );
        }
        if matches!(place.kind, PlaceKind::Anchors | PlaceKind::ById | PlaceKind::ByTime) {
            contests.extend(contests::renamed_apart(&items));
        }
        if place.kind == PlaceKind::Shape {
            contests.extend(spellings::changed_under_two_keys(nodes));
        }
        if let Some(mover) = self.mover {
            let anchors = Identity::of_member("anchors");
            let are_first_anchors = !items.of(mover).has(&anchors)
                && items
                    .of(mover.other())
                    .get(&anchors)
                    .is_some_and(|it| geometry::has_placed_anchors(it.node));
            if matches!(place.kind, PlaceKind::Anchors | PlaceKind::Shapes) {
                // This is the cause, whatever else is in doubt because of it.
                contests.splice(..0, geometry::placed_on_old_art(&items, mover));
            } else if place.is_top() && are_first_anchors {
                let message = format!("{} adds them, and {mover} moves the whole prop", mover.other());
                contests.push(Contest { items: vec![anchors], message });
            }
        }
        (items, contests)
    }

    /// Reports a point that both sides have moved, and returns its coordinates as items.
    fn contest_point(&mut self, nodes: Versions<Node<'a>>, place: &Place) -> Vec<Identity<'a>> {
        if place.kind == PlaceKind::Extent {
            return Vec::new();
        }
        let Some([ours, theirs]) = geometry::moved_apart(nodes) else {
            return Vec::new();
        };
        let before = self.conflicts.len();
        for key in ["x", "y"] {
            let values = nodes.map(|node| node.as_object().and_then(|point| point.get(key)));
            if let (Some(ours), Some(theirs)) = (values.ours, values.theirs) {
                self.value(values.base, ours, theirs, &place.member(key));
            }
        }
        if self.conflicts.len() == before {
            self.conflict(
                place,
                format!("ours moves it to {}, {}, and theirs to {}, {}", ours.x, ours.y, theirs.x, theirs.y),
            );
        }
        ["x", "y"].map(Identity::of_member).into()
    }

    fn container(
        &mut self,
        base: Option<Node<'a>>,
        ours: Node<'a>,
        theirs: Node<'a>,
        place: &Place,
    ) -> String {
        let (versions, contests) =
            self.items(Versions { base, ours: Some(ours), theirs: Some(theirs) }, place);
        let place_of = |identity: &Identity<'a>| {
            let Located { index, node } =
                [&versions.ours, &versions.theirs, &versions.base].iter().find_map(|it| it.get(identity))?;
            Some(match identity.label {
                Label::Name(key) => place.member(key),
                _ => place.element(index, id_of(node)),
            })
        };
        let mut contested = HashSet::new();
        for Contest { items, message } in contests {
            if !items.iter().any(|item| contested.contains(item)) {
                self.conflict(place_of(&items[0]).as_ref().unwrap_or(place), message);
            }
            contested.extend(items);
        }
        if let Some(base) = base {
            contested.extend(self.contest_point(Versions { base, ours, theirs }, place));
        }
        let order_matters = ours.as_array().is_some() || place.kind == PlaceKind::Anchors;
        let order = order::merged(&versions, place.kind, order_matters, self.winner);
        if let Some(conflict) = order.conflict {
            self.conflict(place, conflict);
        }

        let mut items = Vec::new();
        for identity in order.identities {
            let is_contested = contested.contains(&identity);
            let was = versions.base.get(&identity).map(|entry| entry.node);
            let Some(inner) = place_of(&identity) else { continue };
            let (side, Located { index, node }) =
                match (versions.ours.get(&identity), versions.theirs.get(&identity)) {
                    (Some(Located { index, node }), Some(their_item)) => {
                        let value = match self.winner {
                            _ if !is_contested => self.value(was, node, their_item.node, &inner),
                            Side::Theirs if !is_same(node, their_item.node) => {
                                self.assembler.replacement(node, their_item.node)
                            }
                            _ => node.raw().into(),
                        };
                        items.push(Item::Own { index, value });
                        continue;
                    }
                    (Some(entry), None) => (Side::Ours, entry),
                    (None, Some(entry)) => (Side::Theirs, entry),
                    (None, None) => continue,
                };
            let is_kept = if is_contested {
                side == self.winner
            } else {
                self.settle_one_sided(was, node, side, &inner)
            };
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
        self.conflict(place, format!("{side} changes it, and {} removes it", side.other()));
        self.winner == side
    }
}
