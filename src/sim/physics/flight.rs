//! Where a loose body goes if it meets nothing.

use super::world::{ANGULAR_DAMPING, BodyId, GRAVITY, LINEAR_DAMPING, World};
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::model::scene::time::TICK;
use crate::sim::hash::hash_fields;

/// A body's motion at one tick.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Flight {
    pub origin: Vec2,
    pub degrees: f64,
    pub velocity: Vec2,
    /// Degrees a second.
    pub spin: f64,
}

hash_fields!(Flight { origin, degrees, velocity, spin });

impl Flight {
    /// With no spin.
    pub fn new(origin: Vec2, velocity: Vec2) -> Self {
        Self { origin, degrees: 0.0, velocity, spin: 0.0 }
    }

    /// The velocity that carries a body through `offset` in some time, allowing for damping.
    pub fn velocity_through(offset: Vec2, seconds: f64) -> Vec2 {
        let damping = f64::from(LINEAR_DAMPING);
        let terminal = vec2(0.0, GRAVITY / damping);
        terminal + (offset - terminal * seconds) * (damping / (1.0 - libm::exp(-damping * seconds)))
    }

    /// Now and in each tick to come.
    pub fn onward(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |now| Some(now.next()))
    }

    /// A tick later.
    pub fn next(self) -> Self {
        let fallen = self.velocity + vec2(0.0, GRAVITY * TICK);
        Self {
            origin: self.origin + self.velocity.lerp(fallen, 0.5) * TICK,
            degrees: self.degrees + self.spin * TICK,
            velocity: fallen / (1.0 + f64::from(LINEAR_DAMPING) * TICK),
            spin: self.spin / (1.0 + f64::from(ANGULAR_DAMPING) * TICK),
        }
    }

    pub fn transform(&self, scale: Vec2) -> Transform {
        Transform::new(self.origin, self.degrees, scale)
    }
}

impl World {
    pub fn flight(&self, body: BodyId) -> Flight {
        let (origin, along) = self.place(body);
        let spin = f64::from(self.physics.bodies[body.0].angvel()).to_degrees();
        Flight { origin, degrees: along.degrees(), velocity: self.velocity(body), spin }
    }
}
