//! `put`: going to a free place on an object or on the ground, and setting the held prop down there.

use super::context::{ActionContext, Ending, Performer};
use super::placing::Search;
use super::pursuit::Pursuit;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::model::rig::Facing;
use crate::model::scene::{EntityId, Reason};
use crate::sim::figure::{Held, Motion, RESTING_SPEED, ReachStep};
use crate::sim::hash::hash_fields;
use crate::sim::route::Handle;

const REACH_TICKS: u32 = 30;
/// In arm lengths: how far above its place the prop comes in.
const APPROACH_HEIGHT: f64 = 0.3;
/// Places that it tries to get to, and times that it chooses one, before it gives up.
const MAX_PLACES: usize = 4;
const MAX_CHOICES: u32 = 12;
/// Ticks that it waits for a surface to be still.
const MAX_WAIT_TICKS: u32 = 240;
/// Pixels that a surface may move, before a place on it is chosen again.
const STEADY_SURFACE: f64 = 0.5;

#[derive(Clone)]
pub(super) struct Put {
    /// `None` for the ground.
    surface: Option<EntityId>,
    pursuit: Pursuit,
    place: Option<Transform>,
    /// Where the surface was when that was chosen.
    surface_origin: Vec2,
    given_up: Vec<Vec2>,
    choices: u32,
    waited: u32,
    /// Ticks that the arm has reached for.
    reach_ticks: u32,
    is_down: bool,
}

hash_fields!(Put {
    surface,
    pursuit,
    place,
    surface_origin,
    given_up,
    choices,
    waited,
    reach_ticks,
    is_down
});

impl Put {
    pub fn new(surface: Option<EntityId>) -> Self {
        Self {
            surface,
            pursuit: Pursuit::default(),
            place: None,
            surface_origin: Vec2::ZERO,
            given_up: Vec::new(),
            choices: 0,
            waited: 0,
            reach_ticks: 0,
            is_down: false,
        }
    }

    fn search(&self, held: Held, facing: Option<Facing>) -> Search<'_> {
        Search { held, surface: self.surface, facing, given_up: &self.given_up }
    }

    fn origin_of_surface(&self, cx: &ActionContext<'_, '_>) -> Vec2 {
        self.surface.map_or(Vec2::ZERO, |object| cx.around.props.transform(object, cx.around.world).origin)
    }

    fn choose(
        &mut self,
        held: Held,
        facing: Option<Facing>,
        cx: &ActionContext<'_, '_>,
    ) -> Result<(), Reason> {
        self.choices += 1;
        if self.choices > MAX_CHOICES || self.given_up.len() >= MAX_PLACES {
            return Err(Reason::OutOfReach);
        }
        let cause = if self.given_up.is_empty() { Reason::NoRoom } else { Reason::OutOfReach };
        self.place = Some(self.search(held, facing).place(cx).ok_or(cause)?);
        self.surface_origin = self.origin_of_surface(cx);
        self.reach_ticks = 0;
        Ok(())
    }

    /// Its place, if it has one. It chooses one once both it and the surface are still, and again if that is taken.
    fn keep_place(
        &mut self,
        held: Held,
        cx: &mut ActionContext<'_, '_>,
    ) -> Result<Option<Transform>, Reason> {
        let is_good = |placed: &Transform| {
            self.origin_of_surface(cx).distance(self.surface_origin) <= STEADY_SURFACE
                && self.search(held, None).is_free(placed, cx)
        };
        if self.place.as_ref().is_some_and(is_good) {
            return Ok(self.place);
        }
        self.place = None;
        self.pursuit = Pursuit::default();
        cx.controls.motion = Motion::Stand;
        let is_moving =
            |object| cx.around.props.velocity(object, cx.around.world).length() > RESTING_SPEED / 10.0;
        if self.surface.is_some_and(is_moving) || !cx.body.has_footing() {
            self.waited += 1;
            return if self.waited > MAX_WAIT_TICKS { Err(Reason::OutOfReach) } else { Ok(None) };
        }
        self.choose(held, None, cx)?;
        Ok(self.place)
    }

    fn set_down(&mut self, held: Held, cx: &mut ActionContext<'_, '_>) -> Result<(), Reason> {
        if self.surface.is_some_and(|object| cx.around.props.is_carried(object)) {
            return Err(Reason::OutOfReach);
        }
        let Some(placed) = self.keep_place(held, cx)? else { return Ok(()) };
        let prop = &cx.around.log.entities[held.prop];
        let handle = Handle { point: placed.apply(held.point(prop)), origin: placed.origin };
        let stoop = match self.pursuit.come_in_reach(self.surface.unwrap_or(cx.body.object), handle, cx) {
            Ok(Some(stoop)) if self.reach_ticks > 0 || !cx.body.is_turning() => stoop,
            Ok(_) => {
                self.reach_ticks = 0;
                return Ok(());
            }
            Err(Reason::OutOfReach) => {
                self.given_up.push(placed.origin);
                self.place = None;
                return Ok(());
            }
            Err(reason) => return Err(reason),
        };
        let facing = cx.body.facing;
        if held.cradle.is_none() && placed.handedness() != facing.sign() {
            return self.choose(held, Some(facing), cx);
        }
        if self.reach_ticks == REACH_TICKS {
            cx.body.set_down(placed, cx.around);
            self.is_down = true;
            return Ok(());
        }
        let share = f64::from(self.reach_ticks + 1) / f64::from(REACH_TICKS);
        let lift = vec2(0.0, APPROACH_HEIGHT * cx.body.figure.arm() * (1.0 - share * share));
        let step = ReachStep::reaching(held.hand, handle.point - lift, stoop, self.reach_ticks, REACH_TICKS);
        cx.controls.reach = Some(step.turning_prop_to(held.heading(prop, &placed, facing)));
        self.reach_ticks += 1;
        Ok(())
    }
}

impl Performer for Put {
    fn act(&mut self, cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        if self.is_down {
            return cx.body.are_arms_settled().then_some(Ending::Done);
        }
        let Some(held) = cx.body.held() else { return Some(Ending::Failed(Reason::NothingHeld)) };
        self.set_down(held, cx).err().map(Ending::Failed)
    }
}
