//! Pixels as characters. Each cell stands for two columns of three or four pixels.
//!
//! A mask has a bit for each of a cell's pixels: two a row, from the top left in the lowest.

use ratatui::layout::Size;
use ratatui::style::Color as Shade;
use ratatui::symbols::pixel::{OCTANTS, SEXTANTS};

use crate::base::geometry::Color;
use crate::raster::Image;
use crate::tui::display::{Depth, Glyphs};

/// The masks of block characters that every terminal font has. Swapping the two colours gives their opposites.
const BLOCK_MASKS: [u8; 9] = [
    0b1111_0000,
    0b0101_0101,
    0b1100_0000,
    0b1111_1100,
    0b0000_0101,
    0b0000_1010,
    0b0101_0000,
    0b1010_0000,
    0b1010_0101,
];
/// How far a channel is from the backdrop's in a pixel that stands out. Grid lines and earth don't.
const STANDING_OUT: u8 = 48;

/// Every count of pixels from 1 to 8 divides this, so dividing by a count stays exact.
const COMMON_MULTIPLE: u32 = 840;
/// The blank braille character. Each dot adds a bit to it.
const BRAILLE_BLANK: u32 = 0x2800;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) struct Cell {
    pub glyph: char,
    pub ink: Shade,
    pub paper: Shade,
    /// Whether anything in it stands out from the backdrop.
    pub is_busy: bool,
}

impl Glyphs {
    /// The rows of pixels in a cell.
    pub(super) fn rows(self) -> u32 {
        if self == Self::Sextants { 3 } else { 4 }
    }

    /// The rows of pixels in the smallest dot that can stand anywhere in a cell.
    pub(super) fn dot_height(self) -> u32 {
        if self == Self::Blocks { 2 } else { 1 }
    }

    fn full_mask(self) -> u8 {
        u8::MAX >> (8 - 2 * self.rows())
    }

    fn glyph(self, mask: u8) -> char {
        if self == Self::Sextants { SEXTANTS[usize::from(mask)] } else { OCTANTS[usize::from(mask)] }
    }

    /// One of each two opposite masks.
    fn masks(self) -> Vec<u8> {
        if self == Self::Blocks { BLOCK_MASKS.into() } else { (1..=self.full_mask() / 2).collect() }
    }
}

/// The pixels of one cell.
#[derive(Clone, Copy, PartialEq)]
struct CellPixels {
    rgba: [[u8; 4]; 8],
    /// The mask of those that show a figure.
    limbs: u8,
}

fn bits(mask: u8) -> impl Iterator<Item = usize> + Clone {
    (0..8).filter(move |bit| mask >> bit & 1 == 1)
}

impl CellPixels {
    fn sum(&self, mask: u8) -> [u32; 3] {
        let mut sum = [0; 3];
        for bit in bits(mask) {
            sum = [0, 1, 2].map(|channel| sum[channel] + u32::from(self.rgba[bit][channel]));
        }
        sum
    }

    /// The [`Self::sum`] of every mask. Each is that of a smaller mask, and one more pixel.
    fn all_sums(&self) -> [[u32; 3]; 256] {
        let mut sums = [[0; 3]; 256];
        for mask in 1..sums.len() {
            let [r, g, b] = sums[mask & (mask - 1)];
            let pixel = self.rgba[mask.trailing_zeros() as usize];
            sums[mask] = [r + u32::from(pixel[0]), g + u32::from(pixel[1]), b + u32::from(pixel[2])];
        }
        sums
    }

    fn mean(&self, mask: u8) -> Color {
        let [r, g, b] = self.sum(mask).map(|total| (total / mask.count_ones().max(1)) as u8);
        Color { r, g, b, a: 255 }
    }

    /// The mask whose two mean colours leave the least squared error. That is the one for which
    /// sum² / count, added over both parts, is largest.
    fn best_split(&self, masks: &[u8], full: u8) -> u8 {
        let sums = self.all_sums();
        let weight = |mask: u8| {
            let [r, g, b] = sums[usize::from(mask)];
            u64::from(r * r + g * g + b * b) * u64::from(COMMON_MULTIPLE / mask.count_ones())
        };
        masks.iter().rev().copied().max_by_key(|mask| weight(*mask) + weight(full ^ mask)).unwrap_or(0)
    }

    /// The colour that most of its limbs have. A mean would blur the near side into the far.
    fn limb_color(&self) -> Color {
        let count =
            |bit: &usize| bits(self.limbs).filter(|other| self.rgba[*other] == self.rgba[*bit]).count();
        self.mean(bits(self.limbs).max_by_key(count).map_or(0, |bit| 1 << bit))
    }

    fn standing_out(&self, full: u8, backdrop: Color) -> u8 {
        let stands_out = |bit: &usize| {
            let [r, g, b, _] = self.rgba[*bit];
            r.abs_diff(backdrop.r).max(g.abs_diff(backdrop.g)).max(b.abs_diff(backdrop.b)) > STANDING_OUT
        };
        bits(full).filter(stands_out).map(|bit| 1 << bit).sum()
    }
}

/// A picture that was drawn for some glyphs.
pub(super) struct Raster {
    pub image: Image,
    /// For each pixel, whether it shows a figure.
    pub limbs: Vec<bool>,
    pub size: Size,
    pub glyphs: Glyphs,
    pub backdrop: Color,
}

impl Raster {
    fn cell_pixels(&self) -> impl Iterator<Item = CellPixels> {
        let columns = u32::from(self.size.width);
        let rows = u32::from(self.size.height);
        (0..columns * rows).map(move |cell| {
            let mut pixels = CellPixels { rgba: Default::default(), limbs: 0 };
            for bit in 0..2 * self.glyphs.rows() {
                let x = cell % columns * 2 + bit % 2;
                let y = cell / columns * self.glyphs.rows() + bit / 2;
                pixels.rgba[bit as usize] = self.image.pixel(x, y).unwrap_or_default();
                let is_limb = self.limbs.get((y * self.image.width() + x) as usize) == Some(&true);
                pixels.limbs |= u8::from(is_limb) << bit;
            }
            pixels
        })
    }

    /// For each cell, the glyph and the two colours that come closest to its pixels. Limbs are kept exactly.
    pub fn in_color(&self, depth: Depth) -> Vec<Cell> {
        let glyphs = self.glyphs;
        let masks = self.glyphs.masks();
        let full = self.glyphs.full_mask();
        let fit = |pixels: &CellPixels| {
            let mut limbs = pixels.limbs;
            if glyphs == Glyphs::Blocks {
                // A prop may have covered half of a dot, and no block character shows the other half alone.
                let tops = limbs & (limbs >> 2) & 0b0011_0011;
                limbs = tops | (tops << 2);
            }
            let mask = if limbs == 0 { pixels.best_split(&masks, full) } else { limbs };
            let ink = depth.shade(if limbs == 0 { pixels.mean(mask) } else { pixels.limb_color() });
            let paper = if mask == full { ink } else { depth.shade(pixels.mean(full ^ mask)) };
            let glyph = if ink == paper { ' ' } else { glyphs.glyph(mask) };
            let is_busy = pixels.limbs != 0 || pixels.standing_out(full, self.backdrop) != 0;
            Cell { glyph, ink, paper, is_busy }
        };
        // Neighbouring cells are often the same, as in the sky, and are then fitted once.
        let mut last: Option<(CellPixels, Cell)> = None;
        let mut cells = Vec::new();
        for pixels in self.cell_pixels() {
            let known = last.filter(|(before, _)| *before == pixels).map(|(_, cell)| cell);
            let cell = known.unwrap_or_else(|| fit(&pixels));
            last = Some((pixels, cell));
            cells.push(cell);
        }
        cells
    }

    /// Without colour: a braille dot for each pixel that stands out. The picture has four rows to a cell.
    pub fn in_braille(&self) -> Vec<Cell> {
        const DOTS: [u32; 8] = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];
        let cell = |pixels: CellPixels| {
            let dots: u32 =
                bits(pixels.limbs | pixels.standing_out(u8::MAX, self.backdrop)).map(|bit| DOTS[bit]).sum();
            let glyph = if dots == 0 { ' ' } else { char::from_u32(BRAILLE_BLANK + dots).unwrap_or(' ') };
            Cell { glyph, ink: Shade::Reset, paper: Shade::Reset, is_busy: dots != 0 }
        };
        self.cell_pixels().map(cell).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 4] = [200, 10, 10, 255];

    fn fitted(glyphs: Glyphs, limbs: u8, pixel: impl Fn(u32) -> [u8; 4]) -> Cell {
        let image = Image::from_fn(2, glyphs.rows(), |x, y| pixel(y * 2 + x));
        let limbs = (0..2 * glyphs.rows()).map(|bit| limbs >> bit & 1 == 1).collect();
        Raster { image, limbs, size: Size::new(1, 1), glyphs, backdrop: Color::BLACK }
            .in_color(Depth::TrueColor)[0]
    }

    #[test]
    fn a_cell_that_is_a_glyph_comes_out_as_that_glyph_in_its_colours() {
        for glyphs in [Glyphs::Blocks, Glyphs::Sextants, Glyphs::Octants] {
            for mask in glyphs.masks() {
                let cell = fitted(glyphs, 0, |bit| if mask >> bit & 1 == 1 { RED } else { [0, 0, 90, 255] });
                let expected = (glyphs.glyph(mask), Shade::Rgb(200, 10, 10), Shade::Rgb(0, 0, 90));
                assert_eq!((cell.glyph, cell.ink, cell.paper), expected);
            }
        }
        assert_eq!(
            BLOCK_MASKS.map(|mask| Glyphs::Blocks.glyph(mask)),
            ['▄', '▌', '▂', '▆', '▘', '▝', '▖', '▗', '▚']
        );
    }

    #[test]
    fn a_limb_keeps_its_shape_and_colour_whatever_is_behind_it() {
        let limb = 0b0000_0101;
        let behind = |bit: u32| if bit < 4 { [0, 0, 0, 255] } else { [255; 4] };
        let cell = fitted(Glyphs::Blocks, limb, |bit| if limb >> bit & 1 == 1 { RED } else { behind(bit) });
        assert_eq!((cell.glyph, cell.ink), ('▘', Shade::Rgb(200, 10, 10)));
    }
}
