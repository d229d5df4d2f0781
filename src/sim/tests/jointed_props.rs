//! Figures that pick up, pull, push and ride props that have joints.

use super::*;

/// A cart whose wheels stand on the floor, and its axles. Its handle is on its left.
fn cart(x: f64) -> (Vec<Value>, Vec<Value>) {
    let part = |id: &str, name: &str, x, y| json!({"id": id, "type": "prop", "asset_id": format!("kit://{name}"), "position": at(x, y)});
    let radius = crate::model::builtin::Builtin::Wheel.prop().bounds().unwrap().max.x;
    let objects = vec![
        floor(),
        part("cart", "cart", x, -radius - 30.0),
        part("front_wheel", "wheel", x + 80.0, -radius),
        part("back_wheel", "wheel", x - 80.0, -radius),
    ];
    let axle = |side: &str| {
        joint(side, "hinge", on(&format!("{side}_wheel")), json!({"object_id": "cart", "anchor": side}))
    };
    (objects, vec![axle("front"), axle("back")])
}

/// Plays to a tick, and checks that the joints hold all the way.
#[track_caller]
fn play_holding(run: &mut Run, last_tick: u32) -> Vec<Event> {
    let mut events = Vec::new();
    while run.tick() < last_tick {
        events.extend(run.step());
        assert!(run.widest_joint_gap() < 2.0, "tick {}: {} px", run.tick(), run.widest_joint_gap());
    }
    events
}

#[test]
fn a_cart_rolls() {
    let (objects, joints) = cart(0.0);
    let mut run =
        start_jointed(&objects, &joints, &[timed(0.1, "push", "cart", json!({"velocity": at(300.0, 0.0)}))]);
    play_holding(&mut run, 90);
    let rolled = run.place_of("cart").x;
    assert!(rolled > 180.0, "{rolled}");
    let radius = -run.place_of("front_wheel").y;
    let spin = run.props.flight(run.find("front_wheel").unwrap(), &run.world).unwrap().spin.to_radians();
    assert_near(spin * radius, run.velocity(run.find("cart").unwrap()).unwrap().x, 5.0);
}

#[test]
fn a_figure_pulls_a_cart_by_its_handle() {
    for build in &BUILDS[..3] {
        let (mut objects, joints) = cart(400.0);
        let queue = [json!({"type": "equip", "prop_id": "cart"}), walk(-600.0), plain("drop")];
        objects.push(of_build(build, figure("a", -100.0, 0.0, &queue)));
        let mut run = start_jointed(&objects, &joints, &[]);
        assert_eq!(reasons_of(&play_holding(&mut run, 540)), [""; 0], "{build}");
        assert_eq!(run.statuses(), "equip:completed walk_to:completed drop:completed");
        assert_near(run.place_of("cart").x, -450.0, 220.0);
        assert_near(run.degrees_of("cart"), 0.0, 2.0);
    }
}

#[test]
fn a_figure_pushes_a_cart_that_is_in_its_way() {
    let (mut objects, joints) = cart(300.0);
    objects.push(figure("a", -100.0, 0.0, &[walk(700.0)]));
    let mut run = start_jointed(&objects, &joints, &[]);
    assert_eq!(reasons_of(&play_holding(&mut run, 420)), [""; 0]);
    assert!(run.place_of("cart").x > 700.0);
}

#[test]
fn a_figure_rides_a_driven_cart() {
    let (mut objects, mut joints) = cart(0.0);
    objects.push(json!({"id": "a", "type": "stickman", "on": "cart", "position": {"x": 0}}));
    for axle in &mut joints {
        axle["motor"] = json!({"speed": 180});
    }
    let mut run = start_jointed(&objects, &joints, &[]);
    play_holding(&mut run, 240);
    assert!(run.place_of("cart").x > 350.0);
    assert_near(run.place_of("a").x, run.place_of("cart").x, 15.0);
    assert!(run.place_of("a").y < -60.0);
}

#[test]
fn a_figure_tips_a_see_saw_unless_the_other_end_is_heavier() {
    for (mass, tilt) in [(12.0, 10.0), (60.0, -10.0)] {
        let beam = with(prop("beam", "plank", "wood", 0.0, -80.0), json!({"scale": at(2.5, 1.0)}));
        let weight = with(prop("weight", "crate", "wood", -200.0, -140.0), json!({"mass": mass}));
        let pivot = with(
            joint("pivot", "hinge", on("beam"), pinned(0.0, -80.0)),
            json!({"limits": {"min": -10, "max": 10}}),
        );
        let mut run = start_jointed(&[floor(), beam, weight, figure("a", 200.0, -92.0, &[])], &[pivot], &[]);
        play_holding(&mut run, 240);
        assert_near(run.degrees_of("beam"), tilt, 0.6);
        assert_near(run.place_of("a").y, -92.0 + 3.5 * tilt, 6.0);
    }
}

#[test]
fn a_rope_holds_when_a_figure_walks_off_with_what_hangs_on_it() {
    let lantern =
        json!({"id": "lamp", "type": "prop", "asset_id": "kit://lantern", "position": at(200.0, -170.0)});
    let rope = joint("cord", "rope", json!({"object_id": "lamp", "anchor": "handle"}), pinned(200.0, -600.0));
    let queue = [json!({"type": "equip", "prop_id": "lamp"}), walk(-900.0)];
    let mut run = start_jointed(&[floor(), lantern, figure("a", 0.0, 0.0, &queue)], &[rope], &[]);
    let events = play_holding(&mut run, 600);
    assert_eq!(ticks_of(&events, "equipped").len(), 1);
    assert_eq!(ticks_of(&events, "released").len(), 1, "it is pulled out of the hand");
    assert_near(run.place_of("a").x, -900.0, 1.0);
}

#[test]
fn a_figure_walks_with_a_balloon_on_the_prop_in_its_hand() {
    let balloon =
        json!({"id": "balloon", "type": "prop", "asset_id": "kit://balloon", "position": at(200.0, -330.0)});
    let rope = joint("string", "rope", json!({"object_id": "balloon", "anchor": "knot"}), on("case"));
    let queue = [json!({"type": "equip", "prop_id": "case"}), walk(-500.0)];
    let objects = [floor(), kit("case", "briefcase", 200.0), balloon, figure("a", 0.0, 0.0, &queue)];
    let mut run = start_jointed(&objects, &[rope], &[]);
    assert_eq!(reasons_of(&play_holding(&mut run, 600)), [""; 0]);
    assert_near(run.place_of("case").x, -560.0, 40.0);
    assert!(run.place_of("case").y < -40.0);
    assert_near(run.place_of("balloon").x, -560.0, 120.0);
    assert!(run.place_of("balloon").y < run.place_of("case").y - 200.0);
}

#[test]
fn a_route_gets_past_a_cart_that_rolls_by() {
    let (mut objects, joints) = cart(900.0);
    objects.push(figure("a", -100.0, 0.0, &[json!({"type": "go_to", "target": at(1400.0, 0.0)})]));
    let push = timed(0.1, "push", "cart", json!({"velocity": at(-250.0, 0.0)}));
    let mut run = start_jointed(&objects, &joints, &[push]);
    assert_eq!(ticks_of(&play_holding(&mut run, 1200), "arrived").len(), 1);
}

fn on_prop(prop: &str, x: f64, queue: &[Value]) -> Value {
    with(figure("a", x, 0.0, queue), json!({"on": prop, "position": {"x": x}}))
}

/// A plank whose top is at (0, 0), on a slider.
fn lift(degrees: f64, pixels: f64) -> (Value, Value) {
    let keys = json!({"axis_deg": degrees, "limits": {"min": 0, "max": pixels}, "motor": {"speed": 100}});
    (
        prop("lift", "plank", "wood", 0.0, 12.0),
        with(joint("rail", "slider", on("lift"), pinned(0.0, 12.0)), keys),
    )
}

#[test]
fn a_figure_waits_for_a_motor_that_a_rule_of_a_paused_run_starts() {
    let banks = [0.0, 1100.0].map(|x| terrain(&format!("bank{x}"), "ground", [x, 30.0], [1.0, 1.0]));
    let bridge = with(prop("bridge", "plank", "metal", 550.0, 612.0), json!({"scale": at(3.0, 1.0)}));
    let keys = json!({"axis_deg": -90, "limits": {"min": 0, "max": 600}});
    let rail = with(joint("rail", "slider", on("bridge"), pinned(550.0, 612.0)), keys);
    let walker = figure("a", 0.0, 0.0, &[json!({"type": "go_to", "target": at(1100.0, 0.0)})]);
    let mut run = start_jointed(&[&banks[..], &[bridge, walker]].concat(), &[rail], &[]);
    run.pause();
    run.edit(
        &json!({"op": "add_rule", "rule": timed(6.0, "motor", "rail", json!({"speed": 400}))}).to_string(),
    )
    .unwrap();
    assert_eq!(ticks_of(&run.play_to(900), "arrived").len(), 1);
}

#[test]
fn a_figure_does_not_wait_for_a_motor_whose_rule_has_been_removed() {
    let banks = [0.0, 1100.0].map(|x| terrain(&format!("bank{x}"), "ground", [x, 30.0], [1.0, 1.0]));
    let bridge = with(prop("bridge", "plank", "metal", 550.0, 612.0), json!({"scale": at(3.0, 1.0)}));
    let keys = json!({"axis_deg": -90, "limits": {"min": 0, "max": 600}});
    let rail = with(joint("rail", "slider", on("bridge"), pinned(550.0, 612.0)), keys);
    let walker = figure("a", 0.0, 0.0, &[json!({"type": "go_to", "target": at(1100.0, 0.0)})]);
    let raise = timed(6.0, "motor", "rail", json!({"speed": 400}));
    let removal = json!({"op": "remove_rule", "rule_id": raise["id"]});
    let mut run = start_jointed(&[&banks[..], &[bridge, walker]].concat(), &[rail], &[raise]);
    run.pause();
    run.edit(&removal.to_string()).unwrap();
    assert_eq!(ticks_of(&run.play_to(300), "blocked").len(), 1);
}

#[test]
fn a_figure_stands_upright_on_a_lift_that_goes_any_way() {
    for degrees in [-90.0, 90.0, -45.0, 170.0] {
        let (deck, rail) = lift(degrees, 300.0);
        let mut run = start_jointed(&[deck, on_prop("lift", 0.0, &[])], &[rail], &[]);
        let hip = run.body_of("a").pose().hip;
        while run.tick() < 240 {
            run.step();
            let body = run.body_of("a");
            let top = run.place_of("lift") - vec2(0.0, 12.0);
            assert_near(body.pose().hip.distance(top + hip), 0.0, 6.0);
            assert!(body.pose().ankles(&body.figure).iter().all(|ankle| (ankle.y - top.y).abs() < 10.0));
        }
    }
}

#[test]
fn a_figure_waits_for_a_ferry_to_take_it_across() {
    let (deck, rail) = lift(0.0, 750.0);
    let bank = terrain("bank", "ground", [1115.0, 30.0], [2.0, 1.0]);
    let rider = on_prop("lift", 0.0, &[json!({"type": "go_to", "target": at(1200.0, 0.0)})]);
    let mut run = start_jointed(&[deck, bank, rider], &[rail], &[]);
    assert_eq!(ticks_of(&play_holding(&mut run, 780), "arrived").len(), 1);
}

#[test]
fn a_figure_crosses_a_rope_bridge() {
    for deck_y in [-13.0, 12.0] {
        let bank = |id, x| terrain(id, "ground", [x, 30.0], [2.0, 1.0]);
        let walker = figure("a", -600.0, 0.0, &[json!({"type": "go_to", "target": at(600.0, 0.0)})]);
        let mut objects = vec![bank("left", -645.0), bank("right", 645.0), walker];
        let end = |index: u8, x: f64| json!({"object_id": format!("p{index}"), "offset": at(x, 0.0)});
        let mut joints = vec![joint("last", "hinge", end(9, 125.0), pinned(400.0, deck_y))];
        for index in 0..10 {
            let plank = prop(&format!("p{index}"), "plank", "wood", 80.0 * f64::from(index) - 360.0, deck_y);
            objects.push(with(plank, json!({"scale": at(0.32, 1.0)})));
            let before =
                u8::checked_sub(index, 1).map_or(pinned(-400.0, deck_y), |before| end(before, 125.0));
            joints.push(joint(&format!("j{index}"), "hinge", end(index, -125.0), before));
        }
        let mut run = start_jointed(&objects, &joints, &[]);
        assert_eq!(ticks_of(&play_holding(&mut run, 480), "arrived").len(), 1, "{deck_y}");
    }
}

#[test]
fn a_cart_stays_on_its_wheels_when_it_is_pulled_or_pushed_by_its_handle() {
    for (to_x, pace) in [(-700.0, "walk"), (900.0, "walk"), (-900.0, "run"), (1100.0, "run")] {
        let (mut objects, joints) = cart(300.0);
        let queue = [json!({"type": "equip", "prop_id": "cart"}), with(walk(to_x), json!({"pace": pace}))];
        objects.push(figure("a", 0.0, 0.0, &queue));
        let mut run = start_jointed(&objects, &joints, &[]);
        while run.tick() < 480 {
            assert_eq!(ticks_of(&run.step(), "released"), [0; 0], "{to_x}");
            assert_near(run.degrees_of("cart"), 0.0, 2.0);
        }
        assert_near(run.place_of("cart").x, to_x + 230.0, 30.0);
        assert!(run.is_idle());
    }
}

#[test]
fn a_figure_rides_a_swing_and_tips_a_see_saw_by_sitting_on_it() {
    let sitter = |x| figure("a", x, 0.0, &[json!({"type": "sit", "object_id": "seat"})]);
    let seat = |width| with(prop("seat", "plank", "wood", 0.0, -100.0), json!({"scale": at(width, 1.0)}));
    let rope = |id, x: f64| {
        joint(id, "rope", json!({"object_id": "seat", "offset": at(2.0 * x, 0.0)}), pinned(x, -600.0))
    };
    let push = timed(4.0, "push", "seat", json!({"velocity": at(300.0, 0.0)}));
    let mut run =
        start_jointed(&[floor(), seat(0.5), sitter(-300.0)], &[rope("l", -55.0), rope("r", 55.0)], &[push]);
    play_holding(&mut run, 280);
    assert!(run.place_of("seat").x > 100.0 && run.body_of("a").is_settled_in_stance());
    assert_near(run.body_of("a").pose().hip.distance(run.place_of("seat")), 0.0, 50.0);

    let pivot = joint("pivot", "hinge", on("seat"), pinned(0.0, -100.0));
    let mut run = start_jointed(&[floor(), seat(2.5), sitter(-500.0)], &[pivot], &[]);
    play_holding(&mut run, 420);
    assert!(run.degrees_of("seat") < -15.0 && run.body_of("a").is_settled_in_stance() && run.is_idle());
    assert!(run.place_of("a").y <= 0.01);
}

#[test]
fn showing_a_jointed_prop_flings_nothing() {
    for shown in [&["cart"][..], &["front_wheel"], &["back_wheel", "cart", "front_wheel"]] {
        let (mut objects, joints) = cart(0.0);
        for part in &mut objects[1..] {
            part["hidden"] = json!(true);
        }
        let rules: Vec<_> = shown.iter().map(|id| timed(0.5, "show", id, json!({}))).collect();
        let mut run = start_jointed(&objects, &joints, &rules);
        run.play_out();
        assert!(run.tick() < 240 && run.place_of(shown[0]).length() < 100.0);
        assert_eq!(run.joints().count(), if shown.len() == 3 { 2 } else { 0 });
    }
    let (objects, joints) = cart(0.0);
    let roll = timed(0.2, "push", "front_wheel", json!({"velocity": at(200.0, 0.0)}));
    let mut run = start_jointed(
        &objects,
        &joints,
        &[timed(0.1, "hide", "cart", json!({})), roll, timed(2.0, "show", "cart", json!({}))],
    );
    run.play_to(300);
    assert!(run.place_of("cart").length() < 150.0 && run.joints().count() == 1);
}
