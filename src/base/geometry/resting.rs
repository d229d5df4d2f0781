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

/// A side that a convex outline stays on, if its weight is at the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Base {
    /// What turns that side down.
    pub turn_deg: f64,
    /// After that turn: the Y of the side, and the X of its left and its right end.
    pub height: f64,
    pub ends: [f64; 2],
}

impl Base {
    /// Whether it would take a real push to tip it over.
    pub fn is_steady(&self) -> bool {
        /// The tangent of the least tilt that may topple it.
        const TILT: f64 = 0.14;
        (-self.ends[0]).min(self.ends[1]) >= TILT * self.height
    }
}

pub(crate) fn bases(outline: &[Vec2]) -> Vec<Base> {
    let clockwise = convex_hull(outline.to_vec()).unwrap_or_default();
    let base = |(right, left): (Vec2, Vec2)| {
        let along = (right - left).direction()?;
        let ends = [left.dot(along), right.dot(along)];
        let base = Base { turn_deg: -along.degrees(), height: left.dot(along.perpendicular()), ends };
        (ends[0] <= 0.0 && ends[1] >= 0.0).then_some(base)
    };
    edges(&clockwise).filter_map(base).collect()
}
