//! Reading Godot's text scenes and resources.

use std::borrow::Cow;

/// Deeper than any JSON that a prop can hold.
const MAX_DEPTH: usize = 600;

pub(super) struct Section<'a> {
    pub kind: &'a str,
    pub attributes: Vec<(&'a str, Value<'a>)>,
    pub properties: Vec<(Cow<'a, str>, Value<'a>)>,
}

pub(super) enum Value<'a> {
    Text(Cow<'a, str>),
    /// A number, or a word such as `true`.
    Word(&'a str),
    List(Vec<Value<'a>>),
    Dictionary(Vec<(Value<'a>, Value<'a>)>),
    /// Such as `Vector2(1, 2)`.
    Call(&'a str, Vec<Value<'a>>),
}

impl Section<'_> {
    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| *name == key)?.1.text()
    }
}

impl Value<'_> {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The text in a value such as `NodePath("a")`.
    pub fn argument(&self) -> Option<&str> {
        if let Self::Call(_, arguments) = self { arguments.first()?.text() } else { None }
    }
}

pub(super) fn parse(text: &str) -> Option<Vec<Section<'_>>> {
    let mut parser = Parser { rest: text };
    let mut sections = Vec::<Section<'_>>::new();
    while let Some(next) = parser.peek() {
        if parser.take('[') {
            sections.push(parser.heading()?);
            continue;
        }
        let key = if next == '"' { parser.text()? } else { parser.word()?.into() };
        parser.expect('=')?;
        let value = parser.value(0)?;
        sections.last_mut()?.properties.push((key, value));
    }
    Some(sections)
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// The next character, after white space and comments.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest).trim_ascii_start();
        }
        self.rest.chars().next()
    }

    fn take(&mut self, wanted: char) -> bool {
        self.expect(wanted).is_some()
    }

    fn expect(&mut self, wanted: char) -> Option<()> {
        self.peek();
        self.rest = self.rest.strip_prefix(wanted)?;
        Some(())
    }

    fn word(&mut self) -> Option<&'a str> {
        self.peek();
        let end = self.rest.find(|c: char| {
            c.is_ascii_whitespace() || matches!(c, '=' | ',' | ':' | '(' | ')' | '[' | ']' | '{' | '}' | '"')
        });
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        (!word.is_empty()).then_some(word)
    }

    fn text(&mut self) -> Option<Cow<'a, str>> {
        self.expect('"')?;
        let mut text = Cow::Borrowed("");
        loop {
            let (plain, rest) = self.rest.split_at(self.rest.find(['"', '\\', '\r'])?);
            text += plain;
            let mut characters = rest.chars();
            match characters.next()? {
                '"' => {
                    self.rest = characters.as_str();
                    return Some(text);
                }
                // It may be git's doing.
                '\r' => {}
                _ => text.to_mut().extend(escaped(&mut characters).filter(|c| *c != '\r')),
            }
            self.rest = characters.as_str();
        }
    }

    fn heading(&mut self) -> Option<Section<'a>> {
        let mut section = Section { kind: self.word()?, attributes: Vec::new(), properties: Vec::new() };
        while !self.take(']') {
            let key = self.word()?;
            self.expect('=')?;
            section.attributes.push((key, self.value(0)?));
        }
        Some(section)
    }

    fn value(&mut self, depth: usize) -> Option<Value<'a>> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.take('[') {
            return self.items(']', depth).map(Value::List);
        }
        if self.take('{') {
            let mut members = Vec::new();
            while !self.take('}') {
                let key = self.value(depth + 1)?;
                self.expect(':')?;
                members.push((key, self.value(depth + 1)?));
                self.take(',');
            }
            return Some(Value::Dictionary(members));
        }
        // This marks a `StringName`.
        self.take('&');
        if self.peek()? == '"' {
            return self.text().map(Value::Text);
        }
        let word = self.word()?;
        // `Array[Font]([…])` is a list with a type, which makes no difference here.
        if self.rest.starts_with('[') && matches!(word, "Array" | "Dictionary") {
            self.value(depth + 1)?;
            self.expect('(')?;
            return self.items(')', depth)?.pop();
        }
        if !self.rest.starts_with('(') {
            return Some(Value::Word(word));
        }
        self.expect('(')?;
        Some(Value::Call(word, self.items(')', depth)?))
    }

    fn items(&mut self, end: char, depth: usize) -> Option<Vec<Value<'a>>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.value(depth + 1)?);
            self.take(',');
        }
        Some(items)
    }
}

/// What the characters after a backslash stand for.
fn escaped(characters: &mut std::str::Chars<'_>) -> Option<char> {
    Some(match characters.next()? {
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => char::from_u32(u32::from_str_radix(&String::from_iter(characters.take(4)), 16).ok()?)?,
        other => other,
    })
}
