//! Letting bodies sleep that jitter without going anywhere, as wedged limbs can for ever.
//!
//! Such a body is only marked as ready to sleep. The solver puts a group of touching bodies to sleep together,
//! once all are ready. One that slept alone would lose its contacts and fall through the floor.

use rapier2d::prelude::*;

use super::layers::{LIMB, is_in};
use crate::sim::hash::{HashState, StateHasher};

/// A body jitters if it stays within this many pixels, measured this far from its centre too, for
/// this many ticks.
const JITTER: f32 = 1.5;
const LEVER: f32 = 40.0;
const TICKS: u32 = 45;
/// A limb needs only as many ticks as its ragdoll takes to count as at rest.
pub(in crate::sim) const LIMB_TICKS: u32 = 24;

/// Where a body has stayed close to.
#[derive(Clone, Copy)]
struct Stay {
    body: RigidBodyHandle,
    center: Vector,
    x_axis: Vector,
    ticks: u32,
    /// The last step that it was awake in.
    seen: u32,
}

#[derive(Clone, Default)]
pub(super) struct JitterWatch {
    /// By the index of the body's handle.
    stays: Vec<Option<Stay>>,
    steps: u32,
}

impl HashState for JitterWatch {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let Self { stays, steps } = self;
        for stay in stays.iter().flatten().filter(|stay| stay.seen == *steps) {
            let Stay { body: _, center, x_axis, ticks, seen: _ } = stay;
            hasher.add(&[center.x, center.y, x_axis.x, x_axis.y]).add(ticks);
        }
    }
}

impl JitterWatch {
    /// Notes where the bodies that are awake have got to, and returns those that only jitter.
    pub fn watch(&mut self, awake: &[RigidBodyHandle], physics: &PhysicsWorld) -> Vec<RigidBodyHandle> {
        let bodies = &physics.bodies;
        self.steps += 1;
        let mut jittering = Vec::new();
        for &body in awake {
            let index = body.into_raw_parts().0 as usize;
            if self.stays.len() <= index {
                self.stays.resize(index + 1, None);
            }
            let center = bodies[body].center_of_mass();
            let x_axis = bodies[body].rotation().transform_vector(Vector::X);
            let has_stayed = |stay: &Stay| {
                (stay.body, stay.seen + 1) == (body, self.steps)
                    && stay.center.distance(center) < JITTER
                    && stay.x_axis.distance(x_axis) * LEVER < JITTER
            };
            let stay = match self.stays[index].filter(has_stayed) {
                Some(stay) => Stay { ticks: (stay.ticks + 1).min(TICKS), seen: self.steps, ..stay },
                None => Stay { body, center, x_axis, ticks: 0, seen: self.steps },
            };
            self.stays[index] = Some(stay);
            let is_limb = || is_in(&physics.colliders[bodies[body].colliders()[0]], LIMB);
            if stay.ticks == TICKS || (stay.ticks >= LIMB_TICKS && is_limb()) {
                jittering.push(body);
            }
        }
        jittering
    }
}

pub(super) fn allow_sleep_at_once(bodies: &mut RigidBodySet, jittering: &[RigidBodyHandle]) {
    set_sleep_delay(bodies, jittering, 0.0);
}

/// This follows every step, so that a body which is woken later stays awake.
pub(super) fn restore_sleep_delay(bodies: &mut RigidBodySet, jittering: &[RigidBodyHandle]) {
    set_sleep_delay(bodies, jittering, RigidBodyActivation::default_time_until_sleep());
}

fn set_sleep_delay(bodies: &mut RigidBodySet, handles: &[RigidBodyHandle], seconds: f32) {
    for handle in handles {
        bodies[*handle].activation_mut().time_until_sleep = seconds;
    }
}
