//! Models in, pixels out. Drawing is a plain function of its arguments, and the same on every run.

pub(crate) mod animation;
pub(crate) mod cache;
mod canvas;
mod figure;
mod gizmos;
mod image;
mod preview;
mod prop;
mod sheet;
mod text;

pub use image::Image;
pub(crate) use preview::{Framing, Preview};
pub(crate) use prop::contact_sheet;
pub use prop::thumbnail;
pub(crate) use sheet::TooMany;
