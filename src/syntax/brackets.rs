//! Pairs the brackets, and mends those that do not pair, so that one slip does not swallow the rest of a story.
//!
//! Afterwards every opening bracket has its partner. Only a `}` outside all definitions can be left over.

use super::token::{Kind, Token};
use super::{Errors, slice};
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::Set;

/// The places where braces were added.
#[derive(Default)]
pub(super) struct Mended {
    /// Each `{` that lacked its `}`, in order. Unless the indentation shows where that belongs, the stretch runs to the
    /// end of the definition, since what is wrong there may only follow.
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
    faulty_lines: Set<usize>,
    open_strings: usize,
    /// The keyword of the definition being read.
    definition: Option<Kind>,
    /// Where the attributes just read begin.
    attributes: Option<usize>,
    /// The first `{` in this definition whose `}` is indented less than it, and so may be another's.
    outdented: Option<Open>,
    /// The first `}` in this definition that is indented more than its `{`, and so may lack its own.
    indented: Option<Open>,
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
            this.indented.take_if(|_| this.indent == 0);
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
                (Kind::Word, Kind::Word) => {
                    matches!(
                        (slice(text, tokens[0].span), kind(2)),
                        ("param", Kind::Equal) | ("fate" | "tale", Kind::OpenBrace)
                    )
                }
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
                    if closing == Kind::CloseBrace && first_on_line && self.indent > open.indent {
                        self.indented.get_or_insert(Open {
                            index: self.out.len(),
                            line: self.line,
                            indent: self.indent,
                        });
                    }
                    if self.open.is_empty() {
                        self.outdented = None;
                    } else if closing == Kind::CloseBrace && first_on_line && self.indent < open.indent {
                        self.outdented.get_or_insert(open);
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
        if closing == Kind::CloseBrace
            && let Some(brace) = self.indented.take()
        {
            self.open_by_indent(brace, errors);
        }
        // The parser can say more about a `}` that is still spare, since it sees what came before it.
        closing == Kind::CloseBrace
    }

    /// Adds the `{` for this `}`, after the nearest line above that is indented no further than it.
    fn open_by_indent(&mut self, brace: Open, errors: &mut Errors) -> Option<()> {
        let (mut depth, mut line, mut at) = (0usize, brace.line, brace.index);
        loop {
            at = at.checked_sub(1)?;
            let token = self.out[at];
            line -= usize::from(is_line_end(&token));
            let leads = depth == 0 && token.kind == Kind::CloseBrace;
            depth = (depth + usize::from(token.kind.closes())).checked_sub(usize::from(token.kind.opens()))?;
            if (depth == 0 || leads) && self.indent_of(at).is_some_and(|indent| indent <= brace.indent) {
                break;
            }
        }
        (self.indent_of(at) == Some(brace.indent)).then_some(())?;
        let mut depth = 0usize;
        let place = (at + 1..brace.index).find(|&at| {
            let (before, kind) = (self.out[at - 1].kind, self.out[at].kind);
            depth = (depth + usize::from(kind.opens())).saturating_sub(usize::from(kind.closes()));
            let goes_on =
                before.continues() && before != Kind::Arrow || matches!(self.out[at + 1].kind, Kind::And | Kind::Or);
            depth == 0 && kind == Kind::LineEnd && !goes_on
        })?;
        // With nothing indented after it, the line may be a whole statement, and the `}` one too many.
        (place..brace.index).find_map(|at| self.indent_of(at))?;
        let last = self.out[place - 1].span;
        if self.faulty_lines.insert(line) {
            let error = Diagnostic::error("stray-bracket", last, "this line lacks the `{` that opens its block");
            errors.push(error.related(self.out[brace.index].span, "the block ends here").help("add `{` at its end"));
        }
        self.out.insert(place, Token { kind: Kind::OpenBrace, span: Span { start: last.end, end: last.end } });
        Some(())
    }

    /// How far the token at this place is indented, if it is the first on its line.
    fn indent_of(&self, at: usize) -> Option<u32> {
        let (before, token) = (self.out[at.checked_sub(1)?], self.out[at]);
        (is_line_end(&before) && !is_line_end(&token)).then(|| token.span.start.saturating_sub(before.span.end))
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
        let outdented = self.outdented.take();
        let culprit = outdented.unwrap_or(*innermost);
        let (opening, last) = (self.out[culprit.index], attributes.unwrap_or(self.out.len()));
        let by_indent = self.end_by_indent(culprit, last).filter(|_| braces.len() == 1);
        // If not even its first line is indented, the indentation tells nothing.
        let guess = by_indent.filter(|&place| outdented.is_some() || place > culprit.index + 1);
        let place = guess.unwrap_or(last);
        let end = self.out[place - 1].span.end;
        // An unclosed comment or string on the last line may have taken the brace.
        let cut_short = next.kind == Kind::End && self.faulty_lines.last().is_some_and(|&line| line + 1 >= self.line);
        if !cut_short && !self.faulty_lines.contains(&innermost.line) && !self.faulty_lines.contains(&culprit.line) {
            let after = self.out[place..last].iter().find(|token| !is_line_end(token));
            errors.push(match (after, next.kind) {
                (Some(after), _) => unclosed(opening).related(after.span, "by the indentation, it ends before this"),
                (None, Kind::End) => unclosed(opening),
                (None, _) => unclosed(opening).related(next.span, "the next definition starts here"),
            });
        }
        let doubtful_to = if guess.is_some() { opening.span.end } else { end };
        self.mended.stretches.push(Span { start: opening.span.start, end: doubtful_to });
        let closing = Token { kind: Kind::CloseBrace, span: Span { start: end, end } };
        self.out.splice(place..place, braces.iter().map(|_| closing));
    }

    /// Where a block ends if all its lines are indented further than its first, looking no further than `last`.
    fn end_by_indent(&self, block: Open, last: usize) -> Option<usize> {
        let (mut depth, mut end) = (0usize, block.index + 1);
        for index in block.index + 1..last {
            let token = self.out[index];
            if is_line_end(&token) {
                continue;
            }
            if depth == 0 && self.indent_of(index).is_some_and(|indent| indent <= block.indent) {
                break;
            }
            depth = (depth + usize::from(token.kind.opens())).checked_sub(usize::from(token.kind.closes()))?;
            end = index + 1;
        }
        Some(end)
    }
}

fn is_line_end(token: &Token) -> bool {
    token.kind == Kind::LineEnd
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
