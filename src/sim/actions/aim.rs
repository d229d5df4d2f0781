//! `aim`: pointing the held prop at a place. It stays pointed there afterwards.

use super::context::{ActionContext, Ending, Performer};
use crate::base::geometry::Vec2;
use crate::sim::figure::EASE_TICKS;
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct Aim {
    pub target: Vec2,
}

hash_fields!(Aim { target });

impl Performer for Aim {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.with_held_prop(|cx, _| {
            cx.body.face(self.target.x);
            cx.body.aim_at(Some(self.target));
            (cx.tick + 1 >= EASE_TICKS).then_some(Ending::Done)
        })
    }

    fn needs_hands(&self) -> bool {
        true
    }
}
