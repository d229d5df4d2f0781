//! `stickstage preset`.

use std::path::{Path, PathBuf};

use super::args::word;
use super::rewriting::{self, Mode};
use super::{Console, Problem, batch, patch, suggest};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::import::grips::{self, NO_ART, Suggestion};
use crate::json::{Document, Patch};
use crate::model::prop::edit::{self, Change};
use crate::model::prop::{Preset, Prop};

/// Give props a standard anchor layout, fitted to their art
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage preset auto props\n  stickstage preset melee axe.prop --fit\n  stickstage preset tool tools --force --diff"
)]
pub(super) struct Args {
    /// The layout: one grip, two grips, a grip and an emitter, a grip and an impact point, or a grip on the handle that is found
    #[arg(value_parser = word::<Preset>())]
    preset: Preset,
    /// Files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Put the anchors on the handle and the tip that are found
    #[arg(long)]
    fit: bool,
    /// Replace the anchors that a prop already has
    #[arg(long)]
    force: bool,
    /// Write nothing, and print the changes as a unified diff
    #[arg(long)]
    diff: bool,
}

enum Applied {
    Unchanged,
    Diff(String),
    Written { anchor_ids: Vec<String>, suggestion: Option<Suggestion> },
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = batch::find_distinct(&args.paths, &[FileKind::Prop], false, console)?;
    let results =
        rewriting::each(assets, &args.paths, Mode::dry_run_if(args.diff), console, |asset, document| {
            plan(document, &asset.path, &args)
        });
    let mut suggestions = Vec::new();
    for (asset, result) in results {
        match result {
            Ok(Applied::Unchanged) if args.diff => {}
            Ok(Applied::Unchanged) => {
                console.line(format!("{}: already {}", shown(&asset.path), args.preset))
            }
            Ok(Applied::Diff(text)) => patch::print(&text, console),
            Ok(Applied::Written { anchor_ids, suggestion }) => {
                let remark = suggest::remark(suggestion.as_ref());
                console.line(format!("{}: {}{remark}", shown(&asset.path), anchor_ids.join(", ")));
                suggestions.extend(suggestion);
            }
            Err(problem) => console.report(problem),
        }
    }
    suggest::explain(suggestions.iter(), "`stickstage transform --mirror x`", console);
    Ok(())
}

fn plan(document: &Document, path: &Path, args: &Args) -> Result<(Patch, Applied), Problem> {
    let (prop, _) = Prop::from_document(document, path)?;
    let (anchors, suggestion) =
        grips::layout(&prop, args.preset, args.fit).ok_or_else(|| Problem::refused(path, NO_ART))?;
    let change = Change::Preset { preset: args.preset, anchors: &anchors, force: args.force };
    let changed =
        edit::change(document, &prop, &change).map_err(|refusal| Problem::refused(path, refusal))?;
    Ok(if changed.patch.is_empty() {
        (Patch::default(), Applied::Unchanged)
    } else if args.diff {
        (Patch::default(), Applied::Diff(patch::unified(path, document, &changed.patch)))
    } else {
        (changed.patch, Applied::Written { anchor_ids: changed.ids, suggestion })
    })
}
