//! Frames in the colours of HD video: BT.709 in the limited range, with one chroma sample for four pixels.
//!
//! `ffmpeg` could convert them, but it would be sent nearly three times the bytes, and it can't know that most of a
//! frame is runs of one colour.

use crate::raster::Image;

/// The shares of red, green and blue in each sample, in 65,536ths.
const LUMA: [i32; 3] = [11_966, 40_254, 4_064];
const BLUENESS: [i32; 3] = [-6_596, -22_188, 28_784];
const REDNESS: [i32; 3] = [28_784, -26_145, -2_639];

/// The planes Y, U and V, one after another.
pub(super) struct YuvFrame(pub Vec<u8>);

/// Two pixels of one row, and the two under them.
type Block = [[u8; 8]; 2];

#[derive(Clone, Copy)]
struct Samples {
    luma: [[u8; 2]; 2],
    blueness: u8,
    redness: u8,
}

impl Samples {
    fn of(block: Block) -> Self {
        let pixels =
            block.map(|pair| [0, 4].map(|at| [0, 1, 2].map(|channel| i32::from(pair[at + channel]))));
        let weighed = |shares: [i32; 3], rgb: [i32; 3]| (0..3).map(|at| shares[at] * rgb[at]).sum::<i32>();
        let chroma = |shares| {
            let sum: i32 = pixels.as_flattened().iter().map(|rgb| weighed(shares, *rgb)).sum();
            (128 + ((sum + (1 << 17)) >> 18)) as u8
        };
        Self {
            luma: pixels.map(|pair| pair.map(|rgb| (16 + ((weighed(LUMA, rgb) + (1 << 15)) >> 16)) as u8)),
            blueness: chroma(BLUENESS),
            redness: chroma(REDNESS),
        }
    }
}

impl YuvFrame {
    /// The image is opaque, and each of its sides is even.
    pub fn of(image: &Image) -> Self {
        let width = image.width as usize;
        let area = width * image.height as usize;
        let mut planes = vec![0; area * 3 / 2];
        let (luma, chroma) = planes.split_at_mut(area);
        let (blueness, redness) = chroma.split_at_mut(area / 4);
        let chroma_rows = blueness.chunks_exact_mut(width / 2).zip(redness.chunks_exact_mut(width / 2));
        let row_pairs = image.rgba.chunks_exact(8 * width).zip(luma.chunks_exact_mut(2 * width));
        let mut last_block = Block::default();
        let mut samples = Samples::of(last_block);
        for ((pixels, luma), (blueness, redness)) in row_pairs.zip(chroma_rows) {
            let (upper, lower) = pixels.as_chunks::<8>().0.split_at(width / 2);
            let (upper_luma, lower_luma) = luma.as_chunks_mut::<2>().0.split_at_mut(width / 2);
            for at in 0..width / 2 {
                let block = [upper[at], lower[at]];
                if block != last_block {
                    last_block = block;
                    samples = Samples::of(block);
                }
                [upper_luma[at], lower_luma[at]] = samples.luma;
                blueness[at] = samples.blueness;
                redness[at] = samples.redness;
            }
        }
        Self(planes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_bars_have_the_values_of_the_standard() {
        let bars = [[255, 255, 255], [255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]];
        let image = Image::from_fn(10, 2, |x, _| {
            let [red, green, blue] = bars[x as usize / 2];
            [red, green, blue, 255]
        });
        let YuvFrame(planes) = YuvFrame::of(&image);
        assert_eq!(planes[10..20], [235, 235, 63, 63, 173, 173, 32, 32, 16, 16]);
        assert_eq!(planes[20..], [128, 102, 42, 240, 128, 128, 240, 26, 118, 128]);
    }
}
