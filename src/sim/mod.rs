//! Playing a scene.
//!
//! A run is a pure function of the scene and its timed edits. Pausing is only not stepping, so
//! nothing is frozen or restored, and a copy of a run continues bit for bit like the original.
//! Everything is created and visited in file order, and no clock or hash-map order is consulted.

mod actor;
mod contacts;
mod effects;
mod event;
mod gait;
mod handling;
mod hands;
mod history;
mod perform;
mod player;
mod probe;
mod props;
mod queue;
mod ragdoll;
mod recovery;
mod rulebook;
mod run;
mod solver_types;
pub(crate) mod summary;
pub(crate) mod take;
mod walker;
mod world;

pub(crate) use actor::{Actor, Posture};
pub use event::Event;
pub(crate) use event::EventKind;
pub(crate) use history::History;
pub(crate) use player::{Notice, Player};
pub use queue::Refusal;
pub(crate) use queue::{Entry, Status};
pub use run::Run;

#[cfg(test)]
mod tests;
