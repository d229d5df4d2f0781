//! Titles, fades, effects, rooms, subtitles, storyboards and joined scenes.

use serde_json::{Value, json};

use crate::support::{Picture, Sandbox, pretty};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];

/// Under a blue sky, a figure waits for a second and then speaks for one. The scene has these other members.
fn scene(members: Value) -> String {
    let mut scene = json!({"version": "1.0", "sky": "#0000c8", "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 20, "y": 1}},
        {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
         "action_queue": [{"type": "wait", "duration": 1}, {"type": "speak", "text": "Hello", "duration": 1}]},
    ]});
    members.as_object().unwrap().iter().for_each(|(key, value)| scene[key] = value.clone());
    pretty(&scene)
}

fn stage(members: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", scene(members));
    sandbox
}

fn still(sandbox: &Sandbox, seconds: f64) -> Picture {
    sandbox.run(&format!("simulate a.scene --pause-at {seconds} --png a.png --size 320")).exits(0);
    sandbox.image("a.png")
}

fn spoken() -> Value {
    json!({"type": "speech_finished", "source_id": "sam"})
}

fn ending() -> Value {
    json!({"fades": [{"when": spoken(), "duration": 1}], "titles": [{"when": spoken(), "delay": 1.5, "text": "THE END"}]})
}

#[test]
fn a_card_shows_over_a_fade_and_the_film_lasts_until_it_is_over() {
    let sandbox = stage(ending());
    assert_eq!([1.9, 2.5, 3.0].map(|seconds| (still(&sandbox, seconds).at(2, 2)[2] + 5) / 10), [20, 10, 0]);
    sandbox.run("simulate a.scene --record all --fps 2 --size 320").exits(0).complains("12 frames");
    let [left, top, right, bottom] = sandbox.image("all/frame_000011.png").content();
    assert!(right - left > 80 && (left + right).abs_diff(320) < 6 && (top + bottom).abs_diff(180) < 6);
}

#[test]
fn a_card_on_the_first_action_hides_the_first_frame_and_ends_with_its_wait() {
    let when = json!({"type": "action_started", "action_type": "wait"});
    let sandbox = stage(json!({"titles": [{"when": when, "duration": 1, "text": "MONDAY"}]}));
    assert_eq!([0.0, 1.0, 1.02].map(|seconds| still(&sandbox, seconds).at(2, 2)), [BLACK, BLACK, BLUE]);
}

#[test]
fn a_film_whose_first_fade_is_to_clear_opens_in_black() {
    let sandbox = stage(json!({"fades": [{"at": 0.5, "duration": 0.5, "to": "clear"}]}));
    assert_eq!([0.0, 1.0].map(|seconds| still(&sandbox, seconds).at(2, 2)), [BLACK, BLUE]);
}

#[test]
fn a_scene_sets_the_shape_and_the_length_of_its_film() {
    let sandbox = stage(json!({"frame": "9:16", "duration": 1}));
    sandbox.run("simulate a.scene --record all --fps 2 --size 90").exits(0).complains("3 frames");
    let frame = sandbox.image("all/frame_000000.png");
    assert_eq!((frame.width, frame.height), (90, 160));
    let long = stage(json!({"duration": 70}));
    long.run("simulate a.scene --record a.gif --fps 1 --size 16").exits(0).complains("71 frames");
}

#[test]
fn slow_motion_and_a_shake_change_the_film_and_no_event_or_hash() {
    let plain = stage(json!({}));
    let sandbox = stage(json!({"camera": [{"at": 1, "shake": 30, "speed": 0.25}]}));
    let played = |sandbox: &Sandbox| sandbox.run("simulate a.scene --format json").exits(0).json();
    assert_eq!(played(&sandbox), played(&plain));
    sandbox.run("simulate a.scene --record a.gif --fps 2 --size 32 --captions a.srt").complains("11 frames");
    assert_eq!(sandbox.text("a.srt"), "1\n00:00:01,067 --> 00:00:05,000\nHello\n\n");
    let is_shaken = |seconds| {
        still(&sandbox, seconds);
        still(&plain, seconds);
        sandbox.bytes("a.png") != plain.bytes("a.png")
    };
    assert_eq!([0.9, 1.02, 1.7].map(is_shaken), [false, true, false]);
}

#[test]
fn a_room_has_a_wall_and_a_floor_with_no_grass_or_edge() {
    let sandbox = stage(json!({"wall": "#446688", "camera": [{"position": {"x": 0, "y": 0}}]}));
    sandbox.edit("a.scene", |scene| scene["objects"][0]["color"] = json!("#804020"));
    let picture = still(&sandbox, 0.0);
    assert_eq!(picture.at(5, 5), [0x44, 0x66, 0x88, 255]);
    assert!((91..180).all(|y| picture.at(5, y) == [0x80, 0x40, 0x20, 255]));
}

#[test]
fn subtitles_keep_text_as_text() {
    let sandbox =
        stage(json!({"titles": [{"duration": 0.5, "text": "<b>a</b> & b\n\nc --> d", "kind": "caption"}]}));
    sandbox.run("simulate a.scene --captions a.vtt").exits(0);
    assert_eq!(
        sandbox.text("a.vtt"),
        "WEBVTT\n\n1\n00:00:00.000 --> 00:00:00.500\n&lt;b&gt;a&lt;/b&gt; &amp; b\nc --&gt; d\n\n\
         2\n00:00:01.017 --> 00:00:02.000\n<v sam>Hello\n\n"
    );
    for _ in 0..2 {
        sandbox.run("simulate a.scene --captions a.srt").exits(0);
    }
    let text = sandbox.text("a.srt");
    assert!(!text.contains("<b>") && text.matches("-->").count() == 2, "{text}");
    sandbox.run("simulate a.scene --captions a.txt").exits(2).complains(".srt or a .vtt");
}

#[test]
fn several_scenes_play_one_after_another() {
    let sandbox = stage(json!({}));
    sandbox.write("b.scene", scene(json!({"sky": "#c80000"})));
    let both = "simulate a.scene b.scene";
    let output =
        sandbox.run(&format!("{both} --record all --fps 1 --size 64 --captions a.srt --format json"));
    assert_eq!(output.exits(0).complains("5 frames").json()[1]["tick"], 120);
    let skies = [1, 2].map(|frame| sandbox.image(&format!("all/frame_00000{frame}.png")).at(0, 0));
    assert_eq!(skies, [BLUE, [200, 0, 0, 255]]);
    assert!(sandbox.text("a.srt").contains("2\n00:00:03,017 --> 00:00:04,000\nHello"));
    sandbox.run(&format!("{both} --record a.svg")).exits(0);
    assert!(sandbox.text("a.svg").contains("#0000c8;#c80000"));
    sandbox.run(both).exits(2).complains("--record");
    sandbox.run(&format!("{both} --record a.gif --pause-at 1")).exits(2).complains("--pause-at");
}

#[test]
fn a_storyboard_has_a_panel_for_each_shot_line_and_title() {
    let mut members = ending();
    members["camera"] = json!([{"framing": "wide"}, {"at": 1, "follow": "sam", "framing": "close"}]);
    let sandbox = stage(members);
    sandbox.run("simulate a.scene --storyboard a.png").exits(0).complains("4 panels");
    let sheet = sandbox.image("a.png");
    assert_eq!([sheet.at(20, 20), sheet.at(sheet.width - 20, sheet.height - 120)], [BLUE, BLACK]);
}

#[test]
fn faulty_titles_are_named_and_a_cue_that_never_comes_is_warned_of() {
    let titles = json!([
        {"at": 1, "when": spoken(), "text": "a"}, {"delay": 1, "text": "b"}, {"kind": "crad", "text": "c"}, {},
        {"when": {"type": "arrived", "source_id": "sm"}, "text": "d"},
    ]);
    let found = stage(json!({"titles": titles, "frame": "4:3", "wall": 3})).run("validate a.scene").exits(1);
    let found = found.says("both given").says("counts from an event").says("write \"card\"");
    found.says("\"text\" is missing").says("write \"sam\"").says("9:16").says("#8A6A4A");
    let sandbox = stage(json!({"fades": [{"when": {"type": "fell_out"}}]}));
    sandbox.run("simulate a.scene --png a.png --size 32").exits(0).complains("never happens");
}

#[test]
fn diff_snapshot_and_merge_know_titles() {
    let with = |titles: Value| scene(json!({"titles": titles}));
    let first = json!({"at": 0.1, "duration": 0.1, "text": "One"});
    let sandbox = stage(json!({"titles": [first]}));
    sandbox.run("snapshot a.scene --update").exits(0);
    sandbox.write("base.scene", with(json!([first]))).replace("a.scene", "One", "Two");
    sandbox.run("snapshot a.scene").exits(1).says("timeline.txt");
    sandbox.run("diff --files base.scene a.scene").says("title 0").says("Two");

    let on = |kind: &str| json!({"when": {"type": kind}, "text": kind});
    sandbox.write("ours.scene", with(json!([first, on("landed")])));
    sandbox.write("theirs.scene", with(json!([first, on("arrived")])));
    sandbox.run("merge base.scene ours.scene theirs.scene").exits(0);
    assert_eq!(sandbox.json("ours.scene")["titles"].as_array().unwrap().len(), 3);
}

#[test]
fn the_library_films_titles_and_slow_motion() {
    let mut members = ending();
    members["camera"] = json!([{"at": 0, "speed": 0.5}]);
    let (scene, _) = stickstage::Scene::parse(&scene(members), "a.scene").unwrap();
    let (width, height) = scene.frame_size(36);
    let mut film = stickstage::Film::of_scene(&scene, &stickstage::Theme::default(), width, height);
    assert_eq!((width, film.seconds().round(), film.seconds_at(60)), (64, 11.0, 2.0));
    assert_eq!([3.9, 6.0].map(|seconds| film.frame(seconds).rgba()[2]), [200, 0]);
    assert!(film.to_srt().contains("00:00:07,000 --> 00:00:10,967\nTHE END"));
}
