//! The baselines, the take and the trace that version 0.1 stored still open.

use crate::support::{Sandbox, column, repository};

const FROZEN: &str = "tests/frozen/0.1";

fn with_stored_files() -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["project", "written"] {
        sandbox.copy_in(&repository().join(FROZEN).join(folder), "");
    }
    sandbox
}

#[test]
fn its_baselines_are_compared_and_renewed() {
    let sandbox = with_stored_files();
    let rows = sandbox.run("snapshot --format json").exits(1).json();
    for (name, outcome) in column(&rows, "snapshot").iter().zip(column(&rows, "outcome")) {
        assert_eq!(outcome == "new", name.as_str().unwrap().ends_with(".gameplay.txt"), "{name}: {outcome}");
    }
    assert!(column(&rows, "detail").iter().all(|detail| !detail.as_str().unwrap().contains("readable")));
    sandbox.run("snapshot --update").exits(0);
    assert!(
        sandbox.text("baselines/scenes/chat.scene.timeline.txt").contains("made by stickstage: simulation")
    );
    sandbox.run("snapshot").exits(0);
}

#[test]
fn its_take_replays_to_its_trace() {
    let sandbox = with_stored_files();
    let output = sandbox.run("simulate out/chat.take --verify out/chat.jsonl").exits(0);
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    output.complains("its events are compared").complains("the run matches");
    sandbox.write(
        "scenes/chat.scene",
        sandbox.text("scenes/chat.scene").replace("\"duration\": 0.5}", "\"duration\": 1}"),
    );
    let changed =
        sandbox.run("simulate scenes/chat.scene --edits scenes/chat.edits.json --verify out/chat.jsonl");
    changed.exits(1).complains("is the first that differs: the trace has {");
}

#[test]
fn its_outputs_are_replaced_without_force() {
    let sandbox = with_stored_files();
    for args in [
        "thumbnail props -o out/thumbs",
        "simulate scenes/chat.scene --trace out/chat.jsonl --save-take out/chat.take --save-scene out/chat.scene",
        "snapshot --update --theme dark",
    ] {
        sandbox.run(args).exits(0);
    }
}

#[test]
fn its_exports_have_no_checksum_and_are_only_replaced_with_force() {
    let sandbox = with_stored_files();
    for args in ["export godot props/sword.prop -o out/sword.tscn", "export atlas props -o out/atlas.png"] {
        sandbox.run(args).exits(2).complains("has no checksum");
        sandbox.run(&format!("{args} --force")).exits(0);
    }
}
