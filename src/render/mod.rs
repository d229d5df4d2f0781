//! Models in, pixels out. Drawing is a plain function of its arguments, and the same on every run.

mod bubble;
mod camera;
mod canvas;
mod clip;
mod dense;
mod dots;
mod figure;
pub(crate) mod gizmos;
mod grid;
mod image;
mod overlay;
mod preview;
mod prop;
mod scenery;
mod shaping;
mod sheet;
mod spans;
mod stage;
mod text;
mod track;

pub(crate) use camera::{Camera, Survey};
pub(crate) use canvas::{Canvas, fit};
pub(crate) use clip::ClipPreview;
pub(crate) use figure::Stickman;
pub use image::Image;
pub(crate) use overlay::{Overlay, Waypoint, routes, waypoint_color, waypoints};
pub(crate) use preview::{Easing, NO_GRIP_HINT, Preview, holding_sheet};
pub use prop::thumbnail;
pub(crate) use prop::{annotated, contact_sheet};
pub(crate) use sheet::{Sheets, TooMany};
pub(crate) use stage::{Frame, crown};
pub(crate) use text::Typeface;
pub(crate) use track::{FULL_HEIGHT, Track};

/// Rises with each release that draws the same thing differently. Baselines and the cache record it.
pub(crate) const REVISION: u32 = 2;

#[cfg(test)]
mod tests;
