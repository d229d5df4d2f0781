//! Where a figure can sit or lie on an object.

use super::object::Object;
use super::seat::{Seat, feet_ahead};
use super::vocabulary::Stance;
use crate::base::geometry::{Rect, Transform, Vec2, footprint, vec2, vertical_overlap};
use crate::model::prop::Role;
use crate::model::rig::{Facing, Figure};

/// How the ID of a `mount` anchor starts, if it is a seat.
const SEAT_PREFIX: &str = "seat";
/// In leg lengths: how far from the edge of a top the hip is.
const INSET: f64 = 0.16;

impl Object {
    /// Its `seat` anchors, or else each end of its top. `floor_y` is the height that the figure stands at.
    pub fn seats(&self, placed: &Transform, figure: &Figure, stance: Stance, floor_y: f64) -> Vec<Seat> {
        let Some(bounds) = Rect::around(self.placed(placed)) else { return Vec::new() };
        let parts = self.placed_parts(placed);
        let top_at = |x: f64| {
            let above = vec2(x, bounds.min.y - 1.0);
            let drops =
                parts.iter().filter_map(|part| Some(vertical_overlap(&footprint(above), part)?.start));
            Some(above + vec2(0.0, drops.reduce(f64::min)?))
        };
        let seat = |surface: Vec2, facing: Facing| {
            let mut stand_x = surface.x + facing.sign() * feet_ahead(figure, floor_y - surface.y);
            let edge_x = bounds.center().x + facing.sign() * bounds.size().x / 2.0;
            if !self.fixing().is_passable {
                let clear_x = edge_x + facing.sign() * (figure.head_radius + 4.0);
                stand_x = if facing == Facing::Left { stand_x.min(clear_x) } else { stand_x.max(clear_x) };
            }
            // It lies in the middle, or on something long, with its feet at the edge.
            let upper_body = figure.height() - figure.leg();
            let from_edge = (bounds.size().x + figure.leg() - upper_body) / 2.0;
            let from_edge = if self.fixing().is_passable { from_edge } else { from_edge.min(figure.leg()) };
            let lying_at = top_at(edge_x - facing.sign() * from_edge).unwrap_or(surface);
            Seat { surface, lying_at, facing, stand_x }
        };
        let anchors = self.prop().into_iter().flat_map(|prop| &prop.anchors);
        let marked =
            anchors.filter(|anchor| anchor.role == Role::Mount && anchor.id.starts_with(SEAT_PREFIX));
        let marked: Vec<_> =
            marked.map(|it| seat(placed.apply(it.position), Facing::along(it.heading(placed).x))).collect();
        if stance == Stance::Lying && self.fixing().is_passable {
            // Its head goes to the left end of the art, where a bed has its pillow.
            let facing = Facing::along(placed.x_axis.x);
            let middle = top_at(bounds.center().x).map(|surface| seat(surface, facing).lying_at);
            return Vec::from_iter(middle.map(|surface| seat(surface, facing)));
        }
        if !marked.is_empty() {
            return marked;
        }
        let inset = if self.fixing().is_passable { 2.0 * INSET } else { INSET } * figure.leg();
        let end = |facing: Facing| {
            let x = bounds.center().x + facing.sign() * (bounds.size().x / 2.0 - inset).max(0.0);
            Some(seat(top_at(x)?, facing))
        };
        [Facing::Right, Facing::Left].into_iter().filter_map(end).collect()
    }
}
