//! Axis-aligned bounds.

use super::{Vec2, vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn at(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    pub fn sized(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn centered(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    /// The smallest bounds around some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(Self::at).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: vec2(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: vec2(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - vec2(by, by), max: self.max + vec2(by, by) }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn longest_side(self) -> f64 {
        self.size().x.max(self.size().y)
    }

    pub fn center(self) -> Vec2 {
        self.min / 2.0 + self.max / 2.0
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, vec2(self.max.x, self.min.y), self.max, vec2(self.min.x, self.max.y)]
    }

    /// Touching counts.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }
}
