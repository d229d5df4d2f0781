//! Unsaved work can always be had back.

use super::*;

impl Session {
    fn autosaves(&self) -> usize {
        fs::read_dir(self.path(".state/autosave")).map_or(0, Iterator::count)
    }

    fn grip(&mut self, file: &str) -> [f64; 2] {
        let saved = self.saved(file);
        ["x", "y"].map(|key| saved["anchors"]["primary_grip"][key].as_f64().unwrap())
    }

    /// Waits for the autosave, and ends as a crash would.
    fn crash(mut self) -> Rc<TempDir> {
        self.pass(1.1);
        self.folder
    }

    fn rewrite(&self, file: &str, old: &str, new: &str) {
        assert!(self.file(file).contains(old));
        fs::write(self.path(file), self.file(file).replacen(old, new, 1)).unwrap();
    }

    fn save_as(&mut self, file: &str) -> &mut Self {
        let path = self.path(file).display().to_string();
        self.keys("S ctrl-u").typing(&path).keys("enter")
    }

    /// Leaves a rule that has a trigger and an action, and is not in the scene yet.
    fn draft_rule(&mut self) -> &mut Self {
        self.keys("d r a enter a enter a r")
    }
}

fn nudged(keys: &str) -> Session {
    let mut session = Session::open(SWORD);
    session.keys(keys);
    session
}

#[test]
fn steady_editing_is_autosaved_and_offered_back() {
    let mut session = Session::open(SWORD);
    session.keys("right").pass(0.6);
    assert_eq!(session.autosaves(), 0);
    session.keys("right").pass(0.6);
    assert_eq!(session.autosaves(), 1);

    let mut session = Session::within(session.crash(), SWORD);
    session.snapshot("recovery").keys("r").shows("sword.prop ●");
    assert_eq!((session.grip(SWORD), session.autosaves()), ([2.0, 45.0], 0));
}

#[test]
fn a_renamed_anchor_is_mended_in_scenes_on_saving_even_after_a_crash() {
    let scene = |grip: &str| {
        let position = r#""position": {"x": 0, "y": 0}"#;
        format!(
            r#"{{"version": "1.0", "objects": [{{"id": "s", "type": "prop", "asset_id": "../{SWORD}", {position}}},
            {{"id": "a", "type": "stickman", {position}, "holding": {{"prop_id": "s", "grip": "{grip}"}}}}]}}"#
        )
    };
    let mut session = Session::open(SWORD);
    fs::write(session.path("scenes/held.scene"), scene("primary_grip")).unwrap();
    session.keys("r ctrl-u").typing("hilt").keys("enter");
    let mut session = Session::within(session.crash(), SWORD);
    assert_eq!(session.keys("r").file("scenes/held.scene"), scene("primary_grip"));
    assert_eq!(session.keys("ctrl-s").file("scenes/held.scene"), scene("hilt"));
}

#[test]
fn two_editors_of_one_file_keep_separate_autosaves() {
    let mut first = nudged("right");
    first.pass(1.1);
    let mut second = Session::within(first.folder.clone(), SWORD);
    second.lacks("Recover").keys("down").pass(1.1);
    assert_eq!(first.autosaves(), 2);
    second.keys("q d");
    assert_eq!(Session::within(first.crash(), SWORD).keys("r").grip(SWORD), [1.0, 45.0]);
}

#[test]
fn an_offer_that_is_escaped_is_made_again() {
    let mut session = Session::within(nudged("right").crash(), SWORD);
    session.keys("esc down").pass(1.1);
    session.keys("q d");
    assert_eq!(Session::within(session.crash(), SWORD).keys("r").grip(SWORD), [1.0, 45.0]);
}

#[test]
fn recovery_keeps_what_changed_on_disk_meanwhile() {
    let session = nudged("right");
    session.rewrite(SWORD, "\"Sword\"", "\"Sabre\"");
    let mut session = Session::within(session.crash(), SWORD);
    session.keys("r").shows("together with");
    assert_eq!(session.grip(SWORD), [1.0, 45.0]);
    assert!(session.file(SWORD).contains("Sabre"));
}

#[test]
fn recovered_work_that_conflicts_with_the_file_is_not_saved_unasked() {
    let session = nudged("down");
    session.rewrite(SWORD, "\"y\": 45.0", "\"y\": 50.0");
    let mut session = Session::within(session.crash(), SWORD);
    assert_eq!(session.keys("r").grip(SWORD), [0.0, 50.0]);
    session.shows("Overwrite the file?").keys("o");
    assert_eq!(session.grip(SWORD), [0.0, 46.0]);
}

#[test]
fn the_work_on_a_renamed_file_is_offered_and_listed() {
    let folder = nudged("right").crash();
    fs::rename(folder.path().join(SWORD), folder.path().join("props/blade.prop")).unwrap();
    Session::within(folder.clone(), "props").shows("unsaved: sword.prop");
    assert_eq!(Session::within(folder, "props/blade.prop").keys("r").grip("props/blade.prop"), [1.0, 45.0]);
}

#[test]
fn an_autosave_of_the_first_release_is_recovered_from_the_browser() {
    let name = "autosave/8197fa48ea4a3728-sword.prop";
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join(".state/autosave")).unwrap();
    fs::copy(format!("tests/frozen/0.1/{name}"), folder.path().join(".state").join(name)).unwrap();
    let mut session = Session::within(folder, "");
    session.shows("unsaved: sword.prop").keys("enter r");
    assert_eq!((session.grip("sword.prop"), session.autosaves()), ([0.0, 46.0], 0));
}

#[test]
fn an_autosave_of_the_second_release_is_offered_for_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let frozen = PathBuf::from("tests/frozen/0.2");
    let name = "2ba655c0e92f324d-sword.prop";
    for part in [format!("autosave/{name}"), format!("sessions/{name}/base"), format!("sessions/{name}/path")]
    {
        let copy = folder.path().join(".state").join(&part);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(frozen.join("state").join(part), copy).unwrap();
    }
    fs::copy(frozen.join("project/props/sword.prop"), folder.path().join("sword.prop")).unwrap();
    let mut session = Session::within(folder, "sword.prop");
    assert_eq!((session.keys("r").grip("sword.prop"), session.autosaves()), ([0.0, 46.0], 0));
}

#[test]
fn discarded_work_keeps_its_autosave_if_the_next_file_fails_to_open() {
    let mut session = nudged("right");
    fs::write(session.path("props/broken.prop"), "{").unwrap();
    session.pass(1.1);
    session.keys("ctrl-o").typing("broken").keys("enter d").shows("sword.prop ●");
    assert_eq!(session.autosaves(), 1);
}

#[test]
fn save_as_takes_the_autosave_along_and_needs_a_name_that_opens() {
    let mut session = nudged("right");
    session.pass(1.1);
    session.save_as("copy.txt").shows("must end in .prop").keys("esc");
    session.save_as("copy.prop").pass(1.1);
    assert_eq!(session.autosaves(), 0);
}

#[test]
fn a_recovered_take_has_its_time_and_the_timing_of_its_edits() {
    let mut session = Session::open(GREETING);
    session.play_for(1.0).take_hash();
    let mut session = Session::within(session.crash(), "a.take");
    session.play_for(0.5).keys("x").play_for(1.0);
    let hash = session.take_hash_in("b.take");
    let mut session = Session::within(session.crash(), "a.take");
    assert_eq!(session.keys("r").shows("00:02.50").take_hash_in("c.take"), hash);
}

#[test]
fn save_as_leaves_a_paused_run_where_it_is_and_undo_goes_to_the_edit() {
    let mut session = Session::open(GREETING);
    session.keys("tab right").play_for(1.0).keys("x").play_for(1.0);
    let hash = session.take_hash();
    session.save_as("elsewhere/copy.scene").shows("Make the folder?").keys("m").shows("00:02.00");
    assert_eq!(session.take_hash(), hash);
    session.keys("u").shows("00:02.00").keys("u").shows("00:01.00").keys("u").shows("00:01.00");
}

#[test]
fn a_rule_that_is_being_drafted_is_not_lost() {
    let rules = |session: &Session| {
        session.file(GREETING).parse::<Value>().unwrap()["rules"].as_array().unwrap().len()
    };
    let mut session = Session::open(GREETING);
    let before = rules(&session);
    session.draft_rule().keys("u").shows("finish this first").keys("ctrl-s");
    assert_eq!(rules(&session), before + 1);

    let mut session = Session::open(GREETING);
    session.draft_rule().keys("q").shows("Keep the rule?").keys("k s");
    assert_eq!(rules(&session), before + 1);
}

#[test]
fn the_editor_follows_the_settings_of_each_file() {
    let session = Session::open("props");
    let faulty = session.file("props/a_faulty.prop");
    fs::write(session.path("props/stickstage.toml"), "ignore = [\"a_faulty.prop\"]").unwrap();
    let mut session = Session::within(session.crash(), "props");
    session.keys("a N enter");
    assert_eq!(session.file("props/a_faulty.prop"), faulty);

    session.rewrite(SWORD, "\"y\": 45.0", "\"y\": 4500.0");
    let findings = |session: &Session| {
        let workspace = Workspace::in_folder(session.path(".state"));
        crate::editor::prop::PropEditor::open(&session.path(SWORD), &workspace).unwrap().findings.len()
    };
    assert_eq!(findings(&session), 1);
    fs::write(session.path("props/stickstage.toml"), "[rules]\nanchor-off-art = \"allow\"").unwrap();
    assert_eq!(findings(&session), 0);
}
