//! Comparing versions: snapshots, traces, differences and merges.

pub(crate) mod changes;
pub(crate) mod merge;
pub(crate) mod snapshot;
pub(crate) mod summary;
pub(crate) mod trace;
