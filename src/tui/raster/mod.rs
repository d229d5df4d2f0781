//! Turning what the renderer draws into something that a terminal shows: pixel graphics, or block characters.

mod blocks;
mod paint;
mod painter;

pub(super) use paint::{DrawContext, Mark, Picture, PictureSpec};
pub(super) use painter::{Painter, Slot};
