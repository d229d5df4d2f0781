use super::*;

#[test]
fn it_filters_and_shows_the_selected_asset() {
    let mut session = Session::open("");
    session.keys("/ h a m enter").shows("2 of 22 files").snapshot("browser_prop");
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
