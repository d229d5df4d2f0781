//! Which feature answers each request.

use gen_lsp_types::{
    CodeActionRequest, CodeActionResponse, ColorPresentationRequest, CompletionRequest, CompletionResponse,
    Definition, DefinitionRequest, DefinitionResponse, DocumentColorRequest, DocumentFormattingRequest,
    DocumentHighlightRequest, DocumentLinkRequest, DocumentSymbolRequest, FileRename, HoverRequest,
    LspRequestMethod as Method, PrepareRenameRequest, PrepareRenameResult, ReferencesRequest, RenameRequest,
    Request, SemanticTokensRequest, TextDocumentIdentifier, TextDocumentPositionParams, Uri,
    WillRenameFilesRequest, WorkspaceEdit,
};
use lsp_server::{ErrorCode, Response};
use serde_json::Value;

use super::checking::Checking;
use super::event::Answer;
use super::worker::surviving;
use crate::base::kind::FileKind;
use crate::fs::transaction::Move;
use crate::json::limits;
use crate::lsp::features::rename::Renaming;
use crate::lsp::features::skit::{self, SkitView};
use crate::lsp::features::{colors, completion, edits, fixes, hover, navigation, outline, rename};
use crate::lsp::reading::View;
use crate::lsp::workspace::{Workspace, uri};

struct Refusal {
    code: ErrorCode,
    reason: String,
}

impl Refusal {
    fn unknown(method: &str) -> Self {
        Self { code: ErrorCode::MethodNotFound, reason: format!("{method} is not supported") }
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self { code: ErrorCode::RequestFailed, reason }
    }
}

/// Whether a request may read the whole project, and so is answered on a thread of its own.
pub(super) fn is_slow(method: &str) -> bool {
    matches!(
        method.into(),
        Method::TextDocumentReferences | Method::TextDocumentRename | Method::WorkspaceWillRenameFiles
    )
}

/// A slow request needs no `checking`.
pub(super) fn answer(
    request: lsp_server::Request,
    workspace: &Workspace,
    checking: Option<&Checking>,
) -> Answer {
    let lsp_server::Request { id, method, params } = request;
    let mut handler = Handler { workspace, checking, warnings: Vec::new() };
    let failure =
        || Refusal { code: ErrorCode::InternalError, reason: "stickstage has a bug; see its log".into() };
    let response = match surviving(|| handler.route(&method, params)).unwrap_or_else(|| Err(failure())) {
        Ok(result) => Response { id, response_result: Ok(result) },
        Err(Refusal { code, reason }) => Response::new_err(id, code as i32, reason),
    };
    Answer { response, warnings: handler.warnings }
}

/// Gives a handler its parameters in their type, and takes its result in its own.
fn typed<R: Request>(
    params: Value,
    handle: impl FnOnce(R::Params) -> Result<R::Result, Refusal>,
) -> Result<Value, Refusal> {
    let invalid =
        |error: serde_json::Error| Refusal { code: ErrorCode::InvalidParams, reason: error.to_string() };
    let result = handle(serde_json::from_value(params).map_err(invalid)?)?;
    Ok(serde_json::to_value(result).map_err(|error| error.to_string())?)
}

struct Handler<'a> {
    workspace: &'a Workspace,
    checking: Option<&'a Checking>,
    warnings: Vec<String>,
}

impl Handler<'_> {
    /// `None` for a file that is not open, is no asset, or is too large to read.
    fn view<T>(&self, document: &TextDocumentIdentifier, reader: impl FnOnce(View<'_>) -> T) -> Option<T> {
        let file = self.workspace.opened(&document.uri)?;
        (file.text.as_str().len() as u64 <= limits::FILE_BYTES)
            .then(|| View::of(self.workspace, &file, reader))
    }

    fn at<T>(
        &self,
        place: &TextDocumentPositionParams,
        reader: impl FnOnce(View<'_>, usize) -> T,
    ) -> Option<T> {
        self.view(&place.text_document, |view| reader(view, view.file.text.offset(place.position)))
    }

    fn route(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let uri = params["textDocument"]["uri"].as_str().map(Uri::from);
        if let Some(file) =
            uri.and_then(|uri| self.workspace.opened(&uri)).filter(|file| file.kind == FileKind::Skit)
            && !matches!(
                method.into(),
                Method::TextDocumentFormatting | Method::TextDocumentColorPresentation
            )
        {
            return SkitView::of(self.workspace, &file)
                .map_or(Ok(Value::Null), |view| self.route_in_skit(method, params, &view));
        }
        match method.into() {
            // An editor colours JSON by itself.
            Method::TextDocumentSemanticTokensFull => Ok(Value::Null),
            Method::TextDocumentCompletion => typed::<CompletionRequest>(params, |params| {
                let list = self.at(&params.text_document_position_params, completion::complete);
                Ok(list.map(CompletionResponse::CompletionList))
            }),
            Method::TextDocumentHover => typed::<HoverRequest>(params, |params| {
                let place = &params.text_document_position_params;
                let notes = self.checking.and_then(|checking| checking.notes(&place.text_document.uri));
                Ok(self
                    .at(place, |view, offset| hover::hover(view, offset, notes.unwrap_or_default()))
                    .flatten())
            }),
            Method::TextDocumentCodeAction => typed::<CodeActionRequest>(params, |params| {
                let actions = self.view(&params.text_document, |view| fixes::actions(view, &params));
                Ok(actions.map(|actions| actions.into_iter().map(CodeActionResponse::CodeAction).collect()))
            }),
            Method::TextDocumentDefinition => typed::<DefinitionRequest>(params, |params| {
                let found = self.at(&params.text_document_position_params, navigation::definitions);
                Ok(found.map(|found| DefinitionResponse::Definition(Definition::LocationList(found))))
            }),
            Method::TextDocumentReferences => typed::<ReferencesRequest>(params, |params| {
                Ok(self.at(&params.text_document_position_params, |view, offset| {
                    navigation::references(view, offset, params.context.include_declaration)
                }))
            }),
            Method::TextDocumentDocumentHighlight => typed::<DocumentHighlightRequest>(params, |params| {
                Ok(self.at(&params.text_document_position_params, navigation::highlights))
            }),
            Method::TextDocumentDocumentSymbol => typed::<DocumentSymbolRequest>(params, |params| {
                Ok(self.view(&params.text_document, outline::outline))
            }),
            Method::TextDocumentDocumentLink => typed::<DocumentLinkRequest>(params, |params| {
                Ok(self.view(&params.text_document, navigation::links))
            }),
            Method::TextDocumentDocumentColor => typed::<DocumentColorRequest>(params, |params| {
                Ok(self.view(&params.text_document, colors::swatches).unwrap_or_default())
            }),
            Method::TextDocumentColorPresentation => typed::<ColorPresentationRequest>(params, |params| {
                let file = self.workspace.opened(&params.text_document.uri);
                Ok(Vec::from_iter(file.map(|file| colors::presentation(&file, params.color, params.range))))
            }),
            Method::TextDocumentFormatting => typed::<DocumentFormattingRequest>(params, |params| {
                Ok(self.view(&params.text_document, |view| edits::formatting(view.file)).flatten())
            }),
            Method::TextDocumentPrepareRename => typed::<PrepareRenameRequest>(params, |params| {
                let prepared = self.at(&params.text_document_position_params, rename::prepare).transpose()?;
                Ok(prepared.map(PrepareRenameResult::PrepareRenamePlaceholder))
            }),
            Method::TextDocumentRename => typed::<RenameRequest>(params, |params| {
                let place = &params.text_document_position_params;
                let renaming = self.at(place, |view, offset| rename::rename(view, offset, &params.new_name));
                Ok(renaming.transpose()?.map(|renaming| self.edit_of(renaming)))
            }),
            Method::WorkspaceWillRenameFiles => {
                typed::<WillRenameFilesRequest>(params, |params| Ok(self.before_moves(&params.files)))
            }
            _ => Err(Refusal::unknown(method)),
        }
    }

    fn route_in_skit(&self, method: &str, params: Value, view: &SkitView<'_>) -> Result<Value, Refusal> {
        let at = |place: &TextDocumentPositionParams| view.file.text.offset(place.position);
        match method.into() {
            Method::TextDocumentCompletion => typed::<CompletionRequest>(params, |params| {
                let list = skit::completion::complete(view, at(&params.text_document_position_params));
                Ok(Some(CompletionResponse::CompletionList(list)))
            }),
            Method::TextDocumentHover => typed::<HoverRequest>(params, |params| {
                let notes = self.checking.and_then(|checking| checking.notes(&view.file.uri));
                Ok(skit::times::hover(
                    view.file,
                    at(&params.text_document_position_params),
                    notes.unwrap_or_default(),
                ))
            }),
            Method::TextDocumentSemanticTokensFull => {
                typed::<SemanticTokensRequest>(params, |_| Ok(Some(skit::coloring::tokens(view))))
            }
            Method::TextDocumentDocumentColor => {
                typed::<DocumentColorRequest>(params, |_| Ok(skit::coloring::swatches(view)))
            }
            Method::TextDocumentDocumentLink => {
                typed::<DocumentLinkRequest>(params, |_| Ok(Some(skit::names::links(view))))
            }
            Method::TextDocumentDefinition => typed::<DefinitionRequest>(params, |params| {
                let found = skit::names::definitions(view, at(&params.text_document_position_params));
                Ok(Some(DefinitionResponse::Definition(Definition::LocationList(found))))
            }),
            Method::TextDocumentReferences => typed::<ReferencesRequest>(params, |params| {
                let offset = at(&params.text_document_position_params);
                Ok(Some(skit::names::references(view, offset, params.context.include_declaration)))
            }),
            Method::TextDocumentDocumentHighlight => typed::<DocumentHighlightRequest>(params, |params| {
                Ok(Some(skit::names::highlights(view, at(&params.text_document_position_params))))
            }),
            Method::TextDocumentPrepareRename => typed::<PrepareRenameRequest>(params, |params| {
                let prepared = skit::names::prepare_rename(view, at(&params.text_document_position_params))?;
                Ok(Some(PrepareRenameResult::PrepareRenamePlaceholder(prepared)))
            }),
            Method::TextDocumentRename => typed::<RenameRequest>(params, |params| {
                Ok(Some(skit::names::rename(
                    view,
                    at(&params.text_document_position_params),
                    &params.new_name,
                )?))
            }),
            Method::TextDocumentCodeAction | Method::TextDocumentDocumentSymbol => {
                Ok(Value::Array(Vec::new()))
            }
            _ => Err(Refusal::unknown(method)),
        }
    }

    fn edit_of(&mut self, renaming: Renaming) -> WorkspaceEdit {
        self.warnings = renaming.warnings;
        renaming.edit
    }

    /// The editor makes its moves whatever the answer, and shows no error.
    fn before_moves(&mut self, files: &[FileRename]) -> Option<WorkspaceEdit> {
        let step = |file: &FileRename| {
            Some(Move { from: uri::to_path(&file.old_uri)?, to: uri::to_path(&file.new_uri)? })
        };
        match rename::follow(self.workspace, &Vec::from_iter(files.iter().filter_map(step))) {
            Ok(renaming) => Some(self.edit_of(renaming)),
            Err(reason) => {
                self.warnings.push(format!("No reference was mended: {reason}"));
                None
            }
        }
    }
}
