//! What the server can tell of a file, and the edits that it can offer. Nothing here sends a message or keeps state.

pub(super) mod colors;
pub(super) mod completion;
pub(super) mod edits;
pub(super) mod findings;
pub(super) mod fixes;
pub(super) mod hover;
pub(super) mod navigation;
pub(super) mod outline;
mod page;
pub(super) mod playing;
mod portrait;
pub(super) mod rename;
pub(super) mod skit;
mod snippet;
