//! `throw`: sending the held prop on an arc through a place.

use super::context::{ActionContext, Ending, Performer};
use crate::base::geometry::{Vec2, vec2};
use crate::model::rig::ArmDegrees;
use crate::sim::figure::{Keyframe, StanceSequence};
use crate::sim::hash::hash_fields;
use crate::sim::physics::{GRAVITY, LINEAR_DAMPING};

const THROW: StanceSequence = StanceSequence([
    Keyframe { ticks: 16, arm: ArmDegrees { upper: -105.0, fore: -170.0 }, stoop: 0.0 },
    Keyframe { ticks: 6, arm: ArmDegrees { upper: -40.0, fore: -55.0 }, stoop: 0.0 },
]);
/// Degrees a second, forwards.
const SPIN: f64 = 480.0;
/// Pixels a second. A target that needs more is fallen short of.
const MAX_SPEED: f64 = 3000.0;
/// A throw at a very near place still has an arc.
const MIN_FLIGHT_SECONDS: f64 = 0.3;

#[derive(Clone)]
pub(super) struct Throw {
    pub target: Vec2,
}

hash_fields!(Throw { target });

impl Performer for Throw {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.with_held_prop(|cx, held| {
            cx.body.face(self.target.x);
            cx.controls.stance = THROW.step(held.hand, cx.tick);
            if cx.controls.stance.is_none() {
                cx.body.release(cx.around);
                let from = cx.around.props.transform(held.prop, cx.around.world).origin;
                let spin = cx.body.facing.sign() * SPIN;
                cx.around.props.launch(held.prop, arc(self.target - from), spin, cx.around.world);
                cx.strikes.throw(held.prop, cx.body.object, cx.around);
            }
            None
        })
    }

    fn needs_hands(&self) -> bool {
        true
    }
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
