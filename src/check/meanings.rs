//! Refuses what has a meaning, but could well have been meant otherwise. The first edition takes it as it stands.

use super::Checker;
use super::constants::unwrapped;
use super::scope::Variable;
use super::types::Ty;
use crate::diagnostic::{Diagnostic, Span};
use crate::edition::Edition;
use crate::program::{Expr, ExprKind, Type};
use crate::syntax::ast::{self, ExprKind as Ast, Name, UnaryOp};

/// The value and the place of a whole literal.
pub(super) fn whole_literal(expr: &ast::Expr) -> Option<(i64, Span)> {
    let expr = unwrapped(expr);
    match &expr.kind {
        &Ast::Number(value) => Some((value, expr.span)),
        Ast::Unary { op: UnaryOp::Negate, operand } => whole_literal(operand),
        _ => None,
    }
}

/// A float that an expression can give, also if the arm that holds it has been cut to a number.
fn float_given(e: &Expr) -> Option<&Expr> {
    match &e.kind {
        _ if e.ty.is_float() => Some(e),
        ExprKind::Convert(from) if from.ty.is_float() && e.ty == Type::Number => Some(from),
        ExprKind::Block(steps) => float_given(steps.last()?),
        ExprKind::If(arms, rest) | ExprKind::Weighted(_, arms, rest) => {
            arms.iter().map(|(_, body)| body).chain(rest.as_deref()).find_map(float_given)
        }
        _ => None,
    }
}

impl Checker<'_> {
    /// Refuses a float for a variable that began as `0`, and tells whether it did.
    pub(super) fn refuse_lost_fraction(&mut self, variable: Variable, value: &Expr) -> bool {
        let whole = variable.began_as.filter(|_| self.edition == Edition::Current);
        let Some(((whole, literal), float)) = whole.and_then(|whole| Some((whole, float_given(value)?))) else {
            return false;
        };
        let message = format!("`${}` holds a whole number, so this would lose its fraction", variable.name);
        let (start, either) = match float.ty {
            Type::Percentage => (format!("{whole}%"), format!("`{whole}%` or `{whole}.0`")),
            _ => (format!("{whole}.0"), format!("`{whole}.0`")),
        };
        self.report(
            Diagnostic::error("lost-fraction", float.span, message)
                .label(self.describe(Ty::Is(float.ty)))
                .related(literal, "it begins as a whole number here")
                .help(format!("to keep fractions, begin with {either}; to drop them, write `floor(…)`"))
                .fix(literal, start),
        );
        true
    }

    /// Whether a variable is known to have a property.
    fn surely_has(&self, variable: usize, name: &str) -> bool {
        let Ty::Is(Type::Entity(id)) = self.scope.get(variable).ty else { return false };
        name == "id" || self.types[id.index()].props.contains_key(name)
    }

    /// Refuses a bare name that is a param and a property of `owner`, and tells whether it did.
    pub(super) fn refuse_param_or_property(&mut self, name: &Name, owner: usize) -> bool {
        let text = &*name.text;
        if self.edition == Edition::First || !self.is_param(text) || !self.surely_has(owner, text) {
            return false;
        }
        let path = format!("${}.{text}", self.scope.get(owner).name);
        let mut error =
            Diagnostic::error("two-meanings", name.span, format!("`{text}` could be the param or `{path}`"));
        if let Some(param) = self.names.items.get(text) {
            error = error.related(param.definition.name.span, "the param is defined here");
        }
        self.report(error.help(format!("for the property, write `{path}`; for the param, give it another name")));
        true
    }

    /// Refuses a bare name in a method that `owner`, a parameter, has as a property, if `$self` has it too.
    pub(super) fn refuse_self_or_parameter(&mut self, name: &Name, owner: usize) {
        let routine = self.outer.first().unwrap_or(&self.frame).routine;
        let method = routine.and_then(|it| self.signatures.get(it.index())).filter(|it| it.receiver.is_some());
        // A method's scope starts with `$self` and its parameters.
        let is_parameter = method.is_some_and(|method| (1..=method.parameters.len()).contains(&owner));
        let text = &*name.text;
        if self.edition == Edition::Current && is_parameter && [0, owner].iter().all(|&it| self.surely_has(it, text)) {
            let parameter = self.scope.get(owner);
            let (own, other) = (format!("$self.{text}"), format!("${}.{text}", parameter.name));
            let error = Diagnostic::error("two-meanings", name.span, format!("`{text}` could be `{own}` or `{other}`"));
            let error = error.related(parameter.span, format!("this has a `{text}` too"));
            self.report(error.help("write the one that you mean"));
        }
    }
}
