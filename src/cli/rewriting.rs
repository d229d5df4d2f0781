//! Changing each asset of a batch by itself, and all of them or none.

use std::cell::LazyCell;
use std::path::PathBuf;

use super::{Console, Problem, batch};
use crate::fs::boundary::Boundary;
use crate::json::{Document, Patch};
use crate::project::Asset;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Write,
    /// Each patch is worked out, and dropped.
    DryRun,
}

impl Mode {
    pub fn dry_run_if(is_dry_run: bool) -> Self {
        if is_dry_run { Self::DryRun } else { Self::Write }
    }
}

/// Without the links that a search found and that lead out of the project. `named` are the paths that it was given.
pub(super) fn inside_project(mut assets: Vec<Asset>, named: &[PathBuf], console: &mut Console) -> Vec<Asset> {
    let boundary = LazyCell::new(|| Boundary::around(named));
    assets.retain(|asset| {
        let checked = if asset.is_link { boundary.check(&asset.path) } else { Ok(()) };
        checked.inspect_err(|error| console.warn(format!("{error}; name that file to change it"))).is_ok()
    });
    assets
}

/// What `plan` says of each asset, in order. If the patches can't be written, only the assets at fault are
/// returned.
pub(super) fn each<T: Send>(
    assets: Vec<Asset>,
    named: &[PathBuf],
    mode: Mode,
    console: &mut Console,
    plan: impl Fn(&Asset, &Document) -> Result<(Patch, T), Problem> + Sync,
) -> Vec<(Asset, Result<T, Problem>)> {
    if mode == Mode::DryRun {
        let results =
            batch::map(&assets, None, console, |asset| Ok(plan(asset, &Document::open(&asset.path)?)?.1));
        return assets.into_iter().zip(results).collect();
    }
    let assets = inside_project(assets, named, console);
    let files: Vec<_> = assets.iter().map(|asset| asset.path.as_path()).collect();
    let plan_file = |index: usize, document: &Document| plan(&assets[index], document);
    let concluded = batch::in_pool(console, || console.writer.rewrite_each(named, &files, &plan_file));
    console.pass_on_notes();
    let mut results: Vec<_> = assets.into_iter().zip(concluded.plan).collect();
    let Err(errors) = concluded.result else { return results };

    for error in errors {
        match results.iter_mut().find(|(asset, _)| asset.path == error.path()) {
            Some((_, result)) => *result = Err(error.into()),
            None => console.report(error),
        }
    }
    console.note_that_nothing_changed();
    results.retain(|(_, result)| result.is_err());
    results
}
