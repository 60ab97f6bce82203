//! Completion and hover in a query that is typed against a story.

use super::complete::Completion;
use super::{Analysis, Completions, Hover, Kind};
use crate::diagnostic::Span;
use crate::syntax::name_length;

/// An expression, or `each T $v: (…)`, as read against a story. Offsets and spans are into the query's own text.
pub struct Query {
    /// The story, with the query as the body of one more event.
    analysis: Analysis,
    place: Span,
}

impl Analysis {
    /// Reads a query against this story.
    pub fn query(&self, query: &str) -> Query {
        let trimmed = query.trim_start();
        let is_list = &trimmed[..name_length(trimmed)] == "each";
        let (before, after) = if is_list { ("", "{}") } else { ("debug(", ")") };
        // In front, a definition that the story leaves open cannot swallow it.
        let head = format!("@start event _query_ {{ {before}");
        let event = format!("{head}{query}\n{after}}}\n");
        let place = Span { start: head.len() as u32, end: (head.len() + query.len()) as u32 };
        Query { analysis: self.edited(&[(Span::NOWHERE, &event)]), place }
    }
}

impl Query {
    /// What may be written in place of the word at an offset.
    pub fn complete(&self, offset: u32) -> Completions {
        let Completions { span, mut items } = self.analysis.complete(self.in_story(offset));
        if self.analysis.text(Span { end: span.start.max(self.place.start), ..self.place }).trim().is_empty() {
            items.retain(|item| item.label != "each" && item.kind != Kind::Event);
            let snippet = Some("each ${1:Person} \\$${2:p}: ($3)".into());
            let doc = Some("Lists the matches.".into());
            items.insert(0, Completion { label: "each".into(), kind: Kind::Snippet, detail: None, doc, snippet });
        }
        Completions { span: self.in_query(span), items }
    }

    /// Tells about the word at an offset.
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let hover = self.analysis.hover(self.in_story(offset))?;
        Some(Hover { span: self.in_query(hover.span), ..hover })
    }

    fn in_story(&self, offset: u32) -> u32 {
        self.place.start.saturating_add(offset).min(self.place.end)
    }

    fn in_query(&self, span: Span) -> Span {
        let shift = |offset: u32| offset.clamp(self.place.start, self.place.end) - self.place.start;
        Span { start: shift(span.start), end: shift(span.end) }
    }
}
