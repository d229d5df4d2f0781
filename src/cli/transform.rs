//! `stickstage transform`.

use std::path::PathBuf;

use clap::{ArgGroup, ValueEnum};
use serde::Serialize;

use super::args::{Format, finite, point, positive};
use super::rewriting::{self, Mode};
use super::{Console, Problem, batch, patch};
use crate::base::escape::{portable, shown};
use crate::base::geometry::{Rect, Transform, Vec2, centroid, snap, tidy, vec2};
use crate::base::kind::FileKind;
use crate::import::grips::{self, NO_ART};
use crate::json::{Document, Patch};
use crate::model::prop::size::{PIXELS_PER_CM, visible_length};
use crate::model::prop::{self, NO_HULL, Prop, Size};
use crate::project::Asset;

/// Pixels that a centroid is rounded to, so that centring a prop a second time changes nothing.
const CENTROID_GRID: f64 = 1e-4;
/// Pixels by which art may miss `--size` and still be left as it is.
const SIZE_TOLERANCE: f64 = 1e-5;
/// The share by which it may miss a length in life. One that is guessed from the art is only rough.
const LENGTH_TOLERANCE: f64 = 0.002;
const GUESS_TOLERANCE: f64 = 0.15;

/// Scale, turn, mirror or re-centre props, moving art and anchors together
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage transform axe.prop --size 160 --rotate -45\n  stickstage transform props --size auto --diff\n  \
                  stickstage transform bucket.prop --origin centroid"
)]
#[command(group(ArgGroup::new("change").required(true).multiple(true)))]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Multiply every length by this
    #[arg(long, value_name = "F", value_parser = positive, allow_hyphen_values = true, group = "change")]
    scale: Option<f64>,
    /// Make the longer side this many pixels once it is turned, or make it this long in life, or as long as such a thing is
    #[arg(long, value_name = "PX|40cm|auto", value_parser = Size::parse, group = "change", conflicts_with = "scale")]
    size: Option<Size>,
    /// Turn clockwise about the origin
    #[arg(long, value_name = "DEG", value_parser = finite, allow_hyphen_values = true, group = "change")]
    rotate: Option<f64>,
    /// Negate this coordinate, after turning. Grips still hold it the right way up
    #[arg(long, value_enum, ignore_case = true, group = "change")]
    mirror: Option<Axis>,
    /// First move the origin to this point, or to the centroid of the hull
    #[arg(long, value_name = "X,Y|centroid", value_parser = origin, allow_hyphen_values = true, group = "change")]
    origin: Option<Origin>,
    /// Write nothing, and print the changes as a unified diff
    #[arg(long)]
    diff: bool,
    /// How to print what was changed
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy)]
enum Origin {
    At(Vec2),
    Centroid,
}

fn origin(text: &str) -> Result<Origin, String> {
    if text.trim().eq_ignore_ascii_case("centroid") {
        return Ok(Origin::Centroid);
    }
    point(text).map(Origin::At).map_err(|_| "expected X,Y or centroid".into())
}

#[derive(Default, Serialize)]
struct Transformed {
    path: String,
    changed: bool,
    /// The size of the art's points, in pixels, without outlines.
    width: f64,
    height: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = batch::find_distinct(&args.paths, &[FileKind::Prop], false, console)?;
    let results =
        rewriting::each(assets, &args.paths, Mode::dry_run_if(args.diff), console, |asset, document| {
            plan(document, asset, &args)
        });
    let mut rows = Vec::new();
    for (asset, result) in results {
        let row = result.unwrap_or_else(|problem: Problem| {
            console.report(problem.clone());
            Transformed { error: Some(problem.message), ..Transformed::default() }
        });
        let Transformed { changed, width, height, .. } = row;
        match &row.diff {
            _ if args.format == Format::Json || row.error.is_some() => {}
            Some(diff) => patch::print(diff, console),
            None if changed => console.line(format!("{}: {width} × {height} px", shown(&asset.path))),
            None => console.line(format!("{}: already so", shown(&asset.path))),
        }
        rows.push(Transformed { path: portable(&asset.path), ..row });
    }
    if args.format == Format::Json {
        console.json(&rows);
    }
    Ok(())
}

fn bounds(prop: &Prop, transform: &Transform) -> Rect {
    prop.shapes.iter().map(|shape| shape.geometry.bounds(transform)).reduce(Rect::union).unwrap_or_default()
}

fn scale_to(size: Size, prop: &Prop, turn: &Transform, asset: &Asset) -> Result<f64, String> {
    let side = bounds(prop, turn).longest_side();
    if side == 0.0 {
        return Err("it has no art to give a size".into());
    }
    let to_length = |length_cm: f64| length_cm * PIXELS_PER_CM / prop.transformed(turn).length();
    let (scale, tolerance) = match size {
        Size::Pixels(pixels) => (pixels / side, SIZE_TOLERANCE / side),
        Size::Centimetres(length) => (to_length(length), LENGTH_TOLERANCE),
        Size::Auto => {
            let suggestions = grips::suggest(prop, &asset.config.things_named(prop, &asset.path));
            let best = suggestions.first().ok_or(NO_ART)?;
            let tolerance = if best.object.is_some() { LENGTH_TOLERANCE } else { GUESS_TOLERANCE };
            (to_length(visible_length(best.length_cm)), tolerance)
        }
    };
    Ok(if (scale - 1.0).abs() < tolerance { 1.0 } else { scale })
}

fn transform_of(prop: &Prop, asset: &Asset, args: &Args) -> Result<Transform, String> {
    let origin = match args.origin {
        None => Vec2::ZERO,
        Some(Origin::At(point)) => point,
        Some(Origin::Centroid) => {
            centroid(&prop.hull().ok_or(format!("{NO_HULL}, so it has no centroid"))?).snapped(CENTROID_GRID)
        }
    };
    let flip = match args.mirror {
        None => Vec2::ONE,
        Some(Axis::X) => vec2(-1.0, 1.0),
        Some(Axis::Y) => vec2(1.0, -1.0),
    };
    let turn = Transform::new(Vec2::ZERO, args.rotate.unwrap_or(0.0), Vec2::ONE);
    let scale = match args.size {
        None => args.scale.unwrap_or(1.0),
        Some(size) => scale_to(size, prop, &turn, asset)?,
    };
    let basis = Transform::new(Vec2::ZERO, 0.0, flip * scale).after(&turn);
    Ok(Transform { origin: -basis.turn(origin), ..basis })
}

fn plan(document: &Document, asset: &Asset, args: &Args) -> Result<(Patch, Transformed), Problem> {
    let path = &asset.path;
    let (file, _) = document.read(prop::read).usable(path)?;
    let transform = transform_of(&file.prop, asset, args).map_err(|cause| Problem::refused(path, cause))?;
    let patch = prop::transform::patch(document, &file, &transform)
        .map_err(|refusal| Problem::refused(path, refusal))?;
    let size = bounds(&file.prop, &transform).size();
    let [width, height] = [size.x, size.y].map(|side| tidy(snap(side, 0.01)));
    let diff = args.diff.then(|| patch::unified(path, document, &patch));
    let row = Transformed { changed: !patch.is_empty(), width, height, diff, ..Transformed::default() };
    Ok((patch, row))
}
