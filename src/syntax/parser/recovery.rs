//! Lists, which are where the parser recovers: a faulty item is reported and skipped, and the next one is read.

use std::ops::Range;

use chumsky::input::InputRef;
use chumsky::prelude::*;

use super::combinators::{Syntax, ahead, take, token};
use super::explain::is_else_if;
use super::expression::VALUE;
use super::statement::{BLOCK, block_call_usage};
use super::{Extra, Fault, Rule, State, Tokens, Want};
use crate::syntax::ast::Stmt;
use crate::syntax::token::Kind;

/// How many tokens before a faulty item are searched for its cause.
const LOOK_BACK: usize = 64;

/// How the items of a list in braces are set apart.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub separator: Separator,
    /// What is missing when an item runs on.
    pub end: &'static Want,
}

/// What ends an item. A line end always does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Line,
    Comma,
    /// A comma before an arm's `=>` stands between its patterns.
    CommaAfterArrow,
}

/// Makes what it can of the tokens of a faulty item.
pub(super) type Salvage<T> = fn(&State, Range<usize>) -> Option<T>;

/// For items of which nothing can be saved.
pub(super) fn lost<T>(_: &State, _: Range<usize>) -> Option<T> {
    None
}

pub(super) fn braced<'a, T: 'a>(inside: Rule<'a, T>, open: &'static Want) -> Rule<'a, T> {
    inside.delimited_by(token(Kind::OpenBrace).required(open), token(Kind::CloseBrace)).boxed()
}

/// Items up to a `}`. With `blocks`, the blocks of a faulty item are still searched for faults of their own.
pub(super) fn items<'a, T: 'a>(
    item: Rule<'a, T>,
    list: List,
    blocks: Option<Rule<'a, Vec<Stmt>>>,
    salvage: Salvage<T>,
) -> Rule<'a, Vec<T>> {
    let more = ahead(|state, at| !matches!(state.kind(at), Kind::CloseBrace | Kind::End));
    let items = more.ignore_then(list_item(item, list, blocks, salvage)).repeated().collect::<Vec<_>>();
    let unbox = |items: Vec<Option<Box<T>>>| {
        let mut unboxed = Vec::with_capacity(items.len());
        unboxed.extend(items.into_iter().flatten().map(|item| *item));
        unboxed
    };
    items.map(unbox).boxed()
}

/// One item and the separator after it. The box keeps a large item out of the many stack frames that it passes.
pub(super) fn list_item<'a, T: 'a>(
    item: Rule<'a, T>,
    list: List,
    blocks: Option<Rule<'a, Vec<Stmt>>>,
    salvage: Salvage<T>,
) -> Rule<'a, Option<Box<T>>> {
    let is_separator = move |kind| kind == Kind::LineEnd || (list.separator != Separator::Line && kind == Kind::Comma);
    let separator = take(move |state, at| is_separator(state.kind(at)).then_some(()));
    let at_brace = ahead(|state, at| {
        let after_block = state.kind_before(at) == Kind::CloseBrace;
        state.kind(at) == Kind::CloseBrace || (after_block && state.starts_item(at))
    });
    let end = move |state: &State, start: usize, fault: usize| {
        let mut before_arrow = list.separator == Separator::CommaAfterArrow;
        let ends = |&at: &usize| match state.kind(at) {
            Kind::Arrow => {
                before_arrow = false;
                false
            }
            Kind::CloseBrace => true,
            Kind::Comma if before_arrow => false,
            kind => at >= fault && is_separator(kind),
        };
        state.outermost(start..usize::MAX).find(ends).unwrap_or(state.tokens.len() - 1)
    };
    let skip = skip(end, blocks, salvage).map(|item| item.map(Box::new)).then_ignore(separator.clone().or_not());
    let item = item.map(|item| Some(Box::new(item))).then_ignore(separator.or(at_brace).required(list.end));
    item.recover_with(via_parser(skip.boxed())).boxed()
}

/// Reports the fault, and skips the item. `end` finds the token after it, given its start and the fault's place.
pub(super) fn skip<'a, T: 'a>(
    end: impl Fn(&State, usize, usize) -> usize + Clone + 'a,
    blocks: Option<Rule<'a, Vec<Stmt>>>,
    salvage: Salvage<T>,
) -> Rule<'a, Option<T>> {
    custom::<_, Tokens<'a>, _, Extra<'a>>(move |input| {
        let start = *input.cursor().inner();
        let state = &mut input.state().0;
        let (at, fault) = state.fault.take().unwrap_or((start, Fault::Missing(&VALUE)));
        let end = end(state, start, at);
        state.settle(start..end, at, fault);
        let salvaged = salvage(state, start..end);
        if let (Some(blocks), Fault::Missing(_)) = (&blocks, fault) {
            for block in state.blocks_after(start..end, at) {
                skip_to(input, block);
                let before = input.save();
                if input.parse(blocks).is_err() {
                    input.state().fault = None;
                    input.rewind(before);
                }
            }
        }
        skip_to(input, end);
        Ok(salvaged)
    })
    .boxed()
}

fn skip_to<'a>(input: &mut InputRef<'a, '_, Tokens<'a>, Extra<'a>>, place: usize) {
    for _ in *input.cursor().inner()..place {
        input.skip();
    }
}

impl State<'_> {
    /// The place after this token, or after all that it encloses.
    pub(super) fn after(&self, mut at: usize) -> usize {
        let mut depth = 0;
        loop {
            let kind = self.kind(at);
            depth += isize::from(kind.opens()) - isize::from(kind.closes());
            at += 1;
            if depth <= 0 || kind == Kind::End {
                return at;
            }
        }
    }

    /// The places of the tokens in this range that no bracket in it encloses.
    pub(super) fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let end = tokens.end.min(self.tokens.len());
        let mut last = None;
        std::iter::from_fn(move || {
            last = Some(last.map_or(tokens.start, |at| self.after(at)));
            last.filter(|&at| at < end)
        })
    }

    /// Whether something new starts here, straight after a `}`.
    fn starts_item(&self, at: usize) -> bool {
        let kind = self.kind(at);
        let is_else = kind == Kind::Else || is_else_if(self.written(at));
        !is_else && (kind.starts_value() || kind.is_keyword() || kind == Kind::Attribute)
    }

    /// Reports the fault that stopped an item, unless it only follows from another.
    fn settle(&mut self, item: Range<usize>, at: usize, fault: Fault) {
        self.damage.push(self.token(item.start).span.start);
        let on_fault_line = |&place: &usize| place <= at || !self.follows_line_end(place);
        let lexer_knows = (item.start..item.end.max(at + 1))
            .take_while(on_fault_line)
            .any(|place| matches!(self.kind(place), Kind::Bad | Kind::Unclosed));
        // The commas after a bracket that is never closed were meant to be inside it.
        let mut earlier =
            self.tokens[..item.start].iter().rev().take(LOOK_BACK).take_while(|it| it.kind != Kind::LineEnd);
        let lexer_knows = lexer_knows || earlier.any(|token| token.kind == Kind::Unclosed);
        let spare_brace = self.outermost(item.clone()).any(|at| self.kind(at) == Kind::CloseBrace);
        let follows = match fault {
            Fault::Missing(_) if spare_brace && at == item.start && self.spare_braces > 0 => {
                self.spare_braces -= 1;
                true
            }
            Fault::Missing(_) => lexer_knows,
            Fault::TooDeep | Fault::TooLong => std::mem::replace(&mut self.depth.reported, true),
        };
        let takes_brace =
            matches!(fault, Fault::Missing(want) if want.what == BLOCK.what) || self.kind(item.start) == Kind::Create;
        let lacks_brace = takes_brace
            && !self.outermost(item.clone()).any(|place| place >= at && self.kind(place) == Kind::OpenBrace);
        if !spare_brace && (lacks_brace || lexer_knows) {
            self.spare_braces += 1;
        }
        if !follows && !self.errors.is_full() {
            self.report(self.explain(item, at, fault));
        }
    }

    /// The `{` of each block of statements that comes after the fault in an item.
    fn blocks_after(&self, item: Range<usize>, fault: usize) -> Vec<usize> {
        let takes_block = |at| {
            matches!(self.kind(at), Kind::If | Kind::Each | Kind::Pick | Kind::Event | Kind::Function)
                || block_call_usage(self.written(at)).is_some()
        };
        let takes_list = |at| {
            matches!(self.kind(at), Kind::Match | Kind::Create | Kind::Trigger | Kind::Entity | Kind::Table)
                || self.is_word(at, "random_weighted")
        };
        if !self.outermost(item.clone()).any(takes_block) || self.outermost(item.clone()).any(takes_list) {
            return vec![];
        }
        self.outermost(item).filter(|&at| at >= fault && self.kind(at) == Kind::OpenBrace).collect()
    }
}
