//! The patterns of a settings file, which have the syntax of `.gitignore`.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::json::Span;

/// One pattern, as it is written.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub text: String,
    /// Includes the quotes.
    pub span: Span,
    /// The setting that it belongs to, such as `[[require]]`.
    pub setting: &'static str,
}

pub(super) fn add_line(builder: &mut GitignoreBuilder, line: &str) -> Result<(), ignore::Error> {
    // As a pattern, `./old` would match nothing at all.
    let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line);
    builder.add_line(None, line).map(drop)
}

fn matches_under(patterns: &Gitignore, file: &Path, folder: &Path) -> bool {
    let inside = file.strip_prefix(folder);
    inside.is_ok_and(|inside| patterns.matched_path_or_any_parents(inside, false).is_ignore())
}

/// Whether a table's `files` take a file. A table without them takes every one. `place` has the links in its
/// folders resolved.
pub(super) fn takes(files: Option<&Gitignore>, place: &Path) -> bool {
    files.is_none_or(|patterns| matches_under(patterns, place, patterns.path()))
}

/// Tests paths against one pattern, whether that selects them or, with `!`, exempts them.
pub(crate) struct Matcher(Gitignore);

impl Matcher {
    /// `None` if it is not a valid pattern.
    pub fn new(pattern: &str) -> Option<Self> {
        let mut builder = GitignoreBuilder::new("");
        add_line(&mut builder, pattern.trim_start_matches('!')).ok()?;
        builder.build().ok().map(Self)
    }

    /// `folder` is that of the settings.
    pub fn matches(&self, file: &Path, folder: &Path) -> bool {
        matches_under(&self.0, file, folder)
    }
}
