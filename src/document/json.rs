//! A read-only view of parsed JSON. Where a key is repeated, the last one wins, as in Godot.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use jsonc_parser::ast::{self, Value};
use jsonc_parser::common::Ranged;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::escape::excerpt;
use super::words::{Keyword, near_miss};
use super::{Findings, rules};

/// Byte offsets into a document's text.
pub(crate) type Span = Range<usize>;

/// Bytes. A pointer stops short of a longer key, which every finding below it would have to repeat.
const LONGEST_POINTER_KEY: usize = 512;

fn span_of(node: &impl Ranged) -> Span {
    node.start()..node.end()
}

/// Any JSON value.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    value: &'a Value<'a>,
    source: &'a str,
}

impl<'a> Node<'a> {
    pub(super) fn root(value: &'a Value<'a>, source: &'a str) -> Self {
        Self { value, source }
    }

    /// The text of the whole document.
    pub(super) fn source(self) -> &'a str {
        self.source
    }

    pub fn span(self) -> Span {
        span_of(self.value)
    }

    /// The value as it is written.
    pub fn raw(self) -> &'a str {
        &self.source[self.span()]
    }

    /// The value as it is written, on one line and short enough for a message.
    pub fn quoted(self) -> String {
        excerpt(self.raw())
    }

    pub fn is_null(self) -> bool {
        matches!(self.value, Value::NullKeyword(_))
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.value.as_string_lit().map(|literal| literal.value.as_ref())
    }

    pub fn as_bool(self) -> Option<bool> {
        self.value.as_boolean_lit().map(|literal| literal.value)
    }

    /// The value without its spelling. A number that is too large to hold becomes `null`.
    pub fn to_value(self) -> serde_json::Value {
        if let Some(object) = self.as_object() {
            object.members().map(|member| (member.key, member.value.to_value())).collect()
        } else if let Some(elements) = self.as_array() {
            elements.map(Self::to_value).collect()
        } else {
            self.as_str().map_or_else(|| self.raw().parse().unwrap_or_default(), Into::into)
        }
    }

    /// Equal for values that mean the same, however their numbers, strings and keys are spelled and ordered.
    pub fn fingerprint(self) -> u128 {
        let of = |tag: u64, bytes: &[u8]| xxh3_128_with_seed(bytes, tag);
        if let Some(object) = self.as_object() {
            object.distinct_members().map(Member::fingerprint).fold(0, u128::wrapping_add)
        } else if let Some(elements) = self.as_array() {
            of(1, &elements.flat_map(|element| element.fingerprint().to_le_bytes()).collect::<Vec<_>>())
        } else if let Some(text) = self.as_str() {
            of(2, text.as_bytes())
        } else {
            // Above this, two whole numbers can be one `f64`.
            let exact = self.as_f64().filter(|number| number.abs() < 9e15);
            exact.map_or_else(|| of(3, self.raw().as_bytes()), |number| of(4, &(number + 0.0).to_le_bytes()))
        }
    }

    pub fn as_keyword<K: Keyword>(self) -> Option<K> {
        self.as_str().and_then(K::parse)
    }

    /// Infinite if it is too large to hold, as `1e99999` is.
    pub fn as_f64(self) -> Option<f64> {
        self.value.as_number_lit().and_then(|literal| literal.value.parse().ok())
    }

    pub fn as_array(self) -> Option<impl ExactSizeIterator<Item = Node<'a>> + Clone> {
        Some(self.value.as_array()?.elements.iter().map(move |value| Node { value, ..self }))
    }

    pub fn as_object(self) -> Option<Object<'a>> {
        Some(Object { node: self, members: &self.value.as_object()?.properties })
    }

    /// The spans of an array's elements, or of an object's members with their keys.
    pub(super) fn item_spans(self) -> Vec<Span> {
        match self.value {
            Value::Object(object) => object.properties.iter().map(span_of).collect(),
            Value::Array(array) => array.elements.iter().map(span_of).collect(),
            _ => Vec::new(),
        }
    }

    /// The JSON pointer of the innermost member or element that covers an offset.
    pub(super) fn pointer_to(self, offset: usize) -> String {
        fn covering<T: Ranged>(items: &[T], offset: usize) -> Option<(usize, &T)> {
            let index = items.partition_point(|item| item.end() <= offset);
            items.get(index).filter(|item| item.start() <= offset).map(|item| (index, item))
        }
        let mut pointer = String::new();
        let mut value = self.value;
        loop {
            if let Some((_, member)) = value.as_object().and_then(|it| covering(&it.properties, offset))
                && member.name.as_str().len() <= LONGEST_POINTER_KEY
            {
                let _ = write!(pointer, "/{}", member.name.as_str().replace('~', "~0").replace('/', "~1"));
                value = &member.value;
            } else if let Some((index, element)) =
                value.as_array().and_then(|it| covering(&it.elements, offset))
            {
                let _ = write!(pointer, "/{index}");
                value = element;
            } else {
                return pointer;
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub node: Node<'a>,
    members: &'a [ast::ObjectProp<'a>],
}

/// One `"key": value` of an object.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    /// Its position in the object.
    pub index: usize,
    pub key: &'a str,
    pub value: Node<'a>,
    name: &'a ast::ObjectPropName<'a>,
}

impl<'a> Member<'a> {
    /// One item of its list, under its key.
    pub fn with_value(self, value: Node<'a>) -> Self {
        Self { value, ..self }
    }

    /// The key as it is written, in its quotes.
    pub(super) fn raw_key(self) -> &'a str {
        &self.value.source[self.key_span()]
    }

    pub fn fingerprint(self) -> u128 {
        xxh3_128_with_seed(&self.value.fingerprint().to_le_bytes(), xxh3_64(self.key.as_bytes()))
    }

    /// Includes the quotes.
    pub fn key_span(self) -> Span {
        span_of(self.name)
    }

    /// The key in its quotes, short enough for a message.
    pub fn quoted_key(self) -> String {
        excerpt(self.raw_key())
    }
}

impl<'a> Object<'a> {
    /// In file order, repeated keys included.
    pub fn members(self) -> impl DoubleEndedIterator<Item = Member<'a>> + ExactSizeIterator {
        self.members.iter().enumerate().map(move |(index, member)| Member {
            index,
            key: member.name.as_str(),
            value: Node { value: &member.value, ..self.node },
            name: &member.name,
        })
    }

    /// In file order, without those that a later one hides.
    pub fn distinct_members(self) -> impl Iterator<Item = Member<'a>> {
        let last: HashMap<_, _> = self.members().map(|member| (member.key, member.index)).collect();
        self.members().filter(move |member| last[member.key] == member.index)
    }

    pub fn member(self, key: &str) -> Option<Member<'a>> {
        self.members().rfind(|member| member.key == key)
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

    /// The objects in a member that is a list.
    pub fn children(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(key).and_then(Node::as_array).into_iter().flatten().filter_map(Node::as_object)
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
        let start = self.node.span().start;
        start..start + 1
    }

    /// Reports each key that is none of `known`, and is nearly one that the object lacks.
    pub fn report_near_misses(self, known: &[&str], findings: &mut Findings) {
        for member in self.members().filter(|member| !known.contains(&member.key)) {
            self.report_near_miss(member, known, findings);
        }
    }

    pub fn report_near_miss(self, member: Member<'_>, known: &[&str], findings: &mut Findings) {
        if let Some(meant) =
            near_miss(member.key, known.iter().copied()).filter(|meant| self.get(meant).is_none())
        {
            let problem = format!("key {} is not known, and has no effect", member.quoted_key());
            let remedy = format!("write \"{meant}\" if you meant that");
            findings.push(rules::MISSPELLED_KEY.at(member.key_span(), problem, remedy));
        }
    }

    /// Reports each member that a later one with the same key hides.
    pub fn report_repeats(self, findings: &mut Findings) {
        // Most objects are so small that comparing every pair is faster than hashing.
        let small = self.members.len() <= 8;
        let mut seen = HashSet::new();
        for member in self.members().rev() {
            let later = &self.members[member.index + 1..];
            let hidden = match small {
                true => later.iter().any(|other| other.name.as_str() == member.key),
                false => !seen.insert(member.key),
            };
            if hidden {
                let problem =
                    format!("{} appears again later, and only the last counts", member.quoted_key());
                findings.push(rules::REPEATED_KEY.at(member.key_span(), problem, "remove this one"));
            }
        }
    }
}
