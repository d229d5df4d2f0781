//! What each action does to a figure, and when it is over. Each has a file with its own state.

mod aim;
mod approach;
mod context;
mod drop;
mod equip;
mod ragdoll;
mod recover;
mod speak;
mod swing;
mod throw;
mod use_emitter;
mod wait;
mod walk_to;

use std::sync::Arc;

pub(super) use context::ActionContext;
use context::Performer;
pub(crate) use context::{Ending, Outcome};
pub(super) use equip::plan_hold;

use super::figure::Body;
use super::hash::{HashState, StateHasher};
use crate::scene::Action;

fn performer(action: &Action) -> Box<dyn Performer> {
    match action {
        Action::WalkTo(walk) => Box::new(walk_to::WalkTo::new(walk.target)),
        Action::Speak(speech) => Box::new(speak::Speak { ticks: speech.ticks }),
        Action::Wait(wait) => Box::new(wait::Wait { ticks: wait.ticks }),
        Action::Ragdoll => Box::new(ragdoll::Ragdoll),
        Action::Recover => Box::new(recover::Recover),
        Action::Equip(equip) => Box::new(equip::Equip::new(equip.clone())),
        Action::Drop => Box::new(drop::Drop),
        Action::Throw(throw) => Box::new(throw::Throw { target: throw.target }),
        Action::Aim(aim) => Box::new(aim::Aim { target: aim.target }),
        Action::Use(using) => Box::new(use_emitter::Use { ticks: using.ticks, anchor: using.anchor.clone() }),
        Action::Swing => Box::new(swing::Swing),
        Action::Skipped(_) => Box::new(wait::Wait { ticks: 0 }),
    }
}

/// Whether a figure that lies on the ground has to get up for an action.
pub(super) fn needs_feet(action: &Action) -> bool {
    performer(action).needs_feet()
}

/// An action that is running.
#[derive(Clone)]
pub(super) struct Running {
    pub action: Arc<Action>,
    /// Ticks that it has run for.
    pub ticks: u32,
    performer: Box<dyn Performer>,
    /// Set in the first half of its last tick.
    ending: Option<Ending>,
}

impl HashState for Running {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let Self { action, ticks, performer, ending: _ } = self;
        hasher.add(action).add(ticks).add(&**performer);
    }
}

impl Running {
    pub fn new(action: Arc<Action>) -> Self {
        Self { performer: performer(&action), action, ticks: 0, ending: None }
    }

    /// The half of a tick before physics.
    pub fn act(&mut self, cx: &mut ActionContext<'_, '_>) {
        self.ending = self.performer.act(cx);
    }

    /// Counts a tick that has been played, and says how the action ended if that was its last.
    pub fn review(&mut self, body: &Body) -> Option<Ending> {
        self.ticks += 1;
        self.ending.or_else(|| self.performer.review(body, self.ticks))
    }
}
