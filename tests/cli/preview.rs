use std::io::Cursor;

use serde_json::{Value, json};

use crate::support::{Picture, Sandbox, anchor, bar, column, finish, pretty};

const RED: [u8; 4] = [255, 0, 0, 255];

fn with_grip(change: impl FnOnce(&mut Value)) -> Sandbox {
    let mut prop = bar(json!({"primary_grip": anchor("grip", -60.0, 4.0, 30.0)}));
    change(&mut prop["anchors"]);
    let sandbox = Sandbox::with(&["scenes/cast/sprout.stk"]);
    sandbox.write("a.prop", pretty(&prop));
    sandbox
}

fn preview(sandbox: &Sandbox, options: &str) -> (Value, Picture) {
    (
        sandbox.run(&format!("preview a.prop -o a.png --format json {options}")).exits(0).json(),
        sandbox.image("a.png"),
    )
}

fn distance(report: &Value, from: &str, to: &str) -> f64 {
    let squares =
        (0..2).map(|axis| report[from][axis].as_f64().unwrap() - report[to][axis].as_f64().unwrap());
    (squares.map(|delta| delta * delta).sum::<f64>().sqrt() * 1e6).round() / 1e6
}

fn count(picture: &Picture, color: [u8; 4]) -> usize {
    picture.rgba.as_chunks().0.iter().filter(|pixel| **pixel == color).count()
}

#[test]
fn the_grip_is_on_the_solved_wrist_within_the_reach_ring() {
    let sandbox = with_grip(|_| {});
    for (options, reach, arm) in [
        ("--target -900,0", 116.0, [64.0, 60.0]),
        ("--target 0,0 --hand left", 12.0, [64.0, 60.0]),
        ("--target 30,-40 --facing left", 50.0, [64.0, 60.0]),
        ("--target 900,900 --rig sprout.stk", 82.0, [46.0, 44.0]),
    ] {
        let (report, _) = preview(&sandbox, options);
        assert_eq!(distance(&report, "shoulder", "wrist"), reach, "{options}");
        assert_eq!([distance(&report, "shoulder", "elbow"), distance(&report, "elbow", "wrist")], arm);
        assert_eq!(distance(&report, "wrist", "grip_position"), 0.0);
    }
}

#[test]
fn facing_left_is_the_exact_mirror_of_facing_right() {
    let sandbox = with_grip(|_| {});
    let before = sandbox.bytes("a.prop");
    let [(right, picture), (left, mirrored)] =
        ["right", "left"].map(|facing| preview(&sandbox, &format!("--facing {facing} --target 70,-20")));
    for joint in ["shoulder", "elbow", "wrist", "target", "grip_position"] {
        assert_eq!(left[joint], json!([0.0 - right[joint][0].as_f64().unwrap(), right[joint][1]]));
    }
    assert!((0..512).all(|y| (0..512).all(|x| picture.at(x, y) == mirrored.at(511 - x, y))));
    assert_eq!(sandbox.bytes("a.prop"), before);
}

#[test]
fn allowed_hands_pick_the_hand_and_refuse_the_other() {
    let sandbox = with_grip(|anchors| {
        anchors["primary_grip"]["allowed_hands"] = json!("left_only");
        anchors["secondary_grip"] = anchor("grip", 60.0, 0.0, 0.0);
    });
    let chosen = |options| ["grip", "hand"].map(|key| preview(&sandbox, options).0[key].clone());
    assert_eq!(chosen(""), ["primary_grip", "left"]);
    assert_eq!(chosen("--hand right"), ["secondary_grip", "right"]);
    sandbox.run("preview a.prop -o b.png --grip primary_grip --hand right").exits(1).complains("left_only");
    sandbox.run("preview a.prop -o b.png --grip origin").exits(1).complains("role is pivot");
    assert!(!sandbox.path("b.png").exists());
}

#[test]
fn without_a_grip_the_figure_stands_alone() {
    let sandbox = with_grip(|anchors| anchors["primary_grip"]["role"] = json!("custom"));
    sandbox.run("preview a.prop -o a.png").exits(0).complains("no grip");
    let (report, picture) = preview(&sandbox, "");
    assert_eq!([&report["grip"], &report["grip_position"]], [&Value::Null; 2]);
    assert_eq!(count(&picture, RED), 0);
    assert!(picture.content()[3] > 490, "the hint is under the figure");
}

#[test]
fn only_a_positive_z_offset_puts_the_prop_in_front() {
    let red = |z: i8| {
        count(&preview(&with_grip(|anchors| anchors["primary_grip"]["z_index_offset"] = json!(z)), "").1, RED)
    };
    assert_eq!(red(-1), red(0));
    assert!(red(1) > red(0) + 200);
}

#[test]
fn both_framings_keep_the_margin_around_a_long_prop() {
    let sandbox = with_grip(|_| {});
    for length in ["100", "900"] {
        sandbox.write("b.prop", sandbox.text("a.prop").replace("\"x\": 100", &format!("\"x\": {length}")));
        for options in ["--frame upper", "--frame full --target 10,-90"] {
            sandbox.run(&format!("preview b.prop -o b.png {options}")).exits(0);
            let [left, top, right, bottom] = sandbox.image("b.png").content();
            let margin = left.min(top).min(511 - right).min(511 - bottom);
            assert!((32..=33).contains(&margin), "{length} {options}: {margin}");
        }
    }
}

#[test]
fn gizmos_show_each_role_in_its_colour() {
    let roles =
        [("emitter", 0xff4d4dff), ("impact", 0xff4fd2ff), ("mount", 0xa873ffff), ("custom", 0xd3d7deff)];
    let sandbox = with_grip(|anchors| {
        roles
            .iter()
            .zip([20.0, 45.0, 70.0, 95.0])
            .for_each(|((role, _), x)| anchors[role] = anchor(role, x, 0.0, 0.0));
    });
    let (plain, marked) = (preview(&sandbox, "").1, preview(&sandbox, "--gizmos").1);
    for (role, color) in roles.into_iter().chain([("pivot", 0xffe14dffu32), ("grip", 0x2ee6f0ff)]) {
        assert!(count(&marked, color.to_be_bytes()) > count(&plain, color.to_be_bytes()) + 10, "{role}");
    }
}

#[test]
fn the_sweep_lasts_three_seconds_as_apng_and_gif_with_a_steady_camera() {
    let sandbox = with_grip(|_| {});
    sandbox.run("preview a.prop -o a.png --animate --size 160").exits(0);
    let reader = png::Decoder::new(Cursor::new(sandbox.bytes("a.png"))).read_info().unwrap();
    let (frames, control) =
        (reader.info().animation_control.unwrap().num_frames, reader.info().frame_control.unwrap());
    assert_eq!(frames * u32::from(control.delay_num), 3 * u32::from(control.delay_den));

    sandbox.run("preview a.prop -o a.gif --animate --size 160 --frame full --hand left").exits(0);
    let gif = gif::DecodeOptions::new().read_info(Cursor::new(sandbox.bytes("a.gif"))).unwrap();
    let frames: Vec<_> = gif.into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 300);
    assert!(frames[20].width > 20, "the arm moves");
    assert!(
        frames[1..].iter().filter(|frame| frame.width > 1).all(|frame| frame.top + frame.height < 120),
        "the feet don't"
    );
}

#[test]
fn a_folder_gives_the_same_sheets_for_any_threads_and_locale() {
    let sandbox = Sandbox::with(&["props/halberd.prop", "props/sword.prop"]);
    let report = sandbox.run("preview . -o one --all --size 100 --jobs 1 --format json").exits(0).json();
    assert_eq!(column(&report, "image"), ["one/halberd.png", "one/sword.png"]);
    finish(sandbox.command("preview . -o two --all --size 100 --jobs 4").env("LC_ALL", "tr_TR.UTF-8"), b"")
        .exits(0);
    assert_eq!(sandbox.bytes("one/halberd.png"), sandbox.bytes("two/halberd.png"));
    // Three facings across, and a row for each grip and hand.
    let [two_grips, one_grip] = ["one/halberd.png", "one/sword.png"].map(|name| sandbox.image(name));
    assert_eq!((one_grip.width, two_grips.height - 8), (3 * 108 + 8, 2 * (one_grip.height - 8)));
}

#[test]
fn a_contact_sheet_shows_each_prop() {
    let sandbox = with_grip(|_| {});
    sandbox.run("thumbnail a.prop ball --sheet s.png --size 64").exits(0).says("2 props");
    let sheet = sandbox.image("s.png");
    assert_eq!((sheet.width, sheet.at(8 + 72 + 32, 8 + 32)), (152, RED));
}

#[test]
fn a_broken_figure_warns_and_the_built_in_one_is_drawn() {
    let sandbox = with_grip(|_| {});
    sandbox.write(
        "odd.stk",
        r#"{"version": "1.0", "proportions": {"upper_arm": 0, "forearm": 1, "lower_leg": 9}}"#,
    );
    sandbox.run("preview a.prop -o a.png --rig gone.stk").exits(0).complains("the built-in figure is used");
    sandbox.run("validate odd.stk").exits(0).says("invalid-figure-value").says("unknown-proportion");
    let (report, _) = preview(&sandbox, "--rig odd.stk");
    assert_eq!([distance(&report, "shoulder", "elbow"), distance(&report, "elbow", "wrist")], [64.0, 1.0]);
}

#[test]
fn two_hands_takes_a_second_grip_only_if_it_suits_the_other_hand_and_is_in_reach() {
    for (x, hands, taken) in [(-90.0, "both", true), (-90.0, "right_only", false), (95.0, "both", false)] {
        let sandbox = with_grip(|anchors| {
            anchors["rear"] = anchor("grip", x, 0.0, 0.0);
            anchors["rear"]["allowed_hands"] = json!(hands);
        });
        let [(_, one), (report, two)] =
            ["", "--two-hands"].map(|option| preview(&sandbox, &format!("--facing right {option}")));
        assert_eq!((report["second_grip"] == "rear", one != two), (taken, taken), "{x} {hands}");
    }
}

#[test]
fn an_output_folder_may_have_the_name_of_a_built_in_that_is_drawn_into_it() {
    for (first, last) in [("crate", "ball"), ("wave", "nod"), ("kit://hat", "stickman")] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("preview {first} {last} -o {last} --size 32 --jobs 1")).exits(0);
        assert!(sandbox.path(&format!("{last}/{last}.png")).is_file(), "{last}");
    }
}
