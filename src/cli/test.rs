//! `stickstage test`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;

use super::args::{RootArgs, time};
use super::changed::ChangedArg;
use super::console::{GREEN, RED, Status, YELLOW};
use super::report::github::{self, Annotation};
use super::report::{from_repository, junit};
use super::{Console, Problem, batch};
use crate::document::escape::{portable, printable, shown};
use crate::document::words::counted;
use crate::document::{Diagnostic, Error, Severity};
use crate::library::Kind;
use crate::project::Asset;
use crate::scene::Scene;
use crate::sim::expect::{self, Unmet};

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

#[derive(Serialize)]
struct Failure {
    /// The expectation's place in its list. `None` for a fault elsewhere in the scene.
    index: Option<usize>,
    line: usize,
    column: usize,
    message: String,
}

impl Failure {
    fn of(index: Option<usize>, found: &Diagnostic) -> Self {
        Self { index, line: found.line, column: found.column, message: found.message() }
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let (changed, roots) = (args.changed.since(&args.paths)?, args.roots.roots());
    let mut assets = batch::find_distinct(&args.paths, &[Kind::Scene], false, console)?;
    assets.retain(|asset| changed.as_ref().is_none_or(|changed| changed.affects(asset, &roots)));
    let (mut results, mut problems) = (Vec::new(), Vec::new());
    for result in batch::map(&assets, Some("Playing"), console, |asset| test(asset, &args)) {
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

fn test<'a>(asset: &'a Asset, args: &Args) -> Result<Tested<'a>, Error> {
    let mut tested = Tested {
        path: &asset.path,
        passed: false,
        expectations: 0,
        failures: Vec::new(),
        warnings: Vec::new(),
    };
    let (scene, diagnostics) = match Scene::load_from(&asset.path, &args.roots.roots()) {
        Err(Error::Invalid { diagnostic, .. }) => {
            return Ok(Tested { failures: vec![Failure::of(None, &diagnostic)], ..tested });
        }
        loaded => loaded?,
    };
    let expectations = &scene.contents().expectations;
    let places =
        scene.contents().document.places(expectations.iter().map(|expectation| expectation.span.start));
    let failure = |index: usize, message: String| {
        let (line, column) = places[&expectations[index].span.start];
        Failure { index: Some(index), line, column, message }
    };

    // A fault in an expectation always fails the scene, whatever the settings allow. A finding elsewhere fails
    // it only if it is an error and the scene has expectations.
    let owner = |found: &Diagnostic| expectations.iter().position(|it| it.span.contains(&found.span.start));
    let (faults, mut others): (Vec<_>, Vec<_>) =
        diagnostics.into_iter().partition(|found| found.pointer.starts_with("/expect"));
    tested.failures.extend(faults.iter().map(|found| Failure::of(owner(found), found)));
    asset.config.apply_levels(&asset.path, &[], &mut others);
    for found in others {
        if found.severity == Severity::Error && !expectations.is_empty() {
            tested.failures.push(Failure::of(None, &found));
        } else {
            tested.warnings.push(found);
        }
    }
    for (index, expectation) in expectations.iter().enumerate() {
        if expectation.check.is_none() && tested.failures.iter().all(|failure| failure.index != Some(index)) {
            tested.failures.push(failure(index, "this names an object that is skipped".into()));
        }
    }
    if !expectations.is_empty() {
        for (index, message) in unmet(&scene, args) {
            tested.failures.push(failure(index, message));
        }
    }
    tested.failures.sort_by_key(|failure| (failure.line, failure.column));
    Ok(Tested { passed: tested.failures.is_empty(), expectations: expectations.len(), ..tested })
}

/// A message for each expectation that is not met, by its index.
fn unmet(scene: &Scene, args: &Args) -> BTreeMap<usize, String> {
    let mut with_jitter = BTreeMap::<_, Vec<_>>::new();
    for seed in 1..=args.jitter {
        for Unmet { index, message } in expect::unmet(&scene.nudged(seed.into()), args.limit) {
            with_jitter.entry(index).or_default().push(message);
        }
    }
    let mut unmet = BTreeMap::new();
    for (index, messages) in with_jitter {
        let share = format!("{} of {}", messages.len(), counted(args.jitter.into(), "run"));
        unmet.insert(index, format!("with jitter this fails in {share}: {}", messages[0]));
    }
    // A failure of the scene as it is written replaces one that jitter found.
    for Unmet { index, message } in expect::unmet(scene, args.limit) {
        unmet.insert(index, message);
    }
    unmet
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
        let (path, ink) = (tested.path, console.ink);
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
