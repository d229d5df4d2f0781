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
