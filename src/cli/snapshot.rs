//! `stickstage snapshot`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::args::{Format, RootArgs};
use super::console::{GREEN, RED, Status, YELLOW};
use super::look::ThemeArg;
use super::{Console, Problem, batch};
use crate::document::Document;
use crate::document::escape::{printable, shown};
use crate::document::words::{Keyword, counted, keywords};
use crate::library::{Kind, resolved};
use crate::project::{Asset, Config};
use crate::prop::Prop;
use crate::scene::Scene;
use crate::snapshot::{self, Baselines, Comparison, Folder, Mismatch, Provenance, Report, Section, Snapshot};
use crate::theme::Theme;

/// Compare renders of your assets with the baselines in a folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage snapshot --update\n  stickstage snapshot props --tolerance 2"
)]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// The folder of baselines [default: snapshots]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Write new and changed baselines, and remove orphaned ones
    #[arg(long)]
    update: bool,
    /// How far a pixel's red, green, blue or alpha may be off, from 0 to 255 [default: 0]
    #[arg(long, value_name = "LEVELS")]
    tolerance: Option<u8>,
    /// Where to show mismatches [default: beside the baselines, in `snapshots-report`]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Replace files of another kind with baselines or the report
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    theme: ThemeArg,
    #[command(flatten)]
    roots: RootArgs,
    /// How to print the outcomes
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

keywords! {
    enum Outcome {
        Unchanged = "unchanged",
        Changed = "changed",
        New = "new",
        Orphaned = "orphaned",
    }
}

#[derive(Serialize)]
struct Row {
    /// Under the folder of baselines.
    snapshot: String,
    outcome: Outcome,
    detail: String,
    /// Whether `--update` wrote or removed it.
    updated: bool,
    #[serde(skip)]
    section: Option<Section>,
}

/// The assets that share a folder of baselines. There is one for each project that names its own.
struct Suite<'a> {
    args: &'a Args,
    baselines: Baselines,
    report: Report,
    /// Why the report can't be written, if it can't.
    obstacle: Option<Problem>,
    assets: Vec<(&'a Asset, Arc<Theme>)>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = batch::find(&args.paths, &[Kind::Prop, Kind::Scene], console)?;
    let suites = suites(&args, &assets, console)?;
    for suite in &suites {
        suite.report.clear()?;
    }
    let mut rows = Vec::new();
    let mut reports: Vec<(&Suite<'_>, Vec<Section>)> = Vec::new();
    for suite in &suites {
        let mut checked = suite.check_all(console)?;
        if !args.update && checked.iter().any(|row| row.outcome != Outcome::Unchanged) {
            let sections = checked.iter_mut().filter_map(|row| row.section.take());
            match reports.iter_mut().find(|(other, _)| other.report.0 == suite.report.0) {
                Some((_, shared)) => shared.extend(sections),
                None => reports.push((suite, sections.collect())),
            }
        }
        rows.extend(checked);
    }
    match args.format {
        Format::Json => console.json(&rows),
        Format::Text => print(&rows, args.update, console),
    }
    for (suite, sections) in reports {
        console.raise(Status::Findings);
        match &suite.obstacle {
            Some(problem) => console.report(problem.clone()),
            None => {
                let page = suite.report.page(&sections)?;
                console.note(format!("See {}, and accept the changes with --update", shown(&page)));
            }
        }
    }
    Ok(())
}

fn suites<'a>(args: &'a Args, assets: &'a [Asset], console: &mut Console) -> Result<Vec<Suite<'a>>, Problem> {
    let working = console.configs.working().clone();
    let mut suites: Vec<(&Arc<Config>, Suite<'a>)> = Vec::new();
    for (asset, theme) in assets.iter().zip(args.theme.load_for(assets, console)) {
        let has_own_folder = args.dir.is_none() && asset.config.snapshot_dir.is_some();
        let owner = if has_own_folder { &asset.config } else { &working };
        let index = match suites.iter().position(|(other, _)| Arc::ptr_eq(other, owner)) {
            Some(index) => index,
            None => {
                let project = owner.folder().filter(|_| !Arc::ptr_eq(owner, &working));
                suites.push((owner, Suite::new(args, owner, project)?));
                suites.len() - 1
            }
        };
        suites[index].1.assets.push((asset, theme));
    }
    Ok(suites.into_iter().map(|(_, suite)| suite).collect())
}

impl<'a> Suite<'a> {
    /// With `project`, it covers only what is under that folder.
    fn new(args: &'a Args, config: &Config, project: Option<&Path>) -> Result<Self, Problem> {
        let dir = args.dir.as_deref().or(config.snapshot_dir.as_deref()).unwrap_or(Path::new("snapshots"));
        let report = args.report.clone().or_else(|| config.snapshot_report.clone()).unwrap_or_else(|| {
            let named = if dir.file_name().is_some() { dir.components().collect() } else { resolved(dir) };
            let mut name = named.into_os_string();
            name.push("-report");
            name.into()
        });
        if resolved(&report).starts_with(resolved(dir)) || resolved(dir).starts_with(resolved(&report)) {
            return Err(Problem::failure("the report and the baselines need folders apart from each other"));
        }
        let given = args.paths.iter().filter(|path| path.exists()).map(|path| resolved(path));
        let scopes = given.filter_map(|scope| match project {
            Some(project) if project.starts_with(&scope) => Some(project.to_owned()),
            Some(project) if !scope.starts_with(project) => None,
            _ => Some(scope),
        });
        let baselines = Baselines::new(Folder { path: dir.into(), force: args.force }, scopes.collect());
        let report = Report(Folder { path: report, force: args.force });
        let obstacle = report.check().err().map(Problem::from);
        Ok(Self { args, baselines, report, obstacle, assets: Vec::new() })
    }

    fn check_all(&self, console: &mut Console) -> Result<Vec<Row>, Problem> {
        let mut rows = Vec::new();
        for result in
            batch::map(&self.assets, Some("Comparing"), console, |(asset, theme)| self.check(asset, theme))
        {
            match result {
                Ok(checked) => rows.extend(checked),
                Err(problem) => console.report(problem),
            }
        }
        // A name that is not valid text doesn't lead back to its asset.
        let stems: HashSet<_> = self.assets.iter().map(|(asset, _)| self.baselines.stem(asset)).collect();
        for name in self.baselines.orphans() {
            if !name.rsplitn(3, '.').last().is_some_and(|stem| stems.contains(stem)) {
                let mismatch = Mismatch { summary: "no asset makes it any more".into(), views: Vec::new() };
                if self.args.update {
                    self.baselines.folder.remove(&name)?;
                }
                rows.push(self.mismatched(name, Outcome::Orphaned, &mismatch)?);
            }
        }
        if self.args.update {
            self.baselines.folder.hide_from_godot()?;
        }
        Ok(rows)
    }

    fn check(&self, asset: &Asset, theme: &Theme) -> Result<Vec<Row>, Problem> {
        let (snapshots, provenance) = if asset.kind == Kind::Scene {
            let (scene, _) = Scene::load_from(&asset.path, &self.args.roots.roots())?;
            let files = scene.contents().assets.files().map(|(_, text)| text);
            let provenance = Provenance::of(files.chain([scene.contents().document.text()]), theme);
            (snapshot::of_scene(&scene, theme), provenance)
        } else {
            let document = Document::open(&asset.path)?;
            let (prop, _) = Prop::from_document(&document, &asset.path)?;
            let snapshots =
                snapshot::of_prop(&prop, theme).map_err(|error| Problem::refused(&asset.path, error))?;
            (snapshots, Provenance::of([document.text()], theme))
        };
        let stem = self.baselines.stem(asset);
        let tolerance = self.args.tolerance.or(asset.config.snapshot_tolerance).unwrap_or(0);
        snapshots.iter().map(|snapshot| self.compare(&stem, snapshot, &provenance, tolerance)).collect()
    }

    fn compare(
        &self,
        stem: &str,
        actual: &Snapshot,
        provenance: &Provenance,
        tolerance: u8,
    ) -> Result<Row, Problem> {
        let (name, folder) = (format!("{stem}.{}", actual.suffix), &self.baselines.folder);
        let comparison =
            folder.read(&name)?.map(|bytes| snapshot::compare(&bytes, actual, provenance, tolerance));
        let updated = self.args.update && !matches!(comparison, Some(Comparison::Same));
        if updated {
            folder.save(&name, &actual.artifact, Some(provenance))?;
        }
        let unchanged = |detail: &str| Row {
            snapshot: name.clone(),
            outcome: Outcome::Unchanged,
            detail: detail.into(),
            updated,
            section: None,
        };
        match comparison {
            Some(Comparison::Same) => Ok(unchanged("")),
            Some(Comparison::Outdated) => Ok(unchanged("from another revision, so its hash is not compared")),
            Some(Comparison::Different(mismatch)) => self.mismatched(name, Outcome::Changed, &mismatch),
            None => {
                let views = vec![("actual", actual.artifact.clone())];
                self.mismatched(
                    name,
                    Outcome::New,
                    &Mismatch { summary: "there is no baseline yet".into(), views },
                )
            }
        }
    }

    /// Puts a mismatch in the report, unless the baselines are being updated.
    fn mismatched(&self, name: String, outcome: Outcome, mismatch: &Mismatch) -> Result<Row, Problem> {
        let updated = self.args.update;
        let is_reported = !updated && self.obstacle.is_none();
        let section = is_reported.then(|| self.report.section(&name, mismatch)).transpose()?;
        Ok(Row { snapshot: name, outcome, detail: mismatch.summary.clone(), updated, section })
    }
}

fn print(rows: &[Row], updated: bool, console: &mut Console) {
    for row in rows {
        let style = match row.outcome {
            Outcome::Unchanged => continue,
            Outcome::Changed => RED,
            Outcome::New => GREEN,
            Outcome::Orphaned => YELLOW,
        };
        let detail = if !updated {
            &row.detail
        } else if row.outcome == Outcome::Orphaned {
            "removed"
        } else {
            "written"
        };
        console.line(format!(
            "{} {}: {detail}",
            console.ink.paint(style, format!("{:8}", row.outcome)),
            printable(&row.snapshot)
        ));
    }
    let counts = Outcome::ALL
        .iter()
        .map(|outcome| (rows.iter().filter(|row| row.outcome == *outcome).count(), outcome));
    let parts: Vec<_> = counts
        .filter(|(count, _)| *count > 0)
        .map(|(count, outcome)| format!(", {count} {outcome}"))
        .collect();
    console.line(counted(rows.len(), "snapshot") + &parts.concat());
}
