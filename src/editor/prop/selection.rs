//! Selecting several shapes or the whole prop, and changing them as one.

use super::shapes::PRECISION;
use super::{Mode, PropEditor};
use crate::base::geometry::{Rect, Transform, Vec2, snap, tidy, vec2};
use crate::editor::{Editor, Outcome, refuse};
use crate::model::prop::edit_art::{self, ArtChange};
use crate::model::prop::{Geometry, transform};

/// A zoom within this of 1 is a pure turn or mirror, with rounding error.
const ZOOM_TOLERANCE: f64 = 1e-12;

impl PropEditor {
    /// What a change acts on: in Arrange the ticked shapes, if there are any, and else the current one.
    pub fn selection(&self) -> Vec<usize> {
        if self.mode == Mode::Arrange && !self.ticked.is_empty() {
            self.ticked.iter().copied().collect()
        } else {
            self.shape.into_iter().collect()
        }
    }

    /// Whether every shape is ticked, so that the anchors go with them.
    pub fn is_whole_prop_ticked(&self) -> bool {
        self.mode == Mode::Arrange && !self.ticked.is_empty() && self.ticked.len() == self.prop.shapes.len()
    }

    pub fn selection_bounds(&self) -> Option<Rect> {
        self.selection().into_iter().map(|shape| self.bounds_of(shape)).reduce(Rect::union)
    }

    fn bounds_of(&self, shape: usize) -> Rect {
        self.prop.shapes[shape].geometry.bounds(&Transform::IDENTITY)
    }

    pub fn select_only(&mut self, shape: Option<usize>) {
        self.shape = shape;
        self.vertex = 0;
        self.ticked.clear();
    }

    /// Makes a shape the current one, and leaves the ticks. Another shape may have fewer points, so it starts at its first.
    pub fn set_current_shape(&mut self, shape: Option<usize>) {
        if shape != self.shape {
            self.shape = shape;
            self.vertex = 0;
        }
    }

    pub fn toggle_tick(&mut self, shape: usize) {
        self.set_current_shape(Some(shape));
        let was_ticked = self.ticked.remove(&shape);
        if !was_ticked {
            self.ticked.insert(shape);
        }
    }

    /// Ticks the whole prop or, if it is ticked, nothing.
    pub fn toggle_all_ticks(&mut self) {
        let count = if self.is_whole_prop_ticked() { 0 } else { self.prop.shapes.len() };
        self.tick(0..count);
    }

    /// Ticks the shapes that lie wholly in a box, and no others.
    pub fn tick_within(&mut self, area: Rect) {
        let is_inside = |shape: &usize| area.union(self.bounds_of(*shape)) == area;
        let inside: Vec<_> = (0..self.prop.shapes.len()).filter(is_inside).collect();
        self.shape = None;
        self.tick(inside);
    }

    fn tick(&mut self, shapes: impl IntoIterator<Item = usize>) {
        self.ticked = shapes.into_iter().collect();
        self.shape = self.shape.or(self.ticked.last().copied());
        self.vertex = 0;
    }

    /// The selected shapes' places in the file.
    fn entries(&self) -> Outcome<Vec<usize>> {
        let entries: Vec<_> =
            self.selection().into_iter().map(|shape| self.read.shape_entries[shape]).collect();
        if entries.is_empty() { refuse("no shape is selected") } else { Ok(entries) }
    }

    /// Makes the same change to each selected shape, given its place in the file.
    pub(super) fn change_each(&mut self, change: impl Fn(usize) -> ArtChange<'static>) -> Outcome {
        let changes: Vec<_> = self.entries()?.into_iter().map(change).collect();
        self.apply(&edit_art::change(self.file.document(), &changes))
    }

    /// The copies are selected afterwards.
    pub fn duplicate_selection(&mut self) -> Outcome {
        let originals = self.selection();
        let were_ticked = !self.ticked.is_empty();
        self.change_art(&ArtChange::Duplicate(&self.entries()?))?;
        let first = originals.last().map_or(0, |last| last + 1);
        self.select_only(Some(first));
        if were_ticked {
            self.tick(first..first + originals.len());
        }
        Ok(())
    }

    pub(super) fn delete_selection(&mut self) -> Outcome {
        self.change_art(&ArtChange::Remove(&self.entries()?))
    }

    pub(super) fn shift_selection(&mut self, by: Vec2) -> Outcome {
        self.map_selection(&Transform { origin: by, ..Transform::IDENTITY }, Vec2::tidy)
    }

    /// Turns and scales the selection about its centre.
    pub fn transform_selection(&mut self, degrees: f64, factor: f64) -> Outcome {
        let turn = self.about_center(Transform::new(Vec2::ZERO, degrees, vec2(factor, factor)));
        self.map_selection(&turn, |point| point.snapped(PRECISION))
    }

    /// `signs` is -1 on the axis that is reversed, and 1 on the other.
    pub fn mirror_selection(&mut self, signs: Vec2) -> Outcome {
        self.map_selection(&self.about_center(Transform::new(Vec2::ZERO, 0.0, signs)), Vec2::tidy)
    }

    fn about_center(&self, basis: Transform) -> Transform {
        let center = self.selection_bounds().unwrap_or_default().center();
        Transform { origin: center - basis.turn(center), ..basis }
    }

    fn map_selection(&mut self, transform: &Transform, round: fn(Vec2) -> Vec2) -> Outcome {
        if self.is_whole_prop_ticked() {
            return match transform::patch(self.file.document(), &self.read, transform) {
                Ok(patch) => self.apply(&patch),
                Err(refusal) => refuse(refusal.to_string()),
            };
        }
        let place = |point: &Vec2| round(transform.apply(*point));
        let is_scaled = (transform.zoom() - 1.0).abs() > ZOOM_TOLERANCE;
        let moved = |shape: usize| match &self.prop.shapes[shape].geometry {
            Geometry::Polygon(points) => Geometry::Polygon(points.iter().map(place).collect()),
            Geometry::Line(points) => Geometry::Line(points.iter().map(place).collect()),
            Geometry::Circle { center, radius } => {
                let scaled = tidy(snap(radius * transform.zoom(), PRECISION)).max(PRECISION);
                Geometry::Circle { center: place(center), radius: if is_scaled { scaled } else { *radius } }
            }
        };
        let pairs = self.entries()?.into_iter().zip(self.selection());
        let changes: Vec<_> = pairs.map(|(entry, shape)| ArtChange::Geometry(entry, moved(shape))).collect();
        self.apply(&edit_art::change(self.file.document(), &changes))
    }
}
