//! `stickstage snapshot`.

use std::path::PathBuf;
use std::sync::Arc;

use super::args::{CacheArgs, Format, RootArgs};
use super::changed::{Changed, ChangedArg};
use super::console::{GREEN, RED, YELLOW};
use super::look::ThemeArg;
use super::{Console, Problem, batch};
use crate::base::escape::{printable, shown};
use crate::base::kind::FileKind;
use crate::base::words::{Keyword, counted};
use crate::fs::cache::Cache;
use crate::project::problem::Status;
use crate::project::{Asset, Config};
use crate::review::snapshot::Section;
use crate::review::snapshot::suite::{Options, Outcome, Row, Suite};

/// Compare how your assets look and play with the baselines in a folder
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
    /// Replace files of another kind, and record a scene even if a file that it uses is missing
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    changed: ChangedArg,
    #[command(flatten)]
    cache: CacheArgs,
    #[command(flatten)]
    theme: ThemeArg,
    #[command(flatten)]
    roots: RootArgs,
    /// How to print the outcomes
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let changed = args.changed.since(&args.paths)?;
    let assets = batch::find(&args.paths, FileKind::WITH_BASELINES, console)?;
    let cache = args.cache.open("snapshots");
    let suites = suites(&args, &assets, changed.as_ref(), &cache, console)?;
    for suite in &suites {
        suite.report.clear()?;
    }
    let mut rows = Vec::new();
    let mut reports: Vec<(&Suite<'_>, Vec<Section>)> = Vec::new();
    for suite in &suites {
        let mut checked = check_all(suite, console)?;
        if !args.update && checked.iter().any(|row| row.outcome.fails()) {
            let sections = checked.iter_mut().filter_map(|row| row.section.take());
            match reports.iter_mut().find(|(other, _)| other.report.0 == suite.report.0) {
                Some((_, shared)) => shared.extend(sections),
                None => reports.push((suite, sections.collect())),
            }
        }
        rows.extend(checked);
    }
    args.cache.prune(&cache);
    match args.format {
        Format::Json => console.json(&rows),
        Format::Text => print(&rows, args.update, console),
    }
    for (suite, sections) in reports {
        console.raise(Status::Findings);
        match &suite.report_problem {
            Some(problem) => console.report(problem.clone()),
            None => {
                let page = suite.report.page("Snapshot report", &sections)?;
                console.note(format!("See {}, and accept the changes with --update", shown(&page)));
            }
        }
    }
    Ok(())
}

fn check_all(suite: &Suite<'_>, console: &mut Console) -> Result<Vec<Row>, Problem> {
    let mut rows = Vec::new();
    for result in
        batch::map(&suite.assets, Some("Comparing"), console, |(asset, theme)| suite.check(asset, theme))
    {
        match result {
            Ok(checked) => rows.extend(checked),
            Err(problem) => console.report(problem),
        }
    }
    rows.extend(suite.orphans()?);
    Ok(rows)
}

/// Groups the assets by their folder of baselines, leaving out those that `--changed` does not affect.
fn suites<'a>(
    args: &'a Args,
    assets: &'a [Asset],
    changed: Option<&Changed>,
    cache: &'a Cache,
    console: &mut Console,
) -> Result<Vec<Suite<'a>>, Problem> {
    let roots = args.roots.roots();
    let options = Options {
        paths: &args.paths,
        dir: args.dir.as_deref(),
        report: args.report.as_deref(),
        update: args.update,
        force: args.force,
        tolerance: args.tolerance,
        cache,
    };
    let working = console.configs.working().clone();
    let mut suites: Vec<(&Arc<Config>, Suite<'a>)> = Vec::new();
    for (asset, theme) in assets.iter().zip(args.theme.load_for_check(assets, console)?) {
        let has_own_folder = args.dir.is_none() && asset.config.snapshot_dir.is_some();
        let owner = if has_own_folder { &asset.config } else { &working };
        let index = match suites.iter().position(|(other, _)| Arc::ptr_eq(other, owner)) {
            Some(index) => index,
            None => {
                let project = if !Arc::ptr_eq(owner, &working) { owner.folder() } else { None };
                suites.push((owner, Suite::new(options, roots.clone(), owner, project)?));
                suites.len() - 1
            }
        };
        let (_, suite) = &mut suites[index];
        let is_affected = |changed: &Changed| {
            let theme_file = args.theme.chosen(&asset.config);
            changed.affects(asset, &roots)
                || theme_file.is_some_and(|file| changed.reaches(file, FileKind::Theme, &roots))
                || suite.baseline_files(asset).any(|file| changed.has(&file))
        };
        if changed.is_none_or(is_affected) {
            suite.assets.push((asset, theme));
        }
    }
    Ok(suites.into_iter().map(|(_, suite)| suite).collect())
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
