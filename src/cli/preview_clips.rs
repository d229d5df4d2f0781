//! `stickstage preview`, for clips.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::args::Format;
use super::look::{self, ThemeArg};
use super::{Console, Problem, batch, outputs};
use crate::clip::{BundledClip, Clip};
use crate::document::escape::{portable, shown};
use crate::document::words::Keyword;
use crate::document::write;
use crate::library::Kind;
use crate::project::output::has_extension;
use crate::project::{self, Configs};
use crate::render::ClipPreview;
use crate::render::animation::{self, Container};
use crate::rig::{Facing, Figure};
use crate::theme::Theme;

/// A rate that a GIF's hundredths of a second hold exactly.
const FPS: u16 = 50;
/// Seconds. A longer clip is cut off in an animation.
const LONGEST: f64 = 60.0;

/// The options of `preview` that apply to a clip.
pub(super) struct Options<'a> {
    pub paths: &'a [PathBuf],
    pub output: &'a Path,
    pub facing: Option<Facing>,
    pub rig: Option<&'a Path>,
    pub animate: bool,
    pub size: Option<u32>,
    pub force: bool,
    pub theme: &'a ThemeArg,
    pub format: Format,
}

#[derive(Serialize)]
struct Drawn {
    path: String,
    image: String,
    facing: Facing,
    duration: f64,
}

/// A path that exists is never taken as a built-in clip.
fn bundled(path: &Path) -> Option<BundledClip> {
    path.to_str().and_then(BundledClip::parse).filter(|_| !path.exists())
}

/// Whether each path is a clip, or a folder with clips and no props.
pub(super) fn are_clips(paths: &[PathBuf]) -> bool {
    paths.iter().all(|path| {
        let holds = |kind| {
            !project::discover(std::slice::from_ref(path), &[kind], &Configs::default()).assets.is_empty()
        };
        match path.is_dir() {
            true => holds(Kind::Clip) && !holds(Kind::Prop),
            false => bundled(path).is_some() || Kind::of(path) == Some(Kind::Clip),
        }
    })
}

pub(super) fn draw_all(
    options: &Options<'_>,
    console: &mut Console,
    used: &mut Vec<PathBuf>,
) -> Result<(), Problem> {
    let (names, files): (Vec<_>, Vec<_>) =
        options.paths.iter().cloned().partition(|path| bundled(path).is_some());
    let assets = batch::search(&files, &[Kind::Clip], console);
    let config = assets.first().map_or(console.configs.working(), |asset| &asset.config).clone();
    used.extend(options.theme.chosen(&config).into_iter().chain(options.rig).map(PathBuf::from));
    used.extend(assets.iter().map(|asset| asset.path.clone()));

    let paths = names.iter().chain(assets.iter().map(|asset| &asset.path));
    let relatives: Vec<_> =
        names.iter().chain(assets.iter().map(|it| &it.relative)).map(PathBuf::as_path).collect();
    let extensions = if options.animate { ["gif", "png", "apng"] } else { ["png", "gif", "apng"] };
    let images = outputs::plan(&relatives, options.output, &extensions)?;
    let (theme, figure) = (options.theme.load(&config, console), look::figure(options.rig, console));
    let mut all = Vec::new();
    for (path, image) in paths.zip(images) {
        match draw(path, &image, options, (&figure, &theme), console) {
            Ok(drawn) if options.format == Format::Text => {
                console.line(format!("{}: {:.2} s, facing {}", shown(&image), drawn.duration, drawn.facing));
            }
            Ok(drawn) => all.push(drawn),
            Err(problem) => console.report(problem),
        }
    }
    match options.paths {
        _ if options.format == Format::Text => {}
        [path] if !path.is_dir() => all.iter().for_each(|drawn| console.json(drawn)),
        _ => console.json(&all),
    }
    Ok(())
}

fn draw(
    path: &Path,
    image: &Path,
    options: &Options<'_>,
    (figure, theme): (&Figure, &Theme),
    console: &mut Console,
) -> Result<Drawn, Problem> {
    let container = Container::of(image).unwrap_or(Container::Apng);
    container.output_kind().check(image, options.force)?;
    let clip = match bundled(path) {
        Some(bundled) => bundled.clip(),
        None => {
            let (clip, warnings) = Clip::load(path)?;
            console.warn_about(path, &warnings);
            Arc::new(clip)
        }
    };
    let facing =
        options.facing.filter(|it| *it != Facing::Forward || !clip.is_side_on).unwrap_or(Facing::Right);
    let preview = ClipPreview { clip: &clip, figure, facing, theme };
    if options.animate || has_extension(image, &["gif", "apng"]) {
        let count = (clip.duration.min(LONGEST) * f64::from(FPS)).ceil() as u32;
        let size = options.size.unwrap_or(384);
        write::streamed(image, |file| {
            animation::write(file, container, FPS, count, preview.frames(size, FPS, count))
        })?;
    } else {
        let strip =
            preview.strip(options.size.unwrap_or(192)).map_err(|error| Problem::refused(path, error))?;
        write::derived(image, &strip.to_png())?;
    }
    Ok(Drawn { path: portable(path), image: portable(image), facing, duration: clip.duration })
}
