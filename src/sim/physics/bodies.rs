//! Putting things into the world.

use rapier2d::prelude::*;

use super::layers::{
    ANY_PROP, AREA, FIXTURE, LIMB, OVERHANG, PASSABLE, PASSER_BY, PRESENCE, PROP, SLAB, TERRAIN, Tag, WALKER,
    collider, groups, limb_groups, prop_groups,
};
use super::shape::{Shape, convex_shape, frame, scaled_outline, scaled_parts, vector};
use super::world::{ANGULAR_DAMPING, BodyId, LINEAR_DAMPING, World};
use crate::base::geometry::{Rect, Transform, Vec2, mass_moments, vec2};
use crate::model::scene::{ByEntity, EntityId, Object, ObjectKind};

/// Mass per square pixel of a limb. The built-in figure weighs about two wooden crates.
const LIMB_DENSITY: f32 = 0.003;
/// A muscle's angular acceleration for each radian that its joint is off, and for each radian a second that it turns.
const MUSCLE_STIFFNESS: f32 = 420.0;
const MUSCLE_DAMPING: f32 = 50.0;

/// One part of a ragdoll. It starts where its bone does, and lies along its own +X.
pub(in crate::sim) struct Limb {
    pub start: Vec2,
    pub direction: Vec2,
    pub shape: Shape,
    /// Pixels from its start to the middle of its shape.
    pub middle: f64,
    pub velocity: Vec2,
    /// Radians a second.
    pub spin: f64,
}

/// Joins the start of one limb to another.
pub(in crate::sim) struct Hinge {
    pub parent: BodyId,
    pub child: BodyId,
    /// Pixels along the parent.
    pub along: f64,
    /// Degrees clockwise from the parent that the limits are measured from.
    pub middle: f64,
    /// Degrees.
    pub limits: [f64; 2],
}

/// What stands for a figure on its feet.
#[derive(Clone, Copy)]
pub(in crate::sim) struct WalkerBody {
    /// It moves through each step with a velocity, which is how props feel it.
    solid: BodyId,
    /// It is at the walker's new place from the start of the step.
    presence: BodyId,
}

fn dynamic_body(at: Pose) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().pose(at).linear_damping(LINEAR_DAMPING).angular_damping(ANGULAR_DAMPING)
}

fn place_of(object: &Object) -> Pose {
    frame(object.position, Vec2::from_degrees(object.rotation_deg))
}

impl World {
    /// Adds terrain and areas. This comes after the props: to record a new contact, the solver searches
    /// those of whichever collider came first, and a floor may have thousands.
    pub fn add_fixed(&mut self, objects: &ByEntity<Object>) {
        let placed = |owner: EntityId, tag, is, meets| {
            let object = &objects[owner];
            collider(convex_shape(scaled_outline(object)), tag, is, meets).position(place_of(object))
        };
        for (index, slab) in self.terrain.slabs.iter().enumerate() {
            let tag = Tag { slab: Some(index), ..Tag::new(slab.owners[0]) };
            let solid = if let [owner] = slab.owners[..] {
                placed(owner, tag, SLAB | TERRAIN, ANY_PROP | LIMB)
            } else {
                for &owner in &slab.owners {
                    self.physics.insert_collider(placed(owner, Tag::new(owner), TERRAIN, Group::NONE), None);
                }
                let center = Rect::around(slab.outline.iter().copied()).unwrap_or_default().center();
                let shape = convex_shape(slab.outline.iter().map(|corner| *corner - center).collect());
                collider(shape, tag, SLAB, ANY_PROP | LIMB).translation(vector(center))
            };
            let hooks =
                if slab.has_seams { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() };
            self.physics.insert_collider(solid.friction(1.0).active_hooks(hooks), None);
        }
        for owner in objects.ids().filter(|owner| matches!(objects[*owner].kind, ObjectKind::Area { .. })) {
            let area =
                placed(owner, Tag::new(owner), AREA, ANY_PROP | LIMB | PRESENCE | OVERHANG).sensor(true);
            self.physics.insert_collider(area, None);
        }
    }

    /// Adds an object as a body, if it is a prop.
    pub fn add_prop(&mut self, owner: EntityId, object: &Object) -> Option<BodyId> {
        let physics = object.physics()?;
        let fixing = object.fixing();
        let mut area = 0.0;
        let mut moment = 0.0;
        for (part_area, part_moment) in scaled_parts(object).iter().map(|part| mass_moments(part)) {
            area += part_area;
            moment += part_moment;
        }
        let [mass, inertia] = [physics.mass, physics.inertia(area, moment)].map(|amount| amount as f32);
        // A prop balances at its origin, wherever the middle of its hull is.
        let layer = if fixing.is_passable { PASSABLE } else { PROP };
        let layers = if fixing.is_fixed && !fixing.is_passable { layer | FIXTURE } else { layer };
        let is_furniture = fixing.is_fixed && fixing.is_passable;
        let solid = collider(Shape::of_prop(object).0, Tag::new(owner), layers, Group::NONE)
            .collision_groups(prop_groups(layers))
            .active_hooks(if is_furniture { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() })
            .friction(physics.friction)
            .restitution(physics.bounce)
            .mass_properties(MassProperties::new(Vector::ZERO, mass, inertia));
        let place = place_of(object);
        let mut body =
            dynamic_body(place).gravity_scale(physics.gravity_scale).linear_damping(physics.drag).build();
        if fixing.is_fixed {
            body.set_body_type(RigidBodyType::Fixed, false);
        }
        let (body, _) = self.physics.insert(body, solid);
        let overhang = object.overhang(&Transform::new(Vec2::ZERO, 0.0, object.scale));
        if let Some(outline) = overhang
            && self.has_areas
        {
            let art = collider(convex_shape(outline), Tag::new(owner), OVERHANG, AREA);
            self.physics
                .insert_collider(art.collision_groups(groups(OVERHANG, AREA)).density(0.0), Some(body));
        }
        Some(BodyId(body))
    }

    /// Adds a speck that only areas notice, to stand for a carried prop.
    pub fn add_presence(&mut self, owner: EntityId, at: Vec2) -> BodyId {
        let speck = collider(SharedShape::ball(8.0), Tag::new(owner), PRESENCE, AREA)
            .active_collision_types(ActiveCollisionTypes::all());
        BodyId(
            self.physics
                .insert(RigidBodyBuilder::kinematic_position_based().translation(vector(at)), speck)
                .0,
        )
    }

    pub fn add_limb(&mut self, owner: EntityId, limb: Limb) -> BodyId {
        let body = dynamic_body(frame(limb.start, limb.direction))
            .linvel(vector(limb.velocity))
            .angvel(limb.spin as f32);
        let solid = collider(limb.shape.0, Tag::new(owner), LIMB, Group::NONE)
            .collision_groups(limb_groups(owner))
            .translation(Vector::X * limb.middle as f32)
            .density(LIMB_DENSITY)
            .friction(0.7)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        BodyId(self.physics.insert(body, solid).0)
    }

    pub fn add_hinge(&mut self, hinge: Hinge) {
        let joint = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
            .local_frame1(frame(vec2(hinge.along, 0.0), Vec2::from_degrees(hinge.middle)))
            .limits(JointAxis::AngX, hinge.limits.map(|degrees| degrees.to_radians() as f32));
        self.physics.insert_impulse_joint(hinge.parent.0, hinge.child.0, joint.build());
    }

    /// Pulls a limb to some degrees from the middle of its hinge. `tone` is from 0 to 1.
    pub fn pull_muscle(&mut self, limb: BodyId, degrees: f64, tone: f32) {
        let joints = &mut self.physics.impulse_joints;
        let own = joints.attached_joints(limb.0).find(|(_parent, child, ..)| *child == limb.0);
        let Some((_, _, handle, _)) = own else { return };
        if let Some(ImpulseJoint { data: hinge, .. }) = joints.get_mut(handle, false) {
            let stiffness = MUSCLE_STIFFNESS * tone * tone;
            hinge.set_motor_position(
                JointAxis::AngX,
                degrees.to_radians() as f32,
                stiffness,
                MUSCLE_DAMPING * tone,
            );
            hinge.motor_axes.set(JointAxesMask::ANG_X, tone > 0.0);
        }
    }

    /// `shape` is solid, and areas notice a box of `size` that stands on `feet`.
    pub fn add_walker(&mut self, owner: EntityId, shape: &Shape, size: Vec2, feet: Vec2) -> WalkerBody {
        let tag = Tag::new(owner);
        let half = vector(size / 2.0);
        let body = || RigidBodyBuilder::kinematic_position_based().translation(vector(feet));
        let solid = collider(shape.0.clone(), tag, WALKER, PROP)
            .friction(0.1)
            .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_CONTACT_PAIRS);
        let (solid, _) = self.physics.insert(body(), solid);

        let presence = self.physics.insert_body(body());
        let passer_by = collider(shape.0.clone(), tag, PASSER_BY, PASSER_BY | LIMB)
            .solver_groups(InteractionGroups::none())
            // The solver keeps the contacts of a pair without a hook until it has moved a few pixels.
            .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        let whole_height = collider(SharedShape::cuboid(half.x, half.y), tag, PRESENCE, AREA)
            .translation(Vector::new(0.0, -half.y));
        for part in [passer_by, whole_height] {
            self.physics
                .insert_collider(part.active_collision_types(ActiveCollisionTypes::all()), Some(presence));
        }
        WalkerBody { solid: BodyId(solid), presence: BodyId(presence) }
    }

    /// Only the way across has a velocity. A step up or a fall would crush whatever it met.
    pub fn move_walker(&mut self, walker: WalkerBody, feet: Vec2) {
        let (from, _) = self.place(walker.solid);
        self.teleport(walker.presence, feet);
        self.teleport(walker.solid, vec2(from.x, feet.y));
        if self.physics.bodies[walker.solid.0].translation().x != vector(feet).x {
            self.physics.bodies[walker.solid.0].set_next_kinematic_translation(vector(feet));
        }
    }

    /// `bounds` is what areas notice. Both it and `shape` are from the feet.
    pub fn reshape_walker(&mut self, walker: WalkerBody, shape: &Shape, bounds: Rect) {
        let solid = self.physics.bodies[walker.solid.0].colliders()[0];
        let [passer_by, whole] =
            [0, 1].map(|index| self.physics.bodies[walker.presence.0].colliders()[index]);
        for collider in [solid, passer_by] {
            self.physics.colliders[collider].set_shape(shape.0.clone());
        }
        let half = vector(bounds.size() / 2.0);
        let whole = &mut self.physics.colliders[whole];
        whole.set_shape(SharedShape::cuboid(half.x, half.y));
        whole.set_translation_wrt_parent(vector(bounds.center()));
        // What touches it has to be looked for again, although nothing has woken.
        self.resting_contacts = None;
    }

    pub fn wake_neighbours_of_walker(&mut self, walker: WalkerBody) {
        self.wake_neighbours(walker.solid);
    }

    pub fn remove_walker(&mut self, walker: WalkerBody) {
        self.remove(walker.solid);
        self.remove(walker.presence);
    }
}
