//! Props arrive as large as they are in life, and the right way round in the hand.

use serde_json::Value;

use crate::grips::{BUCKET, HAMMER, drawings, place};
use crate::import::svg;
use crate::support::Sandbox;

const PIXELS_PER_CM: f64 = 303.5 / 175.0;
/// Its head is up, and its edge is to the left.
const AXE: &str = r##"<rect x="60" y="2" width="7" height="98" fill="#a62"/>
    <path d="M70 12L50 10L30 2Q22 22 30 42L50 28L70 26z" fill="#bcd"/>"##;
/// It shines upward.
const FLASHLIGHT: &str = r##"<rect x="40" y="35" width="20" height="65" rx="3" fill="#36c"/>
    <path d="M40 36L30 18V4H70V18L60 36z" fill="#889"/><rect x="32" width="36" height="5" fill="#fe6"/>"##;
const GUITAR: &str = r##"<circle cx="50" cy="81" r="19" fill="#d83"/><circle cx="50" cy="57" r="14" fill="#d83"/>
    <circle cx="50" cy="62" r="5"/><rect x="47" y="10" width="6" height="48" fill="#531"/>
    <rect x="45" width="10" height="13" fill="#531"/>"##;

fn height(sandbox: &Sandbox, name: &str) -> f64 {
    let rows = sandbox.run(&format!("transform props/{name}.prop --scale 1 --format json")).json();
    rows[0]["height"].as_f64().unwrap()
}

/// Where an anchor is from the hand of a figure who faces right with its forearm level: ahead, and up.
fn from_hand(prop: &Value, anchor: &str) -> [f64; 2] {
    let grip = &prop["anchors"]["primary_grip"];
    let [hand_x, hand_y] = place(grip);
    let [x, y] = place(&prop["anchors"][anchor]);
    let (sin, cos) = libm::sincos(grip["rotation_deg"].as_f64().unwrap().to_radians());
    [(x - hand_x) * cos + (y - hand_y) * sin, (x - hand_x) * sin - (y - hand_y) * cos]
}

/// Degrees clockwise from the forearm to the way that an anchor points.
fn heading(prop: &Value, anchor: &str) -> f64 {
    let [own, forearm] =
        [anchor, "primary_grip"].map(|id| prop["anchors"][id]["rotation_deg"].as_f64().unwrap());
    (own - forearm + 180.0).rem_euclid(360.0) - 180.0
}

#[test]
fn preset_auto_gives_each_thing_its_length_and_small_ones_a_little_more() {
    let sandbox = drawings(&[("sledgehammer", HAMMER), ("gavel", HAMMER), ("art", HAMMER)], "--preset auto");
    let cm = |name| height(&sandbox, name) / PIXELS_PER_CM;
    assert!((cm("sledgehammer") - 90.0).abs() < 0.1, "{}", cm("sledgehammer"));
    assert!((28.0..33.0).contains(&cm("gavel")) && (20.0..90.0).contains(&cm("art")));
    sandbox.run("validate --strict props").exits(0);
    let again = sandbox.run("transform props --size auto").exits(0).stdout;
    assert_eq!(again.matches("already so").count(), 3, "{again}");

    let before = sandbox.bytes("props/gavel.prop");
    sandbox.run("import art -o props --update --preset auto").exits(0);
    assert_eq!(sandbox.bytes("props/gavel.prop"), before);
}

#[test]
fn a_size_or_a_scale_that_is_asked_for_wins() {
    for (options, expected) in
        [("--size 100", 100.0), ("--scale 2", 200.0), ("--size 175cm", 303.5), ("--size 3.5M", 607.0)]
    {
        let sandbox = drawings(&[("gavel", HAMMER)], &format!("--preset auto {options}"));
        assert_eq!(height(&sandbox, "gavel"), expected, "{options}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("stickstage.toml", "[[import]]\nsize = \"350 cm\"\n").write("art/bucket.svg", svg(HAMMER));
    sandbox.run("import art -o props").exits(0);
    assert_eq!(height(&sandbox, "bucket"), 607.0);
    for size in ["40kg", "0cm", "cm", "nan", "1e999cm"] {
        sandbox.run(&format!("transform props --size {size}")).exits(2).complains("such as 40cm");
    }
}

#[test]
fn a_length_in_life_is_measured_along_slanted_art() {
    let sandbox = drawings(&[("hammer", HAMMER)], "--rotate 45 --size 175cm");
    sandbox.run("transform props --rotate -45").exits(0);
    assert!((height(&sandbox, "hammer") / 303.5 - 1.0).abs() < 0.04, "{}", height(&sandbox, "hammer"));
}

#[test]
fn an_edge_faces_away_a_light_points_ahead_and_a_guitar_takes_two_hands() {
    for turn in [0, 45, 135, 180, 270] {
        let arts = [("axe", AXE), ("flashlight", FLASHLIGHT), ("guitar", GUITAR)];
        let sandbox = drawings(&arts, &format!("--preset auto --rotate {turn}"));
        let [axe, light, guitar] = arts.map(|(name, _)| sandbox.json(&format!("props/{name}.prop")));
        let [ahead, up] = from_hand(&axe, "impact");
        assert!(ahead > 40.0 && up > 25.0 && heading(&axe, "impact") == 15.0, "{turn}: {}", axe["anchors"]);
        let [ahead, up] = from_hand(&light, "emitter");
        assert!(
            ahead > 18.0 && up.abs() < 3.0 && heading(&light, "emitter") == 0.0,
            "{turn}: {}",
            light["anchors"]
        );
        let [ahead, up] = from_hand(&guitar, "secondary_grip");
        assert!(ahead < -50.0 && up < -10.0, "{turn}: {}", guitar["anchors"]);
        sandbox
            .run("preview props/guitar.prop -o g.png --two-hands --facing right --format json")
            .says("second_grip");
    }
}

#[test]
fn flipping_or_mirroring_turns_an_axe_over_and_leaves_its_head_up() {
    for change in
        ["anchor flip props primary_grip", "transform props --mirror x", "transform props --mirror y"]
    {
        let sandbox = drawings(&[("axe", AXE)], "--preset auto --rotate 30");
        let before = sandbox.json("props/axe.prop");
        sandbox.run(change).exits(0);
        let after = sandbox.json("props/axe.prop");
        let [ahead, up] = from_hand(&after, "impact");
        assert!(
            ahead < 0.0 && up > 40.0 && (heading(&after, "impact") + 165.0).abs() < 6.0,
            "{change}: {after}"
        );
        sandbox.run(change).exits(0);
        let again = sandbox.json("props/axe.prop");
        assert_eq!(
            (&again["anchors"], &again["shapes"]),
            (&before["anchors"], &before["shapes"]),
            "{change}"
        );
    }
}

#[test]
fn what_hangs_still_hangs_and_only_a_grip_can_be_flipped() {
    let sandbox = drawings(&[("bucket", BUCKET), ("hammer", HAMMER)], "--preset auto");
    sandbox.run("anchor flip props/bucket.prop primary_grip").exits(0);
    assert_eq!(sandbox.json("props/bucket.prop")["anchors"]["primary_grip"]["rotation_deg"], 90.0);
    sandbox.run("anchor flip props/hammer.prop impact").exits(1).complains("is not a grip");
    sandbox.run("anchor flip props/hammer.prop primry_grip").exits(1).complains("primary_grip");
}

#[test]
fn a_marked_grip_stays_the_right_way_up_when_mirrored_and_then_follows_its_marker() {
    let marked =
        |y: u8| svg(&format!(r#"{AXE}<line id="grip:primary_grip" x1="63.5" y1="{y}" x2="73" y2="{y}"/>"#));
    let sandbox = Sandbox::new();
    sandbox.write("art/axe.svg", marked(80)).run("import art -o props --scale 1 --mirror x").exits(0);
    let grip = || sandbox.json("props/axe.prop")["anchors"]["primary_grip"].take();
    let before = grip();
    assert!(before["rotation_deg"].as_f64().unwrap().abs() <= 6.0, "{before}");
    sandbox.write("art/axe.svg", marked(70)).run("import art -o props --update").exits(0);
    assert_eq!(
        (place(&grip())[1], &grip()["rotation_deg"]),
        (place(&before)[1] - 10.0, &before["rotation_deg"])
    );
}
