//! `aim`: pointing the held prop at a place or an object. It stays pointed there afterwards.

use super::context::{ActionContext, Ending, Performer};
use super::targeting::Mark;
use crate::base::geometry::Vec2;
use crate::model::scene::Reason;
use crate::model::scene::time::TICK;
use crate::sim::figure::EASE_TICKS;
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct Aim {
    pub mark: Mark,
}

hash_fields!(Aim { mark });

impl Performer for Aim {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.with_held_prop(|cx, _| {
            if self.mark.is_own(cx) {
                return Some(Ending::Failed(Reason::OutOfReach));
            }
            let target = point_for(self.mark, cx);
            cx.body.face(target.x);
            if cx.tick == 0 || !cx.body.is_aiming() {
                cx.body.aim_at(Some(target));
            }
            if let Mark::Object(quarry) = self.mark {
                cx.body.track(quarry, target);
            }
            (cx.tick + 1 >= EASE_TICKS).then_some(Ending::Done)
        })
    }

    fn needs_hands(&self) -> bool {
        true
    }
}

/// Keeps a figure's prop on the object that it has aimed at, whatever else the figure does.
pub(in crate::sim) fn keep_aim(cx: &mut ActionContext<'_, '_>) {
    let Some(quarry) = cx.body.quarry() else { return };
    let target = point_for(Mark::Object(quarry), cx);
    if cx.body.is_steady() && !cx.body.is_turning() {
        cx.body.face(target.x);
    }
    cx.body.track(quarry, target);
}

fn point_for(mark: Mark, cx: &ActionContext<'_, '_>) -> Vec2 {
    mark.place(TICK, cx)
}
