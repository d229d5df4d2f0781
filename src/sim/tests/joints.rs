//! Joints, against closed forms.

use std::f64::consts::TAU;

use super::*;
use crate::model::scene::time::TICK;
use crate::sim::physics::GRAVITY;

/// A ball that the air doesn't slow.
fn bob(id: &str, x: f64, y: f64, mass: f64) -> Value {
    with(prop(id, "ball", "wood", x, y), json!({"mass": mass, "drag": 0}))
}

/// The mean seconds between the times that a value rises through zero, in the next twenty seconds.
fn period(run: &mut Run, value: impl Fn(&Run) -> f64) -> f64 {
    let mut crossings = Vec::new();
    for _ in 0..1200 {
        let before = value(run);
        run.step();
        let now = value(run);
        if before < 0.0 && now >= 0.0 {
            crossings.push((f64::from(run.tick()) - now / (now - before)) * TICK);
        }
    }
    (crossings.last().unwrap() - crossings[0]) / (crossings.len() - 1) as f64
}

#[test]
fn a_pendulum_has_the_period_of_its_length() {
    for length in [150.0, 400.0, 900.0] {
        let place = Vec2::from_degrees(84.0) * length;
        let rope = joint("line", "rope", on("bob"), pinned(0.0, 0.0));
        let mut run = start_jointed(&[bob("bob", place.x, place.y, 5.0)], &[rope], &[]);
        let expected = TAU * (length / GRAVITY).sqrt();
        assert_near(period(&mut run, |run| run.place_of("bob").x), expected, 0.005 * expected);
    }
}

#[test]
fn a_spring_has_the_frequency_and_the_sag_of_its_stiffness() {
    for (mass, stiffness) in [(2.0, 40.0), (10.0, 90.0), (5.0, 400.0)] {
        let spring =
            with(joint("coil", "spring", on("bob"), pinned(0.0, 0.0)), json!({"stiffness": stiffness}));
        let mut run = start_jointed(&[bob("bob", 0.0, 300.0, mass)], &[spring], &[]);
        let rest = 300.0 + mass * GRAVITY / stiffness;
        let expected = TAU * (mass / stiffness).sqrt();
        assert_near(period(&mut run, |run| run.place_of("bob").y - rest), expected, 0.01 * expected);
        run.play_to(3600);
        assert_near(run.place_of("bob").y, rest, 0.01 * rest);
    }
}

/// The degrees that a lever has turned by after a second, with masses welded on 100 px left and 50 px right of its hinge.
fn lever(left: f64, right: f64) -> f64 {
    let objects = [
        prop("beam", "plank", "wood", 0.0, 0.0),
        bob("left", -100.0, 0.0, left),
        bob("right", 50.0, 0.0, right),
    ];
    let joints = [
        joint("pivot", "hinge", on("beam"), pinned(0.0, 0.0)),
        joint("left_weld", "weld", on("beam"), on("left")),
        joint("right_weld", "weld", on("beam"), on("right")),
    ];
    let mut run = start_jointed(&objects, &joints, &[]);
    run.play_to(60);
    run.degrees_of("beam")
}

#[test]
fn a_lever_balances_when_its_moments_are_equal() {
    assert_near(lever(10.0, 20.0), 0.0, 0.2);
    assert!(lever(10.0, 21.0) > 4.0);
    assert!(lever(10.5, 20.0) < -4.0);
}

/// Links of 24 px from a pin at the origin along a direction, and then a load.
fn chain(links: u8, degrees: f64, load: f64) -> Run {
    let along = Vec2::from_degrees(degrees);
    let end = |index: u8, x: f64| json!({"object_id": format!("link{index}"), "offset": at(x, 0.0)});
    let mut objects = Vec::new();
    let mut joints = Vec::new();
    for index in 0..links {
        let middle = along * (24.0 * (f64::from(index) + 0.5));
        let link = prop(&format!("link{index}"), "plank", "metal", middle.x, middle.y);
        objects.push(with(link, json!({"scale": at(0.1, 0.3), "rotation_deg": degrees, "mass": 1})));
        let above = index.checked_sub(1).map_or(pinned(0.0, 0.0), |above| end(above, 120.0));
        joints.push(joint(&format!("pin{index}"), "hinge", end(index, -120.0), above));
    }
    let place = along * (24.0 * f64::from(links));
    objects.push(with(bob("load", place.x, place.y, load), json!({"scale": at(0.5, 0.5)})));
    joints.push(joint("hook", "hinge", on("load"), end(links - 1, 120.0)));
    start_jointed(&objects, &joints, &[])
}

#[test]
fn a_chain_of_thirty_links_holds_fifty_times_the_mass_of_one() {
    for degrees in [90.0, 45.0, 0.0] {
        let mut run = chain(30, degrees, 50.0);
        let (energy, mass) = run.world.energy_and_mass();
        for _ in 0..300 {
            run.step();
            assert!(
                run.widest_joint_gap() < 2.0,
                "{degrees}°, tick {}: {}",
                run.tick(),
                run.widest_joint_gap()
            );
            assert!(run.world.energy_and_mass().0 < energy + mass * GRAVITY);
        }
        assert!(run.place_of("load").length() < 30.0 * 24.0 * 1.02);
    }
}

#[test]
fn a_hinge_stops_at_its_limits() {
    let end = json!({"object_id": "flap", "offset": at(-120.0, 0.0)});
    let hinge =
        with(joint("pin", "hinge", end, pinned(0.0, 0.0)), json!({"limits": {"min": -10, "max": 30}}));
    let mut run = start_jointed(&[prop("flap", "plank", "wood", 120.0, 0.0)], &[hinge], &[]);
    run.play_out();
    assert_near(run.degrees_of("flap"), 30.0, 0.5);
}

#[test]
fn a_motor_keeps_its_speed_until_a_rule_changes_it() {
    let hinge = with(joint("axle", "hinge", on("vane"), pinned(0.0, 0.0)), json!({"motor": {"speed": 60}}));
    let reverse = timed(1.0, "motor", "axle", json!({"speed": -120}));
    let mut run = start_jointed(&[prop("vane", "plank", "wood", 0.0, 0.0)], &[hinge], &[reverse]);
    run.play_to(60);
    assert_near(run.degrees_of("vane"), 60.0, 1.0);
    run.play_to(120);
    assert_near(run.degrees_of("vane"), -60.0, 2.0);
}

#[test]
fn a_slider_lifts_its_load_to_its_limit() {
    let keys = json!({"axis_deg": -90, "motor": {"speed": 100}, "limits": {"min": 0, "max": 150}});
    let slider = with(joint("lift", "slider", on("deck"), pinned(0.0, 0.0)), keys);
    let objects = [prop("deck", "plank", "wood", 0.0, 0.0), prop("box", "crate", "wood", 60.0, -60.0)];
    let mut run = start_jointed(&objects, &[slider], &[]);
    run.play_to(60);
    assert_near(run.place_of("deck").y, -100.0, 2.0);
    run.play_to(180);
    assert_near(run.place_of("box").y, -210.0, 1.5);
    assert_near(run.degrees_of("deck"), 0.0, 0.2);
}

#[test]
fn a_joint_breaks_above_its_force_and_not_below() {
    let weight = 10.0 * GRAVITY;
    for kind in ["rope", "hinge", "weld"] {
        for (share, breaks) in [(0.9, true), (1.15, false)] {
            let y = if kind == "rope" { 200.0 } else { 0.0 };
            let tie =
                with(joint("tie", kind, on("bob"), pinned(0.0, 0.0)), json!({"break_force": share * weight}));
            let mut run = start_jointed(&[bob("bob", 0.0, y, 10.0)], &[tie], &[]);
            let events = run.play_to(60);
            let broken: Vec<_> =
                events.iter().filter(|it| it.name() == "joint_broken").map(Event::source_id).collect();
            assert_eq!(broken, if breaks { vec!["tie"] } else { vec![] }, "{kind} at {share}");
            assert_eq!(run.place_of("bob").y > y + 100.0, breaks);
        }
    }
}

#[test]
fn a_rope_that_bears_a_weight_breaks_when_that_is_dropped() {
    for slack in 0..8 {
        let keys = json!({"length": 300 + 7 * slack, "break_force": 3.0 * 10.0 * GRAVITY});
        let rope = with(joint("tie", "rope", on("bob"), pinned(0.0, 0.0)), keys);
        let mut run = start_jointed(&[bob("bob", 0.0, 100.0, 10.0)], &[rope], &[]);
        assert_eq!(ticks_of(&run.play_to(90), "joint_broken").len(), 1, "{slack}");
    }
}

#[test]
fn faults_of_joints_are_found() {
    let findings = |joint| start_jointed_with_findings(&[bob("bob", 0.0, 100.0, 1.0)], &[joint], &[]).1;
    assert_eq!(findings(json!({"id": "j", "type": "rope", "a": on("bob")})), ["invalid-joint"]);
    assert_eq!(findings(joint("j", "rope", on("bob"), on("nobody"))), ["dangling-reference"]);
    assert_eq!(findings(joint("j", "hinge", on("bob"), pinned(0.0, 0.0))), ["torn-joint"]);
    let short = with(joint("j", "rope", on("bob"), pinned(0.0, 0.0)), json!({"length": 50}));
    assert_eq!(findings(short), ["torn-joint"]);
    assert_eq!(findings(joint("bob", "rope", on("bob"), pinned(0.0, 0.0))), ["repeated-id"]);
}
