//! Definitions, references, links and the outline.

use serde_json::{Value, json};

use super::client::{Editor, strings};
use super::{EDITS, GREETING, HAMMER, HAMMER_TIME, project, scene};

/// Each as its file and the text there.
fn places(editor: &mut Editor<'_>, method: &str, name: &str, marked: &str) -> Vec<String> {
    let mut params = editor.at(name, marked);
    params["context"] = json!({"includeDeclaration": true});
    let found = editor.ask(&format!("textDocument/{method}"), params);
    let place = |location: &Value| {
        let name = editor.name(&location["uri"]);
        format!("{name}:{} {}", location["range"]["start"]["line"], editor.text_in(&name, &location["range"]))
    };
    found.as_array().unwrap().iter().map(place).collect()
}

fn line_of(text: &str, part: &str) -> usize {
    text[..text.find(part).unwrap()].matches('\n').count()
}

#[test]
fn objects_rules_anchors_and_paths_lead_to_their_definitions() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    editor
        .open_with(HAMMER_TIME, &scene(r#"{"type": "equip" "prop_id": "tool", "grip": "primary_grip""#, ""));
    editor.open(EDITS);
    assert_eq!(
        places(editor, "definition", HAMMER_TIME, "\"prop_id\": \"to|ol"),
        ["scenes/hammer_time.scene:4 tool"]
    );
    assert_eq!(places(editor, "definition", HAMMER_TIME, "props/flash|light"), ["props/flashlight.prop:0 "]);
    let line = line_of(&sandbox.text(HAMMER), "primary_grip");
    assert_eq!(
        places(editor, "definition", HAMMER_TIME, "prim|ary"),
        [format!("{HAMMER}:{line} primary_grip")]
    );
    for id in ["sprout", "faint"] {
        let line = line_of(&sandbox.text(GREETING), &format!("\"id\": \"{id}\""));
        assert_eq!(
            places(editor, "definition", EDITS, &format!("\"|{id}\"")),
            [format!("{GREETING}:{line} {id}")]
        );
    }
    assert_eq!(places(editor, "definition", HAMMER_TIME, "\"vers|ion"), [""; 0]);
}

#[test]
fn references_reach_closed_files_and_pass_over_namesakes() {
    let sandbox = project();
    let equips = r#"{"type": "equip", "prop_id": "tool", "grip": "primary_grip"},
        {"type": "equip", "prop_id": "lamp", "grip": "primary_grip"}, {"type": "speak", "text": "tool"}"#;
    sandbox.write("scenes/a.scene", scene(equips, ""));
    let edit = r#"[{"at": 1, "op": "append", "actor": "sam", "action": {"type": "equip", "prop_id": "tool", "grip": "primary_grip"}}]"#;
    sandbox.write("scenes/a.edits.json", edit);
    let editor = &mut Editor::new(&sandbox);
    editor.open(HAMMER);
    let line = line_of(&sandbox.text(HAMMER), "primary_grip");
    assert_eq!(
        places(editor, "references", HAMMER, "prim|ary_grip"),
        [
            &format!("{HAMMER}:{line} primary_grip"),
            "scenes/a.edits.json:0 primary_grip",
            "scenes/a.scene:12 primary_grip"
        ]
    );
    let users = places(editor, "references", HAMMER, "\"vers|ion");
    for user in
        ["scenes/a.scene:4 res://props/hammer.prop", "scenes/hammer_time.scene:5 res://props/hammer.prop"]
    {
        assert!(users.contains(&user.into()), "{users:?}");
    }
    editor.open("scenes/a.scene");
    assert_eq!(
        places(editor, "references", "scenes/a.scene", "\"to|ol\""),
        ["scenes/a.edits.json:0 tool", "scenes/a.scene:4 tool", "scenes/a.scene:12 tool"]
    );
    let highlights = editor.ask("textDocument/documentHighlight", editor.at("scenes/a.scene", "\"to|ol\""));
    assert_eq!(crate::support::column(&highlights, "kind"), [3, 2]);
}

#[test]
fn each_path_that_leads_to_a_file_is_a_link() {
    let sandbox = project();
    sandbox.write("scenes/my clips/é#1.clip", "");
    let editor = &mut Editor::new(&sandbox);
    let plays = r#"{"type": "play", "clip": "my clips/é#1.clip"}, {"type": "play", "clip": "gone.clip"}"#;
    editor.open_with(HAMMER_TIME, &scene(plays, ""));
    let links = editor.ask("textDocument/documentLink", editor.about(HAMMER_TIME));
    let targets = [HAMMER, "props/flashlight.prop", "scenes/my clips/é#1.clip"];
    assert_eq!(strings(&links, "target"), targets.map(|name| editor.uri(name)));
    assert_eq!(editor.text_in(HAMMER_TIME, &links[2]["range"]), "my clips/é#1.clip");

    sandbox
        .write("art/a.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/></svg>"#);
    sandbox.run("import art/a.svg -o props/a.prop").exits(0);
    editor.open("props/a.prop");
    let links = editor.ask("textDocument/documentLink", editor.about("props/a.prop"));
    assert_eq!(strings(&links, "target"), [editor.uri("art/a.svg")]);
}

fn outline(symbols: &Value) -> String {
    let entry = |symbol: &Value| {
        let name = symbol["name"].as_str().unwrap();
        let detail = symbol["detail"].as_str().map_or(String::new(), |detail| format!(" ({detail})"));
        match outline(&symbol["children"]) {
            inner if inner.is_empty() => format!("{name}{detail}"),
            inner => format!("{name}{detail} [{inner}]"),
        }
    };
    Vec::from_iter(symbols.as_array().unwrap().iter().map(entry)).join("; ")
}

#[test]
fn the_outline_is_the_same_with_a_comma_or_a_bracket_missing() {
    let sandbox = project();
    let editor = &mut Editor::new(&sandbox);
    let actions =
        "{\"type\": \"equip\", \"prop_id\": \"tool\"},\n        {\"type\": \"speak\", \"text\": \"Hi\"}";
    let whole = scene(actions, r#""expect": [{"never": {"type": "blocked"}}]"#);
    let expected = "version (1.0); objects [floor (terrain); tool (prop, res://props/hammer.prop); \
        lamp (prop, ../props/flashlight.prop); zone (area); sam (stickman) [action_queue [equip (tool); speak (Hi)]]]; \
        expect [never blocked]";
    for (right, wrong) in
        [("", ""), ("\"tool\"},", "\"tool\"}"), ("\"tool\"},", "\"tool\","), ("  ],", "  ,"), ("1}},", "1},")]
    {
        editor.open_with(HAMMER_TIME, &whole.replacen(right, wrong, 1));
        assert_eq!(
            outline(&editor.ask("textDocument/documentSymbol", editor.about(HAMMER_TIME))),
            expected,
            "{wrong}"
        );
    }
    let plain = &mut Editor::with(&sandbox, "", json!({}));
    plain.open(HAMMER);
    let flat = plain.ask("textDocument/documentSymbol", plain.about(HAMMER));
    let grip = flat.as_array().unwrap().iter().find(|symbol| symbol["name"] == "primary_grip").unwrap();
    assert_eq!(grip["containerName"], "anchors");
}

#[cfg(unix)]
#[test]
fn a_project_that_is_opened_through_a_link_keeps_that_spelling() {
    let sandbox = crate::support::Sandbox::new();
    sandbox.copy_in(&project().path(""), "real");
    sandbox.link("alias", "real");
    let root = url::Url::from_directory_path(sandbox.path("alias")).unwrap();
    let editor = &mut Editor::with(&sandbox, "", json!({"rootUri": root.as_str()}));
    let name = "alias/scenes/hammer_time.scene";
    editor.open(name);
    assert_eq!(places(editor, "definition", name, "props/ham|mer"), ["alias/props/hammer.prop:0 "]);
}
