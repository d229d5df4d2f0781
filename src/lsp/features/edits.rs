//! Changes to files, in the form that the editor takes.

use std::collections::HashMap;

use gen_lsp_types::{
    DocumentChange, Edit, OptionalVersionedTextDocumentIdentifier, RenameFile, TextDocumentEdit,
    TextDocumentIdentifier, TextEdit, Uri, WorkspaceEdit,
};

use crate::base::kind::FileKind;
use crate::json::Patch;
use crate::lsp::workspace::{Client, File};
use crate::skit;

pub(super) struct FileEdits {
    pub uri: Uri,
    /// `None` unless the file is open.
    pub version: Option<i32>,
    pub edits: Vec<TextEdit>,
}

impl FileEdits {
    pub fn of(file: &File, patch: &Patch) -> Self {
        Self { uri: file.uri.clone(), version: file.version, edits: file.text.edits(patch) }
    }
}

/// Files are changed under their old names, and then moved.
pub(super) fn workspace_edit(
    client: &Client,
    files: Vec<FileEdits>,
    moves: Vec<RenameFile>,
) -> WorkspaceEdit {
    if !client.takes_document_changes && moves.is_empty() {
        let changes: HashMap<_, _> = files.into_iter().map(|file| (file.uri, file.edits)).collect();
        return WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() };
    }
    let change = |FileEdits { uri, version, edits }| {
        let text_document_identifier = TextDocumentIdentifier { uri };
        DocumentChange::TextDocumentEdit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { version, text_document_identifier },
            edits: edits.into_iter().map(Edit::TextEdit).collect(),
        })
    };
    let changes = files.into_iter().map(change).chain(moves.into_iter().map(DocumentChange::RenameFile));
    WorkspaceEdit { document_changes: Some(changes.collect()), ..WorkspaceEdit::default() }
}

/// What `fmt` would do. Like that, it leaves alone a take, and text that is not JSON.
pub(in crate::lsp) fn formatting(file: &File) -> Option<Vec<TextEdit>> {
    let patch = match file.kind {
        FileKind::Take => return None,
        FileKind::Skit => skit::formatting(&file.text.document).ok()?,
        _ => file.text.document.formatting().value?,
    };
    Some(file.text.edits(&patch))
}
