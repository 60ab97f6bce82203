//! Errors and warnings as data. Every pass returns them, and prints nothing.

mod codes;
mod failure;
mod help;
mod located;
mod render;

pub use codes::DIAGNOSTIC_CODES;
pub use failure::LoadError;
pub use help::Fix;
pub(crate) use help::Help;
pub use located::{Located, Place, Related};
use serde::Serialize;

/// A range of bytes in a story's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, serde::Deserialize)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The place of a fault that lies nowhere in the text. Its report shows no source.
    pub const NOWHERE: Span = Span { start: 0, end: 0 };

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// Whether a diagnostic keeps the story from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The story cannot load, or its run cannot go on.
    Error,
    /// Legal, and probably a slip.
    Warning,
}

/// Something wrong in a story, with its place and what to write instead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// A stable name for this kind of fault, such as `unknown-type`.
    pub code: &'static str,
    /// What is wrong, in one line.
    pub message: String,
    /// The place at fault.
    pub span: Span,
    /// What to say at that place.
    pub label: Option<String>,
    /// Other places that take part, each with what to say there.
    pub related: Vec<(Span, String)>,
    /// What to write instead.
    pub help: Option<String>,
    /// The edit that the help asks for, if it asks for just one.
    pub fix: Option<Box<Fix>>,
    /// Further facts, such as the year of a fault.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// An error with no label, help or notes, as a host may need for a failure of its own.
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Diagnostic { severity, code, message, span, label: None, related: vec![], help: None, fix: None, notes: vec![] }
    }

    pub(crate) fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, span, message) }
    }

    pub(crate) fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    pub(crate) fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<Help>) -> Self {
        let Help { text, replacement } = help.into();
        self.help = Some(text);
        self.fix = replacement.map(|text| Box::new(Fix { span: self.span, text }));
        self
    }

    pub(crate) fn any_help(self, help: Option<Help>) -> Self {
        help.into_iter().fold(self, Diagnostic::help)
    }

    /// For an edit that is not just of the place at fault. It goes after [`Self::help`].
    pub(crate) fn fix(mut self, span: Span, text: impl Into<String>) -> Self {
        self.fix = Some(Box::new(Fix { span, text: text.into() }));
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}
