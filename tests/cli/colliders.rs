use serde_json::{Value, json};

use crate::support::{Sandbox, bar, pretty};

fn points(corners: &[(i32, i32)]) -> Value {
    corners.iter().map(|(x, y)| json!({"x": x, "y": y})).collect()
}

fn outlined(shapes: Value) -> String {
    pretty(&json!({"version": "1.0", "collision": "outline", "material_preset": "metal", "shapes": shapes}))
}

/// 200 × 100, with walls and a floor 10 thick.
fn bucket() -> String {
    let corners =
        [(-100, -50), (-90, -50), (-90, 40), (90, 40), (90, -50), (100, -50), (100, 50), (-100, 50)];
    outlined(json!([{"shape_type": "polygon", "points": points(&corners), "fill_color": "#888"}]))
}

fn object(id: &str, asset: &str, x: i32, y: i32) -> Value {
    json!({"id": id, "type": "prop", "asset_id": asset, "position": {"x": x, "y": y}})
}

/// Where the object `it` comes to rest, over a floor at 0.
fn resting_height(sandbox: &Sandbox, mut objects: Vec<Value>) -> f64 {
    objects.push(json!({"id": "floor", "type": "terrain", "template": "ground",
        "position": {"x": 0, "y": 30}, "scale": {"x": 9, "y": 1}}));
    sandbox.write("a.scene", pretty(&json!({"version": "1.0", "objects": objects})));
    sandbox.run("simulate a.scene --limit 30 --format json").exits(0).json()["objects"]["it"]["y"]
        .as_f64()
        .unwrap()
}

#[test]
fn a_ball_falls_into_an_outline_and_onto_a_hull() {
    let sandbox = Sandbox::new();
    sandbox.write("bucket.prop", bucket());
    let drop = |from| {
        resting_height(&sandbox, vec![object("b", "bucket.prop", 0, -50), object("it", "ball", 0, from)])
    };
    for from in [-200, -3000] {
        assert!((drop(from) + 46.0).abs() < 1.0, "from {from}: {}", drop(from));
    }
    sandbox.run("set bucket.prop --collision hull").exits(0);
    assert!((drop(-200) + 136.0).abs() < 1.0);
}

#[test]
fn a_hook_that_is_drawn_as_a_line_hangs_from_a_peg() {
    let sandbox = Sandbox::new();
    let path = points(&[(-30, -60), (-30, -100), (0, -120), (30, -100), (30, -40), (0, 0), (0, 30)]);
    sandbox.write("hook.prop", outlined(json!([{"shape_type": "line", "points": path, "outline_width": 6}])));
    let peg = json!({"id": "peg", "type": "terrain", "template": "ground",
        "position": {"x": 0, "y": -400}, "scale": {"x": 0.05, "y": 0.2}});
    let height = resting_height(&sandbox, vec![peg, object("it", "hook.prop", 0, -320)]);
    assert!((-300.0..-280.0).contains(&height), "{height}");
}

#[test]
fn an_area_notices_a_line_that_sticks_out_of_a_hull() {
    let sandbox = Sandbox::new();
    let body = json!({"shape_type": "polygon", "points": points(&[(-20, -20), (20, -20), (20, 20), (-20, 20)]), "fill_color": "#888"});
    let aerial = json!({"shape_type": "line", "points": points(&[(0, 0), (200, 0)]), "outline_width": 4});
    sandbox.write("radio.prop", pretty(&json!({"version": "1.0", "shapes": [body, aerial]})));
    for (x, is_noticed) in [(150, true), (300, false)] {
        let area = json!({"id": "zone", "type": "area", "position": {"x": x, "y": -100}, "size": {"x": 40, "y": 40}});
        let height = resting_height(&sandbox, vec![area, object("it", "radio.prop", 0, -300)]);
        assert!((height + 20.0).abs() < 1.0, "{height}");
        let report = sandbox.run("simulate a.scene --format json").exits(0).json();
        assert_eq!(report["events"].to_string().contains("entered_area"), is_noticed, "at {x}");
    }
}

#[test]
fn mass_and_exports_follow_the_collider() {
    let sandbox = Sandbox::new();
    let listed = |name: &str| sandbox.run(&format!("list {name} --format json")).exits(0).json()[4].take();
    sandbox.write("bucket.prop", bucket()).write("hull.prop", bucket().replace("\"outline\"", "\"hull\""));
    let [outline, hull] = ["bucket.prop", "hull.prop"].map(listed);
    assert_eq!(outline["collision_parts"].as_array().unwrap().len(), 3);
    let share = outline["mass"].as_f64().unwrap() / hull["mass"].as_f64().unwrap();
    assert!((share - 3_800.0 / 20_000.0).abs() < 0.001, "{share}");
    sandbox.run("export godot bucket.prop -o bucket.tscn").exits(0);
    assert_eq!(sandbox.text("bucket.tscn").matches("CollisionPolygon2D\" parent").count(), 3);

    let mut lamp = bar(json!({}));
    let glow = json!({"shape_type": "circle", "radius": 150, "fill_color": "#ff04", "solid": false});
    lamp["shapes"].as_array_mut().unwrap().push(glow);
    lamp["collision"] = json!("outline");
    sandbox.write("lamp.prop", pretty(&lamp)).write("bar.prop", pretty(&bar(json!({}))));
    sandbox.run("export svg lamp.prop -o lamp.svg").exits(0);
    sandbox.run("import lamp.svg -o back.prop").exits(0);
    let [lamp, back, bar] = ["lamp.prop", "back.prop", "bar.prop"].map(listed);
    for prop in [lamp, back] {
        assert_eq!([&prop["mass"], &prop["collision_hull"]], [&bar["mass"], &bar["collision_hull"]]);
        assert_eq!([&prop["collision"], &prop["bounds"]["h"]], [&json!("outline"), &json!(300.0)]);
    }
}
