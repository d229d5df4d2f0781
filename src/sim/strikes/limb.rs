//! A punch or a kick.

use super::blow::{IMPACT_RADIUS, Intent, PUSH_Y, Shove, hits_along};
use crate::base::geometry::vec2;
use crate::base::words::Keyword;
use crate::model::clip::Limb;
use crate::model::scene::EntityId;
use crate::model::scene::time::TICK;
use crate::sim::event::{Contact, EventKind};
use crate::sim::figure::{Body, Surroundings};
use crate::sim::hash::hash_fields;

/// Pixels a second that it gives to what it hits.
const LIMB_PUSH: f64 = 300.0;

#[derive(Clone)]
pub(super) struct LimbStrike {
    pub limb: Limb,
    pub intent: Intent,
    /// The last tick that its action kept it going in.
    pub last_live_tick: u32,
    /// Each object is hit once.
    pub hit: Vec<EntityId>,
}

hash_fields!(LimbStrike { limb, intent, last_live_tick, hit });

impl LimbStrike {
    pub fn follow(&mut self, body: &Body, around: &mut Surroundings<'_>) -> Vec<Shove> {
        let [from, to] =
            [body.previous_pose(), body.pose()].map(|pose| pose.end(&body.figure, self.limb.bone()));
        let mut shoves = Vec::new();
        for (point, hit) in hits_along(from, to, around.world).collect::<Vec<_>>() {
            // A kick begins on the ground, which is no impact.
            let is_stray = hit.body.is_none() && self.intent.target != Some(hit.owner);
            let is_exempt = hit.owner == body.object || around.props.is_carried(hit.owner);
            let is_shielded = around.world.wall_between(body.chest(), point).is_some_and(|wall| {
                wall.owner != hit.owner && wall.distance < body.chest().distance(point) - IMPACT_RADIUS
            });
            if is_stray || is_exempt || is_shielded || self.hit.contains(&hit.owner) {
                continue;
            }
            self.hit.push(hit.owner);
            let speed = Some(to.distance(from) / TICK);
            let contact = Contact::new(around.log.party(body.object), self.limb.name(), point, speed);
            around.log.add(EventKind::Impact, body.object, Some(hit.owner)).contact = Some(contact);
            shoves.push(self.intent.land(hit, point, vec2(body.facing.sign(), PUSH_Y) * LIMB_PUSH, around));
        }
        shoves
    }
}
