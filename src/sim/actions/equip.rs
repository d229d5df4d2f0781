//! `equip`: walking up to a prop, stooping and reaching for its grip, taking it, and straightening up.

use super::approach::{Approach, StuckDetector};
use super::context::{ActionContext, Ending, Performer};
use crate::base::geometry::Vec2;
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Pose, choose_grip};
use crate::model::scene::{AnchorIndex, Equip as Request};
use crate::sim::event::Reason;
use crate::sim::figure::{Body, Held, Motion, Posture, StanceStep, Surroundings, stoops};
use crate::sim::hash::hash_fields;
use crate::sim::physics::World;
use crate::sim::props::Carrier;

/// How far from a grip a figure stops to pick it up, in arm lengths.
const STAND_OFF: f64 = 0.58;
/// An arm is stretched further than this share of its length only if no stoop would help.
const EASY_REACH: f64 = 0.92;
const REACH_TICKS: u32 = 24;
/// Pixels that a grip may have sunk into the ground.
const MAX_SINKING: f64 = 2.0;

#[derive(Clone)]
pub(super) struct Equip {
    request: Request,
    stuck_detector: StuckDetector,
    /// Ticks that the arm has reached for.
    reach_ticks: u32,
    is_taken: bool,
}

// The request is hashed with the action.
hash_fields!(Equip { stuck_detector, reach_ticks, is_taken } except { request });

/// The grip and hand that an equip would use, if it can be done at all.
pub(in crate::sim) fn plan_hold(request: &Request, around: &Surroundings<'_>) -> Result<Held, Reason> {
    let index = request.prop.index;
    let prop = around.log.entities[index].prop().ok_or(Reason::Missing)?;
    let chosen = choose_grip(prop, request.grip.as_deref(), request.hand);
    let (grip, hand) = chosen.ok().flatten().ok_or(Reason::NoGrip)?;
    match around.props.carrier(index) {
        Some(Carrier::Mount) => Err(Reason::Mounted),
        Some(Carrier::Hand(_)) => Err(Reason::AlreadyHeld),
        None => {
            let grip =
                AnchorIndex::find(&prop.anchors, |anchor| anchor.id == grip.id).ok_or(Reason::NoGrip)?;
            Ok(Held { prop: index, grip, hand })
        }
    }
}

impl Equip {
    pub fn new(request: Request) -> Self {
        Self { request, stuck_detector: StuckDetector::default(), reach_ticks: 0, is_taken: false }
    }

    fn fetch(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<(), Reason> {
        let held = plan_hold(&self.request, cx.around)?;
        if cx.body.has_fallen_out() {
            return Err(Reason::OutOfReach);
        }
        if cx.body.is_trapped() {
            return Err(Reason::NoRoom);
        }
        cx.controls.motion = Motion::Stand;
        if cx.body.posture() != Posture::Animated {
            return Ok(());
        }
        let Surroundings { props, world, .. } = cx.around;
        let grip = props.transform(held.prop, world).apply(props.anchors(held.prop)[held.grip].position);
        // It must not kick away what it has come for.
        props.let_pass(held.prop, Some(cx.body.object), world);
        if self.reach_ticks == 0 {
            match self.stuck_detector.walk_into_reach(grip.x, STAND_OFF * cx.body.figure.arm(), cx) {
                Approach::Walking => return Ok(()),
                Approach::Stuck => return Err(Reason::OutOfReach),
                Approach::InReach => {}
            }
        }
        cx.body.face(grip.x);
        let origin = cx.around.props.transform(held.prop, cx.around.world).origin;
        let stoop = stoop_to_reach(cx.body, grip, origin, cx.around.world).ok_or(Reason::OutOfReach)?;
        cx.body.release(cx.around);
        if self.reach_ticks < REACH_TICKS {
            cx.controls.stance =
                Some(StanceStep::reaching(held.hand, grip, stoop, self.reach_ticks, REACH_TICKS));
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

/// The least stoop that brings a grip within reach, with no terrain in the arm's way. An anchor may lie
/// outside its art, and so under the floor: then it is enough that the way to the prop's `origin` is free.
fn stoop_to_reach(body: &Body, grip: Vec2, origin: Vec2, world: &World) -> Option<f64> {
    let figure = &body.figure;
    let facing = body.facing;
    let standing = Pose::standing(figure, facing).moved(body.feet());
    let is_open = |from: Vec2, to: Vec2| {
        world.wall_between(from, to).is_none_or(|wall| wall.distance > from.distance(to) - MAX_SINKING)
    };
    let reaches = |stoop: f64, reach: f64| {
        let pose = standing.stooped(figure, facing, stoop);
        let shoulder = pose.shoulder(figure);
        let elbow = |facing| {
            pose.reaching(figure, Hand::Right, facing, grip).end(figure, Bone::UpperArm(Hand::Right))
        };
        let is_open_by = |elbow: Vec2| is_open(shoulder, elbow) && is_open(elbow, grip);
        shoulder.distance(grip) <= reach
            && is_open(body.chest(), shoulder)
            && (is_open(shoulder, grip)
                || is_open(shoulder, origin)
                || [facing, facing.mirrored()].map(elbow).into_iter().any(is_open_by))
    };
    let least_within = |reach| stoops().find(|stoop| reaches(*stoop, reach));
    least_within(figure.arm() * EASY_REACH).or_else(|| least_within(figure.arm()))
}
