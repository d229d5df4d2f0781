//! What every movement has to keep to: planted feet don't slide, and no joint pops.

use std::collections::VecDeque;

use fastrand::Rng;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::levels::{FIGURES, Level, go_to};
use super::*;
use crate::base::words::Keyword;
use crate::model::clip::BundledClip;
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Pose};

/// In leg lengths: how far a joint moves in a tick at most, seen from the hip, and how much its
/// velocity changes. A foot that stops dead at the end of a running stride is the quickest that is meant.
const FASTEST_JOINT: f64 = 0.45;
const SHARPEST_CHANGE: f64 = 0.4;
/// In leg lengths: how far a foot that is on the ground moves across in a tick at most.
const SLIDE: f64 = 0.012;

/// Pixels. Every figure walks at one speed, so a smaller one moves as fast as one with this leg.
const SHORTEST_LEG: f64 = 100.0;

/// Watches the figure `a`, tick by tick.
#[derive(Default)]
pub(super) struct Watch {
    /// The last three, with whether each foot is on the ground.
    poses: VecDeque<(Pose, [bool; 2])>,
    pub faults: Vec<String>,
}

impl Watch {
    pub fn observe(&mut self, run: &Run) {
        let body = &run.a().body;
        if body.posture() != Posture::Animated || body.has_fallen_out() {
            return self.poses.clear();
        }
        let figure = &body.figure;
        let pose = *body.pose();
        let is_planted = |side| {
            let sole = pose.end(figure, Bone::Shin(side)) + vec2(0.0, figure.line_width / 2.0);
            let ground = run.world.below(sole - vec2(0.0, 2.0), 2.05, |hit| hit.body.is_none());
            ground.is_some_and(|hit| hit.distance > 1.95)
        };
        self.poses.push_front((pose, [Hand::Left, Hand::Right].map(is_planted)));
        self.poses.truncate(3);
        let [(now, planted), (before, was_planted), (earlier, had_landed)] = *self.poses.make_contiguous()
        else {
            return;
        };
        let mut note = |what: &str, bone: Bone, pixels: f64, most: f64| {
            if pixels / figure.leg().max(SHORTEST_LEG) > most {
                self.faults.push(format!(
                    "tick {}: {bone:?} {what} {:.3}",
                    run.tick(),
                    pixels / figure.leg()
                ));
            }
        };
        let swings = run.a().queue.entries().iter().any(|entry| {
            entry.status == Status::Active && ["swing", "throw"].contains(&entry.step.action.type_name())
        });
        for bone in Bone::ALL {
            let [now_at, before_at, earlier_at] = [now, before, earlier].map(|pose| pose.end(figure, bone));
            let step = now_at - before_at;
            let last_step = before_at - earlier_at;
            let allowance = if swings { 1.5 } else { 1.0 };
            note("moves", bone, (step - (now.hip - before.hip)).length(), FASTEST_JOINT * allowance);
            note("jerks", bone, (step - last_step).length(), SHARPEST_CHANGE);
            if let Bone::Shin(side) = bone
                && planted[side as usize]
                && was_planted[side as usize]
                && had_landed[side as usize]
            {
                note("slides", bone, step.x.abs(), SLIDE);
            }
        }
    }

    /// Plays a run until it rests, and returns its events.
    pub fn play_out(&mut self, run: &mut Run) -> Vec<Event> {
        let mut events = Vec::new();
        while run.tick() == 0 || !run.is_idle() {
            if run.tick() == 6000 {
                self.faults.insert(0, format!("it never comes to rest: {}", run.statuses()));
                break;
            }
            events.extend(run.step());
            self.observe(run);
        }
        events
    }
}

/// The faults of each seed that has any, on all cores.
fn faults_of(seeds: std::ops::Range<u64>, check: impl Fn(u64) -> Vec<String> + Sync) -> Vec<String> {
    let describe = |seed| {
        let faults = check(seed);
        faults.first().map(|first| format!("seed {seed}: {first} ({} in all)", faults.len()))
    };
    seeds.into_par_iter().filter_map(describe).collect()
}

#[test]
fn seeded_levels_are_crossed_both_ways_without_a_slide_or_a_pop() {
    let faults = faults_of(seeds(500), |seed| {
        let mut level = Level::new(seed);
        let end = level.platforms[level.platforms.len() - 1];
        let pace = ["walk", "run"][seed as usize % 2];
        let there_and_back = [go_to(end, pace), go_to(Vec2::ZERO, "run")];
        level.objects.push(level.figure("a", &there_and_back[..if seed % 4 < 2 { 1 } else { 2 }]));
        let mut run = start(&level.objects, &[]);
        let mut watch = Watch::default();
        let events = watch.play_out(&mut run);
        let goal = if seed % 4 < 2 { end } else { Vec2::ZERO };
        if !ticks_of(&events, "blocked").is_empty() || run.a().body.feet().distance(goal) > 0.5 {
            return vec![format!(
                "it ends at {:?}, not {goal:?} {:?}",
                run.a().body.feet(),
                ticks_of(&events, "blocked")
            )];
        }
        watch.faults
    });
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_figure_that_only_walks_waits_and_speaks_neither_slides_nor_pops() {
    let faults = faults_of(seeds(120), |seed| {
        let mut rng = Rng::with_seed(seed);
        let step = |_| match rng.usize(..5) {
            0 => wait(rng.f64() * 0.3),
            1 => say("Hm", rng.f64() * 0.3 + 0.05),
            _ => walk((rng.f64() * 600.0 - 300.0).round()),
        };
        let mut a = figure("a", 0.0, 0.0, &Vec::from_iter((0..6).map(step)));
        a["asset_id"] = json!(FIGURES[seed as usize % 3].0);
        let mut watch = Watch::default();
        watch.play_out(&mut start(&[floor(), a], &[]));
        watch.faults
    });
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n"));
}

/// Any action that moves the figure `a` among the platforms, the figure `b` and the prop `pan`.
pub(super) fn any_action(rng: &mut Rng, level: &Level) -> Value {
    let place = level.platforms[rng.usize(..level.platforms.len().min(3))];
    let pace = ["walk", "run"][rng.usize(..2)];
    let facing = ["left", "right", "forward"][rng.usize(..3)];
    match rng.usize(..12) {
        0..=2 => go_to(place, pace),
        3 => json!({"type": "go_to", "object_id": "b", "pace": pace}),
        4 => plain("jump"),
        5 => json!({"type": "face", "facing": facing}),
        6 | 7 => json!({"type": "play", "clip": BundledClip::ALL[rng.usize(..BundledClip::ALL.len())]}),
        8 => json!({"type": "play", "clip": (["punch", "kick", "point"][rng.usize(..3)]), "object_id": "b"}),
        9 => json!({"type": "give", "to_id": "b"}),
        10 => json!({"type": "swing", "object_id": "b", "strength": 0}),
        _ => json!({"type": "wait_for", "event": {"type": "landed", "source_id": "b"}, "timeout": 0.2}),
    }
}

/// A level with `a`, who holds `pan` and has a queue of any actions, and `b` on the second platform.
pub(super) fn busy_scene(rng: &mut Rng, seed: u64) -> (Level, Vec<Value>) {
    let level = Level::new(seed);
    let queue: Vec<_> = (0..6).map(|_| any_action(rng, &level)).collect();
    let mut a = level.figure("a", &queue);
    let mut b = level.figure("b", &[]);
    a["holding"] = json!({"prop_id": "pan"});
    b["position"] = level.platforms[1].to_json();
    let pan =
        json!({"id": "pan", "type": "prop", "asset_id": "props/frying_pan.prop", "position": at(0.0, 0.0)});
    let objects = [&[a, b, pan], &level.objects[..]].concat();
    (level, objects)
}

#[test]
fn actions_that_are_replaced_at_any_tick_neither_slide_nor_pop_nor_fall() {
    let faults = faults_of(seeds(60), |seed| {
        let mut rng = Rng::with_seed(seed);
        let (level, objects) = busy_scene(&mut rng, seed);
        let mut run = start(&objects, &[]);
        let mut watch = Watch::default();
        for _ in 0..8 {
            for _ in 0..rng.u32(1..150) {
                run.step();
                watch.observe(&run);
            }
            if let Some(index) = run.a().queue.active() {
                let edit = json!({"op": "replace", "index": index, "action": any_action(&mut rng, &level)});
                run.direct(edit).unwrap();
            }
        }
        watch.play_out(&mut run);
        if run.a().body.has_fallen_out() { vec!["it falls out".into()] } else { watch.faults }
    });
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn every_clip_is_smooth_on_every_figure_in_every_facing() {
    for (asset, ..) in &FIGURES[..3] {
        for facing in ["left", "right", "forward"] {
            let queue: Vec<_> = BundledClip::ALL
                .iter()
                .flat_map(|clip| {
                    [json!({"type": "face", "facing": facing}), json!({"type": "play", "clip": clip})]
                })
                .collect();
            let mut a = figure("a", 0.0, 0.0, &queue);
            a["asset_id"] = json!(asset);
            let mut run = start(&[floor(), a], &[]);
            let mut watch = Watch::default();
            watch.play_out(&mut run);
            assert_eq!(watch.faults, [""; 0], "{asset} facing {facing}");
            assert_eq!(run.a().body.feet(), Vec2::ZERO);
        }
    }
}
