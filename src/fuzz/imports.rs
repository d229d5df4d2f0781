//! Style sheets, sprite atlases, and the record that a prop keeps of its art.

use std::fs;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::json;

use super::harness::{QUICK_CASES, fuzz_cases};
use super::mutation::{damaged, mistyped};
use crate::base::kind::FileKind;
use crate::import::job::{Job, Maker, Part};
use crate::import::{self, Art, OldShapes, Options};
use crate::json::Document;
use crate::model::prop::Prop;
use crate::project::settings::ImportSettings;
use crate::project::{Configs, discover};
use crate::raster::Image;

const STYLES: &str = r#":root { --ink: oklch(60% 0.2 30deg / 0.9); --w: 2px; --both: var(--ink, red) }
@media (min-width: 1px) { .a { fill: blue } }
.a, #b > rect { fill: var(--both) !important; stroke: hsl(120 50% 40%); stroke-width: var(--w) }
/* a note */ circle:not(.a) { fill: color-mix(in srgb, red, "x;}"); fill: lab(50 20 -30); opacity: calc(1 / 2) }"#;

const STARLING: &str = r#"<TextureAtlas><SubTexture name="a" x="0" y="0" width="8" height="6" frameX="-2" frameY="-1"/>
<SubTexture name="b/c.png" x="10" y="4" width="5" height="9" rotated="true"/></TextureAtlas>"#;

fn drawing(styles: &str, shift: u8) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 90"><style>{styles}</style>
<rect class="a" width="30" height="50"/><g id="b"><rect x="{shift}" y="60" width="40" height="9"/></g>
<circle id="grip:handle" cx="9" cy="9" r="2"/><circle cx="60" cy="20" r="9" style="stroke: var(--ink)"/></svg>"#
    )
}

#[test]
fn style_sheets() {
    let options = Options::new(&ImportSettings::default(), None);
    let generate = |rng: &mut Rng| drawing(&mistyped(STYLES, rng), 0);
    fuzz_cases(QUICK_CASES, generate, |text, _| {
        let imported = import::import(&Art::Svg(text.clone()), "art", &options, None).ok()?;
        assert!(!imported.notes.concat().contains('\u{1b}'));
        Some(())
    });
}

#[test]
fn atlases() {
    let frame = |x, is_rotated| {
        let trimmed = json!({"x": 1, "y": 2, "w": 6, "h": 8});
        json!({"frame": {"x": x, "y": 0, "w": 6, "h": 8}, "rotated": is_rotated, "spriteSourceSize": trimmed})
    };
    let mut listed = frame(3, true);
    listed["filename"] = json!("a 0.aseprite");
    let by_name = json!({"frames": {"a.png": frame(0, false), "b.png": frame(7, true)}});
    let samples =
        [by_name.to_string(), json!({"textures": [{"frames": [listed]}]}).to_string(), STARLING.into()];
    let sheet = Image::from_fn(20, 16, |x, y| [x as u8, y as u8, 0, 255 * u8::from(x % 3 > 0)]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("atlas");
    let generate = |rng: &mut Rng| {
        let sample = rng.choice(&samples).unwrap();
        if rng.bool() { damaged(sample, rng) } else { mistyped(sample, rng) }
    };
    fuzz_cases(5 * QUICK_CASES, generate, |text, _| {
        fs::write(&path, text).unwrap();
        for sprite in import::sheet::framed(&sheet, &path).ok()? {
            assert!(sprite.image.width().max(sprite.image.height()) <= sheet.width());
        }
        Some(())
    });
}

#[test]
fn records() {
    let folder = tempfile::tempdir().unwrap();
    let art = folder.path().join("art.svg");
    fs::write(&art, drawing(STYLES, 0)).unwrap();
    let asset = discover(std::slice::from_ref(&art), &[FileKind::Svg], &Configs::default()).assets.remove(0);
    let output = asset.place.with_extension("prop");
    let job = Job {
        art: Arc::new(asset),
        settings: Arc::default(),
        part: Part::Whole,
        output_place: output.clone(),
        output,
    };
    let prop = job.create(Maker::Build).ok().unwrap().document.to_value().unwrap();
    fs::write(&art, drawing(".a { fill: green }", 20)).unwrap();
    let generate = |rng: &mut Rng| {
        let mut prop = prop.clone();
        let record = &mut prop["metadata"]["import"];
        if let Some(line) = rng.choice(record["shapes"].as_array_mut().unwrap()) {
            *line = mistyped(line.as_str().unwrap(), rng).into();
        }
        *record = serde_json::from_str(&damaged(&record.to_string(), rng)).unwrap_or(record.clone());
        prop.to_string()
    };
    fuzz_cases(QUICK_CASES, generate, |text, _| {
        let document = Document::new(text);
        let updated = job.update(&document, OldShapes::MergedUnasked).ok()?;
        assert!(Prop::from_document(&document.patched(&updated.patch), &job.output).is_ok());
        Some(())
    });
}
