//! `use`: setting off an emitter of the held prop.

use super::context::{ActionContext, Ending, Performer};
use crate::json::limits;
use crate::model::scene::{AnchorIndex, Reason};
use crate::sim::emitters::Outlet;
use crate::sim::event::Log;
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct Use {
    pub ticks: u32,
    /// Without one, the first emitter is used.
    pub anchor: Option<String>,
}

hash_fields!(Use { ticks, anchor });

impl Performer for Use {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.with_held_prop(|cx, held| {
            let anchor = AnchorIndex::of_emitter(cx.around.props.anchors(held.prop), self.anchor.as_deref());
            let Some(anchor) = anchor else { return Some(Ending::Failed(Reason::NoEmitter)) };
            let outlet = Outlet { prop: held.prop, anchor };
            if cx.tick > 0 {
                cx.emitters.sustain(outlet, cx.body.object, cx.around.log.tick);
            } else if let Some(reason) = why_it_cannot_fire(outlet, &cx.around.log) {
                return Some(Ending::Failed(reason));
            } else {
                cx.emitters.start(outlet, Some(cx.body.object), cx.around.log.tick);
            }
            (cx.tick + 1 >= self.ticks).then_some(Ending::Done)
        })
    }

    fn needs_hands(&self) -> bool {
        true
    }
}

fn why_it_cannot_fire(outlet: Outlet, log: &Log<'_>) -> Option<Reason> {
    outlet.emitter(log.entities).projectile()?;
    if log.entities[outlet.prop].projectile(outlet.anchor_id(log.entities), outlet.prop, 0).is_none() {
        return Some(Reason::Missing);
    }
    (log.entities.len() - log.scene.objects().len() >= limits::PROJECTILES).then_some(Reason::Empty)
}
