//! Showing a change to a file as a unified diff.

use std::path::Path;

use similar::TextDiff;

use super::Console;
use super::console::{BOLD, CYAN, GREEN, RED};
use crate::base::escape::{printable, shown};
use crate::json::{Document, Patch};

/// The `---` and `+++` lines.
const HEADER_LINES: usize = 2;

/// A diff that `patch -p1` and `git apply` take.
pub(super) fn unified(path: &Path, document: &Document, patch: &Patch) -> String {
    let [old, new] = [document, &document.patched(patch)].map(Document::marked_text);
    let name = shown(path);
    let name = name.trim_start_matches('/');
    TextDiff::from_lines(&old, &new)
        .unified_diff()
        .header(&format!("a/{name}"), &format!("b/{name}"))
        .to_string()
}

pub(super) fn print(diff: &str, console: &mut Console) {
    if !console.ink.color {
        return console.verbatim(diff);
    }
    for (index, line) in diff.lines().enumerate() {
        let style = match line.as_bytes().first() {
            _ if index < HEADER_LINES => BOLD,
            Some(b'@') => CYAN,
            Some(b'-') => RED,
            Some(b'+') => GREEN,
            _ => anstyle::Style::new(),
        };
        let parts: Vec<_> = line.split('\t').map(printable).collect();
        console.line(console.ink.paint(style, parts.join("\t")));
    }
}
