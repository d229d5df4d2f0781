//! Renaming gives the bytes that the commands give.

use serde_json::{Value, json};

use super::client::Editor;
use super::{EDITS, GREETING, HAMMER, HAMMER_TIME, project, scene};
use crate::support::Sandbox;

fn rename(editor: &mut Editor<'_>, name: &str, marked: &str, new_name: &str) -> Value {
    let mut params = editor.at(name, marked);
    params["newName"] = new_name.into();
    editor.try_ask("textDocument/rename", params)
}

/// The samples, with a scene that has CRLF, a byte order mark and emoji.
fn awkward_project() -> Sandbox {
    let sandbox = project();
    let actions =
        r#"{"type": "speak", "text": "😍"}, {"type": "equip", "prop_id": "tool", "grip": "primary_grip"}"#;
    sandbox.write("scenes/one line.scene", format!("\u{feff}{}", scene(actions, "").replace('\n', " ")));
    sandbox.write("scenes/windows.scene", scene(actions, "").replace('\n', "\r\n"));
    sandbox
}

#[test]
fn an_anchor_or_a_file_is_renamed_as_the_commands_do_it() {
    for (name, marked, new_name, command) in [
        (HAMMER, "prim|ary_grip", "handle", "anchor rename props/hammer.prop primary_grip handle"),
        (
            "scenes/windows.scene",
            "prim|ary_grip",
            "Handle 2",
            "anchor rename props/hammer.prop primary_grip handle_2",
        ),
        (HAMMER_TIME, "props/ham|mer", "res://tools/mallet.prop", "mv props/hammer.prop tools/mallet.prop"),
        (HAMMER_TIME, "cast/bean|pole", "tall.stk", "mv scenes/cast/beanpole.stk scenes/tall.stk"),
    ] {
        let by_command = awkward_project();
        by_command.run(command).exits(0);
        let sandbox = awkward_project();
        let before = sandbox.everything();
        let editor = &mut Editor::new(&sandbox);
        editor.open(name);
        let response = rename(editor, name, marked, new_name);
        assert_eq!(sandbox.everything(), before);
        editor.apply(&response["result"]);
        editor.save_all();
        assert!(sandbox.everything() == by_command.everything(), "{command}");
    }
}

#[test]
fn a_rename_starts_from_unsaved_text() {
    let sandbox = awkward_project();
    let editor = &mut Editor::new(&sandbox);
    editor.open(HAMMER);
    editor.open(HAMMER_TIME);
    editor.replace(HAMMER, "{", "{\n\n");
    editor.replace(HAMMER_TIME, r#""prop_id": "hammer""#, r#""prop_id": "hammer", "grip": "primary_grip""#);
    let response = rename(editor, HAMMER, "prim|ary_grip", "handle");
    editor.apply(&response["result"]);
    assert!(editor.buffers[HAMMER_TIME].contains(r#""prop_id": "hammer", "grip": "handle"}"#));
    editor.save_all();
    sandbox.run("validate --strict").exits(0);
}

#[test]
fn an_object_is_renamed_in_its_scene_and_its_edit_list() {
    let sandbox = project();
    let expected = [GREETING, EDITS].map(|name| sandbox.text(name).replace("\"sprout\"", r#""the \"kid\"""#));
    let editor = &mut Editor::new(&sandbox);
    editor.open(EDITS);
    let prepared = editor.ask("textDocument/prepareRename", editor.at(EDITS, "spr|out"));
    assert_eq!(editor.text_in(EDITS, &prepared["range"]), "sprout");
    let response = rename(editor, EDITS, "spr|out", "the \"kid\"");
    editor.apply(&response["result"]);
    assert_eq!([sandbox.text(GREETING), editor.buffers[EDITS].clone()], expected);
}

#[test]
fn a_rename_that_would_break_something_is_refused_with_the_reason() {
    let sandbox = project();
    sandbox.write("scenes/broken.scene", scene(r#"{"grip": "primary_grip""#, ""));
    let editor = &mut Editor::new(&sandbox);
    editor.open(HAMMER);
    editor.open(HAMMER_TIME);
    for (name, marked, new_name, reason) in [
        (HAMMER_TIME, "\"s|am\"", "beanpole", "another object is called beanpole"),
        (HAMMER_TIME, "\"s|am\"", " ", "type a name"),
        (HAMMER_TIME, "\"sw|ing\"", "hit", "only an object, an anchor or a path"),
        (HAMMER_TIME, "props/ham|mer", "res://props/sword.prop", "something is there already"),
        (HAMMER, "\"ori|gin\"", "middle", "the origin can't be renamed"),
        (HAMMER, "prim|ary_grip", "handle", "scenes/broken.scene: it may name the anchor"),
    ] {
        let response = rename(editor, name, marked, new_name);
        assert!(
            response["error"]["message"].as_str().is_some_and(|text| text.contains(reason)),
            "{response}"
        );
    }
    let plain = &mut Editor::with(&sandbox, "", json!({}));
    plain.open(HAMMER_TIME);
    assert!(
        rename(plain, HAMMER_TIME, "props/ham|mer", "a.prop")["error"]
            .to_string()
            .contains("can't move files")
    );
    let changes = rename(plain, HAMMER_TIME, "\"s|am\"", "pam")["result"]["changes"].take();
    assert_eq!(changes[plain.uri(HAMMER_TIME)].as_array().unwrap().len(), 2);
}

#[test]
fn what_the_editor_moves_itself_is_followed() {
    for (moves, command) in [
        (vec![(GREETING, "acts/one/hello.scene")], "mv scenes/greeting.scene acts/one/hello.scene"),
        (vec![("props", "things")], "mv props things"),
        (
            vec![(HAMMER, "a/hammer.prop"), ("props/sword.prop", "a/sword.prop")],
            "mv props/hammer.prop props/sword.prop a",
        ),
    ] {
        let by_command = project();
        by_command.run(command).exits(0);
        let sandbox = project();
        let editor = &mut Editor::new(&sandbox);
        let step = |(old, new): &(&str, &str)| json!({"kind": "rename", "oldUri": editor.uri(old), "newUri": editor.uri(new)});
        let steps: Value = moves.iter().map(step).collect();
        let edit = editor.ask("workspace/willRenameFiles", json!({"files": steps}));
        editor.apply(&edit);
        editor.apply(&json!({"documentChanges": steps}));
        assert!(sandbox.everything() == by_command.everything(), "{command}");
    }
}

#[test]
fn the_user_is_told_of_baselines_that_stay_behind() {
    let sandbox = project();
    sandbox.run("snapshot props/hammer.prop --update").exits(0);
    let editor = &mut Editor::new(&sandbox);
    editor.open(HAMMER_TIME);
    rename(editor, HAMMER_TIME, "props/ham|mer", "res://props/mallet.prop");
    editor.wait_until(|editor| !editor.messages.is_empty());
    assert!(editor.messages[0].contains("snapshot baselines kept the old name"), "{:?}", editor.messages);
}
