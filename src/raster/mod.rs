//! Drawings in, pixels out, the same on every platform.

mod canvas;
mod dense;
mod image;
mod paint;
mod spans;

pub(crate) use canvas::Canvas;
pub use image::Image;
