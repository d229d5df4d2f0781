//! Golden-file testing of a user's assets: making the snapshots, comparing them and reporting.

mod artifact;
pub(crate) mod baselines;
mod compare;
pub(crate) mod report;

pub(crate) use artifact::{Artifact, of_prop, of_scene};
pub(crate) use compare::{Mismatch, compare};
