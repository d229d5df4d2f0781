//! One run of a scene.

mod growing;
mod queries;
mod resting;
mod start;
mod step;
mod things;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::actor::Actor;
use super::contacts::Contacts;
use super::emitters::{Emitters, Projectiles};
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
use crate::model::scene::edits::{Op, TimedEdit};
use crate::model::scene::source::Place;
use crate::model::scene::time::{self, MAX_TICKS};
use crate::model::scene::{ByEntity, Effect, Object, Scene};

/// Rises with each release in which a run's hashes or physics change. Takes, traces and baselines record it.
pub(crate) const REVISION: u32 = 4;
/// That of a take, a trace or a baseline that records none.
pub(crate) const FIRST_REVISION: u32 = 1;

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

    /// Whether the scene has more in store that is sure to come: an action in a queue, or a rule's time.
    pub(crate) fn has_more_planned(&self) -> bool {
        self.actors.iter().any(Actor::is_following_its_queue) || self.rules.waits_after(self.tick)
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

    /// Whether its physics takes the most substeps, which makes a tick several times as slow.
    pub(crate) fn is_strained(&self) -> bool {
        self.world.is_strained()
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
