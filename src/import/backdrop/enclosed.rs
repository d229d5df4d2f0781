//! Areas inside the art that have the backdrop's colour: holes, or parts of the art.
//!
//! A key colour such as magenta is chosen because the art has none, so all of it goes. White, black or grey may as
//! well be a highlight, an emblem or the fill of an outline, so it goes only where it looks like the eye of a handle.

use std::f32::consts::PI;

use super::color::{Backdrop, CLEAR, Pixel};
use crate::import::lattice::Lattice;
use crate::import::notes::note_count;

/// How far apart a key colour's channels are, at least.
const KEY_SATURATION: u8 = 160;
/// As shares of the art's longer side: the thickest that an outline is, and the thickest that a black one is.
const OUTLINE: f32 = 0.03;
const BLACK_OUTLINE: f32 = 0.07;
/// No channel of black ink is brighter.
const BLACK: u8 = 64;
/// An area with this share of the art's pixels is too large for a highlight.
const LARGE: f32 = 0.025;
/// The thickest wall round a large, long hole, as a multiple of half its width.
const THICKEST_WALL: f32 = 2.5;
/// An area with fewer pixels is a speck.
const LEAST_PIXELS: usize = 4;

/// `in_color` is what is left of the backdrop's colour, once the outside has been cleared.
pub(super) fn clear_holes(
    backdrop: &Backdrop,
    pixels: &mut [Pixel],
    in_color: Vec<bool>,
    notes: &mut Vec<String>,
) {
    if !in_color.contains(&true) {
        return;
    }
    let lattice = backdrop.lattice;
    if is_key(backdrop.color) {
        lattice.pixels().filter(|pixel| in_color[*pixel]).for_each(|pixel| pixels[pixel] = CLEAR);
        return;
    }
    let art = Art::measure(lattice, pixels, &in_color);
    let mut holes = 0;
    let mut kept = 0;
    for area in lattice.pieces(in_color, lattice.pixels()).filter(|area| area.len() >= LEAST_PIXELS) {
        if 2 * area.iter().filter(|pixel| backdrop.is_same(pixels[**pixel])).count() < area.len() {
            continue;
        }
        if art.is_hole(&area) {
            area.iter().for_each(|pixel| pixels[*pixel] = CLEAR);
            holes += 1;
        } else {
            kept += 1;
        }
    }
    note_count(notes, holes, "enclosed area", "in the backdrop's colour dropped with it");
    note_count(notes, kept, "enclosed area", "in the backdrop's colour kept as art");
}

fn is_key([r, g, b, _]: Pixel) -> bool {
    r.max(g).max(b) - r.min(g).min(b) >= KEY_SATURATION
}

/// What tells holes from art. Lengths are in pixels.
struct Art {
    lattice: Lattice,
    from_outside: Vec<f32>,
    /// From the nearest pixel that doesn't have the backdrop's colour.
    from_ink: Vec<f32>,
    /// Ink that is not joined to the art's edge, such as a pupil or the writing on a label.
    is_island: Vec<bool>,
    thickest_outline: f32,
    ink_pixels: usize,
}

impl Art {
    fn measure(lattice: Lattice, pixels: &[Pixel], in_color: &[bool]) -> Self {
        let from_outside = lattice.distances(|pixel| pixels[pixel] == CLEAR);
        let is_ink = |pixel: usize| pixels[pixel] != CLEAR && !in_color[pixel];
        let is_at_edge = |pixel: usize| from_outside[pixel] < 2.0;
        let mut is_island = vec![false; pixels.len()];
        for piece in lattice.pieces(lattice.pixels().map(is_ink).collect(), lattice.pixels()) {
            if piece.len() >= LEAST_PIXELS && !piece.iter().any(|pixel| is_at_edge(*pixel)) {
                piece.iter().for_each(|pixel| is_island[*pixel] = true);
            }
        }

        let ink = || lattice.pixels().filter(|pixel| is_ink(*pixel));
        let span = |along: &dyn Fn(usize) -> usize| {
            ink().map(along).max().unwrap_or(0) + 1 - ink().map(along).min().unwrap_or(0)
        };
        let side = span(&|pixel| pixel % lattice.width).max(span(&|pixel| pixel / lattice.width)) as f32;
        // The outermost pixel is a blend, so the edge is looked at three deep.
        let edge = || ink().filter(|pixel| from_outside[*pixel] <= 3.0);
        let black = edge().filter(|pixel| pixels[*pixel][..3].iter().all(|channel| *channel <= BLACK));
        let share = if 3 * black.count() > edge().count() { BLACK_OUTLINE } else { OUTLINE };
        let thickest_outline = (side * share).max(1.0);
        Self {
            lattice,
            from_ink: lattice.distances(is_ink),
            from_outside,
            is_island,
            thickest_outline,
            ink_pixels: ink().count(),
        }
    }

    /// Whether an area is empty, and parted from the outside by a wall that is thicker than an outline but thin
    /// for the area's own size.
    fn is_hole(&self, area: &[usize]) -> bool {
        let wall = area.iter().map(|pixel| self.from_outside[*pixel] - 1.0).fold(f32::INFINITY, f32::min);
        let radius = area.iter().map(|pixel| self.from_ink[*pixel]).fold(0.0, f32::max);
        let size = area.len() as f32;
        let half_length = size / (PI * radius);
        let is_large = size >= LARGE * self.ink_pixels as f32;
        let thickest_wall = if is_large { half_length.clamp(radius, THICKEST_WALL * radius) } else { radius };
        let mut border = area.iter().flat_map(|pixel| self.lattice.beside(*pixel));
        self.thickest_outline < wall && wall <= thickest_wall && !border.any(|pixel| self.is_island[pixel])
    }
}
