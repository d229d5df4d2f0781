//! `build`.

use std::fs;

use serde_json::{Value, json};

use crate::import_merge::{HANDLE, HEAD, svg};
use crate::support::{Sandbox, bar, column, pretty, scene_of};
use crate::watch::Watching;

pub const SETTINGS: &str = r#"
[[import]]
files = "art/**"
to = "props"
metadata = { licence = "CC0" }

[[export]]
format = "godot"
files = "props/**"
to = "game/props"
"#;

fn project(more_settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("stickstage.toml", format!("{SETTINGS}{more_settings}"));
    sandbox.write("art/axe.svg", svg(&[HANDLE, HEAD])).write("art/wood/stick.svg", svg(&[HANDLE]));
    sandbox
}

fn export(format: &str, to: &str, options: &str) -> String {
    format!("[[export]]\nformat = \"{format}\"\nfiles = \"props/**\"\nto = \"{to}\"\n{options}\n")
}

fn changes(rows: &Value) -> Vec<String> {
    let changed = rows.as_array().unwrap().iter().filter(|row| row["status"] != "unchanged");
    changed.map(|row| format!("{} {}", row["status"], row["output"]).replace('"', "")).collect()
}

#[test]
fn it_does_only_what_is_stale_and_says_only_that() {
    let sandbox = project("");
    sandbox.run("build --check").exits(1).says("missing  props/axe.prop");
    assert!(!sandbox.path("props").exists());
    let rows = sandbox.run("build --format json").exits(0).json();
    assert_eq!(
        rows[0],
        json!({"step": "import", "path": "art/axe.svg", "output": "props/axe.prop", "status": "created"})
    );
    assert_eq!(column(&rows, "output")[2..], ["game/props/axe.tscn", "game/props/wood/stick.tscn"]);
    assert_eq!(sandbox.json("props/axe.prop")["metadata"]["licence"], "CC0");
    assert_eq!(sandbox.run("build").exits(0).stdout, "4 files up to date\n");
    sandbox.run_in("art", "build --check").exits(0);

    sandbox.write("art/axe.svg", svg(&[HEAD])).run("build --check").exits(1).says("stale    props/axe.prop");
    let expected = "updated  props/axe.prop\nupdated  game/props/axe.tscn\n2 updated, 2 unchanged\n";
    assert_eq!(sandbox.run("build").exits(0).stdout, expected);
    sandbox.run("export godot props -o game/props --check").exits(0);
}

#[test]
fn every_format_is_built_checked_and_cleared_away() {
    let more = [
        export("svg", "svg", ""),
        export("thumbnails", "thumbs", "size = 32"),
        export("atlas", "atlas/all.png", "max_size = 140\nscale = 1"),
        export("catalog", "site", ""),
    ];
    let sandbox = project(&more.concat());
    sandbox.write("art/big.svg", svg(&[r#"<rect width="50" height="50"/>"#])).run("build").exits(0);
    assert_eq!(sandbox.image("thumbs/axe.png").width, 32);
    for flags in ["", "--no-cache"] {
        sandbox.run(&format!("build --check {flags}")).exits(0);
    }
    fs::remove_file(sandbox.path("thumbs/axe.png")).unwrap();
    fs::remove_file(sandbox.path("art/big.svg")).unwrap();
    let expected = [
        "removed props/big.prop",
        "created thumbs/axe.png",
        "removed atlas/all-2.json",
        "removed atlas/all-2.png",
        "updated atlas/all.json",
        "updated atlas/all.png",
        "updated site/credits.html",
        "updated site/index.html",
        "removed game/props/big.tscn",
        "removed svg/big.svg",
        "removed thumbs/big.png",
        "removed site/pictures/big.png",
    ];
    assert_eq!(changes(&sandbox.run("build --format json").exits(0).json()), expected);
    sandbox.run("build --check").exits(0);
}

#[test]
fn an_orphan_stays_if_it_is_edited_or_used_or_not_its_own() {
    let sandbox = project("");
    sandbox.write("art/by-hand.svg", svg(&[HEAD])).run("import art/by-hand.svg -o props").exits(0);
    sandbox.run("build").exits(0);
    sandbox.run("set props/axe.prop --name Chopper").exits(0);
    sandbox.write("a.scene", scene_of(&["props/wood/stick.prop"])).run("build").exits(0);
    for art in ["axe", "wood/stick", "by-hand"] {
        fs::remove_file(sandbox.path(&format!("art/{art}.svg"))).unwrap();
    }
    let before = sandbox.everything();
    for command in ["build --check", "build"] {
        let output = sandbox.run(command).exits(1);
        output
            .complains("it has been edited")
            .complains("a scene uses it")
            .complains("not as `build` made it");
        assert_eq!(sandbox.everything(), before);
    }

    sandbox.write("game/props/mine.tscn", "[gd_scene format=3]\n").replace(
        "game/props/axe.tscn",
        "mass = ",
        "mass = 1",
    );
    fs::remove_dir_all(sandbox.path("props")).unwrap();
    sandbox
        .run("build")
        .exits(1)
        .complains("axe.tscn: what it was exported from is gone, and it has been edited");
    let left: Vec<_> = sandbox.everything().into_keys().filter(|name| name.starts_with("game")).collect();
    assert_eq!(left, ["game/props/axe.tscn", "game/props/mine.tscn"]);
}

#[test]
fn it_replaces_nobodys_work() {
    let sandbox = project("");
    let own = pretty(&bar(json!({})));
    sandbox
        .write("props/axe.prop", &own)
        .run("build --force")
        .exits(1)
        .complains("it wasn't imported from art/axe.svg");
    assert_eq!(sandbox.text("props/axe.prop"), own);
    fs::remove_file(sandbox.path("art/axe.svg")).unwrap();
    sandbox
        .replace("game/props/axe.tscn", "mass = ", "mass = 1")
        .run("build")
        .exits(2)
        .complains("has been edited");
    sandbox.run("build --force").exits(0).says("updated  game/props/axe.tscn");
}

#[test]
fn art_that_is_moved_by_hand_keeps_its_prop() {
    let sandbox = project("");
    sandbox.run("build").exits(0);
    sandbox.run("set props/axe.prop --name Chopper").exits(0);
    fs::rename(sandbox.path("art/axe.svg"), sandbox.path("art/wood/hatchet.svg")).unwrap();
    let rows = sandbox.run("build --format json").exits(0).json();
    assert_eq!(changes(&rows), ["updated props/axe.prop", "updated game/props/axe.tscn"]);
    sandbox
        .write("art/axe.svg", svg(&[HEAD]))
        .run("build")
        .exits(1)
        .complains("is made of ../art/wood/hatchet.svg");
}

#[test]
fn metadata_follows_the_settings_unless_the_prop_has_its_own() {
    let sandbox = project("");
    sandbox.run("build").exits(0);
    sandbox.edit("props/axe.prop", |axe| axe["metadata"]["licence"] = json!("MIT"));
    sandbox.replace("stickstage.toml", "\"CC0\"", "\"CC-BY\", tags = [\"tool\"]");
    sandbox.run("build").exits(1).complains("metadata \"licence\" was changed here and in the settings");
    let listed = sandbox.run("list props --format json").json();
    let [axe, stick] = [4, 5].map(|row| &listed[row]["metadata"]);
    assert_eq!((axe, &stick["licence"]), (&json!({"licence": "MIT", "tags": ["tool"]}), &json!("CC-BY")));
    sandbox.run("list props").says("licence=MIT; tags=tool");
}

#[test]
fn bad_settings_are_refused_before_anything_is_written() {
    for (more, cause) in [
        (
            export("atlas", "a.png", "scal = 2"),
            "stickstage.toml:12: in this [[export]], atlas has no option \"scal\"",
        ),
        (export("atlas", "a.png", "scale = -2"), "invalid value '-2'"),
        (export("svg", "a", "force = true"), "pass --force"),
        (export("svg", "../elsewhere", ""), "outside the project"),
        (export("gif", "a", ""), "\"gif\" is not a format"),
        ("[[export]]\nformat = \"svg\"".into(), "this [[export]] has no \"to\""),
    ] {
        let sandbox = project(&more);
        sandbox.run("build").exits(2).complains(cause);
        assert!(!sandbox.path("props").exists());
    }
}

#[test]
fn init_points_it_at_the_game() {
    for (marker, output) in [("project.godot", "game/props"), ("my game/project.godot", "my game/props")] {
        let sandbox = Sandbox::new();
        sandbox.write(marker, "").run("init").exits(0);
        sandbox.write("art/chopper.svg", svg(&[HANDLE, HEAD])).run("build").exits(0);
        assert!(sandbox.text(&format!("{output}/chopper.tscn")).contains("primary_grip"));
    }
    let sandbox = Sandbox::new();
    sandbox.run("init").exits(0);
    sandbox.run("build --check").exits(0);
}

#[test]
fn watching_takes_saved_art_and_edited_props_to_the_game() {
    let sandbox = project("");
    let watching = Watching::start(&sandbox, "build --watch");
    watching.until("created  game/props/wood/stick.tscn");
    sandbox.write("art/new/head.svg", svg(&[HEAD]));
    watching.until("created  game/props/new/head.tscn");
    sandbox.write("art/axe.svg", svg(&[HANDLE]));
    watching.until("updated  game/props/axe.tscn");
    sandbox.run("set props/wood/stick.prop --name Twig").exits(0);
    watching.until("updated  game/props/wood/stick.tscn");
    fs::remove_file(sandbox.path("art/axe.svg")).unwrap();
    watching.until("removed  game/props/axe.tscn");
    sandbox.run("build --check").exits(0);
}

#[test]
fn one_command_settles_generated_files_after_a_merge() {
    let sandbox = project(&export("atlas", "atlas.png", ""));
    let commit_after = |change: &str| {
        for command in [change, "build", "snapshot --update"] {
            sandbox.run(command).exits(0);
        }
        sandbox.commit();
    };
    sandbox.run("build").exits(0);
    commit_after("preset melee props/axe.prop");
    sandbox.git("branch other");
    commit_after("set props/axe.prop --color 884400=00ff00");
    sandbox.git("switch other");
    commit_after("set props/axe.prop --color 999999=0000ff");
    assert_eq!(sandbox.try_git("merge -").code, 1);
    sandbox.run("build --settle").exits(0).says("settled and staged");
    assert_eq!(sandbox.git("diff --name-only").stdout + &sandbox.git("ls-files --unmerged").stdout, "");
    assert_eq!(column(&sandbox.json("props/axe.prop")["shapes"], "fill_color"), ["#00ff00ff", "#0000ffff"]);
    sandbox.run("build --check").exits(0);
    sandbox.run("snapshot").exits(0);
}

/// Gives the prop after a build of each version of the art, from one base.
fn on_two_branches(sandbox: &Sandbox, arts: [&[&str]; 2]) -> [String; 2] {
    sandbox.run("build").exits(0);
    let base = sandbox.text("props/axe.prop");
    sandbox.write("base.json", &base);
    arts.map(|art| {
        sandbox.write("props/axe.prop", &base).write("art/axe.svg", svg(art)).run("build").exits(0);
        sandbox.text("props/axe.prop")
    })
}

#[test]
fn two_redraws_of_one_prop_merge_and_are_then_built_without_a_conflict() {
    let sandbox = project("");
    let long = HANDLE.replace("100", "120");
    let blue = HEAD.replace("999999", "0000ff");
    let ring = r#"<circle cx="10" cy="45" r="4"/>"#;
    let [ours, theirs] = on_two_branches(&sandbox, [&[HANDLE, &blue], &[&long, HEAD, ring]]);
    sandbox.write("props/axe.prop", ours).write("theirs.json", theirs);
    sandbox.run("merge base.json props/axe.prop theirs.json").exits(0);
    let merged = sandbox.json("props/axe.prop")["shapes"].clone();
    sandbox.write("art/axe.svg", svg(&[&long, &blue, ring])).run("build").exits(0);
    assert_eq!(sandbox.json("props/axe.prop")["shapes"], merged);
}

#[test]
fn a_record_that_is_a_mixture_of_two_branches_is_stale() {
    let sandbox = project("");
    let [old, new] = on_two_branches(&sandbox, [&[HANDLE, HEAD], &[&HANDLE.replace("100", "120"), HEAD]]);
    let new: Value = new.parse().unwrap();
    sandbox.write("props/axe.prop", old).edit("props/axe.prop", |prop| {
        prop["metadata"]["import"]["checksum"] = new["metadata"]["import"]["checksum"].clone();
    });
    sandbox.run("build").exits(0).says("updated  props/axe.prop");
    assert_eq!(sandbox.json("props/axe.prop")["shapes"], new["shapes"]);
}

#[test]
fn it_leaves_the_outlines_of_a_prop_from_0_2_and_follows_a_new_destination() {
    let sandbox = project("");
    sandbox.run("build").exits(0);
    sandbox.edit("props/axe.prop", |axe| {
        axe["shapes"][0]["points"][0]["x"] = json!(-99.0);
        axe["shapes"][1] = json!({"shape_type": "circle", "radius": 3.0});
        let record = axe["metadata"]["import"].as_object_mut().unwrap();
        record.retain(|key, _| ["origin", "x_axis", "y_axis"].contains(&key.as_str()));
    });
    let edited = sandbox.json("props/axe.prop")["shapes"].clone();
    sandbox.run("build").exits(1).complains("0.2 didn't record which of them was changed");
    assert_eq!(sandbox.json("props/axe.prop")["shapes"], edited);
    sandbox
        .replace("stickstage.toml", "to = \"props\"", "to = \"new\"")
        .run("build")
        .exits(0)
        .says("4 files up to date");
    sandbox.replace("stickstage.toml", "art/**", "arts/**").run("build").complains("finds no file in arts");
}
