//! One layer of a prop's art.

use std::borrow::Cow;

use crate::base::geometry::{
    Color, Rect, Transform, Vec2, distance_to_path, distance_to_polygon, edges, signed_area, tidy, vec2,
};

/// Corners that stand in for a circle in a hull. A multiple of four, so that they reach its bounds.
const CIRCLE_CORNERS: u8 = 32;

/// The form of a shape, in the prop's own pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A closed path of at least three points. A circle that has been given points is one of these.
    Polygon(Vec<Vec2>),
    /// A circle.
    Circle {
        /// Its centre.
        center: Vec2,
        /// Its radius, without its outline.
        radius: f64,
    },
    /// An open path of at least two points.
    Line(Vec<Vec2>),
}

/// An outline, with round caps and joins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// Its colour.
    pub color: Color,
    /// Pixels. Half of it lies on each side of the path.
    pub width: f64,
}

/// One layer of a prop's art.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// Its form.
    pub geometry: Geometry,
    /// The colour of its inside.
    pub fill: Option<Color>,
    /// Drawn over the fill.
    pub outline: Option<Stroke>,
    /// Whether it is part of the collider.
    pub is_solid: bool,
}

/// A shape that is neither drawn nor solid, and still moves with the rest of the art.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HiddenShape {
    /// Its place among all the shapes that can be read.
    pub index: usize,
    pub shape: Shape,
}

impl Geometry {
    /// A circle that is scaled unevenly becomes a polygon.
    pub(super) fn placed(&self, placement: &Transform) -> Self {
        let place = |points: &[Vec2]| points.iter().map(|point| placement.apply(*point).tidy()).collect();
        let is_even = (placement.x_axis.length() / placement.y_axis.length() - 1.0).abs() < 1e-9;
        match self {
            Self::Circle { center, radius } if is_even => Self::Circle {
                center: placement.apply(*center).tidy(),
                radius: tidy(radius * placement.zoom()),
            },
            Self::Circle { .. } | Self::Polygon(_) => Self::Polygon(place(&self.points())),
            Self::Line(points) => Self::Line(place(points)),
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        !matches!(self, Self::Line(_))
    }

    pub(crate) fn points(&self) -> Cow<'_, [Vec2]> {
        match self {
            Self::Polygon(points) | Self::Line(points) => points.into(),
            Self::Circle { center, radius } => (0..CIRCLE_CORNERS)
                .map(|corner| Vec2::from_degrees(360.0 * f64::from(corner) / f64::from(CIRCLE_CORNERS)))
                .map(|direction| (*center + direction * *radius).tidy())
                .collect(),
        }
    }

    pub(crate) fn bounds(&self, transform: &Transform) -> Rect {
        match self {
            Self::Polygon(points) | Self::Line(points) => {
                Rect::around(points.iter().map(|point| transform.apply(*point))).unwrap_or_default()
            }
            Self::Circle { center, radius } => {
                let Transform { x_axis, y_axis, .. } = transform;
                let reach = vec2(vec2(x_axis.x, y_axis.x).length(), vec2(x_axis.y, y_axis.y).length());
                Rect::centered(transform.apply(*center), reach * (2.0 * radius))
            }
        }
    }
}

impl Shape {
    pub(crate) fn new(geometry: Geometry, fill: Option<Color>, outline: Option<Stroke>) -> Self {
        Self { geometry, fill, outline, is_solid: true }
    }

    /// A closed shape with an outline and no fill is a ring: the line round it.
    pub(crate) fn hollowed(&self) -> Self {
        if !self.geometry.is_closed() || self.outline.is_none() || self.fill.is_some() {
            return self.clone();
        }
        let mut rim = self.geometry.points().into_owned();
        rim.push(rim[0]);
        Self { geometry: Geometry::Line(rim), ..*self }
    }

    pub(super) fn half_width(&self) -> f64 {
        self.outline.map_or(0.0, |outline| outline.width / 2.0)
    }

    /// Roughly: its fill, and its outline as if that were straight.
    pub(crate) fn painted_area(&self) -> f64 {
        let points = self.geometry.points();
        let sides = points.len().saturating_sub(usize::from(!self.geometry.is_closed()));
        let length: f64 = edges(&points).take(sides).map(|(a, b)| a.distance(b)).sum();
        let filled = if self.fill.is_some() { signed_area(&points).abs() } else { 0.0 };
        filled + length * 2.0 * self.half_width()
    }

    pub(crate) fn painted_bounds(&self, transform: &Transform) -> Rect {
        self.geometry.bounds(transform).grown(self.half_width() * transform.zoom())
    }

    /// How far a point is from the shape and its outline. Zero on it, or inside a closed one.
    pub(crate) fn distance(&self, point: Vec2) -> f64 {
        let to_geometry = match &self.geometry {
            Geometry::Polygon(points) => distance_to_polygon(point, points),
            Geometry::Circle { center, radius } => point.distance(*center) - radius,
            Geometry::Line(points) => distance_to_path(point, points),
        };
        (to_geometry - self.half_width()).max(0.0)
    }
}
