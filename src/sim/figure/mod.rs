//! A figure's body: walking, running, leaping and climbing, going limp and getting up, and what its
//! arms do. It knows no action.

mod arms;
mod body;
mod bracing;
mod build;
mod carry;
mod climbing;
mod controls;
mod flinch;
mod foot;
mod gait;
mod gestures;
mod held;
mod layers;
mod leaping;
mod locomotion;
mod ragdoll;
mod reaching;
mod recovery;
mod rest;
mod rising;
mod running;
mod stoop;
mod transition;
mod walker;

pub(crate) use body::Body;
pub(super) use body::Surroundings;
#[cfg(test)]
pub(super) use bracing::FALLING_TICKS;
pub(super) use build::{Build, WALK_SPEED};
pub(super) use controls::{Controls, Defence, DefenceKind, GestureStep, Leap, Ledge, Motion, Offer, Quarry};
pub(super) use held::{Cradle, Held};
pub(super) use leaping::CROUCH_TICKS;
pub(super) use reaching::{EASE_TICKS, Keyframe, ReachSequence, ReachStep};
pub(super) use stoop::Stoops;
pub(super) use walker::RESTING_SPEED;
