//! A prop that is swung or thrown.

use super::blow::{Intent, PUSH_Y, Shove, hits_along};
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::model::prop::Role;
use crate::model::scene::time::TICK;
use crate::model::scene::{EntityId, Object, ObjectRole};
use crate::sim::event::{Contact, EventKind};
use crate::sim::figure::{Body, Surroundings};
use crate::sim::hash::hash_fields;
use crate::sim::physics::Hit;

/// Pixels a second. Anything slower is a touch.
const IMPACT_SPEED: f64 = 200.0;
/// The share of the anchor's speed that a swing gives to what it hits.
const PUSH_SHARE: f64 = 0.1;
/// Pixels a second. A long weapon hits no harder than this.
const HARDEST_PUSH: f64 = 420.0;
/// What an `impact` names as its anchor when a prop has none with that role.
const FAR_END: &str = "far_end";
/// A throw is over once the prop has moved less than this many pixels in each of this many ticks.
/// The top of a steep arc is that slow for two ticks at most.
const STILL_DISTANCE: f64 = 0.25;
pub(super) const STILL_TICKS: u32 = 5;

/// A place on a prop that strikes.
#[derive(Clone, Copy)]
pub(in crate::sim) struct StrikingPoint<'a> {
    name: &'a str,
    pub position: Vec2,
}

fn impact_anchors(prop: &Object) -> Vec<StrikingPoint<'_>> {
    let anchors = prop.prop().into_iter().flat_map(|prop| &prop.anchors).filter(|it| it.role == Role::Impact);
    let mut points: Vec<_> =
        anchors.map(|it| StrikingPoint { name: &it.id, position: it.position }).collect();
    // Which of two strikes first must not depend on the order of the file's keys.
    points.sort_by_key(|point| point.name);
    points
}

/// What an aimed swing strikes with: the impact anchors, or else the end that is farthest from the grip.
pub(in crate::sim) fn striking_points(prop: &Object, grip: Vec2) -> Vec<StrikingPoint<'_>> {
    let mut points = impact_anchors(prop);
    if points.is_empty() {
        let far_end = prop.outline().into_iter().max_by(|a, b| a.distance(grip).total_cmp(&b.distance(grip)));
        points.push(StrikingPoint { name: FAR_END, position: far_end.unwrap_or(grip) });
    }
    points
}

/// A swing or a throw, during which a prop's impact anchors are live.
#[derive(Clone)]
pub(super) struct PropStrike {
    /// The stickman who swings or threw it.
    pub wielder: EntityId,
    pub intent: Intent,
    /// For a swing, the last tick that its action kept it going in.
    pub last_swing_tick: Option<u32>,
    /// Where the prop was a tick ago.
    last: Transform,
    /// Its velocity in that tick.
    velocity: Vec2,
    pub still_ticks: u32,
    /// Each object is hit once.
    pub hit: Vec<EntityId>,
}

hash_fields!(PropStrike { wielder, intent, last_swing_tick, last, velocity, still_ticks, hit });

/// One impact anchor meeting one object.
struct Blow<'a> {
    anchor: &'a str,
    hit: Hit,
    point: Vec2,
    speed: f64,
}

impl PropStrike {
    pub fn new(
        prop: EntityId,
        wielder: EntityId,
        intent: Intent,
        last_swing_tick: Option<u32>,
        around: &Surroundings<'_>,
    ) -> Self {
        let last = around.props.transform(prop, around.world);
        Self { wielder, intent, last_swing_tick, last, velocity: Vec2::ZERO, still_ticks: 0, hit: Vec::new() }
    }

    /// What the prop met on its way to `now`. `swinger` is `None` for a throw.
    fn blows<'s>(
        &self,
        prop: EntityId,
        now: &Transform,
        swinger: Option<&Body>,
        around: &Surroundings<'s>,
    ) -> Vec<Blow<'s>> {
        let entities = around.log.entities;
        let grip = swinger.and_then(Body::held).map(|held| around.props.anchors(prop)[held.grip].position);
        let aimed = self.intent.target.zip(grip);
        let object = &entities[prop];
        let anchors = aimed.map_or_else(|| impact_anchors(object), |(_, grip)| striking_points(object, grip));
        let mut blows = self.swept(&anchors, now, around);
        if let Some(((target, grip), body)) = aimed.zip(swinger) {
            // Its follow-through may brush the ground, which is no impact.
            blows.retain(|blow| blow.hit.body.is_some());
            let close = self.at_close_quarters(&anchors, grip, body, now, around);
            blows.extend(close.into_iter().filter(|blow| blow.hit.owner == target));
        }
        match swinger.map(Body::shoulder) {
            Some(shoulder) => blows.retain(|blow| {
                let wall = around.world.wall_between(shoulder, blow.point);
                wall.is_none_or(|wall| wall.owner == blow.hit.owner)
            }),
            None => {
                let met = around.contacts.just_met(prop);
                let solids = met.filter(|other| entities[*other].role() != ObjectRole::Area);
                blows.extend(solids.filter_map(|other| self.collided(&anchors, now, other)));
            }
        }

        blows
    }

    pub fn follow(
        &mut self,
        prop: EntityId,
        swinger: Option<&Body>,
        around: &mut Surroundings<'_>,
    ) -> Vec<Shove> {
        let now = around.props.transform(prop, around.world);
        let mut shoves = Vec::new();
        for Blow { anchor, hit, point, speed } in self.blows(prop, &now, swinger, around) {
            let is_exempt = [prop, self.wielder].contains(&hit.owner) || around.props.is_carried(hit.owner);
            if speed < IMPACT_SPEED || is_exempt || self.hit.contains(&hit.owner) {
                continue;
            }
            self.hit.push(hit.owner);
            let contact = Contact::new(around.log.party(self.wielder), anchor, point, Some(speed));
            around.log.add(EventKind::Impact, prop, Some(hit.owner)).contact = Some(contact);
            if swinger.is_some() {
                // An overhead blow comes straight down, and would only press things into the ground.
                let velocity = vec2(now.handedness(), PUSH_Y) * (speed * PUSH_SHARE).min(HARDEST_PUSH);
                shoves.push(self.intent.land(hit, point, velocity, around));
            }
        }
        let moved = now.origin - self.last.origin;
        self.still_ticks = if moved.length() < STILL_DISTANCE { self.still_ticks + 1 } else { 0 };
        self.velocity = moved / TICK;
        self.last = now;
        shoves
    }

    /// What the shaft and the arm meet. An aimed swing hits with those what is too near for the head.
    fn at_close_quarters<'a>(
        &self,
        anchors: &[StrikingPoint<'a>],
        grip: Vec2,
        swinger: &Body,
        now: &Transform,
        around: &Surroundings<'_>,
    ) -> Vec<Blow<'a>> {
        let along_shaft = |point: &StrikingPoint<'a>| {
            [0.25, 0.5, 0.75, 1.0]
                .map(|share| StrikingPoint { position: point.position.lerp(grip, share), ..*point })
        };
        let mut blows = self.swept(&anchors.iter().flat_map(along_shaft).collect::<Vec<_>>(), now, around);
        let wrist = now.apply(grip);
        let shoulder = swinger.shoulder();
        if let Some(anchor) = anchors.first()
            && wrist.y > shoulder.y
        {
            let speed = wrist.distance(self.last.apply(grip)) / TICK;
            let met = hits_along(wrist, shoulder, around.world);
            blows.extend(met.map(|(point, hit)| Blow { anchor: anchor.name, hit, point, speed }));
        }
        blows
    }

    /// What the anchors passed close to on their way to `now`, in the order of their paths.
    fn swept<'a>(
        &self,
        anchors: &[StrikingPoint<'a>],
        now: &Transform,
        around: &Surroundings<'_>,
    ) -> Vec<Blow<'a>> {
        let mut blows = Vec::new();
        for anchor in anchors {
            let [from, to] = [&self.last, now].map(|placed| placed.apply(anchor.position));
            let speed = to.distance(from) / TICK;
            if !speed.is_finite() {
                continue;
            }
            let met = hits_along(from, to, around.world);
            blows.extend(met.map(|(point, hit)| Blow { anchor: anchor.name, hit, point, speed }));
        }
        blows
    }

    /// A thrown prop spins, so it would be luck if the anchor itself came first. Whatever its body runs
    /// into is struck by the anchor that is farthest ahead, at the speed from before it was stopped.
    fn collided<'a>(
        &self,
        anchors: &[StrikingPoint<'a>],
        now: &Transform,
        owner: EntityId,
    ) -> Option<Blow<'a>> {
        let ahead = |anchor: &StrikingPoint<'_>| now.turn(anchor.position).dot(self.velocity);
        let anchor = anchors.iter().max_by(|a, b| ahead(a).total_cmp(&ahead(b)))?;
        let hit = Hit { distance: 0.0, owner, body: None };
        Some(Blow {
            anchor: anchor.name,
            hit,
            point: now.apply(anchor.position),
            speed: self.velocity.length(),
        })
    }
}
