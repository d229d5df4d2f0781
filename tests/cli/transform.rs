use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Sandbox, anchor, bar, files_under, pretty};

fn lamp() -> Sandbox {
    let mut prop = bar(json!({"grip": anchor("grip", -60.0, 4.0, 30.0)}));
    prop["anchors"]["grip"]["note"] = json!("mine");
    let bulb =
        json!({"type": "circle", "center": {"x": 90, "y": -20}, "radius": 10, "outline": "#00f", "glow": 1});
    prop["shapes"].as_array_mut().unwrap().push(bulb);
    prop["studio"] = json!({"x": 5});
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", pretty(&prop));
    sandbox
}

fn grip(sandbox: &Sandbox) -> [f64; 3] {
    ["x", "y", "rotation_deg"].map(|key| sandbox.json("a.prop")["anchors"]["grip"][key].as_f64().unwrap())
}

#[test]
fn art_and_anchors_move_together() {
    for (options, expected, corner) in [
        ("--scale 2", [-120.0, 8.0, 30.0], [-200.0, -20.0]),
        ("--size 50", [-15.0, 1.0, 30.0], [-25.0, -2.5]),
        ("--rotate 90", [-4.0, -60.0, 120.0], [10.0, -100.0]),
        ("--mirror x", [60.0, 4.0, 150.0], [100.0, -10.0]),
        ("--mirror y", [-60.0, -4.0, -30.0], [-100.0, 10.0]),
        ("--origin -60,4", [0.0, 0.0, 30.0], [-40.0, -14.0]),
        ("--origin -100,-10 --rotate -90 --mirror x --scale 0.5", [-7.0, -20.0, -120.0], [0.0, 0.0]),
    ] {
        let sandbox = lamp();
        sandbox.run(&format!("transform a.prop {options}")).exits(0);
        let prop = sandbox.json("a.prop");
        assert_eq!(grip(&sandbox), expected, "{options}");
        assert_eq!(["x", "y"].map(|key| prop["shapes"][0]["points"][0][key].as_f64().unwrap()), corner);
        assert_eq!(prop["anchors"]["origin"], anchor("pivot", 0.0, 0.0, 0.0));
        sandbox.run("normalize --check a.prop").exits(0);
    }
}

#[test]
fn outlines_scale_and_unknown_keys_stay() {
    let sandbox = lamp();
    sandbox.run("transform . --scale 3").exits(0).says("a.prop: 600 × 120 px");
    let prop = sandbox.json("a.prop");
    let bulb = &prop["shapes"][1];
    assert_eq!(
        [&bulb["radius"], &bulb["outline_width"], &bulb["glow"]].map(Value::as_f64),
        [30.0, 6.0, 1.0].map(Some)
    );
    assert_eq!(prop["shapes"][0].get("outline_width"), None);
    assert_eq!((&prop["studio"], &prop["anchors"]["grip"]["note"]), (&json!({"x": 5}), &json!("mine")));
}

#[test]
fn the_centroid_becomes_the_origin_once() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", pretty(&bar(json!({"grip": anchor("grip", -60.0, 4.0, 30.0)}))));
    sandbox.run("transform a.prop --origin 31,-7").exits(0);
    sandbox.run("transform a.prop --origin centroid").exits(0);
    assert_eq!(grip(&sandbox), [-60.0, 4.0, 30.0]);
    sandbox.run("transform a.prop --origin centroid --size 200").exits(0).says("already so");
}

#[test]
fn a_mirrored_prop_is_held_as_the_mirror_image() {
    let (original, mirrored) = (lamp(), lamp());
    mirrored.run("transform a.prop --mirror x").exits(0);
    original.run("preview a.prop -o a.png --hand right --target -70,20").exits(0);
    mirrored.run("preview a.prop -o a.png --hand left --target 70,20").exits(0);
    let is_red = |pixel: [u8; 4]| pixel == [255, 0, 0, 255];
    let (one, other) = (original.image("a.png"), mirrored.image("a.png"));
    let red: Vec<_> = (0..512)
        .flat_map(|y| (0..512).map(move |x| (x, y)))
        .filter(|(x, y)| is_red(one.at(*x, *y)))
        .collect();
    let matching = red.iter().filter(|(x, y)| is_red(other.at(511 - x, *y))).count();
    assert!(red.len() > 1000 && matching * 100 > red.len() * 97, "{matching} of {}", red.len());
}

#[test]
fn the_opposite_transform_brings_every_bundled_prop_back() {
    let (sandbox, mut rng) = (Sandbox::with(&["props"]), Rng::with_seed(15));
    let read = || sandbox.run("list props --format json").json();
    let anchors = |file: &String| sandbox.json(&format!("props/{file}"))["anchors"].take();
    let files = files_under(&sandbox.path("props"));
    let before = json!([read(), files.iter().map(anchors).collect::<Value>()]);
    for _ in 0..3 {
        let (scale, degrees) = (0.5 + rng.f64() * 4.0, rng.f64() * 720.0 - 360.0);
        sandbox.run(&format!("transform props --rotate {degrees} --scale {scale} --mirror y")).exits(0);
        sandbox.run("validate props").exits(0);
        sandbox
            .run(&format!("transform props --rotate {degrees} --scale {} --mirror y", 1.0 / scale))
            .exits(0);
    }
    let after = json!([read(), files.iter().map(anchors).collect::<Value>()]);
    for (old, new) in before[0].as_array().unwrap().iter().zip(after[0].as_array().unwrap()) {
        assert_close(&old["bounds"], &new["bounds"]);
    }
    assert_close(&before[1], &after[1]);
}

#[track_caller]
fn assert_close(old: &Value, new: &Value) {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            old.iter().zip(new).for_each(|(old, new)| assert_close(old, new))
        }
        (Value::Object(old), _) => old.iter().for_each(|(key, old)| assert_close(old, &new[key])),
        (Value::Number(_), _) => {
            let gap = (old.as_f64().unwrap() - new.as_f64().unwrap()).abs();
            assert!(gap < 1e-3 || (gap - 360.0).abs() < 1e-3, "{old} became {new}");
        }
        _ => assert_eq!(old, new),
    }
}

#[test]
fn a_refusal_or_a_diff_writes_nothing_and_the_rest_go_on() {
    let sandbox = lamp();
    let before = sandbox.bytes("a.prop");
    sandbox.run("transform a.prop --scale 2 --diff").exits(0).says("-          \"x\": -100,");
    sandbox.run("transform a.prop --scale 1e9").exits(1).complains("coordinate limit");
    sandbox.run("transform a.prop --scale 1e-12").exits(1).complains("too small");
    for options in ["", "--scale 0", "--scale -1", "--scale 2 --size 3", "--rotate nan", "--origin middle"] {
        sandbox.run(&format!("transform a.prop {options}")).exits(2);
    }
    assert_eq!(sandbox.bytes("a.prop"), before);

    sandbox.write("odd.prop", &before).edit("odd.prop", |prop| prop["shapes"][1]["type"] = json!("star"));
    sandbox.write("cut.prop", "{");
    let rows = sandbox.run("transform . --scale 2 --format json").exits(1).complains("left behind").json();
    assert_eq!(rows[0], json!({"path": "a.prop", "changed": true, "width": 400.0, "height": 80.0}));
    assert!(rows[1]["error"].is_string() && rows[2]["error"].is_string());
}

#[test]
fn a_file_with_two_names_is_transformed_once() {
    let sandbox = lamp();
    std::fs::hard_link(sandbox.path("a.prop"), sandbox.path("b.prop")).unwrap();
    sandbox.run("transform . a.prop --scale 2").exits(0);
    assert_eq!(grip(&sandbox), [-120.0, 8.0, 30.0]);
}
