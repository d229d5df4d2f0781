//! Turning, sizing and centring the art.

use super::layers::Layer;
use super::{Options, Unusable};
use crate::document::limits;
use crate::geometry::{Rect, Transform, Vec2, convex_hull, edges, signed_area, vec2};

/// Pixels along the longer side, which suits a hand prop for a 300 px figure.
const DEFAULT_SIZE: f64 = 128.0;
/// Art whose spread along one axis is not this many times that across it has no long axis.
const ELONGATED: f64 = 1.2;

pub(super) struct Placement {
    /// From the viewport to the prop.
    pub transform: Transform,
    /// Pixels that coordinates are rounded to.
    pub grid: f64,
}

pub(super) fn of(
    layers: &[Layer<'_>],
    origin: Option<Vec2>,
    options: &Options,
) -> Result<Placement, Unusable> {
    let points = || layers.iter().flat_map(Layer::points);
    let degrees = options.rotation_deg - if options.upright { long_axis(layers) } else { 0.0 };
    let turn = Transform::new(Vec2::ZERO, degrees, Vec2::ONE);
    let bounds = Rect::around(points().map(|point| turn.apply(point))).unwrap_or_default();
    let zoom = options
        .size
        .or(origin.is_none().then_some(DEFAULT_SIZE))
        .map_or(1.0, |size| size / bounds.longest_side());
    let center = origin.map_or(bounds.center(), |origin| turn.apply(origin));
    let transform = Transform::new(-center * zoom, degrees, Vec2::ONE * zoom);
    let widest = layers
        .iter()
        .filter_map(|layer| layer.outline)
        .map(|outline| outline.width * zoom)
        .fold(0.0, f64::max);
    if !zoom.is_finite() {
        return Err(Unusable::because("the art has no size"));
    }
    // The margin is for curves, which reach a little beyond their rough points.
    let is_within = |value: f64| value.abs() * 1.01 <= limits::COORDINATE;
    if !is_within(widest)
        || !points().map(|point| transform.apply(point)).all(|point| is_within(point.x) && is_within(point.y))
    {
        return Err(Unusable::because(
            "the art would be outside the coordinate limit of ±1,000,000 px; give a smaller --size",
        ));
    }
    Ok(Placement { transform, grid: if origin.is_some() || options.tolerance < 0.02 { 0.001 } else { 0.01 } })
}

/// The direction in which the art's area is most spread out, in degrees from -90 up to 90. Art that
/// stands on end so has its top turned to the right.
fn long_axis(layers: &[Layer<'_>]) -> f64 {
    let hull = convex_hull(layers.iter().flat_map(Layer::points).collect()).unwrap_or_default();
    let Some(&base) = hull.first() else { return 0.0 };
    let integrals = |polygons: &mut dyn Iterator<Item = &[Vec2]>| {
        let mut sums = [0.0; 6];
        for (a, b) in polygons.flat_map(edges).map(|(a, b)| (a - base, b - base)) {
            let (sum, area) = (a + b, a.cross(b) / 2.0);
            let second = |p: f64, q: f64, pair: f64| (p + q + pair) / 12.0;
            let terms = [
                1.0,
                sum.x / 3.0,
                sum.y / 3.0,
                second(a.x * a.x, b.x * b.x, sum.x * sum.x),
                second(a.y * a.y, b.y * b.y, sum.y * sum.y),
                second(a.x * a.y, b.x * b.y, sum.x * sum.y),
            ];
            sums.iter_mut().zip(terms).for_each(|(total, term)| *total += area * term);
        }
        sums.map(|total| total * sums[0].signum())
    };
    let filled = layers
        .iter()
        .filter(|layer| layer.fill.is_some())
        .map(|layer| integrals(&mut layer.rough.iter().map(|contour| &contour.points[..])));
    let filled = filled.fold([0.0; 6], |all, one| std::array::from_fn(|index| all[index] + one[index]));
    let [area, x, y, xx, yy, xy] =
        if filled[0] > signed_area(&hull) / 20.0 { filled } else { integrals(&mut [&hull[..]].into_iter()) };
    let (xx, yy, xy) = (xx - x * x / area, yy - y * y / area, xy - x * y / area);
    let doubled = vec2(xx - yy, 2.0 * xy);
    if (xx + yy + doubled.length()) < (xx + yy - doubled.length()) * ELONGATED * ELONGATED {
        return 0.0;
    }
    // Art that is drawn level or upright, but is a little lopsided, stays square to the axes.
    let degrees = doubled.degrees() / 2.0;
    match degrees.abs() {
        ..3.0 => 0.0,
        87.0.. => -90.0,
        _ => degrees,
    }
}
