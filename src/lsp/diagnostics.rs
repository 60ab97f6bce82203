//! Errors and warnings, and the quick fixes that come with them.

use std::collections::BTreeMap;

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity,
    DiagnosticTag, NumberOrString, PublishDiagnosticsParams, TextEdit, Uri, WorkspaceEdit,
};
use moirai::{Fix, Severity};

use super::server::Server;
use super::workspace::Locator;

/// What the editor was last told of each file, by its address.
pub(super) type Published = BTreeMap<String, PublishDiagnosticsParams>;

fn convert(found: &moirai::Diagnostic, locator: &Locator) -> Option<(Uri, Diagnostic)> {
    let (_, location) = locator.locate(found.span)?;
    let mut message = found.message.clone();
    message.extend(found.label.iter().flat_map(|label| [": ", label]).filter(|_| !says_label(found)));
    message.extend(found.help.iter().flat_map(|help| ["\nhelp: ", help]));
    message.extend(found.notes.iter().flat_map(|note| ["\nnote: ", note]));
    let related = found.related.iter().filter_map(|(span, label)| {
        Some(DiagnosticRelatedInformation { location: locator.locate(*span)?.1, message: label.clone() })
    });
    let diagnostic = Diagnostic {
        range: location.range,
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(found.code.into())),
        source: Some("moirai".into()),
        message,
        related_information: Some(related.collect()).filter(|_| !found.related.is_empty()),
        tags: found.code.starts_with("unused-").then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Diagnostic::default()
    };
    Some((location.uri, diagnostic))
}

fn says_label(found: &moirai::Diagnostic) -> bool {
    found.label.as_ref().is_some_and(|label| found.message.contains(label))
}

impl Server {
    /// Sends each file whose diagnostics or version have changed.
    pub(super) fn publish_diagnostics(&mut self) {
        let stories = self.workspace.checked_stories();
        let empty = |uri: &Uri, version| PublishDiagnosticsParams::new(uri.clone(), vec![], version);
        let open = self.workspace.documents().values();
        let mut now: Published = open.map(|it| (it.uri.to_string(), empty(&it.uri, Some(it.version)))).collect();
        for story in &stories {
            let locator = story.locator();
            for (uri, diagnostic) in story.analysis.diagnostics().iter().filter_map(|it| convert(it, &locator)) {
                let file = now.entry(uri.to_string()).or_insert_with(|| empty(&uri, None));
                // Two stories find the same faults in a file that they share.
                if !file.diagnostics.contains(&diagnostic) {
                    file.diagnostics.push(diagnostic);
                }
            }
        }
        let before = std::mem::replace(&mut self.published, now.clone());
        for (_, gone) in before.iter().filter(|(uri, _)| !now.contains_key(*uri)) {
            self.notify::<PublishDiagnostics>(empty(&gone.uri, None));
        }
        for (_, file) in now.into_iter().filter(|(uri, file)| before.get(uri) != Some(file)) {
            self.notify::<PublishDiagnostics>(file);
        }
    }

    pub(super) fn quick_fixes(&mut self, params: &CodeActionParams) -> Option<Vec<CodeAction>> {
        let is_wanted = |kinds: &Vec<CodeActionKind>| kinds.iter().any(|kind| matches!(kind.as_str(), "" | "quickfix"));
        params.context.only.as_ref().is_none_or(is_wanted).then_some(())?;
        let view = self.workspace.view(&params.text_document.uri)?;
        let (lines, locator) = (view.lines(), view.story.locator());
        let asked = lines.span(params.range);
        let found = view.analysis().diagnostics().iter();
        let actions = found.filter(|it| it.span.start <= asked.end && asked.start <= it.span.end).filter_map(|found| {
            let (fix, (uri, diagnostic)) = (found.fix.as_ref()?, convert(found, &locator)?);
            let edit = TextEdit::new(lines.range(fix.span), fix.text.clone());
            Some(CodeAction {
                title: title(fix, view.analysis().source().text()),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic]),
                edit: Some(WorkspaceEdit::new([(uri, vec![edit])].into())),
                is_preferred: Some(true),
                ..CodeAction::default()
            })
        });
        Some(actions.collect())
    }
}

fn title(fix: &Fix, text: &str) -> String {
    match (&text[fix.span.start as usize..fix.span.end as usize], fix.text.trim()) {
        (old, "") if fix.text.is_empty() => format!("Remove `{old}`"),
        (_, "") => "Start a new line".into(),
        ("", new) => format!("Add `{new}`"),
        (_, new) => format!("Write `{new}`"),
    }
}
