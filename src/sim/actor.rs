//! A stickman in a run: its body, its queue and the actions that are running. Every event about an
//! action starting or ending comes from here.

use std::collections::VecDeque;

use super::actions::{self, ActionContext, BackgroundClip, Ending, Others, RunningAction, Speakers};
use super::emitters::Emitters;
use super::event::{Event, EventKind, Log};
use super::expression::{Expression, Moods};
use super::figure::{Body, Controls, Surroundings};
use super::hash::{HashState, StateHasher, hash_fields};
use super::lively::Liveliness;
use super::physics::World;
use super::queue::{MAX_WAITING, Queue, Refusal};
use super::route::Planner;
use super::strikes::{Shove, Strikes};
use super::turning::Turning;
use crate::base::geometry::Vec2;
use crate::model::rig::{Face, Mood, Pose};
use crate::model::scene::edits::QueueOp;
use crate::model::scene::{Action, EntityId, NamedAction, Posture, Reason, Speech, Step, Trigger};

/// What rules have asked of a figure, to begin on the next tick.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Orders {
    pub takeover: Vec<NamedAction>,
    pub overlay: Vec<NamedAction>,
}

hash_fields!(Orders { takeover, overlay });

/// A hidden figure goes on with its queue, but is not drawn, and no blow, ray or loose prop meets it.
#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Shown,
    Hidden,
}

impl HashState for Presence {
    fn hash_state(&self, hasher: &mut StateHasher) {
        if *self == Self::Hidden {
            hasher.add("hidden");
        }
    }
}

#[derive(Clone)]
pub(crate) struct Actor {
    pub body: Body,
    pub queue: Queue,
    presence: Presence,
    pub(super) orders: Orders,
    running: Option<RunningAction>,
    /// Speech that shows over whatever else it does. The first is showing.
    overlay: VecDeque<RunningAction>,
    background_clip: Option<BackgroundClip>,
    /// Whether the running action has its turn in this tick, which a landing or a climb may deny it.
    has_turn: bool,
    pub(super) expression: Expression,
    liveliness: Liveliness,
    pub(super) turning: Turning,
}

hash_fields!(Actor { body, queue, presence, orders, running, overlay, background_clip } except { has_turn, expression, liveliness, turning });

impl Actor {
    pub(super) fn new(body: Body, steps: &[Step]) -> Self {
        Self {
            turning: Turning::of(&body),
            expression: Expression::new(&body),
            body,
            queue: Queue::new(steps),
            presence: Presence::Shown,
            orders: Orders::default(),
            running: None,
            overlay: VecDeque::new(),
            background_clip: None,
            has_turn: false,
            liveliness: Liveliness::default(),
        }
    }

    /// The index of an object's actor in a list that is in the order of the objects.
    pub(super) fn index_in(actors: &[Self], object: EntityId) -> Option<usize> {
        actors.binary_search_by_key(&object, Self::object).ok()
    }

    pub fn object(&self) -> EntityId {
        self.body.object
    }

    pub(super) fn set_hidden(&mut self, is_hidden: bool, world: &mut World) {
        if self.is_hidden() == is_hidden {
            return;
        }
        world.set_figure_hidden(self.object(), is_hidden);
        self.body.wake_neighbours(world);
        self.presence = if is_hidden { Presence::Hidden } else { Presence::Shown };
    }

    pub fn is_hidden(&self) -> bool {
        self.presence == Presence::Hidden
    }

    /// Whether an action of its queue or of a rule is running, or is still to start.
    pub fn has_work(&self) -> bool {
        self.running.is_some() || self.queue.has_more()
    }

    /// Whether its own queue has more to do, and needs no event to go on.
    pub(super) fn is_following_its_queue(&self) -> bool {
        let is_unfinished = self.queue.active().is_some() || self.queue.ready().is_some();
        is_unfinished && !self.running.as_ref().is_some_and(RunningAction::is_dormant)
    }

    pub(super) fn is_idle(&self) -> bool {
        let has_actions =
            self.running.as_ref().map_or(self.queue.has_more(), |running| !running.is_dormant());
        let has_work = has_actions || !self.overlay.is_empty() || self.background_clip.is_some();
        !has_work && self.orders == Orders::default() && self.body.is_still()
    }

    /// Its pose with breathing, the gestures of speech and its mood, which are only drawn.
    pub fn drawn_pose(&self, id: &str, tick: u32) -> Pose {
        self.expression.pose(self.liveliness.pose(&self.body, id, tick), &self.body, tick)
    }

    pub fn face(&self, id: &str, tick: u32) -> Face {
        let lips = self.line().map_or(Vec2::ZERO, |(speech, ticks)| speech.lips(ticks, self.mood()));
        self.expression.face(lips, id, tick)
    }

    /// The action that is running.
    pub fn doing(&self) -> Option<&Action> {
        self.running.as_ref().map(|running| &*running.action)
    }

    /// What its bubble shows.
    pub fn speech(&self) -> Option<&Speech> {
        self.line().map(|(speech, _)| speech)
    }

    /// With the ticks that it has shown for.
    fn line(&self) -> Option<(&Speech, u32)> {
        self.overlay.front().into_iter().chain(&self.running).find_map(|running| match &*running.action {
            Action::Speak(speech) => Some((speech, running.ticks)),
            _ => None,
        })
    }

    /// That of its line, or else of its clip, or else its lasting one.
    pub fn mood(&self) -> Mood {
        let of_line = self.speech().and_then(|speech| speech.mood);
        let of_clip = self.running.as_ref().and_then(|running| running.mood(self.body.facing));
        let of_background = self.background_clip.as_ref().and_then(BackgroundClip::mood);
        of_line.or(of_clip).or(of_background).unwrap_or(self.expression.lasting_mood)
    }

    /// What a rule has the figure doing now, if anything, and then what rules have lined up.
    pub fn reactive(&self) -> impl Iterator<Item = &Action> {
        let running = if self.queue.active().is_none() { self.running.as_ref() } else { None };
        running.map(|running| &*running.action).into_iter().chain(self.queue.reactive())
    }

    /// The first half of a tick, before physics: takes orders, starts an action and moves.
    pub(super) fn act(
        &mut self,
        others: &mut OtherActors<'_>,
        planner: &Planner,
        strikes: &mut Strikes,
        emitters: &mut Emitters,
        has_motors: bool,
        around: &mut Surroundings<'_>,
    ) {
        let Orders { takeover, overlay } = std::mem::take(&mut self.orders);
        let overlay = self.without_emotes(overlay, &mut around.log);
        self.show_overlay(overlay, &mut around.log);
        self.take_over(takeover, around);

        self.has_turn = !self.body.is_landing();
        if self.has_turn && self.running.is_none() {
            self.start_next(&mut around.log);
        }
        if self.body.is_climbing() && self.running.as_ref().is_some_and(RunningAction::needs_hands) {
            self.has_turn = false;
        }
        let speakers = if self.speech().is_none() { Some(others.speakers) } else { None };
        let running = if self.has_turn { self.running.as_mut() } else { None };
        let mut cx = ActionContext {
            body: &mut self.body,
            others,
            planner,
            around,
            strikes,
            tick: running.as_ref().map_or(0, |running| running.ticks),
            next: self.queue.up_next(),
            controls: Controls::default(),
            emitters,
            has_motors,
        };
        actions::keep_aim(&mut cx);
        if let Some(running) = running {
            running.act(&mut cx);
        }
        self.expression.focus =
            actions::focus(&cx, self.running.as_ref().map(|running| &*running.action), speakers);
        let mut controls = cx.controls;
        let needs_arms = controls.gesture.is_some() || controls.reach.is_some();
        if needs_arms || self.body.posture() != Posture::Animated {
            self.interrupt_background_clip(&mut around.log);
        }
        if let Some(clip) = &mut self.background_clip {
            controls.gesture = Some(clip.advance(&self.body));
        }
        self.body.advance(controls, around);
    }

    /// Starts each action that runs in the background, up to and with the first that doesn't.
    fn start_next(&mut self, log: &mut Log<'_>) {
        // A figure says one thing at a time.
        let waits_to_speak = |actor: &Self| {
            let is_speech =
                matches!(actor.queue.peek(), Some(Action::Speak(speech)) if !speech.is_background);
            is_speech && actor.overlay.iter().any(|bubble| bubble.action.is_background())
        };
        while !waits_to_speak(self)
            && let Some(action) = self.queue.start_next(log.tick - 1)
        {
            if let Action::Emote(emote) = &*action {
                self.expression.lasting_mood = emote.mood;
            }
            if !action.is_background() {
                log.add_for_action(EventKind::ActionStarted, self.object(), &action);
                self.running = Some(RunningAction::new(action));
                return;
            }
            let ending = self.start_in_background(action, log);
            self.queue.finish(ending);
        }
    }

    /// Returns what the queue notes of it. Its events come when it really starts and ends.
    fn start_in_background(&mut self, action: NamedAction, log: &mut Log<'_>) -> Ending {
        let object = self.object();
        if let Action::Emote(_) = &*action {
            report_instant(object, &action, log);
            return Ending::Done;
        }
        let Action::Play(request) = &*action else {
            if self.overlay.is_empty() {
                log.add_for_action(EventKind::ActionStarted, object, &action);
            }
            if self.overlay.len() < MAX_WAITING {
                self.overlay.push_back(RunningAction::new(action));
            }
            return Ending::Done;
        };
        self.interrupt_background_clip(log);
        log.add_for_action(EventKind::ActionStarted, object, &action);
        self.background_clip = BackgroundClip::new(action.clone(), request, &self.body);
        if self.background_clip.is_some() {
            return Ending::Done;
        }
        report_end(Ending::Failed(Reason::Missing), object, &action, log);
        Ending::Failed(Reason::Missing)
    }

    fn interrupt_background_clip(&mut self, log: &mut Log<'_>) {
        if let Some(clip) = self.background_clip.take() {
            log.add_for_action(EventKind::ActionInterrupted, self.object(), &clip.action);
        }
    }

    /// Carries out the emotes among what rules ask of it without interrupting it, and returns the rest.
    fn without_emotes(&mut self, mut actions: Vec<NamedAction>, log: &mut Log<'_>) -> Vec<NamedAction> {
        actions.retain(|action| {
            let Action::Emote(emote) = &**action else { return true };
            self.expression.lasting_mood = emote.mood;
            report_instant(self.object(), action, log).is_aside = true;
            false
        });
        actions
    }

    /// Starts the next bubble. New ones replace any that are showing or waiting.
    fn show_overlay(&mut self, new: Vec<NamedAction>, log: &mut Log<'_>) {
        let object = self.object();
        if let Some(first) = new.first() {
            if let Some(showing) = self.overlay.front().filter(|showing| showing.ticks > 0) {
                log.add_for_action(EventKind::ActionInterrupted, object, &showing.action);
            }
            log.add_for_action(EventKind::ActionStarted, object, first);
            self.overlay = new.into_iter().map(RunningAction::new).collect();
        } else if let Some(next) = self.overlay.front().filter(|next| next.ticks == 0) {
            log.add_for_action(EventKind::ActionStarted, object, &next.action);
        }
    }

    fn take_over(&mut self, actions: Vec<NamedAction>, around: &mut Surroundings<'_>) {
        if actions.is_empty() {
            return;
        }
        self.queue.take_over(actions);
        if let Some(interrupted) = self.running.take() {
            around.log.add_for_action(EventKind::ActionInterrupted, self.object(), &interrupted.action);
            self.body.abandon_recovery(around.world);
        }
    }

    /// The second half of a tick, after physics: finishes what is over.
    pub(super) fn conclude(&mut self, kill_plane_y: f64, around: &mut Surroundings<'_>) {
        self.body.conclude(kill_plane_y, around);
        self.turning.follow(&self.body);

        let object = self.object();
        let log = &mut around.log;
        if self.has_turn
            && let Some(ending) = self.running.as_mut().and_then(|running| running.review(&self.body))
        {
            self.finish(ending, log);
        }
        if let Some(showing) = self.overlay.front_mut()
            && let Some(ending) = showing.review(&self.body)
        {
            report_end(ending, object, &showing.action, log).is_aside = !showing.action.is_background();
            self.overlay.pop_front();
        }
        if let Some(clip) = self.background_clip.take_if(|clip| clip.is_over()) {
            report_end(Ending::Done, object, &clip.action, log);
        }
        let is_speaking = self.speech().is_some();
        let is_lively = log.scene.contents().is_lively;
        self.expression.is_lively = is_lively;
        let moods = Moods {
            face: self.mood(),
            body: self.speech().and_then(|speech| speech.mood).unwrap_or(self.expression.lasting_mood),
        };
        self.expression.update(&self.body, moods, is_speaking);
        if is_lively {
            self.liveliness.update(&self.body, is_speaking);
        }
    }

    fn finish(&mut self, ending: Ending, log: &mut Log<'_>) {
        if let Some(running) = self.running.take() {
            report_end(ending, self.object(), &running.action, log);
            self.queue.finish(ending);
        }
    }

    /// Ends a `wait_for` if its event has come. `has_come` is also given this tick's events.
    pub(super) fn end_wait_if(
        &mut self,
        has_come: impl FnOnce(&Trigger, &[Event]) -> bool,
        log: &mut Log<'_>,
    ) {
        let awaited = self.running.as_ref().and_then(RunningAction::awaited);
        if awaited.is_some_and(|trigger| has_come(trigger, &log.events)) {
            self.finish(Ending::Done, log);
        }
    }

    /// A blow that knocks it down takes over as a rule's `ragdoll` would.
    pub(super) fn take_blow(&mut self, shove: &Shove) {
        if let Some(velocity) = shove.velocity {
            self.body.shove(velocity);
        }
        if let Some(wound) = shove.wound {
            self.body.flinch(wound.point, wound.force);
        }
        if shove.knocks_down && !self.body.has_fallen_out() {
            self.orders.takeover = vec![Action::Ragdoll.into()];
        }
    }

    pub(super) fn edit(&mut self, op: &QueueOp, tick: u32, world: &mut World) -> Result<(), Refusal> {
        let was_active = self.queue.active().is_some();
        let ready = self.queue.ready().map(|index| &self.queue.entries()[index]);
        let was_ready = ready.map(|entry| entry.id);
        let had_time = ready.is_some_and(|entry| entry.step.at.is_some());
        let added = self.queue.edit(op)?;
        if matches!(op, QueueOp::Clear) {
            self.orders.takeover.clear();
            self.overlay.retain(|bubble| !bubble.action.is_background());
            self.background_clip = None;
            self.running = None;
        } else if was_active && self.queue.active().is_none() {
            self.running = None;
        }
        if self.running.is_none() {
            self.body.abandon_recovery(world);
        }
        if let Some(index) = added
            && self.body.posture() == Posture::Ragdoll
            && actions::needs_feet(&self.queue.entries()[index].step.action)
        {
            self.queue.ensure_recover_before(index);
        }
        // An action that was about to start anyway needs no time of its own, unless it had one.
        if let Some(ready) = self.queue.ready() {
            let is_newly_ready = was_ready != Some(self.queue.entries()[ready].id);
            let replaces_timed_action = added == Some(ready) && had_time;
            if is_newly_ready || replaces_timed_action {
                self.queue.cue(ready, tick);
            }
        }
        Ok(())
    }
}

/// Returns the `action_finished` event.
fn report_end<'a>(
    ending: Ending,
    actor: EntityId,
    action: &NamedAction,
    log: &'a mut Log<'_>,
) -> &'a mut Event {
    if let Some(kind) = ending.event() {
        let event = log.add_for_action(kind, actor, action);
        if let Ending::Failed(reason) = ending {
            event.reason = Some(reason);
        }
    }
    log.add_for_action(EventKind::ActionFinished, actor, action)
}

/// For an action that takes no time. Returns the `action_finished` event.
fn report_instant<'a>(actor: EntityId, action: &NamedAction, log: &'a mut Log<'_>) -> &'a mut Event {
    log.add_for_action(EventKind::ActionStarted, actor, action);
    report_end(Ending::Done, actor, action, log)
}

/// The actors before and after the one that acts.
pub(super) struct OtherActors<'a> {
    pub before: &'a mut [Actor],
    pub after: &'a mut [Actor],
    pub speakers: &'a Speakers,
}

impl OtherActors<'_> {
    fn actor(&self, object: EntityId) -> Option<&Actor> {
        [&*self.before, &*self.after]
            .into_iter()
            .find_map(|actors| Some(&actors[Actor::index_in(actors, object)?]))
    }
}

impl Others for OtherActors<'_> {
    fn body(&self, object: EntityId) -> Option<&Body> {
        Some(&self.actor(object)?.body)
    }

    fn doing(&self, object: EntityId) -> Option<&Action> {
        self.actor(object)?.doing()
    }

    fn body_mut(&mut self, object: EntityId) -> Option<&mut Body> {
        [&mut *self.before, &mut *self.after]
            .into_iter()
            .find_map(|actors| Some(&mut actors[Actor::index_in(actors, object)?].body))
    }
}
