//! How a file lays out its JSON, and writing new values the same way.

use serde_json::Value;

use super::Node;

/// Bytes searched backwards for the start of a line. A longer line has no layout worth copying.
const LONGEST_LINE: usize = 1024;

/// The habits of one file, taken from its top-level object.
#[derive(PartialEq)]
pub(super) struct Layout<'a> {
    /// `None` if the top-level object is written on one line.
    pub newline: Option<&'static str>,
    pub indent: &'a str,
    pub colon: &'a str,
    /// Whether keys are in alphabetical order, as Godot writes them.
    pub sorted: bool,
}

/// How to write one new value.
#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    /// On one line, with or without spaces inside the braces.
    Inline { padded: bool },
    /// One item a line, starting on a line that has this indentation.
    Block(&'a str),
}

/// The indentation that whitespace between two tokens ends with, if it holds a line break.
pub(super) fn indentation(gap: &str) -> Option<&str> {
    let line = &gap[gap.rfind(['\n', '\r'])? + 1..];
    Some(&line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
}

impl<'a> Layout<'a> {
    pub const NEW: Self = Self { newline: Some("\n"), indent: "  ", colon: ": ", sorted: false };

    pub fn of(root: Node<'a>) -> Self {
        let text = root.source();
        let mut layout = Self { newline: None, indent: "", colon: ": ", sorted: false };
        let Some(object) = root.as_object() else { return layout };
        let (Some(first), Some(last)) = (object.members().next(), object.members().next_back()) else {
            return layout;
        };
        let colon = &text[first.key_span().end..first.value.span().start];
        if indentation(colon).is_none() && colon.len() <= 3 {
            layout.colon = colon;
        }
        // A file may keep its first key on the line of the brace and still be indented.
        for member in [last, first] {
            let before = &text[..member.key_span().start];
            let gap = &before[before.trim_end().len()..];
            if let Some(indent) = indentation(gap) {
                layout.indent = indent;
                layout.newline = ["\r\n", "\n", "\r"].into_iter().find(|end| gap.contains(end));
            }
        }
        layout.sorted = object.members().len() > 2 && object.members().map(|member| member.key).is_sorted();
        layout
    }

    /// The form for a value that replaces or fills `node`.
    pub fn form_at(&self, node: Node<'a>) -> Form<'a> {
        let text = node.source();
        let start = node.span().start;
        match indentation(&text[text.floor_char_boundary(start.saturating_sub(LONGEST_LINE))..start]) {
            Some(indent) if self.newline.is_some() => Form::Block(indent),
            _ => Form::Inline { padded: false },
        }
    }

    /// What stands between two items on one line.
    pub fn comma(&self) -> &'static str {
        if self.colon.ends_with(' ') { ", " } else { "," }
    }

    /// Whether items with these keys are a point that stays on one line. People keep it so, and Godot doesn't.
    pub fn is_inline_point<'k>(&self, mut keys: impl ExactSizeIterator<Item = Option<&'k str>>) -> bool {
        !self.sorted && keys.len() == 2 && keys.any(|key| key == Some("x"))
    }

    /// A member if there is a key, and otherwise an element or a bare value.
    pub fn item(&self, key: Option<&str>, value: &Value, form: Form<'_>) -> String {
        written(|out| self.write_item(out, key, value, form))
    }

    /// An array or object, as `brackets` says.
    pub fn container(&self, brackets: &str, items: Vec<(Option<&str>, &Value)>, form: Form<'_>) -> String {
        written(|out| self.write_container(out, brackets, items, form))
    }

    fn write_item(&self, out: &mut Vec<u8>, key: Option<&str>, value: &Value, form: Form<'_>) {
        if let Some(key) = key {
            let _ = serde_json::to_writer(&mut *out, key);
            out.extend(self.colon.bytes());
        }
        match value {
            Value::Array(elements) => {
                self.write_container(out, "[]", elements.iter().map(|it| (None, it)).collect(), form)
            }
            Value::Object(members) => {
                let mut items: Vec<_> = members.iter().map(|(key, it)| (Some(key.as_str()), it)).collect();
                if self.sorted {
                    items.sort_by_key(|(key, _)| *key);
                }
                let is_point = self.is_inline_point(items.iter().map(|(key, _)| *key));
                let form = if is_point { Form::Inline { padded: false } } else { form };
                self.write_container(out, "{}", items, form)
            }
            scalar => _ = serde_json::to_writer(out, scalar),
        }
    }

    fn write_container(
        &self,
        out: &mut Vec<u8>,
        brackets: &str,
        items: Vec<(Option<&str>, &Value)>,
        form: Form<'_>,
    ) {
        let (open, close) = brackets.split_at(1);
        let newline = self.newline.unwrap_or("\n");
        let inner;
        let (before, between, after, form) = match form {
            Form::Inline { padded } => {
                let pad = if padded { " " } else { "" };
                ([pad, ""], [self.comma(), "", ""], [pad, ""], form)
            }
            Form::Block(outer) => {
                inner = format!("{outer}{}", self.indent);
                ([newline, &inner], [",", newline, &inner], [newline, outer], Form::Block(&inner))
            }
        };
        let put =
            |out: &mut Vec<u8>, parts: &[&str]| parts.iter().for_each(|part| out.extend(part.as_bytes()));
        put(out, &[open]);
        for (index, (key, value)) in items.iter().enumerate() {
            put(out, if index == 0 { &before } else { &between });
            self.write_item(out, *key, value, form);
        }
        put(out, if items.is_empty() { &[] } else { &after });
        put(out, &[close]);
    }
}

fn written(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes);
    String::from_utf8(bytes).expect("only text was written")
}
