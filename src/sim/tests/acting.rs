//! Clips, blows, giving, facing, waiting for events, and life.

use fastrand::Rng;

use super::levels::{FIGURES, block};
use super::smoothness::busy_scene;
use super::*;
use crate::model::prop::Hand;
use crate::model::rig::Facing;

fn sample(id: &str, name: &str) -> Value {
    json!({"id": id, "type": "prop", "asset_id": format!("props/{name}.prop"), "position": at(0.0, 0.0)})
}

fn holding(mut figure: Value, prop: &str) -> Value {
    figure["holding"] = json!({"prop_id": prop});
    figure
}

fn cast_as(mut figure: Value, (asset, scale, _): (&str, f64, f64)) -> Value {
    figure["asset_id"] = json!(asset);
    figure["scale"] = at(scale, scale);
    figure
}

fn impacts(events: &[Event]) -> Vec<(&str, &str)> {
    let impacts = events.iter().filter(|event| event.name() == "impact");
    impacts.map(|event| (event.source_id(), event.target_id().unwrap())).collect()
}

#[test]
fn face_turns_one_way_or_to_an_object() {
    let face = |key: &str, value: &str| json!({"type": "face", key: value});
    let queue = [face("facing", "right"), face("object_id", "box"), face("facing", "forward")];
    let mut run =
        start(&[floor(), figure("a", 0.0, 0.0, &queue), prop("box", "crate", "wood", -300.0, -48.0)], &[]);
    assert_eq!(ticks_of(&run.play_to(15), "action_finished"), [1, 15]);
    assert_eq!(run.a().body.facing, Facing::Left);
    run.play_out();
    assert_eq!((run.a().body.facing, run.a().body.feet()), (Facing::Forward, Vec2::ZERO));
}

#[test]
fn a_clip_lasts_as_long_as_it_is_told_and_leaves_the_figure_as_it_was() {
    for (seconds, tick) in [(None, 114), (Some(5.0), 300), (Some(0.1), 6), (Some(0.0), 1)] {
        let mut run = solo(&[json!({"type": "play", "clip": "wave", "duration": seconds})]);
        let before = *run.a().body.pose();
        assert_eq!(ticks_of(&run.play_out(), "action_finished"), [tick]);
        assert!(
            run.a()
                .body
                .pose()
                .directions
                .iter()
                .zip(before.directions)
                .all(|(now, old)| now.distance(old) < 1e-9)
        );
    }
}

#[test]
fn a_held_prop_stays_in_the_hand_and_the_free_hand_waves() {
    let queue = ["wave", "cheer", "bow", "sit", "punch"].map(play);
    let mut run =
        start(&[floor(), holding(figure("a", 0.0, 0.0, &queue), "p"), sample("p", "frying_pan")], &[]);
    while !run.is_idle() {
        run.step();
        let body = &run.a().body;
        let held = run.a().body.held().unwrap();
        let grip = run.transform(held.prop).apply(run.props.anchors(held.prop)[held.grip].position);
        assert!(grip.distance(body.pose().wrist(&body.figure, held.hand)) < 1e-6);
        if run.tick() == 45 {
            assert!(
                body.pose().wrist(&body.figure, Hand::Left).y < body.shoulder().y
                    && grip.y > body.shoulder().y
            );
        }
    }
}

#[test]
fn point_aims_at_its_object() {
    let mut run = start(
        &[
            floor(),
            figure("a", 0.0, 0.0, &[json!({"type": "play", "clip": "point", "object_id": "zone"})]),
            area("zone", -300.0),
        ],
        &[],
    );
    run.play_to(65);
    let body = &run.a().body;
    let along = (body.pose().wrist(&body.figure, Hand::Right) - body.shoulder()).direction().unwrap();
    assert!(along.distance((vec2(-300.0, -100.0) - body.shoulder()).direction().unwrap()) < 0.03);
}

#[test]
fn blows_land_from_any_distance_for_any_figure_on_any_target() {
    let weapons = ["frying_pan", "hammer", "sword", "staff", "halberd", "briefcase", "lantern", "guitar"];
    for seed in seeds(90) {
        let mut rng = Rng::with_seed(seed);
        let x = (20.0 + rng.f64() * 700.0) * if rng.bool() { 1.0 } else { -1.0 };
        let (blow, source) = match rng.usize(..3) {
            0 => (json!({"type": "swing", "object_id": "b"}), "p"),
            kind => (json!({"type": "play", "clip": (["punch", "kick"][kind - 1]), "object_id": "b"}), "a"),
        };
        let clear_x = x + 130.0f64.copysign(x);
        let target = match rng.usize(..6) {
            0 => prop("b", "crate", "wood", clear_x, -48.0),
            1 => prop("b", "ball", "rubber", clear_x, -36.0),
            2 => figure("b", x, 0.0, &[walk(x * 2.5)]),
            _ => cast_as(figure("b", x, 0.0, &[]), FIGURES[rng.usize(..3)]),
        };
        let a = holding(cast_as(figure("a", 0.0, 0.0, &[blow]), FIGURES[rng.usize(..3)]), "p");
        let objects = [floor(), a, target, sample("p", weapons[rng.usize(..weapons.len())])];
        let events = start(&objects, &[]).play_out();
        assert_eq!(
            (impacts(&events), reasons_of(&events)),
            (vec![(source, "b")], vec![]),
            "seed {seed}: {}",
            json!(objects)
        );
    }
}

#[test]
fn only_full_strength_knocks_a_figure_down_and_its_queue_goes_on_afterwards() {
    for (strength, statuses) in
        [(0.9, "wait:completed walk_to:completed"), (1.0, "wait:interrupted walk_to:completed")]
    {
        let swing = json!({"type": "swing", "object_id": "a", "strength": strength});
        let b = holding(figure("b", -400.0, 0.0, &[swing]), "p");
        let mut run = start(
            &[floor(), figure("a", 0.0, 0.0, &[wait(3.0), walk(-100.0)]), b, sample("p", "hammer")],
            &[],
        );
        run.play_to(150);
        assert_eq!(run.a().body.posture() == Posture::Ragdoll, strength == 1.0);
        assert_eq!(run.a().body.feet().x > 200.0, strength == 1.0);
        run.play_out();
        assert_eq!((run.statuses(), run.a().body.feet().x), (statuses.into(), -100.0));
    }
}

#[test]
fn a_punch_without_an_object_hits_what_is_there() {
    for (x, hits) in [(140.0, vec![("a", "b")]), (300.0, vec![])] {
        let events =
            start(&[floor(), figure("a", 0.0, 0.0, &[play("punch")]), figure("b", x, 0.0, &[])], &[])
                .play_out();
        assert_eq!((impacts(&events), reasons_of(&events)), (hits, vec![]));
    }
}

#[test]
fn a_prop_changes_hands_without_a_jump() {
    let props = ["frying_pan", "sword", "briefcase", "staff", "shield"];
    for seed in seeds(40) {
        let mut rng = Rng::with_seed(seed);
        let give = json!({"type": "give", "to_id": "b"});
        let a = holding(cast_as(figure("a", 0.0, 0.0, &[give]), FIGURES[rng.usize(..3)]), "p");
        let x = (rng.f64() - 0.5) * 1200.0;
        let busy = [wait(9.0), walk(300.0), play("dance"), say("Hm", 4.0)];
        let mut b = cast_as(figure("b", x, 0.0, &busy[rng.usize(..4)..][..1]), FIGURES[rng.usize(..3)]);
        b["facing"] = json!(["left", "right", "forward"][rng.usize(..3)]);
        let mut objects = [a, b, sample("p", props[rng.usize(..props.len())]), floor()];
        if rng.bool() {
            objects.swap(0, 1);
        }
        let mut run = start(&objects, &[]);
        let mut events = Vec::new();
        let held = run.actor(run.scene().find("a").unwrap()).unwrap().body.held().unwrap();
        let grip =
            |run: &Run| run.transform(held.prop).apply(run.props.anchors(held.prop)[held.grip].position);
        while !run.is_idle() {
            let grip_before = grip(&run);
            let before = run.transform(held.prop);
            let hands = |actor: &Actor| {
                [Hand::Left, Hand::Right].map(|hand| actor.body.pose().wrist(&actor.body.figure, hand))
            };
            let receiver = run.actor(run.scene().find("b").unwrap()).unwrap();
            let hands_apart =
                hands(receiver).map(|wrist| wrist.distance(grip_before)).into_iter().fold(f64::MAX, f64::min);
            let happened = run.step();
            let is_handover = !ticks_of(&happened, "equipped").is_empty();
            assert!(grip(&run).distance(grip_before) < 45.0, "seed {seed}");
            assert!(!is_handover || hands_apart < 3.0, "seed {seed}: {hands_apart}");
            assert!(run.transform(held.prop).y_axis.distance(before.y_axis) < 0.45, "seed {seed}");
            events.extend(happened);
        }
        assert_eq!(ticks_of(&events, "released"), ticks_of(&events, "equipped"), "seed {seed}");
        let holders = run.actors().iter().filter(|actor| actor.body.held().is_some());
        assert_eq!(
            holders.map(Actor::object).collect::<Vec<_>>(),
            [run.scene().find("b").unwrap()],
            "seed {seed}"
        );
    }
}

#[test]
fn what_cannot_be_done_fails_with_its_reason() {
    let give = |id: &str| json!({"type": "give", "to_id": id});
    let queue = [
        give("armed"),
        give("lying"),
        give("far"),
        give("a"),
        json!({"type": "swing", "object_id": "far"}),
        json!({"type": "play", "clip": "kick", "object_id": "far"}),
        play("gone.clip"),
        plain("drop"),
        give("far"),
    ];
    let objects = [
        holding(figure("a", 0.0, 0.0, &queue), "p"),
        holding(figure("armed", 300.0, 0.0, &[]), "q"),
        figure("lying", -400.0, 0.0, &[plain("ragdoll")]),
        figure("far", 0.0, -2000.0, &[]),
        block("cloud", [-100.0, 100.0], -2000.0, 30.0),
        floor(),
        sample("p", "sword"),
        sample("q", "sword"),
    ];
    let (mut run, findings) = start_with_findings(&objects, &[]);
    assert_eq!(findings, ["missing-clip"]);
    let out = "out_of_reach";
    assert_eq!(
        reasons_of(&run.play_out()),
        ["hands_full", "not_standing", out, "already_held", out, out, "missing", "nothing_held"]
    );
}

#[test]
fn wait_for_ends_in_the_tick_of_its_event_or_fails_at_its_timeout() {
    let wait_for =
        |event: Value, timeout: Option<f64>| json!({"type": "wait_for", "event": event, "timeout": timeout});
    let arrival = json!({"type": "arrived", "source_id": "b", "position": at(200.0, 0.0)});
    let b_done = json!({"type": "action_finished", "source_id": "a", "action_type": "wait_for"});
    let objects = [
        figure("c", 0.0, 0.0, &[wait_for(b_done, None)]),
        figure("a", 0.0, 0.0, &[wait_for(arrival.clone(), Some(2.0)), wait_for(arrival, Some(0.5))]),
        figure("b", 0.0, 0.0, &[walk(100.0), walk(200.0)]),
        floor(),
    ];
    let events = start(&objects, &[]).play_out();
    let ends = events.iter().filter(|event| event.name() == "action_finished" && event.source_id() != "b");
    assert_eq!(
        ends.map(|event| (event.source_id(), event.tick())).collect::<Vec<_>>(),
        [("a", 60), ("c", 60), ("a", 90)]
    );
    assert_eq!(reasons_of(&events), ["timeout"]);
}

#[test]
fn a_wait_for_what_never_comes_lets_the_run_rest_and_can_still_be_edited() {
    let mut run = solo(&[json!({"type": "wait_for", "event": {"type": "impact"}}), walk(100.0)]);
    run.play_out();
    assert_eq!(run.statuses(), "wait_for:active walk_to:pending");
    run.direct(json!({"op": "remove", "index": 0})).unwrap();
    run.play_out();
    assert_eq!(run.statuses(), "walk_to:completed");
}

#[test]
fn new_actions_survive_a_copy_and_a_take_bit_for_bit() {
    for seed in seeds(10) {
        let mut rng = Rng::with_seed(seed);
        let mut run = start(&busy_scene(&mut rng, seed).1, &[]);
        for _ in 0..3 {
            run.play_to(run.tick() + rng.u32(1..120));
            let end = run.tick() + 90;
            let mut copies = [run.clone(), through_a_take(run.clone())];
            let events = run.play_to(end);
            for copy in &mut copies {
                assert_eq!(
                    (&copy.play_to(end), copy.state_hash()),
                    (&events, run.state_hash()),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn life_is_only_drawn() {
    let objects = json!([
        floor(),
        figure("a", 0.0, 0.0, &[say("Well", 2.0), walk(200.0)]),
        figure("b", 0.0, 0.0, &[say("Well", 2.0)])
    ]);
    let [mut still, mut lively] = [false, true].map(|lively| {
        let text = json!({"version": "1.0", "lively": lively, "objects": objects}).to_string();
        Run::start(&Scene::read(&Document::new(text), Assets::default()).value.unwrap())
    });
    let drawn = |run: &Run, index: usize| run.actors()[index].drawn_pose(["a", "b"][index], run.tick());
    while !still.is_idle() {
        let before = drawn(&lively, 0);
        assert_eq!((still.step(), still.state_hash()), (lively.step(), lively.state_hash()));
        assert_eq!(drawn(&still, 0), *still.a().body.pose());
        let now = drawn(&lively, 0);
        let body = &lively.a().body;
        assert!(
            now.wrist(&body.figure, Hand::Right).distance(before.wrist(&body.figure, Hand::Right)) < 40.0
        );
        if lively.tick() == 60 {
            assert!(
                now.wrist(&body.figure, Hand::Right).y
                    < body.pose().wrist(&body.figure, Hand::Right).y - 30.0
            );
            assert_ne!(now, drawn(&lively, 1), "each figure has its own gestures");
            let feet = |pose: &crate::model::rig::Pose| {
                pose.bounds(&body.figure, crate::model::rig::Bone::is_leg).max.y
            };
            assert!((feet(&now) - feet(body.pose())).abs() < 1e-6);
        }
    }
    assert!(lively.is_idle());
}

#[test]
fn a_giver_does_not_back_away_from_a_receiver_who_comes_to_it() {
    let a = holding(figure("a", 0.0, 0.0, &[json!({"type": "give", "to_id": "b"})]), "p");
    let b = figure("b", 800.0, 0.0, &[json!({"type": "go_to", "object_id": "a"})]);
    let events = start(&[floor(), a, b, sample("p", "sword")], &[]).play_out();
    assert!(ticks_of(&events, "equipped")[0] < 200);
}

#[test]
fn a_blow_lands_on_a_runner_who_passes_and_on_a_target_with_no_room_before_it() {
    for blow in [
        json!({"type": "swing", "object_id": "b"}),
        json!({"type": "play", "clip": "punch", "object_id": "b"}),
    ] {
        let a = holding(figure("a", 0.0, 0.0, &[blow]), "p");
        let runner =
            figure("b", 800.0, 0.0, &[json!({"type": "walk_to", "target": at(-900.0, 0.0), "pace": "run"})]);
        let over_a_gap = [
            figure("b", 320.0, 0.0, &[]),
            block("near", [-200.0, 80.0], 0.0, 60.0),
            block("far", [280.0, 900.0], 0.0, 60.0),
        ];
        for others in [&[runner, floor()][..], &over_a_gap] {
            let events = start(&[&[a.clone(), sample("p", "sword")], others].concat(), &[]).play_out();
            assert_eq!((impacts(&events).len(), reasons_of(&events)), (1, vec![]));
        }
    }
}
