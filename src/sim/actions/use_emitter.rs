//! `use`: casting a beam from an emitter of the held prop.

use super::context::{ActionContext, Ending, Performer};
use crate::model::prop::{Anchor, Role};
use crate::model::scene::AnchorIndex;
use crate::sim::event::Reason;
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
        let is_wanted = |anchor: &Anchor| {
            anchor.role == Role::Emitter && self.anchor.as_ref().is_none_or(|id| *id == anchor.id)
        };
        cx.with_held_prop(|cx, held| {
            cx.emitter = AnchorIndex::find(cx.around.props.anchors(held.prop), is_wanted);
            if cx.emitter.is_none() {
                return Some(Ending::Failed(Reason::NoEmitter));
            }
            (cx.tick + 1 >= self.ticks).then_some(Ending::Done)
        })
    }

    fn needs_hands(&self) -> bool {
        true
    }
}
