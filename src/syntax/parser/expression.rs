//! Expressions, strings and queries.

use chumsky::prelude::*;

use super::branching::{conditional, matching, weighted};
use super::combinators::{Syntax, ahead, fitted, name, new_variable, next_is, parenthesised, select, take, token};
use super::entities::{entity, keyed, starts_entity};
use super::limits::{PATH_LEVEL, nested};
use super::{Rule, State, Want};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, FoldOp, Hole, Modifier, Name, Piece, Query, Stmt, UnaryOp};
use crate::syntax::strings::unescape;
use crate::syntax::token::Kind;

pub(super) const VALUE: Want =
    Want { what: "a value", help: "a value is a number, a string in quotes, a name, a `$variable` or a call" };

/// An expression, whose absence is a fault.
pub(super) fn expression<'a>(statement: Rule<'a, Stmt>) -> Rule<'a, Expr> {
    recursive(|expr| {
        let expr = expr.boxed();
        let operand = recursive(|operand| operand_of(&expr, &statement, operand.boxed())).boxed();
        let operator = take(|state, at| {
            let op = state.kind(at).binary()?;
            state.lengthen_chain(precedence(op), at).map(|()| (op, state.token(at).span))
        });
        let rest = operator.then(operand.clone()).repeated().collect::<Vec<_>>();
        nested(operand.then(rest).map(|(first, rest)| climb(first, &mut rest.into_iter().peekable(), 0)).boxed())
    })
    .boxed()
}

fn operand_of<'a>(expr: &Rule<'a, Expr>, statement: &Rule<'a, Stmt>, operand: Rule<'a, Expr>) -> Rule<'a, Expr> {
    let rules = [
        leaf().required(&VALUE),
        string(expr),
        parenthesised(expr.clone()).map(group).boxed(),
        prefixed(nested(operand)),
        conditional(expr, statement),
        matching(expr, statement),
        weighted(expr, statement),
        aggregate(expr),
        bare_call(expr),
        call(expr),
        name(Kind::Word).map(ExprKind::Name).boxed(),
        entity(),
        keyed(expr),
    ];
    let primary = select(rules, |rules, state, at| {
        let [
            leaf,
            string,
            group,
            prefixed,
            conditional,
            matching,
            weighted,
            aggregate,
            bare_call,
            call,
            name,
            entity,
            keyed,
        ] = rules;
        let next = state.kind(at + 1);
        match state.kind(at) {
            Kind::OpenQuote => string,
            Kind::OpenParen => group,
            Kind::Minus | Kind::Not => prefixed,
            Kind::If => conditional,
            Kind::Match => matching,
            Kind::Word => match state.written(at) {
                "count" | "sum" | "avg" | "min" | "max" if next == Kind::Word && !state.starts_choosing(at + 1) => {
                    aggregate
                }
                "record" | "random" if next == Kind::OpenQuote || next.is_numeral() => bare_call,
                "random_weighted" if next.starts_expression() || next == Kind::OpenBrace => weighted,
                _ if next == Kind::OpenParen => call,
                _ if next == Kind::OpenSquare => keyed,
                _ if starts_entity(state, at) => entity,
                _ => name,
            },
            _ => leaf,
        }
    });
    path(located(primary), expr)
}

pub(super) fn located<'a>(kind: impl Syntax<'a, ExprKind>) -> Rule<'a, Expr> {
    kind.build(|kind, state, tokens| Expr { kind, span: state.span(tokens) })
}

pub(crate) fn precedence(op: BinaryOp) -> usize {
    use BinaryOp::*;
    match op {
        Or => 0,
        And => 1,
        Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => 2,
        Coalesce => 3,
        Add | Subtract => 4,
        Multiply | Divide | Remainder => 5,
    }
}

type Operations = std::iter::Peekable<std::vec::IntoIter<((BinaryOp, Span), Expr)>>;

/// Applies the operators of at least this precedence. Doing so after the operands are read keeps the levels of
/// precedence off the stack while nested expressions are parsed.
fn climb(mut left: Expr, rest: &mut Operations, loosest: usize) -> Expr {
    while let Some(((op, op_span), right)) = rest.next_if(|((op, _), _)| precedence(*op) >= loosest) {
        let right = climb(right, rest, precedence(op) + 1);
        let span = left.span.to(right.span);
        left = Expr { kind: ExprKind::Binary { op, op_span, left: Box::new(left), right: Box::new(right) }, span };
    }
    left
}

/// What `(…)` means, by how many it holds.
fn group(items: Vec<Expr>) -> ExprKind {
    match <[Expr; 1]>::try_from(items) {
        Ok([only]) => ExprKind::Paren(Box::new(only)),
        Err(items) => ExprKind::All(items),
    }
}

/// A value of one token, other than a bare name.
fn leaf<'a>() -> impl Syntax<'a, ExprKind> {
    take(|state, at| {
        Some(match state.kind(at) {
            Kind::Variable => ExprKind::Variable(state.name(at)),
            Kind::Singleton => ExprKind::Singleton(state.name(at)),
            Kind::True => ExprKind::Bool(true),
            Kind::False => ExprKind::Bool(false),
            Kind::Null => ExprKind::Null,
            Kind::Bad => ExprKind::Error,
            _ => return numeral(state, at, 1),
        })
    })
}

fn numeral(state: &mut State, at: usize, sign: i8) -> Option<ExprKind> {
    let written = state.written(at);
    let float = |digits: &str| digits.parse::<f64>().ok().filter(|x| x.is_finite()).map(|x| x * f64::from(sign));
    let whole = || i64::try_from(written.parse::<i128>().ok()? * i128::from(sign)).ok();
    let value = match state.kind(at) {
        Kind::Number => whole().map(ExprKind::Number),
        Kind::Float => float(written).map(ExprKind::Float),
        Kind::Percentage => float(written.trim_end_matches('%')).map(ExprKind::Percentage),
        _ => return None,
    };
    if value.is_none() {
        let error = Diagnostic::error("bad-number", state.token(at).span, "this number is too large");
        state.report(error.help(format!("a whole number goes up to {}, and a float to 308 digits", i64::MAX)));
    }
    Some(value.unwrap_or(ExprKind::Error))
}

fn prefixed<'a>(operand: Rule<'a, Expr>) -> Rule<'a, ExprKind> {
    let apply = |op| operand.clone().map(move |operand| ExprKind::Unary { op, operand: Box::new(operand) });
    let negative = take(|state, at| numeral(state, at, -1));
    let minus = token(Kind::Minus).ignore_then(negative.or(apply(UnaryOp::Negate)));
    minus.or(token(Kind::Not).ignore_then(apply(UnaryOp::Not))).boxed()
}

/// A value and the properties and methods after it.
pub(super) fn path<'a>(primary: Rule<'a, Expr>, expr: &Rule<'a, Expr>) -> Rule<'a, Expr> {
    const MEMBER: Want = Want { what: "a name after the `.`", help: "a property is read as in `$p.name`" };
    let dot = take(|state, at| if state.kind(at) == Kind::Dot { state.lengthen_chain(PATH_LEVEL, at) } else { None });
    let step = dot
        .ignore_then(name(Kind::Word).required(&MEMBER))
        .then(parenthesised(expr.clone()).or_not())
        .build(|(name, arguments), state, tokens| (name, arguments, state.span(tokens)));
    let extend = |base: Expr, (name, arguments, end)| {
        let (span, base) = (base.span.to(end), Box::new(base));
        let kind = match arguments {
            Some(arguments) => ExprKind::Method { base, name, arguments },
            None => ExprKind::Path { base, name },
        };
        Expr { kind, span }
    };
    primary.foldl(step.repeated(), extend).boxed()
}

fn call<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, ExprKind> {
    name(Kind::Word)
        .then(parenthesised(expr.clone()))
        .map(|(name, arguments)| ExprKind::Call { name, arguments })
        .boxed()
}

/// `record 'text'`, `random 10`
fn bare_call<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, ExprKind> {
    let literal = located(leaf().or(string(expr)));
    name(Kind::Word).then(literal).map(|(name, argument)| ExprKind::Call { name, arguments: vec![argument] }).boxed()
}

/// `count T $v: (…)` and the folds.
fn aggregate<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, ExprKind> {
    const PARENTHESES: Want = Want {
        what: "`(`",
        help: "what follows the `:` goes in parentheses, as in `count Person $p: (alive)` or `sum \
               Person $p: (alive, $p.coin)`",
    };
    let keyword = take(|state, at| {
        Some(match state.written(at) {
            "count" => None,
            "sum" => Some(FoldOp::Sum),
            "avg" => Some(FoldOp::Avg),
            "min" => Some(FoldOp::Min),
            "max" => Some(FoldOp::Max),
            _ => return None,
        })
    });
    let items = parenthesised(expr.clone()).required(&PARENTHESES);
    let items = items.build(|items, state, tokens| (items, state.span(tokens)));
    keyword.then(subject()).then(after_colon(items)).build(|((op, (ty, variable)), items), state, tokens| {
        let (mut items, span) = items.unwrap_or_default();
        let value = op.and_then(|_| items.pop());
        let span = items.last().filter(|_| op.is_some()).map_or(span, |last| items[0].span.to(last.span));
        let predicate = (!items.is_empty()).then(|| Expr { kind: group(items), span });
        let query = Box::new(Query { ty, variable, predicate, span: state.span(tokens.start + 1..tokens.end) });
        match (op, value) {
            (None, _) => ExprKind::Count(query),
            (Some(op), Some(value)) => ExprKind::Fold { op, query, value: Box::new(value) },
            (Some(_), None) => {
                let word = state.written(tokens.start);
                let error =
                    Diagnostic::error("syntax", state.span(tokens), format!("`{word}` needs a value to work on"));
                if state.fault.is_none() {
                    state.report(error.help(format!("write it last, as in `{word} Person $p: (alive, $p.coin)`")));
                }
                ExprKind::Error
            }
        }
    })
}

/// `T $v`
pub(super) fn subject<'a>() -> Rule<'a, (Name, Name)> {
    const HELP: &str = "write a type and then a variable for its entity, as in `Person $p`";
    const TYPE: Want = Want { what: "the name of a type", help: HELP };
    const VARIABLE: Want = Want { what: "a variable", help: HELP };
    name(Kind::Word).required(&TYPE).then(new_variable().required(&VARIABLE)).boxed()
}

/// `[: part]`. Before `(` the colon may be left out.
pub(super) fn after_colon<'a, T: 'a>(part: Rule<'a, T>) -> Rule<'a, Option<T>> {
    token(Kind::Colon).or(next_is(Kind::OpenParen)).ignore_then(part).or_not().boxed()
}

/// `T $v[: predicate]`
pub(super) fn query<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Query> {
    subject().then(after_colon(expr.clone())).build(|((ty, variable), predicate), state, tokens| Query {
        ty,
        variable,
        predicate,
        span: state.span(tokens),
    })
}

pub(super) fn text<'a>() -> impl Syntax<'a, String> {
    take(|state, at| (state.kind(at) == Kind::Text).then(|| unescape(state.written(at), state.edition)))
}

pub(super) fn string<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, ExprKind> {
    const MODIFIER: Want = Want { what: "a modifier after the `|`", help: "write one as in `{Name|cap}`" };
    const ARGUMENT: Want = Want { what: "`)`", help: "a modifier takes one value at most, as in `s($n)`" };
    const HOLE_END: Want = Want {
        what: "`}` to end the hole",
        help: "a hole holds one value, as in `{$p.name}` or `{Name|cap}`; write `{{` and `}}` for braces in text",
    };
    let argument = expr.clone().then_ignore(token(Kind::Comma).or_not());
    let argument = argument.delimited_by(token(Kind::OpenParen), token(Kind::CloseParen).required(&ARGUMENT));
    let modifier = (name(Kind::Word).required(&MODIFIER).then(argument.or_not()))
        .build(|(name, argument), state, tokens| Modifier { name, argument, span: state.span(tokens) });
    let hole = (expr.clone().then(token(Kind::Bar).ignore_then(modifier).repeated().collect()))
        .delimited_by(token(Kind::OpenHole), token(Kind::CloseHole).required(&HOLE_END))
        .build(|(value, modifiers), state, tokens| Piece::Hole(Hole { value, modifiers, span: state.span(tokens) }));
    // Most strings have one piece, and a vector that grows would make room for four.
    let plain = ahead(|state, at| state.kind(at + 1) == Kind::CloseQuote).ignore_then(text());
    let pieces = text().map(Piece::Text).or(hole).repeated().collect().map(fitted);
    (plain.map(|text| vec![Piece::Text(text)]).or(pieces))
        .delimited_by(token(Kind::OpenQuote), token(Kind::CloseQuote))
        .map(ExprKind::String)
        .boxed()
}
