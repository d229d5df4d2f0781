//! The loop, from `initialize` to `exit`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::thread;

use gen_lsp_types::{
    CancelParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Id,
    InlayHintParams, LogMessageNotification, LogMessageParams, LspNotificationMethod, LspRequestMethod,
    MessageType, TextDocumentContentChangeEvent as Change, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde_json::from_value;

use super::checking::Checking;
use super::event::{Answer, Event, Played};
use super::users::Users;
use super::watching::Watching;
use super::{requests, transport};
use crate::lsp::features::playing;
use crate::lsp::workspace::{Text, Workspace};

pub(super) enum Ending {
    /// After `shutdown`.
    Orderly,
    Abrupt,
}

pub(super) struct Session {
    workspace: Workspace,
    checking: Checking,
    users: Users,
    watching: Option<Watching>,
    /// The requests that other threads are working on.
    running: BTreeSet<RequestId>,
    /// The requests for hints that wait for their scenes to be played.
    waiting: BTreeMap<RequestId, InlayHintParams>,
    requests_sent: i32,
    is_shut_down: bool,
    events: Sender<Event>,
}

impl Session {
    pub fn new(workspace: Workspace, events: Sender<Event>) -> Self {
        Self {
            workspace,
            checking: Checking::new(events.clone()),
            users: Users::new(events.clone()),
            watching: Watching::start(events.clone()),
            running: BTreeSet::new(),
            waiting: BTreeMap::new(),
            requests_sent: 0,
            is_shut_down: false,
            events,
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> Ending {
        loop {
            let event = match events.try_recv() {
                Ok(event) => event,
                Err(_) if !self.is_shut_down && self.catch_up() => continue,
                Err(_) => events.recv().unwrap_or(Event::Exit),
            };
            match event {
                Event::Message(Message::Request(request)) => self.request(request),
                Event::Message(Message::Notification(notification)) => self.notification(notification),
                Event::Message(Message::Response(_)) => {}
                Event::Malformed(fault) => transport::refuse_malformed(fault),
                Event::Answered(answer) if self.running.remove(&answer.response.id) => send(answer),
                Event::Answered(_) => {}
                Event::Played(played) => self.played(played),
                Event::UsersChecked(checked) => self.users.finish(checked),
                Event::DiskChanged => self.reload(),
                Event::Exit if self.is_shut_down => return Ending::Orderly,
                Event::Exit => return Ending::Abrupt,
            }
        }
    }

    /// Does one step of what the changes so far have left to do, and says whether there may be more.
    fn catch_up(&mut self) -> bool {
        if self.checking.check_next(&self.workspace) {
            return true;
        }
        self.answer_hints();
        self.users.check_if_stale(&self.workspace);
        if let Some(watching) = &mut self.watching {
            let open = self.workspace.open_files().map(|file| &file.place);
            watching.follow(
                open.chain(self.checking.used()).chain(&self.workspace.options.baseline).cloned().collect(),
            );
        }
        false
    }

    fn reload(&mut self) {
        self.workspace.reload();
        self.checking.outdate_all();
        self.users.outdate_all();
    }

    fn request(&mut self, request: Request) {
        match request.method.as_str().into() {
            _ if self.is_shut_down => {
                transport::refuse(request.id, ErrorCode::InvalidRequest, "the server is shut down")
            }
            LspRequestMethod::Initialize => {
                transport::refuse(request.id, ErrorCode::InvalidRequest, "it is initialized already")
            }
            LspRequestMethod::Shutdown => {
                self.is_shut_down = true;
                for id in Vec::from_iter(self.running.iter().chain(self.waiting.keys()).cloned()) {
                    self.cancel(id);
                }
                transport::answer(request.id, ());
            }
            LspRequestMethod::TextDocumentInlayHint => match from_value(request.params) {
                Ok(params) => _ = self.waiting.insert(request.id, params),
                Err(error) => transport::refuse(request.id, ErrorCode::InvalidParams, error),
            },
            _ if requests::is_slow(&request.method) => {
                self.running.insert(request.id.clone());
                let workspace = self.workspace.clone();
                let events = self.events.clone();
                thread::spawn(move || {
                    _ = events.send(Event::Answered(requests::answer(request, &workspace, None)))
                });
            }
            _ => send(requests::answer(request, &self.workspace, Some(&self.checking))),
        }
    }

    fn cancel(&mut self, id: RequestId) {
        if self.running.remove(&id) || self.waiting.remove(&id).is_some() {
            transport::refuse(id, ErrorCode::RequestCanceled, "it was cancelled");
        }
    }

    fn answer_hints(&mut self) {
        self.waiting.retain(|id, params| {
            let uri = &params.text_document.uri;
            let Some(notes) = self.checking.notes(uri) else { return true };
            let hints = self.workspace.opened(uri).map(|file| playing::hints(&file, notes, params.range));
            transport::answer(id.clone(), hints);
            false
        });
    }

    /// An editor asks for a file's hints when that file changes. It has to be told when another has changed them.
    fn played(&mut self, played: Played) {
        let is_asked_for = self.waiting.values().any(|params| params.text_document.uri == played.uri);
        if self.checking.finish(played) && !is_asked_for && self.workspace.client.refreshes_hints {
            self.requests_sent = self.requests_sent.wrapping_add(1);
            let method = LspRequestMethod::WorkspaceInlayHintRefresh.as_str();
            transport::send(Request::new(self.requests_sent.into(), method.into(), ()));
        }
    }

    fn notification(&mut self, Notification { method, params }: Notification) {
        let handled = match method.as_str().into() {
            LspNotificationMethod::TextDocumentDidOpen => from_value(params).map(|params| self.open(params)),
            LspNotificationMethod::TextDocumentDidChange => {
                from_value(params).map(|params| self.change(params))
            }
            LspNotificationMethod::TextDocumentDidClose => {
                from_value(params).map(|params| self.close(params))
            }
            LspNotificationMethod::CancelRequest => from_value(params).map(|CancelParams { id }| match id {
                Id::Int(id) => self.cancel(id.into()),
                Id::String(id) => self.cancel(id.into()),
            }),
            LspNotificationMethod::TextDocumentDidSave
            | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => return self.reload(),
            _ => return,
        };
        // A notification has no answer to put an error in.
        if let Err(error) = handled {
            let message = format!("{method} is malformed, and was passed over: {error}");
            transport::notify::<LogMessageNotification>(LogMessageParams {
                kind: MessageType::Error,
                message,
            });
        }
    }

    fn open(&mut self, DidOpenTextDocumentParams { text_document: item }: DidOpenTextDocumentParams) {
        if let Some(file) = self.workspace.open(item.uri, item.text, item.version) {
            self.checking.open(&file);
            self.users.open(&file);
        }
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some(file) = self.workspace.opened(&params.text_document.text_document_identifier.uri) else {
            return;
        };
        let mut text = file.text.clone();
        for change in params.content_changes {
            text = Arc::new(match change {
                Change::TextDocumentContentChangePartial(part) => text.replaced(part.range, &part.text),
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    Text::new(whole.text, self.workspace.client.encoding)
                }
            });
        }
        self.workspace.change(&file, text, params.text_document.version);
        self.checking.change(&file);
        self.users.change(&file);
        self.refuse_hints(&file.uri);
    }

    /// Their ranges are of text that is gone.
    fn refuse_hints(&mut self, uri: &Uri) {
        for (id, _) in self.waiting.extract_if(.., |_, params| params.text_document.uri == *uri) {
            transport::refuse(id, ErrorCode::ContentModified, "the file has changed");
        }
    }

    fn close(&mut self, params: DidCloseTextDocumentParams) {
        if let Some(file) = self.workspace.close(&params.text_document.uri) {
            self.checking.close(&file);
            self.users.close(&file);
        }
    }
}

fn send(answer: Answer) {
    transport::send(answer.response);
    if !answer.warnings.is_empty() {
        transport::warn(answer.warnings.join("\n"));
    }
}
