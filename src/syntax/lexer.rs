//! From text to tokens. A habit from another language is reported, and then read as what it meant.

use logos::Logos;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::ast::{Comment, CommentKind};
use super::strings::{Nest, is_curly_quote};
use super::token::{Kind, Token};
use super::{Errors, MAX_NAME, dice_help, quoted, span};
use crate::diagnostic::{Diagnostic, Help};

pub(super) struct Lexed {
    /// With every line end, and [`Kind::End`] last.
    pub tokens: Vec<Token>,
    pub comments: Vec<Comment>,
    /// An unclosed comment or string took the rest of the text.
    pub cut_short: bool,
}

pub(super) struct Lexer<'a> {
    pub text: &'a str,
    /// The offset of the next byte to read.
    pub at: usize,
    pub out: Lexed,
    pub errors: &'a mut Errors,
    pub nest: Nest,
}

pub(super) fn lex(text: &str, start: usize, errors: &mut Errors) -> Lexed {
    let mut lexer = Lexer::new(text, start, errors);
    while !lexer.errors.is_full() {
        if let Some(quote) = lexer.nest.quote() {
            lexer.string_text(quote);
        } else if !lexer.token() {
            if !lexer.nest.in_string() {
                break;
            }
            lexer.abandon_string();
        }
    }
    lexer.at = text.len();
    lexer.push(Kind::End, text.len());
    lexer.out
}

/// Unicode's spaces, and the invisible ones that editors and web pages leave behind.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

fn starts_name(c: char) -> bool {
    c == '_' || is_xid_start(c)
}

/// The length in bytes of the letters, digits and `_` that the text starts with.
pub(crate) fn name_length(text: &str) -> usize {
    text.find(|c| !is_xid_continue(c)).unwrap_or(text.len())
}

/// The text up to its first line end.
pub(super) fn first_line(text: &str) -> &str {
    &text[..text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(text.len())]
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, start: usize, errors: &'a mut Errors) -> Self {
        let out = Lexed { tokens: Vec::with_capacity((text.len() - start) / 4), comments: vec![], cut_short: false };
        Lexer { text, at: start, out, errors, nest: Nest::default() }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Adds the token that runs from `start` to here.
    pub(super) fn push(&mut self, kind: Kind, start: usize) {
        self.out.tokens.push(Token { kind, span: span(start, self.at) });
    }

    /// Reports the text from `start` to here.
    pub(super) fn report(
        &mut self,
        code: &'static str,
        start: usize,
        message: impl Into<String>,
        help: impl Into<Help>,
    ) {
        self.errors.push(Diagnostic::error(code, span(start, self.at), message).help(help));
    }

    /// Reads one token outside a string's text. False at the end.
    pub(super) fn token(&mut self) -> bool {
        let mut patterns = Kind::lexer(self.rest());
        let Some(found) = patterns.next() else { return false };
        let start = self.at + patterns.span().start;
        self.at += patterns.span().end;
        match found {
            Ok(kind) if kind == Kind::Word || kind.is_keyword() => {
                let more = name_length(self.rest());
                self.at += more;
                self.word(if more == 0 { kind } else { Kind::Word }, start);
            }
            Ok(kind @ (Kind::Variable | Kind::Singleton | Kind::Attribute)) => self.marked_name(kind, start),
            Ok(kind) if kind.is_numeral() => self.numeral(kind, start),
            Ok(Kind::OpenQuote) => self.open_string(start),
            Ok(kind @ (Kind::OpenBrace | Kind::CloseBrace)) => self.brace(kind, start),
            Ok(Kind::LineComment) => self.line_comment(start),
            Ok(Kind::BlockComment) => self.block_comment(start),
            Ok(Kind::Habit) => self.habit(start),
            Ok(Kind::Assign) => {
                // An initialiser names a property, which may be any word.
                if let Some(last) = self.out.tokens.last_mut().filter(|last| last.kind.is_keyword()) {
                    last.kind = Kind::Word;
                }
                self.push(Kind::Assign, start);
            }
            Ok(kind) => self.push(kind, start),
            Err(()) => self.other_character(start),
        }
        true
    }

    fn last_kind(&self) -> Option<Kind> {
        self.out.tokens.last().map(|token| token.kind)
    }

    fn word(&mut self, kind: Kind, start: usize) {
        let any_word = matches!(self.last_kind(), Some(Kind::Dot | Kind::Prop));
        self.name(if any_word { Kind::Word } else { kind }, start);
    }

    fn name(&mut self, kind: Kind, start: usize) {
        let fits = self.at - start <= MAX_NAME;
        if !fits {
            self.report(
                "bad-name",
                start,
                format!("this name is longer than {MAX_NAME} bytes"),
                "choose a shorter one",
            );
        }
        self.push(if fits { kind } else { Kind::Bad }, start);
    }

    fn marked_name(&mut self, kind: Kind, start: usize) {
        let rest = self.rest();
        let length = name_length(rest);
        self.at += length;
        if rest.starts_with(starts_name) {
            return self.name(kind, start);
        }
        if kind == Kind::Singleton && length == 0 && matches!(self.last_kind(), None | Some(Kind::LineEnd)) {
            self.report(
                "foreign-syntax",
                start,
                "`#` does not start a comment",
                Help::replacing("write `//` before a comment", "//"),
            );
            return self.line_comment(start);
        }
        let written = quoted(&self.text[start..self.at]);
        let message = match length {
            0 => format!("{written} needs a name straight after it"),
            _ => format!("{written} is not a name, since it starts with a digit"),
        };
        let help = match kind {
            Kind::Variable => "give the variable a name, as in `pick Person $p`, and use `$p`",
            Kind::Singleton => "`#` names a singleton, as in `#Time.year`; a comment starts with `//`",
            _ if length > 0 => {
                "`@1 per 15 years` is written `@frequency(1, PerXYear, 15)`, and `every` is `EveryXYear`"
            }
            _ => "an attribute is written as in `@start`",
        };
        self.report("bad-name", start, message, help);
        self.push(Kind::Bad, start);
    }

    fn numeral(&mut self, kind: Kind, start: usize) {
        let letters = if kind == Kind::Percentage { 0 } else { name_length(self.rest()) };
        if letters == 0 {
            return self.push(kind, start);
        }
        self.at += letters;
        let message = format!("{} is neither a number nor a name", quoted(&self.text[start..self.at]));
        let help = "a number is plain digits, as in `1000` or `2.5`, and a name cannot start with a digit";
        self.report("bad-number", start, message, dice_help(&self.text[start..self.at]).unwrap_or(help.into()));
        self.push(Kind::Bad, start);
    }

    fn line_comment(&mut self, start: usize) {
        let line = first_line(self.rest());
        self.at += line.len();
        let alone = matches!(self.last_kind(), None | Some(Kind::LineEnd | Kind::OpenBrace));
        let doc = alone && self.text[start..].starts_with("///") && !line.starts_with("//");
        let kind = if doc { CommentKind::Doc } else { CommentKind::Line };
        self.out.comments.push(Comment { kind, span: span(start, self.at) });
    }

    fn block_comment(&mut self, start: usize) {
        let rest = self.rest();
        let length = rest.find("*/").map(|end| end + 2).unwrap_or_else(|| {
            self.report("unclosed-comment", start, "this comment is never closed", "end it with `*/`");
            self.push(Kind::Bad, start);
            self.out.cut_short = true;
            rest.len()
        });
        self.at += length;
        self.out.comments.push(Comment { kind: CommentKind::Block, span: span(start, self.at) });
        if first_line(&rest[..length]).len() < length {
            self.push(Kind::LineEnd, start);
        }
    }

    fn habit(&mut self, start: usize) {
        let written = &self.text[start..self.at];
        let (meant, help) = match written {
            "==" | "===" => (Kind::Equal, "write a single `=` to compare"),
            "!==" | "<>" | "≠" => (Kind::NotEqual, "write `!=`"),
            "≤" => (Kind::LessOrEqual, "write `<=`"),
            "≥" => (Kind::GreaterOrEqual, "write `>=`"),
            "&&" | "&" => (Kind::And, "write `and`"),
            "||" => (Kind::Or, "write `or`"),
            "!" => (Kind::Not, "write `not`, as in `not alive`"),
            ";" => (Kind::LineEnd, "leave it out: a statement ends with its line, so give each a line of its own"),
            "->" => (Kind::Bad, "write `=>` after a weight or a pattern, and `:` before a function's result type"),
            "::" => (Kind::Dot, "write `.`, as in `Job.Smith`"),
            "?." => (Kind::Dot, "write `.`: reading through `null` is safe"),
            "?" => (Kind::Bad, "to choose between two values, write `if test { a } else { b }`"),
            "–" | "—" | "−" => (Kind::Minus, "write a plain `-`"),
            "×" => (Kind::Star, "write `*`"),
            "÷" => (Kind::Slash, "write `/`"),
            "-=" => (Kind::Bad, "write it out, as in `set $x = $x - 1`"),
            "*=" => (Kind::Bad, "write it out, as in `set $x = $x * 2`"),
            "/=" => (Kind::Bad, "write it out, as in `set $x = $x / 2`"),
            _ => (Kind::Bad, "write it out, as in `set $x = $x + 1`"),
        };
        let help = Help { text: help.into(), replacement: self.in_place_of(start, meant) };
        self.report("foreign-syntax", start, format!("`{written}` is not part of this language"), help);
        self.push(meant, start);
    }

    /// What to write for the habit that runs from `start` to here.
    fn in_place_of(&self, start: usize, meant: Kind) -> Option<String> {
        let spelling = match meant {
            Kind::LineEnd => {
                let rest = self.rest().trim_start_matches([' ', '\t']);
                let ends_line = rest.is_empty() || rest.starts_with(['\n', '\r', '}']) || rest.starts_with("//");
                return Some(if ends_line { "" } else { "\n" }.into());
            }
            _ => meant.spelling()?,
        };
        // A word must not run into its neighbours.
        let gap = |touches: bool| if touches && meant.is_keyword() { " " } else { "" };
        let before = gap(self.text[..start].ends_with(|c| !is_space(c) && c != '('));
        Some([before, spelling, gap(!self.rest().starts_with(is_space))].concat())
    }

    /// Reads a character that no pattern starts with.
    fn other_character(&mut self, start: usize) {
        let c = self.text[start..].chars().next().unwrap_or_default();
        self.at = start + c.len_utf8();
        if starts_name(c) {
            self.at += name_length(self.rest());
            self.name(Kind::Word, start);
        } else if is_curly_quote(c) || c == '`' {
            self.false_string(c, start);
        } else if "?≠≤≥–—−×÷".contains(c) {
            self.habit(start);
        } else if !is_space(c) {
            self.at = self.text.len() - self.rest().trim_start_matches(c).len();
            let message = format!("the character `{c}` (U+{:04X}) has no meaning here", u32::from(c));
            self.report("bad-character", start, message, "remove it, or put it in a string or a comment");
            self.push(Kind::Bad, start);
        }
    }
}
