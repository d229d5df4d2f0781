//! One colour for a gradient: its mean over the shape that it paints.

use usvg::{BaseGradient, Paint, SpreadMethod};

use super::flatten::{self, Contour, Detail, ROUGH_SIDES};
use crate::base::geometry::{Color, Rect, Transform, Vec2, edges, vec2};
use crate::json::limits;

/// Samples down a shape, and along each stretch of it.
const SAMPLES: u32 = 48;
/// About the most stretches of one row that are sampled.
const STRETCHES_PER_ROW: usize = 16;
/// The weight of the sample that gives a colour to a shape without any extent. It is too small to affect any other.
const FALLBACK_WEIGHT: f64 = 1e-30;

/// Which part of a path a paint is for.
#[derive(Clone, Copy)]
pub(super) enum Painted {
    Fill,
    Stroke,
}

/// The middles of equal steps from 0 to 1.
fn shares() -> impl Iterator<Item = f64> {
    (0..SAMPLES).map(|step| (f64::from(step) + 0.5) / f64::from(SAMPLES))
}

/// Points spread over a fill, each with the area that it stands for.
fn over_fill(contours: &[Contour]) -> Vec<(Vec2, f64)> {
    let bounds = Rect::around(contours.iter().flat_map(|it| it.points.iter().copied())).unwrap_or_default();
    let mut samples = Vec::new();
    for y in shares().map(|share| bounds.min.y + bounds.size().y * share) {
        let sides = contours.iter().flat_map(|contour| edges(&contour.points));
        let crossing = sides.filter(|(a, b)| (a.y <= y) != (b.y <= y));
        let mut xs: Vec<_> = crossing.map(|(a, b)| a.lerp(b, (y - a.y) / (b.y - a.y)).x).collect();
        xs.sort_by(f64::total_cmp);
        let stretches = xs.as_chunks().0;
        for &[left, right] in stretches.iter().step_by(1 + stretches.len() / STRETCHES_PER_ROW) {
            samples.extend(shares().map(|share| (vec2(left + (right - left) * share, y), right - left)));
        }
    }
    samples
}

/// Points spread along a stroke, each with the length that it stands for.
fn along_stroke(contours: &[Contour]) -> Vec<(Vec2, f64)> {
    let sides = contours.iter().flat_map(|Contour { points, is_closed }| {
        let count = if *is_closed { points.len() } else { points.len() - 1 };
        edges(points).take(count)
    });
    sides
        .flat_map(|(a, b)| [0.125, 0.375, 0.625, 0.875].map(|share| (a.lerp(b, share), a.distance(b))))
        .collect()
}

/// Red, green and blue times opacity, and opacity.
fn color_at(gradient: &BaseGradient, offset: f64) -> [f64; 4] {
    let offset = match gradient.spread_method() {
        SpreadMethod::Pad => offset,
        SpreadMethod::Repeat => offset.rem_euclid(1.0),
        SpreadMethod::Reflect => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
    };
    let stops = gradient.stops();
    let next = stops.partition_point(|stop| f64::from(stop.offset().get()) <= offset);
    let [before, after] = [next.saturating_sub(1), next.min(stops.len() - 1)].map(|index| stops[index]);
    let [from, to] = [before, after].map(|stop| f64::from(stop.offset().get()));
    let share = if to > from { (offset - from) / (to - from) } else { 0.0 };
    let mixed = |a: f64, b: f64| a + (b - a) * share;
    let opacity = mixed(before.opacity().get().into(), after.opacity().get().into());
    let a = before.color();
    let b = after.color();
    let [red, green, blue] = [(a.red, b.red), (a.green, b.green), (a.blue, b.blue)]
        .map(|(a, b)| mixed(a.into(), b.into()) * opacity);
    [red, green, blue, opacity]
}

fn mean(gradient: &BaseGradient, samples: &[(Vec2, f64)], offset_of: impl Fn(Vec2) -> f64) -> Color {
    let to_gradient = flatten::transform(gradient.transform().invert().unwrap_or_default());
    let mut sums = [0.0; 4];
    let mut total = 0.0;
    for (point, weight) in samples {
        let offset = Some(offset_of(to_gradient.apply(*point))).filter(|offset| offset.is_finite());
        for (sum, channel) in sums.iter_mut().zip(color_at(gradient, offset.unwrap_or(1.0))) {
            *sum += channel * weight;
        }
        total += weight;
    }
    let [red, green, blue, opacity] = sums;
    // Halfway between two levels rounds up, whatever the sums' last digits.
    let [r, g, b] = [red, green, blue].map(|sum| (sum / opacity + 1e-3).round() as u8);
    Color { r, g, b, a: u8::MAX }.faded(opacity / total)
}

/// One colour for a paint on a path. `None` for a pattern.
pub(super) fn flat_color(paint: &Paint, path: &usvg::Path, painted: Painted) -> Option<Color> {
    let samples = || {
        let contours = flatten::contours(
            path.data(),
            &Transform::IDENTITY,
            Detail::Rough,
            ROUGH_SIDES * limits::PROP_POINTS,
        );
        let contours = contours.unwrap_or_default();
        let mut samples = match painted {
            Painted::Fill => over_fill(&contours),
            Painted::Stroke => along_stroke(&contours),
        };
        samples.push((contours.first().map_or(Vec2::ZERO, |contour| contour.points[0]), FALLBACK_WEIGHT));
        samples
    };
    let point = |x: f32, y: f32| vec2(x.into(), y.into());
    match paint {
        Paint::Color(color) => Some(Color { r: color.red, g: color.green, b: color.blue, a: u8::MAX }),
        Paint::Pattern(_) => None,
        Paint::LinearGradient(line) => {
            let start = point(line.x1(), line.y1());
            let along = point(line.x2(), line.y2()) - start;
            Some(mean(line, &samples(), |at| (at - start).dot(along) / along.dot(along)))
        }
        Paint::RadialGradient(rings) => {
            let focus = point(rings.fx(), rings.fy());
            let radius = f64::from(rings.r().get());
            let to_center = point(rings.cx(), rings.cy()) - focus;
            // The share of the way from the focus to the outer circle.
            let offset_of = |at: Vec2| {
                let from_focus = at - focus;
                let squeeze = radius * radius - to_center.dot(to_center);
                let along = from_focus.dot(to_center);
                ((along * along + squeeze * from_focus.dot(from_focus)).sqrt() - along) / squeeze
            };
            Some(mean(rings, &samples(), offset_of))
        }
    }
}
