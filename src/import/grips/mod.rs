//! Finding where a hand would hold a prop, from its silhouette alone.
//!
//! Each kind of handle has a finder, which scores what it finds from 0 to about 1 by multiplying a few
//! plain tests. Their thresholds are shares of the art's length, so size plays no part.

mod candidate;
mod grid;
mod layout;
mod limbs;
mod loops;
mod silhouette;
mod skeleton;
mod whole;

pub(crate) use layout::{NO_ART, Suggestion, layout, suggest};

#[cfg(test)]
mod tests;
