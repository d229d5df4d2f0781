//! What everything else is written in: geometry, words, escaping, and the names of files.

pub(crate) mod escape;
pub(crate) mod geometry;
pub(crate) mod kind;
pub(crate) mod noise;
pub(crate) mod paths;
pub(crate) mod words;
