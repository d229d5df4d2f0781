//! A path that one file gives for another.

use std::path::PathBuf;

use crate::fs::paths::{canonical, resolved};
use crate::json::{Node, Span};
use crate::sources::Locator;

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    /// Includes the quotes.
    pub span: Span,
    pub written: String,
    /// With the links in its folders resolved. There may be no such file.
    pub place: PathBuf,
}

impl Reference {
    /// For a string of a JSON file.
    pub fn of(node: Node<'_>, locator: &Locator) -> Self {
        Self::at(node.span(), node.as_str().unwrap_or_default().to_owned(), locator)
    }

    pub fn at(span: Span, written: String, locator: &Locator) -> Self {
        Self { span, place: resolved(&locator.locate(&written)), written }
    }

    /// What it leads to, if `place` is a link.
    pub fn link_target(&self) -> Option<PathBuf> {
        if self.place.is_symlink() { canonical(&self.place).ok() } else { None }
    }
}
