//! Pictures on the screen: a window onto a subject, with marks on top.

mod labels;
mod show;
mod thumbnail;
mod viewport;

pub(super) use thumbnail::Thumbnail;
pub(super) use viewport::{FARTHEST, ViewCommand, Viewport, grid};
