//! What a swing, a punch and a kick have in common: whom they may go for, being stopped, and how they end.

use super::context::{ActionContext, Ending};
use crate::base::geometry::Vec2;
use crate::model::scene::{EntityId, Reason};
use crate::sim::figure::DefenceKind;
use crate::sim::hash::hash_fields;
use crate::sim::props::Carrier;
use crate::sim::strikes::{Path, Stop, Threat};

/// Ticks that a blow stays where it was stopped.
const HIT_STOP_TICKS: u32 = 7;

#[derive(Clone, Default)]
pub(super) struct Attack {
    has_hit: bool,
    pub stop: Option<Stop>,
    /// Ticks since it was stopped.
    stopped_ticks: u32,
}

hash_fields!(Attack { has_hit, stop, stopped_ticks });

impl Attack {
    /// A prop that another figure holds can be hit, and one that is mounted or in its own hand can't.
    pub fn check_target(object: EntityId, cx: &ActionContext<'_, '_>) -> Result<(), Reason> {
        let carrier = cx.around.props.carrier(object);
        let is_its_own = object == cx.body.object || carrier == Some(Carrier::Hand(cx.body.object));
        if is_its_own || carrier == Some(Carrier::Mount) { Err(Reason::OutOfReach) } else { Ok(()) }
    }

    /// It keeps up with a target that moves, but is committed once that dodges.
    pub fn may_follow(object: EntityId, cx: &ActionContext<'_, '_>) -> bool {
        cx.others
            .body(object)
            .is_none_or(|it| it.defence_against(cx.body.object) != Some(DefenceKind::Evasion))
    }

    /// Lets others see the blow coming. `contact` and `along` are for a figure that faces right, from its feet.
    pub fn threaten(
        target: Option<EntityId>,
        contact: Vec2,
        along: Vec2,
        ticks_left: u32,
        cx: &mut ActionContext<'_, '_>,
    ) {
        let facing = cx.body.facing;
        let path = Path::Blow { point: cx.body.feet() + facing.flip(contact), along: facing.flip(along) };
        cx.strikes.threaten(
            cx.body.object,
            Threat { path, tick: cx.around.log.tick + ticks_left, target },
            cx.around,
        );
    }

    /// Notes what the last tick did. `striker` is the prop that is swung, or else the figure.
    pub fn follow(&mut self, striker: EntityId, target: Option<EntityId>, cx: &ActionContext<'_, '_>) {
        self.has_hit |= target.is_some_and(|object| cx.strikes.has_hit(striker, object));
        match self.stop {
            Some(_) => self.stopped_ticks += 1,
            None => self.stop = cx.strikes.stop_of(striker),
        }
    }

    pub fn is_under_way(&self) -> bool {
        !self.has_hit && self.stop.is_none()
    }

    /// Ticks since it began to come back from being stopped.
    pub fn recoil_ticks(&self) -> Option<u32> {
        self.stop.and(self.stopped_ticks.checked_sub(HIT_STOP_TICKS))
    }

    pub fn ending(&self, has_target: bool) -> Ending {
        match self.stop {
            _ if self.has_hit || !has_target => Ending::Done,
            Some(Stop { is_parried: true, .. }) => Ending::Failed(Reason::Parried),
            _ => Ending::Failed(Reason::Missed),
        }
    }
}
