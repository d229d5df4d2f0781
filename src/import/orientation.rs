//! Which way to turn the art, for `--stand` and `--upright`.

use super::layer::Layer;
use crate::base::geometry::{Rect, Vec2, centroid, convex_hull, edges, signed_area, vec2, wrap_degrees};

/// A base is at least this share of the art's size wide.
const LEAST_BASE: f64 = 0.12;
/// Only this many of the hull's longest sides are tried as a base.
const MAX_BASES: usize = 64;
/// Weight that is over the very end of a base counts against it as much as this many degrees of turning.
const OFF_CENTER_DEGREES: f64 = 60.0;
/// Art whose spread along one axis is not this many times that across it has no long axis.
const ELONGATED: f64 = 1.2;
/// Degrees. Art that is this near to level or upright is only a little lopsided, and stays square to the axes.
const SQUARE_WITHIN: f64 = 3.0;

fn hull(layers: &[Layer<'_>]) -> Vec<Vec2> {
    convex_hull(layers.iter().flat_map(Layer::points).collect()).unwrap_or_default()
}

/// A side of the hull that the art would rest on.
struct Base {
    /// The degrees that turn it to the bottom.
    turn: f64,
    cost: f64,
}

/// The degrees that turn the art onto its base. Of the sides that it would rest on, that is the one that is most
/// nearly down and most squarely under its weight.
pub(super) fn turn_onto_base(layers: &[Layer<'_>]) -> f64 {
    let hull = hull(layers);
    let center_of_mass = centroid(&hull);
    let size = Rect::around(hull.iter().copied()).unwrap_or_default().longest_side();
    let as_base = |(a, b): (Vec2, Vec2)| {
        let along = (b - a).direction()?;
        // What is within a hundredth of the art's size counts as touching the ground.
        let touching = hull.iter().filter(|corner| along.cross(**corner - a).abs() < size / 100.0);
        let offsets = touching.map(|corner| (*corner - center_of_mass).dot(along));
        let first = offsets.clone().reduce(f64::min)?;
        let last = offsets.reduce(f64::max)?;
        let is_balanced = first < 0.0 && last > 0.0;
        // A curve touches along some way too, but its sides are all short.
        let is_flat = a.distance(b) >= LEAST_BASE * size;
        let turn = wrap_degrees(180.0 - (b - a).degrees());
        let cost = turn.abs() + OFF_CENTER_DEGREES * (first + last).abs() / (last - first);
        (is_balanced && is_flat).then_some(Base { turn, cost })
    };
    let length = |(a, b): &(Vec2, Vec2)| a.distance(*b);
    let mut sides: Vec<_> = edges(&hull).collect();
    sides.sort_by(|a, b| length(b).total_cmp(&length(a)));
    let bases = sides.into_iter().take(MAX_BASES).filter_map(as_base);
    bases.min_by(|a, b| a.cost.total_cmp(&b.cost)).map_or(0.0, |base| base.turn)
}

/// The integrals of 1, x, y, x², y² and xy over an area.
#[derive(Clone, Copy, Default)]
struct Moments {
    area: f64,
    x: f64,
    y: f64,
    xx: f64,
    yy: f64,
    xy: f64,
}

impl Moments {
    /// Of what some outlines enclose, whichever way they run, measured from `origin`.
    fn of<'a>(outlines: impl IntoIterator<Item = &'a [Vec2]>, origin: Vec2) -> Self {
        let mut total = Self::default();
        for (a, b) in outlines.into_iter().flat_map(edges) {
            total = total.plus(Self::of_triangle(a - origin, b - origin));
        }
        total.times(total.area.signum())
    }

    /// Its third corner is the origin.
    fn of_triangle(a: Vec2, b: Vec2) -> Self {
        let sum = a + b;
        let means = Self {
            area: 1.0,
            x: sum.x / 3.0,
            y: sum.y / 3.0,
            xx: (a.x * a.x + b.x * b.x + sum.x * sum.x) / 12.0,
            yy: (a.y * a.y + b.y * b.y + sum.y * sum.y) / 12.0,
            xy: (a.x * a.y + b.x * b.y + sum.x * sum.y) / 12.0,
        };
        means.times(a.cross(b) / 2.0)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            area: self.area + other.area,
            x: self.x + other.x,
            y: self.y + other.y,
            xx: self.xx + other.xx,
            yy: self.yy + other.yy,
            xy: self.xy + other.xy,
        }
    }

    fn times(self, factor: f64) -> Self {
        Self {
            area: self.area * factor,
            x: self.x * factor,
            y: self.y * factor,
            xx: self.xx * factor,
            yy: self.yy * factor,
            xy: self.xy * factor,
        }
    }
}

/// The direction in which the art's area is most spread out, in degrees from -90 up to 90. Art that
/// stands on end gets -90, so its top is turned to the right.
pub(super) fn long_axis(layers: &[Layer<'_>]) -> f64 {
    let hull = hull(layers);
    let Some(&origin) = hull.first() else { return 0.0 };
    let fills = layers
        .iter()
        .filter(|layer| layer.fill.is_some())
        .map(|layer| Moments::of(layer.rough.iter().map(|contour| &contour.points[..]), origin))
        .fold(Moments::default(), Moments::plus);
    // Art that fills next to nothing of its hull, such as a line drawing, goes by the hull.
    let is_filled = fills.area > signed_area(&hull) / 20.0;
    let Moments { area, x, y, xx, yy, xy } = if is_filled { fills } else { Moments::of([&hull[..]], origin) };

    // The second moments about the centroid give the principal axes.
    let xx = xx - x * x / area;
    let yy = yy - y * y / area;
    let xy = xy - x * y / area;
    let at_double_angle = vec2(xx - yy, 2.0 * xy);
    let along = xx + yy + at_double_angle.length();
    let across = xx + yy - at_double_angle.length();
    if along < across * ELONGATED * ELONGATED {
        return 0.0;
    }
    let degrees = at_double_angle.degrees() / 2.0;
    if degrees.abs() < SQUARE_WITHIN {
        0.0
    } else if degrees.abs() >= 90.0 - SQUARE_WITHIN {
        -90.0
    } else {
        degrees
    }
}
