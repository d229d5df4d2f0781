//! The opaque backdrop of a PNG: finding it, and clearing it.
//!
//! It is cleared from the rim inwards, then from the [`enclosed`] areas that are holes, and then from the art's
//! smooth edges, where it is mixed in as a [`matte`].

mod color;
mod enclosed;
mod matte;

use super::lattice::Lattice;
use super::options::Options;
use crate::project::settings::Tracing;
use color::{Backdrop, CLEAR, Pixel, is_opaque};

/// Clears the backdrop if that is asked for, and otherwise points it out.
pub(super) fn handle(width: usize, pixels: &mut [Pixel], options: &Options, notes: &mut Vec<String>) {
    let lattice = Lattice::of(width, pixels);
    match (Backdrop::find(lattice, pixels), options.drop_background) {
        (Some(backdrop), true) => clear(&backdrop, pixels, options.tracing, notes),
        (Some(_), false) => notes.push(
            "a backdrop fills the picture and becomes the hull; --drop-background leaves it out".into(),
        ),
        (None, true) if lattice.rim().all(|pixel| is_opaque(pixels[pixel])) => {
            notes.push("no colour along its edge stands out as a backdrop, so nothing is dropped".into());
        }
        (None, _) => {}
    }
}

fn clear(backdrop: &Backdrop, pixels: &mut [Pixel], tracing: Option<Tracing>, notes: &mut Vec<String>) {
    let mut in_color = backdrop.in_color(pixels);
    for pixel in backdrop.lattice.pieces(in_color.clone(), backdrop.lattice.rim()).flatten() {
        pixels[pixel] = CLEAR;
        in_color[pixel] = false;
    }
    enclosed::clear_holes(backdrop, pixels, in_color, notes);
    if tracing != Some(Tracing::Pixels) {
        matte::remove(backdrop, pixels);
    }
}
