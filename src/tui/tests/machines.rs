//! Building a machine: joints, rules that act on things, and emitters.

use serde_json::{Value, json};

use super::*;

const SCENE: &str = "scenes/machine.scene";

/// In Edit at 100 × 30, with a cart that lies on the floor, a wheel, and a ball in the air.
fn session() -> Session {
    let session = Session::open("scenes");
    let prop =
        |id, asset, x, y| json!({"id": id, "type": "prop", "asset_id": asset, "position": {"x": x, "y": y}});
    let objects = json!([
        prop("cart", "kit://cart", 0, -14),
        prop("wheel", "kit://wheel", -400, -32),
        prop("ball", "ball", 400, -300),
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 9, "y": 1}},
    ]);
    fs::write(session.path(SCENE), json!({"version": "1.0", "objects": objects}).to_string()).unwrap();
    let mut session = Session::within(session.folder, SCENE);
    session.resize(100, 30);
    session
}

impl Session {
    fn saved_place(&mut self, id: &str) -> [f64; 2] {
        let object = self.saved_object(SCENE, id);
        ["x", "y"].map(|axis| object["position"][axis].as_f64().unwrap().round())
    }

    fn hinge_wheel(&mut self) -> &mut Self {
        self.select("wheel")
            .keys("J h backtab")
            .shows("On cart")
            .keys("enter")
            .shows("On cart.front")
            .keys("enter")
    }
}

#[test]
fn a_wheel_goes_on_a_mount_without_being_buried_and_then_moves_with_its_cart() {
    let mut session = session();
    let joints = session.hinge_wheel().saved(SCENE)["joints"].clone();
    let ends = json!({"a": {"object_id": "wheel"}, "b": {"object_id": "cart", "anchor": "front"}});
    assert_eq!([&joints[0]["a"], &joints[0]["b"]], [&ends["a"], &ends["b"]]);
    assert_eq!([session.saved_place("cart"), session.saved_place("wheel")], [[0.0, -62.0], [80.0, -32.0]]);
    session.select("cart").keys("up right");
    assert_eq!([session.saved_place("cart"), session.saved_place("wheel")], [[10.0, -72.0], [90.0, -42.0]]);
    session.keys("f");
    assert_eq!(session.saved_place("wheel"), [90.0, -32.0]);
    session.keys("u u u u");
    assert_eq!(
        (session.saved_place("wheel"), &session.saved(SCENE)["joints"]),
        ([-400.0, -32.0], &Value::Null)
    );
}

#[test]
fn a_pin_moves_with_the_prop_that_turns_on_it() {
    let mut session = session();
    session.select("ball").keys("J h enter left");
    assert_eq!(session.saved(SCENE)["joints"][0]["b"], json!({"position": {"x": 390.0, "y": -300.0}}));
}

#[test]
fn a_joint_is_given_a_motor_and_is_deleted() {
    let mut session = session();
    let own_joint = "J down down down down down enter";
    session.hinge_wheel().keys(own_joint).keys("e tab tab").typing("200").keys("enter");
    assert_eq!(session.saved(SCENE)["joints"][0]["motor"], json!({"speed": 200.0}));
    assert_eq!(session.keys(own_joint).keys("x").saved(SCENE)["joints"], json!([]));
}

#[test]
fn a_rule_that_is_added_in_a_paused_run_cuts_a_rope() {
    let mut session = session();
    session.select("ball").keys("J r up up up enter d").go_to("0.5");
    session.keys("r a enter T down enter ctrl-u").typing("1").keys("enter t r enter o");
    let rule = &session.saved(SCENE)["rules"][0];
    assert_eq!(rule["trigger"], json!({"type": "time", "at": 1.0}));
    assert_eq!(rule["actions"], json!([{"type": "release", "target_id": "rope_1"}]));
    session.play_for(2.0).keys("E").shows("collided");
}

#[test]
fn the_prop_editor_changes_an_emitter() {
    let mut session = Session::open("props/extinguisher.prop");
    session.resize(120, 36).keys("tab").shows("Emits").shows("spray").keys("j j j j j enter ctrl-u");
    let saved = session.typing("500").keys("enter").saved("props/extinguisher.prop");
    assert_eq!(saved["emitters"]["nozzle"]["speed"], 500.0);
}
