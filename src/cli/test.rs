//! `stickstage test`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;

use super::args::{RootArgs, time};
use super::changed::ChangedArg;
use super::console::{GREEN, RED, YELLOW};
use super::report::github::{self, Annotation};
use super::report::{from_repository, junit};
use super::{Console, Problem, batch};
use crate::base::escape::{portable, printable, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::check::Checker;
use crate::check::verdict::{self, Failure, Trial, Verdict};
use crate::json::{Diagnostic, Document, Error, Severity};
use crate::project::Asset;
use crate::project::problem::Status;

/// Play scenes, and check their "expect" lists
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage test scenes\n  stickstage test scenes/bonk.scene --jitter 20"
)]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Play each scene N more times, with its props and figures nudged sideways by up to a pixel
    #[arg(long, value_name = "N", default_value = "0", value_parser = clap::value_parser!(u16).range(..=1000))]
    jitter: u16,
    /// Stop a scene that is still moving at this time
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "60")]
    limit: u32,
    #[command(flatten)]
    changed: ChangedArg,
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

#[derive(Serialize)]
struct Tested<'a> {
    #[serde(serialize_with = "as_portable")]
    path: &'a Path,
    passed: bool,
    expectations: usize,
    failures: Vec<Failure>,
    #[serde(skip)]
    warnings: Vec<Diagnostic>,
}

fn as_portable<S: serde::Serializer>(path: &&Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&portable(path))
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let changed = args.changed.since(&args.paths)?;
    let roots = args.roots.roots();
    let mut assets = batch::find_distinct(&args.paths, &[FileKind::Scene], false, console)?;
    assets.retain(|asset| changed.as_ref().is_none_or(|changed| changed.affects(asset, &roots)));
    let mut results = Vec::new();
    let mut problems = Vec::new();
    let checker = Checker::new(roots);
    let trial = Trial { jitter: args.jitter, limit: args.limit };
    for result in batch::map(&assets, Some("Playing"), console, |asset| test(asset, &checker, trial)) {
        match result {
            Ok(tested) => {
                console.warn_about(tested.path, &tested.warnings);
                results.push(tested);
            }
            Err(error) => {
                let problem = Problem::from(error);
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
    Ok(())
}

fn test<'a>(asset: &'a Asset, checker: &Checker, trial: Trial) -> Result<Tested<'a>, Error> {
    let Verdict { expectations, failures, warnings } = match Document::open(&asset.path) {
        Ok(document) => verdict::test(checker, asset.request(&document), &asset.settings(), trial),
        Err(Error::Invalid { diagnostic, .. }) => Verdict::unusable(&diagnostic),
        Err(error) => return Err(error),
    };
    Ok(Tested { path: &asset.path, passed: failures.is_empty(), expectations, failures, warnings })
}

fn junit_case(tested: &Tested<'_>) -> junit::Case {
    let file = from_repository(tested.path);
    let lines = tested
        .failures
        .iter()
        .map(|failure| format!("{file}:{}: {}", failure.line, failure.message))
        .collect();
    junit::Case { failure: tested.failures.first().map(|failure| failure.message.clone()), lines, file }
}

fn print(results: &[Tested<'_>], format: Format, console: &mut Console) {
    for tested in results {
        let path = tested.path;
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
            console.print(match format {
                Format::Github => {
                    Annotation { severity: Severity::Error, path, line, column, title: "expect", message }
                        .command()
                }
                _ => format!("      {}:{line}: {}\n", shown(path), printable(message)),
            });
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
