//! What a prop collides with: the hull of its solid shapes, or their outline in convex parts.

use super::{Geometry, Prop, Shape};
use crate::base::geometry::{Region, Vec2, convex_hull, mass_moments, simplified};
use crate::base::words::keywords;

/// An outline is simplified until it has no more corners than this, since each costs time in every tick.
const MAX_CORNERS: usize = 160;
/// Pixels that an outline may stray from the art to begin with.
const TOLERANCE: f64 = 0.25;
/// Each try at simplifying an outline allows this many times the tolerance of the one before.
const TOLERANCE_GROWTH: f64 = 1.5;
const MAX_TRIES: u8 = 12;
/// Art with more corners than this is too intricate to try.
const MAX_EXACT_CORNERS: usize = 100 * MAX_CORNERS;
/// Sides of a line that are simplified at a time. The work can grow with the square of this.
const SIDES_AT_ONCE: usize = 256;
/// Pixels. A hairline would be too thin for the solver.
const MIN_LINE_WIDTH: f64 = 2.0;

keywords! {
    #[derive(Default)]
    pub(crate) enum Collision {
        #[default]
        Hull = "hull",
        Outline = "outline",
    }
}

/// What a prop collides with, in the prop's own pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Collider {
    /// Round the whole of it, clockwise.
    pub(crate) hull: Vec<Vec2>,
    /// `None` if it is the hull.
    pub(crate) outline: Option<Outline>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outline {
    /// Convex and clockwise. They don't overlap.
    pub parts: Vec<Vec<Vec2>>,
    /// Round its pieces and its holes.
    pub borders: Vec<Vec<Vec2>>,
}

impl Collider {
    /// The convex hull of the whole of it, clockwise.
    pub fn hull(&self) -> &[Vec2] {
        &self.hull
    }

    /// Convex, clockwise polygons that don't overlap. A prop whose `collision` is `hull` has one.
    pub fn parts(&self) -> &[Vec<Vec2>] {
        self.outline.as_ref().map_or(std::slice::from_ref(&self.hull), |outline| &outline.parts)
    }

    pub(crate) fn area(&self) -> f64 {
        self.parts().iter().map(|part| mass_moments(part).0).sum()
    }
}

/// A closed shape's area, or a bar with blunt ends for each stretch of a line.
fn polygons(shape: &Shape) -> Vec<Vec<Vec2>> {
    let Geometry::Line(path) = &shape.geometry else { return vec![shape.geometry.points().into_owned()] };
    let Some(stroke) = shape.outline else { return Vec::new() };
    let radius = stroke.width.max(MIN_LINE_WIDTH) / 2.0;
    let bar = |ends: &[Vec2]| {
        let along = (ends[1] - ends[0]).direction()?.degrees();
        let around = (0..8).map(|corner| Vec2::from_degrees(along + 45.0 * f64::from(corner)) * radius);
        convex_hull(around.flat_map(|offset| [ends[0] + offset, ends[1] + offset]).collect())
    };
    let pieces = (0..path.len() - 1)
        .step_by(SIDES_AT_ONCE)
        .map(|start| &path[start..path.len().min(start + SIDES_AT_ONCE + 1)]);
    pieces
        .flat_map(|piece| simplified(piece, TOLERANCE).windows(2).filter_map(bar).collect::<Vec<_>>())
        .collect()
}

/// What some shapes cover. `None` if that is too intricate.
pub(crate) fn solid_region(shapes: &[Shape]) -> Option<Region> {
    let solid: Vec<_> = shapes.iter().filter(|shape| shape.is_solid).flat_map(polygons).collect();
    Region::covered_by(&solid).filter(|region| region.corners() <= MAX_EXACT_CORNERS)
}

impl Prop {
    /// What it collides with in a run, or `None` if nothing solid has an area. If its `collision` is `outline` but
    /// the outline is too intricate, this is the hull.
    pub fn collider(&self) -> Option<Collider> {
        match (self.collision == Collision::Outline).then(|| self.outline()).flatten() {
            Some(outline) => {
                Some(Collider { hull: convex_hull(outline.parts.concat())?, outline: Some(outline) })
            }
            None => Some(Collider { hull: self.hull()?, outline: None }),
        }
    }

    fn outline(&self) -> Option<Outline> {
        let exact = solid_region(&self.shapes.iter().map(Shape::hollowed).collect::<Vec<_>>())?;
        // Small art is held to a finer tolerance, so that it keeps its form when a scene enlarges it.
        let finest = TOLERANCE.min(self.bounds()?.longest_side() / 400.0);
        let mut tries = (0..MAX_TRIES)
            .map(|step| exact.simplified(finest * libm::pow(TOLERANCE_GROWTH, f64::from(step))));
        let region = tries.find(|region| region.corners() <= MAX_CORNERS)?;
        let parts = region.convex_parts();
        (!parts.is_empty()).then(|| Outline { parts, borders: region.borders() })
    }
}
