//! Which colour a backdrop has, and which pixels have that.

use std::collections::{BTreeMap, BTreeSet};

use crate::import::lattice::Lattice;

pub(super) type Pixel = [u8; 4];

pub(super) const CLEAR: Pixel = [0; 4];
/// How far a backdrop's channels may be from its colour.
const TOLERANCE: u8 = 24;
/// Colours whose channels are no farther apart than this look the same.
const SAME: u8 = 5;
/// A picture with no more colours than this has no noise, so a colour near the backdrop's is meant as another.
const FEW_COLORS: usize = 64;
/// Levels of each channel that are counted together when the rim's commonest colour is sought.
const BIN_LEVELS: u8 = 8;

/// The most that any channel differs by.
fn difference(a: Pixel, b: Pixel) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2])).max(a[3].abs_diff(b[3]))
}

fn is_like(a: Pixel, b: Pixel) -> bool {
    difference(a, b) <= TOLERANCE
}

pub(super) fn is_opaque(pixel: Pixel) -> bool {
    pixel[3] == u8::MAX
}

pub(super) struct Backdrop {
    pub lattice: Lattice,
    pub color: Pixel,
    /// How far most of its pixels stray from that colour.
    noise: u8,
}

impl Backdrop {
    /// The colour of most of the rim, or of three corners. `None` if that is the whole picture.
    pub fn find(lattice: Lattice, pixels: &[Pixel]) -> Option<Self> {
        let rim: Vec<_> = lattice.rim().map(|pixel| pixels[pixel]).collect();
        let pieces = |color| {
            lattice.pieces(pixels.iter().map(|it| is_like(*it, color)).collect(), lattice.rim()).count()
        };
        let color = match (majority(&rim), of_three_corners(lattice.corners().map(|corner| pixels[corner]))) {
            // Art that reaches the edges is in one piece, and cuts its backdrop into several.
            (Some(most), Some(corners)) if !is_like(most, corners) && pieces(corners) > pieces(most) => {
                corners
            }
            (most, corners) => most.or(corners)?,
        };
        let mut strays: Vec<_> =
            rim.iter().map(|it| difference(*it, color)).filter(|it| *it <= TOLERANCE).collect();
        strays.sort_unstable();
        let noise = *strays.get(strays.len() * 9 / 10)?;
        pixels.iter().any(|it| !is_like(*it, color)).then_some(Self { lattice, color, noise })
    }

    /// Which pixels have the backdrop's colour. A flat area of a colour near it, such as cream on white, is art.
    pub fn in_color(&self, pixels: &[Pixel]) -> Vec<bool> {
        let mut colors = BTreeSet::new();
        let is_noisy =
            pixels.chunk_by(|a, b| a == b).any(|run| colors.insert(run[0]) && colors.len() > FEW_COLORS);
        let mut in_color: Vec<_> = pixels.iter().map(|it| is_like(*it, self.color)).collect();
        for (pixel, &own) in pixels.iter().enumerate() {
            if !is_like(own, self.color) || self.is_same(own) {
                continue;
            }
            if !is_noisy {
                in_color[pixel] = false;
            } else if self.lattice.around(pixel, 2).all(|near| difference(pixels[near], own) <= 1) {
                self.lattice.around(pixel, 2).for_each(|near| in_color[near] = false);
            }
        }
        in_color
    }

    /// Whether a colour is the backdrop's own, and not just like it.
    pub fn is_same(&self, color: Pixel) -> bool {
        difference(color, self.color) <= 2 * self.noise + SAME
    }
}

/// The colour of more than half of a rim. Art with any clear pixel on its rim has no backdrop that this could be.
fn majority(rim: &[Pixel]) -> Option<Pixel> {
    let mut bins = BTreeMap::<_, Vec<_>>::new();
    for pixel in rim {
        bins.entry(pixel.map(|channel| channel / BIN_LEVELS)).or_default().push(*pixel);
    }
    let mut commonest = bins.into_values().max_by_key(Vec::len)?;
    commonest.sort_unstable();
    let color = commonest[commonest.len() / 2];
    let alike = rim.iter().filter(|it| is_like(**it, color)).count();
    (2 * alike > rim.len() && rim.iter().all(|it| is_opaque(*it))).then_some(color)
}

fn of_three_corners(corners: [Pixel; 4]) -> Option<Pixel> {
    let is_shared = |color: Pixel| corners.iter().filter(|other| is_like(color, **other)).count() >= 3;
    corners.into_iter().find(|color| is_shared(*color) && is_opaque(*color))
}
