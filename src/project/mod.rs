//! A user's files as a whole: which settings apply to them, finding them, which use which, and changing
//! them safely.
//!
//! The command line and the editor both go through here, so they skip, refuse and keep the same things.

pub(crate) mod boundary;
pub(crate) mod checksum;
mod config;
mod configs;
mod discover;
pub(crate) mod filter;
pub(crate) mod git;
pub(crate) mod index;
pub(crate) mod inventory;
mod lock;
pub(crate) mod mapping;
pub(crate) mod output;
pub(crate) mod pattern;
pub(crate) mod plan;
mod reference;
mod rewriting;
pub(crate) mod settings;
pub(crate) mod transaction;
mod values;
pub(crate) mod watch;

pub(crate) use config::{Config, ConfigError, Level};
pub(crate) use configs::{ConfigChoice, Configs, Ignoring};
pub(crate) use discover::{Asset, IGNORE_FILES, discover};
pub(crate) use index::Index;
pub(crate) use lock::Lock;
pub(crate) use reference::Reference;
pub(crate) use transaction::Writer;

pub(crate) use crate::document::paths::from_here;
