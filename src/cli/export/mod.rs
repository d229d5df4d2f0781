//! `stickstage export`.

mod godot;
mod mode;

use std::path::Path;

use clap::Subcommand;

use super::args::positive;
use super::{Console, Problem, batch, outputs};
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::export::atlas::Atlas;
use crate::export::existing::{self, Existing};
use crate::export::svg;
use crate::fs::checksum::Comment;
use crate::fs::{output, special, write};
use crate::json::{Diagnostic, Document};
use crate::model::prop::Prop;
use crate::model::theme::Bundled;
use crate::project::Asset;
use mode::{Files, Mode};

/// Write props as SVG or a sprite atlas, or any asset as a Godot scene
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage export svg sword.prop -o sword.svg\n  \
    stickstage export godot props -o game/props\n  stickstage export godot scenes/bonk.scene -o game\n  \
    stickstage export atlas props -o atlas.png\n  \
    stickstage export godot props -o game/props --check")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
    /// Write nothing, and fail if an export is missing, stale or left over
    #[arg(long, global = true)]
    check: bool,
}

#[derive(Subcommand)]
enum Command {
    /// SVG with the anchors as markers, which imports back the same
    #[command(after_help = "Example:\n  stickstage export svg sword.prop -o sword.svg")]
    Svg(Files),
    Godot(godot::Args),
    /// One PNG of all the props, and beside it JSON in TexturePacker's hash form
    #[command(after_help = "Example:\n  stickstage export atlas props -o atlas.png --scale 2")]
    Atlas {
        #[command(flatten)]
        files: Files,
        /// Atlas pixels for each of a prop's
        #[arg(long, default_value = "1", value_parser = positive)]
        scale: f64,
        /// Clear pixels around each frame
        #[arg(long, value_name = "PX", default_value = "2")]
        padding: u8,
    },
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let (Command::Svg(files) | Command::Godot(godot::Args { files, .. }) | Command::Atlas { files, .. }) =
        &args.command;
    let mode = match (args.check, files.force) {
        (true, _) => Mode::Check,
        (false, true) => Mode::Force,
        (false, false) => Mode::Write,
    };
    match &args.command {
        Command::Svg(_) => export_svg(files, mode, console),
        Command::Godot(args) => godot::run(args, mode, console),
        Command::Atlas { scale, padding, .. } => export_atlas(files, *scale, *padding, mode, console),
    }
}

fn export_svg(files: &Files, mode: Mode, console: &mut Console) -> Result<(), Problem> {
    let theme = Bundled::Dark.theme();
    let assets = batch::find(&files.paths, &[FileKind::Prop], console)?;
    let jobs = outputs::pair(&assets, &files.output, &["svg"])?;
    console.make_way_for(&files.output);
    let results = batch::map(&jobs, None, console, |(asset, output)| -> Result<Vec<Diagnostic>, Problem> {
        let (prop, warnings) = Prop::load_for_use(&asset.path)?;
        mode.write_or_check(output, Comment::Xml, svg::export(&prop, &theme))?;
        Ok(warnings)
    });
    let succeeded = results.iter().flatten().count();
    for ((asset, output), result) in jobs.iter().zip(results) {
        let Some(warnings) = console.ok_or_report(result) else { continue };
        console.warn_about(&asset.path, &warnings);
        if mode != Mode::Check {
            console.line(format!("{} → {}", shown(&asset.path), shown(output)));
        }
    }
    if mode == Mode::Check {
        console.line(format!("{succeeded} of {} up to date", counted(jobs.len(), "export")));
    }
    mode.report_leftovers(
        files,
        "svg",
        &jobs.into_iter().map(|(_, output)| output).collect(),
        &assets,
        console,
    );
    Ok(())
}

fn export_atlas(
    files: &Files,
    scale: f64,
    padding: u8,
    mode: Mode,
    console: &mut Console,
) -> Result<(), Problem> {
    let assets = batch::find(&files.paths, &[FileKind::Prop], console)?;
    let image =
        outputs::plan(&[Path::new("atlas")], &files.output, &["png", "json"])?[0].with_extension("png");
    let data = image.with_extension("json");
    if special::is_stream(&files.output) {
        return Err(Problem::failure(format!(
            "{}: an atlas is two files; give a .png file or a folder",
            shown(&files.output)
        )));
    }
    let props = load_frames(&assets, console);
    if props.is_empty() {
        return Err(Problem::refused(&image, "there is nothing to put in it"));
    }
    let atlas = Atlas::pack(&props, scale, padding.into()).map_err(Problem::failure)?;
    let json = atlas.json(&image.file_name().unwrap_or_default().to_string_lossy());
    if mode != Mode::Force {
        let [old_data, old_image] = Existing::of_atlas(&data, &image, &json, &atlas.image)?;
        mode.admit(&data, old_data)?;
        mode.admit(&image, old_image)?;
    }
    if mode == Mode::Check {
        console.line(format!("{} and {} are up to date", shown(&image), shown(&data)));
        return Ok(());
    }
    output::check_distinct([image.as_path(), &data])?;
    output::check_writable(&data)?;
    write::derived(&image, &atlas.image.to_png())?;
    write::derived(&data, Document::of(&existing::seal_atlas(json, &atlas.image)).text().as_bytes())?;
    let frames = counted(props.len(), "frame");
    let width = atlas.image.width();
    let height = atlas.image.height();
    console.line(format!(
        "{frames} on {} ({width} × {height}), described in {}",
        shown(&image),
        shown(&data)
    ));
    Ok(())
}

/// The props that can be drawn, each with the name of its frame in an atlas. The others are reported.
fn load_frames(assets: &[Asset], console: &mut Console) -> Vec<(String, Prop)> {
    let names = outputs::stems(assets.iter().map(|asset| asset.relative.as_path()));
    let results = batch::map(assets, None, console, |asset| Prop::load_for_use(&asset.path));
    let mut frames = Vec::new();
    for ((asset, name), result) in assets.iter().zip(names).zip(results) {
        let Some((prop, warnings)) = console.ok_or_report(result) else { continue };
        console.warn_about(&asset.path, &warnings);
        if prop.shapes.is_empty() {
            console.report(Problem::refused(&asset.path, "it has no shape that can be drawn"));
        } else {
            frames.push((portable(&name), prop));
        }
    }
    frames
}
