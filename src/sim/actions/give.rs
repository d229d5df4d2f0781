//! `give`: walking up to another figure, both reaching, and the prop changing hands where their hands meet.

use super::context::{ActionContext, Ending, Performer};
use super::pursuit::Pursuit;
use crate::base::geometry::{Vec2, vec2};
use crate::model::prop::Hand;
use crate::model::rig::{Facing, Stoop};
use crate::model::scene::{EntityId, Posture, Reason, Stance};
use crate::sim::figure::{Body, Held, Offer, ReachStep};
use crate::sim::hash::hash_fields;

/// In the arm lengths of both together: how far apart the two stand, and the farthest that their shoulders may be.
const APART: f64 = 0.78;
const FARTHEST: f64 = 0.94;
const REACH_TICKS: u32 = 26;
/// Ticks that both hands are on the prop.
const HOLD_TICKS: u32 = 8;
/// Ticks that it waits for a figure that is lying down.
const MAX_WAIT_TICKS: u32 = 240;

#[derive(Clone)]
pub(super) struct Give {
    receiver: EntityId,
    pursuit: Pursuit,
    /// Ticks that both have reached for.
    reach_ticks: u32,
    /// Ticks that the receiver has been down for.
    waited_ticks: u32,
    is_given: bool,
}

hash_fields!(Give { receiver, pursuit, reach_ticks, waited_ticks, is_given });

/// Where two hands meet, and how far each figure stoops for that.
struct Meeting {
    point: Vec2,
    giver_stoop: Stoop,
    receiver_stoop: Stoop,
}

impl Give {
    pub fn new(receiver: EntityId) -> Self {
        Self { receiver, pursuit: Pursuit::default(), reach_ticks: 0, waited_ticks: 0, is_given: false }
    }

    /// Returns whether the two stand face to face, at the right distance.
    fn approach_receiver(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<bool, Reason> {
        let receiver = cx.others.body(self.receiver).ok_or(Reason::AlreadyHeld)?;
        let x = receiver.whereabouts().x;
        if cx.body.stance() != Stance::Standing {
            if !cx.body.is_settled_in_stance() {
                return Ok(false);
            }
            // It stays where it is if the other is within reach of there.
            let facing = cx.body.facing_for(x);
            if meeting(cx.body, facing, receiver).is_some() {
                cx.body.facing = facing;
                return Ok(receiver.is_unoccupied() && !cx.body.is_turning());
            }
        }
        let distance = APART * (cx.body.figure.arm() + receiver.figure.arm());
        let is_busy = !receiver.is_unoccupied();
        let is_near = self.pursuit.come_near(self.receiver, distance, cx)?;
        if !is_near || is_busy {
            return Ok(false);
        }
        let is_in_place = self.pursuit.step_to(x - cx.body.facing.sign() * distance, cx);
        Ok(is_in_place && !cx.body.is_turning())
    }

    fn hand_over(&mut self, held: Held, cx: &mut ActionContext<'_, '_>) -> Result<(), Reason> {
        let receiver = cx.others.body(self.receiver).ok_or(Reason::AlreadyHeld)?;
        if receiver.held().is_some() {
            return Err(Reason::HandsFull);
        }
        self.waited_ticks = if receiver.posture() == Posture::Ragdoll { self.waited_ticks + 1 } else { 0 };
        if self.waited_ticks > MAX_WAIT_TICKS || receiver.has_fallen_out() {
            return Err(Reason::NotStanding);
        }
        if !cx.body.has_footing() {
            self.reach_ticks = 0;
        }
        if self.reach_ticks == 0 && !self.approach_receiver(cx)? {
            return Ok(());
        }

        let prop = &cx.around.log.entities[held.prop];
        let is_for_right_hand = held.cradle.is_some() || held.anchor(prop).is_grip_for(Hand::Right);
        let taken = Held { hand: if is_for_right_hand { Hand::Right } else { Hand::Left }, ..held };
        let receiver = cx.others.body_mut(self.receiver).ok_or(Reason::AlreadyHeld)?;
        if !receiver.is_unoccupied() {
            self.reach_ticks = 0;
            return Ok(());
        }
        let facing = receiver.facing_for(cx.body.whereabouts().x);
        let Meeting { point, giver_stoop, receiver_stoop } =
            meeting(cx.body, cx.body.facing, receiver).ok_or(Reason::OutOfReach)?;
        if self.reach_ticks == REACH_TICKS + HOLD_TICKS {
            cx.body.hand_over(cx.around);
            receiver.pick_up(taken, cx.around);
            self.is_given = true;
            return Ok(());
        }
        let tick = self.reach_ticks.min(REACH_TICKS - 1);
        let reach = |hand, point, stoop| {
            ReachStep::reaching(hand, point, stoop, tick, REACH_TICKS)
                .with_both_hands_if(held.takes_both_arms())
        };
        // A mug is taken by its other side, so the two hands may be a little apart.
        let placed = cx.around.props.transform(held.prop, cx.around.world);
        let grip = placed.apply(held.point(prop));
        let spread = (receiver.hand_place(taken, &placed, cx.around.log.entities) - grip) / 2.0;
        let taking = reach(taken.hand, point + spread, receiver_stoop);
        let offer = Offer { giver: cx.body.object, facing, reach: Some(taking) };
        let is_accepted = receiver.offer(offer);
        if is_accepted {
            // A weapon is handed over upright, and not point first.
            let offering = reach(held.hand, point - spread, giver_stoop);
            cx.controls.reach = Some(offering.turning_prop_to(held.level_heading(prop)));
            self.reach_ticks += 1;
        } else {
            self.reach_ticks = 0;
        }
        Ok(())
    }
}

impl Performer for Give {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        if self.is_given {
            return cx.body.are_arms_settled().then_some(Ending::Done);
        }
        let Some(held) = cx.body.held() else { return Some(Ending::Failed(Reason::NothingHeld)) };
        self.hand_over(held, cx).err().map(Ending::Failed)
    }
}

/// The one whose shoulders are higher stoops as little as will do.
fn meeting(giver: &Body, facing: Facing, receiver: &Body) -> Option<Meeting> {
    let shoulders = |body: &Body, facing| Vec::from_iter(body.stoops(facing).shoulders(body.feet(), facing));
    let ours = shoulders(giver, facing);
    let theirs = shoulders(receiver, receiver.facing_for(giver.whereabouts().x));
    let [(_, our_upright), (_, their_upright)] = [ours[0], theirs[0]];
    let is_giver_higher = our_upright.y < their_upright.y;
    let arms = giver.figure.arm() + receiver.figure.arm();
    let most = ours.len().max(theirs.len());
    let by_one = (0..most).map(|index| if is_giver_higher { (index, 0) } else { (0, index) });
    // Both bend if that is not enough, as over a table.
    let by_both = (0..most).map(|index| (index, index));
    by_one.chain(by_both).find_map(|(our_index, their_index)| {
        let (giver_stoop, ours) = ours[our_index.min(ours.len() - 1)];
        let (receiver_stoop, theirs) = theirs[their_index.min(theirs.len() - 1)];
        let slack = FARTHEST - ours.distance(theirs) / arms;
        // With slack to spare, the hands meet below the shoulders.
        let sag = slack.min(0.35) * giver.figure.arm().min(receiver.figure.arm());
        let point = ours.lerp(theirs, giver.figure.arm() / arms) + vec2(0.0, sag);
        (slack >= 0.0).then_some(Meeting { point, giver_stoop, receiver_stoop })
    })
}
