//! Whatever a person could be asked to do in a cluttered room, a figure of any build gets done.

use fastrand::Rng;

use super::levels::block;
use super::*;

const THINGS: [&str; 9] = [
    "sword",
    "hammer",
    "briefcase",
    "frying_pan",
    "flashlight",
    "guitar",
    "lantern",
    "shield",
    "watering_can",
];

fn sample(id: &str, name: &str, x: f64, y: f64) -> Value {
    json!({"id": id, "type": "prop", "asset_id": format!("props/{name}.prop"), "position": at(x, y)})
}

/// Steps that go up in `direction` from `x`. Returns where the landing at their top begins, and its height.
fn add_stairs(objects: &mut Vec<Value>, rng: &mut Rng, x: f64, direction: f64) -> Vec2 {
    let rise = between(rng, 12.0, 42.0);
    let tread = between(rng, 20.0, 70.0);
    let steps = rng.u8(2..8);
    for step in 0..steps {
        let sides = [x + direction * tread * f64::from(step), x + direction * 1100.0];
        objects.push(block(&format!("step_{step}"), sides, -rise * f64::from(step + 1), rise));
    }
    vec2(x + direction * tread * f64::from(steps - 1), -rise * f64::from(steps))
}

/// Plays a run out, and says what went wrong in it.
fn trouble(run: &mut Run, name: &str) -> Result<Vec<Event>, String> {
    let mut events = run.step();
    while !run.is_idle() && run.tick() < 7200 {
        events.extend(run.step());
    }
    let failure = events.iter().find(|event| ["blocked", "action_failed"].contains(&event.name()));
    let fault = match failure {
        Some(event) => format!("tick {}: {event}", event.tick()),
        None if !run.is_idle() => format!("it never ends: {}", run.statuses()),
        None => return Ok(events),
    };
    keep(run, name);
    Err(fault)
}

#[test]
fn every_flight_of_stairs_is_walked_up_and_down() {
    assert_faultless(seeds(150), |seed| {
        let mut rng = Rng::with_seed(seed);
        let direction = if rng.bool() { 1.0 } else { -1.0 };
        let mut objects = vec![floor()];
        let top =
            add_stairs(&mut objects, &mut rng, 200.0 * direction, direction) + vec2(80.0 * direction, 0.0);
        let pace = ["walk", "run"][rng.usize(..2)];
        let queue = [levels::go_to(top, pace), levels::go_to(Vec2::ZERO, pace)];
        objects.push(of_build(BUILDS[rng.usize(..BUILDS.len())], figure("a", 0.0, 0.0, &queue)));
        let events = trouble(&mut start(&objects, &[]), &format!("stairs-{seed}"))?;
        if ticks_of(&events, "arrived").len() == 2 { Ok(()) } else { Err("it doesn't arrive".into()) }
    });
}

/// The figure `a` fetches `it` from beyond some clutter, from the floor, a table or the top of some stairs, hits a
/// crate, puts it down, and brings it to `b`.
fn errand(seed: u64) -> Vec<Value> {
    let mut rng = Rng::with_seed(seed);
    let direction = if rng.bool() { 1.0 } else { -1.0 };
    let mut objects = vec![terrain("floor", "ground", [0.0, 30.0], [30.0, 1.0])];
    let mut x = 0.0;
    for number in 0..rng.u8(..4) {
        x += direction * between(&mut rng, 260.0, 420.0);
        let id = format!("clutter_{number}");
        let mut thing = match rng.u8(..3) {
            0 => prop(&id, rng.choice(["crate", "plank", "triangle"]).unwrap(), "wood", x, -50.0),
            _ => sample(&id, rng.choice(THINGS).unwrap(), x, -100.0),
        };
        thing["rotation_deg"] = json!(rng.choice([0, 90, -90]));
        thing["position"]["y"] = json!(-125);
        objects.push(thing);
    }
    x += direction * between(&mut rng, 350.0, 500.0);
    let ground = match rng.u8(..3) {
        0 => vec2(x, 0.0),
        1 => {
            let height = between(&mut rng, 50.0, 130.0);
            objects.push(block("table", [x - 130.0, x + 130.0], -height, height));
            vec2(x + between(&mut rng, -40.0, 40.0), -height)
        }
        _ => add_stairs(&mut objects, &mut rng, x, direction) + vec2(direction * 300.0, 0.0),
    };
    let mut it = sample("it", rng.choice(THINGS).unwrap(), ground.x, ground.y - 70.0);
    it["rotation_deg"] = json!(if it["asset_id"] == "props/guitar.prop" { 0 } else { 90 });
    let blow = [
        json!({"type": "play", "clip": "kick", "object_id": "box"}),
        json!({"type": "swing", "object_id": "box"}),
    ];
    let queue = [
        wait(2.5),
        json!({"type": "equip", "prop_id": "it"}),
        blow[rng.usize(..2)].clone(),
        json!({"type": "put"}),
        json!({"type": "equip", "prop_id": "it"}),
        json!({"type": "give", "to_id": "b"}),
    ];
    objects.extend([
        it,
        prop("box", "crate", "metal", -direction * 900.0, -48.0),
        of_build(BUILDS[rng.usize(..BUILDS.len())], figure("a", 0.0, 0.0, &queue)),
        of_build(BUILDS[rng.usize(..3)], figure("b", -direction * 300.0, 0.0, &[])),
    ]);
    objects
}

#[test]
fn seeded_errands_all_succeed() {
    assert_faultless(seeds(60), |seed| {
        let mut run = start(&errand(seed), &[]);
        trouble(&mut run, &format!("errand-{seed}"))?;
        let receiver = run.actor(run.find("b").unwrap()).unwrap();
        if receiver.body.held().is_some() { Ok(()) } else { Err("it is not handed over".into()) }
    });
}

#[test]
fn a_reasonable_throw_is_caught() {
    assert_faultless(seeds(150), |seed| {
        let mut rng = Rng::with_seed(seed);
        let x = between(&mut rng, 450.0, 1100.0) * if rng.bool() { 1.0 } else { -1.0 };
        let target = at(x + between(&mut rng, -200.0, 200.0), between(&mut rng, -260.0, -100.0));
        let mut thrower = figure("b", 0.0, 0.0, &[json!({"type": "throw", "target": target})]);
        thrower["holding"] = json!({"prop_id": "it"});
        let mut catcher = figure("a", x, 0.0, &[json!({"type": "catch", "prop_id": "it"})]);
        catcher["facing"] = json!(rng.choice(["left", "right", "forward"]));
        let objects = [
            floor(),
            of_build(BUILDS[rng.usize(..4)], catcher),
            of_build(BUILDS[rng.usize(..3)], thrower),
            sample("it", rng.choice(THINGS).unwrap(), 0.0, 0.0),
        ];
        let mut run = start(&objects, &[]);
        let events = trouble(&mut run, &format!("catch-{seed}"))?;
        match events.iter().find(|event| ["impact", "collided"].contains(&event.name())) {
            Some(event) => Err(event.to_string()),
            None if run.a().body.held().is_none() => Err("it is not caught".into()),
            None => Ok(()),
        }
    });
}

#[test]
fn a_catch_that_cannot_be_made_fails_with_the_reason() {
    let reasons = |throw: Value, catch: Value| {
        let mut thrower = figure("b", 0.0, 0.0, &[throw]);
        thrower["holding"] = json!({"prop_id": "it"});
        let objects =
            [floor(), figure("a", 1500.0, 0.0, &[catch]), thrower, sample("it", "hammer", 0.0, 0.0)];
        Vec::from_iter(start(&objects, &[]).play_out().iter().filter_map(Event::reason))
    };
    let catch = json!({"type": "catch", "prop_id": "it"});
    assert_eq!(reasons(json!({"type": "throw", "target": at(-600.0, 0.0)}), catch.clone()), ["missed"]);
    assert_eq!(reasons(wait(0.1), json!({"type": "catch", "prop_id": "it", "timeout": 1})), ["timeout"]);
    assert_eq!(reasons(wait(0.1), catch), [""; 0], "without a timeout it waits, and the run comes to rest");
}
