//! `stickstage import`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{Format, finite, positive, word};
use super::{Console, Problem, batch, outputs};
use crate::convert::import::{self, Options};
use crate::document::escape::{portable, shown};
use crate::document::words::counted;
use crate::document::{Document, write};
use crate::library::Kind;
use crate::project::output;
use crate::prop::{Material, Preset};

/// Turn SVG art into props
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage import axe.svg -o axe.prop --upright --preset melee\n  \
    stickstage import icons -o props --drop-background --size 96")]
pub(super) struct Args {
    /// SVG files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// One .prop file, or a folder that mirrors the input folders
    #[arg(short, long, value_name = "FILE.prop|DIR")]
    output: PathBuf,
    /// The longer side in pixels [default: 128, or as drawn if the SVG marks a pivot]
    #[arg(long, value_name = "PX", value_parser = positive)]
    size: Option<f64>,
    /// How far a side may stray from its curve, in the prop's pixels
    #[arg(long, value_name = "PX", default_value = "0.05", value_parser = positive)]
    tolerance: f64,
    /// Leave out a backdrop that fills the page
    #[arg(long)]
    drop_background: bool,
    /// Turn the art's long axis onto X
    #[arg(long)]
    upright: bool,
    /// Turn the art clockwise, after --upright
    #[arg(long, value_name = "DEG", default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    rotate: f64,
    /// Add this layout's anchors, for the roles that the SVG doesn't mark
    #[arg(long, value_parser = word::<Preset>())]
    preset: Option<Preset>,
    /// What the props are made of
    #[arg(long, value_parser = word::<Material>())]
    material: Option<Material>,
    /// Replace props that already exist
    #[arg(long)]
    force: bool,
    /// How to print what was made
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Default, Serialize)]
struct Imported {
    path: String,
    prop: Option<String>,
    shapes: usize,
    anchors: Vec<String>,
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = batch::find(&args.paths, &[Kind::Svg], console)?;
    let jobs = outputs::pair(&assets, &args.output, &["prop"])?;
    console.make_way_for(&args.output);
    let options = Options {
        size: args.size,
        tolerance: args.tolerance,
        drop_background: args.drop_background,
        upright: args.upright,
        rotation_deg: args.rotate,
        preset: args.preset,
        material: args.material,
    };
    let results = batch::map(&jobs, Some("Importing"), console, |(asset, prop)| {
        convert(&asset.path, prop, &options, args.force)
    });
    let mut rows = Vec::new();
    for ((asset, prop), result) in jobs.iter().zip(results) {
        let row = result.unwrap_or_else(|problem| {
            console.report(problem.clone());
            Imported { error: Some(problem.message), ..Imported::default() }
        });
        row.notes.iter().for_each(|note| console.warn(format!("{}: {note}", shown(&asset.path))));
        if args.format == Format::Text && row.error.is_none() {
            console.line(format!(
                "{}: {}; {}",
                shown(prop),
                counted(row.shapes, "shape"),
                row.anchors.join(", ")
            ));
        }
        rows.push(Imported { path: portable(&asset.path), ..row });
    }
    if args.format == Format::Json {
        console.json(&rows);
    }
    Ok(())
}

fn convert(path: &Path, output: &Path, options: &Options, force: bool) -> Result<Imported, Problem> {
    if !force && !output::is_vacant(output)? {
        return Err(Problem::refused(output, "it already exists; use --force to replace it"));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let (prop, notes) = import::import(Document::open(path)?.text(), &name, options).map_err(|unusable| {
        match unusable.place {
            Some(place) => Problem::refused(Path::new(&format!("{}:{place}", path.display())), unusable),
            None => Problem::refused(path, unusable),
        }
    })?;
    // It can be made again from the SVG, so a batch needn't wait for the disk after each file.
    write::derived(output, prop.to_document().text().as_bytes())?;
    let anchors = prop.anchors.into_iter().map(|anchor| anchor.id).collect();
    Ok(Imported {
        prop: Some(portable(output)),
        shapes: prop.shapes.len(),
        anchors,
        notes,
        ..Imported::default()
    })
}
