//! Where the core gets its files from. It has no other way to read one.

pub(crate) mod godot;
mod memory;
mod overlay;
pub(crate) mod privacy;
mod roots;
mod source;

pub(crate) use memory::Memory;
pub(crate) use overlay::Overlay;
pub(crate) use roots::{CONFIG_FILE, Locator, Roots, is_project};
pub(crate) use source::Sources;
