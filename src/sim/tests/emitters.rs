//! Projectiles, spray and light.

use super::*;
use crate::json::limits;
use crate::sim::physics::GRAVITY;

/// A prop of the kit or a fixture that hangs in the air.
fn mounted_gun(asset: &str, y: f64, degrees: f64) -> Value {
    json!({"id": "gun", "type": "prop", "asset_id": asset, "position": at(0.0, y), "rotation_deg": degrees, "fixed": true})
}

fn fire(seconds: f64) -> Value {
    timed(0.0, "use", "gun", json!({"duration": seconds}))
}

fn shooter(weapon: &str, build: &str, target: Value) -> Vec<Value> {
    let queue = [with(plain("aim"), target), json!({"type": "use", "duration": 0.2})];
    armed(of_build(build, figure("a", 0.0, 0.0, &queue)), "gun", weapon)
}

#[test]
fn a_projectile_has_the_range_of_its_speed_and_angle() {
    for degrees in [15.0, 45.0, 70.0] {
        let mut run =
            start(&[mounted_gun("tests/fixtures/machines/cannon.prop", 0.0, -degrees)], &[fire(0.1)]);
        assert_eq!(run.play_to_event("fired").target_id(), Some("gun#1"));
        let mut before = run.place_of("gun#1");
        while run.place_of("gun#1").y < 0.0 {
            before = run.place_of("gun#1");
            run.step();
        }
        let now = run.place_of("gun#1");
        let range = before.lerp(now, before.y / (before.y - now.y)).x;
        let expected = 900.0 * 900.0 * Vec2::from_degrees(2.0 * degrees).y / GRAVITY;
        assert_near(range, expected, 0.01 * expected);
    }
}

#[test]
fn an_arrow_flies_point_first_and_is_gone_after_its_lifetime() {
    let mut run = start(&[floor(), mounted_gun("kit://bow", -300.0, -60.0)], &[fire(0.1)]);
    let fired = run.play_to_event("fired").tick();
    for _ in 0..140 {
        run.step();
        let velocity = run.velocity(run.find("gun#1").unwrap()).unwrap();
        assert_near(run.degrees_of("gun#1"), velocity.degrees(), 3.0);
    }
    run.play_out();
    assert_eq!(run.tick(), fired + 8 * 60);
    assert!(run.entities()[run.find("gun#1").unwrap()].is_hidden());
}

#[test]
fn a_loose_gun_recoils_with_the_momentum_of_its_shot() {
    let keys = json!({"fixed": false, "gravity_scale": 0, "drag": 0, "mass": 20});
    let mut run =
        start(&[with(mounted_gun("tests/fixtures/machines/cannon.prop", 0.0, 0.0), keys)], &[fire(0.1)]);
    run.play_to_event("fired");
    assert_near(run.velocity(run.find("gun").unwrap()).unwrap().x, -900.0 * 2.0 / 20.0, 1.0);
}

#[test]
fn aim_allows_for_the_drop() {
    assert_faultless(seeds(24), |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let weapon = rng.choice(["pistol", "bow"]).unwrap();
        let place = vec2(
            between(&mut rng, 400.0, 1500.0) * rng.choice([-1.0, 1.0]).unwrap(),
            between(&mut rng, -500.0, -60.0),
        );
        let mut objects = shooter(weapon, BUILDS[rng.usize(..BUILDS.len())], json!({"object_id": "mark"}));
        objects.push(floor());
        objects.push(with(
            prop("mark", "crate", "wood", place.x, place.y),
            json!({"fixed": true, "scale": at(0.4, 0.4)}),
        ));
        let events = start(&objects, &[]).play_to(150);
        let is_hit = |event: &Event| event.name() == "impact" && event.target_id() == Some("mark");
        if events.iter().any(is_hit) { Ok(()) } else { Err(format!("the {weapon} misses {place:?}")) }
    });
}

#[test]
fn a_shot_knocks_a_figure_down_and_sets_off_a_rule_that_names_the_gun() {
    let mut objects = shooter("pistol", "", json!({"object_id": "b"}));
    objects.extend([floor(), figure("b", 700.0, 0.0, &[])]);
    let boast =
        rule("boast", json!({"type": "impact", "source_id": "gun", "target_id": "b"}), &[say("Ha", 0.5)]);
    let mut run = start(&objects, &[boast]);
    assert_eq!(ticks_of(&run.play_to(120), "rule_fired").len(), 1);
    assert_eq!(run.body_of("b").posture(), Posture::Ragdoll);
}

#[test]
fn a_shield_stops_an_arrow() {
    let mut objects = shooter("bow", "", json!({"object_id": "b"}));
    let defender = with(
        figure("b", 900.0, 0.0, &[json!({"type": "block", "object_id": "a"})]),
        json!({"facing": "left"}),
    );
    objects.extend(armed(defender, "shield", "shield"));
    objects.push(floor());
    let mut run = start(&objects, &[]);
    let events = run.play_to(200);
    assert_eq!(ticks_of(&events, "parried").len(), 1);
    assert_eq!(reasons_of(&events), [""; 0]);
    assert_eq!(run.body_of("b").posture(), Posture::Animated);
}

#[test]
fn a_shot_knocks_a_mug_off_a_crate() {
    let mut objects = shooter("pistol", "", json!({"object_id": "mug"}));
    objects.extend([
        floor(),
        prop("box", "crate", "wood", 600.0, -48.0),
        with(kit("mug", "mug", 600.0), json!({"on": "box"})),
    ]);
    let mut run = start(&objects, &[]);
    run.play_to(200);
    assert!(run.place_of("mug").y > -60.0 && run.place_of("mug").x > 650.0, "{:?}", run.place_of("mug"));
}

#[test]
fn spray_pushes_what_is_light_and_not_what_is_heavy() {
    for (material, moves) in [("cardboard", true), ("wood", false)] {
        let objects = [
            floor(),
            mounted_gun("kit://extinguisher", -20.0, 0.0),
            prop("box", "crate", material, 250.0, -48.0),
        ];
        let mut run = start(&objects, &[fire(2.0)]);
        let events = run.play_out();
        assert_eq!(
            events.iter().filter(|it| it.name() == "emitter_hit" && it.target_id() == Some("box")).count(),
            1
        );
        assert_eq!(run.place_of("box").x > 270.0, moves, "{material}: {:?}", run.place_of("box"));
    }
}

#[test]
fn terrain_cuts_light_off() {
    let wall = terrain("wall", "ground", [420.0, -150.0], [1.0, 5.0]);
    let mut run = start(&[floor(), wall, mounted_gun("kit://flashlight", -300.0, 0.0)], &[fire(1.0)]);
    run.play_to(10);
    let (_, glow) = run.glows().next().unwrap();
    let (above, below): (Vec<&Vec2>, Vec<&Vec2>) = glow.ends.iter().partition(|end| end.y < -301.0);
    assert!(above.len() > 20 && above.iter().all(|end| (end.distance(glow.from) - 900.0).abs() < 0.01));
    assert!(below.len() > 20 && below.iter().all(|end| (end.x - 300.0).abs() < 0.01));
}

#[test]
fn projectiles_are_limited() {
    let mut run = start(&[mounted_gun("tests/fixtures/machines/hose.prop", 0.0, -80.0)], &[fire(10.0)]);
    let mut fired = 0;
    while run.tick() < 620 {
        fired += ticks_of(&run.step(), "fired").len();
        assert!(run.entities().iter().filter(|it| !it.is_hidden()).count() <= 1 + limits::LIVE_PROJECTILES);
    }
    assert_eq!(fired, limits::PROJECTILES);
}

#[test]
fn an_aim_is_steady_at_any_distance_and_a_shot_from_there_hits() {
    for (x, part) in [100.0, 150.0, 220.0, 360.0, 390.0].into_iter().flat_map(|x| [(x, "head"), (x, "chest")])
    {
        let queue = [json!({"type": "aim", "object_id": "b", "part": part}), json!({"type": "use", "at": 1})];
        let mut objects = armed(figure("a", 0.0, 0.0, &queue), "gun", "pistol");
        objects.extend([floor(), figure("b", x, 0.0, &[])]);
        let mut run = start(&objects, &[]);
        run.play_to(50);
        let before = run.place_of("gun");
        run.step();
        assert_near(run.place_of("gun").distance(before), 0.0, 0.1);
        run.play_to(90);
        assert_eq!(run.body_of("b").posture(), Posture::Ragdoll, "{x}, {part}");
    }
}

#[test]
fn a_figure_that_lies_finishes_aiming_at_what_is_behind_it() {
    let aimer = with(
        figure("a", 0.0, 0.0, &[json!({"type": "aim", "target": at(-600.0, -100.0)})]),
        json!({"stance": "lying"}),
    );
    let mut objects = armed(aimer, "gun", "pistol");
    objects.push(floor());
    let mut run = start(&objects, &[]);
    run.play_to(60);
    assert_eq!((run.statuses().as_str(), run.is_idle()), ("aim:completed", true));
}
