//! `stickstage fmt`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::apply::ApplyArgs;
use super::args::Format;
use super::buffer::BufferArg;
use super::rewriting::{self, Mode};
use super::{Console, Problem, batch, patch};
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::{counted, grouped};
use crate::json::{Document, Error, Patch};
use crate::project::problem::Status;
use crate::skit;

const KINDS: &[FileKind] = &[
    FileKind::Prop,
    FileKind::Scene,
    FileKind::Skit,
    FileKind::Figure,
    FileKind::Clip,
    FileKind::Theme,
    FileKind::Edits,
];

/// Give files one layout, changing only their white space
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage fmt\n  stickstage fmt props --check\n  stickstage fmt - < unsaved.txt"
)]
pub(super) struct Args {
    /// Files, or folders to search, or - to format standard input to standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    buffer: BufferArg,
    /// Write nothing, and exit with 1 if a file would change
    #[arg(long)]
    check: bool,
    /// Pass over what stickstage.toml ignores even if it is named, as a commit hook should
    #[arg(long)]
    force_ignore: bool,
    #[command(flatten)]
    apply: ApplyArgs,
}

impl Args {
    fn is_dry_run(&self) -> bool {
        self.check || self.apply.diff
    }
}

#[derive(Default, Serialize)]
struct Row {
    path: String,
    changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

fn plan(path: &Path, document: &Document, args: &Args) -> Result<(Patch, Row), Problem> {
    let patch = match FileKind::of(path) {
        Some(FileKind::Skit) => skit::formatting(document).map_err(|reason| Error::invalid(path, *reason))?,
        _ => document.formatting().usable(path)?.0,
    };
    let diff = args.apply.diff.then(|| patch::unified(path, document, &patch));
    let row = Row { changed: !patch.is_empty(), diff, ..Row::default() };
    Ok((patch, row))
}

/// An editor puts what is printed in place of its buffer, so a failure prints nothing.
fn format_buffer(args: &Args, console: &mut Console) -> Result<(), Problem> {
    let is_json = args.apply.format == Format::Json;
    if is_json && !args.is_dry_run() {
        return Err(Problem::failure(
            "standard output is for the text; --format json needs --check or --diff",
        ));
    }
    let buffer = args.buffer.read(KINDS)?;
    let mut row = Row::default();
    let mut formatted = None;
    if !(args.force_ignore && console.configs.ignores(&buffer.path)) {
        let document = buffer.document()?;
        let patch;
        (patch, row) = plan(&buffer.path, &document, args)?;
        formatted = Some(document.patched(&patch).to_bytes());
    }
    if args.check && row.changed {
        console.raise(Status::Findings);
    }
    if is_json {
        console.json(&[Row { path: portable(&buffer.path), ..row }]);
    } else if !args.is_dry_run() {
        console.bytes(&formatted.unwrap_or(buffer.bytes));
    } else if row.changed {
        print_change(&buffer.path, &row, "Would format", console);
    }
    Ok(())
}

fn print_change(path: &Path, row: &Row, verb: &str, console: &mut Console) {
    match &row.diff {
        Some(diff) => patch::print(diff, console),
        None => console.line(format!("{verb} {}", shown(path))),
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    if args.buffer.is_asked_for(&args.paths)? {
        return format_buffer(&args, console);
    }
    let assets = batch::find_distinct(&args.paths, KINDS, args.force_ignore, console)?;
    let mode = Mode::dry_run_if(args.is_dry_run());
    let results = rewriting::each(assets, &args.paths, mode, console, |asset, document| {
        plan(&asset.path, document, &args)
    });
    let verb = if args.is_dry_run() { "Would format" } else { "Formatted" };
    let mut rows = Vec::new();
    for (asset, result) in results {
        let row = result.unwrap_or_else(|problem| {
            console.report(problem.clone());
            Row { error: Some(problem.message), ..Row::default() }
        });
        if row.changed && args.apply.format == Format::Text {
            print_change(&asset.path, &row, verb, console);
        }
        rows.push(Row { path: portable(&asset.path), ..row });
    }
    let changed = rows.iter().filter(|row| row.changed).count();
    if args.check && changed > 0 {
        console.raise(Status::Findings);
    }
    if args.apply.format == Format::Json {
        console.json(&rows);
    } else if !args.apply.diff {
        console.line(format!("{verb} {} of {}", grouped(changed), counted(rows.len(), "file")));
    }
    Ok(())
}
