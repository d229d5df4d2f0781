//! A skit in the commands that take a scene.

use super::{monday, played, with_skit};
use crate::support::Sandbox;
use crate::watch::Watching;

const SHORT: &str = "cast:\n  Ann, holds hammer\n  Bob\n\nAnn: Here.\nAnn gives the hammer to Bob.\n";

#[test]
fn every_event_has_the_line_and_the_column_of_its_beat() {
    let sandbox = with_skit(&monday());
    let run = played(&sandbox, "");
    let events = run["events"].as_array().unwrap();
    assert!(events.iter().all(|event| event["line"].is_u64() && event["column"].is_u64()));
    let place_of = |kind: &str| {
        events.iter().find(|it| it["type"] == kind).map(|it| format!("{}:{}", it["line"], it["column"]))
    };
    assert_eq!(
        ["speech_finished", "equipped", "impact"].map(|kind| place_of(kind).unwrap()),
        ["15:30", "24:1", "29:1"]
    );
    sandbox.run("simulate a.skit").says("line 29:1  mug impact boss");
}

#[test]
fn compiling_again_never_undoes_an_edit() {
    let sandbox = with_skit(SHORT);
    sandbox.run("compile a.skit --diff").exits(0).says("+  \"version\"");
    assert!(!sandbox.path("a.scene").exists());
    sandbox.run("compile a.skit").exits(0).says("Wrote a.scene");
    sandbox.run("compile a.skit").exits(0).says("up to date");
    sandbox.replace("a.skit", "Here.", "Take it.").run("compile a.skit").exits(0);
    sandbox
        .replace("a.scene", "Take it.", "Mine.")
        .run("compile a.skit")
        .exits(2)
        .complains("has been edited");
    assert!(sandbox.text("a.scene").contains("Mine."));
    assert_eq!(sandbox.run("compile a.skit --force --format json").exits(0).json()[0]["changed"], true);
    sandbox.run("compile a.skit -o a.skit").exits(2);
}

#[test]
fn fmt_changes_only_white_space() {
    let sandbox = with_skit(
        "\r\ncast :\r\n\tAnn ,holds  hammer \r\n# him\r\n    Bob\r\n\r\n\r\n Ann:Here.\r\nAnn   waves.\r\n\r\n",
    );
    sandbox.run("fmt --check").exits(1);
    sandbox.run("fmt").exits(0);
    assert_eq!(
        sandbox.text("a.skit"),
        "cast:\r\n  Ann, holds hammer\r\n  # him\r\n  Bob\r\n\r\nAnn: Here.\r\nAnn waves.\r\n"
    );
}

#[test]
fn snapshot_and_diff_notice_a_changed_line_and_not_a_comment() {
    let sandbox = with_skit(SHORT);
    sandbox.run("snapshot a.skit --update").exits(0);
    sandbox.write("b.skit", SHORT).write("a.skit", format!("# A note\n{SHORT}"));
    sandbox.run("snapshot a.skit").exits(0);
    sandbox.run("diff --files b.skit a.skit --exit-code").exits(0);
    sandbox.replace("a.skit", "gives", "throws").run("snapshot a.skit").exits(1);
    let diff = sandbox.run("diff --files b.skit a.skit --exit-code").exits(1);
    diff.says("line 7: `Ann gives the hammer to Bob.` is now `Ann throws the hammer to Bob.`")
        .says("events first differ");
}

#[test]
fn the_projects_prop_comes_before_the_kits_and_mv_keeps_it() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    let text =
        "things:\n  guitar\ncast:\n  Ann, is beanpole, holds hammer\n\nAnn plays scenes/clips/bow.clip.\n";
    sandbox.write("stickstage.toml", "").write("a.skit", text);
    sandbox.run("mv props/hammer.prop props/mallet.prop").exits(0);
    sandbox.run("mv props/guitar.prop props/lute.prop").exits(0);
    sandbox.run("mv scenes/cast/beanpole.stk tall.stk").exits(0);
    sandbox.run("mv a.skit deep/a.skit").exits(0);
    assert_eq!(
        sandbox.text("deep/a.skit"),
        "things:\n  hammer, is res://props/mallet.prop\n  guitar, is res://props/lute.prop\ncast:\n  \
         Ann, is res://tall.stk, holds hammer\n\nAnn plays ../scenes/clips/bow.clip.\n"
    );
    sandbox.run("test deep").exits(0);
}

#[test]
fn export_and_build_make_a_cutscene() {
    let sandbox = with_skit(SHORT);
    sandbox.write("stickstage.toml", "[[export]]\nformat = \"godot\"\nfiles = \"*.skit\"\nto = \"game\"\n");
    sandbox.run("build").exits(0);
    let cutscene = sandbox.text("game/a.tscn");
    assert!(cutscene.contains("[node name=\"ann\"") && cutscene.contains("\"line\": 6"));
    sandbox.run("build --check").exits(0);
    sandbox.replace("a.skit", "Here.", "There.").run("build --check").exits(1);
    sandbox.run("export godot a.skit --as level -o level.tscn").exits(0);
}

#[test]
fn watching_keeps_a_page_fresh_and_outlasts_a_mistake() {
    let sandbox = with_skit(SHORT);
    let watching = Watching::start(&sandbox, "simulate a.skit --record a.html --watch");
    watching.until("At rest");
    sandbox
        .replace("a.skit", "gives", "gvies")
        .replace("a.skit", "Here.", "Catch.")
        .replace("a.skit", "gvies", "throws");
    watching.until("throw bob");
    // A round begins only once the one before it has written its page.
    sandbox.replace("a.skit", "Catch.", "Now.");
    watching.until("Now.");
    assert!(sandbox.text("a.html").contains("throw bob"));
}

#[test]
fn a_cutscene_shows_a_hidden_prop_only_while_the_run_does() {
    let sandbox = with_skit("things:\n  door\ncast:\n  Ann, holds mug, offstage\npause\nAnn enters.\n");
    sandbox.run("export godot a.skit -o game").exits(0);
    let cutscene = sandbox.text("game/a.tscn");
    for (name, values) in [("door_open", "[false,true,false]"), ("mug", "[false,true]")] {
        let track = cutscene.split(&format!("NodePath(\"{name}:visible\")")).nth(1).unwrap();
        assert!(track.split("tracks/").any(|key| key.contains(values)), "{name}");
        let node = cutscene.split(&format!("[node name=\"{name}\"")).nth(1).unwrap();
        assert!(node.split("\n[").next().unwrap().contains("visible = false"), "{name}");
    }
}
