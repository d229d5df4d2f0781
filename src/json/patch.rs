//! An edit as a value: byte splices that can be applied and inverted.

use super::Span;

/// Replacements that don't overlap, in text order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Patch(Vec<(Span, String)>);

impl Patch {
    pub fn new(mut splices: Vec<(Span, String)>) -> Self {
        splices.sort_by_key(|(span, _)| (span.start, span.end));
        Self(splices)
    }

    pub fn splice(span: Span, text: String) -> Self {
        Self(vec![(span, text)])
    }

    /// Puts a quoted string in place of each span. JSON and TOML both read it.
    pub fn of_strings(strings: impl IntoIterator<Item = (Span, String)>) -> Self {
        let quoted = |(span, text)| (span, serde_json::Value::String(text).to_string());
        Self::new(strings.into_iter().map(quoted).collect())
    }

    /// The one splice that turns one text into another.
    pub fn between(old: &str, new: &str) -> Self {
        if old == new {
            return Self::default();
        }
        let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
        let shared_end =
            old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
        let end = old.ceil_char_boundary(old.len() - shared_end);
        let new_end = new.len() - (old.len() - end);
        Self(vec![(start..end, new[start..new_end].to_owned())])
    }

    pub fn splices(&self) -> &[(Span, String)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The new text, and the patch that turns it back into `text`.
    pub(super) fn apply(&self, text: &str) -> (String, Patch) {
        let mut result = String::with_capacity(text.len());
        let mut inverse = Vec::new();
        let mut copied = 0;
        for (span, replacement) in &self.0 {
            result.push_str(&text[copied..span.start]);
            inverse.push((result.len()..result.len() + replacement.len(), text[span.clone()].to_owned()));
            result.push_str(replacement);
            copied = span.end;
        }
        result.push_str(&text[copied..]);
        (result, Patch(inverse))
    }
}
