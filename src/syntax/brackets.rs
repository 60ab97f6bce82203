//! Pairs the brackets, and mends those that do not pair, so that one slip does not swallow the rest of a story.
//!
//! Afterwards every opening bracket has its partner. Only a `}` outside all definitions can be left over.

use std::collections::BTreeSet;

use super::token::{Kind, Token};
use super::{Errors, slice};
use crate::diagnostic::{Diagnostic, Span};

/// The places where braces were added.
#[derive(Default)]
pub(super) struct Mended {
    /// From each `{` that lacked its `}` to the end of its definition, in order. What is wrong there may only follow.
    pub stretches: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Open {
    /// Its place among the mended tokens.
    index: usize,
    line: usize,
    indent: u32,
}

#[derive(Default)]
struct Balancer {
    out: Vec<Token>,
    open: Vec<Open>,
    mended: Mended,
    line: usize,
    indent: u32,
    /// The lines that hold a reported fault. Their brackets may be off for that reason alone.
    faulty_lines: BTreeSet<usize>,
    open_strings: usize,
    /// The keyword of the definition being read.
    definition: Option<Kind>,
    /// Where the attributes just read begin.
    attributes: Option<usize>,
    /// The first `{` in this definition whose `}` is indented less than it, and so may be another's.
    outdented: Option<usize>,
}

pub(super) fn balance(text: &str, start: usize, tokens: &[Token], errors: &mut Errors) -> (Vec<Token>, Mended) {
    let mut this = Balancer { out: Vec::with_capacity(tokens.len()), ..Balancer::default() };
    for (index, &token) in tokens.iter().enumerate() {
        let line_start = match index.checked_sub(1).map(|before| tokens[before]) {
            None => Some(start as u32),
            Some(before) => (before.kind == Kind::LineEnd).then_some(before.span.end),
        };
        if let Some(start) = line_start {
            this.indent = token.span.start - start;
        }
        let leads = line_start.is_some() || this.attributes.is_some();
        if token.kind == Kind::End || (leads && this.starts_definition(text, &tokens[index..])) {
            this.close_all(token, errors);
        }
        this.take(token, line_start.is_some(), errors);
    }
    (this.out, this.mended)
}

impl Balancer {
    /// Whether these tokens start something that cannot stand inside the open brackets.
    fn starts_definition(&self, text: &str, tokens: &[Token]) -> bool {
        let kind = |ahead: usize| tokens.get(ahead).map_or(Kind::End, |token| token.kind);
        let is_method = self.open.len() == 1
            && self.innermost() == Some(Kind::OpenBrace)
            && !matches!(
                self.definition,
                Some(Kind::Enum | Kind::Table | Kind::Event | Kind::Trigger | Kind::Function)
            );
        self.open_strings == 0
            && match (kind(0), kind(1)) {
                (Kind::Function, Kind::Word) => !is_method,
                (Kind::Word, Kind::Word) => kind(2) == Kind::Equal && slice(text, tokens[0].span) == "param",
                (Kind::Word, Kind::OpenQuote) => slice(text, tokens[0].span) == "import",
                (first, second) => first.defines() && second == Kind::Word,
            }
    }

    fn innermost(&self) -> Option<Kind> {
        self.open.last().map(|open| self.out[open.index].kind)
    }

    fn take(&mut self, mut token: Token, first_on_line: bool, errors: &mut Errors) {
        match token.kind {
            Kind::LineEnd => self.line += 1,
            Kind::Attribute => _ = self.attributes.get_or_insert(self.out.len()),
            Kind::Bad => _ = self.faulty_lines.insert(self.line),
            Kind::OpenQuote => self.open_strings += 1,
            Kind::CloseQuote => self.open_strings -= 1,
            kind if kind.defines() || matches!(kind, Kind::Prop | Kind::OpenBrace | Kind::CloseBrace) => {
                self.attributes = None;
            }
            _ => {}
        }
        if self.open.is_empty() && token.kind.defines() {
            self.definition = Some(token.kind);
        }
        if token.kind.opens() {
            self.open.push(Open { index: self.out.len(), line: self.line, indent: self.indent });
        } else if token.kind.closes() && !self.close(token.kind, first_on_line, errors) {
            if self.faulty_lines.insert(self.line) {
                let message = format!("this `{}` closes nothing", marks(token.kind).1);
                let help = format!("remove it, or add the `{}` that it belongs to", marks(token.kind).0);
                errors.push(Diagnostic::error("stray-bracket", token.span, message).help(help));
            }
            token.kind = Kind::Bad;
        }
        self.out.push(token);
    }

    /// Closes the bracket that this one pairs with, giving up on any in the way. False if there is none.
    fn close(&mut self, closing: Kind, first_on_line: bool, errors: &mut Errors) -> bool {
        while let Some(&open) = self.open.last() {
            let in_the_way = match (self.out[open.index].kind, closing) {
                (Kind::OpenParen, Kind::CloseParen)
                | (Kind::OpenSquare, Kind::CloseSquare)
                | (Kind::OpenBrace, Kind::CloseBrace)
                | (Kind::OpenQuote, Kind::CloseQuote)
                | (Kind::OpenHole, Kind::CloseHole) => {
                    self.open.pop();
                    if self.open.is_empty() {
                        self.outdented = None;
                    } else if closing == Kind::CloseBrace && first_on_line && self.indent < open.indent {
                        self.outdented.get_or_insert(open.index);
                    }
                    return true;
                }
                (Kind::OpenHole, _) => false,
                (Kind::OpenBrace, Kind::CloseParen) => {
                    let around = self.open.iter().nth_back(1).map(|around| self.out[around.index].kind);
                    open.line == self.line && around == Some(Kind::OpenParen)
                }
                (_, Kind::CloseSquare) => false,
                _ => true,
            };
            if !in_the_way {
                return false;
            }
            self.open.pop();
            self.give_up(open, errors);
        }
        // The parser can say more about a spare `}`, since it sees what came before it.
        closing == Kind::CloseBrace
    }

    fn give_up(&mut self, open: Open, errors: &mut Errors) {
        let token = self.out[open.index];
        self.out[open.index].kind = Kind::Unclosed;
        if self.faulty_lines.insert(open.line) {
            errors.push(unclosed(token));
        }
    }

    /// Closes all that is open, since the next token starts a definition or ends the story.
    fn close_all(&mut self, next: Token, errors: &mut Errors) {
        let attributes = self.attributes.take().filter(|&start| {
            self.open.iter().all(|open| open.index < start || self.out[open.index].kind != Kind::OpenBrace)
        });
        let mut braces = vec![];
        while let Some(open) = self.open.pop() {
            match self.out[open.index].kind {
                Kind::OpenBrace => braces.push(open),
                _ => self.give_up(open, errors),
            }
        }
        let Some(innermost) = braces.first() else { return };
        let culprit = self.out[self.outdented.take().unwrap_or(innermost.index)];
        let place = attributes.unwrap_or(self.out.len());
        let end = self.out[place - 1].span.end;
        // An unclosed comment or string on the last line may have taken the brace.
        let cut_short = next.kind == Kind::End && self.faulty_lines.last().is_some_and(|&line| line + 1 >= self.line);
        if !cut_short && !self.faulty_lines.contains(&innermost.line) {
            errors.push(match next.kind {
                Kind::End => unclosed(culprit),
                _ => unclosed(culprit).related(next.span, "the next definition starts here"),
            });
        }
        self.mended.stretches.push(Span { start: culprit.span.start, end });
        let closing = Token { kind: Kind::CloseBrace, span: Span { start: end, end } };
        self.out.splice(place..place, braces.iter().map(|_| closing));
    }
}

fn marks(bracket: Kind) -> (char, char) {
    match bracket {
        Kind::OpenParen | Kind::CloseParen => ('(', ')'),
        Kind::OpenSquare | Kind::CloseSquare => ('[', ']'),
        _ => ('{', '}'),
    }
}

fn unclosed(bracket: Token) -> Diagnostic {
    let (opening, closing) = marks(bracket.kind);
    Diagnostic::error("unclosed-bracket", bracket.span, format!("this `{opening}` is never closed"))
        .help(format!("add the `{closing}` that ends it"))
}
