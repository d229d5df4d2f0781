//! Naming, copying, dropping and finding the objects of a scene.

use serde_json::json;

use super::*;

#[test]
fn a_renamed_object_takes_every_reference_with_it_in_one_step() {
    let mut session = Session::open(GREETING);
    let before = session.file(GREETING);
    session.select("sprt").keys("r").typing("sam").keys("enter").shows("another object is called");
    session.keys("ctrl-u").typing("Zoë").lacks("another object").keys("enter ctrl-s");
    assert_eq!(session.file(GREETING), before.replace("\"sprout\"", "\"Zoë\""));
    assert_eq!(
        session.keys("u").shows("object Zoë was renamed sprout").keys("ctrl-s").file(GREETING),
        before
    );
}

#[test]
fn saving_a_renamed_object_mends_its_edit_list_and_so_does_saving_the_undo() {
    const EDITS: &str = "scenes/greeting.edits.json";
    let list = |actor: &str| format!(r#"[{{"at": 1, "op": "clear", "actor": "{actor}"}}]"#);
    let mut session = Session::open(GREETING);
    fs::write(session.path(EDITS), list("sam")).unwrap();
    session.select("sam").keys("r").typing("ann").keys("enter");
    assert_eq!(session.file(EDITS), list("sam"));
    assert_eq!(session.keys("ctrl-s").file(EDITS), list("ann"));
    assert_eq!(session.keys("u ctrl-s").file(EDITS), list("sam"));
}

#[test]
fn a_copy_stands_beside_its_original_with_the_same_queue() {
    let mut session = Session::open(GREETING);
    session.select("sam").keys("D");
    let [sam, copy] = ["sam", "sam_1"].map(|id| session.saved_object(GREETING, id));
    assert_eq!(copy["action_queue"], sam["action_queue"]);
    assert_eq!(copy["position"]["y"].as_f64(), sam["position"]["y"].as_f64());
    assert!(copy["position"]["x"].as_f64() > sam["position"]["x"].as_f64());
}

#[test]
fn figures_drop_onto_the_ground_unless_they_are_left_in_mid_air() {
    let mut session = Session::open(GREETING);
    session.keys("5 enter").click((40, 3)).keys("f").click((50, 3));
    let heights = ["stickman_1", "stickman_2"]
        .map(|id| session.saved_object(GREETING, id)["position"]["y"].as_f64().unwrap());
    assert_eq!(heights[0], 650.0);
    assert!(heights[1] < 500.0, "{heights:?}");
}

#[test]
fn a_buried_figure_is_flagged_and_one_key_lifts_it_out() {
    let mut session = Session::open(GREETING);
    session
        .select("sam")
        .keys("down down down down")
        .shows("sam is buried in terrain")
        .keys("f")
        .lacks("buried");
    assert_eq!(session.saved_object(GREETING, "sam")["position"]["y"].as_f64(), Some(650.0));
}

#[test]
fn delete_and_undo_name_the_rules_that_went_with_a_figure() {
    let mut session = Session::open(GREETING);
    session.resize(200, 50).select("sprout").keys("x").shows("was removed").shows("faint");
    session.keys("u").shows("After undo").shows("sprout").shows("faint");
}

#[test]
fn the_selector_filters_loosely_and_shows_materials_and_bad_files() {
    let mut session = Session::open(GREETING);
    fs::write(session.path("props/zz_torn.prop"), "{").unwrap();
    session.keys("4 h m r").shows("Hammer").shows("metal").lacks("Crate");
    session.keys("ctrl-u").typing("torn").shows("zz_torn").keys("enter").shows("Choose a prop");
}

#[test]
fn a_prop_whose_file_has_gone_is_not_placed() {
    let mut session = Session::open(GREETING);
    session.keys("4 h m r enter");
    fs::remove_file(session.path("props/hammer.prop")).unwrap();
    assert_eq!(session.keys("enter").saved(GREETING)["objects"].as_array().unwrap().len(), 5);
}

#[test]
fn a_cancelled_card_drag_places_nothing_and_restores_the_armed_tool() {
    let right_button = MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Right),
        column: 9,
        row: 5,
        modifiers: KeyModifiers::NONE,
    };
    for cancel in [key("esc"), Event::FocusLost, Event::Mouse(right_button)] {
        let mut session = Session::open("new.scene");
        let card = session.keys("6").find("Prop");
        session.mouse(MouseEventKind::Down(LEFT), card).mouse(MouseEventKind::Drag(LEFT), (20, 5));
        session.send(cancel).mouse(MouseEventKind::Up(LEFT), (20, 5)).keys("enter");
        let objects = session.saved("new.scene")["objects"].clone();
        assert_eq!((objects.as_array().unwrap().len(), &objects[0]["type"]), (1, &json!("area")));
    }
}

#[test]
fn a_card_has_a_category_and_a_tooltip() {
    let mut session = Session::open("new.scene");
    let card = session.shows("Terrain").shows("Cast").lacks("A slope").find("Ramp");
    session.mouse(MouseEventKind::Moved, card).shows("A slope").keys("g").lacks("A slope");
}

#[test]
fn a_click_on_the_open_line_of_a_prop_selects_it() {
    let mut session = Session::open("new.scene");
    let corners = |size: i32| {
        [(-size, -size), (size, -size), (size, size), (-size, size)].map(|(x, y)| json!({"x": x, "y": y}))
    };
    let line = [json!({"x": 0, "y": 0}), json!({"x": 300, "y": 0})];
    let shapes = json!([
        {"shape_type": "polygon", "points": corners(20), "closed": true, "color": "#ffffff"},
        {"shape_type": "line", "points": line, "closed": false, "color": "#ffffff"},
    ]);
    fs::write(
        session.path("rod.prop"),
        json!({"version": "1.0", "prop_name": "Rod", "shapes": shapes}).to_string(),
    )
    .unwrap();
    let objects =
        json!([{"id": "rod", "type": "prop", "asset_id": "rod.prop", "position": {"x": 0, "y": 0}}]);
    fs::write(session.path("rod.scene"), json!({"version": "1.0", "objects": objects}).to_string()).unwrap();
    session = Session::within(session.folder, "rod.scene");
    session.shows("Inspector").click((48, 12)).lacks("Inspector");
}
