//! What stops a job, and how bad that is.

use std::fmt::Display;
use std::path::Path;

use super::config::ConfigError;
use super::git::GitError;
use crate::base::escape::shown;
use crate::json::Error;

/// The exit code. The worst one of a run wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Fine = 0,
    /// Findings, a failed check, a refused edit or an unusable asset.
    Findings = 1,
    /// The job could not be done.
    Failure = 2,
}

impl Status {
    pub fn of(error: &Error) -> Self {
        if matches!(error, Error::Invalid { .. }) { Self::Findings } else { Self::Failure }
    }
}

/// Something that stopped a command, or its work on one file.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub status: Status,
    pub message: String,
}

impl Problem {
    pub fn failure(message: impl Display) -> Self {
        Self { status: Status::Failure, message: message.to_string() }
    }

    /// A failure that one file is the cause of.
    pub fn failure_at(path: &Path, reason: impl Display) -> Self {
        Self::failure(format!("{}: {reason}", shown(path)))
    }

    pub fn of_removing(path: &Path, cause: std::io::Error) -> Self {
        Self::failure_at(path, format!("can't remove it: {cause}"))
    }

    /// A refusal to use or change a file, which counts as a finding.
    pub fn refused(path: &Path, reason: impl Display) -> Self {
        Self { status: Status::Findings, message: format!("{}: {reason}", shown(path)) }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { status: Status::of(&error), message: error.to_string() }
    }
}

impl From<ConfigError> for Problem {
    fn from(error: ConfigError) -> Self {
        Self::failure(error)
    }
}

impl From<GitError> for Problem {
    fn from(error: GitError) -> Self {
        Self::failure(error)
    }
}
