//! Composing a [`Drawing`] from stills, models and a theme. Nothing here knows about pixels.

mod bubble;
mod costume;
mod discharge;
mod face;
mod figure;
pub(crate) mod gizmos;
mod grid;
mod machinery;
mod node;
mod overlay;
mod rim;
mod scenery;
mod shaping;
mod stage;
mod stickman;
mod text;
mod titles;

pub(crate) use discharge::Discharge;
pub(crate) use figure::{Detail, EDGE, FigureArt, Limb, Palette};
pub(crate) use grid::Grid;
pub(crate) use node::{Content, Drawing, Group, Node, Segment, TextLine};
pub(crate) use overlay::{routes, waypoint_color};
pub(crate) use rim::rim;
pub(crate) use stage::Stage;
pub(crate) use stickman::Stickman;
pub(crate) use text::{Lettering, Typeface};
pub(crate) use titles::titles;

#[cfg(test)]
mod tests;
