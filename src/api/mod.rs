//! What the library offers to a game or a build script, beyond the models' own methods.
//!
//! These types are views and messages. They keep the simulation's and the renderer's own types private, so that
//! those can change between releases.

mod action;
mod drawing;
mod edit;
mod figure;
mod files;
mod film;
mod rule;
mod take;
mod trigger;

pub use action::Action;
pub use drawing::{Camera, Theme, draw, frame};
pub use edit::Edit;
pub use figure::{Figure, HeldProp, QueuedAction};
pub use files::Files;
pub(crate) use files::findings;
pub use film::Film;
pub use rule::Rule;
pub use take::Take;
pub use trigger::Trigger;
