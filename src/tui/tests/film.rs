//! Shots, the view through the camera, stopping a recording, and the film menu.

use serde_json::json;

use super::*;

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

#[test]
fn the_film_menu_sets_the_backdrop_and_the_frame_and_leaves_the_other_keys_alone() {
    let mut session = Session::open(GREETING);
    session.keys("F b").typing("blue").keys("enter").shows("Sky takes a colour").keys("esc");
    session.keys("F b").typing("#87CEEB").keys("down down down right enter ctrl-s");
    let scene = session.saved(GREETING);
    assert_eq!(scene["sky"], json!({"top": "#87CEEB", "bottom": "#87CEEB"}));
    assert_eq!(scene["frame"], "9:16");
    assert!(scene.get("wall").is_none() && scene.get("duration").is_none());
    assert_eq!(session.keys("F c ctrl-s").saved(GREETING)["camera"], "auto");
    assert_eq!(session.keys("F c ctrl-s").saved(GREETING), scene);
    session.keys("d V").shows("[9:16]");
}

#[test]
fn the_film_menu_adds_edits_and_deletes_titles_fades_and_scenery() {
    let mut session = Session::open(GREETING);
    session.keys("d").go_to("2").keys("F t").typing("Later").keys("down right enter F f enter F s enter");
    let scene = session.keys("ctrl-s").saved(GREETING);
    assert_eq!(scene["titles"], json!([{"at": 2.0, "duration": 2, "text": "Later", "kind": "caption"}]));
    assert_eq!(scene["fades"], json!([{"at": 2.0, "duration": 1, "to": "black"}]));
    assert!(scene["scenery"][0]["asset_id"].is_string());
    assert_eq!(scene["scenery"][0]["position"]["y"], 650.0);

    let title = "F down down down down down enter";
    session.keys(title).shows("Later, at 2").keys("e").typing(" on").keys("enter ctrl-s");
    assert_eq!(session.saved(GREETING)["titles"][0]["text"], "Later on");
    assert_eq!(session.keys(title).keys("x ctrl-s").saved(GREETING)["titles"], json!([]));
    assert_eq!(session.keys("u u ctrl-s").saved(GREETING), scene);
}

#[test]
fn cancel_is_not_offered_under_the_key_that_replaces_a_shot() {
    let mut session = Session::open(GREETING);
    let scene = session.keys("d C").saved(GREETING);
    session.keys("+ C").shows("c   Cut to this view").shows("esc Cancel").keys("esc").lacks("Cancel");
    assert_eq!(session.saved(GREETING), scene);
}
