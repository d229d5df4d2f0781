//! Putting things into the world.

use rapier2d::prelude::*;

use super::layers::{AREA, LIMB, PRESENCE, PROP, TERRAIN, WALKER, collider, groups};
use super::shape::{Shape, convex_shape, frame, vector};
use super::world::{BodyId, LINEAR_DAMPING, World};
use crate::geometry::{Transform, Vec2, mass_moments, vec2};
use crate::scene::{Kind, Object};

const ANGULAR_DAMPING: f32 = 1.0;
/// Mass per square pixel of a limb. The built-in figure weighs about two wooden crates.
const LIMB_DENSITY: f32 = 0.003;
const LIMBS: usize = 10;
const MANY_COLLIDERS: usize = 2_000;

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
    solid: BodyId,
}

fn dynamic_body(at: Pose) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic()
        .pose(at)
        .linear_damping(LINEAR_DAMPING)
        .angular_damping(ANGULAR_DAMPING)
        .ccd_enabled(true)
}

fn place_of(object: &Object) -> Pose {
    frame(object.position, Vec2::from_degrees(object.rotation_deg))
}

fn scaled_outline(object: &Object) -> Vec<Vec2> {
    object.placed(&Transform::new(Vec2::ZERO, 0.0, object.scale))
}

impl World {
    /// Adds terrain and areas, behind free places for the colliders of things that move. To
    /// record a new contact, the solver searches those of whichever collider comes first, and a floor
    /// may have thousands.
    pub fn add_fixed(&mut self, objects: &[Object]) {
        let moving: usize = objects
            .iter()
            .map(|object| match object.kind {
                Kind::Stickman { .. } => LIMBS,
                Kind::Prop { .. } => 1,
                _ => 0,
            })
            .sum();
        let spare = if moving >= MANY_COLLIDERS { moving } else { 0 };
        let filler = ColliderBuilder::ball(1.0).build();
        let places: Vec<_> = (0..spare).map(|_| self.physics.insert_collider(filler.clone(), None)).collect();
        for (owner, object) in objects.iter().enumerate() {
            let shape = || convex_shape(scaled_outline(object));
            let fixed = match object.kind {
                Kind::Terrain(_) => collider(shape(), owner, TERRAIN, PROP | LIMB).friction(1.0),
                Kind::Area { .. } => collider(shape(), owner, AREA, PROP | LIMB | PRESENCE).sensor(true),
                Kind::Prop { .. } | Kind::Placeholder { .. } | Kind::Stickman { .. } => continue,
            };
            self.physics.insert_collider(fixed.position(place_of(object)), None);
        }
        places.into_iter().rev().for_each(|place| _ = self.physics.remove_collider(place));
    }

    /// Adds an object as a loose body, if it is a prop.
    pub fn add_prop(&mut self, owner: usize, object: &Object) -> Option<BodyId> {
        let Kind::Prop { body, material } = &object.kind else { return None };
        let (outline, physics) = (scaled_outline(object), material.physics());
        let (area, moment) = mass_moments(&outline);
        let [mass, inertia] = [area, moment].map(|amount| physics.mass_of(amount) as f32);
        let shape = match body.radius.filter(|_| object.scale.x.abs() == object.scale.y.abs()) {
            Some(radius) => SharedShape::ball((radius * object.scale.x.abs()) as f32),
            None => convex_shape(outline),
        };
        // A prop balances at its origin, wherever the middle of its hull is.
        let solid = collider(shape, owner, PROP, Group::ALL)
            .friction(physics.friction)
            .restitution(physics.bounce)
            .mass_properties(MassProperties::new(Vector::ZERO, mass, inertia));
        Some(BodyId(self.physics.insert(dynamic_body(place_of(object)), solid).0))
    }

    /// Adds a speck that only areas notice, to stand for a carried prop.
    pub fn add_presence(&mut self, owner: usize, at: Vec2) -> BodyId {
        let speck = collider(SharedShape::ball(8.0), owner, PRESENCE, AREA)
            .active_collision_types(ActiveCollisionTypes::all());
        BodyId(
            self.physics
                .insert(RigidBodyBuilder::kinematic_position_based().translation(vector(at)), speck)
                .0,
        )
    }

    pub fn add_limb(&mut self, owner: usize, limb: Limb) -> BodyId {
        let body = dynamic_body(frame(limb.start, limb.direction))
            .linvel(vector(limb.velocity))
            .angvel(limb.spin as f32);
        let solid = collider(limb.shape.0, owner, LIMB, Group::ALL)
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
        self.physics.insert_impulse_joint(hinge.parent.0, hinge.child.0, joint);
    }

    /// `shape` is solid, and areas notice a box of `size` that stands on `feet`.
    pub fn add_walker(&mut self, owner: usize, shape: &Shape, size: Vec2, feet: Vec2) -> WalkerBody {
        let body =
            self.physics.insert_body(RigidBodyBuilder::kinematic_position_based().translation(vector(feet)));
        let half = vector(size / 2.0);
        // Other figures are noticed but not pushed, so that two can pass on a flat stage.
        let solid = collider(shape.0.clone(), owner, WALKER, PROP | WALKER | LIMB)
            .solver_groups(groups(WALKER, PROP))
            .friction(0.1);
        let presence = collider(SharedShape::cuboid(half.x, half.y), owner, PRESENCE, AREA)
            .translation(Vector::new(0.0, -half.y));
        for part in [solid, presence] {
            self.physics
                .insert_collider(part.active_collision_types(ActiveCollisionTypes::all()), Some(body));
        }
        WalkerBody { solid: BodyId(body) }
    }

    pub fn move_walker(&mut self, walker: WalkerBody, feet: Vec2) {
        self.teleport(walker.solid, feet);
    }

    pub fn remove_walker(&mut self, walker: WalkerBody) {
        self.remove(walker.solid);
    }
}
