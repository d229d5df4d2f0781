//! `stickstage preview`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{Format, image_side, point, word};
use super::look::{self, ThemeArg};
use super::{Console, Problem, batch, outputs, watch};
use crate::document::escape::{portable, shown};
use crate::document::{Diagnostic, write};
use crate::geometry::Vec2;
use crate::library::Kind;
use crate::prop::{Hand, Prop};
use crate::render::animation::{self, Container};
use crate::render::{Framing, Preview};
use crate::rig::{Bone, Facing, Figure, Reach, SWEEP_SECONDS, choose_grip};
use crate::theme::Theme;

/// A rate that a GIF's hundredths of a second hold exactly.
const FPS: u16 = 25;

/// Draw a stickman holding a prop
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage preview sword.prop -o sword.png --facing right --gizmos\n  \
                        stickstage preview props -o sheets --all\n  stickstage preview sword.prop -o swing.gif --animate")]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// One .png file (or .gif or .apng, to animate), or a folder that mirrors the input folders
    #[arg(short, long, value_name = "FILE|DIR")]
    output: PathBuf,
    /// The grip to hold [default: primary_grip, or the first]
    #[arg(long, value_name = "ID")]
    grip: Option<String>,
    /// The hand [default: right, if the grip allows it]
    #[arg(long, value_parser = word::<Hand>())]
    hand: Option<Hand>,
    /// Which way the figure looks
    #[arg(long, default_value = "forward", value_parser = word::<Facing>())]
    facing: Facing,
    /// Where the hand goes, from the shoulder, before mirroring [default: where the prop is upright]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    target: Option<Vec2>,
    /// How much of the figure to frame
    #[arg(long, default_value = "upper", value_parser = word::<Framing>())]
    frame: Framing,
    /// A .stk file that changes the figure
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// Let the other hand take a second grip, if one suits it and is in reach
    #[arg(long)]
    two_hands: bool,
    /// Draw the anchors, their names and the hull
    #[arg(long)]
    gizmos: bool,
    /// Draw one sheet of every grip, allowed hand and facing
    #[arg(long, conflicts_with_all = ["grip", "hand", "facing", "animate"])]
    all: bool,
    /// Write a 3 s sweep of the arm, as a GIF or an APNG
    #[arg(long)]
    animate: bool,
    /// The width and height in pixels [default: 512, or 320 for each picture of a sheet]
    #[arg(long, value_parser = image_side)]
    size: Option<u32>,
    /// Replace files that are not images of the same format
    #[arg(long)]
    force: bool,
    /// Draw again whenever a prop, the theme or the figure changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    theme: ThemeArg,
    /// How to print what was drawn
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

/// Points are from the figure's feet.
#[derive(Serialize)]
struct Drawn {
    path: String,
    image: String,
    grip: Option<String>,
    hand: Hand,
    facing: Facing,
    shoulder: Vec2,
    elbow: Vec2,
    wrist: Vec2,
    target: Vec2,
    grip_position: Option<Vec2>,
    /// The grip that the other hand has taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    second_grip: Option<String>,
    #[serde(skip)]
    warnings: Vec<Diagnostic>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    console.make_way_for(&args.output);
    watch::repeat(args.watch, &args.paths, console, |console, used| draw_all(&args, console, used))
}

fn draw_all(args: &Args, console: &mut Console, used: &mut Vec<PathBuf>) -> Result<(), Problem> {
    let assets = batch::find(&args.paths, &[Kind::Prop], console)?;
    let theme_files: BTreeSet<_> =
        assets.iter().filter_map(|asset| args.theme.chosen(&asset.config)).collect();
    used.extend(theme_files.into_iter().chain(args.rig.as_deref()).map(PathBuf::from));
    used.extend(assets.iter().map(|asset| asset.path.clone()));

    let extensions: &[_] = if args.animate { &["png", "apng", "gif"] } else { &["png"] };
    let images = outputs::pair(&assets, &args.output, extensions)?;
    let jobs: Vec<_> = images.into_iter().zip(args.theme.load_for(&assets, console)).collect();
    let figure = look::figure(args.rig.as_deref(), console);
    let results = batch::map(&jobs, Some("Drawing"), console, |((asset, image), theme)| {
        draw(&asset.path, image, args, &figure, theme)
    });

    let mut all = Vec::new();
    for (((asset, image), _), result) in jobs.iter().zip(results) {
        let Ok(drawn) = result.map_err(|problem| console.report(problem)) else { continue };
        console.warn_about(&asset.path, &drawn.warnings);
        let what = match &drawn.grip {
            Some(_) if args.all => "every grip, hand and facing".into(),
            Some(grip) => format!("{grip} in the {} hand, facing {}", drawn.hand, drawn.facing),
            None => {
                console.warn(format!("{}: there is no grip to hold; add one with `stickstage preset` or `stickstage anchor add`", shown(&asset.path)));
                "the figure alone".into()
            }
        };
        if args.format == Format::Text {
            console.line(format!("{}: {what}", shown(image)));
        }
        all.push(drawn);
    }
    match &args.paths[..] {
        _ if args.format == Format::Text => {}
        [path] if !path.is_dir() => all.iter().for_each(|drawn| console.json(drawn)),
        _ => console.json(&all),
    }
    Ok(())
}

fn draw(path: &Path, image: &Path, args: &Args, figure: &Figure, theme: &Theme) -> Result<Drawn, Problem> {
    let container = Container::of(image).unwrap_or(Container::Apng);
    container.output_kind().check(image, args.force)?;
    let (prop, warnings) = Prop::load_for_use(path)?;
    let mut preview = Preview {
        grip: choose_grip(&prop, args.grip.as_deref(), args.hand)
            .map_err(|refusal| Problem::refused(path, refusal))?,
        facing: args.facing,
        reach: args.target.map_or(Reach::Carry, Reach::To),
        framing: args.frame,
        gizmos: args.gizmos,
        two_hands: args.two_hands,
        ..Preview::new(&prop, figure, theme)
    };
    let size = args.size.unwrap_or(if args.all { 320 } else { 512 });
    if args.animate {
        let count = (SWEEP_SECONDS * f64::from(FPS)) as u32;
        write::streamed(image, |file| {
            animation::write(file, container, FPS, count, preview.sweep(size, count))
        })?;
        preview.reach = Reach::Sweep { seconds: 0.0, from: args.target };
    } else {
        let picture = if args.all {
            preview.sheet(size).map_err(|error| Problem::refused(path, error))?
        } else {
            preview.image(size)
        };
        write::derived(image, &picture.to_png())?;
    }

    let (pose, holding) = (preview.pose(), preview.holding());
    let hand = preview.grip.map_or(args.hand.unwrap_or(Hand::Right), |(_, hand)| hand);
    let wrist = pose.wrist(figure, hand);
    Ok(Drawn {
        path: portable(path),
        image: portable(image),
        grip: preview.grip.map(|(grip, _)| grip.id.clone()),
        hand,
        facing: args.facing,
        shoulder: pose.shoulder(figure).tidy(),
        elbow: pose.end(figure, Bone::UpperArm(hand)).tidy(),
        wrist: wrist.tidy(),
        target: holding.map_or(wrist, |holding| holding.target).tidy(),
        grip_position: holding
            .zip(preview.grip)
            .map(|(holding, (grip, _))| holding.prop.apply(grip.position).tidy()),
        second_grip: holding.and_then(|holding| preview.second_grip(&holding)).map(|grip| grip.id.clone()),
        warnings,
    })
}
