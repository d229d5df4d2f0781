//! Moving the world on.

use rapier2d::prelude::*;

use super::layers::*;
use super::world::{Precision, World};
use crate::scene::time::TICK;
/// Things this many pixels apart count as touching.
const TOUCHING: f32 = 1.0;
/// A body shivers if it stays within this many pixels, measured this far from its centre too, for
/// this many ticks.
const SHIVER: f32 = 1.5;
const SHIVER_LEVER: f32 = 40.0;
const SHIVER_TICKS: u32 = 45;
/// Pixels per second above which a body's path is checked against areas, and not only its place.
const FAST: f32 = 240.0;

const HARD_KNOCK: f32 = 1000.0;
impl World {
    /// Makes what has been added visible to queries and contacts, without moving anything.
    pub fn refresh(&mut self) {
        // `detect_collisions` would do, but new bodies that it has seen never join the solver.
        self.physics.integration_parameters.dt = 0.0;
        self.physics.step_with_events(&Exemptions, &());
    }

    /// Moves on by one tick. `jointed` says whether a ragdoll is awake. `walkers` go to their new places,
    /// and `touching` is called with each pair of objects that touch or overlap along the way.
    pub fn step(&mut self, mut touching: impl FnMut(usize, usize)) {
        let jointed = self.awake().any(|(_, body)| {
            self.physics.colliders[body.colliders()[0]].collision_groups().memberships == LIMB
        });
        let precision = self.precision_for(jointed);
        let parameters = &mut self.physics.integration_parameters;
        parameters.dt = TICK as f32 / f32::from(precision.steps);
        parameters.num_solver_iterations = precision.iterations.into();
        // Impulses remembered from longer steps would kick resting stacks into the air.
        parameters.warmstart_coefficient = if precision.steps > self.precision.steps { 0.0 } else { 1.0 };
        self.precision = precision;
        // Placed rather than moved: with a velocity, the solver would let one shove any weight.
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
}
