//! A checked file, and the path that reports give it.

use std::path::Path;

use crate::base::escape::portable;
use crate::fs::boundary::repositories_of;
use crate::fs::paths::resolved;
use crate::json::{Diagnostic, Document};

pub(in crate::cli) struct CheckedFile<'a> {
    pub path: &'a Path,
    /// Kept only if there are findings.
    pub document: Option<Document>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A path as CI services want it: from the top of its repository, or of the one that has that as a submodule, wherever the command runs.
pub(in crate::cli) fn from_repository(path: &Path) -> String {
    let inside =
        repositories_of(path).last().and_then(|top| Some(resolved(path).strip_prefix(top).ok()?.to_owned()));
    portable(inside.as_deref().unwrap_or(path))
}
