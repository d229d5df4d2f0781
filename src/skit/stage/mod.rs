//! Staging a script: turning each beat into actions, from where the rehearsal shows everybody to be by then.

mod blocking;
mod combat;
mod dialogue;
mod director;
mod doors;
mod floor;
mod handling;
mod moves;
mod plan;
mod rehearsal;
mod setting;

pub(super) use director::stage;
