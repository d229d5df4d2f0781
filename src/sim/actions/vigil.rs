//! What `block` and `dodge` have in common: facing an attacker, waiting for its next attack, and how they end.

use super::context::{ActionContext, Ending};
use crate::model::scene::{EntityId, Posture, Reason};
use crate::sim::figure::{Defence, DefenceKind, Motion};
use crate::sim::hash::hash_fields;
use crate::sim::strikes::{Danger, Threat};

#[derive(Clone)]
pub(super) struct Vigil {
    pub attacker: EntityId,
    timeout: Option<u32>,
    /// How often the figure had been hit when it saw the attack coming. `None` until then.
    wounds_before: Option<u32>,
    /// Ticks since the attack ended.
    ticks_after: u32,
}

hash_fields!(Vigil { attacker, timeout, wounds_before, ticks_after });

pub(super) enum Alert {
    /// No attack has begun, or the one that has is no danger.
    Calm,
    Danger(Danger),
    /// It ended this many ticks ago.
    Over(u32),
}

impl Vigil {
    pub fn new(attacker: EntityId, timeout: Option<u32>) -> Self {
        Self { attacker, timeout, wounds_before: None, ticks_after: 0 }
    }

    pub fn is_dormant(&self) -> bool {
        self.wounds_before.is_none() && self.timeout.is_none()
    }

    pub fn watch(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<Alert, Reason> {
        if let Some(reason) = cx.body.why_it_cannot_stand() {
            return Err(reason);
        }
        let attacker_x = cx.others.body(self.attacker).ok_or(Reason::OutOfReach)?.whereabouts().x;
        if cx.body.posture() != Posture::Animated {
            cx.controls.motion = Motion::Stand;
        }
        if cx.body.is_steady() && self.ticks_after == 0 {
            cx.body.face(attacker_x);
        }
        let threat = cx.strikes.threat_from(self.attacker, cx.around);
        let danger = threat.and_then(|threat| threat.danger_to(cx.body, cx.around.log.tick));
        if self.wounds_before.is_none() {
            if !threat.is_some_and(|threat| is_next_attack(&threat, danger, cx)) {
                let has_timed_out = self.timeout.is_some_and(|timeout| cx.tick + 1 >= timeout);
                return if has_timed_out { Err(Reason::Timeout) } else { Ok(Alert::Calm) };
            }
            self.wounds_before = Some(cx.body.wounds());
        }
        if threat.is_none() || self.ticks_after > 0 {
            self.ticks_after += 1;
            return Ok(Alert::Over(self.ticks_after));
        }
        Ok(danger.map_or(Alert::Calm, Alert::Danger))
    }

    pub fn defend(&self, kind: DefenceKind, cx: &mut ActionContext<'_, '_>) {
        cx.controls.defence = Some(Defence { against: self.attacker, kind });
    }

    pub fn ending(&self, cx: &ActionContext<'_, '_>) -> Ending {
        if self.wounds_before == Some(cx.body.wounds()) { Ending::Done } else { Ending::Failed(Reason::Hit) }
    }
}

/// One that is for somebody else doesn't count, and nor does the end of the one before.
fn is_next_attack(threat: &Threat, danger: Option<Danger>, cx: &ActionContext<'_, '_>) -> bool {
    let figure = cx.body.object;
    let is_for_it = |target| target == figure || cx.around.props.holder(target) == Some(figure);
    match danger {
        Some(danger) => danger.ticks_left > 1 && (danger.is_thrown || threat.target.is_none_or(is_for_it)),
        None => threat.tick > cx.around.log.tick && threat.target.is_none_or(is_for_it),
    }
}
