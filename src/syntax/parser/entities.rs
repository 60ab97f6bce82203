//! The ways to name one entity: `Place:'Aldmere'`, `Opinion[$a, $b]`, and in a request `Person:12`.

use chumsky::prelude::*;

use super::combinators::{Syntax, ahead, name, take, token};
use super::expression::text;
use super::{Rule, State, Want};
use crate::syntax::ast::{Expr, ExprKind, Identity};
use crate::syntax::token::Kind;

/// Whether `Person:12` or `Person:'Ada'` starts at this word. In a story, `word: 'text'` is more likely a slip.
pub(super) fn starts_entity(state: &State, at: usize) -> bool {
    let is_likely = || {
        state.token(at + 1).span.end == state.token(at + 2).span.start
            || !state.written(at).starts_with(char::is_lowercase)
    };
    state.kind(at + 1) == Kind::Colon && (state.in_request || state.kind(at + 2) == Kind::OpenQuote && is_likely())
}

pub(super) fn entity<'a>() -> Rule<'a, ExprKind> {
    const WHICH: Want = Want { what: "an id or a name", help: "name an entity as `Person:12` or `Person:'Ada Stone'`" };
    const NAME: Want = Want {
        what: "a name with no holes",
        help: "write it as in `Place:'Aldmere'`. For a name that is worked out, write `pick Place $p: (name = …)`",
    };
    let id = take(|state, at| state.written(at).parse().ok().map(Identity::Id));
    let quoted = text().required(&NAME).delimited_by(token(Kind::OpenQuote), token(Kind::CloseQuote).required(&NAME));
    (name(Kind::Word).then_ignore(token(Kind::Colon)).then(id.or(quoted.map(Identity::Name)).required(&WHICH)))
        .map(|(ty, identity)| ExprKind::Entity { ty, identity })
        .boxed()
}

pub(super) fn keyed<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, ExprKind> {
    const END: Want = Want { what: "`,` or `]`", help: "a key is its values with commas between: `Opinion[$a, $b]`" };
    let more = token(Kind::Comma).then(ahead(|state, at| state.kind(at) != Kind::CloseSquare));
    let key = expr.clone().separated_by(more).at_least(1).collect().then_ignore(token(Kind::Comma).or_not());
    (name(Kind::Word).then(key.delimited_by(token(Kind::OpenSquare), token(Kind::CloseSquare).required(&END))))
        .map(|(ty, key)| ExprKind::Keyed { ty, key })
        .boxed()
}

impl State<'_> {
    /// Whether something like `Place:12` or `Place:Aldmere` starts at this word, which a `:` follows.
    pub(super) fn is_unquoted_entity(&self, at: usize) -> bool {
        self.written(at).starts_with(char::is_uppercase)
            && matches!(self.kind(at + 2), Kind::Word | Kind::Number)
            && self.token(at + 1).span.end == self.token(at + 2).span.start
    }
}
