//! Analytic two-bone inverse kinematics.

use crate::base::geometry::{Vec2, vec2};

/// Pixels that a hand's target stays short of a straight arm, and of a folded one.
const RING_MARGIN: f64 = 8.0;

/// Which side of the line from root to tip the middle joint lies on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bend {
    /// Behind a hanging arm that faces right: an elbow.
    Clockwise,
    /// In front of a hanging leg that faces right: a knee.
    Anticlockwise,
}

/// The directions of two bones that reach from the origin to `target`, or as near as they can.
pub(super) fn solve([upper, lower]: [f64; 2], target: Vec2, bend: Bend) -> [Vec2; 2] {
    let toward = target.direction().unwrap_or(vec2(0.0, 1.0));
    let distance = target.length().max((upper - lower).abs()).min(upper + lower);
    let along = if distance > 0.0 {
        (upper * upper - lower * lower + distance * distance) / (2.0 * distance)
    } else {
        0.0
    };
    let aside = (upper * upper - along * along).max(0.0).sqrt();
    let joint =
        toward * along + toward.perpendicular() * if bend == Bend::Clockwise { aside } else { -aside };
    [joint, toward * distance - joint].map(|bone| bone.direction().unwrap_or(toward))
}

/// Brings a target into the ring that an arm reaches without locking or folding. A target on the
/// shoulder has no direction, and takes `rest`'s.
pub(super) fn clamp_to_ring([upper, lower]: [f64; 2], target: Vec2, rest: Vec2) -> Vec2 {
    // With very short bones the margins would cross, so the ring closes to a circle instead.
    let margin = RING_MARGIN.min(upper.min(lower));
    let min = (upper - lower).abs() + margin;
    let max = upper + lower - margin;
    if (min..=max).contains(&target.length()) {
        return target;
    }
    let toward = target.direction().or(rest.direction()).unwrap_or(vec2(0.0, 1.0));
    toward * target.length().max(min).min(max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_clamped_to_the_ring() {
        let clamp = |x, y| clamp_to_ring([64.0, 60.0], vec2(x, y), vec2(0.0, 5.0));
        assert_eq!(clamp(500.0, 0.0), vec2(116.0, 0.0));
        assert_eq!(clamp(0.0, -1.0), vec2(0.0, -12.0));
        assert_eq!(clamp(0.0, 0.0), vec2(0.0, 12.0));
        assert_eq!(clamp(30.1, 40.2), vec2(30.1, 40.2));
        assert_eq!(clamp(-1e308, 0.0), vec2(-116.0, 0.0));
    }

    #[test]
    fn any_target_and_bones_give_unit_directions_that_reach_the_ring() {
        let mut rng = fastrand::Rng::with_seed(5);
        let odd = [0.0, 1e-300, 1.0, 3.0, 8.0, 60.0, 64.0, 2000.0];
        for _ in 0..5000 {
            let bones = [(); 2].map(|()| if rng.bool() { odd[rng.usize(..8)] } else { rng.f64() * 100.0 });
            let [x, y] =
                [(); 2].map(|()| (rng.f64() - 0.5) * [0.0, 1e-300, 50.0, 300.0, 1e308][rng.usize(..5)]);
            let target = clamp_to_ring(bones, vec2(x, y), Vec2::ZERO);
            let [upper, lower] = solve(bones, target, Bend::Clockwise);
            assert!(
                (upper.length() - 1.0).abs() < 1e-9 && (lower.length() - 1.0).abs() < 1e-9,
                "{bones:?} {x} {y}"
            );
            assert!((upper * bones[0] + lower * bones[1]).distance(target) < 1e-4, "{bones:?} {x} {y}");
            assert!(target.cross(upper) >= -1e-9);
        }
    }
}
