//! Walking over terrain and into props, and how props fall and settle.

use super::*;
use crate::model::prop::Hand;
use crate::model::rig::{Bone, Facing};

#[test]
fn walking_is_200_px_a_second_and_durations_are_exact() {
    let mut run = solo(&[walk(700.0), wait(1.0), say("Hi", 0.5), walk(600.0)]);
    let events = run.play_out();
    assert_eq!(ticks_of(&events, "action_finished"), [210, 270, 300, 330]);
    assert_eq!(ticks_of(&events, "arrived"), [210, 330]);
    assert_eq!((run.a().body.feet(), run.a().body.facing), (vec2(600.0, 0.0), Facing::Left));
}

#[test]
fn one_foot_is_always_planted_and_the_arms_swing() {
    let mut run = solo(&[walk(900.0)]);
    let ankles = |run: &Run| {
        [Hand::Left, Hand::Right].map(|side| run.a().body.pose().end(&run.a().body.figure, Bone::Shin(side)))
    };
    let mut wrists = Vec::new();
    for _ in 0..300 {
        let before = ankles(&run);
        run.step();
        let planted = before
            .iter()
            .zip(ankles(&run))
            .any(|(old, new)| old.distance(new) < 1e-6 && (new.y + 4.5).abs() < 0.01);
        assert!(planted, "both feet move in tick {}", run.tick());
        wrists.push(run.a().body.pose().wrist(&run.a().body.figure, Hand::Left).x - run.a().body.feet().x);
    }
    assert!(wrists.iter().any(|x| *x > 50.0) && wrists.iter().any(|x| *x < -25.0));
}

#[test]
fn it_climbs_a_ramp_and_a_step_then_falls_and_the_landing_holds_up_the_queue() {
    let hill = [
        terrain("ramp", "ramp", [220.0, -60.0], [1.0, 1.0]),
        terrain("step", "step", [400.0, -135.0], [1.0, 1.0]),
    ];
    let mut run = start(
        &[&[floor(), figure("a", 0.0, 0.0, &[walk(400.0), walk(470.0), wait(0.1)])], &hill[..]].concat(),
        &[],
    );
    run.play_to(66);
    assert!(run.a().body.feet().distance(vec2(220.0, -60.0)) < 0.01);
    let events = run.play_to(120);
    assert!(run.a().body.feet().distance(vec2(400.0, -150.0)) < 0.01);
    assert_eq!(ticks_of(&events, "collided"), [0; 0], "changing ground is no collision");
    let events = run.play_out();
    let landed = ticks_of(&events, "landed")[0];
    assert!((168..=175).contains(&landed), "a drop of 150 px takes 0.55 s: {landed}");
    assert_eq!(ticks_of(&events, "action_started"), [121, landed + 19]);
}

#[test]
fn a_light_prop_is_pushed_and_a_heavy_or_jammed_one_blocks() {
    let wall = terrain("wall", "ground", [620.0, -150.0], [1.0, 5.0]);
    for (material, goal, ending, crate_x) in [
        ("wood", 300.0, "arrived", 372.0..420.0),
        ("metal", 300.0, "blocked", 199.0..201.0),
        ("wood", 900.0, "blocked", 451.0..453.0),
    ] {
        let mut run = start(
            &[
                floor(),
                wall.clone(),
                prop("box", "crate", material, 200.0, -48.0),
                figure("a", 0.0, 0.0, &[walk(goal), wait(0.0)]),
            ],
            &[],
        );
        let events = run.play_out();
        assert_eq!(ticks_of(&events, ending).len(), 1, "{material} to {goal}");
        assert_eq!(
            events.iter().filter(|event| event.name() == "collided" && event.source_id() == "a").count(),
            1
        );
        assert!(
            crate_x.contains(&run.transform_of("box").unwrap().origin.x),
            "{material} to {goal}: {:?}",
            run.transform_of("box")
        );
        assert_eq!(run.statuses(), "walk_to:completed wait:completed");
    }
}

#[test]
fn a_heavy_prop_stays_put_wherever_in_a_stride_it_is_met() {
    for step in 0..17 {
        let x = 200.0 + f64::from(step) * 0.2;
        let cast = [floor(), prop("box", "crate", "metal", x, -48.0), figure("a", 0.0, 0.0, &[walk(300.0)])];
        let mut run = start(&cast, &[]);
        run.play_out();
        assert!((run.transform_of("box").unwrap().origin.x - x).abs() < 1.0, "{x}");
    }
}

#[test]
fn a_walk_that_cannot_arrive_is_blocked() {
    let sky = json!({"type": "walk_to", "target": at(50.0, -900.0)});
    let wall = terrain("wall", "ground", [320.0, -30.0], [1.0, 1.0]);
    let mut run = start(
        &[
            floor(),
            wall,
            figure("a", 0.0, 0.0, &[sky, walk(500.0), walk(-9000.0), plain("ragdoll"), plain("recover")]),
        ],
        &[],
    );
    let events = run.play_out();
    assert_eq!((ticks_of(&events, "blocked").len(), ticks_of(&events, "arrived").len()), (3, 0));
    assert_eq!(ticks_of(&events, "fell_out").len(), 1);
}

#[test]
fn materials_set_bounce_and_a_prop_falls_as_in_godot() {
    let bounce = |material| {
        let mut run = start(&[floor(), prop("ball", "ball", material, 0.0, -536.0)], &[]);
        run.play_to(30);
        // 980 px/s² for half a second, less a little damping.
        assert!((run.transform_of("ball").unwrap().origin.y + 536.0 - 121.0).abs() < 2.5);
        run.play_to(66);
        (0..60)
            .map(|_| (run.step(), -36.0 - run.transform_of("ball").unwrap().origin.y).1)
            .fold(0.0, f64::max)
    };
    assert!((180.0..250.0).contains(&bounce("rubber")) && bounce("metal") < 2.0);
}

#[test]
fn stacks_settle_upright_and_a_distant_ragdoll_does_not_shake_them() {
    let mut objects = vec![floor(), figure("a", -900.0, 0.0, &[wait(1.0), plain("ragdoll")])];
    objects.extend(
        (0..10)
            .map(|level| prop(&format!("c{level}"), "crate", "wood", 0.0, -54.0 - 108.0 * f64::from(level))),
    );
    let mut run = start(&objects, &[]);
    run.play_out();
    assert!(
        run.transform_of("c9").unwrap().origin.distance(vec2(0.0, -912.0)) < 8.0,
        "{:?}",
        run.transform_of("c9")
    );
}

#[test]
fn far_from_the_origin_a_figure_still_comes_to_rest() {
    let goal = json!({"type": "walk_to", "target": at(300_200.0, 300_000.0)});
    let mut run = start(
        &[
            terrain("floor", "ground", [300_000.0, 300_030.0], [9.0, 1.0]),
            figure("a", 300_000.0, 300_000.0, &[goal]),
        ],
        &[],
    );
    assert_eq!(ticks_of(&run.play_out(), "arrived"), [60]);
}
