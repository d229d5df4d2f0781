//! What rests on what.

use super::Run;
use crate::base::geometry::{footprint, vertical_overlap};
use crate::model::scene::{EntityId, ObjectRole, Posture};

/// Pixels that an object may be above a surface or sunk into it, and still be on it.
const SLACK: f64 = 6.0;

impl Run {
    /// Whether an object lies, stands or sits right on another. One that is carried is on nothing.
    pub(crate) fn rests_on(&self, object: EntityId, surface: EntityId) -> bool {
        if object == surface || self.is_carried(object) || self.is_carried(surface) || self.is_hidden(surface)
        {
            return false;
        }
        let parts = match self.actor(object).map(|actor| &actor.body) {
            Some(body) if body.support().is_some() => return body.support() == Some(surface),
            Some(_) if self.entities[surface].fixing().is_passable => return false,
            Some(body) if body.posture() == Posture::Ragdoll => vec![body.bounds().corners().into()],
            Some(body) => vec![footprint(body.feet())],
            None => self.entities[object].placed_parts(&self.transform(object)),
        };
        let solids = self.entities[surface].placed_parts(&self.transform(surface));
        let pairs = parts.iter().flat_map(|part| solids.iter().map(move |solid| (part, solid)));
        pairs.filter_map(|(part, solid)| vertical_overlap(part, solid)).any(|drop| drop.start.abs() <= SLACK)
    }

    /// The first prop or terrain that an object rests on.
    pub(crate) fn surface_under(&self, object: EntityId) -> Option<EntityId> {
        let mut solids = self
            .entities
            .ids()
            .filter(|id| matches!(self.entities[*id].role(), ObjectRole::Prop | ObjectRole::Terrain));
        solids.find(|surface| self.rests_on(object, *surface))
    }
}
