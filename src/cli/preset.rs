//! `stickstage preset`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::args::word;
use super::rewriting::{self, Mode};
use super::{Console, Problem, batch, patch, suggest};
use crate::base::escape::shown;
use crate::base::geometry::Transform;
use crate::base::kind::FileKind;
use crate::import::grips::{Layout, Request, Suggestion};
use crate::json::{Document, Patch};
use crate::model::prop::edit;
use crate::model::prop::{Preset, Prop};
use crate::project::Asset;

/// Give props a standard anchor layout, fitted to their art
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage preset auto props --mirror\n  stickstage preset auto saw.prop --pick 2\n  stickstage preset melee axe.prop --fit\n  stickstage preset tool tools --force --diff"
)]
pub(super) struct Args {
    /// The layout: one grip, two grips, a grip and an emitter, a grip and an impact point, or what suits the art and its name
    #[arg(value_parser = word::<Preset>())]
    preset: Preset,
    /// Files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Put the anchors on the handle and the tip that are found
    #[arg(long)]
    fit: bool,
    /// Take the Nth suggestion of `anchor suggest`, in place of the first
    #[arg(long, value_name = "N")]
    pick: Option<NonZeroUsize>,
    /// Also mirror art that faces left, so that it is held the right way round
    #[arg(long)]
    mirror: bool,
    /// Replace the anchors that a prop already has. `auto` replaces only a grip
    #[arg(long)]
    force: bool,
    /// Write nothing, and print the changes as a unified diff
    #[arg(long)]
    diff: bool,
}

enum Applied {
    Unchanged,
    Diff(String),
    Written { anchor_ids: Vec<String>, suggestion: Option<Box<Suggestion>> },
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    if (args.pick.is_some() || args.mirror) && args.preset != Preset::Auto && !args.fit {
        return Err(Problem::failure("--pick and --mirror go by suggestions, so they need `auto` or --fit"));
    }
    let assets = batch::find_distinct(&args.paths, &[FileKind::Prop], false, console)?;
    let results =
        rewriting::each(assets, &args.paths, Mode::dry_run_if(args.diff), console, |asset, document| {
            plan(document, asset, &args)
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
                let remark = suggest::remark(suggestion.as_deref());
                console.line(format!("{}: {}{remark}", shown(&asset.path), anchor_ids.join(", ")));
                suggestions.extend(suggestion.map(|boxed| *boxed));
            }
            Err(problem) => console.report(problem),
        }
    }
    suggest::explain(suggestions.iter(), "--mirror", console);
    Ok(())
}

fn plan(document: &Document, asset: &Asset, args: &Args) -> Result<(Patch, Applied), Problem> {
    let path = &asset.path;
    let refused = |cause: String| Problem::refused(path, cause);
    let pick = args.pick.map_or(0, |number| number.get() - 1);
    let request = Request { preset: args.preset, fit: args.fit, pick };
    let lay_out = |document: &Document| {
        let (prop, _) = Prop::from_document(document, path)?;
        let layout = Layout::of(&prop, &asset.config.things_named(&prop, path), request).map_err(refused)?;
        Ok::<_, Problem>((prop, layout))
    };
    let (prop, mut layout) = lay_out(document)?;
    let mut changed =
        edit::change(document, &prop, &layout.change(args.force)).map_err(|why| refused(why.to_string()))?;
    if args.mirror && layout.suggestion.as_ref().is_some_and(|it| it.faces_left) {
        let mirrored = layout.redrawn(document, path, &Transform::MIRROR).map_err(refused)?;
        let (prop, again) = lay_out(&mirrored)?;
        layout = again;
        changed =
            edit::change(&mirrored, &prop, &layout.change(true)).map_err(|why| refused(why.to_string()))?;
        changed.patch = Patch::between(document.text(), mirrored.patched(&changed.patch).text());
    }
    Ok(if changed.patch.is_empty() {
        (Patch::default(), Applied::Unchanged)
    } else if args.diff {
        (Patch::default(), Applied::Diff(patch::unified(path, document, &changed.patch)))
    } else {
        (
            changed.patch,
            Applied::Written { anchor_ids: changed.ids, suggestion: layout.suggestion.map(Box::new) },
        )
    })
}
