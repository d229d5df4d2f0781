//! A figure on its feet: following the ground, pushing, falling and landing.
//!
//! The figure is a point on the ground with a solid body above step height. It only ever moves into
//! free space, and pushes props with a limited force, so it can't crush one through a wall.

use super::gait::{Gait, Stride};
use crate::geometry::{Vec2, vec2};
use crate::rig::{Facing, Figure, Pose};
use crate::scene::time::TICK;
use crate::sim::hash::{HashState, StateHasher, hash_fields};
use crate::sim::physics::{BodyId, GRAVITY, Hit, Shape, WalkerBody, World};

/// Pixels per second.
pub(super) const WALK_SPEED: f64 = 200.0;
const MAX_FALL_SPEED: f64 = 6000.0;
/// A landing faster than this, in pixels per second, bends the knees and holds up the queue.
const HARD_LANDING: f64 = 250.0;
const LANDING_TICKS: u32 = 18;
/// Enough to slide two wooden crates, and half of what a metal one needs.
const PUSH_FORCE: f64 = 18.0 * GRAVITY;
/// Pixels kept clear between the body and what it walks into.
const SKIN: f64 = 0.5;
/// A prop that moves faster than this, in pixels per second, is not stepped onto.
const STEADY: f64 = 40.0;
/// Pixels that a prop must have moved to take its rider along. Less is the solver's noise.
const CARRIED: f64 = 0.05;

/// The highest rise that a figure steps up, and the deepest drop that it steps down.
fn step_height(figure: &Figure) -> f64 {
    // At least enough for a `step` at the top of a `ramp`, unless the figure is tiny.
    (figure.leg() * 0.32).max(44.0f64.min(figure.leg() * 0.6))
}

fn half_width(figure: &Figure) -> f64 {
    figure.head_radius.min(step_height(figure) * 0.6)
}

/// Above the feet. The top is pointed, so that nothing comes to rest on a head.
pub(super) fn body_shape(figure: &Figure) -> Shape {
    let (side, low, top) = (half_width(figure), -step_height(figure), -figure.height());
    let shoulder = top + figure.head_radius;
    Shape::convex(vec![
        vec2(-side, low),
        vec2(side, low),
        vec2(side, shoulder),
        vec2(side * 0.1, top),
        vec2(-side, shoulder),
    ])
}

#[derive(Clone, Copy, PartialEq)]
enum Footing {
    /// On this object.
    On(usize),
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
    pub ground: usize,
    pub is_hard: bool,
}

/// The point of a prop that a figure stands on.
#[derive(Clone, Copy)]
struct Perch {
    prop: BodyId,
    /// In the prop's own frame.
    point: Vec2,
}

hash_fields!(Perch { point } except { prop });

/// The bend of the knees after a hard landing.
#[derive(Clone, Copy, Default)]
struct Crouch {
    ticks_left: u32,
    /// From 0 to 1.
    depth: f64,
}

hash_fields!(Crouch { ticks_left, depth });

/// What a walker met in one tick.
pub(super) struct Encounters {
    /// The object that it walked into.
    pub bumped: Option<usize>,
    pub landing: Option<Landing>,
}

#[derive(Clone)]
pub(super) struct Walker {
    /// The ground under the middle of the body.
    pub feet: Vec2,
    footing: Footing,
    perch: Option<Perch>,
    crouch: Crouch,
    gait: Gait,
    owner: usize,
    body: WalkerBody,
    shape: Shape,
}

hash_fields!(Walker { feet, footing, perch, crouch, gait } except { owner, body, shape });

impl Walker {
    pub fn new(world: &mut World, owner: usize, figure: &Figure, feet: Vec2, facing: Facing) -> Self {
        let shape = body_shape(figure);
        let body = world.add_walker(owner, &shape, vec2(2.0 * half_width(figure), figure.height()), feet);
        let mut walker = Self {
            feet,
            footing: Footing::Falling { speed: 0.0 },
            perch: None,
            crouch: Crouch::default(),
            owner,
            gait: Gait::new(figure, feet, facing),
            body,
            shape,
        };
        if let Some(ground) = world.below(feet - vec2(0.0, 1.0), 2.0, |_| true) {
            walker.stand_on(ground, world);
        }
        walker
    }

    /// Where a figure that is authored at `feet` starts: there, unless that is inside terrain.
    pub fn surface(world: &World, figure: &Figure, feet: Vec2) -> Vec2 {
        let terrain = |hit: &Hit| hit.body.is_none();

        let (head, just_above) = (feet - vec2(0.0, figure.height()), feet - vec2(0.0, 1.0));
        let supported =
            world.below(just_above, step_height(figure), terrain).is_some() && !world.is_terrain(just_above);
        if supported {
            return feet;
        }
        let mut outside = (0..100).map(|heights| head - vec2(0.0, figure.height() * f64::from(heights)));
        let top = outside.find(|at| !world.is_terrain(*at)).unwrap_or(head);
        world.below(top, just_above.y - top.y, terrain).map_or(feet, |hit| top + vec2(0.0, hit.distance))
    }

    pub fn remove(&self, world: &mut World) {
        world.remove_walker(self.body);
    }

    pub fn ground(&self) -> Option<usize> {
        match self.footing {
            Footing::On(object) => Some(object),
            Footing::Falling { .. } => None,
        }
    }

    pub fn is_landing(&self) -> bool {
        self.crouch.ticks_left > 0
    }

    pub fn is_still(&self) -> bool {
        self.ground().is_some() && !self.is_landing() && self.gait.is_settled()
    }

    /// Moves for one tick, towards `goal_x` at `speed` if there is one, and returns the new pose.
    pub fn advance(
        &mut self,
        world: &mut World,
        figure: &Figure,
        facing: Facing,
        goal_x: Option<f64>,
        speed: f64,
    ) -> (Pose, Encounters) {
        let start = self.feet;
        self.crouch.ticks_left = self.crouch.ticks_left.saturating_sub(1);
        self.ride(world);
        let mut before = self.feet;
        let mut bumped =
            goal_x.filter(|goal| *goal != before.x).and_then(|goal| self.walk(world, goal, speed));
        let (footing, perch) = (self.footing, self.perch);
        let mut landing = self.settle(world, figure, goal_x.is_some());
        if let Some(roof) = self.roof(world, start.y) {
            // There is no room to step up, so it stays where it was, or drops there.
            (self.feet, before) = (start, start);
            (self.footing, self.perch) = (footing, perch);
            bumped = goal_x.and(Some(roof));
            landing = self.settle(world, figure, false);
            if self.roof(world, start.y).is_some() {
                self.feet = start;
            }
        }
        self.gait.carry(before - start);
        world.move_walker(self.body, self.feet);

        let Crouch { ticks_left, depth } = self.crouch;
        let left = f64::from(ticks_left) / f64::from(LANDING_TICKS);
        let stride = Stride {
            feet: self.feet,
            moved: self.feet - before,
            facing,
            airborne: self.ground().is_none(),
            // Down quickly and up slowly.
            crouch: depth * Vec2::from_degrees(180.0 * left * left).y,
            // Feet stay out of what the body is pressed against.
            stop_x: if bumped.is_some() { Some(self.feet.x) } else { goal_x },
            pushing: bumped.is_some(),
        };
        let (rise, feet_y) = (step_height(figure), self.feet.y);
        let ground_y = |x| {
            let firm = |hit: &Hit| {
                hit.body.is_none_or(|prop| world.velocity(prop).length() < STEADY)
                    && !world.is_passable(hit, self.owner)
            };
            world
                .below(vec2(x, feet_y - rise * 1.5), rise * 3.0, firm)
                .filter(|hit| hit.distance > 0.0)
                .map_or(feet_y, |hit| feet_y - rise * 1.5 + hit.distance)
        };
        (self.gait.advance(figure, &stride, ground_y), Encounters { bumped, landing })
    }

    fn stand_on(&mut self, ground: Hit, world: &World) {
        self.footing = Footing::On(ground.owner);
        self.perch = ground.body.and_then(|prop| {
            let frame = world.frame(prop)?;
            // The old point is kept while it is still underfoot, so that a slow drift adds up.
            let is_underfoot =
                |old: &Perch| old.prop == prop && frame.apply(old.point).distance(self.feet) < CARRIED;
            let offset = self.feet - frame.origin;
            let point = vec2(offset.dot(frame.x_axis), offset.dot(frame.y_axis));
            self.perch.filter(is_underfoot).or(Some(Perch { prop, point }))
        });
    }

    /// Goes across with the prop that it stands on, as far as there is room.
    fn ride(&mut self, world: &World) {
        let Some(underfoot) = self.perch.and_then(|perch| Some(world.frame(perch.prop)?.apply(perch.point)))
        else {
            return;
        };
        let (direction, distance) = ((underfoot.x - self.feet.x).signum(), (underfoot.x - self.feet.x).abs());
        if distance >= CARRIED {
            let hit = world.sweep(self.owner, &self.shape, self.feet, direction, distance + SKIN);
            self.feet.x += direction * hit.map_or(distance, |hit| (hit.distance - SKIN).max(0.0));
        }
    }

    /// The terrain that its head has run into by rising from `height`.
    fn roof(&self, world: &World, height: f64) -> Option<usize> {
        let rise = height - self.feet.y;
        let from = vec2(self.feet.x, height);
        (rise > 0.0).then(|| world.ceiling(&self.shape, from, rise)).flatten().map(|roof| roof.owner)
    }

    /// Takes one tick's stride, as far as there is room, and leans on whatever is in the way.
    fn walk(&mut self, world: &mut World, goal_x: f64, speed: f64) -> Option<usize> {
        let (direction, left) = ((goal_x - self.feet.x).signum(), (goal_x - self.feet.x).abs());
        // The allowance keeps rounding from adding a tick to a walk of a whole number of them.
        let arrives = left <= speed * TICK + 1e-6;
        let stride = if arrives { left } else { speed * TICK };
        let Some(hit) = world.sweep(self.owner, &self.shape, self.feet, direction, stride + SKIN) else {
            self.feet.x = if arrives { goal_x } else { self.feet.x + direction * stride };
            return None;
        };
        self.feet.x += direction * (hit.distance - SKIN).max(0.0);
        if let Some(prop) = hit.body.filter(|_| self.ground().is_some()) {
            let lag = WALK_SPEED * 1.05 - world.velocity(prop).x * direction;
            let impulse = (world.mass(prop) * lag).clamp(0.0, PUSH_FORCE * TICK);
            world.apply_impulse(prop, vec2(direction * impulse, 0.0));
        }
        Some(hit.owner)
    }

    /// Follows the ground, or falls until there is some. Returns what it landed on.
    fn settle(&mut self, world: &World, figure: &Figure, walking: bool) -> Option<Landing> {
        let rise = step_height(figure);
        let (speed, drop) = match self.footing {
            Footing::On(_) => (None, rise),
            Footing::Falling { speed } => {
                let speed = (speed + GRAVITY * TICK).min(MAX_FALL_SPEED);
                (Some(speed), speed * TICK)
            }
        };
        let bears = |hit: &Hit| match hit.body {
            None => true,
            Some(_) if hit.distance == 0.0 || world.is_passable(hit, self.owner) => false,
            Some(prop) => {
                self.ground() == Some(hit.owner)
                    || hit.distance >= rise - 1.0
                    || (walking && world.velocity(prop).length() < STEADY)
            }
        };
        // The probes to each side carry it over a crack between two pieces of terrain.
        let probe =
            |aside: f64| world.below(self.feet + vec2(aside * half_width(figure), -rise), rise + drop, bears);
        let Some(ground) = probe(0.0)
            .or_else(|| probe(-0.5).zip(probe(0.5)).map(|(left, _)| left).filter(|hit| hit.distance > 0.0))
        else {
            self.feet.y += speed.unwrap_or(0.0) * TICK;
            self.footing = Footing::Falling { speed: speed.unwrap_or(0.0) };
            self.perch = None;
            return None;
        };
        // Rays are less precise than positions, and must not make a standing figure tremble.
        if (ground.distance - rise).abs() > 0.01 + self.feet.y.abs() * 5e-7 {
            self.feet.y += ground.distance - rise;
        }
        self.stand_on(ground, world);
        let speed = speed?;
        if speed > HARD_LANDING {
            self.crouch = Crouch { ticks_left: LANDING_TICKS, depth: (speed / 900.0).min(1.0) };
        }
        Some(Landing { ground: ground.owner, is_hard: speed > HARD_LANDING })
    }
}
