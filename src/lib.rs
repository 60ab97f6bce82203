//! Moirai generates world histories from `.moi` stories.

mod check;
mod diagnostic;
mod format;
mod load;
mod program;
mod source;
mod syntax;
mod tracery;
pub mod words;

pub use diagnostic::{DIAGNOSTIC_CODES, Diagnostic, Located, Place, Related, Severity, Span};
pub use format::format;
pub use load::Loader;
pub use source::Source;
pub use tracery::{ImportError, ImportProblem, Imported, import_tracery};
