//! The rigid-body world. Nothing outside this module knows which solver it uses.
//!
//! Gravity, damping, and how friction and bounce combine are Godot's.

mod bodies;
mod crowds;
mod flight;
mod hooks;
mod index;
mod joints;
mod layers;
mod query;
mod records;
mod riders;
mod shape;
mod shelving;
mod sleep;
mod step;
mod terrain;
mod world;

pub(super) use bodies::{Hinge, Limb, WalkerBody};
pub(super) use flight::Flight;
pub(crate) use index::BoxIndex;
pub(super) use joints::{Fastening, JointHandle};
pub(super) use query::Hit;
pub(super) use records::Rider;
pub(super) use shape::Shape;
pub(super) use sleep::LIMB_TICKS;
pub(super) use step::{FINEST_SUBSTEPS, Fineness};
pub(crate) use world::GRAVITY;
pub(super) use world::{BodyId, LINEAR_DAMPING, SOLVER_REACH, World};
