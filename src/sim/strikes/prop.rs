//! A prop that is swung or thrown.

use super::blow::{Aftermath, Intent, PUSH_Y, Shove, Stop, Wound, moments};
use super::missile::{self, Encounter};
use super::points::{StrikingPoint, along_shaft, impact_anchors, striking_points};
use super::targets::Targets;
use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::model::scene::time::TICK;
use crate::model::scene::{EntityId, Object, ObjectRole, Posture};
use crate::sim::event::{Contact, EventKind};
use crate::sim::figure::{Body, DefenceKind, Surroundings};
use crate::sim::hash::hash_fields;
use crate::sim::physics::Hit;

/// Pixels a second. Anything slower is a touch.
const IMPACT_SPEED: f64 = 200.0;
/// The share of the anchor's speed that a swing gives to what it hits.
const PUSH_SHARE: f64 = 0.1;
/// Pixels a second. A long weapon hits no harder than this.
const HARDEST_PUSH: f64 = 420.0;
/// How hard a figure flinches at a thrown prop, where a usual blow is 1.
const THROWN_FORCE: f64 = 0.8;
/// A throw is over once the prop has moved less than this many pixels in each of this many ticks.
/// The top of a steep arc is that slow for two ticks at most.
const STILL_DISTANCE: f64 = 0.25;
pub(super) const STILL_TICKS: u32 = 5;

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
    /// Whether it has been thrown, and has met nothing yet.
    pub is_in_flight: bool,
    /// Each object is hit once.
    pub hit: Vec<EntityId>,
    pub stop: Option<Stop>,
}

hash_fields!(PropStrike {
    wielder,
    intent,
    last_swing_tick,
    last,
    velocity,
    still_ticks,
    is_in_flight,
    hit,
    stop
});

/// One impact anchor meeting one object.
struct Blow<'a> {
    anchor: &'a str,
    hit: Hit,
    point: Vec2,
    speed: f64,
    /// When in the tick, from 0 to 1.
    share: f64,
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
        Self {
            wielder,
            intent,
            last_swing_tick,
            last,
            velocity: around.props.velocity(prop, around.world),
            still_ticks: 0,
            is_in_flight: last_swing_tick.is_none(),
            hit: Vec::new(),
            stop: None,
        }
    }

    /// A prop with no impact anchor strikes only if it is meant for an object, or is a projectile.
    fn anchors<'a>(&self, prop: &'a Object, grip: Vec2) -> Vec<StrikingPoint<'a>> {
        match self.intent.target {
            Some(_) => striking_points(prop, grip),
            None if prop.entrance().fired_from.is_some() => striking_points(prop, grip),
            None => impact_anchors(prop),
        }
    }

    /// What the prop met on its way to `now`, in order. `swinger` is `None` for a throw.
    fn blows<'s>(
        &self,
        prop: EntityId,
        now: &Transform,
        swinger: Option<&Body>,
        targets: &Targets<'_>,
        around: &Surroundings<'s>,
    ) -> Vec<Blow<'s>> {
        let entities = around.log.entities;
        let object = &entities[prop];
        let anything = |point| targets.at(point, around);
        let Some((body, held)) = swinger.and_then(|body| Some((body, body.held()?))) else {
            let anchors = self.anchors(object, Vec2::ZERO);
            let mut blows = self.swept(&anchors, now, anything);
            // Figures and their props are met by its whole outline, and only while it is in flight.
            blows.retain(|blow| targets.holder_of(blow.hit.owner).is_none());
            blows.retain(|blow| {
                blow.hit.body.is_some() || entities[blow.hit.owner].role() != ObjectRole::Stickman
            });
            let met = around.contacts.just_met(prop);
            let solids = met.filter(|other| entities[*other].role() != ObjectRole::Area);
            blows.extend(solids.filter_map(|other| self.collided(&anchors, now, other)));
            return blows;
        };
        let grip = held.point(object);
        let anchors = self.anchors(object, grip);
        let shaft = along_shaft(&anchors, grip);
        let mut blows = self.swept(&shaft, now, |point| targets.guards_at(point));
        blows.extend(self.swept(&anchors, now, anything));
        // It hits with the shaft a figure that is too near for the head, and its target with the arm too.
        let mut close = self.swept(&shaft, now, anything);
        let is_target = |blow: &Blow<'_>| self.intent.target == Some(blow.hit.owner);
        close.retain(|blow| is_target(blow) || entities[blow.hit.owner].role() == ObjectRole::Stickman);
        if self.intent.target.is_some() {
            // Its follow-through may brush the ground, which is no impact.
            blows.retain(|blow| entities[blow.hit.owner].role() != ObjectRole::Terrain);
            close
                .extend(self.with_the_arm(&anchors, grip, body, now, anything).into_iter().filter(is_target));
        }
        blows.extend(close);
        blows.retain(|blow| {
            let wall = around.world.wall_between(body.shoulder(), blow.point);
            wall.is_none_or(|wall| wall.owner == blow.hit.owner)
        });
        blows.sort_by(|a, b| a.share.total_cmp(&b.share));
        blows
    }

    pub fn follow(
        &mut self,
        prop: EntityId,
        swinger: Option<&Body>,
        bodies: &[&Body],
        aftermath: &mut Aftermath,
        around: &mut Surroundings<'_>,
    ) {
        let now = around.props.transform(prop, around.world);
        let area = around.log.entities[prop].bounds_at(&now);
        let targets = Targets::near(area, self.wielder, self.intent.target, bodies, around);
        for Blow { anchor, hit, point, speed, share } in self.blows(prop, &now, swinger, &targets, around) {
            let gun = around.log.entities[prop].entrance().fired_from;
            let is_exempt = [Some(prop), Some(self.wielder), gun].contains(&Some(hit.owner));
            if speed < IMPACT_SPEED || is_exempt || self.hit.contains(&hit.owner) {
                continue;
            }
            if !targets.is_blocking(hit.owner) {
                self.report(prop, hit.owner, anchor, point, speed, around);
            }
            let Some(swinger) = swinger else {
                aftermath.shoves.push(self.wound(hit.owner, point));
                continue;
            };
            // An overhead blow comes straight down, and would only press things into the ground.
            let push = vec2(swinger.facing.sign(), PUSH_Y) * (speed * PUSH_SHARE).min(HARDEST_PUSH);
            let defender = targets.defender(hit.owner);
            aftermath.shoves.push(match defender {
                Some(defender) => self.intent.parried(defender, self.wielder, push, around),
                None => self.intent.land(hit, point, push, around),
            });
            let is_figure = around.log.entities[hit.owner].role() == ObjectRole::Stickman;
            if is_figure || defender.is_some() || self.intent.target == Some(hit.owner) {
                let stop = Stop { striker: self.wielder, share, is_parried: defender.is_some() };
                self.stop = Some(stop);
                aftermath.stops.push(stop);
                break;
            }
        }
        if self.is_in_flight {
            self.fly(prop, &now, area, bodies, aftermath, around);
        }
        let moved = now.origin - self.last.origin;
        self.still_ticks = if moved.length() < STILL_DISTANCE { self.still_ticks + 1 } else { 0 };
        self.velocity = moved / TICK;
        self.last = now;
    }

    fn report(
        &mut self,
        prop: EntityId,
        object: EntityId,
        anchor: &str,
        point: Vec2,
        speed: f64,
        around: &mut Surroundings<'_>,
    ) {
        self.hit.push(object);
        let contact = Contact::new(around.log.party(self.wielder), anchor, point, Some(speed));
        around.log.add(EventKind::Impact, prop, Some(object)).contact = Some(contact);
    }

    /// A thrown prop moves no figure from its place.
    fn wound(&self, object: EntityId, point: Vec2) -> Shove {
        let wound = Some(Wound { point, force: THROWN_FORCE.copysign(self.velocity.x) });
        Shove { object, velocity: None, wound, knocks_down: false }
    }

    /// One tick of a flight. It is over once the prop has met anything.
    fn fly(
        &mut self,
        prop: EntityId,
        now: &Transform,
        area: Rect,
        bodies: &[&Body],
        aftermath: &mut Aftermath,
        around: &mut Surroundings<'_>,
    ) {
        // What has been dodged does no harm on the rebound either.
        for body in bodies.iter().filter(|it| it.defence_against(self.wielder) == Some(DefenceKind::Evasion))
        {
            if !self.hit.contains(&body.object) {
                self.hit.push(body.object);
            }
        }
        let mut targets = Targets::near(area, self.wielder, self.intent.target, bodies, around);
        // What goes straight up comes down on the thrower.
        let is_falling = around.props.ignored_by(prop) != Some(self.wielder) && self.velocity.y > 0.0;
        let is_coming_to =
            |body: &Body| is_falling && self.velocity.dot(body.shoulder() - self.last.origin) > 0.0;
        for body in bodies.iter().filter(|body| body.object == self.wielder && is_coming_to(body)) {
            targets.add_if_near(body, area, around);
        }
        let encounter = missile::encounter(prop, [&self.last, now], &targets, &self.hit, around);
        let entities = around.log.entities;
        let has_landed =
            around.contacts.just_met(prop).any(|other| entities[other].role() != ObjectRole::Area);
        if encounter.is_none() && !has_landed && self.still_ticks + 1 < STILL_TICKS {
            return missile::point_forward(prop, around);
        }
        self.is_in_flight = false;
        around.props.set_in_flight(prop, false, around.world);
        let overlapped =
            || bodies.iter().find(|it| it.posture() != Posture::Ragdoll && it.bounds().overlaps(area));
        if let Some(figure) = encounter.as_ref().map(|it| it.figure).or_else(|| Some(overlapped()?.object)) {
            around.props.let_pass(prop, Some(figure), around.world);
        }
        if let Some(encounter) = encounter {
            self.strike_in_flight(prop, &encounter, &targets, aftermath, around);
        }
    }

    fn strike_in_flight(
        &mut self,
        prop: EntityId,
        encounter: &Encounter,
        targets: &Targets<'_>,
        aftermath: &mut Aftermath,
        around: &mut Surroundings<'_>,
    ) {
        let Encounter { object, point, placed, .. } = *encounter;
        let speed = around.props.velocity(prop, around.world).length();
        let entities = around.log.entities;
        let anchors = self.anchors(&entities[prop], Vec2::ZERO);
        let distance = |anchor: &StrikingPoint<'_>| placed.apply(anchor.position).distance(point);
        let is_impact = speed >= IMPACT_SPEED && object != self.wielder && !targets.is_blocking(object);
        if let Some(anchor) = anchors.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
            && is_impact
        {
            self.report(prop, object, anchor.name, point, speed, around);
        }
        match targets.defender(object) {
            Some(defender) => {
                around.log.add(EventKind::Parried, defender, Some(self.wielder));
            }
            None => {
                around.contacts.touch(object, prop, around.log.tick);
                aftermath.shoves.push(missile::shove(prop, self.wound(object, point), around));
            }
        }
        self.hit.push(encounter.figure);
        encounter.bounce(prop, around);
    }

    /// What lies between the wrist and the shoulder, once the arm is on its way down.
    fn with_the_arm<'a>(
        &self,
        anchors: &[StrikingPoint<'a>],
        grip: Vec2,
        swinger: &Body,
        now: &Transform,
        hits_at: impl Fn(Vec2) -> Vec<Hit>,
    ) -> Vec<Blow<'a>> {
        let wrist = now.apply(grip);
        let shoulder = swinger.shoulder();
        let Some(anchor) = anchors.first() else { return Vec::new() };
        if wrist.y <= shoulder.y {
            return Vec::new();
        }
        let speed = wrist.distance(self.last.apply(grip)) / TICK;
        let mut blows = Vec::new();
        for point in moments(wrist.distance(shoulder)).map(|share| wrist.lerp(shoulder, share)) {
            let blow = |hit| Blow { anchor: anchor.name, hit, point, speed, share: 1.0 };
            blows.extend(hits_at(point).into_iter().map(blow));
        }
        blows
    }

    /// What some points of the prop passed close to, on their way to `now`.
    fn swept<'a>(
        &self,
        anchors: &[StrikingPoint<'a>],
        now: &Transform,
        hits_at: impl Fn(Vec2) -> Vec<Hit>,
    ) -> Vec<Blow<'a>> {
        let mut blows = Vec::new();
        for anchor in anchors {
            let [from, to] = [&self.last, now].map(|placed| placed.apply(anchor.position));
            let speed = to.distance(from) / TICK;
            if !speed.is_finite() {
                continue;
            }
            for share in moments(to.distance(from)) {
                let point = from.lerp(to, share);
                let blow = |hit| Blow { anchor: anchor.name, hit, point, speed, share };
                blows.extend(hits_at(point).into_iter().map(blow));
            }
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
            share: 1.0,
        })
    }
}
