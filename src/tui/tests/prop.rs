//! The prop editor's canvas, inspector and saving.

use crossterm::event::KeyEventKind;
use serde_json::json;

use super::*;

fn grip(session: &mut Session) -> [f64; 3] {
    let prop = session.saved(SWORD);
    ["x", "y", "rotation_deg"].map(|key| prop["anchors"]["primary_grip"][key].as_f64().unwrap())
}

#[test]
fn each_mode_and_dialog_is_pinned() {
    let mut session = Session::open(SWORD);
    session
        .snapshot("attach")
        .keys("?")
        .snapshot("help")
        .keys("esc p")
        .snapshot("presets")
        .keys("t")
        .snapshot("replace_anchors");
    session
        .keys("esc enter")
        .typing("1,5")
        .keys("enter")
        .snapshot("typed_entry")
        .keys("esc r")
        .snapshot("rename");
    session
        .keys("esc backtab right")
        .snapshot("origin_locked")
        .keys("1")
        .snapshot("arrange")
        .keys("a")
        .snapshot("add_shape");
    session.keys("esc 2").snapshot("reshape").keys("up q").snapshot("save_first");
    Session::open("props/a_faulty.prop").keys("!").snapshot("findings");
}

#[test]
fn keys_nudge_turn_and_type() {
    let mut session = Session::open(SWORD);
    session.keys(". . right right right ] ] {");
    assert_eq!(grip(&mut session), [0.3, 45.0, 29.9]);
    session.keys("j enter").typing("-8.25").keys("enter s left");
    assert_eq!(grip(&mut session), [0.0, -8.25, 29.9]);

    let Event::Key(press) = key("right") else { unreachable!() };
    session.send(Event::Key(KeyEvent { kind: KeyEventKind::Release, ..press }));
    assert_eq!(grip(&mut session)[0], 0.0);
}

#[test]
fn a_dragged_anchor_stays_under_the_mouse_at_any_zoom_and_is_one_step() {
    for zoom in ["", "- -", "+ + +"] {
        let mut session = Session::open(SWORD);
        let original = session.file(SWORD);
        session.keys("v i").keys(zoom);
        let at = |session: &Session| {
            session
                .screen()
                .lines()
                .zip(0u16..)
                .find_map(|(line, row)| Some((line.chars().take(54).position(|c| c == '◉')? as u16, row)))
                .unwrap()
        };
        let from = at(&session);
        assert_eq!(at(session.drag(from, (from.0 + 9, from.1 - 3))), (from.0 + 9, from.1 - 3));
        session.keys("u ctrl-s");
        assert_eq!(session.file(SWORD), original);
    }
}

#[test]
fn the_rotation_handle_snaps_with_the_shared_setting() {
    let mut session = Session::open(SWORD);
    let handle = session.keys("v").click_on("snap").find("●");
    session.drag(handle, (handle.0, handle.1 - 2));
    assert_eq!(grip(&mut session), [0.0, 45.0, -30.0]);
    Session::within(session.folder, "scenes/bonk.scene").shows("■ snap");
}

#[test]
fn the_preview_obeys_allowed_hands_and_never_dirties_the_document() {
    let mut session = Session::open(SWORD);
    let at_rest = session.screen();
    let target = session.find("+");
    session.keys("space").shows("■ Animate");
    assert!(session.pass(0.7));
    let moved = session.find("+");
    assert_ne!(moved, target);
    session.drag(moved, (moved.0 + 2, moved.1 + 1)).shows("□ Animate");
    assert!(!session.pass(2.0), "it sleeps when nothing moves");
    session.keys("R + shift-up 0 f f f F F b b w < > v v");
    assert_eq!(session.screen(), at_rest);

    session.keys("k k k l").shows("L hand forward").keys("b").shows("is left_only");
}

#[test]
fn shapes_move_by_mouse_only_in_arrange() {
    let mut session = Session::open("props/shield.prop");
    let before = session.saved("props/shield.prop");
    session.keys("v").drag((20, 6), (24, 6)).keys("2").drag((21, 7), (24, 6));
    assert_eq!(session.saved("props/shield.prop"), before);
    session.keys("1").drag((20, 6), (24, 6));
    assert_ne!(session.saved("props/shield.prop")["shapes"], before["shapes"]);
}

#[test]
fn saving_asks_before_overwriting_and_a_failure_keeps_the_work() {
    let mut session = Session::open(SWORD);
    fs::write(session.path(SWORD), "theirs").unwrap();
    session.keys("right ctrl-s").snapshot("changed_on_disk").keys("enter");
    assert_eq!(session.file(SWORD), "theirs");

    session
        .keys("S")
        .typing("sword.prop/inside")
        .keys("enter")
        .shows("Not saved")
        .keys("esc")
        .shows("sword.prop ●");
    let staff = session.path("props/staff").display().to_string();
    session
        .keys("S ctrl-u")
        .typing(&staff)
        .keys("enter")
        .snapshot("replace_file")
        .keys("r")
        .shows("staff.prop")
        .lacks("staff.prop ●");
    assert!(session.file("props/staff.prop").contains("Sword"));
    session
        .keys("left ctrl-o")
        .typing("hammer")
        .keys("enter")
        .shows("Save first?")
        .keys("d")
        .shows("Hammer")
        .keys("q");
    assert!(session.app.is_over());
}

/// The x of each shape's first point or centre, and then that of the grip.
fn xs(session: &mut Session) -> Vec<f64> {
    let prop = session.saved(SWORD);
    let first = |shape: &Value| shape["points"][0]["x"].as_f64().or(shape["center"]["x"].as_f64());
    let shapes = prop["shapes"].as_array().unwrap().iter().map(|shape| first(shape).unwrap_or(0.0));
    shapes.chain(prop["anchors"]["primary_grip"]["x"].as_f64()).collect()
}

#[test]
fn ticked_shapes_move_together_and_the_whole_prop_takes_its_anchors() {
    let mut session = Session::open(SWORD);
    let before = xs(&mut session);
    let moves = |session: &mut Session| -> Vec<f64> {
        xs(session).iter().zip(&before).map(|(now, before)| (now - before).round()).collect()
    };
    session.keys("1 space tab space right right").shows("2 of");
    let moved = moves(&mut session);
    assert_eq!(moved.iter().filter(|by| **by == 2.0).count(), 2);
    assert_eq!((moved.iter().sum::<f64>(), moved.last()), (4.0, Some(&0.0)));

    session.keys("u u A").shows("The whole prop").keys("left");
    assert_eq!(moves(&mut session), vec![-1.0; before.len()]);
    session.keys("u m m");
    assert_eq!(xs(&mut session), before);
}

#[test]
fn a_box_selects_the_shapes_inside_it() {
    let mut session = Session::open(SWORD);
    session.keys("1 - -").drag((2, 2), (50, 19)).shows("The whole prop");
    session.drag((2, 2), (5, 5)).lacks("The whole prop").lacks("ticked");
}

#[test]
fn the_selected_vertex_is_not_carried_over_to_a_shape_with_fewer_points() {
    let folder = tempfile::tempdir().unwrap();
    let polygon = |points: &[[i32; 2]]| {
        let points: Vec<_> = points.iter().map(|[x, y]| json!({"x": x, "y": y})).collect();
        json!({"shape_type": "polygon", "points": points, "fill_color": "#ff0000"})
    };
    let square = polygon(&[[0, 0], [50, 0], [50, 50], [0, 50]]);
    let triangle = polygon(&[[100, 0], [150, 0], [150, 50]]);
    let prop = json!({"version": "1.0", "prop_name": "Two", "shapes": [square, triangle]});
    fs::write(folder.path().join("a.prop"), prop.to_string()).unwrap();

    let mut session = Session::within(folder, "a.prop");
    session.keys("1 tab space tab 2 backtab").shows("Vertex 4 of 4");
    // The ticked triangle becomes the current shape, although it can't be brought forward.
    session.keys("1 K").shows("already in front").keys("2").shows("Vertex 1 of 3");
    session.keys("a").shows("Vertex 2 of 4");
}
