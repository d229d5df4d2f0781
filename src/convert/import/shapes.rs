//! Layers as a prop's shapes.

use usvg::FillRule;

use super::flatten::{self, Contour, Detail};
use super::holes::Filler;
use super::layer::Layer;
use super::placement::Placement;
use super::unusable::Unusable;
use crate::document::limits;
use crate::geometry::{signed_area, snap, tidy};
use crate::prop::{Geometry, Shape, Stroke};

/// With `verbatim`, an outline keeps its points even where it crosses itself or repeats one.
pub(super) fn of(
    layers: &[Layer<'_>],
    placement: &Placement,
    tolerance: f64,
    verbatim: bool,
) -> Result<Vec<Shape>, Unusable> {
    let (mut shapes, mut filler, mut room) = (Vec::new(), Filler::new(placement.grid), limits::PROP_POINTS);
    let length = |pixels: f64| tidy(snap(pixels, placement.grid)).max(placement.grid);
    for layer in layers {
        let placed = placement.transform.after(&layer.placed);
        let fill = layer.fill.map(|(color, _)| color);
        let outline = layer
            .outline
            .map(|outline| Stroke { width: length(outline.width * placement.transform.zoom()), ..outline });
        let shape = |geometry, fill, outline| Shape { geometry, fill, outline, is_solid: layer.is_solid };
        let before = shapes.len();
        if let Some((center, radius)) = flatten::circle(&layer.path, &placed) {
            let circle = Geometry::Circle { center: center.snapped(placement.grid), radius: length(radius) };
            shapes.push(shape(circle, fill, outline));
        } else {
            let mut contours = flatten::contours(&layer.path, &placed, Detail::Within(tolerance), room)
                .ok_or_else(Unusable::too_many_points)?;
            contours.iter_mut().for_each(|contour| contour.settle(placement.grid, verbatim));
            let polygons = match (layer.fill, &contours[..]) {
                (None, _) => Vec::new(),
                (Some((_, FillRule::NonZero)), [only]) if verbatim && only.points.len() > 2 => {
                    vec![only.points.clone()]
                }
                (Some((_, rule)), _) => filler.polygons(&contours, rule)?,
            };
            let same_area = |a: &[_], b: &[_]| (signed_area(a).abs() - signed_area(b).abs()).abs() < 1e-6;
            match (&contours[..], &polygons[..]) {
                // What fills just as it is drawn stays one shape, with its own points.
                ([only], [polygon])
                    if (only.is_closed || outline.is_none())
                        && polygon.len() <= only.points.len()
                        && same_area(polygon, &only.points) =>
                {
                    shapes.push(shape(Geometry::Polygon(only.points.clone()), fill, outline));
                }
                // Otherwise the outline is drawn apart, or it would run along the slits to the holes.
                _ => {
                    shapes.extend(
                        polygons.into_iter().map(|polygon| shape(Geometry::Polygon(polygon), fill, None)),
                    );
                    let outlined = contours.into_iter().filter(|_| outline.is_some() || fill.is_none());
                    shapes.extend(
                        outlined.map(|contour| shape(contour.into_outline(fill.is_some()), None, outline)),
                    );
                }
            }
        }
        let added = shapes[before..].iter().map(|shape| {
            if let Geometry::Polygon(points) | Geometry::Line(points) = &shape.geometry {
                points.len()
            } else {
                1
            }
        });
        room = room.checked_sub(added.sum()).ok_or_else(Unusable::too_many_points)?;
    }
    Ok(shapes)
}

impl Contour {
    fn settle(&mut self, grid: f64, verbatim: bool) {
        self.points.iter_mut().for_each(|point| *point = point.snapped(grid));
        if !verbatim {
            self.points.dedup();
            if self.is_closed && self.points.len() > 1 && self.points.first() == self.points.last() {
                self.points.pop();
            }
        }
    }

    /// A closed outline is a polygon, for the hull's sake, unless a fill already sees to that. A line may
    /// cross itself freely.
    fn into_outline(mut self, is_filled: bool) -> Geometry {
        if self.is_closed && self.points.len() > 2 && !is_filled {
            return Geometry::Polygon(self.points);
        }
        if self.is_closed || self.points.len() == 1 {
            self.points.push(self.points[0]);
        }
        Geometry::Line(self.points)
    }
}
