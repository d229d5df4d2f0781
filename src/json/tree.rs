//! Parsed JSON as one flat list of spans into its text.
//!
//! Two parsers build it. `jiter` is several times faster but reads only strict JSON. `jsonc-parser` reads
//! the rest, such as trailing commas, and is the one whose errors users see. For text that is not JSON, there is `recovery`.

use std::collections::BTreeMap;
use std::ops::Range;

use jiter::{Jiter, Peek};
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::godot;

/// Byte offsets into a document's text.
pub(crate) type Span = Range<usize>;

/// Deeper JSON is left to `jsonc-parser`, which decides the limit.
const MAX_STRICT_DEPTH: usize = 200;
/// About how many bytes of a prop hold one value.
const BYTES_PER_ITEM: usize = 16;

/// A range in half the room. The limit on a file's size keeps it in bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ShortRange {
    start: u32,
    end: u32,
}

impl ShortRange {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn get(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// An `f64` that needs no alignment, which keeps an [`Item`] small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PackedNumber([u8; 8]);

impl PackedNumber {
    pub fn new(number: f64) -> Self {
        Self(number.to_ne_bytes())
    }

    pub fn get(self) -> f64 {
        f64::from_ne_bytes(self.0)
    }
}

/// The children of a container are a range of the tree's list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Null,
    Bool(bool),
    Number(PackedNumber),
    String { has_escapes: bool },
    Array { children: ShortRange },
    Object { children: ShortRange },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Key {
    /// With its quotes.
    pub span: ShortRange,
    pub has_escapes: bool,
}

/// One value, with its key if it is in an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Item {
    pub key: Key,
    pub span: ShortRange,
    pub kind: Kind,
}

impl Item {
    /// From the start of its key, if it has one, to the end of its value.
    pub fn whole_span(&self) -> Span {
        let first = if self.key == Key::default() { self.span } else { self.key.span };
        first.get().start..self.span.get().end
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Tree<'a> {
    pub source: &'a str,
    /// The children of each container stand together. The root is last.
    items: Vec<Item>,
    /// What each string with escapes means, by the offset of its opening quote.
    unescaped: BTreeMap<u32, String>,
}

impl<'a> Tree<'a> {
    /// `None` if the text is not strict JSON, or has more lists and objects than `max_containers`.
    pub fn of_strict_json(source: &'a str, max_containers: usize) -> Option<Self> {
        let parser = Jiter::new(source.as_bytes());
        let mut reader =
            StrictReader { builder: Builder::new(source), parser, containers_left: max_containers };
        reader.value(Key::default(), 0)?;
        reader.parser.finish().ok()?;
        Some(reader.builder.finish())
    }

    pub fn of_ast(source: &'a str, root: &Value<'_>) -> Self {
        let mut builder = Builder::new(source);
        builder.add_ast(Key::default(), root);
        builder.finish()
    }

    pub fn root(&self) -> &Item {
        self.items.last().expect("a tree has a root")
    }

    pub fn children(&self, item: &Item) -> &[Item] {
        match item.kind {
            Kind::Array { children } | Kind::Object { children } => &self.items[children.get()],
            _ => &[],
        }
    }

    /// What a string or a key means.
    #[inline]
    pub fn text(&self, quoted: ShortRange, has_escapes: bool) -> &str {
        if has_escapes {
            return &self.unescaped[&quoted.start];
        }
        &self.source[quoted.start as usize + 1..quoted.end as usize - 1]
    }

    #[inline]
    pub fn key(&self, item: &Item) -> &str {
        self.text(item.key.span, item.key.has_escapes)
    }

    /// The same as comparing with [`Self::key`], but most keys are ruled out by their length.
    #[inline]
    pub fn has_key(&self, item: &Item, wanted: &str) -> bool {
        if item.key.has_escapes {
            return self.key(item) == wanted;
        }
        let quoted = item.key.span.get();
        quoted.len() == wanted.len() + 2
            && self.source.as_bytes()[quoted.start + 1..].starts_with(wanted.as_bytes())
    }
}

pub(super) struct Builder<'a> {
    tree: Tree<'a>,
    /// The children so far of each container that is still open.
    pending: Vec<Item>,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str) -> Self {
        let items = Vec::with_capacity(source.len() / BYTES_PER_ITEM);
        Self { tree: Tree { source, items, unescaped: BTreeMap::new() }, pending: Vec::with_capacity(64) }
    }

    #[inline]
    pub fn add(&mut self, key: Key, span: Span, kind: Kind) {
        self.pending.push(Item { key, span: ShortRange::new(span), kind });
    }

    /// Ends a container, whose children are the pending items from `first_child` on, and says where they now are.
    #[inline]
    pub fn close(&mut self, first_child: usize) -> ShortRange {
        let start = self.tree.items.len();
        self.tree.items.extend_from_slice(&self.pending[first_child..]);
        self.pending.truncate(first_child);
        ShortRange::new(start..self.tree.items.len())
    }

    /// What [`Self::close`] must be given for a container that starts now.
    pub fn pending_count(&self) -> usize {
        self.pending.len()
    }

    /// Keeps the meaning of the string that starts at an offset.
    pub fn keep(&mut self, start: usize, meaning: String) {
        self.tree.unescaped.insert(start as u32, meaning);
    }

    /// Keeps the meaning of a string if it is not what stands between its quotes, and says whether it did.
    fn keep_if_escaped(&mut self, quoted: Span, meaning: &str) -> bool {
        let has_escapes = has_escapes(&quoted, meaning.len());
        if has_escapes {
            self.keep(quoted.start, meaning.into());
        }
        has_escapes
    }

    /// Like [`Self::keep_if_escaped`], for a string that the parser may have seen masked.
    fn keep_lenient(&mut self, quoted: Span, parsed: &str) -> bool {
        let unmasked = godot::string_with_vertical_tab(&self.tree.source[quoted.clone()]);
        self.keep_if_escaped(quoted, unmasked.as_deref().unwrap_or(parsed))
    }

    fn add_ast(&mut self, key: Key, value: &Value<'_>) {
        let span = value.start()..value.end();
        let first_child = self.pending.len();
        let kind = match value {
            Value::NullKeyword(_) => Kind::Null,
            Value::BooleanLit(literal) => Kind::Bool(literal.value),
            Value::NumberLit(_) => self.tree.source[span.clone()]
                .parse()
                .map_or(Kind::Null, |number| Kind::Number(PackedNumber::new(number))),
            Value::StringLit(literal) => {
                Kind::String { has_escapes: self.keep_lenient(span.clone(), &literal.value) }
            }
            Value::Array(array) => {
                for element in &array.elements {
                    self.add_ast(Key::default(), element);
                }
                Kind::Array { children: self.close(first_child) }
            }
            Value::Object(object) => {
                for member in &object.properties {
                    let quoted = member.name.start()..member.name.end();
                    let has_escapes = self.keep_lenient(quoted.clone(), member.name.as_str());
                    self.add_ast(Key { span: ShortRange::new(quoted), has_escapes }, &member.value);
                }
                Kind::Object { children: self.close(first_child) }
            }
        };
        self.add(key, span, kind);
    }

    pub fn finish(mut self) -> Tree<'a> {
        self.tree.items.append(&mut self.pending);
        self.tree
    }
}

/// Every escape is longer than what it means.
fn has_escapes(quoted: &Span, meaning_length: usize) -> bool {
    quoted.len() != meaning_length + 2
}

/// Each method returns `None` for text that it leaves to the other parser.
struct StrictReader<'a> {
    builder: Builder<'a>,
    parser: Jiter<'a>,
    containers_left: usize,
}

impl StrictReader<'_> {
    #[inline(always)]
    fn value(&mut self, key: Key, depth: usize) -> Option<()> {
        let next = self.parser.peek().ok()?;
        let start = self.parser.current_index();
        let kind = match next {
            Peek::Null => self.parser.known_null().map(|()| Kind::Null).ok()?,
            Peek::True | Peek::False => Kind::Bool(self.parser.known_bool(next).ok()?),
            Peek::String => {
                let length = self.parser.known_str().ok()?.len();
                Kind::String { has_escapes: self.unescape(start..self.parser.current_index(), length)? }
            }
            Peek::Array => Kind::Array { children: self.elements(depth + 1)? },
            Peek::Object => Kind::Object { children: self.members(depth + 1)? },
            _ => Kind::Number(PackedNumber::new(self.parser.known_float(next).ok()?)),
        };
        self.builder.add(key, start..self.parser.current_index(), kind);
        Some(())
    }

    fn enter_container(&mut self, depth: usize) -> Option<()> {
        self.containers_left = self.containers_left.checked_sub(1)?;
        (depth <= MAX_STRICT_DEPTH).then_some(())
    }

    fn elements(&mut self, depth: usize) -> Option<ShortRange> {
        self.enter_container(depth)?;
        let first_child = self.builder.pending.len();
        let mut next = self.parser.known_array().ok()?;
        while next.is_some() {
            self.value(Key::default(), depth)?;
            next = self.parser.array_step().ok()?;
        }
        Some(self.builder.close(first_child))
    }

    fn members(&mut self, depth: usize) -> Option<ShortRange> {
        self.enter_container(depth)?;
        let first_child = self.builder.pending.len();
        let mut before_key = self.parser.current_index();
        let mut key_length = self.parser.known_object().ok()?.map(str::len);
        while let Some(length) = key_length {
            // The parser has passed a brace or a comma, the key and its colon.
            let passed = self.parser.slice_to_current(before_key);
            let closing = passed.iter().rposition(|byte| *byte == b'"')?;
            let is_bare_quote = |pair: &[u8]| pair[0] != b'\\' && pair[1] == b'"';
            let opening = passed[..closing].windows(2).rposition(is_bare_quote)? + 1;
            let quoted = before_key + opening..before_key + closing + 1;
            let has_escapes = self.unescape(quoted.clone(), length)?;
            self.value(Key { span: ShortRange::new(quoted), has_escapes }, depth)?;
            before_key = self.parser.current_index();
            key_length = self.parser.next_key().ok()?.map(str::len);
        }
        Some(self.builder.close(first_child))
    }

    /// Reads a string again if it has escapes, and says whether it has.
    #[inline]
    fn unescape(&mut self, quoted: Span, meaning_length: usize) -> Option<bool> {
        if !has_escapes(&quoted, meaning_length) {
            return Some(false);
        }
        let mut parser = Jiter::new(&self.builder.tree.source.as_bytes()[quoted.clone()]);
        Some(self.builder.keep_if_escaped(quoted, parser.next_str().ok()?))
    }
}
