//! What is offered at the cursor, and what choosing it writes.

use serde_json::{Value, json};

use super::client::{Editor, able, strings};
use super::{EDITS, HAMMER, HAMMER_TIME, project, scene};

fn offered(editor: &mut Editor<'_>, name: &str, marked: &str) -> Value {
    let place = editor.open_marked(name, marked);
    editor.ask("textDocument/completion", place)["items"].take()
}

fn labels(editor: &mut Editor<'_>, actions: &str, more: &str) -> Vec<String> {
    strings(&offered(editor, HAMMER_TIME, &scene(actions, more)), "label")
}

/// The text once an item is chosen.
fn choose(editor: &mut Editor<'_>, name: &str, marked: &str, label: &str) -> String {
    let items = offered(editor, name, marked);
    let item = items.as_array().unwrap().iter().find(|item| item["label"] == label).expect(label);
    let mut edits = item["additionalTextEdits"].as_array().cloned().unwrap_or_default();
    edits.push(item["textEdit"].clone());
    editor.apply_to(name, &edits);
    editor.buffers[name].clone()
}

#[test]
fn keys_are_those_of_that_kind_of_thing_which_it_lacks() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    assert_eq!(
        labels(editor, r#"{"type": "equip", "hand": "left", "|"}"#, ""),
        ["prop_id", "id", "at", "grip"]
    );
    assert_eq!(labels(editor, r#"{"type": "go_to", "object_id": "tool", |}"#, ""), ["id", "at", "pace"]);
    assert_eq!(labels(editor, "", r#""expect": [{|}]"#), ["event", "never", "object"]);
    assert_eq!(labels(editor, "", r#""expect": [{"never": {"type": "blocked"}, |}]"#), ["before", "after"]);
    assert_eq!(
        labels(editor, "", r#""expect": [{"event": {"type": "rule_fired", |}}]"#),
        ["source_id", "rule_id"]
    );
    let in_rule = r#""rules": [{"actions": [{"type": "give", "params": {|}}]}]"#;
    assert_eq!(labels(editor, "", in_rule), ["to_id"]);
    for (name, marked, expected) in [
        (HAMMER, r#"{"anchors": {"tip": {"role": "grip", "x": 1, "y": 1, "|"}}}"#, "rotation_deg"),
        ("a.clip", r#"{"keys": [{"pose": {|}}]}"#, "torso"),
        ("a.stk", r#"{"proportions": {|}}"#, "head_radius"),
        ("themes/a.json", r#"{"mode_colors": {|}}"#, "edit"),
        (EDITS, r#"[{"at": 1, "op": "remove", |}]"#, "actor"),
    ] {
        assert_eq!(offered(editor, name, marked)[0]["label"], expected, "{name}");
    }
}

#[test]
fn ids_are_of_the_right_type_and_anchors_are_of_that_very_prop() {
    let sandbox = project();
    sandbox.replace("props/flashlight.prop", "\"primary_grip\"", "\"barrel\"");
    let editor = &mut Editor::new(&sandbox);
    assert_eq!(labels(editor, r#"{"type": "equip", "prop_id": "|"}"#, ""), ["tool", "lamp"]);
    assert_eq!(labels(editor, r#"{"type": "give", "to_id": |}"#, ""), ["sam"]);
    let entering = r#""rules": [{"trigger": {"type": "entered_area", "target_id": "|"}}]"#;
    assert_eq!(labels(editor, "", entering), ["zone"]);
    assert_eq!(labels(editor, r#"{"type": "equip", "prop_id": "lamp", "grip": "|"}"#, ""), ["barrel"]);
    assert_eq!(labels(editor, r#"{"type": "equip", "prop_id": "tool", "grip": "|"}"#, "")[0], "primary_grip");
    let using = r#"{"type": "equip", "prop_id": "lamp"}, {"type": "use", "anchor": "|"}"#;
    let emitters = sandbox.run("anchor list props/flashlight.prop --role emitter --format json").json();
    assert_eq!(labels(editor, using, ""), Vec::from_iter(emitters.as_object().unwrap().keys().cloned()));
    assert_eq!(
        strings(&offered(editor, EDITS, r#"[{"op": "clear", "actor": "|"}]"#), "label"),
        ["sam", "sprout"]
    );
    let rules = strings(&offered(editor, EDITS, r#"[{"op": "remove_rule", "rule_id": "|"}]"#), "label");
    assert!(rules.contains(&"faint".into()), "{rules:?}");
}

#[test]
fn broken_text_gets_the_same_offers() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    for actions in [
        r#"{"type": "drop"} {"type": "equip" "prop_id": "|"}"#,
        r#"{"type": "equip", "prop_id": "|"#,
        r#"{"type": "equip", "prop_id": "to|, "hand": "left"}"#,
        "{\"type\": \"drop\",\n        {\"type\": \"equip\", \"prop_id\": |\n        {\"type\": \"drop\"}",
        r#"{type: "equip", prop_id: to|}"#,
    ] {
        assert_eq!(labels(editor, actions, ""), ["tool", "lamp"], "{actions}");
    }
    let whole = scene(r#"{"type": "equip", "prop_id": "|"}"#, "");
    let cut_short = &whole[..=whole.find('|').unwrap()];
    for text in [cut_short, &whole.replace("-60}},", "-60},"), &whole.replace("      ]\n", "")] {
        assert_eq!(strings(&offered(editor, HAMMER_TIME, text), "label"), ["tool", "lamp"], "{text}");
    }
}

#[test]
fn a_choice_brings_the_quotes_and_commas_that_it_needs() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    for (before, label, after) in [
        (r#"{"type": "dr|"}"#, "drop", r#"{"type": "drop"}"#),
        (r#"{"type": "dr|}"#, "drop", r#"{"type": "drop"}"#),
        (r#"{"type": |}"#, "drop", r#"{"type": "drop"}"#),
        (r#"{"ty|": "drop"}"#, "type", r#"{"type": "drop"}"#),
        (r#"{"type": "wait" "du|"}"#, "duration", r#"{"type": "wait", "duration": ${1:1.0}}"#),
        (
            r#"{"type": "wait"}  | {"type": "wait"}"#,
            "drop",
            r#"{"type": "wait"},  {"type": "drop"}, {"type": "wait"}"#,
        ),
        ("wal|", "walk_to", r#"{"type": "walk_to", "target": {"x": ${1:0}, "y": ${2:0}}}"#),
        ("|", "face object_id", r#"{"type": "face", "object_id": "$1"}"#),
    ] {
        assert_eq!(choose(editor, HAMMER_TIME, &scene(before, ""), label), scene(after, ""));
    }
    let in_rule = choose(editor, HAMMER_TIME, &scene("", r#""rules": [{"actions": [|]}]"#), "speak");
    assert!(
        in_rule.contains(r#"[{"type": "speak", "target_id": "$1", "params": {"text": "$2"}}]"#),
        "{in_rule}"
    );
    let odd = scene(r#"{"type": "equip", "prop_id": "|"}"#, "").replace("tool", r#"$1 \"}"#);
    assert!(choose(editor, HAMMER_TIME, &odd, "$1 \"}").contains(r#""prop_id": "$1 \"}"}"#));
}

#[test]
fn without_snippets_every_action_and_key_is_still_json() {
    let sandbox = project();
    let editor = &mut Editor::with(&sandbox, "", json!({}));
    let places =
        [scene("|", ""), scene("", "|"), scene("", r#""expect": [|]"#), scene("", r#""rules": [|]"#)];
    for marked in &places {
        let items = offered(editor, HAMMER_TIME, marked);
        assert!(!strings(&items, "label").is_empty());
        for label in strings(&items, "label") {
            let text = choose(editor, HAMMER_TIME, marked, &label);
            assert!(serde_json::from_str::<Value>(&text).is_ok(), "{label}:\n{text}");
        }
    }
    assert!(choose(editor, "a.stk", "|", r#"{"version": "1.0"}"#).contains("1.0"));
}

#[test]
fn neovim_keeps_its_closing_quote() {
    let sandbox = project();
    let mut params = able(&sandbox);
    params["clientInfo"] = json!({"name": "Neovim"});
    let editor = &mut Editor::with(&sandbox, "", params);
    let text = choose(editor, HAMMER_TIME, &scene(r#"{"type": "wait", "du|"}"#, ""), "duration");
    assert_eq!(text, scene(r#"{"type": "wait", "duration"}"#, ""));
}

#[test]
fn clips_and_paths_are_offered_by_folder_and_by_name() {
    let sandbox = project();
    sandbox.write("props/old things/rusty sword.prop", "").write("props/notes.txt", "");
    let editor = &mut Editor::new(&sandbox);
    let asset = |typed: &str| format!(r#""scenery": [{{"asset_id": "{typed}|"}}]"#);
    assert_eq!(
        labels(editor, "", &asset("res://props/sw")),
        ["res://props/sword.prop", "res://props/old things/"]
    );
    assert_eq!(labels(editor, "", &asset("../props/old things/")), ["../props/old things/rusty sword.prop"]);
    let by_name = labels(editor, "", &asset("swo"));
    for label in ["crate", "res://props/sword.prop", "res://props/old things/rusty sword.prop", "res://"] {
        assert!(by_name.contains(&label.into()), "{by_name:?}");
    }
    let clips = labels(editor, r#"{"type": "play", "clip": "|"}"#, "");
    assert!(
        clips.contains(&"wave".into()) && clips.contains(&"res://scenes/clips/bow.clip".into()),
        "{clips:?}"
    );
    assert!(clips.iter().all(|label| !label.ends_with(".prop")));
}

#[test]
fn named_sounds_and_sound_files_are_offered() {
    let sandbox = project();
    sandbox.write("audio/theme.ogg", "").write("audio/notes.txt", "");
    let editor = &mut Editor::new(&sandbox);
    assert_eq!(labels(editor, "", r#""sound": {"music": "res://audio/|"}"#), ["res://audio/theme.ogg"]);
    let cued = labels(editor, "", r#""sound": {"cues": [{"sound": "|"}]}"#);
    assert!(cued.contains(&"boing".into()) && cued.contains(&"res://audio/theme.ogg".into()), "{cued:?}");
}

#[test]
fn the_kit_and_what_an_object_may_start_on_are_offered() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    let mut labels_in = |keys: &str| {
        let floor =
            r#"{"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 0}}"#;
        let text =
            format!(r#"{{"version": "1.0", "objects": [{floor}, {{"id": "mug", "type": "prop", {keys}}}]}}"#);
        strings(&offered(editor, HAMMER_TIME, &text), "label")
    };
    let kit = labels_in(r#""asset_id": "kit://ch|""#);
    assert!(kit.contains(&"kit://chair".into()) && kit.iter().all(|it| it.starts_with("kit://")), "{kit:?}");
    assert!(labels_in(r#""asset_id": "kit://mug", "on": "|""#).contains(&"floor".into()));
}
