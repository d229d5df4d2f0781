//! Reviewing grips.

use serde_json::json;

use super::*;
use crate::base::geometry::wrap_degrees;

/// A browser on a hammer, a pistol that faces left and a plain rod, none of which has a grip.
fn library() -> Session {
    let folder = tempfile::tempdir().unwrap();
    let outlines: [(&str, &[[i32; 2]]); 3] = [
        ("hammer", &[[-28, -70], [28, -70], [28, -42], [5, -42], [5, 60], [-5, 60], [-5, -42], [-28, -42]]),
        ("pistol", &[[-60, -30], [40, -30], [40, -8], [35, -8], [40, 40], [16, 40], [10, -8], [-60, -8]]),
        ("rod", &[[-4, -80], [4, -80], [4, 80], [-4, 80]]),
    ];
    for (name, outline) in outlines {
        let points: Vec<_> = outline.iter().map(|[x, y]| json!({"x": x, "y": y})).collect();
        let shape = json!({"shape_type": "polygon", "points": points, "fill_color": "#c84"});
        let prop = json!({"version": "1.0", "prop_name": name, "shapes": [shape]});
        fs::write(folder.path().join(name).with_extension("prop"), format!("{prop:#}")).unwrap();
    }
    Session::within(folder, "")
}

fn grip(session: &Session, name: &str) -> Value {
    session.file(name).parse::<Value>().unwrap()["anchors"]["primary_grip"].take()
}

#[test]
fn props_come_least_certain_first_and_one_key_accepts_each() {
    let mut session = library();
    session.keys("g").shows("3 of 3 props left");
    assert!(session.find("rod ").1 <= 1 && session.find("hammer ").1 > 1);
    session.keys("enter");
    assert_eq!(
        [grip(&session, "rod.prop")["role"].take(), grip(&session, "hammer.prop")],
        [json!("grip"), json!(null)]
    );
    session.keys("enter enter").shows("Every grip is accepted");
}

#[test]
fn grips_that_exist_are_reviewed_too_and_accepting_one_as_it_is_writes_nothing() {
    let mut session = library();
    session.keys("g enter enter enter q");
    let far_off = session.file("hammer.prop").replace("\"rotation_deg\": -15.0", "\"rotation_deg\": 100.0");
    fs::write(session.path("hammer.prop"), &far_off).unwrap();
    session.keys("g").shows("3 of 3 props left").shows("its own");
    assert!(session.find("hammer ").1 <= 1);
    assert_eq!(session.keys("enter").shows("2 of 3 props left").file("hammer.prop"), far_off);
    session.keys("u n enter");
    assert_eq!(grip(&session, "hammer.prop")["rotation_deg"], -15.0);
}

#[test]
fn keys_change_the_size() {
    let mut session = library();
    session.keys("g").click_on("hammer ").shows("hammer, 75 cm");
    session
        .keys("+")
        .shows("hammer, 86 cm")
        .keys("- -")
        .shows("hammer, 65 cm")
        .keys("s")
        .shows("hammer, 35 cm");
    let top = |session: &Session| {
        session.file("hammer.prop").parse::<Value>().unwrap()["shapes"][0]["points"][0]["y"].as_f64()
    };
    assert_eq!(top(&session), Some(-70.0));
    assert_eq!(top(session.keys("enter")).map(f64::round), Some(-33.0));
}

#[test]
fn the_grip_that_is_shown_is_the_one_that_is_written_and_undo_takes_it_back() {
    let mut session = library();
    let before = session.file("rod.prop");
    let mut written = |keys: &str| {
        let found = grip(session.keys(keys), "rod.prop");
        assert_eq!(session.keys("u").file("rod.prop"), before);
        ["y", "rotation_deg"].map(|key| found[key].as_f64().unwrap())
    };
    let ([y, degrees], turned, next) = (written("g enter"), written("t enter"), written("n enter"));
    assert_eq!(turned, [y, wrap_degrees(degrees + 180.0)]);
    assert!((next[0] - y).abs() > 20.0, "{next:?}");
}

#[test]
fn art_that_faces_left_is_mirrored_with_one_key() {
    let mut session = library();
    session
        .keys("g")
        .click_on("pistol ")
        .shows("It faces left")
        .keys("m")
        .lacks("It faces left")
        .keys("enter");
    let found = grip(&session, "pistol.prop");
    assert!(found["x"].as_f64().unwrap() < -15.0 && found["rotation_deg"] == 0.0, "{found}");
}

#[test]
fn the_editor_is_one_key_away_and_a_change_on_disk_is_kept() {
    let mut session = library();
    session.keys("g e").shows("Arrange").keys("q").shows("3 of 3 props left");
    let changed = session.file("rod.prop").replace("#c84", "#123");
    fs::write(session.path("rod.prop"), &changed).unwrap();
    assert_eq!(session.keys("enter").shows("changed").file("rod.prop"), changed);
    assert!(session.keys("enter").file("rod.prop").contains("#123"));
    assert_eq!(grip(&session, "rod.prop")["role"], "grip");
}
