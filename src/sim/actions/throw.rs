//! `throw`: a wind-up and a step, sending the held prop on an arc through a place, and a follow-through.

use super::context::{ActionContext, Ending, Performer};
use crate::base::geometry::{Vec2, vec2};
use crate::model::clip::{Clip, Playback};
use crate::model::prop::Hand;
use crate::model::scene::{Reason, time};
use crate::sim::figure::GestureStep;
use crate::sim::hash::hash_fields;
use crate::sim::physics::{GRAVITY, LINEAR_DAMPING};

/// The tick of its clip in which the hand opens.
const RELEASE_TICK: u32 = 28;
/// In leg lengths: how far ahead the front foot comes down.
const STEP: f64 = 0.55;
/// Degrees a second, forwards.
const SPIN: f64 = 480.0;
/// Pixels a second. A target that needs more is fallen short of.
const MAX_SPEED: f64 = 3000.0;
/// A throw at a very near place still has an arc.
const MIN_FLIGHT_SECONDS: f64 = 0.3;

#[derive(Clone)]
pub(super) struct Throw {
    target: Vec2,
    /// `None` until it has begun.
    hand: Option<Hand>,
    /// Whether it has the footing and the room to step into the throw.
    takes_step: bool,
}

hash_fields!(Throw { target, hand, takes_step });

impl Throw {
    pub fn new(target: Vec2) -> Self {
        Self { target, hand: None, takes_step: false }
    }

    fn let_fly(&self, cx: &mut ActionContext<'_, '_>) {
        let Some(held) = cx.body.held() else { return };
        cx.body.release(cx.around);
        let from = cx.around.props.transform(held.prop, cx.around.world).origin;
        let spin = cx.body.facing.sign() * SPIN;
        cx.around.props.launch(held.prop, arc(self.target - from), spin, cx.around.world);
        cx.strikes.throw(held.prop, cx.body.object, cx.around);
    }
}

impl Performer for Throw {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        if self.hand.is_none() {
            self.hand = cx.body.held().map(|held| held.hand);
            if self.hand.is_some() {
                cx.body.face(self.target.x);
                self.takes_step = cx.body.is_standing() && has_room_to_step(cx);
            }
        }
        let Some(hand) = self.hand else { return Some(Ending::Failed(Reason::NothingHeld)) };
        let clip = Clip::throw(hand);
        let seconds = time::seconds(cx.tick + 1);
        let gesture = Playback::new(clip, clip.duration).gesture(seconds, cx.body.facing);
        let gesture = if self.takes_step { gesture } else { gesture.above_the_hip() };
        cx.controls.gesture = Some(GestureStep { gesture, is_first: cx.tick == 0, has_turned: false });
        if cx.tick == RELEASE_TICK {
            self.let_fly(cx);
        }
        (seconds >= clip.duration).then_some(Ending::Done)
    }

    fn needs_hands(&self) -> bool {
        true
    }
}

/// Whether the ground is level where the front foot would go, with nothing in the way.
fn has_room_to_step(cx: &ActionContext<'_, '_>) -> bool {
    let leg = cx.body.figure.leg();
    let slack = 0.05 * leg;
    let above_feet = cx.body.feet() - vec2(0.0, slack);
    let ahead = above_feet + cx.body.facing.flip(vec2(STEP * leg, 0.0));
    let world = &*cx.around.world;
    world.is_open_to(cx.body.object, above_feet, ahead) && world.below(ahead, 2.0 * slack, |_| true).is_some()
}

/// The velocity that carries a body through `offset` on an arc a little steeper than 45°, allowing for damping.
fn arc(offset: Vec2) -> Vec2 {
    let seconds = (3.0 * offset.length() / GRAVITY).sqrt().max(MIN_FLIGHT_SECONDS);
    let damping = f64::from(LINEAR_DAMPING);
    let terminal = vec2(0.0, GRAVITY / damping);
    let velocity =
        terminal + (offset - terminal * seconds) * (damping / (1.0 - libm::exp(-damping * seconds)));
    velocity * (MAX_SPEED / velocity.length()).min(1.0)
}
