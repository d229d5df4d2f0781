//! Props' own physics, and rules that act on things.

use super::*;
use crate::sim::physics::GRAVITY;

fn loose_crate(keys: Value) -> Value {
    with(prop("box", "crate", "wood", 0.0, -48.0), keys)
}

#[test]
fn a_prop_slides_as_far_as_its_friction_allows() {
    for friction in [0.2, 0.5] {
        let keys = json!({"friction": friction, "drag": 0, "velocity": at(400.0, 0.0)});
        let mut run = start(&[floor(), loose_crate(keys)], &[]);
        run.play_out();
        let expected = 400.0 * 400.0 / (2.0 * friction * GRAVITY);
        assert_near(run.place_of("box").x, expected, 0.02 * expected);
    }
}

#[test]
fn a_prop_comes_back_to_the_height_of_its_bounce() {
    let ball = with(prop("ball", "ball", "wood", 0.0, -436.0), json!({"bounce": 0.5, "drag": 0}));
    let mut run = start(&[floor(), ball], &[]);
    run.play_to_event("collided");
    let heights = (0..50).map(|_| {
        run.step();
        -run.place_of("ball").y - 36.0
    });
    assert_near(heights.fold(0.0, f64::max), 100.0, 8.0);
}

#[test]
fn a_fixed_prop_hangs_until_it_is_released() {
    let held_back = loose_crate(json!({"position": at(0.0, -400.0), "fixed": true}));
    let mut run = start(&[floor(), held_back], &[timed(2.0, "release", "box", json!({}))]);
    assert_eq!(ticks_of(&run.play_to(120), "rule_fired"), [120]);
    assert_eq!(run.place_of("box").y, -400.0);
    run.play_out();
    assert_near(run.place_of("box").y, -48.0, 1.0);
}

#[test]
fn a_hidden_prop_is_not_there_until_it_is_shown_and_one_that_is_hidden_lets_go_of_its_load() {
    let top = with(prop("top", "crate", "wood", 0.0, -144.0), json!({"hidden": true}));
    let rules = [timed(1.0, "show", "top", json!({})), timed(4.0, "hide", "box", json!({}))];
    let mut run = start(&[floor(), loose_crate(json!({})), top], &rules);
    assert_eq!(ticks_of(&run.play_to(59), "collided"), [0; 0]);
    run.play_to(235);
    assert_near(run.place_of("top").y, -144.0, 1.0);
    run.play_out();
    assert_near(run.place_of("top").y, -48.0, 1.0);
}

#[test]
fn a_figure_walks_through_a_hidden_prop() {
    let wall = loose_crate(json!({"position": at(200.0, -48.0), "fixed": true, "hidden": true}));
    let mut run = start(&[floor(), wall, figure("a", 0.0, 0.0, &[walk(400.0)])], &[]);
    assert_eq!(ticks_of(&run.play_out(), "arrived").len(), 1);
}

#[test]
fn an_event_cuts_a_rope() {
    let rope = joint("line", "rope", on("box"), pinned(0.0, -600.0));
    let cut = json!({"id": "cut", "trigger": {"type": "arrived"}, "actions": [{"type": "release", "target_id": "line"}]});
    let objects =
        [floor(), loose_crate(json!({"position": at(0.0, -400.0)})), figure("a", 300.0, 0.0, &[walk(500.0)])];
    let mut run = start_jointed(&objects, &[rope], &[cut]);
    run.play_to_event("arrived");
    assert_near(run.place_of("box").y, -400.0, 1.0);
    run.play_out();
    assert_near(run.place_of("box").y, -48.0, 1.0);
    assert_eq!(run.joints().count(), 0);
}

#[test]
fn a_rule_on_a_thing_can_be_added_while_paused_and_survives_a_take() {
    let mut run = start(&[floor(), loose_crate(json!({}))], &[]);
    run.play_to(30);
    run.pause();
    let rule = timed(1.0, "push", "box", json!({"velocity": at(0.0, -500.0)}));
    run.edit(&json!({"op": "add_rule", "rule": rule}).to_string()).unwrap();
    run.play_to(90);
    assert!(run.place_of("box").y < -150.0);
    assert_eq!(through_a_take(run.clone()).state_hash(), run.state_hash());
}

#[test]
fn a_balloon_rises_and_the_run_still_ends() {
    let mut run = start(&[floor(), kit("balloon", "balloon", 0.0)], &[]);
    run.play_to(180);
    assert!(run.place_of("balloon").y < -450.0);
    assert_eq!(ticks_of(&run.play_to(4200), "fell_out").len(), 1);
    assert!(run.is_idle());
}

#[test]
fn a_heavy_prop_knocks_a_figure_down_and_a_light_one_does_not() {
    for (material, posture) in [("metal", Posture::Ragdoll), ("wood", Posture::Animated)] {
        let ball = prop("ball", "ball", material, -450.0, -650.0);
        let rope = joint("line", "rope", on("ball"), pinned(0.0, -650.0));
        let mut run = start_jointed(&[floor(), ball, figure("a", 0.0, 0.0, &[])], &[rope], &[]);
        run.play_to(120);
        assert_eq!((run.body_of("a").posture(), run.body_of("a").wounds()), (posture, 1), "{material}");
        assert_eq!(run.place_of("a").x > 100.0, posture == Posture::Ragdoll);
    }
}

#[test]
fn a_heavy_prop_swings_through_a_hidden_figure() {
    let ball = prop("ball", "ball", "metal", -450.0, -650.0);
    let rope = joint("line", "rope", on("ball"), pinned(0.0, -650.0));
    let hidden = with(figure("a", 0.0, 0.0, &[]), json!({"hidden": true}));
    let mut run = start_jointed(&[floor(), ball, hidden], &[rope], &[]);
    run.play_to(120);
    assert_eq!((run.body_of("a").posture(), run.body_of("a").wounds()), (Posture::Animated, 0));
    assert!(run.place_of("ball").x > 100.0, "the ball stopped at {:?}", run.place_of("ball"));
}

#[test]
fn a_prop_that_sleeps_against_a_figure_falls_when_the_figure_is_hidden() {
    let plank = with(prop("box", "plank", "wood", -85.0, -108.0), json!({"rotation_deg": -55}));
    let dropped = loose_crate(json!({"position": at(120.0, -130.0), "hidden": true}));
    let hide = timed(8.0, "hide", "a", json!({}));
    let drop = timed(3.0, "show", "box", json!({}));
    for (load, queue, lying_y) in [(plank, vec![], -12.0), (dropped, vec![json!({"type": "ragdoll"})], -48.0)]
    {
        let standing = with(figure("a", 0.0, 0.0, &queue), json!({"facing": "right"}));
        let mut run = start(&[floor(), standing, load], &[drop.clone(), hide.clone()]);
        run.play_to(475);
        assert!(run.place_of("box").y < lying_y - 5.0, "it is at {:?}", run.place_of("box"));
        run.play_to(840);
        assert_near(run.place_of("box").y, lying_y, 1.0);
    }
}

#[test]
fn a_figure_stands_up_when_its_seat_is_hidden() {
    let sitter = json!({"id": "a", "type": "stickman", "on": "chair", "stance": "sitting"});
    let mut run =
        start(&[floor(), kit("chair", "chair", 0.0), sitter], &[timed(0.5, "hide", "chair", json!({}))]);
    run.play_out();
    assert!(run.body_of("a").is_standing());
}

#[test]
fn a_figure_that_starts_lying_on_a_raised_plank_stays_there() {
    let plank =
        with(prop("plank", "plank", "wood", 0.0, -40.0), json!({"scale": at(2.0, 1.0), "fixed": true}));
    let mut run = start(
        &[floor(), plank, json!({"id": "a", "type": "stickman", "on": "plank", "stance": "lying"})],
        &[],
    );
    run.play_to(120);
    assert!(run.body_of("a").is_settled_in_stance() && run.is_idle());
    assert_near(run.body_of("a").pose().hip.y, -56.0, 3.0);
}
