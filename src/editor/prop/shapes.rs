//! Adding, ordering and reshaping one shape.

use super::PropEditor;
use crate::base::geometry::Vec2;
use crate::editor::{Editor, Outcome, cycled, refuse};
use crate::model::prop::edit_art::{self, ArtChange};
use crate::model::prop::{Geometry, Shape};

/// Turned and scaled points are kept to a thousandth of a pixel.
pub(super) const PRECISION: f64 = 0.001;

impl PropEditor {
    pub fn selected_shape(&self) -> Option<&Shape> {
        self.prop.shapes.get(self.shape?)
    }

    /// The selected shape's points. A circle offers the ones that reshaping would give it.
    pub fn vertices(&self) -> Vec<Vec2> {
        self.selected_shape().map(|shape| shape.geometry.points().into_owned()).unwrap_or_default()
    }

    /// The frontmost shape within `reach` of a point.
    pub fn shape_at(&self, point: Vec2, reach: f64) -> Option<usize> {
        let within = |reach| self.prop.shapes.iter().rposition(|shape| shape.distance(point) <= reach);
        within(0.0).or_else(|| within(reach))
    }

    pub fn cycle_shape(&mut self, by: isize) {
        let count = self.prop.shapes.len();
        self.shape = (count > 0).then(|| cycled(self.shape, by, count));
        self.vertex = 0;
    }

    /// The selected shape's place in the file, and its geometry.
    pub(super) fn target(&self) -> Outcome<(usize, Geometry)> {
        match self.shape {
            Some(index) => Ok((self.read.shape_entries[index], self.prop.shapes[index].geometry.clone())),
            None => refuse("no shape is selected"),
        }
    }

    pub fn change_art(&mut self, change: &ArtChange<'_>) -> Outcome {
        self.apply(&edit_art::change(self.file.document(), std::slice::from_ref(change)))
    }

    /// Adds a polygon, circle or line about a point, in front of the others.
    pub fn add_shape(&mut self, geometry: Geometry) -> Outcome {
        self.change_art(&ArtChange::Add(geometry))?;
        self.shape = self.prop.shapes.len().checked_sub(1);
        self.vertex = 0;
        Ok(())
    }

    /// Swaps the selected shape with the one in front of it (+1) or behind it (-1).
    pub fn reorder_shape(&mut self, by: isize) -> Outcome {
        if self.selection().len() > 1 {
            return refuse("shapes change their order one at a time");
        }
        self.set_current_shape(self.selection().pop());
        let (entry, _) = self.target()?;
        let neighbour = self.shape.and_then(|index| index.checked_add_signed(by));
        let Some(other) = neighbour.filter(|other| *other < self.prop.shapes.len()) else {
            return refuse(if by > 0 { "it is already in front" } else { "it is already at the back" });
        };
        self.change_art(&ArtChange::Swap(entry, self.read.shape_entries[other]))?;
        self.select_only(Some(other));
        Ok(())
    }

    /// Writes the selected shape's points after `change`. This is what turns a circle into points.
    fn rewrite_points(&mut self, change: impl FnOnce(&mut Vec<Vec2>)) -> Outcome {
        let (entry, geometry) = self.target()?;
        let mut points = self.vertices();
        if matches!(geometry, Geometry::Circle { .. }) {
            for point in &mut points {
                *point = point.snapped(PRECISION);
            }
        }
        change(&mut points);
        self.change_art(&ArtChange::Geometry(entry, Geometry::Line(points)))
    }

    pub(super) fn move_vertex(&mut self, to: Vec2) -> Outcome {
        let index = self.vertex;
        self.rewrite_points(|points| points[index] = to)
    }

    /// Adds a vertex halfway to the next one. At the end of a line, it extends the line.
    pub fn insert_vertex(&mut self) -> Outcome {
        let (shape, geometry) = self.target()?;
        let points = self.vertices();
        let index = self.vertex + 1;
        let selected = points[self.vertex];
        let at = match points.get(index) {
            Some(next) => selected.lerp(*next, 0.5),
            None if geometry.is_closed() => selected.lerp(points[0], 0.5),
            None => points[self.vertex - 1].lerp(selected, 1.5),
        };
        match geometry {
            Geometry::Circle { .. } => {
                self.rewrite_points(|points| points.insert(index, at.snapped(PRECISION)))?
            }
            _ => self.change_art(&ArtChange::InsertPoint { shape, index, at: at.tidy() })?,
        }
        self.vertex = index;
        Ok(())
    }

    pub(super) fn delete_vertex(&mut self) -> Outcome {
        let index = self.vertex;
        match self.target()? {
            (_, Geometry::Circle { .. }) => self.rewrite_points(|points| _ = points.remove(index)),
            (_, Geometry::Polygon(points)) if points.len() <= 3 => {
                refuse("a polygon needs three points; delete the shape in Arrange")
            }
            (_, Geometry::Line(points)) if points.len() <= 2 => {
                refuse("a line needs two points; delete the shape in Arrange")
            }
            (shape, _) => self.change_art(&ArtChange::RemovePoint { shape, index }),
        }
    }
}
