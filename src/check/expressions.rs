//! Expressions by kind, and the ways in which a place asks for one.

use std::fmt::Arguments;

use super::Checker;
use super::constants::bare_name;
use super::operators::all_of;
use super::types::{Ty, Typed, boolean, float, number, truth};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, Schema, Type};
use crate::syntax::ast::{self, ExprKind as Ast};

/// What the place of an expression does with its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    /// Drops it: the expression is a statement.
    Nothing,
    /// Takes it, as this type if that is known. The type is only a hint.
    Value(Ty),
}

impl Want {
    pub(super) const ANY: Want = Want::Value(Ty::Error);
}

impl<'a> Checker<'a> {
    /// Any expression, even a set or one with no value.
    pub(super) fn expr(&mut self, expr: &'a ast::Expr, want: Want) -> Typed {
        let span = expr.span;
        self.index_reach(span, want);
        match &expr.kind {
            Ast::Paren(inner) => self.expr(inner, want),
            Ast::String(pieces) => self.string(pieces, span),
            Ast::Path { .. } | Ast::Method { .. } => self.path(expr),
            Ast::Call { name, arguments } => self.call(name, arguments, span),
            Ast::Unary { op, operand } => self.unary(*op, operand, span),
            Ast::Binary { .. } => self.binary(expr),
            Ast::All(clauses) => self.all(clauses, expr),
            Ast::Count(query) => self.count(query, span),
            Ast::Fold { op, query, value } => self.fold(*op, query, value, span),
            Ast::If { branches, otherwise } => self.if_chain(branches, otherwise.as_ref(), want, span),
            Ast::Match { subjects, arms } => self.match_arms(subjects, arms, want, span),
            Ast::Weighted { total, arms } => self.weighted(total.as_deref(), arms, want, span),
            _ => self.leaf(expr, want),
        }
    }

    fn leaf(&mut self, expr: &'a ast::Expr, want: Want) -> Typed {
        let span = expr.span;
        match &expr.kind {
            Ast::Null => Typed::null(span),
            &Ast::Bool(value) => boolean(value, span).into(),
            &Ast::Number(value) => number(value, span).into(),
            &Ast::Float(value) => float(value, Type::Float, span).into(),
            &Ast::Percentage(value) => float(value, Type::Percentage, span).into(),
            Ast::Variable(name) => {
                self.find_variable(name).map_or(Typed::error(span), |at| self.read_variable(at, span))
            }
            Ast::Singleton(name) => self.singleton(name),
            Ast::Name(name) => self.bare(name, want),
            Ast::Entity { ty, identity } => self.named_entity(ty, identity, span),
            Ast::Keyed { ty, key } => self.keyed(ty, key, span),
            Ast::Each(_) => {
                let error = Diagnostic::error("bad-attribute", span, "`each` has no value");
                self.report(error.help("as an argument, it belongs in `@display('Label', each T $v: (…))`"));
                Typed::error(span)
            }
            _ => {
                self.broken = true;
                Typed::error(span)
            }
        }
    }

    fn all(&mut self, clauses: &'a [ast::Expr], whole: &ast::Expr) -> Typed {
        all_of(clauses.iter().map(|clause| self.condition(clause)).collect(), whole.span).into()
    }

    /// An expression that has a value.
    pub(super) fn value(&mut self, expr: &'a ast::Expr) -> Typed {
        self.value_for(expr, Want::ANY)
    }

    pub(super) fn value_for(&mut self, expr: &'a ast::Expr, want: Want) -> Typed {
        let checked = self.expr(expr, want);
        self.require_value(checked)
    }

    /// An expression converted to the type that its place `wants`.
    pub(super) fn value_as(&mut self, expr: &'a ast::Expr, ty: Ty, wants: Arguments) -> Expr {
        let value = self.value_for(expr, Want::Value(ty));
        self.coerce(value, ty, wants)
    }

    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> Expr {
        self.warn_of_odds_as_condition(expr);
        truth(self.value(expr))
    }

    /// Refuses a set, and what has no value.
    pub(super) fn require_value(&mut self, checked: Typed) -> Typed {
        if !matches!(checked.ty, Ty::VOID | Ty::Set(_)) {
            return checked;
        }
        self.refuse_as_value(&checked);
        Typed::error(checked.span())
    }

    fn refuse_as_value(&mut self, checked: &Typed) {
        let span = checked.span();
        let no_value = |what: &str| Diagnostic::error("no-value", span, format!("{what} gives no value"));
        self.report(match (checked.ty, &checked.expr.kind) {
            (Ty::Set(prop), _) => {
                let message = format!("`{}` is a set, but a single value is needed here", self.property_name(prop));
                Diagnostic::error("set-as-value", span, message).help(
                    "use `count(set)`, `contains(set, v)`, `add(set, v)` or `remove(set, v)`, or print it in a string",
                )
            }
            (_, ExprKind::Call { routine, .. }) => {
                let name = &self.signatures[routine.index()].definition.name;
                no_value(&format!("`{}`", name.text))
                    .related(name.span, "it has no result type")
                    .help(format!("give it one after its parameters, as in `function {}(…): number`", name.text))
            }
            (_, ExprKind::Fire(..)) => no_value("an event").help("make it a function with a result type"),
            _ => no_value("this").label("a value is needed here").help("write it on a line of its own"),
        });
    }

    /// An entity of any type, for the built-in that `needs` it. A plain `null` is taken as one of any type.
    pub(super) fn entity(&mut self, expr: &'a ast::Expr, needs: &str) -> Typed {
        let value = self.value(expr);
        match value.ty {
            Ty::Is(Type::Entity(_)) | Ty::Error => value,
            Ty::Null | Ty::Never => self.convert(value, Ty::Is(Type::Entity(Schema::TIME))).into(),
            other => {
                self.not_an_entity(needs, other, expr.span);
                Typed::error(expr.span)
            }
        }
    }

    pub(super) fn not_an_entity(&mut self, needs: &str, ty: Ty, span: Span) {
        if ty != Ty::Error {
            let message = format!("{needs} needs an entity, but this is {}", self.describe(ty));
            let error = Diagnostic::error("not-an-entity", span, message).label(self.describe(ty));
            self.report(error.help("give it an entity here, such as the `$p` of `pick Person $p`"));
        }
    }

    /// The definition's name that an argument must be, as in `roll(Name)`.
    pub(super) fn name_argument(&mut self, argument: &'a ast::Expr, needs: &str, what: &str) -> Option<&'a ast::Name> {
        let name = bare_name(argument);
        if matches!(argument.kind, Ast::Error) {
            self.broken = true;
        } else if name.is_none() {
            let error = Diagnostic::error("not-a-name", argument.span, format!("{needs} needs the name of {what}"));
            self.report(error.help(match &argument.kind {
                Ast::Number(_) if needs == "`roll`" => super::habits::DIE_HELP,
                Ast::Call { .. } if needs == "`call`" => {
                    "leave out `call`: a name and its arguments are a call already"
                }
                _ => "write the name alone, with no quotes or `$`",
            }));
        }
        name
    }
}
