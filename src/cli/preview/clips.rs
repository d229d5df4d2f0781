//! `stickstage preview`, for clips.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::args::Args;
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::cli::args::Format;
use crate::cli::{Console, Problem, batch, look, outputs};
use crate::export::animation::{self, Container};
use crate::export::frame_rate::FrameRate;
use crate::fs::output::has_extension;
use crate::fs::write;
use crate::model::clip::{BundledClip, Clip};
use crate::model::rig::{Facing, Figure};
use crate::model::theme::Theme;
use crate::picture::ClipPreview;

/// A rate that a GIF's hundredths of a second hold exactly.
const FPS: u16 = 50;
/// A longer clip is cut off in an animation.
const MAX_SECONDS: f64 = 60.0;
/// Pixels along an animation, and along each frame of a strip, unless `--size` is given.
const DEFAULT_ANIMATION_SIZE: u32 = 384;
const DEFAULT_STRIP_SIZE: u32 = 192;

#[derive(Serialize)]
struct Drawn {
    path: String,
    image: String,
    facing: Facing,
    duration: f64,
}

/// A path that exists is never taken as a built-in clip.
fn bundled(path: &Path) -> Option<BundledClip> {
    let clip = BundledClip::parse(path.to_str()?)?;
    (!path.exists()).then_some(clip)
}

/// Whether each path is a clip, or a folder with clips and no props.
pub(super) fn are_clips(paths: &[PathBuf]) -> bool {
    paths.iter().all(|path| {
        if path.is_dir() {
            return batch::has_any(path, &[FileKind::Clip]) && !batch::has_any(path, &[FileKind::Prop]);
        }
        bundled(path).is_some() || FileKind::of(path) == Some(FileKind::Clip)
    })
}

pub(super) fn draw_all(
    args: &Args,
    output: &Path,
    console: &mut Console,
    used: &mut Vec<PathBuf>,
) -> Result<(), Problem> {
    let (names, files): (Vec<_>, Vec<_>) =
        args.paths.iter().cloned().partition(|path| bundled(path).is_some());
    let assets = batch::search(&files, &[FileKind::Clip], console);
    let config = assets.first().map_or(console.configs.working(), |asset| &asset.config).clone();
    used.extend(args.theme.chosen(&config).into_iter().chain(args.rig.as_deref()).map(PathBuf::from));
    used.extend(assets.iter().map(|asset| asset.path.clone()));

    let paths = names.iter().chain(assets.iter().map(|asset| &asset.path));
    // Decided before anything is written, since an output folder may have a built-in's name.
    let sources: Vec<_> = paths.map(|path| (path, bundled(path))).collect();
    let relatives: Vec<_> =
        names.iter().chain(assets.iter().map(|it| &it.relative)).map(PathBuf::as_path).collect();
    let extensions = if args.animate { ["gif", "png", "apng"] } else { ["png", "gif", "apng"] };
    let images = outputs::plan(&relatives, output, &extensions)?;
    let theme = args.theme.load(&config, console);
    let figure = look::figure(args.rig.as_deref(), console);
    let mut all = Vec::new();
    for ((path, bundled), image) in sources.into_iter().zip(images) {
        match draw(path, bundled, &image, args, &figure, &theme, console) {
            Ok(drawn) if args.format == Format::Text => {
                console.line(format!("{}: {:.2} s, facing {}", shown(&image), drawn.duration, drawn.facing));
            }
            Ok(drawn) => all.push(drawn),
            Err(problem) => console.report(problem),
        }
    }
    args.print_json(&all, console);
    Ok(())
}

fn draw(
    path: &Path,
    bundled: Option<BundledClip>,
    image: &Path,
    args: &Args,
    figure: &Figure,
    theme: &Theme,
    console: &mut Console,
) -> Result<Drawn, Problem> {
    let container = Container::of(image).unwrap_or(Container::Apng);
    container.output_kind().check(image, args.force)?;
    let clip = match bundled {
        Some(bundled) => bundled.clip(),
        None => {
            let (clip, warnings) = Clip::load(path)?;
            console.warn_about(path, &warnings);
            Arc::new(clip)
        }
    };
    // A clip that is made to be seen from the side can't face forward.
    let facing = args.facing.filter(|it| *it != Facing::Forward || !clip.is_side_on).unwrap_or(Facing::Right);
    let preview = ClipPreview { clip: &clip, figure, facing, theme };
    if args.animate || has_extension(image, &["gif", "apng"]) {
        let count = (clip.duration.min(MAX_SECONDS) * f64::from(FPS)).ceil() as u32;
        let size = args.size.unwrap_or(DEFAULT_ANIMATION_SIZE);
        write::streamed(image, |file| {
            animation::write(file, container, FrameRate::whole(FPS), count, preview.frames(size, FPS, count))
        })?;
    } else {
        let strip = preview
            .strip(args.size.unwrap_or(DEFAULT_STRIP_SIZE))
            .map_err(|error| Problem::refused(path, error))?;
        write::derived(image, &strip.to_png())?;
    }
    Ok(Drawn { path: portable(path), image: portable(image), facing, duration: clip.duration })
}
