//! The disk: reading from it, and writing to it without losing anything.
//!
//! The library's loaders are here too, since nothing above this module touches a file.

pub(crate) mod disk;
pub(crate) mod load;
pub(crate) mod paths;
pub(crate) mod read;
pub(crate) mod sharing;
pub(crate) mod special;

#[cfg(feature = "cli")]
mod access;
#[cfg(feature = "cli")]
pub(crate) mod boundary;
#[cfg(feature = "cli")]
pub(crate) mod cache;
#[cfg(feature = "cli")]
pub(crate) mod checksum;
#[cfg(feature = "cli")]
pub(crate) mod lock;
#[cfg(feature = "cli")]
pub(crate) mod mapping;
#[cfg(feature = "cli")]
pub(crate) mod output;
#[cfg(feature = "cli")]
mod rewriting;
#[cfg(feature = "cli")]
pub(crate) mod transaction;
#[cfg(feature = "cli")]
pub(crate) mod write;
