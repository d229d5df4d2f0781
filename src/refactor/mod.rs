//! Changes that reach from one file into those that refer to it. Each gives a plan, and writes nothing.

pub(crate) mod anchor_mentions;
pub(crate) mod anchors;
pub(crate) mod moving;
pub(crate) mod objects;
