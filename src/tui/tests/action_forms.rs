//! Adding the actions that find routes, gesture and hand things over.

use serde_json::{Value, json};

use super::*;

const SCENE: &str = "scenes/two.scene";

/// In Direct, with `ann` selected, who holds a sword.
fn session() -> Session {
    let session = Session::open("scenes");
    let figure = |id: &str, x: i32| json!({"id": id, "type": "stickman", "position": {"x": x, "y": 0}});
    let mut ann = figure("ann", 0);
    ann["holding"] = json!({"prop_id": "sword"});
    let objects = json!([
        ann,
        figure("bob", 400),
        {"id": "sword", "type": "prop", "asset_id": "../props/sword.prop", "position": {"x": 0, "y": 0}},
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 9, "y": 1}},
    ]);
    fs::write(session.path(SCENE), json!({"version": "1.0", "objects": objects}).to_string()).unwrap();
    fs::write(session.path("scenes/own.clip"), r#"{"version": "1.0", "keys": [{"time": 1, "pose": {}}]}"#)
        .unwrap();
    let mut session = Session::within(session.folder, SCENE);
    session.keys("d");
    session
}

#[track_caller]
fn assert_adds(keys: &str, action: Value) {
    assert_eq!(
        session().keys(keys).keys("ctrl-s").saved(SCENE)["objects"][0]["action_queue"],
        json!([action])
    );
}

#[test]
fn each_new_action_can_be_added() {
    assert_adds(
        "a o p enter right enter",
        json!({"type": "go_to", "target": {"x": 0.0, "y": 0.0}, "pace": "run"}),
    );
    assert_adds("a o o enter enter", json!({"type": "go_to", "object_id": "bob"}));
    assert_adds("a W enter enter", json!({"type": "walk_to", "pace": "run", "target": {"x": 0.0, "y": 0.0}}));
    assert_adds("a m s", json!({"type": "jump"}));
    assert_adds("a m p enter", json!({"type": "jump", "target": {"x": 0.0, "y": 0.0}}));
    assert_adds("a c d right enter", json!({"type": "face", "facing": "right"}));
    assert_adds("a c o enter", json!({"type": "face", "object_id": "bob"}));
    assert_adds("a v enter", json!({"type": "give", "to_id": "bob"}));
    assert_adds("a G right tab 1 enter", json!({"type": "swing", "object_id": "bob", "strength": 1.0}));
    assert_adds("a p enter", json!({"type": "play", "clip": "wave"}));
    assert_adds("a p left enter", json!({"type": "play", "clip": "own.clip"}));
    let event = json!({"type": "speech_finished", "source_id": "bob"});
    assert_adds("a n right right tab right right enter", json!({"type": "wait_for", "event": event}));
}

#[test]
fn changing_a_go_to_from_an_object_to_a_place_keeps_its_pace() {
    let keys = "a o o enter right enter enter p enter enter";
    assert_adds(keys, json!({"type": "go_to", "pace": "run", "target": {"x": 0.0, "y": 0.0}}));
}
