//! The rigid-body world. Every collider carries the place of its object in the scene.
//!
//! Gravity, damping, and how friction and bounce combine are Godot's.

use rapier2d::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

use super::probe::Hit;
use super::solver_types::{convex_shape, frame, point, vector};
use crate::geometry::{Transform, Vec2, mass_moments, vec2};
use crate::scene::time::TICK;
use crate::scene::{Kind, Object};

/// Pixels per second, each second.
pub(super) const GRAVITY: f64 = 980.0;
pub(super) const LINEAR_DAMPING: f32 = 0.1;
const ANGULAR_DAMPING: f32 = 1.0;
/// Pixels in what the solver thinks of as a metre.
const LENGTH_UNIT: f32 = 100.0;
/// Things this many pixels apart count as touching.
const TOUCHING: f32 = 1.0;
/// A body shivers if it stays within this many pixels, measured this far from its centre too, for
/// this many ticks.
const SHIVER: f32 = 1.5;
const SHIVER_LEVER: f32 = 40.0;
const SHIVER_TICKS: u32 = 45;
/// Pixels per second above which a body's path is checked against areas, and not only its place.
const FAST: f32 = 240.0;

/// Pixels from the origin beyond which the solver's numbers are of no use.
pub(super) const SOLVER_REACH: f64 = 1e9;

/// The most colliders that a figure has.
const LIMBS: usize = 10;

/// With fewer that move, free places would save no time and only make checkpoints larger.
const MANY_COLLIDERS: usize = 2_000;

/// Pixels per second.
const HARD_KNOCK: f32 = 1000.0;

/// How finely one tick is solved. Joints need far more than contacts do to stay together.
#[derive(Clone, Copy, PartialEq)]
struct Precision {
    steps: u8,
    iterations: u8,
}

impl Precision {
    const PROPS: Self = Self { steps: 1, iterations: 4 };
    /// For limbs that are slower than [`HARD_KNOCK`], while no prop moves.
    const JOINTS: Self = Self { steps: 2, iterations: 12 };
    /// For a fast fall, or a prop that may be far heavier than the limb that it lands on.
    const STRAINED_JOINTS: Self = Self { steps: 8, iterations: 8 };
}

pub(super) const TERRAIN: Group = Group::GROUP_1;
pub(super) const PROP: Group = Group::GROUP_2;
pub(super) const WALKER: Group = Group::GROUP_3;
pub(super) const LIMB: Group = Group::GROUP_4;
pub(super) const AREA: Group = Group::GROUP_5;
/// A walker's whole height, legs included, which only areas notice.
pub(super) const PRESENCE: Group = Group::GROUP_6;

pub(super) fn groups(is: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::new(is, meets, InteractionTestMode::And)
}

pub(super) fn dynamic_body(at: Pose) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic()
        .pose(at)
        .linear_damping(LINEAR_DAMPING)
        .angular_damping(ANGULAR_DAMPING)
        .ccd_enabled(true)
}

pub(super) fn collider(shape: SharedShape, owner: usize, is: Group, meets: Group) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .user_data(owner as u128)
        .collision_groups(groups(is, meets))
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution_combine_rule(CoefficientCombineRule::ClampedSum)
}

fn place_of(object: &Object) -> Pose {
    frame(object.position, Vec2::from_degrees(object.rotation_deg))
}

fn scaled_outline(object: &Object) -> Vec<Vec2> {
    object.placed(&Transform::new(Vec2::ZERO, 0.0, object.scale))
}

/// A collider's data holds its object, and above that one more than the object that it lets pass.
pub(super) fn lets_pass(collider: &Collider, object: usize) -> bool {
    collider.user_data >> 64 == object as u128 + 1
}

/// The limbs of one ragdoll pass through each other, which keeps its joints together. A prop passes
/// through the figure that has just let go of it.
struct Exemptions;

impl PhysicsHooks for Exemptions {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let [first, second] = [a, b].map(|collider| collider.user_data as usize);
        (first != second && !lets_pass(a, second) && !lets_pass(b, first)).then_some(SolverFlags::default())
    }
}

pub(super) struct World {
    pub physics: PhysicsWorld,
    precision: Precision,
    /// Where each body that is awake has stayed close to, and for how many ticks.
    quiet: (Vec<(RigidBodyHandle, Vector, Vector)>, u32),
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
        Self { physics, precision: self.precision, quiet: self.quiet.clone() }
    }
}

impl World {
    pub fn new() -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vector::new(0.0, GRAVITY as f32);
        physics.integration_parameters.length_unit = LENGTH_UNIT;
        physics.integration_parameters.normalized_prediction_distance = 0.1;
        Self { physics, precision: Precision::PROPS, quiet: Default::default() }
    }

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
    pub fn add_prop(&mut self, owner: usize, object: &Object) -> Option<RigidBodyHandle> {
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
        Some(self.physics.insert(dynamic_body(place_of(object)), solid).0)
    }

    /// Adds a speck that only areas notice, to stand for a carried prop.
    pub fn add_presence(&mut self, owner: usize, at: Vec2) -> RigidBodyHandle {
        let speck = collider(SharedShape::ball(8.0), owner, PRESENCE, AREA)
            .active_collision_types(ActiveCollisionTypes::all());
        self.physics.insert(RigidBodyBuilder::kinematic_position_based().translation(vector(at)), speck).0
    }

    /// A body that would be beyond the solver's reach stays where it was.
    pub fn teleport(&mut self, body: RigidBodyHandle, to: Vec2) {
        if self.physics.bodies[body].translation() != vector(to) && to.length() < SOLVER_REACH {
            self.physics.bodies[body].set_translation(vector(to), true);
        }
    }

    /// `spin` is in degrees a second.
    pub fn launch(&mut self, body: RigidBodyHandle, velocity: Vec2, spin: f64) {
        self.physics.bodies[body].set_linvel(vector(velocity), true);
        self.physics.bodies[body].set_angvel(spin.to_radians() as f32, true);
    }

    /// Gives what was hit a velocity, or less of one if it is heavier than `mass`.
    pub fn push(&mut self, hit: Hit, velocity: Vec2, mass: f64, at: Vec2) {
        if let Some(body) =
            hit.prop.and_then(|body| self.physics.bodies.get_mut(body)).filter(|body| body.is_dynamic())
        {
            body.apply_impulse_at_point(
                vector(velocity * f64::from(body.mass()).min(mass)),
                vector(at),
                true,
            );
        }
    }

    /// Lets one figure, or none, pass through a prop.
    pub fn let_pass(&mut self, body: RigidBodyHandle, figure: Option<usize>) {
        let collider = &mut self.physics.colliders[self.physics.bodies[body].colliders()[0]];
        collider.user_data =
            u128::from(collider.user_data as u64) | figure.map_or(0, |figure| (figure as u128 + 1) << 64);
        collider.set_active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
    }

    /// Stops a body that has fallen below a height, and says whether it has just done so.
    pub fn stop_below(&mut self, body: RigidBodyHandle, y: f64) -> bool {
        let is_falling_out = self.physics.bodies[body].is_enabled()
            && f64::from(self.physics.bodies[body].translation().y) > y;
        if is_falling_out {
            self.physics.bodies[body].set_linvel(Vector::ZERO, false);
            self.physics.bodies[body].set_enabled(false);
        }
        is_falling_out
    }

    /// Makes what has been added visible to queries and contacts, without moving anything.
    pub fn refresh(&mut self) {
        // `detect_collisions` would do, but new bodies that it has seen never join the solver.
        self.physics.integration_parameters.dt = 0.0;
        self.physics.step_with_events(&Exemptions, &());
    }

    /// Moves on by one tick. `jointed` says whether a ragdoll is awake. `walkers` go to their new places,
    /// and `touching` is called with each pair of objects that touch or overlap along the way.
    pub fn step(
        &mut self,
        jointed: bool,
        walkers: &[(RigidBodyHandle, Vec2)],
        mut touching: impl FnMut(usize, usize),
    ) {
        let precision = self.precision_for(jointed);
        let parameters = &mut self.physics.integration_parameters;
        parameters.dt = TICK as f32 / f32::from(precision.steps);
        parameters.num_solver_iterations = precision.iterations.into();
        // Impulses remembered from longer steps would kick resting stacks into the air.
        parameters.warmstart_coefficient = if precision.steps > self.precision.steps { 0.0 } else { 1.0 };
        self.precision = precision;
        // Placed rather than moved: with a velocity, the solver would let one shove any weight.
        walkers.iter().for_each(|(handle, to)| self.teleport(*handle, *to));
        let starts: Vec<_> = self
            .awake()
            .filter(|(_, body)| body.linvel().length() > FAST)
            .map(|(handle, body)| (handle, body.translation()))
            .collect();
        for _ in 0..precision.steps {
            self.physics.step_with_events(&Exemptions, &());
            self.physics.integration_parameters.warmstart_coefficient = 1.0;
            self.touching(&mut touching);
        }
        // A small, fast prop can be on one side of a thin area before a step, and on the other after it.
        for (handle, from) in starts {
            let body = &self.physics.bodies[handle];
            let crossed = self.physics.intersect_ray(
                Ray::new(from, body.translation() - from),
                1.0,
                true,
                QueryFilter::new().groups(groups(Group::ALL, AREA)),
            );
            let owner =
                body.colliders().first().map(|collider| self.physics.colliders[*collider].user_data as usize);
            crossed
                .zip(owner.into_iter().cycle())
                .for_each(|((_, area, _), owner)| touching(owner, area.user_data as usize));
        }
        if jointed {
            self.calm_shivers();
        }
    }

    fn precision_for(&self, jointed: bool) -> Precision {
        let is_prop = |body: &RigidBody| {
            self.physics.colliders[body.colliders()[0]].collision_groups().memberships == PROP
        };
        match jointed {
            false => Precision::PROPS,
            true if self.awake().any(|(_, body)| is_prop(body) || body.linvel().length() > HARD_KNOCK) => {
                Precision::STRAINED_JOINTS
            }
            true => Precision::JOINTS,
        }
    }

    /// Wedged limbs can shiver for ever without going anywhere, which the solver never takes for
    /// rest. When nothing that is awake has gone anywhere for a while, it is all put to sleep.
    fn calm_shivers(&mut self) {
        let awake: Vec<_> = self
            .awake()
            .map(|(handle, body)| {
                (handle, body.center_of_mass(), body.rotation().transform_vector(Vector::X))
            })
            .collect();
        let (before, ticks) = &mut self.quiet;
        let stayed = before.len() == awake.len()
            && before.iter().zip(&awake).all(|(old, new)| {
                old.1.distance(new.1) < SHIVER && old.2.distance(new.2) * SHIVER_LEVER < SHIVER
            });
        *ticks += 1;
        if !stayed {
            self.quiet = (awake, 0);
        } else if *ticks >= SHIVER_TICKS {
            awake.iter().for_each(|(handle, ..)| self.physics.bodies[*handle].sleep());
            self.quiet = Default::default();
        }
    }

    fn awake(&self) -> impl Iterator<Item = (RigidBodyHandle, &RigidBody)> {
        self.physics
            .rigid_bodies()
            .filter(|(_, body)| body.is_dynamic() && body.is_enabled() && !body.is_sleeping())
    }

    pub fn touching(&self, mut visit: impl FnMut(usize, usize)) {
        let owner = |handle| {
            self.physics.colliders.get(handle).filter(|it| it.is_enabled()).map(|it| it.user_data as usize)
        };
        for pair in self.physics.contact_pairs() {
            // A fast bounce can begin and end between two steps, and leaves only its impulse.
            let mut points = pair.manifolds().iter().flat_map(|manifold| &manifold.points);
            if points.any(|point| point.dist <= TOUCHING || point.data.impulse > 0.0)
                && let Some((a, b)) = owner(pair.collider1).zip(owner(pair.collider2))
            {
                visit(a, b);
            }
        }
        for (_, a, _, b, _) in self.physics.intersection_pairs().filter(|pair| pair.4) {
            visit(a.user_data as usize, b.user_data as usize);
        }
    }

    pub fn keep_awake(&mut self) {
        self.physics
            .bodies
            .iter_mut()
            .for_each(|(_, body)| *body.activation_mut() = RigidBodyActivation::cannot_sleep());
    }

    pub fn is_at_rest(&self) -> bool {
        self.awake().next().is_none()
    }

    /// A body's place, and the unit vector along its +X.
    pub fn place(&self, body: RigidBodyHandle) -> (Vec2, Vec2) {
        let body = &self.physics.bodies[body];
        let x_axis = vec2(body.rotation().re.into(), body.rotation().im.into());
        (point(body.translation()), x_axis.direction().unwrap_or(vec2(1.0, 0.0)))
    }

    pub fn velocity(&self, body: RigidBodyHandle) -> Vec2 {
        point(self.physics.bodies[body].linvel())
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

    pub fn hash_into(&self, hasher: &mut Xxh3Default) {
        hasher.update(&self.quiet.1.to_le_bytes());
        for (_, body) in self.physics.rigid_bodies() {
            let (at, turn, speed, rest) =
                (body.translation(), body.rotation(), body.linvel(), body.activation());
            let state =
                [at.x, at.y, turn.re, turn.im, speed.x, speed.y, body.angvel(), rest.time_since_can_sleep];
            hasher.update(state.map(f32::to_le_bytes).as_flattened());
            hasher.update(&[rest.sleeping.into(), body.is_enabled().into()]);
        }
    }
}
