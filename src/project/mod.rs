//! A user's files as a whole: which settings apply to them, finding them, which use which, and
//! planning changes to them.
//!
//! The command line and the editor both go through here, so they skip, refuse and keep the same things.

pub(crate) mod compiled;
mod config;
mod configs;
mod discover;
pub(crate) mod filter;
pub(crate) mod git;
pub(crate) mod index;
pub(crate) mod inventory;
pub(crate) mod known;
pub(crate) mod pattern;
pub(crate) mod plan;
pub(crate) mod problem;
mod reference;
pub(crate) mod samples;
pub(crate) mod settings;
pub(crate) mod steps;
pub(crate) mod things;
mod values;
pub(crate) mod watch;

pub(crate) use config::{Config, DEFAULT_SNAPSHOT_DIR};
pub(crate) use configs::{ConfigChoice, Configs, Ignoring};
pub(crate) use discover::{Asset, IGNORE_FILES, discover};
pub(crate) use index::Index;
pub(crate) use reference::Reference;
