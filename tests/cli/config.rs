//! `stickstage.toml`, `--allow` and `--deny`.

use serde_json::json;

use crate::support::{Sandbox, bar, column, finish, pretty};

/// Each prop has one warning, `unknown-material`.
fn project(settings: &str) -> Sandbox {
    let (sandbox, mut prop) = (Sandbox::new(), bar(json!({})));
    prop["material_preset"] = json!("steel");
    ["props/a.prop", "props/old/b.prop", "vendor/c.prop"]
        .iter()
        .for_each(|name| _ = sandbox.write(name, pretty(&prop)));
    sandbox.write("stickstage.toml", settings);
    sandbox
}

const SETTINGS: &str = r#"
ignore = ["./vendor/"]
[rules]
unknown-material = "deny"
[per-file-ignores]
"props/old/**" = ["unknown-material"]
"#;

#[test]
fn levels_and_ignores_apply_from_any_folder_below_and_flags_override_them() {
    let sandbox = project(SETTINGS);
    let found = |folder: &str, options: &str, code| {
        let mut command = sandbox.command(&format!("validate --format json {options}"));
        let report = finish(command.current_dir(sandbox.path(folder)), b"").exits(code).json();
        let [paths, levels] = ["path", "severity"].map(|key| column(&report["diagnostics"], key));
        paths
            .iter()
            .zip(levels)
            .map(|(path, level)| format!("{} {}", path.as_str().unwrap(), level.as_str().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(found("", "", 1), ["props/a.prop error"]);
    assert_eq!(found("props/old", "../..", 1), ["../../props/a.prop error"]);
    assert_eq!(found("", "--allow unknown-material", 0), [""; 0]);
    assert_eq!(
        found("", "--deny Unknown_Material,missing-field", 1),
        ["props/a.prop error", "props/old/b.prop error"]
    );
    assert_eq!(found("", "--no-config", 0).len(), 3);
    assert_eq!(found("", "vendor", 1), ["vendor/c.prop error"]);
    assert_eq!(found("", "vendor/c.prop --force-ignore", 0), [""; 0]);
    assert!(!sandbox.run("list").stdout.contains("vendor"));
}

#[test]
fn a_slip_is_an_error_with_its_place_and_a_suggestion() {
    for (settings, message) in [
        ("them = \"dark\"", "stickstage.toml:1:1: there is no setting \"them\"; write \"theme\""),
        (
            "[rules]\r\nunknown-materal = \"allow\"",
            "2:1: there is no rule \"unknown-materal\"; did you mean unknown-material?",
        ),
        ("[rules]\nmissing-field = \"warning\"", "2:17: \"warning\" is not a level; write \"warn\""),
        ("[snapshot]\ntolerance = 300", "2:13: this must be a whole number from 0 to 255"),
        ("[snapshot]\ntolerence = 3", "write \"tolerance\""),
        ("ignore = \"vendor\"", "1:10: this must be a list"),
        ("\u{feff}theme = dark", "1:9: this is not valid TOML"),
    ] {
        let sandbox = project(settings);
        sandbox.run("validate").exits(2).complains(message);
        sandbox.run("explain missing-field").exits(0);
    }
    project("").run("validate --allow missing-feild").exits(2).complains("did you mean missing-field?");
    project("").run("validate --allow missing-field --deny missing-field").exits(2).complains("both");
}

#[test]
fn the_theme_and_snapshot_settings_are_found_from_the_settings_folder() {
    let sandbox = project("theme = \"my.json\"\n[snapshot]\ndir = \"golden\"\ntolerance = 255");
    sandbox.write("my.json", r##"{"stage": {"bg_color": "#123456"}}"##);
    let in_props = |args: &str| finish(sandbox.command(args).current_dir(sandbox.path("props")), b"");
    in_props("theme show stage.bg_color").exits(0).says("#123456");
    assert!(!in_props("theme show stage.bg_color --theme light").stdout.contains("#123456"));
    in_props("snapshot a.prop --update").exits(0);
    assert!(sandbox.path("golden/props/a.prop.holding.png").is_file());
    in_props("snapshot a.prop --theme light").exits(0);
    in_props("snapshot a.prop --theme light --tolerance 0").exits(1);
}
