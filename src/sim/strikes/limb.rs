//! A punch or a kick.

use super::blow::{Aftermath, IMPACT_RADIUS, Intent, PUSH_Y, Stop, moments};
use super::targets::Targets;
use crate::base::geometry::{Rect, vec2};
use crate::base::words::Keyword;
use crate::model::clip::Limb;
use crate::model::scene::time::TICK;
use crate::model::scene::{EntityId, ObjectRole};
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
    pub stop: Option<Stop>,
}

hash_fields!(LimbStrike { limb, intent, last_live_tick, hit, stop });

impl LimbStrike {
    pub fn follow(
        &mut self,
        body: &Body,
        bodies: &[&Body],
        aftermath: &mut Aftermath,
        around: &mut Surroundings<'_>,
    ) {
        let [from, to] =
            [body.previous_pose(), body.pose()].map(|pose| pose.end(&body.figure, self.limb.bone()));
        let targets = Targets::near(
            Rect::at(from).union(Rect::at(to)),
            body.object,
            self.intent.target,
            bodies,
            around,
        );
        for share in moments(from.distance(to)) {
            let point = from.lerp(to, share);
            for hit in targets.at(point, around) {
                // A kick begins on the ground, which is no impact.
                let is_terrain = around.log.entities[hit.owner].role() == ObjectRole::Terrain;
                let is_stray = is_terrain && self.intent.target != Some(hit.owner);
                let is_shielded = around.world.wall_between(body.chest(), point).is_some_and(|wall| {
                    wall.owner != hit.owner && wall.distance < body.chest().distance(point) - IMPACT_RADIUS
                });
                if is_stray || is_shielded || hit.owner == body.object || self.hit.contains(&hit.owner) {
                    continue;
                }
                if !targets.is_blocking(hit.owner) {
                    self.hit.push(hit.owner);
                    let speed = Some(to.distance(from) / TICK);
                    let contact = Contact::new(around.log.party(body.object), self.limb.name(), point, speed);
                    around.log.add(EventKind::Impact, body.object, Some(hit.owner)).contact = Some(contact);
                }
                let push = vec2(body.facing.sign(), PUSH_Y) * LIMB_PUSH;
                let Some(defender) = targets.defender(hit.owner) else {
                    aftermath.shoves.push(self.intent.land(hit, point, push, around));
                    continue;
                };
                aftermath.shoves.push(self.intent.parried(defender, body.object, push, around));
                let stop = Stop { striker: body.object, share, is_parried: true };
                self.stop = Some(stop);
                return aftermath.stops.push(stop);
            }
        }
    }
}
