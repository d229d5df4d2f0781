//! Layers as a prop's shapes.

use usvg::FillRule;

use super::flatten::{self, Contour, Detail};
use super::holes::Filler;
use super::layer::Layer;
use super::placement::Placement;
use super::unusable::Unusable;
use crate::base::geometry::{SelfCrossing, Vec2, signed_area, snap, tidy};
use crate::json::limits;
use crate::model::prop::{Geometry, Shape, Stroke};

/// Square pixels. Areas that differ by less are the same.
const SAME_AREA: f64 = 1e-6;

/// What may be done to the points of an outline.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outlines {
    /// It keeps them all, even where it repeats one, unless it crosses itself.
    Verbatim,
    Cleaned,
}

/// Those of each layer.
pub(super) fn of(
    layers: &[Layer<'_>],
    placement: &Placement,
    tolerance: f64,
    outlines: Outlines,
) -> Result<Vec<Vec<Shape>>, Unusable> {
    let mut converter = Converter {
        placement,
        tolerance,
        outlines,
        filler: Filler::new(placement.grid),
        trial_filler: Filler::new(placement.grid),
        points_left: limits::PROP_POINTS,
    };
    let mut shapes = Vec::new();
    for layer in layers {
        let added = converter.shapes(layer)?;
        converter.count_points(&added)?;
        shapes.push(added);
    }
    Ok(shapes)
}

struct Converter<'a> {
    placement: &'a Placement,
    tolerance: f64,
    outlines: Outlines,
    filler: Filler,
    /// For [`Self::is_simple`]. It has a budget of its own, so that no art is refused for that work.
    trial_filler: Filler,
    /// How many more the prop may have.
    points_left: usize,
}

impl Converter<'_> {
    fn shapes(&mut self, layer: &Layer<'_>) -> Result<Vec<Shape>, Unusable> {
        let Placement { transform, grid } = *self.placement;
        let length = |pixels: f64| tidy(snap(pixels, grid)).max(grid);
        let placed = transform.after(&layer.placed);
        let fill = layer.fill.map(|(color, _)| color);
        let outline = layer
            .outline
            .map(|outline| Stroke { width: length(outline.width * transform.zoom()), ..outline });
        let shape = |geometry, fill, outline| Shape { geometry, fill, outline, is_solid: layer.is_solid };
        if let Some((center, radius)) = flatten::circle(&layer.path, &placed) {
            let circle = Geometry::Circle { center: center.snapped(grid), radius: length(radius) };
            return Ok(vec![shape(circle, fill, outline)]);
        }

        let mut contours =
            flatten::contours(&layer.path, &placed, Detail::Within(self.tolerance), self.points_left)
                .ok_or_else(Unusable::too_many_points)?;
        for contour in &mut contours {
            self.snap_to_grid(contour);
        }
        let polygons = match layer.fill {
            Some((_, rule)) => self.filled(&contours, rule)?,
            None => Vec::new(),
        };
        // What fills just as it is drawn stays one shape, with its own points.
        if let [only] = &contours[..]
            && (only.is_closed || outline.is_none())
            && fills_as_drawn(only, &polygons)
            && !SelfCrossing::of(&only.points).is_found()
        {
            return Ok(vec![shape(Geometry::Polygon(only.points.clone()), fill, outline)]);
        }

        // Otherwise the outline is drawn apart, or it would run along the slits to the holes.
        let mut shapes: Vec<_> =
            polygons.into_iter().map(|polygon| shape(Geometry::Polygon(polygon), fill, None)).collect();
        if outline.is_some() || fill.is_none() {
            for contour in contours {
                // A closed outline is a polygon, so that it is part of the hull, unless its fill already is.
                let is_polygon = contour.is_closed && contour.points.len() > 2 && fill.is_none();
                if is_polygon && self.is_simple(&contour) {
                    shapes.push(shape(Geometry::Polygon(contour.points), None, outline));
                    continue;
                }
                // No polygon may cross itself, so unpainted ones stand in for it in the hull.
                if is_polygon {
                    let inside = self.filler.polygons(std::slice::from_ref(&contour), FillRule::NonZero)?;
                    shapes.extend(inside.into_iter().map(|it| shape(Geometry::Polygon(it), None, None)));
                }
                shapes.push(shape(line(contour), None, outline));
            }
        }
        Ok(shapes)
    }

    fn snap_to_grid(&self, contour: &mut Contour) {
        let points = &mut contour.points;
        for point in points.iter_mut() {
            *point = point.snapped(self.placement.grid);
        }
        if self.outlines == Outlines::Cleaned {
            points.dedup();
            if contour.is_closed && points.len() > 1 && points.first() == points.last() {
                points.pop();
            }
        }
    }

    fn filled(&mut self, contours: &[Contour], rule: FillRule) -> Result<Vec<Vec<Vec2>>, Unusable> {
        let may_keep = self.outlines == Outlines::Verbatim && rule == FillRule::NonZero;
        match contours {
            [only] if may_keep && only.points.len() > 2 && self.is_simple(only) => {
                Ok(vec![only.points.clone()])
            }
            _ => self.filler.polygons(contours, rule),
        }
    }

    /// Whether a contour doesn't cross itself. One that is too intricate to search is filled, to see if that
    /// changes it.
    fn is_simple(&mut self, contour: &Contour) -> bool {
        match SelfCrossing::of(&contour.points) {
            SelfCrossing::Nowhere => true,
            SelfCrossing::At(_) => false,
            SelfCrossing::Unknown => {
                match self.trial_filler.polygons(std::slice::from_ref(contour), FillRule::NonZero) {
                    Ok(polygons) => fills_as_drawn(contour, &polygons),
                    // It can't be untangled either, so it stays as it is, and the import warns that it is unchecked.
                    Err(_) => true,
                }
            }
        }
    }

    fn count_points(&mut self, shapes: &[Shape]) -> Result<(), Unusable> {
        let points = shapes.iter().map(|shape| match &shape.geometry {
            Geometry::Polygon(points) | Geometry::Line(points) => points.len(),
            Geometry::Circle { .. } => 1,
        });
        self.points_left =
            self.points_left.checked_sub(points.sum()).ok_or_else(Unusable::too_many_points)?;
        Ok(())
    }
}

/// Whether filling a contour has given one polygon, with the same area and no more corners.
fn fills_as_drawn(contour: &Contour, polygons: &[Vec<Vec2>]) -> bool {
    let [polygon] = polygons else { return false };
    polygon.len() <= contour.points.len()
        && (signed_area(polygon).abs() - signed_area(&contour.points).abs()).abs() < SAME_AREA
}

/// A line through a contour's points, and back to the first if it is closed or has no other.
fn line(Contour { mut points, is_closed }: Contour) -> Geometry {
    if is_closed || points.len() == 1 {
        points.push(points[0]);
    }
    Geometry::Line(points)
}
