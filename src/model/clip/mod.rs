//! Clips: timed poses with easing, for the whole body or a part of it.
//!
//! A clip gives angles, and distances in leg lengths, so it fits any figure.

mod bundled;
mod gesture;
pub(crate) mod lints;
mod model;
mod playback;
mod read;

pub(crate) use bundled::BundledClip;
pub(crate) use gesture::{Aim, Gesture, Remains};
pub(crate) use model::{Clip, Ease, Limb, PartialPose, PosePart};
pub(crate) use playback::Playback;
pub(crate) use read::{DEFAULT_RELEASE, MAX_DEGREES, MAX_LEGS, MAX_SECONDS};

#[cfg(test)]
mod tests;
