//! `pick` and `each`, with what may follow their queries: `by`, `weighted` and `limit`.

use chumsky::prelude::*;

use super::combinators::{Syntax, take, token, word};
use super::expression::query;
use super::{Rule, State};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Expr, Listing, Pick};
use crate::syntax::token::Kind;

pub(super) fn pick<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Box<Pick>> {
    let choice = word("by").to(false).or(word("weighted").to(true)).then(expr.clone());
    let extra = misplaced(expr, |word| match word {
        "limit" => {
            ("a `pick` takes no `limit`", "it finds one entity. For several, write `each Town $t by size limit 3`")
        }
        _ => ("a `pick` takes one `by` or `weighted`", "`by` takes the highest, and `weighted` any, in proportion"),
    });
    (token(Kind::Pick).ignore_then(query(expr)).then(choice.or_not()).then_ignore(extra)).build(
        |(query, choice), state, tokens| {
            let (weighted, by) = choice.unzip();
            Box::new(Pick { query, by, weighted: weighted == Some(true), span: state.span(tokens) })
        },
    )
}

/// `each`, up to its block if it has one.
pub(super) fn listing<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Box<Listing>> {
    let part = |before| word(before).ignore_then(expr.clone()).or_not();
    let extra = misplaced(expr, |word| match word {
        "weighted" => ("`each` leaves nothing to chance", "order it with `by`, or `repeat` a `pick … weighted`"),
        _ => ("`each` takes one `by`, and then one `limit`", "write it as in `each Town $t by size limit 3`"),
    });
    (token(Kind::Each).ignore_then(query(expr)).then(part("by")).then(part("limit")).then_ignore(extra))
        .map(|((query, by), limit)| Box::new(Listing { query, by, limit }))
        .boxed()
}

/// Reports any more such parts, and passes over them.
fn misplaced<'a>(expr: &Rule<'a, Expr>, explain: fn(&str) -> (&'static str, &'static str)) -> Rule<'a, ()> {
    let word = take(move |state, at| {
        state.is_choosing_word(at).then(|| {
            let (message, help) = explain(state.written(at));
            state.report(Diagnostic::error("syntax", state.token(at).span, message).help(help));
        })
    });
    word.then(expr.clone()).repeated().boxed()
}

impl State<'_> {
    fn is_choosing_word(&self, at: usize) -> bool {
        self.kind(at) == Kind::Word && matches!(self.written(at), "by" | "weighted" | "limit")
    }

    /// Whether the word here starts such a part, where it could also be the name of a type or a variable.
    pub(super) fn starts_choosing(&self, at: usize) -> bool {
        let is_in_head = || {
            let before = self.tokens[..at].iter().rev().map(|token| token.kind);
            let mut head = before.take_while(|kind| !matches!(kind, Kind::LineEnd | Kind::OpenBrace));
            head.any(|kind| matches!(kind, Kind::Each | Kind::Pick))
        };
        let is_type = self.kind(at + 1) == Kind::Variable && matches!(self.kind(at + 2), Kind::Colon | Kind::OpenParen);
        self.is_word(at, "by")
            || self.is_choosing_word(at) && self.kind(at + 1).starts_expression() && !is_type && is_in_head()
    }
}
