//! `aim`: pointing the held prop at a place or an object. It stays pointed there afterwards.

use super::context::{ActionContext, Ending, Performer};
use super::targeting::Mark;
use crate::base::geometry::{Vec2, vec2};
use crate::model::prop::{EmitterKind, Setting};
use crate::model::scene::time::TICK;
use crate::model::scene::{AnchorIndex, Reason};
use crate::sim::emitters::Outlet;
use crate::sim::figure::EASE_TICKS;
use crate::sim::hash::hash_fields;
use crate::sim::physics::{Flight, GRAVITY};

/// In arm lengths from the shoulders: a mark that is near. The muzzle is then taken to be this share of the way to it.
const NEAR: f64 = 3.0;
const NEAR_MUZZLE: f64 = 0.65;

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
            cx.body.face(self.mark.place(0.0, cx).x);
            if cx.tick == 0 || !cx.body.is_aiming() {
                cx.body.aim_at(Some(target));
            }
            cx.body.track(self.mark.quarry(), target);
            (cx.tick + 1 >= EASE_TICKS && !cx.body.is_turning()).then_some(Ending::Done)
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
        cx.body.face(Mark::Object(quarry).place(0.0, cx).x);
    }
    cx.body.track(Some(quarry), target);
}

/// Where to point: ahead of what moves, and above it if what is fired drops.
fn point_for(mark: Mark, cx: &ActionContext<'_, '_>) -> Vec2 {
    let Some(outlet) = first_outlet(cx) else { return mark.place(TICK, cx) };
    let emitter = outlet.emitter(cx.around.log.entities);
    let speed = emitter.get(Setting::Speed);
    if speed == 0.0 {
        return mark.place(TICK, cx);
    }
    let velocity_through = |offset: Vec2, seconds: f64| match emitter.kind {
        EmitterKind::Spray => {
            offset / seconds - vec2(0.0, GRAVITY * emitter.get(Setting::GravityScale) * seconds / 2.0)
        }
        _ => Flight::velocity_through(offset, seconds),
    };
    let muzzle = outlet.muzzle(cx.around).at;
    let shoulder = cx.body.shoulder();
    // Near its mark, the muzzle moves so much with the aim that each tick would undo the last.
    let is_near = mark.place(0.0, cx).distance(shoulder) < NEAR * cx.body.figure.arm();
    let toward = (mark.place(0.0, cx) - shoulder) * NEAR_MUZZLE;
    let from = if is_near { shoulder + toward } else { muzzle };
    let seconds_to =
        |place: Vec2| flight_seconds(|seconds| velocity_through(place - from, seconds).length(), speed);
    // A shot leaves a tick after it is asked for.
    let place = mark.led(|place| seconds_to(place) + 2.0 * TICK, cx);
    let along = velocity_through(place - from, seconds_to(place)).direction().unwrap_or_default();
    from + along * place.distance(from)
}

fn first_outlet(cx: &ActionContext<'_, '_>) -> Option<Outlet> {
    let prop = cx.body.held()?.prop;
    Some(Outlet { prop, anchor: AnchorIndex::of_emitter(cx.around.props.anchors(prop), None)? })
}

/// The least time of flight that needs no more than `speed`. For a place that is out of range, the one that needs least.
fn flight_seconds(speed_needed: impl Fn(f64) -> f64, speed: f64) -> f64 {
    const GROWTH: f64 = 1.15;
    const HALVINGS: u8 = 20;
    let mut early = 0.001;
    while speed_needed(early * GROWTH) > speed {
        if speed_needed(early * GROWTH) >= speed_needed(early) {
            return early;
        }
        early *= GROWTH;
    }
    let mut late = early * GROWTH;
    for _ in 0..HALVINGS {
        let middle = early.midpoint(late);
        if speed_needed(middle) > speed {
            early = middle;
        } else {
            late = middle;
        }
    }
    late
}
