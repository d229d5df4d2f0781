//! The cache of `snapshot` never hides a change.

use serde_json::json;

use crate::support::{Sandbox, bar, files_under, pretty};

/// A prop, a figure, a scene that uses both and a theme, with a warm cache.
fn project() -> Sandbox {
    let sandbox = Sandbox::with(&["themes/dark.json", "scenes/cast/sprout.stk"]);
    let objects = json!([
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}},
        {"id": "bar", "type": "prop", "asset_id": "a.prop", "position": {"x": 0, "y": -12}},
        {"id": "sam", "type": "stickman", "asset_id": "sprout.stk", "position": {"x": 115, "y": 0}},
    ]);
    sandbox.write("a.prop", pretty(&bar(json!({}))));
    sandbox.write("a.scene", pretty(&json!({"version": "1.0", "objects": objects})));
    sandbox.write("stickstage.toml", "theme = \"dark.json\"\n");
    sandbox.run("snapshot --update").exits(0);
    sandbox.run("snapshot").exits(0);
    assert_eq!(files_under(&sandbox.path(".cache")).len(), 3);
    sandbox
}

#[test]
fn a_change_to_an_asset_to_what_it_uses_to_the_theme_or_to_a_baseline_is_seen() {
    let sandbox = project();
    let background = sandbox.run("theme show stage.bg_color --theme dark.json --format json").exits(0).json();
    for (file, old, new, checked, changed) in [
        ("a.prop", "#ff0000", "#00ff00", "a.prop", "a.prop.thumbnail.png"),
        ("a.prop", "#ff0000", "#00ff00", "a.scene", "a.scene.frame-0.png"),
        ("sprout.stk", "\"torso\": ", "\"torso\": 1", "a.scene", "a.scene.frame-0.png"),
        ("dark.json", background.as_str().unwrap(), "#123456", "a.prop", "a.prop.holding.png"),
        ("stickstage.toml", "dark.json", "light", "a.prop", "a.prop.holding.png"),
        ("snapshots/a.prop.gameplay.txt", "none", "wood", "a.prop", "a.prop.gameplay.txt"),
    ] {
        let original = sandbox.text(file);
        let modified = sandbox.path(file).metadata().unwrap().modified().unwrap();
        sandbox.write(file, original.replace(old, new));
        std::fs::File::options()
            .write(true)
            .open(sandbox.path(file))
            .unwrap()
            .set_modified(modified)
            .unwrap();
        sandbox.run(&format!("snapshot {checked}")).exits(1).says(&format!("changed  {changed}"));
        sandbox.write(file, original);
        sandbox.run("snapshot").exits(0);
    }
}

#[test]
fn a_pass_within_a_tolerance_does_not_count_without_it() {
    let sandbox = project();
    sandbox.replace("a.prop", "#ff0000", "#fe0000");
    sandbox.run("snapshot a.prop --tolerance 4").exits(0);
    sandbox.run("snapshot a.prop").exits(1);
}

#[test]
fn a_damaged_entry_is_passed_over() {
    let sandbox = project();
    let expected = sandbox.run("snapshot --no-cache").exits(0).stdout;
    for content in [&b""[..], &[0], &[9, 9, 9]] {
        for entry in files_under(&sandbox.path(".cache")) {
            sandbox.write(&format!(".cache/{entry}"), content);
        }
        assert_eq!(sandbox.run("snapshot").exits(0).stdout, expected);
    }
}

#[test]
fn the_cache_is_pruned_to_its_size() {
    let sandbox = Sandbox::with(&["props"]);
    sandbox.run("thumbnail props -o out --cache-size 0.05").exits(0);
    let sizes = files_under(&sandbox.path(".cache")).into_iter();
    let total: usize = sizes.map(|entry| sandbox.bytes(&format!(".cache/{entry}")).len()).sum();
    assert!((1..=50_000).contains(&total), "{total}");
}
