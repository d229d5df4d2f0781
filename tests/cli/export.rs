use serde_json::{Value, json};

use crate::support::{Sandbox, anchor, bar, pretty};

#[test]
fn every_bundled_prop_comes_back_from_svg_the_same() {
    let sandbox = Sandbox::with(&["props"]);
    sandbox.run("export svg props -o svg").exits(0);
    assert_eq!(sandbox.run("import svg -o back").exits(0).stderr, "");
    let [before, after] = ["props", "back"].map(|folder| {
        sandbox.run(&format!("export atlas {folder} -o {folder}.png --scale 3")).exits(0);
        (sandbox.json(&format!("{folder}.json"))["frames"].clone(), sandbox.bytes(&format!("{folder}.png")))
    });
    assert_eq!(before.0, after.0);
    assert!(before.1 == after.1);
    sandbox.run("export svg back -o again").exits(0);
    assert_eq!(sandbox.text("again/guitar.svg"), sandbox.text("svg/guitar.svg"));
}

#[test]
fn anchors_survive_what_a_vector_editor_does_to_them() {
    let mut tip = anchor("impact", 99.125, -3.5, -123.45);
    (tip["allowed_hands"], tip["z_index_offset"]) = (json!("right_only"), json!(4));
    let prop = bar(json!({"tip": tip}));
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", pretty(&prop)).run("export svg a.prop -o a.svg").exits(0);
    // Moved on the page, with a marker's transform baked into its points and its layer hidden.
    let edited = sandbox
        .text("a.svg")
        .replace("<g id=\"art\"", "<g transform=\"translate(7 9)\"><g id=\"art\"")
        .replace("<g id=\"anchors\"", "<g style=\"display:none\" id=\"anchors\"")
        .replace(
            "</svg>",
            r#"<g id="mount:new"><ellipse cx="5" cy="6" rx="3" ry="3"/><path d="m5 6v10"/></g></g></svg>"#,
        );
    sandbox.write("a.svg", edited).run("import a.svg -o b.prop").exits(0);
    let mut expected = prop["anchors"].clone();
    expected["new"] = anchor("mount", 5.0, 6.0, 90.0);
    assert_eq!(sandbox.json("b.prop")["anchors"], expected);
    assert_eq!(sandbox.json("b.prop")["shapes"][0]["points"][0], json!({"x": -100.0, "y": -10.0}));
}

#[test]
fn godot_scenes_are_pinned_for_both_versions() {
    let mut prop = bar(json!({"grip": anchor("grip", -60.0, 4.5, 90.0)}));
    prop["prop_name"] = json!("A \"bar\"/2\n[node]");
    prop["material_preset"] = json!("rubber");
    prop["shapes"][0]["outline_color"] = json!("#00000080");
    let sandbox = Sandbox::with(&["tests/fixtures/faulty/legacy.prop"]);
    sandbox
        .write("a.prop", pretty(&prop))
        .run("export godot . -o out")
        .exits(1)
        .complains("legacy.prop: no closed shape");
    insta::assert_snapshot!("godot_4", sandbox.text("out/a.tscn"));
    sandbox.run("export godot a.prop -o a.tscn --godot 3").exits(0);
    insta::assert_snapshot!("godot_3", sandbox.text("a.tscn"));
}

#[test]
fn an_atlas_frame_holds_its_art_with_pivot_anchors_and_hull() {
    let sandbox = Sandbox::with(&["props"]);
    sandbox.write("props/more/bar.prop", pretty(&bar(json!({"tip": anchor("impact", 100.0, 5.0, 0.0)}))));
    sandbox.run("export atlas props -o out --scale 2 --padding 3").exits(0).says("15 frames");
    let (atlas, image) = (sandbox.json("out/atlas.json"), sandbox.image("out/atlas.png"));
    assert_eq!(
        [&atlas["meta"]["image"], &atlas["meta"]["size"]],
        [&json!("atlas.png"), &json!({"w": image.width, "h": image.height})]
    );
    let frame = &atlas["frames"]["more/bar"];
    assert_eq!(
        [&frame["pivot"], &frame["pivot_px"]],
        [&json!({"x": 0.5, "y": 0.5}), &json!({"x": 200.0, "y": 20.0})]
    );
    assert_eq!(frame["anchors"]["tip"], anchor("impact", 400.0, 30.0, 0.0));
    assert_eq!(frame["hull"], json!([[0.0, 0.0], [400.0, 0.0], [400.0, 40.0], [0.0, 40.0]]));
    let rect = |frame: &Value| ["x", "y", "w", "h"].map(|key| frame["frame"][key].as_u64().unwrap() as usize);
    let [x, y, w, h] = rect(frame);
    assert_eq!(
        (w, h, image.at(x, y), image.at(x + w - 1, y + h - 1)),
        (400, 40, [255, 0, 0, 255], [255, 0, 0, 255])
    );
    for [x, y, w, h] in atlas["frames"].as_object().unwrap().values().map(rect) {
        assert!((x - 3..x + w + 3).all(|at| image.at(at, y - 3)[3] == 0 && image.at(at, y + h + 2)[3] == 0));
    }
    sandbox.run("export atlas props -o out --scale 50").exits(2).complains("8,192");
}

#[test]
fn an_export_replaces_its_own_files_and_no_others() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    for (kind, output, guarded) in [
        ("svg", "a.svg", "a.svg"),
        ("godot", "a.tscn", "a.tscn"),
        ("atlas", "a.png", "a.json"),
        ("atlas", "b.png", "b.png"),
    ] {
        let export = format!("export {kind} sword.prop -o {output}");
        sandbox.write(guarded, "my work").run(&export).exits(2).complains("--force");
        assert_eq!(sandbox.text(guarded), "my work");
        sandbox.run(&format!("{export} --force")).exits(0);
        sandbox.run(&export).exits(0);
    }
}

#[test]
fn check_fails_for_an_export_that_is_missing_stale_or_edited() {
    for (export, written) in [
        ("svg sword.prop -o a.svg", "a.svg"),
        ("godot sword.prop -o out --helper", "out/stickstage_attach.gd"),
        ("atlas sword.prop -o a.png", "a.json"),
    ] {
        let sandbox = Sandbox::with(&["props/sword.prop"]);
        let (export, check) = (format!("export {export}"), format!("export {export} --check"));
        sandbox.run(&check).exits(1);
        assert!(!sandbox.path(written).exists());
        sandbox.run(&export).exits(0);
        sandbox.run(&check).exits(0);
        sandbox.run("anchor set sword.prop primary_grip --at 1,2").exits(0);
        sandbox.run(&check).exits(1);
        sandbox.run(&export).exits(0);
        sandbox.run(&check).exits(0);
        sandbox.write(written, sandbox.text(written).replacen('0', "1", 1)).run(&check).exits(1);
    }
}

#[test]
fn an_atlas_has_colour_beyond_the_edges_and_an_anchor_for_pixijs() {
    let sandbox = Sandbox::new();
    let disc =
        json!({"shape_type": "circle", "center": {"x": 10, "y": 0}, "radius": 20, "fill_color": "#ffcc00"});
    sandbox.write("a.prop", pretty(&json!({"version": "1.0", "shapes": [disc]})));
    sandbox.run("export atlas a.prop -o a.png").exits(0);
    assert_eq!(sandbox.json("a.json")["frames"]["a"]["anchor"], json!({"x": 0.25, "y": 0.5}));
    let image = sandbox.image("a.png");
    let [red, green, blue, alpha] = image.at(5, 5);
    assert!(red == 255 && green.abs_diff(204) < 16 && blue == 0 && alpha == 0, "{:?}", image.at(5, 5));
}
