//! `build --watch`. A file that is saved goes straight to its own outputs, and the rest follows if it has to.

use std::collections::HashSet;
use std::path::PathBuf;

use super::exports::Export;
use super::imports;
use super::options::{Args, home};
use super::products::Products;
use super::whole::{self, Built};
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::cli::args::Format;
use crate::cli::{Console, Problem};
use crate::export::memo::Memo;
use crate::export::sink::{Mode, Outcome};
use crate::fs::cache::Cache;
use crate::fs::paths::resolved;
use crate::import::job::Part;
use crate::import::links::Links;
use crate::project::Asset;
use crate::project::watch::{Changes, Reach, Watch};

pub(super) fn run(args: &Args, console: &mut Console) -> Result<(), Problem> {
    let mut watch = Watch::new(console.configs.ignoring).map_err(Problem::failure)?;
    let mut built = Built::default();
    let mut changes = Changes { reach: Reach::Everything, ..Changes::default() };
    let mut is_first = true;
    while !console.is_closed() {
        if changes.reach > Reach::Contents || !rebuild_changed(&changes.files, &mut built, args, console) {
            if changes.reach == Reach::Everything {
                let reloaded = console.reload_configs();
                console.ok_or_report(reloaded);
                follow_settings(&mut watch, console)?;
            }
            let whole = whole::build(args, console);
            built = console.ok_or_report(whole).unwrap_or_default();
            print(&built.products, args, console);
            let props = built.imports.iter().flat_map(|job| [&job.art.path, &job.output]);
            let assets = built.exports.iter().flat_map(|export| &export.assets).map(|asset| &asset.path);
            props.chain(assets).try_for_each(|path| watch.follow(path)).map_err(Problem::failure)?;
        }
        if std::mem::take(&mut is_first) {
            console.note("Watching for changes. Press Ctrl-C to stop.");
        }
        changes = watch.wait();
    }
    Ok(())
}

fn follow_settings(watch: &mut Watch, console: &Console) -> Result<(), Problem> {
    let config = console.configs.working();
    watch.art_folders = config.import_steps.iter().map(|step| resolved(&step.folder)).collect();
    let named =
        config.references.iter().map(|reference| reference.place.clone()).filter(|place| place.is_file());
    let outputs: Vec<_> = config.export_steps.iter().map(|export| resolved(&export.step.to)).collect();
    let inputs = named.filter(|place| !outputs.contains(place));
    let paths: Vec<_> = [home(config)].into_iter().chain(config.file.clone()).chain(inputs).collect();
    watch.follow_only(paths.iter()).map_err(Problem::failure)
}

fn print(products: &Products, args: &Args, console: &mut Console) {
    match args.format {
        Format::Text => products.print_changes(args, console),
        Format::Json if products.iter().any(|it| it.outcome != Outcome::Unchanged) => {
            products.print_json(console)
        }
        Format::Json => {}
    }
    console.flush();
}

/// Says whether that was all that there is to do.
fn rebuild_changed(
    changed: &HashSet<PathBuf>,
    built: &mut Built,
    args: &Args,
    console: &mut Console,
) -> bool {
    let is_changed = |path: &PathBuf| changed.contains(path);
    let (sprites, jobs): (Vec<_>, Vec<_>) = (built.imports.iter())
        .filter(|job| is_changed(&job.art.path) || is_changed(&job.output))
        .partition(|job| matches!(job.part, Part::Sprite(_)));
    let mut products = Products::default();
    products.add(imports::STEP, imports::run_jobs(&jobs, &Links::default(), Mode::Write, console));

    let imported: HashSet<_> = jobs.iter().flat_map(|job| [&job.art.path, &job.output]).collect();
    let is_plain = |path: &PathBuf| imported.contains(path) || FileKind::of(path) == Some(FileKind::Prop);
    let mut is_all = sprites.is_empty() && changed.iter().all(is_plain);
    let memo = Memo::load(Cache::new(None), "".as_ref());
    for export in &mut built.exports {
        let is_stale = |asset: &&Asset| is_changed(&asset.path) || imported.contains(&asset.path);
        let stale: Vec<_> = export.assets.iter().filter(is_stale).cloned().collect();
        let can_go_alone =
            !export.command.gathers_props() && stale.iter().all(|prop| goes_alone(prop, export));
        is_all &= can_go_alone && export.assets.iter().all(|asset| !asset.kind.is_played());
        if can_go_alone && !stale.is_empty() {
            products.add(export.format.name(), export.run(stale, Mode::Write, &memo, console));
        }
    }
    print(&products, args, console);
    is_all
}

/// Whether a prop's output is the same when it is exported by itself. One that shares its name gets a number.
fn goes_alone(asset: &Asset, export: &Export) -> bool {
    let stem = asset.relative.file_stem().unwrap_or_default();
    let folder = asset.relative.parent();
    let is_namesake = |other: &&Asset| {
        other.relative.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem))
            && other.relative.parent() == folder
    };
    asset.kind == FileKind::Prop && export.assets.iter().filter(is_namesake).count() == 1
}
