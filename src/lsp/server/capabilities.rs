//! The answer to `initialize`.

use gen_lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, DocumentLinkOptions, FileOperationFilter,
    FileOperationOptions, FileOperationPattern, FileOperationRegistrationOptions, InitializeResult,
    PositionEncodingKind, RenameOptions, SemanticTokensOptions, ServerCapabilities, ServerInfo,
    TextDocumentSyncKind, TextDocumentSyncOptions, WorkspaceOptions,
};

use crate::lsp::features::skit::coloring;
use crate::lsp::features::{completion, fixes};
use crate::lsp::workspace::{Client, Encoding};

pub(super) fn of_server(client: &Client) -> InitializeResult {
    let position_encoding = match client.encoding {
        Encoding::Utf8 => PositionEncodingKind::UTF8,
        Encoding::Utf16 => PositionEncodingKind::UTF16,
    };
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = CompletionOptions {
        trigger_characters: Some(completion::TRIGGERS.map(String::from).into()),
        ..Default::default()
    };
    let kinds = vec![CodeActionKind::QuickFix, CodeActionKind::Custom(fixes::FIX_ALL.into())];
    // A folder, a font or a piece of art may be named by an asset too.
    let pattern = FileOperationPattern { glob: "**/*".into(), ..Default::default() };
    let any_file = FileOperationRegistrationOptions {
        filters: vec![FileOperationFilter { scheme: Some("file".into()), pattern }],
    };
    let file_operations = FileOperationOptions { will_rename: Some(any_file), ..Default::default() };
    let capabilities = ServerCapabilities {
        position_encoding: Some(position_encoding),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() }.into(),
        ),
        document_link_provider: Some(DocumentLinkOptions::default()),
        color_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        rename_provider: Some(RenameOptions { prepare_provider: Some(true), ..Default::default() }.into()),
        semantic_tokens_provider: Some(
            SemanticTokensOptions {
                legend: coloring::legend(),
                full: Some(true.into()),
                ..Default::default()
            }
            .into(),
        ),
        inlay_hint_provider: Some(true.into()),
        workspace: Some(WorkspaceOptions { file_operations: Some(file_operations), ..Default::default() }),
        ..Default::default()
    };
    let info =
        ServerInfo { name: env!("CARGO_PKG_NAME").into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities, server_info: Some(info) }
}
