//! Cutting text into lines and words, and folding away what doesn't matter in them.

use unicode_normalization::UnicodeNormalization;

use crate::json::Span;

const ARTICLES: [&str; 3] = ["the", "a", "an"];
pub(crate) const COMMAS: [char; 3] = [',', '，', '、'];
const COLONS: [char; 2] = [':', '：'];
const FULL_STOPS: [char; 2] = ['.', '。'];

/// A stretch of the script, which knows where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
}

/// White space, and the marks of no width that come with text from other programs.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{1a}')
}

/// The plain quote for a word processor's.
fn straightened(letter: char) -> char {
    match letter {
        '“' | '”' | '„' | '‟' => '"',
        '‘' | '’' | '‚' | '‛' => '\'',
        other => other,
    }
}

pub(crate) fn is_double_quote(letter: char) -> bool {
    straightened(letter) == '"' || matches!(letter, '«' | '»' | '「' | '」')
}

impl<'a> Piece<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, start: 0 }
    }

    pub fn span(self) -> Span {
        self.start..self.start + self.text.len()
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    pub fn before(self, at: usize) -> Self {
        Self { text: &self.text[..at], ..self }
    }

    pub fn after(self, at: usize) -> Self {
        Self { text: &self.text[at..], start: self.start + at }
    }

    /// The part of it that a span of the script covers.
    pub fn within(self, span: &Span) -> Self {
        self.before(span.end - self.start).after(span.start - self.start)
    }

    pub fn trimmed(self) -> Self {
        let rest = self.after(self.text.len() - self.text.trim_start_matches(is_blank).len());
        rest.before(rest.text.trim_end_matches(is_blank).len())
    }

    pub fn without_full_stop(self) -> Self {
        self.before(self.text.strip_suffix(FULL_STOPS).unwrap_or(self.text).len()).trimmed()
    }

    /// What is before and after the character at a place, both trimmed.
    pub fn around(self, at: usize) -> (Self, Self) {
        (self.before(at).trimmed(), self.after(self.text.ceil_char_boundary(at + 1)).trimmed())
    }

    /// Without their endings, which are LF, CRLF or CR.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let text = rest.take().filter(|rest| !rest.is_empty())?;
            let Some(end) = text.text.find(['\n', '\r']) else { return Some(text) };
            rest = Some(text.after(end + if text.text[end..].starts_with("\r\n") { 2 } else { 1 }));
            Some(text.before(end))
        })
    }

    /// What the commas outside quotes part, trimmed.
    pub fn items(self) -> Vec<Self> {
        let mut items = Vec::new();
        let mut from = 0;
        let mut is_quoted = false;
        for (at, letter) in self.text.char_indices() {
            is_quoted ^= is_double_quote(letter);
            if COMMAS.contains(&letter) && !is_quoted {
                items.push(self.before(at).after(from).trimmed());
                from = at + letter.len_utf8();
            }
        }
        items.push(self.after(from).trimmed());
        items
    }

    /// The colon that ends a key or a speaker: the first, unless it is in quotes or in a path.
    pub fn colon(self) -> Option<usize> {
        let at = self.text.find(|letter| COLONS.contains(&letter) || is_double_quote(letter))?;
        let rest = self.text[at..].strip_prefix(COLONS)?;
        let is_in_path = rest.starts_with(['/', '\\']) && self.text[..at].contains(is_blank);
        (!is_in_path).then_some(at)
    }

    /// What is between the quotes, if it starts and ends with one.
    pub fn unquoted(self) -> Option<Self> {
        let mut letters = self.text.chars();
        let first = letters.next()?;
        let last = letters.next_back()?;
        let is_single = |letter| straightened(letter) == '\'';
        let is_quoted =
            (is_double_quote(first) && is_double_quote(last)) || (is_single(first) && is_single(last));
        is_quoted.then(|| self.before(self.text.len() - last.len_utf8()).after(first.len_utf8()))
    }

    /// As it is said or shown: composed, with plain quotes and single spaces.
    pub fn prose(self) -> String {
        let words = Vec::from_iter(self.text.split(char::is_whitespace).filter(|word| !word.is_empty()));
        words.join(" ").nfc().map(straightened).collect()
    }

    /// A comma is a word of its own.
    pub fn words(self) -> Vec<Word> {
        let mut words = Vec::new();
        let mut rest = self.trimmed();
        while let Some(first) = rest.text.chars().next() {
            let end = match rest.text.find(|letter| is_blank(letter) || COMMAS.contains(&letter)) {
                Some(0) => first.len_utf8(),
                end => end.unwrap_or(rest.text.len()),
            };
            words.push(Word::of(rest.before(end)));
            rest = rest.after(end).trimmed();
        }
        words
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// In lower case, and without a full stop.
    pub folded: String,
    pub span: Span,
}

impl Word {
    fn of(piece: Piece<'_>) -> Self {
        let folded = match piece.text {
            comma if comma.starts_with(COMMAS) => ",".into(),
            ascii if ascii.is_ascii() => ascii.trim_end_matches('.').to_ascii_lowercase(),
            _ => piece.without_full_stop().prose().to_lowercase(),
        };
        Self { folded, span: piece.span() }
    }

    pub fn is_article(&self) -> bool {
        ARTICLES.contains(&&*self.folded)
    }

    pub fn is_comma(&self) -> bool {
        self.folded == ","
    }
}

/// Without the articles in front and the commas around. One that is all there is, as in `A waves`, is a name.
pub(super) fn bare(mut words: &[Word]) -> &[Word] {
    while let [rest @ .., last] = words
        && last.is_comma()
    {
        words = rest;
    }
    while let [first, rest @ ..] = words
        && (first.is_comma() || (first.is_article() && !rest.is_empty()))
    {
        words = rest;
    }
    words
}

/// The same for all the ways to write one name. An article at its end counts, as in `Guard A`.
pub(crate) fn key_of(words: &[Word]) -> String {
    let Some((last, rest)) = bare(words).split_last() else { return String::new() };
    let kept = rest.iter().filter(|word| !word.is_article()).chain([last]);
    Vec::from_iter(kept.map(|word| &*word.folded)).join(" ").replace('_', " ")
}

pub(crate) fn key_of_text(text: &str) -> String {
    key_of(&Piece::whole(&text.replace('_', " ")).words())
}

/// There is at least one.
pub(super) fn span_of(words: &[Word]) -> Span {
    words[0].span.start..words[words.len() - 1].span.end
}
