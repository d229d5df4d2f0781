//! A figure weighs on the prop that it stands on. For the solver, it is a mass that is fixed to the prop under its feet.

use rapier2d::prelude::*;

use super::records::Rider;
use super::shape::{point, vector};
use super::world::{BodyId, World};
use crate::base::geometry::Vec2;

/// Pixels that a figure moves on a prop, before its mass is moved too. Moving that wakes the prop.
const SHIFT: f64 = 1.0;
/// A prop with no joint bears a figure's weight only if it is this many pixels across, and about as heavy as a plank.
/// Anything less would be squeezed out from under the feet or tipped on end, and no figure puts its whole weight on that.
const NARROWEST: f32 = 150.0;
const LIGHTEST: f32 = 7.0;

impl World {
    /// Puts a figure's weight on a prop for this tick.
    pub fn bear(&mut self, rider: Rider) {
        let body = &self.physics.bodies[rider.prop.0];
        let collider = self.first_collider(rider.prop);
        let is_sturdy = || {
            collider.mass() >= LIGHTEST
                && collider.shape().compute_local_aabb().extents().max_element() >= NARROWEST
        };
        if body.is_dynamic() && (self.has_joint(rider.prop) || is_sturdy()) {
            self.riders.aboard.push(rider);
        }
    }

    /// Before a step.
    pub(super) fn weigh_riders(&mut self) {
        let aboard = std::mem::take(&mut self.riders.aboard);
        let borne = &self.riders.borne;
        let is_same =
            |(old, new): (&Rider, &Rider)| old.prop == new.prop && old.point.distance(new.point) < SHIFT;
        if borne.len() == aboard.len() && borne.iter().zip(&aboard).all(is_same) {
            return;
        }
        for rider in std::mem::take(&mut self.riders.borne).iter().chain(&aboard) {
            let Some(body) = self.physics.bodies.get_mut(rider.prop.0) else { continue };
            let on_it = aboard.iter().filter(|other| other.prop == rider.prop);
            let masses = on_it.map(|it| MassProperties::new(vector(it.point), it.mass as f32, 0.0));
            // The solver's velocity is that of the centre of mass, which is about to move.
            let old_center = body.center_of_mass();
            let velocity = body.linvel();
            body.set_additional_mass_properties(masses.sum(), true);
            body.recompute_mass_properties_from_colliders(&self.physics.colliders);
            body.set_linvel(velocity + (body.center_of_mass() - old_center).perp() * body.angvel(), true);
        }
        for rider in aboard.iter().filter(|rider| rider.landing_speed > 0.0) {
            let Some(body) = self.physics.bodies.get_mut(rider.prop.0) else { continue };
            let impulse = Vector::Y * (rider.mass * rider.landing_speed) as f32;
            body.apply_impulse_at_point(impulse, *body.position() * vector(rider.point), true);
        }
        self.riders.borne = aboard;
    }

    /// That of a point of the scene, if it moved with a body.
    pub fn velocity_at(&self, body: BodyId, at: Vec2) -> Vec2 {
        self.physics.bodies.get(body.0).map_or(Vec2::ZERO, |body| point(body.velocity_at_point(vector(at))))
    }
}
