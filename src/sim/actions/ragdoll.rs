//! `ragdoll`: going limp, until the body is at rest.

use super::context::{ActionContext, Ending, Performer};
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::sim::figure::{Body, Motion};
use crate::sim::hash::hash_fields;

/// It finishes after this long, even if the body is still moving.
const MAX_TICKS: u32 = 3 * TICKS_PER_SECOND;

#[derive(Clone)]
pub(super) struct Ragdoll;

hash_fields!(Ragdoll {});

impl Performer for Ragdoll {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.controls.motion = Motion::Collapse;
        None
    }

    fn review(&mut self, body: &Body, ticks: u32) -> Option<Ending> {
        (body.is_still() || ticks >= MAX_TICKS).then_some(Ending::Done)
    }
}
