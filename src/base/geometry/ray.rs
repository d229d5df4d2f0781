//! Where a ray meets a thick line.

use super::vec2::Vec2;

/// How far along a ray it comes within `radius` of a straight line. `along` is a unit vector.
pub(crate) fn ray_to_line(from: Vec2, along: Vec2, [start, end]: [Vec2; 2], radius: f64) -> Option<f64> {
    let to_disc = |center: Vec2| {
        let aside = along.cross(center - from);
        let half_chord = (aside.abs() <= radius).then(|| (radius * radius - aside * aside).sqrt())?;
        let middle = along.dot(center - from);
        (middle + half_chord >= 0.0).then_some((middle - half_chord).max(0.0))
    };
    let to_side = |offset: Vec2| {
        let [before, after] = [start, end].map(|point| along.cross(point + offset - from));
        let share = (before * after <= 0.0 && before != after).then(|| before / (before - after))?;
        Some(along.dot(start.lerp(end, share) + offset - from)).filter(|depth| *depth >= 0.0)
    };
    let across = (end - start).direction().unwrap_or_default().perpendicular() * radius;
    [to_disc(start), to_disc(end), to_side(across), to_side(-across)].into_iter().flatten().reduce(f64::min)
}
