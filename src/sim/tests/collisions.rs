//! Kinds of fault in small scenes: one stored scene of each, and seeded ones like it.

use fastrand::Rng;

use super::*;
use crate::model::scene::EntityId;

/// A stored scene, after `change` has been given its objects.
fn fault(name: &str, change: impl FnOnce(&mut [Value])) -> Run {
    let path = format!("tests/fixtures/faults/{name}.scene");
    let text = std::fs::read_to_string(path).unwrap().replace("res://", "");
    let mut scene: Value =
        serde_json::from_str(&text.replace("pebble.prop", "tests/fixtures/faults/pebble.prop")).unwrap();
    change(scene["objects"].as_array_mut().unwrap());
    start(scene["objects"].as_array().unwrap(), scene["rules"].as_array().unwrap())
}

fn spread(count: u8, min: f64, max: f64) -> impl Iterator<Item = f64> {
    let mut rng = Rng::with_seed(count.into());
    (0..count).map(move |_| min + rng.f64() * (max - min))
}

#[test]
fn what_lies_on_the_floor_stays_there_as_a_figure_walks_past() {
    for x in spread(12, 400.0, 1400.0).chain([800.0]) {
        let mut run = fault("sink", |objects| objects[2]["position"] = at(x, 0.0));
        run.play_out();
        assert!(run.a().body.bounds().max.y < 6.0, "from {x}");
    }
}

/// Tiles from x = -2400 to 2400 whose tops are level. With `uneven` depths they can't be merged.
fn tiles(uneven: bool) -> Vec<Value> {
    let tile = |number: i32| {
        let depth = if uneven { 1.0 + f64::from(number.rem_euclid(3)) } else { 1.0 };
        terrain(
            &format!("t{number}"),
            "ground",
            [f64::from(number) * 240.0 + 120.0, 30.0 * depth],
            [1.0, depth],
        )
    };
    (-10..10).map(tile).collect()
}

#[test]
fn a_ball_dropped_near_a_seam_rests_where_it_fell() {
    let mut run = fault("seam", |_| {});
    run.play_out();
    assert!((run.place_of("ball").x - 10.0).abs() < 0.01);
    for (x, height) in spread(12, -50.0, 50.0).chain(spread(12, -1.5, 1.5)).zip(spread(24, 100.0, 3000.0)) {
        let mut run = start(&[tiles(true), vec![prop("ball", "ball", "wood", x, -height)]].concat(), &[]);
        run.play_out();
        assert!((run.place_of("ball").x - x).abs() < 1.0, "{x} from {height}: {:?}", run.place_of("ball"));
    }
}

#[test]
fn balls_roll_and_crates_slide_over_seams_without_a_hop() {
    for (uneven, asset) in [(false, "ball"), (false, "crate"), (true, "ball"), (true, "crate")] {
        let cast = vec![prop("it", asset, "wood", 150.0, -48.0), figure("a", 0.0, 0.0, &[walk(1200.0)])];
        let mut run = start(&[tiles(uneven), cast].concat(), &[]);
        run.play_to(30);
        let height = run.place_of("it").y;
        for _ in 0..400 {
            run.step();
            assert!(
                (run.place_of("it").y - height).abs() < 0.6,
                "{asset} {uneven} at {:?}",
                run.place_of("it")
            );
        }
        assert!(run.place_of("it").x > 1200.0);
    }
}

#[test]
fn a_prop_on_merged_tiles_collides_with_the_tile_under_it() {
    let mut run = start(&[tiles(false), vec![prop("ball", "ball", "metal", 600.0, -200.0)]].concat(), &[]);
    let events = run.play_out();
    assert!(!events.is_empty() && events.iter().all(|event| event.target_id() == Some("t2")));
}

#[test]
fn a_fast_prop_is_not_stopped_by_a_corner_that_it_misses() {
    for gap in spread(8, 1.5, 20.0) {
        let ledge = terrain("ledge", "ground", [-120.0, -1000.0], [1.0, 1.0]);
        let x = 48.0 + gap;
        let mut run = start(&[floor(), ledge, prop("it", "crate", "metal", x, -4000.0)], &[]);
        let events = run.play_out();
        assert!(events.iter().all(|event| event.target_id() == Some("floor")), "{gap}");
        assert!((run.place_of("it").x - x).abs() < 3.0, "{gap}");
    }
}

#[test]
fn a_step_or_a_ramp_under_a_roof_blocks_a_walk() {
    let mut run = fault("roof", |_| {});
    assert_eq!(ticks_of(&run.play_out(), "blocked").len(), 1);
    assert!((480.0..505.0).contains(&run.place_of("m").x), "{:?}", run.place_of("m"));
    for width in spread(6, 1.0, 4.0) {
        let mut run =
            fault("roof", |objects| objects[1] = terrain("ramp", "ramp", [800.0, -60.0], [width, 1.0]));
        assert_eq!(ticks_of(&run.play_out(), "blocked").len(), 1);
        assert!(run.a().body.bounds().min.y > -322.0, "{width}");
    }
}

#[test]
fn a_rider_goes_with_what_it_stands_on_until_a_wall_stops_it() {
    let mut run = fault("ride", |_| {});
    run.play_out();
    let rider = run.place_of("rider");
    let box_place = run.place_of("box");
    assert!(
        box_place.x > 800.0 && (rider - box_place).distance(vec2(0.0, -48.0)) < 2.0,
        "{rider:?} {box_place:?}"
    );

    let objects = [
        floor(),
        terrain("beam", "ground", [600.0, -370.0], [0.2, 1.0]),
        prop("box", "crate", "cardboard", 300.0, -48.0),
        figure("rider", 300.0, -96.0, &[]),
        figure("pusher", 0.0, 0.0, &[walk(800.0)]),
    ];
    let mut run = start(&objects, &[]);
    run.play_out();
    assert!(run.place_of("rider").x < 576.0 && run.place_of("rider").y.abs() < 0.1);
}

#[test]
fn a_small_fast_prop_lands_on_a_plank() {
    for height in spread(10, 600.0, 6000.0).chain([2750.0]) {
        let mut run = fault("pebble", |objects| objects[4]["position"] = at(0.0, -height));
        run.play_out();
        assert!(
            (run.place_of("pebble").y + 229.0).abs() < 2.0,
            "from {height}: {:?}",
            run.place_of("pebble")
        );
    }
}

#[test]
fn a_prop_behind_a_wall_is_out_of_reach() {
    for x in spread(5, 66.0, 90.0).chain([66.0]) {
        let mut run = fault("reach", |objects| objects[2]["position"] = at(x, -20.0));
        let reasons: Vec<_> = run.play_out().iter().filter_map(Event::reason).collect();
        assert_eq!((reasons, run.a().body.held().is_none()), (vec!["out_of_reach"], true), "{x}");
    }
}

#[test]
fn a_long_prop_that_is_thrown_or_dropped_at_a_wall_stays_on_this_side() {
    for (case, x) in spread(18, 400.0, 570.0).chain([527.0]).enumerate() {
        let mut run = fault("throw-wall", |objects| {
            objects[2]["position"] = at(x, 0.0);
            if case % 3 > 0 {
                let letting_go = plain(["drop", "ragdoll"][case % 3 - 1]);
                objects[2]["action_queue"] =
                    json!([{"type": "aim", "target": at(2000.0, -200.0)}, letting_go]);
            }
        });
        run.play_out();
        for id in ["it", "a"] {
            assert!(run.bounds(run.scene().find(id).unwrap()).max.x < 604.0, "{id} from {x}");
        }
    }
}

#[test]
fn a_steep_throw_has_an_impact_when_it_lands() {
    for x in spread(8, 0.0, 80.0).chain([40.0]) {
        let mut run = fault("throw-up", |objects| objects[2]["action_queue"][0]["target"] = at(x, -900.0));
        let events = run.play_out();
        assert!(
            events.iter().any(|event| event.name() == "impact" && event.target_id() == Some("floor")),
            "{x}"
        );
    }
}

#[test]
fn a_walking_figure_staggers_from_a_blow_and_then_arrives() {
    let mut run = fault("hit-walker", |_| {});
    while ticks_of(&run.step(), "impact").is_empty() {
        assert!(run.tick() < 60);
    }
    let struck_at = run.place_of("b").x;
    run.play_to(run.tick() + 10);
    assert!(run.place_of("b").x > struck_at + 20.0);
    assert_eq!(ticks_of(&run.play_out(), "arrived").len(), 1);
}

#[test]
fn every_bubble_that_starts_also_finishes_or_is_interrupted() {
    let events = fault("speech", |_| {}).play_out();
    let about_speech = events.iter().filter(|event| event.action_type() == Some("speak"));
    assert_eq!(
        about_speech.map(|event| format!("{} {event}", event.tick())).collect::<Vec<_>>(),
        [
            "7 a action_started: speak \"one\" 2 s",
            "37 a action_interrupted: speak \"one\" 2 s",
            "37 a action_started: speak \"two\" 0.5 s",
            "66 a speech_finished: speak \"two\" 0.5 s",
            "66 a action_finished: speak \"two\" 0.5 s",
            "67 a action_started: speak \"three\" 0.5 s",
            "96 a speech_finished: speak \"three\" 0.5 s",
            "96 a action_finished: speak \"three\" 0.5 s",
        ]
    );
}

#[test]
fn under_a_low_roof_there_is_no_room_to_get_up() {
    let roof = terrain("roof", "ground", [0.0, -230.0], [10.0, 0.2]);
    let mut run = start(&[floor(), roof, figure("a", 0.0, 0.0, &[plain("ragdoll"), plain("recover")])], &[]);
    let reasons: Vec<_> = run.play_out().iter().filter_map(Event::reason).collect();
    assert_eq!((reasons, run.a().body.posture()), (vec!["no_room"], Posture::Ragdoll));
}

#[test]
fn a_stack_does_not_jump_when_a_ragdoll_touches_it() {
    for x in spread(6, 150.0, 290.0) {
        let stack = (0..5)
            .map(|level| prop(&format!("c{level}"), "crate", "metal", x, -48.0 - 96.0 * f64::from(level)));
        let cast = [floor(), figure("a", 0.0, 0.0, &[wait(2.0), plain("ragdoll")])];
        let mut run = start(&cast.into_iter().chain(stack).collect::<Vec<_>>(), &[]);
        run.play_to(120);
        let top = run.place_of("c4").y;
        for _ in 0..240 {
            run.step();
            assert!(run.place_of("c4").y > top - 1.5, "{x}: {:?} from {top}", run.place_of("c4"));
        }
    }
}

#[test]
fn a_far_off_ragdoll_and_a_prop_do_not_affect_each_other() {
    for height in spread(4, 100.0, 1500.0) {
        let mut tumbling = prop("it", "crate", "wood", -2000.0, -height);
        tumbling["rotation_deg"] = json!(30);
        let limp = figure("a", 1500.0, -height, &[plain("ragdoll")]);
        let mut both = start(&[floor(), tumbling.clone(), limp.clone()], &[]);
        both.play_to(300);
        for (id, object) in [("it", tumbling), ("a", limp)] {
            let mut alone = start(&[floor(), object], &[]);
            alone.play_to(300);
            assert_eq!(alone.transform_of(id), both.transform_of(id), "{id} from {height}");
        }
    }
}

#[test]
fn a_corner_that_falls_into_a_seam_does_not_go_in() {
    for (x, height) in spread(10, -1.0, 1.0).chain([0.0]).zip(spread(11, 70.0, 900.0)) {
        let mut diamond = prop("it", "crate", "metal", x, -height);
        diamond["rotation_deg"] = json!(45);
        let mut run = start(&[tiles(true), vec![diamond]].concat(), &[]);
        run.play_out();
        assert!(
            run.bounds(EntityId::at(20)).max.y < 2.0,
            "{x} from {height}: {:?}",
            run.bounds(EntityId::at(20))
        );
    }
}

#[test]
fn what_is_pressed_into_a_seam_under_the_thin_end_of_a_ramp_comes_out_on_top() {
    for (x, y) in spread(24, -15.0, 15.0).zip(spread(25, -18.0, -4.0)) {
        let mut small = prop("it", "crate", "metal", x, y);
        small["scale"] = at(0.4, 0.4);
        let ramp = terrain("ramp", "ramp", [-170.0, -18.0], [-5.0 / 3.0, 0.3]);
        let mut run = start(&[tiles(true), vec![small, ramp]].concat(), &[]);
        run.play_out();
        let bottom = run.bounds(EntityId::at(20)).max.y;
        assert!(bottom < 2.0, "from ({x}, {y}) it ends at {bottom}");
    }
}

#[test]
fn a_blow_from_behind_speeds_a_walker_on() {
    let mut run = fault("hit-walker", |objects| {
        objects[3]["position"] = at(60.0, 0.0);
        objects[3]["action_queue"] = json!([walk(600.0)]);
    });
    let events = run.play_out();
    assert!(!ticks_of(&events, "impact").is_empty());
    assert_eq!(ticks_of(&events, "arrived"), [152]);
}

#[test]
fn two_walkers_collide_in_the_tick_that_they_touch() {
    let gap_at_meeting = |x: i32| {
        let mut run =
            start(&[floor(), figure("a", 0.0, 0.0, &[walk(300.0)]), figure("b", x.into(), 0.0, &[])], &[]);
        while ticks_of(&run.step(), "collided").is_empty() {
            assert!(run.tick() < 100, "they never meet");
        }
        f64::from(x) - run.a().body.feet().x
    };
    let gaps: Vec<_> = (100..130).map(gap_at_meeting).collect();
    let [least, most] = [f64::min, f64::max].map(|pick| gaps.iter().copied().reduce(pick).unwrap());
    // A walker goes 5 px in a tick.
    assert!(most - least < 5.0, "{gaps:?}");
}
