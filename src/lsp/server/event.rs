//! What the loop waits for.

use gen_lsp_types::{Diagnostic, Uri};
use lsp_server::{ErrorCode, Message, Response};
use serde_json::Value;

use crate::lsp::features::playing::Note;

pub(super) enum Event {
    Message(Message),
    Malformed(Malformed),
    /// The editor has said to exit, or has gone away.
    Exit,
    /// To a request that another thread has worked on.
    Answered(Answer),
    Played(Played),
    UsersChecked(UsersChecked),
    /// A file that an open one uses, or a file of settings, may have changed.
    DiskChanged,
}

/// Something from the editor that is no message.
pub(super) struct Malformed {
    /// `null` unless it has one.
    pub id: Value,
    pub code: ErrorCode,
    pub reason: String,
}

pub(super) struct Answer {
    pub response: Response,
    /// For the user.
    pub warnings: Vec<String>,
}

/// Counts the times that some work has been started, so that a result which comes late can be told.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Round(pub u64);

/// The result of the slow checks of an open file.
pub(super) struct Played {
    pub uri: Uri,
    pub round: Round,
    /// `None` if the quick checks have found everything.
    pub diagnostics: Option<Vec<Diagnostic>>,
    pub notes: Vec<Note>,
}

/// The findings of the closed files that use a changed one.
pub(super) struct UsersChecked {
    pub round: Round,
    pub files: Vec<(Uri, Vec<Diagnostic>)>,
}
