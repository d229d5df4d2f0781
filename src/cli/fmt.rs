//! `stickstage fmt`.

use std::path::PathBuf;

use serde::Serialize;

use super::apply::ApplyArgs;
use super::args::Format;
use super::rewriting::{self, Mode};
use super::{Console, Problem, batch, patch};
use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::{counted, grouped};
use crate::json::{Document, Patch};
use crate::project::Asset;
use crate::project::problem::Status;

/// Give files one layout, changing only their white space
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage fmt\n  stickstage fmt props --check")]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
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

fn plan(asset: &Asset, document: &Document, args: &Args) -> Result<(Patch, Row), Problem> {
    let (patch, _) = document.formatting().usable(&asset.path)?;
    let diff = args.apply.diff.then(|| patch::unified(&asset.path, document, &patch));
    let row = Row { changed: !patch.is_empty(), diff, ..Row::default() };
    Ok((patch, row))
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let kinds =
        [FileKind::Prop, FileKind::Scene, FileKind::Figure, FileKind::Clip, FileKind::Theme, FileKind::Edits];
    let assets = batch::find_distinct(&args.paths, &kinds, args.force_ignore, console)?;
    let mode = Mode::dry_run_if(args.is_dry_run());
    let results =
        rewriting::each(assets, &args.paths, mode, console, |asset, document| plan(asset, document, &args));
    let verb = if args.is_dry_run() { "Would format" } else { "Formatted" };
    let mut rows = Vec::new();
    for (asset, result) in results {
        let row = result.unwrap_or_else(|problem| {
            console.report(problem.clone());
            Row { error: Some(problem.message), ..Row::default() }
        });
        match &row.diff {
            _ if args.apply.format == Format::Json || !row.changed => {}
            Some(diff) => patch::print(diff, console),
            None => console.line(format!("{verb} {}", shown(&asset.path))),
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
