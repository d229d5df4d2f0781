//! A film for a browser: an animated SVG, and a page that plays one.

mod animator;
mod markup;
mod packing;
mod page;
mod picture;
mod sound;

pub(crate) use page::{Page, Screen};
pub(crate) use picture::{QUALITY, animated_svg};
