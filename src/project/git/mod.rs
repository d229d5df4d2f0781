//! What has changed since a revision, as the `git` program tells it.

mod conflicts;
mod program;
mod revision;
mod sources;

pub(crate) use conflicts::Conflicts;
pub(crate) use program::GitError;
pub(crate) use revision::{ChangedFile, OldFile, Revision};
pub(crate) use sources::Checkout;
