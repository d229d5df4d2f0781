//! `throw`: a wind-up and a step, sending the held prop on an arc to a place or an object, and a follow-through.

use super::context::{ActionContext, Ending, Performer};
use super::targeting::Mark;
use crate::base::geometry::{Vec2, vec2};
use crate::model::clip::{Clip, Playback};
use crate::model::prop::Hand;
use crate::model::scene::action::Throw as Request;
use crate::model::scene::{EntityId, Reason, Trajectory, time};
use crate::sim::figure::GestureStep;
use crate::sim::hash::hash_fields;
use crate::sim::physics::{Flight, GRAVITY};
use crate::sim::strikes::{Intent, Path, Threat};

/// The tick of its clip in which the hand opens.
const RELEASE_TICK: u32 = 28;
/// In arm lengths from the shoulders of a figure that faces right: about where that is.
const RELEASE_PLACE: Vec2 = vec2(1.0, -0.7);
/// In leg lengths: how far ahead the front foot comes down.
const STEP: f64 = 0.55;
/// Degrees a second, forwards.
const SPIN: f64 = 480.0;
/// Pixels a second: the speed of a flat throw, and the most that any has. A target that needs more is fallen short of.
const FLAT_SPEED: f64 = 1300.0;
const MAX_SPEED: f64 = 3000.0;
/// Seconds that a lob and a flat throw take at least, so that one at a very near place can still be seen.
const SHORTEST_LOB: f64 = 0.3;
const SHORTEST_FLAT: f64 = 0.12;

#[derive(Clone)]
pub(super) struct Throw {
    mark: Mark,
    arc: Option<Trajectory>,
    /// `None` until it has begun.
    hand: Option<Hand>,
    /// Whether it has the footing and the room to step into the throw.
    takes_step: bool,
}

hash_fields!(Throw { mark, arc, hand, takes_step });

impl Throw {
    pub fn new(request: &Request) -> Self {
        let mark = Mark::new(request.target, request.object.as_ref(), request.part);
        Self { mark, arc: request.arc, hand: None, takes_step: false }
    }

    /// Turns the figure to its mark. Returns the hand that throws.
    fn begin(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<Hand, Reason> {
        let hand = cx.body.held().ok_or(Reason::NothingHeld)?.hand;
        self.hand = Some(hand);
        if self.mark.is_own(cx) {
            return Err(Reason::OutOfReach);
        }
        cx.body.face(self.mark.place(time::seconds(RELEASE_TICK), cx).x);
        let step = cx.body.facing.sign() * STEP * cx.body.figure.leg();
        self.takes_step = cx.body.is_standing() && cx.has_level_ground(step);
        Ok(hand)
    }

    /// `delay` is the seconds until the prop leaves `from`.
    fn flight(&self, prop: EntityId, from: Vec2, delay: f64, cx: &ActionContext<'_, '_>) -> Flight {
        let along = |arc: Trajectory| {
            let target = self.mark.led(|place| delay + seconds_of(arc, place - from), cx);
            let seconds = seconds_of(arc, target - from);
            let velocity = Flight::velocity_through(target - from, seconds);
            (Flight::new(from, velocity * (MAX_SPEED / velocity.length()).min(1.0)), seconds)
        };
        // Without an arc of its own, it goes flat at an object that is in the clear and won't catch it.
        let is_caught = |object| cx.others.doing(object).is_some_and(|it| it.taken_prop() == Some(prop));
        if self.arc.is_none()
            && let Some(object) = self.mark.object()
            && !is_caught(object)
        {
            let (flat, seconds) = along(Trajectory::Flat);
            if is_clear(flat, seconds, [prop, object], cx) {
                return flat;
            }
        }
        let (flight, _) = along(self.arc.unwrap_or(Trajectory::Lob));
        flight
    }

    fn threaten(&self, prop: EntityId, cx: &mut ActionContext<'_, '_>) {
        let ticks_left = RELEASE_TICK - cx.tick;
        let from = cx.body.shoulder() + cx.body.facing.flip(RELEASE_PLACE) * cx.body.figure.arm();
        let flight = self.flight(prop, from, time::seconds(ticks_left), cx);
        let path = Path::Throw { flight, radius: cx.around.log.entities[prop].radius() };
        let threat = Threat { path, tick: cx.around.log.tick + ticks_left, target: self.mark.object() };
        cx.strikes.threaten(cx.body.object, threat, cx.around);
    }

    fn let_fly(&self, prop: EntityId, cx: &mut ActionContext<'_, '_>) {
        cx.body.release(cx.around);
        let from = cx.around.props.transform(prop, cx.around.world).origin;
        let velocity = self.flight(prop, from, 0.0, cx).velocity;
        cx.around.props.launch(prop, velocity, cx.body.facing.sign() * SPIN, cx.around.world);
        cx.strikes.throw(prop, cx.body.object, Intent::new(self.mark.object(), None), cx.around);
    }
}

impl Performer for Throw {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        let hand = match self.hand.map_or_else(|| self.begin(cx), Ok) {
            Ok(hand) => hand,
            Err(reason) => return Some(Ending::Failed(reason)),
        };
        let clip = Clip::throw(hand);
        let seconds = time::seconds(cx.tick + 1);
        let gesture = Playback::new(clip, clip.duration).gesture(seconds, cx.body.facing);
        let gesture = if self.takes_step { gesture } else { gesture.above_the_hip() };
        cx.controls.gesture = Some(GestureStep { gesture, is_first: cx.tick == 0, has_turned: false });
        match cx.body.held() {
            Some(held) if cx.tick < RELEASE_TICK => self.threaten(held.prop, cx),
            Some(held) if cx.tick == RELEASE_TICK => self.let_fly(held.prop, cx),
            _ => {}
        }
        (seconds >= clip.duration).then_some(Ending::Done)
    }

    fn needs_hands(&self) -> bool {
        true
    }
}

/// A lob is a little steeper than 45°.
fn seconds_of(arc: Trajectory, offset: Vec2) -> f64 {
    let lob = (3.0 * offset.length() / GRAVITY).sqrt().max(SHORTEST_LOB);
    match arc {
        Trajectory::Lob => lob,
        Trajectory::Flat => (offset.length() / FLAT_SPEED).clamp(SHORTEST_FLAT, 0.6 * lob),
    }
}

/// Whether nothing but the prop itself and its target is in the way of a flight that takes some seconds.
fn is_clear(flight: Flight, seconds: f64, exempt: [EntityId; 2], cx: &ActionContext<'_, '_>) -> bool {
    flight.onward().take((seconds / time::TICK) as usize).all(|now| {
        let step = now.next().origin - now.origin;
        let hit = |along| cx.around.world.ray(now.origin, along, step.length(), |it| !exempt.contains(&it));
        step.direction().and_then(hit).is_none()
    })
}
