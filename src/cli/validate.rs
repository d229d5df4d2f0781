//! `stickstage validate`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::args::RootArgs;
use super::console::{BOLD, DIM, GREEN, Ink, Status};
use super::report::{self, Checked, Format, JsonDiagnostic};
use super::{Console, Problem, batch, watch};
use crate::document::words::{counted, grouped};
use crate::document::{Diagnostic, Document, Error, Rule, Severity};
use crate::library::{Kind, Roots};
use crate::lint;
use crate::project::{Asset, Level};

/// Check assets, and say where each defect is and how to mend it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage validate props\n  stickstage validate --strict --format github\n  stickstage validate --allow missing-field --deny anchor-off-art --watch"
)]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Turn rules off, whatever stickstage.toml says
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = lint::find_rule)]
    allow: Vec<&'static Rule>,
    /// Make rules errors, whatever stickstage.toml says
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = lint::find_rule)]
    deny: Vec<&'static Rule>,
    /// Pass over what stickstage.toml ignores even if it is named, as a commit hook should
    #[arg(long)]
    force_ignore: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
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

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    if let Some(rule) = args.allow.iter().find(|rule| args.deny.contains(rule)) {
        return Err(Problem::failure(format!("{} is given to both --allow and --deny", rule.name)));
    }
    watch::repeat(args.watch, &args.paths, console, |console, used| validate(&args, console, used))
}

fn validate(args: &Args, console: &mut Console, used: &mut Vec<PathBuf>) -> Result<(), Problem> {
    let assets = batch::find_distinct(&args.paths, Kind::ASSETS, args.force_ignore, console)?;
    used.extend(assets.iter().map(|asset| asset.path.clone()));
    let allowed = args.allow.iter().map(|rule| (*rule, Level::Allow));
    let levels = allowed.chain(args.deny.iter().map(|rule| (*rule, Level::Deny))).collect();
    let checker = Checker { format: args.format, levels, roots: args.roots.roots(), ink: console.ink };
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for result in batch::map(&assets, None, console, |asset| checker.check(asset)) {
        match result {
            Ok((file, references)) => {
                console.print(&file.text);
                files.push(file);
                used.extend(references);
            }
            Err(error) => {
                let problem = Problem::from(error);
                console.report(problem.clone());
                problems.push(problem);
            }
        }
    }
    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    let all = || files.iter().flat_map(|file| file.diagnostics.iter().map(|found| (file.path, found)));
    if all().any(|(_, found)| found.severity >= failing) {
        console.raise(Status::Findings);
    }
    let errors = all().filter(|(_, found)| found.severity == Severity::Error).count();
    let warnings = all().count() - errors;
    let checked = format!("Checked {}", counted(files.len(), "file"));
    match args.format {
        Format::Json => {
            let diagnostics = all().map(|(path, found)| JsonDiagnostic::new(path, found)).collect();
            console.json(&Json { files: files.len(), errors, warnings, diagnostics });
        }
        Format::Sarif => console.json(&report::sarif::report(&files, &problems)),
        Format::Junit => console.print(report::junit::report(&files, &problems, failing)),
        _ if errors + warnings == 0 => {
            console.line(format!("{checked}: {}", checker.ink.paint(GREEN, "no findings")))
        }
        format => {
            if format != Format::Full {
                console.line("");
            }
            count_by_rule(all().map(|(_, found)| found), console);
            let tally = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
            console.line(format!("{checked}: {}", checker.ink.paint(BOLD, tally)));
            let fixable = all().filter(|(_, found)| found.repair.is_some()).count();
            if fixable > 0 {
                console.line(format!("`stickstage normalize` can repair {}", counted(fixable, "finding")));
            }
        }
    }
    Ok(())
}

struct Checker {
    format: Format,
    /// Those that the options give.
    levels: Vec<(&'static Rule, Level)>,
    roots: Roots,
    ink: Ink,
}

impl Checker {
    /// The findings about an asset, and the files that it refers to.
    fn check<'a>(&self, asset: &'a Asset) -> Result<(Checked<'a>, Vec<PathBuf>), Error> {
        let path = &asset.path;
        let (document, lint::Report { mut diagnostics, references }) = match Document::open(path) {
            Ok(document) => {
                let report = lint::check(&document, asset.kind, path, &self.roots);
                (Some(document), report)
            }
            Err(Error::Invalid { diagnostic, .. }) => (None, vec![*diagnostic].into()),
            Err(error) => return Err(error),
        };
        asset.config.apply_levels(path, &self.levels, &mut diagnostics);
        let source = document.as_ref().map(Document::text);
        let text = diagnostics
            .iter()
            .map(|found| report::render(self.format, path, source, found, self.ink))
            .collect();
        Ok((Checked { path, diagnostics, text }, references))
    }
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
