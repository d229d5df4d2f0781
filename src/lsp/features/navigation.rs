//! Going to what a text names, and finding what else names it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{DocumentHighlight, DocumentHighlightKind, DocumentLink, Location, Range};

use crate::base::kind::{FileKind, edits_of_scene};
use crate::json::Span;
use crate::lsp::reading::names::{self, Name, Occurrence};
use crate::lsp::reading::{View, inside_quotes};
use crate::lsp::workspace::{File, Workspace};
use crate::project::Index;
use crate::project::inventory::Inventory;

fn names_at(view: View<'_>, offset: usize) -> BTreeSet<Name> {
    names::at(view, offset).into_iter().map(|occurrence| occurrence.name).collect()
}

fn unquoted(file: &File, span: Span) -> Span {
    inside_quotes(file.text.as_str(), span)
}

/// The places in a file that have one of some names, and are wanted.
fn locations(
    workspace: &Workspace,
    file: &File,
    names: &BTreeSet<Name>,
    is_wanted: impl Fn(&Occurrence) -> bool,
) -> Vec<Location> {
    let mut found = View::of(workspace, file, |view| names::places_of(view, names));
    found.retain(is_wanted);
    found.into_iter().map(|occurrence| file.location(unquoted(file, occurrence.span))).collect()
}

fn with_edit_list(workspace: &Workspace, scene: &Path) -> Vec<Arc<File>> {
    let files =
        [workspace.file(scene, FileKind::Scene), workspace.file(&edits_of_scene(scene), FileKind::Edits)];
    files.into_iter().flatten().collect()
}

/// The files that could define a name.
fn homes(workspace: &Workspace, name: &Name) -> Vec<Arc<File>> {
    match name {
        Name::Object { scene, .. } | Name::Rule { scene, .. } => with_edit_list(workspace, scene),
        Name::Anchor { prop, .. } => Vec::from_iter(workspace.file(prop, FileKind::Prop)),
        Name::File(_) => Vec::new(),
    }
}

pub(in crate::lsp) fn definitions(view: View<'_>, offset: usize) -> Vec<Location> {
    let workspace = view.workspace;
    let mut found = Vec::new();
    for name in names_at(view, offset) {
        if let Name::File(path) = &name
            && workspace.roots.sources.is_file(path)
        {
            found.extend(workspace.uri_of(path).map(|uri| Location { uri, range: Range::default() }));
        }
        for file in homes(workspace, &name) {
            found.extend(locations(workspace, &file, &[name.clone()].into(), |it| it.is_definition));
        }
    }
    found
}

/// Where the cursor is on no name, these are the references to the file itself.
pub(in crate::lsp) fn references(view: View<'_>, offset: usize, with_definitions: bool) -> Vec<Location> {
    let workspace = view.workspace;
    let mut names = names_at(view, offset);
    if names.is_empty() {
        names.insert(Name::File(view.file.target.clone()));
    }
    let mut files: Vec<_> = names.iter().flat_map(|name| homes(workspace, name)).collect();
    let used = names.iter().filter_map(|name| match name {
        Name::Anchor { prop: path, .. } | Name::File(path) => Some(path.clone()),
        Name::Object { .. } | Name::Rule { .. } => None,
    });
    files.extend(users(view, &Vec::from_iter(used)));
    files.sort_by(|a, b| a.place.cmp(&b.place));
    files.dedup_by(|a, b| a.place == b.place);
    let is_wanted = |occurrence: &Occurrence| with_definitions || !occurrence.is_definition;
    files.iter().flat_map(|file| locations(workspace, file, &names, is_wanted)).collect()
}

/// The files that may use any of some others. The index knows nothing of one that is half typed, or not saved yet.
fn users(view: View<'_>, used: &[PathBuf]) -> Vec<Arc<File>> {
    let workspace = view.workspace;
    if used.is_empty() {
        return Vec::new();
    }
    let inventory = Inventory::around(std::slice::from_ref(&view.file.place), &workspace.roots);
    let index = Index::of(&inventory, &workspace.roots);
    let mut files: Vec<_> = workspace.open_files().cloned().collect();
    for user in used.iter().flat_map(|place| index.users_of(place)) {
        match user.kind {
            FileKind::Scene => files.extend(with_edit_list(workspace, &user.path)),
            kind => files.extend(workspace.file(&user.path, kind)),
        }
    }
    files
}

pub(in crate::lsp) fn highlights(view: View<'_>, offset: usize) -> Vec<DocumentHighlight> {
    let names = names_at(view, offset);
    if names.is_empty() {
        return Vec::new();
    }
    let highlight = |occurrence: Occurrence| DocumentHighlight {
        range: view.file.text.range(unquoted(view.file, occurrence.span)),
        kind: Some(if occurrence.is_definition {
            DocumentHighlightKind::Write
        } else {
            DocumentHighlightKind::Read
        }),
    };
    names::places_of(view, &names).into_iter().map(highlight).collect()
}

/// One on each path that leads to a file.
pub(in crate::lsp) fn links(view: View<'_>) -> Vec<DocumentLink> {
    let View { workspace, file, .. } = view;
    let locator = workspace.locator(file);
    let mut links = Vec::new();
    for node in names::paths(view) {
        let Some(written) = node.as_str().filter(|written| locator.finds(written)) else { continue };
        let range = file.text.range(unquoted(file, node.span()));
        links.push(DocumentLink {
            range,
            target: workspace.uri_of(&locator.locate(written)),
            ..DocumentLink::default()
        });
    }
    links
}
