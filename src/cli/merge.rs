//! `stickstage merge`.

use std::path::PathBuf;

use serde::Serialize;

use super::apply::ApplyArgs;
use super::args::{Format, word};
use super::{Console, Problem, patch};
use crate::document::Document;
use crate::document::escape::{portable, shown};
use crate::merge::{Conflict, Merged, Side, Version, Versions, merge};
use crate::project::change;

/// Merge two versions of a prop or a scene by meaning, as a git merge driver
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage merge base.prop ours.prop theirs.prop\n\n\
    For git, put `*.prop merge=stickstage` and `*.scene merge=stickstage` in .gitattributes, and set\n\
    merge.stickstage.driver to:\n  stickstage merge %O %A %B --name %P")]
pub(super) struct Args {
    /// The version that both come from
    base: PathBuf,
    /// Our version, which the result replaces
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// What to call the file in messages
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    name: Option<PathBuf>,
    /// Settle each conflict in favour of one side
    #[arg(long, value_name = "SIDE", value_parser = word::<Side>())]
    prefer: Option<Side>,
    #[command(flatten)]
    apply: ApplyArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    path: String,
    changed: bool,
    conflicts: &'a [Conflict],
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<&'a str>,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let (base, ours, theirs) =
        (Document::open(&args.base)?, Document::open(&args.ours)?, Document::open(&args.theirs)?);
    let label = |path: &PathBuf, role: &str| match &args.name {
        Some(name) => format!("{} ({role})", name.display()).into(),
        None => path.clone(),
    };
    let versions = Versions {
        base: Version { document: &base, path: &label(&args.base, "base") },
        ours: Version { document: &ours, path: &label(&args.ours, "ours") },
        theirs: Version { document: &theirs, path: &label(&args.theirs, "theirs") },
    };
    let Merged { patch, conflicts } = merge(versions, args.prefer)?;
    let name = args.name.as_ref().unwrap_or(&args.ours);
    let diff = args.apply.diff.then(|| patch::unified(name, &ours, &patch));
    if diff.is_none() && !patch.is_empty() {
        change::replace(&args.ours, &ours, &ours.patched(&patch))?;
    }
    match (args.apply.format, diff.as_deref()) {
        (Format::Json, diff) => {
            console.json(&Json {
                path: portable(name),
                changed: !patch.is_empty(),
                conflicts: &conflicts,
                diff,
            });
        }
        (Format::Text, Some(diff)) => patch::print(diff, console),
        (Format::Text, None) if conflicts.is_empty() => console.line(format!("{}: merged", shown(name))),
        (Format::Text, None) => {}
    }
    for Conflict { place, message } in &conflicts {
        console.report(Problem::refused(name, format!("conflict in {place}: {message}")));
    }
    Ok(())
}
