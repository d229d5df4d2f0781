use std::fs;

use serde_json::json;

use crate::support::{Sandbox, bar, column, pretty};

fn with_shapes(shapes: serde_json::Value) -> String {
    pretty(&json!({"version": "1.0", "shapes": shapes}))
}

#[test]
fn pictures_are_pinned() {
    let sandbox = Sandbox::with(&["props"]);
    sandbox
        .run("thumbnail crate ball plank triangle props/staff.prop props/briefcase.prop -o out --size 96")
        .exits(0);
    for name in ["crate", "ball", "plank", "triangle", "staff", "briefcase"] {
        let file = format!("{name}.png");
        insta::assert_binary_snapshot!(file.as_str(), sandbox.bytes(&format!("out/{file}")));
    }
}

#[test]
fn layers_keep_their_order_and_colours_on_straight_alpha() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.prop",
        with_shapes(json!([
            {"type": "circle", "radius": 100, "fill": "#ff000080"},
            {"type": "circle", "radius": 50, "fill": "#00f", "outline": "#0f0", "width": 20},
        ])),
    );
    sandbox.run("thumbnail a.prop -o a.png").exits(0);
    let image = sandbox.image("a.png");
    assert_eq!(image.at(0, 0), [0, 0, 0, 0]);
    assert_eq!(image.at(128, 128), [0, 0, 255, 255]);
    assert_eq!(image.at(180, 128), [0, 255, 0, 255]);
    assert_eq!(image.at(220, 128), [255, 0, 0, 128]);
    let soft = image.rgba.as_chunks::<4>().0.iter().filter(|pixel| (20..100).contains(&pixel[3]));
    assert!(soft.clone().count() > 100 && soft.clone().all(|pixel| pixel[..3] == [255, 0, 0]));
}

#[test]
fn a_wide_outline_far_from_the_origin_is_framed_whole() {
    let points = json!([{"x": 900000, "y": 0}, {"x": 900001, "y": 0}]);
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", with_shapes(json!([{"type": "line", "points": points, "width": 3}])));
    sandbox.run("thumbnail a.prop -o a.png").exits(0);
    assert_eq!(sandbox.image("a.png").content(), [16, 44, 239, 211]);
}

#[test]
fn images_mirror_the_input_folders() {
    let sandbox = Sandbox::new();
    let red = pretty(&bar(json!({})));
    sandbox.write("in/a/chair.prop", &red).write("in/b/chair.prop", red.replace("ff0000", "0000ff"));
    sandbox.write("in/b/Crate.v2.prop", &red).write("crate.prop", &red);
    for (inputs, images) in [
        ("in", vec!["o/a/chair.png", "o/b/Crate.v2.png", "o/b/chair.png"]),
        ("in/a/chair.prop in/b/chair.prop", vec!["o/a/chair.png", "o/b/chair.png"]),
        ("crate crate.prop", vec!["o/crate.png", "o/crate~2.png"]),
    ] {
        let report = sandbox.run(&format!("thumbnail {inputs} -o o --format json")).exits(0).json();
        assert_eq!(column(&report, "image"), images);
    }
    assert_eq!(sandbox.image("o/b/chair.png").at(128, 128), [0, 0, 255, 255]);
    sandbox.run("thumbnail in -o one.png").exits(2).complains("give a folder");
}

#[test]
fn the_cache_follows_content_and_options_and_heals() {
    let sandbox = Sandbox::new();
    let red = pretty(&bar(json!({})));
    sandbox.write("a.prop", &red).write("twin.prop", &red);
    let cached = |options: &str| {
        let report = sandbox.run(&format!("thumbnail . -o out --format json {options}")).exits(0).json();
        column(&report, "cached").iter().map(|flag| flag.as_bool().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(cached(""), [false, false]);
    assert_eq!(cached(""), [true, true]);
    assert_eq!(cached("--no-cache"), [false, false]);
    assert_eq!(cached("--size 32"), [false, false]);

    let time = sandbox.path("a.prop").metadata().unwrap().modified().unwrap();
    sandbox.write("a.prop", red.replace("ff0000", "00ff00"));
    fs::File::options().write(true).open(sandbox.path("a.prop")).unwrap().set_modified(time).unwrap();
    assert_eq!(cached(""), [false, true]);
    assert_eq!(sandbox.image("out/a.png").at(128, 128), [0, 255, 0, 255]);

    let good = sandbox.bytes("out/a.png");
    for entry in fs::read_dir(sandbox.path(".cache/thumbnails")).unwrap() {
        let path = entry.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        bytes[100] ^= 1;
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(cached(""), [false, false]);
    assert_eq!(sandbox.bytes("out/a.png"), good);
    assert_eq!(cached(""), [true, true]);
}

#[test]
fn a_prop_without_art_fails_and_the_rest_are_drawn() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty/art.prop"]);
    sandbox.write("a.prop", with_shapes(json!([])));
    sandbox.run("thumbnail . -o out").exits(1).complains("a.prop: it has no shape").complains("\"brown\"");
    assert!(sandbox.path("out/art.png").exists() && !sandbox.path("out/a.png").exists());
    sandbox.run("thumbnail crate -o art.prop/inside").exits(2).complains("can't write");
}
