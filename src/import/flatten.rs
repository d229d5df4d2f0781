//! Curves as straight sides.

use std::f64::consts::PI;

use usvg::tiny_skia_path::{self, Path, PathSegment, Point};

use crate::base::geometry::{Rect, Transform, Vec2, signed_area, vec2};

/// The share of its radius that a circle's curves may stray by. Four Béziers stray by 0.0003.
const ROUNDNESS: f64 = 0.001;
/// The most curves that a circle is taken to be drawn with.
const MAX_CIRCLE_CURVES: usize = 8;
/// The sides that a curve is cut into for [`Detail::Rough`].
pub(super) const ROUGH_SIDES: usize = 16;

pub(super) fn point(point: Point) -> Vec2 {
    vec2(point.x.into(), point.y.into())
}

pub(super) fn transform(
    tiny_skia_path::Transform { sx, ky, kx, sy, tx, ty }: tiny_skia_path::Transform,
) -> Transform {
    let [origin, x_axis, y_axis] = [(tx, ty), (sx, ky), (kx, sy)].map(|(x, y)| point(Point::from_xy(x, y)));
    Transform { origin, x_axis, y_axis }
}

/// The middle of a path's tight bounds.
pub(super) fn center(path: &Path) -> Option<Vec2> {
    let bounds = path.compute_tight_bounds()?;
    let min = vec2(bounds.left().into(), bounds.top().into());
    let max = vec2(bounds.right().into(), bounds.bottom().into());
    Some(Rect { min, max }.center())
}

/// One subpath. A closed one doesn't repeat its first point.
#[derive(Clone, Default)]
pub(super) struct Contour {
    pub points: Vec<Vec2>,
    pub is_closed: bool,
}

/// How finely a curve is cut into sides.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    /// Enough to measure it by.
    Rough,
    /// So that it is never farther than this from its sides.
    Within(f64),
}

/// The subpaths where `placed` puts them, or `None` if they have more than `room` points.
pub(super) fn contours(path: &Path, placed: &Transform, detail: Detail, room: usize) -> Option<Vec<Contour>> {
    let mut contours = Vec::<Contour>::new();
    let mut count = 0;
    for segment in path.segments() {
        let at = |local| placed.apply(point(local));
        if let PathSegment::MoveTo(start) = segment {
            contours.push(Contour { points: vec![at(start)], is_closed: false });
            continue;
        }
        let Some(contour) = contours.last_mut() else { continue };
        let before = contour.points.len();
        let from = contour.points[before - 1];
        match segment {
            PathSegment::LineTo(to) => contour.points.push(at(to)),
            PathSegment::QuadTo(control, to) => {
                let [a, b] = [from, at(to)].map(|end| end.lerp(at(control), 2.0 / 3.0));
                contour.points.extend(cubic([from, a, b, at(to)], detail).take(room.saturating_add(1)));
            }
            PathSegment::CubicTo(a, b, to) => contour
                .points
                .extend(cubic([from, at(a), at(b), at(to)], detail).take(room.saturating_add(1))),
            PathSegment::MoveTo(_) => {}
            PathSegment::Close => {
                contour.is_closed = true;
                if before > 1 && from == contour.points[0] {
                    contour.points.pop();
                }
            }
        }
        count += contour.points.len().saturating_sub(before);
        if count > room {
            return None;
        }
    }
    Some(contours)
}

/// The subpaths, cut finely enough to measure them by, however many points that takes.
pub(super) fn rough_contours(path: &Path, placed: &Transform) -> Vec<Contour> {
    contours(path, placed, Detail::Rough, usize::MAX).unwrap_or_default()
}

/// Points along a Bézier curve, without its first.
fn cubic([a, b, c, d]: [Vec2; 4], detail: Detail) -> impl Iterator<Item = Vec2> {
    let steps = match detail {
        Detail::Rough => ROUGH_SIDES as u32,
        // Wang's bound on the distance between a Bézier curve and its evenly spaced chords.
        Detail::Within(tolerance) => {
            let bend = (a - b * 2.0 + c).length().max((b - c * 2.0 + d).length());
            ((0.75 * bend / tolerance).sqrt().ceil() as u32).max(1)
        }
    };
    let at = move |t: f64| a.lerp(b, t).lerp(b.lerp(c, t), t).lerp(b.lerp(c, t).lerp(c.lerp(d, t), t), t);
    (1..steps).map(move |step| at(f64::from(step) / f64::from(steps))).chain([d])
}

/// The centre and radius of a path that is one whole circle where `placed` puts it.
pub(super) fn circle(path: &Path, placed: &Transform) -> Option<(Vec2, f64)> {
    let curves = path.segments().filter(|segment| matches!(segment, PathSegment::CubicTo(..))).count();
    if curves < 4 {
        return None;
    }
    let contours = contours(path, placed, Detail::Rough, ROUGH_SIDES * MAX_CIRCLE_CURVES + 1)?;
    let [contour] = &contours[..] else { return None };
    let center = placed.apply(center(path)?);
    let radius = contour.points[0].distance(center);
    let is_round =
        contour.points.iter().all(|point| (point.distance(center) - radius).abs() <= radius * ROUNDNESS);
    // An arc, or a path that goes round twice, is as round as a circle but has another area.
    let area_share = signed_area(&contour.points).abs() / (PI * radius * radius);
    (contour.is_closed && is_round && (0.99..1.01).contains(&area_share)).then_some((center, radius))
}
