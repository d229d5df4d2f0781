//! Telling which item of one version is which item of another.

use std::cmp::Reverse;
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
    /// The index that it had in the base.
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

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// In its list or object.
    pub index: usize,
    pub node: Node<'a>,
}

/// The items of one version of a list or an object.
#[derive(Default)]
pub(super) struct Items<'a> {
    pub order: Vec<Identity<'a>>,
    by_identity: HashMap<Identity<'a>, Entry<'a>>,
}

impl<'a> Items<'a> {
    fn new(labelled: impl IntoIterator<Item = (Label<'a>, Node<'a>)>) -> Self {
        let (mut items, mut seen) = (Self::default(), HashMap::new());
        for (index, (label, node)) in labelled.into_iter().enumerate() {
            let count = seen.entry(label).or_insert(0);
            let identity = Identity { label, repeat: *count };
            *count += 1;
            items.order.push(identity);
            items.by_identity.insert(identity, Entry { index, node });
        }
        items
    }

    pub fn has(&self, identity: &Identity<'a>) -> bool {
        self.by_identity.contains_key(identity)
    }

    pub fn get(&self, identity: &Identity<'a>) -> Option<Entry<'a>> {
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

/// An element of the base, and the element of a side that it may have become.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    origin: usize,
    index: usize,
}

/// Which elements of a side have been paired with which of the base so far.
struct Matching {
    /// For each element of the side, its index in the base.
    origins: Vec<Option<usize>>,
    /// For each element of the base.
    is_taken: Vec<bool>,
}

impl Matching {
    /// Does nothing if either element is paired already.
    fn offer(&mut self, Pair { origin, index }: Pair) {
        if self.origins[index].is_none() && !self.is_taken[origin] {
            self.origins[index] = Some(origin);
            self.is_taken[origin] = true;
        }
    }

    fn unpaired_in_base(&self) -> Vec<usize> {
        (0..self.is_taken.len()).filter(|origin| !self.is_taken[*origin]).collect()
    }

    fn unpaired_in_side(&self) -> Vec<usize> {
        (0..self.origins.len()).filter(|index| self.origins[*index].is_none()).collect()
    }
}

/// For each element, its index in the base, unless it is new.
fn origins(base: &[Node<'_>], nodes: &[Node<'_>]) -> Vec<Option<usize>> {
    let [old, new] = [base, nodes].map(|list| list.iter().map(|node| node.fingerprint()).collect::<Vec<_>>());
    let mut matching = Matching { origins: vec![None; nodes.len()], is_taken: vec![false; base.len()] };

    // First the elements that are unchanged and in the same order.
    let mut replaced_in_place = Vec::new();
    for op in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, from, to) = op.as_tag_tuple();
        let is_one_for_one = from.len() == to.len();
        for pair in from.zip(to).map(|(origin, index)| Pair { origin, index }) {
            match tag {
                DiffTag::Equal => matching.offer(pair),
                DiffTag::Replace if is_one_for_one => replaced_in_place.push(pair),
                _ => {}
            }
        }
    }

    // Then those that moved.
    let mut left_over: HashMap<u128, Vec<usize>> = HashMap::new();
    for origin in matching.unpaired_in_base().into_iter().rev() {
        left_over.entry(old[origin]).or_default().push(origin);
    }
    for index in matching.unpaired_in_side() {
        if let Some(origin) = left_over.get_mut(&new[index]).and_then(Vec::pop) {
            matching.offer(Pair { origin, index });
        }
    }

    // Then those that changed, the most alike first, and last those that only stand in the same spot.
    for pair in alike(base, nodes, &matching).into_iter().chain(replaced_in_place) {
        matching.offer(pair);
    }
    matching.origins
}

fn members(node: Node<'_>) -> impl Iterator<Item = Member<'_>> {
    node.as_object().into_iter().flat_map(|object| object.members())
}

/// The unpaired elements that are of one sort and have members in common. Those that share the most text come
/// first, and of those the ones that moved least.
fn alike(base: &[Node<'_>], nodes: &[Node<'_>], matching: &Matching) -> Vec<Pair> {
    let (in_base, in_side) = (matching.unpaired_in_base(), matching.unpaired_in_side());
    if in_base.len() * in_side.len() > MAX_PAIRS {
        return Vec::new();
    }
    let sized_members =
        |index: &usize| members(nodes[*index]).map(|it| (it.fingerprint(), it.value.raw().len())).collect();
    let candidates: Vec<Vec<_>> = in_side.iter().map(sized_members).collect();
    let mut ranked = Vec::new();
    for origin in in_base {
        let had: HashSet<_> = members(base[origin]).map(Member::fingerprint).collect();
        for (&index, has) in in_side.iter().zip(&candidates) {
            let shared_bytes: usize =
                has.iter().filter(|(member, _)| had.contains(member)).map(|(_, bytes)| bytes).sum();
            if shared_bytes > 0 && sort_of(base[origin]) == sort_of(nodes[index]) {
                ranked.push((Reverse(shared_bytes), origin.abs_diff(index), Pair { origin, index }));
            }
        }
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., pair)| pair).collect()
}
