//! Exports of figures and scenes, as far as they can be checked without Godot or a browser.

use serde_json::json;

use crate::support::{Sandbox, files_under, pretty};

const SKIT: &str = "scenes/special_delivery.scene";

fn samples() -> Sandbox {
    Sandbox::with(&["props", "scenes"])
}

#[test]
fn a_cutscene_is_small_and_shares_its_props_with_their_own_exports() {
    let sandbox = samples();
    sandbox.run("export godot props -o game/props").exits(0);
    let pan = sandbox.bytes("game/props/frying_pan.tscn");
    sandbox.run(&format!("export godot {SKIT} -o game/cutscenes --assets game")).exits(0);
    let cutscene = sandbox.text("game/cutscenes/special_delivery.tscn");
    assert!(cutscene.len() < 1_000_000, "{}", cutscene.len());
    assert!(
        cutscene.contains(r#"path="../props/frying_pan.tscn""#)
            && cutscene.contains(r#"text = "Much better.""#)
    );
    assert_eq!(sandbox.bytes("game/props/frying_pan.tscn"), pan);
    sandbox.run("export godot props -o game/props --check").exits(0);

    let check = format!("export godot {SKIT} -o game/cutscenes --assets game --check --jobs 1");
    sandbox.run(&check).exits(0);
    sandbox.run("set scenes/scenery/pine.prop --name Fir").exits(0);
    sandbox.run(&check).exits(1).complains("pine.tscn: it is stale");
}

#[test]
fn a_scene_that_outlasts_the_limit_is_named() {
    let output = samples().run(&format!("export godot {SKIT} -o game --limit 1")).exits(0);
    output.complains("the cutscene ends before the scene does; raise --limit");
}

#[test]
fn two_props_never_share_an_export() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    let object = json!({"id": "a", "type": "prop", "asset_id": "sword.prop", "position": {"x": 0, "y": 0}});
    sandbox.write("a.scene", pretty(&json!({"version": "1.0", "objects": [object]})));
    sandbox
        .run("export godot a.scene -o sword.tscn --limit 0")
        .exits(2)
        .complains("give another folder with --assets");
    assert!(!sandbox.path("sword.tscn").exists());
}

#[test]
fn clips_go_into_each_figure_or_else_into_the_built_in_one() {
    let sandbox = samples();
    sandbox.copy_in(&sandbox.path("scenes/clips/nod.clip"), "moves/agree.clip");
    sandbox.run("export godot scenes/cast/sprout.stk moves -o a").exits(0);
    sandbox.run("export godot moves -o b").exits(0);
    for (folder, rig) in [("a", "scenes/cast/sprout.tscn"), ("b", "agree.tscn")] {
        assert_eq!(files_under(&sandbox.path(folder)), [rig]);
        assert!(sandbox.text(&format!("{folder}/{rig}")).contains("&\"agree\""));
    }
    sandbox.run("export godot stickman -o c --godot 3").exits(2).complains("only for Godot 4");
}

#[test]
fn check_fails_on_the_export_of_a_prop_that_is_gone_and_on_no_other_file() {
    for (format, extension) in [("godot", "tscn"), ("svg", "svg")] {
        let sandbox = Sandbox::with(&["props"]);
        sandbox.copy_in(&sandbox.path("props/sword.prop"), "mod/sabre.prop");
        sandbox.write(&format!("out/mine.{extension}"), "[gd_scene format=3]\n");
        let check = format!("export {format} props -o out --check");
        for folder in ["props", "mod"] {
            sandbox.run(&format!("export {format} {folder} -o out")).exits(0);
        }
        sandbox.run(&check).exits(0);
        std::fs::remove_file(sandbox.path("props/hammer.prop")).unwrap();
        sandbox.run("mv props/staff.prop props/old/").exits(0);
        sandbox.run(&format!("export {format} props -o out")).exits(0);
        let stderr = sandbox.run(&check).exits(1).stderr;
        let gone =
            |name| format!("error: out/{name}.{extension}: what it was exported from is gone; delete it\n");
        assert_eq!(stderr, gone("hammer") + &gone("staff"));
    }
}

#[test]
fn a_page_is_small_and_an_svg_is_well_formed_and_has_no_script() {
    let sandbox = samples();
    let size = |option| {
        sandbox.run(&format!("simulate {SKIT} --record a.html {option}")).exits(0);
        sandbox.bytes("a.html").len()
    };
    let picture = size("--mute");
    let sound = size("") - picture;
    assert!(picture < 300_000 && sound < 400_000, "{picture} and {sound}");

    sandbox.replace("scenes/greeting.scene", "Is that Sam?", r#"<script>\"]]>&\u0001"#);
    sandbox
        .run("simulate scenes/greeting.scene --record a.svg --overlay --timestamp --from 1 --pause-at 4")
        .exits(0);
    let svg = sandbox.text("a.svg");
    let tree = usvg::roxmltree::Document::parse(&svg).unwrap();
    assert!(tree.descendants().all(|node| !node.has_tag_name("script")));
    assert!(
        tree.descendants()
            .any(|node| node.attribute("aria-label").is_some_and(|text| text.starts_with("<script>")))
    );
    assert!(tree.descendants().filter_map(|node| node.attribute("dur")).all(|duration| duration == "4s"));
}

#[test]
fn a_snapshot_report_plays_a_changed_scene_beside_what_it_was() {
    let sandbox = samples();
    sandbox.run("snapshot scenes/greeting.scene --update").exits(0);
    sandbox.run("mv scenes/greeting.scene scenes/hello.scene").exits(0);
    sandbox.replace("scenes/hello.scene", "Is that Sam?", "Who goes there?");
    sandbox.run("snapshot scenes/hello.scene").exits(1);
    let page = sandbox.text("snapshots-report/scenes/hello.scene.play.html");
    let [before, after] =
        [1, 2].map(|side| page.split("<figure ").nth(side).unwrap().split("</figure>").next().unwrap());
    assert!(
        before.contains("Is that Sam?")
            && after.contains("Who goes there?")
            && !after.contains("Is that Sam?")
    );
    assert_eq!(sandbox.text("snapshots-report/index.html").matches("<iframe").count(), 1);

    sandbox.write("snapshots/scenes/hello.scene.take.txt", "");
    sandbox.run("snapshot scenes/hello.scene").exits(1);
    assert!(!sandbox.text("snapshots-report/index.html").contains("<iframe"));
}

#[test]
fn a_report_plays_from_the_first_line_that_is_said_otherwise() {
    let sandbox = Sandbox::new();
    for (name, text) in [("a.scene", "Hello"), ("b.scene", "Bye")] {
        let queue = json!([{"type": "wait", "duration": 2}, {"type": "speak", "text": text, "duration": 1}]);
        let objects =
            json!([{"id": "a", "type": "stickman", "position": {"x": 0, "y": 0}, "action_queue": queue}]);
        sandbox.write(name, json!({"version": "1.0", "objects": objects}).to_string());
    }
    sandbox.run("diff --files a.scene b.scene --report out");
    let pages = sandbox.everything().into_values().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let start = pages
        .filter_map(|page| page.split("data-start=\"").nth(1)?.split('"').next()?.parse::<u32>().ok())
        .next();
    assert!(start.is_some_and(|tick| (119..=122).contains(&tick)), "{start:?}");
}
