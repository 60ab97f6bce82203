//! From text to AST.
//!
//! `lexer` cuts the text into tokens, `brackets` pairs and mends their brackets, `lines` keeps the line ends that
//! end something, and `parser` builds the tree. Each stage hides the faults that it reports from the stages after it.

pub(crate) mod ast;
mod brackets;
mod lexer;
mod lines;
mod parser;
pub(crate) mod partial;
mod strings;
#[cfg(test)]
mod tests;
pub(crate) mod token;

pub(crate) use self::lexer::is_space;
pub(crate) use self::lexer::name_length;
pub(crate) use self::parser::precedence;
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::edition::Edition;
use crate::lines::shortened;

/// The default limit on blocks and expressions inside each other. In a debug build a level takes up to 22 KB
/// of stack, and this many must fit a thread of 2 MB.
pub(crate) const MAX_NESTING: usize = 64;

/// The most operators and path steps on the way from a statement down to any one value in it.
pub(crate) const MAX_CHAIN: usize = 500;

/// The most bytes in a name. Reports repeat names, so their size must not grow with the story's.
pub(crate) const MAX_NAME: usize = 1000;

/// For `{red|green}`, which the parser or the checker meets, as the words have quotes or not.
pub(crate) const CHOICE_HELP: &str =
    "put the words in a table, `table Colour { 'red', 'green' }`, and write `{Colour}`";

/// The most errors, or warnings, in one report. Text with more is hardly a story.
pub(crate) const MAX_ERRORS: usize = 200;

/// Reads a story. Any text gives a tree, along with its syntax errors in written order.
pub(crate) fn parse(text: &str, max_nesting: usize) -> (ast::Story, Vec<Diagnostic>) {
    parse_from(text, 0, max_nesting)
}

/// Reads the file that runs from `start`, which begins a line, to the end of the text.
pub(crate) fn parse_from(text: &str, start: usize, max_nesting: usize) -> (ast::Story, Vec<Diagnostic>) {
    parse_as(Edition::Current, text, start, max_nesting)
}

/// Does so by the rules of an edition.
pub(crate) fn parse_as(
    edition: Edition,
    text: &str,
    start: usize,
    max_nesting: usize,
) -> (ast::Story, Vec<Diagnostic>) {
    let mut errors = Errors::default();
    let mut story = ast::Story { incomplete: true, edition, ..ast::Story::default() };
    if let Some(error) = unreadable(text, start) {
        return (story, vec![error]);
    }
    let lexed = lexer::lex(text, start, &mut errors);
    if !errors.is_full() {
        let (mut tokens, mended) = brackets::balance(text, start, &lexed.tokens, &mut errors);
        lines::join(text, &mut tokens);
        story = parser::parse((text, edition), &tokens, &lexed.comments, &mended, max_nesting, &mut errors);
        story.incomplete |= lexed.cut_short;
        story.comments = lexed.comments;
    }
    (story, errors.finish())
}

/// Reads the request that runs from `start` to the end of the text.
pub(crate) fn parse_request(
    text: &str,
    start: usize,
    kind: ast::RequestKind,
    max_nesting: usize,
    edition: Edition,
) -> Result<ast::Request, Vec<Diagnostic>> {
    let mut errors = Errors::default();
    let lexed = lexer::lex(text, start, &mut errors);
    let mut request = None;
    if !errors.is_full() {
        let (mut tokens, mended) = brackets::balance(text, start, &lexed.tokens, &mut errors);
        lines::join(text, &mut tokens);
        request = parser::parse_request((text, edition), kind, &tokens, &mended, max_nesting, &mut errors);
    }
    request.filter(|_| errors.0.is_empty()).ok_or_else(|| errors.finish())
}

/// A hash of a stretch of a story that its layout, its comments and its kind of quotes do not move.
pub(crate) fn fingerprint(text: &str, span: Span) -> u64 {
    use token::Kind::{CloseQuote, Comma, LineEnd, OpenQuote};
    let text = slice(text, span);
    let tokens = lexer::lex(text, 0, &mut Errors::default()).tokens;
    let words = tokens.iter().filter(|it| !matches!(it.kind, LineEnd | Comma)).map(|it| match it.kind {
        OpenQuote | CloseQuote => "'",
        _ => slice(text, it.span),
    });
    twox_hash::XxHash64::oneshot(0, Vec::from_iter(words).join("\0").as_bytes())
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
        cut_report(&mut self.0);
        self.0
    }
}

/// Keeps the first [`MAX_ERRORS`], and one more that says that there were more.
pub(crate) fn cut_report(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.truncate(MAX_ERRORS + 1);
    if let Some(extra) = diagnostics.get_mut(MAX_ERRORS) {
        let message = format!("only the first {MAX_ERRORS} problems are shown");
        let cut = Diagnostic::error("error-limit", extra.span, message).label("the next is here");
        *extra = Diagnostic { severity: extra.severity, ..cut.help("mend those, and try again") };
    }
}

/// What to write for a throw of dice, such as `d20` or `2d6`.
pub(crate) fn dice_help(word: &str) -> Option<Help> {
    let (dice, sides) = word.split_once(['d', 'D'])?;
    let die = format!("random(1, {})", u32::from(sides.parse::<u16>().ok()?) + 1);
    match dice {
        "" | "1" => Some(Help::replacing(format!("a die with {sides} sides is `{die}`"), die)),
        _ => dice.parse::<u16>().ok().map(|_| format!("each die is `{die}`; add up {dice} of them with `+`").into()),
    }
}

/// Offsets fit, since [`parse`] refuses longer text.
fn span(start: usize, end: usize) -> Span {
    Span { start: start as u32, end: end as u32 }
}

pub(crate) fn slice(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

/// Writes a character as a string between such quotes must hold it.
pub(crate) fn push_escaped(c: char, quote: char, out: &mut String) {
    match c {
        '{' | '}' => out.extend([c, c]),
        '\n' => out.push_str("\\n"),
        '\t' => out.push_str("\\t"),
        // Written as they are, these would not come back.
        '\u{a0}' | '\r' => out.push_str(&format!("\\u{{{:x}}}", u32::from(c))),
        _ if c == quote || c == '\\' => out.extend(['\\', c]),
        _ => out.push(c),
    }
}

/// Source text in backticks, cut to a length that suits a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text.chars(), 40))
}
