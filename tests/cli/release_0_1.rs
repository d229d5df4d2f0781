//! The first release's command lines give the same exit codes, JSON and files, and what it wrote is still accepted.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, files_under, repository};

const FROZEN: &str = "tests/frozen/0.1";
/// Hashes and the maker's version belong to one release, and so does the judgement of what a repair loses.
const MAY_DIFFER: [&str; 3] = ["hash", "made_with", "lossy"];

/// The release's inputs, with or without the files that it wrote.
fn project(folders: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in folders {
        sandbox.copy_in(&repository().join(FROZEN).join(folder), "");
    }
    sandbox
}

/// A command line after the changelog's upgrade steps.
fn upgraded(args: &str) -> String {
    args.replace("normalize faulty/", "normalize --lossy faulty/")
        .replace("--save-scene", "--drop-timing --save-scene")
}

/// Every stored key is still there with its value. New keys are allowed.
#[track_caller]
fn assert_holds(now: &Value, stored: &Value, place: &str) {
    match (now, stored) {
        (Value::Object(now), Value::Object(stored)) => {
            for (key, value) in stored.iter().filter(|(key, _)| !MAY_DIFFER.contains(&key.as_str())) {
                let now = now.get(key).unwrap_or_else(|| panic!("{place}/{key} is gone"));
                assert_holds(now, value, &format!("{place}/{key}"));
            }
        }
        (Value::Array(now), Value::Array(stored)) => {
            assert_eq!(now.len(), stored.len(), "{place}");
            for (index, (now, stored)) in now.iter().zip(stored).enumerate() {
                assert_holds(now, stored, &format!("{place}/{index}"));
            }
        }
        // The advice after a semicolon belongs to one release, and the reason why a file can't be read to one platform.
        (Value::String(now), Value::String(stored)) if place.ends_with("/message") => {
            let problem = |message: &str| {
                message.split(';').next().unwrap().split("can't read it").next().map(String::from)
            };
            assert_eq!(problem(now), problem(stored), "{place}");
        }
        _ => assert_eq!(now, stored, "{place}"),
    }
}

#[test]
fn its_commands_give_the_same_exit_codes_json_and_files() {
    let sandbox = project(&["project"]);
    let commands = fs::read(repository().join(FROZEN).join("commands.json")).unwrap();
    for command in serde_json::from_slice::<Vec<Value>>(&commands).unwrap() {
        let args = command["args"].as_str().unwrap();
        // It now makes the repairs that it can, which would change what the next command finds.
        if args.contains("--lossless") {
            continue;
        }
        let output = sandbox.run(&upgraded(args));
        assert_eq!(output.code, command["exit"], "{args}: {}", output.stderr);
        if let Some(stored) = command.get("json") {
            let mut json = output.json();
            if let Some(rows) = json.as_array_mut() {
                // The release had no such baselines.
                rows.retain(|row| {
                    !row["snapshot"].as_str().is_some_and(|name| name.ends_with(".gameplay.txt"))
                });
            }
            assert_holds(&json, stored, args);
        }
    }
    let stored = project(&["written"]);
    for name in files_under(&stored.path("")) {
        match name.rsplit('.').next().unwrap() {
            // An atlas now has colour in its clear pixels.
            "png" if name.ends_with("atlas.png") => {
                assert!(sandbox.image(&name).seen() == stored.image(&name).seen())
            }
            "png" => assert!(sandbox.image(&name) == stored.image(&name), "{name}"),
            "json" | "take" => assert_holds(&sandbox.json(&name), &stored.json(&name), &name),
            // An import now records where it put the art.
            "prop" if sandbox.text(&name).contains("\"import\"") => {
                assert_holds(&sandbox.json(&name), &stored.json(&name), &name)
            }
            // These now end with a checksum, and a scene's fills have triangles.
            "svg" | "tscn" => {
                let text = sandbox.text(&name);
                let kept: String =
                    text.split_inclusive('\n').filter(|line| !line.starts_with("polygons")).collect();
                assert!(kept.starts_with(&stored.text(&name)), "{name}");
            }
            // The tests below compare these by meaning.
            "jsonl" | "txt" => assert!(sandbox.path(&name).is_file(), "{name}"),
            _ => assert_eq!(sandbox.text(&name), stored.text(&name), "{name}"),
        }
    }
}

#[test]
fn its_baselines_pass_and_still_catch_a_change() {
    let sandbox = project(&["project", "written"]);
    let notes = sandbox.run("snapshot").exits(0).says("unrecorded").stderr;
    assert_eq!(notes.matches("--update adds").count(), 1, "{notes}");
    let timeline = "baselines/scenes/chat.scene.timeline.txt";
    let stored = sandbox.text(timeline);
    sandbox.run("snapshot --update").exits(0);
    assert!(sandbox.text(timeline).contains("made by stickstage: simulation 3, renderer 2"));
    assert!(!sandbox.run("snapshot").exits(0).stdout.contains("unrecorded"));
    sandbox.write(timeline, stored);
    sandbox.write(
        "scenes/chat.scene",
        sandbox.text("scenes/chat.scene").replace("\"duration\": 0.5}", "\"duration\": 1}"),
    );
    sandbox.run("snapshot").exits(1).says("changed  scenes/chat.scene.timeline.txt");
}

#[test]
fn its_take_replays_to_its_trace() {
    let sandbox = project(&["project", "written"]);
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
    let sandbox = project(&["project", "written"]);
    for args in [
        "export svg props/sword.prop -o out/sword.svg",
        "export godot props/sword.prop -o out/sword.tscn",
        "export atlas props -o out/atlas.png",
        "thumbnail props -o out/thumbs",
        "simulate scenes/chat.scene --trace out/chat.jsonl --save-take out/chat.take --save-scene out/chat.scene",
        "snapshot --update --theme dark",
    ] {
        sandbox.run(args).exits(0);
    }
}
