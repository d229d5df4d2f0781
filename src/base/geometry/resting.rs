//! Resting one outline on another.

use std::ops::Range;

use super::polygon::{convex_hull, edges};
use super::rect::Rect;
use super::vec2::{Vec2, vec2};

/// The shifts straight down for which a moving outline would be inside a solid. Both are convex.
pub(crate) fn vertical_overlap(moving: &[Vec2], solid: &[Vec2]) -> Option<Range<f64>> {
    // The outlines overlap for just the shifts that lie in this hull.
    let shifts = convex_hull(solid.iter().flat_map(|to| moving.iter().map(|from| *to - *from)).collect())?;
    let crossings = edges(&shifts).filter(|(a, b)| (a.x <= 0.0) != (b.x <= 0.0));
    let heights = crossings.map(|(a, b)| a.lerp(b, a.x / (a.x - b.x)));
    Rect::around(heights).map(|span| span.min.y..span.max.y)
}

/// The outline that a figure is put down by: a tiny triangle whose tip is between its feet.
pub(crate) fn footprint(feet: Vec2) -> Vec<Vec2> {
    vec![feet, feet + vec2(-0.5, -1.0), feet + vec2(0.5, -1.0)]
}
