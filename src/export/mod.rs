//! Files for other programs: recordings, SVG, Godot scenes, sprite atlases and JSON Schemas.

pub(crate) mod animation;
pub(crate) mod atlas;
mod bleed;
pub(crate) mod existing;
pub(crate) mod frame_rate;
pub(crate) mod godot;
pub(crate) mod recording;
pub(crate) mod schema;
pub(crate) mod svg;
mod video;
