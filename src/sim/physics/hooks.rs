//! Which contacts count.

use std::collections::BTreeSet;

use rapier2d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier2d::prelude::*;

use super::layers::{FIXTURE, LIMB, PASSABLE, SLAB, Tag, WALKER, is_in};
use super::shape::{point, vector};
use super::terrain::Terrain;
use crate::model::scene::EntityId;
use crate::model::scene::time::TICK;

/// A body that moves more pixels than this in a tick looks ahead along its path.
pub(super) const SHORT_STEP: f32 = 2.0;
/// The most pixels of overlap that a walker answers. Nothing pushes back on a walker, so one that
/// drops or gets up beside a prop would otherwise squeeze it through a wall.
const WALKER_OVERLAP: f32 = 1.0;
/// Pixels per second above which a prop is coming at a walker.
const ONCOMING: f32 = 10.0;

pub(super) struct ContactRules<'a> {
    pub terrain: &'a Terrain,
    pub hidden_figures: &'a BTreeSet<EntityId>,
}

impl PhysicsHooks for ContactRules<'_> {
    /// A prop passes through the figure that has just let go of it.
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| Tag::of(&pair.colliders[handle]));
        let passes = a.lets_pass == Some(b.owner) || b.lets_pass == Some(a.owner);
        let [first, second] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let is_spared = || {
            self.passes_unseen(first, second)
                || self.passes_unseen(second, first)
                || are_crossed(first, second)
                || is_needless_sweep(first, second, pair.bodies)
                || passes_in_front(first, second, pair.bodies)
                || passes_in_front(second, first, pair.bodies)
        };
        (!passes && !is_spared()).then_some(SolverFlags::default())
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let bodies = pair.bodies;
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let Some(manifold) = pair.rigid_mut() else { return };
        for (collider, is_first) in [(a, true), (b, false)] {
            if let Some(slab) = Tag::of(collider).slab.filter(|slab| self.terrain.slabs[*slab].has_seams) {
                self.close_seams(slab, is_first, manifold);
            }
        }
        // From the first collider towards the second.
        let normal = *manifold.normal;
        let contacts = &mut *manifold.solver_contacts;
        if is_in(a, WALKER) || is_in(b, WALKER) {
            let (prop, to_walker) = if is_in(a, WALKER) { (b, -normal) } else { (a, normal) };
            // A walker stops short of what is in its way. The solver can't know that, and would give a prop
            // of any weight the walker's speed.
            if prop.parent().is_some_and(|prop| bodies[prop].linvel().dot(to_walker) < ONCOMING) {
                contacts.retain(|contact| contact.dist <= 0.0);
            }
            for contact in contacts.iter_mut() {
                contact.dist = contact.dist.max(-WALKER_OVERLAP);
            }
        }
        let gap = contacts.iter().map(|contact| contact.dist).fold(f32::MAX, f32::min);
        if gap > SHORT_STEP && passes_by(a, b, normal, gap, bodies) {
            contacts.clear();
        }
    }
}

impl ContactRules<'_> {
    /// A hidden figure is in nothing's way. Terrain and fixed props still bear it.
    fn passes_unseen(&self, figure: &Collider, other: &Collider) -> bool {
        self.hidden_figures.contains(&Tag::of(figure).owner) && !is_in(other, SLAB | FIXTURE)
    }

    /// Drops the contacts with the inside of a seam. If a body has only those and has got in, as a sharp
    /// corner can, they are turned to push it out through the open side.
    fn close_seams(&self, slab: usize, is_first: bool, manifold: &mut ModifiableManifold<'_>) {
        let sign = if is_first { 1.0 } else { -1.0 };
        let outward = point(*manifold.normal * sign);
        let on_slab =
            |contact: &SolverContact| point(if is_first { contact.anchor1 } else { contact.anchor2 });
        let is_inner = |contact: &SolverContact| self.terrain.is_inner(slab, on_slab(contact), outward);
        let contacts = &mut *manifold.solver_contacts;
        if !contacts.iter().filter(|contact| contact.dist < 0.0).all(is_inner) {
            return contacts.retain(|contact| !is_inner(contact));
        }
        let deepest =
            contacts.iter().filter(|contact| contact.dist < 0.0).min_by(|a, b| a.dist.total_cmp(&b.dist));
        let Some(side) = deepest.and_then(|contact| self.terrain.way_out(slab, on_slab(contact))) else {
            return contacts.retain(|contact| !is_inner(contact));
        };
        contacts.retain(|contact| contact.dist < 0.0);
        let outward = vector(side.normal());
        *manifold.normal = outward * sign;
        for contact in contacts.iter_mut() {
            let on_body = if is_first { contact.anchor2 } else { contact.anchor1 };
            contact.dist = side.height_of(point(on_body)) as f32;
            let on_side = on_body - outward * contact.dist;
            (contact.anchor1, contact.anchor2) =
                if is_first { (on_side, on_body) } else { (on_body, on_side) };
        }
    }
}

/// Whether two limbs lie right across each other, as when a figure goes limp inside another. There is no
/// short way out of that, and a contact would shake them for ever, so they are left to slide apart.
fn are_crossed(a: &Collider, b: &Collider) -> bool {
    let bone = |limb: &Collider| Some(limb.shape().as_capsule()?.segment.transformed(limb.position()));
    let Some((a, b)) = bone(a).zip(bone(b)) else { return false };
    let straddles = |bone: &Segment, other: &Segment| {
        let side = |end: Vector| (bone.b - bone.a).perp_dot(end - bone.a);
        side(other.a) * side(other.b) < 0.0
    };
    straddles(&a, &b) && straddles(&b, &a)
}

/// Furniture that is fixed and passable only bears a prop whose middle is over it. Any other goes by in front.
fn passes_in_front(prop: &Collider, furniture: &Collider, bodies: &RigidBodySet) -> bool {
    if !is_in(furniture, PASSABLE) || !furniture.parent().is_some_and(|body| bodies[body].is_fixed()) {
        return false;
    }
    let bounds = furniture.compute_aabb();
    let middle = prop.compute_aabb().center();
    let inset = bounds.half_extents().x.min(1.0);
    let down = Ray::new(
        Vector::new(middle.x.max(bounds.mins.x + inset).min(bounds.maxs.x - inset), middle.y),
        Vector::Y,
    );
    furniture.shape().cast_ray(furniture.position(), &down, f32::MAX, true).is_none_or(|drop| drop == 0.0)
}

/// After each step the solver sweeps fast bodies, and holds each back on its own where it first touches
/// something. That tears a joint open, so a limb or a jointed prop is only held back if its middle would go in.
fn is_needless_sweep(swept: &Collider, other: &Collider, bodies: &RigidBodySet) -> bool {
    let is_jointed = |body: &&RigidBody| is_in(swept, LIMB) || body.user_data > 0;
    let Some(limb) = swept.parent().map(|body| &bodies[body]).filter(is_jointed) else { return false };
    let [from, to] =
        [limb.position(), limb.next_position()].map(|place| *place * limb.local_center_of_mass());
    // Outside a sweep, a body is where it is going to be.
    from != to && !other.shape().intersects_ray(other.position(), &Ray::new(from, to - from), 1.0)
}

/// Whether two colliders close a gap within this tick and yet miss each other. The solver takes a
/// contact for an endless wall, so one with a corner would stop a body that flies past it.
fn passes_by(a: &Collider, b: &Collider, normal: Vector, gap: f32, bodies: &RigidBodySet) -> bool {
    let [travel_a, travel_b] = [a, b]
        .map(|collider| collider.parent().map_or(Vector::ZERO, |body| bodies[body].linvel() * TICK as f32));
    if (travel_a - travel_b).dot(normal) < gap {
        return false;
    }
    let options = ShapeCastOptions { max_time_of_impact: 1.5, target_distance: 0.5, ..Default::default() };
    let hit = cast_shapes(a.position(), travel_a, a.shape(), b.position(), travel_b, b.shape(), options);
    matches!(hit, Ok(None))
}
