//! Asking the world what is where: rays, sweeps and overlaps. Ties go to the earlier object.

use rapier2d::parry::query::ShapeCastOptions;
use rapier2d::prelude::*;

use super::layers::{ANY_PROP, FIXTURE, LIMB, PROP, QUERY, SHELVED, TERRAIN, Tag, groups};
use super::shape::{Shape, frame, vector};
use super::world::{BodyId, World};
use crate::base::geometry::{Vec2, vec2};
use crate::model::scene::EntityId;

const SOLIDS: Group = TERRAIN.union(PROP);
/// What a beam can meet here. Figures that are not limp, and their props, are met as they are posed.
const TARGETS: Group = SOLIDS.union(SHELVED).union(LIMB);

/// Something that a ray or a sweep met.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Hit {
    pub distance: f64,
    pub owner: EntityId,
    /// Its body, unless it is terrain.
    pub body: Option<BodyId>,
}

fn nearest(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.owner.cmp(&b.owner)))
}

impl World {
    fn hit(&self, collider: ColliderHandle, distance: f32) -> Hit {
        let collider = &self.physics.colliders[collider];
        Hit { distance: distance.into(), owner: Tag::of(collider).owner, body: collider.parent().map(BodyId) }
    }

    fn only(kinds: Group) -> QueryFilter<'static> {
        QueryFilter::new().groups(groups(QUERY, kinds))
    }

    fn cast(
        &self,
        from: Vec2,
        along: Vec2,
        reach: f64,
        kinds: Group,
        accept: impl Fn(&Hit) -> bool,
    ) -> Option<Hit> {
        let hits = self.physics.intersect_ray(
            Ray::new(vector(from), vector(along)),
            reach as f32,
            true,
            Self::only(kinds),
        );
        nearest(hits.map(|(collider, _, found)| self.hit(collider, found.time_of_impact)).filter(accept))
    }

    /// The nearest terrain or prop straight below a point that `accept` takes. A distance of zero
    /// means that the point is inside it.
    pub fn below(&self, from: Vec2, reach: f64, accept: impl Fn(&Hit) -> bool) -> Option<Hit> {
        // Walkers ask this many times a tick, and a box is quicker than a ray to take through the tree.
        let ray = Ray::new(vector(from), Vector::Y);
        let column = Aabb::new(ray.origin, ray.point_at(reach as f32));
        let near = self.physics.intersect_aabb_conservative(column, Self::only(SOLIDS));
        let hits = near.filter_map(|(handle, it)| {
            Some(self.hit(handle, it.shape().cast_ray(it.position(), &ray, reach as f32, true)?))
        });
        nearest(hits.filter(accept))
    }

    /// The first terrain or prop along a ray.
    pub fn solid_along(&self, from: Vec2, along: Vec2, reach: f64) -> Option<Hit> {
        self.cast(from, along, reach, SOLIDS, |_| true)
    }

    /// The first thing along a ray whose object `accept` takes.
    pub fn ray(&self, from: Vec2, along: Vec2, reach: f64, accept: impl Fn(EntityId) -> bool) -> Option<Hit> {
        self.cast(from, along, reach, TARGETS, |hit| accept(hit.owner))
    }

    /// The solids and the limbs of ragdolls within a distance of a point, in the order of the objects.
    pub fn within(&self, at: Vec2, radius: f64) -> Vec<Hit> {
        let ball = Ball::new(radius as f32);
        let mut found: Vec<_> = self
            .physics
            .intersect_shape(Pose::from_translation(vector(at)), &ball, Self::only(TERRAIN | ANY_PROP | LIMB))
            .map(|(collider, _)| collider)
            .collect();
        found.sort_by_key(|collider| {
            (Tag::of(&self.physics.colliders[*collider]).owner, collider.into_raw_parts())
        });
        found.into_iter().map(|collider| self.hit(collider, 0.0)).collect()
    }

    /// The terrain as convex outlines, which run clockwise.
    pub fn terrain_outlines(&self) -> impl Iterator<Item = &[Vec2]> {
        self.terrain.slabs.iter().map(|slab| &slab.outline[..])
    }

    pub fn is_terrain(&self, point: Vec2) -> bool {
        self.below(point, 0.0, |hit| hit.body.is_none()).is_some()
    }

    fn sweep_through(
        &self,
        filter: QueryFilter<'_>,
        shape: &Shape,
        from: Vec2,
        along: Vec2,
        reach: f64,
    ) -> Option<Hit> {
        let options = ShapeCastOptions {
            max_time_of_impact: reach as f32,
            stop_at_penetration: false,
            ..Default::default()
        };
        let found = self.physics.cast_shape(
            &Pose::from_translation(vector(from)),
            vector(along),
            &*shape.0,
            options,
            filter,
        );
        found.map(|(collider, found)| self.hit(collider, found.time_of_impact))
    }

    /// The first terrain or prop in the way of a figure's shape that moves left (-1) or right (+1).
    pub fn sweep(
        &self,
        figure: EntityId,
        shape: &Shape,
        from: Vec2,
        direction: f64,
        reach: f64,
    ) -> Option<Hit> {
        let blocks = |_, collider: &Collider| Tag::of(collider).lets_pass != Some(figure);
        self.sweep_through(Self::only(SOLIDS).predicate(&blocks), shape, from, vec2(direction, 0.0), reach)
    }

    /// The first terrain in the way of a shape that moves up.
    pub fn ceiling(&self, shape: &Shape, from: Vec2, reach: f64) -> Option<Hit> {
        self.sweep_through(Self::only(TERRAIN), shape, from, vec2(0.0, -1.0), reach)
    }

    fn overlaps(&self, kinds: Group, shape: &Shape, at: Vec2, x_axis: Vec2) -> bool {
        self.physics.intersect_shape(frame(at, x_axis), &*shape.0, Self::only(kinds)).next().is_some()
    }

    /// Whether an upright shape is free of terrain and props.
    pub fn is_clear(&self, shape: &Shape, at: Vec2) -> bool {
        !self.overlaps(SOLIDS, shape, at, vec2(1.0, 0.0))
    }

    pub fn is_clear_of_terrain(&self, shape: &Shape, at: Vec2, x_axis: Vec2) -> bool {
        !self.overlaps(TERRAIN, shape, at, x_axis)
    }

    /// Whether a shape is free of all that can't make way for it: terrain and fixed props.
    pub fn is_clear_of_fixtures(&self, shape: &Shape, at: Vec2, x_axis: Vec2) -> bool {
        !self.overlaps(TERRAIN | FIXTURE, shape, at, x_axis)
    }

    /// Whether a shape is free of terrain, and of every prop that is not passable.
    pub fn is_vacant(&self, shape: &Shape, at: Vec2) -> bool {
        !self.overlaps(SOLIDS | SHELVED, shape, at, vec2(1.0, 0.0))
    }

    /// Whether what was hit is a prop that a figure passes through.
    pub fn is_passable(&self, hit: &Hit, figure: EntityId) -> bool {
        hit.body.is_some_and(|prop| Tag::of(self.first_collider(prop)).lets_pass == Some(figure))
    }

    pub(super) fn first_collider(&self, body: BodyId) -> &Collider {
        &self.physics.colliders[self.physics.bodies[body.0].colliders()[0]]
    }

    /// Knocks what was hit, if it is loose.
    pub fn push(&mut self, hit: Hit, velocity: Vec2, mass: f64, at: Vec2) {
        if let Some(body) = hit.body {
            self.knock(body, velocity, mass, at);
        }
    }

    /// Whether nothing that is solid to a figure lies between two points.
    pub fn is_open_to(&self, figure: EntityId, from: Vec2, to: Vec2) -> bool {
        let Some(along) = (to - from).direction() else { return true };
        self.cast(from, along, from.distance(to), SOLIDS, |hit| !self.is_passable(hit, figure)).is_none()
    }

    /// The first terrain on the way from one point to another.
    pub fn wall_between(&self, from: Vec2, to: Vec2) -> Option<Hit> {
        self.cast(from, (to - from).direction()?, from.distance(to), TERRAIN, |_| true)
    }
}
