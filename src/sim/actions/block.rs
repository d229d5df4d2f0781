//! `block`: raising the held prop, or both arms, to where an attack will land.

use super::context::{ActionContext, Ending, Performer};
use super::vigil::{Alert, Vigil};
use crate::base::geometry::{Vec2, vec2};
use crate::model::prop::Hand;
use crate::model::rig::Stoop;
use crate::model::scene::Posture;
use crate::sim::figure::{DefenceKind, Held, ReachStep};
use crate::sim::hash::hash_fields;
use crate::sim::strikes::Danger;

/// Ticks that the guard takes to come up, if there is time, and at the least.
const RAISE_TICKS: u32 = 13;
const QUICKEST_RAISE: u32 = 7;
/// Ticks that it is up for before the attack lands, and after that is over.
const EARLY_TICKS: u32 = 6;
const HOLD_TICKS: u32 = 10;
/// The knees give, and the back stays upright.
const BRACED: Stoop = Stoop { depth: 0.16, lean: -14.0, lunge: 0.0 };
/// An attack comes from above if the Y of its direction is more than this.
const FROM_ABOVE: f64 = 0.6;
/// In arm lengths below the shoulders: an attack that lands lower is met with the point down.
const LOW: f64 = 0.55;

#[derive(Clone)]
pub(super) struct Block {
    vigil: Vigil,
    guard: Option<Guard>,
    /// Ticks since the guard began to come up.
    raised: u32,
}

hash_fields!(Block { vigil, guard, raised });

/// For a figure that faces right.
#[derive(Clone, Copy)]
struct Guard {
    /// In arm lengths from the shoulders.
    wrist: Vec2,
    /// That of the held prop.
    heading: f64,
    /// That it takes to come up.
    ticks: u32,
}

hash_fields!(Guard { wrist, heading, ticks });

impl Guard {
    fn against(danger: &Danger, cx: &ActionContext<'_, '_>) -> Self {
        let arm = cx.body.figure.arm();
        let drop = (danger.point.y - cx.body.shoulder().y) / arm;
        let is_from_above = danger.along.y > FROM_ABOVE && drop < LOW;
        let ticks = danger.ticks_left.saturating_sub(EARLY_TICKS).clamp(QUICKEST_RAISE, RAISE_TICKS);
        let held = cx.body.held().map(|held| (held, &cx.around.log.entities[held.prop]));
        let Some((held, prop, tip)) = held.and_then(|(held, prop)| Some((held, prop, held.tip(prop)?)))
        else {
            // Forearms, or a shield, go right in the way.
            let wrist =
                if is_from_above { vec2(0.4, -0.56) } else { vec2(0.48, (drop - 0.15).clamp(-0.4, 0.7)) };
            return Self { wrist, heading: held.map_or(0.0, |(held, prop)| held.level_heading(prop)), ticks };
        };
        // A blade lies across the attack, and meets it near its middle.
        let (wrist, degrees) = match drop {
            _ if is_from_above => (vec2(0.46, -0.26), -56.0),
            LOW.. => (vec2(0.52, 0.3), 62.0),
            _ => (vec2(0.58, (drop + 0.4).clamp(-0.2, 0.65)), -82.0),
        };
        Self { wrist, heading: held.heading_to_point(prop, tip, degrees), ticks }
    }
}

impl Block {
    pub fn new(vigil: Vigil) -> Self {
        Self { vigil, guard: None, raised: 0 }
    }

    fn keep_guard_up(&mut self, cx: &mut ActionContext<'_, '_>) {
        let Some(Guard { wrist, heading, ticks }) = self.guard else { return };
        let body = &*cx.body;
        let point = body.shoulder() + body.facing.flip(wrist) * body.figure.arm();
        let hand = body.held().map_or(Hand::Right, |Held { hand, .. }| hand);
        let stoop = if body.is_resting() { Stoop::default() } else { BRACED };
        let step = ReachStep::reaching(hand, point, stoop, self.raised.min(ticks - 1), ticks);
        cx.controls.reach = Some(step.turning_prop_to(heading).with_both_hands_if(body.held().is_none()));
        self.raised += 1;
        if 2 * self.raised >= ticks {
            self.vigil.defend(DefenceKind::Guard, cx);
        }
    }
}

impl Performer for Block {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        match self.vigil.watch(cx) {
            Err(reason) => return Some(Ending::Failed(reason)),
            Ok(Alert::Over(ticks)) if ticks > HOLD_TICKS || self.guard.is_none() => {
                return cx.body.are_arms_settled().then(|| self.vigil.ending(cx));
            }
            Ok(Alert::Danger(danger)) if self.guard.is_none() => {
                let is_time = danger.ticks_left <= RAISE_TICKS + EARLY_TICKS;
                let has_hands = cx.body.posture() == Posture::Animated && !cx.body.is_climbing();
                self.guard = (is_time && has_hands).then(|| Guard::against(&danger, cx));
            }
            Ok(_) => {}
        }
        self.keep_guard_up(cx);
        None
    }

    fn needs_feet(&self) -> bool {
        true
    }

    fn is_dormant(&self) -> bool {
        self.vigil.is_dormant()
    }
}
