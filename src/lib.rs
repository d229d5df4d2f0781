//! Loads, normalizes, renders and simulates the assets of a 2D stickman sandbox.
//!
//! | To | Start from |
//! |---|---|
//! | Load | [`Prop::load`], [`Scene::load`] |
//! | Repair anchors | [`normalize`] |
//! | Attach a prop | [`Anchor::solve`] |
//! | Draw | [`thumbnail`], [`frame`] |
//! | Play and direct a scene | [`Run`] |
//!
//! What implements `serde::Serialize` gives the JSON that the command line prints.
//!
//! Units are pixels, seconds and degrees. Y points down and positive angles turn clockwise, as in Godot.

mod changes;
mod cli;
mod clip;
mod convert;
mod document;
mod editor;
#[cfg(test)]
mod fuzz;
mod geometry;
mod handle;
mod library;
mod lint;
mod merge;
mod project;
mod prop;
mod refactor;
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
pub use render::{Image, frame, thumbnail};
pub use scene::Scene;
pub use sim::{Event, Refusal, Run};
