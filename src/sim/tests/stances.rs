//! Sitting, crouching and lying last, and speech and clips can run in the background.

use fastrand::Rng;

use super::smoothness::Watch;
use super::*;
use crate::base::words::Keyword;
use crate::model::clip::BundledClip;
use crate::model::prop::Hand;
use crate::model::rig::Facing;
use crate::model::scene::Stance;

fn onto(kind: &str, object: &str) -> Value {
    json!({"type": kind, "object_id": object})
}

fn in_background(mut action: Value) -> Value {
    action["background"] = json!(true);
    action
}

#[test]
fn every_build_gets_onto_every_seat_from_either_side_and_off_it_again() {
    // Each with the height of its top.
    let seats = [
        ("sit", "chair", 72.0),
        ("sit", "sofa", 72.0),
        ("sit", "crate", 96.0),
        ("sit", "desk", 126.0),
        ("sit", "plank", 24.0),
        ("sit", "", 0.0),
        ("lie", "bed", 72.0),
        ("lie", "sofa", 72.0),
        ("lie", "plank", 24.0),
        ("lie", "", 0.0),
    ];
    assert_faultless(0..(seats.len() * BUILDS.len() * 2) as u64, |case| {
        let case = case as usize;
        let (kind, name, height) = seats[case % seats.len()];
        let build = BUILDS[case / seats.len() % BUILDS.len()];
        let x = if case < seats.len() * BUILDS.len() { 500.0 } else { -500.0 };
        let down = if name.is_empty() { plain(kind) } else { onto(kind, "seat") };
        let mut a = figure("a", 0.0, 0.0, &[down, say("Ah", 0.5), play("wave"), walk(-x)]);
        a["asset_id"] = json!(build);
        let mut run = start(&[floor(), a, kit("seat", if name.is_empty() { "door" } else { name }, x)], &[]);
        let mut watch = Watch::default();
        let fail = |fault: String| Err(format!("{kind} {name} {build}: {fault}"));
        while run.a().queue.active() != Some(3) {
            if let Some(reason) = reasons_of(&run.step()).first() {
                return fail((*reason).into());
            }
            watch.observe(&run);
            let body = &run.a().body;
            let off_seat = body.pose().hip.y + height + body.figure.line_width / 2.0;
            let is_over_it = name.is_empty()
                || run
                    .bounds(run.find("seat").unwrap())
                    .grown(12.0)
                    .overlaps(crate::base::geometry::Rect::at(body.pose().hip));
            if matches!(run.a().queue.active(), Some(1 | 2)) && (off_seat.abs() > 0.6 || !is_over_it) {
                return fail(format!("tick {}: the hip is at {:?}", run.tick(), body.pose().hip));
            }
        }
        watch.play_out(&mut run);
        let seat_x = run.transform_of("seat").unwrap().origin.x;
        match watch.faults.first() {
            Some(fault) => fail(fault.clone()),
            None if run.a().body.feet().x != -x || run.a().body.is_resting() => {
                fail("it doesn't walk off".into())
            }
            None if (seat_x - x).abs() > 1.0 && kind == "sit" && name != "crate" => {
                fail("the seat has moved".into())
            }
            None => Ok(()),
        }
    });
}

#[test]
fn every_clip_plays_over_every_stance_and_leaves_the_legs_alone() {
    for stance in [Stance::Sitting, Stance::Crouching, Stance::Lying] {
        let clips: Vec<_> =
            BundledClip::NAMES.iter().filter(|name| **name != "kick").map(|name| play(name)).collect();
        let mut a = figure("a", 0.0, 0.0, &clips);
        a["stance"] = json!(stance);
        let mut run = start(&[floor(), a], &[]);
        let legs = |run: &Run| {
            (run.a().body.pose().hip, run.a().body.pose().ankle(&run.a().body.figure, Hand::Left))
        };
        let (hip, ankle) = legs(&run);
        let mut watch = Watch::default();
        while !run.is_idle() {
            run.step();
            watch.observe(&run);
            assert!(
                legs(&run).0.distance(hip) + legs(&run).1.distance(ankle) < 0.1,
                "{stance}, tick {}",
                run.tick()
            );
        }
        assert_eq!((run.a().body.stance(), watch.faults), (stance, vec![]));
    }
}

#[test]
fn a_seated_figure_takes_and_gives_and_stands_up_only_for_what_is_too_far() {
    let on_desk = |id: &str, x: f64| json!({"id": id, "type": "prop", "asset_id": "kit://mug", "on": "desk", "position": {"x": x}});
    let equip = |id: &str| json!({"type": "equip", "prop_id": id});
    let queue = [equip("near"), play("drink"), json!({"type": "give", "to_id": "b"}), equip("far")];
    let sitter = |id: &str, seat: &str, queue: &[Value]| json!({"id": id, "type": "stickman", "stance": "sitting", "on": seat, "action_queue": queue});
    let objects = [
        floor(),
        sitter("a", "chair", &queue),
        sitter("b", "behind", &[]),
        kit("chair", "chair", 0.0),
        kit("behind", "chair", -210.0),
        kit("desk", "desk", 190.0),
        on_desk("near", 130.0),
        on_desk("far", 290.0),
    ];
    let mut run = start(&objects, &[]);
    let mut watch = Watch::default();
    while run.a().queue.active() != Some(3) {
        assert!(run.actors().iter().all(|actor| actor.body.is_settled_in_stance()), "tick {}", run.tick());
        assert_eq!(reasons_of(&run.step()), [""; 0]);
        watch.observe(&run);
    }
    assert_eq!(reasons_of(&watch.play_out(&mut run)), [""; 0]);
    assert_eq!(watch.faults, [""; 0]);
    let states = Vec::from_iter(run.actors().iter().map(|it| (it.body.stance(), it.body.held().is_some())));
    assert_eq!(states, [(Stance::Standing, true), (Stance::Sitting, true)]);
}

#[test]
fn a_seat_that_cannot_be_had_fails_with_the_reason() {
    let sitter = |id: &str, x: f64| figure(id, x, 0.0, &[onto("sit", "sofa")]);
    let mut run = start(
        &[floor(), sitter("a", -400.0), sitter("b", -500.0), sitter("c", -900.0), kit("sofa", "sofa", 0.0)],
        &[],
    );
    assert_eq!(reasons_of(&run.play_out()), ["no_room"]);
    let seats =
        Vec::from_iter(run.actors().iter().map(|actor| actor.body.seat().map(|seat| seat.surface.x.round())));
    assert!(seats.contains(&Some(-78.0)) && seats.contains(&Some(78.0)) && seats[2].is_none(), "{seats:?}");

    let mut run =
        start(&[floor(), figure("a", 0.0, 0.0, &[onto("sit", "door")]), kit("door", "door", 300.0)], &[]);
    assert_eq!(reasons_of(&run.play_out()), ["out_of_reach"]);
    let pillar = terrain("pillar", "step", [0.0, 15.0], [0.5, 1.0]);
    assert_eq!(
        reasons_of(&start(&[pillar, figure("a", 0.0, 0.0, &[plain("lie")])], &[]).play_out()),
        ["no_room"]
    );
}

#[test]
fn it_turns_away_from_a_wall_that_its_head_would_go_into() {
    for queue in [vec![plain("crouch")], vec![plain("sit"), plain("lie")]] {
        let mut a = figure("a", 0.0, 0.0, &queue);
        let is_crouch = queue.len() == 1;
        a["facing"] = json!(if is_crouch { "right" } else { "left" });
        let x = if is_crouch { 30.0 } else { 130.0 };
        let wall = terrain("wall", "ground", [x + 120.0, -300.0], [1.0, 10.0]);
        let mut run = start(&[floor(), a, wall], &[]);
        assert_eq!(reasons_of(&run.play_out()), [""; 0]);
        let body = &run.a().body;
        assert!(body.is_settled_in_stance());
        assert_eq!(body.facing, if is_crouch { Facing::Left } else { Facing::Right });
    }
}

#[test]
fn it_never_sits_or_lies_down_through_a_wall() {
    for action in ["sit", "lie"] {
        for wall_x in (-200..=-140).step_by(10) {
            let slab = terrain("slab", "ground", [-280.0, -10.0], [1.0, 1.0 / 3.0]);
            let wall = terrain("wall", "ground", [wall_x.into(), -300.0], [0.05, 10.0]);
            let mut run = start(&[floor(), slab, wall, figure("a", 0.0, 0.0, &[onto(action, "slab")])], &[]);
            run.play_out();
            let hip = run.a().body.pose().hip;
            assert!(hip.x > f64::from(wall_x), "{action}, with the wall at {wall_x}: the hip is at {hip:?}");
        }
    }
}

#[test]
fn it_gets_up_when_its_seat_is_kicked_away_and_falls_when_it_is_knocked_down() {
    let scene = |target: &str| {
        let blow = json!({"type": "play", "clip": "kick", "object_id": target, "strength": 1});
        let a = json!({"id": "a", "type": "stickman", "stance": "sitting", "on": "box", "facing": "right"});
        let mut run = start(
            &[
                floor(),
                a,
                kit("box", "crate", 0.0),
                figure("b", if target == "a" { 400.0 } else { -400.0 }, 0.0, &[blow]),
            ],
            &[],
        );
        assert_eq!(reasons_of(&run.play_out()), [""; 0]);
        (run.a().body.stance(), run.a().body.posture())
    };
    assert_eq!(scene("box"), (Stance::Standing, Posture::Animated));
    assert_eq!(scene("a"), (Stance::Standing, Posture::Ragdoll));
}

#[test]
fn stances_that_are_replaced_at_any_tick_neither_slide_nor_pop_and_survive_a_take() {
    assert_faultless(seeds(60), |seed| {
        let mut rng = Rng::with_seed(seed);
        let any_action = |rng: &mut Rng| match rng.usize(..11) {
            0 => onto("sit", "chair"),
            1 => onto("sit", "bed"),
            2 => onto("lie", "bed"),
            3..=6 => plain(rng.choice(["sit", "lie", "crouch", "stand"]).unwrap()),
            7 => json!({"type": "face", "facing": rng.choice(Facing::NAMES)}),
            8 => play(rng.choice(["wave", "think", "bow", "kick"]).unwrap()),
            9 => in_background(play(rng.choice(BundledClip::NAMES).unwrap())),
            _ => walk((rng.f64() * 600.0 - 300.0).round()),
        };
        let mut a = figure("a", 0.0, 0.0, &Vec::from_iter((0..8).map(|_| any_action(&mut rng))));
        a["asset_id"] = json!(BUILDS[rng.usize(..3)]);
        let mut run = start(&[floor(), a, kit("chair", "chair", -200.0), kit("bed", "bed", 250.0)], &[]);
        let mut watch = Watch::default();
        for _ in 0..6 {
            for _ in 0..rng.u32(1..140) {
                run.step();
                watch.observe(&run);
            }
            if let Some(index) = run.a().queue.active() {
                run.direct(json!({"op": "replace", "index": index, "action": any_action(&mut rng)})).unwrap();
            }
        }
        let mut reopened = through_a_take(run.clone());
        let events = watch.play_out(&mut run);
        reopened.play_to(run.tick());
        match (watch.faults.first(), reasons_of(&events).first()) {
            (Some(fault), _) => Err(fault.clone()),
            (_, Some(reason)) => Err((*reason).into()),
            _ if reopened.state_hash() != run.state_hash() => Err("the take plays differently".into()),
            _ => Ok(()),
        }
    });
}

#[test]
fn it_talks_and_waves_while_it_walks_and_says_one_thing_at_a_time() {
    let lines = [in_background(say("One", 1.0)), in_background(say("Two", 1.0))];
    let mut run =
        solo(&[&lines[..], &[in_background(play("wave")), walk(200.0), say("Three", 0.5)]].concat());
    run.play_to(40);
    let body = &run.a().body;
    assert!(body.feet().x > 120.0 && body.pose().wrist(&body.figure, Hand::Right).y < body.shoulder().y);
    assert_eq!(run.a().speech().unwrap().text, "One");
    assert_eq!(ticks_of(&run.play_out(), "speech_finished"), [60, 120, 150]);
    assert_eq!(run.a().body.feet().x, 200.0);
}

#[test]
fn a_clip_in_the_background_gives_way_to_what_needs_the_arms() {
    let events = solo(&[in_background(play("dance")), wait(0.3), play("nod")]).play_out();
    assert_eq!(actions_of(&events, "action_interrupted"), ["play dance, in the background"]);
}

#[test]
fn speech_can_last_as_long_as_its_text_takes_to_read() {
    let line = |text: &str| json!({"type": "speak", "text": text, "duration": "auto"});
    let ticks = |text: &str| ticks_of(&solo(&[line(text)]).play_out(), "speech_finished")[0];
    assert_eq!([ticks("Hi!"), ticks("こんにちは"), ticks("Has anyone seen my stapler now?")], [60, 108, 172]);
}
