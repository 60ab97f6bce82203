//! The printer behind `moirai fmt`.
//!
//! The tree gives the structure. The source gives what the tree leaves out: comments, blank lines, the spelling of
//! literals, and which lists the author spread over several lines. The `pretty` crate chooses where lines break.

mod comments;
mod definitions;
mod expressions;
mod lists;
mod statements;
mod strings;
mod tales;
#[cfg(test)]
mod tests;

use pretty::{Arena, DocAllocator, DocBuilder};

use self::comments::Comments;
use crate::diagnostic::{Diagnostic, Span};
use crate::source::Source;
use crate::syntax::{MAX_NESTING, ast, parse, slice};

/// The columns that a line may take. Strings and comments are never split, so they may run past it.
const WIDTH: usize = 100;

const INDENT: isize = 4;

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

/// Lays a story out in the standard way, with every comment kept and older spellings brought up to date.
///
/// The story need only parse: its imports are not read, and its names and types are not checked.
///
/// ```
/// let source = moirai::Source::new("tale.moi", "event dawn(){ record 'The sun rises' // again\n}");
/// assert_eq!(moirai::format(&source).unwrap(), "event dawn {\n    record('The sun rises') // again\n}\n");
/// ```
///
/// # Errors
///
/// Gives the syntax errors of a story that does not parse.
pub fn format(source: &Source) -> Result<String, Vec<Diagnostic>> {
    format_nested(source, MAX_NESTING)
}

/// As [`format()`], with another [limit on nesting](crate::Limits::nesting).
///
/// # Errors
///
/// Gives the syntax errors of a story that does not parse.
pub fn format_nested(source: &Source, nesting: usize) -> Result<String, Vec<Diagnostic>> {
    let text = print(source.text(), &parsed(source.text(), nesting)?);
    // The result will replace the author's file. Added parentheses can take a story that was at a limit past it.
    if text != source.text()
        && let Err(errors) = parsed(&text, nesting)
    {
        let message = format!("this story cannot be formatted, since the result would not load: {}", errors[0].message);
        let error = Diagnostic::error(errors[0].code, Span::default(), message);
        return Err(vec![Diagnostic { help: errors[0].help.clone(), ..error }]);
    }
    Ok(text)
}

fn parsed(text: &str, nesting: usize) -> Result<ast::Story, Vec<Diagnostic>> {
    let (story, errors) = parse(text, nesting);
    if errors.is_empty() { Ok(story) } else { Err(errors) }
}

fn print(text: &str, story: &ast::Story) -> String {
    let arena = Arena::new();
    let mut printer = Printer { arena: &arena, source: text, comments: Comments::new(text, &story.comments) };
    let doc = printer.story(&story.definitions);
    // `pretty` indents blank lines too.
    doc.pretty(WIDTH).to_string().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Builds the layout. It must visit the tree in written order, since it takes each comment as it passes it.
struct Printer<'a> {
    arena: &'a Arena<'a>,
    source: &'a str,
    comments: Comments<'a>,
}

impl<'a> Printer<'a> {
    fn text(&self, text: &'a str) -> Doc<'a> {
        self.arena.text(text)
    }

    fn written(&self, span: Span) -> &'a str {
        slice(self.source, span)
    }

    /// A name with its `$`, `#` or `@`.
    fn name(&mut self, name: &ast::Name) -> Doc<'a> {
        self.inline_comments(name.span.start) + self.written(name.span)
    }

    /// Lines of text, each after the first at the current indentation.
    fn lines(&self, lines: impl Iterator<Item = &'a str>) -> Doc<'a> {
        self.arena.intersperse(lines, self.arena.hardline())
    }
}

/// The text of a layout, if it goes on one line of this many columns.
fn one_line(doc: &Doc, columns: usize) -> Option<String> {
    /// Fails at the first line end, so that a long layout is not printed in vain.
    struct Line(String);

    impl std::fmt::Write for Line {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if text == "\n" { Err(std::fmt::Error) } else { Ok(()) }
        }
    }

    let mut line = Line(String::new());
    doc.render_fmt(columns, &mut line).ok()?;
    (line.0.chars().count() <= columns).then_some(line.0)
}

/// Splits at LF, CRLF and CR.
fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}
