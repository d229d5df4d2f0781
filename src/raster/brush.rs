//! Laying one colour over premultiplied pixels.

use std::array::from_fn;
use std::ops::Range;

use super::coverage::{Painter, WHOLE};
use crate::base::geometry::Color;

/// Rows over which what is drawn fades to nothing.
#[derive(Clone, Copy)]
pub(super) struct Fade {
    pub start: f64,
    pub end: f64,
}

/// Drawing over a premultiplied pixel is moving it part of the way to the opaque colour.
pub(super) struct Brush<'a> {
    pixels: &'a mut [[u8; 4]],
    width: usize,
    opaque: [u8; 4],
    fade: Option<Fade>,
    /// Out of [`WHOLE`], and the same in the present row.
    opacity: u32,
    row_opacity: u32,
    row_start: usize,
}

impl<'a> Brush<'a> {
    pub fn new(pixels: &'a mut [[u8; 4]], width: u32, color: Color, fade: Option<Fade>) -> Self {
        let opacity = u32::from(color.a) + u32::from(color.a / 128);
        let opaque = [color.r, color.g, color.b, 255];
        Self { pixels, width: width as usize, opaque, fade, opacity, row_opacity: opacity, row_start: 0 }
    }

    fn share(&self, coverage: u32) -> u32 {
        coverage * self.row_opacity / WHOLE
    }
}

impl Painter for Brush<'_> {
    fn start_row(&mut self, row: usize) {
        self.row_start = row * self.width;
        if let Some(Fade { start, end }) = self.fade {
            let left = ((end - row as f64 - 0.5) / (end - start)).clamp(0.0, 1.0);
            self.row_opacity = (f64::from(self.opacity) * left + 0.5) as u32;
        }
    }

    fn pixel(&mut self, column: usize, coverage: u32) {
        let share = self.share(coverage);
        let pixel = &mut self.pixels[self.row_start + column];
        *pixel = mixed(*pixel, self.opaque, share);
    }

    fn run(&mut self, columns: Range<usize>, coverage: u32) {
        let share = self.share(coverage);
        let pixels = &mut self.pixels[self.row_start..][columns];
        if share == WHOLE {
            return pixels.fill(self.opaque);
        }
        // Four pixels at a time, which the compiler turns into vector instructions.
        let (fours, rest) = pixels.as_flattened_mut().as_chunks_mut::<16>();
        let added: [u16; 16] = from_fn(|at| u16::from(self.opaque[at % 4]) * share as u16 + 128);
        let kept = (WHOLE - share) as u16;
        for four in fours {
            *four = from_fn(|at| ((u16::from(four[at]) * kept + added[at]) >> 8) as u8);
        }
        for pixel in rest.as_chunks_mut::<4>().0 {
            *pixel = mixed(*pixel, self.opaque, share);
        }
    }
}

/// All four channels are worked out at once, each in 16 bits of one number.
fn mixed(from: [u8; 4], to: [u8; 4], share: u32) -> [u8; 4] {
    const LOW_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
    const HALVES: u64 = 0x0080_0080_0080_0080;
    let spread = |pixel: [u8; 4]| {
        let packed = u64::from(u32::from_le_bytes(pixel));
        (packed | packed << 24) & LOW_BYTES
    };
    let sum = spread(from) * u64::from(WHOLE - share) + spread(to) * u64::from(share) + HALVES;
    let channels = (sum >> 8) & LOW_BYTES;
    ((channels | channels >> 24) as u32).to_le_bytes()
}
