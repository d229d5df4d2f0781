//! `recover`: getting up.

use super::context::{ActionContext, Ending, Performer};
use crate::model::scene::Posture;
use crate::sim::figure::{Body, Motion};
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct Recover;

hash_fields!(Recover {});

impl Performer for Recover {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.controls.motion = Motion::Stand;
        cx.body.rise();
        None
    }

    fn review(&mut self, body: &Body, _ticks: u32) -> Option<Ending> {
        if let Some(reason) = body.why_it_cannot_stand() {
            return Some(Ending::Failed(reason));
        }
        (body.posture() == Posture::Animated && !body.is_resting()).then_some(Ending::Done)
    }
}
