//! Props, figures and scenes as Godot's own text scenes.

mod animation;
mod cutscene;
mod cycles;
mod exporter;
pub(super) mod fingerprint;
mod font;
mod joints;
mod layers;
mod level;
mod links;
mod prop;
mod resource;
mod rig;
mod shapes;
mod sound;
mod tscn;
mod value;

pub(crate) use exporter::{Exported, Exporter, Form, Subject};
pub(crate) use links::{HELPER_NAME, Layout, Need, SUPPORT_FOLDER};
pub(crate) use prop::helper;
#[cfg(test)]
pub(crate) use prop::prop;
pub(crate) use tscn::Version;
