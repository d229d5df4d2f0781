//! `export catalog`, atlases of several pages, and house rules for a library that is published.

use serde_json::json;

use crate::support::{Sandbox, anchor, bar, pretty, scene_of};

#[test]
fn the_catalogue_has_each_props_facts_as_text_and_credits_them() {
    let sandbox = Sandbox::new();
    let mut prop = bar(json!({"primary_grip": anchor("grip", 0.0, 0.0, 0.0)}));
    prop["prop_name"] = json!("<b>Bar</b>");
    prop["metadata"] = json!({"license": "CC BY 4.0", "author": "<script>"});
    sandbox.write("props/a #1.prop", pretty(&prop)).write("props/b.prop", pretty(&bar(json!({}))));
    sandbox.write("stickstage.toml", "").write("scenes/s.scene", scene_of(&["res://props/a #1.prop"]));
    sandbox.run("export catalog props -o site").exits(0).says("2 props in site/index.html");
    let index = sandbox.text("site/index.html");
    for part in [
        "&lt;b&gt;Bar",
        "holds/a%20%231.png",
        "primary_grip (grip)",
        "<dd>scenes/s.scene",
        "<dd>&lt;script&gt;",
        "No grip",
    ] {
        assert!(index.contains(part), "{part}");
    }
    assert_eq!(sandbox.image("site/holds/a #1.png").width, 320);
    assert!(sandbox.text("site/credits.html").contains("<h2>CC BY 4.0</h2>\n<h3>&lt;script&gt;</h3>"));
    sandbox.run_in("scenes", "export catalog ../props -o ../site --check").exits(0);
    sandbox.write("site/index.html", "mine").run("export catalog props -o site").exits(2);
}

#[test]
fn an_atlas_goes_on_to_more_pages() {
    let sandbox = Sandbox::with(&["props"]);
    sandbox.run("export atlas props -o whole.png").exits(0);
    sandbox.run("export atlas props -o out/a.png --max-size 600 --power-of-two").exits(0);
    let first = sandbox.json("out/a.json");
    let others = first["meta"]["related_multi_packs"].as_array().unwrap().iter();
    let pages: Vec<_> = others.map(|name| sandbox.json(&format!("out/{}", name.as_str().unwrap()))).collect();
    let mut frames = 0;
    for page in pages.iter().chain([&first]) {
        let image = sandbox.image(&format!("out/{}", page["meta"]["image"].as_str().unwrap()));
        assert!([image.width, image.height].iter().all(|side| side.is_power_of_two() && *side <= 512));
        frames += page["frames"].as_object().unwrap().len();
    }
    assert_eq!(frames, sandbox.json("whole.json")["frames"].as_object().unwrap().len());
    sandbox.run("export atlas props -o out/a.png").exits(0);
    assert!(!sandbox.path("out/a-2.png").exists());
    sandbox
        .run("export atlas props/sword.prop -o b.png --max-size 16")
        .exits(2)
        .complains("doesn't fit a page of 16 px");
}

#[test]
fn house_rules_want_a_least_size_and_a_licence_that_is_not_empty() {
    let sandbox = Sandbox::new();
    let mut prop = bar(json!({}));
    prop["metadata"] = json!({"licence": " "});
    sandbox.write("a.prop", pretty(&prop));
    sandbox.write("stickstage.toml", "[[require]]\nmin_size = 5000\nmetadata = [\"licence\"]");
    sandbox.run("validate --strict").exits(1).says("5000 px at least").says("\"licence\" is empty");
}
