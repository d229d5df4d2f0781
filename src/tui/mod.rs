//! The terminal interface: a stack of screens, each with a keymap and a stack of dialogs.
//!
//! Input goes to the top layer. Keys and clicks both become commands, so everything works by either.
//! Pictures are drawn on another thread, and nothing waits for them.

mod app;
mod browser;
mod dialog;
mod env;
mod files;
mod keymap;
mod layer;
mod look;
mod panels;
mod picture;
mod prop;
mod recovery;
pub(crate) mod reference;
mod review;
mod stage;
mod surface;
mod terminal;
mod turning;

pub(crate) use app::{App, OpenError};
pub(crate) use env::Env;
pub(crate) use look::{Display, Graphics};
pub(crate) use terminal::run;

#[cfg(test)]
mod tests;
