//! What emitter and impact anchors do to the things that they meet.

use super::contacts::Contacts;
use super::event::{Contact, Log};
use super::hands::Beam;
use super::probe::Hit;
use super::props::{Props, Strike};
use super::world::World;
use super::{Actor, EventKind};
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

/// Casts the beam of a figure whose emitter is on. It reports each thing as it comes to rest on it.
pub(super) fn beam(
    actor: &mut Actor,
    emitter: Option<usize>,
    props: &Props,
    world: &World,
    log: &mut Log<'_>,
) {
    let before = actor.hands.beam.take().and_then(|beam| beam.hit);
    let Some((held, emitter)) = actor.hands.held.zip(emitter) else { return };
    let (placed, anchor) = (props.transform(held.prop, world), &props.anchors(held.prop)[emitter]);
    let (from, along) =
        (placed.apply(anchor.position), anchor.heading(&placed).direction().unwrap_or(vec2(1.0, 0.0)));
    let poked_through = world
        .wall_between(actor.pose.shoulder(&actor.figure), from)
        .map(|wall| Hit { distance: 0.0, ..wall });
    let hit = poked_through.or_else(|| {
        world.ray(from, along, BEAM_LENGTH, |owner| owner != actor.object && !props.is_carried(owner))
    });
    let to = from + along * hit.map_or(BEAM_LENGTH, |hit| hit.distance);
    if let Some(hit) = hit.filter(|hit| Some(hit.owner) != before) {
        log.add(EventKind::EmitterHit, held.prop, Some(hit.owner)).contact =
            Some(Contact::new(log.named(actor.object), anchor, to, None));
    }
    actor.hands.beam = Some(Beam { from, to, hit: hit.map(|hit| hit.owner) });
}

/// One impact anchor meeting one object.
struct Blow<'a> {
    anchor: &'a Anchor,
    hit: Hit,
    point: Vec2,
    speed: f64,
}

impl Strike {
    /// What the anchors passed close to on their way to `now`, in the order of their paths.
    fn swept<'a>(&self, anchors: &[&'a Anchor], now: &Transform, world: &World) -> Vec<Blow<'a>> {
        let mut blows = Vec::new();
        for anchor in anchors {
            let [from, to] = [&self.trail[0], now].map(|placed| placed.apply(anchor.position));
            let speed = to.distance(from) / TICK;
            let samples = (to.distance(from) / IMPACT_RADIUS).ceil().clamp(1.0, 64.0) as u32;
            for step in (1..=samples).filter(|_| speed.is_finite()) {
                let point = from.lerp(to, f64::from(step) / f64::from(samples));
                blows.extend(world.within(point, IMPACT_RADIUS).into_iter().map(|hit| Blow {
                    anchor,
                    hit,
                    point,
                    speed,
                }));
            }
        }
        blows
    }

    /// A thrown prop spins, so it would be luck if the anchor itself came first. Whatever its body runs
    /// into is struck by the anchor that is farthest ahead, at the speed from before it was stopped.
    fn collided<'a>(&self, anchors: &[&'a Anchor], now: &Transform, owner: usize) -> Option<Blow<'a>> {
        let velocity = (self.trail[0].origin - self.trail[1].origin) / TICK;
        let ahead = |anchor: &Anchor| now.turn(anchor.position).dot(velocity);
        let anchor = anchors.iter().max_by(|a, b| ahead(a).total_cmp(&ahead(b)))?;
        let hit = Hit { distance: 0.0, owner, prop: None };
        Some(Blow { anchor, hit, point: now.apply(anchor.position), speed: velocity.length() })
    }
}

/// Follows the impact anchors of swung and thrown props through the tick that has just been played.
pub(super) fn impacts(
    actors: &mut [Actor],
    props: &mut Props,
    world: &mut World,
    contacts: &Contacts,
    log: &mut Log<'_>,
) {
    for (prop, mut strike) in props.take_strikes() {
        let (now, is_swung) = (props.transform(prop, world), props.is_carried(prop));
        let anchors: Vec<_> =
            props.anchors(prop).iter().filter(|anchor| anchor.role == Role::Impact).collect();
        let mut blows = strike.swept(&anchors, &now, world);
        let wielder = Actor::among(actors, strike.by);
        if let Some(Actor { pose, figure, .. }) = wielder.map(|index| &actors[index]).filter(|_| is_swung) {
            blows.retain(|blow| {
                world
                    .wall_between(pose.shoulder(figure), blow.point)
                    .is_none_or(|wall| wall.owner == blow.hit.owner)
            });
        } else {
            blows.extend(
                contacts
                    .just_met(prop)
                    .filter(|other| log.scene.objects()[*other].role() != ObjectRole::Area)
                    .filter_map(|other| strike.collided(&anchors, &now, other)),
            );
        }
        for Blow { anchor, hit, point, speed } in blows {
            if speed < IMPACT_SPEED
                || [prop, strike.by].contains(&hit.owner)
                || strike.hit.contains(&hit.owner)
                || props.is_carried(hit.owner)
            {
                continue;
            }
            strike.hit.push(hit.owner);
            log.add(EventKind::Impact, prop, Some(hit.owner)).contact =
                Some(Contact::new(log.named(strike.by), anchor, point, Some(speed)));
            if is_swung {
                // An overhead blow comes straight down, and would only press things into the ground.
                let away = vec2(now.handedness(), -0.25);
                let velocity = away * (speed * PUSH_SHARE).min(HARDEST_PUSH);
                world.push(hit, velocity, PUSH_MASS, point);
                Actor::among(actors, hit.owner).into_iter().for_each(|index| actors[index].shove(velocity));
            }
        }
        let is_over = match is_swung {
            true => wielder.is_none_or(|index| !actors[index].is_striking()),
            false => now.origin.distance(strike.trail[1].origin) < 0.5 && strike.trail[0] != strike.trail[1],
        };
        if !is_over {
            props.keep_strike(prop, Strike { trail: [now, strike.trail[0]], ..strike });
        }
    }
}
