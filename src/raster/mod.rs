//! Drawings in, pixels out, the same on every platform.

mod brush;
mod canvas;
mod coverage;
mod edges;
mod image;
mod paint;
#[cfg(test)]
mod tests;

pub(crate) use canvas::Canvas;
pub use image::Image;
