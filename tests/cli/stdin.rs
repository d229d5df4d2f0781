//! `validate -` and `fmt -` work on an editor's unsaved text.

use serde_json::json;

use crate::support::{Output, Sandbox, bar, column, finish, pretty, scene_of};

fn piped(sandbox: &Sandbox, args: &str, text: impl AsRef<[u8]>) -> Output {
    finish(&mut sandbox.command(args), text.as_ref())
}

#[test]
fn a_buffer_has_the_findings_that_its_file_would_have() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty", "tests/fixtures/faulty.scene", "scenes", "props"]);
    let faulty = ["anchors", "art", "empty", "latin1", "truncated"].map(|name| format!("faulty/{name}.prop"));
    let others = ["faulty.scene", "scenes/bonk.scene", "scenes/greeting.edits.json", "scenes/clips/bow.clip"];
    for name in faulty.iter().map(String::as_str).chain(others) {
        let saved = sandbox.run(&format!("validate {name}"));
        let text = sandbox.bytes(name);
        sandbox.write(name, "not what the editor has");
        let unsaved = piped(&sandbox, &format!("validate - --stdin-filename {name}"), &text);
        assert_eq!((unsaved.code, unsaved.stdout), (saved.code, saved.stdout), "{name}");
        assert_eq!(sandbox.text(name), "not what the editor has");
        sandbox.write(name, text);
    }
}

#[test]
fn the_name_brings_settings_references_and_known_findings() {
    let sandbox = Sandbox::new();
    sandbox.write("game/props/bar.prop", pretty(&bar(json!({}))));
    sandbox.write("game/stickstage.toml", "ignore = [\"old\"]\n[rules]\nmissing-origin = \"deny\"");
    let scene = scene_of(&["res://props/bar.prop"]);
    piped(&sandbox, "validate --strict --stdin-filename game/not/made/yet.scene", &scene).exits(0);
    piped(&sandbox, "validate -", &scene).exits(1).says("missing-prop");

    let prop = r#"{"version": "1.0", "shapes": [{"type": "circle", "radius": 9}]}"#;
    piped(&sandbox, "validate - --stdin-filename a.prop", prop).exits(0).says("missing-origin");
    let found =
        piped(&sandbox, "validate - --stdin-filename ./game/a.prop --format json", prop).exits(1).json();
    assert_eq!(column(&found["diagnostics"], "path"), ["game/a.prop"]);
    piped(&sandbox, "validate - --stdin-filename game/old/a.prop", prop).exits(1);
    piped(&sandbox, "validate - --stdin-filename game/old/a.prop --force-ignore", prop).exits(0);

    sandbox.write("game/a.prop", prop).run("validate game --write-baseline known.json").exits(0);
    piped(&sandbox, "validate - --stdin-filename game/a.prop --baseline known.json", prop)
        .exits(0)
        .says("1 finding known");
}

#[test]
fn without_a_name_the_keys_show_the_kind() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    for name in ["props/sword.prop", "scenes/cast/sprout.stk", "scenes/clips/bow.clip"] {
        piped(&sandbox, "validate - --strict", sandbox.bytes(name)).exits(0).says("Checked 1 file");
    }
    piped(&sandbox, "validate - --strict", scene_of(&["props/sword.prop"])).exits(0);
    piped(&sandbox, "validate - --format short", "{\n\"a\" 1}").exits(1).says("-:2:");
    piped(&sandbox, "validate -", r#"{"a": 1}"#).exits(2).complains("--stdin-filename");
}

#[test]
fn fmt_prints_what_it_would_have_written() {
    let sandbox = Sandbox::new();
    let text = "\u{feff}{\"version\":\"1.0\",\r\n\"prop_name\":\"Épée\",\"metadata\":{\"n\":1.50}}";
    sandbox.write("a.prop", text).run("fmt").exits(0);
    let formatted = sandbox.text("a.prop");
    assert_ne!(formatted, text);
    assert_eq!(piped(&sandbox, "fmt -", text).exits(0).stdout, formatted);
    assert_eq!(piped(&sandbox, "fmt - --check", &formatted).exits(0).stdout, "");
    piped(&sandbox, "fmt - --check --stdin-filename b.prop", text).exits(1).says("Would format b.prop");
    piped(&sandbox, "fmt - --diff --stdin-filename b.prop", text).says("+++ b/b.prop");
    let rows = piped(&sandbox, "fmt - --check --format json", text).exits(1).json();
    assert_eq!(rows, json!([{"path": "-", "changed": true}]));

    assert_eq!(piped(&sandbox, "fmt -", "{\"a\" 1}").exits(1).complains("-:1:").stdout, "");
    sandbox.write("stickstage.toml", "ignore = [\"old\"]");
    assert_eq!(piped(&sandbox, "fmt --stdin-filename old/a.prop --force-ignore", "{ ").exits(0).stdout, "{ ");
    assert_eq!(sandbox.everything().len(), 2);
}

#[test]
fn what_needs_files_is_refused() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    for (args, cause) in [
        ("validate - sword.prop", "no other path"),
        ("fmt sword.prop --stdin-filename a.prop", "no other path"),
        ("validate - --watch", "need files"),
        ("validate - --write-baseline known.json", "need files"),
        ("validate - --stdin-filename notes.txt", "notes.txt: this is not a prop"),
        ("fmt - --format json", "--check or --diff"),
    ] {
        sandbox.run(args).exits(2).complains(cause);
    }
}
