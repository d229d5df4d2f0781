//! `stickstage test`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;

use super::args::{RootArgs, time};
use super::changed::ChangedArg;
use super::console::{GREEN, RED, YELLOW};
use super::report::github::{self, Annotation};
use super::report::{from_repository, junit};
use super::{Console, Problem, batch, watch};
use crate::base::escape::{portable, printable, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::check::Checker;
use crate::check::verdict::{self, Failure, MAX_JITTER, Trial, Verdict};
use crate::fs::paths::resolved;
use crate::json::{Diagnostic, Document, Error, Severity};
use crate::project::Asset;
use crate::project::index::paths_used_by;
use crate::project::problem::Status;
use crate::project::watch::{Changes, Reach};

/// Play scenes and skits, and check what they expect
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage test scenes\n  stickstage test scenes/bonk.scene --jitter 20\n  stickstage test --watch"
)]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Play each scene N more times, with its props and figures nudged sideways by up to a pixel
    #[arg(long, value_name = "N", default_value = "0", value_parser = clap::value_parser!(u16).range(..=i64::from(MAX_JITTER)))]
    jitter: u16,
    /// Stop a scene that is still moving at this time [default: 60, or as long as its queues and times take]
    #[arg(long, value_name = "TIME", value_parser = time)]
    limit: Option<u32>,
    #[command(flatten)]
    changed: ChangedArg,
    /// Play again the scenes that a change affects, whenever a file changes
    #[arg(long)]
    watch: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    roots: RootArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// JUnit XML, with a test case for each scene
    Junit,
}

#[derive(Clone, Serialize)]
struct Tested {
    #[serde(serialize_with = "as_portable")]
    path: PathBuf,
    passed: bool,
    expectations: usize,
    failures: Vec<Failure>,
    #[serde(skip)]
    warnings: Vec<Diagnostic>,
}

fn as_portable<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&portable(path))
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    if args.watch {
        let mut remembered = HashMap::new();
        return watch::on_each_change(&args.paths, console, |console, changes, used| {
            test_again(&args, &mut remembered, changes, console, used)
        });
    }
    let assets = find(&args, console, &mut Vec::new())?;
    let results = test_all(&args, &Vec::from_iter(&assets), console);
    report(&args, results, console);
    Ok(())
}

/// `used` gains every scene that was found, even one that `--changed` leaves out, and with `--watch` their assets.
fn find(args: &Args, console: &mut Console, used: &mut Vec<PathBuf>) -> Result<Vec<Asset>, Problem> {
    let changed = args.changed.since(&args.paths)?;
    let roots = args.roots.roots();
    let mut assets = batch::find_distinct(&args.paths, &[FileKind::Scene, FileKind::Skit], false, console)?;
    used.extend(assets.iter().map(|asset| asset.path.clone()));
    if let Some(changed) = changed {
        if args.watch {
            used.extend(assets.iter().flat_map(|asset| assets_of(args, asset)));
        }
        assets.retain(|asset| changed.affects(asset, &roots));
    }
    Ok(assets)
}

fn assets_of(args: &Args, scene: &Asset) -> Vec<PathBuf> {
    paths_used_by(&scene.path, scene.kind, &args.roots.roots()).iter().map(|path| resolved(path)).collect()
}

fn test_all(args: &Args, assets: &[&Asset], console: &Console) -> Vec<Result<Tested, Problem>> {
    let checker = Checker::new(args.roots.roots());
    let trial = Trial { jitter: args.jitter, limit: args.limit };
    batch::map(assets, Some("Playing"), console, |asset| Ok(test(asset, &checker, trial)?))
}

/// A result, which holds until one of its files changes.
struct Remembered {
    result: Result<Tested, Problem>,
    files: Vec<PathBuf>,
}

fn test_again(
    args: &Args,
    remembered: &mut HashMap<PathBuf, Remembered>,
    changes: &Changes,
    console: &mut Console,
    used: &mut Vec<PathBuf>,
) -> Result<(), Problem> {
    remembered.retain(|_, known| {
        changes.reach == Reach::Contents && !known.files.iter().any(|file| changes.files.contains(file))
    });
    let assets = find(args, console, used)?;
    let unknown: Vec<_> = assets.iter().filter(|asset| !remembered.contains_key(&asset.path)).collect();
    for (asset, result) in unknown.iter().zip(test_all(args, &unknown, console)) {
        let mut files = assets_of(args, asset);
        files.push(asset.path.clone());
        files.extend(asset.settings().theme);
        used.extend(files.iter().cloned());
        remembered.insert(asset.path.clone(), Remembered { result, files });
    }
    report(args, assets.iter().map(|asset| remembered[&asset.path].result.clone()).collect(), console);
    Ok(())
}

fn report(args: &Args, outcomes: Vec<Result<Tested, Problem>>, console: &mut Console) {
    let mut results = Vec::new();
    let mut problems = Vec::new();
    for outcome in outcomes {
        match outcome {
            Ok(tested) => {
                console.warn_about(&tested.path, &tested.warnings);
                results.push(tested);
            }
            Err(problem) => {
                console.report(problem.clone());
                problems.push(problem);
            }
        }
    }
    if results.iter().any(|tested| !tested.passed) {
        console.raise(Status::Findings);
    }
    match args.format {
        Format::Json => console.json(&results),
        Format::Junit => {
            let cases: Vec<_> = results.iter().map(junit_case).collect();
            console.print(junit::report("test", &cases, &problems));
        }
        Format::Text | Format::Github => print(&results, args.format, console),
    }
}

fn test(asset: &Asset, checker: &Checker, trial: Trial) -> Result<Tested, Error> {
    let Verdict { expectations, failures, warnings } = match Document::open(&asset.path) {
        Ok(document) => verdict::test(checker, asset.request(&document), &asset.settings(), trial),
        Err(Error::Invalid { diagnostic, .. }) => Verdict::unusable(&diagnostic),
        Err(error) => return Err(error),
    };
    Ok(Tested { path: asset.path.clone(), passed: failures.is_empty(), expectations, failures, warnings })
}

fn junit_case(tested: &Tested) -> junit::Case {
    let file = from_repository(&tested.path);
    let lines = tested
        .failures
        .iter()
        .map(|failure| format!("{file}:{}: {}", failure.line, failure.message))
        .collect();
    junit::Case { failure: tested.failures.first().map(|failure| failure.message.clone()), lines, file }
}

fn print(results: &[Tested], format: Format, console: &mut Console) {
    for tested in results {
        let path = &tested.path;
        let ink = console.ink;
        console.line(match tested {
            Tested { passed: false, .. } => format!("{}  {}", ink.paint(RED, "FAIL"), shown(path)),
            Tested { expectations: 0, .. } => {
                format!("{}  {}: no expectations", ink.paint(YELLOW, "none"), shown(path))
            }
            _ => format!(
                "{}    {}: {}",
                ink.paint(GREEN, "ok"),
                shown(path),
                counted(tested.expectations, "expectation")
            ),
        });
        for &Failure { line, column, ref message, .. } in &tested.failures {
            // One line of a skit may have several beats.
            let is_skit = FileKind::of(path) == Some(FileKind::Skit);
            let place = if is_skit { format!("{line}:{column}") } else { line.to_string() };
            console.print(match format {
                Format::Github => {
                    Annotation { severity: Severity::Error, path, line, column, title: "expect", message }
                        .command()
                }
                _ => format!("      {}:{place}: {}\n", shown(path), printable(message)),
            });
        }
        if let Some(run) = tested.failures.iter().filter_map(|failure| failure.jitter_runs.first()).min() {
            console.line(format!("      To see it: stickstage simulate {} --jitter-run {run}", shown(path)));
        }
    }
    if format == Format::Github {
        console.print(github::summary(results.iter().map(|tested| tested.failures.len()).sum(), 0));
    }
    let failed = results.iter().filter(|tested| !tested.passed).count();
    console.line(format!(
        "{}: {} passed, {failed} failed",
        counted(results.len(), "scene"),
        results.len() - failed
    ));
}
