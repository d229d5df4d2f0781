//! The paused-edit policy.

use super::*;
use crate::film::waypoints;

#[test]
fn replacing_the_active_walk_keeps_its_id_and_restarts_it_from_where_the_figure_is() {
    let mut run = solo(&[walk(2000.0), wait(1.0)]);
    run.play_to(255);
    let id = run.a().queue.entries()[0].id;
    run.direct(json!({"op": "replace", "index": 0, "action": walk(800.0)})).unwrap();
    assert_eq!(
        (run.statuses().as_str(), run.a().queue.entries()[0].id),
        ("walk_to:pending wait:pending", id)
    );
    assert!(waypoints(&run, run.a())[0].from.distance(vec2(850.0, 0.0)) < 1e-6);
    let events = run.play_out();
    assert_eq!(actions_of(&events, "action_finished"), ["walk_to (800, 0)", "wait 1 s"]);
    assert_eq!(ticks_of(&events, "arrived"), [270]);

    run.reset();
    assert_eq!(
        (run.timestamp().as_str(), run.statuses().as_str()),
        ("00:00.00", "walk_to:not_started wait:not_started")
    );
    assert_eq!(ticks_of(&run.play_out(), "arrived"), [240]);
}

#[test]
fn the_past_and_the_active_action_are_fixed() {
    let mut run = solo(&[wait(0.1), wait(5.0), say("one", 0.1), say("two", 0.1)]);
    assert!(run.edit(r#"{"op": "clear", "actor": "a"}"#).unwrap_err().to_string().contains("pause"));
    run.play_to(20);
    let hash = run.state_hash();
    for (edit, reason) in [
        (json!({"op": "replace", "index": 0, "action": wait(1.0)}), "already completed"),
        (json!({"op": "insert", "index": 0, "action": wait(1.0)}), "already completed"),
        (json!({"op": "insert", "index": 1, "action": wait(1.0)}), "already active"),
        (json!({"op": "move", "index": 1, "to": 2}), "only pending"),
        (json!({"op": "move", "index": 3, "to": 1}), "already active"),
        (json!({"op": "move", "index": 2, "to": 4}), "no action 4"),
        (json!({"op": "remove", "index": 9}), "no action 9"),
        (json!({"op": "append", "action": wait(-1.0)}), "duration"),
        (json!({"op": "remove_rule", "rule_id": "none"}), "no rule"),
    ] {
        assert!(run.direct(edit.clone()).unwrap_err().contains(reason), "{edit}");
    }
    run.direct(json!({"op": "remove", "index": 0})).unwrap();
    assert_eq!(run.state_hash(), hash, "refusals and the past don't affect the future");

    run.direct(json!({"op": "move", "index": 2, "to": 1})).unwrap();
    run.direct(json!({"op": "insert", "index": 1, "action": say("zero", 0.1)})).unwrap();
    run.direct(json!({"op": "remove", "index": 0})).unwrap();
    assert_eq!(
        actions_of(&run.play_out(), "action_finished"),
        [r#"speak "zero" 0.1 s"#, r#"speak "two" 0.1 s"#, r#"speak "one" 0.1 s"#]
    );
}

#[test]
fn an_idle_figure_takes_a_new_action_and_clear_all_stops_everything() {
    let mut run = solo(&[walk(100.0)]);
    run.play_out();
    run.direct(json!({"op": "append", "action": say("More", 9.0)})).unwrap();
    assert_eq!(actions_of(&run.step(), "action_started"), [r#"speak "More" 9 s"#]);
    run.direct(json!({"op": "clear"})).unwrap();
    assert_eq!((run.statuses().as_str(), run.a().speech(), run.is_idle()), ("", None, true));
    assert!(run.authored(crate::sim::Timing::Dropped).text().contains("\"action_queue\": []"));
}

#[test]
fn a_walk_given_to_a_ragdoll_gets_one_recover_before_it() {
    let mut run = solo(&[plain("ragdoll")]);
    run.play_to(50);
    let pose = *run.a().body.pose();
    run.direct(json!({"op": "replace", "index": 0, "action": walk(400.0)})).unwrap();
    assert_eq!((run.statuses().as_str(), *run.a().body.pose()), ("recover:pending walk_to:pending", pose));
    run.direct(json!({"op": "replace", "index": 1, "action": walk(300.0)})).unwrap();
    assert_eq!(run.statuses(), "recover:pending walk_to:pending");

    // Even without the barrier, a walk gets up first.
    run.direct(json!({"op": "remove", "index": 0})).unwrap();
    run.step();
    assert_eq!(run.a().body.posture(), Posture::Recovering);
    run.play_out();
    assert_eq!(run.a().body.feet().x, 300.0);
}

#[test]
fn a_cancelled_recovery_goes_limp_in_the_pose_that_it_had_reached() {
    let mut run = solo(&[plain("ragdoll"), plain("recover")]);
    while run.a().body.posture() != Posture::Recovering {
        run.step();
    }
    run.play_to(run.tick() + 30);
    let pose = *run.a().body.pose();
    run.direct(json!({"op": "remove", "index": 1})).unwrap();
    assert_eq!((run.a().body.posture(), *run.a().body.pose()), (Posture::Ragdoll, pose));
    assert!(largest_jump(&mut run, 1) < 3.0);
    run.play_out();
    assert_eq!(run.a().body.posture(), Posture::Ragdoll);
}

#[test]
fn paths_start_from_the_ground_under_a_falling_figure() {
    let mut run = start(&[floor(), figure("a", 50.0, -900.0, &[wait(9.0), walk(300.0)])], &[]);
    run.play_to(20);
    assert!(waypoints(&run, run.a())[0].from.distance(vec2(50.0, 0.0)) < 0.01);
    let mut run = start(&[figure("a", 50.0, -900.0, &[wait(9.0), walk(300.0)])], &[]);
    run.play_to(20);
    assert_eq!(waypoints(&run, run.a())[0].from, run.a().body.feet());
}
