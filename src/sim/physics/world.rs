//! The world's state, and what can be done to one body.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rapier2d::prelude::*;

use super::layers::{FIXTURE, Tag, WALKER};
pub(in crate::sim) use super::records::BodyId;
use super::records::{Newcomer, Riders};
use super::shape::{frame, point, vector};
use super::sleep::JitterWatch;
use super::terrain::Terrain;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::model::prop::USUAL_DRAG;
pub(crate) use crate::model::scene::GRAVITY;
use crate::model::scene::{ByEntity, EntityId, Object, ObjectRole};
use crate::sim::hash::{HashState, StateHasher};

pub(in crate::sim) const LINEAR_DAMPING: f32 = USUAL_DRAG as f32;
pub(super) const ANGULAR_DAMPING: f32 = 1.0;
/// Pixels in what the solver thinks of as a metre.
const LENGTH_UNIT: f32 = 100.0;
/// Pixels from the origin beyond which the solver's numbers are of no use.
pub(in crate::sim) const SOLVER_REACH: f64 = 1e9;

pub(in crate::sim) struct World {
    pub(super) physics: PhysicsWorld,
    pub(super) terrain: Arc<Terrain>,
    pub(super) jitter: JitterWatch,
    /// What joints to fixed places are fastened to, once there are any.
    pub(super) bedrock: Option<BodyId>,
    pub(super) riders: Riders,
    pub(super) newcomers: Vec<Newcomer>,
    pub(super) hidden_figures: BTreeSet<EntityId>,
    pub(super) may_sleep: bool,
    pub(super) has_areas: bool,
    /// What touched in the last step, if every body was asleep then.
    pub(super) resting_contacts: Option<Arc<RestingContacts>>,
}

pub(super) struct RestingContacts {
    pub colliders: usize,
    pub pairs: Vec<(EntityId, EntityId)>,
}

impl Clone for World {
    /// The pipelines are scratch space, so new ones continue the same run.
    fn clone(&self) -> Self {
        let old = &self.physics;
        let physics = PhysicsWorld {
            gravity: old.gravity,
            integration_parameters: old.integration_parameters,
            islands: old.islands.clone(),
            broad_phase: old.broad_phase.clone(),
            narrow_phase: old.narrow_phase.clone(),
            bodies: old.bodies.clone(),
            colliders: old.colliders.clone(),
            impulse_joints: old.impulse_joints.clone(),
            ccd_solver: old.ccd_solver.clone(),
            ..PhysicsWorld::new()
        };
        Self {
            physics,
            terrain: self.terrain.clone(),
            jitter: self.jitter.clone(),
            bedrock: self.bedrock,
            riders: self.riders.clone(),
            newcomers: self.newcomers.clone(),
            hidden_figures: self.hidden_figures.clone(),
            may_sleep: self.may_sleep,
            has_areas: self.has_areas,
            resting_contacts: self.resting_contacts.clone(),
        }
    }
}

impl World {
    /// With nothing in it yet.
    pub fn new(objects: &ByEntity<Object>) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vector::new(0.0, GRAVITY as f32);
        physics.integration_parameters.length_unit = LENGTH_UNIT;
        Self {
            physics,
            terrain: Arc::new(Terrain::new(objects)),
            jitter: JitterWatch::default(),
            bedrock: None,
            riders: Riders::default(),
            newcomers: Vec::new(),
            hidden_figures: BTreeSet::new(),
            may_sleep: true,
            has_areas: objects.iter().any(|object| object.role() == ObjectRole::Area),
            resting_contacts: None,
        }
    }

    pub fn remove(&mut self, body: BodyId) {
        self.physics.remove_body(body.0);
    }

    /// A body's place, and the unit vector along its +X.
    pub fn place(&self, body: BodyId) -> (Vec2, Vec2) {
        let body = &self.physics.bodies[body.0];
        let x_axis = vec2(body.rotation().re.into(), body.rotation().im.into());
        (point(body.translation()), x_axis.direction().unwrap_or(vec2(1.0, 0.0)))
    }

    /// Like [`World::place`], for a body that may have been removed.
    pub fn frame(&self, body: BodyId) -> Option<Transform> {
        let (origin, x_axis) = self.physics.bodies.contains(body.0).then(|| self.place(body))?;
        Some(Transform { origin, x_axis, y_axis: x_axis.perpendicular() })
    }

    pub fn velocity(&self, body: BodyId) -> Vec2 {
        point(self.physics.bodies[body.0].linvel())
    }

    pub fn mass(&self, body: BodyId) -> f64 {
        self.physics.bodies[body.0].mass().into()
    }

    /// A body that would be beyond the solver's reach stays where it was.
    pub fn teleport(&mut self, body: BodyId, to: Vec2) {
        if self.physics.bodies[body.0].translation() != vector(to) && to.length() < SOLVER_REACH {
            self.physics.bodies[body.0].set_translation(vector(to), true);
        }
    }

    /// `spin` is in degrees a second.
    pub fn launch(&mut self, body: BodyId, velocity: Vec2, spin: f64) {
        let body = &mut self.physics.bodies[body.0];
        body.set_linvel(vector(velocity), true);
        body.set_angvel(spin.to_radians() as f32, true);
    }

    /// Adds to a loose body's velocity, and to its spin in degrees a second.
    pub fn speed_up(&mut self, body: BodyId, velocity: Vec2, spin: f64) {
        let now = self.flight(body);
        if self.physics.bodies[body.0].is_dynamic() {
            self.launch(body, now.velocity + velocity, now.spin + spin);
        }
    }

    /// Points a body's +X along a unit vector, and stops its spin.
    pub fn turn_to(&mut self, body: BodyId, x_axis: Vec2) {
        let body = &mut self.physics.bodies[body.0];
        body.set_rotation(frame(Vec2::ZERO, x_axis).rotation, true);
        body.set_angvel(0.0, true);
    }

    /// Lets a fixed prop move.
    pub fn loosen(&mut self, body: BodyId) {
        self.physics.bodies[body.0].set_body_type(RigidBodyType::Dynamic, true);
        let collider = &mut self.physics.colliders[self.physics.bodies[body.0].colliders()[0]];
        let groups = collider.collision_groups();
        collider.set_collision_groups(groups.with_memberships(groups.memberships - FIXTURE));
        self.wake_neighbours(body);
    }

    /// Takes a body out of play as it is, or brings it back.
    pub fn set_present(&mut self, body: BodyId, is_present: bool) {
        self.wake_neighbours(body);
        self.physics.bodies[body.0].set_enabled(is_present);
        self.physics.wake_up(body.0, true);
        self.resting_contacts = None;
    }

    /// Props and other figures' limbs pass through a figure that is hidden.
    pub fn set_figure_hidden(&mut self, figure: EntityId, is_hidden: bool) {
        if is_hidden {
            self.hidden_figures.insert(figure);
        } else {
            self.hidden_figures.remove(&figure);
        }
    }

    /// Those that touch it, and those that are joined to it.
    pub fn wake_neighbours(&mut self, body: BodyId) {
        let pairs = self.physics.narrow_phase.contact_pairs_with(self.physics.bodies[body.0].colliders()[0]);
        let touching = pairs.flat_map(|pair| [pair.collider1, pair.collider2]);
        let touching = touching.filter_map(|collider| self.physics.colliders.get(collider)?.parent());
        let joined = self.physics.impulse_joints.attached_joints(body.0).flat_map(|(a, b, ..)| [a, b]);
        for neighbour in Vec::from_iter(touching.chain(joined)) {
            self.physics.wake_up(neighbour, true);
        }
    }

    /// Pushes a body at its centre of mass.
    pub fn apply_impulse(&mut self, body: BodyId, impulse: Vec2) {
        self.physics.bodies[body.0].apply_impulse(vector(impulse), true);
    }

    pub fn apply_impulse_at(&mut self, body: BodyId, impulse: Vec2, at: Vec2) {
        self.physics.bodies[body.0].apply_impulse_at_point(vector(impulse), vector(at), true);
    }

    /// Gives a loose body a velocity, or less of one if it is heavier than `mass`.
    pub fn knock(&mut self, body: BodyId, velocity: Vec2, mass: f64, at: Vec2) {
        if let Some(body) = self.physics.bodies.get_mut(body.0).filter(|body| body.is_dynamic()) {
            let impulse = velocity * f64::from(body.mass()).min(mass);
            body.apply_impulse_at_point(vector(impulse), vector(at), true);
        }
    }

    pub fn set_damping(&mut self, body: BodyId, damping: f32) {
        self.physics.bodies[body.0].set_linear_damping(damping);
    }

    /// Lets one figure, or none, pass through a prop.
    pub fn let_pass(&mut self, body: BodyId, figure: Option<EntityId>) {
        let collider = &mut self.physics.colliders[self.physics.bodies[body.0].colliders()[0]];
        collider.user_data = Tag { lets_pass: figure, ..Tag::of(collider) }.packed();
        collider.set_active_hooks(collider.active_hooks() | ActiveHooks::FILTER_CONTACT_PAIRS);
    }

    /// Whether a prop meets the plain shape that stands for a figure on its feet.
    pub fn set_solid_to_walkers(&mut self, body: BodyId, is_solid: bool) {
        let collider = &mut self.physics.colliders[self.physics.bodies[body.0].colliders()[0]];
        let mut groups = collider.collision_groups();
        groups.filter.set(WALKER, is_solid);
        collider.set_collision_groups(groups);
    }

    /// Whether a body has not been stopped, and has fallen below some heights or floated above them.
    pub fn is_leaving(&self, body: BodyId, heights: &RangeInclusive<f64>) -> bool {
        let body = &self.physics.bodies[body.0];
        let y = f64::from(body.translation().y);
        body.is_enabled() && (y > *heights.end() || (y < *heights.start() && body.gravity_scale() <= 0.0))
    }

    /// Takes a body out of play, where it is.
    pub fn stop(&mut self, body: BodyId) {
        let body = &mut self.physics.bodies[body.0];
        body.set_linvel(Vector::ZERO, false);
        body.set_enabled(false);
    }

    pub(super) fn awake(&self) -> impl Iterator<Item = (RigidBodyHandle, &RigidBody)> {
        self.physics
            .rigid_bodies()
            .filter(|(_, body)| body.is_dynamic() && body.is_enabled() && !body.is_sleeping())
    }

    pub fn keep_awake(&mut self) {
        self.may_sleep = false;
        self.physics
            .bodies
            .iter_mut()
            .for_each(|(_, body)| *body.activation_mut() = RigidBodyActivation::cannot_sleep());
    }

    pub fn is_at_rest(&self) -> bool {
        self.awake().next().is_none()
    }

    /// The pairs of bodies that are near enough for the solver to keep a record of.
    pub fn pair_count(&self) -> usize {
        self.physics.narrow_phase.contact_pairs().size_hint().0
    }

    /// Roughly how many bytes a copy takes, erring high.
    pub fn footprint(&self) -> usize {
        let physics = &self.physics;
        let parts = physics.bodies.len()
            + physics.colliders.len()
            + physics.impulse_joints.len()
            + physics.contact_pairs().count();
        size_of::<Self>() + 4096 + parts * 1536
    }

    /// The kinetic and potential energy of the loose bodies, and their mass.
    #[cfg(test)]
    pub fn energy_and_mass(&self) -> (f64, f64) {
        let loose = self.physics.rigid_bodies().map(|(_, body)| body).filter(|body| body.is_dynamic());
        loose.fold((0.0, 0.0), |(energy, total), body| {
            let mass = f64::from(body.mass());
            let height = -f64::from(body.center_of_mass().y);
            (
                energy
                    + f64::from(body.kinetic_energy())
                    + mass * GRAVITY * f64::from(body.gravity_scale()) * height,
                total + mass,
            )
        })
    }

    #[cfg(test)]
    pub fn count_bodies_and_joints(&self) -> (usize, usize) {
        (self.physics.bodies.len(), self.physics.impulse_joints.len())
    }
}

impl HashState for World {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let Self {
            physics,
            terrain: _,
            jitter,
            bedrock: _,
            riders,
            newcomers: _,
            hidden_figures: _,
            may_sleep: _,
            resting_contacts: _,
            has_areas: _,
        } = self;
        hasher.add(jitter).add(riders);
        for (_, body) in physics.rigid_bodies() {
            let at = body.translation();
            let turn = body.rotation();
            let speed = body.linvel();
            let rest = body.activation();
            hasher.add(&[
                at.x,
                at.y,
                turn.re,
                turn.im,
                speed.x,
                speed.y,
                body.angvel(),
                rest.time_since_can_sleep,
            ]);
            hasher.add(&[rest.sleeping, body.is_enabled(), body.is_dynamic()]);
        }
    }
}
