//! `if`, `match` and `random_weighted`: the expressions that hold statements.

use chumsky::prelude::*;

use super::choosing::pick;
use super::combinators::{Syntax, ahead, fitted, next_is, take, token};
use super::recovery::{List, Separator, braced, items, lost};
use super::statement::block;
use super::{Rule, Want};
use crate::syntax::ast::{Block, Branch, Condition, Expr, ExprKind, MatchArm, Pattern, Stmt, WeightedArm};
use crate::syntax::token::Kind;

const ARM_HELP: &str = "each arm is a value, `=>` and a statement or a block, as in `1 => record('one')`";

pub(super) fn matching<'a>(expr: &Rule<'a, Expr>, statement: &Rule<'a, Stmt>) -> Rule<'a, ExprKind> {
    let arm = comma_separated(pattern(expr), Kind::Arrow).then(arm_body(statement));
    token(Kind::Match)
        .ignore_then(comma_separated(expr.clone(), Kind::OpenBrace))
        .then(arms(arm.map(|(patterns, body)| MatchArm { patterns, body }).boxed()))
        .map(|(subjects, arms)| ExprKind::Match { subjects, arms })
        .boxed()
}

pub(super) fn weighted<'a>(expr: &Rule<'a, Expr>, statement: &Rule<'a, Stmt>) -> Rule<'a, ExprKind> {
    let arm = pattern(expr).then(arm_body(statement)).map(|(weight, body)| WeightedArm { weight, body });
    let total = ahead(|state, at| state.kind(at) != Kind::OpenBrace).ignore_then(expr.clone().map(Box::new));
    (token(Kind::Word).ignore_then(total.or_not()).then(arms(arm.boxed())))
        .map(|(total, arms)| ExprKind::Weighted { total, arms })
        .boxed()
}

fn arms<'a, T: 'a>(arm: Rule<'a, T>) -> Rule<'a, Vec<T>> {
    const END: Want = Want { what: "`,` or the end of the line", help: ARM_HELP };
    let arms = items(arm, List { separator: Separator::CommaAfterArrow, end: &END }, None, lost);
    braced(arms, &Want { what: "`{`", help: ARM_HELP })
}

fn pattern<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Pattern> {
    let any = take(|state, at| state.is_word(at, "_").then(|| Pattern::Any(state.token(at).span)));
    any.or(expr.clone().map(Pattern::Value)).boxed()
}

fn arm_body<'a>(statement: &Rule<'a, Stmt>) -> Rule<'a, Block> {
    let single = statement.clone().map(|statement| Block { span: statement.span, statements: vec![statement] });
    token(Kind::Arrow)
        .required(&Want { what: "`=>`", help: ARM_HELP })
        .ignore_then(next_is(Kind::OpenBrace).ignore_then(block(statement)).or(single))
        .boxed()
}

/// One or more items, with a comma allowed before the token that ends them.
fn comma_separated<'a, T: 'a>(item: Rule<'a, T>, end: Kind) -> Rule<'a, Vec<T>> {
    let more = ahead(move |state, at| state.kind(at) != end || state.kind_before(at) != Kind::Comma);
    more.ignore_then(item).separated_by(token(Kind::Comma)).allow_trailing().at_least(1).collect().map(fitted).boxed()
}

pub(super) fn conditional<'a>(expr: &Rule<'a, Expr>, statement: &Rule<'a, Stmt>) -> Rule<'a, ExprKind> {
    const HELP: &str = "a `pick` is the whole condition; put further tests in its predicate, after the `:`";
    let block = block(statement);
    let enclosed = ahead(|state, at| state.kind(at + 1) == Kind::Pick)
        .ignore_then(token(Kind::OpenParen))
        .ignore_then(pick(expr))
        .then_ignore(token(Kind::CloseParen).required(&Want { what: "`)`", help: HELP }))
        .then_ignore(ahead(|state, at| state.kind(at).binary().is_none()).required(&Want { what: "`{`", help: HELP }));
    let condition =
        pick(expr).or(enclosed).map(Condition::Pick).or(expr.clone().map(Condition::Expr)).map(Box::new).boxed();
    let branch = token(Kind::If).ignore_then(condition).then(block.clone());
    let branches =
        branch.map(|(condition, body)| Branch { condition: *condition, body }).separated_by(token(Kind::Else));
    (branches.at_least(1).collect().map(fitted).then(token(Kind::Else).ignore_then(block).or_not()))
        .map(|(branches, otherwise)| ExprKind::If { branches, otherwise })
        .boxed()
}
