use serde_json::json;

use crate::support::{Sandbox, anchor, bar, column, finish, pretty, repository};

#[test]
fn the_bundled_library_is_clean_under_strict() {
    Sandbox::with(&["props"]).run("validate --strict").exits(0).says("no findings");
}

#[test]
fn each_format_is_pinned() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty"]);
    insta::assert_snapshot!("full", sandbox.run("validate faulty").exits(1).stdout);
    insta::assert_snapshot!("short", sandbox.run("validate faulty --format short").exits(1).stdout);
    insta::assert_snapshot!(
        "github",
        sandbox.run("validate faulty/legacy.prop --format github").exits(0).stdout
    );
}

#[test]
fn json_gives_the_place_in_characters_and_as_a_pointer() {
    let sandbox = Sandbox::new();
    let text =
        pretty(&bar(json!({"a/é~": anchor("girp", 0.0, 0.0, 0.0)}))).replace("~\": {\n     ", "~\": {");
    sandbox.write("a.prop", &text);
    let report = sandbox.run("validate --format json").exits(1).json();
    assert_eq!([&report["files"], &report["errors"], &report["warnings"]], [1, 2, 0]);
    let found = &report["diagnostics"][1];
    assert_eq!(found["path"], "a.prop");
    assert_eq!(found["rule"], "unknown-role");
    assert_eq!(found["pointer"], "/anchors/a~1é~0/role");
    assert_eq!(found["line"], text.lines().position(|line| line.contains("girp")).unwrap() + 1);
    assert_eq!(found["column"], 23);
    assert_eq!(found["fixable"], true);
    assert!(found["message"].as_str().unwrap().contains(r#"write "grip" if you meant that"#));
}

#[test]
fn warnings_fail_only_under_strict() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty/legacy.prop"]);
    sandbox.run("validate").exits(0).says("2 warnings");
    sandbox.run("validate --strict").exits(1);
}

#[test]
fn advice_is_quiet_on_a_grip_in_a_loop_and_on_one_grip_for_each_hand() {
    let mut prop =
        bar(json!({"left": anchor("grip", 0.0, -22.0, 0.0), "right": anchor("grip", 0.0, -22.0, 0.0)}));
    prop["anchors"]["left"]["allowed_hands"] = json!("left_only");
    prop["anchors"]["right"]["allowed_hands"] = json!("right_only");
    Sandbox::new().write("a.prop", pretty(&prop)).run("validate --strict").exits(0);
}

#[test]
fn colour_follows_the_flag_and_no_color() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty/legacy.prop"]);
    let coloured = |args, variables: &[&str]| {
        let mut command = sandbox.command(args);
        finish(command.envs(variables.iter().map(|name| (name, "1"))), b"").stdout.contains('\x1b')
    };
    assert!(!coloured("validate", &[]));
    assert!(coloured("validate --color always", &[]));
    assert!(coloured("validate", &["CLICOLOR_FORCE"]));
    assert!(!coloured("validate", &["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn folders_are_walked_in_path_order_honouring_gitignore() {
    let sandbox = Sandbox::new();
    for name in
        ["z.prop", "a/B.PROP", "a/c.prop", "build/x.prop", ".hidden/x.prop", "a/._c.prop", "notes.txt"]
    {
        sandbox.write(name, "");
    }
    sandbox.write(".gitignore", "build/\n");
    for args in ["--jobs 1", "--jobs 7", "z.prop a . ./a/c.prop"] {
        let report = sandbox.run(&format!("validate --format json {args}")).exits(1).json();
        assert_eq!(column(&report["diagnostics"], "path"), ["a/B.PROP", "a/c.prop", "z.prop"]);
    }
    sandbox.run("validate build").exits(1).says("build/x.prop");
}

#[test]
fn nothing_to_check_is_a_failure_and_the_rest_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.run("validate").exits(2).complains("no prop, scene");
    sandbox.write("a.prop", pretty(&bar(json!({})))).write("notes.txt", "");
    sandbox.run("validate gone a.prop").exits(2).complains("gone").says("Checked 1 file");
    sandbox.run("validate notes.txt a.prop").exits(2).complains("notes.txt: this is not a prop");
}

#[test]
fn explain_gives_the_reason_and_suggests_for_a_slip() {
    let sandbox = Sandbox::new();
    sandbox.run("explain unknown-role").exits(0).says("nothing holds").says(r#""role": "muzzle""#);
    sandbox.run("explain unkown-role").exits(2).complains("did you mean unknown-role?");
    sandbox.run("explain").exits(0).says("coincident-grips");
}

#[test]
fn the_generated_pages_are_current() {
    for (page, args) in
        [("docs/reference/rules.md", "explain --all"), ("docs/reference/keys.md", "edit --keys")]
    {
        let written = std::fs::read_to_string(repository().join(page)).unwrap();
        assert!(written == Sandbox::new().run(args).stdout, "run `cargo run -- {args} > {page}`");
    }
}

#[test]
fn a_near_miss_names_the_key_that_was_meant_and_another_key_is_silent() {
    let sandbox = Sandbox::with(&["tests/fixtures/faults/typos.prop", "scenes", "props", "themes"]);
    let output = sandbox.run("validate --strict typos.prop").exits(1);
    output.says("\"prop_name\"").says("\"material_preset\"").says("\"fill_color\"");
    for (file, right, wrong) in [
        ("scenes/bonk.scene", "scene_name", "scene_nmae"),
        ("scenes/cast/sprout.stk", "line_width", "linewidth"),
        ("themes/dark.json", "bg_color", "bg_colour"),
        ("props/sword.prop", "metadata", "meta_data"),
    ] {
        if !file.ends_with(".scene") {
            sandbox.edit(file, |json| json["studio_notes"] = json!(1));
        }
        if !sandbox.text(file).contains(right) {
            sandbox.edit(file, |json| json[right] = json!({}));
        }
        sandbox.run(&format!("validate --strict {file}")).exits(0);
        let sound = sandbox.text(file);
        sandbox.replace(file, &format!("\"{right}\""), &format!("\"{wrong}\""));
        sandbox.run(&format!("validate --strict {file}")).exits(1).says(wrong).says(&format!("\"{right}\""));
        sandbox.write(file, sound);
    }
}

#[test]
fn what_godot_cannot_read_is_an_error_that_stops_no_other_command() {
    let sandbox = Sandbox::with(&["tests/fixtures/faults/nbsp.prop"]);
    let text = sandbox.text("nbsp.prop");
    let plain = text.replace('\u{a0}', " ");
    let utf16: Vec<_> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spaced = ["\u{a0}", "\u{3000}", "\u{2028}"].map(|space| text.replace('\u{a0}', space).into_bytes());
    for bytes in spaced.into_iter().chain([utf16]) {
        sandbox.write("a.prop", bytes);
        sandbox.run("validate a.prop").exits(1).says("unreadable-in-godot");
        sandbox.run("list a.prop").exits(0).says("Pebble");
    }
    sandbox.write("a.prop", plain.replace("Pebble", "A\u{a0}pebble"));
    sandbox.run("validate --strict a.prop").exits(0);
}

#[test]
fn a_use_that_names_a_missing_anchor_is_found() {
    let sandbox = Sandbox::with(&["props/flashlight.prop"]);
    let scene = |anchor: &str| {
        let at = json!({"x": 0, "y": 0});
        let torch = json!({"id": "torch", "type": "prop", "asset_id": "flashlight.prop", "position": at});
        let queue = json!([{"type": "equip", "prop_id": "torch"}, {"type": "use", "anchor": anchor}]);
        let sam = json!({"id": "sam", "type": "stickman", "position": at, "action_queue": queue});
        json!({"version": "1.0", "objects": [torch, sam]}).to_string()
    };
    sandbox.write("a.scene", scene("lens")).run("validate --strict a.scene").exits(0);
    let output = sandbox.write("a.scene", scene("lense")).run("validate --strict a.scene");
    output.exits(1).says("missing-anchor").says("\"lens\"");
}

#[test]
fn house_rules_apply_to_the_files_that_they_name() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    sandbox.write("weapons/bar.prop", pretty(&bar(json!({})))).write("bar.prop", pretty(&bar(json!({}))));
    let problems = |rule: &str| {
        sandbox.write("stickstage.toml", format!("[[require]]\nfiles = \"weapons/**\"\n{rule}\n"));
        let found = sandbox.run("validate --format json").json()["diagnostics"].take();
        assert!(column(&found, "path").iter().all(|path| *path == "weapons/bar.prop"));
        assert!(column(&found, "rule").iter().all(|rule| *rule == "house-rule"));
        column(&found, "message").iter().map(|message| message.as_str().unwrap()).collect::<String>()
    };
    for (met, broken, message) in [
        ("anchors = ['origin']", "anchors = ['primary_grip']", "no anchor \"primary_grip\""),
        ("roles = ['pivot']", "roles = ['impact']", "no anchor with the role impact"),
        ("materials = ['none', 'wood']", "materials = ['metal']", "material is none"),
        ("max_size = 200", "max_size = 199.5", "200.00 px long"),
        ("max_points = 4", "max_points = 3", "has 4 points"),
        ("metadata = []", "metadata = ['licence']", "has no \"licence\""),
    ] {
        assert_eq!(problems(met), "");
        assert!(problems(broken).contains(message), "{broken}");
    }
    sandbox.write("stickstage.toml", "[[require]]\nroles = ['impakt']");
    sandbox.run("validate").exits(2).complains("stickstage.toml:2:10").complains("\"impact\"");
}

#[test]
fn a_prop_that_is_scaled_to_a_required_size_has_that_size() {
    let sandbox = Sandbox::with(&["props"]);
    sandbox.write("stickstage.toml", "[[require]]\nmin_size = 77\nmax_size = 77\n");
    sandbox.run("transform . --size 77").exits(0);
    sandbox.run("validate --format short").says("Checked").lacks("house-rule");
}

#[test]
fn a_polygon_that_is_too_intricate_to_check_does_not_pass() {
    let sandbox = Sandbox::new();
    for (teeth, code) in [(500, 0), (20_000, 1)] {
        // A comb whose teeth slant, so that the bounds of every side overlap those of every other.
        let tooth = |x: i32| [[x, 0], [x + 50_000, 50_000]];
        let points =
            Vec::from_iter((0..teeth).flat_map(tooth).chain([[teeth + 50_000, 49_000], [teeth, -9]]));
        let mut prop = bar(json!({}));
        prop["shapes"][0]["points"] = json!(points);
        sandbox.write("a.prop", prop.to_string());
        let output = sandbox.run("validate a.prop --format short --deny self-crossing-polygon").exits(code);
        assert_eq!(output.stdout.contains("too intricate to check"), code == 1, "{}", output.stdout);
    }
}
