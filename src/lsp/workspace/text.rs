//! A file's text as an editor counts it: in lines, and in bytes or UTF-16 units along each.

use std::sync::Arc;

use gen_lsp_types::{Position, Range, TextEdit};

use crate::json::{Document, Patch, Span};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::lsp) enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    fn units(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
        }
    }
}

/// Its methods take and give offsets into the document, which has no byte order mark.
pub(in crate::lsp) struct Text {
    pub document: Arc<Document>,
    /// What the editor has. Most editors leave a byte order mark out. The fields below are about this.
    written: String,
    encoding: Encoding,
    line_starts: Vec<usize>,
    /// For each character that has fewer units than bytes.
    savings: Vec<Saving>,
}

struct Saving {
    /// The end of the character.
    offset: usize,
    /// How many fewer units than bytes the text has up to there.
    total: usize,
}

impl Text {
    pub fn new(written: String, encoding: Encoding) -> Self {
        let mut line_starts = vec![0];
        let mut savings = Vec::new();
        let mut total = 0;
        for (start, c) in written.char_indices() {
            let offset = start + c.len_utf8();
            if c == '\n' || (c == '\r' && !written[offset..].starts_with('\n')) {
                line_starts.push(offset);
            } else if encoding.units(c) < c.len_utf8() {
                total += c.len_utf8() - encoding.units(c);
                savings.push(Saving { offset, total });
            }
        }
        Self {
            document: Arc::new(Document::from_marked_text(&written)),
            written,
            encoding,
            line_starts,
            savings,
        }
    }

    pub fn as_str(&self) -> &str {
        self.document.text()
    }

    /// The text after the editor has replaced a range of it.
    pub fn replaced(&self, range: Range, new: &str) -> Self {
        let start = self.written_offset(range.start);
        let end = self.written_offset(range.end).max(start);
        Self::new([&self.written[..start], new, &self.written[end..]].concat(), self.encoding)
    }

    fn mark_length(&self) -> usize {
        self.written.len() - self.as_str().len()
    }

    /// A position past the end of its line is at that end. One inside a character is at its start.
    fn written_offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return self.written.len() };
        let mut units = 0;
        for (at, c) in self.written[start..].char_indices() {
            units += self.encoding.units(c);
            if matches!(c, '\n' | '\r') || units > position.character as usize {
                return start + at;
            }
        }
        self.written.len()
    }

    fn units_before(&self, offset: usize) -> usize {
        let earlier = &self.savings[..self.savings.partition_point(|saving| saving.offset <= offset)];
        offset - earlier.last().map_or(0, |saving| saving.total)
    }

    pub fn offset(&self, position: Position) -> usize {
        self.written_offset(position).saturating_sub(self.mark_length())
    }

    pub fn span(&self, range: Range) -> Span {
        self.offset(range.start)..self.offset(range.end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.written.floor_char_boundary(offset + self.mark_length());
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        let character = self.units_before(offset) - self.units_before(self.line_starts[line]);
        Position { line: line as u32, character: character as u32 }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// No position is between the halves of a CRLF, so an edit that starts or ends there takes in the other half.
    pub fn edit(&self, span: Span, new: &str) -> TextEdit {
        let text = self.as_str();
        let splits_line_end = |at: usize| text[..at].ends_with('\r') && text[at..].starts_with('\n');
        let start = span.start - usize::from(splits_line_end(span.start));
        let end = span.end + usize::from(splits_line_end(span.end));
        let new_text = [&text[start..span.start], new, &text[span.end..end]].concat();
        TextEdit { range: self.range(start..end), new_text }
    }

    pub fn edits(&self, patch: &Patch) -> Vec<TextEdit> {
        patch.splices().iter().map(|(span, new)| self.edit(span.clone(), new)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_gives_the_text_that_its_patch_gives() {
        let pieces = ["a", "é", "😍", "\n", "\r\n", "\r"];
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..5000 {
            let mark = if round % 3 == 0 { "\u{feff}" } else { "" };
            let mut jumble =
                || String::from_iter((0..random.usize(..8)).filter_map(|_| random.choice(pieces)));
            let old = jumble();
            let new = jumble();
            let encoding = if round % 2 == 0 { Encoding::Utf8 } else { Encoding::Utf16 };
            let mut text = Text::new(format!("{mark}{old}"), encoding);
            for edit in text.edits(&Patch::between(&old, &new)) {
                text = text.replaced(edit.range, &edit.new_text);
            }
            assert_eq!(text.written, format!("{mark}{new}"), "from {old:?}");
        }
    }
}
