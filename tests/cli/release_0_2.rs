//! What version 0.2 stored still opens whole. Nothing here depends on its pixels or hashes.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, column, repository};

const FROZEN: &str = "tests/frozen/0.2";

fn project(folders: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in folders {
        sandbox.copy_in(&repository().join(FROZEN).join(folder), "");
    }
    sandbox
}

fn with_stored_files() -> Sandbox {
    project(&["project", "written"])
}

#[test]
fn its_assets_and_known_findings_are_read_without_a_new_finding() {
    let sandbox = project(&["project"]);
    sandbox.copy_in(&repository().join(FROZEN).join("written/known.json"), "known.json");
    let report = sandbox.run("validate faulty --strict --baseline known.json --format json").exits(0).json();
    assert_eq!(report["baselined"], 12);
    // Two shapes that the release couldn't read are now drawn, and one of them covers the origin.
    assert_eq!(column(&report["stale"], "rule"), ["invalid-color", "invalid-shape", "origin-outside-hull"]);
    // The release saved this scene from a take, with the references that it has in `scenes`.
    let sandbox = with_stored_files();
    fs::rename(sandbox.path("out/errand.scene"), sandbox.path("scenes/saved.scene")).unwrap();
    sandbox.run("validate --strict").exits(0).says("11 files");
}

#[test]
fn its_clip_keeps_every_value() {
    let sandbox = with_stored_files();
    let values =
        |text: String| Vec::from_iter(text.lines().filter(|it| !it.starts_with("<!--")).map(String::from));
    let name = "baselines/scenes/all.clip.gameplay.txt";
    let stored = values(sandbox.text(name));
    fs::remove_file(sandbox.path(name)).unwrap();
    sandbox.run("snapshot scenes/all.clip --update").exits(0);
    let now = values(sandbox.text(name));
    assert_eq!(stored.len(), 11);
    assert!(stored.iter().all(|line| now.contains(line)), "{now:?}");
}

#[test]
fn its_take_plays_every_action_and_is_saved_again_whole() {
    let sandbox = with_stored_files();
    fs::remove_dir_all(sandbox.path("scenes")).unwrap();
    fs::remove_dir_all(sandbox.path("props")).unwrap();
    let output = sandbox.run("simulate out/errand.take --format json").exits(0);
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    let report = output.json();
    for (id, actions) in
        [("sam", &["go_to", "face", "give", "jump", "speak"][..]), ("sprout", &["wait_for", "play", "play"])]
    {
        let queue = &report["objects"][id]["queue"];
        assert_eq!(column(queue, "type"), actions);
        assert!(column(queue, "outcome").iter().all(|outcome| *outcome == "done"), "{queue}");
    }

    sandbox.run("simulate out/errand.take --pause-at 1 --save-take again.take").exits(0);
    for key in ["tick", "edits", "scene", "assets"] {
        assert_eq!(sandbox.json("again.take")[key], sandbox.json("out/errand.take")[key], "{key}");
    }
}

#[test]
fn its_trace_is_read_and_tells_another_run_apart() {
    let sandbox = with_stored_files();
    sandbox.replace("scenes/errand.scene", r#"{"type": "go_to","#, r#"{"type": "jump"}, {"type": "go_to","#);
    let output = sandbox.run("simulate scenes/errand.scene --verify out/errand.jsonl");
    output.exits(1).complains("is the first that differs: the trace has");
}

#[test]
fn its_baselines_are_known_as_ours() {
    let sandbox = with_stored_files();
    sandbox.run("mv props/lantern.prop props/lamp.prop").exits(0).says("Moved 3 baselines");
    let rows = sandbox.run("snapshot props scenes --update --format json").exits(0).json();
    let outcomes = column(&rows, "outcome");
    let count = |wanted| outcomes.iter().filter(|outcome| **outcome == wanted).count();
    // That release had no picture of a figure.
    assert_eq!((count("unchanged") + count("changed"), count("new"), outcomes.len()), (14, 1, 15), "{rows}");
    sandbox.run("snapshot props scenes").exits(0);
}

#[test]
fn its_imported_props_take_new_art_in_the_same_place() {
    let sandbox = with_stored_files();
    for (art, prop) in [("art/axe.svg", "out/axe.prop"), ("art/mallet.png", "out/mallet.prop")] {
        let before = sandbox.json(prop);
        sandbox.edit(prop, |prop| prop["shapes"][0]["fill_color"] = json!("#010203"));
        sandbox.run(&format!("import {art} -o {prop} --update")).exits(0);
        let after = sandbox.json(prop);
        assert_eq!(after["anchors"], before["anchors"]);
        assert_eq!(column(&after["shapes"], "points"), column(&before["shapes"], "points"));
    }
}

#[test]
fn its_outputs_are_replaced_without_force() {
    let sandbox = with_stored_files();
    sandbox.run("transform props/sword.prop --scale 0.5").exits(0);
    for args in [
        "export svg props/sword.prop -o out/sword.svg",
        "export godot props/sword.prop -o out/sword.tscn --helper",
        "export godot props/sword.prop -o out/sword-3.tscn --godot 3",
        "export atlas props -o out/atlas.png",
        "thumbnail props -o out/thumbs",
        "validate faulty --write-baseline known.json",
        "simulate scenes/errand.scene --pause-at 0 --trace out/errand.jsonl --save-take out/errand.take",
    ] {
        sandbox.run(args).exits(0);
    }
}
