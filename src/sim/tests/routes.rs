//! `go_to` and `jump`: where a figure gets to, and what it refuses.

use super::levels::{block, go_to};
use super::*;
use crate::model::prop::Hand;
use crate::model::rig::Bone;

fn to(x: f64, y: f64) -> Value {
    go_to(vec2(x, y), "walk")
}

fn to_object(id: &str, pace: &str) -> Value {
    json!({"type": "go_to", "object_id": id, "pace": pace})
}

fn near_side() -> Value {
    block("near", [-600.0, 200.0], 0.0, 2000.0)
}

/// A second platform, `gap` beyond the first and with its top at `top`.
fn far_side(gap: f64, top: f64) -> Value {
    block("far", [200.0 + gap, 1400.0 + gap], top, 2000.0)
}

fn endings(run: &Run) -> Vec<String> {
    let entries = run.a().queue.entries().iter();
    entries.map(|entry| entry.ending.and_then(|ending| ending.trouble()).unwrap_or("done".into())).collect()
}

#[track_caller]
fn assert_gets_to(place: Vec2, terrain: &[Value]) {
    let mut run = start(&[&[figure("a", 0.0, 0.0, &[go_to(place, "run")])], terrain].concat(), &[]);
    run.play_out();
    assert_eq!(endings(&run), ["done"]);
    assert!(run.a().body.feet().distance(place) < 0.1, "{:?}", run.a().body.feet());
}

#[test]
fn beyond_its_range_it_is_blocked_at_once_and_stays_where_it_is() {
    for (gap, top) in [(400.0, 0.0), (0.0, -400.0), (0.0, 400.0), (100.0, 1500.0)] {
        let mut run =
            start(&[figure("a", 0.0, 0.0, &[to(900.0, top)]), near_side(), far_side(gap, top)], &[]);
        assert_eq!(ticks_of(&run.play_out(), "blocked"), [1]);
        assert_eq!((endings(&run), run.a().body.feet()), (vec!["blocked: no route".into()], Vec2::ZERO));
    }
    let mut run = start(&[figure("a", 0.0, 0.0, &[to(350.0, 0.0)]), near_side(), far_side(300.0, 0.0)], &[]);
    run.play_out();
    assert_eq!(endings(&run), ["blocked: no route"], "a target over the gap has no ground");
}

#[test]
fn it_goes_the_long_way_round() {
    // The target is overhead, and the way up is at the far end.
    let shelves =
        [floor(), block("low", [900.0, 1200.0], -280.0, 280.0), block("high", [-200.0, 750.0], -560.0, 30.0)];
    assert_gets_to(vec2(0.0, -560.0), &shelves);
    // A trench is too wide to jump, so it goes through.
    assert_gets_to(
        vec2(1500.0, 0.0),
        &[near_side(), block("bed", [200.0, 900.0], 280.0, 60.0), far_side(700.0, 0.0)],
    );
    // It is under a low roof, which it has to come out from first.
    assert_gets_to(vec2(0.0, -335.0), &[floor(), block("roof", [-400.0, 300.0], -335.0, 25.0)]);
}

#[test]
fn it_copes_with_thin_walls_pillars_steep_slopes_and_tilted_blocks() {
    assert_gets_to(vec2(600.0, 0.0), &[floor(), block("wall", [300.0, 308.0], -290.0, 290.0)]);
    let pillar = |index: u8| {
        let left = 450.0 + 280.0 * f64::from(index);
        block(&format!("pillar_{index}"), [left, left + 20.0], -40.0 * f64::from(index), 900.0)
    };
    assert_gets_to(vec2(1500.0, 0.0), &[near_side(), pillar(0), pillar(1), pillar(2), far_side(1100.0, 0.0)]);
    let slope = terrain("slope", "ramp", [260.0, -150.0], [0.5, 2.5]);
    assert_gets_to(vec2(600.0, -300.0), &[floor(), slope, block("top", [320.0, 900.0], -300.0, 300.0)]);
    let mut tilted = block("tilted", [400.0, 700.0], -120.0, 90.0);
    tilted["rotation_deg"] = json!(-18);
    assert_gets_to(vec2(1200.0, -200.0), &[near_side(), tilted, far_side(720.0, -200.0)]);
}

#[test]
fn a_leap_keeps_under_a_roof_or_is_not_made() {
    let under = |height: f64| {
        [near_side(), far_side(200.0, 0.0), block("roof", [-600.0, 1600.0], -height - 900.0, 900.0)]
    };
    assert_gets_to(vec2(700.0, 0.0), &under(345.0));
    let mut run = start(&[&[figure("a", 0.0, 0.0, &[to(700.0, 0.0)])], &under(306.0)[..]].concat(), &[]);
    run.play_out();
    assert_eq!((endings(&run), run.a().body.feet()), (vec!["blocked: no route".into()], Vec2::ZERO));
}

#[test]
fn props_are_jumped_over_climbed_on_and_pushed_only_as_a_last_resort() {
    let mut run = start(
        &[figure("a", 0.0, 0.0, &[to(800.0, 0.0)]), floor(), prop("box", "crate", "wood", 400.0, -48.0)],
        &[],
    );
    run.play_out();
    assert_eq!(run.a().body.feet().snapped(0.25), vec2(800.0, 0.0));
    assert!((run.transform_of("box").unwrap().origin.x - 400.0).abs() < 0.5);

    // The wall is too high from the floor.
    assert_gets_to(
        vec2(600.0, -420.0),
        &[near_side(), far_side(0.0, -420.0), prop("box", "crate", "metal", 150.0, -48.0)],
    );
    let mut bridge = prop("bridge", "plank", "wood", 500.0, -12.0);
    bridge["scale"] = at(3.0, 1.0);
    assert_gets_to(vec2(1200.0, 0.0), &[near_side(), far_side(600.0, 0.0), bridge]);
    let tunnel = block("roof", [-600.0, 1600.0], -1220.0, 900.0);
    assert_gets_to(vec2(500.0, 0.0), &[floor(), tunnel, prop("box", "crate", "wood", 200.0, -48.0)]);
}

#[test]
fn it_plans_again_when_the_way_changes() {
    let falling = prop("box", "crate", "metal", 700.0, -1500.0);
    let mut run = start(&[figure("a", 0.0, 0.0, &[to(1100.0, 0.0)]), floor(), falling], &[]);
    let events = run.play_out();
    assert_eq!((endings(&run), ticks_of(&events, "landed").len()), (vec!["done".into()], 1));

    // The stepping stone is only passing.
    let stone = prop("stone", "plank", "wood", 500.0, 12.0);
    let mut run =
        start(&[figure("a", 180.0, 0.0, &[to(1200.0, 0.0)]), near_side(), far_side(600.0, 0.0), stone], &[]);
    run.play_out();
    assert_eq!((endings(&run), run.a().body.feet().y), (vec!["blocked: no route".into()], 0.0));

    // The bridge has still to arrive.
    let mut bridge = prop("bridge", "plank", "wood", 500.0, -300.0);
    bridge["scale"] = at(3.0, 1.0);
    assert_gets_to(vec2(1200.0, 0.0), &[near_side(), far_side(600.0, 0.0), bridge]);
}

#[test]
fn it_plans_again_when_it_is_pushed_off_a_ledge() {
    let mut run =
        start(&[figure("a", 260.0, -200.0, &[to(900.0, -200.0)]), near_side(), far_side(0.0, -200.0)], &[]);
    run.play_to(5);
    for _ in 0..4 {
        run.shove("a", vec2(-400.0, 0.0));
        run.play_to(run.tick() + 8);
    }
    let events = run.play_out();
    assert_eq!(
        (ticks_of(&events, "landed").len(), run.a().body.feet().snapped(0.25)),
        (1, vec2(900.0, -200.0))
    );
}

#[test]
fn it_follows_a_figure_over_gaps_and_stops_beside_it() {
    for pace in ["walk", "run"] {
        let objects = [
            figure("a", -500.0, 0.0, &[to_object("b", pace)]),
            figure("b", 100.0, 0.0, &[go_to(vec2(1500.0, -250.0), "run")]),
            near_side(),
            far_side(250.0, -250.0),
        ];
        let mut run = start(&objects, &[]);
        run.play_out();
        assert_eq!(endings(&run), ["done"]);
        assert!(
            run.a().body.feet().distance(vec2(1500.0 - 124.0, -250.0)) < 1.1,
            "{:?}",
            run.a().body.feet()
        );
    }
}

#[test]
fn two_who_go_to_each_other_meet_on_one_side() {
    let objects = [
        figure("a", 0.0, 0.0, &[to_object("b", "run")]),
        figure("b", 650.0, 0.0, &[to_object("a", "run")]),
        near_side(),
        far_side(250.0, 0.0),
    ];
    let mut run = start(&objects, &[]);
    let events = run.play_out();
    assert_eq!((ticks_of(&events, "arrived").len(), ticks_of(&events, "landed").len()), (2, 1));
}

#[test]
fn it_goes_to_props_areas_and_terrain() {
    let things = [
        near_side(),
        far_side(100.0, -200.0),
        prop("box", "crate", "wood", 700.0, -248.0),
        area("zone", -400.0),
    ];
    for (id, place) in
        [("box", vec2(700.0 - 48.0 - 55.8, -200.0)), ("zone", vec2(-400.0, 0.0)), ("near", vec2(-200.0, 0.0))]
    {
        let mut run = start(&[&[figure("a", 0.0, 0.0, &[to_object(id, "walk")])], &things[..]].concat(), &[]);
        run.play_out();
        assert!(run.a().body.feet().distance(place) < 1.0, "{id}: {:?}", run.a().body.feet());
    }
}

#[test]
fn a_climb_has_both_hands_on_the_ledge_while_the_body_rises() {
    for (gap, top) in [(0.0, -150.0), (0.0, -300.0), (300.0, -300.0)] {
        let mut run =
            start(&[figure("a", 0.0, 0.0, &[to(900.0, top)]), near_side(), far_side(gap, top)], &[]);
        let corner = vec2(200.0 + gap, top);
        let mut held_at = Vec::new();
        while !run.is_idle() {
            run.step();
            let pose = run.a().body.pose();
            let figure = &run.a().body.figure;
            let wrists = [Hand::Left, Hand::Right].map(|hand| pose.wrist(figure, hand) - corner);
            if wrists.iter().all(|wrist| (0.0..15.0).contains(&wrist.x) && (-6.0..0.0).contains(&wrist.y)) {
                held_at.push(pose.hip.y - top);
            }
        }
        let lowest = held_at.iter().copied().fold(f64::MIN, f64::max);
        assert!(
            lowest > (-top - 160.0).min(80.0) && held_at.last().unwrap() < &-40.0,
            "{gap} {top}: {held_at:?}"
        );
    }
}

#[test]
fn a_run_leans_flies_and_is_faster_than_a_walk() {
    let mut run = solo(&[json!({"type": "walk_to", "target": at(2000.0, 0.0), "pace": "run"})]);
    run.play_to(40);
    let mut flying = 0;
    for _ in 0..120 {
        run.step();
        let pose = run.a().body.pose();
        let figure = &run.a().body.figure;
        assert!((12.0..20.0).contains(&(pose[Bone::Torso].degrees() + 90.0)));
        flying += u32::from(pose.bounds(figure, Bone::is_leg).max.y < -2.0);
    }
    assert!((24..60).contains(&flying), "{flying}");
    assert_eq!(ticks_of(&run.play_out(), "arrived"), [243]);
    assert_eq!(run.a().body.feet(), vec2(2000.0, 0.0));
}

#[test]
fn a_jump_crouches_flies_and_lands_on_its_target() {
    for (jump, end) in [(plain("jump"), 0.0), (json!({"type": "jump", "target": at(-380.0, -10.0)}), -380.0)]
    {
        let mut run = solo(&[jump]);
        let mut heights = Vec::new();
        while !run.is_idle() {
            run.step();
            heights.push((-run.a().body.pose().hip.y, run.a().body.is_airborne()));
        }
        let [before, during, after] =
            [0, 1, 2].map(|part| heights.chunk_by(|a, b| a.1 == b.1).nth(part).unwrap());
        assert!([before, after].iter().all(|part| part.iter().any(|(hip, _)| *hip < 105.0)));
        assert!(during.iter().any(|(hip, _)| *hip > 215.0));
        assert!(run.a().body.feet().distance(vec2(end, 0.0)) < 0.01);
    }
}

#[test]
fn a_jump_that_cannot_be_made_fails_with_its_reason() {
    let jump = |x, y| json!({"type": "jump", "target": at(x, y)});
    let wall = block("wall", [150.0, 170.0], -900.0, 900.0);
    let mut run = start(
        &[figure("a", 0.0, 0.0, &[jump(-900.0, 0.0), jump(0.0, -800.0), jump(300.0, 0.0)]), floor(), wall],
        &[],
    );
    assert_eq!(ticks_of(&run.play_out(), "action_failed"), [1, 2, 3]);
    assert_eq!(endings(&run), ["failed: out of reach", "failed: out of reach", "failed: obstacle"]);
}

#[test]
fn a_leap_or_a_climb_that_is_interrupted_runs_its_course_unless_the_figure_goes_limp() {
    let level = [figure("a", 100.0, 0.0, &[to(900.0, -300.0)]), near_side(), far_side(300.0, -300.0)];
    for tick in (1..190).step_by(7) {
        let mut run = start(&level, &[]);
        run.play_to(tick);
        let was_airborne = run.a().body.is_airborne();
        let mut limp = run.clone();
        run.direct(json!({"op": "clear"})).unwrap();
        run.play_out();
        let feet = run.a().body.feet().snapped(0.25);
        assert!(feet.y == -300.0 || (feet.y == 0.0 && !was_airborne), "{tick}: {feet:?}");

        limp.direct(json!({"op": "replace", "index": 0, "action": plain("ragdoll")})).unwrap();
        assert!(largest_jump(&mut limp, 3) < 45.0, "{tick}");
        assert_eq!(limp.a().body.posture(), Posture::Ragdoll);
    }
}

#[test]
fn it_does_not_leap_into_a_prop_that_is_falling_towards_its_arc() {
    for (asset, x) in [("crate", 540.0), ("ball", 350.0)] {
        for height in [300.0, 700.0, 1100.0, 1800.0] {
            assert_gets_to(
                vec2(1200.0, 0.0),
                &[near_side(), far_side(300.0, 0.0), prop("p", asset, "wood", x, -height)],
            );
        }
    }
}

#[test]
fn a_figure_with_its_head_in_a_shelf_is_not_on_that_shelf() {
    let objects =
        [figure("a", 0.0, 0.0, &[to(0.0, -280.0)]), floor(), block("shelf", [-200.0, 200.0], -280.0, 20.0)];
    let mut run = start(&objects, &[]);
    run.play_out();
    assert_eq!(endings(&run), ["blocked: no route"]);
}

#[test]
fn a_lip_of_about_a_step_at_the_foot_of_a_ramp_is_crossed() {
    for lip in 40..56 {
        let mut beyond = block("beyond", [440.0, 1000.0], 120.0 - f64::from(lip), 200.0);
        beyond["rotation_deg"] = json!(1.7);
        let objects = [
            figure("a", 0.0, 0.0, &[to(800.0, 80.0)]),
            near_side(),
            terrain("ramp", "ramp", [320.0, 60.0], [-1.0, 1.0]),
            beyond,
        ];
        let mut run = start(&objects, &[]);
        run.play_out();
        assert_eq!(endings(&run), ["done"], "{lip}");
    }
}
