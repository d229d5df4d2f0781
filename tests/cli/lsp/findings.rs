//! Diagnostics are those of `validate`.

use serde_json::json;

use super::client::{Editor, able};
use super::{EDITS, GREETING, HAMMER, HAMMER_TIME, project, scene};

const GIRP: [&str; 2] = [r#""role": "grip""#, r#""role": "girp""#];

#[test]
fn every_kind_of_file_gets_the_findings_of_validate_as_it_is_typed() {
    let sandbox = project();
    sandbox.run("simulate scenes/greeting.scene --save-take a.take").exits(0);
    let mut editor = Editor::new(&sandbox);
    for (name, [old, new]) in [
        (HAMMER, GIRP),
        (HAMMER_TIME, ["\"swing\"", "\"swign\""]),
        (EDITS, ["\"sam\"", "\"pam\""]),
        ("scenes/cast/sprout.stk", ["\"torso\"", "\"torsso\""]),
        ("scenes/clips/wave.clip", ["\"time\"", "\"when\""]),
        ("themes/light.json", ["\"#", "\"#x"]),
        ("a.take", ["\"tick\"", "\"tock\""]),
    ] {
        editor.open(name);
        assert_eq!(editor.rules(name), [""; 0], "{name}");
        editor.replace(name, old, new);
        assert!(editor.agrees_with_validate(name, "") > 0, "{name}");
        editor.replace(name, new, old);
        assert_eq!(editor.agrees_with_validate(name, ""), 0);
    }
}

#[test]
fn positions_are_right_in_each_encoding_with_any_line_end_and_mark() {
    let sandbox = project();
    let name = "my scenes/é #1 100%.scene";
    let text =
        scene(r#"{"type": "speak", "text": "é😍", "duraton": 1}"#, "").replace("../props", "res://props");
    for encoding in ["utf-8", "utf-16"] {
        for text in [text.clone(), text.replace('\n', "\r\n"), format!("\u{feff}{}", text.replace('\n', ""))]
        {
            let mut params = able(&sandbox);
            params["capabilities"]["general"] = json!({"positionEncodings": [encoding]});
            let mut editor = Editor::with(&sandbox, "", params);
            editor.open_with(name, &text);
            editor.replace(name, "😍", "😍é😍");
            let found = editor.findings(name);
            assert_eq!(editor.text_in(name, &found[0]["range"]), "\"duraton\"");
            assert_eq!(editor.agrees_with_validate(name, ""), 1);
        }
    }
}

#[test]
fn settings_and_known_findings_apply_and_are_read_again_when_they_change() {
    let sandbox = project();
    sandbox.replace(HAMMER, "\"x\": 0", "\"x\": \"0\"").replace(HAMMER, GIRP[0], GIRP[1]);
    sandbox.run("validate --write-baseline known.json").exits(0);
    let mut editor = Editor::with(&sandbox, "--baseline known.json", able(&sandbox));
    editor.open(HAMMER);
    assert_eq!(editor.rules(HAMMER), [""; 0]);
    editor.replace(HAMMER, "\"prop_name\"", "\"prop_nam\"");
    assert_eq!(editor.rules(HAMMER), ["misspelled-key"]);
    assert_eq!(editor.agrees_with_validate(HAMMER, "--baseline known.json"), 1);

    sandbox.write("stickstage.toml", "[rules]\nmisspelled-key = \"deny\"\n");
    editor.wait_until(|editor| editor.published(HAMMER).first().is_some_and(|found| found["severity"] == 1));
    sandbox.write("stickstage.toml", "[rules\n");
    editor.wait_until(|editor| {
        json!(editor.published(HAMMER)).to_string().contains("not checked, because of stickstage.toml:1")
    });
    sandbox.write("stickstage.toml", "ignore = [\"props/hammer.prop\"]\n");
    editor.wait_until(|editor| editor.published(HAMMER).is_empty());
}

#[test]
fn an_unsaved_prop_updates_the_scenes_that_use_it_until_it_is_closed() {
    let sandbox = project();
    let closed = "scenes/closed.scene";
    sandbox.write(closed, sandbox.text(HAMMER_TIME));
    let before = sandbox.everything();
    let mut editor = Editor::new(&sandbox);
    editor.open(HAMMER_TIME);
    editor.open(HAMMER);
    assert_eq!(editor.rules(HAMMER_TIME), [""; 0]);
    let refreshes = editor.refreshes;
    editor.replace(HAMMER, r#""mass": 4"#, r#""mass": 40"#);
    while editor.buffers[HAMMER].contains(GIRP[0]) {
        editor.replace(HAMMER, GIRP[0], r#""role": "mount""#);
    }
    editor.wait_until(|editor| !editor.published(closed).is_empty() && editor.refreshes > refreshes);
    assert_eq!(editor.rules(HAMMER_TIME), ["unholdable-prop"]);
    assert_eq!(editor.published(closed), editor.published(HAMMER_TIME));

    editor.close(HAMMER);
    assert_eq!(editor.rules(HAMMER_TIME), [""; 0]);
    editor.wait_until(|editor| editor.published(closed).is_empty());
    assert_eq!(sandbox.everything(), before);
}

#[test]
fn a_file_that_is_only_in_the_editor_counts_and_so_does_one_that_another_program_removes() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    editor.open(HAMMER_TIME);
    editor.replace(HAMMER_TIME, "hammer.prop", "mallet.prop");
    assert!(editor.rules(HAMMER_TIME).contains(&"missing-prop".into()));
    editor.open_with("props/mallet.prop", &sandbox.text(HAMMER));
    assert_eq!(editor.rules(HAMMER_TIME), [""; 0]);
    std::fs::remove_file(sandbox.path("scenes/cast/beanpole.stk")).unwrap();
    editor.wait_until(|editor| {
        editor.published(HAMMER_TIME).iter().any(|found| found["code"] == "missing-figure")
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_namesake_that_appears_in_a_folder_is_found_at_the_next_key() {
    let sandbox = project();
    // A folder's time is coarse, and must differ for the change to be seen.
    std::fs::File::open(sandbox.path("props")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let mut editor = Editor::new(&sandbox);
    editor.open(HAMMER);
    assert_eq!(editor.rules(HAMMER), [""; 0]);
    sandbox.write("props/Hammer.prop", "");
    editor.replace(HAMMER, "{", "{ ");
    assert_eq!(editor.rules(HAMMER), ["case-collision"]);
}

#[test]
fn an_edit_list_is_checked_against_its_unsaved_scene() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    editor.open(EDITS);
    editor.open(GREETING);
    editor.replace(GREETING, r#""id": "sam""#, r#""id": "pam""#);
    assert_eq!(editor.rules(EDITS), ["dangling-reference"; 2]);
}

#[test]
fn the_checks_that_play_a_scene_follow_the_quick_ones() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    editor.open_with(HAMMER_TIME, &scene(r#"{"type": "go_to", "target": {"x": 5000, "y": 0}}"#, ""));
    assert_eq!(editor.rules(HAMMER_TIME), ["no-route"]);
    editor.agrees_with_validate(HAMMER_TIME, "");
    editor.replace(HAMMER_TIME, "5000", "50");
    assert_eq!(editor.rules(HAMMER_TIME), [""; 0]);
}

#[test]
fn a_saved_encoding_that_godot_cannot_read_is_reported_though_the_editor_has_decoded_it() {
    let sandbox = project();
    let text = sandbox.text(HAMMER).replace("\"Hammer\"", "\"Épée\"");
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<_> = text.chars().map(|c| c as u8).collect();
    for (bytes, rule) in [(utf16, "unreadable-in-godot"), (latin, "invalid-encoding")] {
        sandbox.write(HAMMER, bytes);
        let mut editor = Editor::new(&sandbox);
        editor.open_with(HAMMER, &text);
        assert_eq!(editor.rules(HAMMER), [rule]);
        editor.save_all();
        editor.tell("textDocument/didSave", editor.about(HAMMER));
        assert_eq!(editor.rules(HAMMER), [""; 0]);
    }
}

#[test]
fn json_is_a_theme_only_by_its_name_its_folder_or_the_settings() {
    let sandbox = project();
    sandbox.write("stickstage.toml", "theme = \"look.json\"\n");
    let mut editor = Editor::new(&sandbox);
    for (name, count) in [("package.json", 0), ("look.json", 1), ("my_theme.json", 1)] {
        editor.open_with(name, "{");
        assert_eq!(editor.rules(name).len(), count, "{name}");
    }
}
