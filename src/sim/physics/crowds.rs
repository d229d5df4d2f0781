//! Bodies that appear on top of each other in the middle of a run. Every pair that overlaps costs time and memory, so
//! one that appears in a crowd passes through its own kind.

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::*;

use super::layers::{ANY_PROP, LIMB, OWNERS, PASSER_BY, QUERY, groups};
use super::records::Newcomer;
use super::shape::vector;
use super::world::{BodyId, World};
use crate::base::geometry::Rect;

/// The limbs, and the convex parts of props, that may be where one more appears.
const MOST_LIMBS: usize = 30;
const MOST_PARTS: usize = 400;

fn parts_of(collider: &Collider) -> usize {
    collider.shape().as_compound().map_or(1, |compound| compound.shapes().len())
}

impl World {
    /// For the limbs of a ragdoll that has just been added within some bounds.
    pub fn admit_limbs(&mut self, limbs: &[BodyId], bounds: Rect) {
        self.admit(
            limbs,
            Newcomer { kind: LIMB, bounds, parts: limbs.len() },
            MOST_LIMBS,
            OWNERS | PASSER_BY,
        );
    }

    /// For a prop that has just been let go or fired.
    pub fn admit_prop(&mut self, prop: BodyId, bounds: Rect) {
        let parts = parts_of(self.first_collider(prop));
        self.admit(&[prop], Newcomer { kind: ANY_PROP, bounds, parts }, MOST_PARTS, ANY_PROP);
    }

    fn admit(&mut self, bodies: &[BodyId], newcomer: Newcomer, most: usize, passed: Group) {
        let Newcomer { kind, bounds, .. } = newcomer;
        let filter = QueryFilter::new().groups(groups(QUERY, kind));
        let area = Aabb::new(vector(bounds.min), vector(bounds.max));
        let present =
            self.physics.intersect_aabb_conservative(area, filter).map(|(_, collider)| parts_of(collider));
        let new = self
            .newcomers
            .iter()
            .filter(|it| it.kind == kind && it.bounds.overlaps(bounds))
            .map(|it| it.parts);
        if present.chain(new).take(most).sum::<usize>() < most {
            return self.newcomers.push(newcomer);
        }
        for body in bodies {
            let collider = &mut self.physics.colliders[self.physics.bodies[body.0].colliders()[0]];
            let groups = collider.collision_groups();
            collider.set_collision_groups(groups.with_filter(groups.filter - passed));
        }
    }
}
