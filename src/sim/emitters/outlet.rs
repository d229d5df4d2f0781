//! An emitter anchor in a run: where it points, and the glow that it gives.

use crate::base::geometry::{Color, Vec2, vec2};
use crate::base::noise::noise;
use crate::model::prop::{Emitter, EmitterKind};
use crate::model::scene::{AnchorIndex, ByEntity, EntityId, Object};
use crate::sim::event::{Contact, EventKind};
use crate::sim::figure::Surroundings;
use crate::sim::hash::{HashState, StateHasher, hash_fields};

/// One anchor of one prop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Outlet {
    pub prop: EntityId,
    pub anchor: AnchorIndex,
}

/// The anchor's index depends on the order of the file's keys. What comes out of it is hashed.
impl HashState for Outlet {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.prop);
    }
}

impl Outlet {
    pub(in crate::sim) fn anchor_id(self, entities: &ByEntity<Object>) -> &str {
        entities[self.prop].prop().map_or("", |prop| &prop.anchors[self.anchor].id)
    }

    pub(in crate::sim) fn emitter(self, entities: &ByEntity<Object>) -> Emitter {
        let written = entities[self.prop].prop().and_then(|prop| prop.emitter(self.anchor_id(entities)));
        written.cloned().unwrap_or_default()
    }

    pub(in crate::sim) fn muzzle(self, around: &Surroundings<'_>) -> Muzzle {
        let placed = around.props.transform(self.prop, around.world);
        let anchor = &around.props.anchors(self.prop)[self.anchor];
        Muzzle {
            at: placed.apply(anchor.position),
            along: anchor.heading(&placed).direction().unwrap_or(vec2(1.0, 0.0)),
        }
    }

    /// From -1 to 1, and always the same for one prop, channel and serial number.
    pub(super) fn noise(self, channel: &str, serial: u32) -> f64 {
        let seed = ((self.prop.index() as u64) << 32) | u64::from(serial);
        noise(channel, seed)
    }

    /// Reports that what it sends has met an object. Without a wielder, the prop is its own.
    pub(super) fn report_hit(
        self,
        wielder: Option<EntityId>,
        object: EntityId,
        point: Vec2,
        around: &mut Surroundings<'_>,
    ) {
        let log = &mut around.log;
        let contact =
            Contact::new(log.party(wielder.unwrap_or(self.prop)), self.anchor_id(log.entities), point, None);
        log.add(EventKind::EmitterHit, self.prop, Some(object)).contact = Some(contact);
    }
}

/// Where an emitter is, and the unit vector that it points along.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Muzzle {
    pub at: Vec2,
    pub along: Vec2,
}

/// A beam or a light, in one tick.
#[derive(Clone)]
pub(crate) struct Glow {
    pub kind: EmitterKind,
    pub color: Option<Color>,
    pub from: Vec2,
    /// Where each of its rays ends. A beam has one.
    pub ends: Vec<Vec2>,
    pub range: f64,
    /// What its middle meets.
    pub hit: Option<EntityId>,
}

// The rest follows from the prop and the terrain.
hash_fields!(Glow { from, hit } except { kind, color, ends, range });
