//! From the text of a skit to its scene.

use std::path::Path;

use super::book::PromptBook;
use super::inventory::Inventory;
use super::lints::MALFORMED_LINE;
use super::read::{self, Given, Outline};
use super::script::{Script, StockSet};
use super::set::Set;
use super::supplies::Supplies;
use super::{continuity, opening, stage};
use crate::base::kind::FileKind;
use crate::json::{Diagnostic, Document, Error, Finding, Reading, Severity, limits, lints};
use crate::model::scene::source::Source;
use crate::model::scene::{Assets, Scene};
use crate::sources::Roots;

/// A skit that has been read, with nothing loaded but its set.
pub(crate) struct Draft {
    pub script: Script,
    pub supplies: Supplies,
    set: Set,
    findings: Vec<Finding>,
}

/// A skit that has been checked, and staged unless it has an error.
pub(crate) struct Skit {
    pub script: Script,
    /// A scene that has every file and every word that the skit uses, to check those.
    pub inventory: Scene,
    pub staged: Option<Staged>,
}

pub(crate) struct Staged {
    pub scene: Scene,
    pub book: PromptBook,
}

fn fatal(finding: Finding, document: &Document) -> Box<Diagnostic> {
    Box::new(Diagnostic { fatal: true, ..finding.locate(document.text()) })
}

impl Draft {
    /// The error is for a skit that is over a limit. The file at `path` need not exist.
    pub fn read(document: &Document, path: &Path, roots: &Roots) -> Result<Self, Box<Diagnostic>> {
        if document.text().len() > limits::SKIT_BYTES {
            let problem = format!("the skit is larger than the limit of {} KiB", limits::SKIT_BYTES >> 10);
            return Err(fatal(lints::LIMIT_EXCEEDED.at(0..0, problem, "split it into several"), document));
        }
        let mut outline = Outline::of(document.text());
        let (set, given) = Set::of(&outline.header, path, roots).unwrap_or_else(|finding| {
            outline.findings.push(finding);
            (Set::Stock(StockSet::default()), Given::Unknown)
        });
        let (script, mut findings) =
            read::script(outline, given).map_err(|finding| fatal(finding, document))?;
        let supplies = Supplies::of(&script, &roots.locator(path), &mut findings);
        Ok(Self { script, supplies, set, findings })
    }

    /// How many reading has found.
    pub fn mistakes(&self) -> usize {
        self.findings.len()
    }
}

impl Skit {
    /// There is no value only if it is over a limit.
    pub fn read(document: &Document, path: &Path, roots: &Roots) -> Reading<Self> {
        Self::read_and(document, path, roots, true)
    }

    /// Like [`Skit::read`], without staging it, which takes as long as playing it does.
    pub fn checked(document: &Document, path: &Path, roots: &Roots) -> Reading<Self> {
        Self::read_and(document, path, roots, false)
    }

    fn read_and(document: &Document, path: &Path, roots: &Roots, stages: bool) -> Reading<Self> {
        let Draft { mut script, supplies, set, mut findings } = match Draft::read(document, path, roots) {
            Ok(draft) => draft,
            Err(reason) => return Reading { value: None, diagnostics: vec![*reason] },
        };
        if document.text().trim().is_empty() {
            findings.push(MALFORMED_LINE.at(0..0, "the file is empty", "start with a `cast:`, or delete it"));
        }
        let source = Source {
            script: document.clone(),
            set: script.header.set.as_ref().map_or(0..0, |set| set.span.clone()),
            spans: Default::default(),
            actions: Default::default(),
            highlights: Vec::new(),
            ticks: 0,
        };
        let assets = Assets::beside(roots.locator(path));
        let Reading { value, mut diagnostics } =
            Inventory::take(&script, &supplies, &set, assets, source.clone());
        let Some(inventory) = value else { return Reading { value: None, diagnostics } };
        opening::check(&script, &inventory, &mut findings);
        script.beats = continuity::check(&script, &inventory, &mut findings);
        diagnostics.extend(Finding::locate_all(findings, document.text()));

        let mut staged = None;
        if stages && !diagnostics.iter().any(stops_staging) {
            let reading = stage::stage(&script, &supplies, &set, &inventory, source);
            let is_new = |found: &Diagnostic| !diagnostics.iter().any(|old| old.problem == found.problem);
            let new = Vec::from_iter(reading.diagnostics.into_iter().filter(is_new));
            staged = if new.iter().any(stops_staging) { None } else { reading.value };
            diagnostics.extend(new.into_iter().map(|found| Diagnostic { fatal: false, ..found }));
        }
        diagnostics.sort_by_key(|found| found.span.start);
        let staged = staged.map(|(scene, book)| Staged { scene, book });
        Reading { value: Some(Self { script, inventory: inventory.scene, staged }), diagnostics }
    }

    /// Its scene, or else its first error. `findings` are its own.
    pub fn into_staged(self, findings: &[Diagnostic], path: &Path) -> Result<Staged, Error> {
        let reason = findings.iter().find(|found| stops_staging(found)).or(findings.first());
        self.staged
            .ok_or_else(|| Error::invalid(path, reason.expect("a skit that isn't staged says why").clone()))
    }
}

/// A scene plays on with a placeholder, and a skit can't be staged around one.
pub(crate) fn stops_staging(found: &Diagnostic) -> bool {
    found.rule.severity == Severity::Error || found.rule == &crate::model::scene::lints::MISSING_PROP
}

/// A scene, or that of a skit. The file at `path` need not exist.
pub(crate) fn read_scene(
    document: &Document,
    path: &Path,
    roots: &Roots,
) -> Result<(Scene, Vec<Diagnostic>), Error> {
    if FileKind::of(path) != Some(FileKind::Skit) {
        return Scene::read_at(document, path, roots);
    }
    let (skit, findings) = Skit::read(document, path, roots).usable(path)?;
    Ok((skit.into_staged(&findings, path)?.scene, findings))
}

pub(crate) fn open_scene(path: &Path, roots: &Roots) -> Result<(Scene, Vec<Diagnostic>), Error> {
    read_scene(&roots.sources.open(FileKind::played_at(path), path)?, path, roots)
}
