//! Affine transforms, in Godot's origin-and-axes form.

use serde::Serialize;

use super::{Vec2, vec2};

/// Maps a local point `p` to `origin + x_axis * p.x + y_axis * p.y`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Transform {
    /// Where the local origin lands.
    pub origin: Vec2,
    /// Where one step along local +X leads.
    pub x_axis: Vec2,
    /// Where one step along local +Y leads.
    pub y_axis: Vec2,
}

impl Transform {
    pub(crate) const IDENTITY: Self =
        Self { origin: Vec2::ZERO, x_axis: vec2(1.0, 0.0), y_axis: vec2(0.0, 1.0) };

    /// Left to right, about x = 0.
    pub(crate) const MIRROR: Self = Self { x_axis: vec2(-1.0, 0.0), ..Self::IDENTITY };

    /// Scales, then turns clockwise, then moves to `origin`.
    pub fn new(origin: Vec2, rotation_deg: f64, scale: Vec2) -> Self {
        let along = Vec2::from_degrees(rotation_deg);
        Self { origin, x_axis: along * scale.x, y_axis: along.perpendicular() * scale.y }
    }

    /// Where a local point lands.
    pub fn apply(&self, point: Vec2) -> Vec2 {
        self.origin + self.turn(point)
    }

    /// Where a local direction points: the transform without its move.
    pub(crate) fn turn(&self, vector: Vec2) -> Vec2 {
        self.x_axis * vector.x + self.y_axis * vector.y
    }

    /// The transform that applies `inner` first and this one after it.
    pub(crate) fn after(&self, inner: &Self) -> Self {
        Self {
            origin: self.apply(inner.origin),
            x_axis: self.turn(inner.x_axis),
            y_axis: self.turn(inner.y_axis),
        }
    }

    /// The transform that undoes it.
    pub(crate) fn inverse(&self) -> Self {
        let Self { origin, x_axis, y_axis } = *self;
        let scale = 1.0 / x_axis.cross(y_axis);
        let basis = Self {
            origin,
            x_axis: vec2(y_axis.y, -x_axis.y) * scale,
            y_axis: vec2(-y_axis.x, x_axis.x) * scale,
        };
        Self { origin: -basis.turn(origin), ..basis }
    }

    /// -1 if it mirrors, and otherwise 1.
    pub(crate) fn handedness(&self) -> f64 {
        self.x_axis.cross(self.y_axis).signum()
    }

    /// The degrees that it turns by, if any mirroring is of its X axis.
    pub(crate) fn rotation_deg(&self) -> f64 {
        (self.x_axis * self.handedness()).degrees()
    }

    /// How much a line's width grows: the geometric mean of the two scales.
    pub(crate) fn zoom(&self) -> f64 {
        self.x_axis.cross(self.y_axis).abs().sqrt()
    }

    pub(crate) fn tidy(self) -> Self {
        Self { origin: self.origin.tidy(), x_axis: self.x_axis.tidy(), y_axis: self.y_axis.tidy() }
    }
}
