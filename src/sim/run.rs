//! One run of a scene.

use std::fmt;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::actor::Body;
use super::contacts::Contacts;
use super::event::Log;
use super::props::Props;
use super::queue::Entry;
use super::rulebook::Rulebook;
use super::world::World;
use super::{Actor, Event, Refusal, Status, effects};
use crate::document::{Diagnostic, Document};
use crate::geometry::{Rect, Transform, Vec2, vec2};
use crate::scene::edits::{Op, TimedEdit};
use crate::scene::time::{self, MAX_TICKS};
use crate::scene::{Kind, RuleEntry, Scene};

/// Whatever falls this many pixels below the lowest object has left the world, and stops.
const ABYSS_DEPTH: f64 = 10_000.0;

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
    tick: u32,
    paused: bool,
    pub(super) world: World,
    props: Props,
    /// In the order of their objects.
    actors: Vec<Actor>,
    rules: Rulebook,
    contacts: Contacts,
    abyss_y: f64,
    edits: Vec<Arc<TimedEdit>>,
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Run({:?} at {})", self.scene.name(), self.timestamp())
    }
}

impl Run {
    /// A run at time zero, playing.
    pub fn start(scene: &Scene) -> Self {
        let mut world = World::new();
        world.add_fixed(scene.objects());
        let objects = scene.objects().iter().enumerate();
        let mut props = Props::new(scene, &mut world);
        world.refresh();
        let mut actors: Vec<_> = objects
            .filter_map(|(index, object)| match &object.kind {
                Kind::Stickman { figure, facing, queue } => {
                    Some(Actor::new(&mut world, index, figure.clone(), object.position, *facing, queue))
                }
                _ => None,
            })
            .collect();
        for (holder, equip) in &scene.contents().holdings {
            if let Some(index) = Actor::among(&actors, *holder) {
                actors[index].start_holding(
                    equip,
                    &mut world,
                    &mut props,
                    &mut Log { scene, tick: 0, events: Vec::new() },
                );
            }
        }
        props.follow_mounts(&mut world);
        world.refresh();

        let mut contacts = Contacts::default();
        world.touching(|a, b| contacts.keep(a, b, 0));
        actors
            .iter()
            .filter_map(|actor| Some((actor.object, actor.ground()?)))
            .for_each(|(a, b)| contacts.keep(a, b, 0));
        let abyss_y = scene.lowest_y() + ABYSS_DEPTH;
        let rules = Rulebook::new(&scene.contents().rules);
        Self {
            scene: scene.clone(),
            tick: 0,
            paused: false,
            world,
            props,
            actors,
            rules,
            contacts,
            abyss_y,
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
        let edited = Scene::read(&self.authored(), self.scene.contents().assets.clone()).value;
        *self = Self { paused: true, ..Self::start(edited.as_ref().unwrap_or(&self.scene)) };
    }

    /// Plays one tick unless it is paused, and returns what happened.
    pub fn advance(&mut self) -> Vec<Event> {
        if self.paused { Vec::new() } else { self.step() }
    }

    /// Plays one tick, paused or not, and returns what happened. Time stops at one hour.
    pub fn step(&mut self) -> Vec<Event> {
        if self.tick == MAX_TICKS {
            return Vec::new();
        }
        self.tick += 1;
        let Self { world, props, contacts, actors, tick, .. } = self;
        let mut log = Log { scene: &self.scene, tick: *tick, events: Vec::new() };

        let turns: Vec<_> =
            actors.iter_mut().map(|actor| actor.act(world, props, contacts, &mut log)).collect();
        let jointed = actors
            .iter()
            .any(|actor| matches!(&actor.body, Body::Ragdoll(ragdoll) if ragdoll.is_awake(world)));
        let walkers: Vec<_> = actors.iter().filter_map(Actor::destination).collect();
        world.step(jointed, &walkers, |a, b| contacts.touch(a, b, *tick));

        let figure_bounds = |object| Actor::among(actors, object).map(|index| actors[index].bounds());
        props.conclude(self.abyss_y, figure_bounds, world, &mut log);
        effects::impacts(actors, props, world, contacts, &mut log);
        actors
            .iter_mut()
            .zip(turns)
            .for_each(|(actor, had_turn)| actor.conclude(had_turn, self.abyss_y, world, props, &mut log));
        contacts.report(&mut log);
        for (object, orders) in self.rules.fire(&mut log) {
            if let Some(index) = Actor::among(actors, object) {
                actors[index].orders = orders;
            }
        }
        log.events
    }

    /// Ticks played, at 60 a second.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The time, as `00:04.25`.
    pub fn timestamp(&self) -> String {
        time::timestamp(self.tick)
    }

    /// Whether nothing more will happen: every queue is played out and every body is at rest.
    pub fn is_idle(&self) -> bool {
        self.actors.iter().all(Actor::is_idle) && self.world.is_at_rest()
    }

    /// A fingerprint of the bodies, poses, clocks, queues, rules and contacts, as hex digits. Two
    /// runs of one scene, in one version of stickstage, that agree on it have the same future.
    pub fn state_hash(&self) -> String {
        let mut hasher = Xxh3Default::new();
        self.world.hash_into(&mut hasher);
        serde_json::to_writer(
            &mut hasher,
            &(self.tick, &self.actors, &self.rules, &self.contacts, &self.props),
        )
        .expect("the state is plain data");

        format!("{:016x}", hasher.digest())
    }

    /// How the object with this ID is placed now. The origin is a stickman's feet, a prop's origin,
    /// or the centre of anything else.
    pub fn transform_of(&self, id: &str) -> Option<Transform> {
        self.scene.find(id).map(|index| self.transform(index))
    }

    /// Edits a queue or a rule of a paused run. `edit` is one object of an edit list, without `at`.
    pub fn edit(&mut self, edit: &str) -> Result<(), Refusal> {
        if !self.paused {
            return Err(Refusal("the run is playing; pause it first".into()));
        }
        let reading =
            Document::new(edit).read(|root, findings| self.scene.read_edit(root, self.tick, findings));
        let Some(edit) = reading.value.flatten() else {
            let reasons: Vec<_> = reading.diagnostics.iter().map(Diagnostic::message).collect();
            return Err(Refusal(if reasons.is_empty() {
                "it names an object that is skipped".into()
            } else {
                reasons.join("; ")
            }));
        };
        self.apply(&Arc::new(edit))
    }

    pub(super) fn apply(&mut self, edit: &Arc<TimedEdit>) -> Result<(), Refusal> {
        match &edit.op {
            Op::Queue { actor, op } => {
                let index = Actor::among(&self.actors, *actor).expect("an edit is read against this scene");
                self.actors[index].edit(op, &mut self.world)?;
            }
            Op::AddRule(rule) => self.rules.edit(None, Some(rule))?,
            Op::ReplaceRule(id, rule) => self.rules.edit(Some(id), Some(rule))?,
            Op::RemoveRule(id) => self.rules.edit(Some(id), None)?,
        }
        self.edits.push(edit.clone());
        Ok(())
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

    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The edits that have been made, in order.
    pub(crate) fn edits(&self) -> &[Arc<TimedEdit>] {
        &self.edits
    }

    pub(crate) fn rules(&self) -> &[RuleEntry] {
        self.rules.entries()
    }

    pub(crate) fn actors(&self) -> &[Actor] {
        &self.actors
    }

    pub(crate) fn actor(&self, object: usize) -> Option<&Actor> {
        Actor::among(&self.actors, object).map(|index| &self.actors[index])
    }

    /// An entry's status as users see it: before the first tick, nothing has started.
    pub(crate) fn status(&self, entry: &Entry) -> Status {
        if self.tick == 0 { Status::NotStarted } else { entry.status }
    }

    /// Where an object is now, with its authored scale.
    pub(crate) fn transform(&self, index: usize) -> Transform {
        let object = &self.scene.objects()[index];
        match (self.props.get(index), self.actor(index)) {
            (Some(state), _) if self.tick > 0 || state.carried.is_some() => {
                self.props.transform(index, &self.world)
            }
            (_, Some(actor)) => Transform::new(actor.feet(), actor.lean_deg(), Vec2::ONE),
            _ => object.transform(),
        }
    }

    pub(crate) fn bounds(&self, index: usize) -> Rect {
        let outline =
            || Rect::around(self.scene.objects()[index].placed(&self.transform(index))).unwrap_or_default();
        self.actor(index).map_or_else(outline, Actor::bounds)
    }

    pub(crate) fn is_terrain(&self, point: Vec2) -> bool {
        self.world.is_terrain(point)
    }

    /// The terrain under a figure that is off its feet, if there is any.
    pub(crate) fn ground_below(&self, actor: &Actor) -> Option<Vec2> {
        if !actor.is_airborne() && actor.posture() == super::Posture::Animated {
            return None;
        }
        let from = actor.pose.hip;
        self.world
            .below(from, self.abyss_y - from.y, |hit| hit.prop.is_none())
            .map(|hit| from + vec2(0.0, hit.distance))
    }

    /// The scene's text with the edited queues and rules. Transforms are the authored ones.
    pub(crate) fn authored(&self) -> Document {
        let sources = |actor: &Actor| {
            (actor.object, actor.queue.entries().iter().map(|entry| entry.step.source.clone()).collect())
        };
        let rules: Vec<_> = self.rules().iter().map(|entry| entry.source.clone()).collect();
        self.scene.with_direction(self.actors.iter().map(sources), &rules)
    }
}
