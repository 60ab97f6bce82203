//! The tokens, and the families that they fall into.

use logos::Logos;

use super::ast::BinaryOp;
use crate::diagnostic::Span;

/// A token's text is read from the story by its span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The patterns cover ASCII. The lexer carries names on through other letters, and reads strings itself.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
#[rustfmt::skip]
pub(crate) enum Kind {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")] Word,
    #[token("$")] Variable,
    #[token("#")] Singleton,
    #[token("@")] Attribute,
    #[regex("[0-9]+")] Number,
    #[regex(r"[0-9]+\.[0-9]+")] Float,
    #[regex(r"[0-9]+(\.[0-9]+)?%")] Percentage,

    #[token("entity")] Entity,
    #[token("singleton")] SingletonWord,
    #[token("enum")] Enum,
    #[token("table")] Table,
    #[token("event")] Event,
    #[token("trigger")] Trigger,
    #[token("function")] Function,
    #[token("prop")] Prop,
    #[token("var")] Var,
    #[token("set")] Set,
    #[token("create")] Create,
    #[token("pick")] Pick,
    #[token("each")] Each,
    #[token("if")] If,
    #[token("else")] Else,
    #[token("match")] Match,
    #[token("return")] Return,
    #[token("and")] And,
    #[token("or")] Or,
    #[token("not")] Not,
    #[token("true")] True,
    #[token("false")] False,
    #[token("null")] Null,

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenSquare,
    #[token("]")] CloseSquare,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(":")] Colon,
    #[token(":=")] Assign,
    #[token("=>")] Arrow,
    #[token(".")] Dot,
    #[token("|")] Bar,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("??")] Coalesce,
    #[token("=")] Equal,
    #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] LessOrEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterOrEqual,
    #[regex("\r\n|\r|\n")] LineEnd,

    #[token("'")] #[token("\"")] OpenQuote,
    CloseQuote,
    /// A run of a string's text, as written.
    Text,
    OpenHole,
    CloseHole,

    // The lexer consumes these three.
    #[token("//")] LineComment,
    #[token("/*")] BlockComment,
    #[regex(r"===?|!==|<>|&&?|\|\||!|;|->|[-+*/]=|\+\+|::|\?\.")] Habit,

    /// Text whose fault has been reported.
    Bad,
    /// A bracket that has been reported as never closed.
    Unclosed,
    /// The last token of every story.
    End,
}

impl Kind {
    /// Whether this is a reserved word.
    pub(crate) fn is_keyword(self) -> bool {
        (Kind::Entity as u8..=Kind::Null as u8).contains(&(self as u8))
    }

    /// Whether this is a reserved word that starts a definition.
    pub(crate) fn defines(self) -> bool {
        (Kind::Entity as u8..=Kind::Function as u8).contains(&(self as u8))
    }

    pub(crate) fn is_numeral(self) -> bool {
        matches!(self, Kind::Number | Kind::Float | Kind::Percentage)
    }

    /// Whether a value that is not in brackets can start so.
    pub(crate) fn starts_value(self) -> bool {
        use Kind::*;
        self.is_numeral() || matches!(self, Word | Variable | Singleton | OpenQuote | True | False | Null)
    }

    pub(crate) fn starts_expression(self) -> bool {
        self.starts_value() || matches!(self, Kind::OpenParen | Kind::Minus | Kind::Not | Kind::If | Kind::Match)
    }

    pub(crate) fn opens(self) -> bool {
        matches!(self, Kind::OpenParen | Kind::OpenSquare | Kind::OpenBrace | Kind::OpenQuote | Kind::OpenHole)
    }

    pub(crate) fn closes(self) -> bool {
        matches!(self, Kind::CloseParen | Kind::CloseSquare | Kind::CloseBrace | Kind::CloseQuote | Kind::CloseHole)
    }

    /// Whether a line that ends with this goes on.
    pub(crate) fn continues(self) -> bool {
        self.binary().is_some() || matches!(self, Kind::Comma | Kind::Colon | Kind::Assign | Kind::Arrow)
    }

    /// How it is written, for the signs that an error can ask for.
    pub(crate) fn spelling(self) -> Option<&'static str> {
        use Kind::*;
        let signs =
            [(Equal, "="), (NotEqual, "!="), (LessOrEqual, "<="), (GreaterOrEqual, ">="), (Assign, ":="), (Colon, ":")];
        let others = [(And, "and"), (Or, "or"), (Not, "not"), (Dot, "."), (Minus, "-"), (Star, "*"), (Slash, "/")];
        signs.into_iter().chain(others).find(|&(kind, _)| kind == self).map(|(_, spelling)| spelling)
    }

    pub(crate) fn binary(self) -> Option<BinaryOp> {
        Some(match self {
            Kind::Star => BinaryOp::Multiply,
            Kind::Slash => BinaryOp::Divide,
            Kind::Percent => BinaryOp::Remainder,
            Kind::Plus => BinaryOp::Add,
            Kind::Minus => BinaryOp::Subtract,
            Kind::Coalesce => BinaryOp::Coalesce,
            Kind::Equal => BinaryOp::Equal,
            Kind::NotEqual => BinaryOp::NotEqual,
            Kind::Less => BinaryOp::Less,
            Kind::LessOrEqual => BinaryOp::LessOrEqual,
            Kind::Greater => BinaryOp::Greater,
            Kind::GreaterOrEqual => BinaryOp::GreaterOrEqual,
            Kind::And => BinaryOp::And,
            Kind::Or => BinaryOp::Or,
            _ => return None,
        })
    }
}
