//! One run of a scene.

mod growing;
mod queries;
mod resting;
mod things;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::actions::{Speakers, plan_hold};
use super::actor::{Actor, OtherActors};
use super::contacts::Contacts;
use super::emitters::{Emitters, Projectiles};
use super::event::{Event, EventKind, Log};
use super::figure::{Body, Surroundings};
use super::hash::{StateHasher, hash_fields};
use super::linkage::Linkage;
use super::milestones::Milestones;
use super::physics::World;
use super::props::Props;
use super::queue::{QueueEntry, Refusal};
use super::route::Planner;
use super::rulebook::Rulebook;
use super::strikes::Strikes;
use crate::base::geometry::{Transform, Vec2};
use crate::json::{Document, Element, limits};
use crate::model::rig::Facing;
use crate::model::scene::edits::{Op, TimedEdit};
use crate::model::scene::source::Place;
use crate::model::scene::time::{self, MAX_TICKS};
use crate::model::scene::{ByEntity, Effect, Object, ObjectKind, Part, Scene, Stance};

/// Rises with each release in which a run's hashes or physics change. Takes, traces and baselines record it.
pub(crate) const REVISION: u32 = 4;
/// That of a take, a trace or a baseline that records none.
pub(crate) const FIRST_REVISION: u32 = 1;

/// Whatever falls this many pixels below the lowest object has left the world, and stops.
const KILL_PLANE_DEPTH: f64 = 10_000.0;
/// So has what floats this far above the highest.
const FLOATING_HEIGHT: f64 = 3_000.0;

/// Ticks that an impact is remembered for, to be drawn.
pub(crate) const IMPACT_MARK_TICKS: u32 = 14;

#[derive(Clone, Copy)]
pub(crate) struct ImpactMark {
    pub tick: u32,
    pub point: Vec2,
}

/// Whether a saved scene says when its edits were made.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Timing {
    /// An action that an edit set going gets `at`.
    Kept,
    Dropped,
}

/// A scene being played. Cloning one makes a checkpoint that continues exactly as the original does.
///
/// ```
/// use stickstage::{Run, Scene};
///
/// let (scene, _) = Scene::load("scenes/greeting.scene")?;
/// let mut run = Run::start(&scene);
/// while run.tick() < 60 {
///     run.advance();
/// }
/// run.pause();
/// run.edit(r#"{"op": "clear", "actor": "sam"}"#)?;
/// run.resume();
/// run.advance();
/// assert_eq!(run.timestamp(), "00:01.01");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Run {
    scene: Scene,
    /// The scene's objects, and then whatever has been spawned.
    entities: Arc<ByEntity<Object>>,
    tick: u32,
    paused: bool,
    pub(super) world: World,
    pub(super) props: Props,
    /// In the order of their objects.
    actors: Vec<Actor>,
    rules: Rulebook,
    contacts: Contacts,
    strikes: Strikes,
    milestones: Milestones,
    linkage: Linkage,
    emitters: Emitters,
    projectiles: Projectiles,
    /// What rules have asked of things, to be done in the next tick.
    effects: Vec<Effect>,
    pub(super) planner: Planner,
    recent_impacts: Vec<ImpactMark>,
    /// In a skit, where the beat that last began an action is.
    place: Option<Place>,
    /// Whatever leaves these has left the world.
    heights: RangeInclusive<f64>,
    edits: Vec<Arc<TimedEdit>>,
}

hash_fields!(Run { tick, world, props, actors, rules, contacts, strikes, milestones, linkage, emitters, projectiles, effects } except { scene, entities, paused, planner, recent_impacts, place, heights, edits });

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Run({:?} at {})", self.scene.name(), self.timestamp())
    }
}

impl Run {
    /// A run at time zero, playing.
    pub fn start(scene: &Scene) -> Self {
        let mut world = World::new(scene.objects());
        let objects = scene.objects().with_ids();
        let mut props = Props::new(scene, &mut world);
        world.add_fixed(scene.objects());
        let linkage = Linkage::new(scene, &mut props, &mut world);
        world.refresh();
        props.follow_shelves(&mut world);
        let mut actors: Vec<_> = objects
            .filter_map(|(index, object)| match &object.kind {
                ObjectKind::Stickman { figure, facing, queue, stance, .. } => {
                    let is_side_on = matches!(stance, Stance::Sitting | Stance::Lying);
                    let facing = if is_side_on { Facing::along(facing.sign()) } else { *facing };
                    let body = Body::new(&mut world, index, figure.clone(), object.position, facing);
                    Some(Actor::new(body, queue))
                }
                _ => None,
            })
            .collect();
        let mut contacts = Contacts::default();
        let log = Log { scene, entities: scene.objects(), tick: 0, events: Vec::new() };
        let mut around = Surroundings { world: &mut world, props: &mut props, contacts: &mut contacts, log };
        for actor in &mut actors {
            if let ObjectKind::Stickman { stance, seat, is_hidden, .. } = scene.objects()[actor.object()].kind
            {
                actor.set_hidden(is_hidden, around.world);
                actor.body.start_in(stance, seat, &mut around);
            }
        }
        for (holder, equip) in &scene.contents().holdings {
            // A prop that can't be held was reported when the scene was read.
            if let Some(index) = Actor::index_in(&actors, *holder)
                && let Ok(held) = plan_hold(equip, &around)
            {
                actors[index].body.start_holding(held, &mut around);
            }
        }
        props.follow_mounts(&mut world);
        world.refresh();

        world.touching(|a, b| contacts.keep(a, b, 0));
        for actor in &actors {
            if let Some(ground) = actor.body.ground() {
                contacts.keep(actor.object(), ground, 0);
            }
        }
        let highest_y = scene.objects().iter().map(|object| object.position.y).fold(0.0, f64::min);
        let heights = highest_y - FLOATING_HEIGHT..=scene.lowest_y() + KILL_PLANE_DEPTH;
        let rules = Rulebook::new(&scene.contents().rules);
        Self {
            scene: scene.clone(),
            entities: scene.contents().objects.clone(),
            tick: 0,
            paused: false,
            world,
            props,
            actors,
            rules,
            contacts,
            strikes: Strikes::default(),
            milestones: Milestones::default(),
            linkage,
            emitters: Emitters::default(),
            projectiles: Projectiles::default(),
            effects: Vec::new(),
            planner: Planner::default(),
            recent_impacts: Vec::new(),
            place: None,
            heights,
            edits: Vec::new(),
        }
    }

    /// Stops [`Run::advance`], and allows edits.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Lets [`Run::advance`] play on.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Goes back to time zero, paused. Edits to queues and rules are kept, as part of the scene.
    pub fn reset(&mut self) {
        let edited = Scene::read(&self.authored(Timing::Dropped), self.scene.contents().assets.clone()).value;
        *self = Self { paused: true, ..Self::start(edited.as_ref().unwrap_or(&self.scene)) };
    }

    /// Plays one tick unless it is paused, and returns what happened.
    pub fn advance(&mut self) -> Vec<Event> {
        if self.paused { Vec::new() } else { self.step() }
    }

    /// Plays one tick, paused or not, and returns what happened. Time stops at one hour.
    pub fn step(&mut self) -> Vec<Event> {
        if self.is_out_of_time() {
            return Vec::new();
        }
        self.tick += 1;
        if self.is_overcrowded() {
            return Vec::new();
        }
        let events = self.change_things();
        let has_motors = self.has_motors();
        let Self {
            scene, entities, world, props, contacts, strikes, actors, planner, linkage, emitters, ..
        } = self;
        let tick = self.tick;
        let kill_plane_y = *self.heights.end();
        let mut around = Surroundings { world, props, contacts, log: Log { scene, entities, tick, events } };

        let speaking = actors.iter().filter(|actor| actor.speech().is_some_and(|speech| !speech.is_silent()));
        let speakers = Speakers::new(speaking.map(|actor| actor.body.place_of(Part::Head)));
        for index in 0..actors.len() {
            let (before, rest) = actors.split_at_mut(index);
            let (actor, after) = rest.split_first_mut().expect("the index is in range");
            actor.act(
                &mut OtherActors { before, after, speakers: &speakers },
                planner,
                strikes,
                emitters,
                has_motors,
                &mut around,
            );
        }
        linkage.note_velocities(around.props, around.world);
        let rushing = if actors.is_empty() { BTreeMap::new() } else { around.world.rushing() };
        around.world.step(|a, b| around.contacts.touch(a, b, tick));
        linkage.break_strained(around.props, around.world, &mut around.log);

        let body_of = |object| Actor::index_in(actors, object).map(|index| &actors[index].body);
        around.props.conclude(
            &self.heights,
            |object| body_of(object).map(Body::bounds),
            around.world,
            &mut around.log,
        );
        let aftermath = strikes.follow(shown_bodies(actors), &mut around);
        for stop in aftermath.stops {
            if let Some(index) = Actor::index_in(actors, stop.striker) {
                actors[index].body.cut_short(stop.share, &mut around);
            }
        }
        let crashes = strikes.crashes(rushing, shown_bodies(actors), &mut around);
        for shove in aftermath.shoves.into_iter().chain(crashes) {
            if let Some(index) = Actor::index_in(actors, shove.object) {
                actors[index].take_blow(&shove);
            }
        }
        emitters.emit(shown_bodies(actors), &mut around);
        for actor in actors.iter_mut() {
            actor.conclude(kill_plane_y, &mut around);
        }
        around.contacts.report(&mut around.log);
        end_waits(actors, &self.milestones, &mut around.log);
        let demands = self.rules.fire(&mut around.log);
        self.effects = demands.effects;
        for (object, orders) in demands.orders {
            if let Some(index) = Actor::index_in(actors, object) {
                actors[index].orders.takeover.extend(orders.takeover);
                actors[index].orders.overlay = orders.overlay;
            }
        }
        let mut events = around.log.events;
        self.place_in_script(&mut events);
        self.milestones.note(&events);
        self.remember_impacts(&events);
        events
    }

    /// An event that is not about one of a skit's actions belongs to the beat that is playing.
    fn place_in_script(&mut self, events: &mut [Event]) {
        let Some(source) = &self.scene.contents().source else { return };
        for event in events {
            let own = event.action_id().and_then(|id| source.actions.get(id).copied());
            self.place = self.place.max(own);
            event.place = own.or(self.place).or_else(|| source.actions.values().min().copied());
        }
    }

    fn remember_impacts(&mut self, events: &[Event]) {
        let tick = self.tick;
        self.recent_impacts.retain(|mark| tick - mark.tick < IMPACT_MARK_TICKS);
        let impacts = events.iter().filter(|event| event.kind == EventKind::Impact);
        let contacts = impacts.filter_map(|impact| impact.contact.as_ref());
        self.recent_impacts.extend(contacts.map(|contact| ImpactMark { tick, point: contact.point }));
    }

    /// Ticks played, at 60 a second.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The time, as `00:04.25`.
    pub fn timestamp(&self) -> String {
        time::timestamp(self.tick)
    }

    /// Whether nothing more will happen: every queue is played out, every body is at rest, every projectile has
    /// gone, and no rule waits for a time.
    pub fn is_idle(&self) -> bool {
        let are_things_idle =
            self.emitters.is_idle() && self.projectiles.are_gone() && self.effects.is_empty();
        let are_figures_idle = self.actors.iter().all(Actor::is_idle);
        let is_waiting = self.rules.waits_after(self.tick);
        (are_things_idle && are_figures_idle && self.world.is_at_rest() && !is_waiting)
            || self.is_overcrowded()
    }

    /// Whether it is of a skit whose last beat is over. A ball that still rolls then is not waited for.
    pub(crate) fn is_played_out(&self) -> bool {
        let is_over = self.scene().contents().source.as_ref().is_some_and(|source| self.tick >= source.ticks);
        is_over && !self.actors.iter().any(Actor::has_work)
    }

    /// A fingerprint of the bodies, poses, clocks, queues, rules and contacts, as hex digits. Two
    /// runs of one scene, in one version of stickstage, that agree on it have the same future.
    pub fn state_hash(&self) -> String {
        StateHasher::default().add(self).hex()
    }

    /// How the object with this ID is placed now. The origin is a stickman's feet, a prop's origin,
    /// or the centre of anything else.
    pub fn transform_of(&self, id: &str) -> Option<Transform> {
        self.find(id).map(|entity| self.transform(entity))
    }

    /// Edits a queue or a rule of a paused run. `edit` is one object of an edit list, without `at`.
    pub fn edit(&mut self, edit: &str) -> Result<(), Refusal> {
        if !self.paused {
            return Err(Refusal("the run is playing; pause it first".into()));
        }
        let edit = self.scene.read_edit(edit, self.tick).map_err(Refusal)?;
        self.apply(&Arc::new(edit))
    }

    pub(crate) fn apply(&mut self, edit: &Arc<TimedEdit>) -> Result<(), Refusal> {
        match &edit.op {
            Op::Queue { actor, op } => {
                let index =
                    Actor::index_in(&self.actors, *actor).expect("an edit is read against this scene");
                self.actors[index].edit(op, self.tick, &mut self.world)?;
            }
            Op::AddRule(rule) => self.rules.add(rule)?,
            Op::ReplaceRule(name, rule) => self.rules.replace(name, rule)?,
            Op::RemoveRule(name) => self.rules.remove(name)?,
        }
        self.edits.push(edit.clone());
        Ok(())
    }

    /// Whether so much has come together in one place that it would run out of memory. Nothing moves from then on,
    /// and the run is idle.
    pub fn is_overcrowded(&self) -> bool {
        self.world.pair_count() > limits::OVERLAPS_IN_A_RUN
    }

    /// Whether a joint has a motor, or a rule may give it one.
    fn has_motors(&self) -> bool {
        self.linkage.began_with_motors() || self.rules.has_motor_rules()
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.tick == MAX_TICKS
    }

    #[cfg(test)]
    pub(super) fn shove(&mut self, id: &str, velocity: Vec2) {
        let index = Actor::index_in(&self.actors, self.scene.find(id).unwrap()).unwrap();
        self.actors[index].body.shove(velocity);
    }

    pub(crate) fn keep_awake(&mut self) {
        self.world.keep_awake();
    }

    /// Roughly how many bytes a copy takes.
    pub(crate) fn footprint(&self) -> usize {
        let queued: usize =
            self.actors.iter().map(|actor| size_of::<Actor>() + size_of_val(actor.queue.entries())).sum();
        self.world.footprint() + queued + self.props.footprint() + size_of_val(&self.edits[..])
    }

    /// The scene's text with the edited queues and rules. Transforms are the authored ones.
    pub(crate) fn authored(&self, timing: Timing) -> Document {
        let queue = |actor: &Actor| {
            let stickman = &self.entities[actor.object()];
            let source = |entry: &QueueEntry| match entry.cued_at {
                Some(tick) if timing == Timing::Kept && tick > entry.step.at.unwrap_or(0) => {
                    let mut action = self.scene.written(Some(stickman), &entry.step.source);
                    action["at"] = time::short_seconds(tick).into();
                    Element::new(action)
                }
                _ => entry.step.source.clone(),
            };
            (actor.object(), actor.queue.entries().iter().map(source).collect())
        };
        let rules: Vec<_> = self.rules().iter().map(|entry| entry.source.clone()).collect();
        self.scene.with_direction(self.actors.iter().map(queue), &rules)
    }
}

/// Ends each `wait_for` whose event has come. The end of one may be what another is waiting for, so this
/// repeats until there are no new events.
fn end_waits(actors: &mut [Actor], milestones: &Milestones, log: &mut Log<'_>) {
    for actor in actors.iter_mut() {
        let tick = log.tick;
        actor.end_wait_if(
            |trigger, _| milestones.has_passed(trigger) || trigger.at.is_some_and(|at| at <= tick),
            log,
        );
    }
    let mut first_new = 0;
    while first_new < log.events.len() {
        let end = log.events.len();
        for actor in actors.iter_mut() {
            actor.end_wait_if(
                |trigger, events| events[first_new..].iter().any(|event| event.matches(trigger)),
                log,
            );
        }
        first_new = end;
    }
}

fn shown_bodies(actors: &[Actor]) -> impl Iterator<Item = &Body> {
    actors.iter().filter(|actor| !actor.is_hidden()).map(|actor| &actor.body)
}
