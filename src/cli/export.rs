//! `stickstage export`.

use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::args::{positive, word};
use super::{Console, Problem, batch, outputs};
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::export::atlas::Atlas;
use crate::export::existing::{self, Existing};
use crate::export::godot::{self, Version};
use crate::export::svg;
use crate::fs::checksum::Comment;
use crate::fs::output::{self, has_extension};
use crate::fs::{special, write};
use crate::json::{Diagnostic, Document};
use crate::model::prop::{NO_HULL, Prop};
use crate::model::theme::Bundled;
use crate::project::Asset;

const FOREIGN: &str = "stickstage didn't export this file";
const EDITED: &str = "it has been edited since it was exported";

/// Write props as SVG, as Godot scenes or as a sprite atlas
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage export svg sword.prop -o sword.svg\n  \
    stickstage export godot props -o game/props\n  stickstage export atlas props -o atlas.png\n  \
    stickstage export godot props -o game/props --check")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
    /// Write nothing, and fail if an export is missing or stale
    #[arg(long, global = true)]
    check: bool,
}

#[derive(Subcommand)]
enum Command {
    /// SVG with the anchors as markers, which imports back the same
    #[command(after_help = "Example:\n  stickstage export svg sword.prop -o sword.svg")]
    Svg(Files),
    /// A .tscn with a rigid body, its art, its collider and a marker for each anchor
    #[command(after_help = "Example:\n  stickstage export godot sword.prop -o sword.tscn --godot 3")]
    Godot {
        #[command(flatten)]
        files: Files,
        /// Godot's major version
        #[arg(long, value_name = "VERSION", default_value = "4", value_parser = word::<Version>())]
        godot: Version,
        /// Also write stickstage_attach.gd, which attaches a prop to a node by an anchor. With -o FILE.gd, only that
        #[arg(long)]
        helper: bool,
    },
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

#[derive(clap::Args)]
struct Files {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// One file, or a folder
    #[arg(short, long, value_name = "FILE|DIR")]
    output: PathBuf,
    /// Replace files that stickstage didn't export, or that were edited since
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let (Command::Svg(files) | Command::Godot { files, .. } | Command::Atlas { files, .. }) = &args.command;
    let mode = match (args.check, files.force) {
        (true, _) => Mode::Check,
        (false, true) => Mode::Force,
        (false, false) => Mode::Write,
    };
    match args.command {
        Command::Svg(_) => {
            let theme = Bundled::Dark.theme();
            export_each(files, "svg", Comment::Xml, mode, console, |prop| Ok(svg::export(prop, &theme)))
        }
        Command::Godot { godot, helper, .. } => export_godot(files, godot, helper, mode, console),
        Command::Atlas { scale, padding, .. } => export_atlas(files, scale, padding, mode, console),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Write,
    Force,
    Check,
}

impl Mode {
    /// Whether the export may go on, given what is in its place.
    fn admit(self, output: &Path, existing: Existing) -> Result<(), Problem> {
        match self {
            Self::Write => require_replaceable(output, existing),
            Self::Force => Ok(()),
            Self::Check => require_current(output, existing),
        }
    }

    /// Writes a text with its checksum or, for `--check`, only compares it with the file.
    fn write_or_check(self, output: &Path, comment: Comment, text: &str) -> Result<(), Problem> {
        if self != Self::Force {
            self.admit(output, Existing::of_text(output, comment, text)?)?;
        }
        if self != Self::Check {
            write::derived(output, comment.seal(text).as_bytes())?;
        }
        Ok(())
    }
}

fn export_godot(
    files: &Files,
    version: Version,
    helper: bool,
    mode: Mode,
    console: &mut Console,
) -> Result<(), Problem> {
    let is_script = has_extension(&files.output, &["gd"]);
    if helper && !is_script && special::is_stream(&files.output) {
        let reason = "with --helper, give a file or a folder";
        return Err(Problem::failure(format!("{}: {reason}", shown(&files.output))));
    }
    let script = if is_script {
        files.output.clone()
    } else if has_extension(&files.output, &["tscn"]) {
        files.output.with_file_name(godot::HELPER_NAME)
    } else {
        files.output.join(godot::HELPER_NAME)
    };
    let is_helper_only = helper && is_script;
    if !is_helper_only {
        export_each(files, "tscn", Comment::Godot, mode, console, |prop| {
            godot::export(prop, version).ok_or_else(|| format!("{NO_HULL}, so it can't be a body"))
        })?;
    }
    if helper {
        mode.write_or_check(&script, Comment::Script, &godot::helper(version))?;
        if mode != Mode::Check {
            console.line(format!("helper script → {}", shown(&script)));
        }
    }
    Ok(())
}

/// Writes one text file for each prop.
fn export_each(
    files: &Files,
    extension: &str,
    comment: Comment,
    mode: Mode,
    console: &mut Console,
    export: impl Fn(&Prop) -> Result<String, String> + Sync,
) -> Result<(), Problem> {
    let assets = batch::find(&files.paths, &[FileKind::Prop], console)?;
    let jobs = outputs::pair(&assets, &files.output, &[extension])?;
    console.make_way_for(&files.output);
    let results = batch::map(&jobs, None, console, |(asset, output)| -> Result<Vec<Diagnostic>, Problem> {
        let (prop, warnings) = Prop::load_for_use(&asset.path)?;
        let text = export(&prop).map_err(|cause| Problem::refused(&asset.path, cause))?;
        mode.write_or_check(output, comment, &text)?;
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
    Ok(())
}

fn require_current(output: &Path, existing: Existing) -> Result<(), Problem> {
    let reason = match existing {
        Existing::Current => return Ok(()),
        Existing::Nothing => "it is missing; export again",
        Existing::Stale | Existing::Unverifiable => "it is stale; export again",
        Existing::Edited => EDITED,
        Existing::Foreign => FOREIGN,
    };
    Err(Problem::refused(output, reason))
}

/// Only an export that nobody has edited may be replaced. The same path could hold the art that the prop was
/// imported from, or a scene that has since been worked on in Godot.
fn require_replaceable(output: &Path, existing: Existing) -> Result<(), Problem> {
    let reason = match existing {
        Existing::Nothing | Existing::Current | Existing::Stale => return Ok(()),
        Existing::Foreign => FOREIGN,
        Existing::Edited => EDITED,
        Existing::Unverifiable => {
            "it differs from this export, and has no checksum to show that nobody edited it"
        }
    };
    Err(output::occupied(output, reason).into())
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
