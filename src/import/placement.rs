//! Turning, sizing and centring the art.

use super::layer::Layer;
use super::options::{Earlier, Options};
use super::orientation::{long_axis, turn_onto_base};
use super::unusable::Unusable;
use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::json::limits;
use crate::model::prop::{ImportRecord, Size};
use crate::project::settings::Mirror;

/// Pixels along the longer side, which suits a hand prop for a 300 px figure.
pub(super) const DEFAULT_SIZE: f64 = 128.0;
/// Pixels that coordinates are rounded to.
const GRID: f64 = 0.01;
/// The grid for art that is a prop already, or whose tolerance is below [`FINE_TOLERANCE`].
const FINE_GRID: f64 = 0.001;
const FINE_TOLERANCE: f64 = 0.02;
/// A factor on coordinates that leaves room for curves, which reach a little beyond their rough points.
const CURVE_MARGIN: f64 = 1.01;

pub(super) struct Placement {
    /// From the viewport to the prop.
    pub transform: Transform,
    /// Pixels that coordinates are rounded to.
    pub grid: f64,
}

/// Where the options put the art. With `room`, it is centred on those bounds and takes their size.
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
        Some(Mirror::Auto | Mirror::Never) | None => Vec2::ONE,
    };
    let turned = |zoom: f64| {
        Transform::new(Vec2::ZERO, 0.0, flip).after(&Transform::new(Vec2::ZERO, degrees, Vec2::ONE * zoom))
    };
    let turn = turned(1.0);
    let bounds = Rect::around(layers.iter().flat_map(Layer::points).map(|point| turn.apply(point)))
        .unwrap_or_default();
    let default = (origin.is_none() && options.scale.is_none()).then_some(DEFAULT_SIZE);
    let pixels = if let Some(Size::Pixels(pixels)) = options.size { Some(pixels) } else { None };
    let size = room.map(Rect::longest_side).or(pixels).or(default);
    let zoom = size.map_or(options.scale.unwrap_or(1.0), |size| size / bounds.longest_side());
    let center = origin.map_or(bounds.center(), |origin| turn.apply(origin));
    Transform { origin: room.map_or(Vec2::ZERO, Rect::center) - center * zoom, ..turned(zoom) }
}

/// Where the art goes, and the record that lets `--update` put new art in the same place.
///
/// A record starts from the coordinates that `to_source` leads to. For art that marks its `origin`, it starts from
/// the viewport's, measured from that origin.
pub(super) fn of(
    layers: &[Layer<'_>],
    origin: Option<Vec2>,
    to_source: &Transform,
    options: &Options,
    earlier: Option<&Earlier>,
    notes: &mut Vec<String>,
) -> Result<(Placement, ImportRecord), Unusable> {
    let to_source = origin.map_or(*to_source, |origin| Transform { origin: -origin, ..Transform::IDENTITY });
    let kept = earlier
        .and_then(|earlier| earlier.record.as_ref())
        .filter(|record| record.from_pivot == origin.is_some());
    let room = if origin.is_none() { earlier.and_then(|earlier| earlier.bounds) } else { None };
    let transform = match kept {
        Some(kept) => kept.placement.after(&to_source),
        None => fitted(layers, origin, options, room),
    };
    let placing = options.placing();
    if kept.is_none() && room.is_some() {
        let fitted = "the prop doesn't record how it was imported, so the new art is fitted over the old";
        notes.push(format!("{fitted}; check its anchors"));
    }
    let record = ImportRecord {
        placement: kept.map_or_else(|| transform.after(&to_source.inverse()), |kept| kept.placement),
        from_pivot: origin.is_some(),
        options: kept.map_or(placing, |kept| kept.options.clone()),
        reading: options.reading(),
        link: None,
        shapes: None,
        anchors: Vec::new(),
        metadata: Default::default(),
        built: None,
    };
    check_extent(layers, &transform)?;
    let grid = if origin.is_some() || options.tolerance() < FINE_TOLERANCE { FINE_GRID } else { GRID };
    Ok((Placement { transform, grid }, record))
}

/// Refuses art that has no size, or that `transform` takes beyond the coordinate limit.
fn check_extent(layers: &[Layer<'_>], transform: &Transform) -> Result<(), Unusable> {
    let zoom = transform.zoom();
    if !zoom.is_finite() {
        return Err(Unusable::because("the art has no size"));
    }
    let outlines = layers.iter().filter_map(|layer| layer.outline);
    let widest_outline = outlines.map(|outline| outline.width * zoom).fold(0.0, f64::max);
    let mut points = layers.iter().flat_map(Layer::points).map(|point| transform.apply(point));
    let is_within = |value: f64| value.abs() * CURVE_MARGIN <= limits::COORDINATE;
    if !is_within(widest_outline) || !points.all(|point| is_within(point.x) && is_within(point.y)) {
        return Err(Unusable::because(
            "the art would be outside the coordinate limit of ±1,000,000 px; give a smaller --size",
        ));
    }
    Ok(())
}
