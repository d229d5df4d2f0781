//! A path that one file gives for another.

use std::fs;
use std::path::PathBuf;

use crate::document::Span;

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    /// Includes the quotes.
    pub span: Span,
    pub written: String,
    /// With the links in its folders resolved. There may be no such file.
    pub place: PathBuf,
}

impl Reference {
    /// What it leads to, if `place` is a link.
    pub fn link_target(&self) -> Option<PathBuf> {
        if self.place.is_symlink() { fs::canonicalize(&self.place).ok() } else { None }
    }
}
