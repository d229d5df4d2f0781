//! Finding where a hand would hold a prop, which way round, and how large the thing is in life.
//!
//! The art becomes a [`picture`] and a [`silhouette`], which gives a few dozen [`candidates`]. Each is seen as a
//! [`profile`], and given [`measures`]. Fitted [`weights`] score it for each way of holding, and [`ranking`] adds what
//! the name says. [`carry`] turns the best into directions and points, and [`layout`] into anchors.

mod candidates;
mod carry;
mod grid;
mod layout;
mod measures;
mod picture;
mod profile;
mod ranking;
mod silhouette;
mod suggestion;
mod weights;

pub(crate) use layout::{Layout, NO_ART, Request, is_unsure, matching};
pub(crate) use suggestion::{Study, Suggestion, suggest};

#[cfg(test)]
mod tests;
