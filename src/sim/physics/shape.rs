//! Our points and outlines as the solver's vectors and shapes.

use rapier2d::parry::shape::CompoundFlags;
use rapier2d::prelude::*;

use crate::base::geometry::{Rect, Transform, Vec2, convex_hull, reduced_hull, vec2};
use crate::model::scene::{Object, ObjectKind};

/// Corners of a collider. The cost of a contact grows with them.
const MAX_CORNERS: u16 = 64;

/// A shape about its own origin. Clones share their data.
#[derive(Clone)]
pub(in crate::sim) struct Shape(pub(super) SharedShape);

impl Shape {
    pub fn convex(outline: Vec<Vec2>) -> Self {
        Self(convex_shape(outline))
    }

    /// A prop's collider, scaled but not placed.
    pub fn of_prop(object: &Object) -> Self {
        let radius = if let ObjectKind::Prop { body, .. } = &object.kind { body.radius } else { None };
        match radius {
            Some(radius) if object.scale.x.abs() == object.scale.y.abs() => {
                Self::disc(radius * object.scale.x.abs())
            }
            _ => Self::of_parts(scaled_parts(object)),
        }
    }

    fn of_parts(parts: Vec<Vec<Vec2>>) -> Self {
        if parts.len() == 1 {
            return Self::convex(parts.concat());
        }
        let parts =
            parts.into_iter().filter_map(convex_hull).map(|part| (Pose::IDENTITY, convex_shape(part)));
        match parts.collect::<Vec<_>>() {
            none if none.is_empty() => Self::convex(Vec::new()),
            // Otherwise what slides along the prop would catch on the seams between its parts.
            parts => {
                Self(SharedShape::new(Compound::with_flags(parts, CompoundFlags::FIX_INTERNAL_EDGES, None)))
            }
        }
    }

    pub fn disc(radius: f64) -> Self {
        Self(SharedShape::ball(radius as f32))
    }

    /// Along X. The rounded ends come on top of its length.
    pub fn capsule(length: f64, radius: f64) -> Self {
        Self(SharedShape::capsule_x(length as f32 / 2.0, radius as f32))
    }
}

pub(super) fn scaled_outline(object: &Object) -> Vec<Vec2> {
    object.placed(&Transform::new(Vec2::ZERO, 0.0, object.scale))
}

pub(super) fn scaled_parts(object: &Object) -> Vec<Vec<Vec2>> {
    object.placed_parts(&Transform::new(Vec2::ZERO, 0.0, object.scale))
}

pub(super) fn vector(point: Vec2) -> Vector {
    Vector::new(point.x as f32, point.y as f32)
}

pub(super) fn point(vector: Vector) -> Vec2 {
    vec2(vector.x.into(), vector.y.into())
}

/// A place, and the unit vector along local +X.
pub(super) fn frame(origin: Vec2, x_axis: Vec2) -> Pose {
    Pose::from_parts(vector(origin), Rotation::from_cos_sin_unchecked(x_axis.x as f32, x_axis.y as f32))
}

/// The shape of a convex outline. One that is too thin to have an area becomes a speck.
pub(super) fn convex_shape(outline: Vec<Vec2>) -> SharedShape {
    let hull = reduced_hull(convex_hull(outline).unwrap_or_default(), MAX_CORNERS);
    match Rect::around(hull.iter().copied()) {
        Some(bounds) if hull == bounds.corners() && bounds.center() == Vec2::ZERO => {
            SharedShape::cuboid(bounds.max.x as f32, bounds.max.y as f32)
        }
        _ => (hull.len() > 2)
            .then(|| SharedShape::convex_polyline(hull.into_iter().map(vector).collect()))
            .flatten()
            .unwrap_or_else(|| SharedShape::ball(0.5)),
    }
}
