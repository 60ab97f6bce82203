//! What a host writes outside a story: a query, or a call of an event.

use chumsky::prelude::*;

use super::choosing::listing;
use super::combinators::{Syntax, ahead, lazily, name, parenthesised, take, token};
use super::expression::{expression, located};
use super::recovery::{lost, skip};
use super::statement::statement;
use super::{Rule, State, Want};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Expr, ExprKind, Piece, Request, RequestKind};
use crate::syntax::slice;
use crate::syntax::token::Kind;

const CALL_HELP: &str = "a call is a year, `:` and an event with its arguments, as in `50: slay(Person:12)`";

/// The whole text as one request, or nothing after a fault.
pub(super) fn request<'a>(kind: RequestKind) -> Rule<'a, Option<Request>> {
    let expr = expression(lazily(statement));
    let (body, end): (_, &Want) = match kind {
        RequestKind::Query => (
            question(&expr),
            &Want {
                what: "the end of the query",
                help: "a query is one expression, such as `count Person $p: (alive)`, or `each Person $p: (alive)` alone",
            },
        ),
        _ => (
            call(&expr, kind == RequestKind::DatedCall).map(Some).boxed(),
            &Want { what: "the end of the call", help: "a call runs one event, with its arguments in parentheses" },
        ),
    };
    let sound = body.then_ignore(token(Kind::LineEnd).or_not());
    let sound = sound.then_ignore(ahead(|state, at| state.kind(at) == Kind::End).required(end));
    let faulty = skip(|state, _, _| state.tokens.len() - 1, None, lost);
    sound.recover_with(via_parser(faulty)).then_ignore(token(Kind::End)).boxed()
}

fn question<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Option<Request>> {
    let each = listing(expr).map(ExprKind::Each);
    let deed = take(|state, at| {
        let (message, help) = match state.kind(at) {
            Kind::Set | Kind::Create => ("a query cannot change the world", "write an event that does, and call it"),
            Kind::Pick => ("a query may not draw or pick", "`each` in its place lists all the matches"),
            _ => return None,
        };
        state.report(Diagnostic::error("impure-query", state.token(at).span, message).help(help));
        Some(())
    });
    let rest = take(|state, at| (state.kind(at) != Kind::End).then_some(())).repeated();
    let asked = located(each).or(expr.clone()).map(|query| Some(Request::Query(query)));
    deed.then(rest).map(|_| None).or(asked).boxed()
}

fn call<'a>(expr: &Rule<'a, Expr>, dated: bool) -> Rule<'a, Request> {
    let digits = |sign: &'static str| take(move |state, at| format!("{sign}{}", state.written(at)).parse::<i64>().ok());
    let year = (token(Kind::Minus).ignore_then(digits("-")).or(digits("")))
        .required(&Want { what: "a year", help: CALL_HELP })
        .build(|year, state, tokens| Some((year, state.span(tokens))))
        .then_ignore(token(Kind::Colon).required(&Want { what: "`:` after the year", help: CALL_HELP }));
    let year = if dated { year.boxed() } else { empty().to(None).boxed() };
    let event = name(Kind::Word).required(&Want { what: "the name of an event", help: CALL_HELP });
    let arguments = parenthesised(unquoted_name().or(expr.clone()).boxed()).or_not();
    let called = event.then(arguments).build(|called, state, tokens| (called, state.span(tokens)));
    year.then(called)
        .map(|(year, ((event, arguments), span))| Request::Call {
            year,
            event,
            arguments: arguments.unwrap_or_default(),
            span,
        })
        .boxed()
}

/// An argument of several words, which can only be a name: `slay(Ada of Tarn)`.
fn unquoted_name<'a>() -> Rule<'a, Expr> {
    let is_word = |state: &State, at| matches!(state.kind(at), Kind::Word | Kind::Number);
    let fills_argument = ahead(move |state, at| {
        let end = (at..).find(|&at| !is_word(state, at)).unwrap_or(at);
        state.kind(at) == Kind::Word && end > at + 1 && matches!(state.kind(end), Kind::Comma | Kind::CloseParen)
    });
    let words = take(move |state, at| is_word(state, at).then_some(())).repeated();
    located(fills_argument.then(words).build(|_, state, tokens| {
        ExprKind::String(vec![Piece::Text(slice(state.text, state.span(tokens)).to_owned())])
    }))
}
