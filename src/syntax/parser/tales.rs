//! The lines of a `tale`. The checker sees to their order.

use chumsky::prelude::*;

use super::combinators::{Syntax, ahead, name, new_variable, next_is, parenthesised, token, word};
use super::expression::{after_colon, located, string};
use super::recovery::{List, Separator, braced, items, lost};
use super::{Rule, Want};
use crate::syntax::ast::{DefinitionKind, Expr, TaleLine, TaleLineKind, TaleStep, When};
use crate::syntax::token::Kind;

const HELP: &str = "a tale has steps such as `when slay($a, $b)` or `when Person $p: (not alive) within 20`, any `unless` \
                    lines between them, and last a title in quotes";

pub(super) fn tale<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, DefinitionKind> {
    const LINES: List = List { separator: Separator::Line, end: &Want { what: "the end of the line", help: HELP } };
    const HEADING: Want =
        Want { what: "a heading in quotes", help: "write it as in `open '{$victim} lies unavenged'`" };
    let text = next_is(Kind::OpenQuote).ignore_then(located(string(expr)));
    let line = choice((
        step(expr).map(|step| TaleLineKind::Step(Box::new(step))),
        word("open").ignore_then(text.clone().required(&HEADING)).map(TaleLineKind::Open),
        text.map(TaleLineKind::Title),
    ));
    let line = (line.required(&Want { what: "`when`, `unless`, `open` or a title", help: HELP }))
        .build(|kind, state, tokens| TaleLine { kind, span: state.span(tokens) });
    braced(items(line, LINES, None, lost), &Want { what: "`{`", help: HELP }).map(DefinitionKind::Tale).boxed()
}

fn step<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, TaleStep> {
    let names_type = ahead(|state, at| state.kind(at + 1) == Kind::Word && !state.is_word(at + 1, "within"));
    let created = names_type.ignore_then(word("created")).or_not().map(|created| created.is_some());
    let opening = word("when").to(false).or(word("unless").to(true)).then(created);
    let last_word = ahead(|state, at| matches!(state.kind(at + 1), Kind::LineEnd | Kind::Colon));
    let variable = name(Kind::Variable).or(last_word.ignore_then(new_variable()));
    let arguments = parenthesised(expr.clone()).build(|all, state, tokens| (all, state.span(tokens)));
    let subject = arguments.map(|it| (None, Some(it))).or(variable.or_not().map(|it| (it, None)));
    let predicate = token(Kind::And).ignore_then(expr.clone()).map(Some).or(after_colon(expr.clone()));
    let head = (opening.or(word("when_created").to((false, true))))
        .then(name(Kind::Word).required(&Want { what: "the name of an event or a type", help: HELP }))
        .then(subject)
        .then(predicate)
        .build(|((((unless, created), ty), (variable, arguments)), predicate), state, tokens| {
            let when = When { created, ty, variable, predicate, span: state.span(tokens) };
            TaleStep { unless, when, arguments, within: None }
        });
    let within = word("within").ignore_then(expr.clone()).or_not();
    head.then(within).map(|(step, within)| TaleStep { within, ..step }).boxed()
}
