//! `catch`: waiting for a prop to fly, getting to where it will come by, and taking it by its grip.

use super::context::{ActionContext, Ending, Performer};
use super::equip::plan_hold;
use super::pursuit::Pursuit;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::model::rig::{Facing, Stoop};
use crate::model::scene::action::Catch as Request;
use crate::model::scene::time::TICK;
use crate::model::scene::{Equip, Pace, Reason};
use crate::sim::figure::{Build, Held, Motion, ReachStep, Stoops, WALK_SPEED};
use crate::sim::hash::hash_fields;

/// Ticks ahead that a flight is worked out for.
const LOOK_AHEAD_TICKS: u32 = 240;
const REACH_TICKS: u32 = 22;
/// Ticks that a run loses to starting, stopping and turning round again.
const RUN_DELAY_TICKS: f64 = 34.0;
/// Pixels a second by which a prop's velocity may differ from that of a free fall, if it has met nothing.
const FREE_FALL: f64 = 4.0;
/// Ticks in a row that a prop touches something for, once its flight is over.
const LANDED_TICKS: u32 = 8;
/// In arm lengths from the shoulders: where a catch is easiest, and how high a hand gets.
const EASIEST: Vec2 = vec2(0.6, 0.05);
const HIGHEST: f64 = 0.85;
/// In leg lengths: the least height that it stoops for.
const LOWEST: f64 = 0.35;
/// What a pixel too high or too low costs, where a pixel of walking costs 1. A run costs this many pixels more.
const HEIGHT_COST: f64 = 2.0;
const RUN_COST: f64 = 150.0;
/// In arm lengths: how far from the hand a grip may be, and still be caught.
const GRASP: f64 = 0.3;

#[derive(Clone)]
pub(super) struct Catch {
    request: Request,
    pursuit: Pursuit,
    /// The prop's velocity in this tick, if it has met nothing since the last.
    expected_velocity: Option<Vec2>,
    /// Whether it has seen the prop thrown, or fall where it could be caught.
    has_flown: bool,
    grounded_ticks: u32,
    /// Ticks that the arm has reached for, and that are left until the catch.
    reach_ticks: u32,
    ticks_left: Option<u32>,
    is_caught: bool,
}

// The request is hashed with the action.
hash_fields!(Catch { pursuit, expected_velocity, has_flown, grounded_ticks, reach_ticks, ticks_left, is_caught } except { request });

/// Where and when a hand can meet the prop.
#[derive(Clone, Copy)]
struct Meeting {
    ticks_left: u32,
    placed: Transform,
    stand_x: f64,
    pace: Pace,
}

impl Catch {
    pub fn new(request: Request) -> Self {
        Self {
            request,
            pursuit: Pursuit::default(),
            expected_velocity: None,
            has_flown: false,
            grounded_ticks: 0,
            reach_ticks: 0,
            ticks_left: None,
            is_caught: false,
        }
    }

    fn field(&mut self, cx: &mut ActionContext<'_, '_>) -> Result<(), Reason> {
        if let Some(reason) = cx.body.why_it_cannot_stand() {
            return Err(reason);
        }
        let prop = self.request.prop.index;
        let held = match plan_hold(&Equip::of(&self.request.prop), cx.around) {
            // Whoever has it may yet throw it.
            Err(Reason::AlreadyHeld)
                if !self.has_flown && cx.body.held().is_none_or(|it| it.prop != prop) =>
            {
                return Ok(());
            }
            planned => planned?,
        };
        let flight = cx.around.props.flight(prop, cx.around.world).ok_or(Reason::Missing)?;
        let expected = self.expected_velocity.replace(flight.next().velocity);
        let is_flying = expected.is_some_and(|velocity| velocity.distance(flight.velocity) < FREE_FALL);
        self.grounded_ticks = if is_flying { 0 } else { self.grounded_ticks + 1 };
        if self.has_flown && self.grounded_ticks > LANDED_TICKS {
            return Err(Reason::Missed);
        }
        let meeting = if is_flying { self.meeting(held, cx) } else { None };
        self.has_flown |= is_flying && (meeting.is_some() || cx.strikes.is_thrown(prop));
        if self.has_flown {
            cx.controls.motion = Motion::Stand;
            cx.body.rise();
        }
        match meeting {
            Some(meeting) => self.meet(held, meeting, cx),
            None => {
                self.reach_ticks = 0;
                self.ticks_left = None;
            }
        }
        Ok(())
    }

    /// The easiest one. Once the arm is on its way, it keeps to that moment.
    fn meeting(&self, held: Held, cx: &ActionContext<'_, '_>) -> Option<Meeting> {
        let build = Build::of(&cx.body.figure);
        let feet = cx.body.feet();
        let shoulder_y = feet.y + build.hip.y - build.torso;
        let heights = shoulder_y - HIGHEST * build.arm..=feet.y - LOWEST * build.leg;
        let grip = held.point(&cx.around.log.entities[held.prop]);
        let mut best: Option<(f64, Meeting)> = None;
        let way = cx.around.props.way_ahead(held.prop, cx.around.world);
        for (ticks_left, (placed, velocity)) in (0..LOOK_AHEAD_TICKS).zip(way) {
            let point = placed.apply(grip);
            let comes_from =
                if velocity.x.abs() > 1.0 { -velocity.x.signum() } else { cx.body.facing.sign() };
            let best_x = point.x - comes_from * EASIEST.x * build.arm;
            let seconds = f64::from(ticks_left) * TICK;
            // An arm makes up for what the feet can't.
            let distance = ((best_x - feet.x).abs() - 0.25 * build.arm).max(0.0);
            let pace = if distance <= WALK_SPEED * seconds { Pace::Walk } else { Pace::Run };
            let meeting = Meeting { ticks_left, placed, stand_x: best_x, pace };
            if self.reach_ticks > 0 && self.ticks_left == Some(ticks_left + 1) {
                return Some(meeting);
            }
            let delay = if cx.body.is_on_the_spot() { RUN_DELAY_TICKS } else { RUN_DELAY_TICKS / 2.0 };
            let is_in_time = pace == Pace::Walk || distance <= build.run_speed() * (seconds - delay * TICK);
            let off_height = (point.y - shoulder_y - EASIEST.y * build.arm).abs();
            let cost = distance + HEIGHT_COST * off_height + if pace == Pace::Run { RUN_COST } else { 0.0 };
            if heights.contains(&point.y) && is_in_time && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, meeting));
            }
        }
        best.map(|(_, meeting)| meeting)
    }

    fn meet(&mut self, held: Held, meeting: Meeting, cx: &mut ActionContext<'_, '_>) {
        let Meeting { ticks_left, placed, stand_x, pace } = meeting;
        self.ticks_left = Some(ticks_left);
        let point = cx.body.hand_place(held, &placed, cx.around.log.entities);
        if ticks_left == 0 {
            let wrist = cx.body.pose().wrist(&cx.body.figure, held.hand);
            let is_in_hand = self.reach_ticks > 0 && wrist.distance(point) <= GRASP * cx.body.figure.arm();
            if is_in_hand && cx.body.has_footing() {
                cx.body.pick_up(held, cx.around);
                self.is_caught = true;
            }
            self.reach_ticks = 0;
            return;
        }
        let feet = cx.body.feet();
        if self.reach_ticks == 0 && pace == Pace::Walk && cx.body.is_standing() {
            cx.body.facing = Facing::along(point.x - stand_x);
        }
        self.pursuit.hurry_to(stand_x, pace, cx);
        if ticks_left > REACH_TICKS || !cx.body.has_footing() {
            return;
        }
        cx.body.release(cx.around);
        cx.around.props.spare(held.prop, cx.body.object, cx.around.world);
        cx.strikes.spare(held.prop, cx.body.object);
        let farthest = WALK_SPEED * TICK * f64::from(ticks_left);
        let will_stand = vec2(stand_x.clamp(feet.x - farthest, feet.x + farthest), feet.y);
        let stoop = stoop_for(point, will_stand, cx.body.facing, cx);
        let ticks = self.reach_ticks + ticks_left;
        let step = ReachStep::reaching(held.hand, point, stoop, self.reach_ticks, ticks);
        cx.controls.reach = Some(step.with_both_hands_if(held.takes_both_arms()));
        self.reach_ticks += 1;
    }
}

fn stoop_for(point: Vec2, feet: Vec2, facing: Facing, cx: &ActionContext<'_, '_>) -> Stoop {
    let stoops = Stoops::of(&Build::of(&cx.body.figure));
    stoops.reaching(feet, facing, point, |_, _| true, |_| true).map(|it| it.stoop).unwrap_or_default()
}

impl Performer for Catch {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        if self.is_caught {
            return cx.body.are_arms_settled().then_some(Ending::Done);
        }
        if !self.has_flown && self.request.timeout.is_some_and(|timeout| cx.tick >= timeout) {
            return Some(Ending::Failed(Reason::Timeout));
        }
        self.field(cx).err().map(Ending::Failed)
    }

    fn needs_feet(&self) -> bool {
        true
    }

    fn is_dormant(&self) -> bool {
        !self.has_flown && self.request.timeout.is_none()
    }
}
