//! `stickstage list`.

use std::path::PathBuf;

use serde::Serialize;

use super::args::Format;
use super::table::{self, number};
use super::{Console, Problem, batch};
use crate::document::Error;
use crate::document::escape::{excerpt, portable, printable, shown};
use crate::document::words::Keyword;
use crate::geometry::{Vec2, tidy};
use crate::library::{Builtin, Kind};
use crate::prop::{Material, NO_HULL, Prop};

/// List the built-in props, then the usable ones under some paths
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage list props --format json")]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to print them
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Serialize)]
struct Entry {
    id: String,
    name: String,
    material_preset: Material,
    is_custom: bool,
    bounds: Bounds,
    collision_hull: Vec<Vec2>,
}

#[derive(Serialize)]
struct Bounds {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

impl Entry {
    /// `None` for a prop without a hull.
    fn new(id: String, prop: Prop, is_custom: bool) -> Option<Self> {
        let (collision_hull, bounds) = (prop.hull()?, prop.bounds()?);
        let [x, y, w, h] = [bounds.min.x, bounds.min.y, bounds.size().x, bounds.size().y].map(tidy);
        Some(Self {
            id,
            name: prop.name,
            material_preset: prop.material,
            is_custom,
            bounds: Bounds { x, y, w, h },
            collision_hull,
        })
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = batch::search(&args.paths, &[Kind::Prop], console);
    let results = batch::map(&assets, None, console, |asset| {
        Prop::load(&asset.path).map(|(prop, _)| Entry::new(portable(&asset.path), prop, true))
    });
    let mut custom = Vec::new();
    for (asset, result) in assets.iter().zip(results) {
        match result {
            Ok(Some(entry)) => custom.push(entry),
            Ok(None) => console.warn(format!("skipped {}: {NO_HULL}", shown(&asset.path))),
            Err(error @ Error::Invalid { .. }) => console.warn(format!("skipped {error}")),
            Err(error) => console.report(error),
        }
    }
    // The sort is stable, so equal names stay in path order.
    custom.sort_by_cached_key(|entry| entry.name.to_lowercase());
    let builtins =
        Builtin::ALL.iter().filter_map(|builtin| Entry::new(builtin.to_string(), builtin.prop(), false));
    let entries: Vec<_> = builtins.chain(custom).collect();

    if args.format == Format::Json {
        console.json(&entries);
        return Ok(());
    }
    let row = |entry: &Entry| {
        let Bounds { x, y, w, h } = entry.bounds;
        [
            excerpt(&printable(&entry.name)),
            entry.material_preset.to_string(),
            format!("{} × {} at {}, {}", number(w), number(h), number(x), number(y)),
            format!("{} corners", entry.collision_hull.len()),
            printable(&entry.id).into_owned(),
        ]
    };
    table::print(
        ["NAME", "MATERIAL", "BOUNDS", "HULL", "ID"],
        &entries.iter().map(row).collect::<Vec<_>>(),
        console,
    );
    Ok(())
}
