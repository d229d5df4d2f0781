//! Models in, pixels out. Drawing is a plain function of its arguments, and the same on every run.

pub(crate) mod cache;
mod canvas;
mod image;
mod prop;

pub use image::Image;
pub use prop::thumbnail;
