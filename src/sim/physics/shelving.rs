//! What rests on passable furniture is behind the figures too, so nobody walks into a mug on a desk.

use std::collections::BTreeMap;

use super::layers::{PROP, SHELVED, is_in, prop_groups};
use super::world::{BodyId, World};
use crate::model::scene::{ByEntity, EntityId, Object, ObjectRole};

/// Pixels a second. A prop that is faster has been knocked off its place, or is only flying by.
const FASTEST_ON_A_SHELF: f64 = 200.0;

impl World {
    /// Brings that up to date. `loose` has the body of each prop that is neither carried, fixed nor passable.
    pub fn follow_shelves(&mut self, entities: &ByEntity<Object>, loose: &BTreeMap<EntityId, BodyId>) {
        let mut neighbours = BTreeMap::<_, Vec<_>>::new();
        self.touching(|a, b| {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        });
        let touched = |prop: EntityId| neighbours.get(&prop).into_iter().flatten().copied();
        let may_be_shelved = |prop: EntityId, world: &Self| {
            let is_grounded = touched(prop).any(|other| entities[other].role() == ObjectRole::Terrain);
            !is_grounded && world.velocity(loose[&prop]).length() < FASTEST_ON_A_SHELF
        };
        let mut bearers: Vec<_> = entities.ids().filter(|id| entities[*id].fixing().is_passable).collect();
        for (&prop, &body) in loose {
            match self.is_shelved(body) {
                true if may_be_shelved(prop, self) => bearers.push(prop),
                true => self.set_shelved(body, false),
                false => {}
            }
        }
        while let Some(bearer) = bearers.pop() {
            for prop in touched(bearer) {
                let Some(&body) = loose.get(&prop) else { continue };
                if !self.is_shelved(body) && may_be_shelved(prop, self) {
                    self.set_shelved(body, true);
                    bearers.push(prop);
                }
            }
        }
    }

    pub fn is_shelved(&self, body: BodyId) -> bool {
        is_in(self.first_collider(body), SHELVED)
    }

    fn set_shelved(&mut self, body: BodyId, is_shelved: bool) {
        let collider = self.physics.bodies[body.0].colliders()[0];
        self.physics.colliders[collider].set_collision_groups(prop_groups(if is_shelved {
            SHELVED
        } else {
            PROP
        }));
    }
}
