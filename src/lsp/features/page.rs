//! The text of a hover, in Markdown or plain. A user's text only ever stands in it as code.

use gen_lsp_types::{MarkupContent, MarkupKind};

use crate::base::escape::{excerpt, printable};

pub(super) struct Page {
    is_markdown: bool,
    paragraphs: Vec<String>,
}

/// More backticks than any run of them in the text, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

impl Page {
    pub fn new(is_markdown: bool) -> Self {
        Self { is_markdown, paragraphs: Vec::new() }
    }

    /// Any text, as a part of a paragraph.
    pub fn code(&self, text: &str) -> String {
        let text = excerpt(text);
        if !self.is_markdown {
            return text;
        }
        let fence = fence(&text, 1);
        let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
        format!("{fence}{pad}{text}{pad}{fence}")
    }

    /// Our own words, with what [`Page::code`] has given.
    pub fn paragraph(&mut self, text: String) {
        self.paragraphs.push(text);
    }

    /// Any lines, as they are.
    pub fn block(&mut self, lines: &[String]) {
        let text = Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n");
        let fence = fence(&text, 3);
        self.paragraphs.push(if self.is_markdown { format!("{fence}text\n{text}\n{fence}") } else { text });
    }

    pub fn finish(self) -> Option<MarkupContent> {
        let kind = if self.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        (!self.paragraphs.is_empty()).then(|| MarkupContent { kind, value: self.paragraphs.join("\n\n") })
    }
}
