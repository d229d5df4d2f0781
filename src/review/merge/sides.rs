//! The three versions that go into a merge, and what they can disagree on.

use crate::base::words::keywords;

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

impl Side {
    pub(super) fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

impl<T> Versions<T> {
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Versions<U> {
        Versions { base: convert(self.base), ours: convert(self.ours), theirs: convert(self.theirs) }
    }

    pub(super) fn of(&self, side: Side) -> &T {
        if side == Side::Ours { &self.ours } else { &self.theirs }
    }
}
