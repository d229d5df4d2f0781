//! Faces, moods, costumes and skins.

use serde_json::{Value, json};

use crate::support::{Picture, Sandbox, pretty};

const RED: [u8; 4] = [255, 0, 0, 255];
const YELLOW: [u8; 4] = [255, 255, 0, 255];
const MOODS: [&str; 7] = ["neutral", "happy", "sad", "angry", "scared", "surprised", "suspicious"];

/// A yellow figure on a blue sky, with these other keys, and the scene with these other members. It shows 720 px of the
/// scene in as many rows, and the figure's feet are at (180, 600).
fn stage(figure: Value, members: Value) -> Sandbox {
    let mut scene = json!({
        "version": "1.0", "sky": "#0000c8", "lively": false, "camera": [{"position": {"x": 0, "y": -240}}],
        "objects": [
            {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 20, "y": 1}},
            {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}, "color": "#ffff00"},
        ]
    });
    figure.as_object().unwrap().iter().for_each(|(key, value)| scene["objects"][1][key] = value.clone());
    members.as_object().unwrap().iter().for_each(|(key, value)| scene[key] = value.clone());
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", pretty(&scene)).write("art/patch.prop", patch()).write("stickstage.toml", "");
    sandbox
}

/// A red square of 20 px, to the right of its origin.
fn patch() -> String {
    let shape = json!({"shape_type": "polygon", "points": [[10, -10], [30, -10], [30, 10], [10, 10]], "fill_color": "#ff0000"});
    pretty(&json!({"version": "1.0", "prop_name": "Patch", "shapes": [shape]}))
}

fn still(sandbox: &Sandbox, options: &str) -> Picture {
    sandbox.run(&format!("simulate a.scene --png a.png --size 360x720 {options}")).exits(0);
    sandbox.image("a.png")
}

/// The left, top, right and bottom of the pixels of one colour.
fn bounds_of(picture: &Picture, color: [u8; 4]) -> [usize; 4] {
    let all = (0..picture.height).flat_map(|y| (0..picture.width).map(move |x| (x, y)));
    all.filter(|&(x, y)| picture.at(x, y) == color)
        .fold([usize::MAX, usize::MAX, 0, 0], |[l, t, r, b], (x, y)| {
            [l.min(x), t.min(y), r.max(x + 1), b.max(y + 1)]
        })
}

#[track_caller]
fn assert_near(actual: [usize; 4], expected: [usize; 4]) {
    assert!(actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{actual:?} is not {expected:?}");
}

/// How many pixels are dark, in rows of the middle of a head that faces the viewer, counted from its centre.
fn ink(picture: &Picture, rows: std::ops::Range<isize>) -> usize {
    let top = bounds_of(picture, YELLOW)[1];
    let pixels = rows.flat_map(|row| (166..194).map(move |x| (x, (top + 25).strict_add_signed(row))));
    pixels.filter(|&(x, y)| picture.at(x, y)[0] < 128).count()
}

fn eyes(picture: &Picture) -> usize {
    ink(picture, -6..3)
}

fn mouth(picture: &Picture) -> usize {
    ink(picture, 6..19)
}

fn on_head() -> Value {
    json!([{"asset_id": "art/patch.prop", "on": "head"}])
}

#[test]
fn each_mood_has_its_own_picture_and_none_changes_the_run() {
    let walk = json!([{"type": "walk_to", "target": {"x": 100, "y": 0}}]);
    let sandboxes = MOODS.map(|mood| stage(json!({"mood": mood, "action_queue": walk}), json!({})));
    let played = |sandbox: &Sandbox| sandbox.run("simulate a.scene --format json").exits(0).json();
    assert!(sandboxes.iter().all(|sandbox| played(sandbox) == played(&sandboxes[0])));
    for time in ["0", "0.4"] {
        // Below the head, where only the stance or the walk can differ.
        let body = |sandbox| still(sandbox, &format!("--pause-at {time}")).rgba.split_off(4 * 360 * 400);
        let bodies: std::collections::BTreeSet<_> = sandboxes.iter().map(body).collect();
        assert_eq!(bodies.len(), MOODS.len(), "at {time}");
    }
}

#[test]
fn a_mouth_opens_on_a_syllable_and_not_for_a_thought() {
    let line =
        |style| json!({"action_queue": [{"type": "speak", "text": "Ah", "visual": {"bubble_style": style}}]});
    let open = |style, time| mouth(&still(&stage(line(style), json!({})), &format!("--pause-at {time}")));
    let shut = open("standard", 1.0);
    assert!(open("standard", 0.1) > 2 * shut && shut > 10);
    assert_eq!(open("thought", 0.1), shut);
}

#[test]
fn a_theme_turns_a_face_into_dots_and_a_figure_can_have_none() {
    let sandbox = stage(json!({}), json!({}));
    sandbox.write("dots.json", pretty(&json!({"version": "2.0", "stage": {"dot_faces": true}})));
    let dots = still(&sandbox, "--theme dots.json");
    assert!(eyes(&dots) > 20 && mouth(&dots) == 0);
    let blank = still(&stage(json!({"face": false}), json!({})), "");
    assert_eq!([eyes(&blank), mouth(&blank)], [0, 0]);
}

#[test]
fn a_worn_prop_turns_with_the_figure_and_grows_with_it() {
    let worn = |facing, scale| {
        let figure = json!({"wears": on_head(), "facing": facing, "scale": {"x": scale, "y": scale}});
        bounds_of(&still(&stage(figure, json!({})), ""), RED)
    };
    let [left, top, right, bottom] = worn("right", 1.0);
    assert!(
        left > 185 && (right - left).abs_diff(20) <= 2 && top.abs_diff(316) < 8,
        "{left}, {top}, {right}"
    );
    assert_near(worn("left", 1.0), [360 - right, top, 360 - left, bottom]);
    assert_near(worn("right", 2.0), [2 * left - 180, 2 * top - 600, 2 * right - 180, 2 * bottom - 600]);
}

#[test]
fn a_costume_stays_on_a_ragdoll_and_changes_no_hash() {
    let limp = json!([{"type": "ragdoll"}]);
    let wide = json!({"camera": [{"position": {"x": 0, "y": 0}, "zoom": 0.5}]});
    let dressed = stage(json!({"wears": on_head(), "facing": "right", "action_queue": limp}), wide.clone());
    let bare = stage(json!({"facing": "right", "action_queue": limp}), wide);
    let played = |sandbox: &Sandbox| sandbox.run("simulate a.scene --format json").exits(0).json();
    assert_eq!(played(&dressed), played(&bare));
    let [left, top, right, _] = bounds_of(&still(&dressed, ""), RED);
    assert!(left < right && top > 320, "{left}, {top}, {right}");
}

#[test]
fn a_prop_that_is_worn_behind_is_hidden_by_the_head() {
    let entry =
        json!({"asset_id": "art/patch.prop", "on": "head", "behind": true, "offset": {"x": -20, "y": 0}});
    let picture = still(&stage(json!({"wears": [entry], "facing": "right"}), json!({})), "");
    assert_eq!(bounds_of(&picture, RED)[2], 0);
}

#[test]
fn a_skin_is_fitted_to_its_bone_in_place_of_the_stroke() {
    let picture = still(&stage(json!({"skin": {"head": "art/patch.prop"}, "face": false}), json!({})), "");
    let plain = bounds_of(&still(&stage(json!({}), json!({})), ""), YELLOW)[1];
    assert_near(bounds_of(&picture, RED), [155, plain, 205, plain + 50]);
    assert!(bounds_of(&picture, YELLOW)[1] >= plain + 49);
}

/// Sam's look comes from a file in another folder.
fn with_figure_file() -> Sandbox {
    let sandbox = stage(json!({"asset_id": "cast/sam.stk"}), json!({}));
    let wears = json!([{"asset_id": "../art/patch.prop", "on": "head"}, "kit://tie"]);
    sandbox.write("cast/sam.stk", pretty(&json!({"version": "1.0", "wears": wears})));
    sandbox
}

#[test]
fn mv_and_takes_follow_what_a_figures_file_wears() {
    let sandbox = with_figure_file();
    let before = still(&sandbox, "");
    assert!(bounds_of(&before, RED)[2] > 0);
    sandbox.run("mv art/patch.prop badges/").exits(0);
    sandbox.run("mv cast/sam.stk sam.stk").exits(0);
    assert_eq!(sandbox.json("sam.stk")["wears"][0]["asset_id"], "badges/patch.prop");
    sandbox.run("simulate a.scene --save-take a.take").exits(0);
    std::fs::remove_file(sandbox.path("badges/patch.prop")).unwrap();
    sandbox.run("simulate a.take --png a.png --size 360x720").exits(0);
    assert!(sandbox.image("a.png") == before);
    sandbox.run("validate sam.stk").exits(1).says("missing-prop");
    sandbox.run("validate a.scene").exits(1).says("missing-prop");
}

#[test]
fn a_snapshot_of_a_figure_notices_a_change_to_what_it_wears() {
    let sandbox = with_figure_file();
    sandbox.run("snapshot cast --update").exits(0);
    sandbox.run("snapshot cast").exits(0);
    sandbox.replace("art/patch.prop", "#ff0000", "#00ff00").run("snapshot cast").exits(1).says("facings.png");
}

#[test]
fn validate_says_what_is_wrong_with_a_costume() {
    let wears = json!(["kit://hatt", "kit://mug", {"asset_id": "kit://hat", "on": "hed"}, {"asset_id": "kit://tie", "scale": 0}]);
    let sandbox = stage(json!({"wears": wears, "skin": {"tail": "kit://mug"}}), json!({}));
    let found = sandbox.run("validate a.scene").exits(1);
    found
        .says("\"kit://hat\"")
        .says("which bone")
        .says("\"head\"")
        .says("from 0.001 to 100")
        .says("is not a bone");
}

#[test]
fn preview_draws_a_figure_in_each_facing_and_mood_and_a_prop_as_it_is_worn() {
    let sandbox = with_figure_file();
    let drawn = sandbox.run("preview cast/sam.stk -o a.png --size 64 --format json").exits(0).json();
    assert_eq!(drawn["moods"], json!(MOODS));
    let sheet = sandbox.image("a.png");
    assert!(sheet.width >= 7 * 64 && sheet.height >= 3 * 64);
    sandbox.run("preview kit://hat -o hat.png").exits(0).says("on the head, every facing, neutral");
    sandbox.run("preview art/patch.prop --on torso --facing left -o b.png").exits(0);
    let [left, _, right, _] = bounds_of(&sandbox.image("b.png"), RED);
    assert!(left < right && right < 256, "{left}, {right}");
    sandbox.run("preview cast/sam.stk -o a.png --grid").exits(2).complains("--grid is for held props");
}

#[test]
fn a_rig_a_level_and_a_page_have_the_costume() {
    let sandbox = stage(json!({"wears": on_head()}), json!({}));
    sandbox.run("export godot a.scene --as level -o game").exits(0);
    assert!(sandbox.text("game/stickstage/figures/a/object_1.tscn").contains("color = Color(1, 0, 0, 1)"));
    sandbox.run("simulate a.scene --record a.html").exits(0);
    assert!(sandbox.text("a.html").contains("#ff0000"));
}
