//! Keeping a library in step with its art: updates, placing, selecting and settings.

use serde_json::{Value, json};

use crate::grips::{BUCKET, HAMMER, drawings};
use crate::import::{bounds, import, svg};
use crate::support::{Sandbox, column, files_under};

const BAR: &str = r#"<rect x="10" y="40" width="80" height="20" fill="red"/>"#;
const LONGER_BAR: &str = r#"<rect x="10" y="40" width="90" height="20" fill="blue"/>"#;

fn without_shapes(mut prop: Value) -> Value {
    prop["shapes"].take();
    for key in ["checksum", "shapes"] {
        prop["metadata"]["import"][key].take();
    }
    prop
}

#[test]
fn an_update_renews_the_art_in_its_place_and_keeps_all_else() {
    let (sandbox, ..) = import(BAR, "--size 160 --preset melee --material wood");
    sandbox.edit("a.prop", |prop| (prop["prop_name"], prop["studio"]) = (json!("Mine"), json!([1])));
    let before = sandbox.json("a.prop");
    sandbox.run("import a.svg -o a.prop --update").exits(0).says("unchanged");
    sandbox.write("a.svg", svg(LONGER_BAR));
    sandbox
        .run("import a.svg -o a.prop --update --diff")
        .exits(0)
        .says("+      \"fill_color\": \"#0000ffff\"");
    assert_eq!(sandbox.json("a.prop"), before);

    let rows = sandbox.run("import a.svg -o a.prop --update --preset tool --format json").exits(0).json();
    assert_eq!((&rows[0]["status"], &rows[0]["notes"]), (&json!("updated"), &json!([])));
    assert_eq!(bounds(&sandbox), [-80.0, -20.0, 180.0, 40.0]);
    assert_eq!(without_shapes(sandbox.json("a.prop")), without_shapes(before));
}

#[test]
fn an_update_follows_a_transform_and_a_resized_page() {
    let (sandbox, ..) = import(BAR, "--size 160");
    sandbox.run("transform a.prop --rotate 90 --scale 0.5 --origin -80,0").exits(0);
    sandbox.write("a.svg", svg(LONGER_BAR).replace("0 0 100 100", "-50 -20 400 300"));
    sandbox.run("import a.svg -o a.prop --update").exits(0);
    assert_eq!(bounds(&sandbox), [-10.0, 0.0, 20.0, 90.0]);
}

#[test]
fn an_update_says_what_may_no_longer_fit() {
    let (sandbox, ..) = import(BAR, "--size 160 --preset melee");
    sandbox.write("a.svg", svg(&BAR.replace("80", "45")));
    let output = sandbox.run("import a.svg -o a.prop --update --size 50").exits(0);
    output.complains("anchor \"impact\" is no longer on the art").complains("keeps the earlier scale");

    // As a prop from 0.1 is.
    let (sandbox, ..) = import(BAR, "--size 300");
    sandbox
        .edit("a.prop", |prop| prop["metadata"] = json!({}))
        .write("a.svg", svg(&BAR.replace("red", "blue")));
    sandbox.run("import a.svg -o a.prop --update").exits(0).complains("fitted over the old");
    assert_eq!(bounds(&sandbox), [-150.0, -37.5, 300.0, 75.0]);
}

#[test]
fn a_failed_update_leaves_the_prop_and_the_rest_go_on() {
    let sandbox = drawings(&[("a", BAR), ("b", BAR)], "");
    let before = sandbox.bytes("props/a.prop");
    sandbox.write("art/a.svg", "<svg").write("art/b.svg", svg(LONGER_BAR)).write("art/c.svg", svg(BAR));
    let rows = sandbox.run("import art -o props --update --format json").exits(1).json();
    assert_eq!(column(&rows, "status"), ["failed", "updated", "created"]);
    assert_eq!(sandbox.bytes("props/a.prop"), before);
}

#[test]
fn art_is_mirrored_with_its_markers() {
    let body = format!(r#"{BAR}<line id="grip:hand" x1="20" y1="45" x2="30" y2="55"/>"#);
    for (options, expected) in [("--mirror", [30.0, -5.0, 135.0]), ("--mirror y", [-30.0, 5.0, -45.0])] {
        let (_, prop, _) = import(&body, &format!("--size 80 {options}"));
        assert_eq!(
            ["x", "y", "rotation_deg"].map(|key| prop["anchors"]["hand"][key].as_f64().unwrap()),
            expected
        );
    }
}

#[test]
fn tilted_art_is_stood_on_its_base() {
    for degrees in [-40, -12, 0, 25, 44] {
        let bottle =
            format!(r#"<path d="M35 90V45L46 30V10h8V30L65 45V90z" transform="rotate({degrees} 50 50)"/>"#);
        let (sandbox, prop, _) = import(&bottle, "--stand --size 80");
        assert_eq!(bounds(&sandbox), [-15.0, -40.0, 30.0, 80.0], "{degrees}");
        let mut corners = prop["shapes"][0]["points"].as_array().unwrap().iter();
        assert!(corners.any(|corner| *corner == json!({"x": 15.0, "y": 40.0})), "{degrees}");
    }
}

#[test]
fn select_takes_one_object_from_a_sheet() {
    let sheet = r##"<g transform="scale(0.5)"><g id="bat"><rect width="80" height="20" fill="red"/>
            <circle id="grip:bat" cx="10" cy="10" r="1"/></g></g>
        <g id="layer" style="display:none"><circle data-name="Old ball" cx="70" cy="70" r="9" fill="blue"/></g>
        <symbol id="tile"><rect width="9" height="9" fill="lime"/></symbol><rect y="90" width="5" height="5"/>"##;
    let (sandbox, bat, _) = import(sheet, "--select bat --size 80");
    assert_eq!(bounds(&sandbox), [-40.0, -10.0, 80.0, 20.0]);
    assert_eq!((&bat["prop_name"], &bat["anchors"]["bat"]["x"]), (&json!("bat"), &json!(-30.0)));
    sandbox.run("import a.svg -o a.prop --update").exits(0).says("unchanged");

    let mut command = sandbox.command("import a.svg -o out --select tile --select");
    crate::support::finish(command.arg("Old ball"), b"").exits(0);
    for (file, color) in [("out/a-tile.prop", "#00ff00ff"), ("out/a-Old-ball.prop", "#0000ffff")] {
        let prop = sandbox.json(file);
        assert_eq!(column(&prop["shapes"], "fill_color"), [color]);
        assert_eq!(prop["anchors"].as_object().unwrap().len(), 1);
    }
    sandbox.run("import a.svg -o b.prop --select baat").exits(1).complains("write \"bat\" if you meant that");
}

#[test]
fn settings_give_each_file_its_options() {
    let sandbox = Sandbox::new();
    sandbox.write("art/hammer.svg", svg(HAMMER)).write("art/bucket.svg", svg(BUCKET));
    let settings = "[[import]]\npreset = \"auto\"\nsize = 100\n\n\
        [[import]]\nfiles = \"art/hammer.svg\"\nsize = 200\nmaterial = \"metal\"\n";
    sandbox.write("stickstage.toml", settings);
    let heights = || {
        let entries = sandbox.run("list props --format json").json();
        [4, 5].map(|row| entries[row]["bounds"]["h"].as_f64().unwrap())
    };
    let rows = sandbox.run("import art -o props --format json").exits(0).json();
    assert_eq!([0, 1].map(|row| rows[row]["suggestion"]["kind"].clone()), ["loop", "shaft"]);
    assert_eq!(
        (heights(), sandbox.json("props/hammer.prop")["material_preset"].take()),
        ([100.0, 200.0], json!("metal"))
    );
    sandbox.run("import art -o props --force --size 64").exits(0);
    assert_eq!(heights(), [64.0, 64.0]);

    sandbox.replace("stickstage.toml", "material", "materal");
    sandbox.run("import art -o other").exits(2).complains("stickstage.toml:8:1").complains("\"material\"");
    assert!(!files_under(&sandbox.path("")).iter().any(|file| file.starts_with("other")));
}
