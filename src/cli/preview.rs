//! `stickstage preview`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{Format, image_side, point, word};
use super::look::{self, ThemeArg};
use super::{Console, Problem, batch, outputs, preview_clips, watch};
use crate::document::escape::{portable, shown};
use crate::document::words::counted;
use crate::document::{Diagnostic, write};
use crate::geometry::Vec2;
use crate::library::Kind;
use crate::project::Asset;
use crate::project::output::{self, OutputKind};
use crate::project::settings::PreviewSettings;
use crate::prop::{Hand, Prop};
use crate::render::animation::{self, Container};
use crate::render::{self, Preview};
use crate::rig::{Bone, Carrying, Facing, Figure, Framing, Reach, SWEEP_SECONDS, Stance, Sweep, choose_grip};
use crate::theme::Theme;

/// A rate that a GIF's hundredths of a second hold exactly.
const FPS: u16 = 25;

/// Draw a stickman holding a prop, or playing a clip
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage preview sword.prop -o sword.png --facing right --gizmos\n  \
                        stickstage preview props --sheet held.png\n  stickstage preview sword.prop -o sword.png --grid\n  \
                        stickstage preview sword.prop -o swing.gif --animate --sweep outward\n  \
                        stickstage preview wave -o strip.png\n  stickstage preview hop.clip -o hop.gif")]
pub(super) struct Args {
    /// Props or clips, folders to search, or the names of built-in clips
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// One .png file (or .gif or .apng, to animate), or a folder that mirrors the input folders
    #[arg(short, long, value_name = "FILE|DIR", required_unless_present = "sheet")]
    output: Option<PathBuf>,
    /// Draw them all on one labelled sheet, at one scale
    #[arg(long, value_name = "FILE.png", conflicts_with_all = ["all", "animate"])]
    sheet: Option<PathBuf>,
    /// How to carry the prop [default: upright, or natural for --sheet and --sweep outward]
    #[arg(long, value_parser = word::<Carrying>(), conflicts_with = "target")]
    pose: Option<Carrying>,
    /// The grip to hold [default: primary_grip, or the first]
    #[arg(long, value_name = "ID")]
    grip: Option<String>,
    /// The hand [default: right, if the grip allows it]
    #[arg(long, value_parser = word::<Hand>())]
    hand: Option<Hand>,
    /// Which way the figure looks [default: forward, or right for a clip]
    #[arg(long, value_parser = word::<Facing>())]
    facing: Option<Facing>,
    /// Where the hand goes, from the shoulder, before mirroring [default: where the prop is upright]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    target: Option<Vec2>,
    /// How much of the figure to frame [default: upper]
    #[arg(long, value_parser = word::<Framing>())]
    frame: Option<Framing>,
    /// A .stk file that changes the figure
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// Let the other hand take a second grip, if one suits it and is in reach
    #[arg(long)]
    two_hands: bool,
    /// Draw the anchors, their names and the hull
    #[arg(long)]
    gizmos: bool,
    /// Draw the prop's coordinates over it
    #[arg(long)]
    grid: bool,
    /// Draw one sheet of every grip, allowed hand and facing
    #[arg(long, conflicts_with_all = ["grip", "hand", "facing", "animate"])]
    all: bool,
    /// Write a 3 s sweep of the arm, or the clip, as a GIF or an APNG
    #[arg(long)]
    animate: bool,
    /// Where --animate takes the hand. `outward` keeps the prop upright [default: up]
    #[arg(long, value_parser = word::<Sweep>())]
    sweep: Option<Sweep>,
    /// The width and height in pixels [default: 512, or 320 for each picture of --all and 256 of --sheet]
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
    /// Kept for the sheet.
    #[serde(skip)]
    prop: Option<Prop>,
}

impl Args {
    fn for_clips(&self) -> Result<preview_clips::Options<'_>, Problem> {
        let for_props = [
            ("--sheet", self.sheet.is_some()),
            ("--pose", self.pose.is_some()),
            ("--grip", self.grip.is_some()),
            ("--hand", self.hand.is_some()),
            ("--target", self.target.is_some()),
            ("--sweep", self.sweep.is_some()),
            ("--two-hands", self.two_hands),
            ("--gizmos", self.gizmos),
            ("--grid", self.grid),
            ("--all", self.all),
        ];
        match (for_props.into_iter().find(|(_, is_given)| *is_given), &self.output) {
            (None, Some(output)) => {
                let Self { facing, animate, size, force, format, ref paths, ref theme, .. } = *self;
                Ok(preview_clips::Options {
                    paths,
                    output,
                    facing,
                    rig: self.rig.as_deref(),
                    animate,
                    size,
                    force,
                    theme,
                    format,
                })
            }
            (given, _) => {
                let flag = given.map_or("--sheet", |(flag, _)| flag);
                Err(Problem::failure(format!("{flag} is for props, and these are clips")))
            }
        }
    }

    fn settings(&self, asset: &Asset) -> PreviewSettings {
        let Self { pose, sweep, hand, facing, frame, target, size, .. } = *self;
        PreviewSettings { pose, sweep, hand, facing, frame, target, size }.or(asset.config.preview)
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    for path in args.output.iter().chain(&args.sheet) {
        console.make_way_for(path);
    }
    if preview_clips::are_clips(&args.paths) {
        let options = args.for_clips()?;
        return watch::repeat(args.watch, &args.paths, console, |console, used| {
            preview_clips::draw_all(&options, console, used)
        });
    }
    watch::repeat(args.watch, &args.paths, console, |console, used| draw_all(&args, console, used))
}

fn draw_all(args: &Args, console: &mut Console, used: &mut Vec<PathBuf>) -> Result<(), Problem> {
    let assets = batch::find(&args.paths, &[Kind::Prop], console)?;
    let theme_files: BTreeSet<_> =
        assets.iter().filter_map(|asset| args.theme.chosen(&asset.config)).collect();
    used.extend(theme_files.into_iter().chain(args.rig.as_deref()).map(PathBuf::from));
    used.extend(assets.iter().map(|asset| asset.path.clone()));

    let extensions: &[_] = if args.animate { &["png", "apng", "gif"] } else { &["png"] };
    let images: Vec<_> = match &args.output {
        Some(output) => {
            outputs::pair(&assets, output, extensions)?.into_iter().map(|(_, image)| Some(image)).collect()
        }
        None => vec![None; assets.len()],
    };
    if let Some(sheet) = &args.sheet {
        outputs::require_png(sheet)?;
        OutputKind::Png.check(sheet, args.force)?;
        output::check_distinct(images.iter().flatten().chain([sheet]).map(PathBuf::as_path))?;
    }
    let themes = args.theme.load_for(&assets, console);
    let jobs: Vec<_> = assets.iter().zip(images).zip(&themes).collect();
    let figure = look::figure(args.rig.as_deref(), console);
    let results = batch::map(&jobs, Some("Drawing"), console, |((asset, image), theme)| {
        draw(asset, image.as_deref(), args, &figure, theme)
    });

    let (mut all, mut on_sheet) = (Vec::new(), Vec::new());
    for (((asset, image), _), result) in jobs.iter().zip(results) {
        let Ok(mut drawn) = result.map_err(|problem| console.report(problem)) else { continue };
        on_sheet.extend(drawn.prop.take().map(|prop| (*asset, prop)));
        console.warn_about(&asset.path, &drawn.warnings);
        let what = match &drawn.grip {
            Some(_) if args.all => "every grip, hand and facing".into(),
            Some(grip) => format!("{grip} in the {} hand, facing {}", drawn.hand, drawn.facing),
            None if args.grid => "the prop alone".into(),
            None => {
                console.warn(format!("{}: there is no grip to hold; add one with `stickstage preset` or `stickstage anchor add`", shown(&asset.path)));
                "the figure alone".into()
            }
        };
        if let Some(image) = image.as_ref().filter(|_| args.format == Format::Text) {
            console.line(format!("{}: {what}", shown(image)));
        }
        all.push(drawn);
    }
    if let Some(sheet) = args.sheet.as_ref().filter(|_| !on_sheet.is_empty()) {
        // A sheet has one background, however many projects its props come from.
        draw_sheet(sheet, &on_sheet, args, &figure, &themes[0])?;
        if args.format == Format::Text {
            console.line(format!("{}: {}", shown(sheet), counted(on_sheet.len(), "prop")));
        }
    }
    match &args.paths[..] {
        _ if args.format == Format::Text => {}
        [path] if !path.is_dir() => all.iter().for_each(|drawn| console.json(drawn)),
        _ => console.json(&all),
    }
    Ok(())
}

fn posed<'a>(
    asset: &Asset,
    prop: &'a Prop,
    args: &Args,
    figure: &'a Figure,
    theme: &'a Theme,
) -> Result<Preview<'a>, Problem> {
    let settings = args.settings(asset);
    let choose = |hand| choose_grip(prop, args.grip.as_deref(), hand);
    // The hand in the settings is only a preference.
    let grip = choose(settings.hand)
        .or_else(|_| choose(args.hand))
        .map_err(|refusal| Problem::refused(&asset.path, refusal))?;
    let preview = Preview {
        grip,
        facing: settings.facing.unwrap_or(Facing::Forward),
        reach: settings.target.map_or(Reach::Carry, Reach::To),
        framing: settings.frame.unwrap_or_default(),
        gizmos: args.gizmos,
        grid: args.grid,
        two_hands: args.two_hands,
        ..Preview::new(prop, figure, theme)
    };
    let is_new_command = args.sheet.is_some() || settings.sweep == Some(Sweep::Outward);
    let is_natural = settings.pose.map_or(is_new_command, |pose| pose == Carrying::Natural);
    Ok(match grip {
        Some((grip, hand)) if is_natural && settings.target.is_none() && !args.all => preview
            .held(grip, Stance::natural(prop, grip, figure, settings.hand.and(Some(hand)), settings.facing)),
        _ => preview,
    })
}

fn draw_sheet(
    sheet: &Path,
    props: &[(&Asset, Prop)],
    args: &Args,
    figure: &Figure,
    theme: &Theme,
) -> Result<(), Problem> {
    let mut cells = Vec::new();
    for (asset, prop) in props {
        let preview = posed(asset, prop, args, figure, theme)?;
        let detail = if preview.grip.is_some() { portable(&asset.relative) } else { "no grip".into() };
        cells.push((preview, detail));
    }
    let picture = render::holding_sheet(&cells, args.size.unwrap_or(256), theme).map_err(Problem::failure)?;
    Ok(write::derived(sheet, &picture.to_png())?)
}

fn draw(
    asset: &Asset,
    image: Option<&Path>,
    args: &Args,
    figure: &Figure,
    theme: &Theme,
) -> Result<Drawn, Problem> {
    let (path, settings) = (&asset.path, args.settings(asset));
    let container = image.and_then(Container::of).unwrap_or(Container::Apng);
    if let Some(image) = image {
        container.output_kind().check(image, args.force)?;
    }
    let (prop, warnings) = Prop::load_for_use(path)?;
    let mut preview = posed(asset, &prop, args, figure, theme)?;
    let size = if args.all { args.size.unwrap_or(320) } else { settings.size.unwrap_or(512) };
    match image {
        Some(image) if args.animate => {
            let (count, sweep) =
                ((SWEEP_SECONDS * f64::from(FPS)) as u32, settings.sweep.unwrap_or(Sweep::Up));
            write::streamed(image, |file| {
                animation::write(file, container, FPS, count, preview.sweep(sweep, size, count))
            })?;
            let from = if let Reach::To(target) = preview.reach { Some(target) } else { None };
            preview.reach = Reach::Sweep { path: sweep, seconds: 0.0, from };
        }
        Some(image) if args.all => {
            write::derived(
                image,
                &preview
                    .sheet(size, &render::Sheets::default())
                    .map_err(|error| Problem::refused(path, error))?
                    .to_png(),
            )?;
        }
        Some(image) => write::derived(image, &preview.image(size).to_png())?,
        None => {}
    }

    let (pose, holding) = (preview.pose(), preview.holding());
    let hand = preview.grip.map_or(args.hand.unwrap_or(Hand::Right), |(_, hand)| hand);
    let wrist = pose.wrist(figure, hand);
    Ok(Drawn {
        path: portable(path),
        image: image.or(args.sheet.as_deref()).map(portable).unwrap_or_default(),
        grip: preview.grip.map(|(grip, _)| grip.id.clone()),
        hand,
        facing: preview.facing,
        shoulder: pose.shoulder(figure).tidy(),
        elbow: pose.end(figure, Bone::UpperArm(hand)).tidy(),
        wrist: wrist.tidy(),
        target: holding.map_or(wrist, |holding| holding.target).tidy(),
        grip_position: holding
            .zip(preview.grip)
            .map(|(holding, (grip, _))| holding.prop.apply(grip.position).tidy()),
        second_grip: holding.and_then(|holding| preview.second_grip(&holding)).map(|grip| grip.id.clone()),
        warnings,
        prop: args.sheet.is_some().then(|| prop.clone()),
    })
}
