//! Following a route, and planning it again when the figure is pushed, the goal moves or the way changes.

use super::context::ActionContext;
use super::stuck::StuckDetector;
use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::model::rig::Facing;
use crate::model::scene::{EntityId, Pace, Reason};
use crate::sim::figure::{Build, Motion, RESTING_SPEED, Surroundings};
use crate::sim::hash::hash_fields;
use crate::sim::physics::GRAVITY;
use crate::sim::route::{Crossing, Goal, Obstacles, Route};

/// Ticks between checks of the goal and the props. All figures check in the same ticks, and so share maps.
const REPLAN_TICKS: u32 = 10;
/// In multiples of [`Build::range`]: how far around a figure a prop that moves makes it plan again.
const REPLAN_RADIUS: f64 = 2.0;
/// Ticks that it waits for a goal to land, or for moving props to settle, before it gives up.
const MAX_WAIT_TICKS: u32 = 240;
/// The same, where a motor may yet bring a lift or lower a bridge.
const MAX_MOTOR_WAIT_TICKS: u32 = 1200;
/// Ticks that it waits for moving props to clear a crossing, and seconds ahead that it looks for them.
const MAX_CROSSING_WAIT_TICKS: u32 = 900;
const LOOK_AHEAD_SECONDS: f64 = 3.0;
/// Times that it may get stuck, or come down somewhere else than it meant to.
const MAX_SETBACKS: u32 = 3;
/// It gives up once it has been on its way for this many ticks, and this many more for each pixel of the longest
/// route that it has had. That is over three times what a walk takes.
const PATIENCE_TICKS: f64 = 600.0;
const PATIENCE_PER_PIXEL: f64 = 1.0;
/// Until this tick, a prop that starts in mid-air is too slow to be told from one at rest.
const FIRST_RELIABLE_TICK: u32 = 5;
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
    stuck_detector: StuckDetector,
    setbacks: u32,
    /// Whether it has found no way but through the props.
    is_pushing: bool,
    /// Ticks that it has stood and waited since it last moved.
    waited: u32,
    /// Ticks that it has walked for, and the cost of the longest route that it has had, since the goal last moved.
    walked: u32,
    longest_route: f64,
    /// Where the goal was a tick ago.
    last_base: Option<Vec2>,
    is_goal_moving: bool,
}

hash_fields!(Traveller {
    plan,
    crossing,
    has_left_ground,
    stuck_detector,
    setbacks,
    is_pushing,
    waited,
    walked,
    longest_route,
    last_base,
    is_goal_moving
});

impl Traveller {
    pub fn is_goal_moving(&self) -> bool {
        self.is_goal_moving
    }

    pub fn has_route(&self) -> bool {
        self.plan.is_some()
    }

    /// Starts again from wherever the figure is.
    pub fn forget_route(&mut self) {
        self.plan = None;
    }

    /// One tick. `goal` is `None` while there is no telling where it will be.
    pub fn advance(&mut self, goal: Option<Goal>, pace: Pace, cx: &mut ActionContext<'_, '_>) -> Travel {
        let base = goal.map(|goal| goal.base());
        self.is_goal_moving =
            matches!((base, self.last_base), (Some(now), Some(before)) if now.distance(before) > 1.0);
        self.last_base = base;
        if self.is_goal_moving {
            self.walked = 0;
        }
        if let Some(reason) = cx.body.why_it_cannot_stand() {
            return Travel::Stopped(reason);
        }
        cx.controls.motion = Motion::Stand;
        cx.body.rise();
        let is_free = self.follow_crossing(cx);
        if !is_free || cx.body.is_resting() {
            return Travel::UnderWay;
        }
        let patience = PATIENCE_TICKS + PATIENCE_PER_PIXEL * self.longest_route;
        if self.setbacks > MAX_SETBACKS || f64::from(self.walked) > patience {
            return Travel::Stopped(Reason::Obstacle);
        }
        let Some(goal) = goal else { return self.wait(Reason::NoRoute, MAX_WAIT_TICKS) };
        let patience_for_a_way = if cx.has_motors { MAX_MOTOR_WAIT_TICKS } else { MAX_WAIT_TICKS };
        if self.is_out_of_date(&goal, cx) {
            if self.plan.is_none() && !self.waited.is_multiple_of(REPLAN_TICKS) {
                return self.wait(Reason::NoRoute, patience_for_a_way);
            }
            let obstacles = cx.obstacles();
            let route = cx.planner.route(cx.request(&obstacles), cx.body.feet(), &goal);
            self.longest_route = route.iter().map(|route| route.cost).fold(self.longest_route, f64::max);
            self.plan = route.map(|route| Plan { route, goal, obstacles });
        }
        match &self.plan {
            Some(plan) => self.follow(plan.next(), pace, cx),
            // What is still moving may yet open a way.
            None if self.is_goal_moving || cx.has_motors || !cx.around.world.is_at_rest() => {
                self.wait(Reason::NoRoute, patience_for_a_way)
            }
            None => Travel::Stopped(Reason::NoRoute),
        }
    }

    fn wait(&mut self, reason: Reason, max_ticks: u32) -> Travel {
        self.waited += 1;
        if self.waited > max_ticks { Travel::Stopped(reason) } else { Travel::UnderWay }
    }

    /// Continues a crossing, if any. Returns whether the figure is on the ground and free to go on.
    fn follow_crossing(&mut self, cx: &mut ActionContext<'_, '_>) -> bool {
        let body = &*cx.body;
        if let Some(crossing) = self.crossing
            && body.is_about_to_leap()
        {
            if !may_prop_cross(&crossing, cx) {
                cx.controls.motion = crossing.motion();
            }
            return false;
        }
        if !body.has_footing() {
            if self.crossing.is_some() && body.is_airborne() {
                self.has_left_ground = true;
            } else {
                // It has been pushed, or has fallen.
                self.plan = None;
                self.crossing = None;
                self.has_left_ground = false;
            }
            return false;
        }
        let crossing = self.crossing.take();
        if self.has_left_ground
            && let Some(crossing) = crossing
        {
            self.has_left_ground = false;
            self.stuck_detector = StuckDetector::default();
            if body.feet().distance(crossing.end()) > Build::of(&body.figure).step_height {
                self.setbacks += 1;
                self.plan = None;
            } else if let Some(plan) = &mut self.plan {
                plan.route.crossings.pop_front();
            }
        }
        true
    }

    /// This is checked every [`REPLAN_TICKS`], and in each tick just before a crossing or the end.
    fn is_out_of_date(&self, goal: &Goal, cx: &ActionContext<'_, '_>) -> bool {
        let Some(plan) = &self.plan else { return true };
        let feet = cx.body.feet();
        let is_about_to_commit = (plan.next().x(feet.x) - feet.x).abs() <= cx.body.run_up() + NEAR_ENOUGH;
        if !is_about_to_commit && !cx.around.log.tick.is_multiple_of(REPLAN_TICKS) {
            return false;
        }
        // From far off, a small move of the goal changes nothing yet.
        let slack = 1.0 + 0.05 * (goal.base().distance(feet) - 4.0 * cx.body.figure.height()).max(0.0);
        let nearby = Rect::at(feet).grown(REPLAN_RADIUS * Build::of(&cx.body.figure).range());
        let is_nearby = |prop: EntityId, placed: &Transform| is_within(nearby, prop, placed, cx);
        goal.base().distance(plan.goal.base()) > slack || cx.obstacles().differ(&plan.obstacles, is_nearby)
    }

    fn follow(&mut self, next: Next, pace: Pace, cx: &mut ActionContext<'_, '_>) -> Travel {
        let x = cx.body.feet().x;
        let toward_x = next.x(x);
        let left = (toward_x - x).abs();
        let brakes = match next {
            Next::End { .. } if left == 0.0 || (self.is_goal_moving && left <= NEAR_ENOUGH) => {
                return Travel::Arrived;
            }
            Next::End { .. } => !self.is_goal_moving,
            Next::Crossing(crossing) => {
                let leaps_onward = match crossing {
                    Crossing::Leap(leap) => (leap.to.x - leap.from.x) * (toward_x - x) > 0.0,
                    Crossing::Climb { .. } => false,
                };
                let is_run_up = leaps_onward && cx.body.facing == Facing::along(toward_x - x);
                if left == 0.0 || (is_run_up && left <= cx.body.run_up()) {
                    return self.cross(crossing, cx);
                }
                !is_run_up
            }
        };
        self.is_pushing |= self.plan.as_ref().is_some_and(|plan| plan.route.ignores_props);
        if !self.is_pushing && self.waited < MAX_WAIT_TICKS && is_moving_prop_ahead(toward_x, cx) {
            // Pushing it on would keep it from ever being planned round.
            self.waited += 1;
            return Travel::UnderWay;
        }
        cx.controls.motion = match pace {
            Pace::Walk => Motion::Walk { toward_x },
            Pace::Run => Motion::Run { toward_x, brakes },
        };
        self.waited = 0;
        self.walked += 1;
        if !cx.body.are_legs_busy() {
            self.stuck_detector.note_place(x);
        }
        if self.stuck_detector.is_stuck() {
            self.plan = None;
            self.stuck_detector = StuckDetector::default();
            self.setbacks += 1;
        }
        Travel::UnderWay
    }

    fn cross(&mut self, crossing: Crossing, cx: &mut ActionContext<'_, '_>) -> Travel {
        let obstacles = cx.obstacles();
        let is_too_early = cx.around.log.tick < FIRST_RELIABLE_TICK && !obstacles.is_empty();
        if is_too_early || may_prop_cross(&crossing, cx) {
            return self.wait(Reason::Obstacle, MAX_CROSSING_WAIT_TICKS);
        }
        let ignores_props = self.plan.as_ref().is_some_and(|plan| plan.route.ignores_props);
        if ignores_props && !cx.planner.is_clear(cx.request(&obstacles), &crossing) {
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
    Crossing(Crossing),
    End { left: f64, right: f64 },
}

impl Next {
    fn x(&self, from_x: f64) -> f64 {
        match self {
            Self::Crossing(crossing) => crossing.start().x,
            Self::End { left, right } => from_x.clamp(*left, *right),
        }
    }
}

impl Plan {
    fn next(&self) -> Next {
        let Route { crossings, end, .. } = &self.route;
        match crossings.front() {
            Some(crossing) => Next::Crossing(*crossing),
            None => Next::End { left: end.left, right: end.right },
        }
    }
}

/// Whether the next few strides would run into a prop that no route knows of, since it is not at rest.
fn is_moving_prop_ahead(toward_x: f64, cx: &ActionContext<'_, '_>) -> bool {
    let Surroundings { props, world, .. } = &*cx.around;
    let ahead = cx.body.obstacle_ahead(toward_x, world);
    ahead.is_some_and(|object| props.velocity(object, world).length() >= RESTING_SPEED)
}

fn is_within(area: Rect, prop: EntityId, placed: &Transform, cx: &ActionContext<'_, '_>) -> bool {
    Rect::around(cx.around.log.entities[prop].placed(placed)).is_some_and(|bounds| bounds.overlaps(area))
}

/// Whether a moving prop could come into the way of a crossing before it is over, if nothing stopped it.
fn may_prop_cross(crossing: &Crossing, cx: &ActionContext<'_, '_>) -> bool {
    const MOMENTS: u8 = 30;
    let props = &*cx.around.props;
    let world = &*cx.around.world;
    let figure = &cx.body.figure;
    let mut way = Rect::around(crossing.path()).unwrap_or_default().grown(figure.leg() * 0.5);
    way.min.y -= figure.height();
    props.solid_to(cx.body.object, world).any(|prop| {
        let velocity = props.velocity(prop, world);
        if velocity.length() < RESTING_SPEED {
            return false;
        }
        let bounds = cx.bounds_of(prop);
        let moved = |moment: u8| {
            let seconds = LOOK_AHEAD_SECONDS * f64::from(moment) / f64::from(MOMENTS);
            let by = velocity * seconds + vec2(0.0, GRAVITY * seconds * seconds / 2.0);
            Rect { min: bounds.min + by, max: bounds.max + by }
        };
        (0..MOMENTS).any(|moment| moved(moment).union(moved(moment + 1)).overlaps(way))
    })
}
