//! Where in a file's structure the cursor is.

use super::guide::Guide;
use crate::base::kind::FileKind;
use crate::json::{Member, Node, Object, Span};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::lsp) enum Focus {
    /// On the key of the value.
    Key,
    /// On the value, or after the colon where it is missing.
    Value,
    /// Inside the value, which is a list or an object, and on none of its items.
    Gap,
}

/// A value, or where one is missing.
#[derive(Clone)]
pub(in crate::lsp) struct Level<'a> {
    pub node: Node<'a>,
    /// `None` at the top, and in a list.
    pub member: Option<Member<'a>>,
    pub guide: Guide,
}

pub(in crate::lsp) struct Spot<'a> {
    pub focus: Focus,
    pub value: Level<'a>,
    /// The lists and objects around it, from the top of the file in.
    pub holders: Vec<Level<'a>>,
}

impl<'a> Level<'a> {
    fn item(&self, index: usize) -> Option<Self> {
        let node = self.node.item(index)?;
        let member = self.node.as_object().map(|object| object.member_at(index));
        let guide = member.map_or_else(|| self.guide.element(), |member| self.guide.member(member.key));
        Some(Self { node, member, guide: guide.narrowed(node) })
    }

    fn start(&self) -> usize {
        self.member.map_or(self.node.span(), Member::key_span).start
    }

    /// Whether it is a list or an object, and an offset is between its brackets.
    fn surrounds(&self, offset: usize) -> bool {
        let span = self.node.span();
        self.node.is_container()
            && span.start < offset
            && (offset < span.end || !has_closing_bracket(self.node))
    }

    /// Whether only white space stands between a colon with no value and an offset.
    fn awaits_value(&self, text: &str, offset: usize) -> bool {
        let span = self.node.span();
        span.is_empty() && text[..span.start].ends_with(':') && text[span.start..offset].trim().is_empty()
    }
}

impl<'a> Spot<'a> {
    pub(super) fn find(root: Node<'a>, kind: FileKind, text: &str, offset: usize) -> Self {
        let value = Level { node: root, member: None, guide: Guide::of(kind).narrowed(root) };
        let mut spot = Self { focus: Focus::Value, value, holders: Vec::new() };
        while spot.focus == Focus::Value && spot.value.surrounds(offset) {
            let index = spot.value.node.item_reaching(offset);
            let here = spot.value.item(index).filter(|item| item.start() <= offset);
            let before =
                || spot.value.item(index.checked_sub(1)?).filter(|item| item.awaits_value(text, offset));
            let Some(item) = here.or_else(before) else {
                spot.focus = Focus::Gap;
                break;
            };
            if item.member.is_some_and(|member| offset <= member.key_span().end) {
                spot.focus = Focus::Key;
            }
            spot.holders.push(std::mem::replace(&mut spot.value, item));
        }
        spot
    }

    /// The object that the value is a member of.
    pub fn object(&self) -> Option<Object<'a>> {
        self.holders.last()?.node.as_object()
    }

    /// What the cursor is on.
    pub fn span(&self) -> Span {
        match self.value.member {
            Some(member) if self.focus == Focus::Key => member.key_span(),
            _ => self.value.node.span(),
        }
    }
}

fn has_closing_bracket(container: Node<'_>) -> bool {
    let end = container.span().end;
    // A bracket at the very end may be that of its last item.
    container.raw().ends_with(['}', ']']) && container.item(container.item_reaching(end)).is_none()
}

/// Whether a string, as it is written, has both of its quotes.
pub(in crate::lsp) fn is_closed(written: &str) -> bool {
    let Some(inside) = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return false;
    };
    (inside.len() - inside.trim_end_matches('\\').len()).is_multiple_of(2)
}

/// The span of a string or a key, without whichever quotes it has.
pub(in crate::lsp) fn inside_quotes(text: &str, span: Span) -> Span {
    let written = &text[span.clone()];
    span.start + usize::from(written.starts_with('"'))..span.end - usize::from(is_closed(written))
}
