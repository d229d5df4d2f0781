//! A figure's body: walking, going limp, getting up, and what its arms do. It knows no action.

mod arms;
mod body;
mod clip;
mod gait;
mod ragdoll;
mod recovery;
mod walker;

pub(crate) use crate::scene::Posture;
pub(super) use arms::Held;
pub(super) use body::{Body, Controls, Motion, Surroundings};
pub(super) use clip::{Clip, EASE_TICKS, Keyframe, StanceStep};
