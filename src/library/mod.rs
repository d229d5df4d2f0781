//! Finding assets: files under paths, the built-in props and the bundled samples.

mod builtin;
mod discover;
pub(crate) mod samples;

pub(crate) use builtin::Builtin;
pub(crate) use discover::{Asset, Kind, discover};
