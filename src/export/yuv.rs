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

/// Pixels along a row that are converted together.
const STRETCH: usize = 16;

fn weighed([of_red, of_green, of_blue]: [i32; 3], [red, green, blue]: [i32; 3]) -> i32 {
    of_red * red + of_green * green + of_blue * blue
}

fn luma_of(&[red, green, blue, _]: &[u8; 4]) -> u8 {
    (16 + ((weighed(LUMA, [red.into(), green.into(), blue.into()]) + (1 << 15)) >> 16)) as u8
}

/// The samples of a stretch of two rows.
#[derive(Default)]
struct Samples {
    upper: [u8; STRETCH],
    lower: [u8; STRETCH],
    blueness: [u8; STRETCH / 2],
    redness: [u8; STRETCH / 2],
}

impl Samples {
    fn of(upper: &[[u8; 4]], lower: &[[u8; 4]]) -> Self {
        let mut samples = Self::default();
        let blocks = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
        for (at, ([a, b], [c, d])) in blocks.enumerate().take(STRETCH / 2) {
            samples.upper[2 * at] = luma_of(a);
            samples.upper[2 * at + 1] = luma_of(b);
            samples.lower[2 * at] = luma_of(c);
            samples.lower[2 * at + 1] = luma_of(d);
            let sum = |of: usize| i32::from(a[of]) + i32::from(b[of]) + i32::from(c[of]) + i32::from(d[of]);
            let sums = [sum(0), sum(1), sum(2)];
            let chroma = |shares| (128 + ((weighed(shares, sums) + (1 << 17)) >> 18)) as u8;
            samples.blueness[at] = chroma(BLUENESS);
            samples.redness[at] = chroma(REDNESS);
        }
        samples
    }
}

/// Two rows of luma, and the rows of chroma that they share.
struct Rows<'a> {
    upper: &'a mut [u8],
    lower: &'a mut [u8],
    blueness: &'a mut [u8],
    redness: &'a mut [u8],
}

impl Rows<'_> {
    fn fill(&mut self, upper: &[[u8; 4]], lower: &[[u8; 4]]) {
        let (upper_stretches, upper_rest) = upper.as_chunks::<STRETCH>();
        let (lower_stretches, lower_rest) = lower.as_chunks::<STRETCH>();
        let mut last = None;
        let mut samples = Samples::default();
        for (index, stretch) in upper_stretches.iter().zip(lower_stretches).enumerate() {
            if last != Some(stretch) {
                samples = Samples::of(stretch.0, stretch.1);
            }
            last = Some(stretch);
            self.put(index * STRETCH, STRETCH, &samples);
        }
        self.put(upper.len() - upper_rest.len(), upper_rest.len(), &Samples::of(upper_rest, lower_rest));
    }

    #[inline(always)]
    fn put(&mut self, column: usize, count: usize, samples: &Samples) {
        self.upper[column..][..count].copy_from_slice(&samples.upper[..count]);
        self.lower[column..][..count].copy_from_slice(&samples.lower[..count]);
        self.blueness[column / 2..][..count / 2].copy_from_slice(&samples.blueness[..count / 2]);
        self.redness[column / 2..][..count / 2].copy_from_slice(&samples.redness[..count / 2]);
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
        let row_pairs =
            image.rgba.as_chunks().0.chunks_exact(2 * width).zip(luma.chunks_exact_mut(2 * width));
        for ((pixels, luma), (blueness, redness)) in row_pairs.zip(chroma_rows) {
            let (upper, lower) = luma.split_at_mut(width);
            Rows { upper, lower, blueness, redness }.fill(&pixels[..width], &pixels[width..]);
        }
        Self(planes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_bars_have_the_values_of_the_standard() {
        // Some stretches repeat, some hold two bars, and the last is short.
        const BAR: usize = 42;
        let bars = [[255, 255, 255], [255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]];
        let image = Image::from_fn(5 * BAR as u32, 2, |x, _| {
            let [red, green, blue] = bars[x as usize / BAR];
            [red, green, blue, 255]
        });
        let YuvFrame(planes) = YuvFrame::of(&image);
        let luma = [235, 63, 173, 32, 16].map(|value| [value; BAR]).concat();
        let chroma = [128, 102, 42, 240, 128, 128, 240, 26, 118, 128].map(|value| [value; BAR / 2]).concat();
        assert_eq!(planes, [&luma[..], &luma, &chroma].concat());
    }
}
