//! What each stretch of text is, for colouring and folding.

use serde::Serialize;

use super::Analysis;
use super::symbols::Kind;
use super::vocabulary::WORDS;
use crate::check::MODES;
use crate::check::index::Meaning;
use crate::diagnostic::Span;
use crate::syntax::token::Kind as Token;
use crate::syntax::{partial, slice};

/// What the lexer takes a stretch of text for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Lexeme {
    /// A comment of any kind, with its marks.
    Comment,
    /// A string's quote, or its text between holes.
    Text,
    /// A brace of a hole.
    Hole,
    /// A number, float or percentage.
    Number,
    /// A reserved word.
    Reserved,
    /// Any other word.
    Word,
    /// `$name`
    Variable,
    /// `#Name`
    Singleton,
    /// `@name`
    Attribute,
    /// An operator, `:=`, `=>` or `|`.
    Operator,
    /// A bracket in code, `,`, `:` or `.`.
    Punctuation,
    /// Text that has an error.
    Bad,
}

/// Cuts any text into its tokens and comments, in written order.
pub fn lexemes(text: &str) -> Vec<(Span, Lexeme)> {
    let (tokens, comments) = partial::tokens(text, 0);
    let tokens = tokens.iter().filter_map(|token| {
        let lexeme = match token.kind {
            Token::LineEnd | Token::End => return None,
            Token::OpenQuote | Token::CloseQuote | Token::Text => Lexeme::Text,
            Token::OpenHole | Token::CloseHole => Lexeme::Hole,
            Token::Word => Lexeme::Word,
            Token::Variable => Lexeme::Variable,
            Token::Singleton => Lexeme::Singleton,
            Token::Attribute => Lexeme::Attribute,
            Token::Comma | Token::Colon | Token::Dot => Lexeme::Punctuation,
            Token::Bad => Lexeme::Bad,
            kind if kind.is_numeral() => Lexeme::Number,
            kind if kind.is_keyword() => Lexeme::Reserved,
            kind if kind.opens() || kind.closes() => Lexeme::Punctuation,
            _ => Lexeme::Operator,
        };
        Some((token.span, lexeme))
    });
    let mut all: Vec<_> = comments.iter().map(|comment| (comment.span, Lexeme::Comment)).chain(tokens).collect();
    all.sort_by_key(|(span, _)| span.start);
    // The start of a comment that is never closed is a token too.
    all.dedup_by_key(|(span, _)| span.start);
    all
}

/// The stretches that can be folded: brackets with all that they hold, as [`Lexeme::Punctuation`], and runs of
/// comments that have their lines to themselves. Some lie within one line.
pub fn folds(text: &str) -> Vec<(Span, Lexeme)> {
    let (mut folds, mut open) = (Vec::<(Span, Lexeme)>::new(), vec![]);
    for (span, lexeme) in lexemes(text) {
        let before = text[..span.start as usize].trim_end_matches([' ', '\t']);
        match (lexeme, slice(text, span), folds.last_mut()) {
            (Lexeme::Punctuation, bracket @ ("{" | "("), _) => open.push((span, bracket == "{")),
            (Lexeme::Punctuation, "}", _) => {
                let brace = std::iter::from_fn(|| open.pop()).find(|&(_, is_brace)| is_brace);
                folds.extend(brace.map(|(start, _)| (start.to(span), lexeme)));
            }
            (Lexeme::Punctuation, ")", _) => {
                folds.extend(open.pop_if(|(_, is_brace)| !*is_brace).map(|(start, _)| (start.to(span), lexeme)));
            }
            (Lexeme::Comment, _, Some((run, Lexeme::Comment)))
                if matches!(before.get(run.end as usize..), Some("\n" | "\r\n" | "\r")) =>
            {
                run.end = span.end;
            }
            (Lexeme::Comment, ..) if before.is_empty() || before.ends_with(['\n', '\r']) => folds.push((span, lexeme)),
            _ => {}
        }
    }
    folds.sort_by_key(|(span, _)| span.start);
    folds
}

/// A token, with what the checker knows of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Highlight {
    /// Where it is.
    pub span: Span,
    /// What the lexer takes it for.
    pub lexeme: Lexeme,
    /// What it names, or [`Kind::Keyword`].
    pub kind: Option<Kind>,
    /// Whether this is where that is defined.
    pub defines: bool,
    /// Whether every story has it.
    pub builtin: bool,
}

impl Analysis {
    /// Every token and comment of the file that holds an offset, in written order.
    pub fn highlights(&self, offset: u32) -> Vec<Highlight> {
        let file = self.source.file_span(offset);
        let mut before = "";
        let highlight = |(span, lexeme): (Span, Lexeme)| {
            let span = Span { start: file.start + span.start, end: file.start + span.end };
            let (written, before) = (self.text(span), std::mem::replace(&mut before, self.text(span)));
            let mention = self.names().at(span.start).first().filter(|it| it.span == span);
            let is_special = || {
                WORDS.iter().any(|word| word.name == written)
                    || matches!((before, written), ("when" | "unless", "created") | (_, "chance"))
            };
            let kind = match (mention.map(|it| &it.meaning), lexeme) {
                (Some(&Meaning::Defined(name)), _) => self.symbols.at(name).map(|symbol| symbol.kind),
                (Some(Meaning::Binding(_)), _) => Some(Kind::Binding),
                (Some(Meaning::BuiltinProperty(_)), _) => Some(Kind::Property),
                (Some(Meaning::BuiltinValue), _) => Some(Kind::Value),
                (Some(Meaning::BuiltinFunction), _) => Some(Kind::Function),
                (_, Lexeme::Variable) => Some(Kind::Variable),
                (_, Lexeme::Singleton) => Some(Kind::Singleton),
                (Some(Meaning::BuiltinType), _) => Some(Kind::Type),
                (_, Lexeme::Attribute) => Some(Kind::Attribute),
                (_, Lexeme::Reserved) => Some(Kind::Keyword),
                (_, Lexeme::Word) if before == "|" => Some(Kind::Modifier),
                (_, Lexeme::Word) if MODES.contains(&written) => Some(Kind::Value),
                (_, Lexeme::Word) if before != "." && is_special() => Some(Kind::Keyword),
                _ => None,
            };
            let (defines, builtin) =
                mention.map_or((false, false), |it| (self.defines(it), it.meaning.place().is_none()));
            Highlight { span, lexeme, kind, defines, builtin }
        };
        lexemes(self.text(file)).into_iter().map(highlight).collect()
    }
}
