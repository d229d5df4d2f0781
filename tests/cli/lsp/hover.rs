//! Hovers, inlay hints and colours.

use serde_json::{Value, json};

use super::client::{Editor, able, strings};
use super::{EDITS, HAMMER, HAMMER_TIME, project, scene};

fn hover(editor: &mut Editor<'_>, name: &str, marked: &str) -> String {
    let found = editor.ask("textDocument/hover", editor.at(name, marked));
    found["contents"]["value"].as_str().unwrap_or_default().into()
}

#[test]
fn a_key_has_its_meaning_and_default_and_a_word_has_its_own() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    for name in [HAMMER, HAMMER_TIME, "themes/light.json"] {
        editor.open(name);
    }
    assert_eq!(
        hover(editor, HAMMER_TIME, "\"dur|ation\": 2.2"),
        "`duration`: How long it lasts, in seconds.\n\nFrom 0 to 3600. Default: `1.0`."
    );
    assert_eq!(hover(editor, HAMMER_TIME, "\"sw|ing\""), "`swing`: Strikes with the held prop.");
    assert!(
        hover(editor, HAMMER, "\"allowed_|hands\"")
            .ends_with("One of `both`, `left_only`, `right_only`. Default: `both`.")
    );
    let default = &sandbox.json("themes/dark.json")["global"]["text_color"];
    let expected = format!("`text_color`: The colour of text.\n\nDefault: `{}`.", default.as_str().unwrap());
    assert_eq!(hover(editor, "themes/light.json", "\"text_|color\""), expected);
}

/// Every key that has no description, in a schema or a part of one.
fn undescribed(schema: &Value, found: &mut Vec<String>) {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        if ["description", "$ref", "const"].iter().all(|keyword| property.get(keyword).is_none()) {
            found.push(key.clone());
        }
    }
    let inner = schema.as_object().into_iter().flat_map(|members| members.values());
    inner.chain(schema.as_array().into_iter().flatten()).for_each(|part| undescribed(part, found));
}

#[test]
fn every_key_and_every_action_has_something_to_say() {
    let sandbox = project();
    for kind in ["prop", "scene", "figure", "clip", "edits"] {
        let mut found = Vec::new();
        undescribed(&sandbox.run(&format!("schema {kind}")).json(), &mut found);
        assert_eq!(found, [""; 0], "{kind}");
    }
    let schema = sandbox.run("schema scene").json();
    let meanings =
        schema["definitions"]["action"]["properties"]["type"]["enumDescriptions"].as_array().unwrap();
    assert!(meanings.iter().all(|meaning| meaning != ""), "{meanings:?}");
}

#[test]
fn a_prop_has_its_picture_size_and_anchors_even_while_it_is_unsaved() {
    let sandbox = project();
    let bar = crate::support::bar(json!({"tip": crate::support::anchor("impact", 100.0, -2.5, 90.0)}));
    let mut params = able(&sandbox);
    let editor = &mut Editor::with(&sandbox, "", params.clone());
    editor.open(HAMMER_TIME);
    editor.open_with(HAMMER, &bar.to_string().replace("Bar", "``](http://x) <b>"));
    for place in ["res://props/ham|mer", "\"prop_id\": \"ham|mer\""] {
        let text = hover(editor, HAMMER_TIME, place);
        assert!(text.contains("``` ``](http://x) <b> ```: 200 × 20 px, material none"), "{text}");
        assert!(text.contains("⣿⣿⣿⣿⣿⣿⣿⣿") && text.contains("tip     impact   (100, -2.5), 90°"), "{text}");
    }
    assert!(hover(editor, HAMMER_TIME, "\"cr|ate\"").starts_with("`Crate`: 98 × 98 px"));

    params["capabilities"]["general"] = json!({"markdown": {"parser": "marked"}});
    let editor = &mut Editor::with(&sandbox, "", params);
    editor.open(HAMMER);
    assert!(hover(editor, HAMMER, "\"prop_|name\"").contains("](data:image/png;base64,iVBORw0KGgo"));
}

/// Each hint after the text in front of it on its line.
fn hinted(editor: &mut Editor<'_>, name: &str) -> Vec<(String, String)> {
    let hints = editor.hints(name);
    let text = &editor.buffers[name];
    let line =
        |hint: &Value| text[..editor.offset(text, &hint["position"])].lines().last().unwrap().trim().into();
    hints.as_array().unwrap().iter().map(line).zip(strings(&hints, "label")).collect()
}

#[test]
fn hints_say_when_each_action_starts_and_how_each_expectation_fares() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    let actions = r#"{"type": "wait", "duration": 1.5},
        {"type": "drop"},
        {"type": "speak", "text": "Hi", "at": 4}"#;
    let more = r#""rules": [{"id": "r", "trigger": {"type": "fell_out"}, "actions": [
        {"type": "jump", "target_id": "sam"}]}],
      "expect": [
        {"event": {"type": "speech_finished"}},
        {"never": {"type": "action_failed"}}]"#;
    editor.open_with(HAMMER_TIME, &scene(actions, more));
    editor.save_all();
    let report = sandbox.run("test scenes/hammer_time.scene --format json").exits(1).json();
    let failure = format!("failed: {}", report[0]["failures"][0]["message"].as_str().unwrap());
    let expected = [
        (r#"{"type": "wait", "duration": 1.5},"#, "0.00 s"),
        (r#"{"type": "drop"},"#, "1.50 s, failed: nothing held"),
        (r#"{"type": "speak", "text": "Hi", "at": 4}"#, "4.00 s"),
        (r#"{"type": "jump", "target_id": "sam"}"#, "never starts"),
        (r#"{"event": {"type": "speech_finished"}},"#, "passed"),
        (r#"{"never": {"type": "action_failed"}}"#, &failure),
    ];
    assert_eq!(hinted(editor, HAMMER_TIME), expected.map(|(line, hint)| (line.into(), hint.into())));
    assert!(hover(editor, HAMMER_TIME, "\"wa|it\"").ends_with("from 0.00 s to 1.50 s, done\n```"));
    editor.replace(HAMMER_TIME, "1.5", "2.5");
    editor.replace(HAMMER_TIME, r#"{"type": "speak""#, "{\n\"type\": \"sing\"");
    assert_eq!(hinted(editor, HAMMER_TIME)[2], ("{".into(), "skipped".into()));
    assert_eq!(hinted(editor, HAMMER_TIME)[1].1, "2.50 s, failed: nothing held");
}

#[test]
fn an_edit_list_says_which_edits_are_refused() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    editor.open_with("scenes/greeting.scene", &scene(r#"{"type": "wait"}"#, ""));
    let late = json!({"at": 3, "op": "replace", "actor": "sam", "index": 0, "action": {"type": "jump"}});
    let added = json!({"at": 3, "op": "append", "actor": "sam", "action": {"type": "jump"}});
    editor.open_with(EDITS, &json!([late, added]).to_string());
    let hints = strings(&editor.hints(EDITS), "label");
    assert!(hints[0].starts_with("refused: "), "{hints:?}");
    assert_eq!(hints[1], "3.00 s");
}

#[test]
fn only_colours_get_swatches_and_a_picked_one_keeps_its_style() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    let speech = r##"{"type": "speak", "text": "#bad", "visual": {"color": "F008"}}, {"type": "face"}"##;
    editor.open_with(HAMMER_TIME, &scene(speech, r##""sky": "#0000ff", "metadata": {"a": "#fff"}"##));
    let swatches = editor.ask("textDocument/documentColor", editor.about(HAMMER_TIME));
    let swatches = swatches.as_array().unwrap();
    assert_eq!(
        Vec::from_iter(swatches.iter().map(|it| editor.text_in(HAMMER_TIME, &it["range"]))),
        ["F008", "#0000ff"]
    );
    assert_eq!(swatches[1]["color"], json!({"red": 0.0, "green": 0.0, "blue": 1.0, "alpha": 1.0}));
    for (swatch, expected) in swatches.iter().zip(["FF8000FF", "#ff8000"]) {
        let mut params = editor.about(HAMMER_TIME);
        params["range"] = swatch["range"].clone();
        params["color"] = json!({"red": 1, "green": 0.5, "blue": 0, "alpha": 1});
        assert_eq!(editor.ask("textDocument/colorPresentation", params)[0]["textEdit"]["newText"], expected);
    }
}
