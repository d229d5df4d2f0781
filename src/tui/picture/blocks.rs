//! Pixels as characters. Each cell stands for 2 × 4 pixels.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color as Shade;

use crate::geometry::Color;
use crate::render::Image;
use crate::tui::look::Depth;

pub(super) const PIXELS_PER_CELL: [u16; 2] = [2, 4];

/// Block characters that every terminal font has, with the pixels that each one inks: two bits a
/// row, from the top left in the lowest. Swapping the two colours gives their opposites.
const GLYPHS: [(char, u8); 9] = [
    ('▄', 0b1111_0000),
    ('▌', 0b0101_0101),
    ('▂', 0b1100_0000),
    ('▆', 0b1111_1100),
    ('▘', 0b0000_0101),
    ('▝', 0b0000_1010),
    ('▖', 0b0101_0000),
    ('▗', 0b1010_0000),
    ('▚', 0b1010_0101),
];

#[derive(Clone, Copy)]
pub(in crate::tui) struct Cell(char, Shade, Shade);

fn cells(image: &Image, size: Size) -> impl Iterator<Item = [[u8; 4]; 8]> {
    let places =
        (0..u32::from(size.height)).flat_map(move |y| (0..u32::from(size.width)).map(move |x| (x, y)));
    places.map(|(x, y)| {
        std::array::from_fn(|bit| {
            image.pixel(x * 2 + bit as u32 % 2, y * 4 + bit as u32 / 2).unwrap_or_default()
        })
    })
}

/// For each cell, the glyph and the two colours that come closest to its pixels.
pub(super) fn fit(image: &Image, size: Size, depth: Depth) -> Vec<Cell> {
    let mut last = None;
    let cell = |pixels: [[u8; 4]; 8]| {
        if let Some((_, cell)) = last.filter(|(before, _)| *before == pixels) {
            return cell;
        }
        let sum = |mask: u8| {
            let inked = (0..8).filter(|bit| mask >> bit & 1 == 1);
            inked.fold([0u32; 3], |sum, bit| {
                [0, 1, 2].map(|channel| sum[channel] + u32::from(pixels[bit][channel]))
            })
        };
        // The split that leaves the least error is the one with the most weight in its two means.
        let weight =
            |mask: u8| sum(mask).iter().map(|total| total * total).sum::<u32>() * (24 / mask.count_ones());
        let (glyph, mask) = GLYPHS
            .into_iter()
            .rev()
            .max_by_key(|(_, mask)| weight(*mask) + weight(!mask))
            .unwrap_or(GLYPHS[0]);
        let [ink, paper] = [mask, !mask].map(|mask| {
            let [r, g, b] = sum(mask).map(|total| (total / mask.count_ones()) as u8);
            depth.shade(Color { r, g, b, a: 255 })
        });
        last.insert((pixels, Cell(if ink == paper { ' ' } else { glyph }, ink, paper))).1
    };
    cells(image, size).map(cell).collect()
}

/// Without colour: a braille dot for each pixel that stands out from the backdrop.
pub(super) fn braille(image: &Image, size: Size, backdrop: Color) -> Vec<Cell> {
    const DOTS: [u32; 8] = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];
    let stands_out = |[r, g, b, _]: [u8; 4]| {
        r.abs_diff(backdrop.r).max(g.abs_diff(backdrop.g)).max(b.abs_diff(backdrop.b)) > 48
    };
    let cell = |pixels: [[u8; 4]; 8]| {
        let dots: u32 =
            pixels.into_iter().zip(DOTS).filter(|(pixel, _)| stands_out(*pixel)).map(|(_, dot)| dot).sum();
        Cell(char::from_u32(0x2800 + dots).filter(|_| dots != 0).unwrap_or(' '), Shade::Reset, Shade::Reset)
    };
    cells(image, size).map(cell).collect()
}

pub(super) fn show(cells: &[Cell], area: Rect, buffer: &mut Buffer) {
    for (position, Cell(glyph, ink, paper)) in area.positions().zip(cells) {
        buffer[position].set_char(*glyph).set_fg(*ink).set_bg(*paper);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_that_is_a_glyph_comes_out_as_that_glyph_in_its_colours() {
        for (glyph, mask) in GLYPHS {
            let image = Image::from_fn(2, 4, |x, y| {
                if mask >> (y * 2 + x) & 1 == 1 { [200, 10, 10, 255] } else { [0, 0, 90, 255] }
            });
            let Cell(found, ink, paper) = fit(&image, Size::new(1, 1), Depth::TrueColor)[0];
            assert_eq!((found, ink, paper), (glyph, Shade::Rgb(200, 10, 10), Shade::Rgb(0, 0, 90)));
        }
    }
}
