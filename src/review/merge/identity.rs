//! Telling which item of one version is which item of another.

use std::collections::HashMap;

use super::pairing::{Element, Pairing};
use super::place::PlaceKind;
use super::sides::Versions;
use crate::json::Node;
use crate::model::scene::start;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Label<'a> {
    /// The key of a member.
    Name(&'a str),
    /// The index that an element had in the base.
    Base(usize),
    /// The ID or the time of a new element.
    NewKey(u128),
    /// Any other new element. In a queue, the same action added at two spots is two actions.
    New { fingerprint: u128, after: Option<usize> },
}

/// A label, and how many others with it came before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Identity<'a> {
    pub label: Label<'a>,
    repeat: usize,
}

impl<'a> Identity<'a> {
    pub fn of_member(key: &'a str) -> Self {
        Self { label: Label::Name(key), repeat: 0 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Located<'a> {
    /// In its list or object.
    pub index: usize,
    pub node: Node<'a>,
}

/// The items of one version of a list or an object.
#[derive(Default)]
pub(super) struct Items<'a> {
    pub order: Vec<Identity<'a>>,
    by_identity: HashMap<Identity<'a>, Located<'a>>,
}

impl<'a> Items<'a> {
    fn new(labelled: impl IntoIterator<Item = (Label<'a>, Node<'a>)>) -> Self {
        let mut items = Self::default();
        let mut seen = HashMap::new();
        for (index, (label, node)) in labelled.into_iter().enumerate() {
            let count = seen.entry(label).or_insert(0);
            let identity = Identity { label, repeat: *count };
            *count += 1;
            items.order.push(identity);
            items.by_identity.insert(identity, Located { index, node });
        }
        items
    }

    pub fn has(&self, identity: &Identity<'a>) -> bool {
        self.by_identity.contains_key(identity)
    }

    pub fn get(&self, identity: &Identity<'a>) -> Option<Located<'a>> {
        self.by_identity.get(identity).copied()
    }

    pub fn of_object(object: Option<Node<'a>>) -> Self {
        let members = object.and_then(Node::as_object).into_iter().flat_map(|object| object.members());
        Self::new(members.map(|member| (Label::Name(member.key), member.value)))
    }

    pub fn of_lists(
        lists: &Versions<Vec<Element<'a>>>,
        [ours, theirs]: [&Pairing<'_>; 2],
        kind: PlaceKind,
    ) -> Versions<Self> {
        let of_side = |elements: &[Element<'a>], pairing: &Pairing<'_>| {
            let mut after = None;
            Self::new(elements.iter().zip(&pairing.origins).map(
                |(&Element { node, fingerprint, key }, origin)| {
                    let Some(origin) = *origin else {
                        return (key.map_or(Label::New { fingerprint, after }, Label::NewKey), node);
                    };
                    if kind == PlaceKind::Steps
                        && ours.fates[origin].is_some()
                        && theirs.fates[origin].is_some()
                    {
                        after = Some(origin);
                    }
                    (Label::Base(origin), node)
                },
            ))
        };
        Versions {
            base: Self::new(
                lists.base.iter().enumerate().map(|(index, element)| (Label::Base(index), element.node)),
            ),
            ours: of_side(&lists.ours, ours),
            theirs: of_side(&lists.theirs, theirs),
        }
    }
}

pub(super) fn id_of(node: Node<'_>) -> Option<&str> {
    node.as_object()?.text("id")
}

/// A key that several elements have tells none of them apart.
pub(super) fn elements(list: Option<Node<'_>>, kind: PlaceKind) -> Vec<Element<'_>> {
    let element = |node| {
        let key = match kind {
            PlaceKind::ById | PlaceKind::Anchors => {
                Node::as_object(node).and_then(|it| it.get("id")).map(Node::fingerprint)
            }
            PlaceKind::ByTime => start::written_key(node),
            _ => None,
        };
        Element { node, fingerprint: Node::fingerprint(node), key }
    };
    let mut elements: Vec<_> = list.and_then(Node::as_array).into_iter().flatten().map(element).collect();
    let mut counts = HashMap::new();
    for key in elements.iter().filter_map(|element| element.key) {
        *counts.entry(key).or_insert(0) += 1;
    }
    for element in &mut elements {
        element.key = element.key.filter(|key| counts[key] == 1);
    }
    elements
}
