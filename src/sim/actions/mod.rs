//! What each action does to a figure, and when it is over. Each has a file with its own state.

mod aim;
mod attack;
mod attention;
mod background;
mod block;
mod catch;
mod context;
mod dodge;
mod drop;
mod equip;
mod face;
mod give;
mod go_to;
mod jump;
mod placing;
mod play;
mod pursuit;
mod put;
mod ragdoll;
mod recover;
mod speak;
mod strokes;
mod stuck;
mod swing;
mod take_stance;
mod targeting;
mod throw;
mod travel;
mod use_emitter;
mod vigil;
mod wait;
mod wait_for;
mod walk_to;

pub(super) use aim::keep_aim;
pub(super) use attention::{Speakers, focus};
pub(super) use background::BackgroundClip;
pub(crate) use context::Ending;
pub use context::Outcome;
use context::Performer;
pub(super) use context::{ActionContext, Others};
pub(super) use equip::plan_hold;
use take_stance::TakeStance;
use targeting::Mark;
use vigil::Vigil;

use super::figure::Body;
use super::hash::{HashState, StateHasher};
use crate::model::rig::{Facing, Mood};
use crate::model::scene::{Action, NamedAction, Stance, Trigger};

fn performer(action: &Action) -> Box<dyn Performer> {
    match action {
        Action::WalkTo(walk) => Box::new(walk_to::WalkTo::new(walk.target, walk.pace.unwrap_or_default())),
        Action::Speak(speech) => Box::new(speak::Speak { ticks: speech.ticks }),
        Action::Wait(wait) => Box::new(wait::Wait { ticks: wait.ticks }),
        Action::Ragdoll => Box::new(ragdoll::Ragdoll),
        Action::Recover => Box::new(recover::Recover),
        Action::Equip(equip) => Box::new(equip::Equip::new(equip.clone())),
        Action::Drop => Box::new(drop::Drop),
        Action::Throw(throw) => Box::new(throw::Throw::new(throw)),
        Action::Aim(aim) => Box::new(aim::Aim { mark: Mark::new(aim.target, aim.object.as_ref(), aim.part) }),
        Action::Use(using) => Box::new(use_emitter::Use { ticks: using.ticks, anchor: using.anchor.clone() }),
        Action::Swing(swing) => Box::new(swing::Swing::new(swing.clone())),
        Action::Give(give) => Box::new(give::Give::new(give.receiver.index)),
        Action::GoTo(go) => Box::new(go_to::GoTo::new(go.clone())),
        Action::Jump(jump) => Box::new(jump::Jump::new(jump.target)),
        Action::Face(face) => Box::new(face::Face::new(face.clone())),
        Action::Play(play) => Box::new(play::Play::new(play.clone())),
        Action::WaitFor(wait) => Box::new(wait_for::WaitFor { request: wait.clone() }),
        Action::Catch(catch) => Box::new(catch::Catch::new(catch.clone())),
        Action::Sit(_) => Box::new(TakeStance::new(Stance::Sitting, action.object())),
        Action::Lie(_) => Box::new(TakeStance::new(Stance::Lying, action.object())),
        Action::Crouch => Box::new(TakeStance::new(Stance::Crouching, None)),
        Action::Stand => Box::new(TakeStance::new(Stance::Standing, None)),
        Action::Put(_) => Box::new(put::Put::new(action.object())),
        Action::Block(block) => Box::new(block::Block::new(Vigil::new(block.attacker.index, block.timeout))),
        Action::Dodge(dodge) => Box::new(dodge::Dodge::new(Vigil::new(dodge.attacker.index, dodge.timeout))),
        Action::Emote(emote) => Box::new(wait::Wait { ticks: emote.ticks.unwrap_or(0) }),
        Action::Skipped(_) => Box::new(wait::Wait { ticks: 0 }),
    }
}

/// Whether a figure that lies on the ground has to get up for an action.
pub(super) fn needs_feet(action: &Action) -> bool {
    performer(action).needs_feet()
}

/// An action that is running.
#[derive(Clone)]
pub(super) struct RunningAction {
    pub action: NamedAction,
    /// Ticks that it has run for.
    pub ticks: u32,
    performer: Box<dyn Performer>,
    /// Set in the first half of its last tick.
    ending: Option<Ending>,
}

impl HashState for RunningAction {
    fn hash_state(&self, hasher: &mut StateHasher) {
        let Self { action, ticks, performer, ending: _ } = self;
        hasher.add(action).add(ticks).add(&**performer);
    }
}

impl RunningAction {
    pub fn new(action: NamedAction) -> Self {
        Self { performer: performer(&action), action, ticks: 0, ending: None }
    }

    /// The mood that its clip has now.
    pub fn mood(&self, facing: Facing) -> Option<Mood> {
        self.performer.mood(facing)
    }

    /// The event that ends it.
    pub fn awaited(&self) -> Option<&Trigger> {
        self.performer.awaited()
    }

    /// Whether only an event can end it.
    pub fn is_dormant(&self) -> bool {
        self.performer.is_dormant()
    }

    /// Whether it has to wait for a climb to end.
    pub fn needs_hands(&self) -> bool {
        self.performer.needs_hands()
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
