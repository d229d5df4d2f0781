//! Directing with the lanes, and recording.

use super::*;

fn queue(session: &mut Session, id: &str) -> Vec<Value> {
    session.saved_object(GREETING, id)["action_queue"].as_array().unwrap().clone()
}

#[test]
fn a_click_on_a_bar_goes_to_the_start_of_its_action() {
    let mut session = Session::open(GREETING);
    session.resize(160, 50).keys("d tab").shows("] sprout").click_on("▏wait 2 s");
    session.shows("] sam").shows("00:04.50").shows("pending, 00:04.50 to 00:06.50");
}

#[test]
fn a_failure_shows_with_its_reason_before_it_is_played() {
    let mut session = Session::open(GREETING);
    session.keys("d tab a d").shows("00:00.00").shows("will fail").shows("failed: nothing held: drop");
    session.keys("a t enter").shows("✗ sprout drop failed: nothing held");
}

#[test]
fn a_finished_row_rewinds_and_is_edited_where_it_began() {
    let mut session = Session::open(GREETING);
    session.keys("d").go_to("8").keys("down").shows("w rewinds").keys("w").shows("00:03.00");
    session.keys("end").typing(" Again").keys("enter");
    let action = queue(&mut session, "sam").remove(1);
    assert_eq!(action.get("at"), None);
    let line = &action["text"];
    assert!(
        line.as_str().unwrap().starts_with("Hello, Sprout!") && line.as_str().unwrap().ends_with(" Again"),
        "{line}"
    );
}

#[test]
fn a_new_walk_starts_at_the_last_waypoint() {
    Session::open(GREETING).keys("d a w").shows("x 300  y 650").keys("esc down I w").shows("x 700  y 650");
}

#[test]
fn play_takes_a_small_screen_and_pauses_when_all_is_at_rest() {
    let mut session = Session::open(GREETING);
    session.keys("space").lacks("Lanes").keys("z").shows("Lanes").keys("z");
    assert!(!session.pass(60.0));
    session.shows("All is at rest").shows("Lanes").shows("00:13.");
    // Asked again, it lets time go by.
    session.play_for(10.0).shows("00:23.");
    session.resize(120, 36).keys("space").shows("Lanes").keys("z").lacks("Lanes");
}

#[test]
fn a_pending_row_is_dragged_and_a_finished_one_is_not() {
    let mut session = Session::open(GREETING);
    let mut expected = queue(&mut session, "sam");
    let (x, y) = session.keys("d").find("2 wait");
    session.drag((x, y), (x, y + 2));
    expected[2..5].rotate_left(1);
    assert_eq!(queue(&mut session, "sam"), expected);
    let (x, y) = session.go_to("4").find("1 speak");
    session.drag((x, y), (x, y + 2)).shows("already active");
}

#[test]
fn the_recorder_offers_the_whole_run_and_films_the_range_that_is_typed() {
    let mut session = Session::open(GREETING);
    session.keys("d V").shows("From").shows("00:13.").typing("clip").keys("down").typing("2");
    session.keys("down").typing("1").keys("enter").shows("later than From");
    session.keys("ctrl-u").typing("2.1").keys("enter");
    let message = session.app.env.jobs.pop().unwrap().thread.join().unwrap().unwrap();
    assert!(message.starts_with("Recorded 4 frames"), "{message}");
    assert!(fs::read(session.path("scenes/clip.gif")).unwrap().starts_with(b"GIF89a"));
}
