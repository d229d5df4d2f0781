//! Seeded scenes with all that an export finds hard: mirroring, scaling, hand-overs, mounts, cuts and odd text.

use fastrand::Rng;
use serde_json::{Value, json};

const HELD: [&str; 5] = ["hammer", "flashlight", "umbrella", "frying_pan", "halberd"];
const FIGURES: [&str; 3] = ["", "scenes/cast/sprout.stk", "scenes/cast/beanpole.stk"];
const LINES: [&str; 5] = ["Hm.", "\"]\n[node name=\"x\"]\\", "</script><b>&amp; 😀", "$HOME %s {x}\t", ""];

fn at(x: f64, y: f64) -> Value {
    json!({"x": x, "y": y})
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn action(rng: &mut Rng, own: usize, figures: usize) -> Value {
    let target = at(f64::from(rng.i32(-900..900)), -f64::from(rng.u8(..)));
    let other = format!("f{}", (own + 1) % figures);
    match rng.u8(..12) {
        0 | 1 => json!({"type": "go_to", "target": target, "pace": pick(rng, &["walk", "run"])}),
        2 => json!({"type": "give", "to_id": other}),
        3 => json!({"type": "throw", "target": target}),
        4 => json!({"type": "equip", "prop_id": format!("held{own}")}),
        5 => json!({"type": "swing", "object_id": other}),
        6 => json!({"type": "play", "clip": pick(rng, &["wave", "dance", "kick", "bow"])}),
        7 => json!({"type": "face", "facing": pick(rng, &["left", "right", "forward"])}),
        8 => json!({"type": pick(rng, &["jump", "use", "drop"])}),
        9 => json!({"type": "ragdoll"}),
        _ => {
            let visual = json!({"bubble_style": pick(rng, &["standard", "yell", "thought", "whisper"])});
            json!({"type": "speak", "text": pick(rng, &LINES), "duration": 0.7, "visual": visual})
        }
    }
}

/// Its figures are as they are simulated, with no breathing.
pub fn scene(seed: u64) -> Value {
    let rng = &mut Rng::with_seed(seed);
    let mut objects = vec![
        json!({"id": "floor", "type": "terrain", "template": "ground", "position": at(0.0, 60.0), "scale": at(10.0, 2.0)}),
        json!({"id": "Sky", "type": "terrain", "template": "ramp", "position": at(1000.0, -60.0), "scale": at(pick(rng, &[1.0, -1.0]), 1.0)}),
        json!({"id": "Camera2D", "type": "area", "position": at(0.0, -100.0), "size": at(80.0, 200.0)}),
    ];
    let figures = rng.usize(2..4);
    for own in 0..figures {
        let x = 450.0 * own as f64 - 500.0;
        let size = pick(rng, &[1.0, 1.0, 0.6, 1.7]);
        let queue: Vec<_> = (0..5).map(|_| action(rng, own, figures)).collect();
        objects.push(json!({
            "id": format!("f{own}"), "type": "stickman", "asset_id": pick(rng, &FIGURES), "position": at(x, 0.0),
            "scale": at(size, size), "facing": pick(rng, &["left", "right", "forward"]),
            "holding": {"prop_id": format!("held{own}")}, "action_queue": queue,
        }));
        objects.push(json!({
            "id": format!("held{own}"), "type": "prop", "asset_id": format!("props/{}.prop", pick(rng, &HELD)),
            "position": at(x, 0.0), "scale": at(pick(rng, &[1.0, -1.0, 0.7]), pick(rng, &[1.0, 1.3])),
        }));
        objects.push(json!({
            "id": format!("loose {own}"), "type": "prop", "asset_id": pick(rng, &["ball", "crate", "plank", "props/guitar.prop"]),
            "position": at(x + 220.0, -f64::from(rng.u16(200..900))), "rotation_deg": rng.i16(-180..180),
            "scale": at(pick(rng, &[1.0, -1.0, 0.5]), pick(rng, &[1.0, -0.8])), "material_preset": pick(rng, &["rubber", "metal"]),
        }));
    }
    let shots = json!([{"follow": ["f0"]}, {"at": 1.5, "follow": ["f1"], "zoom": 2}, {"at": 3, "follow": "auto", "move": 1}]);
    let camera = if rng.bool() { shots } else { json!("auto") };
    json!({"version": "1.0", "lively": false, "shadows": true, "impact_marks": true, "camera": camera, "objects": objects})
}
