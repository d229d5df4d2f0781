//! The translucent areas of a smooth picture, such as glass, apart from its opaque ones.
//!
//! Every smooth edge is translucent too, so only what is wider than an edge counts as an area.

use std::ops::RangeInclusive;

use super::lattice::Lattice;
use super::palette::Indexed;

/// The alpha of what is neither clear nor opaque to the eye.
const TRANSLUCENT: RangeInclusive<u8> = 12..=242;
/// Levels of alpha per pixel. What changes faster is fading out, as a glow or a soft shadow does.
const FADING: f64 = 0.8;
/// What is at least this opaque is part of the art's body, even if it fades.
const BODY_ALPHA: u8 = 128;

pub(super) struct Translucent {
    /// The areas reach a pixel under the opaque art, so that no seam shows.
    pub areas: Indexed,
    /// For each of their colours, whether it is a glow or a shadow, which nothing should collide with.
    pub is_haze: Vec<bool>,
}

/// Takes the translucent areas out of a picture whose edges are less than `2 * reach` pixels wide.
pub(super) fn extract(width: usize, pixels: &mut [[u8; 4]], reach: f32) -> Option<Translucent> {
    let lattice = Lattice::of(width, pixels);
    let depths = lattice.distances(|pixel| !TRANSLUCENT.contains(&pixels[pixel][3]));
    let inner: Vec<_> = lattice.pixels().filter(|pixel| depths[*pixel] > reach).collect();
    let mut areas = Indexed::translucent(width, pixels, &inner)?;
    absorb_slivers(&mut areas);
    let is_haze = haze(&areas, pixels);

    // The areas spread to their edges, and each pixel there is shared out between the area and what it meets.
    let mut front = inner;
    for _ in 0..reach.ceil() as usize + 2 {
        let mut next = Vec::new();
        for pixel in front {
            for near in lattice.around(pixel, 1) {
                if areas.pixels[near].is_none() && pixels[near][3] > 0 {
                    areas.pixels[near] = areas.pixels[pixel];
                    next.extend(TRANSLUCENT.contains(&pixels[near][3]).then_some(near));
                }
            }
        }
        front = next;
    }
    for (pixel, area) in pixels.iter_mut().zip(&mut areas.pixels) {
        let Some(color) = area.map(|index| areas.colors[index]) else { continue };
        if pixel[3] < color.a / 2 {
            *area = None;
        }
        *pixel = in_front_of([color.r, color.g, color.b, color.a], *pixel);
    }
    Some(Translucent { areas, is_haze })
}

/// Gives each pixel the commonest colour around it. A blend along the border of two colours may look like a third,
/// and would be too thin to trace, which would leave a gap.
fn absorb_slivers(areas: &mut Indexed) {
    let commonest = |pixel: usize| {
        areas.pixels[pixel]?;
        let mut counts = vec![0; areas.colors.len()];
        for color in areas.around(pixel, 2).filter_map(|near| areas.pixels[near]) {
            counts[color] += 1;
        }
        (0..counts.len()).max_by_key(|color| counts[*color])
    };
    areas.pixels = (0..areas.pixels.len()).map(commonest).collect();
}

/// For each colour, whether it is faint and fading.
fn haze(areas: &Indexed, pixels: &[[u8; 4]]) -> Vec<bool> {
    let lattice = Lattice::of(areas.width, pixels);
    let mut fading = vec![0.0; areas.colors.len()];
    for (pixel, color) in areas.pixels.iter().enumerate() {
        let Some(color) = *color else { continue };
        let steps = lattice.beside(pixel).map(|other| pixels[other][3].abs_diff(pixels[pixel][3]));
        fading[color] += f64::from(steps.max().unwrap_or(0)) - FADING;
    }
    areas.colors.iter().zip(fading).map(|(color, fading)| color.a < BODY_ALPHA && fading > 0.0).collect()
}

/// What is drawn over `behind` to give `both`.
fn in_front_of(behind: [u8; 4], both: [u8; 4]) -> [u8; 4] {
    let [behind_opacity, opacity] = [behind, both].map(|color| f64::from(color[3]) / 255.0);
    let cover = (opacity - behind_opacity) / (1.0 - behind_opacity);
    if cover <= 0.0 {
        return [0; 4];
    }
    let [r, g, b] = [0, 1, 2].map(|channel| {
        let showing = f64::from(behind[channel]) * behind_opacity * (1.0 - cover);
        ((f64::from(both[channel]) * opacity - showing) / cover).round() as u8
    });
    [r, g, b, (cover * 255.0).round() as u8]
}
