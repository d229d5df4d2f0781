//! The terminal interface: a stack of screens, each with a keymap and a stack of dialogs.
//!
//! Input goes to the top layer. Keys and clicks both become commands, so everything works by either.
//! Pictures are drawn on another thread, and nothing waits for them.

mod anchors;
mod app;
mod bars;
mod browser;
mod context;
mod dialog;
mod display;
mod env;
mod files;
mod fuzzy;
mod inspector;
mod key_menus;
mod keymap;
mod layer;
mod look;
mod normalizing;
mod panels;
mod picture;
mod prop;
mod raster;
mod recovery;
pub(crate) mod reference;
mod review;
mod screen;
mod skit;
mod stage;
mod surface;
mod terminal;
mod text_editor;
mod turning;

pub(crate) use app::{App, OpenError};
pub(crate) use display::{Display, Graphics};
pub(crate) use env::Env;
pub(crate) use terminal::run;

#[cfg(test)]
mod tests;
