//! What the editors ask as one types.

use super::failure::problems;
use super::types::{CheckRequest, Checked, Completion, Completions, CursorRequest, FormatRequest, Formatted, Hover};
use super::{Answer, Failure, Session, lock};
use crate::ide::{Analysis, Query};
use crate::{LoadError, LoadOptions, Source, Span, Story, syntax};

/// A place in a file or a query, whose text begins at the offset `start`.
struct Cursor<'a> {
    text: &'a str,
    start: u32,
    /// In bytes.
    offset: u32,
    query: Option<Query>,
}

impl<'a> Cursor<'a> {
    fn new(analysis: &'a Analysis, request: &'a CursorRequest) -> Answer<Cursor<'a>> {
        let (source, query) = (analysis.source(), request.query.as_deref());
        let name = request.file.as_deref().unwrap_or(source.name());
        let file = source.files().find(|file| file.0 == name);
        let (_, file) = file.ok_or_else(|| Failure::missing(format_args!("file `{name}` in this story")))?;
        let (text, start) = query.map_or((syntax::slice(source.text(), file), file.start), |query| (query, 0));
        let mut units = 0;
        let after = text.char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > request.offset as usize
        });
        let offset = start + after.map_or(text.len(), |(at, _)| at) as u32;
        Ok(Cursor { text, start, offset, query: query.map(|query| analysis.query(query)) })
    }

    fn in_units(&self, span: Span) -> [u32; 2] {
        [span.start, span.end].map(|offset| {
            let before = self.text.char_indices().take_while(|&(at, _)| self.start + (at as u32) < offset);
            before.map(|(_, letter)| letter.len_utf16() as u32).sum()
        })
    }
}

/// The story by itself. A param or a call that no longer fits is no error in its text.
fn bare(options: LoadOptions) -> LoadOptions {
    LoadOptions { params: vec![], calls: vec![], ..options }
}

impl Session {
    pub(super) fn check(&mut self, request: CheckRequest) -> Answer<Checked> {
        let diagnostics =
            match lock(&self.workspace).load(&request.files, |source, it| Story::load(source, &bare(it)))? {
                Ok(story) => problems(story.source(), story.warnings()),
                Err(error) => problems(&error.source, &error.diagnostics),
            };
        Ok(Checked { diagnostics })
    }

    pub(super) fn format(&mut self, request: FormatRequest) -> Answer<Formatted> {
        let source = Source::new("<text>", request.text);
        let text = crate::format(&source).map_err(|diagnostics| Box::new(LoadError { source, diagnostics }))?;
        Ok(Formatted { text })
    }

    fn analysis(&self, request: &CursorRequest) -> Answer<Analysis> {
        lock(&self.workspace).load(&request.files, |source, options| Analysis::new(source, &bare(options)))
    }

    pub(super) fn complete(&mut self, request: CursorRequest) -> Answer<Completions> {
        let analysis = self.analysis(&request)?;
        let cursor @ Cursor { offset, .. } = &Cursor::new(&analysis, &request)?;
        let found = cursor.query.as_ref().map_or_else(|| analysis.complete(*offset), |query| query.complete(*offset));
        let item = |crate::ide::Completion { label, kind, detail, doc, snippet, .. }| Completion {
            label,
            kind,
            detail,
            doc,
            snippet,
        };
        let [from, to] = cursor.in_units(found.span);
        Ok(Completions { from, to, items: found.items.into_iter().map(item).collect() })
    }

    pub(super) fn hover(&mut self, request: CursorRequest) -> Answer<Option<Hover>> {
        let analysis = self.analysis(&request)?;
        let cursor @ Cursor { offset, .. } = &Cursor::new(&analysis, &request)?;
        let found = cursor.query.as_ref().map_or_else(|| analysis.hover(*offset), |query| query.hover(*offset));
        Ok(found.map(|crate::ide::Hover { span, code, doc, notes, samples, .. }| {
            let [from, to] = cursor.in_units(span);
            Hover { from, to, code, doc, notes, samples }
        }))
    }
}
