//! Turning a drawing into something that a terminal shows: pixel graphics, or block characters.

mod blocks;
mod coarse;
mod dot_canvas;
mod dots;
mod paint;
mod painter;

pub(super) use paint::{DrawContext, Mark, Picture, PictureSpec};
pub(super) use painter::{Painter, Slot};
