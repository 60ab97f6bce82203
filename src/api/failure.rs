//! Making failures, and putting diagnostics in an editor's terms.

use super::types::{Failure, FailureCode, Place, Problem, Related, Severity};
use crate::lines::shortened;
use crate::{Diagnostic, Halt, LoadError, Source, Span, Story};

/// The most characters of a line that a place quotes.
const QUOTED: usize = 160;

impl Failure {
    /// A failure with no diagnostics.
    pub fn new(code: FailureCode, message: impl Into<String>) -> Failure {
        Failure { code, message: message.into(), diagnostics: vec![] }
    }

    /// The whole response, as JSON.
    pub fn to_response(&self) -> String {
        format!(r#"{{"error":{}}}"#, serde_json::to_string(self).expect("a failure has no maps"))
    }

    pub(super) fn bad_request(message: impl Into<String>) -> Failure {
        Failure::new(FailureCode::BadRequest, message)
    }

    pub(super) fn missing(what: impl std::fmt::Display) -> Failure {
        Failure::new(FailureCode::NotFound, format!("there is no {what}"))
    }

    pub(super) fn halt(story: &Story, halt: Halt) -> Failure {
        story.failure(halt).into()
    }
}

impl From<Box<LoadError>> for Failure {
    fn from(error: Box<LoadError>) -> Failure {
        let diagnostics = problems(&error.source, &error.diagnostics);
        let first = diagnostics.iter().find(|problem| problem.severity == Severity::Error);
        Failure {
            code: FailureCode::Story,
            message: first.map(|it| it.message.clone()).unwrap_or_default(),
            diagnostics,
        }
    }
}

pub(super) fn problems(source: &Source, diagnostics: &[Diagnostic]) -> Vec<Problem> {
    diagnostics.iter().map(|diagnostic| problem(source, diagnostic)).collect()
}

pub(super) fn problem(source: &Source, diagnostic: &Diagnostic) -> Problem {
    let Diagnostic { severity, code, message, span, label, related, help, notes, .. } = diagnostic.clone();
    let severity = if severity == crate::Severity::Error { Severity::Error } else { Severity::Warning };
    let related = related.into_iter().map(|(span, label)| Related { place: place(source, span), label }).collect();
    Problem { severity, code: code.into(), message, place: place(source, span), label, help, notes, related }
}

pub(super) fn place(source: &Source, span: Span) -> Place {
    let (crate::Place { file, line, end_line, .. }, text) = (source.place(span), source.text());
    let column = |offset: u32| {
        let start = source.line_around(offset).start;
        1 + text[start..source.boundary(offset)].encode_utf16().count() as u32
    };
    let code = shortened(text[source.line_around(span.start)].trim().chars(), QUOTED);
    let (line, end_line) = (line as u32, end_line as u32);
    Place { file, line, column: column(span.start), end_line, end_column: column(span.end), code }
}

/// For what stopped a look at a world.
pub(super) fn halt_problem(story: &crate::Story, halt: crate::Halt) -> Problem {
    problem(story.source(), &story.failure(halt).diagnostics[0])
}
