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

fn place(point: &Value) -> [f64; 2] {
    ["x", "y"].map(|key| point[key].as_f64().unwrap())
}

#[test]
fn suggestions_come_best_first_and_owe_nothing_to_names() {
    let sandbox = drawings(&[("hammer", HAMMER), ("bucket", HAMMER)], "");
    let found = sandbox.run("anchor suggest props/hammer.prop --format json").exits(0).json();
    assert_eq!(sandbox.run("anchor suggest props/bucket.prop --format json").json(), found);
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
    let (sandbox, imported) = (drawings(&arts, ""), drawings(&arts, "--preset auto"));
    let before = sandbox.bytes("props/bucket.prop");
    sandbox.run("preset auto props --diff").exits(0).says("+    \"primary_grip\"");
    assert_eq!(sandbox.bytes("props/bucket.prop"), before);
    sandbox.run("preset auto props").exits(0).says("bucket.prop: primary_grip (loop)");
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
    assert!(place(&anchors()["primary_grip"])[1] > 10.0 && place(&anchors()["impact"])[1] < -60.0);
    sandbox.run("preset two-handed props --fit --force").exits(0);
    let ([_, first], [x, second]) = (place(&anchors()["primary_grip"]), place(&anchors()["secondary_grip"]));
    assert!(x.abs() < 3.0 && (-32.0..first - 15.0).contains(&second), "{}", anchors());
}

#[test]
fn art_that_faces_left_is_pointed_out_and_mirror_auto_turns_only_that() {
    let arts = [("pistol", PISTOL), ("hammer", HAMMER)];
    let (plain, turned) = (drawings(&arts, ""), drawings(&arts, "--preset auto --mirror auto"));
    plain.run("preset auto props").says("(pistol, faces left)").complains("transform --mirror x");
    let grip = turned.json("props/pistol.prop")["anchors"]["primary_grip"].take();
    assert!(place(&grip)[0] < -30.0 && grip["rotation_deg"] == 0.0, "{grip}");
    assert_eq!(turned.json("props/hammer.prop")["shapes"], plain.json("props/hammer.prop")["shapes"]);
}
