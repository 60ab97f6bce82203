//! From text to AST.

pub(crate) mod ast;

use crate::diagnostic::{Diagnostic, Span};

/// The default limit on brackets, strings and prefix operators inside each other.
pub(crate) const MAX_NESTING: usize = 100;

/// The most operators and path steps on the way from a statement down to any one value in it.
pub(crate) const MAX_CHAIN: usize = 500;

/// Reads a story. Any text gives a tree, along with its syntax errors in written order.
pub(crate) fn parse(text: &str, max_nesting: usize) -> (ast::Story, Vec<Diagnostic>) {
    let _ = (text, max_nesting);
    (ast::Story::default(), vec![Diagnostic::error("syntax", Span::default(), "the parser is not written yet")])
}
