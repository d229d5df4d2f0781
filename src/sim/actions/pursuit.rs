//! The one way that an action gets to something: by a route, again if that moves, and then with a step or a stoop.

use super::context::ActionContext;
use super::travel::{Travel, Traveller};
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::rig::{Bone, Facing, Stoop};
use crate::model::scene::{EntityId, Pace, Posture, Reason, Stance};
use crate::sim::figure::{Build, Motion};
use crate::sim::hash::hash_fields;
use crate::sim::route::{Goal, Handle};

/// Pixels off the chosen distance that are not worth a step.
const CLOSE_ENOUGH: f64 = 6.0;
/// In its own heights: how much farther than the chosen distance a thing may get before it is chased again.
const CHASE_AGAIN_DISTANCE: f64 = 0.4;
/// Ticks that it backs away for at most, since the other may be following.
const MAX_BACKING_TICKS: u32 = 60;
/// Pixels a tick. What moves faster can't be kept up with during a blow, so it is chased until it slows.
const FASTEST_TARGET: f64 = 3.6;
/// The share of the chosen distance that it closes to, on something that moves.
const MOVING_SHARE: f64 = 0.7;
/// Times that it sets out again before it gives up.
const MAX_CHASES: u32 = 20;
/// Ticks that it adjusts its distance for at most.
const MAX_STEPPING_TICKS: u32 = 120;

#[derive(Clone, Default)]
pub(super) struct Pursuit {
    traveller: Traveller,
    is_near: bool,
    chases: u32,
    /// Where the object was a tick ago.
    last_x: Option<f64>,
    /// Ticks that it has been near for.
    ticks_near: u32,
    /// Where its feet were when it last asked for a step.
    stepped_from: Option<f64>,
}

hash_fields!(Pursuit { traveller, is_near, chases, last_x, ticks_near, stepped_from });

impl Pursuit {
    /// One tick of getting to within about `distance` of an object. Returns whether it stands there.
    pub fn come_near(
        &mut self,
        object: EntityId,
        distance: f64,
        cx: &mut ActionContext<'_, '_>,
    ) -> Result<bool, Reason> {
        let bounds = cx.bounds_of(object);
        let feet = cx.body.feet();
        let last_x = self.last_x.replace(bounds.center().x);
        let is_too_fast = last_x.is_some_and(|x| (x - bounds.center().x).abs() > FASTEST_TARGET);
        let apart = (feet.x.clamp(bounds.min.x, bounds.max.x) - feet.x).abs();
        let has_got_away = apart > distance + CHASE_AGAIN_DISTANCE * cx.body.figure.height();
        if self.is_near && (has_got_away || !cx.body.has_footing()) {
            self.set_out_again(is_too_fast);
        }
        // Once it slows to a walk, it gains no more on one who walks away.
        let near = if self.traveller.is_goal_moving() { MOVING_SHARE * distance } else { distance };
        if !self.arrive(|cx| cx.goal_at(object).map(|goal| goal.within(near)), cx)? {
            return Ok(false);
        }
        if is_too_fast {
            return Ok(false);
        }
        self.ticks_near += 1;
        if cx.body.is_standing() {
            cx.body.face(bounds.center().x);
        }
        Ok(true)
    }

    /// One tick of getting to where a hand reaches a point of a prop. Once it stands there and faces that, this
    /// returns how far it has to stoop. A figure that sits stays seated if it can.
    pub fn come_in_reach(
        &mut self,
        prop: EntityId,
        handle: Handle,
        cx: &mut ActionContext<'_, '_>,
    ) -> Result<Option<Stoop>, Reason> {
        if cx.body.stance() != Stance::Standing {
            cx.controls.motion = Motion::Stand;
            if !cx.body.is_settled_in_stance() {
                return Ok(None);
            }
            let facing = cx.body.facing_for(handle.point.x);
            if let Some(stoop) = stoop_to_reach(handle, facing, cx) {
                cx.body.facing = facing;
                return Ok(Some(stoop));
            }
        }
        if self.is_near && !cx.body.has_footing() {
            self.set_out_again(false);
        }
        if !self.arrive(|cx| cx.goal_at(prop).map(|_| Goal::InReach(handle)), cx)? {
            return Ok(None);
        }
        if self.ticks_near == 0 {
            if !cx.body.is_standing() {
                return Ok(None);
            }
            cx.body.face(handle.point.x);
        }
        self.ticks_near += 1;
        let stoop = stoop_to_reach(handle, cx.body.facing, cx);
        if stoop.is_none() {
            self.set_out_again(false);
        }
        Ok(stoop)
    }

    /// One tick of getting to the ground at a place. Returns whether it stands there.
    pub fn come_to(&mut self, place: Vec2, cx: &mut ActionContext<'_, '_>) -> Result<bool, Reason> {
        if self.is_near && !cx.body.has_footing() {
            self.set_out_again(false);
        }
        self.arrive(|_| Some(Goal::Place(place)), cx)
    }

    fn set_out_again(&mut self, is_object_fleeing: bool) {
        self.is_near = false;
        if !is_object_fleeing {
            self.chases += 1;
        }
        self.traveller.forget_route();
    }

    /// One tick of the route, unless it is at its end already. Returns whether it is.
    fn arrive(
        &mut self,
        goal: impl FnOnce(&ActionContext<'_, '_>) -> Option<Goal>,
        cx: &mut ActionContext<'_, '_>,
    ) -> Result<bool, Reason> {
        if self.chases > MAX_CHASES {
            return Err(Reason::OutOfReach);
        }
        if !self.is_near {
            let pace = if self.traveller.is_goal_moving() { Pace::Run } else { Pace::Walk };
            match self.traveller.advance(goal(cx), pace, cx) {
                Travel::UnderWay => return Ok(false),
                Travel::Stopped(Reason::NoRoute | Reason::Obstacle) => return Err(Reason::OutOfReach),
                Travel::Stopped(reason) => return Err(reason),
                Travel::Arrived => {
                    self.is_near = true;
                    self.ticks_near = 0;
                    self.stepped_from = None;
                }
            }
        }
        cx.controls.motion = Motion::Stand;
        Ok(true)
    }

    /// One tick of stepping forward or back to `x`, and never off an edge. Returns whether it is as near as it gets.
    pub fn step_to(&mut self, x: f64, cx: &mut ActionContext<'_, '_>) -> bool {
        let feet = cx.body.feet();
        let build = Build::of(&cx.body.figure);
        let has_ground = [4.0, build.leg * 0.1, build.leg * 0.2].into_iter().all(|ahead| {
            let above = feet + vec2((x - feet.x).signum() * ahead, -build.step_height);
            cx.around.world.below(above, 2.0 * build.step_height, |hit| hit.distance > 0.0).is_some()
        });
        let stepped_from = self.stepped_from.take();
        let is_blocked =
            stepped_from.is_some_and(|from| (from - feet.x).abs() < 0.1) && !cx.body.are_legs_busy();
        let is_backing = (x - feet.x) * cx.body.facing.sign() < 0.0;
        let is_stopped = is_blocked || (is_backing && self.ticks_near > MAX_BACKING_TICKS);
        let left = (x - feet.x).abs();
        if left > 1.0 && has_ground && !is_stopped {
            cx.controls.motion = Motion::Step { toward_x: x };
            self.stepped_from = Some(feet.x);
        }
        let is_there = left <= CLOSE_ENOUGH || !has_ground || is_stopped;
        (is_there && cx.body.is_standing()) || self.ticks_near > MAX_STEPPING_TICKS
    }

    /// One tick of getting to `x` on its own level, for something that won't wait. It turns only to run.
    pub fn hurry_to(&mut self, x: f64, pace: Pace, cx: &mut ActionContext<'_, '_>) {
        let feet = cx.body.feet();
        let is_running = !cx.body.is_on_the_spot() && self.traveller.has_route();
        if pace == Pace::Run || (is_running && (x - feet.x).abs() > CLOSE_ENOUGH) {
            self.traveller.advance(Some(Goal::Place(vec2(x, feet.y))), Pace::Run, cx);
        } else {
            self.traveller.forget_route();
            if (x - feet.x).abs() > CLOSE_ENOUGH {
                self.step_to(x, cx);
            }
        }
    }

    /// Like [`Pursuit::step_to`], to where a blow that ends at `contact` lands on an object. `contact` is from
    /// the feet of a figure that faces right.
    pub fn line_up(&mut self, object: EntityId, contact: Vec2, cx: &mut ActionContext<'_, '_>) -> bool {
        let bounds = cx.bounds_of(object);
        let facing = cx.body.facing;
        let near_x = if facing.sign() > 0.0 { bounds.min.x } else { bounds.max.x };
        let from = vec2(near_x - facing.sign(), cx.body.feet().y + contact.y);
        let along = facing.flip(vec2(1.0, 0.0));
        let surface = match cx.others.body(object).filter(|body| body.posture() != Posture::Ragdoll) {
            // Its arms move too much to be aimed at.
            Some(body) => body.depth_along(
                from,
                along,
                Bone::ALL.into_iter().filter(|it| it.is_leg() || *it == Bone::Torso),
            ),
            None => {
                cx.around.world.ray(from, along, bounds.size().x, |it| it == object).map(|hit| hit.distance)
            }
        };
        let depth = surface.unwrap_or(bounds.size().x / 2.0);
        self.step_to(from.x + facing.sign() * (depth - contact.x), cx)
    }
}

/// The least stoop that puts a hand on something from where the feet are. It goes through a prop only if it must.
fn stoop_to_reach(handle: Handle, facing: Facing, cx: &ActionContext<'_, '_>) -> Option<Stoop> {
    let world = &*cx.around.world;
    let stoops = cx.body.stoops(facing);
    let feet = cx.body.feet();
    let through = |is_open: &dyn Fn(Vec2, Vec2) -> bool| {
        stoops.reaching(feet, facing, handle.point, is_open, |shoulder| handle.has_way(shoulder, is_open))
    };
    let past_props = through(&|from, to| world.is_open_to(cx.body.object, from, to));
    let stretch = past_props.or_else(|| through(&|from, to| world.wall_between(from, to).is_none()))?;
    Some(stretch.stoop)
}

/// Pixels between the height of a blow and the best height on its target, which is near the top. `None` if
/// it would pass above or below. `contact` is where the blow ends, from the figure's feet.
pub(super) fn height_error(contact: Vec2, feet: Vec2, target: Rect) -> Option<f64> {
    /// Pixels above a thing at which a blow still meets it.
    const GRAZE: f64 = 6.0;
    let y = feet.y + contact.y;
    let height = target.size().y;
    let best_y = target.min.y + (height * 0.4).min(30.0);
    (target.min.y - GRAZE..=target.max.y).contains(&y).then_some((y - best_y).abs())
}
