//! `equip`: going to a prop, stooping and reaching for its grip, taking it, and straightening up.

use super::context::{ActionContext, Ending, Performer};
use super::pursuit::Pursuit;
use crate::model::prop::{Hand, ORIGIN};
use crate::model::rig::choose_grip;
use crate::model::scene::{AnchorIndex, EntityId, Equip as Request, Object, Reason};
use crate::sim::figure::{Cradle, Held, ReachStep, Surroundings};
use crate::sim::hash::hash_fields;
use crate::sim::props::Carrier;
use crate::sim::route::Handle;

const REACH_TICKS: u32 = 24;

#[derive(Clone)]
pub(super) struct Equip {
    request: Request,
    pursuit: Pursuit,
    /// Ticks that the arm has reached for.
    reach_ticks: u32,
    is_taken: bool,
}

// The request is hashed with the action.
hash_fields!(Equip { pursuit, reach_ticks, is_taken } except { request });

/// The grip and hand that an equip would use, if it can be done at all.
pub(in crate::sim) fn plan_hold(request: &Request, around: &Surroundings<'_>) -> Result<Held, Reason> {
    let index = request.prop.index;
    let object = &around.log.entities[index];
    let prop = object.prop().ok_or(Reason::Missing)?;
    let placed = around.props.transform(index, around.world);
    let chosen = choose_grip(prop, request.grip.as_deref(), request.hand).map_err(|_| Reason::NoGrip)?;
    let (grip, hand, cradle) = match chosen {
        Some((grip, hand)) if around.props.connections.is_jointed(index) => {
            let cradle = Cradle::by_grip(grip, &placed, loose_mass_of_assembly(index, around));
            (grip.id.as_str(), hand, Some(cradle))
        }
        Some((grip, hand)) => (grip.id.as_str(), hand, None),
        None => (ORIGIN, request.hand.unwrap_or(Hand::Right), Some(Cradle::of(object, &placed))),
    };
    match around.props.carrier(index) {
        Some(Carrier::Mount) => Err(Reason::Mounted),
        Some(Carrier::Hand(_)) => Err(Reason::AlreadyHeld),
        None if object.fixing().is_fixed => Err(Reason::Fixed),
        None if object.is_hidden() => Err(Reason::Missing),
        None if grip == ORIGIN && !object.can_be_cradled() => Err(Reason::TooHeavy),
        None => {
            let grip = AnchorIndex::find(&prop.anchors, |anchor| anchor.id == grip).ok_or(Reason::NoGrip)?;
            Ok(Held { prop: index, grip, hand, cradle })
        }
    }
}

/// That of a jointed prop and of all that it is joined to, without what is fixed.
fn loose_mass_of_assembly(prop: EntityId, around: &Surroundings<'_>) -> f64 {
    let joined = around.props.connections.assembly_of(prop).map(|member| &around.log.entities[member]);
    joined.filter(|member| !member.fixing().is_fixed).map(Object::mass).sum()
}

impl Equip {
    pub fn new(request: Request) -> Self {
        Self { request, pursuit: Pursuit::default(), reach_ticks: 0, is_taken: false }
    }

    fn fetch(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<(), Reason> {
        let held = plan_hold(&self.request, cx.around)?;
        let Surroundings { props, world, log, .. } = cx.around;
        let placed = props.transform(held.prop, world);
        let handle =
            Handle { point: placed.apply(held.point(&log.entities[held.prop])), origin: placed.origin };
        // It must not kick away what it has come for.
        props.let_pass(held.prop, Some(cx.body.object), world);
        let Some(stoop) = self.pursuit.come_in_reach(held.prop, handle, cx)? else {
            self.reach_ticks = 0;
            return Ok(());
        };
        let grip = cx.body.hand_place(held, &placed, cx.around.log.entities);
        cx.body.release(cx.around);
        if self.reach_ticks < REACH_TICKS {
            let step = ReachStep::reaching(held.hand, grip, stoop, self.reach_ticks, REACH_TICKS);
            cx.controls.reach = Some(step.with_both_hands_if(held.takes_both_arms()));
            self.reach_ticks += 1;
        } else {
            cx.body.pick_up(held, cx.around);
            self.is_taken = true;
        }
        Ok(())
    }
}

impl Performer for Equip {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        if self.is_taken {
            return cx.body.are_arms_settled().then_some(Ending::Done);
        }
        self.fetch(cx).err().map(Ending::Failed)
    }

    fn needs_feet(&self) -> bool {
        true
    }
}
