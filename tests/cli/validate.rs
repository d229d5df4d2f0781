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
    for (page, args) in [("docs/rules.md", "explain --all"), ("docs/keys.md", "edit --keys")] {
        let written = std::fs::read_to_string(repository().join(page)).unwrap();
        assert!(written == Sandbox::new().run(args).stdout, "run `cargo run -- {args} > {page}`");
    }
}
