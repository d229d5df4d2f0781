//! Playing a skit beside its text.

use super::*;

const SCRIPT: &str = "cast:\n  Ann\n  Bob\n\nAnn: Good morning.\nBob waves.\nBob: Is it?\n";

fn skit() -> Session {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.skit"), SCRIPT).unwrap();
    let mut session = Session::within(folder, "a.skit");
    session.resize(110, 24);
    session
}

#[test]
fn it_plays_with_the_current_line_marked() {
    let mut session = skit();
    session.pass(0.5);
    session.shows("▶5 Ann: Good morning.").shows("ann: Good morning.").shows("PLAY");
    session.pass(2.0);
    session.shows("▶6 Bob waves.").lacks("ann: Good");
    session.pass(10.0);
    session.shows("PAUSED").keys("home down down").shows("▶7 Bob: Is it?");
    session.click_on("Bob waves").shows("▶6");
}

#[test]
fn a_save_is_read_again_at_the_same_beat() {
    let mut session = skit();
    session.keys("down down").shows("▶7 Bob: Is it?");
    let longer = SCRIPT.replace("Ann: Good", "Ann bows.\nAnn: Good");
    fs::write(session.path("a.skit"), longer.replace("waves", "wavs")).unwrap();
    session.pass(0.3);
    session.shows("✗7 Bob wavs.").shows("\"wavs\" is not a verb").keys("c").shows("mend its errors first");
    fs::write(session.path("a.skit"), longer).unwrap();
    session.pass(0.3);
    session.shows("▶8 Bob: Is it?").lacks("is not a verb");
}

#[test]
fn compiling_opens_the_scene_and_spares_one_that_was_edited() {
    let mut session = skit();
    session.keys("c").shows("Compile it, and edit the scene").keys("c").lacks("▶5").shows("a.scene");
    let edited = session.file("a.scene").replace("Good morning", "Good night");
    fs::write(session.path("a.scene"), &edited).unwrap();
    session.keys("ctrl-q c").shows("Open it as it is").keys("o");
    assert_eq!(session.file("a.scene"), edited);
}

#[test]
fn rules_that_are_off_for_a_skit_are_off_however_its_path_is_written() {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    let script = "things:\n  door\ncast:\n  Boss\nBoss sits on the door.\n";
    fs::write(folder.path().join("a.skit"), script).unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    Session::within(folder.clone(), "sub/../a.skit").shows("Findings");

    let settings = "[per-file-ignores]\n\"/a.skit\" = [\"failed-beat\"]\n";
    fs::write(folder.path().join("stickstage.toml"), settings).unwrap();
    Session::within(folder, "sub/../a.skit").lacks("Findings");
}
