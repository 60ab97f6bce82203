//! Tests of whole loads, from text to program or errors.

mod cases;
mod imports;
mod limits;
mod lowering;
mod reference;

use super::{Loader, check, read};
use crate::diagnostic::Diagnostic;
use crate::program::Program;
use crate::source::Source;
use crate::syntax::MAX_NESTING;

struct Loaded {
    source: Source,
    program: Option<Program>,
    diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    fn new(text: &str) -> Loaded {
        Loaded::with(text, None, usize::MAX, &[])
    }

    fn with(text: &str, loader: Option<&dyn Loader>, source_bytes: usize, overrides: &[(String, String)]) -> Loaded {
        let mut source = Source::new("story.moi", text);
        let read = read(&mut source, loader, source_bytes, MAX_NESTING);
        let (checked, diagnostics) = check(&source, read, overrides);
        Loaded { source, program: checked.map(|(program, _)| program), diagnostics }
    }

    fn codes(&self) -> Vec<&'static str> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
    }

    fn reports(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| diagnostic.render(&self.source, false)).collect()
    }

    #[track_caller]
    fn program(&self) -> &Program {
        self.program.as_ref().unwrap_or_else(|| panic!("{}", self.reports()))
    }
}
