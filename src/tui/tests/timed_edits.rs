//! Edits made at different times of one run.

use serde_json::json;

use super::*;

#[test]
fn a_line_added_later_is_saved_with_its_time_and_outlives_an_earlier_edit() {
    let mut session = Session::open(GREETING);
    session.keys("d tab").go_to("1").keys("a s").typing("Later").keys("enter ctrl-s");
    session.go_to("0").shows("◆ 00:01.00 add speak").keys("a t").typing("0.25").keys("enter");
    let queue = &session.saved(GREETING)["objects"][4]["action_queue"];
    assert_eq!(
        *queue,
        json!([{"type": "wait", "duration": 0.25}, {"type": "speak", "text": "Later", "duration": 2.0, "at": 1.0}])
    );
}

#[test]
fn a_later_edit_that_cannot_be_kept_is_named_and_the_user_is_asked() {
    let mut session = Session::open(GREETING);
    session.keys("d").go_to("1").keys("down down enter").typing("7").keys("enter ctrl-s");
    let before = session.file(GREETING);
    session.go_to("0").keys("x").shows("Drop later edits?").shows("00:01.00 sam: change action 2");
    assert_eq!(session.keys("esc ctrl-s").file(GREETING), before);
    session.keys("x d").lacks("◆").keys("u ctrl-s");
    assert_eq!(session.file(GREETING), before);
}

#[test]
fn deleting_the_second_of_two_rules_with_one_id_keeps_the_first() {
    let session = Session::open("scenes");
    let rule = |trigger: &str| json!({"id": "twin", "trigger": {"type": trigger}, "actions": []});
    let scene = json!({"version": "1.0", "objects": [], "rules": [rule("arrived"), rule("collided")]});
    fs::write(session.path("twins.scene"), scene.to_string()).unwrap();
    let mut session = Session::within(session.folder, "twins.scene");
    assert_eq!(session.keys("d r down x").saved("twins.scene")["rules"], json!([rule("arrived")]));
}

#[test]
fn a_failed_action_shows_its_reason() {
    let mut session = Session::open(GREETING);
    session.keys("d tab a d").go_to("1").shows("! 0 drop").shows("failed: nothing held");
}
