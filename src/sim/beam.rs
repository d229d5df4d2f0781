//! The beam of an emitter anchor.

use super::event::{Contact, EventKind};
use super::figure::{Body, Surroundings};
use super::hash::hash_fields;
use super::physics::Hit;
use crate::base::geometry::{Vec2, edges, ray_to_line, vec2};
use crate::model::rig::Bone;
use crate::model::scene::{AnchorIndex, EntityId, Posture};

/// Pixels.
const BEAM_LENGTH: f64 = 3000.0;

#[derive(Clone, Copy)]
pub(crate) struct Beam {
    pub from: Vec2,
    pub to: Vec2,
    pub hit: Option<EntityId>,
}

hash_fields!(Beam { from, to, hit });

impl Beam {
    /// Casts the beam of an emitter of the held prop. It reports a hit when what it hits changes.
    pub(super) fn cast<'a>(
        body: &Body,
        emitter: AnchorIndex,
        last: Option<Self>,
        bodies: impl Iterator<Item = &'a Body>,
        around: &mut Surroundings<'_>,
    ) -> Option<Self> {
        let Surroundings { world, props, log, .. } = around;
        let prop = body.held()?.prop;
        let placed = props.transform(prop, world);
        let anchor = &props.anchors(prop)[emitter];
        let from = placed.apply(anchor.position);
        let along = anchor.heading(&placed).direction().unwrap_or(vec2(1.0, 0.0));
        let poked_through =
            world.wall_between(body.shoulder(), from).map(|wall| Hit { distance: 0.0, ..wall });
        let mut hit =
            poked_through.or_else(|| world.ray(from, along, BEAM_LENGTH, |owner| owner != body.object));
        let is_posed = |other: &&Body| other.posture() != Posture::Ragdoll && !other.has_fallen_out();
        for other in bodies.filter(is_posed).filter(|other| other.object != body.object) {
            let mut meet = |owner, depth: Option<f64>| {
                if let Some(distance) = depth.filter(|it| *it < hit.map_or(BEAM_LENGTH, |hit| hit.distance)) {
                    hit = Some(Hit { distance, owner, body: None });
                }
            };
            meet(other.object, other.depth_along(from, along, Bone::ALL));
            if let Some(held) = other.held() {
                let outline = log.entities[held.prop].placed(&props.transform(held.prop, world));
                let depths = edges(&outline).filter_map(|(a, b)| ray_to_line(from, along, [a, b], 0.0));
                meet(held.prop, depths.reduce(f64::min));
            }
        }
        let to = from + along * hit.map_or(BEAM_LENGTH, |hit| hit.distance);
        let hit = hit.map(|hit| hit.owner);
        if hit.is_some() && hit != last.and_then(|beam| beam.hit) {
            let contact = Contact::new(log.party(body.object), &anchor.id, to, None);
            log.add(EventKind::EmitterHit, prop, hit).contact = Some(contact);
        }
        Some(Self { from, to, hit })
    }
}
