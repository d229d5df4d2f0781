//! Printing the findings of a batch, less those that a baseline knows, and their totals.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::args::Args;
use super::check::{self, Inspected};
use crate::base::escape::{printable, shown};
use crate::base::words::{counted, grouped};
use crate::check::known::{Fingerprint, KnownFinding};
use crate::cli::console::{BOLD, DIM, GREEN};
use crate::cli::report::junit::Case;
use crate::cli::report::{self, CheckedFile, Format, JsonDiagnostic};
use crate::cli::{Console, Problem};
use crate::json::{Diagnostic, Severity};
use crate::project::Asset;
use crate::project::known::KnownFindingsFile;
use crate::project::problem::Status;

#[derive(Serialize)]
struct Json<'a> {
    files: usize,
    errors: usize,
    warnings: usize,
    diagnostics: Vec<JsonDiagnostic<'a>>,
    /// How many findings the baseline hides.
    baselined: usize,
    /// The baseline's entries that no longer occur.
    stale: &'a [KnownFinding],
}

/// The baseline to read, or the one to write.
pub(super) fn open_baseline(args: &Args) -> Result<Option<KnownFindingsFile>, Problem> {
    let Some(path) = &args.write_baseline else {
        return args.baseline.as_deref().map(KnownFindingsFile::open).transpose();
    };
    // What is known of files that this run leaves out stays known.
    let earlier = if path.is_file() { KnownFindingsFile::open(path).ok() } else { None };
    Ok(Some(earlier.unwrap_or_else(|| KnownFindingsFile::empty(path))))
}

pub(super) fn print<'a>(
    args: &Args,
    mut baseline: Option<KnownFindingsFile>,
    results: impl Iterator<Item = (&'a Asset, Result<Inspected, Problem>)>,
    console: &mut Console,
) -> Result<(), Problem> {
    let mut summary = Summary::default();
    for (asset, result) in results {
        let mut file = match result {
            Ok(file) => file,
            Err(problem) => {
                console.report(problem.clone());
                summary.problems.push(problem);
                continue;
            }
        };
        if let Some(baseline) = &mut baseline {
            if args.write_baseline.is_some() {
                baseline.accept(&asset.place, &file.fingerprints);
                baseline.hidden += file.diagnostics.len();
                file.diagnostics.clear();
            } else {
                baseline.hide(&asset.place, &mut file.diagnostics, &file.fingerprints);
            }
        }
        match &file.text {
            Some(text) => console.print(text),
            None => console.print(check::render(args.format, &asset.path, &file, console.ink)),
        }
        summary.files.push(CheckedFile {
            path: &asset.path,
            document: file.document,
            diagnostics: file.diagnostics,
        });
    }
    if let Some(baseline) = baseline {
        summary.baselined = baseline.hidden;
        if let Some(path) = &args.baseline {
            summary.stale = baseline.stale();
            report_stale(path, &summary.stale, console);
        } else if let Some(path) = &args.write_baseline {
            console.note(format!("{} knows {}", shown(path), counted(baseline.save(path)?, "finding")));
        }
    }
    summary.print(args, console);
    Ok(())
}

fn report_stale(baseline: &Path, stale: &[KnownFinding], console: &mut Console) {
    for KnownFinding { path, fingerprint: Fingerprint { rule, place, .. }, .. } in stale {
        console.note(printable(&format!("{}: {rule} no longer occurs at {path}{place}", shown(baseline))));
    }
    if !stale.is_empty() {
        console.note("Run --write-baseline to forget what has been mended");
    }
}

#[derive(Default)]
struct Summary<'a> {
    files: Vec<CheckedFile<'a>>,
    /// Files that couldn't be read.
    problems: Vec<Problem>,
    baselined: usize,
    stale: Vec<KnownFinding>,
}

impl Summary<'_> {
    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.files.iter().flat_map(|file| &file.diagnostics)
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics().filter(|found| found.severity == severity).count()
    }

    fn print(&self, args: &Args, console: &mut Console) {
        let failing = if args.strict { Severity::Warning } else { Severity::Error };
        if self.diagnostics().any(|found| found.severity >= failing) {
            console.raise(Status::Findings);
        }
        match args.format {
            Format::Json => console.json(&self.json()),
            Format::Sarif => console.json(&report::sarif::report(&self.files, &self.problems)),
            Format::Junit => {
                let cases: Vec<_> = self.files.iter().map(|file| Case::of_findings(file, failing)).collect();
                console.print(report::junit::report("validate", &cases, &self.problems));
            }
            Format::Full | Format::Short | Format::Github => self.print_totals(args.format, console),
        }
    }

    fn json(&self) -> Json<'_> {
        let mut diagnostics = Vec::new();
        for file in &self.files {
            diagnostics.extend(file.diagnostics.iter().map(|found| JsonDiagnostic::new(file.path, found)));
        }
        Json {
            files: self.files.len(),
            errors: self.count(Severity::Error),
            warnings: self.count(Severity::Warning),
            diagnostics,
            baselined: self.baselined,
            stale: &self.stale,
        }
    }

    fn print_totals(&self, format: Format, console: &mut Console) {
        let mut checked = format!("Checked {}", counted(self.files.len(), "file"));
        if self.baselined > 0 {
            checked += &format!(" ({} known)", counted(self.baselined, "finding"));
        }
        let errors = self.count(Severity::Error);
        let warnings = self.count(Severity::Warning);
        if errors + warnings == 0 {
            return console.line(format!("{checked}: {}", console.ink.paint(GREEN, "no findings")));
        }
        if format == Format::Github {
            console.print(report::github::summary(errors, warnings));
        }
        if format != Format::Full {
            console.line("");
        }
        count_by_rule(self.diagnostics(), console);
        let tally = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
        console.line(format!("{checked}: {}", console.ink.paint(BOLD, tally)));
        let fixable = self.diagnostics().filter(|found| found.repair.is_some() && !found.is_lossy()).count();
        if fixable > 0 {
            console.line(format!("`stickstage normalize` can repair {}", counted(fixable, "finding")));
        }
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
