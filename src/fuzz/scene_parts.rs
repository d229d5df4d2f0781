//! The parts of a scene that its samples seldom get damaged in: machines, characters and sound.

use fastrand::Rng;
use serde_json::{Value, json};

use super::harness::{QUICK_CASES, fuzz_cases, play};
use super::mutation::with_damaged_members;
use super::samples::{read_scene, short_scene};
use crate::film::Overlay;
use crate::json::Document;
use crate::model::theme::Bundled;
use crate::picture::{Filming, Sequence};
use crate::sim::Player;
use crate::sound::Soundtrack;

const LAST_TICK: u32 = 30;

/// Plays, draws and mixes a scene whose `part` is damaged.
fn fuzz_part(part: &Value) {
    let mut sound = short_scene();
    sound.retain(|key, _| part.get(key).is_none());
    let theme = Bundled::Dark.theme();
    let generate = |rng: &mut Rng| with_damaged_members(&sound, part, rng);
    fuzz_cases(QUICK_CASES / 2, generate, |text, _| {
        let player = Player::new(&read_scene(&Document::new(text))?);
        play(player.clone(), LAST_TICK, &theme);
        let mut filming = Filming::fitted(player, LAST_TICK, &theme, [64, 36], Overlay::Shown);
        filming.shoot(LAST_TICK);
        let track = Soundtrack::of(&Sequence::of(filming, 0..=LAST_TICK)).ok()?.track?;
        assert!(track.audio.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
        Some(())
    });
}

#[test]
fn machines() {
    let prop = |id: &str, asset: &str, x: i32| {
        let position = json!({"x": x, "y": -200});
        json!({"id": id, "type": "prop", "asset_id": asset, "position": position, "mass": 5, "drag": 1, "spin": 90})
    };
    let on = |id: &str| json!({"object_id": id, "offset": {"x": 4, "y": 0}});
    let pin = |x: i32| json!({"position": {"x": x, "y": -200}});
    let motor = json!({"speed": 100, "strength": 9000});
    let limits = json!({"min": -30, "max": 60});
    fuzz_part(&json!({
        "objects": [prop("a", "crate", 0), prop("b", "ball", 150), prop("c", "plank", 400), prop("gun", "kit://pistol", -300)],
        "joints": [
            {"id": "hinge", "type": "hinge", "a": on("a"), "b": pin(4), "limits": limits, "motor": motor},
            {"id": "rope", "type": "rope", "a": on("a"), "b": on("b"), "length": 160, "break_force": 4000},
            {"id": "spring", "type": "spring", "a": on("b"), "b": on("c"), "stiffness": 30},
            {"id": "slider", "type": "slider", "a": on("c"), "b": pin(404), "axis_deg": 90, "limits": limits},
            {"id": "weld", "type": "weld", "a": on("gun"), "b": pin(-296)},
        ],
        "rules": [{"id": "go", "trigger": {"type": "time", "at": 0.1}, "actions": [
            {"type": "use", "target_id": "gun", "params": {"duration": 0.2}},
            {"type": "motor", "target_id": "slider", "params": {"speed": -50}},
            {"type": "push", "target_id": "b", "params": {"velocity": {"x": 300, "y": 0}, "spin": 20}},
            {"type": "hide", "target_id": "c"},
            {"type": "release", "target_id": "weld"},
        ]}],
    }));
}

#[test]
fn characters_and_sound() {
    let worn = json!({"asset_id": "kit://cape", "color": "#2E7D32", "scale": 1.2, "offset": {"x": 2, "y": 0}, "cloth": true});
    fuzz_part(&json!({
        "objects": [
            {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "color": "#853"},
            {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}, "mood": "sad", "color": "red",
             "wears": ["kit://hat", worn, {"asset_id": "kit://mug", "on": "shins", "rotation_deg": 90, "behind": true}],
             "skin": {"torso": "kit://book", "forearms": {"asset_id": "plank", "scale": 0.5}},
             "voice": {"kind": "blips", "pitch": 260, "timbre": "hollow"},
             "action_queue": [
                {"type": "speak", "text": "Who, me?", "mood": "angry", "duration": 0.3, "background": true},
                {"type": "emote", "mood": "happy", "duration": 0.1},
                {"type": "walk_to", "target": {"x": 60, "y": 0}},
             ]},
        ],
        "rules": [],
        "sound": {"music": "../tests/fixtures/sound/tone.ogg", "music_volume": 0.8, "effects_volume": 2, "cues": [
            {"at": 0.1, "sound": "pop", "volume": 0.5},
            {"when": {"type": "speech_finished"}, "delay": 0.05, "sound": "../tests/fixtures/sound/tone.mp3"},
        ]},
    }));
}
