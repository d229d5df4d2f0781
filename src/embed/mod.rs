//! What the library offers to a game or a build script, beyond the models' own methods.
//!
//! These types are views and messages. They keep the simulation's and the renderer's own types private, so that
//! those can change between releases.

mod action;
mod drawing;
mod edit;
mod figure;
mod rule;
mod trigger;
mod validation;

pub use action::Action;
pub use drawing::{Camera, Theme, draw, frame};
pub use edit::Edit;
pub use figure::{Figure, HeldProp, QueuedAction};
pub use rule::Rule;
pub use trigger::Trigger;
pub use validation::validate;
