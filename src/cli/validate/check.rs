//! Checking each file of a batch.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::args::Args;
use crate::cli::console::Ink;
use crate::cli::report::{self, Format};
use crate::cli::{Console, Problem, baseline, batch};
use crate::document::{Diagnostic, Document, Error, Rule};
use crate::library::{self, Roots};
use crate::lint;
use crate::lint::known::Fingerprint;
use crate::lint::letter_case::Spellings;
use crate::project::{Asset, Level};
use crate::theme::{Bundled, Theme};

/// What was found in one file.
#[derive(Clone)]
pub(super) struct Inspected {
    pub diagnostics: Vec<Diagnostic>,
    /// Kept only while its findings have yet to be printed from it.
    pub document: Option<Document>,
    /// Its findings as they are printed, unless a baseline has yet to hide some.
    pub text: Option<String>,
    /// One for each finding, if there is a baseline.
    pub fingerprints: Vec<Fingerprint>,
}

/// The results are in the assets' order.
pub(super) fn all(args: &Args, assets: &[&Asset], console: &Console) -> Vec<Result<Inspected, Problem>> {
    let allowed = args.allow.iter().map(|rule| (*rule, Level::Allow));
    let denied = args.deny.iter().map(|rule| (*rule, Level::Deny));
    let checker = Checker {
        args,
        levels: allowed.chain(denied).collect(),
        roots: args.roots.roots(),
        ink: console.ink,
        themes: Mutex::default(),
        spellings: Spellings::default(),
    };
    batch::map(assets, None, console, |asset| Ok(checker.check(asset)?))
}

pub(super) fn render(format: Format, path: &Path, file: &Inspected, ink: Ink) -> String {
    let source = file.document.as_ref().map(Document::text);
    file.diagnostics.iter().map(|found| report::render(format, path, source, found, ink)).collect()
}

struct Checker<'a> {
    args: &'a Args,
    /// Those that the options give.
    levels: Vec<(&'static Rule, Level)>,
    roots: Roots,
    ink: Ink,
    /// Those whose fonts have been needed so far.
    themes: Mutex<BTreeMap<Option<PathBuf>, Arc<Theme>>>,
    spellings: Spellings,
}

impl Checker<'_> {
    fn check(&self, asset: &Asset) -> Result<Inspected, Error> {
        let (document, mut diagnostics) = match Document::open(&asset.path) {
            Ok(document) => {
                let diagnostics = self.lint(asset, &document);
                (Some(document), diagnostics)
            }
            Err(Error::Invalid { diagnostic, .. }) => (None, vec![*diagnostic]),
            Err(error) => return Err(error),
        };
        asset.config.apply_levels(&asset.path, &self.levels, &mut diagnostics);
        let document = document.filter(|_| !diagnostics.is_empty());
        let mut file = Inspected { diagnostics, document, text: None, fingerprints: Vec::new() };
        if self.args.baseline.is_some() || self.args.write_baseline.is_some() {
            file.fingerprints = baseline::fingerprints(file.document.as_ref(), &file.diagnostics);
            return Ok(file);
        }
        file.text = Some(render(self.args.format, &asset.path, &file, self.ink));
        // Only SARIF needs the source again, and a library's worth of it would fill the memory.
        if self.args.format != Format::Sarif {
            file.document = None;
        }
        Ok(file)
    }

    fn lint(&self, asset: &Asset, document: &Document) -> Vec<Diagnostic> {
        let requirements = asset.config.requirements(&asset.path);
        let mut diagnostics = lint::check(document, asset.kind, &asset.path, &self.roots, &requirements);
        diagnostics.extend(self.spellings.collision(&asset.place, &asset.relative));
        diagnostics.extend(self.spellings.wrong_references(document, asset.kind, &asset.path, &self.roots));
        diagnostics.sort_by_key(|found| found.span.start);
        lint::add_missing_glyphs(document, asset.kind, || self.theme_of(asset), &mut diagnostics);
        diagnostics
    }

    /// A theme that can't be used has findings of its own, and the default one stands in.
    fn theme_of(&self, asset: &Asset) -> Arc<Theme> {
        let chosen = self.args.theme.chosen(&asset.config);
        let load = || match chosen.map(library::load_theme) {
            Some(Ok((theme, _))) => Arc::new(theme),
            _ => Arc::new(Bundled::Dark.theme()),
        };
        let mut themes = self.themes.lock().unwrap_or_else(PoisonError::into_inner);
        themes.entry(chosen.map(PathBuf::from)).or_insert_with(load).clone()
    }
}
