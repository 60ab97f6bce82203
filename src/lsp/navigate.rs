//! Definitions, references and renaming, across every story that shares a file.

use std::collections::{BTreeMap, BTreeSet};

use lsp_types::notification::ShowMessage;
use lsp_types::{
    DocumentHighlight, DocumentHighlightKind, DocumentHighlightParams, GotoDefinitionParams, Location, MessageType,
    Range, ReferenceParams, RenameParams, ShowMessageParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use moirai::Span;
use moirai::ide::Analysis;

use super::files::FileId;
use super::server::{Refusal, Server};

impl Server {
    pub(super) fn definitions(&mut self, params: &GotoDefinitionParams) -> Option<Vec<Location>> {
        let (view, offset) = self.workspace.at(&params.text_document_position_params)?;
        let locator = view.story.locator();
        Some(view.analysis().definitions(offset).into_iter().filter_map(|span| Some(locator.locate(span)?.1)).collect())
    }

    pub(super) fn occurrences(&mut self, params: &DocumentHighlightParams) -> Option<Vec<DocumentHighlight>> {
        let (view, offset) = self.workspace.at(&params.text_document_position_params)?;
        let locator = view.story.locator();
        let highlights = view.analysis().references(offset).into_iter().filter_map(|reference| {
            let (_, location) = locator.locate(reference.span).filter(|(file, _)| file.id == view.file)?;
            let kind = if reference.defines { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::TEXT };
            Some(DocumentHighlight { range: location.range, kind: Some(kind) })
        });
        Some(highlights.collect())
    }

    pub(super) fn references(&mut self, params: &ReferenceParams) -> Vec<Location> {
        let find = |analysis: &Analysis, offset| {
            Ok(analysis.references(offset).iter().map(|it| (it.span, it.defines)).collect())
        };
        let found = self.in_all_stories(&params.text_document_position, find).unwrap_or_default().into_iter();
        found
            .filter(|(_, defines)| params.context.include_declaration || !defines)
            .map(|(location, _)| location)
            .collect()
    }

    pub(super) fn prepare_rename(&mut self, params: &TextDocumentPositionParams) -> Result<Option<Range>, Refusal> {
        let Some((view, offset)) = self.workspace.at(params) else { return Ok(None) };
        Ok(view.analysis().renamable(offset)?.map(|span| view.lines().range(span)))
    }

    pub(super) fn rename(&mut self, params: &RenameParams) -> Result<WorkspaceEdit, Refusal> {
        let mut notices = BTreeSet::new();
        let edits = self.in_all_stories(&params.text_document_position, |analysis, offset| {
            let rename = analysis.rename(offset, &params.new_name)?;
            notices.extend(rename.notice);
            Ok(rename.edits.into_iter().map(|edit| (edit.span, edit.text)).collect())
        })?;
        for message in notices {
            self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
        }
        let files = edits.chunk_by(|a, b| a.0.uri == b.0.uri).map(|edits| {
            (edits[0].0.uri.clone(), edits.iter().map(|(at, text)| TextEdit::new(at.range, text.clone())).collect())
        });
        Ok(WorkspaceEdit::new(files.collect()))
    }

    /// Finds the places of a name, in order of file and offset. Each place leads on to the other stories that hold it.
    fn in_all_stories<T>(
        &mut self,
        start: &TextDocumentPositionParams,
        mut find: impl FnMut(&Analysis, u32) -> Result<Vec<(Span, T)>, String>,
    ) -> Result<Vec<(Location, T)>, String> {
        // An edit to a closed file must fit it as it is now.
        self.workspace.refresh();
        let (view, offset) = self.workspace.at(start).ok_or("this file is not open")?;
        let (mut found, mut searched) = (BTreeMap::new(), BTreeSet::<(FileId, u32)>::new());
        let (mut pending, mut holders) = (vec![(view.story, offset)], BTreeMap::new());
        while let Some((story, offset)) = pending.pop() {
            if searched.contains(&(story.root.clone(), offset)) {
                continue;
            }
            let locator = story.locator();
            for (span, value) in find(&story.analysis, offset)? {
                searched.insert((story.root.clone(), span.start));
                let Some((file, location)) = locator.locate(span) else { continue };
                let within = span.start - file.span.start;
                if found.insert((file.id.clone(), within), (location, value)).is_none() {
                    let others = holders
                        .entry(file.id.clone())
                        .or_insert_with(|| self.workspace.stories_of(&file.id, usize::MAX));
                    pending.extend(
                        others.iter().filter_map(|it| Some((it.clone(), it.file(&file.id)?.span.start + within))),
                    );
                }
            }
        }
        Ok(found.into_values().collect())
    }
}
