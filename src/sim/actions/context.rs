//! What every action works with, and what it has to provide.

use crate::base::geometry::{Rect, vec2};
use crate::base::words::{Keyword, keywords};
use crate::model::rig::{Facing, Mood};
use crate::model::scene::{Action, EntityId, Reason, Trigger};
use crate::sim::emitters::Emitters;
use crate::sim::event::EventKind;
use crate::sim::figure::{Body, Build, Controls, Held, Surroundings};
use crate::sim::hash::HashState;
use crate::sim::route::{Goal, ObjectLocator, Obstacles, Planner, Request};
use crate::sim::strikes::Strikes;

/// In leg lengths: how much higher or lower than its feet the ground may be, to count as level.
const LEVEL: f64 = 0.05;

keywords! {
    /// How an action ended.
    #[non_exhaustive]
    pub enum Outcome {
        /// It did what was asked.
        Done = "done",
        /// It could not be done.
        Failed = "failed",
        /// Something was in the way.
        Blocked = "blocked",
    }
}

/// How an action that was not interrupted came to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Done,
    Arrived,
    Spoken,
    Blocked(Reason),
    Failed(Reason),
}

impl Ending {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Done | Self::Arrived | Self::Spoken => Outcome::Done,
            Self::Blocked(_) => Outcome::Blocked,
            Self::Failed(_) => Outcome::Failed,
        }
    }

    pub fn reason(self) -> Option<Reason> {
        match self {
            Self::Done | Self::Arrived | Self::Spoken => None,
            Self::Blocked(reason) | Self::Failed(reason) => Some(reason),
        }
    }

    /// What went wrong, such as `failed: out of reach`.
    pub fn trouble(self) -> Option<String> {
        self.reason().map(|reason| format!("{}: {}", self.outcome(), reason.name().replace('_', " ")))
    }

    /// The event that comes before `action_finished`.
    pub(in crate::sim) fn event(self) -> Option<EventKind> {
        match self {
            Self::Done => None,
            Self::Arrived => Some(EventKind::Arrived),
            Self::Spoken => Some(EventKind::SpeechFinished),
            Self::Blocked(_) => Some(EventKind::Blocked),
            Self::Failed(_) => Some(EventKind::ActionFailed),
        }
    }
}

/// The bodies of all figures but the one that acts, by their objects.
pub(in crate::sim) trait Others {
    fn body(&self, object: EntityId) -> Option<&Body>;
    /// The action that one of them is running.
    fn doing(&self, object: EntityId) -> Option<&Action>;
    fn body_mut(&mut self, object: EntityId) -> Option<&mut Body>;
}

pub(in crate::sim) struct ActionContext<'a, 'b> {
    pub body: &'a mut Body,
    pub others: &'a mut dyn Others,
    pub planner: &'a Planner,
    pub around: &'a mut Surroundings<'b>,
    pub strikes: &'a mut Strikes,
    /// Ticks that the action has run for, before this one.
    pub tick: u32,
    /// The action that starts when this one ends.
    pub next: Option<&'a Action>,
    /// What the body is to do in this tick.
    pub controls: Controls,
    pub emitters: &'a mut Emitters,
    /// Whether a machine may yet open a way.
    pub has_motors: bool,
}

impl ActionContext<'_, '_> {
    fn locate<T>(&self, ask: impl FnOnce(ObjectLocator<'_>) -> T) -> T {
        let body_of =
            |object| if object == self.body.object { Some(&*self.body) } else { self.others.body(object) };
        let Surroundings { world, props, log, .. } = &*self.around;
        ask(ObjectLocator { entities: log.entities, world, props, body_of: &body_of })
    }

    pub fn bounds_of(&self, object: EntityId) -> Rect {
        self.locate(|locator| locator.bounds(object))
    }

    pub fn goal_at(&self, object: EntityId) -> Option<Goal> {
        self.locate(|locator| locator.goal(object, &Build::of(&self.body.figure)))
    }

    /// Whether the ground is level with its feet this many pixels to its right, with nothing in the way.
    pub fn has_level_ground(&self, across: f64) -> bool {
        let slack = LEVEL * self.body.figure.leg();
        let above_feet = self.body.feet() - vec2(0.0, slack);
        let there = above_feet + vec2(across, 0.0);
        let world = &*self.around.world;
        world.is_open_to(self.body.object, above_feet, there)
            && world.below(there, 2.0 * slack, |_| true).is_some()
    }

    pub fn obstacles(&self) -> Obstacles {
        Obstacles::of(self.around.props, self.around.world, self.body.object)
    }

    pub fn request<'r>(&'r self, obstacles: &'r Obstacles) -> Request<'r> {
        let build = Build::of(&self.body.figure);
        Request { entities: self.around.log.entities, world: self.around.world, build, obstacles }
    }

    /// Runs a tick of an action that needs a prop in hand. If the prop goes after the action has begun,
    /// the action lasts until the empty arm has come down.
    pub fn with_held_prop(&mut self, act: impl FnOnce(&mut Self, Held) -> Option<Ending>) -> Option<Ending> {
        match self.body.held() {
            Some(held) => act(self, held),
            None if self.tick == 0 => Some(Ending::Failed(Reason::NothingHeld)),
            None => self.body.are_arms_settled().then_some(Ending::Done),
        }
    }
}

/// The state of one running action. Either half of a tick may end it.
pub(super) trait Performer: HashState + CloneBoxed + Send + Sync {
    /// Before physics.
    fn act(&mut self, _cx: &mut ActionContext<'_, '_>) -> Option<Ending> {
        None
    }

    /// After physics. `ticks` includes this one.
    fn review(&mut self, _body: &Body, _ticks: u32) -> Option<Ending> {
        None
    }

    /// The mood that its clip has now.
    fn mood(&self, _facing: Facing) -> Option<Mood> {
        None
    }

    fn needs_feet(&self) -> bool {
        false
    }

    /// Whether it has to wait while the figure climbs.
    fn needs_hands(&self) -> bool {
        false
    }

    /// An event that ends it.
    fn awaited(&self) -> Option<&Trigger> {
        None
    }

    /// Whether nothing but that event can end it. It then doesn't keep a run from coming to rest.
    fn is_dormant(&self) -> bool {
        false
    }
}

pub(super) trait CloneBoxed {
    fn clone_boxed(&self) -> Box<dyn Performer>;
}

impl<T: Performer + Clone + 'static> CloneBoxed for T {
    fn clone_boxed(&self) -> Box<dyn Performer> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Performer> {
    fn clone(&self) -> Self {
        (**self).clone_boxed()
    }
}
