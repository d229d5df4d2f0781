//! Finding a way over terrain and resting props: walking, leaping, climbing and dropping.
//!
//! `solids` says where a body fits, `floors` where it can walk, `crossings` how it gets from one floor to
//! another, and `search` which of those ways is shortest. A route depends only on the solids, the figure's
//! build and the two ends. Maps are kept to save time, and never change a result.

mod crossings;
mod floors;
mod goal;
mod map;
mod planner;
mod reach;
mod search;
mod solids;
mod spot;

pub(super) use crossings::Crossing;
pub(super) use goal::{Goal, ObjectLocator};
pub(super) use planner::{Obstacles, Planner, Request};
pub(super) use reach::Handle;
pub(super) use search::Route;
