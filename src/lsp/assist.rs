//! Completion, hover and signature help.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, Documentation, Hover, HoverContents, HoverParams,
    InsertReplaceEdit, InsertTextFormat, MarkupContent, MarkupKind, ParameterInformation, ParameterLabel, Range,
    SignatureHelp, SignatureHelpParams, SignatureInformation, TextEdit,
};
use moirai::ide::{Completions, Kind};

use super::markup;
use super::positions::utf16_length;
use super::server::Server;

fn completion_kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Type | Kind::Singleton => CompletionItemKind::CLASS,
        Kind::Enum => CompletionItemKind::ENUM,
        Kind::Value => CompletionItemKind::ENUM_MEMBER,
        Kind::Table => CompletionItemKind::STRUCT,
        Kind::Event | Kind::Trigger | Kind::Fate | Kind::Tale => CompletionItemKind::EVENT,
        Kind::Function | Kind::Modifier => CompletionItemKind::FUNCTION,
        Kind::Method => CompletionItemKind::METHOD,
        Kind::Param => CompletionItemKind::CONSTANT,
        Kind::Property => CompletionItemKind::PROPERTY,
        Kind::Variable | Kind::Binding => CompletionItemKind::VARIABLE,
        Kind::Attribute | Kind::Keyword => CompletionItemKind::KEYWORD,
        Kind::Snippet => CompletionItemKind::SNIPPET,
    }
}

/// Some editors take a bare string for Markdown.
fn plain(value: String) -> Documentation {
    Documentation::MarkupContent(MarkupContent { kind: MarkupKind::PlainText, value })
}

impl Server {
    pub(super) fn complete(&mut self, params: &CompletionParams) -> Option<Vec<CompletionItem>> {
        let (view, offset) = self.workspace.at(&params.text_document_position)?;
        let lines = view.lines();
        let Completions { span, items } = view.analysis().complete(offset);
        // A `{` asks for a list only where it opens a hole, or the next line end would take the first item.
        let by_brace = params.context.as_ref().is_some_and(|it| it.trigger_character.as_deref() == Some("{"));
        if by_brace && !view.analysis().is_in_hole(offset) {
            return None;
        }
        let replace = lines.range(span);
        let insert = Range { end: lines.position(offset), ..replace };
        let items = items.into_iter().enumerate().map(|(rank, item)| {
            let snippet = item.snippet.filter(|_| self.client.takes_snippets);
            let format = snippet.is_some().then_some(InsertTextFormat::SNIPPET);
            let new_text = snippet.unwrap_or_else(|| item.label.clone());
            CompletionItem {
                label: item.label,
                kind: Some(completion_kind(item.kind)),
                detail: item.detail,
                documentation: item.doc.map(plain),
                sort_text: Some(format!("{rank:06}")),
                insert_text_format: format,
                text_edit: Some(match self.client.takes_two_ranges && insert != replace {
                    true => InsertReplaceEdit { new_text, insert, replace }.into(),
                    false => TextEdit { range: insert, new_text }.into(),
                }),
                ..CompletionItem::default()
            }
        });
        Some(items.collect())
    }

    pub(super) fn hover(&mut self, params: &HoverParams) -> Option<Hover> {
        let (view, offset) = self.workspace.at(&params.text_document_position_params)?;
        let hover = view.analysis().hover(offset)?;
        let contents = match self.client.takes_markdown {
            true => MarkupContent { kind: MarkupKind::Markdown, value: markup::markdown(&hover) },
            false => MarkupContent { kind: MarkupKind::PlainText, value: markup::plain(&hover) },
        };
        Some(Hover { contents: HoverContents::Markup(contents), range: Some(view.lines().range(hover.span)) })
    }

    pub(super) fn signature_help(&mut self, params: &SignatureHelpParams) -> Option<SignatureHelp> {
        let (view, offset) = self.workspace.at(&params.text_document_position_params)?;
        let moirai::ide::Signature { label, parameters, active, doc } = view.analysis().signature(offset)?;
        let parameters = parameters.into_iter().map(|bytes| ParameterInformation {
            label: match self.client.takes_label_offsets {
                true => ParameterLabel::LabelOffsets([bytes.start, bytes.end].map(|at| utf16_length(&label[..at]))),
                false => ParameterLabel::Simple(label[bytes].to_owned()),
            },
            documentation: None,
        });
        let parameters = Some(parameters.collect());
        let signature =
            SignatureInformation { label, documentation: doc.map(plain), parameters, active_parameter: None };
        Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter: Some(active as u32),
        })
    }
}
