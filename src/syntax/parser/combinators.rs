//! The small parsers that the grammar is built from. Every token is read through [`take`] or [`ahead`].

use std::cell::LazyCell;
use std::ops::Range;
use std::rc::Rc;

use chumsky::prelude::*;

use super::{Extra, Fault, Rule, State, Tokens, Want};
use crate::diagnostic::{Diagnostic, Help};
use crate::syntax::ast::Name;
use crate::syntax::quoted;
use crate::syntax::token::Kind;

/// A parser of our tokens.
pub(super) trait Syntax<'a, T: 'a>: Parser<'a, Tokens<'a>, T, Extra<'a>> + Clone + 'a {
    /// Makes it a fault for this to be missing.
    fn required(self, want: &'static Want) -> Rule<'a, T> {
        self.or(missing(want)).boxed()
    }

    /// Maps the output, given the state and the tokens that were read.
    fn build<U: 'a>(self, build: impl Fn(T, &mut State<'a>, Range<usize>) -> U + Clone + 'a) -> Rule<'a, U> {
        self.map_with(move |output, extra| {
            let tokens = extra.span().into_range();
            build(output, &mut extra.state().0, tokens)
        })
        .boxed()
    }
}

impl<'a, T: 'a, P: Parser<'a, Tokens<'a>, T, Extra<'a>> + Clone + 'a> Syntax<'a, T> for P {}

/// Reads one token, if `read` makes something of it.
pub(super) fn take<'a, T: 'a>(read: impl Fn(&mut State<'a>, usize) -> Option<T> + Clone + 'a) -> impl Syntax<'a, T> {
    custom::<_, Tokens<'a>, T, Extra<'a>>(move |input| {
        let at = *input.cursor().inner();
        let state = &mut input.state().0;
        let output = if state.fault.is_none() { read(state, at) } else { None };
        output.inspect(|_| input.skip()).ok_or_else(EmptyErr::default)
    })
}

/// Looks at what comes next, and reads nothing.
pub(super) fn ahead<'a>(test: impl Fn(&State<'a>, usize) -> bool + Clone + 'a) -> impl Syntax<'a, ()> {
    custom::<_, Tokens<'a>, (), Extra<'a>>(move |input| {
        let at = *input.cursor().inner();
        let state = &input.state().0;
        (state.fault.is_none() && test(state, at)).then_some(()).ok_or_else(EmptyErr::default)
    })
}

/// Fails, and sets the fault unless a part further in has done so.
fn missing<'a, T: 'a>(want: &'static Want) -> impl Syntax<'a, T> {
    take(move |state, at| {
        state.fault = Some((at, Fault::Missing(want)));
        None
    })
}

/// Runs the one rule that `choose` picks by looking ahead.
pub(super) fn select<'a, T: 'a, R: Clone + 'a>(
    rules: R,
    choose: impl for<'r> Fn(&'r R, &State<'a>, usize) -> &'r Rule<'a, T> + Clone + 'a,
) -> impl Syntax<'a, T> {
    custom::<_, Tokens<'a>, T, Extra<'a>>(move |input| {
        let at = *input.cursor().inner();
        let rule = choose(&rules, input.state(), at);
        input.parse(rule)
    })
}

/// A rule that is built only if it is come to. Building one takes longer than reading a short request.
pub(super) fn lazily<'a, T: 'a>(build: fn() -> Rule<'a, T>) -> Rule<'a, T> {
    let rule = Rc::new(LazyCell::new(build));
    custom::<_, Tokens<'a>, T, Extra<'a>>(move |input| input.parse(&**rule)).boxed()
}

pub(super) fn token<'a>(kind: Kind) -> impl Syntax<'a, ()> {
    take(move |state, at| (state.kind(at) == kind).then_some(()))
}

pub(super) fn next_is<'a>(kind: Kind) -> impl Syntax<'a, ()> {
    ahead(move |state, at| state.kind(at) == kind)
}

/// A word that is special only where it stands.
pub(super) fn word<'a>(word: &'static str) -> impl Syntax<'a, ()> {
    take(move |state, at| state.is_word(at, word).then_some(()))
}

/// The name in a token of this kind.
pub(super) fn name<'a>(kind: Kind) -> impl Syntax<'a, Name> {
    take(move |state, at| (state.kind(at) == kind).then(|| state.name(at)))
}

/// The name of something being defined. A reserved word or a variable is reported, and then serves.
pub(super) fn new_name<'a>() -> impl Syntax<'a, Name> {
    take(|state, at| {
        let kind = state.kind(at);
        let (code, message, help) = match kind {
            Kind::Word => return Some(state.name(at)),
            Kind::Variable => ("bad-name", "only a variable's name starts with `$`".into(), "leave out the `$`"),
            _ if kind.is_keyword() && state.kind(at + 1) != Kind::Word => {
                ("reserved-word", format!("`{}` is a reserved word", state.written(at)), "choose another name")
            }
            _ => return None,
        };
        state.report(Diagnostic::error(code, state.token(at).span, message).help(help));
        Some(state.name(at))
    })
}

/// A variable being declared. One without its `$` is reported, and then serves.
pub(super) fn new_variable<'a>() -> impl Syntax<'a, Name> {
    take(|state, at| match state.kind(at) {
        Kind::Variable => Some(state.name(at)),
        Kind::Word if !state.starts_choosing(at) && !matches!(state.kind(at + 1), Kind::Variable | Kind::Dot) => {
            let variable = format!("${}", state.written(at));
            let help = Help::replacing(format!("write {}", quoted(&variable)), variable);
            let error = Diagnostic::error("missing-dollar", state.token(at).span, "a variable's name starts with `$`");
            state.report(error.help(help));
            Some(state.name(at))
        }
        _ => None,
    })
}

/// One of `=`, `:=` and `:`. The other two are easily written for it, so they are reported, and then serve.
pub(super) fn sign<'a>(right: Kind, want: &'static Want) -> Rule<'a, ()> {
    take(move |state, at| {
        let kind = state.kind(at);
        matches!(kind, Kind::Equal | Kind::Assign | Kind::Colon).then(|| {
            if kind != right {
                state.report(state.expected(at, want).fix(state.token(at).span, right.spelling().unwrap_or_default()));
            }
        })
    })
    .required(want)
}

/// Most lists hold one item, and a vector that grows makes room for four.
pub(super) fn fitted<T>(mut items: Vec<T>) -> Vec<T> {
    items.shrink_to_fit();
    items
}

/// `(a, b, …)`, which may be empty or end with a comma.
pub(super) fn parenthesised<'a, T: 'a>(item: Rule<'a, T>) -> Rule<'a, Vec<T>> {
    const COMMA: Want = Want { what: "`,` or `)`", help: "put a comma between two values, or an operator such as `+`" };
    let close = ahead(|state, at| state.kind(at) == Kind::CloseParen);
    let items = ahead(|state, at| state.kind(at) != Kind::CloseParen)
        .ignore_then(item)
        .then_ignore(token(Kind::Comma).or(close).required(&COMMA));
    items.repeated().collect().map(fitted).delimited_by(token(Kind::OpenParen), token(Kind::CloseParen)).boxed()
}
