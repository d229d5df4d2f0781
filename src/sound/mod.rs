//! The sound of a film, made from what happens in its runs.
//!
//! A listener plays each run and notes cues and lines. Those become parts for the synthesizer, which are placed on the
//! film's clock and panned by its camera. Music goes under them, and the whole is brought to one loudness.
//!
//! It runs on one thread, its chance is seeded, and its maths is `libm`'s, so what it synthesizes is the same everywhere.

mod blips;
mod collisions;
mod crowding;
mod cue;
mod decode;
mod delivery;
mod dice;
mod effects;
mod espeak;
mod figures;
mod files;
mod listener;
mod loudness;
mod mixer;
mod music;
mod named;
mod resample;
mod soundtrack;
mod stage;
mod synth;
mod track;
mod units;

#[cfg(test)]
pub(crate) use decode::decoded;
pub(crate) use soundtrack::Soundtrack;
pub(crate) use track::Track;

#[cfg(test)]
mod tests;
