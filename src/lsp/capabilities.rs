//! What the editor can take, and what the server offers it.

use lsp_types::notification::{DidChangeWatchedFiles, Notification};
use lsp_types::*;
use serde_json::{Value, json};

#[derive(Default)]
pub(super) struct Client {
    pub takes_snippets: bool,
    /// Whether the user chooses if a completion replaces the rest of its word.
    pub takes_two_ranges: bool,
    pub takes_markdown: bool,
    pub takes_label_offsets: bool,
    pub takes_symbol_trees: bool,
    pub prepares_renames: bool,
    pub watches_files: bool,
    pub refreshes_lenses: bool,
    pub refreshes_tokens: bool,
}

impl Client {
    pub(super) fn new(capabilities: &Value) -> Client {
        let has = |pointer: &str| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let formats = capabilities.pointer("/textDocument/hover/contentFormat").and_then(Value::as_array);
        Client {
            takes_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            takes_two_ranges: has("/textDocument/completion/completionItem/insertReplaceSupport"),
            takes_markdown: formats.is_some_and(|formats| formats.contains(&json!("markdown"))),
            takes_label_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            takes_symbol_trees: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
        }
    }
}

pub(super) fn offer(client: &Client) -> InitializeResult {
    let marks = |marks: &str| Some(marks.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        // With whole texts, a message that is lost leaves the server wrong only until the next.
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: super::structure::legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    let capabilities = ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters: marks(".$#@|{"), ..Default::default() }),
        hover_provider: Some(true.into()),
        signature_help_provider: Some(SignatureHelpOptions { trigger_characters: marks("(,"), ..Default::default() }),
        code_action_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(if client.prepares_renames { OneOf::Right(rename) } else { OneOf::Left(true) }),
        document_symbol_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        folding_range_provider: Some(true.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..Default::default()
    };
    let server_info = Some(ServerInfo { name: "moirai".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
    InitializeResult { capabilities, server_info }
}

/// Asks to hear of stories and data files that change outside the editor.
pub(super) fn watch_stories() -> RegistrationParams {
    // Of a folder that is moved or removed, an editor may tell only the folder.
    let folders = json!({ "globPattern": "**/*", "kind": lsp_types::WatchKind::Create | lsp_types::WatchKind::Delete });
    let register_options =
        Some(json!({ "watchers": [{ "globPattern": "**/*.{moi,sg,csv,tsv,txt,geojson}" }, folders] }));
    let (id, method) = ("stories".into(), DidChangeWatchedFiles::METHOD.into());
    RegistrationParams { registrations: vec![Registration { id, method, register_options }] }
}
