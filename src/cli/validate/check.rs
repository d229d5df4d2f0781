//! Checking each file of a batch.

use std::path::{Path, PathBuf};

use super::args::Args;
use crate::check::known::Fingerprint;
use crate::check::{Checker, Level};
use crate::cli::console::Ink;
use crate::cli::report::{self, Format};
use crate::cli::{Console, Problem, batch};
use crate::json::{Diagnostic, Document, Error};
use crate::project::{Asset, known};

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
pub(super) fn all(
    args: &Args,
    assets: &[&Asset],
    checker: &Checker,
    console: &Console,
) -> Vec<Result<Inspected, Problem>> {
    let inspector = Inspector::new(args, checker, console.ink);
    batch::map(assets, None, console, |asset| Ok(inspector.inspect(asset, Document::open(&asset.path))?))
}

pub(super) fn render(format: Format, path: &Path, file: &Inspected, ink: Ink) -> String {
    let source = file.document.as_ref().map(Document::text);
    file.diagnostics.iter().map(|found| report::render(format, path, source, found, ink)).collect()
}

pub(super) struct Inspector<'a> {
    args: &'a Args,
    /// Those that the options give.
    levels: Vec<(&'static str, Level)>,
    checker: &'a Checker,
    ink: Ink,
}

impl<'a> Inspector<'a> {
    pub fn new(args: &'a Args, checker: &'a Checker, ink: Ink) -> Self {
        let allowed = args.allow.iter().map(|rule| (rule.name, Level::Allow));
        let denied = args.deny.iter().map(|rule| (rule.name, Level::Deny));
        Self { args, levels: allowed.chain(denied).collect(), checker, ink }
    }

    pub fn inspect(&self, asset: &Asset, opened: Result<Document, Error>) -> Result<Inspected, Error> {
        let mut settings = asset.settings();
        settings.levels.extend(self.levels.iter().copied());
        settings.theme = self.args.theme.chosen(&asset.config).map(PathBuf::from);
        let (diagnostics, document) = match opened {
            Ok(document) => {
                (self.checker.check(asset.request(&document), &settings).findings, Some(document))
            }
            Err(Error::Invalid { diagnostic, .. }) => {
                let mut diagnostics = vec![*diagnostic];
                settings.apply_levels(&mut diagnostics);
                (diagnostics, None)
            }
            Err(error) => return Err(error),
        };
        let document = if diagnostics.is_empty() { None } else { document };
        let mut file = Inspected { diagnostics, document, text: None, fingerprints: Vec::new() };
        if self.args.baseline.is_some() || self.args.write_baseline.is_some() {
            file.fingerprints = known::fingerprints(file.document.as_ref(), &file.diagnostics);
            return Ok(file);
        }
        file.text = Some(render(self.args.format, &asset.path, &file, self.ink));
        // Only SARIF needs the source again, and a library's worth of it would fill the memory.
        if self.args.format != Format::Sarif {
            file.document = None;
        }
        Ok(file)
    }
}
