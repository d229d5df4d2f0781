//! A film as layers of art with curves of keys, which another program can play without stickstage.
//!
//! It is made from each tick's drawing, so whatever is drawn is exported. Everything is in the scene's
//! coordinates, under one camera, except for titles and the like, which are in the picture's.

mod baker;
mod curve;
mod motion;
mod order;
mod part;
mod piece;
mod reel;

pub(crate) use baker::{Baker, Layer, Quality};
pub(crate) use curve::{Curve, Steps};
pub(crate) use motion::{Motion, Skeleton};
pub(crate) use part::{Mark, Part, TEXT_SIZE};
pub(crate) use piece::{Figures, Paint};
pub(crate) use reel::Reel;

/// A number with at most so many decimals, and no needless zeros after its point.
pub(crate) fn decimal(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.into()
}
