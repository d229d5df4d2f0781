//! An action's `id`, and the triggers that name it.

use super::*;

fn named(id: &str, mut action: Value) -> Value {
    action["id"] = json!(id);
    action
}

fn event_of(kind: &str, id: &str) -> Value {
    json!({"type": kind, "action_id": id})
}

#[test]
fn a_rule_fires_as_one_action_of_several_starts() {
    let queue = [wait(0.5), named("second", wait(0.5)), wait(0.5)];
    let objects = [floor(), figure("a", 0.0, 0.0, &[]), figure("b", 300.0, 0.0, &queue)];
    let events =
        start(&objects, &[rule("r", event_of("action_started", "second"), &[say("Now", 0.2)])]).play_out();
    assert_eq!(ticks_of(&events, "rule_fired"), [31]);
    let own: Vec<_> =
        events.iter().filter(|it| it.action_id() == Some("second")).map(|it| json!(it)).collect();
    assert_eq!(
        Vec::from_iter(own.iter().map(|it| (it["tick"].clone(), it["action_id"].clone()))),
        [31, 60].map(|tick| (json!(tick), json!("second")))
    );
}

#[test]
fn a_wait_for_a_named_action_ends_whether_it_begins_before_that_or_after() {
    for (delay, ends_at) in [(0.1, 30), (2.0, 121)] {
        let queue = [wait(delay), json!({"type": "wait_for", "event": event_of("action_finished", "it")})];
        let objects =
            [floor(), figure("a", 0.0, 0.0, &queue), figure("b", 300.0, 0.0, &[named("it", wait(0.5))])];
        let mut run = start(&objects, &[]);
        run.play_to(20);
        let events = through_a_take(run).play_out();
        assert_eq!(ticks_of(&events, "action_finished").last(), Some(&ends_at));
    }
}

#[test]
fn an_action_id_that_no_action_has_is_a_finding() {
    let objects = [floor(), figure("a", 0.0, 0.0, &[named("first", wait(1.0))])];
    let (_, findings) = start_with_findings(&objects, &[rule("r", event_of("arrived", "frist"), &[])]);
    assert_eq!(findings, ["dangling-reference"]);
}
