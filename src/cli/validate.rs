//! `stickstage validate`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::args::RootArgs;
use super::baseline::{self, Baseline};
use super::changed::ChangedArg;
use super::console::{BOLD, DIM, GREEN, Ink, Status};
use super::look::ThemeArg;
use super::report::junit::Case;
use super::report::{self, Checked, Format, JsonDiagnostic};
use super::{Console, Problem, batch, watch};
use crate::document::escape::{printable, shown};
use crate::document::words::{counted, grouped};
use crate::document::{Diagnostic, Document, Error, Rule, Severity};
use crate::library;
use crate::library::{Kind, Roots};
use crate::lint;
use crate::lint::known::{Entry, Fingerprint};
use crate::project::index::used_by_file;
use crate::project::output::OutputKind;
use crate::project::{Asset, Level};
use crate::theme::{Bundled, Theme};

/// Check assets, and say where each defect is and how to mend it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage validate props\n  stickstage validate --strict --format github\n  stickstage validate --allow missing-field --deny anchor-off-art --watch\n  stickstage validate --baseline known.json --changed origin/main"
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
    #[command(flatten)]
    changed: ChangedArg,
    /// Hide the findings that this file knows
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Make the present findings the known ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "watch"])]
    write_baseline: Option<PathBuf>,
    /// Replace a file of another kind with the baseline
    #[arg(long, requires = "write_baseline")]
    force: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// How to print findings
    #[arg(long, value_enum, default_value = "full", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    theme: ThemeArg,
}

#[derive(Serialize)]
struct Json<'a> {
    files: usize,
    errors: usize,
    warnings: usize,
    diagnostics: Vec<JsonDiagnostic<'a>>,
    /// How many findings the baseline hides.
    baselined: usize,
    /// The baseline's entries that no longer occur.
    stale: &'a [Entry],
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    if let Some(rule) = args.allow.iter().find(|rule| args.deny.contains(rule)) {
        return Err(Problem::failure(format!("{} is given to both --allow and --deny", rule.name)));
    }
    watch::repeat(args.watch, &args.paths, console, |console, used| validate(&args, console, used))
}

fn validate(args: &Args, console: &mut Console, used: &mut Vec<PathBuf>) -> Result<(), Problem> {
    let mut baseline = args.baseline.as_deref().map(Baseline::open).transpose()?;
    if let Some(path) = &args.write_baseline {
        OutputKind::KnownFindings.check(path, args.force)?;
        console.make_way_for(path);
    }
    // What is known of files that this run leaves out stays known.
    let earlier = |path: &Path| if path.is_file() { Baseline::open(path).ok() } else { None };
    let mut accepted =
        args.write_baseline.as_deref().map(|path| earlier(path).unwrap_or_else(|| Baseline::empty(path)));
    let (changed, roots) = (args.changed.since(&args.paths)?, args.roots.roots());
    let mut assets = batch::find_distinct(&args.paths, Kind::ASSETS, args.force_ignore, console)?;
    used.extend(assets.iter().map(|asset| asset.path.clone()).chain(args.baseline.clone()));
    assets.retain(|asset| changed.as_ref().is_none_or(|changed| changed.affects(asset, &roots)));
    let allowed = args.allow.iter().map(|rule| (*rule, Level::Allow));
    let levels = allowed.chain(args.deny.iter().map(|rule| (*rule, Level::Deny))).collect();
    let checker = Checker { args, levels, roots, ink: console.ink, themes: Mutex::default() };
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for result in batch::map(&assets, None, console, |asset| checker.check(asset)) {
        match result {
            Ok(Inspected { mut checked, text, fingerprints, references }) => {
                if let Some(accepted) = &mut accepted {
                    accepted.accept(checked.path, &fingerprints);
                    accepted.hidden += std::mem::take(&mut checked.diagnostics).len();
                }
                if let Some(baseline) = &mut baseline {
                    baseline.hide(checked.path, &mut checked.diagnostics, &fingerprints);
                }
                console.print(text.unwrap_or_else(|| checker.render(&checked)));
                files.push(checked);
                used.extend(references);
            }
            Err(error) => {
                let problem = Problem::from(error);
                console.report(problem.clone());
                problems.push(problem);
            }
        }
    }
    let baselined = baseline.as_ref().or(accepted.as_ref()).map_or(0, |baseline| baseline.hidden);
    let stale = baseline.as_ref().map(Baseline::stale).unwrap_or_default();
    if let Some(path) = &args.baseline {
        report_stale(path, &stale, console);
    }
    if let Some((accepted, path)) = accepted.zip(args.write_baseline.as_deref()) {
        console.note(format!("{} knows {}", shown(path), counted(accepted.save(path)?, "finding")));
    }

    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    let all = || files.iter().flat_map(|file| file.diagnostics.iter().map(|found| (file.path, found)));
    if all().any(|(_, found)| found.severity >= failing) {
        console.raise(Status::Findings);
    }
    let errors = all().filter(|(_, found)| found.severity == Severity::Error).count();
    let warnings = all().count() - errors;
    let hidden =
        if baselined > 0 { format!(" ({} known)", counted(baselined, "finding")) } else { String::new() };
    let checked = format!("Checked {}{hidden}", counted(files.len(), "file"));
    match args.format {
        Format::Json => {
            let diagnostics = all().map(|(path, found)| JsonDiagnostic::new(path, found)).collect();
            console.json(&Json {
                files: files.len(),
                errors,
                warnings,
                diagnostics,
                baselined,
                stale: &stale,
            });
        }
        Format::Sarif => console.json(&report::sarif::report(&files, &problems)),
        Format::Junit => {
            let cases: Vec<_> = files.iter().map(|file| Case::of_findings(file, failing)).collect();
            console.print(report::junit::report("validate", &cases, &problems));
        }
        _ if errors + warnings == 0 => {
            console.line(format!("{checked}: {}", checker.ink.paint(GREEN, "no findings")))
        }
        format => {
            if format == Format::Github {
                console.print(report::github::summary(errors, warnings));
            }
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

fn report_stale(baseline: &Path, stale: &[Entry], console: &mut Console) {
    for Entry { path, fingerprint: Fingerprint { rule, place, .. }, .. } in stale {
        console.note(printable(&format!("{}: {rule} no longer occurs at {path}{place}", shown(baseline))));
    }
    if !stale.is_empty() {
        console.note("Run --write-baseline to forget what has been mended");
    }
}

struct Checker<'a> {
    args: &'a Args,
    /// Those that the options give.
    levels: Vec<(&'static Rule, Level)>,
    roots: Roots,
    ink: Ink,
    /// Those whose fonts have been needed so far.
    themes: Mutex<BTreeMap<Option<PathBuf>, Arc<Theme>>>,
}

struct Inspected<'a> {
    checked: Checked<'a>,
    /// Its findings as they are printed, unless a baseline has yet to sift them.
    text: Option<String>,
    /// One for each finding, if there is a baseline.
    fingerprints: Vec<Fingerprint>,
    /// The files that it refers to, if they are to be watched.
    references: Vec<PathBuf>,
}

impl Checker<'_> {
    fn check<'a>(&self, asset: &'a Asset) -> Result<Inspected<'a>, Error> {
        let path = &asset.path;
        let (document, mut diagnostics) = match Document::open(path) {
            Ok(document) => {
                let mut report =
                    lint::check(&document, asset.kind, path, &self.roots, &asset.config.requirements(path));
                if matches!(asset.kind, Kind::Scene | Kind::Edits) && lint::may_lack_glyphs(&document) {
                    report.extend(lint::missing_glyphs(&document, &self.theme_of(asset)));
                    report.sort_by_key(|found| found.span.start);
                }
                (Some(document), report)
            }
            Err(Error::Invalid { diagnostic, .. }) => (None, vec![*diagnostic]),
            Err(error) => return Err(error),
        };
        let references =
            if self.args.watch { used_by_file(path, asset.kind, &self.roots) } else { Vec::new() };
        asset.config.apply_levels(path, &self.levels, &mut diagnostics);
        let mut checked =
            Checked { path, document: document.filter(|_| !diagnostics.is_empty()), diagnostics };
        if self.args.baseline.is_some() || self.args.write_baseline.is_some() {
            let fingerprints = baseline::fingerprints(checked.document.as_ref(), &checked.diagnostics);
            return Ok(Inspected { checked, text: None, fingerprints, references });
        }
        let text = Some(self.render(&checked));
        // Only SARIF needs the text again, and a library's worth of it would fill the memory.
        checked.document = checked.document.filter(|_| self.args.format == Format::Sarif);
        Ok(Inspected { checked, text, fingerprints: Vec::new(), references })
    }

    /// A theme that can't be used has findings of its own, and the default one stands in.
    fn theme_of(&self, asset: &Asset) -> Arc<Theme> {
        let chosen = self.args.theme.chosen(&asset.config);
        let load = || {
            Arc::new(
                chosen
                    .and_then(|path| library::load_theme(path).ok())
                    .map_or_else(|| Bundled::Dark.theme(), |(theme, _)| theme),
            )
        };
        let mut themes = self.themes.lock().unwrap_or_else(PoisonError::into_inner);
        themes.entry(chosen.map(PathBuf::from)).or_insert_with(load).clone()
    }

    fn render(&self, file: &Checked<'_>) -> String {
        let source = file.document.as_ref().map(Document::text);
        file.diagnostics
            .iter()
            .map(|found| report::render(self.args.format, file.path, source, found, self.ink))
            .collect()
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
