//! Clips as files, and the checks on scenes whose figures act.

use serde_json::{Value, json};

use crate::support::{Sandbox, column, pretty};

const LEAN: &str =
    r#"{"version": "1.0", "clip_name": "Lean", "keys": [{"time": 0.5, "pose": {"torso": 30}}]}"#;

fn scene(queue: Value) -> Value {
    json!({"version": "1.0", "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}},
        {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}, "action_queue": queue},
    ]})
}

/// A scene that plays `clips/lean.clip`, and an edit list that plays `clips/later.clip`.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let edit = json!([{"at": 1, "op": "append", "actor": "sam", "action": {"type": "play", "clip": "clips/later.clip"}}]);
    sandbox.write("stickstage.toml", "").write("clips/lean.clip", LEAN).write("clips/later.clip", LEAN);
    sandbox.write("a.scene", pretty(&scene(json!([{"type": "play", "clip": "clips/lean.clip"}]))));
    sandbox.write("a.edits.json", pretty(&edit));
    sandbox
}

#[test]
fn validate_checks_clips_and_the_scenes_that_name_them() {
    let sandbox = project();
    sandbox.write("art.clip", b"CSFCHUNK\0\0\xff");
    sandbox.run("validate --strict").exits(0).says("4 files");
    sandbox.replace("clips/lean.clip", "torso", "torsso").replace("a.edits.json", "later", "latter");
    sandbox.run("validate").exits(1).says("unknown-body-part").says("\"torso\"").says("missing-clip");
    sandbox.replace("a.scene", "clips/lean.clip", "wav");
    sandbox.run("validate a.scene --strict").exits(1).says("\"wave\"");
}

#[test]
fn a_take_holds_the_clips_of_the_scene_and_of_its_edits() {
    let sandbox = project();
    let whole = sandbox.run("simulate a.scene --edits a.edits.json --format json").exits(0).json();
    assert_eq!(column(&whole["objects"]["sam"]["queue"], "outcome"), ["done", "done"]);
    sandbox.run("simulate a.scene --edits a.edits.json --pause-at 0.3 --save-take a.take").exits(0);
    std::fs::remove_dir_all(sandbox.path("clips")).unwrap();
    assert_eq!(sandbox.run("simulate a.take --format json").exits(0).json()["hash"], whole["hash"]);
}

#[test]
fn mv_mends_references_to_clips() {
    let sandbox = project();
    sandbox.run("mv clips moves").exits(0);
    assert!(sandbox.text("a.scene").contains("\"moves/lean.clip\""));
    sandbox.run("mv a.scene scenes/a.scene").exits(0);
    assert!(sandbox.text("scenes/a.edits.json").contains("\"../moves/later.clip\""));
    sandbox.run("validate --strict").exits(0);
}

#[test]
fn a_changed_clip_changes_its_baselines_and_those_of_its_scenes() {
    let sandbox = project();
    sandbox.run("snapshot --update").exits(0);
    sandbox.commit().replace("clips/lean.clip", "30", "40");
    let changed = sandbox.run("snapshot --changed HEAD").exits(1);
    changed
        .says("changed  clips/lean.clip.strip.png")
        .says("lean.clip.gameplay.txt")
        .says("a.scene.timeline.txt");
    sandbox.run("diff").exits(0).says("lean.clip").says("40");
}

#[test]
fn preview_draws_a_clip_as_a_strip_or_an_animation() {
    let sandbox = project();
    let drawn = sandbox.run("preview clips/lean.clip -o strip.png --size 100 --format json").exits(0).json();
    assert_eq!(
        drawn,
        json!({"path": "clips/lean.clip", "image": "strip.png", "facing": "right", "duration": 0.8})
    );
    assert!((600..700).contains(&sandbox.image("strip.png").width));
    sandbox.run("preview wave -o wave.gif --size 64 --facing left").exits(0).says("1.90 s, facing left");
    assert!(sandbox.bytes("wave.gif").starts_with(b"GIF89a"));
    sandbox.run("preview clips -o out --size 64").exits(0).says("later.png").says("lean.png");
    sandbox.run("preview wave -o a.png --gizmos").exits(2).complains("--gizmos is for props");
    sandbox
        .write("clips/lean.clip", "{")
        .run("preview clips/lean.clip -o a.png")
        .exits(1)
        .complains("lean.clip:1");
}

#[test]
fn validate_warns_of_a_target_with_no_route_unless_the_scene_means_it() {
    let sandbox = Sandbox::new();
    let go = |x: f64| json!({"type": "go_to", "target": {"x": x, "y": 0}});
    sandbox.write("a.scene", pretty(&scene(json!([go(100.0), go(900.0), go(-100.0)]))));
    let found = sandbox.run("validate a.scene --format json").exits(0).stdout;
    assert_eq!(
        (found.matches("no-route").count(), found.matches("action_queue/1/target").count()),
        (1, 1),
        "{found}"
    );
    sandbox.edit("a.scene", |scene| scene["expect"] = json!([{"event": {"type": "blocked"}}]));
    sandbox.run("validate --strict a.scene").exits(0);
    sandbox.run("test a.scene").exits(0);
}

#[test]
fn an_action_takes_exactly_one_of_its_alternatives() {
    let sandbox = Sandbox::new();
    let both = json!({"type": "face", "facing": "left", "object_id": "floor"});
    sandbox
        .write("a.scene", pretty(&scene(json!([{"type": "go_to"}, both, {"type": "swing", "strength": 7}]))));
    let output = sandbox.run("validate a.scene").exits(1);
    output.says("\"target\" or \"object_id\" is missing").says("are both given").says("a number from 0 to 1");
}

#[test]
fn the_skit_has_no_coordinate_in_its_actions_and_survives_jitter() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    assert!(!sandbox.text("scenes/special_delivery.scene").contains("\"target\""));
    sandbox.run("test scenes/special_delivery.scene --jitter 20").exits(0);
}
