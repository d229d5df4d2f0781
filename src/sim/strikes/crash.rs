//! A loose prop that nobody has thrown runs into a figure: it swings, rolls or falls onto it.

use std::collections::BTreeMap;

use super::blow::{Shove, Wound};
use crate::base::geometry::{Vec2, vec2};
use crate::model::scene::{EntityId, Posture};
use crate::sim::figure::{Body, Build, Surroundings};

/// Pixels a second. The figure flinches, or is knocked down, if it would need this speed to have the prop's momentum.
const FLINCHING_SPEED: f64 = 100.0;
const FELLING_SPEED: f64 = 800.0;

/// `rushing` has the velocities that the fast props had before this tick's step.
pub(super) fn shoves(
    body: &Body,
    rushing: &BTreeMap<EntityId, Vec2>,
    around: &mut Surroundings<'_>,
) -> Vec<Shove> {
    if body.posture() != Posture::Animated {
        return Vec::new();
    }
    let is_loose = |prop: &EntityId| body.ground() != Some(*prop) && !around.props.is_carried(*prop);
    let met: Vec<_> = around.contacts.just_met(body.object).filter(is_loose).collect();
    met.into_iter().filter_map(|prop| shove(body, prop, *rushing.get(&prop)?, around)).collect()
}

fn shove(body: &Body, prop: EntityId, velocity: Vec2, around: &mut Surroundings<'_>) -> Option<Shove> {
    let origin = around.props.transform(prop, around.world).origin;
    let mass = around.log.entities[prop].mass();
    let own_mass = Build::of(&body.figure).mass();
    let point = vec2(body.chest().x, origin.y.clamp(body.bounds().min.y, body.bounds().max.y));
    let speed = velocity.dot((point - origin).direction()?) * mass / own_mass;
    if speed < FLINCHING_SPEED {
        return None;
    }
    let knocks_down = speed >= FELLING_SPEED;
    // What comes from above goes through its legs into the ground.
    let shared = vec2(velocity.x * mass / (mass + own_mass), 0.0);
    if knocks_down {
        // To the solver a figure on its feet is a wall, which has stopped the prop dead.
        around.props.launch(prop, shared, 0.0, around.world);
    }
    let wound = Some(Wound { point, force: 1.0_f64.copysign(point.x - origin.x) });
    Some(Shove { object: body.object, velocity: knocks_down.then_some(shared), wound, knocks_down })
}
