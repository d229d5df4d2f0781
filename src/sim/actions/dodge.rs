//! `dodge`: darting back from a blow, ducking a throw, or jumping over a low one.

use super::context::{ActionContext, Ending, Performer};
use super::vigil::{Alert, Vigil};
use crate::base::geometry::smoothstep;
use crate::base::words::keywords;
use crate::model::clip::{Gesture, PartialPose};
use crate::model::prop::Hand::{Left, Right};
use crate::model::rig::PerSide;
use crate::model::scene::time::TICK;
use crate::sim::figure::{CROUCH_TICKS, DefenceKind, GestureStep, Leap, Motion};
use crate::sim::hash::hash_fields;
use crate::sim::strikes::Danger;

/// Ticks that a retreat or a duck takes. It begins as long before the attack lands.
const MOVE_TICKS: u32 = 16;
/// Ticks that it stays out of the way once the danger is over.
const HOLD_TICKS: u32 = 5;
/// In leg lengths, of the larger of the two figures: how far it retreats, in how many pieces that way is checked, and
/// the least that is worth it.
const RETREAT: f64 = 0.8;
const RETREAT_PIECES: u8 = 8;
const SHORTEST_RETREAT: f64 = 0.3;
/// In leg lengths: the height of a jump, and the highest throw that is jumped over.
const JUMP_HEIGHT: f64 = 0.95;
const LOW_THROW: f64 = 0.75;
/// Ticks from leaving the ground to being high enough, at best and at least.
const RISE_TICKS: u32 = 22;
const SHORTEST_RISE: u32 = 8;

keywords! {
    enum Evasion {
        Retreat = "retreat",
        Duck = "duck",
        Jump = "jump",
    }
}

#[derive(Clone)]
pub(super) struct Dodge {
    vigil: Vigil,
    evasion: Option<Evasion>,
    /// Where its feet were when that began, and the pixels to the right that they go.
    start_x: f64,
    distance: f64,
    /// Ticks since it began, and for how many of those there was no danger.
    ticks: u32,
    safe_ticks: u32,
}

hash_fields!(Dodge { vigil, evasion, start_x, distance, ticks, safe_ticks });

impl Dodge {
    pub fn new(vigil: Vigil) -> Self {
        Self { vigil, evasion: None, start_x: 0.0, distance: 0.0, ticks: 0, safe_ticks: 0 }
    }

    /// `None` until it is time to move.
    fn choose(&mut self, danger: &Danger, cx: &ActionContext<'_, '_>) -> Option<Evasion> {
        let body = &*cx.body;
        let leg = body.figure.leg();
        let is_low = danger.is_thrown && body.feet().y - danger.point.y < LOW_THROW * leg;
        if is_low && body.is_standing() && danger.ticks_left >= CROUCH_TICKS + SHORTEST_RISE {
            return (danger.ticks_left <= CROUCH_TICKS + RISE_TICKS).then_some(Evasion::Jump);
        }
        if danger.ticks_left > MOVE_TICKS || !body.has_footing() {
            return None;
        }
        if danger.is_thrown || body.is_resting() {
            return Some(Evasion::Duck);
        }
        let attacker_leg = cx.others.body(self.vigil.attacker).map_or(leg, |attacker| attacker.figure.leg());
        let piece = -body.facing.sign() * RETREAT * leg.max(attacker_leg) / f64::from(RETREAT_PIECES);
        // One more piece is needed for the heel.
        let free =
            (1..=RETREAT_PIECES + 1).take_while(|pieces| cx.has_level_ground(piece * f64::from(*pieces)));
        self.start_x = body.feet().x;
        self.distance = piece * (free.count() as f64 - 1.0).max(0.0);
        Some(if self.distance.abs() < SHORTEST_RETREAT * leg { Evasion::Duck } else { Evasion::Retreat })
    }

    fn evade(&mut self, evasion: Evasion, cx: &mut ActionContext<'_, '_>) {
        let share = |ticks: u32| smoothstep((f64::from(ticks) / f64::from(MOVE_TICKS)).min(1.0));
        if evasion == Evasion::Jump && (self.ticks == 0 || cx.body.is_about_to_leap()) {
            let from = cx.body.feet();
            let height = JUMP_HEIGHT * cx.body.figure.leg();
            cx.controls.motion = Motion::Leap(Leap { from, to: from, height, ledge: None });
        }
        if evasion == Evasion::Retreat && self.ticks < MOVE_TICKS {
            let speed = self.distance.abs() * (share(self.ticks + 1) - share(self.ticks)) / TICK;
            cx.controls.motion = Motion::Dart { toward_x: self.start_x + self.distance, speed };
        }
        let is_held = self.safe_ticks <= HOLD_TICKS || self.ticks < MOVE_TICKS;
        if evasion != Evasion::Jump && is_held {
            let gesture = Gesture { weight: share(self.ticks + 1), ..gesture_of(evasion, cx) };
            cx.controls.gesture = Some(GestureStep { gesture, is_first: self.ticks == 0, has_turned: false });
        }
        self.ticks += 1;
    }
}

/// An arm that holds a prop goes on carrying it.
fn gesture_of(evasion: Evasion, cx: &ActionContext<'_, '_>) -> Gesture {
    let arms = |left, right| {
        let if_free =
            |side, degrees: f64| cx.body.held().is_none_or(|held| held.hand != side).then_some(degrees);
        PerSide { left: if_free(Left, left), right: if_free(Right, right) }
    };
    let pose = |torso, head, upper_arms, forearms| PartialPose {
        torso: Some(torso),
        head: Some(head),
        upper_arms,
        forearms,
        ..PartialPose::default()
    };
    let (pose, stoop) = match evasion {
        Evasion::Duck if cx.body.is_resting() => {
            (pose(58.0, 20.0, arms(20.0, 38.0), arms(-105.0, -88.0)), 0.0)
        }
        Evasion::Duck => (pose(6.0, 16.0, arms(18.0, 36.0), arms(-108.0, -90.0)), 1.0),
        Evasion::Retreat | Evasion::Jump => (pose(-27.0, 16.0, arms(128.0, 112.0), arms(48.0, 10.0)), 0.0),
    };
    Gesture { pose, stoop, ..Gesture::default() }
}

impl Performer for Dodge {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        let alert = match self.vigil.watch(cx) {
            Ok(alert) => alert,
            Err(reason) => return Some(Ending::Failed(reason)),
        };
        if let (Alert::Danger(danger), None) = (&alert, self.evasion) {
            self.evasion = self.choose(danger, cx);
        }
        let is_over = matches!(alert, Alert::Over(_));
        let Some(evasion) = self.evasion else { return is_over.then(|| self.vigil.ending(cx)) };
        // Out of the way, it is no longer near the path of a throw, which has still to go by.
        let is_passing = !is_over && self.ticks < 2 * MOVE_TICKS;
        if !matches!(alert, Alert::Danger(_)) && !is_passing {
            self.safe_ticks += 1;
        }
        if !is_over {
            self.vigil.defend(DefenceKind::Evasion, cx);
        }
        self.evade(evasion, cx);
        let is_back = self.safe_ticks > HOLD_TICKS && cx.body.is_out_of_clip() && cx.body.is_steady();
        (is_over && is_back).then(|| self.vigil.ending(cx))
    }

    fn needs_feet(&self) -> bool {
        true
    }

    fn is_dormant(&self) -> bool {
        self.vigil.is_dormant()
    }
}
