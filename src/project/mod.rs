//! A user's files as a whole: which settings apply to them, finding them, which use which, and changing
//! them safely.
//!
//! The command line and the editor both go through here, so they skip, refuse and keep the same things.

pub(crate) mod change;
pub(crate) mod checksum;
mod config;
mod configs;
mod discover;
pub(crate) mod filter;
pub(crate) mod git;
pub(crate) mod index;
mod lock;
pub(crate) mod output;
pub(crate) mod plan;
mod reference;
pub(crate) mod settings;
mod values;
pub(crate) mod watch;

pub(crate) use config::{Config, ConfigError, Level};
pub(crate) use configs::{ConfigChoice, Configs, from_here};
pub(crate) use discover::{Asset, discover};
pub(crate) use index::Index;
pub(crate) use lock::Lock;
pub(crate) use reference::Reference;
