//! The timing and the outcome of actions, and edits of rules, through `simulate`.

use serde_json::{Value, json};

use crate::support::{Sandbox, column};

fn stage(queue: Value, rules: Value) -> Sandbox {
    let at = |x: i32, y: i32| json!({"x": x, "y": y});
    let objects = json!([
        {"id": "floor", "type": "terrain", "template": "ground", "position": at(0, 30), "scale": at(20, 1)},
        {"id": "wall", "type": "terrain", "template": "ground", "position": at(400, -300), "scale": at(1, 10)},
        {"id": "a", "type": "stickman", "position": at(0, 0), "action_queue": queue},
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", json!({"version": "1.0", "objects": objects, "rules": rules}).to_string());
    sandbox
}

fn started(report: &Value) -> Vec<u64> {
    let events = report["events"].as_array().unwrap().iter();
    events
        .filter(|event| event["type"] == "action_started")
        .map(|event| event["tick"].as_u64().unwrap())
        .collect()
}

#[test]
fn an_action_starts_no_earlier_than_its_at() {
    let wait = |at: Value| json!({"type": "wait", "duration": 1, "at": at});
    let sandbox = stage(json!([wait(json!(0.5)), wait(json!(1)), wait(json!("00:04.00"))]), json!([]));
    sandbox.run("validate --strict a.scene").exits(0);
    assert_eq!(started(&sandbox.run("simulate a.scene --format json").exits(0).json()), [31, 91, 241]);
    stage(json!([wait(json!(-1))]), json!([]))
        .run("validate --strict a.scene")
        .exits(1)
        .says("a time in seconds");
}

#[test]
fn a_scene_saved_with_its_timing_plays_as_it_was_directed() {
    let sandbox = stage(json!([{"type": "wait", "duration": 0.5}]), json!([]));
    let append = |at: f64| json!({"at": at, "op": "append", "actor": "a", "action": {"type": "speak", "text": "Hi", "metadata": 1}});
    sandbox.write("a.edits.json", json!([append(1.02), append(2.0), append(9.0)]).to_string());
    let directed = sandbox.run("simulate a.scene --edits a.edits.json --save-scene b.scene --format json");
    assert_eq!(directed.stderr, "");
    let queue = &sandbox.json("b.scene")["objects"][2]["action_queue"];
    assert_eq!(queue[1], json!({"type": "speak", "text": "Hi", "metadata": 1, "at": 1.017}));
    assert_eq!(sandbox.run("simulate b.scene --format json").json()["events"], directed.json()["events"]);

    sandbox.run("simulate a.scene --edits a.edits.json --save-scene c.scene --drop-timing").exits(0);
    assert!(!sandbox.text("c.scene").contains("\"at\""));
    sandbox.write("a.edits.json", json!([{"at": 0.25, "op": "clear", "actor": "a"}]).to_string());
    let cleared = sandbox.run("simulate a.scene --edits a.edits.json --save-scene b.scene --keep-timing");
    cleared.exits(0).complains("plays differently from 00:00.01");
}

#[test]
fn a_saved_scene_has_the_edits_from_after_the_pause() {
    let sandbox = stage(json!([]), json!([]));
    let append = |at: f64| json!({"at": at, "op": "append", "actor": "a", "action": {"type": "jump"}});
    sandbox.write("a.edits.json", json!([append(0.5), append(4.0)]).to_string());
    let paused = sandbox.run("simulate a.scene --edits a.edits.json --pause-at 1 --save-scene b.scene");
    paused.exits(0).complains("it also has 1 edit from after");
    assert_eq!(column(&sandbox.json("b.scene")["objects"][2]["action_queue"], "at"), [0.5, 4.0]);
}

#[test]
fn a_take_does_not_replace_a_scene_that_has_changed_since() {
    let sandbox = stage(json!([]), json!([]));
    sandbox.write("a.edits.json", r#"[{"at": 0, "op": "append", "actor": "a", "action": {"type": "jump"}}]"#);
    sandbox.run("simulate a.scene --edits a.edits.json --save-take a.take").exits(0);
    let original = sandbox.text("a.scene");
    let newer = sandbox.edit("a.scene", |scene| scene["scene_name"] = json!("Newer")).text("a.scene");
    sandbox.run("simulate a.take --save-scene a.scene").exits(2).complains("has changed since the take");
    assert_eq!(sandbox.text("a.scene"), newer);
    sandbox.write("a.scene", original).run("simulate a.take --save-scene a.scene").exits(0);
    assert_eq!(column(&sandbox.json("a.scene")["objects"][2]["action_queue"], "type"), ["jump"]);
}

#[test]
fn an_action_that_went_wrong_has_an_outcome_and_a_reason() {
    let walk = |x: i32| json!({"type": "walk_to", "target": {"x": x, "y": 0}});
    let sandbox = stage(json!([walk(100), walk(900), {"type": "drop"}]), json!([]));
    let queue = &sandbox.run("simulate a.scene --format json").exits(0).json()["objects"]["a"]["queue"];
    assert_eq!(column(queue, "status"), ["completed"; 3]);
    assert_eq!(column(queue, "outcome"), ["done", "blocked", "failed"]);
    assert_eq!([&queue[1]["reason"], &queue[2]["reason"]], ["obstacle", "nothing_held"]);
    sandbox
        .run("simulate a.scene")
        .says("walk_to (900, 0) (blocked: obstacle)")
        .says("drop (failed: nothing held)");
}

#[test]
fn the_second_of_two_rules_with_one_id_can_be_removed() {
    let rule = |trigger: &str| json!({"id": "twin", "trigger": {"type": trigger}, "actions": []});
    let sandbox = stage(json!([]), json!([rule("arrived"), rule("collided")]));
    sandbox.write("a.edits.json", r#"[{"at": 0, "op": "remove_rule", "rule_id": "twin", "occurrence": 1}]"#);
    sandbox.run("simulate a.scene --edits a.edits.json --save-scene b.scene").exits(0);
    assert_eq!(sandbox.json("b.scene")["rules"], json!([rule("arrived")]));
}
