//! The text of one file: decoding it, handing its JSON to a reader, and patching it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::diagnostic::Cursor;
use super::layout::{Form, Layout};
use super::{
    Diagnostic, Edit, Error, Finding, Findings, Node, Object, Patch, godot, limits, lints, recovery, syntax,
};
use crate::base::words;

/// The text of one file, and how it was encoded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Document {
    /// Without the byte order mark.
    text: String,
    /// The encoding that the byte order mark named, if there was one.
    marked: Option<&'static Encoding>,
}

/// What a reader made of a document. There is no value if the file can't be used at all.
pub(crate) struct Reading<T> {
    pub value: Option<T>,
    /// In file order.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Reading<T> {
    /// The value with its diagnostics, or the error that left the file without one.
    pub fn usable(self, path: &Path) -> Result<(T, Vec<Diagnostic>), Error> {
        let Some(value) = self.value else {
            let fatal = self.diagnostics.into_iter().find(|diagnostic| diagnostic.fatal);
            return Err(Error::invalid(path, fatal.expect("a reader that gives up says why")));
        };
        Ok((value, self.diagnostics))
    }
}

/// `path` only labels errors.
pub(crate) fn read_within_limit(
    reader: impl Read,
    expected_size: u64,
    path: &Path,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    if expected_size <= limits::FILE_BYTES {
        bytes.reserve(expected_size as usize + 1);
        let read = reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|source| Error::unreadable(path, source))?;
    }
    if expected_size.max(bytes.len() as u64) > limits::FILE_BYTES {
        return Err(Error::too_large(path));
    }
    Ok(bytes)
}

impl Document {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), marked: None }
    }

    /// A new file: indented by two spaces, with each point on one line.
    pub fn of(value: &serde_json::Value) -> Self {
        Self::new(Layout::NEW.item(None, value, Form::Block("")) + "\n")
    }

    /// The inverse of [`Document::marked_text`], as UTF-8.
    pub fn from_marked_text(text: &str) -> Self {
        text.strip_prefix('\u{feff}')
            .map_or_else(|| Self::new(text), |text| Self { text: text.into(), marked: Some(UTF_8) })
    }

    /// Text that was never read from a file, held to the same limit. `path` only labels errors.
    pub fn from_text(text: &str, path: &Path) -> Result<Self, Error> {
        Self::from_reader(text.as_bytes(), text.len() as u64, path)
    }

    /// Reads no more than the size limit, whatever `expected_size` says. `path` only labels errors.
    pub fn from_reader(reader: impl Read, expected_size: u64, path: &Path) -> Result<Self, Error> {
        Self::from_bytes(&read_within_limit(reader, expected_size, path)?, UTF_8, path)
    }

    /// A byte order mark wins over `encoding`. `path` only labels errors.
    pub fn from_bytes(bytes: &[u8], encoding: &'static Encoding, path: &Path) -> Result<Self, Error> {
        Self::decode(bytes, encoding).map_err(|diagnostic| Error::invalid(path, *diagnostic))
    }

    fn decode(bytes: &[u8], encoding: &'static Encoding) -> Result<Self, Box<Diagnostic>> {
        let mut decoder = encoding.new_decoder();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
        if result != DecoderResult::InputEmpty {
            let problem = format!("the text here is not valid {}", decoder.encoding().name());
            let finding =
                lints::INVALID_ENCODING.at(text.len()..text.len(), problem, "save the file as UTF-8");
            return Err(Box::new(finding.locate(&text)));
        }
        Ok(Self { text, marked: Encoding::for_bom(bytes).map(|(encoding, _)| encoding) })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and column of a byte offset.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        Cursor::new(&self.text).advance(offset)
    }

    /// The text, with its byte order mark if it had one.
    pub fn marked_text(&self) -> String {
        if self.marked.is_some() { format!("\u{feff}{}", self.text) } else { self.text.clone() }
    }

    /// The file's bytes, in the encoding that it came in.
    pub fn to_bytes(&self) -> Vec<u8> {
        let text = self.marked_text();
        match self.marked {
            Some(encoding) if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(encoding) if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => text.into_bytes(),
        }
    }

    /// The bytes to write at `path`, unless an edit has made them too many to read back.
    pub fn to_file_bytes(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let bytes = self.to_bytes();
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(Error::write(path, io::Error::other("it would be larger than the limit of 16 MiB")));
        }
        Ok(bytes)
    }

    /// Parses the text and hands its root to `reader`, which gives up by returning a finding.
    pub fn read<T>(&self, reader: impl FnOnce(Node<'_>, &mut Findings) -> Result<T, Finding>) -> Reading<T> {
        let tree = match syntax::parse(&self.text) {
            Ok(tree) => tree,
            Err(finding) => {
                return Reading { value: None, diagnostics: vec![finding.fatal().locate(&self.text)] };
            }
        };
        let root = Node::root(&tree);
        let mut findings = Findings::default();
        let value = reader(root, &mut findings).map_err(|finding| findings.push(finding.fatal())).ok();
        Reading { value, diagnostics: findings.locate(root) }
    }

    /// Hands `reader` the root of as much structure as the text has, even if it is not JSON. Nothing in it may be edited.
    pub fn read_as_typed<T>(&self, reader: impl FnOnce(Node<'_>) -> T) -> T {
        let tree = syntax::parse(&self.text).unwrap_or_else(|_| recovery::parse(&self.text));
        reader(Node::root(&tree))
    }

    /// The finding for an encoding that Godot can't read.
    pub fn encoding_for_godot(&self) -> Option<Diagnostic> {
        if self.marked? == UTF_8 {
            return None;
        }
        let problem = "this file is UTF-16, which Godot can't read";
        Some(lints::UNREADABLE_IN_GODOT.at(0..0, problem, "save it as UTF-8").locate(&self.text))
    }

    /// What we forgive in a text that holds JSON, and Godot doesn't.
    pub fn unreadable_in_godot(&self) -> Option<Diagnostic> {
        if let Some(found) = self.encoding_for_godot() {
            return Some(found);
        }
        if let Some(at) = godot::first_vertical_tab(&self.text) {
            let problem = r"Godot writes a vertical tab as \v, and can't read that back";
            return Some(
                lints::UNREADABLE_IN_GODOT.at(at..at + 2, problem, r"write \u000b").locate(&self.text),
            );
        }
        let mut spaces = syntax::foreign_spaces(&self.text).into_iter();
        let (at, space) = spaces.next()?;
        let more = match spaces.count() {
            0 => String::new(),
            count => format!(", and at {}", words::counted(count, "later place")),
        };
        let problem =
            format!("there is a U+{:04X} space here{more}, which Godot can't read", u32::from(space));
        let finding =
            lints::UNREADABLE_IN_GODOT.at(at..at + space.len_utf8(), problem, "write a plain space");
        Some(finding.locate(&self.text))
    }

    /// The patch that lays the text out as a new file is, and changes only white space. Every line ends as the
    /// first one does.
    pub fn formatting(&self) -> Reading<Patch> {
        let is_crlf = self.text.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r'));
        let newline = if is_crlf { "\r\n" } else { "\n" };
        self.read(|root, _| {
            let layout = Layout { newline: Some(newline), ..Layout::NEW };
            Ok(Patch::between(&self.text, &(layout.relaid(root, Form::Block("")) + newline)))
        })
    }

    /// Equal for texts whose JSON means the same. `None` if it is not JSON.
    pub fn meaning(&self) -> Option<u128> {
        self.read(|root, _| Ok(root.fingerprint())).value
    }

    /// The JSON in the text, without its spelling.
    pub fn to_value(&self) -> Option<serde_json::Value> {
        self.read(|root, _| Ok(root.to_value())).value
    }

    /// The lines and columns of some byte offsets, in one pass.
    pub fn places(&self, offsets: impl IntoIterator<Item = usize>) -> BTreeMap<usize, (usize, usize)> {
        let mut cursor = Cursor::new(&self.text);
        BTreeSet::from_iter(offsets).into_iter().map(|offset| (offset, cursor.advance(offset))).collect()
    }

    /// The patch for some changes to the top-level object. It is empty if the text doesn't hold one.
    pub fn edit(&self, change: impl for<'a> FnOnce(&mut Edit<'a>, Object<'a>)) -> Patch {
        let reading = self.read(|root, _| {
            let mut edit = Edit::new(root);
            change(&mut edit, root.top_object("JSON")?);
            Ok(edit.finish())
        });
        reading.value.unwrap_or_default()
    }

    /// Applies a patch that was made for this text, and returns the patch that undoes it.
    pub fn apply(&mut self, patch: &Patch) -> Patch {
        let (text, inverse) = patch.apply(&self.text);
        self.text = text;
        inverse
    }

    pub fn patched(&self, patch: &Patch) -> Self {
        let mut patched = self.clone();
        patched.apply(patch);
        patched
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marked_encoding_comes_back_byte_for_byte() {
        let text = "\u{feff}{\"name\": \"Épée 🗡\"}\r\n";
        for bytes in [
            text.as_bytes().to_vec(),
            text.as_bytes()[3..].to_vec(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            let document = Document::decode(&bytes, UTF_8).unwrap();
            assert_eq!(document.text(), &text[3..]);
            assert_eq!(document.to_bytes(), bytes);
        }
    }

    #[test]
    fn a_bad_byte_is_placed_by_line_and_character() {
        let error = Document::decode(b"{\r\n  \"\xc3\xa9\": \"caf\xe9\"}", UTF_8).unwrap_err();
        assert_eq!((error.rule(), error.line, error.column), ("invalid-encoding", 2, 12));
    }

    #[test]
    fn an_endless_stream_is_refused_at_the_limit() {
        let error = Document::from_reader(std::io::repeat(b' '), 0, Path::new("-")).unwrap_err();
        assert!(error.to_string().contains("16 MiB"), "{error}");
    }
}
