//! The three versions that go into a merge, and what they can disagree on.

use crate::document::words::keywords;

keywords! {
    pub(crate) enum Side {
        Ours = "ours",
        Theirs = "theirs",
    }
}

/// Something as the base has it, and as each side does.
#[derive(Clone, Copy)]
pub(crate) struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Conflict {
    /// Such as "`x` of anchor `tip`".
    pub place: String,
    pub message: String,
}
