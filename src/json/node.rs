//! A read-only view of parsed JSON. Where a key is repeated, the last one wins, as in Godot.

use std::collections::HashMap;
use std::fmt::Write;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::tree::{Item, Kind, Span, Tree};
use crate::base::escape::excerpt;
use crate::base::words::Keyword;

/// Bytes. A pointer stops short of a longer key, which every finding below it would have to repeat.
const LONGEST_POINTER_KEY: usize = 512;
/// Above this, two whole numbers can be one `f64`.
const EXACT_WHOLE_NUMBERS: f64 = 9e15;

/// Keeps apart the fingerprints of different kinds of value that have the same bytes.
enum Seed {
    Array = 1,
    String,
    AsWritten,
    Number,
}

/// Any JSON value.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    item: &'a Item,
    tree: &'a Tree<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn root(tree: &'a Tree<'a>) -> Self {
        Self { item: tree.root(), tree }
    }

    /// The text of the whole document.
    pub(super) fn source(self) -> &'a str {
        self.tree.source
    }

    pub fn span(self) -> Span {
        self.item.span.get()
    }

    /// Its first byte, which is the bracket of a list or an object.
    pub fn opening(self) -> Span {
        let start = self.span().start;
        start..start + 1
    }

    /// The value as it is written.
    pub fn raw(self) -> &'a str {
        &self.source()[self.span()]
    }

    /// The value as it is written, on one line and short enough for a message.
    pub fn quoted(self) -> String {
        excerpt(self.raw())
    }

    pub fn is_null(self) -> bool {
        self.item.kind == Kind::Null
    }

    /// Whether it is an object or a list.
    pub fn is_container(self) -> bool {
        self.as_object().is_some() || self.as_array().is_some()
    }

    pub fn as_str(self) -> Option<&'a str> {
        let Kind::String { has_escapes } = self.item.kind else { return None };
        Some(self.tree.text(self.item.span, has_escapes))
    }

    pub fn as_bool(self) -> Option<bool> {
        if let Kind::Bool(value) = self.item.kind { Some(value) } else { None }
    }

    /// The value without its spelling. A number that is too large to hold becomes `null`.
    pub fn to_value(self) -> serde_json::Value {
        if let Some(object) = self.as_object() {
            object.members().map(|member| (member.key, member.value.to_value())).collect()
        } else if let Some(elements) = self.as_array() {
            elements.map(Self::to_value).collect()
        } else {
            let plain = || self.raw().parse().unwrap_or_else(|_| self.as_f64().into());
            self.as_str().map_or_else(plain, Into::into)
        }
    }

    /// Equal for values that mean the same, however their numbers, strings and keys are spelled and ordered.
    pub fn fingerprint(self) -> u128 {
        let of = |seed: Seed, bytes: &[u8]| xxh3_128_with_seed(bytes, seed as u64);
        if let Some(object) = self.as_object() {
            object.distinct_members().map(Member::fingerprint).fold(0, u128::wrapping_add)
        } else if let Some(elements) = self.as_array() {
            let bytes: Vec<_> = elements.flat_map(|element| element.fingerprint().to_le_bytes()).collect();
            of(Seed::Array, &bytes)
        } else if let Some(text) = self.as_str() {
            of(Seed::String, text.as_bytes())
        } else if let Some(number) = self.as_f64().filter(|number| number.abs() < EXACT_WHOLE_NUMBERS) {
            // Adding zero turns -0 into 0.
            of(Seed::Number, &(number + 0.0).to_le_bytes())
        } else {
            of(Seed::AsWritten, self.raw().as_bytes())
        }
    }

    pub fn as_keyword<K: Keyword>(self) -> Option<K> {
        self.as_str().and_then(K::parse)
    }

    /// Infinite if it is too large to hold, as `1e99999` is.
    pub fn as_f64(self) -> Option<f64> {
        if let Kind::Number(number) = self.item.kind { Some(number.get()) } else { None }
    }

    /// The numbers of an object that is exactly `{"x": …, "y": …}`, which is most of what a prop holds.
    #[inline]
    pub fn as_plain_point(self) -> Option<[f64; 2]> {
        let [x, y] = self.children() else { return None };
        let number =
            |item, key| if self.tree.has_key(item, key) { Node { item, ..self }.as_f64() } else { None };
        Some([number(x, "x")?, number(y, "y")?])
    }

    pub fn as_array(self) -> Option<impl ExactSizeIterator<Item = Node<'a>> + Clone> {
        matches!(self.item.kind, Kind::Array { .. })
            .then(|| self.children().iter().map(move |item| Node { item, ..self }))
    }

    pub fn as_object(self) -> Option<Object<'a>> {
        matches!(self.item.kind, Kind::Object { .. }).then_some(Object { node: self })
    }

    fn children(self) -> &'a [Item] {
        self.tree.children(self.item)
    }

    /// The position of the first element or member that ends at an offset or after it.
    pub fn item_reaching(self, offset: usize) -> usize {
        self.children().partition_point(|item| item.span.get().end < offset)
    }

    /// An element, or a member's value, by its position.
    pub fn item(self, index: usize) -> Option<Self> {
        self.children().get(index).map(|item| Node { item, ..self })
    }

    /// The spans of an array's elements, or of an object's members with their keys.
    pub(super) fn item_spans(self) -> Vec<Span> {
        self.children().iter().map(Item::whole_span).collect()
    }

    /// The JSON pointer of the innermost member or element that covers an offset.
    pub(super) fn pointer_to(self, offset: usize) -> String {
        let mut pointer = String::new();
        let mut node = self;
        loop {
            let index = node.children().partition_point(|item| item.span.get().end <= offset);
            let covering = node.children().get(index).filter(|item| item.whole_span().start <= offset);
            let Some(item) = covering else { return pointer };
            if let Kind::Array { .. } = node.item.kind {
                let _ = write!(pointer, "/{index}");
            } else if self.tree.key(item).len() <= LONGEST_POINTER_KEY {
                let _ = write!(pointer, "/{}", self.tree.key(item).replace('~', "~0").replace('/', "~1"));
            } else {
                return pointer;
            }
            node.item = item;
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub node: Node<'a>,
}

/// One `"key": value` of an object.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    /// Its position in the object.
    pub index: usize,
    pub key: &'a str,
    pub value: Node<'a>,
    /// The item that holds the key, which `value` may be only a part of.
    item: &'a Item,
}

impl<'a> Member<'a> {
    /// One item of its list, under its key.
    pub fn with_value(self, value: Node<'a>) -> Self {
        Self { value, ..self }
    }

    /// The key as it is written, in its quotes.
    pub(super) fn raw_key(self) -> &'a str {
        &self.value.source()[self.key_span()]
    }

    pub fn fingerprint(self) -> u128 {
        xxh3_128_with_seed(&self.value.fingerprint().to_le_bytes(), xxh3_64(self.key.as_bytes()))
    }

    /// Includes the quotes.
    pub fn key_span(self) -> Span {
        self.item.key.span.get()
    }

    /// The key in its quotes, short enough for a message.
    pub fn quoted_key(self) -> String {
        excerpt(self.raw_key())
    }
}

impl<'a> Object<'a> {
    /// In file order, repeated keys included.
    pub fn members(self) -> impl DoubleEndedIterator<Item = Member<'a>> + ExactSizeIterator {
        (0..self.node.children().len()).map(move |index| self.member_at(index))
    }

    /// In file order, without those that a later one hides.
    pub fn distinct_members(self) -> impl Iterator<Item = Member<'a>> {
        let last: HashMap<_, _> = self.members().map(|member| (member.key, member.index)).collect();
        self.members().filter(move |member| last[member.key] == member.index)
    }

    #[inline]
    pub fn member(self, key: &str) -> Option<Member<'a>> {
        let index = self.node.children().iter().rposition(|item| self.node.tree.has_key(item, key))?;
        Some(self.member_at(index))
    }

    #[inline]
    pub fn member_at(self, index: usize) -> Member<'a> {
        let item = &self.node.children()[index];
        let tree = self.node.tree;
        Member { index, key: tree.key(item), value: Node { item, tree }, item }
    }

    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.member(key).map(|member| member.value)
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.get(key)?.as_str()
    }

    /// A member that is an object.
    pub fn child(self, key: &str) -> Option<Self> {
        self.get(key)?.as_object()
    }

    /// The elements of a member that is a list. Any other member has none.
    pub fn elements(self, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.get(key).and_then(Node::as_array).into_iter().flatten()
    }

    /// The objects in a member that is a list.
    pub fn children(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.elements(key).filter_map(Node::as_object)
    }

    /// Like `get`, but `null` counts as left out.
    pub fn given(self, key: &str) -> Option<Node<'a>> {
        self.given_member(key).map(|member| member.value)
    }

    pub fn given_member(self, key: &str) -> Option<Member<'a>> {
        self.member(key).filter(|member| !member.value.is_null())
    }

    /// The opening brace: where to report something that the object lacks.
    pub fn opening(self) -> Span {
        self.node.opening()
    }
}
