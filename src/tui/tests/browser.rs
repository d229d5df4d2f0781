//! The library browser.

use super::*;

#[test]
fn it_filters_and_shows_the_selected_asset() {
    let mut session = Session::open("");
    session.keys("/ h a m enter").shows("2 of 32 files").snapshot("browser_prop");
    session.keys("esc / g r e e t enter").snapshot("browser_scene");
    fs::write(session.path("greet.prop"), "{").unwrap();
    session.keys("r home").shows("can't be opened").keys("enter").shows("ends before");
}

#[test]
fn enter_on_a_finding_opens_the_editor_on_its_anchor() {
    let mut session = Session::open("props");
    session.keys("backtab backtab backtab backtab").snapshot("browser_findings");
    session.keys("enter").shows("custom \"tip_2\"").keys("q").shows("15 of 15 files");
}

#[test]
fn marked_files_are_normalized_or_given_a_preset_after_asking() {
    let mut session = Session::open("props");
    let before = session.file("props/briefcase.prop");
    session.keys("space space N").snapshot("browser_lossy").keys("n").shows("Changed 1 of 2 files");
    assert!(session.file("props/a_faulty.prop").contains("\"primary_grip\""));

    session.click_on("briefcase").keys("p m").shows("Replace anchors?").keys("enter");
    assert_eq!(session.file("props/briefcase.prop"), before);
    session.keys("p m r").shows("◆ impact");
}

#[test]
fn a_new_prop_is_written_when_it_is_saved() {
    let mut session = Session::open("props");
    session
        .keys("n")
        .typing("sword")
        .keys("enter")
        .shows("already exists")
        .keys("esc n")
        .typing("wand")
        .keys("enter a c");
    assert!(!session.path("props/wand.prop").exists());
    assert_eq!(session.saved("props/wand.prop")["shapes"][0]["shape_type"], "circle");
    session.keys("q").shows("wand.prop");
}

#[test]
fn it_filters_by_use_and_names_the_scenes_that_use_a_prop() {
    let mut session = Session::open("");
    session.keys("f u").shows("a_faulty.prop").lacks("hammer.prop").lacks("bonk.scene");
    session.keys("esc /").typing("material:metal role:impact hammer").keys("enter");
    session.shows("1 of 32 files").shows("Used by").shows("hammer_time.scene");
    session.keys("esc /").typing("role:grab").shows("role:grab:");
}

#[test]
fn moving_a_prop_mends_the_scenes_that_use_it() {
    let mut session = Session::open("");
    let before = session.file("scenes/hammer_time.scene");
    let target = session.path("props/mallet.prop").display().to_string();
    session.keys("/").typing("hammer.prop").keys("enter m ctrl-u").typing(&target).keys("enter");
    assert!(session.path("props/mallet.prop").exists() && !session.path("props/hammer.prop").exists());
    assert_eq!(session.file("scenes/hammer_time.scene"), before.replace("hammer.prop", "mallet.prop"));
}

#[test]
fn the_browser_and_the_editors_find_what_validate_finds() {
    let session = Session::open("");
    let at = |x: i32, y: i32| serde_json::json!({"x": x, "y": y});
    let scene = serde_json::json!({"version": "1.0", "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": at(0, 30)},
        {"id": "p", "type": "prop", "asset_id": "props/Sword.prop", "position": at(0, -900)},
        {"id": "a", "type": "stickman", "position": at(0, 0),
         "action_queue": [{"type": "go_to", "target": at(5000, 0)}, {"type": "speak", "text": "語"}]},
    ]});
    fs::write(session.path("odd.scene"), scene.to_string()).unwrap();
    fs::write(session.path("odd.prop"), session.file("props/sword.prop").replacen(": ", ":\u{a0}", 1))
        .unwrap();
    let found = |name: &str| crate::validate(&session.file(name), session.path(name));
    let rules = |name| Vec::from_iter(found(name).iter().map(|finding| finding.rule()));
    assert!(
        ["wrong-case-path", "no-route", "missing-glyph"].iter().all(|rule| rules("odd.scene").contains(rule))
    );
    assert_eq!(rules("odd.prop"), ["unreadable-in-godot"]);

    let count = found("odd.scene").len();
    let mut stage = Session::within(session.folder.clone(), "odd.scene");
    stage.pass(0.1);
    stage.shows(&format!("{count} findings")).keys("!").shows("has no route").shows("no font has");
    Session::within(session.folder.clone(), "").keys("/ o d d . s enter").shows(&format!("{count}✗"));

    fs::write(session.path("stickstage.toml"), "[[require]]\nmetadata = [\"licence\"]\n").unwrap();
    Session::within(session.folder.clone(), "odd.prop").shows("Findings (2)");
    Session::within(session.folder.clone(), "").keys("/ o d d . p enter").shows("Findings (2 ✗, 0 !)");
}
