//! Pictures on the screen: a window onto a subject, with marks on top.

mod labels;
mod portrait;
mod show;
mod viewport;

pub(super) use portrait::Portrait;
pub(super) use viewport::{FARTHEST, ViewCommand, Viewport, grid};
