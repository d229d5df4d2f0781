//! Annotations for GitHub Actions.

use std::path::Path;

use super::from_repository;
use crate::base::escape::is_unsafe;
use crate::base::words::counted;
use crate::json::Severity;

/// GitHub shows this many errors of one step, and as many warnings.
const MAX_ANNOTATIONS: usize = 10;

pub(in crate::cli) struct Annotation<'a> {
    pub severity: Severity,
    pub path: &'a Path,
    pub line: usize,
    pub column: usize,
    pub title: &'a str,
    pub message: &'a str,
}

/// Escapes text for a workflow command.
fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace(is_unsafe, "\u{fffd}")
}

impl Annotation<'_> {
    /// The workflow command. The log shows only its message, so the message repeats the file and line.
    pub fn command(&self) -> String {
        let Self { severity, line, column, title, .. } = self;
        let path = escaped(&from_repository(self.path));
        let file = path.replace(':', "%3A").replace(',', "%2C");
        let message = escaped(self.message);
        format!(
            "::{severity} file={file},line={line},col={column},title={title}::{path}:{line}:{column}: {message}\n"
        )
    }
}

/// A notice with the totals, if some annotations won't be shown.
pub(in crate::cli) fn summary(errors: usize, warnings: usize) -> String {
    if errors.max(warnings) <= MAX_ANNOTATIONS {
        return String::new();
    }
    let totals = format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"));
    format!(
        "::notice title=stickstage::{totals}. GitHub annotates only {MAX_ANNOTATIONS} of each; the log has them all.\n"
    )
}
