//! Playing a scene.
//!
//! A run is a pure function of the scene and its timed edits. While it is paused no ticks are played,
//! so nothing is frozen or restored, and a copy of a run continues bit for bit like the original.
//! Everything is created and visited in file order, and no clock or hash-map order is consulted.
//!
//! Each of these imports only those before it: `hash`, `event`, `history`, `milestones`, `physics`, `contacts`,
//! `connections`, `clearance`, `props`, `linkage`, `figure`, `emitters`, `strikes`, `route`, `actions`, `queue`, `lively`,
//! `lips`, `expression`, `turning`, `actor`, `rulebook`, `run`, `itinerary`, `player`, `take_sounds`, `take`.

mod actions;
mod actor;
mod clearance;
mod connections;
mod contacts;
mod emitters;
mod event;
mod expression;
mod figure;
mod hash;
mod history;
mod itinerary;
mod linkage;
mod lips;
mod lively;
mod milestones;
mod physics;
mod player;
mod props;
mod queue;
mod route;
mod rulebook;
mod run;
mod strikes;
pub(crate) mod take;
mod take_sounds;
mod turning;

pub(crate) use actions::Ending;
pub use actions::Outcome;
pub(crate) use actor::Actor;
pub(crate) use emitters::{Glow, Outlet, Spray};
pub use event::Event;
pub(crate) use event::EventKind;
pub(crate) use figure::Body;
pub(crate) use history::History;
pub(crate) use itinerary::Journey;
pub(crate) use physics::{BoxIndex, GRAVITY};
pub(crate) use player::{Moment, Notice, Player, Until, overcrowding};
pub(crate) use queue::{Queue, QueueEntry, QueueEntryId};
pub use queue::{Refusal, Status};
pub use run::Run;
pub(crate) use run::{FIRST_REVISION, IMPACT_MARK_TICKS, REVISION, Timing};

#[cfg(test)]
mod tests;
