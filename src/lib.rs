//! Loads, normalizes, renders and simulates the assets of a 2D stickman sandbox.
//!
//! | To | Start from |
//! |---|---|
//! | Load or parse | [`Prop::load`], [`Prop::parse`], [`Scene::load`], [`Scene::parse`] |
//! | Load from memory | [`Files`], [`Take`] |
//! | Check and repair text | [`validate`], [`normalize`], [`normalize_lossy`] |
//! | Read a prop | [`Prop::shapes`], [`Prop::collider`], [`Prop::anchors`] |
//! | Attach a prop | [`Anchor::solve`] |
//! | Play and direct a scene | [`Run`], [`Run::submit`] |
//! | Read poses, queues and held props | [`Run::figure`] |
//! | Draw | [`thumbnail`], [`frame`], [`draw`] |
//! | Film through a scene's camera | [`Film`] |
//!
//! `examples/embed.rs` uses most of these together. What implements `serde::Serialize` gives the JSON that the
//! command line prints.
//!
//! Units are pixels, seconds and degrees. Y points down and positive angles turn clockwise, as in Godot.
//!
//! # Features
//!
//! All are on by default, and the library needs none of them. Depend on it with `default-features = false`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` | The `stickstage` command |
//! | `editor` | `stickstage edit`. It implies `cli` |
//! | `mimalloc` | A faster allocator for the command. It needs a C compiler |

// The models have helpers that only the command line or the editor calls. The default build reports dead code.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

mod api;
mod base;
mod check;
mod drawing;
mod film;
mod fs;
mod json;
mod model;
mod picture;
mod raster;
mod sim;
mod skit;
mod sources;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "cli")]
mod project;
#[cfg(feature = "cli")]
mod refactor;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "cli")]
mod sound;

#[cfg(feature = "editor")]
mod editor;
#[cfg(feature = "editor")]
mod tui;

#[cfg(test)]
mod fuzz;

pub use api::{
    Action, Camera, Edit, Figure, Files, Film, HeldProp, QueuedAction, Rule, Take, Theme, Trigger, draw,
    frame,
};
pub use base::geometry::{Color, Transform, Vec2};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;
pub use fs::load::validate;
pub use json::{Diagnostic, Error, Repair, Severity};
pub use model::prop::{
    AllowedHands, Anchor, Collider, Geometry, Hand, Material, Prop, Role, Shape, Stroke, normalize,
    normalize_lossy,
};
pub use model::rig::{Bone, Facing, Mood};
pub use model::scene::{ActionKind, Pace, Part, Posture, Scene, Stance, SwingStyle, Trajectory, TriggerKind};
pub use picture::thumbnail;
pub use raster::Image;
pub use sim::{Event, Outcome, Refusal, Run, Status};
