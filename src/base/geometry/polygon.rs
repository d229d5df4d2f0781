//! Hulls, areas and distances.

use super::Vec2;

/// Square pixels below which a hull counts as a line. It absorbs the rounding in points that were
/// meant to be collinear.
const MIN_HULL_AREA: f64 = 1e-6;

/// The sides of a closed polygon, the closing one last.
pub(crate) fn edges(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// Positive for a polygon that runs clockwise on screen.
pub(crate) fn signed_area(polygon: &[Vec2]) -> f64 {
    let Some(&base) = polygon.first() else { return 0.0 };
    edges(polygon).map(|(a, b)| (a - base).cross(b - base)).sum::<f64>() / 2.0
}

/// A polygon's area, and its second moment of area about (0, 0).
pub(crate) fn mass_moments(polygon: &[Vec2]) -> (f64, f64) {
    let moment: f64 = edges(polygon).map(|(a, b)| a.cross(b) * (a.dot(a) + a.dot(b) + b.dot(b))).sum();
    (signed_area(polygon).abs(), moment.abs() / 12.0)
}

/// The centre of a polygon's area.
pub(crate) fn centroid(polygon: &[Vec2]) -> Vec2 {
    let Some(&base) = polygon.first() else { return Vec2::ZERO };
    let moments = edges(polygon).map(|(a, b)| (a - base + (b - base)) * (a - base).cross(b - base));
    base + moments.fold(Vec2::ZERO, |sum, moment| sum + moment) * (1.0 / (6.0 * signed_area(polygon)))
}

/// A path without the points that are within `tolerance` of the rest, by Douglas and Peucker's method.
pub(crate) fn simplified(path: &[Vec2], tolerance: f64) -> Vec<Vec2> {
    let mut kept = Vec::from_iter(path.first().copied());
    let mut pending = Vec::from_iter((path.len() > 1).then_some(path));
    while let Some(stretch) = pending.pop() {
        let ends = [stretch[0], stretch[stretch.len() - 1]];
        let strays = stretch.iter().map(|point| distance_to_path(*point, &ends)).enumerate();
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, stray)| *stray > tolerance) {
            Some((farthest, _)) => pending.extend([&stretch[farthest..], &stretch[..=farthest]]),
            None => kept.push(ends[1]),
        }
    }
    kept
}

/// A hull with more corners than `most` becomes its outermost points in that many directions.
pub(crate) fn reduced_hull(hull: Vec<Vec2>, most: u16) -> Vec<Vec2> {
    if hull.len() <= most.into() {
        return hull;
    }
    let directions = (0..most).map(|step| Vec2::from_degrees(360.0 * f64::from(step) / f64::from(most)));
    let outermost = directions
        .filter_map(|toward| hull.iter().copied().max_by(|a, b| a.dot(toward).total_cmp(&b.dot(toward))));
    convex_hull(outermost.collect()).unwrap_or_default()
}

/// The corners of the convex hull, clockwise from the leftmost, or `None` if it has no area.
pub(crate) fn convex_hull(mut points: Vec<Vec2>) -> Option<Vec<Vec2>> {
    // Adding zero makes -0 and 0 sort as the one value that they are.
    for point in &mut points {
        *point += Vec2::ZERO;
    }
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = half_hull(points.iter());
    hull.extend(half_hull(points.iter().rev()));
    (signed_area(&hull) > MIN_HULL_AREA).then_some(hull)
}

/// One of the two monotone chains, without its last point.
fn half_hull<'a>(sorted: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut chain: Vec<Vec2> = Vec::new();
    for &point in sorted {
        while let [.., a, b] = chain[..]
            && (b - a).cross(point - a) <= 0.0
        {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}

/// How far two convex polygons would have to move to part. It is negative if they are apart.
pub(crate) fn overlap_depth(a: &[Vec2], b: &[Vec2]) -> f64 {
    let extent = |polygon: &[Vec2], axis: Vec2| {
        polygon
            .iter()
            .map(|point| point.dot(axis))
            .fold((f64::MAX, f64::MIN), |(min, max), at| (min.min(at), max.max(at)))
    };
    let axes = edges(a).chain(edges(b)).filter_map(|(from, to)| (to - from).perpendicular().direction());
    axes.map(|axis| (extent(a, axis), extent(b, axis)))
        .map(|((a_min, a_max), (b_min, b_max))| (a_max - b_min).min(b_max - a_min))
        .fold(f64::MAX, f64::min)
}

fn distance_to_segment(point: Vec2, (a, b): (Vec2, Vec2)) -> f64 {
    let along = (point - a).dot(b - a) / (b - a).dot(b - a);
    point.distance(if along.is_finite() { a.lerp(b, along.clamp(0.0, 1.0)) } else { a })
}

/// The distance to an open chain of points.
pub(crate) fn distance_to_path(point: Vec2, path: &[Vec2]) -> f64 {
    path.windows(2).map(|pair| distance_to_segment(point, (pair[0], pair[1]))).fold(f64::INFINITY, f64::min)
}

/// How many times a polygon goes clockwise round a point.
pub(crate) fn winding(point: Vec2, polygon: &[Vec2]) -> i32 {
    edges(polygon).map(|side| winding_of_side(point, side)).sum()
}

/// What one side adds to its polygon's winding: 1 or -1 if it passes to the right of the point.
pub(crate) fn winding_of_side(point: Vec2, (a, b): (Vec2, Vec2)) -> i32 {
    match (a.y <= point.y, b.y <= point.y, (b - a).cross(point - a)) {
        (true, false, turn) if turn > 0.0 => 1,
        (false, true, turn) if turn < 0.0 => -1,
        _ => 0,
    }
}

/// The distance to a closed polygon, which is zero inside it.
pub(crate) fn distance_to_polygon(point: Vec2, polygon: &[Vec2]) -> f64 {
    if winding(point, polygon) != 0 {
        return 0.0;
    }
    edges(polygon).map(|edge| distance_to_segment(point, edge)).fold(f64::INFINITY, f64::min)
}

pub(crate) fn mean(points: &[Vec2]) -> Vec2 {
    points.iter().fold(Vec2::ZERO, |sum, point| sum + *point) / points.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::tests::godot_cases;
    use crate::base::geometry::vec2;

    fn points(list: &serde_json::Value) -> Vec<Vec2> {
        let pairs: Vec<[f64; 2]> = serde_json::from_value(list.clone()).unwrap();
        pairs.into_iter().map(|[x, y]| vec2(x, y)).collect()
    }

    #[test]
    fn hulls_agree_with_godot() {
        for case in godot_cases("hull") {
            let hull = convex_hull(points(&case["input"]["points"]));
            assert_eq!(hull.is_none(), case["expected"].is_null(), "{case}");
            let Some(mut hull) = hull else { continue };
            assert!((signed_area(&hull) - case["expected"]["area"].as_f64().unwrap()).abs() < 1e-4);
            hull.sort_by(|a, b| (a.x, a.y).partial_cmp(&(b.x, b.y)).unwrap());
            assert_eq!(hull, points(&case["expected"]["vertices"]), "{case}");
        }
    }

    #[test]
    fn rounding_does_not_give_a_line_an_area() {
        assert_eq!(convex_hull((0..30).map(|i| vec2(0.1, 0.3) * f64::from(i)).collect()), None);
    }

    #[test]
    fn distance_is_zero_inside_and_measured_to_the_nearest_side_outside() {
        let triangle = [vec2(0.0, 0.0), vec2(40.0, 0.0), vec2(0.0, 30.0)];
        assert_eq!(distance_to_polygon(vec2(5.0, 5.0), &triangle), 0.0);
        assert_eq!(distance_to_polygon(vec2(-7.0, 10.0), &triangle), 7.0);
        assert_eq!(distance_to_polygon(vec2(43.0, -4.0), &triangle), 5.0);
        assert_eq!(distance_to_path(vec2(5.0, 5.0), &triangle), 5.0);
    }
}
