//! Queries, calls and draws, each checked against a story that is loaded already.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Origin, Story};
use crate::check::{Asked, HostDraw};
use crate::compile::Common;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::load::too_large;
use crate::program::{PlannedCall, Probe, RuleId};
use crate::source::{Source, nul_error};
use crate::syntax::ast::{Name, Request, RequestKind};
use crate::syntax::{parse_request, slice};

/// What errors call the text of a call, in place of a file's name.
pub(crate) const CALL_FILE: &str = "<call>";

/// What has been asked of a story. Each text lies after the story's source, as a file of its own.
pub(crate) struct Requests {
    pub origin: Arc<Origin>,
    /// The dated calls, by year, and within a year in the order of asking.
    pub calls: Vec<PlannedCall>,
    /// Whether any request knows an entity only by a name, which it may have lost since.
    pub has_names: bool,
    pub(super) warnings: Vec<Diagnostic>,
    texts: Vec<Arc<Text>>,
    /// The story's source with those texts. Only a report needs it.
    source: OnceLock<Source>,
    /// Blank lines as long as the source, after which a text is parsed so that its spans are right.
    page: Arc<Mutex<String>>,
}

struct Text {
    name: String,
    start: usize,
    text: String,
}

impl Requests {
    pub(super) fn new(story: &Common, origin: Origin) -> Requests {
        let (calls, has_names, texts, source, page) = Default::default();
        Requests { origin: Arc::new(origin), warnings: story.warnings.clone(), calls, has_names, texts, source, page }
    }

    pub(super) fn source<'a>(&'a self, story: &'a Source) -> &'a Source {
        if self.texts.is_empty() {
            return story;
        }
        self.source.get_or_init(|| {
            let mut source = story.clone();
            self.texts.iter().for_each(|it| _ = source.append_text(it.name.clone(), &it.text));
            source
        })
    }

    /// The text at a place within a request.
    pub(crate) fn written(&self, span: Span) -> &str {
        let within = &self.texts[self.texts.partition_point(|it| it.start <= span.start as usize) - 1];
        &within.text[span.start as usize - within.start..span.end as usize - within.start]
    }
}

impl Story {
    /// The same story with more requests, each with a name for its errors and a text.
    pub(crate) fn with_requests<'a>(
        &self,
        texts: impl IntoIterator<Item = (RequestKind, &'a str, &'a str)>,
    ) -> Result<(Story, Vec<Asked>), Box<LoadError>> {
        self.with_requests_taking(texts, &[])
    }

    /// The same, for queries that have variables.
    pub(super) fn with_requests_taking<'a>(
        &self,
        texts: impl IntoIterator<Item = (RequestKind, &'a str, &'a str)>,
        variables: &[(String, String)],
    ) -> Result<(Story, Vec<Asked>), Box<LoadError>> {
        let (story, Requests { origin, calls, has_names, warnings, texts: known, page, .. }) = (&*self.0, &*self.1);
        let mut more = Requests {
            origin: origin.clone(),
            calls: calls.clone(),
            has_names: *has_names,
            warnings: warnings.clone(),
            texts: known.clone(),
            source: OnceLock::new(),
            page: page.clone(),
        };
        let (mut all, mut errors) = (vec![], vec![]);
        let (own, limit) = (story.source.text().len(), story.limits.source_bytes.min(u32::MAX as usize / 2));
        for (kind, name, text) in texts {
            let text = text.strip_prefix('\u{feff}').unwrap_or(text);
            let start = 1 + more.texts.last().map_or(own, |last| last.start + last.text.len());
            if start - own - 1 + text.len() > limit {
                errors.push(too_large(Span::NOWHERE, limit));
                continue;
            }
            more.texts.push(Arc::new(Text { name: name.into(), start, text: text.into() }));
            let checked = self
                .parse(kind, start, text)
                .map(|it| story.tree.borrow_dependent().request(&story.program, &it, variables));
            match checked {
                Ok((Some(asked), warnings)) => {
                    more.take_in(&story.source, &asked, text, warnings);
                    all.push(asked);
                }
                Ok((None, found)) | Err(found) => errors.extend(found),
            }
        }
        more.calls.sort_by_key(|call| call.year.map(|(year, _)| year));
        errors.sort_by_key(|error| error.span.start);
        let story = Story(self.0.clone(), Arc::new(more));
        if errors.is_empty() { Ok((story, all)) } else { Err(LoadError::new(story.source(), errors)) }
    }

    fn parse(&self, kind: RequestKind, start: usize, text: &str) -> Result<Request, Vec<Diagnostic>> {
        nul_error(text, start).map_or(Ok(()), |error| Err(vec![error]))?;
        let mut page = self.1.page.lock().unwrap_or_else(PoisonError::into_inner);
        let missing = start.saturating_sub(page.len());
        page.truncate(start);
        page.extend(["\n".repeat(missing).as_str(), text]);
        let request = parse_request(&page, start, kind, self.0.limits.nesting, self.0.program.edition);
        page.truncate(start);
        request
    }

    /// An event, with the names of its parameters.
    pub(crate) fn check_event(&self, event: &str) -> Result<(RuleId, Vec<String>), Box<LoadError>> {
        let name = Name { text: event.into(), span: Span::NOWHERE };
        let (event, errors) = self.0.tree.borrow_dependent().event(&self.0.program, &name);
        event.ok_or_else(|| LoadError::new(self.source(), errors))
    }

    pub(crate) fn check_draw(&self, draw: HostDraw) -> Result<Arc<Probe>, Box<LoadError>> {
        let (probe, errors) = self.0.tree.borrow_dependent().draw(&self.0.program, draw);
        probe.ok_or_else(|| LoadError::new(self.source(), errors))
    }
}

impl Requests {
    fn take_in(&mut self, story: &Source, asked: &Asked, text: &str, warnings: Vec<Diagnostic>) {
        match asked {
            Asked::Query(probe) => self.has_names |= probe.has_names(),
            Asked::Call(call) => {
                self.has_names |= call.arguments.iter().any(|probe| probe.has_names());
                self.calls.extend(call.year.map(|_| call.clone()));
            }
        }
        // What a request names is in use after all.
        let names = |name| text.split(|c| !unicode_ident::is_xid_continue(c)).any(|word| word == name);
        self.warnings.retain(|it| {
            !(matches!(it.code, "unused-definition" | "never-run") && names(slice(story.text(), it.span)))
        });
        self.warnings.extend(warnings);
    }
}
