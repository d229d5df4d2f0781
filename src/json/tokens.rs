//! Splitting text that is half typed into the tokens of JSON. Nothing is an error.

use super::Span;

/// What may be left of the rest of a line, at the end of a string that lacks its closing quote.
const PUNCTUATION: [char; 7] = [',', '{', '}', '[', ']', ' ', '\t'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bracket {
    Curly,
    Square,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TokenKind {
    Open(Bracket),
    Close(Bracket),
    Colon,
    Comma,
    String {
        is_closed: bool,
    },
    /// A number, `true`, `false`, `null`, or anything else without quotes.
    Bare,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// How many bytes of white space its line starts with.
    pub indent: usize,
    pub starts_line: bool,
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut offset = 0;
    let mut indent = 0;
    std::iter::from_fn(move || {
        let rest = text[offset..].trim_start();
        let start = text.len() - rest.len();
        let line_start = text[offset..start].rfind(['\n', '\r']).map(|at| offset + at + 1);
        if let Some(line_start) = line_start {
            indent = start - line_start;
        }
        let (kind, length) = match rest.chars().next()? {
            '{' => (TokenKind::Open(Bracket::Curly), 1),
            '[' => (TokenKind::Open(Bracket::Square), 1),
            '}' => (TokenKind::Close(Bracket::Curly), 1),
            ']' => (TokenKind::Close(Bracket::Square), 1),
            ':' => (TokenKind::Colon, 1),
            ',' => (TokenKind::Comma, 1),
            '"' => string(rest),
            _ => {
                let ends_it = |c: char| c.is_whitespace() || "{}[]:,\"".contains(c);
                (TokenKind::Bare, rest.find(ends_it).unwrap_or(rest.len()))
            }
        };
        offset = start + length;
        Some(Token { kind, span: start..offset, indent, starts_line: line_start.is_some() })
    })
}

/// The string that `text` starts with, and its length. It never leaves its line.
fn string(text: &str) -> (TokenKind, usize) {
    let mut is_escaped = false;
    let mut end = text.len();
    for (at, c) in text.char_indices().skip(1) {
        if c == '"' && !is_escaped && !opens_another(&text[at + 1..]) {
            return (TokenKind::String { is_closed: true }, at + 1);
        }
        if matches!(c, '\n' | '\r') || (c == '"' && !is_escaped) {
            end = at;
            break;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    (TokenKind::String { is_closed: false }, text[..end].trim_end_matches(PUNCTUATION).len())
}

/// Whether the quote before `text` starts a string, since a word follows it at once.
fn opens_another(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '#' | '.'))
}
