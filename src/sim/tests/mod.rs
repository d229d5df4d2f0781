//! Whole runs of small scenes.

mod acting;
mod collisions;
mod determinism;
mod directing;
mod emitters;
mod errands;
mod faces;
mod fights;
mod generated;
mod generator;
mod held_props;
mod invariants;
mod jointed_props;
mod joints;
mod levels;
mod mechanisms;
mod named_actions;
mod natural_motion;
mod props_and_effects;
mod putting;
mod ragdolls;
mod routes;
mod rules;
mod smoothness;
mod stances;
mod walking;

use serde_json::{Value, json};

use super::{Actor, Event, Player, Run, Status, Until, take};
use crate::base::geometry::{Vec2, vec2};
use crate::json::Document;
use crate::model::scene::{Assets, JointKind, Posture, Scene};
use crate::sources::Roots;

/// The range in `STICKSTAGE_SEEDS`, or else the first `count`.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("STICKSTAGE_SEEDS") else { return 0..count };
    let (first, end) = range.split_once("..").expect("seeds are given as 0..5000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Figures of every sort of build: the built-in one, a short one, a tall one, a giant, and one with tiny arms.
const BUILDS: [&str; 5] = [
    "",
    "scenes/cast/sprout.stk",
    "scenes/cast/beanpole.stk",
    "tests/fixtures/acting/cast/giant.stk",
    "tests/fixtures/acting/cast/trex.stk",
];

/// Checks each seed on all cores, and fails with the first fault of each.
#[track_caller]
fn assert_faultless(seeds: std::ops::Range<u64>, check: impl Fn(u64) -> Result<(), String> + Sync) {
    use rayon::prelude::*;
    let fault = |seed| check(seed).err().map(|fault| format!("seed {seed}: {fault}"));
    let faults: Vec<_> = seeds.into_par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n"));
}

/// Saves a run's scene in the folder that `STICKSTAGE_KEEP` names, if it is set.
fn keep(run: &Run, name: &str) {
    if let Some(folder) = std::env::var_os("STICKSTAGE_KEEP") {
        let path = std::path::Path::new(&folder).join(format!("{name}.scene"));
        run.scene().contents().document.save(&path).unwrap();
    }
}

fn at(x: f64, y: f64) -> Value {
    json!({"x": x, "y": y})
}

fn terrain(id: &str, template: &str, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> Value {
    json!({"id": id, "type": "terrain", "template": template, "position": at(x, y), "scale": at(width, height)})
}

/// From x = -2400 to 2400, with its top at y = 0.
fn floor() -> Value {
    terrain("floor", "ground", [0.0, 30.0], [20.0, 1.0])
}

fn prop(id: &str, asset: &str, material: &str, x: f64, y: f64) -> Value {
    json!({"id": id, "type": "prop", "asset_id": asset, "material_preset": material, "position": at(x, y)})
}

fn kit(id: &str, name: &str, x: f64) -> Value {
    json!({"id": id, "type": "prop", "asset_id": format!("kit://{name}"), "position": {"x": x}, "on": "floor"})
}

/// A figure that starts with a prop of the kit in its hand, and that prop. Without a name, only the figure.
fn armed(mut figure: Value, id: &str, name: &str) -> Vec<Value> {
    if name.is_empty() {
        return vec![figure];
    }
    figure["holding"] = json!({"prop_id": id});
    vec![
        figure,
        json!({"id": id, "type": "prop", "asset_id": format!("kit://{name}"), "position": at(0.0, 0.0)}),
    ]
}

fn of_build(build: &str, mut figure: Value) -> Value {
    figure["asset_id"] = json!(build);
    figure
}

fn between(rng: &mut fastrand::Rng, min: f64, max: f64) -> f64 {
    (min + rng.f64() * (max - min)).round()
}

fn reasons_of(events: &[Event]) -> Vec<&'static str> {
    events.iter().filter_map(Event::reason).collect()
}

fn area(id: &str, x: f64) -> Value {
    json!({"id": id, "type": "area", "position": at(x, -100.0), "size": at(50.0, 200.0)})
}

fn figure(id: &str, x: f64, y: f64, queue: &[Value]) -> Value {
    json!({"id": id, "type": "stickman", "position": at(x, y), "facing": "right", "action_queue": queue})
}

fn walk(x: f64) -> Value {
    json!({"type": "walk_to", "target": at(x, 0.0)})
}

fn wait(seconds: f64) -> Value {
    json!({"type": "wait", "duration": seconds})
}

fn say(text: &str, seconds: f64) -> Value {
    json!({"type": "speak", "text": text, "duration": seconds})
}

fn play(clip: &str) -> Value {
    json!({"type": "play", "clip": clip})
}

fn plain(kind: &str) -> Value {
    json!({"type": kind})
}

/// A rule whose actions are all for the figure `a`.
fn rule(id: &str, trigger: Value, actions: &[Value]) -> Value {
    let for_a = |action: &Value| {
        let mut params = action.clone();
        json!({"type": params.as_object_mut().unwrap().remove("type"), "target_id": "a", "params": params})
    };
    json!({"id": id, "trigger": trigger, "actions": actions.iter().map(for_a).collect::<Value>()})
}

/// An end of a joint, at a prop's origin.
fn on(id: &str) -> Value {
    json!({"object_id": id})
}

/// An end of a joint, at a fixed place.
fn pinned(x: f64, y: f64) -> Value {
    json!({"position": at(x, y)})
}

fn joint(id: &str, kind: &str, a: Value, b: Value) -> Value {
    json!({"id": id, "type": kind, "a": a, "b": b})
}

/// With more keys.
fn with(mut object: Value, keys: Value) -> Value {
    object.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    object
}

/// A rule that does one thing at a time in seconds.
fn timed(seconds: f64, kind: &str, target: &str, params: Value) -> Value {
    let action = json!({"type": kind, "target_id": target, "params": params});
    json!({"id": format!("{kind} {target} {seconds}"), "trigger": {"type": "time", "at": seconds}, "actions": [action]})
}

/// A run, and the rules that its scene breaks. Paths start at the repository.
fn start_with_findings(objects: &[Value], rules: &[Value]) -> (Run, Vec<&'static str>) {
    start_jointed_with_findings(objects, &[], rules)
}

fn start_jointed_with_findings(
    objects: &[Value],
    joints: &[Value],
    rules: &[Value],
) -> (Run, Vec<&'static str>) {
    let text =
        format!("{:#}", json!({"version": "1.0", "objects": objects, "joints": joints, "rules": rules}));
    let reading =
        Scene::read(&Document::new(text), Assets::beside(Roots::on_disk().locator("a.scene".as_ref())));
    (Run::start(&reading.value.unwrap()), reading.diagnostics.iter().map(|found| found.rule()).collect())
}

#[track_caller]
fn start(objects: &[Value], rules: &[Value]) -> Run {
    start_jointed(objects, &[], rules)
}

#[track_caller]
fn start_jointed(objects: &[Value], joints: &[Value], rules: &[Value]) -> Run {
    let (run, findings) = start_jointed_with_findings(objects, joints, rules);
    assert_eq!(findings, [""; 0]);
    run
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

fn through_a_take(run: Run) -> Run {
    let (mut take, diagnostics) =
        take::of(&Player::from(run)).read(take::read).usable("a.take".as_ref()).unwrap();
    assert_eq!(diagnostics, []);
    take.player.play(Until::Tick(take.tick), |moment| assert!(moment.notices.is_empty()));
    take.player.run
}

/// A run with the figure `a` at the origin, on the floor.
fn solo(queue: &[Value]) -> Run {
    start(&[floor(), figure("a", 0.0, 0.0, queue)], &[])
}

impl Run {
    fn play_to(&mut self, tick: u32) -> Vec<Event> {
        (self.tick()..tick).flat_map(|_| self.step()).collect()
    }

    #[track_caller]
    fn play_out(&mut self) -> Vec<Event> {
        let mut events = self.step();
        while !self.is_idle() {
            assert!(self.tick() < 1800, "it never comes to rest");
            events.extend(self.step());
        }
        events
    }

    fn place_of(&self, id: &str) -> Vec2 {
        self.transform_of(id).unwrap().origin
    }

    fn degrees_of(&self, id: &str) -> f64 {
        self.transform_of(id).unwrap().rotation_deg()
    }

    /// The most pixels by which any of the scene's joints is open.
    fn widest_joint_gap(&self) -> f64 {
        let gap = |(id, _)| self.scene().joint(id).gap(self.entities(), |prop| self.transform(prop));
        self.joints().map(gap).fold(0.0, f64::max)
    }

    fn a(&self) -> &Actor {
        &self.actors()[0]
    }

    fn body_of(&self, id: &str) -> &crate::sim::Body {
        &self.actor(self.find(id).unwrap()).unwrap().body
    }

    #[track_caller]
    fn play_to_event(&mut self, name: &str) -> Event {
        loop {
            assert!(self.tick() < 1500, "no {name} comes: {}", self.statuses());
            if let Some(event) = self.step().into_iter().find(|event| event.name() == name) {
                return event;
            }
        }
    }

    /// `a`'s queue, as `type:status` words.
    fn statuses(&self) -> String {
        let words = self
            .a()
            .queue
            .entries()
            .iter()
            .map(|entry| format!("{}:{}", entry.step.action.type_name(), self.status(entry)));
        words.collect::<Vec<_>>().join(" ")
    }

    /// Pauses and edits. A queue edit is for `a`.
    fn direct(&mut self, mut edit: Value) -> Result<(), String> {
        self.pause();
        edit["actor"] = json!("a");
        self.edit(&edit.to_string()).map_err(|refusal| refusal.to_string())
    }
}

fn ticks_of(events: &[Event], name: &str) -> Vec<u32> {
    events.iter().filter(|event| event.name() == name).map(Event::tick).collect()
}

/// The actions of the events of one type, as the timeline shows them.
fn actions_of(events: &[Event], name: &str) -> Vec<String> {
    events
        .iter()
        .filter(|event| event.name() == name)
        .map(|event| event.action.as_ref().unwrap().to_string())
        .collect()
}

/// The farthest that any joint of `a` moves in one of the next ticks.
fn largest_jump(run: &mut Run, ticks: u32) -> f64 {
    let joints = |run: &Run| {
        crate::model::rig::Bone::ALL.map(|bone| run.a().body.pose().end(&run.a().body.figure, bone))
    };
    let jump = |_| {
        let before = joints(run);
        run.step();
        before.iter().zip(joints(run)).map(|(old, new): (&Vec2, _)| old.distance(new)).fold(0.0, f64::max)
    };
    (0..ticks).map(jump).fold(0.0, f64::max)
}
