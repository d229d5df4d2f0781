//! Filling a path that has a great many edges.
//!
//! tiny-skia keeps the edges of each row sorted, which takes quadratic time when thousands of them
//! cross, as those of an outline with fine spikes do. This counts windings instead, so its time is
//! linear in the length of the edges.

use tiny_skia::{Mask, Path, PathSegment, Point};

/// A path of more segments than this is dense.
pub(super) const MIN_SEGMENTS: usize = 8192;
/// Samples along each side of a pixel, as in tiny-skia.
const SAMPLES: usize = 4;
/// Pixel rows that are counted at a time, which bounds the memory.
const BAND: usize = 32;

/// How much of each pixel a path covers, by the non-zero rule.
pub(super) fn coverage(path: &Path, width: u32, height: u32) -> Option<Mask> {
    let edges = edges(path);
    let mut mask = Mask::new(width, height)?;
    let (width, columns) = (width as usize, width as usize * SAMPLES);
    let mut windings = vec![0_i32; (columns + 1) * BAND * SAMPLES];
    for (band, pixels) in mask.data_mut().chunks_mut(width * BAND).enumerate() {
        let top = band * BAND * SAMPLES;
        let rows = pixels.len() / width * SAMPLES;
        windings.fill(0);
        for edge in &edges {
            for row in edge.rows.start.max(top)..edge.rows.end.min(top + rows) {
                let column = (edge.x + edge.slope * (row - edge.rows.start) as f64) as usize;
                windings[(row - top) * (columns + 1) + column.min(columns)] += edge.winding;
            }
        }
        for (row, changes) in windings.chunks(columns + 1).take(rows).enumerate() {
            let mut winding = 0;
            for (column, change) in changes[..columns].iter().enumerate() {
                winding += change;
                let pixel = &mut pixels[row / SAMPLES * width + column / SAMPLES];
                *pixel = pixel.saturating_add(if winding == 0 { 0 } else { (256 / SAMPLES / SAMPLES) as u8 });
            }
        }
    }
    Some(mask)
}

/// A straight edge, in samples.
struct Edge {
    /// The rows whose centres it crosses.
    rows: std::ops::Range<usize>,
    /// At the first of them, plus a half so that cutting the fraction off rounds it.
    x: f64,
    slope: f64,
    winding: i32,
}

impl Edge {
    fn new(from: Point, to: Point) -> Option<Self> {
        let (upper, lower, winding) = if from.y < to.y { (from, to, 1) } else { (to, from, -1) };
        let [x0, y0, x1, y1] = [upper.x, upper.y, lower.x, lower.y].map(|at| f64::from(at) * SAMPLES as f64);
        let rows = (y0 + 0.5) as usize..(y1 + 0.5) as usize;
        let slope = (x1 - x0) / (y1 - y0);
        let x = x0 + slope * (rows.start as f64 + 0.5 - y0) + 0.5;
        (!rows.is_empty()).then_some(Self { rows, x, slope, winding })
    }
}

/// Every contour is closed, and curves become a few straight edges for each pixel of their bend.
fn edges(path: &Path) -> Vec<Edge> {
    let mut edges = Vec::new();
    let mut start = Point::zero();
    let mut at = Point::zero();
    for segment in path.segments().chain([PathSegment::Close]) {
        let controls = match segment {
            PathSegment::MoveTo(_) | PathSegment::Close => &[at, start][..],
            PathSegment::LineTo(end) => &[at, end],
            PathSegment::QuadTo(handle, end) => &[at, handle, end],
            PathSegment::CubicTo(first, second, end) => &[at, first, second, end],
        };
        let bend: f32 = controls.windows(3).map(|it| (it[0] - it[1] - it[1] + it[2]).length()).sum();
        let steps = (bend.sqrt() * 2.0).ceil().clamp(1.0, 64.0);
        for step in 1..=steps as u8 {
            let next = point_on(controls, f32::from(step) / steps);
            edges.extend(Edge::new(at, next));
            at = next;
        }
        if let PathSegment::MoveTo(to) = segment {
            (start, at) = (to, to);
        }
    }
    edges
}

fn point_on(controls: &[Point], share: f32) -> Point {
    if let [only] = controls {
        return *only;
    }
    let [a, b] = [&controls[..controls.len() - 1], &controls[1..]].map(|part| point_on(part, share));
    Point::from_xy(a.x * (1.0 - share) + b.x * share, a.y * (1.0 - share) + b.y * share)
}

#[cfg(test)]
mod tests {
    use tiny_skia::{FillRule, LineJoin, PathBuilder, Stroke, Transform};

    use super::*;

    #[test]
    fn it_covers_what_the_ordinary_rasterizer_does() {
        let mut rng = fastrand::Rng::with_seed(9);
        for _ in 0..20 {
            let mut builder = PathBuilder::new();
            let mut anywhere = || (rng.f32() * 140.0 - 20.0, rng.f32() * 110.0 - 20.0);
            let (x, y) = anywhere();
            builder.move_to(x, y);
            (0..6).map(|_| anywhere()).for_each(|(x, y)| builder.line_to(x, y));
            let line = builder.finish().unwrap();
            let round = Stroke { width: 9.0, line_join: LineJoin::Round, ..Stroke::default() };
            for path in [line.stroke(&round, 1.0).unwrap(), line] {
                let mut expected = Mask::new(100, 70).unwrap();
                expected.fill_path(&path, FillRule::Winding, true, Transform::identity());
                let actual = coverage(&path, 100, 70).unwrap();
                let worst = actual.data().iter().zip(expected.data()).map(|(a, b)| a.abs_diff(*b)).max();
                assert!(worst <= Some(64), "{worst:?}");
            }
        }
    }
}
