//! The fuzz targets: each takes one kind of damaged input from its reader through to whatever uses it.
//!
//! Cases are seeded, so a failure repeats. To run a target for ten minutes:
//! `STICKSTAGE_FUZZ_SECONDS=600 cargo test --lib fuzz::scenes`.

mod harness;
mod imports;
mod mutation;
mod project_files;
mod samples;
mod scene_parts;
mod skits;
mod sounds;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;

use crate::base::kind::FileKind;
use crate::check::known::{Fingerprint, KnownFindings};
use crate::check::{Checked, Checker, Request, Settings, expect};
use crate::export::bake::Reel;
use crate::export::{godot, svg, web};
use crate::film::Overlay;
use crate::fs::paths::resolved;
use crate::json::Document;
use crate::model::clip::Clip;
use crate::model::prop::{Hand, Preset, Prop};
use crate::model::rig::{Facing, Figure};
use crate::model::scene::expectation::{Check, CheckTime};
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::scene::{Assets, Scene};
use crate::model::theme::{Bundled, Theme};
use crate::picture::{self, Filming, Preview};
use crate::project::settings::{ImportSettings, Tracing};
use crate::review::merge::{self, Side, Version, Versions, merge};
use crate::review::snapshot::{self, Artifact, Baselines, Comparison, Folder, Provenance, Snapshot};
use crate::sim::{Player, take};
use crate::sources::Roots;
use crate::{import, normalize};
use harness::{File, QUICK_CASES, fuzz, fuzz_cases, play};
use mutation::{damaged, damaged_png, damaged_snapshot_text, random_png, with_damaged_members};
use samples::{
    camera_and_scenery, expect_list, frozen_scene, read_scene, samples, scene_with, short_scene, sound_prop,
};

fn hold(prop: &Prop, figure: &Figure, theme: &Theme) {
    let grip =
        prop.anchors.iter().find(|anchor| anchor.is_grip_for(Hand::Right)).map(|grip| (grip, Hand::Right));
    let preview = Preview { grip, gizmos: true, two_hands: true, ..Preview::new(prop, figure, theme) };
    assert_eq!(preview.image(96).width(), 96);
}

#[test]
fn props() {
    let theme = Bundled::Dark.theme();
    fuzz(&samples(&["props", "tests/frozen/0.1", "tests/fixtures/machines"], ".prop"), |file| {
        let prop = checked_prop(file).into_prop(Path::new("")).ok()?.0.prop;
        let (repaired, _) = normalize(file.text()).ok()?;
        assert_eq!(normalize(&repaired).unwrap().0, repaired);
        picture::thumbnail(&prop, 48);
        hold(&prop, &Figure::default(), &theme);
        godot::prop(&prop, &serde_json::Value::Null, godot::Version::Four);
        svg::export(&prop, &theme);
        play(scene_with("all.prop", file), 90, &theme);
        Some(())
    });
}

#[test]
fn scenes() {
    let theme = Bundled::Dark.theme();
    let mut samples = samples(&["scenes", "tests/frozen/0.1"], ".scene");
    for text in &mut samples {
        *text = text.replace("\"all.", "\"../tests/frozen/0.1/all.");
    }
    fuzz(&samples, |file| {
        play(Player::new(&read_scene(file)?), 240, &theme);
        Some(())
    });
}

#[test]
fn expectations() {
    // A scene is played up to the last time that is named, and a later time only takes longer.
    const LATEST_TICK: u32 = 5 * TICKS_PER_SECOND;
    let last_tick = |check: &Check| match check {
        Check::Event(check) => check.after.max(check.before),
        Check::Object(check) => match &check.time {
            CheckTime::At(tick) => Some(*tick),
            CheckTime::When(trigger) => trigger.at,
            CheckTime::AtRest => None,
        },
    };
    let sound = short_scene();
    let list = expect_list();
    let generate = |rng: &mut Rng| with_damaged_members(&sound, &list, rng);
    fuzz_cases(QUICK_CASES, generate, |text, _| {
        let scene = read_scene(&Document::new(text))?;
        let expectations = &scene.contents().expectations;
        let checks = expectations.iter().filter_map(|expectation| expectation.check.as_ref());
        if checks.filter_map(last_tick).any(|tick| tick > LATEST_TICK) {
            return None;
        }
        for unmet in expect::unmet(&scene, Some(TICKS_PER_SECOND)) {
            assert!(expectations[unmet.index].check.is_some());
            assert!(!unmet.message.is_empty() && !unmet.message.contains('\u{1b}'), "{}", unmet.message);
        }
        Some(())
    });
}

#[test]
fn cameras() {
    const LAST_TICK: u32 = TICKS_PER_SECOND / 2;
    const SIZE: [u32; 2] = [64, 36];
    let sound = short_scene();
    let part = camera_and_scenery();
    let theme = Bundled::Dark.theme();
    let generate = |rng: &mut Rng| with_damaged_members(&sound, &part, rng);
    fuzz_cases(QUICK_CASES, generate, |text, rng| {
        let player = Player::new(&read_scene(&Document::new(text))?);
        let overlay = if rng.bool() { Overlay::Shown } else { Overlay::Hidden };
        let mut filming = Filming::fitted(player, LAST_TICK, &theme, SIZE, overlay);
        for tick in [rng.u32(..LAST_TICK), LAST_TICK] {
            assert_eq!(filming.shoot(tick).width(), SIZE[0]);
            assert!(filming.film.frame(f64::from(tick) + 0.5, SIZE).view.origin.is_finite());
        }
        let svg = web::animated_svg(
            &Reel::bake(&mut crate::picture::Sequence::of(filming, 0..=3), web::QUALITY),
            "",
        );
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{text}");
        Some(())
    });
}

/// The file of `validate --baseline`, and the files in a folder of snapshot baselines.
#[test]
fn baselines() {
    const KNOWN: &str = "known.json";
    let theme = Bundled::Dark.theme();
    let (known, fingerprints) = known_findings();
    let snapshots = small_snapshots(&theme);
    let provenance = Provenance::of(["source"], &theme);
    let project = tempfile::tempdir().unwrap();
    let generate = |rng: &mut Rng| {
        if rng.u8(..3) == 0 {
            return File { name: KNOWN, bytes: damaged(known.text(), rng).into_bytes() };
        }
        let (name, snapshot) = rng.choice(&snapshots).unwrap();
        let sound = snapshot
            .artifact
            .to_bytes(name, rng.choice([Some(&provenance), Some(&provenance), None]).unwrap());
        let bytes = match snapshot.artifact {
            Artifact::Picture(_) => damaged_png(&sound, rng),
            Artifact::Text(_) => damaged_snapshot_text(str::from_utf8(&sound).unwrap(), rng).into_bytes(),
        };
        File { name, bytes }
    };
    fuzz_cases(5 * QUICK_CASES, generate, |file, rng| {
        if file.name == KNOWN {
            return use_known_findings(&Document::new(str::from_utf8(&file.bytes).unwrap()), &fingerprints);
        }
        use_in_folder(file, &resolved(project.path()));
        let (_, actual) = snapshots.iter().find(|(name, _)| *name == file.name).unwrap();
        if let Comparison::Different(mismatch) =
            snapshot::compare(&file.bytes, actual, &provenance, rng.u8(..3))
        {
            assert!(!mismatch.summary.is_empty() && !mismatch.summary.contains('\u{1b}'));
        }
        Some(())
    });
}

/// A baseline of the findings in some faulty props, under the name `a.prop`, and their fingerprints.
fn known_findings() -> (Document, Vec<Fingerprint>) {
    let mut fingerprints = Vec::new();
    for text in samples(&["tests/frozen/0.1/project/faulty"], ".prop") {
        let file = Document::new(text);
        let json = file.to_value();
        let findings = checked_prop(&file).findings;
        fingerprints.extend(findings.iter().map(|found| Fingerprint::of(found, json.as_ref())));
    }
    let counts = fingerprints.iter().map(|fingerprint| (fingerprint.clone(), 1)).collect();
    (KnownFindings { by_file: [("a.prop".into(), counts)].into() }.to_document(), fingerprints)
}

fn use_known_findings(file: &Document, fingerprints: &[Fingerprint]) -> Option<()> {
    let mut known = KnownFindings::read(file).ok()?;
    for fingerprint in fingerprints {
        known.take("a.prop", fingerprint);
    }
    let saved = known.to_document();
    assert_eq!(KnownFindings::read(&saved).unwrap().to_document().text(), saved.text());
    Some(())
}

/// A frame, a timeline and gameplay values, each with the name of its baseline.
fn small_snapshots(theme: &Theme) -> [(&'static str, Snapshot); 3] {
    let scene = read_scene(&Document::of(&short_scene().into())).unwrap();
    let mut of_scene = snapshot::of_scene(&scene, theme);
    let timeline = of_scene.pop().unwrap();
    let mut frame = of_scene.pop().unwrap();
    // Comparing frames of the full size would take most of the time.
    frame.artifact = Artifact::Picture(picture::thumbnail(&sound_prop(), 24));
    let gameplay = snapshot::of_figure(&Figure::default(), theme).unwrap().pop().unwrap();
    [("a.scene.frame-0.png", frame), ("a.scene.timeline.txt", timeline), ("a.stk.gameplay.txt", gameplay)]
}

/// Has a baseline's stamp read, as a search for orphans does, and rewritten, as `mv` does.
fn use_in_folder(file: &File, project: &Path) {
    let folder = || Folder::named(&project.join("snapshots"), false);
    let path = folder().path.join(file.name);
    fs::create_dir_all(folder().path).unwrap();
    fs::write(&path, &file.bytes).unwrap();
    let orphans = Baselines::new(folder(), vec![project.into()]).orphans(|_| false);
    assert!(orphans.iter().all(|name| name == file.name), "{orphans:?}");
    for (kind, extension) in [(FileKind::Scene, "scene"), (FileKind::Figure, "stk")] {
        let [from, to] = ["a", "b"].map(|stem| project.join(stem).with_extension(extension));
        snapshot::follow([&folder(), &folder()], kind, &from, &to).unwrap();
    }
    fs::remove_file(path).unwrap();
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
        let texts = Versions { base: &base, ours, theirs: &theirs };
        let versions =
            texts.map(|document| Version { bytes: document.text().as_bytes(), path: Path::new("x") });
        let is_json = |merged: &merge::Merged| {
            Document::new(str::from_utf8(&merged.bytes).unwrap()).to_value().is_some()
        };
        // Only a conflict may leave something that is not JSON.
        let marked = merge(versions, merge::Options { winner: None, marker_size: 7 });
        assert!(!marked.conflicts.is_empty() || is_json(&marked));
        let merged = merge(versions, merge::Options { winner: Some(Side::Theirs), marker_size: 7 });
        assert!(is_json(&merged) || (merged.unreadable.is_some() && !merged.conflicts.is_empty()));
        Some(())
    });
}

#[test]
fn themes() {
    let prop = sound_prop();
    let player = Player::new(&frozen_scene(|_, file| file));
    fuzz(&[samples(&["themes"], ".json"), samples(&["tests/frozen/0.1"], "theme.json")].concat(), |file| {
        let theme = Theme::read_at(file, Path::new("x.json"), &Roots::on_disk()).value?;
        hold(&prop, &Figure::default(), &theme);
        let _ = picture::contact_sheet(std::slice::from_ref(&prop), 48, &theme);
        play(player.clone(), 5, &theme);
        Some(())
    });
}

#[test]
fn figures() {
    let prop = sound_prop();
    let theme = Bundled::Dark.theme();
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
        picture::ClipPreview {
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
    let scene = frozen_scene(|_, file| file);
    let theme = Bundled::Dark.theme();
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
            checked_prop(&prop.to_document()).into_prop(Path::new("imported")).unwrap();
            picture::thumbnail(&prop, 48);
            Some(())
        },
    );
}

#[test]
fn png_art() {
    let generate = |rng: &mut Rng| {
        let sound = random_png(rng);
        File { name: "art.png", bytes: if rng.bool() { damaged_png(&sound, rng) } else { sound } }
    };
    fuzz_cases(QUICK_CASES / 5, generate, |file, rng| {
        let settings = ImportSettings {
            drop_background: Some(rng.bool()),
            stand: Some(rng.bool()),
            trace: rng.choice([None, Some(Tracing::Pixels), Some(Tracing::Smooth)]).unwrap(),
            preset: Some(Preset::Auto),
            ..Default::default()
        };
        let art = import::Art::png(&file.bytes).ok()?;
        let imported = import::import(&art, "art", &import::Options::new(&settings, None), None).ok()?;
        assert!(checked_prop(&imported.prop.to_document()).into_prop(Path::new("")).is_ok());
        Some(())
    });
}

fn checked_prop(file: &Document) -> Checked {
    let request = Request::new(Path::new("x.prop"), FileKind::Prop, file);
    Checker::new(Roots::on_disk()).check(request, &Settings::default())
}
