//! Taking a backdrop's colour out of the smooth edges that were blended with it.
//!
//! An edge pixel lies between the backdrop's colour and that of the art just inside it. It takes the art's colour,
//! and how far along it lay becomes its opacity.

use std::collections::BTreeSet;

use super::color::{Backdrop, CLEAR, Pixel, is_opaque};

/// Pixels across the softest edge that is unblended.
const EDGE_WIDTH: usize = 3;
/// Levels that a blend may be off the line between its two colours.
const OFF_LINE: f64 = 30.0;
/// A pixel with more of its neighbour's colour than this is that colour, and no blend.
const PURE: f64 = 0.96;
/// Smooth edges have at least this many opacities, in at least this share of their pixels. Pixel art has fewer,
/// and is left as it is.
const LEAST_OPACITIES: usize = 7;
const LEAST_BLENDED: f64 = 0.05;

/// Unblends the pixels around those that are clear.
pub(super) fn remove(backdrop: &Backdrop, pixels: &mut [Pixel]) {
    let lattice = backdrop.lattice;
    let is_outermost =
        |pixel: &usize| pixels[*pixel] != CLEAR && lattice.beside(*pixel).any(|other| pixels[other] == CLEAR);
    let mut ring: Vec<_> = lattice.pixels().filter(is_outermost).collect();
    let outermost = ring.len();
    let mut is_seen = vec![false; pixels.len()];
    ring.iter().for_each(|pixel| is_seen[*pixel] = true);
    let mut blends = Vec::new();
    for _ in 0..EDGE_WIDTH {
        let mut inner = Vec::new();
        for pixel in ring {
            let Some(color) = unblended(backdrop, pixels, pixel) else { continue };
            blends.push((pixel, color));
            for near in lattice.beside(pixel) {
                if !is_seen[near] {
                    is_seen[near] = true;
                    inner.push(near);
                }
            }
        }
        ring = inner;
    }
    let opacities: BTreeSet<_> = blends.iter().map(|(_, [.., alpha])| alpha).collect();
    if opacities.len() >= LEAST_OPACITIES && blends.len() as f64 >= LEAST_BLENDED * outermost as f64 {
        for (pixel, color) in blends {
            pixels[pixel] = color;
        }
    }
}

/// A pixel without the backdrop that is mixed into it, or `None` if it is no blend.
fn unblended(backdrop: &Backdrop, pixels: &[Pixel], pixel: usize) -> Option<Pixel> {
    if !is_opaque(pixels[pixel]) {
        return None;
    }
    // The neighbour that a pixel is the weakest blend of.
    let purer = |from: usize| {
        let near = backdrop.lattice.around(from, 1).filter(|near| is_opaque(pixels[*near]));
        let shares = near.filter_map(|near| Some((near, share(backdrop.color, pixels[from], pixels[near])?)));
        shares
            .filter(|(_, share)| *share < PURE)
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map(|(near, _)| near)
    };
    let purest = std::iter::successors(purer(pixel), |from| purer(*from)).take(EDGE_WIDTH).last()?;
    let [r, g, b, _] = pixels[purest];
    let opacity = share(backdrop.color, pixels[pixel], pixels[purest])?;
    Some([r, g, b, (opacity * 255.0).round() as u8])
}

/// How much of `ink` over `backdrop` gives `blend`. `None` if no amount does.
fn share(backdrop: Pixel, blend: Pixel, ink: Pixel) -> Option<f64> {
    let from_backdrop = |color: Pixel| [0, 1, 2].map(|at| f64::from(color[at]) - f64::from(backdrop[at]));
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let [blend, ink] = [blend, ink].map(from_backdrop);
    let share = dot(blend, ink) / dot(ink, ink);
    let squared_miss = dot(blend, blend) - share * dot(blend, ink);
    (share > 0.0 && squared_miss <= OFF_LINE * OFF_LINE).then_some(share)
}
