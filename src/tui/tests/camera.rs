//! Shots, the view through the camera, and stopping a recording.

use serde_json::json;

use super::*;

const GREETING: &str = "scenes/greeting.scene";

#[test]
fn one_key_makes_the_view_a_shot_and_keeps_the_edits_of_the_run() {
    let mut session = Session::open(GREETING);
    session.keys("d tab").go_to("1").keys("a t enter L").shows("no camera yet");
    session.go_to("2").keys("+ + C").shows("cuts to this view at 00:02.00").go_to("0").shows("◆").shows("▼");
    let scene = session.keys("ctrl-s").saved(GREETING);
    assert_eq!(
        (&scene["camera"][0]["at"], &scene["objects"][4]["action_queue"][0]["at"]),
        (&json!(2.0), &json!(1.0))
    );

    assert_eq!(session.go_to("2").keys("C m ctrl-s").saved(GREETING)["camera"][0]["move"], 0.8);
    assert_eq!(session.keys("C x ctrl-s").saved(GREETING)["camera"], json!([]));
    assert_eq!(session.keys("u u ctrl-s").saved(GREETING), scene);
}

#[test]
fn a_shot_that_is_made_through_the_camera_is_the_shot_that_was_there() {
    let session = Session::open("scenes");
    let mut scene: serde_json::Value = session.file(GREETING).parse().unwrap();
    scene["camera"] = json!([{"position": {"x": 500, "y": 400}, "zoom": 0.5}]);
    fs::write(session.path(GREETING), scene.to_string()).unwrap();
    let mut session = Session::within(session.folder, GREETING);
    session.keys("d L").shows("through the camera").go_to("1").shows("00:01.00");
    let shot = &session.keys("C ctrl-s").saved(GREETING)["camera"][1];
    assert_eq!((&shot["position"], &shot["zoom"]), (&json!({"x": 500.0, "y": 400.0}), &json!(0.5)));
}

#[test]
fn a_recording_shows_its_progress_and_can_be_stopped() {
    let mut session = Session::open(GREETING);
    session
        .keys("d V")
        .typing("long")
        .keys("down down")
        .typing("600")
        .keys("enter")
        .shows("%. V stops it.")
        .keys("V");
    let message = session.app.env.jobs.pop().unwrap().thread.join().unwrap().unwrap();
    assert!(message.starts_with("Stopped") && !session.path("scenes/long.gif").exists(), "{message}");
}
