//! Changing a shape in its own spellings and its own coordinates.

use serde_json::{Value, json};

use super::shape_keys::{ShapeKey, WrittenShape};
use super::{Geometry, Shape, read_shapes};
use crate::base::geometry::{Transform, Vec2, tidy};
use crate::json::{Edit, Element, Node};

/// Pixels. A point that is written and read again in a shape's own coordinates may be this far off.
const ROUNDING: f64 = 1e-9;

pub(super) struct ShapeWriter<'a, 'b> {
    edit: &'b mut Edit<'a>,
    shape: WrittenShape<'a>,
    /// As it will be once the edit is made.
    placement: Option<Transform>,
}

impl<'a, 'b> ShapeWriter<'a, 'b> {
    /// `None` if the entry is not an object.
    pub fn new(edit: &'b mut Edit<'a>, entry: Node<'a>) -> Option<Self> {
        let shape = WrittenShape::new(entry.as_object()?);
        Some(Self { edit, placement: shape.placement(), shape })
    }

    pub fn set(&mut self, key: ShapeKey, value: Value) {
        self.edit.set(self.shape.object, self.shape.spelling(key), value, &[]);
    }

    fn remove(&mut self, key: ShapeKey) {
        for member in self.shape.object.members().filter(|member| ShapeKey::of(member.key) == Some(key)) {
            self.edit.remove(self.shape.object.node, member.index);
        }
    }

    fn own_point(&self, point: Vec2) -> Vec2 {
        self.placement.map_or(point, |placement| placement.inverse().turn(point - placement.origin).tidy())
    }

    fn own_length(&self, length: f64) -> f64 {
        self.placement.map_or(length, |placement| tidy(length / placement.zoom()))
    }

    /// Leaves the text alone if it already stands for this point.
    fn replace_point(&mut self, node: Node<'a>, point: Vec2) {
        let now = self.placement.and_then(|placement| Some(placement.apply(node.as_point()?)));
        if now.is_none_or(|now| now.distance(point) > ROUNDING) {
            self.edit.replace_point(node, self.own_point(point));
        }
    }

    pub fn set_width(&mut self, pixels: f64) {
        self.set(ShapeKey::Width, json!(self.own_length(pixels)));
    }

    /// Follows a move of the whole prop, which takes its `position` along and makes it `geometry`.
    pub fn follow(&mut self, geometry: &Geometry, moved: impl Fn(Vec2) -> Vec2, scaled: impl Fn(f64) -> f64) {
        let is_circle = matches!(geometry, Geometry::Circle { .. });
        if !(is_circle && self.is_centered_on_position()) {
            self.move_position(moved);
        }
        self.set_geometry(geometry);
        // A circle that was given points still has a radius, which the game's editor may read.
        if !is_circle && let Some(radius) = self.shape.get(ShapeKey::Radius).and_then(Node::as_f64) {
            self.set(ShapeKey::Radius, json!(scaled(radius)));
        }
    }

    fn move_position(&mut self, moved: impl Fn(Vec2) -> Vec2) {
        if let (Some(node), Some(placement)) = (self.shape.get(ShapeKey::Position), &mut self.placement) {
            placement.origin = moved(placement.origin);
            self.edit.replace_point(node, placement.origin);
        }
    }

    /// Whether its `position` is all that says where it is.
    fn is_centered_on_position(&self) -> bool {
        let has = |key| self.shape.has(key);
        has(ShapeKey::Position) && !has(ShapeKey::Center) && !has(ShapeKey::Points)
    }

    /// A circle that is given points keeps its type, and is marked `reshaped`.
    pub fn set_geometry(&mut self, geometry: &Geometry) {
        let points = match *geometry {
            Geometry::Circle { center, radius } => return self.set_circle(center, radius),
            Geometry::Polygon(ref points) | Geometry::Line(ref points) => points,
        };
        let written = self.shape.get(ShapeKey::Points).and_then(Node::as_array);
        match written.filter(|written| written.len() == points.len()) {
            Some(written) => {
                for (node, point) in written.zip(points) {
                    self.replace_point(node, *point);
                }
            }
            None => {
                self.set(ShapeKey::Points, points.iter().map(|it| self.own_point(*it).to_json()).collect());
                self.set(ShapeKey::Reshaped, json!(true));
            }
        }
    }

    fn set_circle(&mut self, center: Vec2, radius: f64) {
        match self.shape.get(ShapeKey::Center) {
            Some(node) => self.replace_point(node, center),
            None if self.is_centered_on_position() => self.move_position(|_| center),
            None => self.edit.set_point(self.shape.object, "center", self.own_point(center), Vec2::ZERO),
        }
        self.set(ShapeKey::Radius, json!(self.own_length(radius)));
    }

    /// The new point is written as its first point is.
    pub fn insert_point(&mut self, index: usize, at: Vec2) {
        let Some(first) = self.first_point() else {
            return self.reshape(|points| points.insert(index, at));
        };
        let point = Element::new(first.point_like(self.own_point(at)));
        self.edit.change_list(self.shape.object, "points", |list| list.insert(index, point));
    }

    pub fn remove_point(&mut self, index: usize) {
        if self.first_point().is_none() {
            return self.reshape(|points| _ = points.remove(index));
        }
        self.edit.change_list(self.shape.object, "points", |list| drop(list.remove(index)));
    }

    fn first_point(&self) -> Option<Node<'a>> {
        self.shape.get(ShapeKey::Points)?.as_array()?.next()
    }

    /// For a circle that its scale makes a polygon, whose points are not written yet.
    fn reshape(&mut self, change: impl FnOnce(&mut Vec<Vec2>)) {
        let Some(shape) = read_shapes::shape(&self.shape) else { return };
        let mut points = shape.geometry.points().into_owned();
        change(&mut points);
        self.set_geometry(&Geometry::Polygon(points));
    }

    /// Writes what differs between what it reads as and what it is to be. New geometry is in the prop's coordinates.
    pub fn change(&mut self, old: &Shape, new: &Shape) {
        use ShapeKey::*;
        let mut keys = Vec::new();
        let is_redrawn = old.geometry != new.geometry;
        let loses_scale = is_redrawn && self.shape.has(Scale);
        if is_redrawn {
            keys.extend([Type, Points, Center, Radius, Reshaped, Position, Rotation, Scale]);
            self.placement = None;
        }
        if is_redrawn && self.shape.has(Closed) {
            self.set(Closed, json!(new.geometry.is_closed()));
        }
        if loses_scale || old.fill != new.fill || old.outline != new.outline {
            keys.extend([Fill, Outline, Width]);
        }
        if old.is_solid != new.is_solid {
            keys.push(Solid);
        }
        let wanted = new.to_json();
        for key in keys {
            match wanted.get(key.name()) {
                Some(width) if key == Width => self.set_width(width.as_f64().unwrap_or_default()),
                Some(value) => self.set(key, value.clone()),
                None => self.remove(key),
            }
        }
    }
}
