//! Golden-file testing of a user's assets: making the snapshots, comparing them and reporting.

mod artifact;
mod baselines;
mod capture;
mod compare;
mod folder;
mod gameplay;
mod loaded;
mod provenance;
mod report;
mod seal;
pub(crate) mod suite;
mod take;

pub(crate) use artifact::Artifact;
pub(crate) use baselines::{Baselines, follow};
pub(crate) use capture::Snapshot;
#[cfg(test)]
pub(crate) use capture::{of_figure, of_scene};
pub(crate) use compare::{Comparison, Mismatch, compare};
pub(crate) use folder::Folder;
pub(crate) use provenance::Provenance;
pub(crate) use report::{PLAYER_LABEL, Report, Section};
