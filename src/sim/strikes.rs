//! What impact anchors, fists and feet do to the things that they meet.

use std::collections::BTreeMap;

use super::event::{Contact, EventKind};
use super::figure::{Body, Surroundings};
use super::hash::hash_fields;
use super::physics::{Hit, World};
use crate::clip::Limb;
use crate::document::words::Keyword;
use crate::geometry::{Transform, Vec2, vec2};
use crate::prop::Role;
use crate::scene::time::TICK;
use crate::scene::{Object, ObjectRole};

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
/// Pixels a second that a punch or a kick gives to what it hits.
const LIMB_PUSH: f64 = 300.0;
/// The strength at which those pushes are as they are given here.
const USUAL_STRENGTH: f64 = 0.5;
/// Pixels a second that the middle of a figure flies off at when it is knocked down.
const KNOCKDOWN: Vec2 = vec2(560.0, -260.0);
/// What an `impact` names as its anchor when a prop has none with that role.
const FAR_END: &str = "far_end";
/// A throw is over once the prop has moved less than this many pixels in each of this many ticks.
/// The top of a steep arc is that slow for two ticks at most.
const STILL_DISTANCE: f64 = 0.25;
const STILL_TICKS: u32 = 5;

/// What a figure means by a blow.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    target: Option<usize>,
    /// From 0 to 1.
    strength: f64,
}

hash_fields!(Intent { target, strength });

impl Intent {
    pub fn new(target: Option<usize>, strength: Option<f64>) -> Self {
        Self { target, strength: strength.unwrap_or(USUAL_STRENGTH) }
    }

    /// Pushes what was hit. `usual` is the velocity that a blow of the usual strength gives.
    fn land(&self, hit: Hit, point: Vec2, usual: Vec2, around: &mut Surroundings<'_>) -> Shove {
        let velocity = usual * (self.strength / USUAL_STRENGTH);
        around.world.push(hit, velocity, PUSH_MASS, point);
        let knocks_down = self.strength >= 1.0;
        let flung = vec2(KNOCKDOWN.x.copysign(velocity.x), KNOCKDOWN.y);
        Shove { object: hit.owner, velocity: if knocks_down { flung } else { velocity }, knocks_down }
    }
}

/// A place on a prop that strikes.
#[derive(Clone, Copy)]
pub(super) struct StrikingPoint<'a> {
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
pub(super) fn striking_points(prop: &Object, grip: Vec2) -> Vec<StrikingPoint<'_>> {
    let mut points = impact_anchors(prop);
    if points.is_empty() {
        let far_end = prop.outline().into_iter().max_by(|a, b| a.distance(grip).total_cmp(&b.distance(grip)));
        points.push(StrikingPoint { name: FAR_END, position: far_end.unwrap_or(grip) });
    }
    points
}

/// The points on the way from one place to another, each with what is near it.
fn passed(from: Vec2, to: Vec2, world: &World) -> impl Iterator<Item = (Vec2, Hit)> {
    let samples = (to.distance(from) / IMPACT_RADIUS).ceil().clamp(1.0, 64.0) as u32;
    let points = (1..=samples).map(move |step| from.lerp(to, f64::from(step) / f64::from(samples)));
    points.flat_map(|point| world.within(point, IMPACT_RADIUS).into_iter().map(move |hit| (point, hit)))
}

/// A punch or a kick, while it is live.
#[derive(Clone)]
struct LimbStrike {
    limb: Limb,
    intent: Intent,
    /// The last tick that its action kept it going in.
    live_in: u32,
    /// Each object is hit once.
    hit: Vec<usize>,
}

hash_fields!(LimbStrike { limb, intent, live_in, hit });

impl LimbStrike {
    fn follow(&mut self, body: &Body, around: &mut Surroundings<'_>) -> Vec<Shove> {
        let [from, to] =
            [body.previous_pose(), body.pose()].map(|pose| pose.end(&body.figure, self.limb.bone()));
        let mut shoves = Vec::new();
        for (point, hit) in passed(from, to, around.world).collect::<Vec<_>>() {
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
            shoves.push(self.intent.land(hit, point, vec2(body.facing.sign(), -0.25) * LIMB_PUSH, around));
        }
        shoves
    }
}

/// A swing or a throw, during which a prop's impact anchors are live.
#[derive(Clone)]
struct Strike {
    /// The stickman's object.
    by: usize,
    intent: Intent,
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

hash_fields!(Strike { by, intent, swung_in, last, velocity, still_ticks, hit });

/// One impact anchor meeting one object.
struct Blow<'a> {
    anchor: &'a str,
    hit: Hit,
    point: Vec2,
    speed: f64,
}

/// A blow that landed on an object.
pub(super) struct Shove {
    pub object: usize,
    pub velocity: Vec2,
    pub knocks_down: bool,
}

#[derive(Clone, Default)]
pub(super) struct Strikes {
    by_prop: BTreeMap<usize, Strike>,
    by_figure: BTreeMap<usize, LimbStrike>,
}

hash_fields!(Strikes { by_prop, by_figure });

impl Strikes {
    /// Makes a held prop's impact anchors live for this tick.
    pub fn swing(&mut self, prop: usize, by: usize, intent: Intent, around: &Surroundings<'_>) {
        let tick = around.log.tick;
        match self.by_prop.get_mut(&prop) {
            Some(Strike { swung_in: Some(last), .. }) => *last = tick,
            _ => {
                _ = self.by_prop.insert(prop, Strike { intent, ..Strike::new(prop, by, Some(tick), around) })
            }
        }
    }

    /// Makes a loose prop's impact anchors live until it comes to rest.
    pub fn throw(&mut self, prop: usize, by: usize, around: &Surroundings<'_>) {
        self.by_prop.insert(prop, Strike::new(prop, by, None, around));
    }

    /// Makes a figure's fist or foot live for this tick.
    pub fn blow(&mut self, figure: usize, limb: Limb, intent: Intent, around: &Surroundings<'_>) {
        let strike =
            self.by_figure.entry(figure).or_insert(LimbStrike { limb, intent, live_in: 0, hit: Vec::new() });
        strike.live_in = around.log.tick;
    }

    /// Whether the strike of a prop, or of a figure's own limb, had hit an object by the last tick.
    pub fn has_hit(&self, striker: usize, object: usize) -> bool {
        let by_limb = || self.by_figure.get(&striker).map(|strike| &strike.hit);
        self.by_prop
            .get(&striker)
            .map(|strike| &strike.hit)
            .or_else(by_limb)
            .is_some_and(|hit| hit.contains(&object))
    }

    /// Follows every strike through the tick that has just been played.
    pub fn follow<'a>(
        &mut self,
        body_of: impl Fn(usize) -> Option<&'a Body>,
        around: &mut Surroundings<'_>,
    ) -> Vec<Shove> {
        self.by_figure.retain(|_, strike| strike.live_in == around.log.tick);
        self.by_prop.retain(|prop, strike| match strike.swung_in {
            Some(tick) => tick == around.log.tick && around.props.is_carried(*prop),
            None => strike.still_ticks < STILL_TICKS && !around.props.is_carried(*prop),
        });
        let mut shoves = Vec::new();
        for (prop, strike) in &mut self.by_prop {
            let swinger = strike.swung_in.and_then(|_| body_of(strike.by));
            shoves.extend(strike.follow(*prop, swinger, around));
        }
        for (body, strike) in
            self.by_figure.iter_mut().filter_map(|(figure, it)| Some((body_of(*figure)?, it)))
        {
            shoves.extend(strike.follow(body, around));
        }
        shoves
    }
}

impl Strike {
    fn new(prop: usize, by: usize, swung_in: Option<u32>, around: &Surroundings<'_>) -> Self {
        let last = around.props.transform(prop, around.world);
        Self {
            by,
            intent: Intent::new(None, None),
            swung_in,
            last,
            velocity: Vec2::ZERO,
            still_ticks: 0,
            hit: Vec::new(),
        }
    }

    fn follow(&mut self, prop: usize, swinger: Option<&Body>, around: &mut Surroundings<'_>) -> Vec<Shove> {
        let scene = around.log.scene;
        let now = around.props.transform(prop, around.world);
        let grip = swinger.and_then(Body::held).map(|held| around.props.anchors(prop)[held.grip].position);
        let aimed = self.intent.target.zip(grip);
        let object = &scene.objects()[prop];
        let anchors = aimed.map_or_else(|| impact_anchors(object), |(_, grip)| striking_points(object, grip));
        let mut blows = self.swept(&anchors, &now, around);
        if let Some((target, grip)) = aimed {
            // Its follow-through may brush the ground, which is no impact.
            blows.retain(|blow| blow.hit.body.is_some());
            // A target that is too near for the head is hit by the shaft.
            let along_shaft = |point: &StrikingPoint<'_>| {
                [0.25, 0.5, 0.75, 1.0].map(|share| point.position.lerp(grip, share))
            };
            let shaft = anchors
                .iter()
                .flat_map(|point| along_shaft(point).map(|position| StrikingPoint { position, ..*point }));
            let by_shaft = self.swept(&shaft.collect::<Vec<_>>(), &now, around);
            blows.extend(by_shaft.into_iter().filter(|blow| blow.hit.owner == target));
        }
        let shoulder = swinger.map(Body::shoulder);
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
                shoves.push(self.intent.land(hit, point, velocity, around));
            }
        }
        let moved = now.origin - self.last.origin;
        self.still_ticks = if moved.length() < STILL_DISTANCE { self.still_ticks + 1 } else { 0 };
        self.velocity = moved / TICK;
        self.last = now;
        shoves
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
            let met = passed(from, to, around.world);
            blows.extend(met.map(|(point, hit)| Blow { anchor: anchor.name, hit, point, speed }));
        }
        blows
    }

    /// A thrown prop spins, so it would be luck if the anchor itself came first. Whatever its body runs
    /// into is struck by the anchor that is farthest ahead, at the speed from before it was stopped.
    fn collided<'a>(&self, anchors: &[StrikingPoint<'a>], now: &Transform, owner: usize) -> Option<Blow<'a>> {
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
