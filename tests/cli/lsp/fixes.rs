//! Quick fixes, fix-all and formatting.

use serde_json::{Value, json};

use super::client::{Editor, strings};
use super::{HAMMER, HAMMER_TIME, project, scene};
use crate::support::{anchor, bar, pretty};

fn actions_for(editor: &mut Editor<'_>, name: &str, found: &Value) -> Value {
    let context = json!({"diagnostics": [found], "only": ["quickfix"]});
    let params =
        json!({"textDocument": {"uri": editor.uri(name)}, "range": found["range"], "context": context});
    let mut actions = editor.ask("textDocument/codeAction", params);
    actions.as_array_mut().unwrap().retain(|action| action["diagnostics"][0] == *found);
    actions
}

#[test]
fn each_slip_has_a_fix_that_restores_the_text() {
    let sandbox = project();
    sandbox.replace(
        HAMMER,
        "\"anchors\": {",
        &format!("\"anchors\": {{\"hook\": {},", anchor("mount", 0.0, 0.0, 0.0)),
    );
    let actions = r#"{"type": "equip", "prop_id": "tool", "hand": "left", "grip": "primary_grip"},
        {"type": "play", "clip": "wave"}, {"type": "play", "clip": "clips/bow.clip"}"#;
    let more = r#""rules": [{"id": "first", "trigger": {"type": "landed"}, "actions": [{"type": "wait", "target_id": "sam", "duration": 1}]}],
        "expect": [{"event": {"type": "rule_fired", "rule_id": "first"}}]"#;
    let mounted = r#""id": "lamp", "mounted_on": {"prop_id": "tool", "anchor": "hook"},"#;
    sandbox.write(HAMMER_TIME, scene(actions, more).replace(r#""id": "lamp","#, mounted));
    let mut editor = Editor::new(&sandbox);
    for (name, right, wrong) in [
        (HAMMER_TIME, "\"equip\"", "\"equp\""),
        (HAMMER_TIME, "\"action_queue\"", "\"action_que\""),
        (HAMMER_TIME, "\"duration\"", "\"duraton\""),
        (HAMMER_TIME, "\"tool\", \"hand", "\"Tool\", \"hand"),
        (HAMMER_TIME, "\"left\"", "\"lefft\""),
        (HAMMER_TIME, "\"primary_grip\"", "\"primary\""),
        (HAMMER_TIME, "\"hook\"", "\"hok\""),
        (HAMMER_TIME, "\"rule_id\": \"first\"", "\"rule_id\": \"frist\""),
        (HAMMER_TIME, "\"wave\"", "\"wav\""),
        (HAMMER_TIME, "\"play\", \"clip\": \"wave\"", "\"wave\""),
        (HAMMER_TIME, "props/hammer.prop", "props/hamer.prop"),
        (HAMMER_TIME, "props/hammer.prop", "Props/Hammer.prop"),
        (HAMMER_TIME, "props/hammer.prop", "porps/hammer"),
        (HAMMER_TIME, "props/hammer.prop", "weapons/hammer.prop"),
        (HAMMER_TIME, "../props/flashlight", "../props/flashlite"),
        (HAMMER_TIME, "clips/bow.clip", "clip/bow.clip"),
        (HAMMER, "\"grip\"", "\"girp\""),
        (HAMMER, "\"material_preset\"", "\"material\""),
        (HAMMER, "\"polygon\"", "\"polygn\""),
        ("scenes/cast/sprout.stk", "\"torso\"", "\"torsso\""),
        ("scenes/clips/wave.clip", "\"right_forearm\"", "\"right_forarm\""),
    ] {
        editor.open(name);
        editor.replace(name, right, wrong);
        let findings = editor.findings(name);
        let mut offers = findings.iter().map(|found| actions_for(&mut editor, name, found)[0].clone());
        let fix = offers.find(|fix| !fix.is_null()).unwrap_or_else(|| panic!("{wrong}: {findings:#?}"));
        assert_eq!(fix["isPreferred"], true, "{wrong}");
        editor.apply(&fix["edit"]);
        assert_eq!(editor.buffers[name], sandbox.text(name), "{wrong}");
    }
}

fn legacy() -> String {
    let mut tip = anchor("Impact", 100.0, 0.0, 270.0);
    tip["z_index_offset"] = json!(9);
    let mut prop = bar(json!({"Tip End": tip, "grip": {"role": "grip", "x": "-90"}, "junk": 5}));
    prop["anchors"].as_object_mut().unwrap().shift_remove("origin");
    pretty(&prop).replace('\n', "\r\n")
}

#[test]
fn each_repair_mends_its_own_finding_and_no_other() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    editor.open_with(HAMMER, &legacy());
    let findings = editor.findings(HAMMER);
    let rules = editor.rules(HAMMER);
    assert_eq!(rules.len(), 8, "{rules:?}");
    for (index, found) in findings.iter().enumerate() {
        editor.open_with(HAMMER, &legacy());
        let actions = actions_for(&mut editor, HAMMER, found);
        let is_lossy = ["invalid-z-offset", "invalid-anchor"].contains(&rules[index].as_str());
        assert_eq!(strings(&actions, "title")[0].ends_with("(discards a value)"), is_lossy, "{actions}");
        editor.apply(&actions[0]["edit"]);
        assert_eq!(editor.rules(HAMMER), [&rules[..index], &rules[index + 1..]].concat());
    }
}

#[test]
fn fix_all_does_what_normalize_does() {
    let sandbox = project();
    let listed = r#"{"version": "1.0", "anchors": [{"id": "Tip", "role": "IMPACT", "x": "oops"}]}"#;
    let mut editor = Editor::new(&sandbox);
    for text in [&legacy(), listed] {
        sandbox.write(HAMMER, text);
        editor.open(HAMMER);
        let mut params = editor.all_of(HAMMER);
        params["context"]["only"] = json!(["source.fixAll"]);
        let actions = editor.ask("textDocument/codeAction", params.clone());
        assert_eq!(strings(&actions, "kind"), ["source.fixAll.stickstage"]);
        editor.apply(&actions[0]["edit"]);
        sandbox.run("normalize props/hammer.prop").exits(1);
        assert_ne!(editor.buffers[HAMMER], text);
        assert_eq!(editor.buffers[HAMMER], sandbox.text(HAMMER));
        assert_eq!(editor.ask("textDocument/codeAction", params), json!([]));
    }
}

#[test]
fn formatting_does_what_fmt_does_and_leaves_broken_text_alone() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    let text = scene(r#"{"type":"speak","text":"😍"}"#, "");
    for text in
        [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace("]\n", "]\r\n")]
    {
        sandbox.write(HAMMER_TIME, &text);
        editor.open(HAMMER_TIME);
        let mut params = editor.about(HAMMER_TIME);
        params["options"] = json!({"tabSize": 8, "insertSpaces": false});
        let edits = editor.ask("textDocument/formatting", params.clone());
        editor.apply_to(HAMMER_TIME, edits.as_array().unwrap());
        sandbox.run("fmt scenes/hammer_time.scene").exits(0).says("1 of 1");
        assert_eq!(editor.buffers[HAMMER_TIME], sandbox.text(HAMMER_TIME));
        editor.replace(HAMMER_TIME, ",", "");
        assert_eq!(editor.ask("textDocument/formatting", params), Value::Null);
    }
}
