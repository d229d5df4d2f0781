//! Sorting the lines of a skit into its header, its two lists and its beats.

use std::collections::BTreeSet;

use super::words::{COMMAS, Piece, key_of};
use crate::base::escape::excerpt;
use crate::base::words::{Keyword, advice, keywords, near_miss};
use crate::json::{Finding, Span};
use crate::model::scene::presentation::FrameShape;
use crate::skit::lints;
use crate::skit::script::{Header, Role, SetChoice, StockSet, Token, Written, is_path};

keywords! {
    pub(crate) enum Key {
        /// The name of the scene.
        Title = "title",
        /// The shape of its pictures.
        Frame = "frame",
        /// Where it plays: a stock set, or the path of a scene.
        Set = "set",
        /// The props, on indented lines.
        Things = "things",
        /// The figures, on indented lines.
        Cast = "cast",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LineKind {
    Blank,
    Comment,
    Key(Key),
    Listing(Role),
    Beat,
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Without the space around it.
    pub piece: Piece<'a>,
    /// Counted from 1.
    pub number: usize,
    pub kind: LineKind,
}

#[derive(Default)]
pub(crate) struct Outline<'a> {
    pub header: Header,
    pub lines: Vec<Line<'a>>,
    /// The name and the details of each member that is listed.
    pub(super) listings: Vec<(Role, Piece<'a>)>,
    /// The names in `listings`, as keys.
    listed_names: BTreeSet<String>,
    pub(super) tokens: Vec<Written<Token>>,
    pub findings: Vec<Finding>,
    /// The header's keys so far, each with its line.
    given: Vec<(Key, usize)>,
    open_list: Option<OpenList>,
    has_beats: bool,
}

#[derive(Clone, Copy)]
struct OpenList {
    role: Role,
    /// Characters before its key.
    indent: usize,
    has_entries: bool,
    /// Whether its lines have been found to lack their indent.
    is_flush: bool,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut outline = Self::default();
        for (number, line) in (1..).zip(Piece::whole(text).lines()) {
            let piece = line.trimmed();
            let indent = line.text[..piece.start - line.start].chars().count();
            let kind = outline.sort(piece, indent, number);
            outline.lines.push(Line { piece, number, kind });
        }
        outline
    }

    fn sort(&mut self, piece: Piece<'a>, indent: usize, number: usize) -> LineKind {
        if piece.is_empty() {
            return LineKind::Blank;
        }
        if piece.text.starts_with('#') {
            self.tokens.push(Written::at(piece.span(), Token::Comment));
            return LineKind::Comment;
        }
        if let Some((key, value)) = self.key_in(piece) {
            self.open_list = None;
            self.read_key(key, value, indent, number);
            return LineKind::Key(key);
        }
        if let Some(role) = self.list_with(piece, indent) {
            self.list(role, piece);
            return LineKind::Listing(role);
        }
        self.open_list = None;
        self.has_beats = true;
        LineKind::Beat
    }

    fn list(&mut self, role: Role, listing: Piece<'a>) {
        self.listed_names.insert(key_of(&listing.items()[0].words()));
        self.listings.push((role, listing));
    }

    /// A slip in a key, or a list's key without its colon, is reported and then taken as that key.
    fn key_in(&mut self, line: Piece<'a>) -> Option<(Key, Piece<'a>)> {
        let colon = line.colon();
        let (written, value) = colon.map_or((line, line.after(line.text.len())), |at| line.around(at));
        let word = key_of(&written.words());
        let could_be_slip = colon.is_some() && (value.is_empty() || !self.has_beats);
        let key = Key::parse(&word)
            .or_else(|| if could_be_slip { Key::parse(key_meant_by(&word)?) } else { None })?;
        let is_list = matches!(key, Key::Things | Key::Cast);
        if (colon.is_none() && !is_list) || (!value.is_empty() && self.listed_names.contains(&word)) {
            return None;
        }
        if word != key.name() {
            let problem = format!("\"{}\" is not a key of the header", excerpt(written.text));
            self.findings.push(lints::UNKNOWN_WORD.at(written.span(), problem, format!("write \"{key}:\"")));
        } else if colon.is_none() {
            let problem = format!("\"{key}\" needs a colon");
            self.findings.push(lints::MALFORMED_LINE.at(
                written.span(),
                problem,
                format!("write \"{key}:\""),
            ));
        }
        self.tokens.push(Written::at(written.span(), Token::Keyword));
        Some((key, value))
    }

    fn read_key(&mut self, key: Key, value: Piece<'a>, indent: usize, number: usize) {
        let plain = value.without_full_stop();
        let plain = plain.unquoted().unwrap_or(plain);
        match key {
            Key::Things => return self.open(Role::Thing, value, indent),
            Key::Cast => return self.open(Role::Figure, value, indent),
            Key::Title => self.header.title = Some(value.unquoted().unwrap_or(value).prose()),
            Key::Frame => self.header.frame = self.frame(plain),
            Key::Set => self.header.set = self.set(plain).map(|set| Written::at(plain.span(), set)),
        }
        self.tokens
            .push(Written::at(value.span(), if key == Key::Title { Token::Text } else { Token::Choice }));
        if let Some((_, earlier)) = self.given.iter().find(|(given, _)| *given == key) {
            let problem = format!("line {earlier} gives the {key} already");
            self.findings.push(lints::CONFLICTING_LINES.at(value.span(), problem, "remove one of them"));
        } else {
            self.given.push((key, number));
        }
    }

    fn frame(&mut self, value: Piece<'_>) -> Option<FrameShape> {
        let frame = FrameShape::parse(&value.text.replace(char::is_whitespace, ""));
        if frame.is_none() {
            self.unknown(
                value.span(),
                value.text,
                "frame",
                format!("use one of {}", FrameShape::NAMES.join(", ")),
            );
        }
        frame
    }

    fn set(&mut self, value: Piece<'_>) -> Option<SetChoice> {
        if is_path(value.text) {
            return Some(SetChoice::Scene(value.text.into()));
        }
        let name = key_of(&value.words());
        let set = StockSet::parse(&name);
        if set.is_none() {
            let known = advice(&name, StockSet::NAMES.iter().copied());
            self.unknown(
                value.span(),
                value.text,
                "set",
                format!("{known}, or give the path of a .scene file"),
            );
        }
        set.map(SetChoice::Stock)
    }

    fn unknown(&mut self, span: Span, written: &str, what: &str, remedy: String) {
        self.findings.push(lints::UNKNOWN_WORD.at(
            span,
            format!("\"{}\" is not a {what}", excerpt(written)),
            remedy,
        ));
    }

    fn open(&mut self, role: Role, rest: Piece<'a>, indent: usize) {
        self.open_list = Some(OpenList { role, indent, has_entries: !rest.is_empty(), is_flush: false });
        if !rest.is_empty() {
            let remedy = "put each name on an indented line of its own, below this one";
            self.findings.push(lints::MALFORMED_LINE.at(
                rest.span(),
                "a list doesn't start on the line of its key",
                remedy,
            ));
            for name in rest.items().into_iter().filter(|name| !name.is_empty()) {
                self.list(role, name);
            }
        }
    }

    /// The list that a line belongs to. One that lacks its indent is reported, once for the list.
    fn list_with(&mut self, line: Piece<'_>, indent: usize) -> Option<Role> {
        if line.colon().is_some() {
            return None;
        }
        let mut list = self.open_list?;
        if indent <= list.indent {
            let words = line.words();
            let starts_with_name =
                || (1..words.len().min(5)).any(|end| self.listed_names.contains(&key_of(&words[..end])));
            let is_beat = ["show", "card", "caption", "wide", "pause"].contains(&&*words[0].folded)
                || words.iter().any(|word| ["while", "hard"].contains(&&*word.folded))
                || (!list.is_flush && starts_with_name());
            let is_bare_name = words.len() == 1 && (list.is_flush || !list.has_entries);
            if is_beat || !(line.text.contains(COMMAS) || is_bare_name) {
                return None;
            }
            if !std::mem::replace(&mut list.is_flush, true) {
                let problem = "this looks like a line of the list above, but it isn't indented";
                self.findings.push(lints::MALFORMED_LINE.at(
                    line.span(),
                    problem,
                    "start each line of a list with two spaces",
                ));
            }
        }
        self.open_list = Some(OpenList { has_entries: true, ..list });
        Some(list.role)
    }
}

fn key_meant_by(word: &str) -> Option<&'static str> {
    match word {
        "characters" | "actors" | "people" => Some("cast"),
        "props" | "objects" => Some("things"),
        "scene" | "setting" | "location" | "sett" | "ste" => Some("set"),
        _ => near_miss(word, Key::NAMES.iter().copied()),
    }
}
