//! Following and renaming the things and the cast.

use gen_lsp_types::{DocumentHighlight, DocumentLink, Location, PrepareRenamePlaceholder, WorkspaceEdit};

use super::view::SkitView;
use crate::json::Span;
use crate::lsp::features::edits::{FileEdits, workspace_edit};
use crate::skit::{self, FileUse};

fn link(view: &SkitView<'_>, file: &FileUse) -> Option<DocumentLink> {
    let locator = view.workspace.locator(view.file);
    let target =
        locator.finds(&file.reference).then(|| view.workspace.uri_of(&locator.locate(&file.reference)))??;
    Some(DocumentLink {
        range: view.file.text.range(file.span.clone()),
        target: Some(target),
        tooltip: None,
        data: None,
    })
}

pub(in crate::lsp) fn links(view: &SkitView<'_>) -> Vec<DocumentLink> {
    view.draft.supplies.files.iter().filter_map(|file| link(view, file)).collect()
}

pub(in crate::lsp) fn definitions(view: &SkitView<'_>, offset: usize) -> Vec<Location> {
    Vec::from_iter(
        view.member_at(offset).map(|(who, _)| view.file.location(view.draft.script[who].span.clone())),
    )
}

fn mentions(view: &SkitView<'_>, offset: usize) -> Vec<Span> {
    view.member_at(offset).map(|(who, _)| view.draft.script.mentions(who).collect()).unwrap_or_default()
}

pub(in crate::lsp) fn references(view: &SkitView<'_>, offset: usize, with_listing: bool) -> Vec<Location> {
    let is_listing = |span: &Span| view.draft.script.members.iter().any(|member| member.span == *span);
    let wanted = mentions(view, offset).into_iter().filter(|span| with_listing || !is_listing(span));
    wanted.map(|span| view.file.location(span)).collect()
}

pub(in crate::lsp) fn highlights(view: &SkitView<'_>, offset: usize) -> Vec<DocumentHighlight> {
    let highlight = |span| DocumentHighlight { range: view.file.text.range(span), kind: None };
    mentions(view, offset).into_iter().map(highlight).collect()
}

const NOT_A_NAME: &str = "only a thing or one of the cast can be renamed";

pub(in crate::lsp) fn prepare_rename(
    view: &SkitView<'_>,
    offset: usize,
) -> Result<PrepareRenamePlaceholder, String> {
    let (who, span) = view.member_at(offset).ok_or(NOT_A_NAME)?;
    Ok(PrepareRenamePlaceholder {
        range: view.file.text.range(span),
        placeholder: view.draft.script[who].name.clone(),
    })
}

pub(in crate::lsp) fn rename(
    view: &SkitView<'_>,
    offset: usize,
    name: &str,
) -> Result<WorkspaceEdit, String> {
    let SkitView { workspace, file, draft } = view;
    let (who, _) = view.member_at(offset).ok_or(NOT_A_NAME)?;
    let patch = skit::renaming(&file.text.document, draft, who, name.trim(), |changed| {
        skit::Draft::read(changed, &file.place, &workspace.roots).ok()
    })?;
    Ok(workspace_edit(&workspace.client, vec![FileEdits::of(file, &patch)], Vec::new()))
}
