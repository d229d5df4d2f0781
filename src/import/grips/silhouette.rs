//! The art as one solid piece, without the sparkles, steam and other loose bits around it.

use super::grid::Grid;
use super::picture::{Look, Picture};
use crate::base::geometry::{Rect, Vec2, convex_hull, signed_area, vec2};

/// Gaps of up to twice this many cells are closed, as those of a stencil must be.
const BRIDGE: f64 = 3.3;
/// Wider bridges, which are tried in turn while a large piece is still apart.
const WIDE_BRIDGES: [f64; 2] = [6.0, 9.0];
/// The art grows by a bridge and shrinks by this many cells less, so that the bridges stay.
const KEPT_GROWTH: f64 = 0.8;
/// A piece with less than this share of the largest one's area is a loose bit.
const LOOSE: f64 = 0.15;
/// The fewest cells that a hole has.
const LEAST_HOLE: usize = 8;
/// About this many cells stand for the whole.
const SAMPLES: usize = 700;

/// One cell of the solid.
pub(super) struct Sample {
    pub place: Vec2,
    /// `None` in a hole or a gap.
    pub look: Option<Look>,
}

pub(super) struct Hole {
    pub area: f64,
    /// The cell that is nearest to its middle.
    pub middle: Vec2,
    pub cells: Grid<bool>,
}

/// Places and lengths are in the picture's cells.
pub(super) struct Silhouette {
    pub picture: Picture,
    /// With its gaps closed and its holes filled.
    pub solid: Grid<bool>,
    /// A cell's distance to the solid's edge.
    pub depth: Grid<f64>,
    /// The cells of the solid that are on its edge.
    pub rim: Vec<Vec2>,
    /// The cells near the edge that only closing a gap has made solid.
    pub notches: Vec<Vec2>,
    pub samples: Vec<Sample>,
    /// The largest few, largest first.
    pub holes: Vec<Hole>,
    /// The painted cells outside the solid.
    pub loose: Vec<Vec2>,
    /// Clockwise.
    pub hull: Vec<Vec2>,
    pub bounds: Rect,
    pub area: f64,
    pub centroid: Vec2,
    /// The greatest distance across it.
    pub length: f64,
    /// The share of its convex hull that it fills.
    pub solidity: f64,
    /// The direction in which it is most spread out, and how many times more than across that.
    pub axis: Vec2,
    pub elongation: f64,
}

pub(super) fn mean(points: &[Vec2]) -> Vec2 {
    points.iter().fold(Vec2::ZERO, |sum, point| sum + *point) * (1.0 / points.len() as f64)
}

pub(super) fn nearest_to(goal: Vec2, points: &[Vec2]) -> Option<Vec2> {
    let squared = |point: &Vec2| (*point - goal).dot(*point - goal);
    points.iter().copied().min_by(|a, b| squared(a).total_cmp(&squared(b)))
}

/// The direction in which some offsets are most spread out, and how many times more than across that.
pub(super) fn principal_axis(offsets: impl Iterator<Item = Vec2>) -> (Vec2, f64) {
    let mut at_double_angle = Vec2::ZERO;
    let mut spread = 0.0;
    for Vec2 { x, y } in offsets {
        at_double_angle += vec2(x * x - y * y, 2.0 * x * y);
        spread += x * x + y * y;
    }
    let along = spread + at_double_angle.length();
    let across = spread - at_double_angle.length();
    (Vec2::from_degrees(at_double_angle.degrees() / 2.0), (along / across.max(1.0)).sqrt())
}

/// The pieces that the paint makes once it has grown by `bridge` and its holes are filled, largest first.
fn grown_pieces(paint: &Grid<bool>, bridge: f64) -> Vec<Vec<usize>> {
    let clearance = paint.distances(bridge + 1.0);
    // The first clear region has the grid's corner, and any other is a hole.
    let clear = paint.with(|cell| clearance[cell] > bridge).regions();
    let outside = paint.only(clear.first().map_or(&[], Vec::as_slice));
    let mut pieces = paint.with(|cell| !outside[cell]).regions();
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
    pieces
}

/// The art's main piece, with gaps closed by growing the paint and shrinking it again.
fn closed(paint: &Grid<bool>) -> Option<Grid<bool>> {
    let shrunk = |grown: Grid<bool>, bridge: f64| {
        let inset = grown.with(|cell| !grown[cell]).distances(bridge + 1.0);
        grown.with(|cell| grown[cell] && (paint[cell] || inset[cell] > bridge - KEPT_GROWTH))
    };
    let pieces = grown_pieces(paint, BRIDGE);
    let all = shrunk(paint.only(&pieces.concat()), BRIDGE);
    let area = |piece: &Vec<usize>| piece.iter().filter(|cell| all[**cell]).count() as f64;
    let largest = pieces.iter().max_by(|a, b| area(a).total_cmp(&area(b)))?;
    let least = LOOSE * area(largest);
    let large: Vec<_> = pieces.iter().filter(|piece| area(piece) >= least).cloned().collect();
    let within = |cells: &[usize]| {
        let kept = paint.only(cells);
        kept.with(|cell| kept[cell] && all[cell])
    };
    let mut solid = within(largest);
    let mut apart = large.len();
    for bridge in WIDE_BRIDGES {
        if apart == 1 {
            break;
        }
        let joined = grown_pieces(&within(&large.concat()), bridge);
        if joined.len() < apart {
            apart = joined.len();
            solid = shrunk(paint.only(&joined[0]), bridge);
        }
    }
    Some(solid)
}

fn holes(solid: &Grid<bool>, paint: &Grid<bool>, depth: &Grid<f64>) -> Vec<Hole> {
    /// A grille has many, and only the largest matter.
    const MOST: usize = 6;
    let mut regions = solid.with(|cell| solid[cell] && !paint[cell] && depth[cell] > 2.0).regions();
    regions.retain(|region| region.len() >= LEAST_HOLE);
    regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
    let hole = |region: &Vec<usize>| {
        let points: Vec<_> = region.iter().map(|cell| solid.center(*cell)).collect();
        let middle = nearest_to(mean(&points), &points)?;
        Some(Hole { area: region.len() as f64, middle, cells: solid.only(region) })
    };
    regions.iter().take(MOST).filter_map(hole).collect()
}

impl Silhouette {
    pub fn of(picture: Picture) -> Option<Self> {
        let solid = closed(&picture.paint)?;
        let depth = solid.with(|cell| !solid[cell]).distances(f64::INFINITY);
        let cells: Vec<_> = solid.members().collect();
        let points: Vec<_> = cells.iter().map(|cell| solid.center(*cell)).collect();
        let area = points.len() as f64;
        let centroid = mean(&points);
        let (axis, elongation) = principal_axis(points.iter().map(|point| *point - centroid));
        let rim: Vec<_> =
            cells.iter().filter(|cell| depth[**cell] <= 1.0).map(|it| solid.center(*it)).collect();
        let hull = convex_hull(rim.iter().flat_map(|point| Rect::at(*point).grown(0.5).corners()).collect())?;
        let length = hull.iter().flat_map(|a| hull.iter().map(|b| a.distance(*b))).fold(1.0, f64::max);
        let sample = |cell: &usize| Sample { place: solid.center(*cell), look: picture.look(*cell) };
        let loose = picture.paint.members().filter(|cell| !solid[*cell]).map(|cell| solid.center(cell));
        let is_notch = |cell: &&usize| !picture.paint[**cell] && (1.5..=3.0).contains(&depth[**cell]);
        Some(Self {
            notches: cells.iter().filter(is_notch).map(|cell| solid.center(*cell)).collect(),
            samples: cells.iter().step_by((cells.len() / SAMPLES) | 1).map(sample).collect(),
            holes: holes(&solid, &picture.paint, &depth),
            loose: loose.collect(),
            bounds: Rect::around(hull.iter().copied())?,
            solidity: area / signed_area(&hull),
            hull,
            picture,
            axis,
            elongation,
            solid,
            depth,
            rim,
            area,
            centroid,
            length,
        })
    }

    /// The middle of its far end in a direction.
    pub fn end(&self, direction: Vec2) -> Vec2 {
        end_of(&self.rim, direction).unwrap_or(self.centroid)
    }

    /// The solid's width in the row that is this share of the way down, as a share of its whole width.
    pub fn width_at(&self, share: f64) -> f64 {
        let y = self.bounds.min.y + share * self.bounds.size().y;
        let cells = (0..self.solid.width).map(|column| vec2(column as f64 + 0.5, y));
        cells.filter(|point| self.solid.has(*point)).count() as f64 / self.bounds.size().x
    }
}

/// The middle of those points that are about the farthest in a direction.
pub(super) fn end_of(points: &[Vec2], direction: Vec2) -> Option<Vec2> {
    /// Cells. A flat end is seldom exactly square to the direction.
    const DEPTH: f64 = 3.0;
    let most = points.iter().map(|point| point.dot(direction)).reduce(f64::max)?;
    let end: Vec<_> = points.iter().copied().filter(|point| point.dot(direction) > most - DEPTH).collect();
    nearest_to(mean(&end), &end)
}
