//! `import --split` and `--scale`.

use serde_json::{Value, json};

use crate::import_png::paint;
use crate::support::{Sandbox, column};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// 64 × 32 px, with a red block at each left, top, width and height. Its top left pixel is blue.
fn sheet(blocks: &[[usize; 4]], backdrop: [u8; 4]) -> Vec<u8> {
    paint([64, 32], |x, y| {
        let holds =
            |[left, top, w, h]: &&[usize; 4]| (*left..left + w).contains(&x) && (*top..top + h).contains(&y);
        match blocks.iter().find(holds) {
            Some([left, top, ..]) if [x, y] == [*left, *top] => BLUE,
            Some(_) => RED,
            None => backdrop,
        }
    })
}

/// Each prop's file with its width and height.
fn sizes(sandbox: &Sandbox) -> Value {
    let listed = sandbox.run("list props --format json").exits(0).json();
    let props = listed.as_array().unwrap().iter().filter(|prop| prop["is_custom"] == true);
    let size = |prop: &Value| json!(["w", "h"].map(|side| prop["bounds"][side].as_f64().unwrap() as u32));
    props.map(|prop| (prop["id"].as_str().unwrap().replace("props/", ""), size(prop))).collect()
}

const BLOCKS: [[usize; 4]; 4] = [[2, 4, 12, 4], [20, 2, 6, 12], [50, 3, 8, 8], [3, 20, 10, 10]];

#[test]
fn a_sheet_is_noticed_and_splits_by_islands_or_cells_at_one_scale() {
    let sandbox = Sandbox::new();
    sandbox
        .write("s.png", sheet(&BLOCKS, [0; 4]))
        .run("import s.png -o whole")
        .complains("a sheet of 4 sprites");
    sandbox.run("import s.png -o props --split islands --scale 2").exits(0);
    let expected =
        json!({"s-1.prop": [24, 8], "s-2.prop": [12, 24], "s-3.prop": [16, 16], "s-4.prop": [20, 20]});
    assert_eq!(sizes(&sandbox), expected);
    sandbox.run("import s.png -o props --update").exits(1).complains("say how to split it");

    sandbox.write("s.png", sheet(&BLOCKS, [255; 4]));
    let rows =
        sandbox.run("import s.png -o cells --split 16x16 --drop-background --format json").exits(0).json();
    assert_eq!(
        column(&rows, "prop"),
        ["1-1", "1-2", "1-4", "2-1"]
            .map(|cell| format!("cells/s-{cell}.prop"))
            .each_ref()
            .map(String::as_str)
    );
    sandbox.run("import s.png -o cells --split 15x16").exits(1).complains("cells of 15 × 16 don't fill");
}

#[test]
fn islands_keep_their_numbers_when_others_come() {
    let sandbox = Sandbox::new();
    sandbox
        .write("s.png", sheet(&BLOCKS[1..], [0; 4]))
        .run("import s.png -o props --split islands --scale 1")
        .exits(0);
    let mut blocks = BLOCKS;
    blocks[2][2] = 10;
    sandbox.write("s.png", sheet(&blocks, [0; 4]));
    let rows =
        sandbox.run("import s.png -o props --split islands --scale 1 --update --format json").exits(0).json();
    assert_eq!(column(&rows, "status"), ["created", "unchanged", "updated", "unchanged"]);
    let expected =
        json!({"s-1.prop": [6, 12], "s-2.prop": [10, 8], "s-3.prop": [10, 10], "s-4.prop": [12, 4]});
    assert_eq!(sizes(&sandbox), expected);
}

#[test]
fn an_atlas_names_its_sprites_and_turns_them_back() {
    let frame = |x, y, w, h, rotated| json!({"frame": {"x": x, "y": y, "w": w, "h": h}, "rotated": rotated});
    let by_name = json!({"frames": {"tools/saw.png": frame(2, 4, 12, 4, false), "../../axe.png": frame(20, 2, 12, 6, true)}});
    let entries = by_name["frames"].as_object().unwrap().iter().map(|(name, frame)| {
        let mut entry = frame.clone();
        entry["filename"] = json!(name);
        entry
    });
    let listed = json!({"frames": entries.collect::<Value>()});
    let starling = r#"<TextureAtlas><SubTexture name="tools/saw" x="2" y="4" width="12" height="4"/>
        <SubTexture name="axe" x="20" y="2" width="6" height="12" rotated="true"/></TextureAtlas>"#;
    for atlas in [by_name.to_string(), listed.to_string(), starling.into()] {
        let sandbox = Sandbox::new();
        sandbox.write("s.png", sheet(&BLOCKS, [0; 4])).write("s.data", atlas);
        sandbox.run("import s.png -o props --split s.data --scale 1").exits(0);
        assert_eq!(sizes(&sandbox), json!({"axe.prop": [12, 6], "tools/saw.prop": [12, 4]}));
        // Turned clockwise, the bottom left corner lay at the top left.
        let blue = &sandbox.json("props/axe.prop")["shapes"][1];
        assert!(blue["points"].as_array().unwrap().contains(&json!({"x": -6.0, "y": 3.0})), "{blue}");
    }
}

#[test]
fn a_bad_atlas_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("s.png", sheet(&BLOCKS, [0; 4]));
    for (atlas, cause) in [
        (r#"{"frames": {"a": {"frame": {"x": 3, "y": 0, "w": 0, "h": 8}}}}"#, "no frame with anything in it"),
        (r#"{"frames": {"a": {"frame": {"x": 60, "y": 0, "w": 9, "h": 9}}}}"#, "\"a\" is outside the sheet"),
        (r#"{"frames": {"a": {"frame": {"x": -1}}}}"#, "\"a\" has no place and size"),
        ("{}", "it has no \"frames\""),
        ("<a", "not valid XML"),
    ] {
        sandbox.write("s.json", atlas).run("import s.png -o props --split s.json").exits(1).complains(cause);
    }
}
