//! Text from a file stays text, in every output.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Sandbox, anchor, bar, pretty};

const EVIL: &str = "../../evil\x1b]0;x\x07\u{9b}31m\u{202e}\"'<b>&\n::error::100%\n[node]";
const ACTIVE: [&str; 7] = ["\x1b", "\x07", "\u{9b}", "\u{202e}", "\n::error::", "\n[node]", "\u{0}"];

/// A prop, a scene and an edit list with the text in every name, in a folder two deep.
fn library() -> Sandbox {
    let mut prop = bar(json!({ EVIL: anchor(EVIL, 0.0, 0.0, 0.0), "grip": anchor("grip", 0.0, 0.0, 0.0) }));
    (prop["prop_name"], prop["material_preset"]) = (json!(EVIL), json!(EVIL));
    let speak = json!({"type": "speak", "text": EVIL, "duration": 0.1, "visual": {"bubble_style": EVIL}});
    let place = json!({"x": 0, "y": 0});
    let rule = json!({"id": EVIL, "trigger": {"type": "speech_finished", "source_id": EVIL}, "actions": []});
    let scene = json!({"version": "1.0", "scene_name": EVIL, "rules": [rule], "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}},
        {"id": EVIL, "type": "stickman", "position": place, "action_queue": [speak, {"type": EVIL}]},
        {"id": format!("{EVIL}2"), "type": "prop", "asset_id": format!("{EVIL}.prop"), "position": place},
    ]});
    let edits = json!([
        {"at": 0.5, "op": "remove_rule", "rule_id": format!("{EVIL}s")},
        {"at": 0.5, "op": "move", "actor": EVIL, "index": 0, "to": 1},
    ]);
    let sandbox = Sandbox::new();
    sandbox
        .write("a/b/x.prop", pretty(&prop).replace("\\u001b", "\x1b").replace("\\n", "\n"))
        .write("a/b/x.scene", pretty(&scene))
        .write("a/b/x.edits.json", pretty(&edits));
    sandbox
}

#[track_caller]
fn assert_inert(text: &str, label: &str) {
    assert!(text.contains("evil") && !ACTIVE.iter().any(|it| text.contains(it)), "{label}: {text:?}");
}

#[test]
fn in_reports_and_messages() {
    let sandbox = library();
    let formats = ["full", "short", "github", "json", "sarif", "junit"];
    let others = [
        "normalize --check",
        "normalize --check --format json",
        "list",
        "list --format json",
        "preset tool .",
        "simulate a/b/x.scene --pause-at 1 --edits a/b/x.edits.json",
        "simulate a/b/x.scene --pause-at 1 --format json",
        "simulate a/b/x.scene --png x.png --follow ../../evil",
    ];
    for args in
        formats.map(|it| format!("validate --format {it}")).into_iter().chain(others.map(String::from))
    {
        let output = sandbox.run(&args);
        assert_inert(&(output.stdout + &output.stderr), &args);
    }
    assert!(!sandbox.run("validate --format junit").stdout.contains("<b>"));
    assert_eq!(sandbox.run("list --format json").json()[4]["name"], EVIL);
}

#[test]
fn in_written_files_and_never_in_their_names() {
    fn files(folder: &Path) -> Vec<String> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths
            .flat_map(|path| if path.is_dir() { files(&path) } else { vec![path.display().to_string()] })
            .collect()
    }
    let sandbox = library();
    for args in [
        "export svg a/b -o out",
        "export godot a/b -o out",
        "export atlas a/b -o out/atlas.png",
        "import out/x.svg -o out/back.prop",
        "thumbnail a/b -o out --sheet out/sheet.png",
        "preview a/b -o out/held --gizmos",
        "simulate a/b/x.scene --pause-at 0.05 --trace out/trace.jsonl --png out/end.png --overlay",
    ] {
        sandbox.run(args).exits(0);
    }
    sandbox.run("snapshot a/b").exits(1);
    for name in ["out/x.tscn", "out/trace.jsonl"] {
        assert_inert(&sandbox.text(name), name);
    }
    for name in ["out/x.svg", "snapshots-report/index.html"] {
        // A line end means nothing in markup.
        assert_inert(&sandbox.text(name).replace('\n', " "), name);
        assert!(!sandbox.text(name).contains("<b>"), "{name}");
    }
    assert!(sandbox.text("out/x.tscn").contains("[node name=\"evil]0;x31m'<b>&error100[node]\" type="));
    assert_eq!(files(&sandbox.path("")).iter().find(|name| name.contains("evil")), None);
}
