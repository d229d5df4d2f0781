//! Following and renaming the things and the cast.

use gen_lsp_types::{DocumentHighlight, DocumentLink, Location, PrepareRenamePlaceholder, WorkspaceEdit};

use super::page::Page;
use crate::json::Span;
use crate::lsp::features::edits::{FileEdits, workspace_edit};
use crate::skit::{self, FileUse};

fn link(page: &Page<'_>, file: &FileUse) -> Option<DocumentLink> {
    let locator = page.workspace.locator(page.file);
    let target =
        locator.finds(&file.reference).then(|| page.workspace.uri_of(&locator.locate(&file.reference)))??;
    Some(DocumentLink {
        range: page.file.text.range(file.span.clone()),
        target: Some(target),
        tooltip: None,
        data: None,
    })
}

pub(in crate::lsp) fn links(page: &Page<'_>) -> Vec<DocumentLink> {
    page.draft.supplies.files.iter().filter_map(|file| link(page, file)).collect()
}

pub(in crate::lsp) fn definitions(page: &Page<'_>, offset: usize) -> Vec<Location> {
    Vec::from_iter(
        page.member_at(offset).map(|(who, _)| page.file.location(page.draft.script[who].span.clone())),
    )
}

fn mentions(page: &Page<'_>, offset: usize) -> Vec<Span> {
    page.member_at(offset).map(|(who, _)| page.draft.script.mentions(who).collect()).unwrap_or_default()
}

pub(in crate::lsp) fn references(page: &Page<'_>, offset: usize, with_listing: bool) -> Vec<Location> {
    let is_listing = |span: &Span| page.draft.script.members.iter().any(|member| member.span == *span);
    let wanted = mentions(page, offset).into_iter().filter(|span| with_listing || !is_listing(span));
    wanted.map(|span| page.file.location(span)).collect()
}

pub(in crate::lsp) fn highlights(page: &Page<'_>, offset: usize) -> Vec<DocumentHighlight> {
    let highlight = |span| DocumentHighlight { range: page.file.text.range(span), kind: None };
    mentions(page, offset).into_iter().map(highlight).collect()
}

const NOT_A_NAME: &str = "only a thing or one of the cast can be renamed";

pub(in crate::lsp) fn prepare_rename(
    page: &Page<'_>,
    offset: usize,
) -> Result<PrepareRenamePlaceholder, String> {
    let (who, span) = page.member_at(offset).ok_or(NOT_A_NAME)?;
    Ok(PrepareRenamePlaceholder {
        range: page.file.text.range(span),
        placeholder: page.draft.script[who].name.clone(),
    })
}

pub(in crate::lsp) fn rename(page: &Page<'_>, offset: usize, name: &str) -> Result<WorkspaceEdit, String> {
    let Page { workspace, file, draft } = page;
    let (who, _) = page.member_at(offset).ok_or(NOT_A_NAME)?;
    let patch = skit::renaming(&file.text.document, draft, who, name.trim(), |changed| {
        skit::Draft::read(changed, &file.place, &workspace.roots).ok()
    })?;
    Ok(workspace_edit(&workspace.client, vec![FileEdits::of(file, &patch)], Vec::new()))
}
