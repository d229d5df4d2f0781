//! `list` and `init`.

use serde_json::json;

use crate::support::{Sandbox, anchor, bar, column, pretty};

#[test]
fn list_gives_the_built_ins_then_usable_props_by_name_and_path() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty/legacy.prop", "tests/fixtures/faulty/future.prop"]);
    for (file, name) in [("a", "zebra"), ("c", "Apple"), ("b", "apple"), ("Mango", "")] {
        sandbox.write(&format!("{file}.prop"), pretty(&bar(json!({}))).replace("Bar", name));
    }
    let output = sandbox.run("list --format json").exits(0).complains("legacy.prop").complains("future.prop");
    let entries = output.json();
    assert_eq!(
        column(&entries, "id"),
        ["crate", "ball", "plank", "triangle", "b.prop", "c.prop", "Mango.prop", "a.prop"]
    );
    assert_eq!(entries[1]["bounds"], json!({"x": -36.0, "y": -36.0, "w": 72.0, "h": 72.0}));
    let mango = json!({
        "id": "Mango.prop", "name": "Mango", "material_preset": "none", "is_custom": true,
        "bounds": {"x": -100.0, "y": -10.0, "w": 200.0, "h": 20.0},
        "collision_hull": [[-100.0, -10.0], [100.0, -10.0], [100.0, 10.0], [-100.0, 10.0]],
        "collision": "hull",
        "collision_parts": [[[-100.0, -10.0], [100.0, -10.0], [100.0, 10.0], [-100.0, 10.0]]],
        "mass": 4.34,
        "anchors": {"origin": crate::support::anchor("pivot", 0.0, 0.0, 0.0)},
        "used_by": [],
        "metadata": {},
    });
    assert_eq!(entries[6], mango);
}

#[test]
fn a_line_widens_the_bounds_but_not_the_hull() {
    let mut prop = bar(json!({}));
    let line = json!({"type": "line", "points": [{"x": 0, "y": 0}, {"x": 0, "y": 90}], "width": 8});
    prop["shapes"].as_array_mut().unwrap().push(line);
    let entries = Sandbox::new().write("a.prop", pretty(&prop)).run("list --format json").json();
    assert_eq!(entries[4]["bounds"]["h"], 100.0);
    assert_eq!(entries[4]["collision_hull"].as_array().unwrap().len(), 4);
}

#[test]
fn init_writes_the_samples_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("new/props/sword.prop", "mine");
    sandbox.run("init new").exits(0).says("kept new/props/sword.prop");
    assert_eq!(sandbox.text("new/props/sword.prop"), "mine");
    assert_eq!(sandbox.json("new/props/staff.prop"), Sandbox::with(&["props/staff.prop"]).json("staff.prop"));
    sandbox.run("init new").exits(0).says("Wrote 0 samples");
}

#[test]
fn what_init_writes_passes_every_check() {
    let sandbox = Sandbox::new();
    sandbox.run("init .").exits(0);
    for check in ["validate --strict", "fmt --check", "normalize --check", "test", "snapshot --update"] {
        assert_eq!(sandbox.run(check).exits(0).stderr, "", "{check}");
    }
}

#[test]
fn list_filters_by_role_material_use_and_art() {
    let sandbox = Sandbox::new();
    let mut held = bar(json!({"grip": anchor("grip", 0.0, 0.0, 0.0)}));
    held["material_preset"] = json!("metal");
    let mut blue = bar(json!({}));
    blue["shapes"][0]["fill_color"] = json!("#00f");
    let object =
        json!({"id": "a", "type": "prop", "asset_id": "res://props/held.prop", "position": {"x": 0, "y": 0}});
    sandbox
        .write("props/held.prop", pretty(&held))
        .write("props/copy.prop", bar(json!({})).to_string())
        .write("props/blue.prop", pretty(&blue))
        .write("scenes/a.scene", pretty(&json!({"version": "1.0", "objects": [object]})));
    let listed = |filter: &str| sandbox.run(&format!("list props {filter} --format json")).exits(0).json();
    for (filter, ids) in [
        ("--material metal", &["props/held.prop"][..]),
        ("--unused", &["props/blue.prop", "props/copy.prop"]),
        ("--duplicates", &["props/copy.prop", "props/held.prop"]),
        ("--duplicates --role grip", &["props/held.prop"]),
        ("--duplicates --without-role grip", &["props/copy.prop"]),
    ] {
        assert_eq!(column(&listed(filter), "id"), ids, "{filter}");
    }
    assert_eq!(listed("--material metal")[0]["used_by"], json!(["scenes/a.scene"]));

    sandbox.write("scenes/broken.scene", "{\"../props/blue.prop\"");
    assert_eq!(column(&listed("--unused"), "id"), ["props/copy.prop"]);
}
