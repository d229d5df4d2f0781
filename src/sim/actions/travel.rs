//! Following a route, and planning it again when the figure is pushed, the goal moves or the way changes.

use super::approach::Headway;
use super::context::ActionContext;
use crate::geometry::{Rect, Transform, Vec2, vec2};
use crate::rig::Facing;
use crate::scene::{Pace, Reason};
use crate::sim::figure::{Build, Motion, STEADY};
use crate::sim::hash::hash_fields;
use crate::sim::physics::GRAVITY;
use crate::sim::route::{Crossing, Goal, Obstacles, Route};

/// Ticks between looks at the goal and the props. All figures look in the same ticks, and so share maps.
const LOOK_EVERY: u32 = 10;
/// In its ranges: how far around a figure a prop that moves makes it plan again.
const OUTLOOK: f64 = 2.0;
/// Ticks that it waits for a goal to land, or for moving props to settle, before it gives up.
const PATIENCE: u32 = 240;
/// Ticks that it waits for moving props to clear a crossing, and seconds ahead that it looks for them.
const THREAT_PATIENCE: u32 = 900;
const FORESIGHT: f64 = 3.0;
/// Times that it may get stuck, or come down somewhere else than it meant to.
const MAX_SETBACKS: u32 = 3;
/// Until this tick, a prop that starts in mid-air is too slow to be told from one at rest.
const PROPS_ARE_KNOWN: u32 = 5;
/// Pixels short of an object that count as being there. One that moves is never caught up with exactly.
const NEAR_ENOUGH: f64 = 10.0;

pub(super) enum Travel {
    UnderWay,
    Arrived,
    Stopped(Reason),
}

#[derive(Clone)]
struct Plan {
    route: Route,
    /// What it was made for.
    goal: Goal,
    obstacles: Obstacles,
}

hash_fields!(Plan { route, goal, obstacles });

#[derive(Clone, Default)]
pub(super) struct Traveller {
    plan: Option<Plan>,
    /// The crossing that it has asked its body for, until that is over.
    crossing: Option<Crossing>,
    has_left_ground: bool,
    headway: Headway,
    setbacks: u32,
    /// Ticks that it has stood and waited since it last moved.
    waited: u32,
    /// Where the goal was a tick ago.
    last_base: Option<Vec2>,
    is_goal_moving: bool,
}

hash_fields!(Traveller {
    plan,
    crossing,
    has_left_ground,
    headway,
    setbacks,
    waited,
    last_base,
    is_goal_moving
});

impl Traveller {
    pub fn is_goal_moving(&self) -> bool {
        self.is_goal_moving
    }

    /// Starts again from wherever the figure is.
    pub fn forget_route(&mut self) {
        self.plan = None;
    }

    /// One tick. `goal` is `None` while there is no telling where it will be.
    pub fn advance(&mut self, goal: Option<Goal>, pace: Pace, cx: &mut ActionContext<'_, '_>) -> Travel {
        let base = goal.map(|goal| goal.base());
        self.is_goal_moving =
            base.zip(self.last_base).is_some_and(|(now, before)| now.distance(before) > 1.0);
        self.last_base = base;
        if let Some(reason) = cx.helplessness() {
            return Travel::Stopped(reason);
        }
        cx.controls.motion = Motion::Stand;
        if !self.is_ready(cx) {
            return Travel::UnderWay;
        }
        if self.setbacks > MAX_SETBACKS {
            return Travel::Stopped(Reason::Obstacle);
        }
        let Some(goal) = goal else { return self.wait(Reason::NoRoute, PATIENCE) };
        if self.is_out_of_date(&goal, cx) {
            if self.plan.is_none() && !self.waited.is_multiple_of(LOOK_EVERY) {
                return self.wait(Reason::NoRoute, PATIENCE);
            }
            let obstacles = cx.obstacles();
            let route = cx.planner.route(cx.request(&obstacles), cx.body.feet(), &goal);
            self.plan = route.map(|route| Plan { route, goal, obstacles });
        }
        match &self.plan {
            Some(plan) => self.follow(plan.next(), pace, cx),
            // What is still moving may yet open a way.
            None if self.is_goal_moving || !cx.around.world.is_at_rest() => {
                self.wait(Reason::NoRoute, PATIENCE)
            }
            None => Travel::Stopped(Reason::NoRoute),
        }
    }

    fn wait(&mut self, reason: Reason, patience: u32) -> Travel {
        self.waited += 1;
        if self.waited > patience { Travel::Stopped(reason) } else { Travel::UnderWay }
    }

    /// Sees a crossing through. Returns whether the figure is on the ground and free to go on.
    fn is_ready(&mut self, cx: &mut ActionContext<'_, '_>) -> bool {
        let body = &*cx.body;
        if let Some(crossing) = self.crossing.filter(|_| body.is_crouching()) {
            if !is_threatened(&crossing, cx) {
                cx.controls.motion = crossing.motion();
            }
            return false;
        }
        if !body.has_footing() {
            if self.crossing.is_some() && body.is_airborne() {
                self.has_left_ground = true;
            } else {
                // It has been pushed, or has fallen.
                (self.plan, self.crossing, self.has_left_ground) = (None, None, false);
            }
            return false;
        }
        if let Some(crossing) = self.crossing.take().filter(|_| self.has_left_ground) {
            self.has_left_ground = false;
            self.headway = Headway::default();
            if body.feet().distance(crossing.end()) > Build::of(&body.figure).step_height {
                self.setbacks += 1;
                self.plan = None;
            } else if let Some(plan) = &mut self.plan {
                plan.route.crossings.pop_front();
            }
        }
        true
    }

    /// It looks again now and then, and always just before it commits itself.
    fn is_out_of_date(&self, goal: &Goal, cx: &ActionContext<'_, '_>) -> bool {
        let Some(plan) = &self.plan else { return true };
        let feet = cx.body.feet();
        let is_about_to_commit = (plan.next().x(feet.x) - feet.x).abs() <= cx.body.run_up() + NEAR_ENOUGH;
        if !is_about_to_commit && !cx.around.log.tick.is_multiple_of(LOOK_EVERY) {
            return false;
        }
        // From far off, a small move of the goal changes nothing yet.
        let slack = 1.0 + 0.05 * (goal.base().distance(feet) - 4.0 * cx.body.figure.height()).max(0.0);
        let outlook = Rect::at(feet).grown(OUTLOOK * Build::of(&cx.body.figure).range());
        let is_in_sight = |prop: usize, placed: &Transform| is_within(outlook, prop, placed, cx);
        goal.base().distance(plan.goal.base()) > slack || cx.obstacles().differ(&plan.obstacles, is_in_sight)
    }

    fn follow(&mut self, next: Next, pace: Pace, cx: &mut ActionContext<'_, '_>) -> Travel {
        let x = cx.body.feet().x;
        let (toward_x, left) = (next.x(x), (next.x(x) - x).abs());
        let brakes = match next {
            Next::End { .. } if left == 0.0 || (self.is_goal_moving && left <= NEAR_ENOUGH) => {
                return Travel::Arrived;
            }
            Next::End { .. } => !self.is_goal_moving,
            Next::Crossing { crossing, is_checked } => {
                let is_run_up = matches!(crossing, Crossing::Leap(leap) if (leap.to.x - leap.from.x) * (toward_x - x) > 0.0)
                    && cx.body.facing == Facing::along(toward_x - x);
                if left == 0.0 || (is_run_up && left <= cx.body.run_up()) {
                    return self.cross(crossing, is_checked, cx);
                }
                !is_run_up
            }
        };
        cx.controls.motion = match pace {
            Pace::Walk => Motion::Walk { toward_x },
            Pace::Run => Motion::Run { toward_x, brakes },
        };
        self.waited = 0;
        if !cx.body.is_held_up() {
            self.headway.note_place(x);
        }
        if self.headway.is_stuck() {
            (self.plan, self.headway) = (None, Headway::default());
            self.setbacks += 1;
        }
        Travel::UnderWay
    }

    fn cross(&mut self, crossing: Crossing, is_checked: bool, cx: &mut ActionContext<'_, '_>) -> Travel {
        let obstacles = cx.obstacles();
        let is_too_early = cx.around.log.tick < PROPS_ARE_KNOWN && !obstacles.is_empty();
        if is_too_early || is_threatened(&crossing, cx) {
            return self.wait(Reason::Obstacle, THREAT_PATIENCE);
        }
        if !is_checked && !cx.planner.is_clear(cx.request(&obstacles), &crossing) {
            return Travel::Stopped(Reason::Obstacle);
        }
        self.waited = 0;
        self.crossing = Some(crossing);
        cx.controls.motion = crossing.motion();
        Travel::UnderWay
    }
}

/// What a figure is walking to.
#[derive(Clone, Copy)]
enum Next {
    Crossing {
        crossing: Crossing,
        /// Whether the props are known to be out of its way.
        is_checked: bool,
    },
    End {
        left: f64,
        right: f64,
    },
}

impl Next {
    fn x(&self, from_x: f64) -> f64 {
        match self {
            Self::Crossing { crossing, .. } => crossing.start().x,
            Self::End { left, right, .. } => from_x.clamp(*left, *right),
        }
    }
}

impl Plan {
    fn next(&self) -> Next {
        let Route { crossings, end, ignores_props, .. } = &self.route;
        match crossings.front() {
            Some(crossing) => Next::Crossing { crossing: *crossing, is_checked: !ignores_props },
            None => Next::End { left: end.left, right: end.right },
        }
    }
}

fn is_within(area: Rect, prop: usize, placed: &Transform, cx: &ActionContext<'_, '_>) -> bool {
    Rect::around(cx.around.log.scene.objects()[prop].placed(placed))
        .is_some_and(|bounds| bounds.overlaps(area))
}

/// Whether a moving prop could come into the way of a crossing before it is over, if nothing stopped it.
fn is_threatened(crossing: &Crossing, cx: &ActionContext<'_, '_>) -> bool {
    const MOMENTS: u8 = 30;
    let (props, world, figure) = (&*cx.around.props, &*cx.around.world, &cx.body.figure);
    let mut way = Rect::around(crossing.path()).unwrap_or_default().grown(figure.leg() * 0.5);
    way.min.y -= figure.height();
    props.solid_to(cx.body.object).any(|prop| {
        let velocity = props.velocity(prop, world);
        if velocity.length() < STEADY {
            return false;
        }
        let bounds = cx.bounds_of(prop);
        let moved = |moment: u8| {
            let seconds = FORESIGHT * f64::from(moment) / f64::from(MOMENTS);
            let by = velocity * seconds + vec2(0.0, GRAVITY * seconds * seconds / 2.0);
            Rect { min: bounds.min + by, max: bounds.max + by }
        };
        (0..MOMENTS).any(|moment| moved(moment).union(moved(moment + 1)).overlaps(way))
    })
}
