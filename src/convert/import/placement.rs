//! Turning, sizing and centring the art.

use super::layer::Layer;
use super::options::{Earlier, Options};
use super::unusable::Unusable;
use crate::document::limits;
use crate::geometry::{Rect, Transform, Vec2, centroid, convex_hull, edges, signed_area, vec2, wrap_degrees};
use crate::project::settings::Mirror;
use crate::prop::ImportRecord;

/// Pixels along the longer side, which suits a hand prop for a 300 px figure.
const DEFAULT_SIZE: f64 = 128.0;
/// Art whose spread along one axis is not this many times that across it has no long axis.
const ELONGATED: f64 = 1.2;
/// A base is at least this share of the art's size wide, and what is within a hundredth of it counts as touching.
const LEAST_BASE: f64 = 0.12;

pub(super) struct Placement {
    /// From the viewport to the prop.
    pub transform: Transform,
    /// Pixels that coordinates are rounded to.
    pub grid: f64,
}

/// Where the options put the art. With `room`, it takes that place instead of the one about the origin.
fn fitted(layers: &[Layer<'_>], origin: Option<Vec2>, options: &Options, room: Option<Rect>) -> Transform {
    let mut degrees = options.rotation_deg;
    if options.stand {
        degrees += turn_onto_base(layers);
    } else if options.upright {
        degrees -= long_axis(layers);
    }
    let flip = match options.mirror {
        Some(Mirror::X) => vec2(-1.0, 1.0),
        Some(Mirror::Y) => vec2(1.0, -1.0),
        Some(Mirror::Auto) | None => Vec2::ONE,
    };
    let turned = |zoom: f64| {
        Transform::new(Vec2::ZERO, 0.0, flip).after(&Transform::new(Vec2::ZERO, degrees, Vec2::ONE * zoom))
    };
    let turn = turned(1.0);
    let bounds = Rect::around(layers.iter().flat_map(Layer::points).map(|point| turn.apply(point)))
        .unwrap_or_default();
    let size = room.map(Rect::longest_side).or(options.size).or(origin.is_none().then_some(DEFAULT_SIZE));
    let zoom = size.map_or(1.0, |size| size / bounds.longest_side());
    let center = origin.map_or(bounds.center(), |origin| turn.apply(origin));
    Transform { origin: room.map_or(Vec2::ZERO, Rect::center) - center * zoom, ..turned(zoom) }
}

/// `to_source` leads from the viewport to the coordinates that a record is in. With an `origin`, it is in the
/// viewport's about that instead.
pub(super) fn of(
    layers: &[Layer<'_>],
    origin: Option<Vec2>,
    to_source: &Transform,
    options: &Options,
    earlier: Option<&Earlier>,
    notes: &mut Vec<String>,
) -> Result<(Placement, ImportRecord), Unusable> {
    let points = || layers.iter().flat_map(Layer::points);
    let to_source = origin.map_or(*to_source, |origin| Transform { origin: -origin, ..Transform::IDENTITY });
    let kept = earlier
        .and_then(|earlier| earlier.record.as_ref())
        .filter(|record| record.from_pivot == origin.is_some());
    let room = earlier.and_then(|earlier| earlier.bounds).filter(|_| origin.is_none());
    let transform =
        kept.map_or_else(|| fitted(layers, origin, options, room), |kept| kept.placement.after(&to_source));
    let placing = options.placing();
    match kept {
        Some(kept) if !placing.is_empty() && placing != kept.options => notes.push(format!(
            "--update keeps the earlier scale and origin, whatever {placing} says; use `stickstage transform` to change them"
        )),
        None if room.is_some() => {
            notes.push("the prop doesn't record how it was imported, so the new art is fitted over the old; check its anchors".into());
        }
        _ => {}
    }
    let record = ImportRecord {
        placement: kept.map_or_else(|| transform.after(&to_source.inverse()), |kept| kept.placement),
        from_pivot: origin.is_some(),
        options: kept.map_or(placing, |kept| kept.options.clone()),
        select: options.select.clone(),
        drop_background: options.drop_background,
    };
    let zoom = transform.zoom();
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
    let grid = if origin.is_some() || options.tolerance < 0.02 { 0.001 } else { 0.01 };
    Ok((Placement { transform, grid }, record))
}

/// The degrees that turn the art onto its base. Of the sides that it would rest on, that is the one that is most
/// nearly down and most squarely under its weight.
fn turn_onto_base(layers: &[Layer<'_>]) -> f64 {
    let hull = convex_hull(layers.iter().flat_map(Layer::points).collect()).unwrap_or_default();
    let (weight, size) =
        (centroid(&hull), Rect::around(hull.iter().copied()).unwrap_or_default().longest_side());
    let mut sides: Vec<_> = edges(&hull).collect();
    sides.sort_by(|a, b| b.0.distance(b.1).total_cmp(&a.0.distance(a.1)));
    let turn = |(a, b): (Vec2, Vec2)| wrap_degrees(180.0 - (b - a).degrees());
    let awkwardness = |&(a, b): &(Vec2, Vec2)| {
        let along = (b - a).direction()?;
        let touching = hull.iter().filter(|corner| along.cross(**corner - a).abs() < size / 100.0);
        let offsets: Vec<_> = touching.map(|corner| (*corner - weight).dot(along)).collect();
        let (first, last) =
            (offsets.iter().copied().reduce(f64::min)?, offsets.iter().copied().reduce(f64::max)?);
        // A curve touches along some way too, but its sides are all short.
        let is_base = first < 0.0 && last > 0.0 && a.distance(b) >= LEAST_BASE * size;
        is_base.then(|| (turn((a, b)).abs() + 60.0 * (first + last).abs() / (last - first), turn((a, b))))
    };
    let best = sides.iter().take(64).filter_map(awkwardness).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(0.0, |(_, turn)| turn)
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
