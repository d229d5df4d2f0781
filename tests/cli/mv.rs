//! `mv` and `anchor rename`, which mend the scenes that they would break.

use serde_json::{Value, json};

use crate::support::{Sandbox, anchor, bar, column, files_under, pretty, scene_of};

/// One prop, and a scene that names it in each style.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("stickstage.toml", "");
    sandbox.write("props/bar.prop", pretty(&bar(json!({"grip": anchor("grip", 0.0, 0.0, 0.0)}))));
    sandbox.write("scenes/a.scene", scene_of(&["../props/bar.prop", "res://props/bar.prop", "crate"]));
    sandbox
}

#[test]
fn each_reference_keeps_its_style_and_nothing_else_changes() {
    let sandbox = project();
    sandbox.run("mv props/bar.prop art/long/rod.prop").exits(0).says("scenes/a.scene: mended 2 references");
    assert_eq!(
        sandbox.text("scenes/a.scene"),
        scene_of(&["../art/long/rod.prop", "res://art/long/rod.prop", "crate"])
    );
    sandbox.run("mv scenes/a.scene art/").exits(0);
    let still_right = scene_of(&["../art/long/rod.prop", "res://art/long/rod.prop", "crate"]);
    assert_eq!(sandbox.text("art/a.scene"), still_right);
    sandbox.run("mv art levels").exits(0);
    assert_eq!(
        sandbox.text("levels/a.scene"),
        scene_of(&["long/rod.prop", "res://levels/long/rod.prop", "crate"])
    );
}

#[test]
fn baselines_and_an_edit_list_go_along() {
    let sandbox = project();
    sandbox.write("scenes/a.edits.json", "[]\n").run("snapshot --update").exits(0);
    sandbox.run("mv props/bar.prop art/rod.prop").exits(0).says("Moved 3 baselines");
    sandbox.run("mv scenes/a.scene scenes/act/b.scene").exits(0);
    assert_eq!(sandbox.text("scenes/act/b.edits.json"), "[]\n");
    assert!(!sandbox.path("snapshots/props").exists());
    let checked = sandbox.run("snapshot --no-cache --format json").exits(0).json();
    assert_eq!(checked.as_array().unwrap().len(), 8);
}

#[test]
fn a_move_that_cannot_be_whole_changes_nothing() {
    let sandbox = project();
    sandbox.write("props/other.prop", "{}").write("scenes/broken.scene", "{\"../props/bar.prop\"");
    let before = sandbox.everything();
    for (command, code, reason) in [
        ("mv props/bar.prop props/other.prop", 2, "something is there already"),
        ("mv props/bar.prop props/bar.txt", 2, "keep the extension"),
        ("mv props props/inner", 2, "which is being moved"),
        ("mv props/gone.prop a.prop", 2, "props/gone.prop"),
        ("mv props/bar.prop rod.prop", 1, "scenes/broken.scene: its references can't be mended"),
    ] {
        sandbox.run(command).exits(code).complains(reason);
        assert!(sandbox.everything() == before, "{command}");
    }
    sandbox
        .run("mv props/bar.prop rod.prop --force --diff")
        .exits(0)
        .says("+      \"asset_id\": \"../rod.prop\"");
    assert!(sandbox.everything() == before);

    let mut permissions = sandbox.path("scenes/a.scene").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("scenes/a.scene"), permissions).unwrap();
    sandbox.run("mv props/bar.prop rod.prop --force").exits(2).complains("Nothing was changed");
    assert!(sandbox.everything() == before);
}

#[test]
fn scenes_that_a_search_skips_are_mended_too() {
    let sandbox = project();
    let folders = [".drafts", "build", "mods"];
    sandbox.write(".gitignore", "build/\n").write("stickstage.toml", "ignore = [\"mods\"]\n");
    for folder in folders {
        sandbox.write(&format!("{folder}/b.scene"), scene_of(&["../props/bar.prop"]));
    }
    sandbox.run("mv props/bar.prop props/rod.prop").exits(0);
    for folder in folders {
        assert_eq!(sandbox.text(&format!("{folder}/b.scene")), scene_of(&["../props/rod.prop"]), "{folder}");
    }
}

#[test]
#[cfg(unix)]
fn linked_scenes_are_mended_once_and_those_outside_the_project_are_named() {
    let sandbox = Sandbox::new();
    let scene = scene_of(&["res://props/bar.prop"]);
    sandbox.write("game/stickstage.toml", "").write("game/props/bar.prop", pretty(&bar(json!({}))));
    sandbox.write("game/.store/a.scene", &scene).link("game/levels", ".store");
    std::fs::hard_link(sandbox.path("game/.store/a.scene"), sandbox.path("game/twin.scene")).unwrap();
    sandbox.run_in("game", "mv props/bar.prop props/rod.prop").exits(0);
    for name in ["game/levels/a.scene", "game/twin.scene"] {
        assert_eq!(sandbox.text(name), scene_of(&["res://props/rod.prop"]));
    }

    let outside = scene_of(&["../game/props/rod.prop"]);
    sandbox.write("elsewhere/b.scene", &outside).link("game/linked", "../elsewhere");
    let refused = sandbox.run_in("game", "mv props/rod.prop props/bar.prop");
    refused.exits(1).complains("b.scene").complains("outside the project");
    assert_eq!(sandbox.text("elsewhere/b.scene"), outside);
}

#[test]
fn a_house_rule_and_a_known_finding_still_apply_after_a_move() {
    let sandbox = project();
    let settings = |folder| format!("[[require]]\nfiles = \"{folder}/**\"  # weapons\nanchors = [\"tip\"]\n");
    sandbox.write("stickstage.toml", settings("props"));
    sandbox.run("validate --write-baseline ci/known.json").exits(0);
    sandbox.run("mv props weapons").exits(0);
    assert_eq!(sandbox.text("stickstage.toml"), settings("weapons"));
    sandbox.run("validate").exits(1).says("weapons/bar.prop");
    let report = sandbox.run("validate --baseline ci/known.json --format json").exits(0).json();
    assert_eq!([&report["baselined"], &report["stale"]], [&json!(1), &json!([])]);

    let left = sandbox.run("mv weapons/bar.prop tools/");
    left.exits(0).complains("\"weapons/**\" in").complains("no longer matches tools/bar.prop");
}

#[test]
fn godots_files_go_along_and_a_path_in_a_script_is_named() {
    let sandbox = project();
    let import = |path| format!("[deps]\n\nsource_file=\"res://{path}\"\n");
    let script = "extends Node\nconst BAR = \"res://props/bar.prop\"\n";
    sandbox.write("project.godot", "").write("player.gd", script).write("props/bar.prop.uid", "uid://b1\n");
    sandbox.write("art/a.svg", "<svg/>").write("art/a.svg.import", import("art/a.svg"));
    sandbox.run("mv props/bar.prop props/rod.prop").exits(0).complains("player.gd: line 2 has a res:// path");
    assert_eq!([sandbox.text("props/rod.prop.uid"), sandbox.text("player.gd")], ["uid://b1\n", script]);
    sandbox.run("mv art/a.svg art/b.svg").exits(0);
    assert_eq!(files_under(&sandbox.path("art")), ["b.svg", "b.svg.import"]);
    assert_eq!(sandbox.text("art/b.svg.import"), import("art/b.svg"));
}

#[test]
fn a_name_can_change_only_its_letter_case() {
    let sandbox = project();
    sandbox.run("mv props/bar.prop props/Bar.prop").exits(0);
    assert_eq!(files_under(&sandbox.path("props")), ["Bar.prop"]);
    sandbox.run("validate --strict").exits(0);
}

#[test]
fn a_move_mends_a_reference_in_the_wrong_case_and_makes_no_namesake() {
    let sandbox = project();
    sandbox.write("scenes/b.scene", scene_of(&["../props/BAR.prop"])).write("props/rod.prop", "{}");
    sandbox.run("mv props/bar.prop props/Rod.prop").exits(2);
    sandbox.run("mv props/bar.prop props/pole.prop").exits(0);
    assert_eq!(sandbox.text("scenes/b.scene"), scene_of(&["../props/pole.prop"]));
}

#[test]
fn a_scene_that_is_saved_into_a_new_folder_still_finds_its_props() {
    let sandbox = project();
    sandbox.run("simulate scenes/a.scene --limit 0.1 --save-scene out/new/a.scene").exits(0);
    sandbox.run("validate --strict out").exits(0);
}

#[test]
fn a_backslash_never_reaches_a_scene() {
    let sandbox = project();
    let output = sandbox.run(r"mv props/bar.prop art\rod.prop");
    if cfg!(windows) {
        assert!(sandbox.text("scenes/a.scene").contains("\"../art/rod.prop\""));
    } else {
        output.exits(2).complains("backslash");
    }
    sandbox.run("validate --strict").exits(0);
}

#[test]
fn json_lists_each_step() {
    let steps = project().run("mv props/bar.prop rod.prop --format json").exits(0).json();
    assert_eq!(
        steps,
        json!([
            {"path": "props/bar.prop", "to": "rod.prop", "summary": "moved", "changed": true},
            {"path": "scenes/a.scene", "summary": "mended 2 references", "changed": true},
        ])
    );
}

fn holders(holdings: &[Value]) -> String {
    let mut objects = Vec::new();
    for (index, holding) in holdings.iter().enumerate() {
        let (id, position) = (&holding["prop_id"], json!({"x": index * 500, "y": 0}));
        let asset = format!("{}.prop", id.as_str().unwrap());
        objects.push(json!({"id": id, "type": "prop", "asset_id": asset, "position": position}));
        objects.push(
            json!({"id": format!("s{index}"), "type": "stickman", "position": position, "holding": holding}),
        );
    }
    pretty(&json!({"version": "1.0", "objects": objects}))
}

#[test]
fn a_rename_mends_only_the_mentions_of_that_prop() {
    let sandbox = Sandbox::new();
    let prop = pretty(&bar(json!({"grip": anchor("grip", 0.0, 0.0, 0.0)})));
    let scene =
        |a: &str, b: &str| holders(&[json!({"prop_id": "a", "grip": a}), json!({"prop_id": "b", "grip": b})]);
    sandbox.write("a.prop", &prop).write("b.prop", &prop).write("s.scene", scene("grip", "grip"));
    sandbox.run("anchor rename a.prop grip handle").exits(0).says("s.scene: mended 1 reference");
    assert_eq!(sandbox.text("s.scene"), scene("handle", "grip"));
    sandbox.run("anchor rename . grip hilt").exits(0);
    assert_eq!(sandbox.text("s.scene"), scene("handle", "hilt"));
    sandbox.run("anchor remove . hilt").exits(0).complains("still names \"hilt\"");
}

#[test]
fn a_grip_that_was_the_default_is_named_when_it_would_stop_being_so() {
    let sandbox = Sandbox::new();
    let anchors =
        json!({"end": anchor("grip", 90.0, 0.0, 0.0), "primary_grip": anchor("grip", 0.0, 0.0, 0.0)});
    sandbox.write("a.prop", pretty(&bar(anchors))).write("s.scene", holders(&[json!({"prop_id": "a"})]));
    sandbox.run("anchor rename a.prop primary_grip middle").exits(0);
    assert_eq!(sandbox.json("s.scene")["objects"][1]["holding"], json!({"prop_id": "a", "grip": "middle"}));
}

#[test]
fn an_anchor_changes_in_every_prop_of_a_folder_or_in_none() {
    let sandbox = Sandbox::new();
    sandbox.write("p/a.prop", pretty(&bar(json!({"tag": anchor("mount", 5.0, 0.0, 0.0)}))));
    sandbox.write("p/more/b.prop", pretty(&bar(json!({}))));
    let tags = || ["p/a.prop", "p/more/b.prop"].map(|name| sandbox.json(name)["anchors"]["tag"]["x"].clone());
    let added = sandbox.run("anchor add p tag --role mount --at 1,0 --format json").exits(0).json();
    assert_eq!(column(&added, "changed"), [false, true]);
    assert_eq!(tags(), [5.0, 1.0]);
    sandbox.run("anchor set p tag --at 7,0").exits(0);
    assert_eq!(tags(), [7.0, 7.0]);
    sandbox.write("p/z.prop", "{").run("anchor remove p tag").exits(1).complains("Nothing was changed");
    assert_eq!(tags(), [7.0, 7.0]);
}

/// What each scene does, by its name, with each anchor under the ID that it had at first.
fn plays(sandbox: &Sandbox) -> Vec<(Value, Value)> {
    let play = |name: &String| {
        let mut events =
            sandbox.run(&format!("simulate {name} --limit 8 --format json")).json()["events"].take();
        for event in events.as_array_mut().unwrap() {
            event["anchor"] = json!(event["anchor"].as_str().and_then(|id| id.split("_v").next()));
        }
        (sandbox.json(name)["scene_name"].take(), events)
    };
    let mut plays: Vec<_> = assets(sandbox, ".scene").iter().map(play).collect();
    plays.sort_by_key(|(name, _)| name.to_string());
    plays
}

fn assets(sandbox: &Sandbox, ending: &str) -> Vec<String> {
    files_under(&sandbox.path("")).into_iter().filter(|name| name.ends_with(ending)).collect()
}

#[test]
fn random_moves_and_renames_leave_every_scene_valid_with_the_same_events() {
    for seed in 0..2 {
        let (sandbox, mut random) = (Sandbox::with(&["props", "scenes"]), fastrand::Rng::with_seed(seed));
        sandbox.write("stickstage.toml", "");
        for name in assets(&sandbox, ".scene").iter().filter(|_| random.bool()) {
            sandbox.write(name, sandbox.text(name).replace("../props/", "res://props/"));
        }
        let before = plays(&sandbox);
        assert!(before.iter().all(|(_, events)| !events.as_array().unwrap().is_empty()));
        for step in 0..60 {
            let ending = random.choice([".prop", ".prop", ".scene", ".stk"]).unwrap();
            let file = random.choice(assets(&sandbox, ending)).unwrap();
            let folder = file.rsplit_once('/').map(|(folder, _)| folder);
            let place = random.choice(["", "props/", "é/", "a/b/c/"]).unwrap();
            let command = match (random.u8(..4), folder) {
                (0 | 1, _) if ending == ".prop" => {
                    let anchors = sandbox.json(&file)["anchors"].take();
                    let ids = anchors.as_object().unwrap().keys().filter(|id| *id != "origin");
                    let Some(id) = random.choice(Vec::from_iter(ids)) else { continue };
                    let scope = if random.bool() { &file } else { "." };
                    format!("anchor rename {scope} {id} {}_v{step}", id.split("_v").next().unwrap())
                }
                (2, Some(folder)) if !place.starts_with(folder) => format!("mv {folder} {place}d{step}"),
                _ => format!("mv {file} {place}f{step}{ending}"),
            };
            let output = sandbox.run(&command);
            assert_eq!(output.code, 0, "seed {seed}: {command}: {}", output.stderr);
        }
        sandbox.run("validate --strict").exits(0);
        assert_eq!(plays(&sandbox), before, "seed {seed}");
    }
}
