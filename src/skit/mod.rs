//! Skits: scenes that are written as scripts.
//!
//! A skit is read, checked from line to line, and then staged: laid out, and directed a beat at a time while the
//! simulator rehearses it. What comes out is an ordinary scene, whose actions wait for each other.

pub(crate) mod book;
pub(crate) mod colors;
mod compile;
mod continuity;
mod inventory;
mod layout;
pub(crate) mod library;
pub(crate) mod lints;
mod opening;
pub(crate) mod read;
pub(crate) mod script;
mod set;
mod sheet;
mod stage;
mod supplies;
mod text;

pub(crate) use compile::{Draft, Skit, Staged, open_scene, read_scene, stops_staging};
pub(crate) use supplies::FileUse;
pub(crate) use text::{formatting, renaming, respelling};
