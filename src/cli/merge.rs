//! `stickstage merge`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::apply::ApplyArgs;
use super::args::{Format, word};
use super::{Console, Problem, patch};
use crate::base::escape::{portable, shown};
use crate::fs::read::read_bytes;
use crate::fs::transaction::Replacement;
use crate::json::{Document, Patch};
use crate::review::merge::{Conflict, MARKER_SIZE, Merged, Options, Side, Version, Versions, merge};

/// Merge two versions of a prop or a scene by meaning, as a git merge driver
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage merge base.prop ours.prop theirs.prop\n\n\
    For git, put `*.prop merge=stickstage` and `*.scene merge=stickstage` in .gitattributes, and set\n\
    merge.stickstage.driver to:\n  stickstage merge %O %A %B --marker-size %L --name %P")]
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
    /// The length of conflict markers, which git gives as %L
    #[arg(long, value_name = "N", default_value_t = MARKER_SIZE, value_parser = clap::value_parser!(u16).range(1..=1000))]
    marker_size: u16,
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
    let [base, ours, theirs] = [read_bytes(&args.base)?, read_bytes(&args.ours)?, read_bytes(&args.theirs)?];
    let label = |path: &PathBuf, role: &str| match &args.name {
        Some(name) => format!("{} ({role})", name.display()).into(),
        None => path.clone(),
    };
    let versions = Versions {
        base: Version { bytes: &base, path: &label(&args.base, "base") },
        ours: Version { bytes: &ours, path: &label(&args.ours, "ours") },
        theirs: Version { bytes: &theirs, path: &label(&args.theirs, "theirs") },
    };
    let options = Options { winner: args.prefer, marker_size: args.marker_size };
    let Merged { bytes, conflicts, unreadable } = merge(versions, options);
    if let Some(cause) = unreadable {
        console.warn(format!("{cause}; the versions are merged line by line instead"));
    }
    let name = args.name.as_ref().unwrap_or(&args.ours);
    let is_changed = bytes != ours;
    let diff = args.apply.diff.then(|| unified(name, &ours, &bytes));
    if diff.is_none() && is_changed {
        console.writer.replace_bytes(&Replacement { path: args.ours.clone(), old: ours, new: bytes })?;
    }
    match (args.apply.format, diff.as_deref()) {
        (Format::Json, diff) => {
            console.json(&Json { path: portable(name), changed: is_changed, conflicts: &conflicts, diff });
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

fn unified(name: &Path, old: &[u8], new: &[u8]) -> String {
    let [old, new] = [old, new].map(|bytes| {
        let mark = if bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        format!("{mark}{}", encoding_rs::UTF_8.decode(bytes).0)
    });
    patch::unified(name, &Document::new(old.as_str()), &Patch::between(&old, &new))
}
