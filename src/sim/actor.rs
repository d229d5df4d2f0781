//! A stickman in a run: its body in one of three postures, its queue and its speech.

use std::collections::VecDeque;
use std::sync::Arc;

use rapier2d::prelude::RigidBodyHandle;
use serde::Serialize;

use super::contacts::Contacts;
use super::effects;
use super::event::Log;
use super::handling::Workshop;
use super::hands::Hands;
use super::perform::{Done, Task};
use super::props::{Carrier, Props};
use super::queue::Queue;
use super::ragdoll::Ragdoll;
use super::recovery::{Recovery, standing_place};
use super::walker::Walker;
use super::world::World;
use super::{EventKind, Refusal, Status};
use crate::document::words::keywords;
use crate::geometry::{Rect, Vec2, vec2};
use crate::rig::{Bone, Facing, Figure, Pose};
use crate::scene::edits::QueueOp;
use crate::scene::time::TICK;
use crate::scene::{Action, Equip, ObjectRole, Speech, Step};

/// A figure that is told to get up in mid-air waits this many ticks for the ground at most.
const MID_AIR_PATIENCE: u32 = 180;

/// Ticks that a figure staggers back for after a blow. Going limp in that time sends it flying.
const REELING_TICKS: u32 = 10;

keywords! {
    pub(crate) enum Posture {
        Animated = "animated",
        Ragdoll = "ragdoll",
        Recovering = "recovering",
    }
}

/// What an action asks of the body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intent {
    Stay,
    /// Get up if need be, then walk if there is somewhere to go.
    Stand {
        toward_x: Option<f64>,
    },
    Collapse,
}

#[derive(Clone, Serialize)]
pub(super) enum Body {
    Animated(Walker),
    Ragdoll(Ragdoll),
    Recovering(Walker, Recovery),
    /// It fell out of the world in this posture, and has stopped.
    Gone(Posture),
}

/// What rules have asked of a figure, to begin on the next tick.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(super) struct Orders {
    pub takeover: Vec<Arc<Action>>,
    pub overlay: Vec<Arc<Action>>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Actor {
    /// Its place among the scene's objects.
    pub object: usize,
    #[serde(skip)]
    pub figure: Arc<Figure>,
    pub facing: Facing,
    pub pose: Pose,
    pub queue: Queue,
    /// The pose of the tick before, which gives a new ragdoll its velocity.
    pub(super) previous: Pose,
    pub(super) body: Body,
    /// Speech that shows over whatever else it does. The first is showing.
    overlay: VecDeque<Task>,
    pub(super) orders: Orders,

    pub hands: Hands,
    /// A blow that it has just taken, and the ticks that it still reels for.
    reeling: Option<(Vec2, u32)>,
}

impl Actor {
    pub(super) fn new(
        world: &mut World,
        object: usize,
        figure: Arc<Figure>,
        at: Vec2,
        facing: Facing,
        steps: &[Step],
    ) -> Self {
        let feet = Walker::surface(world, &figure, at);
        let pose = Pose::standing(&figure, facing).moved(feet);
        let body = Body::Animated(Walker::new(world, object, &figure, feet, facing));
        Self {
            object,
            figure,
            facing,
            pose,
            queue: Queue::new(steps),
            previous: pose,
            body,
            overlay: VecDeque::new(),
            orders: Orders::default(),
            hands: Hands::default(),
            reeling: None,
        }
    }

    /// The place of an object's actor in a list that is in the order of the objects.
    pub(super) fn among(actors: &[Self], object: usize) -> Option<usize> {
        actors.binary_search_by_key(&object, |actor| actor.object).ok()
    }

    pub fn posture(&self) -> Posture {
        match self.body {
            Body::Animated(_) => Posture::Animated,
            Body::Ragdoll(_) => Posture::Ragdoll,
            Body::Recovering(..) => Posture::Recovering,
            Body::Gone(posture) => posture,
        }
    }

    fn walker(&self) -> Option<&Walker> {
        match &self.body {
            Body::Animated(walker) | Body::Recovering(walker, _) => Some(walker),
            Body::Ragdoll(_) | Body::Gone(_) => None,
        }
    }

    pub fn bounds(&self) -> Rect {
        self.pose.bounds(&self.figure, |_| true)
    }

    /// Where it stands. Off its feet, that is under its hip and level with its lowest part.
    pub fn feet(&self) -> Vec2 {
        match &self.body {
            Body::Animated(walker) => walker.feet,
            _ => vec2(self.pose.hip.x, self.bounds().max.y),
        }
    }

    /// How far its torso is from upright, in degrees clockwise, when it is off its feet.
    pub fn lean_deg(&self) -> f64 {
        if self.posture() == Posture::Animated {
            0.0
        } else {
            self.pose[Bone::Torso].perpendicular().degrees()
        }
    }

    pub fn is_airborne(&self) -> bool {
        self.walker().is_some_and(|walker| walker.ground().is_none())
    }

    pub fn has_fallen_out(&self) -> bool {
        matches!(self.body, Body::Gone(_))
    }

    /// Whether its body has come to rest.
    pub(super) fn is_still(&self) -> bool {
        match &self.body {
            Body::Animated(walker) => walker.is_still() && self.hands.is_settled() && self.reeling.is_none(),
            Body::Ragdoll(ragdoll) => ragdoll.is_at_rest(),
            Body::Recovering(..) => false,
            Body::Gone(_) => true,
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.queue.is_idle() && self.overlay.is_empty() && self.orders == Orders::default() && self.is_still()
    }

    /// Whether it is in the part of a swing that hits.
    pub(super) fn is_striking(&self) -> bool {
        self.queue.task.as_ref().is_some_and(Task::is_mid_swing)
    }

    pub(super) fn shove(&mut self, velocity: Vec2) {
        self.reeling = (self.posture() == Posture::Animated).then_some((velocity, REELING_TICKS));
    }

    /// Puts a prop in its hand before the run starts, if it can be held.
    pub(super) fn start_holding(
        &mut self,
        equip: &Equip,
        world: &mut World,
        props: &mut Props,
        log: &mut Log<'_>,
    ) {
        if let Ok(held) = (Workshop { actor: self, world, props, log }).plan(equip) {
            props.carry(held.prop, Carrier::Hand(self.object), world);
            self.hands.take(held, None);
            self.pose = self.hands.pose(self.pose, &self.figure, self.facing, log.scene, props, world);
            self.previous = self.pose;
        }
    }

    /// What its bubble shows.
    pub fn speech(&self) -> Option<&Speech> {
        self.overlay.front().into_iter().chain(&self.queue.task).find_map(|task| match &*task.action {
            Action::Speak(speech) => Some(speech),
            _ => None,
        })
    }

    /// What it stands on.
    pub(super) fn ground(&self) -> Option<usize> {
        self.walker()?.ground()
    }

    /// Its solid body and where that has to be by the end of the tick, if it is on its feet.
    pub(super) fn destination(&self) -> Option<(RigidBodyHandle, Vec2)> {
        self.walker().map(|walker| (walker.body, walker.feet))
    }

    fn is_landing(&self) -> bool {
        self.walker().is_some_and(Walker::is_landing)
    }

    /// The first half of a tick, before physics: takes orders, starts an action and moves.
    /// Returns whether the running action had its turn, which a landing denies it.
    pub(super) fn act(
        &mut self,
        world: &mut World,
        props: &mut Props,
        contacts: &mut Contacts,
        log: &mut Log<'_>,
    ) -> bool {
        self.obey(world, log);
        let has_turn = !self.is_landing();
        if has_turn && let Some(action) = self.queue.start_next() {
            log.about(EventKind::ActionStarted, self.object, action);
        }
        let mut task = self.queue.task.take();
        let working = task.as_mut().filter(|_| has_turn);
        let (intent, waited) = working.map_or((Intent::Stay, 0), |task| {
            (task.work(&mut Workshop { actor: self, world, props, log }), task.ticks)
        });
        self.queue.task = task;
        match (intent, &self.body) {
            (Intent::Collapse, Body::Animated(_)) => {
                Workshop { actor: self, world, props, log }.release(None);
                self.hands = Hands::default();
                if let Some((blow, _)) = self.reeling.take() {
                    // The head goes faster than the feet, so that it topples instead of sliding upright.
                    let degrees = (blow.x / self.figure.height()).to_degrees();
                    self.previous =
                        self.pose.turned(self.feet(), -degrees * TICK).moved(-blow * (TICK / 2.0));
                }
                self.collapse(world);
            }
            (Intent::Stand { toward_x: Some(_) }, Body::Animated(_)) => self.hands.aim_at(None),
            (Intent::Stand { .. }, Body::Ragdoll(_)) => self.get_up(world, waited >= MID_AIR_PATIENCE),
            _ => {}
        }
        self.previous = self.pose;
        self.animate(intent, world, contacts, log);
        self.pose = self.hands.pose(self.pose, &self.figure, self.facing, log.scene, props, world);
        has_turn
    }

    fn obey(&mut self, world: &mut World, log: &mut Log<'_>) {
        let Orders { takeover, overlay } = std::mem::take(&mut self.orders);
        if !overlay.is_empty() {
            log.about(EventKind::ActionStarted, self.object, &overlay[0]);
            self.overlay = overlay.into_iter().map(Task::new).collect();
        }
        if !takeover.is_empty()
            && let Some(interrupted) = self.queue.take_over(takeover)
        {
            log.about(EventKind::ActionInterrupted, self.object, &interrupted);
            self.abandon_recovery(world);
        }
    }

    fn animate(&mut self, intent: Intent, world: &mut World, contacts: &mut Contacts, log: &mut Log<'_>) {
        let (walker, recovery) = match &mut self.body {
            Body::Animated(walker) => (walker, None),
            Body::Recovering(walker, recovery) => (walker, Some(recovery)),
            Body::Ragdoll(_) | Body::Gone(_) => return,
        };
        let toward_x = match intent {
            Intent::Stand { toward_x } if recovery.is_none() => toward_x,
            _ => None,
        };
        if let Some(x) = toward_x.filter(|x| *x != walker.feet.x) {
            self.facing = if x < walker.feet.x { Facing::Left } else { Facing::Right };
        }
        let staggering = self.reeling.map(|(blow, _)| walker.feet.x + blow.x * TICK);
        let (pose, met) = walker.advance(world, &self.figure, self.facing, toward_x.or(staggering));

        // Walking from one piece of terrain onto the next is no collision. Landing on it is.
        for object in met.bumped.into_iter().chain(met.landed.map(|(object, _)| object)) {
            contacts.touch(self.object, object, log.tick);
        }
        match walker.ground() {
            Some(prop) if log.scene.objects()[prop].role() == ObjectRole::Prop => {
                contacts.touch(self.object, prop, log.tick)
            }
            Some(terrain) => contacts.keep(self.object, terrain, log.tick),
            None => {}
        }
        if let Some((ground, true)) = met.landed {
            log.add(EventKind::Landed, self.object, Some(ground));
        }

        let Some(recovery) = recovery else { return self.pose = pose };
        self.pose = recovery.advance(&self.figure, self.facing, &pose, walker.feet);
        if recovery.is_done() {
            self.body = Body::Animated(walker.clone());
        }
    }

    /// The second half of a tick, after physics: reads the pose and finishes what is over.
    pub(super) fn conclude(
        &mut self,
        had_turn: bool,
        abyss_y: f64,
        world: &mut World,
        props: &mut Props,
        log: &mut Log<'_>,
    ) {
        if let Body::Ragdoll(ragdoll) = &mut self.body {
            self.pose = ragdoll.observe(world, &self.figure);
        }
        if self.pose.hip.y > abyss_y && !self.has_fallen_out() {
            Workshop { actor: self, world, props, log }.release(None);
            self.hands = Hands::default();
            self.remove_body(world);
            self.body = Body::Gone(self.posture());
            log.add(EventKind::FellOut, self.object, None);
        }
        effects::beam(self, self.queue.task.as_ref().and_then(|task| task.emitter), props, world, log);
        self.reeling = self.reeling.and_then(|(blow, ticks)| Some((blow, ticks.checked_sub(1)?)));
        if had_turn && let Some(mut task) = self.queue.task.take() {
            match task.progress(self) {
                None => self.queue.task = Some(task),
                Some(Done(event, reason)) => {
                    self.queue.end(Status::Completed);
                    event
                        .into_iter()
                        .for_each(|kind| log.about(kind, self.object, &task.action).reason = reason);
                    log.about(EventKind::ActionFinished, self.object, &task.action);
                }
            }
        }
        if let Some(mut task) = self.overlay.pop_front() {
            match task.progress(self) {
                None => self.overlay.push_front(task),
                Some(_) => _ = log.about(EventKind::SpeechFinished, self.object, &task.action),
            }
        }
    }

    fn remove_body(&self, world: &mut World) {
        match &self.body {
            Body::Animated(walker) | Body::Recovering(walker, _) => {
                drop(world.physics.remove_body(walker.body))
            }
            Body::Ragdoll(ragdoll) => ragdoll.remove(world),
            Body::Gone(_) => {}
        }
    }

    fn collapse(&mut self, world: &mut World) {
        self.remove_body(world);
        self.body = Body::Ragdoll(Ragdoll::new(
            world,
            self.object,
            &self.figure,
            self.facing,
            &self.pose,
            &self.previous,
        ));
    }

    fn get_up(&mut self, world: &mut World, even_in_mid_air: bool) {
        let Some(feet) = standing_place(world, &self.figure, &self.pose, &self.previous)
            .or(even_in_mid_air.then(|| self.feet()))
        else {
            return;
        };
        self.remove_body(world);
        self.body = Body::Recovering(
            Walker::new(world, self.object, &self.figure, feet, self.facing),
            Recovery::new(&self.pose, feet),
        );
    }

    /// A figure that is stopped halfway up goes limp again, in the pose that it had reached.
    fn abandon_recovery(&mut self, world: &mut World) {
        if matches!(self.body, Body::Recovering(..)) {
            self.previous = self.pose;
            self.collapse(world);
        }
    }

    pub(super) fn edit(&mut self, op: &QueueOp, world: &mut World) -> Result<(), Refusal> {
        let added = self.queue.edit(op)?;
        if matches!(op, QueueOp::Clear) {
            self.orders.takeover.clear();
        }
        if self.queue.task.is_none() {
            self.abandon_recovery(world);
        }
        if let Some(index) = added.filter(|_| self.posture() == Posture::Ragdoll) {
            self.queue.add_recover_barrier(index);
        }
        Ok(())
    }
}
