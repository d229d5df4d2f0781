//! A path as straight edges, cut to the canvas and snapped to a fine grid.

use tiny_skia::{Path, PathSegment, Point};

/// Steps of the grid along each side of a pixel.
pub(super) const STEPS: i32 = 256;
/// Pixels that an edge may be from the curve that it stands for.
const FLATNESS: f32 = 0.1;
/// That keeps a circle within the flatness up to a radius of 200,000 px.
const MAX_EDGES_OF_A_CURVE: f32 = 1024.0;

/// In steps of the grid.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub upper: Corner,
    pub lower: Corner,
    /// 1 if the path goes down along it, and -1 if it goes up.
    pub winding: i32,
}

#[derive(Clone)]
pub(super) struct Edges {
    /// The bottom right corner of the canvas.
    size: Point,
    list: Vec<Edge>,
}

impl Edges {
    pub fn new(width: u32, height: u32) -> Self {
        Self { size: Point::from_xy(width as f32, height as f32), list: Vec::new() }
    }

    /// Every contour is closed. On the canvas, the edges enclose what the path does.
    pub fn of(&mut self, path: &Path) -> &[Edge] {
        self.list.clear();
        let mut start = Point::zero();
        let mut at = Point::zero();
        for segment in path.segments() {
            at = match segment {
                PathSegment::MoveTo(next_start) => {
                    self.line(at, start);
                    start = next_start;
                    start
                }
                PathSegment::LineTo(end) => self.line(at, end),
                PathSegment::QuadTo(handle, end) => {
                    let [first, second] = [at, end].map(|end| between(end, handle, 2.0 / 3.0));
                    self.curve([at, first, second, end])
                }
                PathSegment::CubicTo(first, second, end) => self.curve([at, first, second, end]),
                PathSegment::Close => self.line(at, start),
            };
        }
        self.line(at, start);
        &self.list
    }

    /// Returns its end.
    fn curve(&mut self, [from, first, second, to]: [Point; 4]) -> Point {
        let bend =
            |a: Point, b: Point, c: Point| (a.x - 2.0 * b.x + c.x).abs().max((a.y - 2.0 * b.y + c.y).abs());
        let sharpest = bend(from, first, second).max(bend(first, second, to));
        let count = (sharpest / FLATNESS).sqrt().min(MAX_EDGES_OF_A_CURVE) as u16 + 1;
        let mut at = from;
        for step in 1..count {
            let share = f32::from(step) / f32::from(count);
            let middle = between(first, second, share);
            let early = between(between(from, first, share), middle, share);
            let late = between(middle, between(second, to, share), share);
            at = self.line(at, between(early, late, share));
        }
        self.line(at, to)
    }

    /// Returns its end.
    fn line(&mut self, from: Point, to: Point) -> Point {
        let is_inside =
            |at: Point| (0.0..=self.size.x).contains(&at.x) && (0.0..=self.size.y).contains(&at.y);
        if is_inside(from) && is_inside(to) {
            self.push(snapped(from), snapped(to));
        } else {
            self.cut(from, to);
        }
        to
    }

    /// What lies beyond a side of the canvas is pressed flat against that side.
    fn cut(&mut self, from: Point, to: Point) {
        let [from_x, from_y, width, height] = [from.x, from.y, self.size.x, self.size.y].map(f64::from);
        let across = f64::from(to.x) - from_x;
        let down = f64::from(to.y) - from_y;
        let mut crossings =
            [-from_x / across, (width - from_x) / across, -from_y / down, (height - from_y) / down];
        crossings.sort_unstable_by(f64::total_cmp);
        let inner = crossings.into_iter().filter(|share| *share > 0.0 && *share < 1.0);
        let inner = inner
            .map(|share| Point::from_xy((from_x + across * share) as f32, (from_y + down * share) as f32));
        let size = self.size;
        let pressed = |at: Point| snapped(Point::from_xy(at.x.clamp(0.0, size.x), at.y.clamp(0.0, size.y)));
        let mut at = pressed(from);
        for next in inner.chain([to]).map(pressed) {
            self.push(at, next);
            at = next;
        }
    }

    fn push(&mut self, from: Corner, to: Corner) {
        if from.y < to.y {
            self.list.push(Edge { upper: from, lower: to, winding: 1 });
        } else if from.y > to.y {
            self.list.push(Edge { upper: to, lower: from, winding: -1 });
        }
    }
}

fn snapped(point: Point) -> Corner {
    let snap = |pixels: f32| (pixels * STEPS as f32 + 0.5) as i32;
    Corner { x: snap(point.x), y: snap(point.y) }
}

fn between(from: Point, to: Point, share: f32) -> Point {
    Point::from_xy(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)
}
