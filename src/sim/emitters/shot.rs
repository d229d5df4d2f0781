//! A projectile as it leaves its emitter.

use std::collections::{BTreeMap, VecDeque};

use super::outlet::{Muzzle, Outlet};
use crate::base::geometry::Vec2;
use crate::model::prop::Setting;
use crate::model::scene::time;
use crate::model::scene::{ByEntity, EntityId, Object, ObjectKind};
use crate::sim::hash::hash_fields;

#[derive(Clone, Copy)]
pub(in crate::sim) struct Shot {
    pub outlet: Outlet,
    pub wielder: Option<EntityId>,
    pub muzzle: Muzzle,
}

hash_fields!(Shot { outlet, wielder, muzzle });
hash_fields!(Muzzle { at, along });

impl Shot {
    /// With its origin at the muzzle. `serial` counts those of its prop, from 1. `None` if its prop can't be used.
    pub fn projectile(&self, serial: u32, entities: &ByEntity<Object>) -> Option<Object> {
        let Self { outlet, muzzle, .. } = *self;
        let emitter = outlet.emitter(entities);
        let mut projectile =
            entities[outlet.prop].projectile(outlet.anchor_id(entities), outlet.prop, serial)?;
        let degrees =
            muzzle.along.degrees() + outlet.noise("way", serial) * emitter.get(Setting::Spread) / 2.0;
        projectile.position = muzzle.at;
        projectile.rotation_deg = degrees - projectile.point_deg().unwrap_or(0.0);
        if let ObjectKind::Prop { entrance, .. } = &mut projectile.kind {
            entrance.velocity = Vec2::from_degrees(degrees) * emitter.get(Setting::Speed);
        }
        Some(projectile)
    }

    pub fn lifetime_ticks(&self, entities: &ByEntity<Object>) -> u32 {
        time::ticks(self.outlet.emitter(entities).get(Setting::Lifetime)).unwrap_or(1)
    }
}

/// A projectile that is in a run.
#[derive(Clone, Copy)]
pub(in crate::sim) struct LiveProjectile {
    pub object: EntityId,
    /// The tick in which it goes.
    pub last_tick: u32,
}

hash_fields!(LiveProjectile { object, last_tick });

/// The projectiles of a run.
#[derive(Clone, Default)]
pub(in crate::sim) struct Projectiles {
    /// The oldest first.
    pub live: VecDeque<LiveProjectile>,
    /// How many each prop has fired.
    pub counts: BTreeMap<EntityId, u32>,
}

hash_fields!(Projectiles { live, counts });

impl Projectiles {
    pub fn are_gone(&self) -> bool {
        self.live.is_empty()
    }
}
