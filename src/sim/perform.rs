//! What each action does to a figure, and when it is over.

use std::sync::Arc;

use serde::Serialize;

use super::actor::Intent;
use super::event::Reason;
use super::handling::Workshop;
use super::{Actor, EventKind, Posture};
use crate::geometry::Vec2;
use crate::scene::Action;
use crate::scene::time::TICKS_PER_SECOND;

/// A `ragdoll` action finishes after this long, even if the body is still moving.
const RAGDOLL_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// A walk that gains fewer pixels than this in this many ticks on the ground is blocked.
const HEADWAY: f64 = 5.0;
const PATIENCE: u32 = 30;

/// An action that is running.
#[derive(Clone, Serialize)]
pub(super) struct Task {
    pub action: Arc<Action>,
    /// Ticks that it has run for.
    pub ticks: u32,
    /// For a walk: the distance left at its last headway, and the ticks since.
    headway: Option<(f64, u32)>,
    /// For an action that handles a prop: the ticks of its gesture so far, and its emitter if it uses one.
    pub phase: u32,
    #[serde(skip)]
    pub emitter: Option<usize>,
    /// Set in the first half of a tick, and taken in the second.
    #[serde(skip)]
    pub ended: Option<Done>,
}

/// How an action ended: with an event of its own before `action_finished`, or without.
#[derive(Clone, Copy)]
pub(super) struct Done(pub Option<EventKind>, pub Option<Reason>);

impl Done {
    pub fn plain() -> Self {
        Self(None, None)
    }

    pub fn failed(reason: Reason) -> Self {
        Self(Some(EventKind::ActionFailed), Some(reason))
    }
}

impl Action {
    /// Whether a figure that lies on the ground has to get up for it.
    pub(super) fn needs_feet(&self) -> bool {
        matches!(self, Self::WalkTo(_) | Self::Equip(_))
    }
}

impl Task {
    pub fn new(action: Arc<Action>) -> Self {
        Self { action, ticks: 0, headway: None, phase: 0, emitter: None, ended: None }
    }

    /// Does the first half of a tick, and says what the body should do in it.
    pub fn work(&mut self, shop: &mut Workshop<'_, '_>) -> Intent {
        match *self.action {
            Action::WalkTo(target) => Intent::Stand { toward_x: Some(target.x) },
            Action::Recover => Intent::Stand { toward_x: None },
            Action::Ragdoll => Intent::Collapse,
            Action::Speak(_) | Action::Wait { .. } | Action::Skipped(_) => Intent::Stay,
            Action::Equip(_)
            | Action::Drop
            | Action::Throw(_)
            | Action::Aim(_)
            | Action::Use { .. }
            | Action::Swing => self.handle(shop),
        }
    }

    /// Counts a tick that has been played, and says whether it was the last.
    pub fn progress(&mut self, actor: &Actor) -> Option<Done> {
        self.ticks += 1;
        let plainly = |done: bool| done.then(Done::plain);
        match *self.action {
            Action::WalkTo(target) => self.walk(actor, target).map(|event| Done(Some(event), None)),
            Action::Speak(ref speech) => {
                (self.ticks >= speech.ticks).then_some(Done(Some(EventKind::SpeechFinished), None))
            }
            Action::Wait { ticks } => plainly(self.ticks >= ticks),
            Action::Ragdoll => plainly(actor.is_still() || self.ticks >= RAGDOLL_TICKS),
            Action::Recover => plainly(actor.posture() == Posture::Animated || actor.has_fallen_out()),
            Action::Equip(_)
            | Action::Drop
            | Action::Throw(_)
            | Action::Aim(_)
            | Action::Use { .. }
            | Action::Swing
            | Action::Skipped(_) => self.ended.take(),
        }
    }

    fn walk(&mut self, actor: &Actor, target: Vec2) -> Option<EventKind> {
        if actor.has_fallen_out() {
            return Some(EventKind::Blocked);
        }
        if actor.posture() != Posture::Animated || actor.is_airborne() {
            return None;
        }
        let left = target - actor.feet();
        if left.x == 0.0 {
            // A target is clicked near the ground rather than on it, but another storey is out of reach.
            return Some(if left.y.abs() <= actor.figure.height() {
                EventKind::Arrived
            } else {
                EventKind::Blocked
            });
        }
        self.is_stuck(left.x.abs()).then_some(EventKind::Blocked)
    }

    /// Notes the distance that is left to walk, and says whether it has stopped shrinking.
    pub fn is_stuck(&mut self, left: f64) -> bool {
        let waited = self.headway.filter(|(distance, _)| distance - left < HEADWAY);
        self.headway.insert(waited.map_or((left, 0), |(distance, ticks)| (distance, ticks + 1))).1 >= PATIENCE
    }
}
