//! What emitter and impact anchors do to the things that they meet.

use std::collections::BTreeMap;

use super::event::{Contact, EventKind};
use super::figure::{Body, Surroundings};
use super::hash::hash_fields;
use super::physics::Hit;
use crate::geometry::{Transform, Vec2, vec2};
use crate::prop::{Anchor, Role};
use crate::scene::ObjectRole;
use crate::scene::time::TICK;

/// Pixels.
const BEAM_LENGTH: f64 = 3000.0;
/// An impact anchor meets what comes within this many pixels of it.
const IMPACT_RADIUS: f64 = 12.0;
/// Pixels a second. Anything slower is a touch.
const IMPACT_SPEED: f64 = 200.0;
/// The share of the anchor's speed that a swing gives to what it hits, and the most mass that it
/// gives all of that to.
const PUSH_SHARE: f64 = 0.1;
const PUSH_MASS: f64 = 20.0;
/// Pixels a second. A long weapon hits no harder than this.
const HARDEST_PUSH: f64 = 420.0;
/// A throw is over once the prop has moved less than this many pixels in each of this many ticks.
/// The top of a steep arc is that slow for two ticks at most.
const STILL_DISTANCE: f64 = 0.25;
const STILL_TICKS: u32 = 5;

#[derive(Clone, Copy)]
pub(crate) struct Beam {
    pub from: Vec2,
    pub to: Vec2,
    pub hit: Option<usize>,
}

hash_fields!(Beam { from, to, hit });

impl Beam {
    /// Casts the beam of an emitter of the held prop. It reports each thing as it comes to rest on it.
    pub(super) fn cast(
        body: &Body,
        emitter: usize,
        last: Option<Self>,
        around: &mut Surroundings<'_>,
    ) -> Option<Self> {
        let Surroundings { world, props, log, .. } = around;
        let prop = body.held()?.prop;
        let (placed, anchor) = (props.transform(prop, world), &props.anchors(prop)[emitter]);
        let from = placed.apply(anchor.position);
        let along = anchor.heading(&placed).direction().unwrap_or(vec2(1.0, 0.0));
        let poked_through =
            world.wall_between(body.shoulder(), from).map(|wall| Hit { distance: 0.0, ..wall });
        let hit = poked_through.or_else(|| {
            world.ray(from, along, BEAM_LENGTH, |owner| owner != body.object && !props.is_carried(owner))
        });
        let to = from + along * hit.map_or(BEAM_LENGTH, |hit| hit.distance);
        let hit = hit.map(|hit| hit.owner);
        if hit.is_some() && hit != last.and_then(|beam| beam.hit) {
            let contact = Contact::new(log.party(body.object), anchor, to, None);
            log.add(EventKind::EmitterHit, prop, hit).contact = Some(contact);
        }
        Some(Self { from, to, hit })
    }
}

/// A swing or a throw, during which a prop's impact anchors are live.
#[derive(Clone)]
struct Strike {
    /// The stickman's object.
    by: usize,
    /// For a swing, the last tick that its action kept it going in.
    swung_in: Option<u32>,
    /// Where the prop was a tick ago.
    last: Transform,
    /// Its velocity in that tick.
    velocity: Vec2,
    still_ticks: u32,
    /// Each object is hit once.
    hit: Vec<usize>,
}

hash_fields!(Strike { by, swung_in, last, velocity, still_ticks, hit });

/// One impact anchor meeting one object.
struct Blow<'a> {
    anchor: &'a Anchor,
    hit: Hit,
    point: Vec2,
    speed: f64,
}

/// A swing that landed on an object.
pub(super) struct Shove {
    pub object: usize,
    pub velocity: Vec2,
}

#[derive(Clone, Default)]
pub(super) struct Strikes {
    by_prop: BTreeMap<usize, Strike>,
}

hash_fields!(Strikes { by_prop });

impl Strikes {
    /// Makes a held prop's impact anchors live for this tick.
    pub fn swing(&mut self, prop: usize, by: usize, around: &Surroundings<'_>) {
        let tick = around.log.tick;
        match self.by_prop.get_mut(&prop) {
            Some(Strike { swung_in: Some(last), .. }) => *last = tick,
            _ => _ = self.by_prop.insert(prop, Strike::new(prop, by, Some(tick), around)),
        }
    }

    /// Makes a loose prop's impact anchors live until it comes to rest.
    pub fn throw(&mut self, prop: usize, by: usize, around: &Surroundings<'_>) {
        self.by_prop.insert(prop, Strike::new(prop, by, None, around));
    }

    /// Follows every strike through the tick that has just been played.
    pub fn follow(
        &mut self,
        shoulder_of: impl Fn(usize) -> Option<Vec2>,
        around: &mut Surroundings<'_>,
    ) -> Vec<Shove> {
        self.by_prop.retain(|prop, strike| match strike.swung_in {
            Some(tick) => tick == around.log.tick && around.props.is_carried(*prop),
            None => strike.still_ticks < STILL_TICKS && !around.props.is_carried(*prop),
        });
        let mut shoves = Vec::new();
        for (prop, strike) in &mut self.by_prop {
            let shoulder = strike.swung_in.and_then(|_| shoulder_of(strike.by));
            shoves.extend(strike.follow(*prop, shoulder, around));
        }
        shoves
    }
}

impl Strike {
    fn new(prop: usize, by: usize, swung_in: Option<u32>, around: &Surroundings<'_>) -> Self {
        let last = around.props.transform(prop, around.world);
        Self { by, swung_in, last, velocity: Vec2::ZERO, still_ticks: 0, hit: Vec::new() }
    }

    /// `shoulder` is that of the figure who swings it.
    fn follow(&mut self, prop: usize, shoulder: Option<Vec2>, around: &mut Surroundings<'_>) -> Vec<Shove> {
        let scene = around.log.scene;
        let now = around.props.transform(prop, around.world);
        let all_anchors = scene.objects()[prop].prop().into_iter().flat_map(|prop| &prop.anchors);
        let mut anchors: Vec<_> = all_anchors.filter(|anchor| anchor.role == Role::Impact).collect();
        // Which of two strikes first must not depend on the order of the file's keys.
        anchors.sort_by_key(|anchor| &anchor.id);
        let mut blows = self.swept(&anchors, &now, around);
        match shoulder {
            Some(shoulder) => blows.retain(|blow| {
                let wall = around.world.wall_between(shoulder, blow.point);
                wall.is_none_or(|wall| wall.owner == blow.hit.owner)
            }),
            None => {
                let met = around.contacts.just_met(prop);
                let solids = met.filter(|other| scene.objects()[*other].role() != ObjectRole::Area);
                blows.extend(solids.filter_map(|other| self.collided(&anchors, &now, other)));
            }
        }

        let mut shoves = Vec::new();
        for Blow { anchor, hit, point, speed } in blows {
            let is_exempt = [prop, self.by].contains(&hit.owner) || around.props.is_carried(hit.owner);
            if speed < IMPACT_SPEED || is_exempt || self.hit.contains(&hit.owner) {
                continue;
            }
            self.hit.push(hit.owner);
            let contact = Contact::new(around.log.party(self.by), anchor, point, Some(speed));
            around.log.add(EventKind::Impact, prop, Some(hit.owner)).contact = Some(contact);
            if shoulder.is_some() {
                // An overhead blow comes straight down, and would only press things into the ground.
                let velocity = vec2(now.handedness(), -0.25) * (speed * PUSH_SHARE).min(HARDEST_PUSH);
                around.world.push(hit, velocity, PUSH_MASS, point);
                shoves.push(Shove { object: hit.owner, velocity });
            }
        }
        let moved = now.origin - self.last.origin;
        self.still_ticks = if moved.length() < STILL_DISTANCE { self.still_ticks + 1 } else { 0 };
        self.velocity = moved / TICK;
        self.last = now;
        shoves
    }

    /// What the anchors passed close to on their way to `now`, in the order of their paths.
    fn swept<'a>(&self, anchors: &[&'a Anchor], now: &Transform, around: &Surroundings<'_>) -> Vec<Blow<'a>> {
        let mut blows = Vec::new();
        for anchor in anchors {
            let [from, to] = [&self.last, now].map(|placed| placed.apply(anchor.position));
            let speed = to.distance(from) / TICK;
            if !speed.is_finite() {
                continue;
            }
            let samples = (to.distance(from) / IMPACT_RADIUS).ceil().clamp(1.0, 64.0) as u32;
            for step in 1..=samples {
                let point = from.lerp(to, f64::from(step) / f64::from(samples));
                let hits = around.world.within(point, IMPACT_RADIUS);
                blows.extend(hits.into_iter().map(|hit| Blow { anchor, hit, point, speed }));
            }
        }
        blows
    }

    /// A thrown prop spins, so it would be luck if the anchor itself came first. Whatever its body runs
    /// into is struck by the anchor that is farthest ahead, at the speed from before it was stopped.
    fn collided<'a>(&self, anchors: &[&'a Anchor], now: &Transform, owner: usize) -> Option<Blow<'a>> {
        let ahead = |anchor: &Anchor| now.turn(anchor.position).dot(self.velocity);
        let anchor = anchors.iter().max_by(|a, b| ahead(a).total_cmp(&ahead(b)))?;
        let hit = Hit { distance: 0.0, owner, body: None };
        Some(Blow { anchor, hit, point: now.apply(anchor.position), speed: self.velocity.length() })
    }
}
