//! The prop editor's preview, tools and menus.

use super::*;

impl Session {
    /// The picture of the holding preview.
    fn preview(&self) -> Vec<String> {
        self.screen().lines().skip(2).take(16).map(|line| line.chars().skip(31).take(23).collect()).collect()
    }

    /// How many cells of the preview differ from an earlier one.
    fn moved_since(&self, before: &[String]) -> usize {
        self.preview().concat().chars().zip(before.concat().chars()).filter(|(now, then)| now != then).count()
    }

    fn anchor_ids(&mut self, path: &str) -> Vec<String> {
        self.saved(path)["anchors"].as_object().unwrap().keys().cloned().collect()
    }
}

#[test]
fn the_arm_does_not_jump_when_animate_starts_or_stops() {
    let mut session = Session::open(SWORD);
    let carrying = session.preview();
    assert_eq!(session.keys("space").moved_since(&carrying), 0);
    session.pass(1.0);
    assert!(session.moved_since(&carrying) > 20);
    let sweeping = session.preview();
    assert!(!session.keys("space").pass(1.0));
    assert_eq!(session.moved_since(&sweeping), 0);
    assert_eq!(session.keys("R").moved_since(&carrying), 0);
}

#[test]
fn moving_the_grip_leaves_the_camera_still() {
    let mut session = Session::open(SWORD);
    let head = |session: &Session| session.preview()[3][..30].to_owned();
    let before = head(&session);
    assert_eq!(head(session.keys(". down down down")), before);
}

#[test]
fn a_grip_for_the_other_hand_does_not_keep_the_old_target() {
    let session = Session::open(SWORD);
    let mut prop: Value = session.file(SWORD).parse().unwrap();
    prop["anchors"]["tip"] = prop["anchors"]["primary_grip"].clone();
    prop["anchors"]["tip"]["allowed_hands"] = "left_only".into();
    fs::write(session.path(SWORD), prop.to_string()).unwrap();
    let mut session = Session::within(session.folder, SWORD);
    let carrying = session.preview();
    assert!(session.keys("w up up up w").moved_since(&carrying) > 0);
    let in_left_hand = session.keys("tab tab").shows("L hand").preview();
    assert_eq!(session.keys("R").moved_since(&in_left_hand), 0);
}

#[test]
fn the_mode_and_the_preview_go_on_to_the_next_file() {
    let mut session = Session::open(SWORD);
    session.keys("f F b 2 ctrl-o").typing("hammer").keys("enter").shows("Hammer").shows("Vertex 1");
    session.keys("3").shows("L hand").lacks("forward").shows("full");
}

#[test]
fn a_typed_id_is_tidied_and_origin_gets_a_number() {
    let mut session = Session::open(SWORD);
    session.keys("r").typing("  Main -- Grip! ").keys("enter tab r").typing("Origin").keys("enter");
    assert_eq!(session.anchor_ids(SWORD), ["origin", "main_grip", "origin_2", "tip"]);
}

#[test]
fn saving_gives_a_legacy_prop_its_origin() {
    let mut session = Session::open("props");
    fs::write(session.path("old.prop"), r#"{"version": "1.0", "prop_name": "Old", "shapes": []}"#).unwrap();
    session = Session::within(session.folder, "old.prop");
    assert_eq!(session.anchor_ids("old.prop"), ["origin"]);
}

#[test]
fn the_hand_shows_on_a_grip_alone() {
    let mut session = Session::open(SWORD);
    let with_hand = session.screen();
    assert_ne!(session.keys("H").screen(), with_hand);
    let on_edge = session.keys("tab").screen();
    assert_eq!(session.keys("H").screen(), on_edge);
}

#[test]
fn a_right_click_has_a_menu_for_what_it_is_on_and_a_right_drag_has_none() {
    let mut session = Session::open(SWORD);
    let row = session.find("tip            impact");
    session.right_click(row).shows("Rename the anchor").keys("x").shows("was removed").shows("tip");
    assert_eq!(session.anchor_ids(SWORD), ["origin", "primary_grip", "edge"]);

    let count = session.saved(SWORD)["shapes"].as_array().unwrap().len();
    session.keys("1").right_click((27, 8)).click_on("Duplicate");
    assert_eq!(session.saved(SWORD)["shapes"].as_array().unwrap().len(), count + 1);
    let right = MouseButton::Right;
    session.mouse(MouseEventKind::Down(right), (27, 8)).mouse(MouseEventKind::Drag(right), (30, 8));
    session.mouse(MouseEventKind::Up(right), (30, 8)).lacks("Duplicate");
}
