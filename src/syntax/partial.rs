//! Tokens for editors, which also need them where there is no tree.

use super::ast::Comment;
use super::lexer::{self, Lexer};
use super::token::Token;
use super::{Errors, lines};

/// Every token and comment of the file that runs from `start` to the end of the text.
pub(crate) fn tokens(text: &str, start: usize) -> (Vec<Token>, Vec<Comment>) {
    let lexed = lexer::lex(text, start, &mut Errors::default());
    (lexed.tokens, lexed.comments)
}

/// The tokens of a text that breaks off, with only the line ends that end something. A hole that is open at the end
/// stays open.
pub(crate) fn tokens_so_far(text: &str) -> Vec<Token> {
    let mut errors = Errors::default();
    let mut lexer = Lexer::new(text, 0, &mut errors);
    loop {
        match lexer.nest.quote() {
            Some(quote) => lexer.string_text(quote),
            None if lexer.token() => {}
            None => break,
        }
    }
    lines::join(text, &mut lexer.out.tokens);
    lexer.out.tokens
}
