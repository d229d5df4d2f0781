//! `diff`.

use serde_json::{Value, json};

use crate::support::{Sandbox, anchor, bar, column, files_under, pretty};

fn repository() -> Sandbox {
    let sandbox = Sandbox::with(&["scenes"]);
    sandbox.write("a.prop", pretty(&bar(json!({"tip": anchor("impact", 100.0, 0.0, 0.0)}))));
    sandbox.commit();
    sandbox
}

#[test]
fn a_change_to_a_prop_is_told_by_meaning() {
    let sandbox = repository();
    let original = sandbox.text("a.prop");
    for (pointer, value, message) in [
        ("/anchors/tip/x", json!(24), "anchor `tip` moved 76 px, to (24, 0)"),
        ("/anchors/tip/rotation_deg", json!(-90), "anchor `tip` turned 90°"),
        ("/anchors/tip/role", json!("emitter"), "`role` of anchor `tip` is now `emitter`, and was `impact`"),
        ("/shapes/0/points/1/x", json!(130), "shape 0 has 1 of its 4 points moved, by up to 30 px"),
        ("/shapes/0/fill_color", json!("#00f"), "`fill_color` of shape 0 is now"),
        ("/shapes", json!([]), "shape 0 was removed"),
        ("/version", json!("9.0"), "it can't be read"),
    ] {
        sandbox.write("a.prop", &original).edit("a.prop", |prop| *prop.pointer_mut(pointer).unwrap() = value);
        sandbox.run("diff").exits(0).says("changed a.prop\n").says(message);
    }
    sandbox.write("a.prop", original.replace("\"tip\"", "\"point\""));
    let json = sandbox.run("diff --exit-code --format json").exits(1).json();
    let message = "anchor `tip` was renamed `point`";
    let change = json!({"what": "anchor", "id": "tip", "field": "id", "old": "tip", "new": "point", "message": message});
    assert_eq!(json, json!([{"path": "a.prop", "status": "changed", "changes": [change]}]));
}

#[test]
fn a_scene_is_told_with_where_its_events_first_differ() {
    let sandbox = repository();
    sandbox.edit("scenes/greeting.scene", |scene| {
        let figure =
            scene["objects"].as_array_mut().unwrap().iter_mut().find(|it| it["id"] == "sam").unwrap();
        figure["action_queue"][1] = json!({"type": "wait", "duration": 3});
    });
    sandbox.run("diff").says("action 1 of `sam` is now `wait`").says("events first differ at 00:0");
}

#[test]
fn a_scene_is_played_with_the_props_of_its_own_revision() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    sandbox.commit().edit("scenes/hammer_time.scene", |scene| scene["scene_name"] = json!("New"));
    assert!(!sandbox.run("diff").stdout.contains("events"));
    sandbox.run("anchor remove props/hammer.prop primary_grip").exits(0);
    sandbox.run("diff -- scenes").says("events first differ");
}

#[test]
fn added_removed_and_renamed_files_are_told_apart() {
    let sandbox = repository();
    std::fs::rename(sandbox.path("a.prop"), sandbox.path("b é.prop")).unwrap();
    std::fs::remove_file(sandbox.path("scenes/bonk.scene")).unwrap();
    sandbox.write("c.prop", pretty(&bar(json!({})))).write("notes.txt", "");
    let files = sandbox.run("diff --format json").exits(0).json();
    assert_eq!(column(&files, "path"), ["b é.prop", "c.prop", "scenes/bonk.scene"]);
    assert_eq!(column(&files, "status"), ["renamed", "added", "removed"]);
    assert_eq!(column(&sandbox.run("diff --format json -- scenes").json(), "status"), ["removed"]);
    sandbox.run("diff -- none").exits(2).complains("no such file");
}

#[test]
fn layout_key_order_and_spelled_out_defaults_are_no_change() {
    let sandbox = Sandbox::with(&["props/halberd.prop", "scenes/greeting.scene", "scenes/cast"]);
    sandbox.replace("greeting.scene", "res://props/briefcase.prop", "halberd.prop");
    sandbox.run("snapshot --update").exits(0);
    sandbox.commit();
    fn reversed(json: &Value) -> Value {
        match json {
            Value::Object(members) => {
                members.iter().rev().map(|(key, it)| (key.clone(), reversed(it))).collect()
            }
            Value::Array(items) => items.iter().map(reversed).collect(),
            Value::Number(number) => json!(number.as_f64()),
            other => other.clone(),
        }
    }
    for file in ["halberd.prop", "greeting.scene", "cast/sprout.stk"] {
        sandbox.write(file, reversed(&sandbox.json(file)).to_string());
    }
    sandbox.edit("greeting.scene", |scene| scene["objects"][0]["rotation_deg"] = json!(0));
    sandbox.run("diff --exit-code").exits(0).says("No asset has changed");
    sandbox.run("snapshot").exits(0);
}

#[test]
fn markdown_keeps_a_users_text_as_text() {
    let sandbox = repository();
    sandbox.edit("a.prop", |prop| prop["prop_name"] = json!("` <img src=x>\n# @all"));
    let text = sandbox.run("diff --format markdown").exits(0).says("- **changed** `a.prop`").stdout;
    let outside_code: String = text.split('`').step_by(2).collect();
    assert_eq!(outside_code, "### 1 asset changed\n\n- **changed** \n  -  of the prop is now , and was \n");
}

#[test]
fn the_report_has_pictures_of_before_and_after_and_drops_old_ones() {
    let sandbox = repository();
    sandbox.run("anchor set a.prop tip --at -100,0").exits(0);
    sandbox.run("diff --report out").exits(0).complains("index.html");
    assert!(sandbox.image("out/a.prop.before.png") != sandbox.image("out/a.prop.after.png"));
    assert!(sandbox.text("out/index.html").contains("moved 200 px"));
    sandbox.git("restore a.prop");
    sandbox.run("diff --report out").exits(0);
    assert_eq!(files_under(&sandbox.path("out")), ["index.html"]);
}

#[test]
fn two_files_are_compared_without_git() {
    let sandbox = Sandbox::with(&["scenes/cast/sprout.stk", "props/sword.prop"]);
    sandbox
        .write("new.stk", sandbox.text("sprout.stk"))
        .edit("new.stk", |it| it["proportions"]["shin"] = json!(9));
    sandbox.run("diff --files sprout.stk new.stk --exit-code").exits(1).says("`shin` is now 9");
    sandbox.run("diff --files sprout.stk sword.prop").exits(2).complains("can't be compared");
    sandbox.run("diff --files sprout.stk none.stk").exits(2).complains("none.stk");
}

#[test]
fn git_can_use_it_as_its_diff_driver() {
    let sandbox = repository();
    let program = env!("CARGO_BIN_EXE_stickstage").replace('\\', "/");
    let settings = format!("[diff \"stickstage\"]\ncommand = '{program}' diff --git-driver\n");
    sandbox.write(".git/config", sandbox.text(".git/config") + &settings);
    sandbox.write(".gitattributes", "*.prop diff=stickstage\n");
    sandbox.run("anchor set a.prop tip --at 24,0").exits(0);
    sandbox.git("diff").says("changed a.prop\n  anchor `tip` moved 76 px");
    sandbox.git("mv a.prop b.prop");
    sandbox.write("c.prop", "{").git("add c.prop");
    sandbox.git("diff HEAD").says("renamed b.prop, from a.prop").says("added   c.prop");
}

#[test]
fn a_key_of_ones_own_on_a_shape_counts() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    sandbox.write("new.prop", sandbox.text("sword.prop"));
    sandbox.edit("new.prop", |prop| prop["shapes"][1]["damage"] = json!(7));
    sandbox.run("diff --files sword.prop new.prop --exit-code").exits(1).says("`damage` of shape 1 is now 7");
}
