//! From text to AST.
//!
//! `lexer` cuts the text into tokens, `brackets` pairs and mends their brackets, `lines` keeps the line ends that
//! end something, and `parser` builds the tree. Each stage hides the faults that it reports from the stages after it.

pub(crate) mod ast;
mod brackets;
mod lexer;
mod lines;
mod parser;
mod strings;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use self::lexer::is_space;
pub(crate) use self::parser::precedence;
use crate::diagnostic::{Diagnostic, Span};

/// The default limit on blocks and expressions inside each other. In a debug build a level takes up to 22 KB
/// of stack, and this many must fit a thread of 2 MB.
pub(crate) const MAX_NESTING: usize = 64;

/// The most operators and path steps on the way from a statement down to any one value in it.
pub(crate) const MAX_CHAIN: usize = 500;

/// The most syntax errors reported for one file. Text with more is hardly a story.
pub(crate) const MAX_ERRORS: usize = 200;

/// Reads a story. Any text gives a tree, along with its syntax errors in written order.
pub(crate) fn parse(text: &str, max_nesting: usize) -> (ast::Story, Vec<Diagnostic>) {
    parse_from(text, 0, max_nesting)
}

/// Reads the file that runs from `start`, which begins a line, to the end of the text.
pub(crate) fn parse_from(text: &str, start: usize, max_nesting: usize) -> (ast::Story, Vec<Diagnostic>) {
    let mut errors = Errors::default();
    let mut story = ast::Story { incomplete: true, ..ast::Story::default() };
    if let Some(error) = unreadable(text, start) {
        return (story, vec![error]);
    }
    let lexed = lexer::lex(text, start, &mut errors);
    if !errors.is_full() {
        let (mut tokens, mended) = brackets::balance(text, start, &lexed.tokens, &mut errors);
        lines::join(&mut tokens);
        story = parser::parse(text, &tokens, &lexed.comments, &mended, max_nesting, &mut errors);
        story.incomplete |= lexed.cut_short;
        story.comments = lexed.comments;
    }
    (story, errors.finish())
}

/// The one error for text that is not worth reading token by token.
fn unreadable(text: &str, start: usize) -> Option<Diagnostic> {
    if u32::try_from(text.len()).is_err() {
        return Some(Diagnostic::error("source-limit", Span::NOWHERE, "a story's file must be smaller than 4 GiB"));
    }
    crate::source::nul_error(&text[start..], start)
}

/// The errors of all stages, up to [`MAX_ERRORS`] and one more to show that there were more.
#[derive(Default)]
struct Errors(Vec<Diagnostic>);

impl Errors {
    fn push(&mut self, error: Diagnostic) {
        if !self.is_full() {
            self.0.push(error);
        }
    }

    fn is_full(&self) -> bool {
        self.0.len() > MAX_ERRORS
    }

    fn finish(mut self) -> Vec<Diagnostic> {
        self.0.sort_by_key(|error| error.span.start);
        if let Some(extra) = self.0.get_mut(MAX_ERRORS) {
            let message = format!("this file has more than {MAX_ERRORS} syntax errors, so the rest are left out");
            *extra = Diagnostic::error("error-limit", extra.span, message).help("mend these, and try again");
        }
        self.0
    }
}

/// Offsets fit, since [`parse`] refuses longer text.
fn span(start: usize, end: usize) -> Span {
    Span { start: start as u32, end: end as u32 }
}

pub(crate) fn slice(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

/// Source text in backticks, cut to a length that suits a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
