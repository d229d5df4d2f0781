//! Props to and from other tools' formats: SVG both ways, Godot scenes and sprite atlases.

pub(crate) mod atlas;
mod bleed;
pub(crate) mod existing;
pub(crate) mod godot;
pub(crate) mod import;
mod marker;
pub(crate) mod svg;
