//! Errors, with the text that they point into.

use std::fmt;

use super::Diagnostic;
use crate::source::Source;

/// Why a story did not load.
#[derive(Clone, Debug)]
pub struct LoadError {
    /// The text that the diagnostics point into.
    pub source: Source,
    /// Each independent error, in written order.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|error| f.write_str(&error.render(&self.source, false)))
    }
}

impl std::error::Error for LoadError {}

impl LoadError {
    pub(crate) fn new(source: &Source, diagnostics: Vec<Diagnostic>) -> Box<LoadError> {
        Box::new(LoadError { source: source.clone(), diagnostics })
    }
}
