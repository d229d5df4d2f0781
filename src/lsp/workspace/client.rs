//! What the editor has said of itself.

use std::path::PathBuf;

use gen_lsp_types::Uri;
use serde_json::Value;

use super::text::Encoding;
use super::uri;

pub(in crate::lsp) struct Client {
    /// The folder that it has open, as it spells it.
    pub root: Option<PathBuf>,
    pub encoding: Encoding,
    pub expands_snippets: bool,
    /// Whether a completion replaces the part of its range that is after the cursor. Neovim's own menu leaves that.
    pub replaces_past_cursor: bool,
    pub shows_markdown: bool,
    /// An editor that names its Markdown parser draws HTML. The others would print an image's bytes.
    pub shows_images: bool,
    pub nests_symbols: bool,
    pub takes_document_changes: bool,
    pub renames_files: bool,
    pub refreshes_hints: bool,
}

impl Client {
    /// From the parameters of `initialize`. Whatever is missing or malformed counts as unsupported.
    pub fn of(params: &Value) -> Self {
        let capability = |pointer: &str| params["capabilities"].pointer(pointer);
        let has = |pointer| capability(pointer) == Some(&Value::Bool(true));
        let lists = |pointer, word: &str| {
            capability(pointer).and_then(Value::as_array).is_some_and(|words| words.contains(&word.into()))
        };
        let root = params["workspaceFolders"][0]["uri"].as_str().or(params["rootUri"].as_str());
        let counts_bytes = lists("/general/positionEncodings", "utf-8");
        Self {
            root: root.and_then(|root| uri::to_path(&Uri::from(root))),
            encoding: if counts_bytes { Encoding::Utf8 } else { Encoding::Utf16 },
            expands_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            replaces_past_cursor: params["clientInfo"]["name"] != "Neovim",
            shows_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            shows_images: capability("/general/markdown/parser").is_some(),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_document_changes: has("/workspace/workspaceEdit/documentChanges"),
            renames_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
        }
    }
}
