//! What a script is staged as.

use serde_json::{Value, json};

use super::{monday, played, with_skit};
use crate::support::{Sandbox, repository};

/// The ticks of the first and the last event of a line.
fn ticks_of(run: &Value, line: u64) -> [u64; 2] {
    let own = run["events"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|event| event["line"] == line && event["action_type"] != "wait_for");
    let ticks = Vec::from_iter(own.map(|event| event["tick"].as_u64().unwrap()));
    [ticks[0], ticks[ticks.len() - 1]]
}

fn objects_at(sandbox: &Sandbox, tick: u64) -> Value {
    played(sandbox, &format!("--pause-at {}", tick as f64 / 60.0))["objects"].take()
}

fn x(objects: &Value, id: &str) -> f64 {
    objects[id]["x"].as_f64().unwrap()
}

#[test]
fn the_samples_and_ten_more_pass_with_no_finding() {
    let sandbox = Sandbox::with(&["skits", "tests/skits"]);
    sandbox.run("test").exits(0).says("13 scenes: 13 passed");
    sandbox.run("validate --strict").exits(0);
    sandbox.run("fmt --check").exits(0);
}

#[test]
fn every_example_of_the_reference_passes_and_explain_prints_it() {
    let page = std::fs::read_to_string(repository().join("docs/reference/skit.md")).unwrap();
    let sandbox = Sandbox::new();
    let mut count = 0;
    for name in ["docs/reference/skit.md", "README.md"] {
        let text = std::fs::read_to_string(repository().join(name)).unwrap();
        for block in text.split("```skit\n").skip(1) {
            count += 1;
            sandbox.write(&format!("{count}.skit"), block.split("```").next().unwrap());
        }
    }
    assert!(count >= 4);
    sandbox.run("test").exits(0).says(&format!("{count} passed"));
    assert_eq!(sandbox.run("explain skit").exits(0).stdout, page);
}

#[test]
fn a_longer_line_retimes_all_that_follows() {
    let before = played(&with_skit(&monday()), "");
    let after = played(&with_skit(&monday().replace("kind of you.", "kind of you, and I mean it.")), "");
    assert_eq!(ticks_of(&after, 16), ticks_of(&before, 16));
    for line in [19, 29, 33] {
        assert_eq!(ticks_of(&after, line)[0], ticks_of(&before, line)[0] + 60, "line {line}");
    }
}

#[test]
fn the_compiled_scene_is_an_ordinary_one_that_plays_the_same() {
    let sandbox = with_skit(&monday());
    sandbox.run("compile a.skit -o out/a.scene").exits(0);
    sandbox.run("validate --strict out").exits(0);
    sandbox.run("test out --jitter 2").exits(0);
    let scene = sandbox.run("simulate out/a.scene --format json").json();
    assert_eq!(scene["hash"], played(&sandbox, "")["hash"]);
    let json = sandbox.json("out/a.scene");
    let steps =
        json["objects"].as_array().unwrap().iter().filter_map(|it| it["action_queue"].as_array()).flatten();
    assert!(steps.clone().count() > 30 && steps.clone().all(|step| step["at"].is_null()));
}

#[test]
fn speakers_come_to_face_each_other_at_a_talking_distance() {
    let sandbox = with_skit(
        "things:\n  desk\n  bed, far right of desk\ncast:\n  Ann, left of desk, faces left\n  Bob, right of bed, faces right\n\
         Ann (angry): Come here.\npause\n",
    );
    let start = objects_at(&sandbox, 0);
    assert!(x(&start, "ann") < x(&start, "desk") - 124.0 && x(&start, "bob") > x(&start, "bed") + 192.0);
    let end = played(&sandbox, "")["objects"].take();
    assert!((200.0..640.0).contains(&(x(&end, "bob") - x(&end, "ann"))), "{end}");
    assert_eq!([&end["ann"]["facing"], &end["bob"]["facing"]], [&json!("right"), &json!("left")]);
}

#[test]
fn one_who_stands_in_the_way_makes_room() {
    let sandbox = with_skit(
        "things:\n  door\ncast:\n  Ann, holds mug\n  Bob\n  Cat\nAnn gives the mug to Cat.\nAnn exits.\nCat goes to Bob.\n",
    );
    let run = played(&sandbox, "");
    let objects = objects_at(&sandbox, ticks_of(&run, 8)[0]);
    for [a, b] in [["ann", "bob"], ["ann", "cat"], ["bob", "cat"]] {
        assert!((x(&objects, a) - x(&objects, b)).abs() > 100.0, "{a} and {b}: {objects}");
    }
    assert_eq!(run["objects"]["ann"]["hidden"], true);
    assert!((x(&run["objects"], "ann") - x(&run["objects"], "door")).abs() < 1.0);
}

#[test]
fn nobody_is_seen_to_appear_or_to_vanish_at_the_edge_of_the_picture() {
    for frame in ["16:9", "9:16"] {
        let sandbox = with_skit(&format!(
            "frame: {frame}\nset: room\ncast:\n  Ann\n  Bob, #ff00ff, offstage\npause\nBob enters.\nBob exits.\npause\n"
        ));
        let run = played(&sandbox, "");
        let rules = run["events"].as_array().unwrap().iter().filter(|event| event["type"] == "rule_fired");
        let [shown, hidden] = Vec::from_iter(rules.map(|event| event["tick"].as_u64().unwrap()))[..] else {
            panic!("{run}")
        };
        for (tick, is_seen) in
            [(30, false), (shown + 2, false), (ticks_of(&run, 7)[1], true), (hidden, false)]
        {
            played(&sandbox, &format!("--pause-at {} --png a.png --size 320", tick as f64 / 60.0));
            let has_bob = sandbox
                .image("a.png")
                .rgba
                .chunks(4)
                .any(|pixel| pixel[0] > 200 && pixel[1] < 60 && pixel[2] > 200);
            assert_eq!(has_bob, is_seen, "{frame} at tick {tick}");
        }
    }
}

#[test]
fn a_skit_of_more_than_a_minute_is_played_to_its_end() {
    let sandbox = with_skit("cast:\n  Ann\npause 70 s\nAnn crouches.\n");
    sandbox.run("test a.skit").exits(0);
    assert_eq!(played(&sandbox, "")["objects"]["ann"]["stance"], "crouching");
    sandbox.run("test a.skit --limit 5").exits(0);
    sandbox.run("compile a.skit").exits(0);
    sandbox.run("test a.scene").exits(0);
}

#[test]
fn a_scene_can_be_the_set() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    sandbox.write("a.skit", "set: scenes/coffee_break.scene\ncast:\n  Cat, right of door\nBeanpole gives the mug to Cat.\nCat sits on the spare chair.\nexpect Cat is on spare chair\nexpect Sam is on chair\n");
    sandbox.run("test a.skit").exits(0);
    assert_eq!(played(&sandbox, "")["objects"]["cat"]["holding"]["prop_id"], "mug");
}

#[test]
fn a_skit_ends_with_its_last_beat_whatever_still_moves() {
    let sandbox =
        with_skit("cast:\n  Ann, holds football\n  Bob, far right of Ann\nAnn throws the football at Bob.\n");
    let run = sandbox.run("simulate a.skit --format json").exits(0).json();
    let last_action = run["events"].as_array().unwrap().iter().rfind(|it| it["type"] == "action_finished");
    assert_eq!(last_action.unwrap()["tick"], run["tick"]);
}

#[test]
fn a_shot_of_two_ends_when_they_part_too_far_for_the_frame() {
    for (frame, last) in [("9:16", json!("auto")), ("16:9", json!(["clerk", "boss"]))] {
        let sandbox = with_skit(&monday().replace("9:16", frame));
        sandbox.run("compile a.skit").exits(0);
        assert_eq!(sandbox.json("a.scene")["camera"].as_array().unwrap().last().unwrap()["follow"], last);
    }
}

#[test]
fn a_shooter_lowers_the_weapon_and_turns_to_talk() {
    let sandbox = with_skit(
        "things:\n  crate\ncast:\n  Ann, holds pistol, far left of crate\n  Bob, left of Ann\n\
         Ann shoots the crate.\nAnn: Your turn.\n",
    );
    assert_eq!(played(&sandbox, "")["objects"]["ann"]["facing"], "left");
}

#[test]
fn two_who_leave_together_leave_one_picture() {
    let sandbox = with_skit("cast:\n  Ann\n  Bob\nAnn exits by the right, while Bob exits by the right.\n");
    let objects = &played(&sandbox, "")["objects"];
    let [ann, bob] = ["ann", "bob"].map(|id| objects[id]["x"].as_f64().unwrap());
    assert!(ann > 300.0 && (ann - bob).abs() < 50.0, "{ann}, {bob}");
}

#[test]
fn a_storyboard_has_a_panel_for_each_beat_that_shows_something() {
    let sandbox =
        with_skit("cast:\n  Ann\n  Bob\nAnn: Hi.\npause\nAnn punches Bob.\nexpect Bob is up\ncard \"END\"\n");
    sandbox.run("simulate a.skit --storyboard a.png").exits(0).complains("Drew 3 panels");
}

#[test]
fn one_who_lies_gets_up_to_aim_behind() {
    let sandbox = with_skit(
        "things:\n  bed\ncast:\n  Ann, holds pistol, lies on bed\n  Bob, left of bed\nAnn aims at Bob.\n",
    );
    sandbox.run("test").exits(0);
    assert_eq!(played(&sandbox, "")["objects"]["ann"]["facing"], "left");
}
