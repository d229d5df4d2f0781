//! Golden-file testing of a user's assets: making the snapshots, comparing them and reporting.

mod artifact;
mod baselines;
mod compare;
mod folder;
mod report;

pub(crate) use artifact::{Artifact, of_prop, of_scene};
pub(crate) use baselines::Baselines;
pub(crate) use compare::{Mismatch, compare};
pub(crate) use folder::Folder;
pub(crate) use report::{Report, Section};
