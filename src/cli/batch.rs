//! Finding the files of a batch, and working through them in parallel.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{Console, Problem};
use crate::document::escape::shown;
use crate::document::special::has_other_names;
use crate::library::Kind;
use crate::project::{Asset, discover};

/// The assets under `paths`. A path that can't be used is reported, and the rest go on.
pub(super) fn search(paths: &[PathBuf], kinds: &[Kind], console: &mut Console) -> Vec<Asset> {
    let discovery = discover(paths, kinds, &console.configs);
    for error in discovery.failures {
        console.report(error);
    }
    for error in discovery.broken_configs {
        console.report(error);
    }
    for path in discovery.strangers {
        console.report(Problem::failure(format!("{}: this is not a {} file", shown(&path), names(kinds))));
    }
    discovery.assets
}

/// Like [`search`], but finding nothing is a failure.
pub(super) fn find(paths: &[PathBuf], kinds: &[Kind], console: &mut Console) -> Result<Vec<Asset>, Problem> {
    let assets = search(paths, kinds, console);
    if assets.is_empty() {
        let places: Vec<_> = paths.iter().map(|path| shown(path)).collect();
        return Err(Problem::failure(format!("no {} files found in {}", names(kinds), places.join(", "))));
    }
    Ok(assets)
}

/// Like [`find`], with each file once however many links lead to it. `force_ignore` applies the
/// settings' `ignore` to what is named outright too, which may leave nothing.
pub(super) fn find_distinct(
    paths: &[PathBuf],
    kinds: &[Kind],
    force_ignore: bool,
    console: &mut Console,
) -> Result<Vec<Asset>, Problem> {
    let mut assets = find(paths, kinds, console)?;
    assets.retain(|asset| !(asset.is_alias || force_ignore && asset.is_ignored));
    Ok(assets)
}

/// With only the first name of a file that has several.
pub(super) fn without_hard_links(mut assets: Vec<Asset>) -> Vec<Asset> {
    let mut seen = HashSet::new();
    assets.retain(|asset| {
        let is_linked = asset.path.metadata().is_ok_and(|file| has_other_names(&file));
        !is_linked || same_file::Handle::from_path(&asset.path).map_or(true, |file| seen.insert(file))
    });
    assets
}

fn names(kinds: &[Kind]) -> String {
    let names: Vec<_> = kinds.iter().map(Kind::to_string).collect();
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
    let threads = console.jobs.map_or(0, |jobs| jobs.get().into());
    let parallel = count > 1 && threads != 1;
    match parallel.then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(|| (0..count).into_par_iter().for_each(step)),
        _ => (0..count).for_each(step),
    }
}

/// Does work whose parallel parts should keep to `--jobs`.
pub(super) fn in_pool<R: Send>(console: &Console, work: impl FnOnce() -> R + Send) -> R {
    let threads = console.jobs.map_or(0, |jobs| jobs.get().into());
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Like [`map`], for work that rewrites its asset. Hard links are worked on in order, so that which of
/// a file's names reports the change doesn't depend on the threads.
pub(super) fn map_rewriting<R: Send>(
    assets: &[Asset],
    console: &Console,
    work: impl Fn(&Asset) -> R + Sync,
) -> Vec<R> {
    if assets.iter().any(|asset| asset.path.metadata().is_ok_and(|file| has_other_names(&file))) {
        assets.iter().map(work).collect()
    } else {
        map(assets, None, console, work)
    }
}
