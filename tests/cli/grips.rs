//! Finding the handle: `anchor suggest`, `preset auto` and `--fit`.

use serde_json::{Value, json};

use crate::import::svg;
use crate::support::{Sandbox, anchor, bar, column, pretty};

/// Its head is up. Once imported, its shaft runs down x = 0 from y = -32 to 64.
pub const HAMMER: &str = r##"<rect x="46" y="20" width="8" height="80" fill="#a62"/>
    <rect x="25" width="50" height="25" fill="#889"/>"##;
pub const BUCKET: &str = r#"<rect x="15" y="40" width="70" height="60" fill="red"/>
    <path d="M18 40L30 3H70L82 40" fill="none" stroke="red" stroke-width="5"/>"#;
/// It points to the left.
pub const PISTOL: &str = r#"<path d="M0 20H100V42H95L100 90H76L70 42H0z" fill="red"/>"#;

pub fn drawings(arts: &[(&str, &str)], options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, body) in arts {
        sandbox.write(&format!("art/{name}.svg"), svg(body));
    }
    sandbox.run(&format!("import art -o props {options}")).exits(0);
    sandbox
}

pub fn place(point: &Value) -> [f64; 2] {
    ["x", "y"].map(|key| point[key].as_f64().unwrap())
}

#[test]
fn suggestions_come_best_first() {
    let sandbox = drawings(&[("hammer", HAMMER)], "");
    let found = sandbox.run("anchor suggest props/hammer.prop --format json").exits(0).json();
    let confidences: Vec<_> = column(&found, "confidence").iter().map(|it| it.as_f64().unwrap()).collect();
    assert!(confidences[0] > 0.8 && confidences.is_sorted_by(|a, b| a >= b) && confidences.len() <= 3);
    let ([x, y], [_, tip_y]) = (place(&found[0]["grip"]), place(&found[0]["tip"]));
    assert!(x.abs() < 2.0 && (10.0..60.0).contains(&y) && tip_y < -60.0, "{found}");
    assert_eq!(found[0]["kind"], "shaft");
    sandbox.run("anchor suggest props/hammer.prop").exits(0).says("CONFIDENCE").says("shaft");
}

#[test]
fn preset_auto_and_import_write_the_best_suggestion() {
    let arts = [("hammer", HAMMER), ("bucket", BUCKET)];
    let (sandbox, imported) = (drawings(&arts, ""), drawings(&arts, "--preset auto --size 128"));
    let before = sandbox.bytes("props/bucket.prop");
    sandbox.run("preset auto props --diff").exits(0).says("+    \"primary_grip\"");
    assert_eq!(sandbox.bytes("props/bucket.prop"), before);
    sandbox.run("preset auto props").exits(0).says("bucket.prop: primary_grip (loop, as bucket)");
    for file in ["props/hammer.prop", "props/bucket.prop"] {
        let best = sandbox.run(&format!("anchor suggest {file} --format json")).json()[0]["grip"].take();
        let [x, y] = place(&best);
        let grip = anchor("grip", x, y, best["rotation_deg"].as_f64().unwrap());
        assert_eq!(sandbox.json(file)["anchors"]["primary_grip"], grip);
        assert_eq!(imported.json(file)["anchors"]["primary_grip"], grip);
    }
    sandbox.run("preset auto props").exits(0).says("already auto");
    sandbox.run("validate --strict props").exits(0);
}

#[test]
fn preset_auto_keeps_other_anchors_and_a_grip_that_was_placed() {
    let sandbox = Sandbox::new();
    sandbox.write("tip.prop", pretty(&bar(json!({"tip": anchor("impact", 100.0, 0.0, 0.0)}))));
    sandbox.write("held.prop", pretty(&bar(json!({"primary_grip": anchor("grip", 1.0, 2.0, 3.0)}))));
    sandbox.write("empty.prop", r#"{"version": "1.0", "shapes": []}"#);
    sandbox.run("preset auto .").exits(1).complains("empty.prop: it draws nothing").complains("--force");
    assert_eq!(sandbox.json("held.prop")["anchors"]["primary_grip"], anchor("grip", 1.0, 2.0, 3.0));
    let anchors = sandbox.json("tip.prop")["anchors"].take();
    assert_eq!((&anchors["tip"]["x"], &anchors["primary_grip"]["role"]), (&json!(100.0), &json!("grip")));
    sandbox.run("anchor suggest empty.prop").exits(1).complains("draws nothing");
}

#[test]
fn fit_puts_a_named_preset_on_the_handle_and_the_tip() {
    let sandbox = drawings(&[("hammer", HAMMER)], "--preset melee");
    let anchors = || sandbox.json("props/hammer.prop")["anchors"].take();
    assert_eq!(place(&anchors()["primary_grip"]), [0.0, 0.0]);
    assert_eq!(place(&anchors()["impact"]), [0.0, 64.0]);
    sandbox.run("preset melee props --fit --force").exits(0);
    assert!(place(&anchors()["primary_grip"])[1] > 10.0);
    let [face_x, face_y] = place(&anchors()["impact"]);
    assert!(
        face_x > 29.0 && (face_y + 48.0).abs() < 5.0,
        "the face of the head, and not its top: {}",
        anchors()
    );
    sandbox.run("preset two-handed props --fit --force").exits(0);
    let ([_, first], [x, second]) = (place(&anchors()["primary_grip"]), place(&anchors()["secondary_grip"]));
    assert!(x.abs() < 3.0 && (-32.0..first - 15.0).contains(&second), "{}", anchors());
}

#[test]
fn art_that_faces_left_is_pointed_out_and_only_that_is_mirrored() {
    let arts = [("pistol", PISTOL), ("hammer", HAMMER)];
    let (plain, turned) = (drawings(&arts, ""), drawings(&arts, "--preset auto --size 128"));
    plain.run("preset auto props").says("(pistol, as pistol, faces left)").complains("--mirror");
    let grip = turned.json("props/pistol.prop")["anchors"]["primary_grip"].take();
    assert!(place(&grip)[0] < -30.0 && grip["rotation_deg"] == 0.0, "{grip}");
    assert_eq!(turned.json("props/hammer.prop")["shapes"], plain.json("props/hammer.prop")["shapes"]);

    let kept = drawings(&arts, "--preset auto --size 128 --mirror none");
    assert_eq!(kept.json("props/pistol.prop")["shapes"], plain.json("props/pistol.prop")["shapes"]);
    plain
        .run("preset auto props --mirror")
        .exits(0)
        .says("pistol.prop: primary_grip, emitter (pistol, as pistol)");
    assert_eq!(plain.json("props/pistol.prop")["anchors"], turned.json("props/pistol.prop")["anchors"]);
    plain.run("preset auto props --mirror").exits(0).says("pistol.prop: already auto");
}

#[test]
fn a_name_says_what_it_is_and_the_art_wins_over_a_wrong_one() {
    let titled = format!("<title>War Hammer</title>{HAMMER}");
    let arts = [("art_017", HAMMER), ("OldMallet2", HAMMER), ("teapot", HAMMER), ("titled", &titled)];
    let sandbox = drawings(&arts, "");
    let objects = arts.map(|(name, _)| {
        let best = sandbox.run(&format!("anchor suggest props/{name}.prop --format json")).json()[0].take();
        let [x, y] = place(&best["grip"]);
        assert!(x.abs() < 3.0 && y > 0.0 && best["hold"] == "shaft", "{name}: {best}");
        best["object"].clone()
    });
    assert_eq!(objects, [json!(null), json!("mallet"), json!(null), json!("war hammer")]);
}

#[test]
fn the_settings_add_things() {
    let sandbox = Sandbox::new();
    let thing = "[[thing]]\nnames = [\"Zauberstößel\", \"hammer\"]\nlength = \"1.75m\"\nrole = \"emitter\"\nhands = 2\n";
    sandbox.write("stickstage.toml", thing).write("art/großer_zauberstößel.svg", svg(HAMMER));
    sandbox.write("art/hammer.svg", svg(HAMMER));
    let rows = sandbox.run("import art -o props --preset auto --format json").exits(0).json();
    for row in rows.as_array().unwrap() {
        assert_eq!(row["anchors"], json!(["origin", "primary_grip", "secondary_grip", "emitter"]));
        assert_eq!(row["suggestion"]["length_cm"], 175.0);
    }
    for (settings, complaint) in [
        ("[[thing]]\nnames = \"zapper\"\n", "toml:2:1: a [[thing]] needs"),
        ("[[thing]]\nnames = \"zapper\"\nlength = 30\n", "toml:3:10: this must be a length with its unit"),
        ("[[thing]]\nhold = \"pistl\"\n", "write \"pistol\" if"),
    ] {
        sandbox.write("stickstage.toml", settings).run("preset auto props").exits(2).complains(complaint);
    }
}

#[test]
fn pick_takes_another_suggestion_and_loses_nothing_that_a_person_placed() {
    let sandbox = drawings(&[("hammer", HAMMER)], "--preset auto");
    let found = sandbox.run("anchor suggest props/hammer.prop --format json").json();
    let anchors = || sandbox.json("props/hammer.prop")["anchors"].take();
    let first = anchors();
    sandbox.run("preset auto props --pick 2").exits(0);
    assert_eq!(place(&anchors()["primary_grip"]), place(&found[1]["grip"]));
    sandbox.run("preset auto props --pick 1").exits(0);
    assert_eq!(anchors(), first);
    sandbox.run("preset auto props --pick 4").exits(1).complains("it has only 3 suggestions");
    sandbox.run("preset melee props --pick 2").exits(2).complains("--fit");

    sandbox.run("anchor set props/hammer.prop primary_grip --at 0,1").exits(0);
    sandbox.run("anchor set props/hammer.prop impact --at 0,-25").exits(0);
    sandbox.run("preset auto props --pick 2").exits(1).complains("--force");
    sandbox.run("preset auto props --pick 2 --force").exits(0);
    assert_eq!(place(&anchors()["impact"]), [0.0, -25.0]);
}

#[test]
fn explain_names_measures_that_the_suggestion_gains_by() {
    let sandbox = drawings(&[("bucket", BUCKET)], "");
    let found = sandbox.run("anchor suggest props/bucket.prop --explain --format json").exits(0).json();
    let gains: Vec<_> = found[0]["reasons"].as_object().unwrap().values().flat_map(Value::as_f64).collect();
    assert!(gains.len() == 5 && gains[4] > 0.0 && gains.is_sorted_by(|a, b| a >= b), "{found}");
}
