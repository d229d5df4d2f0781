//! Joints, emitters and a prop's own physics, through the commands.

use serde_json::{Value, json};

use crate::support::{Sandbox, bar, column, pretty};

fn samples() -> Sandbox {
    Sandbox::with(&["props", "scenes"])
}

fn gun(emitter: Value) -> String {
    let mut prop = bar(json!({}));
    prop["anchors"] = json!({
        "origin": crate::support::anchor("pivot", 0.0, 0.0, 0.0),
        "muzzle": crate::support::anchor("emitter", 50.0, 0.0, 0.0),
    });
    prop["emitters"] = json!({"muzzle": emitter});
    pretty(&prop)
}

fn on_one_spot(count: usize, object: Value) -> String {
    let floor = json!({"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30},
        "scale": {"x": 12, "y": 1}});
    let copies = (0..count).map(|index| {
        let mut copy = object.clone();
        copy["id"] = json!(format!("copy{index}"));
        copy
    });
    pretty(&json!({"version": "1.0", "objects": copies.chain([floor]).collect::<Value>()}))
}

#[test]
fn the_sample_machine_works_when_it_is_nudged() {
    samples().run("test scenes/wake_up_call.scene --jitter 4").exits(0).says("1 passed");
}

#[test]
fn set_gives_a_prop_its_own_mass_and_takes_it_away() {
    let sandbox = Sandbox::new();
    sandbox.write("axe.prop", gun(json!({})));
    let mass = || {
        let listed = sandbox.run("list axe.prop --format json").exits(0).json();
        listed.as_array().unwrap().last().unwrap()["mass"].as_f64().unwrap()
    };
    let (before, usual) = (sandbox.text("axe.prop"), mass());
    sandbox.run("set axe.prop --mass 3 --bounce 0.25").exits(0);
    assert_eq!((mass(), &sandbox.json("axe.prop")["bounce"]), (3.0, &json!(0.25)));
    sandbox.run("set axe.prop --mass 0").exits(2).complains("from 0.001 to 100000");
    sandbox.run("set axe.prop --mass auto --bounce auto").exits(0);
    assert_eq!((sandbox.text("axe.prop"), mass()), (before, usual));
}

#[test]
fn validate_finds_the_faults_of_an_emitter() {
    let sandbox = Sandbox::new();
    for (emitter, cause) in [
        (json!({"kind": "projectile", "asset_id": "gun.prop"}), "would fire itself"),
        (json!({"kind": "projectile", "asset_id": "gone.prop"}), "can't be found"),
        (json!({"kind": "laser"}), "beam, projectile, spray or light"),
        (json!({"kind": "spray", "sped": 3}), "speed"),
        (json!({"kind": "spray", "rate": 1e9}), "from 0 to 240"),
    ] {
        sandbox.write("gun.prop", gun(emitter));
        sandbox.run("validate gun.prop --strict").exits(1).says("invalid-emitter").says(cause);
    }
}

#[test]
fn the_path_of_a_projectile_is_checked_for_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.write("shell.prop", gun(json!({})));
    sandbox.write("gun.prop", gun(json!({"kind": "projectile", "asset_id": "Shell.prop"})));
    sandbox.run("validate gun.prop").says("wrong-case-path").says("write \"shell.prop\"");
}

#[test]
fn a_projectile_of_ones_own_is_found_by_takes_and_follows_a_move() {
    let sandbox = Sandbox::new();
    let scene = json!({"version": "1.0",
        "objects": [{"id": "gun", "type": "prop", "asset_id": "arms/gun.prop", "position": {"x": 0, "y": 0}, "fixed": true}],
        "rules": [{"id": "go", "trigger": {"type": "time", "at": 0.5}, "actions": [{"type": "use", "target_id": "gun"}]}],
        "expect": [{"event": {"type": "fired", "source_id": "gun"}, "count": 1}]});
    sandbox
        .write("stickstage.toml", "")
        .write("a.scene", pretty(&scene))
        .write("arms/shell.prop", gun(json!({})));
    sandbox.write("arms/gun.prop", gun(json!({"kind": "projectile", "asset_id": "shell.prop"})));
    sandbox.run("mv arms/shell.prop ammo/shell.prop").exits(0);
    assert_eq!(sandbox.json("arms/gun.prop")["emitters"]["muzzle"]["asset_id"], "../ammo/shell.prop");
    sandbox.run("test a.scene").exits(0);
    let hash = |input: &str| {
        sandbox.run(&format!("simulate {input} --pause-at 1 --format json")).exits(0).json()["hash"].clone()
    };
    let expected = hash("a.scene");
    sandbox.run("simulate a.scene --pause-at 0.2 --save-take a.take").exits(0);
    std::fs::remove_dir_all(sandbox.path("ammo")).unwrap();
    assert_eq!(hash("a.take"), expected);
}

#[test]
fn a_preview_shows_what_an_emitter_does() {
    let sandbox = samples();
    for name in ["flashlight", "extinguisher", "watering_can"] {
        sandbox.run(&format!("preview props/{name}.prop -o with.png --force")).exits(0);
        sandbox
            .edit(&format!("props/{name}.prop"), |prop| _ = prop.as_object_mut().unwrap().remove("emitters"));
        sandbox.run(&format!("preview props/{name}.prop -o without.png --force")).exits(0);
        assert_ne!(sandbox.bytes("with.png"), sandbox.bytes("without.png"), "{name}");
        sandbox.run(&format!("preview kit://{name} -o kit.png --force")).exits(0);
        assert_eq!(sandbox.bytes("kit.png"), sandbox.bytes("with.png"), "{name}");
    }
}

#[test]
fn a_level_warns_of_each_joint_that_godot_lacks() {
    let sandbox = samples();
    let output = sandbox.run("export godot scenes/wake_up_call.scene -o game --as level").exits(0);
    output.complains("the rope \"line\" is left out").complains("the hinge \"pivot\" has no limits");
    assert_eq!(sandbox.text("game/wake_up_call.tscn").matches("type=\"PinJoint2D\"").count(), 5);
}

#[test]
fn diff_names_a_changed_joint() {
    let sandbox = samples();
    sandbox.copy_in(&sandbox.path("scenes/wake_up_call.scene"), "scenes/old.scene");
    sandbox.edit("scenes/wake_up_call.scene", |scene| scene["joints"][1]["limits"]["min"] = json!(-9));
    sandbox.run("diff --files scenes/old.scene scenes/wake_up_call.scene").exits(0).says("pivot");
}

#[test]
fn a_heap_of_intricate_props_is_refused() {
    let sandbox = samples();
    sandbox.run("set props/watering_can.prop --collision outline").exits(0);
    let can = json!({"type": "prop", "asset_id": "props/watering_can.prop", "position": {"x": 0, "y": -100}});
    sandbox.write("a.scene", on_one_spot(100, can));
    let findings = sandbox.run("validate a.scene --format json").json();
    assert!(findings.to_string().contains("crowded-scene"), "{findings}");
    sandbox.run("simulate a.scene").exits(1).complains("pairs of objects or of their parts overlap");
}

#[test]
fn a_crowd_that_goes_limp_on_one_spot_comes_to_rest_on_the_floor() {
    let sandbox = Sandbox::new();
    let figure =
        json!({"type": "stickman", "position": {"x": 0, "y": 0}, "action_queue": [{"type": "ragdoll"}]});
    sandbox.write("a.scene", on_one_spot(12, figure));
    let state = sandbox.run("simulate a.scene --format json").exits(0).json();
    let events = column(&state["events"], "type");
    assert_eq!(events.iter().filter(|kind| **kind == "action_finished").count(), 12);
    assert!(!events.contains(&&json!("fell_out")));
}

#[test]
fn a_crowd_that_gathers_past_the_limit_is_stopped() {
    let sandbox = Sandbox::new();
    let walk = json!([{"type": "walk_to", "target": {"x": 0, "y": 0}}]);
    let figure = json!({"type": "stickman", "position": {"x": 45, "y": 0}, "action_queue": walk});
    sandbox.write("a.scene", on_one_spot(700, figure)).edit("a.scene", |scene| {
        for object in &mut scene["objects"].as_array_mut().unwrap()[..350] {
            object["position"]["x"] = json!(-45);
        }
    });
    sandbox.run("simulate a.scene").exits(1).complains("230,000 pairs of objects overlap");
}
