//! The files to check, and under `--watch` what is already known of them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::args::Args;
use super::check::{self, Inspected};
use crate::base::kind::FileKind;
use crate::check::Checker;
use crate::check::letter_case::folded;
use crate::cli::{Console, Problem, batch};
use crate::fs::paths::resolved;
use crate::project::Asset;
use crate::project::index::paths_used_by;
use crate::project::watch::{Changes, Reach};

/// `used` gains every file that was found, even one that `--changed` leaves out.
pub(super) fn find(
    args: &Args,
    console: &mut Console,
    used: &mut Vec<PathBuf>,
) -> Result<Vec<Asset>, Problem> {
    let changed = args.changed.since(&args.paths)?;
    let mut assets = batch::find_distinct(&args.paths, FileKind::ASSETS, args.force_ignore, console)?;
    used.extend(assets.iter().map(|asset| asset.path.clone()));
    if let Some(changed) = changed {
        let roots = args.roots.roots();
        if !args.baseline.as_deref().is_some_and(|known| changed.has(known)) {
            // A theme's fonts decide which glyphs a scene lacks.
            let has_new_theme = |asset: &Asset| {
                let theme = if asset.kind.is_played() { args.theme.chosen(&asset.config) } else { None };
                theme.is_some_and(|file| changed.reaches(file, FileKind::Theme, &roots))
            };
            assets.retain(|asset| changed.affects(asset, &roots) || has_new_theme(asset));
        }
    }
    Ok(assets)
}

#[derive(Default)]
pub(super) struct Library {
    /// In path order.
    entries: Vec<Watched>,
    /// Whether the last search had something to report, which only another search can repeat.
    had_trouble: bool,
    /// That of the last round.
    checker: Option<Checker>,
}

struct Watched {
    asset: Asset,
    /// `None` until it is checked, and again once that is out of date.
    known: Option<Known>,
}

struct Known {
    result: Result<Inspected, Problem>,
    /// The files that it uses, directly or through another.
    references: Vec<PathBuf>,
}

/// A theme's fonts bear on every scene, and a file of unknown kind may be one of those fonts.
fn bears_on_all(file: &Path) -> bool {
    FileKind::of(file).is_none_or(|kind| kind == FileKind::Theme)
}

impl Library {
    /// Checks the files that have changed, and those that use them.
    pub fn update(
        &mut self,
        args: &Args,
        changes: &Changes,
        console: &mut Console,
        used: &mut Vec<PathBuf>,
    ) -> Result<(), Problem> {
        if changes.reach == Reach::Everything || changes.files.iter().any(|file| bears_on_all(file)) {
            self.entries.clear();
        }
        let mut unaccounted = changes.files.clone();
        for entry in &mut self.entries {
            let mut references = entry.known.iter().flat_map(|known| &known.references);
            let is_saved = unaccounted.remove(&entry.asset.path);
            if is_saved {
                unaccounted.remove(&entry.asset.place);
            }
            if is_saved || references.any(|file| changes.files.contains(file)) {
                entry.known = None;
            }
        }
        // A changed file that is not listed may be new to the list, or newly picked by `--changed`.
        let is_listing_current = changes.reach == Reach::Contents
            && unaccounted.is_empty()
            && !self.entries.is_empty()
            && !self.had_trouble
            && !args.changed.is_given();
        let checker = match self.checker.take() {
            Some(last) if is_listing_current => last.for_same_files(),
            _ => {
                self.search(args, console, used)?;
                Checker::new(args.roots.roots())
            }
        };
        self.check_unknown(args, &checker, console, used);
        self.checker = Some(checker);
        Ok(())
    }

    fn search(&mut self, args: &Args, console: &mut Console, used: &mut Vec<PathBuf>) -> Result<(), Problem> {
        let problems_before = console.problems_reported();
        let assets = find(args, console, used)?;
        self.had_trouble = console.problems_reported() > problems_before;
        // A file that comes or goes changes what is found about those that differ from it only in letter case.
        let [before, now]: [HashSet<_>; 2] = [
            self.entries.iter().map(|entry| entry.asset.place.as_os_str()).collect(),
            assets.iter().map(|asset| asset.place.as_os_str()).collect(),
        ];
        let come_or_gone: HashSet<_> = before.symmetric_difference(&now).map(|place| folded(place)).collect();
        let is_namesake = |place: &PathBuf| come_or_gone.contains(&folded(place.as_os_str()));
        let mut earlier = HashMap::new();
        for Watched { asset, known } in self.entries.drain(..) {
            let is_current =
                |known: &Known| !is_namesake(&asset.place) && !known.references.iter().any(is_namesake);
            earlier.extend(known.filter(is_current).map(|known| (asset.path, known)));
        }
        self.entries =
            assets.into_iter().map(|asset| Watched { known: earlier.remove(&asset.path), asset }).collect();
        Ok(())
    }

    fn check_unknown(&mut self, args: &Args, checker: &Checker, console: &Console, used: &mut Vec<PathBuf>) {
        let unknown: Vec<_> = self.entries.iter_mut().filter(|entry| entry.known.is_none()).collect();
        let assets: Vec<_> = unknown.iter().map(|entry| &entry.asset).collect();
        let roots = args.roots.roots();
        let references = batch::map(&assets, None, console, |asset| {
            Vec::from_iter(paths_used_by(&asset.path, asset.kind, &roots).iter().map(|path| resolved(path)))
        });
        let results = check::all(args, &assets, checker, console);
        for (entry, (result, references)) in unknown.into_iter().zip(results.into_iter().zip(references)) {
            used.extend(references.iter().cloned());
            used.extend(args.theme.chosen(&entry.asset.config).map(PathBuf::from));
            entry.known = Some(Known { result, references });
        }
    }

    pub fn results(&self) -> impl Iterator<Item = (&Asset, Result<Inspected, Problem>)> {
        self.entries.iter().filter_map(|entry| Some((&entry.asset, entry.known.as_ref()?.result.clone())))
    }
}
