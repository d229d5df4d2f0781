//! `stickstage snapshot`.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use serde::Serialize;

use super::args::{Format, RootArgs};
use super::config::Config;
use super::console::{GREEN, RED, Status, YELLOW};
use super::look::ThemeArg;
use super::{Console, Problem, batch};
use crate::document::escape::{portable, printable, shown};
use crate::document::words::{Keyword, counted, keywords};
use crate::library::{self, Asset, Kind};
use crate::prop::Prop;
use crate::scene::Scene;
use crate::snapshot::{self, Artifact, Mismatch, baselines, report};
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
    html: String,
}

struct Session<'a> {
    args: &'a Args,
    theme: Theme,
    dir: PathBuf,
    tolerance: u8,
    report: PathBuf,
    /// Baselines are named for their asset's path from here.
    base: PathBuf,
    /// The paths that were given, resolved.
    scopes: Vec<PathBuf>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = batch::find(&args.paths, &[Kind::Prop, Kind::Scene], console)?;
    let session = Session::new(&args, args.theme.load(console), &console.config)?;
    report::clear(&session.report)?;

    let mut rows = Vec::new();
    let mut failed = HashSet::new();
    for (asset, result) in
        assets.iter().zip(batch::map(&assets, Some("Comparing"), console, |asset| session.check(asset)))
    {
        match result {
            Ok(checked) => rows.extend(checked),
            Err(problem) => {
                failed.insert(library::resolved(&asset.path));
                console.report(problem);
            }
        }
    }
    for name in session.orphans(&rows, &failed) {
        let mismatch = Mismatch { summary: "no asset makes it any more".into(), views: Vec::new() };
        rows.push(session.settle(name, Outcome::Orphaned, &mismatch, None)?);
    }

    let failing = !args.update && rows.iter().any(|row| row.outcome != Outcome::Unchanged);
    match args.format {
        Format::Json => console.json(&rows),
        Format::Text => print(&rows, args.update, console),
    }
    if failing {
        let page = report::page(&session.report, rows.iter().map(|row| row.html.as_str()))?;
        console.note(format!("See {}, and accept the changes with --update", shown(&page)));
        console.raise(Status::Findings);
    }
    Ok(())
}

impl<'a> Session<'a> {
    fn new(args: &'a Args, theme: Theme, config: &Config) -> Result<Self, Problem> {
        let given_dir =
            args.dir.as_ref().or(config.snapshot_dir.as_ref()).map_or(Path::new("snapshots"), |dir| dir);
        let dir = library::resolved(given_dir);
        let report = args.report.clone().or_else(|| config.snapshot_report.clone()).unwrap_or_else(|| {
            let named =
                if given_dir.file_name().is_some() { given_dir.components().collect() } else { dir.clone() };
            let mut name = PathBuf::into_os_string(named);
            name.push("-report");
            name.into()
        });
        if library::resolved(&report).starts_with(&dir) || dir.starts_with(library::resolved(&report)) {
            return Err(Problem::failure("the report and the baselines need folders apart from each other"));
        }
        // Names must not depend on which assets one run is given, so they start from a fixed folder.
        let scopes: Vec<_> =
            args.paths.iter().filter(|path| path.exists()).map(|path| library::resolved(path)).collect();
        let here = path::absolute(".").map(|here| library::resolved(&here)).unwrap_or_default();
        let folders = dir.parent().into_iter().chain([here.as_path()]).chain(dir.ancestors().skip(2));
        let base = { folders }
            .find(|folder| scopes.iter().all(|scope| scope.starts_with(folder)))
            .unwrap_or(Path::new(""))
            .to_owned();
        let tolerance = args.tolerance.or(config.snapshot_tolerance).unwrap_or(0);
        Ok(Self { args, theme, dir: given_dir.into(), tolerance, report, base, scopes })
    }

    fn check(&self, asset: &Asset) -> Result<Vec<Row>, Problem> {
        let artifacts = match asset.kind {
            Kind::Scene => {
                snapshot::of_scene(&Scene::load_from(&asset.path, &self.args.roots.roots())?.0, &self.theme)
            }
            _ => snapshot::of_prop(&Prop::load(&asset.path)?.0, &self.theme)
                .map_err(|error| Problem::refused(&asset.path, error))?,
        };
        let place = library::resolved(&asset.path);
        let stem = portable(place.strip_prefix(&self.base).unwrap_or(&asset.relative));
        let check = |(suffix, actual): (String, Artifact)| {
            let name = format!("{stem}.{suffix}");
            let (outcome, mismatch) = match baselines::read(&self.dir, &name)? {
                None => (
                    Outcome::New,
                    Mismatch {
                        summary: "there is no baseline yet".into(),
                        views: vec![("actual", actual.clone())],
                    },
                ),
                Some(baseline) => match snapshot::compare(&baseline, &actual, self.tolerance) {
                    Some(mismatch) => (Outcome::Changed, mismatch),
                    None => {
                        return Ok(Row {
                            snapshot: name,
                            outcome: Outcome::Unchanged,
                            detail: String::new(),
                            updated: false,
                            html: String::new(),
                        });
                    }
                },
            };
            self.settle(name, outcome, &mismatch, Some(&actual))
        };
        artifacts.into_iter().map(check).collect()
    }

    /// Updates the baseline, or reports the mismatch.
    fn settle(
        &self,
        name: String,
        outcome: Outcome,
        mismatch: &Mismatch,
        actual: Option<&Artifact>,
    ) -> Result<Row, Problem> {
        let mut html = String::new();
        match actual {
            _ if !self.args.update => html = report::section(&self.report, &name, mismatch)?,
            Some(actual) => baselines::save(&self.dir, &name, actual)?,
            None => baselines::remove(&self.dir, &name)?,
        }
        Ok(Row { snapshot: name, outcome, detail: mismatch.summary.clone(), updated: self.args.update, html })
    }

    /// Baselines within the given paths that nothing made. Those of an asset that failed to load are kept.
    fn orphans(&self, rows: &[Row], failed: &HashSet<PathBuf>) -> Vec<String> {
        let made: HashSet<_> = rows.iter().map(|row| &row.snapshot).collect();
        let mut names = baselines::ours(&self.dir);
        names.retain(|name| {
            let asset = self.base.join(name).with_extension("").with_extension("");
            !made.contains(name)
                && !failed.contains(&asset)
                && self.scopes.iter().any(|scope| asset.starts_with(scope))
        });
        names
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
