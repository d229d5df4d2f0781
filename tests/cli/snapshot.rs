use serde_json::json;

use crate::support::{Sandbox, anchor, bar, finish, pretty, repository};

fn library() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["lib/a.prop", "lib/b&c.prop"] {
        sandbox.write(name, pretty(&bar(json!({"grip": anchor("grip", 0.0, 0.0, 0.0)}))));
    }
    sandbox
}

/// Those of the pictures.
fn outcomes(sandbox: &Sandbox, options: &str, code: i32) -> String {
    let rows = sandbox.run(&format!("snapshot --format json {options}")).exits(code).json();
    let pictures =
        rows.as_array().unwrap().iter().filter(|row| row["snapshot"].as_str().unwrap().ends_with(".png"));
    pictures.map(|row| row["outcome"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn our_own_snapshots_are_current() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("snapshot props scenes --no-cache --report");
    finish(command.arg(sandbox.path("report")).current_dir(repository()), b"").exits(0).says("unchanged");
}

#[test]
fn only_update_writes_baselines_and_only_those_that_changed() {
    let sandbox = library();
    assert_eq!(outcomes(&sandbox, "", 1), "new new new new");
    assert!(!sandbox.path("snapshots").exists());
    outcomes(&sandbox, "--update", 0);
    assert!(!sandbox.path("snapshots-report").exists());
    assert_eq!(outcomes(&sandbox, "lib/a.prop", 0), "unchanged unchanged");

    let modified =
        || sandbox.path("snapshots/lib/a.prop.thumbnail.png").metadata().unwrap().modified().unwrap();
    let before = modified();
    sandbox.run("anchor set lib/a.prop grip --x 1").exits(0);
    assert_eq!(outcomes(&sandbox, "", 1), "changed unchanged unchanged unchanged");
    outcomes(&sandbox, "--update", 0);
    assert_eq!(modified(), before);
    outcomes(&sandbox, "", 0);
}

#[test]
fn a_mismatch_is_shown_outside_the_baselines_unless_it_is_within_tolerance() {
    let sandbox = library();
    outcomes(&sandbox, "--update", 0);
    sandbox.write("lib/b&c.prop", sandbox.text("lib/a.prop").replace("#ff0000", "#fc0000"));
    assert_eq!(outcomes(&sandbox, "--tolerance 2", 1), "unchanged unchanged changed changed");
    let view =
        |name| sandbox.image(&format!("snapshots-report/lib/b&c.prop.thumbnail.{name}.png")).at(128, 128);
    assert_eq!(
        ["expected", "actual", "difference"].map(view),
        [[255, 0, 0, 255], [252, 0, 0, 255], [255, 0, 128, 255]]
    );
    let page = sandbox.text("snapshots-report/index.html");
    assert_eq!((page.matches("src=").count(), page.matches("src=\"data:image/png").count()), (6, 6));
    assert!(page.contains("b&amp;c.prop"));

    outcomes(&sandbox, "--tolerance 8", 0);
    sandbox.run("snapshot --report snapshots/inside").exits(2);
}

#[test]
fn orphans_are_removed_but_never_a_file_that_stickstage_did_not_make() {
    let sandbox = library();
    outcomes(&sandbox, "--update", 0);
    sandbox
        .write("snapshots/lib/copy.prop.thumbnail.png", sandbox.bytes("snapshots/lib/a.prop.thumbnail.png"));
    sandbox.write("snapshots/README.md", "mine").write("lib/b&c.prop", "{");
    sandbox.run("snapshot --update").exits(1).complains("b&c.prop");
    assert!(sandbox.path("snapshots/lib/b&c.prop.holding.png").exists(), "a broken prop keeps its baselines");

    std::fs::remove_file(sandbox.path("lib/b&c.prop")).unwrap();
    assert_eq!(outcomes(&sandbox, "lib/a.prop", 0), "unchanged unchanged");
    assert_eq!(outcomes(&sandbox, "lib", 1), "unchanged unchanged orphaned orphaned");
    outcomes(&sandbox, "--update", 0);
    assert!(!sandbox.path("snapshots/lib/b&c.prop.holding.png").exists());
    assert!(
        sandbox.path("snapshots/lib/copy.prop.thumbnail.png").exists()
            && sandbox.path("snapshots/README.md").exists()
    );
}

#[test]
fn a_damaged_baseline_counts_as_changed() {
    let sandbox = library();
    outcomes(&sandbox, "lib/a.prop --update", 0);
    sandbox.write("snapshots/lib/a.prop.holding.png", "not a picture");
    sandbox.run("snapshot lib/a.prop").exits(1).says("not a readable PNG");
}

#[test]
fn assets_outside_the_working_folder_keep_their_names_whichever_are_checked() {
    let sandbox = library();
    sandbox.write("other/a.prop", sandbox.text("lib/a.prop")).write("work/keep", "");
    let run = |args| finish(sandbox.command(args).current_dir(sandbox.path("work")), b"");
    run("snapshot ../lib ../other --update").exits(0);
    run("snapshot ../other").exits(0).says("3 snapshots, 3 unchanged");
}

#[test]
fn gameplay_is_recorded_as_text_and_its_change_is_shown() {
    let sandbox = library();
    sandbox.run("anchor add lib/a.prop tip --role impact --at 100,0").exits(0);
    outcomes(&sandbox, "--update", 0);
    let text = sandbox.text("snapshots/lib/a.prop.gameplay.txt");
    for line in [
        "material  none",
        "mass      4.",
        "  tip: impact at (100, 0), turned 0°, z 0, hands both",
        "  (-100, -10)",
    ] {
        assert!(text.contains(line), "no {line:?} in:\n{text}");
    }
    sandbox.run("anchor set lib/a.prop tip --at -100,0").exits(0);
    sandbox.run("snapshot").exits(1).says("changed  lib/a.prop.gameplay.txt").says("1 changed");

    // A baseline that is lost is not taken for one that was never made.
    outcomes(&sandbox, "--update", 0);
    std::fs::remove_file(sandbox.path("snapshots/lib/a.prop.gameplay.txt")).unwrap();
    sandbox.run("snapshot").exits(1).says("new      lib/a.prop.gameplay.txt");
}
