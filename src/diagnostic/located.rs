//! A diagnostic with files, lines and columns in place of spans, for tools.

use serde::Serialize;

use super::{Diagnostic, Severity, Span};
use crate::source::Source;

/// A [`Diagnostic`] that needs no [`Source`] to be understood. This is what `check --format json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Located {
    /// The place at fault.
    #[serde(flatten)]
    pub place: Place,
    /// Error or warning.
    pub severity: Severity,
    /// A stable name for this kind of fault.
    pub code: &'static str,
    /// What is wrong, in one line.
    pub message: String,
    /// What to say at the place.
    pub label: Option<String>,
    /// What to write instead.
    pub help: Option<String>,
    /// Further facts.
    pub notes: Vec<String>,
    /// Other places that take part.
    pub related: Vec<Related>,
}

/// A stretch of a file. Lines and columns count from 1, and columns count characters. A fault that lies nowhere in the
/// text, such as an unknown name after `--set`, is put at the start of the story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The name of the file.
    pub file: String,
    /// The line of the first character.
    pub line: usize,
    /// The column of the first character.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just past the last character.
    pub end_column: usize,
}

/// Another place that takes part in a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Related {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// What to say there.
    pub label: String,
}

impl Source {
    /// The file, lines and columns of a span.
    pub fn place(&self, span: Span) -> Place {
        let ((line, column), (end_line, end_column)) = (self.line_column(span.start), self.line_column(span.end));
        Place { file: self.file_name(span.start).to_owned(), line, column, end_line, end_column }
    }
}

impl Diagnostic {
    /// The same facts, with each span looked up in the story's source.
    pub fn located(&self, source: &Source) -> Located {
        let Diagnostic { severity, code, message, span, label, related, help, notes, .. } = self.clone();
        let related = related.into_iter().map(|(span, label)| Related { place: source.place(span), label }).collect();
        Located { place: source.place(span), severity, code, message, label, help, notes, related }
    }
}
