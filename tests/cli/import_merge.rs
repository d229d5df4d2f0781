//! `import --update` merges new art with what was done to the prop.

use serde_json::{Value, json};

use crate::support::{Sandbox, column};

pub const HANDLE: &str = r##"<rect x="0" y="40" width="100" height="10" fill="#884400"/>"##;
pub const HEAD: &str =
    r##"<path d="M70 10 Q110 20 100 70 L70 60 Z" fill="#999999" stroke="#111111" stroke-linejoin="round"/>"##;
const LONG_HANDLE: &str = r##"<rect x="-20" y="40" width="120" height="10" fill="#884400"/>"##;
const RING: &str = r##"<circle cx="10" cy="45" r="4" fill="#884400"/>"##;
const UPDATE: &str = "import art -o props --update";

pub fn svg(parts: &[&str]) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-50 0 200 100\">\n{}\n</svg>\n",
        parts.join("\n")
    )
}

fn axe() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("stickstage.toml", "").write("art/axe.svg", svg(&[HANDLE, HEAD]));
    sandbox.run("import art -o props --scale 1").exits(0);
    sandbox
}

fn shapes(sandbox: &Sandbox) -> Value {
    sandbox.json("props/axe.prop")["shapes"].clone()
}

fn width(shape: &Value) -> f64 {
    let xs: Vec<_> = column(&shape["points"], "x").iter().map(|x| x.as_f64().unwrap()).collect();
    xs.iter().copied().fold(f64::MIN, f64::max) - xs.iter().copied().fold(f64::MAX, f64::min)
}

#[test]
fn a_prop_that_was_never_imported_keeps_its_hidden_shapes_and_own_keys() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    let hidden = json!({"shape_type": "circle", "center": {"x": 0, "y": 0}, "radius": 5, "visible": false});
    sandbox.edit("sword.prop", |prop| {
        prop["shapes"][1]["damage"] = json!(7);
        prop["shapes"][1]["fill_color"] = json!("#123456");
        prop["shapes"].as_array_mut().unwrap().insert(3, hidden.clone());
    });
    let count = sandbox.json("sword.prop")["shapes"].as_array().unwrap().len();
    sandbox.run("export svg sword.prop -o sword.svg").exits(0);
    sandbox.replace("sword.svg", "#123456", "#654321");
    sandbox.run("import sword.svg -o sword.prop --update").exits(0);
    let shapes = sandbox.json("sword.prop")["shapes"].clone();
    assert_eq!(shapes.as_array().unwrap().len(), count);
    assert_eq!(shapes[1]["damage"], 7);
    assert!(shapes[1]["fill_color"].as_str().unwrap().starts_with("#654321"), "{}", shapes[1]);
    assert_eq!(shapes[3], hidden);
}

#[test]
fn unchanged_art_changes_no_byte_whatever_was_done_to_the_prop() {
    let sandbox = axe();
    sandbox.run("transform props/axe.prop --size 301 --rotate 17").exits(0);
    sandbox.run("set props/axe.prop --color 884400=00ff00").exits(0);
    sandbox.write("art/axe.svg", svg(&[HANDLE, HEAD]).replace('\n', "\r\n"));
    let before = sandbox.everything();
    sandbox.run(UPDATE).exits(0).says("unchanged");
    assert_eq!(sandbox.everything(), before);
}

#[test]
fn a_redraw_keeps_colours_solidity_keys_and_added_shapes() {
    let sandbox = axe();
    sandbox.run("transform props/axe.prop --scale 2").exits(0);
    sandbox.run("set props/axe.prop --color 884400=00ff00").exits(0);
    let own = json!({"shape_type": "circle", "radius": 3, "fill_color": "#ff00ff"});
    sandbox.edit("props/axe.prop", |axe| {
        axe["shapes"][0]["solid"] = json!(false);
        axe["shapes"][0]["sound"] = json!("thud");
        axe["shapes"].as_array_mut().unwrap().push(own.clone());
    });
    let head = shapes(&sandbox)[1].clone();
    sandbox.write("art/axe.svg", svg(&[RING, LONG_HANDLE, HEAD])).run(UPDATE).exits(0).says("updated");
    let merged = shapes(&sandbox);
    assert_eq!(column(&merged, "fill_color"), ["#00ff00ff", "#00ff00ff", "#999999ff", "#ff00ff"]);
    assert_eq!(
        (&merged[1]["solid"], &merged[1]["sound"], width(&merged[1])),
        (&json!(false), &json!("thud"), 240.0)
    );
    assert_eq!((&merged[2], &merged[3]), (&head, &own));
}

#[test]
fn what_both_have_changed_is_named_and_left() {
    let sandbox = axe();
    sandbox.run("set props/axe.prop --color 999999=0000ff").exits(0);
    sandbox.edit("props/axe.prop", |axe| axe["shapes"][0]["points"][0]["y"] = json!(-3));
    let before = shapes(&sandbox);
    sandbox.write("art/axe.svg", svg(&[LONG_HANDLE, &HEAD.replace("999999", "aaaaaa"), RING]));
    let output = sandbox.run(UPDATE).exits(1);
    output
        .complains("shape 0 had its points changed here and in the art")
        .complains("shape 1 had its fill changed");
    let after = shapes(&sandbox);
    assert_eq!((&after[0], &after[1], &after[2]["radius"]), (&before[0], &before[1], &json!(4.0)));
    sandbox.run(UPDATE).exits(0).says("unchanged");
    sandbox.run(&format!("{UPDATE} --replace-shapes")).exits(0);
    assert_eq!(
        (width(&shapes(&sandbox)[0]), &shapes(&sandbox)[1]["fill_color"]),
        (120.0, &json!("#aaaaaaff"))
    );
}

#[test]
fn a_removed_shape_stays_removed_and_an_edited_one_outlives_its_art() {
    let sandbox = axe();
    sandbox.edit("props/axe.prop", |axe| {
        axe["shapes"][1]["sound"] = json!("clang");
        axe["shapes"].as_array_mut().unwrap().remove(0);
    });
    sandbox.write("art/axe.svg", svg(&[HANDLE])).run(UPDATE).exits(1).complains("is gone from the art");
    assert_eq!(column(&shapes(&sandbox), "sound"), ["clang"]);
}

#[test]
fn an_anchor_follows_its_marker_unless_it_was_moved() {
    let marked = |x: u8| {
        let marker = |id: &str, x: u8| format!(r#"<circle id="{id}:{id}" cx="{x}" cy="45" r="1"/>"#);
        svg(&[HANDLE, &marker("grip", x), &marker("impact", x + 50)])
    };
    let sandbox = Sandbox::new();
    sandbox.write("art/axe.svg", marked(10)).run("import art -o props --scale 1").exits(0);
    sandbox.run("transform props/axe.prop --scale 2").exits(0);
    sandbox.run("anchor set props/axe.prop impact --at 7,0").exits(0);
    sandbox.write("art/axe.svg", marked(20)).run(UPDATE).exits(1).complains("anchor \"impact\"");
    let anchors = &sandbox.json("props/axe.prop")["anchors"];
    assert_eq!([&anchors["grip"]["x"], &anchors["impact"]["x"]].map(Value::as_f64), [Some(-60.0), Some(7.0)]);
}

#[test]
fn the_link_survives_a_move_of_either_end() {
    let sandbox = axe();
    sandbox.run("mv props/axe.prop weapons/old/hatchet.prop").exits(0);
    sandbox.run("mv art/axe.svg art/tools/chopper.svg").exits(0);
    let record = &sandbox.json("weapons/old/hatchet.prop")["metadata"]["import"];
    assert_eq!(record["source"], "../../art/tools/chopper.svg");
    sandbox.write("art/tools/chopper.svg", svg(&[LONG_HANDLE, HEAD])).run(UPDATE).exits(0);
    assert_eq!(width(&sandbox.json("weapons/old/hatchet.prop")["shapes"][0]), 120.0);
    assert_eq!(sandbox.everything().keys().filter(|name| name.ends_with(".prop")).count(), 1);
}

#[test]
fn another_folder_of_props_is_left_alone() {
    let sandbox = axe();
    let before = sandbox.bytes("props/axe.prop");
    sandbox.write("art/axe.svg", svg(&[LONG_HANDLE])).run("import art -o small --update --size 12").exits(0);
    assert_eq!(
        (sandbox.bytes("props/axe.prop"), width(&sandbox.json("small/axe.prop")["shapes"][0])),
        (before, 12.0)
    );
}

#[test]
fn a_prop_of_0_2_is_adopted_with_its_edits() {
    let sandbox = axe();
    sandbox.run("transform props/axe.prop --scale 3").exits(0);
    sandbox.run("set props/axe.prop --color 884400=00ff00").exits(0);
    sandbox.edit("props/axe.prop", |axe| {
        axe["shapes"][1]["solid"] = json!(false);
        let record = axe["metadata"]["import"].as_object_mut().unwrap();
        record.retain(|key, _| ["origin", "x_axis", "y_axis"].contains(&key.as_str()));
    });
    let old = sandbox.bytes("props/axe.prop");
    let before = shapes(&sandbox);
    sandbox.run(UPDATE).exits(0).complains("keeps 1 shape in another colour");
    assert_eq!(shapes(&sandbox), before);
    assert_eq!(sandbox.json("props/axe.prop")["metadata"]["import"]["source"], "../art/axe.svg");

    sandbox.write("props/axe.prop", old).write("art/axe.svg", svg(&[LONG_HANDLE, HEAD])).run(UPDATE).exits(0);
    let after = shapes(&sandbox);
    assert_eq!(
        (width(&after[0]), &after[0]["fill_color"], &after[1]),
        (360.0, &json!("#00ff00ff"), &before[1])
    );
}

#[test]
fn diff_leaves_out_the_records_bookkeeping() {
    let sandbox = axe();
    sandbox.write("props/old.prop", sandbox.bytes("props/axe.prop"));
    sandbox
        .write("art/axe.svg", svg(&[LONG_HANDLE, HEAD]))
        .run("import art/axe.svg -o props/axe.prop --update")
        .exits(0);
    sandbox.run("diff --files props/old.prop props/axe.prop").says("shape 0").lacks("metadata");
}

#[test]
fn a_picture_of_a_prop_never_replaces_the_art_that_it_came_from() {
    let sandbox = Sandbox::new();
    sandbox.run("thumbnail crate -o art/box.png --size 64").exits(0);
    sandbox.run("import art -o props").exits(0);
    let art = sandbox.bytes("art/box.png");
    for command in ["thumbnail", "preview"] {
        let output = sandbox.run(&format!("{command} props -o art")).exits(2);
        output.complains("it is the art that props/box.prop was imported from");
        assert_eq!(sandbox.bytes("art/box.png"), art);
        sandbox.run(&format!("{command} props -o pictures/")).exits(0);
        sandbox.run(&format!("{command} props -o pictures/")).exits(0);
    }
    sandbox.run("thumbnail props -o art --force").exits(0);
}
