//! A point or direction in the plane.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use serde::{Serialize, Serializer};

use super::scalar::{snap, tidy, wrap_degrees};

/// A point or direction in pixels, with Y pointing down. It serializes as `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    /// Distance to the right.
    pub x: f64,
    /// Distance down.
    pub y: f64,
}

pub(crate) const fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    pub(crate) const ZERO: Self = vec2(0.0, 0.0);
    pub(crate) const ONE: Self = vec2(1.0, 1.0);

    /// The point `(x, y)`.
    pub const fn new(x: f64, y: f64) -> Self {
        vec2(x, y)
    }

    /// The unit vector at an angle. Quarter turns are exact, so upright things stay on the grid.
    pub(crate) fn from_degrees(degrees: f64) -> Self {
        match wrap_degrees(degrees) {
            0.0 => vec2(1.0, 0.0),
            90.0 => vec2(0.0, 1.0),
            -90.0 => vec2(0.0, -1.0),
            -180.0 => vec2(-1.0, 0.0),
            degrees => {
                let (sin, cos) = libm::sincos(degrees.to_radians());
                vec2(cos, sin)
            }
        }
    }

    pub(crate) fn degrees(self) -> f64 {
        libm::atan2(self.y, self.x).to_degrees()
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` lies clockwise of `self`.
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The unit vector with this direction, if there is one.
    pub(crate) fn direction(self) -> Option<Self> {
        // Dividing by the larger component first keeps the squares from overflowing or vanishing.
        let scaled = self / self.x.abs().max(self.y.abs());
        scaled.is_finite().then(|| scaled / scaled.length())
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    /// A quarter turn clockwise.
    pub(crate) fn perpendicular(self) -> Self {
        vec2(-self.y, self.x)
    }

    /// Left to right, about x = 0. Subtracting from zero keeps 0 from becoming -0.
    pub(crate) fn mirrored(self) -> Self {
        vec2(0.0 - self.x, self.y)
    }

    pub(crate) fn lerp(self, other: Self, t: f64) -> Self {
        self + (other - self) * t
    }

    /// The nearest point on a grid.
    pub(crate) fn snapped(self, step: f64) -> Self {
        vec2(snap(self.x, step), snap(self.y, step)).tidy()
    }

    /// As files hold a point.
    pub(crate) fn to_json(self) -> serde_json::Value {
        serde_json::json!({"x": self.x, "y": self.y})
    }

    pub(crate) fn tidy(self) -> Self {
        vec2(tidy(self.x), tidy(self.y))
    }
}

impl Serialize for Vec2 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.x, self.y].serialize(serializer)
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        vec2(self.x * factor, self.y * factor)
    }
}

impl Div<f64> for Vec2 {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        vec2(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        vec2(-self.x, -self.y)
    }
}
