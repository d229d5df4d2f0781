//! A figure on its feet: which way of moving it is in, and going from one to the next.
//!
//! The walker is where the figure really is. Each way of moving gives the pose, and starts from the last one.

use super::build::{Build, WALK_SPEED};
use super::climbing::Climbing;
use super::controls::{Leap, Motion};
use super::gait::{Gait, Stride};
use super::leaping::{CROUCH_TICKS, Leaping, Phase};
use super::running::Running;
use super::transition::{Knees, LegSmoother, Style};
use super::walker::{Encounters, Walker};
use crate::base::geometry::Vec2;
use crate::model::rig::{Facing, Figure, Pose};
use crate::model::scene::EntityId;
use crate::model::scene::time::TICK;
use crate::sim::hash::{HashState, StateHasher, hash_fields};
use crate::sim::physics::World;

/// Seconds from standing to full speed, and back.
const ACCELERATION_SECONDS: f64 = 0.3;
/// Pixels a second that a run starts and ends at.
const SLOWEST_RUN: f64 = WALK_SPEED * 0.6;
/// Pixels a second, downward. With this, rounding never keeps a leap in the air for another tick.
const TOUCHDOWN_BIAS: f64 = 0.5;
/// Ticks that a figure walks for after it has run into something.
const NO_RUN_TICKS: u32 = 20;

#[derive(Clone)]
enum Mode {
    Walking(Gait),
    Running(Running),
    Leaping(Leaping),
    Climbing(Climbing),
}

impl HashState for Mode {
    fn hash_state(&self, hasher: &mut StateHasher) {
        match self {
            Self::Walking(gait) => hasher.add("walking").add(gait),
            Self::Running(running) => hasher.add("running").add(running),
            Self::Leaping(leaping) => hasher.add("leaping").add(leaping),
            Self::Climbing(climbing) => hasher.add("climbing").add(climbing),
        };
    }
}

/// What moves a figure in one tick.
#[derive(Clone, Copy)]
pub(super) struct Drive<'a> {
    pub figure: &'a Figure,
    pub facing: Facing,
    pub motion: Motion,
    /// Pixels a second that a blow moves it across at.
    pub stagger: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Locomotion {
    pub walker: Walker,
    mode: Mode,
    pose: Pose,
    leg_smoother: LegSmoother,
    knees: Knees,
    /// Pixels a second that it went at in the last tick.
    speed: f64,
    /// Ticks until it may run again.
    no_run_ticks: u32,
}

hash_fields!(Locomotion { walker, mode, pose, leg_smoother, knees, speed, no_run_ticks });

impl Locomotion {
    pub fn new(world: &mut World, owner: EntityId, figure: &Figure, feet: Vec2, facing: Facing) -> Self {
        let pose = Pose::standing(figure, facing).moved(feet);
        Self {
            walker: Walker::new(world, owner, figure, feet),
            mode: Mode::Walking(Gait::new(figure, feet, facing)),
            pose,
            leg_smoother: LegSmoother::new(&pose, figure),
            knees: Knees::new(facing),
            speed: 0.0,
            no_run_ticks: 0,
        }
    }

    pub fn style(&self) -> Style {
        match &self.mode {
            Mode::Walking(_) => Style::Walking,
            Mode::Running(_) => Style::Running,
            Mode::Leaping(Leaping { leap: Leap { ledge: Some(_), .. }, phase: Phase::Air, .. }) => {
                Style::Gripping
            }
            Mode::Leaping(Leaping { phase: Phase::Landing, .. }) => Style::Landing,
            Mode::Leaping(_) => Style::Leaping,
            Mode::Climbing(climbing) if climbing.has_hands_on_ledge() => Style::Gripping,
            Mode::Climbing(_) => Style::Rising,
        }
    }

    /// Where a leap or a climb that is under way will end.
    pub fn bound_for(&self) -> Option<Vec2> {
        match &self.mode {
            Mode::Leaping(leaping) if leaping.phase == Phase::Landing => Some(self.walker.feet),
            Mode::Leaping(leaping) => Some(leaping.leap.end()),
            Mode::Climbing(climbing) => Some(climbing.ledge.top),
            Mode::Walking(_) | Mode::Running(_) => None,
        }
    }

    pub fn is_about_to_leap(&self) -> bool {
        matches!(self.mode, Mode::Leaping(Leaping { phase: Phase::Crouch, .. }))
    }

    pub fn is_landing(&self) -> bool {
        self.walker.is_landing() || matches!(&self.mode, Mode::Leaping(leaping) if leaping.is_absorbing())
    }

    /// Whether the legs are catching up with a sudden change, which the arms have had too.
    pub fn is_catching_up(&self) -> bool {
        self.leg_smoother.is_behind() && self.may_turn()
    }

    pub fn may_turn(&self) -> bool {
        matches!(self.mode, Mode::Walking(_))
    }

    pub fn has_feet_down(&self) -> bool {
        matches!(&self.mode, Mode::Walking(gait) if !gait.is_stepping())
    }

    pub fn is_still(&self) -> bool {
        let is_settled = matches!(&self.mode, Mode::Walking(gait) if gait.is_settled());
        is_settled && !self.leg_smoother.is_behind() && self.walker.ground().is_some() && !self.is_landing()
    }

    /// Pixels a second.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Pixels before a take-off at which the crouch begins.
    pub fn run_up(&self) -> f64 {
        self.speed * TICK * f64::from(CROUCH_TICKS) / 2.0
    }

    pub fn advance(&mut self, world: &mut World, mut drive: Drive<'_>) -> (Pose, Encounters) {
        let has_to_turn = drive.motion.heading(self.walker.feet.x).is_some_and(|way| way != drive.facing);
        if has_to_turn && drive.stagger.is_none() {
            drive.motion = Motion::Stand;
        }
        self.change_mode(world, drive);
        let before = self.walker.feet;
        let was_airborne = self.walker.ground().is_none();
        let (pose, met) = match self.mode {
            Mode::Walking(_) | Mode::Running(_) => self.go_on_foot(world, drive),
            Mode::Leaping(_) => self.leap(world, drive),
            Mode::Climbing(_) => self.climb(world, drive),
        };
        let moved = self.walker.feet - before;
        // A step in the ground is not part of the pace.
        let pace =
            if was_airborne || self.walker.ground().is_none() { moved.length() } else { moved.x.abs() };
        self.pose = self.leg_smoother.apply(pose, pace, drive.figure, drive.facing);
        (self.knees.apply(self.pose, drive.figure, drive.facing), met)
    }

    /// One tick on a seat that takes it along, with its feet at a place.
    pub fn be_seated(
        &mut self,
        seat: EntityId,
        feet: Vec2,
        figure: &Figure,
        facing: Facing,
        world: &mut World,
    ) -> Pose {
        self.walker.be_seated(seat, feet, world);
        self.pose = Pose::standing(figure, facing).moved(feet);
        self.mode = Mode::Walking(Gait::at_rest(figure, feet, facing));
        self.leg_smoother = LegSmoother::new(&self.pose, figure);
        self.knees = Knees::new(facing);
        self.speed = 0.0;
        self.pose
    }

    fn change_mode(&mut self, world: &World, Drive { figure, facing, motion, stagger, .. }: Drive<'_>) {
        let walker = &self.walker;
        let pose = &self.pose;
        let ground_y = |x| walker.ground_y(world, figure, x);
        let running = || Mode::Running(Running::new(figure, pose, walker.feet, facing.sign(), ground_y));
        let walking = |is_airborne| Mode::Walking(Gait::resumed(figure, pose, facing, is_airborne));
        let is_grounded = walker.ground().is_some();
        let is_ready =
            is_grounded && stagger.is_none() && !walker.is_landing() && self.knees.are_facing(facing);
        let wants_to_run = matches!(motion, Motion::Run { toward_x, .. } if toward_x != walker.feet.x)
            && self.no_run_ticks == 0;
        self.mode = match (&self.mode, motion) {
            (Mode::Walking(_) | Mode::Running(_), Motion::Leap(leap)) if is_ready => {
                Mode::Leaping(Leaping::new(leap, figure, facing, pose, walker.feet, ground_y))
            }
            (Mode::Walking(_) | Mode::Running(_), Motion::Climb(ledge)) if is_ready => {
                Mode::Climbing(Climbing::new(ledge, figure, pose, walker.feet, None))
            }
            (Mode::Walking(_), _) if is_ready && wants_to_run => running(),
            (Mode::Running(_), _) if !is_grounded => walking(true),
            (Mode::Running(run), _) if run.is_planted() && !(is_ready && wants_to_run) => walking(false),
            (Mode::Leaping(leaping), _) => match leaping.phase {
                Phase::Crouch if is_ready && motion == Motion::Leap(leaping.leap) => return,
                Phase::Crouch => running(),
                Phase::Air => return,
                Phase::Landing if leaping.is_over() || stagger.is_some() || !is_grounded => running(),
                Phase::Landing if leaping.is_absorbing() || motion.heading(walker.feet.x).is_none() => return,
                Phase::Landing => running(),
            },
            (Mode::Climbing(climbing), _) if climbing.is_over() => running(),
            (Mode::Climbing(climbing), _) if !climbing.has_hold(world, figure) => walking(true),
            _ => return,
        };
    }

    /// The speed for this tick of a run.
    fn running_speed(&self, build: &Build, left: f64, brakes: bool) -> f64 {
        let acceleration = build.run_speed() / ACCELERATION_SECONDS;
        let limit = if brakes { (2.0 * acceleration * left).sqrt() } else { f64::INFINITY };
        (self.speed + acceleration * TICK).min(build.run_speed()).min(limit).max(SLOWEST_RUN)
    }

    fn go_on_foot(
        &mut self,
        world: &mut World,
        Drive { figure, facing, motion, stagger, .. }: Drive<'_>,
    ) -> (Pose, Encounters) {
        let build = Build::of(figure);
        let x = self.walker.feet.x;
        let may_run = matches!(self.mode, Mode::Running(_)) || self.walker.ground().is_none();
        let (goal_x, speed) = match (stagger, motion) {
            (Some(velocity), _) => (Some(x + velocity * TICK), velocity.abs()),
            (None, Motion::Run { toward_x, brakes }) if may_run && self.no_run_ticks == 0 => {
                (Some(toward_x), self.running_speed(&build, (toward_x - x).abs(), brakes))
            }
            (None, Motion::Run { toward_x, .. }) => {
                (Some(toward_x), if self.no_run_ticks > 0 { WALK_SPEED } else { SLOWEST_RUN })
            }
            (None, Motion::Dart { toward_x, speed }) => (Some(toward_x), speed),
            (None, _) => (motion.goal_x(), WALK_SPEED),
        };
        let progress = self.walker.advance(world, figure, goal_x, speed);
        let bumped = progress.met.bumped.is_some();
        self.speed = if stagger.is_some() { 0.0 } else { progress.moved.x.abs() / TICK };
        self.no_run_ticks = if bumped { NO_RUN_TICKS } else { self.no_run_ticks.saturating_sub(1) };

        let stride = Stride {
            feet: self.walker.feet,
            moved: progress.moved,
            facing,
            airborne: self.walker.ground().is_none(),
            crouch: self.walker.crouch(),
            // Feet stay out of what the body is pressed against.
            stop_x: if bumped { Some(self.walker.feet.x) } else { goal_x },
            pushing: bumped,
        };
        let ground_y = |x| self.walker.ground_y(world, figure, x);
        let pose = match &mut self.mode {
            Mode::Running(running) => {
                let is_run = matches!(motion, Motion::Run { .. }) && stagger.is_none();
                let effort = if is_run { (self.speed / build.run_speed()).min(1.0) } else { 0.0 };
                running.advance(figure, &stride, effort, ground_y)
            }
            Mode::Walking(gait) => {
                gait.carry(progress.carried);
                gait.advance(figure, &stride, ground_y)
            }
            Mode::Leaping(_) | Mode::Climbing(_) => self.pose,
        };
        (pose, progress.met)
    }

    fn leap(
        &mut self,
        world: &mut World,
        Drive { figure, facing, stagger, .. }: Drive<'_>,
    ) -> (Pose, Encounters) {
        let Mode::Leaping(leaping) = &mut self.mode else { return (self.pose, Encounters::default()) };
        let walker = &mut self.walker;
        if leaping.phase == Phase::Crouch && leaping.tick == CROUCH_TICKS {
            leaping.leap.from = walker.feet;
            leaping.drift = leaping.leap.velocity().x;
            walker.take_off(leaping.leap.velocity().y + TOUCHDOWN_BIAS);
            leaping.enter(Phase::Air, figure, facing, &self.pose, walker.feet);
        }
        if let Some(velocity) = stagger
            && leaping.phase == Phase::Air
        {
            leaping.drift = velocity;
            leaping.leap.ledge = None;
        }
        let before = walker.feet;
        let goal_x = match leaping.phase {
            Phase::Crouch => leaping.run_up_x(),
            Phase::Air => before.x + leaping.drift * TICK,
            Phase::Landing => before.x,
        };
        let mut met = walker.advance(world, figure, Some(goal_x), (goal_x - before.x).abs() / TICK).met;
        if met.bumped.is_some() {
            leaping.drift = 0.0;
        }
        let pose = leaping.advance(figure, facing, walker.feet, |x| walker.ground_y(world, figure, x));
        self.speed = 0.0;

        if let Some(landing) = met.landing.as_mut()
            && leaping.phase == Phase::Air
        {
            landing.is_hard = true;
            walker.cancel_crouch();
            leaping.enter(Phase::Landing, figure, facing, &pose, walker.feet);
        } else if leaping.phase == Phase::Air && leaping.tick == leaping.leap.ticks() {
            let is_in_reach = walker.feet.distance(leaping.leap.to) < figure.arm() * 0.25;
            // There is one chance to catch the ledge.
            let ledge = leaping.leap.ledge.take();
            if is_in_reach && let Some(ledge) = ledge {
                let velocity = Some(walker.feet - before);
                self.mode = Mode::Climbing(Climbing::new(ledge, figure, &pose, walker.feet, velocity));
            }
        }
        (pose, met)
    }

    fn climb(&mut self, world: &mut World, Drive { figure, .. }: Drive<'_>) -> (Pose, Encounters) {
        let Mode::Climbing(climbing) = &mut self.mode else { return (self.pose, Encounters::default()) };
        let pose = climbing.advance(world, figure);
        self.walker.hang_at(climbing.feet(), world);
        if climbing.is_over() {
            self.walker.find_footing(world, figure.leg() * 0.15);
        }
        self.speed = 0.0;
        (pose, Encounters::default())
    }
}
