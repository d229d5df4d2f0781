//! What a run looks like, as plain data: a [`Still`] for any moment, and where the camera is then.

mod blend;
mod camera;
mod composition;
mod cues;
mod dialogue;
mod links;
mod operator;
mod plans;
mod playback;
mod rehearsal;
mod set;
mod shadows;
mod speech;
mod still;
mod survey;
mod tempo;
mod track;
mod watcher;

pub(crate) use camera::{Camera, aspect};
pub(crate) use composition::FULL_HEIGHT;
pub(crate) use cues::{CueSheet, Cued, film_end};
pub(crate) use links::Link;
pub(crate) use plans::{Overlay, Plan, Waypoint, waypoints};
pub(crate) use playback::{Film, Frame};
pub(crate) use rehearsal::Rehearsal;
pub(crate) use set::TURF_DEPTH;
pub(crate) use shadows::Shadow;
pub(crate) use speech::{BubbleSizes, bubble_zoom, crown};
pub(crate) use still::{Art, Entity, FigureStill, Still};
pub(crate) use survey::Survey;
pub(crate) use tempo::Tempo;
pub(crate) use track::Track;

#[cfg(test)]
mod tests;
