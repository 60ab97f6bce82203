//! The life of the server, and which message goes to whom.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CancelParams, CodeLensParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, InitializeParams,
    LogMessageParams, MessageType, NumberOrString, TextDocumentContentChangeEvent,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::capabilities::{self, Client};
use super::diagnostics::Published;
use super::files;
use super::lenses::{Finished, Lenses};
use super::positions::Lines;
use super::spellings::Spellings;
use super::transport::Malformed;
use super::workspace::Workspace;

pub(super) enum Event {
    Received(Result<Message, Malformed>),
    Tried(Finished),
    Closed,
}

/// Why a message has no result.
pub(super) struct Refusal(pub ErrorCode, pub String);

impl From<String> for Refusal {
    fn from(why: String) -> Refusal {
        Refusal(ErrorCode::RequestFailed, why)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

pub(super) struct Server {
    stage: Stage,
    pub client: Client,
    pub workspace: Workspace,
    pub published: Published,
    pub lenses: Lenses,
    /// Whether a file has changed since the diagnostics were last sent.
    is_stale: bool,
    spellings: Spellings,
    outbox: Vec<Message>,
    requests_made: i32,
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
}

impl Server {
    pub(super) fn new(events: Sender<Event>) -> Server {
        Server {
            stage: Stage::New,
            client: Client::default(),
            workspace: Workspace::default(),
            published: Published::default(),
            lenses: Lenses::new(events),
            is_stale: false,
            spellings: Spellings::default(),
            outbox: vec![],
            requests_made: 0,
        }
    }

    /// Tells whether the editor asked for a shutdown before it left.
    pub(super) fn run(&mut self, events: &Receiver<Event>) -> io::Result<bool> {
        let mut output = io::BufWriter::new(io::stdout().lock());
        loop {
            // Diagnostics wait for the edits that have already arrived.
            let event = match events.try_recv() {
                Ok(event) => event,
                Err(_) => {
                    self.catch_up();
                    self.flush(&mut output)?;
                    events.recv().unwrap_or(Event::Closed)
                }
            };
            match event {
                Event::Received(Ok(Message::Request(request))) => self.request(request),
                Event::Received(Ok(Message::Notification(it))) if it.method != notice::Exit::METHOD => {
                    self.notification(it);
                }
                Event::Received(Err(malformed)) => malformed.write(&mut output)?,
                Event::Tried(finished) => self.lenses.finish(finished),
                Event::Received(Ok(_)) | Event::Closed => {
                    self.catch_up();
                    return self.flush(&mut output).map(|()| self.stage == Stage::ShutDown);
                }
            }
            self.flush(&mut output)?;
        }
    }

    fn flush(&mut self, output: &mut impl Write) -> io::Result<()> {
        self.outbox.drain(..).try_for_each(|message| message.write(output))
    }

    pub(super) fn notify<N: notice::Notification>(&mut self, params: N::Params) {
        self.outbox.push(Notification::new(N::METHOD.into(), self.spellings.restore(json!(params))).into());
    }

    fn ask<R: request::Request>(&mut self, params: R::Params) {
        self.requests_made = self.requests_made.wrapping_add(1);
        self.outbox.push(Request::new(self.requests_made.into(), R::METHOD.into(), params).into());
    }

    pub(super) fn respond(&mut self, id: RequestId, outcome: Result<Value, Refusal>) {
        self.outbox.push(Message::Response(match outcome {
            Ok(result) => Response::new_ok(id, self.spellings.restore(result)),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        }));
    }

    /// A bug in one answer should not take the editor's server away.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let bug = || Refusal(ErrorCode::InternalError, "a bug in moirai, shown on its standard error".into());
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| Err(bug()))
    }

    /// For work that has no response to fail in.
    fn logged(&mut self, what: &str, work: impl FnOnce(&mut Self) -> Result<(), Refusal>) {
        if let Err(Refusal(_, why)) = self.guarded(work) {
            self.notify::<notice::LogMessage>(LogMessageParams {
                typ: MessageType::ERROR,
                message: format!("{what}: {why}"),
            });
        }
    }

    fn catch_up(&mut self) {
        if self.stage == Stage::Serving && std::mem::take(&mut self.is_stale) {
            self.logged("diagnostics", |this| {
                this.publish_diagnostics();
                Ok(())
            });
            // An editor asks again only about the file that was edited.
            if self.workspace.documents().len() > 1 {
                self.client.refreshes_lenses.then(|| self.ask::<request::CodeLensRefresh>(()));
                self.client.refreshes_tokens.then(|| self.ask::<request::SemanticTokensRefresh>(()));
            }
        }
        self.logged("code lenses", |this| {
            this.serve_lenses();
            Ok(())
        });
    }

    fn request(&mut self, Request { id, method, mut params }: Request) {
        self.spellings.escape(&mut params);
        let refusal = |code, why: &str| Err(Refusal(code, why.into()));
        let outcome = match (self.stage, &*method) {
            (Stage::New, request::Initialize::METHOD) => parse(params).map(|params| self.initialize(params)),
            (Stage::New, _) => refusal(ErrorCode::ServerNotInitialized, "the first request must be `initialize`"),
            (Stage::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, request::Initialize::METHOD) => refusal(ErrorCode::InvalidRequest, "the server is already initialised"),
            (_, request::Shutdown::METHOD) => {
                self.catch_up();
                self.cancel_lenses(|_| true);
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, request::CodeLensRequest::METHOD) => match parse::<CodeLensParams>(params) {
                Ok(params) => return self.lenses.wait(id, params.text_document.uri),
                Err(refusal) => Err(refusal),
            },
            _ => self.guarded(|this| this.answer(&method, params)),
        };
        self.respond(id, outcome);
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        Ok(match method {
            request::Completion::METHOD => json!(self.complete(&parse(params)?)),
            request::HoverRequest::METHOD => json!(self.hover(&parse(params)?)),
            request::SignatureHelpRequest::METHOD => json!(self.signature_help(&parse(params)?)),
            request::CodeActionRequest::METHOD => json!(self.quick_fixes(&parse(params)?)),
            request::GotoDefinition::METHOD => json!(self.definitions(&parse(params)?)),
            request::References::METHOD => json!(self.references(&parse(params)?)),
            request::DocumentHighlightRequest::METHOD => json!(self.occurrences(&parse(params)?)),
            request::PrepareRenameRequest::METHOD => json!(self.prepare_rename(&parse(params)?)?),
            request::Rename::METHOD => json!(self.rename(&parse(params)?)?),
            request::DocumentSymbolRequest::METHOD => json!(self.symbols(&parse(params)?)),
            request::SemanticTokensFullRequest::METHOD => json!(self.semantic_tokens(&parse(params)?)),
            request::FoldingRangeRequest::METHOD => json!(self.folding_ranges(&parse(params)?)),
            request::Formatting::METHOD => json!(self.format(&parse(params)?)),
            _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        })
    }

    fn initialize(&mut self, params: InitializeParams) -> Value {
        #[expect(deprecated, reason = "older editors send nothing else")]
        let folders = match params.workspace_folders {
            Some(folders) => folders.into_iter().map(|folder| folder.uri).collect(),
            None => Vec::from_iter(params.root_uri),
        };
        self.workspace.folders = folders.iter().filter_map(files::path).collect();
        (self.stage, self.client) = (Stage::Serving, Client::new(&json!(params.capabilities)));
        json!(capabilities::offer(&self.client))
    }

    fn notification(&mut self, Notification { method, mut params }: Notification) {
        self.spellings.escape(&mut params);
        if self.stage == Stage::Serving {
            self.logged(&method, |this| this.take_notice(&method, params));
        }
    }

    fn take_notice(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            notice::DidOpenTextDocument::METHOD => {
                let document = parse::<DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.open(document.uri, document.version, document.text);
            }
            notice::DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document: document, content_changes: changes } = parse(params)?;
                let edit = |text: &mut String| changes.into_iter().for_each(|change| apply(change, text));
                self.workspace.edit(&document.uri, document.version, edit);
            }
            notice::DidCloseTextDocument::METHOD => {
                self.workspace.close(&parse::<DidCloseTextDocumentParams>(params)?.text_document.uri);
            }
            notice::DidSaveTextDocument::METHOD => self.workspace.refresh(),
            notice::DidChangeWatchedFiles::METHOD => {
                let changes = parse::<DidChangeWatchedFilesParams>(params)?.changes;
                let mut paths = changes.iter().filter_map(|change| files::path(&change.uri));
                if !changes.is_empty() && !paths.any(|path| self.workspace.may_depend_on(&path)) {
                    return Ok(());
                }
                self.workspace.refresh();
            }
            notice::DidChangeWorkspaceFolders::METHOD => {
                let event = parse::<DidChangeWorkspaceFoldersParams>(params)?.event;
                let removed: Vec<_> = event.removed.iter().filter_map(|folder| files::path(&folder.uri)).collect();
                self.workspace.folders.retain(|folder| !removed.contains(folder));
                self.workspace.folders.extend(event.added.iter().filter_map(|folder| files::path(&folder.uri)));
                self.workspace.refresh();
            }
            other => return self.take_other_notice(other, params),
        }
        self.is_stale = true;
        self.lenses.interrupt();
        Ok(())
    }

    /// For those that change no file.
    fn take_other_notice(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            notice::Initialized::METHOD if self.client.watches_files => {
                self.ask::<request::RegisterCapability>(capabilities::watch_stories());
            }
            notice::Cancel::METHOD => {
                let cancelled: RequestId = match parse::<CancelParams>(params)?.id {
                    NumberOrString::Number(id) => id.into(),
                    NumberOrString::String(id) => id.into(),
                };
                self.cancel_lenses(|id| *id == cancelled);
            }
            _ => {}
        }
        Ok(())
    }
}

fn apply(change: TextDocumentContentChangeEvent, text: &mut String) {
    match change.range.map(|range| Lines::new(text, 0).span(range)) {
        Some(span) => text.replace_range(span.start as usize..span.end as usize, &change.text),
        None => *text = change.text,
    }
}
