//! What a run looks like, as plain data: a [`Still`] for any moment, and where the camera is then.

mod blend;
mod camera;
mod plans;
mod reel;
mod set;
mod shadows;
mod speech;
mod still;
mod survey;
mod track;

pub(crate) use camera::{Camera, Rehearsal, aspect, last_tick};
pub(crate) use plans::{Overlay, Plan, Waypoint, waypoints};
pub(crate) use reel::{Film, Frame};
pub(crate) use shadows::Shadow;
pub(crate) use speech::{BubbleSizes, crown};
pub(crate) use still::{Art, Entity, FigureStill, Still};
pub(crate) use survey::Survey;
pub(crate) use track::{FULL_HEIGHT, Track};

#[cfg(test)]
mod tests;
