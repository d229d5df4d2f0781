//! Damaged files, from each reader through to drawing and a few ticks of simulation.
//!
//! Each case is a sample with a few seeded changes. `STICKSTAGE_FUZZ_SECONDS` goes on to further
//! seeds for that long, and then a case that takes longer than [`SLOW`] fails too.

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::clip::Clip;
use crate::convert::{godot, import, svg};
use crate::document::Document;
use crate::library::{self, Roots};
use crate::merge::{Side, Version, merge};
use crate::project::settings::{ImportSettings, Tracing};
use crate::prop::Preset;
use crate::prop::{Hand, Prop};
use crate::render::{self, Filming, Preview};
use crate::rig::{Facing, Figure};
use crate::scene::{Assets, Scene};
use crate::sim::{History, Player, Until, summary, take};
use crate::theme::{Bundled, Theme};
use crate::{lint, normalize};

const QUICK_CASES: u64 = 60;
const SLOW: Duration = Duration::from_secs(10);
const NUMBERS: [f64; 16] = [
    0.0, -0.0, 1.0, -1.0, 0.001, 1e-9, 1e-300, 0.5, 90.0, 180.0, 4096.0, 999_999.0, -999_999.0, 4e9, 1e19,
    -1e308,
];
const TEXTS: [&str; 8] = ["", " ", "../..", "\0\u{1b}[2J", "\u{202e}é🗡\u{200d}\n", "#", "res://", "1e99999"];
const FRAGMENTS: [&str; 8] = ["{", "]", "\"", ",", "\\", "e99999", "-", "\u{feff}"];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of each file with this ending in the folders.
fn samples(folders: &[&str], ending: &str) -> Vec<String> {
    let entries = folders.iter().flat_map(|folder| fs::read_dir(in_repository(folder)).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, item)| (key.replace('~', "~0").replace('/', "~1"), item)).collect()
        }
        _ => Vec::new(),
    };
    for (key, child) in children {
        all.push(format!("{at}/{key}"));
        pointers(child, &format!("{at}/{key}"), all);
    }
}

/// Mostly keeps a value's type, so that the change gets past the reader to what lies behind it.
fn change(root: &mut Value, rng: &mut Rng) {
    let mut all = Vec::new();
    pointers(root, "", &mut all);
    let Some((target, any)) = rng.choice(&all).zip(rng.choice(&all)) else { return };
    let key = |pointer: &str| pointer.rsplit('/').next().map(String::from);
    let namesakes: Vec<_> = all.iter().filter(|other| key(other) == key(target)).collect();
    let [any, namesake] =
        [any, namesakes[rng.usize(..namesakes.len())]].map(|at| root.pointer(at).unwrap().clone());
    let value = root.pointer_mut(target).unwrap();
    match (rng.u8(..10), &mut *value) {
        (0, _) => *value = [any, json!(null), json!([]), json!({}), json!(true)][rng.usize(..5)].clone(),
        (1..=5, Value::Number(_)) => *value = json!(rng.choice(NUMBERS)),
        (6..=8, Value::Number(old)) => {
            *value = json!(old.as_f64().map(|old| old * rng.f64() * 8.0 - old * 4.0))
        }
        (_, Value::String(text)) if text.starts_with('{') => *text = damaged(text, rng),
        (1..=2, Value::String(text)) => {
            *text = rng.choice(TEXTS).unwrap().repeat(rng.choice([1, 1, 500]).unwrap())
        }
        (1..=5, Value::Array(items)) if !items.is_empty() => {
            let item = items.remove(rng.usize(..items.len()));
            (0..rng.choice([0, 1, 2, 20]).unwrap())
                .for_each(|_| items.insert(rng.usize(..=items.len()), item.clone()));
        }
        (1..=3, Value::Object(members)) => members.retain(|_, _| rng.u8(..4) > 0),
        (4..=6, Value::Object(members)) if members.contains_key("position") => {
            members.insert("scale".into(), json!({"x": rng.choice(NUMBERS), "y": rng.choice(NUMBERS)}));
            members.insert("rotation_deg".into(), json!(rng.choice(NUMBERS)));
        }
        _ => *value = namesake,
    }
}

fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    let anywhere = |text: &str, rng: &mut Rng| text.floor_char_boundary(rng.usize(..=text.len()));
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    if let Ok(mut root) = serde_json::from_str::<Value>(&text) {
        (0..rng.u8(1..12)).for_each(|_| change(&mut root, rng));
        text = root.to_string();
    } else {
        for _ in 0..rng.u8(1..5) {
            let from = anywhere(&text, rng);
            let start = text[from..].find(is_numeric).map_or(from, |at| from + at);
            let end = text[start..].find(|c| !is_numeric(c)).map_or(start, |at| start + at);
            text.replace_range(start..end, &format!("{:?}", rng.choice(NUMBERS).unwrap()));
        }
    }
    if rng.u8(..10) == 0 {
        let start = anywhere(&text, rng);
        let end = text.floor_char_boundary(start + rng.usize(..4));
        text.replace_range(start..end, rng.choice(FRAGMENTS).unwrap());
    }
    text
}

/// `exercise` gives `None` for a file that is refused. Many must not be, or little would be tested.
fn fuzz(samples: &[String], exercise: impl Fn(&Document) -> Option<()>) {
    let seconds = std::env::var("STICKSTAGE_FUZZ_SECONDS").ok().map(|seconds| seconds.parse().unwrap());
    let (start, mut cases, mut usable) = (Instant::now(), 0, 0);
    while cases < QUICK_CASES || start.elapsed().as_secs() < seconds.unwrap_or(0) {
        let mut rng = Rng::with_seed(cases);
        let (text, began) = (damaged(rng.choice(samples).unwrap(), &mut rng), Instant::now());
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| exercise(&Document::new(&text))));
        assert!(outcome.is_ok(), "seed {cases} panics:\n{text}");
        assert!(seconds.is_none() || began.elapsed() < SLOW, "seed {cases} is slow:\n{text}");
        usable += u64::from(outcome.is_ok_and(|outcome| outcome.is_some()));
        cases += 1;
    }
    println!("{cases} cases, of which {usable} were usable");
    assert!(usable * 8 > cases, "only {usable} of {cases} cases were usable");
}

fn hold(prop: &Prop, figure: &Figure, theme: &Theme) {
    let grip =
        prop.anchors.iter().find(|anchor| anchor.is_grip_for(Hand::Right)).map(|grip| (grip, Hand::Right));
    let preview = Preview { grip, gizmos: true, two_hands: true, ..Preview::new(prop, figure, theme) };
    assert_eq!(preview.image(96).width(), 96);
}

fn play(mut player: Player, ticks: u32, theme: &Theme) {
    let mut history = History::default();
    player.play(Until::Tick(ticks), |moment| history.extend(moment.events));
    let report = json!(summary::json(&player.run, &history));
    for (id, state) in report["objects"].as_object().unwrap() {
        assert!(["x", "y", "rotation_deg"].iter().all(|key| state[key].is_number()), "{id} is {state}");
    }
    assert!(!summary::text(&player.run, &history).contains('\u{1b}'));
    Filming::fitted(player, 0, theme, [160, 90], true).shoot(0);
}

fn frozen_scene(change: impl Fn(&str, Document) -> Document) -> Scene {
    let open =
        |name: &str| change(name, Document::open(&in_repository("tests/frozen/0.1").join(name)).unwrap());
    let assets = ["all.prop", "all.stk"].map(|name| (name.to_owned(), open(name)));
    Scene::read(&open("all.scene"), Assets::embedded(assets.into_iter())).value.unwrap()
}

fn scene_with(name: &str, file: &Document) -> Player {
    Player::new(&frozen_scene(|other, original| if other == name { file.clone() } else { original }))
}

fn sound_prop() -> Prop {
    Prop::load(in_repository("tests/frozen/0.1/all.prop")).unwrap().0
}

#[test]
fn props() {
    let theme = Bundled::Dark.theme();
    fuzz(&samples(&["props", "tests/frozen/0.1"], ".prop"), |file| {
        let prop = lint::check_prop(file).value?.prop;
        let (repaired, _) = normalize(file.text()).ok()?;
        assert_eq!(normalize(&repaired).unwrap().0, repaired);
        render::thumbnail(&prop, 48);
        hold(&prop, &Figure::default(), &theme);
        godot::export(&prop, godot::Version::Four);
        svg::export(&prop, &theme);
        play(scene_with("all.prop", file), 90, &theme);
        Some(())
    });
}

#[test]
fn scenes() {
    let (theme, locator) =
        (Bundled::Dark.theme(), Roots::default().locator(&in_repository("scenes/x.scene")));
    let mut samples = samples(&["scenes", "tests/frozen/0.1"], ".scene");
    samples.iter_mut().for_each(|text| *text = text.replace("\"all.", "\"../tests/frozen/0.1/all."));
    fuzz(&samples, |file| {
        let scene = Scene::read(file, Assets::on_disk(locator.clone())).value?;
        play(Player::new(&scene), 240, &theme);
        Some(())
    });
}

#[test]
fn merging_and_formatting() {
    let samples = [samples(&["props"], ".prop"), samples(&["scenes"], ".scene")].concat();
    fuzz(&samples, |ours| {
        let formatted = ours.patched(&ours.formatting().value?);
        assert_eq!(formatted.to_value(), ours.to_value());
        assert!(formatted.formatting().value?.is_empty());

        let mut rng = Rng::with_seed(ours.text().len() as u64);
        let [base, theirs] = [(); 2].map(|()| Document::new(damaged(ours.text(), &mut rng)));
        let versions = [&base, ours, &theirs].map(|document| Version { document, path: Path::new("x") });
        let merged = merge(versions, Some(Side::Theirs)).ok()?;
        assert!(ours.patched(&merged.patch).to_value().is_some());
        Some(())
    });
}

#[test]
fn themes() {
    let (prop, player) = (sound_prop(), Player::new(&frozen_scene(|_, file| file)));
    fuzz(&[samples(&["themes"], ".json"), samples(&["tests/frozen/0.1"], "theme.json")].concat(), |file| {
        let theme =
            file.read(|root, findings| library::read_theme(root, findings, Path::new("x.json"))).value?;
        hold(&prop, &Figure::default(), &theme);
        let _ = render::contact_sheet(std::slice::from_ref(&prop), 48, &theme);
        play(player.clone(), 5, &theme);
        Some(())
    });
}

#[test]
fn figures() {
    let (prop, theme) = (sound_prop(), Bundled::Dark.theme());
    fuzz(&samples(&["scenes/cast", "tests/frozen/0.1"], ".stk"), |file| {
        hold(&prop, &file.read(Figure::read).value?, &theme);
        play(scene_with("all.stk", file), 240, &theme);
        Some(())
    });
}

#[test]
fn clips() {
    let theme = Bundled::Dark.theme();
    let queue = r#"[{"type": "play", "clip": "x.clip", "duration": 1}, {"type": "play", "clip": "x.clip", "object_id": "b"}]"#;
    let figure = |id, x, queue| {
        format!(
            r#"{{"id": "{id}", "type": "stickman", "position": {{"x": {x}, "y": 0}}, "action_queue": {queue}}}"#
        )
    };
    let floor = r#"{"id": "f", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}}"#;
    let objects = [floor.into(), figure("a", -100, queue), figure("b", 100, "[]")].join(", ");
    let scene = Document::new(format!(r#"{{"version": "1.0", "objects": [{objects}]}}"#));
    fuzz(&samples(&["scenes/clips"], ".clip"), |file| {
        let clip = file.read(Clip::read).value?;
        render::ClipPreview {
            clip: &clip,
            figure: &Figure::default(),
            facing: Facing::Forward,
            theme: &theme,
        }
        .strip(32)
        .unwrap();
        let assets = Assets::embedded([("x.clip".into(), file.clone())].into_iter());
        play(Player::new(&Scene::read(&scene, assets).value.unwrap()), 150, &theme);
        Some(())
    });
}

#[test]
fn takes() {
    let theme = Bundled::Dark.theme();
    fuzz(&samples(&["tests/frozen/0.1"], ".take"), |file| {
        play(file.read(take::read).value?.player, 120, &theme);
        Some(())
    });
}

#[test]
fn edit_lists() {
    let (scene, theme) = (frozen_scene(|_, file| file), Bundled::Dark.theme());
    fuzz(&samples(&["tests/frozen/0.1"], ".edits.json"), |file| {
        let (edits, _) = file.read(|root, findings| scene.read_edits(root, findings)).value?;
        let mut player = Player::new(&scene);
        player.schedule(edits.into_iter().map(Arc::new));
        play(player, 120, &theme);
        Some(())
    });
}

#[test]
fn svg_art() {
    let asked = Some(true);
    let settings = ImportSettings {
        drop_background: asked,
        upright: asked,
        preset: Some(Preset::Auto),
        ..Default::default()
    };
    let options = import::Options::new(&settings, None);
    let exported = svg::export(&sound_prop(), &Bundled::Dark.theme());
    fuzz(
        &[
            samples(&["docs/images"], ".svg"),
            samples(&["tests/fixtures/faults"], "clip.svg"),
            samples(&["tests/fixtures/faults"], "gradient.svg"),
            vec![exported],
        ]
        .concat(),
        |file| {
            let prop =
                import::import(&import::Art::Svg(file.text().into()), "art", &options, None).ok()?.prop;
            let reading = lint::check_prop(&prop.to_document());
            assert!(reading.value.is_some(), "{:?}", reading.diagnostics);
            render::thumbnail(&prop, 48);
            Some(())
        },
    );
}

#[test]
fn png_art() {
    // A damaged PNG mostly fails its checksum, so these are sound files with senseless pictures.
    let seconds = std::env::var("STICKSTAGE_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (start, mut seed) = (Instant::now(), 0);
    while seed < 12 || start.elapsed().as_secs() < seconds {
        println!("seed {seed}");
        let (mut rng, began) = (Rng::with_seed(seed), Instant::now());
        let [width, height] = [0; 2].map(|_| rng.choice([1, 2, 7, 40, 300]).unwrap());
        let color =
            |rng: &mut Rng| [rng.u8(..), rng.u8(..), rng.u8(..), rng.choice([0, 1, 128, 255, 255]).unwrap()];
        let palette: Vec<_> = (0..rng.choice([1, 2, 5, 400]).unwrap()).map(|_| color(&mut rng)).collect();
        let (mut pixels, longest_run) = (Vec::new(), rng.choice([1, 9, 500]).unwrap());
        while pixels.len() < width * height {
            pixels.extend([*rng.choice(&palette).unwrap()].repeat(rng.usize(1..=longest_run)));
        }
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(pixels[..width * height].as_flattened()).unwrap();
        let settings = ImportSettings {
            drop_background: Some(rng.bool()),
            stand: Some(rng.bool()),
            trace: rng.choice([None, Some(Tracing::Pixels), Some(Tracing::Smooth)]).unwrap(),
            preset: Some(Preset::Auto),
            ..Default::default()
        };
        let art = import::Art::png(&bytes).unwrap();
        if let Ok(imported) = import::import(&art, "art", &import::Options::new(&settings, None), None) {
            assert!(lint::check_prop(&imported.prop.to_document()).value.is_some());
        }
        assert!(seconds == 0 || began.elapsed() < SLOW);
        seed += 1;
    }
}
