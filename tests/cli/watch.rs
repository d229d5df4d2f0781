//! `--watch` notices every change that could alter its result.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use crate::support::{Sandbox, bar, pretty};

/// A command that is watching, and the lines of its stdout.
pub struct Watching(Child, mpsc::Receiver<String>);

impl Watching {
    pub fn start(sandbox: &Sandbox, args: &str) -> Self {
        let mut child = sandbox.command(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, receiver)
    }

    /// The limit only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&self, text: &str) {
        while !self.1.recv_timeout(Duration::from_secs(60)).unwrap().contains(text) {}
    }

    /// Everything up to and including the next summary line.
    #[track_caller]
    fn next_report(&self) -> String {
        let mut report = String::new();
        loop {
            let line = self.1.recv_timeout(Duration::from_secs(60)).unwrap();
            report += &format!("{line}\n");
            if line.starts_with("Checked") {
                return report;
            }
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watching_follows_edits_new_folders_and_the_settings() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    sandbox.write("stickstage.toml", "");
    let validating = Watching::start(&sandbox, "validate --watch --format short");
    validating.until("Checked 1 file: no findings");
    sandbox.write("new/a.prop", "{");
    validating.until("Checked 2 files: 1 error");
    sandbox.write("stickstage.toml", "ignore = [\"new\"]");
    validating.until("Checked 1 file: no findings");

    let previewing = Watching::start(&sandbox, "preview sword.prop -o a.png --watch");
    previewing.until("primary_grip in the left hand");
    sandbox.run("anchor set sword.prop primary_grip --hands right_only").exits(0);
    previewing.until("primary_grip in the right hand");
    sandbox.write("sword.prop", pretty(&bar(json!({}))));
    previewing.until("the figure alone");
}

#[test]
fn a_new_settings_file_or_gitignore_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("props/a.prop", "{").write("props/b.prop", "{").write("props/c.prop", "{");
    let validating = Watching::start(&sandbox, "validate props --watch --format short");
    validating.until("Checked 3 files");
    sandbox.write("stickstage.toml", "ignore = [\"a.prop\"]");
    validating.until("Checked 2 files");
    sandbox.write(".gitignore", "b.prop");
    validating.until("Checked 1 file");
}

#[test]
fn a_folder_that_is_moved_in_or_made_anew_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("props/a.prop", "{").write("elsewhere/pack.v2/b.prop", "{");
    let validating = Watching::start(&sandbox, "validate props --watch --format short");
    validating.until("Checked 1 file: 1 error");
    fs::rename(sandbox.path("elsewhere/pack.v2"), sandbox.path("props/pack.v2")).unwrap();
    validating.until("Checked 2 files");
    fs::remove_dir_all(sandbox.path("props")).unwrap();
    sandbox.write("props/c.prop", pretty(&bar(json!({}))));
    validating.until("Checked 1 file: no findings");
    sandbox.write("props/c.prop", "{");
    validating.until("Checked 1 file: 1 error");
}

#[test]
fn an_asset_that_a_scene_uses_elsewhere_is_noticed() {
    let sandbox = Sandbox::new();
    let object =
        json!({"id": "a", "type": "prop", "asset_id": "../art/a.prop", "position": {"x": 0, "y": 0}});
    sandbox.write("scenes/a.scene", pretty(&json!({"version": "1.0", "objects": [object]})));
    let validating = Watching::start(&sandbox, "validate scenes --watch --format short");
    validating.until("missing-prop");
    sandbox.write("art/a.prop", pretty(&bar(json!({}))));
    validating.until("no findings");
    sandbox.write("art/a.prop", "{");
    validating.until("missing-prop");
}

#[test]
#[cfg(unix)]
fn the_target_of_a_link_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("art/a.prop", pretty(&bar(json!({})))).write("props/.keep", "");
    std::os::unix::fs::symlink("../art/a.prop", sandbox.path("props/a.prop")).unwrap();
    let validating = Watching::start(&sandbox, "validate props --watch --format short");
    validating.until("no findings");
    sandbox.write("art/a.prop", "{");
    validating.until("1 error");
}

#[test]
#[cfg(target_os = "linux")]
fn folders_that_a_search_skips_are_not_watched() {
    let sandbox = Sandbox::new();
    sandbox.write("props/a.prop", "{").write(".gitignore", "build/\n");
    for index in 0..50 {
        sandbox.write(&format!(".godot/{index}/a"), "").write(&format!("build/{index}/a"), "");
    }
    let validating = Watching::start(&sandbox, "validate --watch --format short");
    validating.until("Checked 1 file");
    let files = fs::read_dir(format!("/proc/{}/fdinfo", validating.0.id())).unwrap().flatten();
    let details: String = files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect();
    assert!((2..20).contains(&details.matches("inotify wd:").count()), "{details}");
}

/// Only the saved file and its users are checked again, so this is what shows that no user is missed.
#[test]
fn after_any_edit_the_findings_are_those_of_a_fresh_run() {
    let sandbox = Sandbox::new();
    let scene = |prop: usize| {
        let asset = format!("../props/{prop}.prop");
        let object = json!({"id": "a", "type": "prop", "asset_id": asset, "position": {"x": 0, "y": 0}});
        pretty(&json!({"version": "1.0", "objects": [object]}))
    };
    sandbox.write("props/0.prop", pretty(&bar(json!({})))).write("scenes/0.scene", scene(0));
    let validating = Watching::start(&sandbox, "validate --watch --format short");
    validating.until("Checked 2 files");
    let mut rng = fastrand::Rng::with_seed(7);
    let mut shown = String::new();
    for _ in 0..40 {
        let prop = format!("props/{}.prop", rng.usize(..3));
        match rng.u8(..4) {
            0 => drop(fs::remove_file(sandbox.path(&prop))),
            1 => drop(sandbox.write(&prop, "{")),
            2 => drop(sandbox.write(&prop, pretty(&bar(json!({}))))),
            _ => drop(sandbox.write(&format!("scenes/{}.scene", rng.usize(..3)), scene(rng.usize(..3)))),
        }
        let fresh = sandbox.run("validate --format short").stdout;
        while shown != fresh {
            shown = validating.next_report();
        }
    }
}

/// A bar that lies on the ground, and is expected to.
fn scene_with_a_bar() -> Sandbox {
    let sandbox = Sandbox::new();
    let scene = json!({"version": "1.0", "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}},
        {"id": "bar", "type": "prop", "asset_id": "../props/bar.prop", "position": {"x": 0, "y": -60}},
    ], "expect": [{"object": "bar", "near": {"x": 0, "y": -10}, "within": 3}]});
    sandbox.write("scenes/a.scene", pretty(&scene)).write("props/bar.prop", pretty(&bar(json!({}))));
    sandbox
}

#[test]
fn test_plays_again_when_a_scene_or_its_prop_changes() {
    let sandbox = scene_with_a_bar();
    let testing = Watching::start(&sandbox, "test scenes --watch");
    testing.until("1 scene: 1 passed, 0 failed");
    sandbox.run("transform props/bar.prop --scale 3").exits(0);
    testing.until("1 scene: 0 passed, 1 failed");
    sandbox.write("scenes/b.scene", sandbox.text("scenes/a.scene").replace("-10", "-30"));
    testing.until("2 scenes: 1 passed, 1 failed");
    sandbox.replace("scenes/a.scene", "-10", "-30");
    testing.until("2 scenes: 2 passed, 0 failed");
}

#[test]
fn simulate_plays_again_and_outlasts_a_broken_scene() {
    let sandbox = scene_with_a_bar();
    let playing = Watching::start(&sandbox, "simulate scenes/a.scene --watch --format json --png end.png");
    playing.until("\"bar\": {");
    let scene = sandbox.text("scenes/a.scene");
    sandbox.write("scenes/a.scene", "{").write("scenes/a.scene", scene.replace("\"bar\"", "\"rod\""));
    playing.until("\"rod\": {");
    fs::remove_file(sandbox.path("props/bar.prop")).unwrap();
    playing.until("\"missing\"");
    assert_eq!(sandbox.image("end.png").width, 1280);
    sandbox.run("simulate scenes/a.scene --watch --save-scene scenes/a.scene").exits(2);
}
