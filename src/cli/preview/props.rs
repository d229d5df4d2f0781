//! `stickstage preview`, for props.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{Args, DEFAULT_SIZE, DEFAULT_SIZE_ON_SHEET};
use crate::base::escape::{portable, shown};
use crate::base::geometry::Vec2;
use crate::base::words::counted;
use crate::cli::args::Format;
use crate::cli::{Console, Problem, batch, look, outputs};
use crate::export::animation::{self, Container};
use crate::export::frame_rate::FrameRate;
use crate::fs::write;
use crate::import::grips;
use crate::json::{Diagnostic, Document};
use crate::model::builtin::Builtin;
use crate::model::prop::{Hand, Prop};
use crate::model::rig::{Bone, Carrying, Facing, Figure, Reach, SWEEP_SECONDS, Sweep, Wielding, choose_grip};
use crate::model::theme::Theme;
use crate::picture::{self, Caption, Preview};
use crate::project::Asset;

/// A rate that a GIF's hundredths of a second hold exactly.
const FPS: u16 = 25;
/// Pixels along each picture of `--all`, unless `--size` is given.
const DEFAULT_SIZE_IN_ALL: u32 = 320;

/// One prop to draw.
struct Job<'a> {
    asset: &'a Asset,
    /// Decided before anything is written, since an output folder may have a built-in's name.
    builtin: Option<Builtin>,
    /// `None` if it only goes on the sheet.
    image: Option<PathBuf>,
    theme: &'a Theme,
}

struct OnSheet<'a> {
    asset: &'a Asset,
    prop: Prop,
    is_unsure: bool,
}

/// What `--format json` says of a picture. Points are measured from the figure's feet.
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
    /// On a sheet, whether the grip is still at a suggestion that is unsure.
    #[serde(skip_serializing_if = "Option::is_none")]
    unsure: Option<bool>,
    #[serde(skip)]
    warnings: Vec<Diagnostic>,
    /// Kept for the sheet.
    #[serde(skip)]
    prop: Option<Prop>,
}

pub(super) fn draw_all(args: &Args, console: &mut Console, used: &mut Vec<PathBuf>) -> Result<(), Problem> {
    let assets = batch::find_props(&args.paths, console)?;
    let theme_files: BTreeSet<_> =
        assets.iter().filter_map(|asset| args.theme.chosen(&asset.config)).collect();
    used.extend(theme_files.into_iter().chain(args.rig.as_deref()).map(PathBuf::from));
    used.extend(assets.iter().map(|asset| asset.path.clone()));

    let extensions: &[_] = if args.animate { &["png", "apng", "gif"] } else { &["png"] };
    let images =
        outputs::pictures(&assets, args.output.as_deref(), extensions, args.sheet.as_deref(), args.force)?;
    let themes = args.theme.load_for(&assets, console);
    let mut jobs = Vec::new();
    for ((asset, image), theme) in assets.iter().zip(images).zip(&themes) {
        jobs.push(Job { asset, builtin: batch::builtin_named(&asset.path), image, theme });
    }
    let figure = look::figure(args.rig.as_deref(), console);
    let results = batch::map(&jobs, Some("Drawing"), console, |job| draw(job, args, &figure));

    let mut all = Vec::new();
    let mut on_sheet = Vec::new();
    for (job, result) in jobs.iter().zip(results) {
        let Some(mut drawn) = console.ok_or_report(result) else { continue };
        if let Some(prop) = drawn.prop.take() {
            on_sheet.push(OnSheet { asset: job.asset, prop, is_unsure: drawn.unsure == Some(true) });
        }
        print(job, &drawn, args, console);
        all.push(drawn);
    }
    if let Some(sheet) = args.sheet.as_ref()
        && !on_sheet.is_empty()
    {
        // A sheet has one background, however many projects its props come from.
        draw_sheet(sheet, &on_sheet, args, &figure, &themes[0])?;
        if args.format == Format::Text {
            let unsure = on_sheet.iter().filter(|it| it.is_unsure).count();
            let doubt = if unsure > 0 { format!(", {unsure} unsure") } else { String::new() };
            console.line(format!("{}: {}{doubt}", shown(sheet), counted(on_sheet.len(), "prop")));
        }
    }
    args.print_json(&all, console);
    Ok(())
}

fn print(job: &Job<'_>, drawn: &Drawn, args: &Args, console: &mut Console) {
    console.warn_about(&job.asset.path, &drawn.warnings);
    let what = match &drawn.grip {
        Some(_) if args.all => "every grip, hand and facing".into(),
        Some(grip) => format!("{grip} in the {} hand, facing {}", drawn.hand, drawn.facing),
        None if args.grid => "the prop alone".into(),
        None => {
            let advice = "add one with `stickstage preset` or `stickstage anchor add`";
            console.warn(format!("{}: there is no grip to hold; {advice}", shown(&job.asset.path)));
            "the figure alone".into()
        }
    };
    if let Some(image) = &job.image
        && args.format == Format::Text
    {
        console.line(format!("{}: {what}", shown(image)));
    }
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
        // On a sheet, it would make every figure smaller.
        firing: if args.sheet.is_some() || args.all {
            None
        } else {
            prop.emitters.first().and_then(|it| prop.anchor(&it.anchor_id))
        },
        two_hands: args.two_hands,
        ..Preview::new(prop, figure, theme)
    };
    let is_natural = settings.pose != Some(Carrying::Upright);
    Ok(match grip {
        Some((grip, hand)) if is_natural && settings.target.is_none() && !args.all => {
            // Unless a hand was asked for, the stance chooses its own.
            let hand = settings.hand.is_some().then_some(hand);
            preview.held(grip, Wielding::natural(prop, grip, figure, hand, settings.facing))
        }
        _ => preview,
    })
}

fn draw_sheet(
    sheet: &Path,
    props: &[OnSheet<'_>],
    args: &Args,
    figure: &Figure,
    theme: &Theme,
) -> Result<(), Problem> {
    let mut cells = Vec::new();
    for OnSheet { asset, prop, is_unsure } in props {
        let preview = posed(asset, prop, args, figure, theme)?;
        let detail = if preview.grip.is_some() { portable(&asset.relative) } else { "no grip".into() };
        cells.push((
            preview,
            Caption { flag: is_unsure.then_some("unsure"), ..Caption::new(&prop.name, detail) },
        ));
    }
    let size = args.size.unwrap_or(DEFAULT_SIZE_ON_SHEET);
    let picture = picture::holding_sheet(&cells, size, theme).map_err(Problem::failure)?;
    Ok(write::derived(sheet, &picture.to_png())?)
}

fn draw(job: &Job<'_>, args: &Args, figure: &Figure) -> Result<Drawn, Problem> {
    let Job { asset, theme, .. } = *job;
    let image = job.image.as_deref();
    let path = &asset.path;
    let settings = args.settings(asset);
    let container = image.and_then(Container::of).unwrap_or(Container::Apng);
    if let Some(image) = image {
        container.output_kind().check(image, args.force)?;
        if job.builtin.is_none() && !args.force && image.is_file() {
            outputs::spare_art(path, &Document::open(path)?, image)?;
        }
    }
    let (prop, warnings) = match job.builtin {
        Some(builtin) => (builtin.prop(), Vec::new()),
        None => Prop::load_for_use(path)?,
    };
    let mut preview = posed(asset, &prop, args, figure, theme)?;
    let size = if args.all {
        args.size.unwrap_or(DEFAULT_SIZE_IN_ALL)
    } else {
        settings.size.unwrap_or(DEFAULT_SIZE)
    };
    match image {
        Some(image) if args.animate => {
            let count = (SWEEP_SECONDS * f64::from(FPS)) as u32;
            let sweep = settings.sweep.unwrap_or(Sweep::Outward);
            write::streamed(image, |file| {
                animation::write(
                    file,
                    container,
                    FrameRate::whole(FPS),
                    count,
                    preview.sweep(sweep, size, count),
                )
            })?;
            // The pose that is reported is that of the first frame.
            let from = if let Reach::To(target) = preview.reach { Some(target) } else { None };
            preview.reach = Reach::Sweep { path: sweep, seconds: 0.0, from };
        }
        Some(image) if args.all => {
            let sheet = preview.sheet(size, &picture::Sheets::default());
            write::derived(image, &sheet.map_err(|error| Problem::refused(path, error))?.to_png())?;
        }
        Some(image) => write::derived(image, &preview.image(size).to_png())?,
        None => {}
    }

    let pose = preview.pose();
    let holding = preview.holding();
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
        unsure: args.sheet.is_some().then(|| {
            let names = asset.config.things_named(&prop, path);
            preview.grip.is_some_and(|(grip, _)| grips::is_unsure(&prop, grip, &names))
        }),
        warnings,
        prop: args.sheet.is_some().then(|| prop.clone()),
    })
}
