//! A figure's colour, mood, costume and voice in the inspector.

use serde_json::json;

use super::*;

/// With Sam selected, and the inspector's cursor some rows down.
fn at_row(session: &mut Session, row: usize) -> &mut Session {
    session.keys("/").typing("sam").keys("enter").keys(&"j ".repeat(row))
}

#[test]
fn a_figure_is_given_a_colour_a_mood_and_a_voice() {
    let mut session = Session::open(GREETING);
    at_row(&mut session, 7).keys("enter").typing("#FF8800").keys("enter j l l").shows("sad").keys("j j h");
    let sam = session.keys("ctrl-s").saved_object(GREETING, "sam");
    assert_eq!([&sam["color"], &sam["mood"], &sam["voice"]], ["#FF8800", "sad", "none"]);
}

#[test]
fn a_costume_is_stepped_through_or_typed() {
    let mut session = Session::open(GREETING);
    let wears = |session: &mut Session| session.keys("ctrl-s").saved_object(GREETING, "sam")["wears"].clone();
    assert_eq!(wears(at_row(&mut session, 9).keys("l l")), json!([{"asset_id": "kit://cap"}]));

    session.keys("enter").typing("hta").keys("enter").shows("\"hat\"").keys("esc");
    session.keys("enter").typing("mug").keys("enter").shows("mug on head").keys("esc");
    session.keys("enter").typing("cape #FF0000, ../props/frying_pan.prop on head").keys("enter");
    let typed = [
        json!({"asset_id": "kit://cape", "color": "#FF0000"}),
        json!({"asset_id": "../props/frying_pan.prop", "on": "head"}),
    ];
    assert_eq!(wears(&mut session), json!(typed));
    assert_eq!(wears(session.keys("l")), json!([typed[0], typed[1], {"asset_id": "kit://hat"}]));
    assert_eq!(wears(session.keys("enter").typing("none").keys("enter")), Value::Null);
}
