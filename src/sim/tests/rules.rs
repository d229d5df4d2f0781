//! What sets a rule off, and how its actions take over.

use super::*;

fn through_gate(queue: &[Value], actions: &[Value]) -> Run {
    let trigger = json!({"type": "entered_area", "source_id": "a", "target_id": "gate"});
    start(&[floor(), area("gate", 150.0), figure("a", 0.0, 0.0, queue)], &[rule("r", trigger, actions)])
}

#[test]
fn a_takeover_interrupts_the_active_action_for_this_run_only() {
    let mut run = through_gate(&[walk(900.0), wait(0.5)], &[say("Stop", 0.5), walk(160.0)]);
    let events = run.play_out();
    assert_eq!(
        actions_of(&events, "action_finished"),
        [r#"speak "Stop" 0.5 s"#, "walk_to (160, 0)", "wait 0.5 s"]
    );
    assert_eq!(ticks_of(&events, "action_interrupted"), [ticks_of(&events, "entered_area")[0] + 1]);
    assert_eq!(run.statuses(), "walk_to:interrupted wait:completed");
    assert!(
        run.direct(json!({"op": "replace", "index": 0, "action": wait(1.0)}))
            .unwrap_err()
            .contains("interrupted")
    );
    run.reset();
    assert_eq!(actions_of(&run.step(), "action_started"), ["walk_to (900, 0)"]);
}

#[test]
fn speech_alone_is_an_overlay_unless_it_stops_the_current_action() {
    let mut run = through_gate(&[walk(400.0)], &[say("Hi", 0.5)]);
    run.play_to(45);
    assert_eq!((run.a().speech().unwrap().text.as_str(), run.statuses().as_str()), ("Hi", "walk_to:active"));
    let events = run.play_out();
    assert_eq!((ticks_of(&events, "arrived"), ticks_of(&events, "speech_finished").len()), (vec![120], 1));

    let mut stopping = say("Hi", 0.5);
    stopping["stop_current"] = json!(true);
    let mut run = through_gate(&[walk(400.0)], &[stopping]);
    run.play_out();
    assert_eq!(run.statuses(), "walk_to:interrupted");
}

#[test]
fn the_end_of_a_bubble_is_the_end_of_speech_and_not_of_an_action() {
    for (trigger, tick) in [("speech_finished", 31), ("action_finished", 120)] {
        let trigger = json!({"type": trigger, "source_id": "a"});
        let cast = [
            floor(),
            figure("a", 0.0, 0.0, &[wait(2.0)]),
            figure("b", 900.0, 0.0, &[json!({"type": "wait_for", "event": trigger})]),
            figure("c", -900.0, 0.0, &[wait(0.01)]),
        ];
        let cue = json!({"type": "action_finished", "source_id": "c"});
        let events =
            start(&cast, &[rule("cue", cue, &[say("Hm", 0.5)]), rule("heard", trigger, &[])]).play_out();
        let is_answer = |event: &&Event| {
            event.rule_id() == Some("heard")
                || (event.source_id() == "b" && event.name() == "action_finished")
        };
        assert_eq!(Vec::from_iter(events.iter().filter(is_answer).map(Event::tick)), [tick, tick]);
    }
}

#[test]
fn each_trigger_matches_only_what_its_filters_allow() {
    let objects = [
        floor(),
        area("gate", 150.0),
        prop("box", "crate", "wood", 600.0, -200.0),
        figure("a", 0.0, 0.0, &[walk(300.0), say("x", 0.1), walk(0.0)]),
    ];
    for (trigger, once, times) in [
        (json!({"type": "arrived"}), false, 2),
        (json!({"type": "arrived"}), true, 1),
        (json!({"type": "arrived", "source_id": "a", "position": at(300.0, 0.0)}), false, 1),
        (json!({"type": "action_finished", "source_id": "a"}), false, 3),
        (json!({"type": "action_finished", "action_type": "walk_to"}), false, 2),
        (json!({"type": "speech_finished", "source_id": "a"}), false, 1),
        (json!({"type": "entered_area", "target_id": "gate"}), false, 2),
        (json!({"type": "entered_area", "source_id": "box"}), false, 0),
        (json!({"type": "collided", "source_id": "box"}), false, 1),
        (json!({"type": "collided", "source_id": "floor", "target_id": "box"}), false, 1),
        (json!({"type": "collided", "source_id": "a"}), false, 0),
    ] {
        let mut rule = rule("r", trigger.clone(), &[]);
        rule["once"] = json!(once);
        assert_eq!(ticks_of(&start(&objects, &[rule]).play_out(), "rule_fired").len(), times, "{trigger}");
    }
}

#[test]
fn what_already_touches_has_no_edge_and_a_new_rule_ignores_the_past() {
    let objects = [
        floor(),
        area("here", 0.0),
        area("there", 600.0),
        prop("box", "crate", "wood", 600.0, -48.0),
        figure("a", 0.0, 0.0, &[plain("ragdoll")]),
    ];
    let events = start(&objects, &[]).play_out();
    assert_eq!([ticks_of(&events, "collided"), ticks_of(&events, "entered_area")], [[0; 0]; 2]);

    let mut run = through_gate(&[walk(150.0), wait(0.5), walk(0.0), walk(150.0)], &[]);
    while ticks_of(&run.step(), "entered_area").is_empty() {}
    run.direct(json!({"op": "replace_rule", "rule": rule("r", json!({"type": "entered_area"}), &[say("Again", 0.1)])})).unwrap();
    let events = run.play_out();
    assert_eq!(ticks_of(&events, "rule_fired"), ticks_of(&events, "entered_area"));
    assert_eq!(ticks_of(&events, "speech_finished").len(), 1);
    assert!(
        run.direct(json!({"op": "add_rule", "rule": rule("r", json!({"type": "arrived"}), &[])}))
            .unwrap_err()
            .contains("already")
    );
}

#[test]
fn a_rule_that_sets_itself_off_costs_the_same_every_tick() {
    let rules = ["one", "two"]
        .map(|id| rule(id, json!({"type": "action_finished"}), &[wait(0.0), wait(0.0), say("again", 0.0)]));
    let mut run = start(&[floor(), figure("a", 0.0, 0.0, &[wait(0.0)])], &rules);
    for _ in 0..2000 {
        assert!(run.step().len() <= 5 && run.a().queue.reactive().count() < 300);
    }
    assert!(!run.is_idle());
}

#[test]
fn a_fast_pebble_enters_a_thin_area_from_any_height() {
    let wire = json!({"id": "wire", "type": "area", "position": at(0.0, -200.0), "size": at(500.0, 2.0)});
    for height in [2000.0, 3000.0, 3010.0, 6000.0] {
        let mut pebble = prop("pebble", "crate", "metal", 0.0, -height);
        pebble["scale"] = at(0.1, 0.1);
        assert_eq!(
            ticks_of(&start(&[floor(), wire.clone(), pebble], &[]).play_out(), "entered_area").len(),
            1,
            "{height}"
        );
    }
}
