//! A check that could not look doesn't pass.

use serde_json::{Value, json};

use crate::support::{Sandbox, anchor, bar, column, finish, pretty, scene_of};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";

/// A figure picks up the prop, and is expected to hold it.
fn errand(asset: &str) -> String {
    let objects = json!([
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 5, "y": 1}},
        {"id": "bar", "type": "prop", "asset_id": asset, "position": {"x": 200, "y": -10}},
        {"id": "a", "type": "stickman", "position": {"x": 0, "y": 0}, "action_queue": [{"type": "equip", "prop_id": "bar"}]},
    ]);
    pretty(&json!({"version": "1.0", "objects": objects, "expect": [{"object": "a", "holding": "bar"}]}))
}

/// It is too heavy to be lifted without a grip.
fn heavy_bar(anchors: Value) -> String {
    let mut prop = bar(anchors);
    prop["mass"] = json!(40);
    pretty(&prop)
}

fn holdable() -> String {
    heavy_bar(json!({"primary_grip": anchor("grip", 0.0, 0.0, 0.0)}))
}

/// A game in `game`, whose prop is in the submodule `game/art`.
fn with_submodule() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("lib/bar.prop", holdable()).write("game/scenes/s.scene", errand("../art/bar.prop"));
    for args in [
        "-C lib init -b main",
        "-C lib add -A",
        "-C lib commit -m art",
        "-C game init -b main",
        "-C game -c protocol.file.allow=always submodule add ../lib art",
        "-C game add -A",
        "-C game commit -m base",
    ] {
        sandbox.git(args);
    }
    sandbox
}

#[test]
fn a_change_in_a_submodule_is_seen() {
    let sandbox = with_submodule();
    sandbox.run_in("game", "test").exits(0);
    sandbox.git("-C game switch -c bump");
    sandbox.run_in("game", "anchor remove art/bar.prop primary_grip").exits(0);
    let is_seen = || {
        sandbox.run_in("game", "test --changed main...").exits(1).says("scenes/s.scene");
        let files = sandbox.run_in("game", "diff main... --format json").exits(0).json();
        assert_eq!(column(&files, "path"), ["art/bar.prop", "scenes/s.scene"]);
    };
    is_seen();
    sandbox.git("-C game/art commit -am loose");
    sandbox.git("-C game commit -am bump");
    is_seen();
    sandbox.git("-C game submodule deinit --force art");
    sandbox.run_in("game", "test --changed main...").exits(2).complains("git submodule update");
}

#[test]
fn references_and_annotations_cross_the_border_of_a_submodule() {
    let sandbox = with_submodule();
    assert_eq!(sandbox.run_in("game", "list art --unused --format json").exits(0).json(), json!([]));
    sandbox.run_in("game/art", "mv bar.prop rod.prop").exits(0);
    assert_eq!(sandbox.text("game/scenes/s.scene"), errand("../art/rod.prop"));
    sandbox.write("game/art/bad.prop", "{");
    sandbox.run_in("game/art", "validate --format github").exits(1).says("file=art/bad.prop,");
}

#[test]
fn a_deleted_settings_or_ignore_file_changes_what_it_covered() {
    for (file, text) in
        [("props/stickstage.toml", "ignore = [\"bad.prop\"]\n"), ("props/.ignore", "bad.prop\n")]
    {
        let sandbox = Sandbox::new();
        sandbox.write("props/a.prop", holdable()).write("props/bad.prop", "{").write(file, text).commit();
        sandbox.run("validate --changed HEAD").exits(0);
        std::fs::remove_file(sandbox.path(file)).unwrap();
        sandbox.run("validate --changed HEAD").exits(1).says("props/bad.prop");
        sandbox.run("diff --exit-code").exits(1).says(file);
    }
}

#[test]
#[cfg(unix)]
fn a_retargeted_link_changes_the_scenes_that_use_it() {
    for (link, reference, targets) in
        [("now.prop", "now.prop", ["v1/bar.prop", "v2/bar.prop"]), ("now", "now/bar.prop", ["v1", "v2"])]
    {
        let sandbox = Sandbox::new();
        sandbox.write("v1/bar.prop", holdable()).write("v2/bar.prop", heavy_bar(json!({})));
        sandbox.write("s.scene", errand(reference)).link(link, targets[0]).commit();
        std::fs::remove_file(sandbox.path(link)).unwrap();
        sandbox.link(link, targets[1]).run("test --changed HEAD").exits(1).says("s.scene");
        sandbox.run("diff --exit-code").exits(1).says("s.scene");
    }
}

#[test]
fn a_changed_godot_project_changes_the_scenes_whose_paths_start_there() {
    let sandbox = Sandbox::new();
    sandbox.write("bar.prop", holdable()).write("scenes/s.scene", errand("res://bar.prop")).commit();
    sandbox.write("scenes/project.godot", "").run("diff --exit-code").exits(1).says("scenes/s.scene");
}

#[test]
fn a_failed_read_from_git_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", holdable()).commit();
    let mut distrustful = sandbox.command("diff");
    let refused = finish(distrustful.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), b"");
    refused.exits(2).complains("dubious ownership").lacks("know the revision");

    let blob = sandbox.git("rev-parse HEAD:a.prop").stdout;
    std::fs::remove_file(sandbox.path(&format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim()))).unwrap();
    sandbox.replace("a.prop", "Bar", "Rod").run("diff").exits(2).complains("git failed");
}

#[test]
fn gits_diff_driver_needs_no_settings() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", holdable()).write("b.prop", holdable().replace("Bar", "Rod"));
    sandbox.write("stickstage.toml", "[[[");
    sandbox.run("diff --git-driver a.prop a.prop 0 100644 b.prop 0 100644").exits(0).says("Rod");
}

#[test]
fn diff_lists_the_scenes_that_play_differently_and_a_change_of_theme() {
    let sandbox = Sandbox::with(&["themes"]);
    sandbox.write("bar.prop", holdable()).write("s.scene", errand("bar.prop")).commit();
    let listed = || {
        Value::from_iter(
            column(&sandbox.run("diff --format json").exits(0).json(), "path").into_iter().cloned(),
        )
    };
    sandbox.replace("bar.prop", "#ff0000", "#00ff00");
    assert_eq!(listed(), json!(["bar.prop"]));
    sandbox.run("anchor remove bar.prop primary_grip").exits(0);
    assert_eq!(listed(), json!(["bar.prop", "s.scene"]));
    sandbox.commit().write("stickstage.toml", "theme = \"themes/light.json\"\n");
    sandbox.run("diff --exit-code").exits(1).says("theme").says("themes/light.json");
}

#[test]
fn a_git_lfs_pointer_is_named_as_one_wherever_it_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("stickstage.toml", "").write("props/a.prop", holdable()).run("snapshot --update").exits(0);
    sandbox.write("snapshots/props/a.prop.thumbnail.png", POINTER);
    let before = sandbox.everything();
    for args in ["snapshot", "snapshot --update", "mv props/a.prop props/b.prop"] {
        sandbox.run(args).exits(2).complains("Git LFS").lacks("--force");
        assert!(before.iter().all(|(name, bytes)| sandbox.bytes(name) == *bytes), "{args}");
    }
    for (file, command) in [
        ("p.prop", "validate"),
        ("p.png", "import -o out"),
        ("p.svg", "import -o out"),
        ("p.take", "simulate"),
    ] {
        let output = sandbox.write(file, POINTER).run(&format!("{command} {file}"));
        assert!(output.code != 0 && (output.stdout + &output.stderr).contains("Git LFS"), "{file}");
    }
}

#[test]
fn a_scene_with_a_missing_prop_is_not_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("s.scene", scene_of(&["gone.prop"]));
    sandbox.run("snapshot --update").exits(1).complains("gone.prop");
    assert!(!sandbox.path("snapshots/s.scene.timeline.txt").exists());
    sandbox.run("snapshot --update --force").exits(0);
    assert!(sandbox.path("snapshots/s.scene.timeline.txt").exists());
}

#[test]
fn a_scene_reports_the_errors_of_its_clips_and_figures() {
    let sandbox = Sandbox::new();
    let figure = json!({"id": "a", "type": "stickman", "asset_id": "a.stk", "position": {"x": 0, "y": 0},
        "action_queue": [{"type": "play", "clip": "a.clip"}]});
    sandbox.write("s.scene", pretty(&json!({"version": "1.0", "objects": [figure]})));
    sandbox.write("a.stk", r#"{"version": "1.0", "proportions": {"torso": "long"}}"#);
    sandbox.write("a.clip", r#"{"version": "1.0", "keys": [{"time": 0, "pose": {"head": "up"}}]}"#);
    let own = sandbox.run("validate a.stk a.clip --format json").exits(1).json();
    let scenes = sandbox.run("validate s.scene --format json").exits(1).json();
    for report in [own, scenes] {
        assert_eq!([&report["errors"], &report["warnings"]], [1, 1], "{report}");
    }
}

#[test]
fn no_ignore_finds_the_files_that_a_mod_hides() {
    for (file, text, hidden) in [
        ("mod/.gitignore", "*.prop\n", "mod/bad.prop"),
        ("mod/.ignore", "*.prop\n", "mod/bad.prop"),
        ("mod/stickstage.toml", "ignore = [\"*.prop\"]\n", "mod/bad.prop"),
        ("mod/notes.txt", "", "mod/.secret/bad.prop"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("a.prop", holdable()).write(file, text).write(hidden, "{");
        sandbox.run("validate").exits(0);
        sandbox.run("validate --no-ignore").exits(1).says(hidden);
    }
}

#[test]
fn a_reference_in_the_wrong_letter_case_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("Props/Bar.prop", holdable()).write("s.scene", scene_of(&["props/bar.prop"]));
    sandbox.run("validate s.scene").exits(1).says("wrong-case-path").says("write \"Props/Bar.prop\"");
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_differ_only_in_letter_case_are_reported() {
    for pair in
        [["p/Bar.prop", "p/bar.prop"], ["P/bar.prop", "p/bar.prop"], ["p/\u{e9}.prop", "p/e\u{301}.prop"]]
    {
        let sandbox = Sandbox::new();
        sandbox.write(pair[0], holdable()).write(pair[1], holdable());
        let report = sandbox.run("validate --strict --format json").exits(1).json();
        assert_eq!(column(&report["diagnostics"], "rule"), ["case-collision"; 2], "{pair:?}");
    }
}

#[test]
fn a_commit_hook_passes_over_a_clip_studio_drawing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", holdable()).write("sketch.clip", b"CSFCHUNK\0\0\0\xff");
    sandbox.run("validate --force-ignore a.prop sketch.clip").exits(0).says("Checked 1 file");
}
