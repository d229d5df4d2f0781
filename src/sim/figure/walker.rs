//! A figure on its feet: following the ground, pushing, falling and landing.
//!
//! The figure is a point on the ground with a solid body above step height. It only ever moves into
//! free space, and pushes props with a limited force, so it can't crush one through a wall.

use super::build::{Build, WALK_SPEED};
use crate::base::geometry::{Rect, Vec2, vec2};
use crate::model::rig::{Bone, Figure, Pose};
use crate::model::scene::EntityId;
use crate::model::scene::time::TICK;
use crate::sim::hash::{HashState, StateHasher, hash_fields};
use crate::sim::physics::{BodyId, GRAVITY, Hit, Rider, Shape, WalkerBody, World};

/// Pixels per second.
const MAX_FALL_SPEED: f64 = 6000.0;
/// A landing faster than this, in pixels per second, bends the knees and holds up the queue.
const HARD_LANDING: f64 = 250.0;
/// Pixels per second at which a landing bends the knees fully.
const HARDEST_LANDING: f64 = 900.0;
const LANDING_TICKS: u32 = 18;
/// Enough to slide two wooden crates, and half of what a metal one needs.
const PUSH_FORCE: f64 = 18.0 * GRAVITY;
/// Pixels kept clear between the body and what it walks into.
const SKIN: f64 = 0.5;
/// A prop that moves faster than this, in pixels per second, is not stepped onto, unless it has a joint.
pub(in crate::sim) const RESTING_SPEED: f64 = 40.0;
/// Pixels a second. A figure that is lifted faster is thrown.
const FLINGING_SPEED: f64 = 260.0;
/// Places ahead at which it feels for a step.
const TOE_SAMPLES: u8 = 24;
/// Pixels that a prop must have moved to take its rider along. Less is the solver's noise.
const MIN_CARRY_DISTANCE: f64 = 0.05;

/// Above the feet. The top is pointed, so that nothing comes to rest on a head.
pub(super) fn body_shape(figure: &Figure) -> Shape {
    let build = Build::of(figure);
    let side = build.half_width;
    let low = -build.step_height;
    let top = -build.height;
    let shoulder = top + figure.head_radius;
    Shape::convex(vec![
        vec2(-side, low),
        vec2(side, low),
        vec2(side, shoulder),
        vec2(side * 0.1, top),
        vec2(-side, shoulder),
    ])
}

/// Whether a foot can be put on a prop. One with a joint, such as a plank of a bridge, won't be knocked away.
fn is_dependable(prop: BodyId, world: &World) -> bool {
    world.has_joint(prop) || world.velocity(prop).length() < RESTING_SPEED
}

#[derive(Clone, Copy, PartialEq)]
enum Footing {
    /// On this object.
    On(EntityId),
    Falling {
        speed: f64,
    },
}

impl HashState for Footing {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::On(object) => hasher.add("on").add(object),
            Self::Falling { speed } => hasher.add("falling").add(speed),
        };
    }
}

#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub ground: EntityId,
    pub is_hard: bool,
}

/// The point of a prop that a figure stands on.
#[derive(Clone, Copy)]
struct Perch {
    prop: BodyId,
    /// In the prop's own frame.
    point: Vec2,
    /// Pixels a second that it was going up at.
    rise: f64,
}

hash_fields!(Perch { point, rise } except { prop });

/// The bend of the knees after a hard landing.
#[derive(Clone, Copy, Default)]
struct Crouch {
    ticks_left: u32,
    /// From 0 to 1.
    depth: f64,
}

hash_fields!(Crouch { ticks_left, depth });

/// What a walker met in one tick.
#[derive(Default)]
pub(super) struct Encounters {
    /// The object that it walked into.
    pub bumped: Option<EntityId>,
    pub landing: Option<Landing>,
}

/// One tick of a walker.
pub(super) struct Progress {
    /// By the prop that it stands on.
    pub carried: Vec2,
    /// By itself.
    pub moved: Vec2,
    pub met: Encounters,
}

#[derive(Clone)]
pub(super) struct Walker {
    /// The ground under the middle of the body.
    pub feet: Vec2,
    footing: Footing,
    perch: Option<Perch>,
    /// The X of a step just ahead that bears it, until its middle is there too.
    toehold: Option<f64>,
    crouch: Crouch,
    owner: EntityId,
    body: WalkerBody,
    shape: Shape,
}

hash_fields!(Walker { feet, footing, perch, toehold, crouch } except { owner, body, shape });

impl Walker {
    pub fn new(world: &mut World, owner: EntityId, figure: &Figure, feet: Vec2) -> Self {
        let shape = body_shape(figure);
        let body =
            world.add_walker(owner, &shape, vec2(2.0 * Build::of(figure).half_width, figure.height()), feet);
        let mut walker = Self {
            feet,
            footing: Footing::Falling { speed: 0.0 },
            perch: None,
            toehold: None,
            crouch: Crouch::default(),
            owner,
            body,
            shape,
        };
        walker.find_footing(world, 1.0);
        walker
    }

    /// Stands on whatever is within `slack` pixels of its feet.
    pub fn find_footing(&mut self, world: &World, slack: f64) {
        if let Some(ground) = world.below(self.feet - vec2(0.0, slack), 2.0 * slack, |_| true) {
            self.stand_on(ground, world);
        }
    }

    /// Where a figure that is authored at `feet` starts: there, unless that is inside terrain.
    pub fn surface(world: &World, figure: &Figure, feet: Vec2) -> Vec2 {
        let terrain = |hit: &Hit| hit.body.is_none();

        let head = feet - vec2(0.0, figure.height());
        let just_above = feet - vec2(0.0, 1.0);
        let supported = world.below(just_above, Build::of(figure).step_height, terrain).is_some()
            && !world.is_terrain(just_above);
        if supported {
            return feet;
        }
        let mut outside = (0..100).map(|heights| head - vec2(0.0, figure.height() * f64::from(heights)));
        let top = outside.find(|at| !world.is_terrain(*at)).unwrap_or(head);
        world.below(top, just_above.y - top.y, terrain).map_or(feet, |hit| top + vec2(0.0, hit.distance))
    }

    /// Gives it the form of a pose whose feet are at the origin, or else its upright one.
    pub fn fit_to(&self, pose: Option<&Pose>, figure: &Figure, world: &mut World) {
        let Some(pose) = pose else {
            let size = vec2(2.0 * Build::of(figure).half_width, figure.height());
            return world.reshape_walker(
                self.body,
                &self.shape,
                Rect::centered(vec2(0.0, -size.y / 2.0), size),
            );
        };
        // It stays clear of the seat, which it would push away.
        let above_seat = pose.hip.y - 2.0 * figure.line_width;
        let head = pose.end(figure, Bone::Head);
        let around_head = (0..6)
            .map(|corner| head + Vec2::from_degrees(60.0 * f64::from(corner) + 30.0) * figure.head_radius);
        let trunk = around_head.chain([pose.hip]).map(|corner| vec2(corner.x, corner.y.min(above_seat)));
        world.reshape_walker(
            self.body,
            &Shape::convex(trunk.collect()),
            pose.bounds(figure, |bone| !matches!(bone, Bone::UpperArm(_) | Bone::Forearm(_))),
        );
    }

    pub fn remove(&self, world: &mut World) {
        world.remove_walker(self.body);
    }

    pub fn wake_neighbours(&self, world: &mut World) {
        world.wake_neighbours_of_walker(self.body);
    }

    pub fn ground(&self) -> Option<EntityId> {
        match self.footing {
            Footing::On(object) => Some(object),
            Footing::Falling { .. } => None,
        }
    }

    pub fn is_landing(&self) -> bool {
        self.crouch.ticks_left > 0
    }

    /// How far a hard landing has bent the knees, from 0 to 1: down quickly, and up slowly.
    pub fn crouch(&self) -> f64 {
        let left = f64::from(self.crouch.ticks_left) / f64::from(LANDING_TICKS);
        self.crouch.depth * Vec2::from_degrees(180.0 * left * left).y
    }

    /// Skips the bend of the knees, for a landing that has a pose of its own.
    pub fn cancel_crouch(&mut self) {
        self.crouch = Crouch::default();
    }

    /// `speed` is in pixels a second, downward.
    pub fn take_off(&mut self, speed: f64) {
        self.footing = Footing::Falling { speed };
        self.perch = None;
        self.toehold = None;
    }

    /// Puts it somewhere in the air for this tick. The way there is known to be free.
    pub fn hang_at(&mut self, feet: Vec2, world: &mut World) {
        self.take_off(0.0);
        self.feet = feet;
        world.move_walker(self.body, feet);
    }

    /// Puts it where the seat that it rides has taken it.
    pub fn be_seated(&mut self, seat: EntityId, feet: Vec2, world: &mut World) {
        self.hang_at(feet, world);
        self.footing = Footing::On(seat);
    }

    /// Moves for one tick, towards `goal_x` at `speed` if there is one.
    pub fn advance(
        &mut self,
        world: &mut World,
        figure: &Figure,
        goal_x: Option<f64>,
        speed: f64,
    ) -> Progress {
        let start = self.feet;
        self.crouch.ticks_left = self.crouch.ticks_left.saturating_sub(1);
        self.ride(world, figure);
        self.fly_if_flung(world);
        let mut before = self.feet;
        let mut bumped = match goal_x {
            Some(goal_x) if goal_x != before.x => self.walk(world, figure, goal_x, speed),
            _ => None,
        };
        let footing = self.footing;
        let perch = self.perch;
        let mut landing = self.settle(world, figure, goal_x);
        if let Some(roof) = self.roof(world, start.y) {
            // There is no room to step up, so it stays where it was, or drops there.
            self.feet = start;
            before = start;
            self.footing = footing;
            self.perch = perch;
            bumped = goal_x.and(Some(roof));
            landing = self.settle(world, figure, None);
            if self.roof(world, start.y).is_some() {
                self.feet = start;
            }
        }
        world.move_walker(self.body, self.feet);
        if let Some(Perch { prop, point, .. }) = self.perch {
            let landing_speed = if let Footing::Falling { speed } = footing { speed } else { 0.0 };
            world.bear(Rider { prop, point, mass: Build::of(figure).mass(), landing_speed });
        }
        Progress { carried: before - start, moved: self.feet - before, met: Encounters { bumped, landing } }
    }

    /// What it would run into within a few strides.
    pub fn obstacle_ahead(&self, toward_x: f64, world: &World) -> Option<EntityId> {
        let left = toward_x - self.feet.x;
        let reach = left.abs().min(4.0 * WALK_SPEED * TICK);
        world.sweep(self.owner, &self.shape, self.feet, left.signum(), reach).map(|hit| hit.owner)
    }

    /// The height at which a foot would rest.
    pub fn ground_y(&self, world: &World, figure: &Figure, x: f64) -> f64 {
        let rise = Build::of(figure).step_height;
        let feet_y = self.feet.y;
        world
            .below(vec2(x, feet_y - rise * 1.5), rise * 3.0, |hit| self.is_firm(hit, world))
            .filter(|hit| hit.distance > 0.0)
            .map_or(feet_y, |hit| feet_y - rise * 1.5 + hit.distance)
    }

    fn stand_on(&mut self, ground: Hit, world: &World) {
        self.footing = Footing::On(ground.owner);
        self.perch = ground.body.and_then(|prop| {
            let frame = world.frame(prop)?;
            // The old point is kept while it is still underfoot, so that a slow drift adds up.
            let is_underfoot = |old: &Perch| {
                old.prop == prop && frame.apply(old.point).distance(self.feet) < MIN_CARRY_DISTANCE
            };
            let offset = self.feet - frame.origin;
            let point = vec2(offset.dot(frame.x_axis), offset.dot(frame.y_axis));
            let point = self.perch.filter(is_underfoot).map_or(point, |old| old.point);
            Some(Perch { prop, point, rise: -world.velocity_at(prop, self.feet).y })
        });
    }

    /// Goes with the prop that it stands on: across as far as there is room, and up or down.
    fn ride(&mut self, world: &World, figure: &Figure) {
        let Some(underfoot) = self.perch.and_then(|perch| Some(world.frame(perch.prop)?.apply(perch.point)))
        else {
            return;
        };
        let direction = (underfoot.x - self.feet.x).signum();
        let distance = (underfoot.x - self.feet.x).abs();
        if distance >= MIN_CARRY_DISTANCE {
            let hit = world.sweep(self.owner, &self.shape, self.feet, direction, distance + SKIN);
            self.feet.x += direction * hit.map_or(distance, |hit| (hit.distance - SKIN).max(0.0));
        }
        if (MIN_CARRY_DISTANCE..Build::of(figure).step_height).contains(&(underfoot.y - self.feet.y).abs()) {
            self.feet.y = underfoot.y;
        }
    }

    /// A prop that has lifted it fast and then stops, as the end of a see-saw does, leaves it going up.
    fn fly_if_flung(&mut self, world: &World) {
        let Some(Perch { prop, rise, .. }) = self.perch.filter(|perch| perch.rise > FLINGING_SPEED) else {
            return;
        };
        if -world.velocity_at(prop, self.feet).y < rise / 2.0 {
            self.take_off(-rise);
        }
    }

    /// The terrain that its head has run into by stepping up from `height`.
    fn roof(&self, world: &World, height: f64) -> Option<EntityId> {
        self.ground()?;
        let rise = height - self.feet.y;
        let from = vec2(self.feet.x, height);
        if rise > 0.0 { world.ceiling(&self.shape, from, rise).map(|roof| roof.owner) } else { None }
    }

    /// Takes one tick's stride, as far as there is room, and leans on whatever is in the way.
    fn walk(&mut self, world: &mut World, figure: &Figure, goal_x: f64, speed: f64) -> Option<EntityId> {
        let direction = (goal_x - self.feet.x).signum();
        let left = (goal_x - self.feet.x).abs();
        // The allowance keeps rounding from adding a tick to a walk of a whole number of them.
        let arrives = left <= speed * TICK + 1e-6;
        let stride = if arrives { left } else { speed * TICK };
        let mut obstacle = world.sweep(self.owner, &self.shape, self.feet, direction, stride + SKIN);
        if let Some(step) = obstacle.and_then(|hit| self.step_ahead(world, figure, direction, hit.distance)) {
            self.feet.y = step.y;
            self.toehold = Some(step.x);
            obstacle = world.sweep(self.owner, &self.shape, self.feet, direction, stride + SKIN);
        }
        let Some(hit) = obstacle else {
            self.feet.x = if arrives { goal_x } else { self.feet.x + direction * stride };
            return None;
        };
        self.feet.x += direction * (hit.distance - SKIN).max(0.0);
        if let Some(prop) = hit.body
            && self.ground().is_some()
        {
            let lag = WALK_SPEED * 1.05 - world.velocity(prop).x * direction;
            let impulse = (world.mass(prop) * lag).clamp(0.0, PUSH_FORCE * TICK);
            world.apply_impulse(prop, vec2(direction * impulse, 0.0));
        }
        Some(hit.owner)
    }

    /// Higher terrain in reach of its toes, on which it would have room. On stairs,
    /// the body meets the next rise before its middle is over the first. `free` is how far it could go as it is.
    fn step_ahead(&self, world: &World, figure: &Figure, direction: f64, free: f64) -> Option<Vec2> {
        self.ground()?;
        let build = Build::of(figure);
        let farthest = free + build.toe_reach() + 2.0 * SKIN;
        (1..=TOE_SAMPLES).find_map(|sample| {
            let ahead = farthest * f64::from(sample) / f64::from(TOE_SAMPLES);
            let above = self.feet + vec2(direction * ahead, -build.step_height);
            let ground = world.below(above, build.step_height - SKIN, |hit| hit.body.is_none())?;
            let step = above + vec2(0.0, ground.distance);
            let raised = vec2(self.feet.x, step.y);
            let has_room = ground.distance > 0.0
                && world.ceiling(&self.shape, self.feet, self.feet.y - step.y).is_none()
                && world.sweep(self.owner, &self.shape, raised, direction, ahead + SKIN).is_none();
            has_room.then_some(step)
        })
    }

    /// Whether a foot can be put on it.
    fn is_firm(&self, hit: &Hit, world: &World) -> bool {
        hit.body.is_none_or(|prop| self.ground() == Some(hit.owner) || is_dependable(prop, world))
            && !world.is_passable(hit, self.owner)
    }

    /// One tick of the way up in a leap, which a roof ends.
    fn ascend(&mut self, world: &World, speed: f64) {
        let height = -speed * TICK;
        let roof = world.ceiling(&self.shape, self.feet, height + SKIN);
        self.feet.y -= roof.map_or(height, |roof| (roof.distance - SKIN).max(0.0));
        self.footing = Footing::Falling { speed: if roof.is_some() { 0.0 } else { speed } };
    }

    /// Follows the ground, or falls until there is some. Returns what it landed on. It only steps up onto a
    /// prop on its way to a `goal_x`.
    fn settle(&mut self, world: &World, figure: &Figure, goal_x: Option<f64>) -> Option<Landing> {
        let rise = Build::of(figure).step_height;
        let (speed, drop) = match self.footing {
            Footing::On(_) => (None, rise),
            Footing::Falling { speed } => {
                let speed = (speed + GRAVITY * TICK).min(MAX_FALL_SPEED);
                (Some(speed), speed * TICK)
            }
        };
        if let Some(speed) = speed.filter(|speed| *speed < 0.0) {
            self.ascend(world, speed);
            return None;
        }
        let bears = |hit: &Hit| match hit.body {
            None => true,
            Some(_) if hit.distance == 0.0 || world.is_passable(hit, self.owner) => false,
            Some(prop) => {
                self.ground() == Some(hit.owner)
                    || hit.distance >= rise - 1.0
                    || ((goal_x.is_some() || (speed.is_some() && world.has_joint(prop)))
                        && is_dependable(prop, world))
            }
        };
        // The probes to each side carry it over a crack between two pieces of terrain.
        let probe = |aside: f64| {
            world.below(self.feet + vec2(aside * Build::of(figure).half_width, -rise), rise + drop, bears)
        };
        let across_crack = || match (probe(-0.5), probe(0.5)) {
            (Some(left), Some(_)) if left.distance > 0.0 => Some(left),
            _ => None,
        };
        let underfoot = probe(0.0).or_else(across_crack);
        let under_toes = self.toehold.and_then(|x| {
            let build = Build::of(figure);
            let is_near = (x - self.feet.x).abs() <= 2.0 * build.toe_reach();
            let is_ahead = goal_x.is_none_or(|goal_x| (goal_x - self.feet.x) * (x - self.feet.x) >= 0.0);
            let step = world.below(vec2(x, self.feet.y - rise), rise + SKIN, bears)?;
            let is_higher = underfoot.is_none_or(|ground| step.distance < ground.distance);
            (is_near && is_ahead && is_higher && step.distance > 0.0).then_some(step)
        });
        if under_toes.is_none() {
            self.toehold = None;
        }
        let Some(ground) = under_toes.or(underfoot) else {
            self.feet.y += speed.unwrap_or(0.0) * TICK;
            self.footing = Footing::Falling { speed: speed.unwrap_or(0.0) };
            self.perch = None;
            return None;
        };
        // Rays are less precise than positions, and must not make a standing figure tremble.
        let ray_error = 0.01 + self.feet.y.abs() * 5e-7;
        if (ground.distance - rise).abs() > ray_error {
            self.feet.y += ground.distance - rise;
        }
        self.stand_on(ground, world);
        let speed = speed?;
        if speed > HARD_LANDING {
            self.crouch = Crouch { ticks_left: LANDING_TICKS, depth: (speed / HARDEST_LANDING).min(1.0) };
        }
        Some(Landing { ground: ground.owner, is_hard: speed > HARD_LANDING })
    }
}
