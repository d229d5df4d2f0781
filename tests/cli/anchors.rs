//! `anchor` and `preset`.

use serde_json::{Value, json};

use crate::support::{Sandbox, anchor, bar, pretty};

fn sandbox() -> Sandbox {
    let mut prop = bar(json!({
        "front": anchor("grip", 30.0, 2.0, 30.0),
        "back": anchor("grip", -30.0, 0.0, 0.0),
        "tip": anchor("impact", 100.0, 0.0, 0.0),
    }));
    prop["anchors"]["back"]["allowed_hands"] = json!("left_only");
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", pretty(&prop));
    sandbox
}

fn list(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.run(&format!("anchor list a.prop --format json {options}")).exits(0).json()
}

fn ids(sandbox: &Sandbox, options: &str) -> Vec<String> {
    list(sandbox, options).as_object().unwrap().keys().cloned().collect()
}

#[test]
fn list_filters_by_role_and_hand_and_mirrors() {
    let sandbox = sandbox();
    assert_eq!(ids(&sandbox, ""), ["origin", "front", "back", "tip"]);
    assert_eq!(ids(&sandbox, "--role IMPACT"), ["tip"]);
    assert_eq!(ids(&sandbox, "--hand left"), ["front", "back"]);
    assert_eq!(ids(&sandbox, "--hand right"), ["front"]);
    assert_eq!(list(&sandbox, "--mirror")["front"], anchor("grip", -30.0, 2.0, 150.0));
    sandbox.run("anchor list a.prop").says("back    grip    -30  0  0         0  left_only");
}

#[test]
fn solve_takes_negative_numbers() {
    let solved = sandbox()
        .run("anchor solve a.prop tip --target -40,10,90 --scale -2,1 --format json")
        .exits(0)
        .json();
    assert_eq!(solved, json!({"origin": [-40.0, -190.0], "x_axis": [0.0, 2.0], "y_axis": [-1.0, 0.0]}));
}

#[test]
fn set_changes_only_the_given_values() {
    let sandbox = sandbox();
    let before = sandbox.text("a.prop");
    sandbox.run("anchor set a.prop front --y -4.25 --rotation 450").exits(0);
    let expected = before.replace("\"y\": 2.0", "\"y\": -4.25").replace("_deg\": 30.0", "_deg\": 90.0");
    assert_eq!(sandbox.text("a.prop"), expected);
}

#[test]
fn add_rename_and_remove_come_back_to_the_same_bytes() {
    let sandbox = sandbox();
    let before = sandbox.text("a.prop");
    sandbox
        .run("anchor add a.prop Tip --role mount --at -5,6")
        .exits(0)
        .says("added tip_2")
        .complains("\"tip_2\"");
    assert_eq!(list(&sandbox, "")["tip_2"], anchor("mount", -5.0, 6.0, 0.0));
    sandbox.run("anchor rename a.prop tip_2 Scope-Rail").exits(0).says("scope_rail");
    sandbox.run("validate --strict").exits(0);
    sandbox.run("anchor remove a.prop scope_rail").exits(0);
    assert_eq!(sandbox.text("a.prop"), before);
}

#[test]
fn refused_edits_say_why_and_write_nothing() {
    let sandbox = sandbox();
    let before = sandbox.text("a.prop");
    for (args, code, reason) in [
        ("set a.prop origin --x 1", 1, "fixed pivot"),
        ("remove a.prop origin", 1, "fixed pivot"),
        ("rename a.prop origin center", 1, "fixed pivot"),
        ("rename a.prop tip Origin", 1, "fixed pivot"),
        ("add a.prop origin", 1, "fixed pivot"),
        ("set a.prop tip --role pivot", 1, "only \"origin\""),
        ("remove a.prop frnt", 1, "\"front\""),
        ("set a.prop tip --x nan", 2, "finite"),
        ("set a.prop tip --z 6", 2, "-5..=5"),
        ("set a.prop tip", 2, "nothing to set"),
    ] {
        sandbox.run(&format!("anchor {args}")).exits(code).complains(reason);
    }
    assert_eq!(sandbox.text("a.prop"), before);
}

#[test]
fn removing_one_copy_of_a_repeated_id_renames_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", r#"{"version": "1.0", "anchors": {"tip": {"x": 1}, "tip": {"x": 2}}}"#);
    sandbox.run("anchor remove a.prop tip").exits(0);
    assert_eq!(sandbox.text("a.prop"), r#"{"version": "1.0", "anchors": {"tip_2": {"x": 1}}}"#);
}

#[test]
fn a_preset_fills_a_legacy_prop_and_is_repeatable() {
    let mut legacy = bar(json!({}));
    legacy.as_object_mut().unwrap().shift_remove("anchors");
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", pretty(&legacy));
    sandbox.run("preset two-handed . --diff").exits(0).says("+    \"secondary_grip\": {");
    assert_eq!(sandbox.json("a.prop"), legacy);
    sandbox.run("preset two-handed .").exits(0);
    let grips = json!({"primary_grip": anchor("grip", 32.0, 0.0, 0.0), "secondary_grip": anchor("grip", -32.0, 0.0, 0.0)});
    assert_eq!(sandbox.text("a.prop"), pretty(&bar(grips)));
    sandbox.run("preset Two_Handed .").exits(0).says("already");
}

#[test]
fn a_preset_replaces_anchors_only_with_force() {
    let sandbox = sandbox();
    sandbox.write("b.prop", pretty(&bar(json!({}))));
    sandbox.run("preset melee .").exits(1).complains("a.prop: it already has anchors (front, back, tip)");
    assert_eq!(ids(&sandbox, "").len(), 4);
    sandbox.run("preset melee a.prop --force").exits(0);
    assert_eq!(sandbox.text("a.prop"), sandbox.text("b.prop"));
    assert_eq!(list(&sandbox, "")["impact"], anchor("impact", 100.0, 0.0, 0.0));
}
