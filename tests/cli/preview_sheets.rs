//! Pictures to judge a hold by: the sheet, the grid, and the natural pose.

use serde_json::{Value, json};

use crate::grips::{BUCKET, HAMMER, drawings};
use crate::support::{Picture, Sandbox, anchor, bar, column, pretty};

fn x_and_y(report: &Value, joint: &str) -> [f64; 2] {
    [0, 1].map(|axis| report[joint][axis].as_f64().unwrap())
}

/// The columns from the first that has this colour to the last. An arm may cover some between them.
fn columns_with(picture: &Picture, color: [u8; 4]) -> usize {
    let has_color = |x: &usize| (0..picture.height).any(|y| picture.at(*x, y) == color);
    let columns: Vec<_> = (0..picture.width).filter(has_color).collect();
    columns[columns.len() - 1] + 1 - columns[0]
}

#[test]
fn a_sheet_shows_a_folder_at_one_scale() {
    let sandbox = Sandbox::new();
    let prop = pretty(&bar(json!({"primary_grip": anchor("grip", -90.0, 0.0, 0.0)})));
    sandbox.write("long.prop", &prop).write("short.prop", prop.replace("#ff0000", "#00ff00"));
    sandbox.run("transform short.prop --scale 0.5").exits(0);
    sandbox.write("bad.prop", "{");
    let rows = sandbox.run("preview --sheet all.png --format json").exits(1).complains("bad.prop").json();
    assert_eq!(column(&rows, "path"), ["long.prop", "short.prop"]);
    let sheet = sandbox.image("all.png");
    let [long, short] = [[255, 0, 0, 255], [0, 255, 0, 255]].map(|color| columns_with(&sheet, color));
    // The hand hides the same few columns at the near end of each.
    assert!(short > 30 && (0..=25).contains(&(long - 2 * short)), "{long} and {short}");
}

#[test]
fn the_natural_pose_keeps_the_hand_clear_of_the_body_and_lets_a_bucket_hang() {
    let sandbox = drawings(&[("bucket", BUCKET), ("hammer", HAMMER)], "--preset auto");
    let rows = sandbox.run("preview props -o out --pose natural --format json").exits(0).json();
    for (row, is_hanging) in [(&rows[0], true), (&rows[1], false)] {
        let ([elbow_x, elbow_y], [x, y]) = (x_and_y(row, "elbow"), x_and_y(row, "wrist"));
        assert!(x * elbow_x > 0.0 && x.abs() > 40.0, "{row}");
        assert!(if is_hanging { (x - elbow_x).abs() } else { (y - elbow_y).abs() } < 0.01, "{row}");
    }
}

#[test]
fn settings_choose_the_pose_and_options_win() {
    let sandbox = drawings(&[("hammer", HAMMER)], "--preset auto");
    let report = |options: &str| {
        sandbox.run(&format!("preview props/hammer.prop -o a.png --format json {options}")).exits(0).json()
    };
    let natural = report("");
    let upright = report("--pose upright");
    assert_ne!(upright, natural);
    sandbox.write("stickstage.toml", "[preview]\npose = \"upright\"\n");
    assert_eq!(
        [report(""), report("--pose natural"), report("--no-config")],
        [upright, natural.clone(), natural]
    );

    sandbox.write("stickstage.toml", "[preview]\nfacing = \"left\"\ntarget = [90, -30]\nsize = 100\n");
    assert_eq!(report(""), report("--no-config --facing left --target 90,-30 --size 100"));
    assert_eq!(sandbox.image("a.png").width, 100);
    sandbox.write("stickstage.toml", "[preview]\npose = \"natrual\"\n");
    sandbox.run("preview props -o out").exits(2).complains("write \"natural\" if you meant that");
}

#[test]
fn the_outward_sweep_keeps_the_head_of_a_prop_up() {
    let sandbox = drawings(
        &[("hammer", &HAMMER.replace("#a62", "#f00").replace("#889", "#0f0"))],
        "--preset auto --size 128",
    );
    sandbox.run("preview props/hammer.prop -o a.gif --animate --size 160").exits(0);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let bytes = sandbox.bytes("a.gif");
    let (mut decoder, mut screen, mut heights) =
        (options.read_info(&bytes[..]).unwrap(), vec![[0; 4]; 160 * 160], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let (left, top, width) = (usize::from(frame.left), usize::from(frame.top), usize::from(frame.width));
        for (at, pixel) in
            frame.buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0)
        {
            screen[(top + at / width) * 160 + left + at % width] = *pixel;
        }
        let mean_row = |channel: usize| {
            let has_color = |at: &usize| {
                screen[*at][channel] > 200 && screen[*at][2] < 60 && screen[*at][1 - channel] < 60
            };
            let rows: Vec<_> = (0..screen.len()).filter(has_color).map(|at| at / 160).collect();
            rows.iter().sum::<usize>() / rows.len()
        };
        assert!(mean_row(1) + 10 < mean_row(0), "frame {}", heights.len());
        heights.push(mean_row(1));
    }
    assert!(heights.iter().max().unwrap() - heights.iter().min().unwrap() > 5, "{heights:?}");
}

#[test]
fn the_grid_is_drawn_only_when_asked_and_a_prop_without_a_grip_is_shown_alone() {
    let sandbox = drawings(&[("bucket", BUCKET)], "");
    let output = sandbox.run("preview props/bucket.prop -o grid.png --grid").exits(0).says("the prop alone");
    assert_eq!(output.stderr, "");
    assert!(columns_with(&sandbox.image("grid.png"), [255, 0, 0, 255]) > 150);
    sandbox.run("preset auto props").exits(0);
    let [plain, gridded] = ["", "--grid"].map(|option| {
        let report =
            sandbox.run(&format!("preview props/bucket.prop -o a.png --format json {option}")).json();
        (report, sandbox.image("a.png"))
    });
    assert!(plain.0 == gridded.0 && plain.1 != gridded.1);
}

#[test]
fn under_the_grid_the_art_is_upright_and_whole_however_it_is_held() {
    let sandbox = Sandbox::new();
    let red_rows = |rotation_deg: f64| {
        sandbox.write(
            "bar.prop",
            pretty(&bar(json!({"primary_grip": anchor("grip", 90.0, 0.0, rotation_deg)}))),
        );
        sandbox.run("preview bar.prop -o a.png --grid --facing left").exits(0);
        let picture = sandbox.image("a.png");
        // Along the bar's left half, where no marker is.
        let is_red = |y: &usize| (60..200).filter(|x| picture.at(*x, *y) == [255, 0, 0, 255]).count() > 120;
        (0..340).filter(is_red).collect::<Vec<_>>()
    };
    assert!(red_rows(0.0).len() > 15);
    assert_eq!([red_rows(37.0), red_rows(-160.0)], [red_rows(0.0), red_rows(0.0)]);
}

#[test]
fn art_in_the_backdrops_colour_gets_a_rim() {
    let sandbox = Sandbox::new();
    let bright_pixels = |color: &str, theme: &str| {
        let shape = json!({"shape_type": "circle", "radius": 50, "fill_color": color});
        sandbox.write("disc.prop", pretty(&json!({"version": "1.0", "shapes": [shape]})));
        sandbox.run(&format!("thumbnail disc.prop --sheet a.png --size 100 --theme {theme}")).exits(0);
        let picture = sandbox.image("a.png");
        let backdrop = picture.at(14, 14);
        let stands_out = |x: &usize| picture.at(*x, 58)[1].abs_diff(backdrop[1]) > 80;
        (12..106).filter(stands_out).count()
    };
    assert!((2..=6).contains(&bright_pixels("#000", "dark")), "{}", bright_pixels("#000", "dark"));
    assert!((2..=6).contains(&bright_pixels("#fff", "light")));
    assert_eq!(bright_pixels("#c00", "dark"), 0);
}

#[test]
fn a_sheet_marks_an_unsure_grip_until_a_person_moves_it() {
    let rod = r#"<rect x="47" width="6" height="100" fill="red"/>"#;
    let sandbox = drawings(&[("hammer", HAMMER), ("unnamed", rod)], "--preset auto --size 128");
    let unsure = || sandbox.run("preview props --sheet a.png --format json").exits(0).json();
    assert_eq!(column(&unsure(), "unsure"), [false, true]);
    sandbox.run("preview props --sheet a.png").says("2 props, 1 unsure");
    let corner = sandbox.image("a.png");
    sandbox.run("anchor set props/unnamed.prop primary_grip --at 0,5 --rotation 60").exits(0);
    assert_eq!(column(&unsure(), "unsure"), [false, false]);
    let along_top = |sheet: &Picture| [30, sheet.width - 30].map(|x| sheet.at(x, 8));
    let [before, after] = [along_top(&corner), along_top(&sandbox.image("a.png"))];
    assert!(before[0] == after[0] && before[1] != after[1], "{before:?} {after:?}");
}
