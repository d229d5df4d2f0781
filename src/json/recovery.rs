//! Reading the structure of text that is half typed, and so is not JSON.
//!
//! Commas and colons may be left out. A value that is missing, or is a word without quotes, reads as `null`. Brackets
//! are believed as long as they add up. For each one that is lacking, the indentation says where it belongs.

use std::iter::Peekable;

use super::tokens::{Bracket, Token, TokenKind, tokens};
use super::tree::{Builder, Key, Kind, PackedNumber, ShortRange, Tree};
use super::{Span, limits};

/// Brackets that are nested deeper are passed over.
const MAX_DEPTH: usize = 200;
/// The rest of a text with more tokens is passed over.
const MAX_TOKENS: usize = 16 * limits::CONTAINERS;

pub(super) fn parse(text: &str) -> Tree<'_> {
    let mut unclosed = Unclosed::default();
    for token in tokens(text) {
        match token.kind {
            TokenKind::Open(bracket) => *unclosed.of(bracket) += 1,
            TokenKind::Close(bracket) => *unclosed.of(bracket) -= 1,
            _ => {}
        }
    }
    let mut rest = tokens(text).take(MAX_TOKENS).peekable();
    let mut parser =
        Parser { text, next: rest.next(), rest, unclosed, open: Vec::new(), builder: Builder::new(text) };
    parser.root();
    parser.builder.finish()
}

/// How many closing brackets are lacking. It is negative if opening ones are.
#[derive(Default)]
struct Unclosed {
    curly: isize,
    square: isize,
}

impl Unclosed {
    fn of(&mut self, bracket: Bracket) -> &mut isize {
        match bracket {
            Bracket::Curly => &mut self.curly,
            Bracket::Square => &mut self.square,
        }
    }
}

/// A list or an object that is being read.
#[derive(Clone, Copy)]
struct Container {
    bracket: Bracket,
    /// That of the line where it starts.
    indent: usize,
}

/// What the next token is to the innermost container.
enum Turn {
    Item,
    Stray,
    Closes,
    /// The container has ended before it, with no closing bracket.
    Outside,
}

struct Parser<'a, Rest: Iterator<Item = Token>> {
    text: &'a str,
    next: Option<Token>,
    rest: Peekable<Rest>,
    unclosed: Unclosed,
    /// From the outermost in.
    open: Vec<Container>,
    builder: Builder<'a>,
}

impl<Rest: Iterator<Item = Token>> Parser<'_, Rest> {
    fn take(&mut self) -> Option<Token> {
        std::mem::replace(&mut self.next, self.rest.next())
    }

    fn next_is(&self, kind: TokenKind) -> bool {
        self.next.as_ref().is_some_and(|token| token.kind == kind)
    }

    fn next_is_key(&mut self) -> bool {
        let is_word = |token: &Token| matches!(token.kind, TokenKind::String { .. } | TokenKind::Bare);
        self.next.as_ref().is_some_and(is_word)
            && self.rest.peek().is_some_and(|it| it.kind == TokenKind::Colon)
    }

    fn root(&mut self) {
        while let Some(token) = self.next.clone() {
            if matches!(token.kind, TokenKind::Open(_)) || self.next_is_key() {
                return self.value(Key::default(), token);
            }
            self.take();
        }
        self.builder.add(Key::default(), 0..0, Kind::Null);
    }

    /// Reads the value that starts with `token`, which is the next. A key starts an object that lacks its brace.
    fn value(&mut self, key: Key, token: Token) {
        if self.next_is_key() {
            self.unclosed.curly += 1;
            let indent = self.open.last().map_or(0, |outer| outer.indent);
            return self.container(key, token.span.start, Container { bracket: Bracket::Curly, indent });
        }
        self.take();
        let kind = match (token.kind, &self.text[token.span.clone()]) {
            (TokenKind::Open(bracket), _) => {
                return self.container(key, token.span.start, Container { bracket, indent: token.indent });
            }
            (TokenKind::String { .. }, _) => Kind::String { has_escapes: self.keep_meaning(&token) },
            (_, "true") => Kind::Bool(true),
            (_, "false") => Kind::Bool(false),
            (_, bare) => {
                serde_json::from_str(bare).map_or(Kind::Null, |it| Kind::Number(PackedNumber::new(it)))
            }
        };
        self.builder.add(key, token.span, kind);
    }

    /// Says whether a string or a key means anything but what stands between two quotes.
    fn keep_meaning(&mut self, token: &Token) -> bool {
        let written = &self.text[token.span.clone()];
        let inside = match token.kind {
            TokenKind::String { is_closed: true } if !written.contains('\\') => return false,
            TokenKind::String { is_closed: true } => &written[1..written.len() - 1],
            TokenKind::String { is_closed: false } => &written[1..],
            _ => written,
        };
        let meaning = serde_json::from_str(&format!("\"{inside}\"")).unwrap_or_else(|_| inside.to_owned());
        self.builder.keep(token.span.start, meaning);
        true
    }

    /// One that lacks its closing bracket reaches up to whatever comes next.
    fn container(&mut self, key: Key, start: usize, container: Container) {
        let first_child = self.builder.pending_count();
        self.open.push(container);
        let end = loop {
            let Some(token) = self.next.clone() else { break self.text.len() };
            let has_items = self.builder.pending_count() > first_child;
            // One that lacks its opening bracket starts with an item, so that every container takes a token.
            let turn =
                if token.span.start == start { Turn::Item } else { self.turn(container, &token, has_items) };
            match turn {
                Turn::Item if container.bracket == Bracket::Curly => self.member(token),
                Turn::Item => self.value(Key::default(), token),
                Turn::Stray => _ = self.take(),
                Turn::Closes => {
                    self.take();
                    break token.span.end;
                }
                Turn::Outside => {
                    *self.unclosed.of(container.bracket) -= 1;
                    break token.span.start;
                }
            }
        };
        self.open.pop();
        let children = self.builder.close(first_child);
        let kind = match container.bracket {
            Bracket::Curly => Kind::Object { children },
            Bracket::Square => Kind::Array { children },
        };
        self.builder.add(key, start..end, kind);
    }

    fn turn(&mut self, container: Container, token: &Token, has_items: bool) -> Turn {
        let is_root = self.open.len() == 1;
        let is_outdented = match token.kind {
            TokenKind::Close(_) => token.indent < container.indent,
            _ => token.indent <= container.indent,
        };
        let lacks_closing = *self.unclosed.of(container.bracket) > 0;
        // In a file with no indentation, every line would seem to be outside.
        if token.starts_line && is_outdented && lacks_closing && !is_root && container.indent > 0 {
            return Turn::Outside;
        }
        match token.kind {
            TokenKind::Close(bracket) => self.closing(container, bracket, token),
            TokenKind::Comma | TokenKind::Colon => Turn::Stray,
            _ if self.open.len() >= MAX_DEPTH => Turn::Stray,
            TokenKind::Open(_) if container.bracket == Bracket::Square => Turn::Item,
            // No key is a list or an object, so this is the next item of a list.
            TokenKind::Open(_) if self.is_inside(Bracket::Square) && (has_items || lacks_closing) => {
                Turn::Outside
            }
            TokenKind::Open(bracket) => {
                *self.unclosed.of(bracket) -= 1;
                Turn::Stray
            }
            _ if container.bracket == Bracket::Square && lacks_closing && !is_root && self.next_is_key() => {
                Turn::Outside
            }
            _ => Turn::Item,
        }
    }

    fn closing(&mut self, container: Container, bracket: Bracket, token: &Token) -> Turn {
        let is_spare = *self.unclosed.of(bracket) < 0;
        let is_too_deep =
            if token.starts_line { token.indent > container.indent } else { self.open.len() == 1 };
        if bracket == container.bracket && !(is_spare && is_too_deep) {
            return Turn::Closes;
        }
        if !is_spare && self.is_inside(bracket) {
            return Turn::Outside;
        }
        *self.unclosed.of(bracket) += 1;
        Turn::Stray
    }

    /// Whether there is such a container around the innermost one.
    fn is_inside(&self, bracket: Bracket) -> bool {
        self.open.iter().rev().skip(1).any(|outer| outer.bracket == bracket)
    }

    /// Whether a token is on a line of its own, outside an innermost object that lacks its closing bracket.
    fn has_left_object(&self, token: &Token) -> bool {
        let is_outdented = self.open[1..].last().is_some_and(|object| token.indent <= object.indent);
        token.starts_line && is_outdented && self.unclosed.curly > 0
    }

    /// Reads the member whose key is `name`, the next token.
    fn member(&mut self, name: Token) {
        self.take();
        let key = Key { span: ShortRange::new(name.span.clone()), has_escapes: self.keep_meaning(&name) };
        let colon = if self.next_is(TokenKind::Colon) { self.take() } else { None };
        let gap = colon.as_ref().unwrap_or(&name).span.end;
        let missing: Span = gap..gap;
        let Some(token) = self.next.clone() else { return self.builder.add(key, missing, Kind::Null) };
        let is_value = match token.kind {
            TokenKind::Close(_) | TokenKind::Comma | TokenKind::Colon => false,
            _ if self.open.len() >= MAX_DEPTH => false,
            TokenKind::Open(_) if self.has_left_object(&token) => false,
            _ if self.next_is_key() => colon.is_some() && self.unclosed.curly < 0,
            _ => colon.is_some() || !token.starts_line,
        };
        if !is_value {
            self.builder.add(key, missing, Kind::Null);
        } else if token.kind == TokenKind::Open(Bracket::Curly)
            && token.starts_line
            && self.unclosed.square < 0
        {
            self.unclosed.square += 1;
            self.container(
                key,
                token.span.start,
                Container { bracket: Bracket::Square, indent: name.indent },
            );
        } else {
            self.value(key, token);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::json::Document;

    fn recovered(text: &str) -> Value {
        Document::new(text).read_as_typed(|root| root.to_value())
    }

    #[test]
    fn what_is_half_typed_keeps_its_neighbours() {
        for (text, expected) in [
            (r#"{"a": 1 "b": [2 3]}"#, json!({"a": 1, "b": [2, 3]})),
            (r#"{"a": , "b" 2, "c"}"#, json!({"a": null, "b": 2, "c": null})),
            (r#"{"a": "wal, "b": 2}"#, json!({"a": "wal", "b": 2})),
            (r#"{"ty "b": 2}"#, json!({"ty": null, "b": 2})),
            ("{\"a\": {\"b\": \"x\\ny}\n}", json!({"a": {"b": "x\ny"}})),
            ("{\n  \"a\":\n  \"b\": tru\n}", json!({"a": null, "b": null})),
            (r#"[{"a": 1, {"a": 2}]"#, json!([{"a": 1}, {"a": 2}])),
            (r#"{"a": [1, "b": 2}"#, json!({"a": [1], "b": 2})),
            (r#"{"a": [{"b": [{"#, json!({"a": [{"b": [{}]}]})),
            ("{\n  \"a\": [\n  \"b\": 1}\n  ]\n}", json!({"a": [{"b": 1}]})),
            ("", Value::Null),
        ] {
            assert_eq!(recovered(text), expected, "{text}");
        }
    }

    #[test]
    fn a_laid_out_scene_survives_the_loss_of_any_comma_or_closing_bracket() {
        let sample = Document::new(include_str!("../../scenes/hammer_time.scene"));
        let text = format!("{:#}", sample.to_value().unwrap());
        let mut tried = 0;
        for (at, _) in text.match_indices([',', '}', ']']) {
            let broken = format!("{}{}", &text[..at], &text[at + 1..]);
            assert_eq!(recovered(&broken), sample.to_value().unwrap(), "{broken}");
            tried += 1;
        }
        assert!(tried > 100);
    }

    #[test]
    fn an_action_that_is_typed_letter_by_letter_never_disturbs_the_rest_of_a_scene() {
        let action =
            r#"{"type": "wait_for", "event": {"type": "arrived", "position": {"x": 1, "y": [2]}}, "at": 1},"#;
        let sample = Document::new(include_str!("../../scenes/hammer_time.scene"));
        let expected = sample.to_value().unwrap();
        for text in [sample.text(), &format!("{expected:#}")] {
            let (before, after) = text.split_once("\"action_queue\": [\n").unwrap();
            for end in 1..=action.len() {
                let typed = format!("{before}\"action_queue\": [\n        {}\n{after}", &action[..end]);
                let mut found = recovered(&typed);
                found["objects"][5]["action_queue"].as_array_mut().unwrap().remove(0);
                assert_eq!(found, expected, "{}", &action[..end]);
            }
        }
    }

    #[test]
    fn any_jumble_is_read_to_its_end() {
        let pieces =
            ["{", "}", "[", "]", ":", ",", "\"", "\"a\"", "\"a\":", "\\", "é", "1", "\n", "\n  ", " "];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let text: String = (0..random.usize(..24)).filter_map(|_| random.choice(pieces)).collect();
            let span = Document::new(&text).read_as_typed(|root| {
                root.to_value();
                root.span()
            });
            assert!(text.get(span).is_some(), "{text}");
        }
        assert!(recovered(&"[{\"a\":".repeat(100_000)).is_array());
        assert!(recovered(&["a:", "}"].map(|piece| piece.repeat(100_000)).concat()).is_object());
    }
}
