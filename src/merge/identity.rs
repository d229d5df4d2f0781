//! Telling which item of one version is which item of another.

use std::collections::{HashMap, HashSet};

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::place::Kind;
use crate::document::{Member, Node};

/// Pairs of changed items that may be compared in one list. Beyond that they are paired by position.
const MAX_PAIRS: usize = 250_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Label<'a> {
    /// A key or an ID.
    Name(&'a str),
    /// The place that it had in the base.
    Base(usize),
    /// The fingerprint of an item that is new.
    New(u128),
}

/// A label, and how many others with it came before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Identity<'a> {
    pub label: Label<'a>,
    repeat: usize,
}

/// The items of one version of a list or an object.
#[derive(Default)]
pub(super) struct Items<'a> {
    pub order: Vec<Identity<'a>>,
    by_identity: HashMap<Identity<'a>, (usize, Node<'a>)>,
}

impl<'a> Items<'a> {
    fn new(labelled: impl IntoIterator<Item = (Label<'a>, Node<'a>)>) -> Self {
        let (mut items, mut seen) = (Self::default(), HashMap::new());
        for (index, (label, node)) in labelled.into_iter().enumerate() {
            let count = seen.entry(label).or_insert(0);
            let identity = Identity { label, repeat: *count };
            *count += 1;
            items.order.push(identity);
            items.by_identity.insert(identity, (index, node));
        }
        items
    }

    /// An item's place and its value.
    pub fn get(&self, identity: &Identity<'a>) -> Option<(usize, Node<'a>)> {
        self.by_identity.get(identity).copied()
    }

    /// `base` is the same container in the base, if it had one.
    pub fn of(container: Option<Node<'a>>, base: Option<Node<'a>>, kind: Kind) -> Self {
        if let Some(object) = container.and_then(Node::as_object) {
            return Self::new(object.members().map(|member| (Label::Name(member.key), member.value)));
        }
        let elements =
            |list: Option<Node<'a>>| list.and_then(Node::as_array).into_iter().flatten().collect::<Vec<_>>();
        let (nodes, base) = (elements(container), elements(base));
        if kind == Kind::ById {
            let label =
                |node: Node<'a>| id_of(node).map_or_else(|| Label::New(node.fingerprint()), Label::Name);
            return Self::new(nodes.into_iter().map(|node| (label(node), node)));
        }
        let label = |(origin, node): (Option<usize>, Node<'a>)| {
            (origin.map_or_else(|| Label::New(node.fingerprint()), Label::Base), node)
        };
        Self::new(origins(&base, &nodes).into_iter().zip(nodes).map(label))
    }
}

pub(super) fn id_of(node: Node<'_>) -> Option<&str> {
    node.as_object()?.text("id")
}

/// What sort of shape, action or object something is.
pub(super) fn sort_of(node: Node<'_>) -> Option<&str> {
    let object = node.as_object()?;
    object.text("shape_type").or(object.text("type"))
}

/// For each element, its place in the base, unless it is new.
fn origins(base: &[Node<'_>], nodes: &[Node<'_>]) -> Vec<Option<usize>> {
    let [old, new] = [base, nodes].map(|list| list.iter().map(|node| node.fingerprint()).collect::<Vec<_>>());
    let (mut origins, mut taken) = (vec![None; nodes.len()], vec![false; base.len()]);
    let stretches: Vec<_> =
        capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|op| op.as_tag_tuple()).collect();
    for (_, from, to) in stretches.iter().filter(|(tag, ..)| *tag == DiffTag::Equal) {
        for (origin, index) in from.clone().zip(to.clone()) {
            origins[index] = Some(origin);
            taken[origin] = true;
        }
    }

    // Then those that moved.
    let mut left_over: HashMap<u128, Vec<usize>> = HashMap::new();
    for origin in (0..base.len()).rev().filter(|origin| !taken[*origin]) {
        left_over.entry(old[origin]).or_default().push(origin);
    }
    for (index, origin) in origins.iter_mut().enumerate().filter(|(_, origin)| origin.is_none()) {
        *origin = left_over.get_mut(&new[index]).and_then(Vec::pop);
        if let Some(origin) = *origin {
            taken[origin] = true;
        }
    }

    // Then those that changed, the most alike first, and last those that only stand in the same spot.
    let in_same_spot: Vec<(usize, usize)> = stretches
        .into_iter()
        .filter(|(tag, from, to)| *tag == DiffTag::Replace && from.len() == to.len())
        .flat_map(|(_, from, to)| from.zip(to))
        .collect();
    let unmatched: Vec<_> = (0..nodes.len()).filter(|index| origins[*index].is_none()).collect();
    let unclaimed: Vec<_> = (0..base.len()).filter(|origin| !taken[*origin]).collect();
    for (origin, index) in alike(base, &unclaimed, nodes, &unmatched).into_iter().chain(in_same_spot) {
        if origins[index].is_none() && !taken[origin] {
            origins[index] = Some(origin);
            taken[origin] = true;
        }
    }
    origins
}

/// Pairs of places whose elements are of one sort, those that share the most text first.
fn alike(
    base: &[Node<'_>],
    unclaimed: &[usize],
    nodes: &[Node<'_>],
    unmatched: &[usize],
) -> Vec<(usize, usize)> {
    if unclaimed.len() * unmatched.len() > MAX_PAIRS {
        return Vec::new();
    }
    fn members(node: Node<'_>) -> impl Iterator<Item = Member<'_>> {
        node.as_object().into_iter().flat_map(|object| object.members())
    }
    let weighed =
        |index: &usize| members(nodes[*index]).map(|it| (it.fingerprint(), it.value.raw().len())).collect();
    let candidates: Vec<Vec<_>> = unmatched.iter().map(weighed).collect();
    let mut pairs = Vec::new();
    for &origin in unclaimed {
        let had: HashSet<_> = members(base[origin]).map(Member::fingerprint).collect();
        for (&index, has) in unmatched.iter().zip(&candidates) {
            let shared: usize =
                has.iter().filter(|(member, _)| had.contains(member)).map(|(_, weight)| weight).sum();
            if shared > 0 && sort_of(base[origin]) == sort_of(nodes[index]) {
                pairs.push((std::cmp::Reverse(shared), origin.abs_diff(index), origin, index));
            }
        }
    }
    pairs.sort_unstable();
    pairs.into_iter().map(|(.., origin, index)| (origin, index)).collect()
}
