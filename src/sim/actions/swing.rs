//! `swing`: an overhead blow with the held prop.

use super::context::{ActionContext, Ending, Performer};
use crate::sim::figure::{Clip, EASE_TICKS, Keyframe};
use crate::sim::hash::hash_fields;

const WIND_UP: Keyframe = Keyframe { ticks: 20, arm: [-70.0, -125.0], stoop: 0.0 };
const BLOW: Keyframe = Keyframe { ticks: 14, arm: [78.0, 82.0], stoop: 0.55 };
const SWING: Clip = Clip(&[WIND_UP, BLOW]);

#[derive(Clone)]
pub(super) struct Swing;

hash_fields!(Swing {});

impl Performer for Swing {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        cx.wielding(|cx, held| {
            cx.body.face(cx.body.feet().x);
            cx.controls.stance = SWING.step(held.hand, cx.tick);
            if (WIND_UP.ticks..SWING.ticks()).contains(&cx.tick) {
                cx.strikes.swing(held.prop, cx.body.object, cx.around);
            }
            (cx.tick + 1 >= SWING.ticks() + EASE_TICKS).then_some(Ending::Done)
        })
    }
}
