//! What must hold of any run, checked tick by tick.

use std::collections::{BTreeMap, VecDeque};

use super::*;
use crate::base::geometry::{distance_to_polygon, edges, mean, overlap_depth};
use crate::model::rig::Bone;
use crate::model::scene::{ByEntity, EntityId, ObjectRole};
use crate::sim::figure::FALLING_TICKS;
use crate::sim::physics::GRAVITY;

/// Pixels that a prop at rest may be sunk into terrain, and that a joint may open.
const SUNK: f64 = 4.0;
const JOINT_GAP: f64 = 4.0;
/// Pixels that the loose bodies, taken together, may be lifted by nothing.
const FREE_LIFT: f64 = 4.0;
/// Ticks after a figure has done work in which it may still brace for a fall, and overlaps that it left may still
/// push things apart.
const AFTERMATH: u32 = FALLING_TICKS + 4;
/// Ticks for which a hard contact may hold energy that it then gives back.
const REBOUND: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Invariant {
    OutsideTerrain,
    NeverThroughTerrain,
    NoFreeEnergy,
    JointsHold,
    ActionsEnd,
    ComesToRest,
    Repeatable,
}

pub(super) struct Watch {
    /// The first breach of each invariant.
    pub breaches: BTreeMap<Invariant, String>,
    terrain: Vec<Vec<Vec2>>,
    /// A point inside each loose prop and each figure, when that was last outside terrain.
    cores: ByEntity<Option<Vec2>>,
    /// Each figure's feet and posture, a tick ago.
    stances: Vec<(Vec2, Posture)>,
    recent_energies: VecDeque<f64>,
    least_energy: f64,
    last_work: u32,
    /// Actions that have started and not ended, by figure.
    running: BTreeMap<String, i32>,
}

impl Watch {
    pub fn new(run: &Run) -> Self {
        let pieces = run.entities().iter().filter(|object| object.role() == ObjectRole::Terrain);
        Self {
            breaches: BTreeMap::new(),
            terrain: pieces.map(|object| object.placed(&object.transform())).collect(),
            cores: cores(run),
            stances: stances(run),
            recent_energies: VecDeque::new(),
            least_energy: f64::MAX,
            last_work: 0,
            running: BTreeMap::new(),
        }
    }

    pub fn require(&mut self, holds: bool, invariant: Invariant, run: &Run, detail: impl FnOnce() -> String) {
        if !holds {
            self.breaches.entry(invariant).or_insert_with(|| format!("tick {}: {}", run.tick(), detail()));
        }
    }

    pub fn after_tick(&mut self, run: &Run, events: &[Event]) {
        self.check_paths(run);
        for actor in run.actors() {
            let gap = actor.body.joint_gap(&run.world);
            self.require(gap < JOINT_GAP, Invariant::JointsHold, run, || {
                format!("{:?} {gap:.1} px", actor.object())
            });
        }
        self.check_energy(run, events);
        for event in events {
            let running = self.running.entry(event.source_id().into()).or_default();
            match event.name() {
                "action_started" => *running += 1,
                "action_finished" | "action_interrupted" => *running -= 1,
                _ => {}
            }
            // One action, with one bubble and one clip over it.
            let is_balanced = (0..=3).contains(running);
            self.require(is_balanced, Invariant::ActionsEnd, run, || event.to_string());
        }
    }

    /// A hard blow may press something into terrain for a moment. It has to come out on the same side.
    fn check_paths(&mut self, run: &Run) {
        for (index, &core) in cores(run).with_ids() {
            if core.is_some_and(|core| self.deepest(&[core]) > 0.0) {
                continue;
            }
            if let Some((from, to)) = self.cores[index].zip(core) {
                let is_through = self.terrain.iter().any(|piece| is_inside_on_the_way(from, to, piece));
                let id = &run.entities()[index].id;
                self.require(!is_through, Invariant::NeverThroughTerrain, run, || {
                    format!("{id} {from:?} {to:?}")
                });
            }
            self.cores[index] = core;
        }
    }

    /// Energy may only rise while a figure is doing something that could raise it.
    fn check_energy(&mut self, run: &Run, events: &[Event]) {
        let stances = stances(run);
        let has_moved = |(now, before): (&(Vec2, Posture), &(Vec2, Posture))| {
            now.1 != before.1 || (now.1 != Posture::Ragdoll && now.0 != before.0)
        };
        let is_pushing =
            run.actors().iter().any(|actor| actor.body.posture() != Posture::Ragdoll && !actor.is_idle());
        let is_handling =
            events.iter().any(|event| ["equipped", "released", "impact"].contains(&event.name()));
        if is_pushing || is_handling || stances.iter().zip(&self.stances).any(has_moved) {
            self.last_work = run.tick();
        }
        self.stances = stances;
        let (energy, mass) = run.world.energy_and_mass();
        if self.last_work > 0 && run.tick() <= self.last_work + AFTERMATH {
            self.least_energy = f64::MAX;
        }
        let lift = (energy - self.least_energy) / (mass * GRAVITY).max(1e-9);
        self.require(lift < FREE_LIFT, Invariant::NoFreeEnergy, run, || {
            format!("enough to lift it all {lift:.1} px")
        });
        self.recent_energies.push_front(energy);
        self.recent_energies.truncate(REBOUND);
        let recent = self.recent_energies.iter().copied().fold(f64::MIN, f64::max);
        self.least_energy = self.least_energy.min(recent);
    }

    pub fn at_end(&mut self, run: &Run) {
        self.require(run.is_idle(), Invariant::ComesToRest, run, String::new);
        let open: Vec<_> =
            self.running.iter().filter(|(_, count)| **count != 0).map(|(id, _)| id.clone()).collect();
        self.require(open.is_empty(), Invariant::ActionsEnd, run, || format!("{open:?}"));
        for (index, object) in run.entities().with_ids() {
            let depth = match run.actor(index) {
                Some(Actor { body, .. }) if body.posture() == Posture::Ragdoll => {
                    self.deepest(&Bone::ALL.map(|bone| body.pose().end(&body.figure, bone)))
                }
                Some(Actor { body, .. }) => {
                    self.deepest(&[body.pose().hip, body.pose().end(&body.figure, Bone::Head)])
                }
                None if self.cores[index].is_some() => {
                    let outline = object.placed(&run.transform(index));
                    self.terrain.iter().map(|piece| overlap_depth(&outline, piece)).fold(0.0, f64::max)
                }
                None => 0.0,
            };
            self.require(depth < SUNK, Invariant::OutsideTerrain, run, || {
                format!("{} at {:?} by {depth:.1} px", object.id, run.bounds(index))
            });
        }
    }

    fn deepest(&self, points: &[Vec2]) -> f64 {
        let depths = points.iter().flat_map(|point| self.terrain.iter().map(|piece| depth(*point, piece)));
        depths.fold(0.0, f64::max)
    }
}

/// How far inside a convex outline a point is.
fn depth(point: Vec2, outline: &[Vec2]) -> f64 {
    if distance_to_polygon(point, outline) > 0.0 {
        return 0.0;
    }
    let to_side = |(from, to): (Vec2, Vec2)| (to - from).cross(point - from).abs() / from.distance(to);
    edges(outline).map(to_side).fold(f64::MAX, f64::min)
}

fn is_inside_on_the_way(from: Vec2, to: Vec2, outline: &[Vec2]) -> bool {
    let samples = (from.distance(to) / 2.0).ceil() as u32;
    from != to
        && (1..=samples)
            .any(|step| depth(from.lerp(to, f64::from(step) / f64::from(samples)), outline) > SUNK)
}

fn cores(run: &Run) -> ByEntity<Option<Vec2>> {
    let is_held =
        |prop| run.actors().iter().any(|actor| actor.body.held().is_some_and(|held| held.prop == prop));
    let core =
        |(index, object): (EntityId, &crate::model::scene::Object)| match (run.actor(index), object.role()) {
            (Some(Actor { body, .. }), _) if body.is_resting() => Some(body.pose().hip),
            (Some(Actor { body, .. }), _) => (body.posture() != Posture::Recovering).then(|| body.chest()),
            (_, ObjectRole::Prop) if !is_held(index) => Some(mean(&object.placed(&run.transform(index)))),
            _ => None,
        };
    run.entities().with_ids().map(core).collect()
}

fn stances(run: &Run) -> Vec<(Vec2, Posture)> {
    run.actors().iter().map(|actor| (actor.body.feet(), actor.body.posture())).collect()
}
