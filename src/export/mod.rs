//! Files for other programs: recordings, web pages, SVG, Godot scenes, sprite atlases and JSON Schemas.

pub(crate) mod animation;
pub(crate) mod atlas;
pub(crate) mod bake;
mod bleed;
pub(crate) mod catalog;
pub(crate) mod existing;
pub(crate) mod frame_rate;
pub(crate) mod godot;
pub(crate) mod leftover;
pub(crate) mod memo;
pub(crate) mod recording;
pub(crate) mod schema;
pub(crate) mod sink;
pub(crate) mod svg;
pub(crate) mod timeline;
mod video;
pub(crate) mod web;
mod yuv;
