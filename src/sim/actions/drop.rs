//! `drop`: letting go of the held prop.

use super::context::{ActionContext, Ending, Performer};
use crate::sim::hash::hash_fields;

#[derive(Clone)]
pub(super) struct Drop;

hash_fields!(Drop {});

impl Performer for Drop {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.with_held_prop(|cx, _| {
            cx.body.release(cx.around);
            Some(Ending::Done)
        })
    }
}
