//! Loads, normalizes, renders and simulates the assets of a 2D stickman sandbox.
//!
//! | To | Start from |
//! |---|---|
//! | Load or parse | [`Prop::load`], [`Prop::parse`], [`Scene::load`], [`Scene::parse`] |
//! | Check and repair text | [`validate`], [`normalize`], [`normalize_lossy`] |
//! | Read a prop | [`Prop::shapes`], [`Prop::collider`], [`Prop::anchors`] |
//! | Attach a prop | [`Anchor::solve`] |
//! | Play and direct a scene | [`Run`], [`Run::submit`] |
//! | Read poses, queues and held props | [`Run::figure`] |
//! | Draw | [`thumbnail`], [`frame`], [`draw`] |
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

mod clip;
mod document;
mod embed;
mod geometry;
mod library;
mod lint;
mod prop;
mod render;
mod rig;
mod scene;
mod sim;
mod theme;

#[cfg(feature = "cli")]
mod changes;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod convert;
#[cfg(feature = "cli")]
mod handle;
#[cfg(feature = "cli")]
mod merge;
#[cfg(feature = "cli")]
mod project;
#[cfg(feature = "cli")]
mod refactor;
#[cfg(feature = "cli")]
mod schema;
#[cfg(feature = "cli")]
mod snapshot;

#[cfg(feature = "editor")]
mod editor;
#[cfg(feature = "editor")]
mod tui;

#[cfg(test)]
mod fuzz;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;
pub use document::{Diagnostic, Error, Repair, Severity};
pub use embed::{
    Action, Camera, Edit, Figure, HeldProp, QueuedAction, Rule, Theme, Trigger, draw, frame, validate,
};
pub use geometry::{Color, Transform, Vec2};
pub use prop::{
    AllowedHands, Anchor, Collider, Geometry, Hand, Material, Prop, Role, Shape, Stroke, normalize,
    normalize_lossy,
};
pub use render::{Image, thumbnail};
pub use rig::{Bone, Facing};
pub use scene::{ActionKind, Pace, Posture, Scene, TriggerKind};
pub use sim::{Event, Outcome, Refusal, Run, Status};
