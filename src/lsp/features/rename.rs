//! Renaming objects, anchors and files, by the plans that `anchor rename` and `mv` carry out.

use std::path::{Path, PathBuf};

use gen_lsp_types::{PrepareRenamePlaceholder, RenameFile, WorkspaceEdit};

use super::edits::{FileEdits, workspace_edit};
use crate::base::escape::{excerpt, shown};
use crate::base::words::counted;
use crate::fs::paths::{from_here, place_of};
use crate::fs::transaction::Move;
use crate::lsp::reading::names::{self, Name};
use crate::lsp::reading::{View, inside_quotes};
use crate::lsp::workspace::{Text, Workspace};
use crate::model::prop::ORIGIN;
use crate::model::prop::edit::Change;
use crate::project::plan::{Plan, Rewrite};
use crate::refactor::{anchors, moving, objects};

/// Why nothing is renamed.
type Refusal = String;

pub(in crate::lsp) struct Renaming {
    pub edit: WorkspaceEdit,
    /// What the user must see to.
    pub warnings: Vec<String>,
}

/// The text that a new name takes the place of.
pub(in crate::lsp) fn prepare(view: View<'_>, offset: usize) -> Result<PrepareRenamePlaceholder, Refusal> {
    let occurrence = names::at(view, offset).into_iter().next();
    let text = &view.file.text;
    let (span, placeholder) = match occurrence.map(|it| (it.name, it.span)) {
        Some((Name::Anchor { id, .. }, _)) if id == ORIGIN => {
            return Err("the origin can't be renamed".into());
        }
        Some((Name::Object { id, .. } | Name::Anchor { id, .. }, span)) => (span, id),
        Some((Name::File(_), span)) => {
            (span, view.spot(offset).value.node.as_str().unwrap_or_default().into())
        }
        Some((Name::Rule { .. }, _)) | None => {
            return Err("only an object, an anchor or a path can be renamed".into());
        }
    };
    Ok(PrepareRenamePlaceholder { range: text.range(inside_quotes(text.as_str(), span)), placeholder })
}

pub(in crate::lsp) fn rename(view: View<'_>, offset: usize, new_name: &str) -> Result<Renaming, Refusal> {
    let workspace = view.workspace;
    let old_name = prepare(view, offset)?.placeholder;
    let new_name = new_name.trim();
    let names: Vec<_> = names::at(view, offset).into_iter().map(|occurrence| occurrence.name).collect();
    let plan = match &names[0] {
        _ if new_name == old_name => Plan::default(),
        _ if new_name.is_empty() => return Err("type a name".into()),
        Name::Object { scene, id } => objects::plan(&from_here(scene), id, new_name, &workspace.roots)
            .map_err(|obstacle| obstacle.to_string())?,
        Name::File(_) if !workspace.client.renames_files => {
            return Err("this editor can't move files; use `stickstage mv`".into());
        }
        Name::File(_) => {
            let locator = workspace.locator(view.file);
            let [from, to] = [&old_name, new_name].map(|path| from_here(&place_of(&locator.locate(path))));
            plan_move(workspace, &[from], &to)?
        }
        Name::Anchor { .. } | Name::Rule { .. } => plan_anchor(view, &names, &old_name, new_name)?,
    };
    renaming(workspace, plan, &[])
}

/// On every prop that the place could be about.
fn plan_anchor(view: View<'_>, names: &[Name], id: &str, to: &str) -> Result<Plan, Refusal> {
    let props = names.iter().filter_map(|name| match name {
        Name::Anchor { prop, .. } if view.workspace.roots.sources.is_file(prop) => Some(from_here(prop)),
        _ => None,
    });
    let mut props: Vec<_> = props.collect();
    props.sort();
    props.dedup();
    let plan = anchors::plan(&anchors::Request {
        named: &[&props[..], &[from_here(&view.file.place)]].concat(),
        props: &props,
        is_batch: props.len() > 1,
        change: &Change::Rename { id, to },
        roots: &view.workspace.roots,
        force: false,
    });
    if plan.rewrites.is_empty() && plan.obstacles.is_empty() {
        return Err(format!("no prop here has an anchor \"{}\"", excerpt(id)));
    }
    Ok(plan)
}

fn plan_move(workspace: &Workspace, sources: &[PathBuf], destination: &Path) -> Result<Plan, Refusal> {
    let settings = workspace.settings.clone().map_err(|problem| problem.message)?;
    Ok(moving::plan(&moving::Request {
        sources,
        destination,
        roots: &workspace.roots,
        configs: &settings.configs,
        baselines: None,
        force: false,
    }))
}

/// What must change before the editor itself makes some moves.
pub(in crate::lsp) fn follow(workspace: &Workspace, moves: &[Move]) -> Result<Renaming, Refusal> {
    let moves: Vec<_> = moves
        .iter()
        .map(|step| Move { from: from_here(&place_of(&step.from)), to: from_here(&place_of(&step.to)) })
        .collect();
    let folder =
        moves.first().map(|step| Path::new(".").join(step.to.with_file_name(""))).unwrap_or_default();
    let goes_there =
        |step: &Move| Path::new(".").join(&step.to) == folder.join(step.from.file_name().unwrap_or_default());
    let plan = match &moves[..] {
        [] => Plan::default(),
        [step] => plan_move(workspace, std::slice::from_ref(&step.from), &step.to)?,
        _ if moves.iter().all(goes_there) => {
            plan_move(workspace, &Vec::from_iter(moves.iter().map(|step| step.from.clone())), &folder)?
        }
        _ => return Err("files that go to different folders are mended only one at a time".into()),
    };
    renaming(workspace, plan, &moves)
}

/// `made` are the moves that the editor makes without being told.
fn renaming(workspace: &Workspace, plan: Plan, made: &[Move]) -> Result<Renaming, Refusal> {
    if !plan.obstacles.is_empty() {
        return Err(Vec::from_iter(plan.obstacles.iter().map(ToString::to_string)).join("\n"));
    }
    let mut warnings = plan.warnings;
    // A baseline has its name stamped in its bytes, and an editor only changes text.
    if !plan.reissues.is_empty() {
        let count = counted(plan.reissues.len(), "snapshot baseline");
        warnings.push(format!("{count} kept the old name; run `stickstage snapshot --update`"));
    }
    let mut moves = Vec::new();
    for step in plan.moves.iter().filter(|step| made.iter().all(|own| own.from != step.from)) {
        match (workspace.uri_of(&step.from), workspace.uri_of(&step.to)) {
            (Some(old_uri), Some(new_uri)) if workspace.client.renames_files => {
                moves.push(RenameFile { old_uri, new_uri, options: None, annotation_id: None });
            }
            _ => warnings.push(format!("move this too: {step}")),
        }
    }
    let rewrites = plan.rewrites.iter().filter(|rewrite| !rewrite.patch.is_empty());
    let files = rewrites.map(|rewrite| file_edits(workspace, rewrite)).collect::<Result<_, _>>()?;
    Ok(Renaming { edit: workspace_edit(&workspace.client, files, moves), warnings })
}

fn file_edits(workspace: &Workspace, rewrite: &Rewrite) -> Result<FileEdits, Refusal> {
    let Rewrite { path, old, patch, .. } = rewrite;
    match workspace.opened_at(path) {
        Some(file) if file.text.as_str() == old.text() => Ok(FileEdits::of(&file, patch)),
        Some(_) => Err(format!("{}: save it first", shown(path))),
        None => Ok(FileEdits {
            uri: workspace.uri_of(path).ok_or_else(|| format!("{}: it has no URI", shown(path)))?,
            version: None,
            edits: Text::new(old.text().into(), workspace.client.encoding).edits(patch),
        }),
    }
}
