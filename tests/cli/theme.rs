use crate::support::{Sandbox, column};

#[test]
fn show_prints_resolved_values() {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine.json", r##"{"global": {"padding": 3}, "chrome": {"tooltip": {"text_color": "#123"}}}"##);
    let tooltip = sandbox.run("theme show chrome.tooltip --theme mine.json --format json").exits(0).json();
    assert_eq!((&tooltip["padding"], &tooltip["text_color"]), (&3.into(), &"#123".into()));
    assert_eq!(tooltip["bg_color"], "#101010E6");
    sandbox.run("theme show --theme High-Contrast").exits(0).says("stage.bg_color = \"#000000\"");
    sandbox.run("theme show chrome.tooltp").exits(2).complains("\"chrome.tooltip\"");
}

#[test]
fn a_theme_changes_the_picture_and_a_broken_one_stops_nothing() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    sandbox
        .write("green.json", r##"{"global": {"bg_color": "#00ff00"}}"##)
        .write("cut.json", "{")
        .write("list.json", "[]");
    let backdrop = |theme: &str, warnings| {
        let output = sandbox.run(&format!("preview sword.prop -o a.png --size 64 --theme {theme}")).exits(0);
        assert_eq!(output.stderr.lines().count(), warnings, "{}", output.stderr);
        sandbox.image("a.png").at(0, 0)
    };
    assert_eq!(backdrop("green.json", 0), [0, 255, 0, 255]);
    let dark = backdrop("dark", 0);
    assert_ne!(backdrop("light", 0), dark);
    for broken in ["cut.json", "list.json", "gone.json", "ligth"] {
        assert_eq!(backdrop(broken, 1), dark);
    }
}

#[test]
fn a_theme_font_is_found_from_the_theme_and_drawn_with() {
    let sandbox = Sandbox::new();
    sandbox.write("themes/fonts/thin.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    sandbox.write("themes/near.json", r#"{"fonts": {"ui_font": "fonts/thin.ttf"}}"#);
    sandbox.write("themes/res.json", r#"{"fonts": {"ui_font": "res://themes/fonts/thin.ttf"}}"#);
    let sheet = |theme| {
        assert_eq!(
            sandbox.run(&format!("thumbnail ball --sheet s.png --size 64 --theme {theme}")).exits(0).stderr,
            ""
        );
        sandbox.bytes("s.png")
    };
    assert!(
        sheet("themes/near.json") == sheet("themes/res.json") && sheet("themes/res.json") != sheet("dark")
    );
}

#[test]
fn json_is_a_theme_by_its_name_its_folder_or_being_named() {
    let sandbox = Sandbox::with(&["themes"]);
    sandbox.run("validate --strict").exits(0).says("3 files");
    for name in ["themes/mine.json", "sandbox_theme.JSON", "package.json"] {
        sandbox.write(name, r#"{"grid": {"snap_size": "x"}}"#);
    }
    let report = sandbox.run("validate --format json").exits(0).json();
    assert_eq!(column(&report["diagnostics"], "path"), ["sandbox_theme.JSON", "themes/mine.json"]);
    sandbox.run("validate package.json").says("invalid-theme-value");
}
