//! The kinds of dialog.

mod form;
mod gallery;
mod menu;
mod path_field;
mod text_field;
mod window;

pub(super) use form::{Answers, Choice, Form};
pub(super) use gallery::{Card, Gallery, Source};
pub(super) use menu::{Menu, Search};
pub(super) use path_field::{Listing, typed_path};
pub(super) use text_field::TextField;
