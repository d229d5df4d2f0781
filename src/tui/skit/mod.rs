//! Playing a skit beside its text. The text is changed in the user's own editor, and is read again when it is saved.

mod draw;
mod production;
mod screen;

pub(super) use screen::SkitScreen;
