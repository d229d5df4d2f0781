//! Finding a free place in which a prop rests level, on an object or on the ground.

use super::context::ActionContext;
use crate::base::geometry::{
    Base, Rect, Transform, Vec2, bases, footprint, vec2, vertical_overlap, wrap_degrees,
};
use crate::model::rig::Facing;
use crate::model::scene::{EntityId, Object};
use crate::sim::figure::{Build, Held};
use crate::sim::physics::Shape;

/// Pixels between the places that are tried, and how many are tried to each side of the best.
const SPACING: f64 = 7.0;
const PLACES: i8 = 120;
/// In arm lengths: how far from its body a figure likes to set something down.
const AHEAD: f64 = 0.55;
/// Pixels that it keeps from other things, from the edge of a top if it can, and above the surface as it is let go.
const ELBOW_ROOM: f64 = 4.0;
const EDGE_MARGIN: f64 = 16.0;
const GAP: f64 = 0.2;
/// Pixels by which a surface may differ from a straight line under a prop.
const UNEVENNESS: f64 = 1.0;
/// Degrees: the steepest surface that a prop is put on, and the turn within which it counts as upright.
const STEEPEST: f64 = 18.0;
const UPRIGHT: f64 = 4.0;

/// What to find a place for.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub held: Held,
    /// `None` for the ground.
    pub surface: Option<EntityId>,
    /// The way that the figure will face, if that is known.
    pub facing: Option<Facing>,
    /// Places that could not be reached. None near to them is tried.
    pub given_up: &'a [Vec2],
}

impl Search<'_> {
    /// The one that is nearest to the figure.
    pub fn place(&self, cx: &ActionContext<'_, '_>) -> Option<Transform> {
        let prop = &cx.around.log.entities[self.held.prop];
        let body = &*cx.body;
        let from_x = body.whereabouts().x;
        let bounds = self.surface.map(|object| cx.bounds_of(object));
        let is_aside = |bounds: &Rect| !(bounds.min.x..bounds.max.x).contains(&from_x);
        let toward = bounds.filter(is_aside).map(|bounds| body.facing_for(bounds.center().x));
        let facing = self.facing.or(toward).unwrap_or(body.facing);
        let handedness = self.held.cradle.map_or(facing.sign(), |cradle| cradle.handedness);
        let base = self.base(prop, handedness)?;
        let half_width = (base.ends[1] - base.ends[0]) / 2.0;
        let mut best_x =
            from_x + facing.sign() * (AHEAD * body.figure.arm()).max(half_width + body.figure.head_radius);
        if let Some(bounds) = bounds {
            let play = (bounds.size().x / 2.0 - half_width - EDGE_MARGIN).max(0.0);
            best_x = best_x.clamp(bounds.center().x - play, bounds.center().x + play);
        }
        let is_given_up = |x: &f64| self.given_up.iter().any(|it| (it.x - x).abs() < body.figure.arm());
        let offsets = (0..=PLACES).flat_map(|steps| [steps, -steps]).skip(1);
        let places = offsets.map(|steps| best_x + facing.sign() * SPACING * f64::from(steps));
        places
            .filter(|x| !is_given_up(x))
            .filter_map(|x| self.resting_at(x, base, handedness, cx))
            .find(|placed| self.is_free(placed, cx))
    }

    /// As it is carried or drawn if it stands firmly so, and otherwise lying as flat as it can.
    fn base(&self, prop: &Object, handedness: f64) -> Option<Base> {
        let level_deg = self.held.cradle.map_or(0.0, |cradle| cradle.level_deg);
        let turn = |base: &Base| wrap_degrees(base.turn_deg - level_deg);
        let sides = bases(&prop.placed(&prop.turned(0.0, handedness)));
        let upright = sides.iter().find(|base| turn(base).abs() <= UPRIGHT && base.is_steady());
        // Of two sides that are as good, it takes the one that it falls forward onto.
        let cost = |base: &Base| {
            base.height - 0.01 * handedness * turn(base).clamp(-90.0, 90.0) + 0.01 * turn(base).abs()
        };
        upright.or_else(|| sides.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))).copied()
    }

    /// The prop with its origin over `x`, if the surface there bears all of its base.
    fn resting_at(
        &self,
        x: f64,
        base: Base,
        handedness: f64,
        cx: &ActionContext<'_, '_>,
    ) -> Option<Transform> {
        let middle = self.surface_at(x, cx)?;
        // A long prop may stick out over the edges of a small top.
        let reach = cx.body.figure.head_radius;
        let [left, right] = [base.ends[0].clamp(-reach, -2.0), base.ends[1].clamp(2.0, reach)];
        let left = self.surface_at(x + left, cx)?;
        let along = (self.surface_at(x + right, cx)? - left).direction()?;
        let is_even = along.cross(middle - left).abs() <= UNEVENNESS && along.degrees().abs() <= STEEPEST;
        let turned =
            cx.around.log.entities[self.held.prop].turned(base.turn_deg + along.degrees(), handedness);
        is_even.then(|| Transform { origin: middle - along.perpendicular() * (base.height + GAP), ..turned })
    }

    fn surface_at(&self, x: f64, cx: &ActionContext<'_, '_>) -> Option<Vec2> {
        let world = &*cx.around.world;
        let Some(object) = self.surface else {
            let rise = Build::of(&cx.body.figure).step_height;
            let above = vec2(x, cx.body.feet().y - rise);
            let ground = world
                .below(above, 2.0 * rise, |hit| hit.body.is_none() || cx.body.ground() == Some(hit.owner))?;
            let is_on_its_side = world.wall_between(cx.body.chest(), above).is_none();
            return (ground.distance > 0.0 && is_on_its_side).then(|| above + vec2(0.0, ground.distance));
        };
        let parts = cx.around.log.entities[object].placed_parts(&cx.around.props.transform(object, world));
        let above = vec2(x, cx.bounds_of(object).min.y - 1.0);
        let drops = parts.iter().filter_map(|part| Some(vertical_overlap(&footprint(above), part)?.start));
        Some(above + vec2(0.0, drops.reduce(f64::min)?))
    }

    /// Whether nothing else is there. A figure is in the way only on the ground.
    pub fn is_free(&self, placed: &Transform, cx: &ActionContext<'_, '_>) -> bool {
        let entities = cx.around.log.entities;
        let outline = entities[self.held.prop].placed(&Transform { origin: Vec2::ZERO, ..*placed });
        let bounds = Rect::around(outline.iter().map(|corner| placed.origin + *corner)).unwrap_or_default();
        let widened = outline.iter().flat_map(|it| [-ELBOW_ROOM, ELBOW_ROOM].map(|by| *it + vec2(by, 0.0)));
        let is_vacant =
            cx.around.world.is_vacant(&Shape::convex(widened.collect()), placed.origin - vec2(0.0, 2.0));
        let mut others = entities.ids().filter_map(|other| cx.others.body(other));
        is_vacant && (self.surface.is_some() || !others.any(|body| body.bounds().overlaps(bounds)))
    }
}
