//! A prop in flight meets figures as they are posed, and the props in their hands. It bounces off them.

use super::blow::{KNOCKDOWN, Shove, moments};
use super::targets::Targets;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::model::scene::EntityId;
use crate::sim::figure::Surroundings;

/// The share of its speed that it keeps: off a figure, and along it.
const REBOUND: f64 = 0.16;
const GLANCE: f64 = 0.35;
/// A mass times pixels a second.
const KNOCKDOWN_MOMENTUM: f64 = 150.0;
/// Degrees a second that it tumbles at afterwards.
const TUMBLE: f64 = 300.0;

pub(super) struct Encounter {
    /// A figure, or a prop that one holds.
    pub object: EntityId,
    pub figure: EntityId,
    pub point: Vec2,
    /// The prop at that moment.
    pub placed: Transform,
}

/// The first thing that a prop meets between two places. It passes the figures that are `spared`.
pub(super) fn encounter(
    prop: EntityId,
    [from, to]: [&Transform; 2],
    targets: &Targets<'_>,
    spared: &[EntityId],
    around: &Surroundings<'_>,
) -> Option<Encounter> {
    if targets.is_empty() {
        return None;
    }
    moments(from.origin.distance(to.origin)).find_map(|share| {
        let placed = Transform { origin: from.origin.lerp(to.origin, share), ..*to };
        let (object, point) = targets.touching(&around.log.entities[prop].placed(&placed), spared)?;
        Some(Encounter { object, figure: targets.holder_of(object).unwrap_or(object), point, placed })
    })
}

impl Encounter {
    pub fn bounce(&self, prop: EntityId, around: &mut Surroundings<'_>) {
        let Surroundings { props, world, log, .. } = around;
        let velocity = props.velocity(prop, world);
        let middle = log.entities[prop].bounds_at(&self.placed).center();
        // However it was turned, it comes back off what it met.
        let back = (-velocity).direction().unwrap_or_default();
        let normal =
            (back + (middle - self.point).direction().unwrap_or_default() * 0.5).direction().unwrap_or(back);
        let inward = normal * velocity.dot(normal);
        props.shift(prop, self.placed.origin, world);
        props.launch(
            prop,
            (velocity - inward) * GLANCE - inward * REBOUND,
            TUMBLE.copysign(-velocity.x),
            world,
        );
    }
}

/// Turns a projectile that has an impact anchor so that this leads.
pub(super) fn point_forward(prop: EntityId, around: &mut Surroundings<'_>) {
    let object = &around.log.entities[prop];
    if object.entrance().fired_from.is_none() {
        return;
    }
    let Some(body) = around.props.body(prop) else {
        return;
    };
    if let Some(point_deg) = object.point_deg() {
        around.world.turn_to(body, Vec2::from_degrees(around.world.velocity(body).degrees() - point_deg));
    }
}

/// A projectile pushes the figure that it wounds, and knocks it down if it has the momentum. A thrown prop does neither.
pub(super) fn shove(prop: EntityId, wound: Shove, around: &Surroundings<'_>) -> Shove {
    let object = &around.log.entities[prop];
    if object.entrance().fired_from.is_none() {
        return wound;
    }
    let momentum = around.props.velocity(prop, around.world) * object.mass();
    let share = momentum.length() / KNOCKDOWN_MOMENTUM;
    let push =
        vec2(KNOCKDOWN.x.copysign(momentum.x), KNOCKDOWN.y) * if share < 1.0 { share / 3.0 } else { 0.8 };
    Shove { velocity: Some(push), knocks_down: share >= 1.0, ..wound }
}
