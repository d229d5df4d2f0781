//! Recordings: the camera, scenery, text, GIF colours and video.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Picture, Sandbox, files_under, finish, pretty, repository};

const SKIT: &str = "scenes/special_delivery.scene";

fn faults() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&repository().join("tests/fixtures/faults"), "");
    sandbox
}

/// A figure who walks from 0 to 400 on a floor, with these other members of the scene.
fn stage(members: Value) -> Sandbox {
    let mut scene = json!({"version": "1.0", "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 20, "y": 1}},
        {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0},
         "action_queue": [{"type": "walk_to", "target": {"x": 400, "y": 0}}]},
    ]});
    members.as_object().unwrap().iter().for_each(|(key, value)| scene[key] = value.clone());
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", pretty(&scene));
    sandbox
}

fn still(sandbox: &Sandbox, seconds: f64) -> Picture {
    sandbox
        .run(&format!("simulate a.scene --pause-at {seconds} --png a.png --size 640x360 --no-timestamp"))
        .exits(0);
    sandbox.image("a.png")
}

const CRATE_FRAME: [u8; 4] = [0xd1, 0x9a, 0x58, 0xff];

/// The first column of a row that has a colour.
fn first_column(picture: &Picture, row: usize, color: [u8; 4]) -> Option<usize> {
    (0..picture.width).find(|x| picture.at(*x, row) == color)
}

#[test]
fn the_camera_and_the_scenery_change_no_event_or_hash() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    let played = || sandbox.run(&format!("simulate {SKIT} --format json")).exits(0).json();
    let dressed = played();
    sandbox.edit(SKIT, |scene| {
        for key in ["camera", "sky", "scenery", "shadows", "impact_marks"] {
            scene.as_object_mut().unwrap().remove(key).unwrap();
        }
        scene["lively"] = json!(false);
    });
    assert_eq!(played(), dressed);
}

#[test]
fn scenery_passes_by_its_parallax_over_the_sky() {
    let shots = json!([{"position": {"x": 0, "y": -200}}, {"at": 1, "position": {"x": 200, "y": -200}}]);
    let piece = |y: i32, parallax: f64| json!({"asset_id": "crate", "position": {"x": -300, "y": y}, "parallax": parallax});
    let sky = json!({"top": "#000000", "bottom": "#0000ff"});
    let sandbox =
        stage(json!({"camera": shots, "sky": sky, "scenery": [piece(-400, 1.0), piece(-200, 0.5)]}));
    let [before, after] = [0.9, 1.0].map(|seconds| still(&sandbox, seconds));
    let moved = |row| {
        first_column(&before, row, CRATE_FRAME).unwrap() - first_column(&after, row, CRATE_FRAME).unwrap()
    };
    assert_eq!([moved(80), moved(180)], [100, 50]);
    assert_eq!([before.at(0, 0), before.at(0, 180)], [[0, 0, 0, 255], [0, 0, 128, 255]]);
}

#[test]
fn front_scenery_covers_a_figure_and_shadows_darken_the_ground_under_it() {
    let camera = json!([{"position": {"x": 0, "y": 0}}]);
    let plain = still(&stage(json!({"camera": camera})), 0.0);
    let shaded = still(&stage(json!({"camera": camera, "shadows": true})), 0.0);
    assert!(shaded.at(320, 181)[1] < plain.at(320, 181)[1] - 50 && shaded.at(400, 181) == plain.at(400, 181));
    let torso = |layer: &str| {
        let piece = json!({"asset_id": "crate", "position": {"x": 0, "y": -200}, "layer": layer});
        still(&stage(json!({"camera": camera, "scenery": [piece]})), 0.0).at(320, 80)
    };
    assert_eq!([torso("behind"), torso("front")], [plain.at(320, 80), CRATE_FRAME]);
}

#[test]
fn faulty_shots_and_scenery_are_named_and_references_are_mended() {
    let shots = json!([{"at": 1}, {"follow": ["sm"]}, {"follow": ["sam"], "zoom": 0}]);
    let sandbox = stage(
        json!({"camera": shots, "sky": "blue", "scenery": [{"asset_id": "a.prop", "position": {"x": 0, "y": 0}}]}),
    );
    let found = sandbox.run("validate a.scene").exits(1);
    found
        .says("\"follow\" or \"position\"")
        .says("write \"sam\"")
        .says("from 0.01 to 20")
        .says("#87CEEB")
        .says("missing-prop");

    let sandbox = Sandbox::with(&["props", "scenes"]);
    sandbox.run("mv scenes/scenery art").exits(0);
    sandbox.run("validate --strict scenes").exits(0);
    assert!(sandbox.text(SKIT).contains("../art/moon.prop"));
}

#[test]
fn from_starts_a_recording_later_with_the_same_frames() {
    let sandbox = stage(json!({"camera": "auto"}));
    sandbox.run("simulate a.scene --record all/ --size 160 --fps 2 --pause-at 2").exits(0);
    sandbox
        .run("simulate a.scene --record late/ --size 160 --fps 2 --pause-at 1.5 --from 1")
        .exits(0)
        .complains("2 frames");
    assert_eq!(sandbox.bytes("late/frame_000001.png"), sandbox.bytes("all/frame_000003.png"));
    sandbox.run("simulate a.scene --record x.gif --from 50").exits(2).complains("the run ends at");
    let stamped = |flag: &str| {
        sandbox.run(&format!("simulate a.scene --png a.png --size 640 {flag}")).exits(0);
        let picture = sandbox.image("a.png");
        picture.at(620, 20) != picture.at(20, 20)
    };
    assert!(stamped("--timestamp") && !stamped("") && !stamped("--no-timestamp"));
}

#[test]
fn a_character_that_no_font_has_is_named_once() {
    let sandbox = faults();
    let found = sandbox.run("validate scripts.scene --format short").exits(0).stdout;
    let count = |code: &str| found.matches(code).count();
    assert_eq!(["U+1F914", "U+0628", "U+3001", "U+1EC7", "U+200D"].map(count), [1, 1, 1, 0, 0]);
    let drawn = sandbox.run("simulate scripts.scene --pause-at 1 --record x.gif --size 64").exits(0).stderr;
    assert_eq!(drawn.matches("U+0628").count(), 1);
    assert_eq!(sandbox.run("simulate scripts.scene").exits(0).stderr, "");
}

#[test]
fn a_gif_stays_close_to_its_frames_whatever_the_threads() {
    let sandbox = faults();
    let record = |to: &str| {
        sandbox
            .run(&format!("simulate late-colour.scene --follow m --size 480 --fps 10 --record {to}"))
            .exits(0)
    };
    for to in ["frames/", "one.gif -j 1", "three.gif -j 3"] {
        record(to);
    }
    let bytes = sandbox.bytes("one.gif");
    assert_eq!(bytes, sandbox.bytes("three.gif"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut decoder, mut screen) = (options.read_info(&bytes[..]).unwrap(), vec![[0u8; 4]; 480 * 270]);
    for name in files_under(&sandbox.path("frames")) {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, pixel) in
            frame.buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0)
        {
            screen[(top + at / width) * 480 + left + at % width] = *pixel;
        }
        let exact = sandbox.image(&format!("frames/{name}"));
        let error = |(at, shown): (usize, &[u8; 4])| {
            (0..3).map(|c| shown[c].abs_diff(exact.at(at % 480, at / 480)[c])).max()
        };
        assert!(screen.iter().enumerate().filter_map(error).max() < Some(40), "{name}");
        assert_eq!(screen[480 * 100], exact.at(0, 100), "the backdrop keeps its colour");
    }
}

#[test]
fn without_ffmpeg_video_is_refused_before_anything_is_played() {
    let sandbox = stage(json!({}));
    let output =
        finish(sandbox.command("simulate a.scene --record a.mp4").env("PATH", sandbox.path("")), b"");
    assert_eq!(output.exits(2).complains("apt install ffmpeg").stdout, "");
    assert_eq!(files_under(&sandbox.path("")), ["a.scene"]);
}

#[cfg(unix)]
#[test]
fn a_failed_encode_says_why_and_leaves_no_file() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = stage(json!({}));
    sandbox.write("bin/ffmpeg", "#!/bin/sh\necho 'Unknown encoder' >&2\nexit 1\n");
    std::fs::set_permissions(sandbox.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    let output = finish(
        sandbox.command("simulate a.scene --record a.webm --size 320").env("PATH", sandbox.path("bin")),
        b"",
    );
    output.exits(2).complains("a.webm").complains("ffmpeg failed: Unknown encoder");
    assert_eq!(files_under(&sandbox.path("")), ["a.scene", "bin/ffmpeg"]);
}

#[test]
#[ignore = "it needs ffmpeg, which .ci/run installs"]
fn ffmpeg_makes_videos_of_any_size_under_any_name() {
    let sandbox = stage(json!({}));
    for (name, codec) in [("-y.mp4", "h264"), ("pipe:1.webm", "vp9")] {
        for _ in 0..2 {
            sandbox
                .run(&format!("simulate a.scene --record={name} --size 321x181 --pause-at 1"))
                .exits(0)
                .complains("322x182");
        }
        let probe = Command::new("ffprobe")
            .args(["-of", "json", "-show_streams", "-count_frames"])
            .arg(sandbox.path(name))
            .output()
            .unwrap();
        let stream = &serde_json::from_slice::<Value>(&probe.stdout).unwrap()["streams"][0];
        let found =
            ["codec_name", "pix_fmt", "width", "height", "nb_read_frames"].map(|key| stream[key].clone());
        assert_eq!(found, [json!(codec), json!("yuv420p"), json!(322), json!(182), json!("31")]);
    }
    let place = |atom: &[u8]| sandbox.bytes("-y.mp4").windows(4).position(|window| window == atom);
    assert!(place(b"moov") < place(b"mdat"), "it can start before it has loaded");
    sandbox.write("notes.mp4", "mine").run("simulate a.scene --record notes.mp4").exits(2);
}

#[test]
fn a_recording_goes_on_until_its_last_shot_has_been_seen() {
    let card = json!({"asset_id": "crate", "position": {"x": 9000, "y": -2000}});
    let shots = json!([{"at": 0, "follow": ["sam"]}, {"at": 8, "position": card["position"], "move": 1}]);
    let sandbox = stage(json!({"camera": shots, "scenery": [card]}));
    let record = "simulate a.scene --size 64 --fps 1 --no-timestamp --record";
    sandbox.run(&format!("{record} all")).exits(0).complains("Recorded 12 frames");
    let [left, top, right, bottom] = sandbox.image("all/frame_000011.png").content();
    assert_eq!([left + right, top + bottom], [63, 35]);
    sandbox.run(&format!("{record} part --pause-at 5")).exits(0).complains("Recorded 6 frames");
    sandbox.run(&format!("{record} cut --limit 6")).exits(0).complains("the film lasts until 00:11.00");
}

#[test]
fn a_rate_of_television_reaches_the_file() {
    let sandbox = stage(json!({}));
    sandbox.run("simulate a.scene --size 32 --pause-at 1 --fps 23.976 --record a.png").complains("25 frames");
    let reader = png::Decoder::new(std::io::Cursor::new(sandbox.bytes("a.png"))).read_info().unwrap();
    let frame = reader.info().frame_control.unwrap();
    assert_eq!((frame.delay_num, frame.delay_den), (1001, 24000));
    sandbox.run("simulate a.scene --fps 23,976 --record a.png").exits(2).complains("30000/1001");
}

#[test]
fn frames_replace_all_of_a_longer_recording_and_nothing_else() {
    let sandbox = Sandbox::with(&["scenes"]);
    sandbox.write("out/notes.txt", "mine");
    for seconds in [1.0, 0.2] {
        sandbox
            .run(&format!("simulate scenes/bonk.scene --record out --size 32 --fps 5 --pause-at {seconds}"))
            .exits(0);
    }
    let files = crate::support::files_under(&sandbox.path("out"));
    assert_eq!(files, ["frame_000000.png", "frame_000001.png", "notes.txt"]);
}
