//! What a project's settings say about checking one file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::house::Requirement;
use crate::base::words::keywords;
use crate::json::{Diagnostic, Severity};

keywords! {
    pub(crate) enum Level {
        Allow = "allow",
        Warn = "warn",
        Deny = "deny",
    }
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// By the name of a lint.
    pub levels: BTreeMap<&'static str, Level>,
    pub requirements: Vec<Requirement>,
    /// The file of the theme whose fonts must have the glyphs of its speech.
    pub theme: Option<PathBuf>,
}

impl Settings {
    /// Drops the findings that are allowed, and gives the rest their severities.
    pub fn apply_levels(&self, findings: &mut Vec<Diagnostic>) {
        findings.retain(|found| self.levels.get(found.rule()) != Some(&Level::Allow));
        for found in findings {
            match self.levels.get(found.rule()) {
                Some(Level::Warn) => found.severity = Severity::Warning,
                Some(Level::Deny) => found.severity = Severity::Error,
                Some(Level::Allow) | None => {}
            }
        }
    }
}
