//! A stranger's scene, link or settings can name any file. None that is no asset is shown or changed.

use serde_json::json;

use crate::support::{Sandbox, bar, pretty, scene_of};

const SECRET: &str = "hunter2";

/// A project in `game`, and two private files beside it.
fn neighbours() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("home/keys.json", json!({"version": 1, "token": SECRET, "color": SECRET}).to_string());
    sandbox.write("home/notes", format!("password = {SECRET}\n"));
    sandbox.write("game/stickstage.toml", "").write("game/a.prop", pretty(&bar(json!({}))));
    sandbox
}

#[track_caller]
fn assert_private(sandbox: &Sandbox, commands: &[&str]) {
    let outside =
        || Vec::from_iter(sandbox.everything().into_iter().filter(|(name, _)| !name.starts_with("game/")));
    let before = outside();
    for args in commands {
        println!("stickstage {args}");
        sandbox.run_in("game", args).lacks(SECRET);
        assert!(outside() == before);
    }
    for (name, bytes) in sandbox.everything().iter().filter(|(name, _)| name.starts_with("game/")) {
        let is_leaked = !sandbox.path(name).is_symlink() && String::from_utf8_lossy(bytes).contains(SECRET);
        assert!(!is_leaked, "{name}");
    }
}

#[test]
fn a_scene_cannot_use_a_private_file_as_a_prop_a_figure_or_a_clip() {
    for private in ["../home/keys.json", "../home/notes"] {
        let sandbox = neighbours();
        let position = json!({"x": 0, "y": 0});
        let objects = json!([
            {"id": "p", "type": "prop", "asset_id": private, "position": position},
            {"id": "a", "type": "stickman", "asset_id": private, "position": position,
             "action_queue": [{"type": "play", "clip": private}]},
        ]);
        sandbox.write("game/s.scene", pretty(&json!({"version": "1.0", "objects": objects})));
        let save = "simulate s.scene --limit 0.1 --save-take s.take --format json";
        assert_private(&sandbox, &["validate", "validate --format sarif", save, "snapshot --update --force"]);
        assert!(sandbox.path("game/s.take").is_file());
    }
}

#[test]
#[cfg(unix)]
fn a_link_with_an_assets_name_shows_and_changes_nothing() {
    for private in ["../home/keys.json", "../home/notes"] {
        let sandbox = neighbours();
        for name in ["x.prop", "x.scene", "x.stk", "x.clip", "x.take", "x.edits.json", "x.theme.json"] {
            sandbox.link(&format!("game/{name}"), private);
        }
        let commands = [
            "validate",
            "validate --format json",
            "fmt",
            "fmt --diff",
            "fmt x.prop",
            "normalize --lossy",
            "set . --name x",
            "list",
            "diff --files a.prop x.prop",
        ];
        assert_private(&sandbox, &commands);
    }
}

#[test]
fn settings_cannot_show_a_private_file_or_write_outside() {
    let sandbox = neighbours();
    for private in ["../home/keys.json", "../home/notes"] {
        sandbox.write("game/stickstage.toml", format!("theme = \"{private}\"\n"));
        assert_private(&sandbox, &["theme show", "validate", "thumbnail a.prop -o a.png"]);
    }
    for key in ["dir", "report"] {
        sandbox.write("game/stickstage.toml", format!("[snapshot]\n{key} = \"../home/out\"\n"));
        assert_private(&sandbox, &["snapshot", "snapshot --update"]);
    }
}

#[test]
#[cfg(unix)]
fn no_link_leads_a_search_or_an_output_out_of_the_project() {
    let sandbox = neighbours();
    sandbox.write("home/real.prop", bar(json!({})).to_string()).write("home/empty", "");
    sandbox.link("game/real.prop", "../home/real.prop").link("game/thumbs/a.png", "../../home/empty");
    assert_private(&sandbox, &["fmt", "set . --name x", "transform . --scale 2", "thumbnail . -o thumbs"]);
    sandbox.link("game/snapshots", "../home").link("game/snapshots-report", "../elsewhere");
    for args in ["snapshot", "snapshot --update"] {
        sandbox.run_in("game", args).exits(2).complains("outside the project");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("home")).unwrap().count(), 4);
}

#[test]
fn a_real_prop_in_another_folder_still_works() {
    let sandbox = neighbours();
    sandbox
        .write("home/real.prop", pretty(&bar(json!({}))))
        .write("game/s.scene", scene_of(&["../home/real.prop"]));
    sandbox.run_in("game", "validate --strict").exits(0);
    sandbox.run_in("game", "set ../home/real.prop --name Rod").exits(0);
    assert_eq!(sandbox.json("home/real.prop")["prop_name"], "Rod");
}
