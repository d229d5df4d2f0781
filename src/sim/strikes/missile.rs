//! A prop in flight meets figures as they are posed, and the props in their hands. It bounces off them.

use super::blow::moments;
use super::targets::Targets;
use crate::base::geometry::{Rect, Transform, Vec2};
use crate::model::scene::EntityId;
use crate::sim::figure::Surroundings;

/// The share of its speed that it keeps: off a figure, and along it.
const REBOUND: f64 = 0.16;
const GLANCE: f64 = 0.35;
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
        let middle = Rect::around(log.entities[prop].placed(&self.placed)).unwrap_or_default().center();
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
