//! Statements and blocks.

use std::ops::Range;

use chumsky::prelude::*;

use super::choosing::{listing, pick};
use super::combinators::{Syntax, ahead, name, new_variable, next_is, parenthesised, select, sign, token};
use super::entities::{entity, keyed, starts_entity};
use super::expression::{after_colon, expression, located, path, subject};
use super::limits::nested;
use super::recovery::{List, Separator, braced, items, lost};
use super::{Rule, State, Want};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Block, Expr, ExprKind, Initialiser, Stmt, StmtKind};
use crate::syntax::token::Kind;

pub(super) const BLOCK: Want = Want { what: "`{`", help: "the statements go in braces, even if there is only one" };

pub(super) const STATEMENTS: List = List {
    separator: Separator::Line,
    end: &Want { what: "the end of the line", help: "each statement has a line of its own" },
};

pub(super) fn statement<'a>() -> Rule<'a, Stmt> {
    recursive(|statement| {
        let statement = statement.boxed();
        let expr = expression(statement.clone());
        let body = nested(block(&statement));
        let otherwise = token(Kind::Else).ignore_then(body.clone()).or_not();
        let chosen = pick(&expr).then(otherwise).map(|(pick, otherwise)| StmtKind::Pick { pick, otherwise });
        let each = listing(&expr).then(body.clone()).map(|(listing, body)| StmtKind::Each { listing, body });
        let value = ahead(|state, at| !matches!(state.kind(at), Kind::LineEnd | Kind::CloseBrace | Kind::Comma));
        let leave = token(Kind::Return).ignore_then(value.ignore_then(expr.clone()).or_not()).map(StmtKind::Return);
        let (plain, with_block) = (expr.clone().map(StmtKind::Expr).boxed(), block_call(&expr, &body));
        let rules =
            [var(&expr), set(&expr), create(&expr), chosen.boxed(), each.boxed(), leave.boxed(), with_block, plain];
        let kind =
            select(rules, |[var, set, create, pick, each, leave, with_block, plain], state, at| match state.kind(at) {
                Kind::Var => var,
                Kind::Set => set,
                Kind::Create => create,
                Kind::Pick => pick,
                Kind::Each => each,
                Kind::Return => leave,
                Kind::Word if is_block_call(state, at) => with_block,
                _ => plain,
            });
        kind.build(|kind, state, tokens| Stmt { kind, span: state.span(tokens) })
    })
    .boxed()
}

/// Statements up to a `}`.
pub(super) fn statements<'a>(statement: &Rule<'a, Stmt>) -> Rule<'a, Vec<Stmt>> {
    recursive(|statements| {
        let inner = statements.delimited_by(token(Kind::OpenBrace), token(Kind::CloseBrace));
        items(statement.clone(), STATEMENTS, Some(nested(inner.boxed())), unreadable)
    })
    .boxed()
}

/// Statements in braces, whose absence is a fault.
pub(super) fn block<'a>(statement: &Rule<'a, Stmt>) -> Rule<'a, Block> {
    braced(statements(statement), &BLOCK)
        .build(|statements, state, tokens| Block { statements, span: state.span(tokens) })
}

/// What is left of a statement that could not be read.
fn unreadable(state: &State, tokens: Range<usize>) -> Option<Stmt> {
    let declares = |at: usize| match state.kind_before(at) {
        Kind::Var | Kind::Create | Kind::Pick => true,
        // `let $x = 1` and `Pick Person $p` do, but `feast $p` is a call.
        Kind::Word if at > tokens.start + 1 || matches!(state.kind(at + 1), Kind::Equal | Kind::Colon) => true,
        _ => state.kind(at + 1) == Kind::Assign,
    };
    let binds = state.outermost(tokens.clone()).filter(|&at| state.kind(at) == Kind::Variable && declares(at));
    Some(Stmt { kind: StmtKind::Error { binds: binds.map(|at| state.name(at)).collect() }, span: state.span(tokens) })
}

fn var<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, StmtKind> {
    const HELP: &str = "a variable is declared with its first value, as in `var $x = 1`";
    let equals = token(Kind::Colon).or(sign(Kind::Equal, &Want { what: "`=`", help: HELP }));
    token(Kind::Var)
        .ignore_then(new_variable().required(&Want { what: "a variable", help: HELP }))
        .then_ignore(equals)
        .then(expr.clone())
        .map(|(name, value)| StmtKind::Var { name, value })
        .boxed()
}

fn set<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, StmtKind> {
    const HELP: &str = "write it as in `set $p.alive = false`";
    let root = choice((
        name(Kind::Variable).map(ExprKind::Variable),
        name(Kind::Singleton).map(ExprKind::Singleton),
        ahead(starts_entity).ignore_then(entity()),
        ahead(|state, at| state.kind(at + 1) == Kind::OpenSquare).ignore_then(keyed(expr)),
        name(Kind::Word).map(ExprKind::Name),
    ));
    let target = nested(path(located(root), expr));
    token(Kind::Set)
        .ignore_then(target.required(&Want { what: "a property or a variable to set", help: HELP }))
        .then_ignore(sign(Kind::Equal, &Want { what: "`=`", help: HELP }))
        .then(expr.clone())
        .map(|(target, value)| StmtKind::Set { target, value })
        .boxed()
}

fn create<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, StmtKind> {
    const HELP: &str = "these braces give properties their first values, as in `{ alive := true, age := 3 }`";
    const INITIALISERS: List =
        List { separator: Separator::Comma, end: &Want { what: "`,` or the end of the line", help: HELP } };
    let initialiser = name(Kind::Word)
        .required(&Want { what: "the name of a property", help: HELP })
        .then_ignore(sign(Kind::Assign, &Want { what: "`:=`", help: HELP }))
        .then(expr.clone())
        .map(|(property, value)| Initialiser { property, value });
    let initialisers = nested(items(initialiser.boxed(), INITIALISERS, None, lost));
    token(Kind::Create)
        .ignore_then(subject())
        .then(after_colon(expr.clone()))
        .then(next_is(Kind::OpenBrace).ignore_then(braced(initialisers, &BLOCK)).or_not())
        .map(|(((ty, variable), name), initialisers)| StmtKind::Create {
            ty,
            variable,
            name: name.filter(|name| !matches!(&name.kind, ExprKind::All(items) if items.is_empty())),
            initialisers: initialisers.unwrap_or_default(),
        })
        .boxed()
}

/// How to write the statement that is this word, its values in parentheses, and a block.
pub(super) fn block_call_usage(word: &str) -> Option<&'static str> {
    match word {
        "chance" => Some("chance(25%) { … }"),
        "repeat" => Some("repeat(3) { … }"),
        "schedule" => Some("schedule($p, #Time.year + 10) { … }"),
        _ => None,
    }
}

/// Without a block, `chance(…)`, `repeat(…)` and `schedule(…)` are calls like any other.
fn is_block_call(state: &State, at: usize) -> bool {
    state.kind(at + 1) == Kind::OpenParen
        && block_call_usage(state.written(at)).is_some()
        && state.kind(state.after(at + 1)) == Kind::OpenBrace
}

fn block_call<'a>(expr: &Rule<'a, Expr>, body: &Rule<'a, Block>) -> Rule<'a, StmtKind> {
    let call = name(Kind::Word).then(parenthesised(expr.clone()));
    call.then(body.clone()).build(|((name, arguments), body), state, _| {
        let mut arguments = arguments.into_iter();
        match (name.text.as_str(), arguments.next(), arguments.next(), arguments.next()) {
            ("chance", Some(odds), None, _) => StmtKind::Chance { odds, body },
            ("repeat", Some(count), None, _) => StmtKind::Repeat { count, body },
            ("schedule", Some(entity), Some(year), None) => StmtKind::Schedule { entity, year, body },
            (word, ..) => {
                let takes = if word == "schedule" { "an entity and a year" } else { "one value" };
                let error = Diagnostic::error("syntax", name.span, format!("`{word}` takes {takes}"));
                state.report(error.help(format!("write it as in `{}`", block_call_usage(word).unwrap_or(word))));
                StmtKind::Error { binds: vec![] }
            }
        }
    })
}
