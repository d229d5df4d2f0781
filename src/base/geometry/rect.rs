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

    pub fn area(self) -> f64 {
        self.size().x * self.size().y
    }

    /// The area of what lies in both.
    pub fn shared_area(self, other: Self) -> f64 {
        let width = self.max.x.min(other.max.x) - self.min.x.max(other.min.x);
        let height = self.max.y.min(other.max.y) - self.min.y.max(other.min.y);
        width.max(0.0) * height.max(0.0)
    }

    pub fn center(self) -> Vec2 {
        self.min / 2.0 + self.max / 2.0
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, vec2(self.max.x, self.min.y), self.max, vec2(self.min.x, self.max.y)]
    }

    /// The outline with its corners rounded, clockwise from the top left.
    pub fn rounded(self, radius: f64) -> Vec<Vec2> {
        let radius = radius.min(self.size().x.min(self.size().y) / 2.0);
        let corner = |(center, from): (Vec2, f64)| {
            (0..=6).map(move |step| center + Vec2::from_degrees(from + 15.0 * f64::from(step)) * radius)
        };
        self.grown(-radius).corners().into_iter().zip([180.0, 270.0, 0.0, 90.0]).flat_map(corner).collect()
    }

    /// Moved as little as it takes to lie inside `outer`, or at its top left if it is too large.
    pub fn moved_into(self, outer: Self) -> Self {
        let last = outer.max - self.size();
        Self::sized(
            vec2(self.min.x.min(last.x).max(outer.min.x), self.min.y.min(last.y).max(outer.min.y)),
            self.size(),
        )
    }

    /// Touching counts.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }
}
