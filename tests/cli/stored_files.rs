//! Files that were stored with a release open whole. No test here depends on exact physics or pixels.

use serde_json::{Value, json};

use crate::support::{Sandbox, column};

fn first_release() -> Sandbox {
    let names = ["all.prop", "all.stk", "all.scene", "all.edits.json", "all.take"];
    let others = ["v1.theme.json", "v2.theme.json", "settings.json", "settings.toml"];
    let paths: Vec<_> = names.iter().chain(&others).map(|name| format!("tests/frozen/0.1/{name}")).collect();
    Sandbox::with(&paths.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn the_prop_and_the_figure_keep_every_value() {
    let sandbox = first_release();
    sandbox.run("validate --strict").exits(0).says("7 files");
    sandbox.run("normalize --check").exits(0);
    let (listed, stored) =
        (sandbox.run("anchor list all.prop --format json").json(), sandbox.json("all.prop"));
    for (id, anchor) in stored["anchors"].as_object().unwrap() {
        for (key, value) in anchor.as_object().unwrap() {
            let read = &listed[id][key];
            assert!(
                read == value || value.as_f64().is_some_and(|it| Some(it) == read.as_f64()),
                "{id}.{key}"
            );
        }
    }
    sandbox.run("export svg all.prop -o all.svg").exits(0);
    for part in [
        "<title>Everything</title>",
        r#"data-material="metal""#,
        r##"<polyline points="0,60 0,-40" fill="none" stroke="#8b5a2b" stroke-width="8"/>"##,
        r##"<polygon points="-30,-60 30,-60 30,-30 -30,-30" fill="#ff0000" stroke="#222222" stroke-width="2"/>"##,
        r##"<circle cx="0" cy="60" r="10" fill="#00ff00" stroke="#000000" stroke-width="1"/>"##,
        r##"<polygon points="0,-10 12,0 0,10 -12,0" fill="#0000ff"/>"##,
    ] {
        assert!(sandbox.text("all.svg").contains(part), "{part}");
    }

    let held = sandbox.run("preview all.prop --rig all.stk -o a.png --format json").exits(0).json();
    let length = |from: &str, to: &str| {
        let [x, y] = [0, 1].map(|axis| held[to][axis].as_f64().unwrap() - held[from][axis].as_f64().unwrap());
        (x * x + y * y).sqrt().round()
    };
    assert_eq!([length("shoulder", "elbow"), length("elbow", "wrist")], [50.0, 45.0]);
    assert!(sandbox.image("a.png").rgba.as_chunks().0.contains(&[0xff, 0xcc, 0, 0xff]));
}

#[test]
fn the_scene_with_its_edits_and_the_take_play_everything() {
    let sandbox = first_release();
    let from_scene = sandbox.run("simulate all.scene --edits all.edits.json --format json").exits(0);
    assert_eq!(from_scene.stderr, "");
    ["all.prop", "all.stk", "all.scene"]
        .iter()
        .for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    let from_take = sandbox.run("simulate all.take --format json").exits(0);
    assert_eq!(
        from_take.stderr,
        "all.take: this take is from revision 1 of the simulation and is replayed by revision 4, so its hash is not compared\n"
    );
    let report = from_take.json();
    assert_eq!(report, from_scene.json());

    assert_eq!(report["objects"].as_object().unwrap().len(), 13);
    for (id, actions) in [
        ("one", &["walk_to", "swing", "aim", "use", "throw", "ragdoll", "recover"][..]),
        ("two", &["speak", "walk_to", "equip", "drop", "speak"]),
    ] {
        let queue = &report["objects"][id]["queue"];
        assert_eq!(column(queue, "type"), actions);
        assert!(column(queue, "status").iter().all(|status| *status == "completed"), "{queue}");
    }
    assert!(!column(&report["events"], "type").contains(&&json!("action_failed")));
    let fired = column(&report["events"], "rule_id");
    for rule in
        ["on_arrived", "on_finished", "on_speech", "on_entered", "on_collided", "on_impact", "renamed"]
    {
        assert!(fired.contains(&&json!(rule)), "{rule}");
    }
}

#[test]
fn the_take_is_saved_again_whole_with_a_hash_that_is_checked() {
    let sandbox = first_release();
    sandbox.run("simulate all.take --pause-at 1 --save-take again.take").exits(0);
    let (old, take) = (sandbox.json("all.take"), sandbox.json("again.take"));
    for key in ["tick", "edits", "scene", "assets"] {
        assert_eq!(take[key], old[key], "{key}");
    }
    assert_eq!(sandbox.run("simulate again.take").exits(0).stderr, "");
    for (key, value) in [("hash", json!("0000000000000000")), ("tick", json!(61))] {
        let mut changed = take.clone();
        changed[key] = value;
        sandbox.write("changed.take", changed.to_string());
        sandbox.run("simulate changed.take").complains("may not be the one that was saved");
    }
}

#[test]
fn themes_of_both_versions_keep_every_value() {
    fn holds(resolved: &Value, stored: &Value) -> bool {
        match stored {
            Value::Object(members) => members.iter().all(|(key, value)| holds(&resolved[key], value)),
            _ => resolved == stored,
        }
    }
    let sandbox = first_release();
    let resolved = |name| sandbox.run(&format!("theme show --theme {name} --format json")).exits(0).json();
    let migrated = json!({
        "mode_colors": {"edit": "#110000", "direct": "#220000", "play": "#330000", "guide": "#440000"},
        "fonts": {
            "sizes": {"status_pill": 21, "action_popup": 23},
            "flags": {"panel_title_bold": false, "action_popup_bold": true, "action_popup_italic": true},
        },
    });
    assert!(holds(&resolved("v1.theme.json"), &migrated));
    assert!(holds(&resolved("v2.theme.json"), &sandbox.json("v2.theme.json")));
}

#[test]
fn project_settings_still_apply() {
    let sandbox = first_release();
    let adrift = sandbox.text("all.prop").replace("\"x\": 0, \"y\": 45,", "\"y\": 450,");
    ["a.prop", "a.old.prop", "drafts/a.prop", "effects/a.prop"]
        .iter()
        .for_each(|name| _ = sandbox.write(name, &adrift));
    let found = sandbox.run("validate --config settings.toml --format json").exits(1).json();
    assert_eq!(column(&found["diagnostics"], "path"), ["a.prop"]);
    assert_eq!(column(&found["diagnostics"], "rule"), ["anchor-off-art"]);
    let light = sandbox.run("theme show --theme light").stdout;
    assert_eq!(sandbox.run("theme show --config settings.toml").stdout, light);
}
