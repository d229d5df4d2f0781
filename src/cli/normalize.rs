//! `stickstage normalize`.

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::Format;
use super::buffer::STDIN;
use super::console::{BOLD, DIM, GREEN, Ink, RED, YELLOW};
use super::report::JsonDiagnostic;
use super::rewriting::{self, Mode};
use super::{Console, Problem, batch, patch};
use crate::base::escape::{self, excerpt, portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::{counted, keywords};
use crate::json::{Diagnostic, Document, Patch};
use crate::model::prop::{self, Loss};
use crate::project::Asset;
use crate::project::problem::Status;

/// Repair the anchors of props, changing nothing else
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage normalize props\n  stickstage normalize --check\n  \
                        stickstage normalize - < old.prop > new.prop")]
pub(super) struct Args {
    /// Files, or folders to search; `-` filters standard input to standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing, and fail if a file needs repair
    #[arg(long)]
    check: bool,
    /// Like --check, and print the changes as a unified diff
    #[arg(long)]
    diff: bool,
    /// Also make the repairs that discard a value
    #[arg(long)]
    lossy: bool,
    /// Make only the repairs that discard nothing, and list the others. This is the default
    #[arg(long, conflicts_with = "lossy")]
    lossless: bool,
    /// Pass over what stickstage.toml ignores even if it is named, as a commit hook should
    #[arg(long)]
    force_ignore: bool,
    /// How to print the repairs
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

impl Args {
    fn is_dry_run(&self) -> bool {
        self.check || self.diff
    }
}

keywords! {
    enum Outcome {
        Clean = "clean",
        Repaired = "repaired",
        NeedsRepair = "needs_repair",
        Skipped = "skipped",
        Failed = "failed",
    }
}

struct Normalized {
    outcome: Outcome,
    /// Whether any repair was made or, in a dry run, would be.
    is_changed: bool,
    /// The findings that have a repair.
    repairs: Vec<Diagnostic>,
    diff: Option<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    path: String,
    status: Outcome,
    changed: bool,
    repairs: Vec<JsonDiagnostic<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let reads_stdin = args.paths.iter().any(|path| path == Path::new(STDIN));
    let results = if reads_stdin {
        vec![(PathBuf::from(STDIN), Ok(normalize_stdin(&args, console)?))]
    } else {
        let assets = batch::find_distinct(&args.paths, &[FileKind::Prop], args.force_ignore, console)?;
        let mode = Mode::dry_run_if(args.is_dry_run());
        let plan = |asset: &Asset, document: &Document| normalize(document, &asset.path, &args);
        let results = rewriting::each(assets, &args.paths, mode, console, plan);
        results.into_iter().map(|(asset, result)| (asset.path, result)).collect()
    };

    // If stdout carries a file or a diff, the report goes to stderr.
    let stdout_is_taken = (reads_stdin && !args.is_dry_run()) || (args.diff && args.format == Format::Text);
    let ink = Ink { color: console.ink.color && !stdout_is_taken };
    let say = |console: &mut Console, text: String| {
        if stdout_is_taken { console.note(text) } else { console.line(text) }
    };
    for (path, result) in &results {
        let file = match result {
            Ok(file) => file,
            Err(problem) => {
                console.report(problem.clone());
                continue;
            }
        };
        if matches!(file.outcome, Outcome::NeedsRepair | Outcome::Skipped) {
            console.raise(Status::Findings);
        }
        if args.format == Format::Json || file.outcome == Outcome::Clean {
            continue;
        }
        if let Some(text) = &file.diff {
            patch::print(text, console);
        }
        if file.diff.is_none() || has_repairs_left(&file.repairs, &args) {
            say(console, describe(path, file, &args, ink));
        }
    }
    match args.format {
        Format::Json => say(console, escape::json(&format!("{:#}", json(&results))).into_owned()),
        Format::Text if reads_stdin => {}
        Format::Text => say(console, summary(&results)),
    }
    let mut files = results.iter().filter_map(|(_, result)| result.as_ref().ok());
    if args.format == Format::Text && files.any(|file| has_repairs_left(&file.repairs, &args)) {
        say(console, "A lossy repair would discard a value. Mend it by hand, or make it with --lossy".into());
    }
    Ok(())
}

fn normalize_stdin(args: &Args, console: &mut Console) -> Result<Normalized, Problem> {
    if args.paths.len() > 1 {
        return Err(Problem::failure("`-` can't be given with other paths"));
    }
    let document = Document::from_reader(io::stdin(), 0, Path::new(STDIN))?;
    let (patch, file) = normalize(&document, Path::new(STDIN), args)?;
    if !args.is_dry_run() {
        console.bytes(&document.patched(&patch).to_bytes());
    }
    Ok(file)
}

fn has_repairs_left(repairs: &[Diagnostic], args: &Args) -> bool {
    !args.lossy && repairs.iter().any(Diagnostic::is_lossy)
}

/// The repairs that the options allow, and what to report.
fn normalize(document: &Document, path: &Path, args: &Args) -> Result<(Patch, Normalized), Problem> {
    let (_, mut repairs) = document.read(prop::read).usable(path)?;
    repairs.retain(|found| found.repair.is_some());
    let is_changed = repairs.iter().any(|found| args.lossy || !found.is_lossy());
    let outcome = if repairs.is_empty() {
        Outcome::Clean
    } else if is_changed && args.is_dry_run() {
        Outcome::NeedsRepair
    } else if has_repairs_left(&repairs, args) {
        Outcome::Skipped
    } else {
        Outcome::Repaired
    };
    let loss = if args.lossy { Loss::Allowed } else { Loss::Refused };
    let needs_patch = is_changed && (args.diff || !args.check);
    let patch = if needs_patch { prop::repairs(document, loss) } else { Patch::default() };
    let diff = (args.diff && is_changed).then(|| patch::unified(path, document, &patch));
    Ok((patch, Normalized { outcome, is_changed, repairs, diff }))
}

fn describe(path: &Path, file: &Normalized, args: &Args, ink: Ink) -> String {
    let verdict = match file.outcome {
        Outcome::Skipped if file.is_changed => "repaired, apart from what is lossy",
        Outcome::Skipped => "left alone, because these repairs would discard a value",
        Outcome::NeedsRepair => "needs repair",
        _ => "repaired",
    };
    let mut text = format!("{}: {verdict}", ink.paint(BOLD, shown(path)));
    // A diff has shown the others.
    for found in file.repairs.iter().filter(|found| !args.diff || found.is_lossy()) {
        let Some(repair) = &found.repair else { continue };
        let pointer = excerpt(if found.pointer.is_empty() { "/anchors" } else { &found.pointer });
        let old = ink.paint(RED, repair.old.as_deref().unwrap_or("(missing)"));
        let new = ink.paint(GREEN, repair.new.as_deref().unwrap_or("(removed)"));
        let rule = ink.paint(DIM, format!("[{}]", found.rule()));
        let lossy = if repair.lossy { ink.paint(YELLOW, " lossy") } else { String::new() };
        text += &format!("\n  {}:{} {pointer}: {old} → {new} {rule}{lossy}", found.line, found.column);
    }
    text
}

fn outcome(result: &Result<Normalized, Problem>) -> Outcome {
    result.as_ref().map_or(Outcome::Failed, |file| file.outcome)
}

fn summary(results: &[(PathBuf, Result<Normalized, Problem>)]) -> String {
    if results.is_empty() {
        return "No files to normalize".into();
    }
    let labels = [
        (Outcome::Repaired, "repaired"),
        (Outcome::NeedsRepair, "to repair"),
        (Outcome::Skipped, "with lossy repairs left"),
        (Outcome::Failed, "failed"),
        (Outcome::Clean, "already normal"),
    ];
    let parts = labels.into_iter().filter_map(|(wanted, label)| {
        let count = results.iter().filter(|(_, result)| outcome(result) == wanted).count();
        (count > 0).then(|| format!("{count} {label}"))
    });
    format!("{}: {}", counted(results.len(), "file"), parts.collect::<Vec<_>>().join(", "))
}

fn json(results: &[(PathBuf, Result<Normalized, Problem>)]) -> serde_json::Value {
    let files = results.iter().map(|(path, result)| Json {
        path: portable(path),
        status: outcome(result),
        changed: result.as_ref().is_ok_and(|file| file.is_changed),
        repairs: result
            .iter()
            .flat_map(|file| &file.repairs)
            .map(|found| JsonDiagnostic::new(path, found))
            .collect(),
        diff: result.as_ref().ok().and_then(|file| file.diff.as_deref()),
        error: result.as_ref().err().map(|problem| problem.message.as_str()),
    });
    serde_json::json!(files.collect::<Vec<_>>())
}
