//! Finding the files of a batch, and working through them in parallel.

use std::collections::HashSet;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{Console, Problem};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::fs::disk::is_clip_studio_drawing;
use crate::model::builtin::Builtin;
use crate::model::rig::Figure;
use crate::project::{Asset, Configs, discover};

/// The assets under `paths`. A path that can't be used is reported, and the rest go on.
pub(super) fn search(paths: &[PathBuf], kinds: &[FileKind], console: &mut Console) -> Vec<Asset> {
    let mut discovery = discover(paths, kinds, &console.configs);
    // The search may have led into a project whose last change was cut short.
    let folders: HashSet<_> = discovery.assets.iter().filter_map(|asset| asset.place.parent()).collect();
    let recovered = console.recover_around(folders);
    if console.ok_or_report(recovered) == Some(true) {
        discovery = discover(paths, kinds, &console.configs);
    }
    for error in discovery.failures {
        console.report(error);
    }
    for error in discovery.broken_configs {
        console.report(error);
    }
    for path in discovery.strangers {
        console.report(wrong_kind(&path, kinds));
    }
    discovery.assets
}

/// Whether a search of a folder finds a file of one of some kinds, whatever the settings ignore.
pub(super) fn has_any(folder: &Path, kinds: &[FileKind]) -> bool {
    !discover(&[folder.into()], kinds, &Configs::default()).assets.is_empty()
}

pub(super) fn wrong_kind(path: &Path, kinds: &[FileKind]) -> Problem {
    Problem::failure_at(path, format!("this is not a {} file", names(kinds)))
}

/// Like [`search`], but finding nothing is a failure.
pub(super) fn find(
    paths: &[PathBuf],
    kinds: &[FileKind],
    console: &mut Console,
) -> Result<Vec<Asset>, Problem> {
    let assets = search(paths, kinds, console);
    if assets.is_empty() {
        let places: Vec<_> = paths.iter().map(|path| shown(path)).collect();
        return Err(Problem::failure(format!("no {} files found in {}", names(kinds), places.join(", "))));
    }
    Ok(assets)
}

/// Like [`find`], with each file once however many links lead to it. `force_ignore` passes over
/// what the settings ignore, and Clip Studio's drawings, even if they are named outright. That may leave nothing.
pub(super) fn find_distinct(
    paths: &[PathBuf],
    kinds: &[FileKind],
    force_ignore: bool,
    console: &mut Console,
) -> Result<Vec<Asset>, Problem> {
    let mut assets = find(paths, kinds, console)?;
    let is_skipped_by_search = |asset: &Asset| {
        asset.is_ignored || (asset.kind == FileKind::Clip && is_clip_studio_drawing(&asset.path))
    };
    assets.retain(|asset| !(asset.is_alias || force_ignore && is_skipped_by_search(asset)));
    Ok(assets)
}

fn names(kinds: &[FileKind]) -> String {
    let names: Vec<_> = kinds.iter().map(FileKind::to_string).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A bar on stderr that shows only on a terminal, and clears itself.
pub(super) fn progress(label: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
    ProgressBar::new(steps as u64).with_style(style).with_message(label)
}

/// Does `work` for each item in parallel. Results are in the items' order.
pub(super) fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    label: Option<&'static str>,
    console: &Console,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), label, console, &|index| {
        let result = work(&items[index]);
        *results[index].lock().expect("each result has one writer") = Some(result);
    });
    results
        .into_iter()
        .map(|result| result.into_inner().ok().flatten().expect("every item was done"))
        .collect()
}

/// It is not generic, so that rayon's machinery is compiled once rather than for each command.
fn for_each_index(
    count: usize,
    label: Option<&'static str>,
    console: &Console,
    work: &(dyn Fn(usize) + Sync),
) {
    let bar = label.map_or_else(ProgressBar::hidden, |label| progress(label, count));
    let step = |index| {
        work(index);
        bar.inc(1);
    };
    let is_parallel = count > 1 && console.jobs != Some(NonZeroU8::MIN);
    if is_parallel && let Some(pool) = pool(console) {
        pool.install(|| (0..count).into_par_iter().for_each(step));
    } else {
        (0..count).for_each(step);
    }
}

/// Does work whose parallel parts should keep to `--jobs`.
pub(super) fn in_pool<R: Send>(console: &Console, work: impl FnOnce() -> R + Send) -> R {
    match pool(console) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// `None` if the system won't start the threads.
fn pool(console: &Console) -> Option<rayon::ThreadPool> {
    // Zero asks for one for each core.
    let threads = console.jobs.map_or(0, |jobs| jobs.get().into());
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()
}

/// The built-in prop that a path names. A path that exists is never taken as one.
pub(super) fn builtin_named(path: &Path) -> Option<Builtin> {
    let builtin = Builtin::parse(path.to_str()?)?;
    (!path.exists()).then_some(builtin)
}

/// Likewise for the built-in figure.
pub(super) fn is_built_in_figure(path: &Path) -> bool {
    path == Path::new(Figure::BUILT_IN_NAME) && !path.exists()
}

/// The built-in props that are named, each under its name, and then the props that are found.
pub(super) fn find_props(paths: &[PathBuf], console: &mut Console) -> Result<Vec<Asset>, Problem> {
    let is_named = |builtin: &&Builtin| paths.iter().any(|path| builtin_named(path) == Some(**builtin));
    let as_asset = |builtin: &Builtin| Asset {
        path: builtin.name().into(),
        kind: FileKind::Prop,
        place: builtin.name().into(),
        relative: builtin.stem().into(),
        is_alias: false,
        is_link: false,
        is_ignored: false,
        config: console.configs.working().clone(),
    };
    let mut assets: Vec<_> = Builtin::ALL.iter().filter(is_named).map(as_asset).collect();
    let files: Vec<_> = paths.iter().filter(|path| builtin_named(path).is_none()).cloned().collect();
    if assets.is_empty() {
        return find(&files, &[FileKind::Prop], console);
    }
    assets.extend(search(&files, &[FileKind::Prop], console));
    Ok(assets)
}
