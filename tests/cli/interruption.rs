//! Whatever stops a change to many files, and whatever else runs meanwhile, it happens whole or not at all.

use std::fs;
use std::process::{Child, Stdio};

use serde_json::json;

use crate::support::{Sandbox, anchor, bar, files_under, pretty, scene_of};

const FILES: usize = 100;

/// Props that every command has something to change in, and scenes that all use the first two.
fn library() -> Sandbox {
    let sandbox = Sandbox::new();
    let prop = bar(json!({"grip": anchor("grip", 0.0, 0.0, 450.0)})).to_string();
    sandbox.write("stickstage.toml", "");
    for index in 0..FILES {
        sandbox.write(&format!("props/{index:03}.prop"), &prop);
        sandbox.write(
            &format!("scenes/{index:03}.scene"),
            scene_of(&["../props/000.prop", "../props/001.prop"]),
        );
    }
    sandbox
}

fn exit_codes_at_once(sandbox: &Sandbox, commands: [&str; 2]) -> [i32; 2] {
    let start = |args| sandbox.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    commands.map(start).map(|mut child| child.wait().unwrap().code().unwrap())
}

#[test]
fn two_moves_at_once_both_reach_the_scenes_that_they_share() {
    let sandbox = library();
    assert_eq!(
        exit_codes_at_once(&sandbox, ["mv props/000.prop a.prop", "mv props/001.prop b.prop"]),
        [0, 0]
    );
    for name in files_under(&sandbox.path("scenes")) {
        assert_eq!(sandbox.text(&format!("scenes/{name}")), scene_of(&["../a.prop", "../b.prop"]));
    }
}

#[test]
fn of_two_moves_to_one_place_one_is_refused() {
    for _ in 0..5 {
        let sandbox = Sandbox::new();
        sandbox.write("a.prop", pretty(&bar(json!({})))).write("b.prop", pretty(&bar(json!({}))));
        sandbox.write("s.scene", scene_of(&["a.prop", "b.prop"]));
        let codes = exit_codes_at_once(&sandbox, ["mv a.prop c.prop", "mv b.prop c.prop"]);
        assert!(codes == [0, 2] || codes == [2, 0], "{codes:?}");
        sandbox.run("validate --strict").exits(0).says("3 files");
    }
}

#[test]
fn two_different_changes_at_once_are_both_kept() {
    let sandbox = library();
    assert_eq!(exit_codes_at_once(&sandbox, ["normalize props", "set props --material metal"]), [0, 0]);
    for name in files_under(&sandbox.path("props")) {
        let prop = sandbox.json(&format!("props/{name}"));
        assert_eq!(
            [&prop["anchors"]["grip"]["rotation_deg"], &prop["material_preset"]],
            [&json!(90.0), &json!("metal")]
        );
    }
}

/// Each command that changes many files, with the one that it changes first.
const CHANGERS: &[(&str, &str)] = &[
    ("mv props/000.prop props/rod.prop", "scenes/000.scene"),
    ("anchor rename props grip hilt", "props/000.prop"),
    ("set props --material metal", "props/000.prop"),
    ("transform props --scale 2", "props/000.prop"),
    ("fmt props", "props/000.prop"),
    ("normalize props", "props/000.prop"),
    ("preset melee props --force", "props/000.prop"),
];

#[derive(Clone, Copy)]
enum Moment {
    /// The journal is written, and no file has changed yet.
    #[cfg_attr(not(unix), expect(dead_code))]
    Begun,
    FirstFileChanged,
}

#[derive(PartialEq)]
enum Files {
    AllOld,
    #[cfg_attr(not(unix), expect(dead_code))]
    AllNew,
}

/// Stops each command at a moment, again and again until the stop comes in time. `judge` is given the command's
/// stderr, and says what the files must be, or nothing if the stop came too late.
fn stop_each_changer(
    moment: Moment,
    stop: impl Fn(&mut Child),
    judge: impl Fn(&Sandbox, &str) -> Option<Files>,
) {
    let times = std::env::var("STICKSTAGE_STOPS").map_or(1, |times| times.parse().unwrap());
    for (args, first) in CHANGERS {
        let finished = library();
        let old = finished.everything();
        finished.run(args).exits(0);
        let new = finished.everything();
        let attempt = || {
            let sandbox = library();
            let has_come = || match moment {
                Moment::Begun => sandbox.path(".stickstage-journal").metadata().is_ok_and(|it| it.len() > 0),
                Moment::FirstFileChanged => fs::read(sandbox.path(first)).is_ok_and(|now| now != old[*first]),
            };
            let mut child =
                sandbox.command(args).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
            while child.try_wait().unwrap().is_none() {
                if has_come() {
                    stop(&mut child);
                    break;
                }
            }
            let stderr = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
            let outcome = judge(&sandbox, &stderr);
            // Windows keeps its own copy of a file while it replaces it, and a kill may leave that behind.
            let everything = || {
                let mut files = sandbox.everything();
                files.retain(|name, _| !(cfg!(windows) && name.to_lowercase().ends_with(".tmp")));
                files
            };
            if outcome == Some(Files::AllOld) {
                assert!(everything() == old, "{args}");
                sandbox.run(args).exits(0);
            }
            assert!(everything() == new, "{args}");
            outcome
        };
        let in_time = (0..times * 100).filter_map(|_| attempt()).take(times).count();
        assert_eq!(in_time, times, "{args}");
    }
}

#[test]
fn after_a_kill_the_next_command_undoes_the_change_and_says_so() {
    let judge = |sandbox: &Sandbox, _: &str| {
        let next = sandbox.run("validate scenes --strict").exits(0);
        next.stderr.contains("Undid an interrupted").then_some(Files::AllOld)
    };
    stop_each_changer(Moment::FirstFileChanged, |child| child.kill().unwrap(), judge);
}

#[test]
#[cfg(unix)]
fn a_signal_undoes_the_change_or_lets_it_finish() {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    let judge = |_: &Sandbox, stderr: &str| match stderr.lines().last() {
        Some("Interrupted, so nothing was changed") => Some(Files::AllOld),
        Some("Interrupted, once the change was finished") => Some(Files::AllNew),
        _ => None,
    };
    for (moment, signal) in [(Moment::Begun, Signal::SIGINT), (Moment::FirstFileChanged, Signal::SIGTERM)] {
        stop_each_changer(moment, |child| kill(Pid::from_raw(child.id() as i32), signal).unwrap(), judge);
    }
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_part_way_says_so_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let mut big = bar(json!({"grip": anchor("grip", 0.0, 0.0, 450.0)}));
    big["notes"] = json!("long ".repeat(4000));
    sandbox.write("big.prop", pretty(&big)).write("a.prop", r#"{"version": "1.0"}"#).write("a.png", "");
    let before = sandbox.everything();
    for (args, file) in [("normalize", "big.prop"), ("preview big.prop -o a.png", "a.png")] {
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", &format!("ulimit -f 4; exec \"$0\" {args}"), env!("CARGO_BIN_EXE_stickstage")]);
        let output = crate::support::finish(limited.current_dir(sandbox.path("")), b"");
        output.exits(2).complains(file).complains("too large");
        assert!(sandbox.everything() == before, "{args}");
    }
}
