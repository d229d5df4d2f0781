//! What a beam, a light or a drop meets on a straight way.

use super::outlet::{Glow, Muzzle, Outlet};
use crate::base::geometry::{Rect, Vec2, edges, ray_to_line};
use crate::model::prop::{Emitter, EmitterKind, Setting};
use crate::model::rig::Bone;
use crate::model::scene::EntityId;
use crate::sim::figure::{Body, Surroundings};
use crate::sim::physics::Hit;

/// Rays across a cone of light.
const LIGHT_RAYS: u8 = 49;
/// Pixels short of a wall that a muzzle is taken to be, if it has been poked through that.
const WALL_GAP: f64 = 1.0;
/// The share of the way from a muzzle to its wielder's shoulders in which it is found to be poked through something.
const BARREL_SHARE: f64 = 0.7;

/// A held prop is not solid, so its muzzle may be beyond a wall, or beyond what it is held up to. It then points at
/// that from its wielder's side.
pub(super) fn on_wielders_side(
    muzzle: Muzzle,
    prop: EntityId,
    wielder: Option<EntityId>,
    bodies: &[&Body],
    around: &Surroundings<'_>,
) -> Muzzle {
    let stopped = |body: &&Body| {
        let shoulder = body.shoulder();
        let along = (muzzle.at - shoulder).direction()?;
        let reach = muzzle.at.distance(shoulder);
        if let Some(wall) = around.world.wall_between(shoulder, muzzle.at) {
            return Some(Muzzle { at: shoulder + along * (wall.distance - WALL_GAP).max(0.0), along });
        }
        // Along the barrel, from about the elbow.
        let behind = Muzzle { at: muzzle.at - muzzle.along * (reach * BARREL_SHARE), ..muzzle };
        let met = first_met(behind, reach * BARREL_SHARE, [Some(prop), wielder], bodies, around)?;
        (met.distance > 0.0)
            .then(|| Muzzle { at: behind.at + muzzle.along * (met.distance - WALL_GAP), ..muzzle })
    };
    bodies.iter().find(|body| Some(body.object) == wielder).and_then(stopped).unwrap_or(muzzle)
}

/// The first solid, limb or held prop along a ray. It passes the objects that are `exempt`.
pub(super) fn first_met(
    Muzzle { at, along }: Muzzle,
    reach: f64,
    exempt: [Option<EntityId>; 2],
    bodies: &[&Body],
    around: &Surroundings<'_>,
) -> Option<Hit> {
    let is_met = |object| !exempt.contains(&Some(object));
    let mut hit = around.world.ray(at, along, reach, is_met);
    let way = Rect::at(at).union(Rect::at(at + along * reach));
    for body in bodies.iter().filter(|body| is_met(body.object) && body.is_posed_near(way)) {
        let mut meet = |owner, depth: Option<f64>| {
            if let Some(distance) = depth.filter(|it| *it < hit.map_or(reach, |hit| hit.distance)) {
                hit = Some(Hit { distance, owner, body: None });
            }
        };
        meet(body.object, body.depth_along(at, along, Bone::ALL));
        if let Some(held) = body.held().filter(|held| is_met(held.prop)) {
            let outline = around.props.outline(held.prop, around.world);
            meet(
                held.prop,
                edges(&outline).filter_map(|(a, b)| ray_to_line(at, along, [a, b], 0.0)).reduce(f64::min),
            );
        }
    }
    hit
}

/// A beam or a light, and where its middle meets something or ends.
pub(super) fn glow(
    outlet: Outlet,
    emitter: &Emitter,
    muzzle: Muzzle,
    wielder: Option<EntityId>,
    bodies: &[&Body],
    around: &Surroundings<'_>,
) -> (Glow, Vec2) {
    let range = emitter.get(Setting::Range);
    let hit = first_met(muzzle, range, [Some(outlet.prop), wielder], bodies, around);
    let point = muzzle.at + muzzle.along * hit.map_or(range, |hit| hit.distance);
    let light_ray = |index: u8| {
        let aside = f64::from(index) / f64::from(LIGHT_RAYS - 1) - 0.5;
        let along = Vec2::from_degrees(muzzle.along.degrees() + aside * emitter.get(Setting::Spread));
        let wall = around.world.wall_between(muzzle.at, muzzle.at + along * range);
        muzzle.at + along * wall.map_or(range, |wall| wall.distance)
    };
    let ends = if emitter.kind == EmitterKind::Light {
        (0..LIGHT_RAYS).map(light_ray).collect()
    } else {
        vec![point]
    };
    let hit = hit.map(|hit| hit.owner);
    (Glow { kind: emitter.kind, color: emitter.color, from: muzzle.at, ends, range, hit }, point)
}
