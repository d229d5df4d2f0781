//! The arguments of `preview`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::geometry::Vec2;
use crate::cli::args::{Format, image_side, point, word};
use crate::cli::look::ThemeArg;
use crate::cli::{Console, Problem};
use crate::model::prop::Hand;
use crate::model::rig::{BoneName, Carrying, Facing, Framing, Mood, Sweep};
use crate::project::Asset;
use crate::project::settings::PreviewSettings;

/// Pixels along a picture, and along each of a sheet, unless `--size` is given.
pub(super) const DEFAULT_SIZE: u32 = 512;
pub(super) const DEFAULT_SIZE_ON_SHEET: u32 = 256;

/// Draw a stickman holding or wearing a prop, playing a clip, or in each mood
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage preview sword.prop -o sword.png --facing right --gizmos\n  \
                        stickstage preview props --sheet held.png\n  stickstage preview sword.prop -o sword.png --grid\n  \
                        stickstage preview sword.prop -o swing.gif --animate\n  \
                        stickstage preview wave -o strip.png\n  stickstage preview hop.clip -o hop.gif\n  \
                        stickstage preview hero.stk -o moods.png\n  stickstage preview kit://hat -o hat.png")]
pub(in crate::cli) struct Args {
    /// Props, figures or clips, folders to search, `stickman`, or the names of built-in clips and costumes
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// One .png file (or .gif or .apng, to animate), or a folder that mirrors the input folders
    #[arg(short, long, value_name = "FILE|DIR", required_unless_present = "sheet")]
    pub output: Option<PathBuf>,
    /// Draw them all on one labelled sheet, at one scale
    #[arg(long, value_name = "FILE.png", conflicts_with_all = ["all", "animate"])]
    pub sheet: Option<PathBuf>,
    /// How to carry the prop [default: natural]
    #[arg(long, value_parser = word::<Carrying>(), conflicts_with = "target")]
    pub pose: Option<Carrying>,
    /// The grip to hold [default: primary_grip, or the first]
    #[arg(long, value_name = "ID")]
    pub grip: Option<String>,
    /// The hand [default: the one that suits the prop]
    #[arg(long, value_parser = word::<Hand>())]
    pub hand: Option<Hand>,
    /// Which way the figure looks [default: as suits the prop, or right for a clip]
    #[arg(long, value_parser = word::<Facing>())]
    pub facing: Option<Facing>,
    /// Where the hand goes, from the shoulder, before mirroring [default: as --pose says]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub target: Option<Vec2>,
    /// How much of the figure to frame [default: upper, or full for a figure or a worn prop]
    #[arg(long, value_parser = word::<Framing>())]
    pub frame: Option<Framing>,
    /// A .stk file that changes the figure
    #[arg(long, value_name = "FILE")]
    pub rig: Option<PathBuf>,
    /// Wear the prop on this bone [default: the one that a mount anchor is named after]
    #[arg(long, value_name = "BONE", value_parser = word::<BoneName>())]
    pub on: Option<BoneName>,
    /// The one mood to draw a figure in [default: all of them, or the figure's own for a worn prop]
    #[arg(long, value_parser = word::<Mood>(), conflicts_with = "all")]
    pub mood: Option<Mood>,
    /// Let the other hand take a second grip, if one suits it and is in reach
    #[arg(long)]
    pub two_hands: bool,
    /// Draw the anchors, their names and the hull
    #[arg(long)]
    pub gizmos: bool,
    /// Draw the prop's coordinates over it
    #[arg(long)]
    pub grid: bool,
    /// Draw one sheet of every grip, allowed hand and facing, or of a worn prop in every mood
    #[arg(long, conflicts_with_all = ["grip", "hand", "facing", "animate"])]
    pub all: bool,
    /// Write a 3 s sweep of the arm, or the clip, as a GIF or an APNG
    #[arg(long)]
    pub animate: bool,
    /// Where --animate takes the hand. `outward` keeps the prop upright [default: outward]
    #[arg(long, value_parser = word::<Sweep>())]
    pub sweep: Option<Sweep>,
    /// The width and height in pixels [default: 512, or 320 for each picture of --all and 256 of --sheet]
    #[arg(long, value_parser = image_side)]
    pub size: Option<u32>,
    /// Replace files that are not images of the same format
    #[arg(long)]
    pub force: bool,
    /// Draw again whenever a prop, the theme or the figure changes
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub theme: ThemeArg,
    /// How to print what was drawn
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: Format,
}

impl Args {
    /// The first that is given of those that only apply to a prop in a hand.
    pub(super) fn option_for_holding(&self) -> Option<&'static str> {
        let options = [
            ("--sheet", self.sheet.is_some()),
            ("--pose", self.pose.is_some()),
            ("--grip", self.grip.is_some()),
            ("--hand", self.hand.is_some()),
            ("--target", self.target.is_some()),
            ("--sweep", self.sweep.is_some()),
            ("--two-hands", self.two_hands),
            ("--gizmos", self.gizmos),
            ("--grid", self.grid),
        ];
        options.into_iter().find(|(_, is_given)| *is_given).map(|(flag, _)| flag)
    }

    pub(super) fn refuse_options_for_figures(&self) -> Result<(), Problem> {
        match [("--mood", self.mood.is_some()), ("--on", self.on.is_some())]
            .into_iter()
            .find(|(_, is_given)| *is_given)
        {
            Some((flag, _)) => {
                Err(Problem::failure(format!("{flag} is for figures and worn props, and these are not")))
            }
            None => Ok(()),
        }
    }

    /// Where pictures of clips go. Fails if an option is given that doesn't apply to them.
    pub(super) fn output_for_clips(&self) -> Result<&Path, Problem> {
        self.refuse_options_for_figures()?;
        self.output_without(self.all.then_some("--all"), "props, and these are clips")
    }

    /// The same for figures and worn props.
    pub(super) fn output_for_figures(&self) -> Result<&Path, Problem> {
        self.output_without(
            self.animate.then_some("--animate"),
            "held props, and these are figures or worn props",
        )
    }

    fn output_without(&self, other_option: Option<&str>, what_for: &str) -> Result<&Path, Problem> {
        let refusal = |flag: &str| Problem::failure(format!("{flag} is for {what_for}"));
        if let Some(flag) = self.option_for_holding().or(other_option) {
            return Err(refusal(flag));
        }
        // Only --sheet makes --output optional.
        self.output.as_deref().ok_or_else(|| refusal("--sheet"))
    }

    /// The options that are given, over those in the asset's settings.
    pub(super) fn settings(&self, asset: &Asset) -> PreviewSettings {
        let Self { pose, sweep, hand, facing, frame, target, size, .. } = *self;
        PreviewSettings { pose, sweep, hand, facing, frame, target, size }.or(asset.config.preview)
    }

    /// With `--format json`, prints an object if one file was named, and otherwise a list.
    pub(super) fn print_json(&self, drawn: &[impl Serialize], console: &mut Console) {
        if self.format != Format::Json {
            return;
        }
        let is_one_file = matches!(&self.paths[..], [path] if !path.is_dir());
        if !is_one_file {
            console.json(&drawn);
        } else if let Some(only) = drawn.first() {
            console.json(only);
        }
    }
}
