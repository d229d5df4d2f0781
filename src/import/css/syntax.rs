//! Cutting CSS into statements and declarations.

use std::borrow::Cow;

/// `name: value`.
#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub is_important: bool,
}

impl<'a> Declaration<'a> {
    pub fn plain(name: &'a str, value: &'a str) -> Self {
        Self { name: name.trim(), value: value.trim(), is_important: false }
    }
}

/// A rule, or an at-rule.
pub(super) struct Statement<'a> {
    /// Its selectors, or its `@name` and conditions.
    pub head: &'a str,
    /// What is between its braces.
    pub body: &'a str,
}

pub(super) fn without_comments(css: &str) -> Cow<'_, str> {
    if !css.contains("/*") {
        return css.into();
    }
    let mut kept = String::new();
    let mut rest = css;
    while let Some((before, comment)) = rest.split_once("/*") {
        kept += before;
        rest = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    (kept + rest).into()
}

/// Where the first of some characters is that is outside all quotes and brackets.
fn find_outside(text: &str, wanted: &[char]) -> Option<usize> {
    let mut depth = 0_usize;
    let mut quote = None;
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            _ if quote == Some(c) => quote = None,
            _ if quote.is_some() => {}
            _ if depth == 0 && wanted.contains(&c) => return Some(at),
            '"' | '\'' => quote = Some(c),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// The text before and after the first `separator` that is outside all quotes and brackets.
pub(super) fn split_once(text: &str, separator: char) -> Option<(&str, &str)> {
    let at = find_outside(text, &[separator])?;
    Some((&text[..at], &text[at + separator.len_utf8()..]))
}

/// The parts between the `separator`s that are outside all quotes and brackets.
pub(super) fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let Some((part, after)) = split_once(rest?, separator) else { return rest.take() };
        rest = Some(after);
        Some(part)
    })
}

pub(super) fn statements(mut css: &str) -> impl Iterator<Item = Statement<'_>> {
    std::iter::from_fn(move || {
        let (head, rest) = css.split_at(find_outside(css, &['{', ';'])?);
        let (body, after) = match rest.split_at(1) {
            ("{", block) => split_once(block, '}').unwrap_or((block, "")),
            (_, after) => ("", after),
        };
        css = after;
        Some(Statement { head: head.trim(), body })
    })
}

pub(super) fn declarations(body: &str) -> impl Iterator<Item = Declaration<'_>> {
    split(body, ';').filter_map(|text| {
        let (name, value) = text.split_once(':')?;
        Some(match value.rsplit_once('!') {
            Some((value, flag)) if flag.trim().eq_ignore_ascii_case("important") => {
                Declaration { is_important: true, ..Declaration::plain(name, value) }
            }
            _ => Declaration::plain(name, value),
        })
    })
}
