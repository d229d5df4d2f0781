//! Putting a list or an object together from items of its own and of another file, in its own layout.

use super::edit::style;
use super::layout::{Form, Layout};
use super::{Node, Span};

pub(crate) enum Item<'a> {
    /// The container's own item at a place, with the text that its value now has.
    Own { index: usize, value: String },
    /// The item at a place in a container of the other file.
    Foreign { container: Node<'a>, index: usize },
}

pub(crate) struct Assembler<'a> {
    layout: Layout<'a>,
    /// Whether the other file is laid out the same way, so that its text can be taken as it is.
    is_alike: bool,
}

impl<'a> Assembler<'a> {
    /// Takes the roots of both files.
    pub fn new(own: Node<'a>, foreign: Node<'a>) -> Self {
        let layout = Layout::of(own);
        Self { is_alike: layout == Layout::of(foreign), layout }
    }

    /// The text for a value of the other file that takes the place of one of its own.
    pub fn replacement(&self, own: Node<'a>, foreign: Node<'a>) -> String {
        if self.is_alike {
            foreign.raw().into()
        } else {
            self.layout.relaid(foreign, self.layout.form_at(own))
        }
    }

    fn foreign_item(&self, container: Node<'a>, spans: &[Span], index: usize, form: Form<'_>) -> String {
        if self.is_alike {
            return container.source()[spans[index].clone()].into();
        }
        match container.as_object() {
            Some(object) => object.members().nth(index).map(|member| self.layout.relaid_member(member, form)),
            None => container.as_array().and_then(|mut all| Some(self.layout.relaid(all.nth(index)?, form))),
        }
        .unwrap_or_default()
    }

    /// `items` are all that `own` is to have.
    pub fn container(&self, own: Node<'a>, items: &[Item<'a>]) -> String {
        let source = own.source();
        let whole = own.span();
        let spans = own.item_spans();
        let (Some(first), Some(last), false) = (spans.first(), spans.last(), items.is_empty()) else {
            return self.fresh_container(own, items);
        };
        let values: Vec<Span> = match own.as_object() {
            Some(object) => object.members().map(|member| member.value.span()).collect(),
            None => spans.clone(),
        };
        let (separator, form) = style(own, &spans, &self.layout);
        let foreign_spans = foreign_spans(items);
        let mut text = source[whole.start..first.start].to_owned();
        for (place, item) in items.iter().enumerate() {
            text += match (&items[..place], item) {
                ([], _) => "",
                ([.., Item::Own { index: before, .. }], Item::Own { index, .. }) if before + 1 == *index => {
                    &source[spans[*before].end..spans[*index].start]
                }
                _ => &separator,
            };
            match item {
                Item::Own { index, value } => {
                    text.extend([&source[spans[*index].start..values[*index].start], value])
                }
                Item::Foreign { container, index } => {
                    text += &self.foreign_item(*container, &foreign_spans, *index, form)
                }
            }
        }
        text + &source[last.end..whole.end]
    }

    /// For a container that is empty before or after.
    fn fresh_container(&self, own: Node<'a>, items: &[Item<'a>]) -> String {
        let [open, close] = if own.as_object().is_some() { ["{", "}"] } else { ["[", "]"] };
        if items.is_empty() {
            return if own.item_spans().is_empty() { own.raw().into() } else { [open, close].concat() };
        }
        let spans = foreign_spans(items);
        let newline = self.layout.newline.unwrap_or_default();
        let (outer, inner) = match self.layout.form_at(own) {
            Form::Block(outer) => {
                (format!("{newline}{outer}"), format!("{newline}{outer}{}", self.layout.indent))
            }
            Form::Inline { .. } => (String::new(), String::new()),
        };
        let form = if inner.is_empty() {
            Form::Inline { padded: false }
        } else {
            Form::Block(&inner[newline.len()..])
        };
        let texts = items.iter().filter_map(|item| match item {
            Item::Foreign { container, index } => Some(self.foreign_item(*container, &spans, *index, form)),
            Item::Own { .. } => None,
        });
        let separator = if inner.is_empty() { self.layout.comma().into() } else { format!(",{inner}") };
        format!("{open}{inner}{}{outer}{close}", texts.collect::<Vec<_>>().join(&separator))
    }
}

/// All foreign items are from one container.
fn foreign_spans(items: &[Item<'_>]) -> Vec<Span> {
    let container = |item: &Item<'_>| {
        if let Item::Foreign { container, .. } = item { Some(container.item_spans()) } else { None }
    };
    items.iter().find_map(container).unwrap_or_default()
}
