//! The other spellings of a shape's keys mean the same to every command.

use fastrand::Rng;
use serde_json::{Value, json};
use stickstage::{Geometry, Prop, Vec2};

use crate::support::{Sandbox, bar, pretty};

fn with_shapes(shapes: Value) -> String {
    let mut prop = bar(json!({}));
    prop["shapes"] = shapes;
    pretty(&prop)
}

fn read(text: &str) -> Prop {
    Prop::parse(text).unwrap().0
}

fn fixture(name: &str) -> Prop {
    read(&Sandbox::with(&["tests/fixtures/keys"]).text(&format!("keys/{name}.prop")))
}

/// Every number that says where the shapes are and how thick.
fn measures(prop: &Prop) -> Vec<Vec<f64>> {
    let of = |shape: &stickstage::Shape| {
        let mut numbers = vec![shape.outline.map_or(0.0, |outline| outline.width)];
        match &shape.geometry {
            Geometry::Circle { center, radius } => numbers.extend([*radius, center.x, center.y]),
            Geometry::Polygon(points) | Geometry::Line(points) => {
                numbers.extend(points.iter().flat_map(|point| [point.x, point.y]));
            }
            _ => unreachable!(),
        }
        numbers
    };
    prop.shapes().iter().map(of).collect()
}

#[test]
fn props_with_plain_spellings_are_read_as_they_were_meant() {
    Sandbox::with(&["tests/fixtures/keys"])
        .run("validate --strict --allow anchor-off-art,degenerate-hull")
        .exits(0);
    let outline = |name, index: usize| {
        let outline = fixture(name).shapes()[index].outline.unwrap();
        (outline.color.to_string(), outline.width)
    };
    assert_eq!(outline("stroke", 0), ("#00FF00FF".into(), 8.0));
    assert_eq!(outline("line-width", 1), ("#00FF00FF".into(), 10.0));
    let circle = Geometry::Circle { center: Vec2::new(0.0, -60.0), radius: 20.0 };
    assert_eq!(fixture("circle-position").shapes()[1].geometry, circle);
    assert_eq!(fixture("hidden").shapes().len(), 1);
    let open = fixture("open-polygon");
    assert!(matches!(open.shapes()[0].geometry, Geometry::Line(_)) && open.shapes()[0].fill.is_none());
    // (-14.908, -51.747) is doubled, turned by 1.2 radians and moved 100 px.
    let placed = &measures(&fixture("shape-transform"))[0];
    assert_eq!([placed[0], placed[1].round(), placed[2].round()], [4.0, 186.0, -65.0]);
}

#[test]
fn points_and_colours_have_several_forms() {
    let plain = json!({"shape_type": "polygon", "fill_color": "#ff8000", "outline_color": "#87ceeb",
        "points": [{"x": -9, "y": -9}, {"x": 9.5, "y": -9}, {"x": 0, "y": 9}]});
    let other = json!({"type": "line", "closed": true, "color": "(1, 0.5, 0, 1)", "stroke": "Sky Blue",
        "points": [[-9, -9], "(9.5, -9.0)", {"y": 9, "x": 0}]});
    assert_eq!(read(&with_shapes(json!([other]))), read(&with_shapes(json!([plain]))));
}

#[test]
fn a_key_with_no_effect_is_reported_and_its_shape_is_still_drawn() {
    for (extra, cause) in [
        (json!({"z_index": 2}), "it is not a key that shapes have"),
        (json!({"fillOpacity": 0.5}), "it is not a key that shapes have"),
        (json!({"stroke": {"width": 3}}), "is not a colour"),
        (json!({"position": "left"}), "is not a point"),
        (json!({"scale": 0}), "is not a factor other than 0"),
        (json!({"visible": "no"}), "is not true or false"),
        (json!({"color": "blue"}), "the shape also has \"fill_color\""),
        (json!({"radius": 4}), "only a circle has one"),
        (json!({"rotation": 90}), "write \"rotation_deg\" if you meant degrees"),
    ] {
        let mut prop = bar(json!({}));
        let shape = prop["shapes"][0].as_object_mut().unwrap();
        shape.extend(extra.as_object().unwrap().clone());
        shape.extend([("name", "blade"), ("_offset", "mine")].map(|(key, it)| (key.into(), it.into())));
        let (prop, found) = Prop::parse(&pretty(&prop)).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.rule())), ["unread-shape-key"], "{extra}");
        assert!(found[0].message().contains(cause), "{extra}: {}", found[0].message());
        assert_eq!(prop.shapes().len(), 1, "{extra}");
    }
}

#[test]
fn with_nothing_to_draw_the_keys_found_and_expected_are_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", with_shapes(json!([{"kind": "poly", "verts": []}, {"kind": "disc", "r": 4}])));
    sandbox.write("b.prop", r#"{"version": "1.0", "layers": [{"shape_type": "circle", "radius": 4}]}"#);
    sandbox
        .run("validate --format short")
        .says(r#"the keys found in them are "kind", "verts", "r""#)
        .says(r#"a "shape_type" and "points" or a "radius""#)
        .says(r#"there is no "shapes" to draw; the keys found are "version", "layers""#);
    sandbox.run("thumbnail b.prop -o b.png").complains("\"layers\"");
}

fn random_shape(rng: &mut Rng) -> Value {
    let point = |rng: &mut Rng| {
        let [x, y] = [(); 2].map(|()| f64::from(rng.i32(-400..400)) / 4.0);
        [json!({"x": x, "y": y}), json!([x, y]), json!(format!("({x}, {y})"))][rng.usize(..3)].clone()
    };
    let mut shape = match rng.u8(..4) {
        0 => json!({"type": "circle", "radius": 12}),
        1 => json!({"type": "circle", "radius": 7, "center": point(rng)}),
        2 => json!({"type": "line", "points": [point(rng), point(rng)]}),
        _ => json!({"type": "polygon", "points": [point(rng), point(rng), point(rng)], "closed": rng.bool()}),
    };
    let scale = [json!(2), json!([-1.5, 1.5]), json!({"x": 3, "y": 0.5})][rng.usize(..3)].clone();
    let width = ["width", "stroke_width", "line_width"][rng.usize(..3)];
    let rotation = ["rotation", "rotation_deg"][rng.usize(..2)];
    for (key, value) in
        [("position", point(rng)), (rotation, json!(1.25)), ("scale", scale), (width, json!(3))]
    {
        if rng.bool() {
            shape[key] = value;
        }
    }
    shape["visible"] = json!(rng.u8(..4) > 0);
    shape
}

#[test]
fn transform_moves_every_spelling_and_keeps_it() {
    let sandbox = Sandbox::new();
    let all_shown = |text: &str| measures(&read(&text.replace("\"visible\": false", "\"visible\": true")));
    let mut texts = Vec::new();
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        texts.push(with_shapes((0..5).map(|_| random_shape(&mut rng)).collect()));
        sandbox.write(&format!("{seed}.prop"), &texts[seed as usize]);
    }
    let untouched = sandbox.everything();
    sandbox.run("normalize").exits(0);
    assert_eq!(sandbox.everything(), untouched);

    sandbox.run("transform . --scale 2").exits(0);
    sandbox.run("transform . --rotate 90").exits(0);
    for (seed, text) in texts.iter().enumerate() {
        let changed = sandbox.text(&format!("{seed}.prop"));
        for (old, new) in all_shown(text).iter().zip(all_shown(&changed)) {
            let (lengths, points) = old.split_at(2 - old.len() % 2);
            let mut wanted: Vec<_> = lengths.iter().map(|length| 2.0 * length).collect();
            wanted.extend(points.chunks(2).flat_map(|point| [-2.0 * point[1], 2.0 * point[0]]));
            assert_eq!(wanted.len(), new.len(), "seed {seed}");
            assert!(
                wanted.iter().zip(&new).all(|(a, b)| (a - b).abs() < 1e-4),
                "seed {seed}: {wanted:?} {new:?}"
            );
        }
        for spelling in ["\"(", "position", "rotation\"", "scale", "stroke_width", "\"line_width", "false"] {
            assert_eq!(changed.matches(spelling).count(), text.matches(spelling).count(), "seed {seed}");
        }
    }
}

#[test]
fn set_and_diff_see_through_spellings() {
    let sandbox = Sandbox::new();
    let disc =
        json!({"type": "circle", "radius": 9, "position": [4, 0], "color": "red", "stroke_color": "navy"});
    sandbox.write("a.prop", with_shapes(json!([disc, disc])));
    sandbox.copy_in(&sandbox.path("a.prop"), "b.prop");
    sandbox.run("set b.prop --color #f00=gold --color navy=#123").exits(0);
    let shape = &sandbox.json("b.prop")["shapes"][0];
    assert_eq!([&shape["color"], &shape["stroke_color"]], ["#ffd700ff", "#112233ff"]);

    let plain = json!({"shape_type": "circle", "radius": 9, "center": {"x": 4, "y": 0}, "fill_color": "#f00",
        "outline_color": "#000080"});
    sandbox.write("b.prop", with_shapes(json!([plain, plain])));
    sandbox.run("diff --files a.prop b.prop").exits(0).lacks("shape");
    sandbox.edit("b.prop", |prop| prop["shapes"][1]["visible"] = json!(false));
    sandbox.run("diff --files a.prop b.prop").says("shape 1").says("visible").lacks("removed");
}

#[test]
fn merge_conflicts_where_two_keys_say_one_thing() {
    let merged = |ours: Value, theirs: Value| {
        let sandbox = Sandbox::new();
        for (name, change) in [("base.prop", json!({})), ("ours.prop", ours), ("theirs.prop", theirs)] {
            let mut prop = bar(json!({}));
            let mut disc = json!({"type": "circle", "radius": 9, "position": [0, 0]});
            disc.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
            prop["shapes"].as_array_mut().unwrap().push(disc);
            sandbox.write(name, pretty(&prop));
        }
        sandbox.run("merge base.prop ours.prop theirs.prop").code
    };
    assert_eq!(merged(json!({"position": [5, 0]}), json!({"stroke_color": "red"})), 0);
    assert_eq!(merged(json!({"position": [5, 0]}), json!({"position": [0, 5]})), 1);
    assert_eq!(merged(json!({"position": [5, 0]}), json!({"center": [5, 0]})), 1);
    assert_eq!(merged(json!({"outline_color": "blue"}), json!({"stroke_color": "red"})), 1);
    assert_eq!(merged(json!({"radius": 18}), json!({"scale": 2})), 1);
}

#[test]
fn the_schema_takes_every_spelling() {
    let sandbox = Sandbox::with(&["tests/fixtures/keys"]);
    let mut schemas = boon::Schemas::new();
    let mut compiler = boon::Compiler::new();
    compiler.add_resource("prop.json", sandbox.run("schema prop").exits(0).json()).unwrap();
    let schema = compiler.compile("prop.json", &mut schemas).unwrap();
    let is_valid =
        |shapes: Value| schemas.validate(&json!({"version": "1.0", "shapes": shapes}), schema).is_ok();
    let mut rng = Rng::with_seed(1);
    assert!(is_valid((0..200).map(|_| random_shape(&mut rng)).collect()));
    assert!(is_valid(sandbox.json("keys/stroke.prop")["shapes"].clone()));
    assert!(is_valid(json!([{"color": "SKY_BLUE", "stroke": "(1, 0.5, 0, 1)"}])));
    for wrong in [json!({"position": [1, 2, 3]}), json!({"line_width": -1}), json!({"stroke_color": 4})] {
        assert!(!is_valid(json!([wrong])), "{wrong}");
    }
}
