//! `stickstage validate`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::args::RootArgs;
use super::console::{BOLD, DIM, GREEN, Status};
use super::report::{self, Format, JsonDiagnostic};
use super::{Console, Problem, batch};
use crate::document::words::{Keyword, counted, grouped};
use crate::document::{Diagnostic, Document, Error, Severity};
use crate::library::{Asset, Kind};
use crate::lint;

/// Check assets, and say where each defect is and how to mend it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage validate props\n  stickstage validate --strict --format github"
)]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// How to print findings
    #[arg(long, value_enum, default_value = "full", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    roots: RootArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    files: usize,
    errors: usize,
    warnings: usize,
    diagnostics: Vec<JsonDiagnostic<'a>>,
}

/// The findings of one file, and their text. The text is made while the source is still at hand.
struct Checked<'a> {
    asset: &'a Asset,
    diagnostics: Vec<Diagnostic>,
    text: String,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = batch::find_distinct(&args.paths, Kind::ALL, console)?;
    let (ink, roots) = (console.ink, args.roots.roots());
    let results = batch::map(&assets.iter().collect::<Vec<_>>(), None, console, |&asset| {
        let (document, diagnostics) = match Document::open(&asset.path) {
            Ok(document) => {
                let diagnostics = lint::check(&document, asset.kind, &asset.path, &roots);
                (Some(document), diagnostics)
            }
            Err(Error::Invalid { diagnostic, .. }) => (None, vec![*diagnostic]),
            Err(error) => return Err(error),
        };
        let source = document.as_ref().map(Document::text);
        let text = diagnostics
            .iter()
            .map(|found| report::render(args.format, &asset.path, source, found, ink))
            .collect();
        Ok(Checked { asset, diagnostics, text })
    });

    let mut files = Vec::new();
    for result in results {
        match result {
            Ok(file) => {
                console.print(&file.text);
                files.push(file);
            }
            Err(error) => console.report(error),
        }
    }
    let all = || files.iter().flat_map(|file| &file.diagnostics);
    let errors = all().filter(|found| found.severity == Severity::Error).count();
    let warnings = all().count() - errors;
    if errors > 0 || (args.strict && warnings > 0) {
        console.raise(Status::Findings);
    }

    if args.format == Format::Json {
        let diagnostics = files.iter().flat_map(|file| {
            file.diagnostics.iter().map(|found| JsonDiagnostic::new(&file.asset.path, found))
        });
        console.json(&Json { files: files.len(), errors, warnings, diagnostics: diagnostics.collect() });
    } else if errors + warnings == 0 {
        console.line(format!(
            "Checked {}: {}",
            counted(files.len(), "file"),
            ink.paint(GREEN, "no findings")
        ));
    } else {
        if args.format != Format::Full {
            console.line("");
        }
        count_by_rule(all(), console);
        let tally = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
        console.line(format!("Checked {}: {}", counted(files.len(), "file"), ink.paint(BOLD, tally)));
        let fixable = all().filter(|found| found.repair.is_some()).count();
        if fixable > 0 {
            console.line(format!("`stickstage normalize` can repair {}", counted(fixable, "finding")));
        }
    }
    Ok(())
}

/// Prints how often each rule fired, the most frequent first.
fn count_by_rule<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>, console: &mut Console) {
    let mut counts = BTreeMap::new();
    for found in diagnostics {
        *counts.entry((found.rule(), found.severity)).or_insert(0) += 1;
    }
    let mut rows: Vec<_> = counts.into_iter().collect();
    rows.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let name_width = rows.iter().map(|((name, _), _)| name.len()).max().unwrap_or(0);
    let count_width = rows.first().map_or(0, |(_, count)| grouped(*count).len());
    for ((name, severity), count) in rows {
        let severity = console.ink.paint(DIM, severity);
        console.line(format!("  {:>count_width$}  {name:name_width$}  {severity}", grouped(count)));
    }
}
