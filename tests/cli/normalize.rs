use serde_json::json;

use crate::support::{Sandbox, anchor, bar, column, finish, pretty};

fn unwrapped() -> String {
    pretty(&bar(json!({"tip": anchor("impact", 0.570710678118, 0.0, 270.0)})))
}

#[test]
fn every_repair_is_printed_and_written() {
    let sandbox = Sandbox::with(&["tests/fixtures/faulty/anchors.prop", "tests/fixtures/faulty/legacy.prop"]);
    insta::assert_snapshot!("repairs", sandbox.run("normalize --lossy").exits(0).stdout);
    insta::assert_snapshot!("repaired", sandbox.text("anchors.prop") + &sandbox.text("legacy.prop"));
    sandbox.run("normalize --check").exits(0).says("2 already normal");
    sandbox.run("validate").exits(0);
}

#[test]
fn one_value_changes_one_line_and_check_and_diff_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", unwrapped());
    sandbox.run("normalize --check").exits(1).says("270.0 → -90.0");
    let diff = sandbox.run("normalize --diff").exits(1).says("--- a/a.prop\n+++ b/a.prop\n").stdout;
    let changed: Vec<_> = diff.lines().skip(2).filter(|line| line.starts_with(['-', '+'])).collect();
    assert_eq!(changed, ["-      \"rotation_deg\": 270.0,", "+      \"rotation_deg\": -90.0,"]);
    assert_eq!(sandbox.text("a.prop"), unwrapped());
    sandbox.run("normalize").exits(0);
    assert_eq!(sandbox.text("a.prop"), unwrapped().replace("270.0", "-90.0"));
}

#[test]
fn a_repair_that_would_discard_a_value_is_listed_and_left() {
    let written = json!({"role": "handle", "x": "12,5", "y": "45px", "rotation_deg": 270, "z_index_offset": 0, "allowed_hands": "left"});
    let lossy = pretty(&bar(json!({"h": written})));
    for args in ["normalize", "normalize --lossless"] {
        let sandbox = Sandbox::new();
        sandbox.write("a.prop", &lossy).write("b.prop", unwrapped());
        let report = sandbox.run(&format!("{args} --format json")).exits(1).json();
        assert_eq!(column(&report, "status"), ["skipped", "repaired"]);
        assert_eq!(column(&report[0]["repairs"], "lossy"), [true, true, true, false, true]);
        assert_eq!(sandbox.text("a.prop"), lossy.replace("270", "-90.0"));
        assert_eq!(sandbox.json("b.prop")["anchors"]["tip"]["rotation_deg"], -90.0);
        sandbox.run("normalize --lossy").exits(0);
        assert_eq!(sandbox.json("a.prop")["anchors"]["h"], anchor("custom", 0.0, 0.0, -90.0));
    }
}

#[test]
fn anchors_in_a_list_or_under_other_keys_keep_their_values() {
    let list = json!([{"id": "grip", "role": "grip", "x": 1.0, "y": 4.0, "rotation_deg": 90.0}]);
    let placed = json!({"grip": {"role": "grip", "position": {"x": 1, "y": 4}, "rotation_degrees": 90}});
    for anchors in [list, placed] {
        let sandbox = Sandbox::new();
        let mut prop = bar(json!({}));
        prop["anchors"] = anchors;
        sandbox.write("a.prop", pretty(&prop)).write("b.prop", pretty(&prop));
        sandbox.run("transform b.prop --scale 2").exits(0);
        sandbox.run("normalize").exits(0);
        sandbox.run("validate --strict").exits(0);
        assert_eq!(sandbox.json("a.prop")["anchors"]["grip"], anchor("grip", 1.0, 4.0, 90.0));
        assert_eq!(sandbox.json("b.prop")["anchors"]["grip"], anchor("grip", 2.0, 8.0, 90.0));
    }
}

#[test]
fn a_dash_filters_stdin_to_stdout() {
    let sandbox = Sandbox::new();
    let filter = |args, input: &str| finish(&mut sandbox.command(args), input.as_bytes());
    let output = filter("normalize -", &unwrapped()).exits(0).complains("270.0 → -90.0");
    assert_eq!(output.stdout, unwrapped().replace("270.0", "-90.0"));
    assert_eq!(filter("normalize -", &output.stdout).exits(0).stdout, output.stdout);
    assert_eq!(filter("normalize -", "{").exits(1).stdout, "");
    filter("normalize - --check", &unwrapped()).exits(1);
}

#[test]
fn a_file_saved_by_godot_is_clean_and_gains_text_in_its_style() {
    let origin = "\t\"anchors\": {\n\t\t\"origin\": {\n\t\t\t\"allowed_hands\": \"both\",\n\t\t\t\"role\": \"pivot\",\n\
                  \t\t\t\"rotation_deg\": 0.0,\n\t\t\t\"x\": 0.0,\n\t\t\t\"y\": 0.0,\n\t\t\t\"z_index_offset\": 0\n\t\t}\n\t},\n";
    let rest = "\t\"metadata\": {\n\n\t},\n\t\"shapes\": [],\n\t\"version\": \"1.0\"\n}";
    let sandbox = Sandbox::new();
    sandbox.write("legacy.prop", format!("{{\n{rest}"));
    sandbox.write("saved.prop", format!("{{\n{origin}{rest}").replace("\": 0\n", "\": 0.0\n"));
    let report = sandbox.run("normalize --format json").exits(0).json();
    assert_eq!(column(&report, "status"), ["repaired", "clean"]);
    assert_eq!(sandbox.text("legacy.prop"), format!("{{\n{origin}{rest}"));
}

#[test]
fn saved_variants_read_the_same_and_keep_their_form() {
    let legacy = unwrapped().replace("\"Bar\"", "\"Épée\"").replace("      \"z_index_offset\": 0,\n", "");
    let normal = unwrapped().replace("\"Bar\"", "\"Épée\"").replace("270.0", "-90.0");
    let variants: [fn(&str) -> Vec<u8>; 8] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace("  ", "\t").trim_end().into(),
        |text| text.replace("  ", "    ").into(),
        |text| text.replace("\"both\"\n", "\"both\",\n").replace("polygon", "Polygon").into(),
        |text| text.replace(['\n', ' '], "").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let sandbox = Sandbox::new();
    let read = || {
        ["list --format json", "anchor list a.prop --format json"]
            .map(|args| sandbox.run(args).exits(0).json())
    };
    sandbox.write("a.prop", &normal);
    let expected = read();
    for (index, variant) in variants.iter().enumerate() {
        sandbox.write("a.prop", variant(&legacy));
        assert_eq!(read(), expected, "variant {index}");
        sandbox.run("normalize").exits(0);
        assert!(sandbox.bytes("a.prop") == variant(&normal), "variant {index}");
    }
}

#[test]
fn unusual_json_under_an_unknown_key_survives() {
    let values =
        r#"[9007199254740993, -0, 0e+1, 1E400, "\ud834\udd1e\u0000\/", "𝄞", {"": 1, "": 2}, [[], {}],]"#;
    let sandbox = Sandbox::new();
    let text = unwrapped().replacen('{', &format!("{{\n  \"extra\" : {values},"), 1);
    sandbox.write("a.prop", &text).run("normalize").exits(0);
    assert_eq!(sandbox.text("a.prop"), text.replace("270.0", "-90.0"));
}

#[cfg(unix)]
#[test]
fn links_and_modes_survive_and_a_clean_file_is_not_written() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.write("store/a.prop", unwrapped()).write("lib/keep", "");
    std::fs::set_permissions(sandbox.path("store/a.prop"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("../store/a.prop", sandbox.path("lib/link.prop")).unwrap();
    symlink("..", sandbox.path("lib/loop")).unwrap();

    sandbox.run("normalize lib").exits(0).says("1 repaired");
    assert!(sandbox.path("lib/link.prop").is_symlink());
    assert!(sandbox.text("store/a.prop").contains("-90.0"));
    let before = sandbox.path("store/a.prop").metadata().unwrap();
    assert_eq!(before.mode() & 0o777, 0o640);

    sandbox.run("normalize").exits(0).says("1 file: 1 already normal");
    assert_eq!(sandbox.path("store/a.prop").metadata().unwrap().ino(), before.ino());
}
