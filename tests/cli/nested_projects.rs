//! Nothing is skipped or touched by surprise, in a monorepo or in a Godot project.

use serde_json::{Value, json};

use crate::support::{Sandbox, bar, column, finish, pretty};

fn clean_prop() -> String {
    pretty(&bar(json!({})))
}

fn scene_using(asset: &str) -> String {
    let object = json!({"id": "a", "type": "prop", "asset_id": asset, "position": {"x": 0, "y": 0}});
    pretty(&json!({"version": "1.0", "objects": [object]}))
}

#[test]
fn each_file_follows_its_nearest_settings() {
    let (sandbox, faulty) = (Sandbox::new(), pretty(&bar(json!({"grip": {"role": "grip"}}))));
    sandbox.write("stickstage.toml", "[rules]\nmissing-field = \"deny\"");
    sandbox.write("game/stickstage.toml", "ignore = [\"drafts/\"]\n[rules]\nmissing-field = \"allow\"");
    for name in ["top.prop", "game/a.prop", "game/drafts/b.prop"] {
        sandbox.write(name, &faulty);
    }
    let report = sandbox.run("validate --format json").exits(1).json();
    assert_eq!(report["files"], 2);
    assert!(column(&report["diagnostics"], "path").iter().all(|path| *path == "top.prop"), "{report:#}");

    // As the commit hook runs it.
    sandbox.run("normalize --force-ignore --lossless game/a.prop game/drafts/b.prop").exits(0);
    assert_ne!(sandbox.text("game/a.prop"), faulty);
    assert_eq!(sandbox.text("game/drafts/b.prop"), faulty);
}

#[test]
fn a_file_without_settings_follows_those_of_the_working_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("work/stickstage.toml", "[rules]\nmissing-field = \"deny\"");
    sandbox.write("art/a.prop", pretty(&bar(json!({"grip": {"role": "grip"}}))));
    sandbox.run("validate art").exits(0);
    finish(sandbox.command("validate ../art").current_dir(sandbox.path("work")), b"").exits(1);
}

#[test]
fn the_samples_are_sound_inside_a_godot_project() {
    let sandbox = Sandbox::new();
    sandbox.write("project.godot", "");
    sandbox.run("init stage").exits(0);
    sandbox.run("validate --strict stage").exits(0);
    assert!(sandbox.text("stage/.gitignore").contains("snapshots-report"));
    assert!(sandbox.path("stage/stickstage.toml").is_file());
}

#[test]
fn baselines_and_reports_are_hidden_from_godot_only() {
    for is_godot in [false, true] {
        let sandbox = Sandbox::new();
        sandbox.write("a.prop", clean_prop()).write(if is_godot { "project.godot" } else { "notes.md" }, "");
        sandbox.run("snapshot").exits(1);
        assert_eq!(sandbox.path("snapshots-report/.gdignore").exists(), is_godot);
        sandbox.run("snapshot --update").exits(0);
        assert_eq!(sandbox.path("snapshots/.gdignore").exists(), is_godot);
        assert!(!sandbox.path("snapshots-report").exists());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn user_paths_are_where_godot_keeps_them() {
    for (settings, folder) in [
        ("config/name=\"A: B\"", "godot/app_userdata/A- B"),
        ("config/name=\"Game\"\nconfig/use_custom_user_dir=true", "Game"),
        (
            "config/name=\"Game\"\nconfig/use_custom_user_dir=true\nconfig/custom_user_dir_name=\"us/it\"",
            "us/it",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("game/project.godot", format!("[application]\n{settings}\n"));
        sandbox.write("game/a.scene", scene_using("user://a.prop"));
        sandbox.write(&format!("data/{folder}/a.prop"), clean_prop());
        finish(sandbox.command("validate --strict game").env("XDG_DATA_HOME", sandbox.path("data")), b"")
            .exits(0);
    }
}

#[test]
#[cfg(unix)]
fn validate_reports_a_broken_link() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", clean_prop());
    std::os::unix::fs::symlink("gone.prop", sandbox.path("b.prop")).unwrap();
    sandbox.run("validate").exits(2).complains("b.prop").complains("gone.prop");
}

#[test]
fn validate_reads_takes_and_edit_lists() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", scene_using("crate"));
    sandbox.run("simulate a.scene --pause-at 0.1 --save-take a.take").exits(0);
    sandbox.write("a.edits.json", "[]");
    assert_eq!(sandbox.run("validate --strict --format json").exits(0).json()["files"], 3);
    for (name, junk) in [
        ("a.take", "junk"),
        ("a.take", r#"{"version": "1.0", "tick": -1}"#),
        ("a.edits.json", "{}"),
        ("a.edits.json", r#"[{"at": 1, "op": "explode"}]"#),
        ("a.edits.json", r#"[{"at": 1, "op": "clear", "actor": "nobody"}]"#),
    ] {
        let sound = sandbox.text(name);
        sandbox.write(name, junk).run("validate --strict --format short").exits(1).says(name);
        sandbox.write(name, sound);
    }
}

#[test]
#[cfg(unix)]
fn only_baselines_whose_asset_is_known_to_be_gone_are_removed() {
    let sandbox = Sandbox::new();
    for name in ["kept", "unreadable", "ignored", "linked/behind", "unmounted/behind", "gone"] {
        sandbox.write(&format!("props/{name}.prop"), clean_prop());
    }
    sandbox.run("snapshot --update").exits(0);
    sandbox.write("props/unreadable.prop", "{").write(".gitignore", "ignored.prop\n.moved");
    std::fs::rename(sandbox.path("props/linked"), sandbox.path(".moved")).unwrap();
    std::fs::remove_dir_all(sandbox.path("props/unmounted")).unwrap();
    std::os::unix::fs::symlink("../.moved", sandbox.path("props/linked")).unwrap();
    std::os::unix::fs::symlink("../nowhere", sandbox.path("props/unmounted")).unwrap();
    std::fs::remove_file(sandbox.path("props/gone.prop")).unwrap();

    let rows = sandbox.run("snapshot --update --format json").json();
    let orphans = rows.as_array().unwrap().iter().filter(|row| row["outcome"] == "orphaned");
    let orphans: Vec<_> = orphans.map(|row| &row["snapshot"]).collect();
    assert_eq!(
        orphans,
        ["props/gone.prop.gameplay.txt", "props/gone.prop.holding.png", "props/gone.prop.thumbnail.png"]
    );
    assert_eq!(crate::support::files_under(&sandbox.path("snapshots")).len(), 15);
}

#[test]
fn a_passing_snapshot_run_leaves_a_site_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", clean_prop()).write("site/index.html", "<h1>Mine</h1>");
    sandbox.run("snapshot --update --report site").exits(0);
    sandbox.run("snapshot --report site").exits(0);
    assert_eq!(sandbox.text("site/index.html"), "<h1>Mine</h1>");
}

#[test]
fn an_export_is_replaced_until_it_is_edited() {
    for (args, file, old, new) in [
        ("export svg a.prop -o a.svg", "a.svg", "<svg", "<svg class=\"mine\""),
        ("export godot a.prop -o a.tscn", "a.tscn", "mass = ", "mass = 1"),
        ("export atlas a.prop -o a.png", "a.json", "\"frames\"", "\"mine\": 1, \"frames\""),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("a.prop", clean_prop()).run(args).exits(0);
        // git may convert the line ends, which is no edit.
        sandbox.write(file, sandbox.text(file).replace('\n', "\r\n"));
        sandbox.write("a.prop", clean_prop().replace("100", "90")).run(args).exits(0);

        let edited = sandbox.text(file).replace(old, new);
        sandbox.write(file, &edited).run(args).exits(2).complains("edited since");
        assert_eq!(sandbox.text(file), edited);
    }
}

#[test]
fn too_many_ragdolls_are_refused_before_anything_is_played() {
    let scene = |limp: usize| {
        let figure = |index: usize| {
            let queue = if index < limp { json!([{"type": "ragdoll"}]) } else { json!([]) };
            json!({"id": format!("f{index}"), "type": "stickman", "position": {"x": index * 100, "y": 0}, "action_queue": queue})
        };
        json!({"version": "1.0", "objects": (0..=8000).map(figure).collect::<Value>()}).to_string()
    };
    let sandbox = Sandbox::new();
    sandbox.write("over.scene", scene(8001)).write("at.scene", scene(8000));
    sandbox.run("simulate over.scene").exits(1).complains("limit of 8,000 figures go limp");
    sandbox.run("validate --strict at.scene").exits(0);
    sandbox.write(
        "more.json",
        r#"[{"at": 0, "op": "append", "actor": "f8000", "action": {"type": "ragdoll"}}]"#,
    );
    sandbox.run("simulate at.scene --edits more.json").exits(1).complains("limit of 8,000");
}
