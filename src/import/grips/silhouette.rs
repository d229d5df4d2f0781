//! A prop's art as one solid piece on a raster.

use super::grid::Grid;
use crate::base::geometry::{Rect, Transform, Vec2, convex_hull, signed_area, vec2};
use crate::model::prop::Prop;
use crate::raster::Canvas;

/// Cells along the art's longer side, and clear ones around it.
const SIDE: f64 = 128.0;
const MARGIN: f64 = 6.0;
/// Gaps of up to twice this many cells are closed, as those of a stencil must be.
const BRIDGE: f64 = 3.3;
/// Cells that the art shrinks by after it has grown by [`BRIDGE`]. It is a little less, so that the bridges stay.
const SHRINK: f64 = BRIDGE - 0.8;
/// The depth of a bridged gap, in cells.
const LEAST_DEPTH: f64 = 0.5;
/// A cell counts if it is more opaque than this, which leaves out a glow or a shadow.
const OPAQUE: u8 = 100;

pub(super) struct Silhouette {
    /// The largest piece, with its gaps closed and its holes filled.
    pub solid: Grid<bool>,
    /// A cell's distance to the solid's edge. It is above zero across the gaps too, so that a path can cross them.
    pub depth: Grid<f64>,
    /// A cell's distance to the nearest paint.
    pub clearance: Grid<f64>,
    /// The cells of the solid that are on its edge.
    pub rim: Vec<usize>,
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
    /// From cells to the prop.
    pub to_prop: Transform,
}

pub(super) fn mean(points: &[Vec2]) -> Vec2 {
    points.iter().fold(Vec2::ZERO, |sum, point| sum + *point) * (1.0 / points.len() as f64)
}

pub(super) fn nearest_to(goal: Vec2, points: &[Vec2]) -> Option<Vec2> {
    points.iter().copied().min_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal)))
}

/// The direction in which some points are most spread out, and how many times more than across that.
fn principal_axis(points: &[Vec2], centroid: Vec2) -> (Vec2, f64) {
    let mut at_double_angle = Vec2::ZERO;
    let mut spread = 0.0;
    for Vec2 { x, y } in points.iter().map(|point| *point - centroid) {
        at_double_angle += vec2(x * x - y * y, 2.0 * x * y);
        spread += x * x + y * y;
    }
    let along = spread + at_double_angle.length();
    let across = spread - at_double_angle.length();
    (Vec2::from_degrees(at_double_angle.degrees() / 2.0), (along / across.max(1.0)).sqrt())
}

/// The cells that the art paints, and the transform from cells to the prop.
fn painted(prop: &Prop, bounds: Rect) -> (Grid<bool>, Transform) {
    let zoom = SIDE / bounds.longest_side();
    let size = bounds.size() * zoom + Vec2::ONE * (2.0 * MARGIN);
    let mut canvas = Canvas::new(size.x.round() as u32, size.y.round() as u32);
    let middle = canvas.bounds().center();
    canvas.thinnest = 1.0;
    // Nobody holds a glow or a flame.
    let has_solid = prop.shapes.iter().any(|shape| shape.is_solid);
    let held: Vec<_> = prop.shapes.iter().filter(|shape| shape.is_solid || !has_solid).cloned().collect();
    canvas.shapes(&held, &Transform::new(middle - bounds.center() * zoom, 0.0, Vec2::ONE * zoom));
    let image = canvas.into_image();
    let alphas = || image.rgba().iter().skip(3).step_by(4);
    // Art that is see-through all over goes by its own most opaque part.
    let least = OPAQUE.min(alphas().max().map_or(0, |most| most / 2));
    let grid = Grid { width: image.width() as usize, cells: alphas().map(|alpha| *alpha > least).collect() };
    (grid, Transform::new(bounds.center() - middle * (1.0 / zoom), 0.0, Vec2::ONE * (1.0 / zoom)))
}

impl Silhouette {
    /// `None` if the prop draws nothing.
    pub fn of(prop: &Prop) -> Option<Self> {
        let bounds = prop.painted_bounds(&Transform::IDENTITY).filter(|it| it.longest_side() > 1e-6)?;
        let (paint, to_prop) = painted(prop, bounds);
        if !paint.cells.contains(&true) {
            return None;
        }
        // Gaps are closed by growing the paint and shrinking it again. The first clear region has the grid's
        // corner, and any other is a hole.
        let clearance = paint.distances();
        let clear_regions = paint.with(|cell| clearance[cell] > BRIDGE).regions();
        let outside = paint.only(clear_regions.first()?);
        let pieces = paint.with(|cell| !outside[cell]).regions();
        let grown = paint.only(&pieces.into_iter().max_by_key(Vec::len)?);
        let inset = paint.with(|cell| !grown[cell]).distances();
        let solid = paint.with(|cell| grown[cell] && (paint[cell] || inset[cell] > SHRINK));
        let depth =
            paint.with(|cell| if grown[cell] { (inset[cell] - SHRINK).max(LEAST_DEPTH) } else { 0.0 });

        let points: Vec<_> = solid.members().map(|cell| solid.center(cell)).collect();
        let area = points.len() as f64;
        let centroid = mean(&points);
        let (axis, elongation) = principal_axis(&points, centroid);
        let is_on_rim = |cell: &usize| {
            [cell - 1, cell + 1, cell - solid.width, cell + solid.width].iter().any(|it| !solid[*it])
        };
        let rim: Vec<_> = solid.members().filter(is_on_rim).collect();
        let hull = convex_hull(
            rim.iter().flat_map(|cell| Rect::at(solid.center(*cell)).grown(0.5).corners()).collect(),
        )?;
        let length = hull.iter().flat_map(|a| hull.iter().map(|b| a.distance(*b))).fold(1.0, f64::max);
        Some(Self {
            bounds: Rect::around(hull.iter().copied())?,
            solidity: area / signed_area(&hull),
            axis,
            elongation,
            solid,
            depth,
            clearance,
            rim,
            area,
            centroid,
            length,
            to_prop,
        })
    }

    /// The cell that is farthest from the edge.
    pub fn deepest(&self) -> Option<usize> {
        self.solid.members().max_by(|a, b| self.depth[*a].total_cmp(&self.depth[*b]))
    }

    /// The cell that is farthest in a direction.
    pub fn farthest(&self, direction: Vec2) -> usize {
        let along = |cell: &usize| self.solid.center(*cell).dot(direction);
        self.rim.iter().copied().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or_default()
    }

    /// The middle of its far end in a direction.
    pub fn end(&self, direction: Vec2) -> Vec2 {
        let most = self.solid.center(self.farthest(direction)).dot(direction);
        let rim = self.rim.iter().map(|cell| self.solid.center(*cell));
        let end: Vec<_> = rim.filter(|point| point.dot(direction) > most - 1.5).collect();
        let middle = mean(&end);
        nearest_to(middle, &end).unwrap_or(middle)
    }

    /// The solid's cells in the row that is this share of the way down, from the left.
    pub fn row(&self, share: f64) -> Vec<Vec2> {
        let y = self.bounds.min.y + share * self.bounds.size().y;
        let cells = (0..self.solid.width).map(|column| vec2(column as f64 + 0.5, y));
        cells.filter(|point| self.solid.has(*point)).collect()
    }

    /// Whether it is drawn standing on a wide, flat base, as a pot is.
    pub fn stands(&self) -> bool {
        self.row(0.96).len() as f64 > 0.45 * self.bounds.size().x
    }
}
