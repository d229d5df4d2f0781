//! What a throw or an aim is for, and where that will be.

use super::context::ActionContext;
use crate::base::geometry::{Vec2, vec2};
use crate::model::scene::time::TICK;
use crate::model::scene::{EntityId, ObjectRef, Part};
use crate::sim::figure::{Quarry, RESTING_SPEED};
use crate::sim::hash::{HashState, StateHasher};

/// Rounds of guessing where a moving thing is met. Each is several times nearer than the last.
const LEADING_ROUNDS: u8 = 5;
/// Seconds. Nothing is led by more.
const LONGEST_LEAD: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Place(Vec2),
    Object(Quarry),
}

impl HashState for Mark {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::Place(place) => hasher.add("place").add(place),
            Self::Object(quarry) => hasher.add("object").add(quarry),
        };
    }
}

impl Mark {
    /// An action has either a place or an object.
    pub fn new(place: Option<Vec2>, object: Option<&ObjectRef>, part: Option<Part>) -> Self {
        match object {
            Some(object) => Self::Object(Quarry { object: object.index, part: part.unwrap_or_default() }),
            None => Self::Place(place.unwrap_or_default()),
        }
    }

    pub fn quarry(self) -> Option<Quarry> {
        if let Self::Object(quarry) = self { Some(quarry) } else { None }
    }

    pub fn object(self) -> Option<EntityId> {
        self.quarry().map(|quarry| quarry.object)
    }

    /// Whether it is the figure that acts, or the prop in its hand.
    pub fn is_own(self, cx: &ActionContext<'_, '_>) -> bool {
        self.object()
            .is_some_and(|it| it == cx.body.object || cx.body.held().is_some_and(|held| held.prop == it))
    }

    /// Where it will be in some time.
    pub fn place(self, seconds: f64, cx: &ActionContext<'_, '_>) -> Vec2 {
        let Quarry { object, part } = match self {
            Self::Place(place) => return place,
            Self::Object(quarry) => quarry,
        };
        if let Some(body) = cx.others.body(object) {
            return body.place_of(part) + vec2(body.way_ahead(seconds), 0.0);
        }
        let bounds = cx.bounds_of(object);
        let lower = match part {
            Part::Head => -0.3,
            Part::Chest => 0.0,
            Part::Legs => 0.3,
        };
        bounds.center() + vec2(0.0, lower * bounds.size().y) + way_of_prop(object, seconds, cx)
    }

    /// Where it is met by something that takes `seconds_to` a place.
    pub fn led(self, seconds_to: impl Fn(Vec2) -> f64, cx: &ActionContext<'_, '_>) -> Vec2 {
        let nearer = |place, _| self.place(seconds_to(place).min(LONGEST_LEAD), cx);
        (0..LEADING_ROUNDS).fold(self.place(0.0, cx), nearer)
    }
}

/// How far a prop goes in some time: with the figure that holds it, along the ground, or through the air.
fn way_of_prop(prop: EntityId, seconds: f64, cx: &ActionContext<'_, '_>) -> Vec2 {
    let props = &*cx.around.props;
    let world = &*cx.around.world;
    if let Some(holder) = props.holder(prop) {
        return vec2(cx.others.body(holder).map_or(0.0, |body| body.way_ahead(seconds)), 0.0);
    }
    let velocity = props.velocity(prop, world);
    if velocity.y.abs() < RESTING_SPEED {
        return velocity * seconds;
    }
    let last = props.way_ahead(prop, world).take((seconds / TICK).round() as usize + 1).last();
    last.map_or(Vec2::ZERO, |(placed, _)| placed.origin - props.transform(prop, world).origin)
}
