//! `kit://` props, and `fixed`, `passable` and `on`.

use serde_json::{Value, json};

use crate::support::{Sandbox, bar, column, pretty, repository};

fn thing(id: &str, asset: &str, more: Value) -> Value {
    let mut object = json!({"id": id, "type": "prop", "asset_id": asset});
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn at(x: i32, y: i32) -> Value {
    json!({"position": {"x": x, "y": y}})
}

fn sam(queue: Value) -> Value {
    json!({"id": "sam", "type": "stickman", "position": {"x": -500, "y": 0}, "action_queue": queue})
}

/// A sandbox whose `a.scene` has these on a floor.
fn room(objects: &[Value]) -> Sandbox {
    let floor = json!({"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30},
        "scale": {"x": 12, "y": 1}});
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", pretty(&json!({"version": "1.0", "objects": ([&[floor], objects].concat())})));
    sandbox
}

fn played(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.run(&format!("simulate a.scene --format json {options}")).exits(0).json()
}

fn place(state: &Value, id: &str) -> [f64; 2] {
    ["x", "y"].map(|axis| state["objects"][id][axis].as_f64().unwrap().round())
}

fn set_desk() -> [Value; 3] {
    [
        thing("phone", "kit://phone", json!({"on": "book"})),
        thing("book", "kit://book", json!({"on": "desk", "position": {"x": 60}})),
        thing("desk", "kit://desk", at(0, 0)),
    ]
}

#[test]
fn the_kit_needs_no_file_for_any_command() {
    let sandbox = room(&set_desk());
    sandbox.copy_in(&repository().join("src/model/kit"), "copies");
    sandbox.run("validate --strict").exits(0).says(&format!("{} files", sandbox.everything().len()));
    sandbox.run("simulate a.scene --save-take a.take").exits(0);
    sandbox.run("simulate a.take --png a.png").exits(0);
    sandbox.run("thumbnail kit://mug kit://frying_pan -o out").exits(0);
    assert_eq!(sandbox.image("out/mug.png").width, sandbox.image("out/frying_pan.png").width);
    sandbox.run("list").says("kit://desk").lacks("kit://sofa");

    sandbox.run("export godot a.scene --as level -o game").exits(0);
    let desk = sandbox.text("game/stickstage/desk_wood.tscn");
    assert!(desk.contains("freeze = true") && desk.contains("metadata/passable = true"), "{desk}");
    sandbox.run("export godot kit://frying_pan -o game").exits(0);
    assert!(!sandbox.text("game/frying_pan.tscn").contains("freeze"));

    sandbox.replace("a.scene", "kit://desk", "kit://desc");
    sandbox.run("validate a.scene").exits(0).says("write \"kit://desk\" if you meant that");
}

#[test]
fn things_start_at_rest_on_each_other_in_any_order() {
    let mut objects = set_desk().to_vec();
    objects.push(thing("box", "crate", json!({"on": "floor", "position": {"x": 500, "y": -900}})));
    objects.push(json!({"id": "sam", "type": "stickman", "on": "box"}));
    let sandbox = room(&objects);
    for state in [played(&sandbox, "--pause-at 0"), played(&sandbox, "")] {
        let places = ["book", "phone", "box", "sam"].map(|id| place(&state, id));
        assert_eq!(places, [[60.0, -153.0], [60.0, -197.0], [500.0, -48.0], [500.0, -96.0]]);
        assert_eq!(state["events"], json!([]));
    }
}

#[test]
fn what_cannot_start_on_another_is_reported() {
    for (objects, cause) in [
        (vec![thing("a", "crate", json!({"on": "desk", "position": {"x": 900}}))], "it is not over that"),
        (
            vec![thing("a", "crate", json!({"on": "b"})), thing("b", "crate", json!({"on": "a"}))],
            "in a circle",
        ),
        (vec![thing("a", "crate", json!({"on": "dsek"}))], "write \"desk\""),
        (vec![json!({"id": "a", "type": "stickman", "on": "desk"})], "would stand in front of it"),
    ] {
        room(&[&set_desk()[..], &objects].concat()).run("validate").exits(1).says(cause);
    }
}

#[test]
fn a_figure_walks_in_front_of_a_desk_and_what_is_on_it_and_takes_things_from_it() {
    let queue = json!([{"type": "walk_to", "target": {"x": 500, "y": 0}}, {"type": "equip", "prop_id": "phone"},
        {"type": "go_to", "target": {"x": -400, "y": 0}}, {"type": "ragdoll"}]);
    let state = played(&room(&[&set_desk()[..], &[sam(queue)]].concat()), "");
    assert_eq!(column(&state["objects"]["sam"]["queue"], "outcome"), ["done"; 4]);
    assert_eq!(place(&state, "book"), [60.0, -153.0]);
    let events = state["events"].as_array().unwrap();
    assert!(
        events.iter().all(|event| event["type"] != "landed" && event["target_id"] != "desk"),
        "{events:?}"
    );
}

#[test]
fn a_prop_that_is_knocked_off_a_desk_is_in_the_way_again() {
    let queue = json!([{"type": "play", "clip": "punch", "object_id": "box", "strength": 1}, {"type": "wait", "duration": 2},
        {"type": "walk_to", "target": {"x": 900, "y": 0}}]);
    let objects = [
        thing("desk", "kit://desk", at(0, 0)),
        thing("box", "crate", json!({"on": "desk", "position": {"x": 80}})),
        sam(queue),
    ];
    let [x, y] = place(&played(&room(&objects), ""), "box");
    assert!(x > 900.0 && y == -48.0, "{x}, {y}");
}

#[test]
fn nothing_moves_a_fixed_prop() {
    let queue = json!([{"type": "play", "clip": "kick", "object_id": "box"}, {"type": "walk_to", "target": {"x": 400, "y": 0}},
        {"type": "equip", "prop_id": "sign"}, {"type": "go_to", "target": {"x": 400, "y": 0}}]);
    let sandbox = room(&[
        thing("box", "crate", json!({"fixed": true, "on": "floor"})),
        thing("sign", "kit://shield", json!({"fixed": true, "position": {"x": -900, "y": -200}})),
        thing("chair", "kit://chair", json!({"fixed": false, "position": {"x": 900, "y": -50}})),
        sam(queue),
    ]);
    sandbox.run("validate").says("\"sign\" can't be held: it is fixed");
    let state = played(&sandbox, "");
    assert_eq!(column(&state["objects"]["sam"]["queue"], "outcome"), ["done", "blocked", "failed", "done"]);
    assert_eq!(state["objects"]["sam"]["queue"][2]["reason"], "fixed");
    assert_eq!(
        ["box", "sign", "chair"].map(|id| place(&state, id)),
        [[0.0, -48.0], [-900.0, -200.0], [900.0, 0.0]]
    );
}

#[test]
fn a_props_own_flags_are_set_compared_and_overridden() {
    let sandbox = room(&[
        thing("own", "bar.prop", at(0, -200)),
        thing("let_go", "bar.prop", json!({"fixed": false, "position": {"x": 600, "y": -200}})),
    ]);
    sandbox.write("bar.prop", pretty(&bar(json!({})))).write("old.prop", sandbox.text("bar.prop"));
    sandbox.run("set bar.prop --fixed true --passable false").exits(0).says("set fixed true");
    sandbox.run("diff --files old.prop bar.prop").says("fixed").lacks("passable");
    let state = played(&sandbox, "");
    assert_eq!([place(&state, "own"), place(&state, "let_go")], [[0.0, -200.0], [600.0, -10.0]]);
    sandbox.replace("bar.prop", "true", "\"yes\"").run("validate bar.prop").says("invalid-collision");
}
