//! Validates, normalizes, renders and simulates the assets of a 2D stickman sandbox.
//!
//! Start from [`Prop::load`], [`normalize`], [`Anchor::solve`], [`thumbnail`] or [`Run`].
//! Units are pixels, seconds and degrees. Y points down and positive angles turn clockwise, as in Godot.

mod cli;
mod convert;
mod document;
mod editor;
#[cfg(test)]
mod fuzz;
mod geometry;
mod library;
mod lint;
mod prop;
mod render;
mod rig;
mod scene;
mod schema;
mod sim;
mod snapshot;
mod theme;
mod tui;

#[doc(hidden)]
pub use cli::main as cli_main;
pub use document::{Diagnostic, Error, Repair, Severity};
pub use geometry::{Transform, Vec2};
pub use prop::{AllowedHands, Anchor, Hand, Material, Prop, Role, normalize};
pub use render::{Image, thumbnail};
pub use scene::Scene;
pub use sim::{Event, Refusal, Run};
