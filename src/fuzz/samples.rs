//! The sound inputs that cases are made from.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::json::Document;
use crate::model::prop::Prop;
use crate::model::scene::{Assets, Scene};
use crate::sim::Player;
use crate::sources::Roots;

pub(super) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of each file with this ending in the folders.
pub(super) fn samples(folders: &[&str], ending: &str) -> Vec<String> {
    let entries = folders.iter().flat_map(|folder| fs::read_dir(in_repository(folder)).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

pub(super) fn frozen_scene(change: impl Fn(&str, Document) -> Document) -> Scene {
    let open =
        |name: &str| change(name, Document::open(&in_repository("tests/frozen/0.1").join(name)).unwrap());
    let assets = ["all.prop", "all.stk"].map(|name| (name.to_owned(), open(name)));
    Scene::read(&open("all.scene"), Assets::embedded(assets.into_iter())).value.unwrap()
}

/// The frozen scene, with `file` in place of one of its assets.
pub(super) fn scene_with(name: &str, file: &Document) -> Player {
    Player::new(&frozen_scene(|other, original| if other == name { file.clone() } else { original }))
}

pub(super) fn sound_prop() -> Prop {
    Prop::load(in_repository("tests/frozen/0.1/all.prop")).unwrap().0
}

/// Reads a scene as if it were in the repository's `scenes` folder.
pub(super) fn read_scene(file: &Document) -> Option<Scene> {
    let locator = Roots::on_disk().locator(&in_repository("scenes/x.scene"));
    Scene::read(file, Assets::beside(locator)).value
}

/// A scene in which several kinds of event happen within a second.
pub(super) fn short_scene() -> Map<String, Value> {
    let queue = json!([
        {"type": "walk_to", "target": {"x": 60, "y": 0}},
        {"type": "speak", "text": "Hi", "duration": 0.3},
    ]);
    let scene = json!({
        "version": "1.0",
        "objects": [
            {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 5, "y": 1}},
            {"id": "gate", "type": "area", "position": {"x": 70, "y": -50}, "size": {"x": 40, "y": 120}},
            {"id": "box", "type": "prop", "asset_id": "crate", "position": {"x": 300, "y": -80}},
            {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}, "action_queue": queue},
        ],
        "rules": [{
            "id": "greet",
            "trigger": {"type": "arrived", "source_id": "sam"},
            "actions": [{"type": "speak", "target_id": "sam", "params": {"text": "Here", "duration": 0.2}}],
        }],
    });
    scene.as_object().unwrap().clone()
}

/// For [`short_scene`]. Some of them hold and some don't, so that both verdicts are worded.
pub(super) fn expect_list() -> Value {
    json!({"expect": [
        {"event": {"type": "collided", "source_id": "box", "target_id": "floor"}, "before": 0.9},
        {"event": {"type": "entered_area", "source_id": "sam", "target_id": "gate"}, "after": 0.1, "count": 1},
        {"event": {"type": "arrived", "action_type": "walk_to", "position": {"x": 60, "y": 0}}, "after": 0, "before": 0.1},
        {"event": {"type": "rule_fired", "rule_id": "greet"}, "count": 2},
        {"event": {"type": "impact", "source_id": "box", "actor_id": "sam", "anchor": "origin"}},
        {"never": {"type": "action_failed", "reason": "no_route"}},
        {"never": {"type": "action_started", "source_id": "sam"}, "before": "00:00.50"},
        {"object": "sam", "at": 0.5, "posture": "ragdoll", "facing": "left", "holding": "box"},
        {"object": "sam", "inside": "gate", "holding": null},
        {"object": "box", "at": 0, "near": {"x": 300, "y": -48}, "within": 5, "inside": "gate"},
    ]})
}

/// For [`short_scene`]: every kind of shot, and of scenery.
pub(super) fn camera_and_scenery() -> Value {
    json!({
        "camera": [
            {"at": 0.05, "follow": "sam", "zoom": 1.5},
            {"at": 0.15, "follow": ["sam", "box", "floor", "gate"], "move": 0.2},
            {"at": 0.3, "position": {"x": 100, "y": -200}, "zoom": 0.5, "move": 1},
            {"at": "00:00.40", "follow": "auto", "move": 0.1},
            {"when": {"type": "action_finished"}, "delay": 0.1, "follow": "sam", "framing": "close", "shake": 9, "speed": 0.5},
            {"at": 0.45, "framing": "wide"},
        ],
        "frame": "9:16",
        "duration": 0.5,
        "titles": [{"duration": 0.1, "text": "One"}, {"when": {"type": "landed"}, "text": "Two", "kind": "caption"}],
        "fades": [{"at": 0, "duration": 0.2, "to": "clear"}],
        "wall": "#6f8f9f",
        "scenery": [
            {"asset_id": "scenery/cloud.prop", "position": {"x": -200, "y": -500}, "parallax": 0.15},
            {"asset_id": "crate", "position": {"x": 50, "y": -40}, "rotation_deg": 30, "scale": {"x": -2, "y": 1}, "layer": "front", "parallax": 2},
        ],
        "sky": {"top": "#1c2452", "bottom": "#8b93d1"},
        "shadows": true,
        "impact_marks": true,
    })
}
