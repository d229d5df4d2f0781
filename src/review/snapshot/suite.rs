//! Checking the assets that share a folder of baselines.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::capture::suffixes;
use super::loaded::Loaded;
use super::{Baselines, Comparison, Folder, Mismatch, Provenance, Report, Section, Snapshot, take};
use crate::base::escape::shown;
use crate::base::words::keywords;
use crate::fs::cache::{BUILD, Cache};
use crate::fs::paths::resolved;
use crate::json::Diagnostic;
use crate::model::scene::Scene;
use crate::model::scene::lints::{MISSING_CLIP, MISSING_FIGURE, MISSING_PROP, MISSING_SOUND};
use crate::model::theme::Theme;
use crate::picture::Sheets;
use crate::project::problem::{Problem, Status};
use crate::project::{Asset, Config, DEFAULT_SNAPSHOT_DIR};
use crate::review::{changes, snapshot};
use crate::sources::Roots;

keywords! {
    pub(crate) enum Outcome {
        Unchanged = "unchanged",
        Changed = "changed",
        New = "new",
        Orphaned = "orphaned",
    }
}

impl Outcome {
    pub(crate) fn fails(self) -> bool {
        self != Self::Unchanged
    }
}

#[derive(Serialize)]
pub(crate) struct Row {
    /// Under the folder of baselines.
    pub snapshot: String,
    pub outcome: Outcome,
    pub detail: String,
    /// Whether `--update` wrote or removed it.
    pub updated: bool,
    #[serde(skip)]
    pub section: Option<Section>,
}

impl Row {
    fn new(snapshot: String, outcome: Outcome, detail: &str, updated: bool) -> Self {
        Self { snapshot, outcome, detail: detail.into(), updated, section: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub paths: &'a [PathBuf],
    pub dir: Option<&'a Path>,
    pub report: Option<&'a Path>,
    pub update: bool,
    pub force: bool,
    pub tolerance: Option<u8>,
    pub cache: &'a Cache,
}

/// There is one for each project that names its own folder of baselines.
pub(crate) struct Suite<'a> {
    options: Options<'a>,
    roots: Roots,
    baselines: Baselines,
    sheets: Sheets,
    pub report: Report,
    /// Why the report can't be written, if it can't.
    pub report_problem: Option<Problem>,
    pub assets: Vec<(&'a Asset, Arc<Theme>)>,
}

/// What became of a snapshot that doesn't fail. The cache stores its index in [`Pass::ALL`].
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Same,
    Outdated,
}

impl Pass {
    const ALL: [Self; 2] = [Self::Same, Self::Outdated];

    fn row(self, name: String, updated: bool) -> Row {
        match self {
            Self::Same => Row::new(name, Outcome::Unchanged, "", updated),
            Self::Outdated => {
                Row::new(name, Outcome::Unchanged, "from another release; --update renews it", updated)
            }
        }
    }
}

impl<'a> Suite<'a> {
    /// With `project`, it covers only what is under that folder.
    pub fn new(
        options: Options<'a>,
        roots: Roots,
        config: &Config,
        project: Option<&Path>,
    ) -> Result<Self, Problem> {
        let dir = options.dir.or(config.snapshot_dir.as_deref()).unwrap_or(Path::new(DEFAULT_SNAPSHOT_DIR));
        let report = options.report.or(config.snapshot_report.as_deref());
        let report = report.map_or_else(|| default_report_dir(dir), Path::to_owned);
        if resolved(&report).starts_with(resolved(dir)) || resolved(dir).starts_with(resolved(&report)) {
            return Err(Problem::failure("the report and the baselines need folders apart from each other"));
        }
        let given = options.paths.iter().filter(|path| path.exists()).map(|path| resolved(path));
        let scopes = given.filter_map(|scope| match project {
            Some(project) if project.starts_with(&scope) => Some(project.to_owned()),
            Some(project) if !scope.starts_with(project) => None,
            _ => Some(scope),
        });
        let folder = |path: &Path, is_named: bool, is_configured: bool| {
            if is_named {
                return Folder::named(path, options.force);
            }
            let owner = if is_configured { config.folder() } else { None };
            Folder::of_project(path, options.force, owner.unwrap_or(Path::new(".")))
        };
        let has_dir = config.snapshot_dir.is_some();
        let baselines = Baselines::new(folder(dir, options.dir.is_some(), has_dir), scopes.collect());
        if options.update {
            baselines.folder.check_inside_project()?;
        }
        let has_report = config.snapshot_report.is_some();
        let is_beside_named = options.dir.is_some() && !has_report && !report.is_symlink();
        let report =
            Report(folder(&report, options.report.is_some() || is_beside_named, has_dir || has_report));
        let report_problem = report.check().err().map(Problem::from);
        Ok(Self {
            options,
            roots,
            baselines,
            sheets: Sheets::default(),
            report,
            report_problem,
            assets: Vec::new(),
        })
    }

    pub fn baseline_files(&self, asset: &Asset) -> impl Iterator<Item = PathBuf> {
        self.names(asset).into_iter().map(|name| self.baselines.folder.file(&name))
    }

    fn names(&self, asset: &Asset) -> Vec<String> {
        let stem = self.baselines.stem(asset);
        suffixes(asset.kind).iter().map(|suffix| format!("{stem}.{suffix}")).collect()
    }

    /// The baselines that no asset makes any more. An update removes them, and ends here.
    pub fn orphans(&self) -> Result<Vec<Row>, Problem> {
        let mut rows = Vec::new();
        // A file name that is not valid Unicode can't be recovered from its baseline's name, so the baselines of
        // this run's assets are ruled out first. A name is the stem and two more parts, as in `a.prop.holding.png`.
        let stems: HashSet<_> = self.assets.iter().map(|(asset, _)| self.baselines.stem(asset)).collect();
        let is_in_use = |name: &str| name.rsplitn(3, '.').last().is_some_and(|stem| stems.contains(stem));
        for name in self.baselines.orphans(is_in_use) {
            if self.options.update {
                self.baselines.folder.remove(&name)?;
            }
            let mismatch = Mismatch { summary: "no asset makes it any more".into(), views: Vec::new() };
            rows.push(self.mismatched(name, Outcome::Orphaned, &mismatch)?);
        }
        if self.options.update {
            self.baselines.folder.hide_from_godot()?;
        }
        Ok(rows)
    }

    pub fn check(&self, asset: &Asset, theme: &Theme) -> Result<Vec<Row>, Problem> {
        let (loaded, diagnostics) = Loaded::open(asset, &self.roots)?;
        self.require_its_files(asset, diagnostics)?;
        let texts = loaded.texts();
        let names = self.names(asset);
        let baselines =
            names.iter().map(|name| self.baselines.folder.read(name)).collect::<Result<Vec<_>, _>>()?;
        let tolerance = self.options.tolerance.or(asset.config.snapshot_tolerance).unwrap_or(0);

        // The key has everything that the verdicts depend on, so the cache can't hide a change.
        let settings =
            format!("{} {} {:x} {tolerance} {}", *BUILD, asset.kind, theme.checksum(), texts.len());
        let key: Vec<&[u8]> = [settings.as_bytes()]
            .into_iter()
            .chain(texts.iter().map(|text| text.as_bytes()))
            .chain(baselines.iter().map(|bytes| bytes.as_deref().unwrap_or_default()))
            .collect();
        if let Some(scene) = loaded.scene()
            && self.options.update
        {
            self.baselines.folder.save(&self.take_name(asset), &take::of(scene), None)?;
        }
        if let Some(passes) = self.cached_passes(&key) {
            return Ok(names.into_iter().zip(passes).map(|(name, pass)| pass.row(name, false)).collect());
        }

        let snapshots = loaded.capture(theme, &self.sheets)?;
        let provenance = Provenance::of(texts.iter().copied(), theme);
        let mut rows = Vec::new();
        let mut passes = Vec::new();
        for (index, (name, actual)) in names.into_iter().zip(&snapshots).enumerate() {
            let verdict = match &baselines[index] {
                Some(bytes) => match snapshot::compare(bytes, actual, &provenance, tolerance) {
                    Comparison::Same => Ok(Pass::Same),
                    Comparison::Outdated => Ok(Pass::Outdated),
                    Comparison::Different(mismatch) => Err((Outcome::Changed, mismatch)),
                },
                None => Err((Outcome::New, without_baseline(actual))),
            };
            let updated = self.options.update && !matches!(verdict, Ok(Pass::Same));
            if updated {
                self.baselines.folder.save(&name, &actual.artifact, Some(&provenance))?;
            }
            rows.push(match verdict {
                Ok(pass) => {
                    passes.push(pass as u8);
                    pass.row(name, updated)
                }
                Err((outcome, mismatch)) => self.mismatched(name, outcome, &mismatch)?,
            });
        }
        if passes.len() == rows.len() {
            self.options.cache.put(&key, &passes);
        }
        let first_change = rows.iter_mut().find(|row| row.outcome == Outcome::Changed);
        if let Some(scene) = loaded.scene()
            && let Some(section) = first_change.and_then(|row| row.section.as_mut())
        {
            self.add_player(section, asset, scene, theme)?;
        }
        Ok(rows)
    }

    fn take_name(&self, scene: &Asset) -> String {
        format!("{}.{}", self.baselines.stem(scene), take::SUFFIX)
    }

    /// Plays a changed scene beside what it was, if its baselines have kept that.
    fn add_player(
        &self,
        section: &mut Section,
        asset: &Asset,
        scene: &Scene,
        theme: &Theme,
    ) -> Result<(), Problem> {
        let stored = self.baselines.folder.read(&self.take_name(asset))?;
        let Some(before) = stored.as_deref().and_then(take::scene_in) else { return Ok(()) };
        let stem = self.baselines.stem(asset);
        Ok(self.report.add_player(section, &stem, changes::side_by_side(&stem, &before, scene, theme))?)
    }

    /// A baseline of a placeholder would make the fault the expected result.
    fn require_its_files(&self, asset: &Asset, mut diagnostics: Vec<Diagnostic>) -> Result<(), Problem> {
        if !self.options.update || self.options.force || diagnostics.is_empty() {
            return Ok(());
        }
        diagnostics.retain(|found| {
            [&MISSING_PROP, &MISSING_FIGURE, &MISSING_CLIP, &MISSING_SOUND].contains(&found.rule)
        });
        asset.settings().apply_levels(&mut diagnostics);
        match diagnostics.first() {
            Some(missing) => Err(Problem {
                status: Status::Findings,
                message: format!(
                    "{}:{missing}; it is not recorded unless you use --force",
                    shown(&asset.path)
                ),
            }),
            None => Ok(()),
        }
    }

    /// How the same inputs passed before, unless `--update` has something to write.
    fn cached_passes(&self, key: &[&[u8]]) -> Option<Vec<Pass>> {
        if !self.options.cache.is_on() {
            return None;
        }
        let codes = self.options.cache.get(key)?;
        let passes: Vec<_> =
            codes.iter().map(|code| Pass::ALL.get(usize::from(*code)).copied()).collect::<Option<_>>()?;
        (!self.options.update || passes.iter().all(|pass| *pass == Pass::Same)).then_some(passes)
    }

    /// Puts a mismatch in the report, unless the baselines are being updated.
    fn mismatched(&self, name: String, outcome: Outcome, mismatch: &Mismatch) -> Result<Row, Problem> {
        let is_reported = !self.options.update && self.report_problem.is_none();
        let section = is_reported.then(|| self.report.section(&name, mismatch)).transpose()?;
        Ok(Row { section, ..Row::new(name, outcome, &mismatch.summary, self.options.update) })
    }
}

/// Beside the folder of baselines, with `-report` after its name.
fn default_report_dir(baselines: &Path) -> PathBuf {
    // Collecting the components drops a trailing slash. A path such as `.` has no name until it is resolved.
    let named =
        if baselines.file_name().is_some() { baselines.components().collect() } else { resolved(baselines) };
    let mut name = named.into_os_string();
    name.push("-report");
    name.into()
}

fn without_baseline(actual: &Snapshot) -> Mismatch {
    Mismatch { summary: "there is no baseline yet".into(), views: vec![("actual", actual.artifact.clone())] }
}
