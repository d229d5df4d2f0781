//! `face`: turning one way, or to an object.

use super::context::{ActionContext, Ending, Performer};
use crate::model::scene::action::Face as Request;
use crate::sim::figure::Motion;
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct Face {
    request: Request,
    has_turned: bool,
}

// The request is hashed with the action.
hash_fields!(Face { has_turned } except { request });

impl Face {
    pub fn new(request: Request) -> Self {
        Self { request, has_turned: false }
    }
}

impl Performer for Face {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        if let Some(reason) = cx.body.why_it_cannot_stand() {
            return Some(Ending::Failed(reason));
        }
        cx.controls.motion = Motion::Stand;
        if self.has_turned {
            return (!cx.body.is_turning()).then_some(Ending::Done);
        }
        if !cx.body.is_steady() {
            return None;
        }
        let before = cx.body.facing;
        match (&self.request.object, self.request.facing) {
            (Some(object), _) => cx.body.face(cx.bounds_of(object.index).center().x),
            (None, facing) => cx.body.facing = facing.unwrap_or(before),
        }
        self.has_turned = true;
        cx.body.aim_at(None);
        (cx.body.facing == before).then_some(Ending::Done)
    }

    fn needs_feet(&self) -> bool {
        true
    }
}
