//! Colour for the clear pixels round a sprite. A filter mixes those in, and black ones leave a dark fringe.

use crate::import::lattice::Lattice;
use crate::raster::Image;

/// Pixels that colour spreads: enough for a sprite that is shown at an eighth of its size.
const REACH: usize = 8;

/// Each clear pixel near the art has the mean colour of its neighbours that are nearer. Alpha stays.
pub(super) fn bled(image: &Image) -> Image {
    let width = image.width() as usize;
    let mut pixels: Vec<[u8; 4]> = image.rows().flatten().copied().collect();
    let mut is_colored: Vec<_> = pixels.iter().map(|[.., alpha]| *alpha > 0).collect();
    let lattice = Lattice { width, height: image.height() as usize };
    let around = |at: usize| lattice.around(at, 1);
    let is_at_edge = |at: &usize| !is_colored[*at] && around(*at).any(|near| is_colored[near]);
    let mut ring: Vec<_> = (0..pixels.len()).filter(is_at_edge).collect();
    for _ in 0..REACH {
        for &at in &ring {
            let [r, g, b] = mean(around(at).filter(|near| is_colored[*near]).map(|near| pixels[near]));
            pixels[at] = [r, g, b, 0];
        }
        for &at in &ring {
            is_colored[at] = true;
        }
        ring = ring.into_iter().flat_map(around).filter(|near| !is_colored[*near]).collect();
        ring.sort_unstable();
        ring.dedup();
    }
    Image::from_fn(image.width(), image.height(), |x, y| pixels[y as usize * width + x as usize])
}

/// Weighted by alpha, because the colour of a faint pixel is coarsely rounded.
fn mean(pixels: impl Iterator<Item = [u8; 4]>) -> [u8; 3] {
    let mut sums = [0; 3];
    let mut total = 0;
    for [color @ .., alpha] in pixels {
        let weight = u32::from(alpha.max(1));
        for (sum, channel) in sums.iter_mut().zip(color) {
            *sum += weight * u32::from(channel);
        }
        total += weight;
    }
    sums.map(|sum| (sum / total.max(1)) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_spreads_as_far_as_its_reach_and_stays_clear() {
        let dot = Image::from_fn(12, 3, |x, y| if (x, y) == (0, 1) { [200, 100, 50, 90] } else { [0; 4] });
        let spread = bled(&dot);
        assert_eq!(spread.pixel(0, 1), Some([200, 100, 50, 90]));
        assert_eq!([spread.pixel(1, 0), spread.pixel(8, 2)], [Some([200, 100, 50, 0]); 2]);
        assert_eq!(spread.pixel(9, 1), Some([0; 4]));
    }
}
