//! `stickstage export`.

mod atlas;
mod catalog;
mod files;
mod godot;
mod loading;
mod svg;
mod thumbnails;

use clap::Subcommand;

use super::args::parsed;
use super::{Console, Problem};
use crate::export::sink::{Mode, Sink};
use crate::project::steps::ExportFormat;
use files::Files;

/// Write props as SVG, a sprite atlas or a catalogue, or any asset as a Godot scene
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage export svg sword.prop -o sword.svg\n  \
    stickstage export godot props -o game/props\n  stickstage export godot scenes/bonk.scene -o game\n  \
    stickstage export atlas props -o atlas.png\n  stickstage export catalog props -o catalog\n  \
    stickstage export godot props -o game/props --check")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
    /// Write nothing, and fail if an export is missing, stale or left over
    #[arg(long, global = true)]
    check: bool,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// SVG with the anchors as markers, which imports back the same
    #[command(after_help = "Example:\n  stickstage export svg sword.prop -o sword.svg")]
    Svg(Files),
    Godot(godot::Args),
    Atlas(atlas::Args),
    Catalog(catalog::Args),
    #[command(skip)]
    Thumbnails(thumbnails::Args),
}

pub(super) fn run(mut args: Args, console: &mut Console) -> Result<(), Problem> {
    let mode = match (args.check, args.command.files().force) {
        (true, _) => Mode::Check,
        (false, true) => Mode::Force,
        (false, false) => Mode::Write,
    };
    args.command.run(&Sink::new(mode), console)
}

impl Command {
    /// `words` are what would follow the format on a command line.
    pub fn parse(format: ExportFormat, words: &[String]) -> Result<Self, clap::Error> {
        Ok(match format {
            ExportFormat::Svg => Self::Svg(parsed(words)?),
            ExportFormat::Godot => Self::Godot(parsed(words)?),
            ExportFormat::Atlas => Self::Atlas(parsed(words)?),
            ExportFormat::Catalog => Self::Catalog(parsed(words)?),
            ExportFormat::Thumbnails => Self::Thumbnails(parsed(words)?),
        })
    }

    pub fn files(&mut self) -> &mut Files {
        match self {
            Self::Svg(files) => files,
            Self::Godot(args) => &mut args.files,
            Self::Atlas(args) => &mut args.files,
            Self::Catalog(args) => &mut args.files,
            Self::Thumbnails(args) => &mut args.files,
        }
    }

    /// Whether it also makes one file of all its props.
    pub fn gathers_props(&self) -> bool {
        match self {
            Self::Svg(_) | Self::Godot(_) => false,
            Self::Atlas(_) | Self::Catalog(_) => true,
            Self::Thumbnails(args) => args.sheet.is_some(),
        }
    }

    pub fn run(&self, sink: &Sink<'_>, console: &mut Console) -> Result<(), Problem> {
        match self {
            Self::Svg(files) => svg::run(files, sink, console),
            Self::Godot(args) => godot::run(args, sink, console),
            Self::Atlas(args) => atlas::run(args, sink, console),
            Self::Catalog(args) => catalog::run(args, sink, console),
            Self::Thumbnails(args) => thumbnails::run(args, sink, console),
        }
    }
}
