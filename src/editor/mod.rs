//! Editing without a terminal: open files with undo and autosave, and what is selected in them.
//!
//! Every change is a patch to the file's text, after which the model is read again, so an
//! editor can never hold something that saving would lose.

mod autosave;
mod file;
mod history;
mod outcome;
pub(crate) mod prop;
mod property;
mod renames;
pub(crate) mod stage;
mod stepping;
mod store;
mod workspace;

pub(crate) use autosave::Stray;
pub(crate) use file::{OpenFile, Recovery, fresh_revision};
pub(crate) use history::Editor;
pub(crate) use outcome::{Outcome, Refused, refuse};
pub(crate) use property::{Property, PropertyEdit, typed_number};
pub(crate) use stepping::{cycled, next_multiple, nudged};
pub(crate) use store::{GridSettings, Store};
pub(crate) use workspace::Workspace;
