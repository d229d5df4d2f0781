//! `equip`: walking up to a prop, stooping and reaching for its grip, taking it, and straightening up.

use super::approach::{Approach, Headway};
use super::context::{ActionContext, Ending, Performer};
use crate::geometry::Vec2;
use crate::rig::{Pose, choose_grip};
use crate::scene::Equip as Request;
use crate::sim::event::Reason;
use crate::sim::figure::{Body, Held, Motion, Posture, StanceStep, Surroundings};
use crate::sim::hash::hash_fields;
use crate::sim::props::Carrier;

/// How far from a grip a figure stops to pick it up, in arm lengths.
const STAND_OFF: f64 = 0.58;
/// An arm is stretched further than this share of its length only if no stoop would help.
const EASY_REACH: f64 = 0.92;
const REACH_TICKS: u32 = 24;

#[derive(Clone)]
pub(super) struct Equip {
    request: Request,
    headway: Headway,
    /// Ticks that the arm has reached for.
    reached: u32,
    is_taken: bool,
}

// The request is hashed with the action.
hash_fields!(Equip { headway, reached, is_taken } except { request });

/// The grip and hand that an equip would use, if it can be done at all.
pub(in crate::sim) fn plan_hold(request: &Request, around: &Surroundings<'_>) -> Result<Held, Reason> {
    let index = request.prop.index;
    let prop = around.log.scene.objects()[index].prop().ok_or(Reason::Missing)?;
    let chosen = choose_grip(prop, request.grip.as_deref(), request.hand);
    let (grip, hand) = chosen.ok().flatten().ok_or(Reason::NoGrip)?;
    match around.props.carrier(index) {
        Some(Carrier::Mount) => Err(Reason::Mounted),
        Some(Carrier::Hand(_)) => Err(Reason::AlreadyHeld),
        None => {
            let grip = prop.anchors.iter().position(|anchor| anchor.id == grip.id).ok_or(Reason::NoGrip)?;
            Ok(Held { prop: index, grip, hand })
        }
    }
}

impl Equip {
    pub fn new(request: Request) -> Self {
        Self { request, headway: Headway::default(), reached: 0, is_taken: false }
    }

    fn fetch(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<(), Reason> {
        let held = plan_hold(&self.request, cx.around)?;
        if cx.body.has_fallen_out() {
            return Err(Reason::OutOfReach);
        }
        cx.controls.motion = Motion::Stand;
        if cx.body.posture() != Posture::Animated {
            return Ok(());
        }
        let Surroundings { props, world, .. } = cx.around;
        let grip = props.transform(held.prop, world).apply(props.anchors(held.prop)[held.grip].position);
        // It must not kick away what it has come for.
        props.let_pass(held.prop, Some(cx.body.object), world);
        if self.reached == 0 {
            match self.headway.walk_into_reach(grip.x, STAND_OFF * arm_length(cx.body), cx) {
                Approach::Walking => return Ok(()),
                Approach::Stuck => return Err(Reason::OutOfReach),
                Approach::InReach => {}
            }
        }
        cx.body.release(cx.around);
        cx.body.face(grip.x);
        let stoop = stoop_to_reach(cx.body, grip).ok_or(Reason::OutOfReach)?;
        if self.reached < REACH_TICKS {
            cx.controls.stance =
                Some(StanceStep::reaching(held.hand, grip, stoop, self.reached, REACH_TICKS));
            self.reached += 1;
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

fn arm_length(body: &Body) -> f64 {
    body.figure.upper_arm + body.figure.forearm
}

/// The least stoop that brings a point within reach.
fn stoop_to_reach(body: &Body, point: Vec2) -> Option<f64> {
    let figure = &body.figure;
    let standing = Pose::standing(figure, body.facing).moved(body.feet());
    let least_within = |reach: f64| {
        let mut stoops = (0..=20).map(|step| f64::from(step) / 20.0);
        stoops.find(|stoop| {
            standing.stooped(figure, body.facing, *stoop).shoulder(figure).distance(point) <= reach
        })
    };
    least_within(arm_length(body) * EASY_REACH).or_else(|| least_within(arm_length(body)))
}
