//! Changes the fields of the bundled assets, one at a time. `snapshot` and `diff` must notice each change
//! that alters a picture or a run.
//!
//! A seeded few are tried, each of another sort, or all of them with `STICKSTAGE_ALL_FIELDS=1`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Sandbox, files_under, pretty};

/// A word is changed to the next of its group.
const WORDS: &[&[&str]] = &[
    &["grip", "emitter", "impact", "mount", "custom"],
    &["both", "left_only", "right_only"],
    &["none", "wood", "rubber", "cardboard", "metal"],
    &["polygon", "line"],
    &["ground", "ramp", "step"],
    &["forward", "left", "right"],
    &["crate", "ball", "plank", "triangle"],
];

struct Mutant {
    asset: String,
    pointer: String,
    /// A copy of the asset, beside it.
    file: String,
}

fn leaves(json: &Value, pointer: String, found: &mut Vec<String>) {
    match json {
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| leaves(it, format!("{pointer}/{key}"), found))
        }
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, it)| leaves(it, format!("{pointer}/{index}"), found))
        }
        _ => found.push(pointer),
    }
}

fn changed(value: &Value, rng: &mut fastrand::Rng) -> Value {
    match value {
        Value::Bool(flag) => json!(!flag),
        Value::Number(number) => json!(number.as_f64().unwrap() + f64::from(rng.u8(1..=3))),
        Value::String(color) if color.starts_with('#') => json!(format!("#{:06x}", rng.u32(..1 << 24))),
        _ => {
            let word = value.as_str().unwrap_or_default();
            let next = |group: &&[&'static str]| {
                Some(group[(group.iter().position(|it| *it == word)? + 1) % group.len()])
            };
            json!(WORDS.iter().find_map(next).map_or(format!("{word}x"), String::from))
        }
    }
}

fn mutants(sandbox: &Sandbox, extension: &str, rng: &mut fastrand::Rng) -> Vec<Mutant> {
    let mut fields = Vec::new();
    for asset in files_under(&sandbox.path("")).into_iter().filter(|file| file.ends_with(extension)) {
        let mut pointers = Vec::new();
        leaves(&sandbox.json(&asset), String::new(), &mut pointers);
        fields.extend(pointers.into_iter().map(|pointer| (asset.clone(), pointer)));
    }
    rng.shuffle(&mut fields);
    if std::env::var_os("STICKSTAGE_ALL_FIELDS").is_none() {
        let mut sorts = BTreeSet::new();
        // The first and last keys tell what sort of field it is.
        let sort = |pointer: &str| {
            [pointer.split('/').nth(1), pointer.rsplit('/').next()].map(|key| key.map(String::from))
        };
        fields.retain(|(_, pointer)| sorts.insert(sort(pointer)));
        fields.truncate(if extension == ".scene" { 8 } else { 24 });
    }
    let mutant = |(index, (asset, pointer)): (usize, (String, String))| {
        let file = asset.replace(extension, &format!("-{index}{extension}"));
        sandbox.write(&file, sandbox.text(&asset));
        Mutant { asset, pointer, file }
    };
    fields.into_iter().enumerate().map(mutant).collect()
}

/// A scene in which a prop falls, and is picked up, used, swung and thrown.
fn trial_of(prop: &str) -> Value {
    let queue = json!([
        {"type": "equip", "prop_id": "it"}, {"type": "use"}, {"type": "swing"},
        {"type": "throw", "target": {"x": 300, "y": -50}},
    ]);
    json!({"version": "1.0", "objects": [
        {"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}, "scale": {"x": 9, "y": 1}},
        {"id": "box", "type": "prop", "position": {"x": 300, "y": -48}},
        {"id": "it", "type": "prop", "asset_id": prop, "position": {"x": 80, "y": -300}},
        {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}, "action_queue": queue},
    ]})
}

/// An asset's pictures and run, as other commands give them.
fn effects(sandbox: &Sandbox, file: &str) -> [Vec<u8>; 2] {
    let mut scene = file;
    if file.ends_with(".prop") {
        scene = "trial.scene";
        sandbox.write(scene, pretty(&trial_of(file)));
    }
    sandbox.run(&format!("simulate {scene} --trace out.jsonl --png out.png --overlay")).exits(0);
    if file.ends_with(".prop") {
        sandbox.run(&format!("thumbnail {file} -o out.png")).exits(0);
    }
    [sandbox.bytes("out.jsonl"), sandbox.bytes("out.png")]
}

fn check(extension: &str) {
    let (sandbox, mut rng) = (Sandbox::with(&["props", "scenes"]), fastrand::Rng::with_seed(14));
    let mutants = mutants(&sandbox, extension, &mut rng);
    let files = mutants.iter().map(|mutant| mutant.file.as_str()).collect::<Vec<_>>().join(" ");
    sandbox.commit().run(&format!("snapshot --update {files}")).exits(0);
    for Mutant { file, pointer, .. } in &mutants {
        sandbox.edit(file, |json| {
            let value = json.pointer_mut(pointer).unwrap();
            *value = changed(value, &mut rng);
        });
    }
    let snapshot = sandbox.run(&format!("snapshot {files}")).exits(1);
    let diff = sandbox.run("diff").exits(0).stdout;
    let (mut missed, mut inert) = (Vec::new(), 0);
    for Mutant { asset, pointer, file } in &mutants {
        let is_refused = snapshot.stderr.lines().any(|line| line.starts_with("error") && line.contains(file));
        let is_snapped = is_refused || snapshot.stdout.contains(file);
        if is_snapped && diff.contains(file) {
            continue;
        }
        // A figure's name is its only field that no picture shows.
        let is_inert = if extension == ".stk" {
            pointer == "/stickman_name"
        } else {
            effects(&sandbox, file) == effects(&sandbox, asset)
        };
        if is_inert {
            inert += 1;
        } else {
            missed.push(format!("{} missed {asset}{pointer}", if is_snapped { "diff" } else { "snapshot" }));
        }
    }
    println!("{} fields, of which {inert} change nothing", mutants.len());
    assert!(missed.is_empty(), "{missed:#?}");
    assert!(inert < mutants.len() / 2);
}

#[test]
fn of_props() {
    check(".prop");
}

#[test]
fn of_figures() {
    check(".stk");
}

#[test]
fn of_scenes() {
    check(".scene");
}
