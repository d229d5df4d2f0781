//! How much of each pixel some edges enclose, by the non-zero rule.
//!
//! Each edge adds its signed area to the pixels that it crosses, and a sum along each row gives the rest. Nothing is
//! sorted, so the time is linear in the length of the edges however often they cross, and all sums are integers.
//!
//! Where two parts of one path overlap in a pixel that neither covers, their areas add up, as in FreeType.
//! tiny-skia's own filler has 16 levels of coverage, and shades every pixel of an edge through its whole pipeline.

use std::ops::Range;

use super::edges::{Edge, STEPS};

/// The coverage of a whole pixel.
pub(super) const WHOLE: u32 = STEPS as u32;
/// Coverage is rounded to this, which leaves 32 levels. More look the same, and make a PNG larger.
const LEVEL: u32 = 8;
/// Rows that are worked out at a time, which keeps their cells in the processor's cache.
const BAND: usize = 64;

/// What the edges in one pixel add up to.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// Their signed heights, which cover every pixel to the right.
    height: i32,
    /// Twice their signed areas, from the pixel's left side.
    area: i32,
}

/// Takes the covered pixels of one row after another, from left to right.
pub(super) trait Painter {
    fn start_row(&mut self, row: usize);
    fn pixel(&mut self, column: usize, coverage: u32);
    fn run(&mut self, columns: Range<usize>, coverage: u32);
}

/// Room to work in. Between paths, every cell and mark is zero.
#[derive(Clone)]
pub(super) struct Coverage {
    width: usize,
    /// Cells in a row. There is one for the canvas's right side, and a whole number of words of marks.
    stride: usize,
    cells: Vec<Cell>,
    /// One bit for each cell that an edge has crossed.
    marks: Vec<u64>,
}

impl Coverage {
    pub fn new(width: u32) -> Self {
        let width = width as usize;
        Self { width, stride: (width + 1).next_multiple_of(64), cells: Vec::new(), marks: Vec::new() }
    }

    pub fn paint(&mut self, edges: &[Edge], painter: &mut impl Painter) {
        let Some(Extent { rows, words }) = Extent::of(edges) else { return };
        self.cells.resize(self.stride * BAND, Cell::default());
        self.marks.resize(self.stride * BAND / 64, 0);
        for top in rows.clone().step_by(BAND) {
            let band = top as i32 * STEPS..(top + BAND) as i32 * STEPS;
            for edge in edges.iter().filter(|edge| edge.upper.y < band.end && edge.lower.y > band.start) {
                self.add_edge(edge, &band);
            }
            for row in top..rows.end.min(top + BAND) {
                painter.start_row(row);
                self.drain_row(row - top, words.clone(), painter);
            }
        }
    }

    /// `band` is in steps of the grid.
    fn add_edge(&mut self, &Edge { upper, lower, winding }: &Edge, band: &Range<i32>) {
        let mut y = upper.y.max(band.start);
        let mut row_start = (y - band.start) as usize / STEPS as usize * self.stride;
        // Most edges of curves are in one row.
        if upper.y / STEPS == (lower.y - 1) / STEPS {
            return self.add_piece(
                row_start,
                upper.x.min(lower.x),
                upper.x.max(lower.x),
                (lower.y - y) * winding,
            );
        }
        let slope = f64::from(lower.x - upper.x) / f64::from(lower.y - upper.y);
        let x_at = |y: i32| upper.x + (slope * f64::from(y - upper.y)) as i32;
        let end = lower.y.min(band.end);
        let mut x = x_at(y);
        while y < end {
            let next_y = end.min((y | (STEPS - 1)) + 1);
            let next_x = x_at(next_y);
            self.add_piece(row_start, x.min(next_x), x.max(next_x), (next_y - y) * winding);
            x = next_x;
            y = next_y;
            row_start += self.stride;
        }
    }

    /// The part of an edge that is in one row.
    fn add_piece(&mut self, row_start: usize, left: i32, right: i32, height: i32) {
        let mut cell = row_start + left as usize / STEPS as usize;
        let mut side = left & !(STEPS - 1);
        let mut from = left - side;
        let mut done = 0;
        if right > side + STEPS {
            let steepness = height as f32 / (right - left) as f32;
            while right > side + STEPS {
                side += STEPS;
                let so_far = (steepness * (side - left) as f32) as i32;
                self.add(cell, so_far - done, from + STEPS);
                done = so_far;
                from = 0;
                cell += 1;
            }
        }
        self.add(cell, height - done, from + right - side);
    }

    /// Only a winding of tens of thousands wraps round.
    fn add(&mut self, index: usize, height: i32, twice_the_middle: i32) {
        let cell = &mut self.cells[index];
        cell.height = cell.height.wrapping_add(height);
        cell.area = cell.area.wrapping_add(height * twice_the_middle);
        self.marks[index / 64] |= 1 << (index % 64);
    }

    fn drain_row(&mut self, row_of_band: usize, words: Range<usize>, painter: &mut impl Painter) {
        let cells = &mut self.cells[row_of_band * self.stride..][..self.stride];
        let marks = &mut self.marks[row_of_band * self.stride / 64..];
        let mut height = 0_i32;
        let mut run_start = 0;
        for word in words {
            let mut marked = std::mem::take(&mut marks[word]);
            while marked != 0 {
                let column = word * 64 + marked.trailing_zeros() as usize;
                marked &= marked - 1;
                if column > run_start && height != 0 {
                    painter.run(run_start..column, level(height));
                }
                let cell = std::mem::take(&mut cells[column]);
                height = height.wrapping_add(cell.height);
                if column < self.width {
                    painter.pixel(column, level(height.wrapping_sub(cell.area / (2 * STEPS))));
                }
                run_start = column + 1;
            }
        }
    }
}

fn level(signed_coverage: i32) -> u32 {
    (signed_coverage.unsigned_abs().min(WHOLE) + LEVEL / 2) / LEVEL * LEVEL
}

/// The rows, and the words of a row's marks, that some edges reach.
struct Extent {
    rows: Range<usize>,
    words: Range<usize>,
}

impl Extent {
    fn of(edges: &[Edge]) -> Option<Self> {
        let mut min = edges.first()?.upper;
        let mut max = min;
        for Edge { upper, lower, .. } in edges {
            min.x = min.x.min(upper.x.min(lower.x));
            max.x = max.x.max(upper.x.max(lower.x));
            min.y = min.y.min(upper.y);
            max.y = max.y.max(lower.y);
        }
        let pixel = |steps: i32| (steps / STEPS) as usize;
        Some(Self {
            rows: pixel(min.y)..pixel(max.y - 1) + 1,
            words: pixel(min.x) / 64..pixel(max.x) / 64 + 1,
        })
    }
}
