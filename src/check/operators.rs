//! Arithmetic, comparison and logic.

use super::Checker;
use super::constants::{bare_name, unwrapped};
use super::expressions::Want;
use super::types::{Ty, Typed, boolean, constant_value, float, node, not, number, sequence, truth, wider};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{Binary, Comparison, Expr, ExprKind, Type, Unary};
use crate::syntax::ast::{self, BinaryOp, ExprKind as Ast, UnaryOp};

/// The parts of a condition that must all hold.
pub(super) fn clauses(condition: Expr) -> Vec<Expr> {
    match condition.kind {
        ExprKind::And(clauses) => clauses,
        ExprKind::Const(1) => vec![],
        _ => vec![condition],
    }
}

/// Joins conditions by `and`, as one flat list.
pub(super) fn all_of(conditions: Vec<Expr>, span: Span) -> Expr {
    let mut conditions = conditions.into_iter().map(clauses);
    let mut all = conditions.next().unwrap_or_default();
    conditions.for_each(|more| all.extend(more));
    match all.len() {
        0 | 1 => all.pop().unwrap_or(boolean(true, span)),
        _ => node(ExprKind::And(all), Type::Bool, span),
    }
}

fn any_of(left: Expr, right: Expr, span: Span) -> Expr {
    let choices = |expr: Expr| if let ExprKind::Or(choices) = expr.kind { choices } else { vec![expr] };
    let mut any = choices(left);
    any.extend(choices(right));
    node(ExprKind::Or(any), Type::Bool, span)
}

/// The type that a value has in arithmetic.
fn arithmetic_type(ty: Ty) -> Option<Type> {
    if ty.is_enum() { Some(Type::Number) } else { ty.is_numeric().then(|| ty.lowered()) }
}

fn is_equality(expr: &ast::Expr) -> bool {
    matches!(expr.kind, Ast::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, .. })
}

fn percentage_literal(expr: &ast::Expr) -> Option<f64> {
    match &unwrapped(expr).kind {
        &Ast::Percentage(value) => Some(value),
        Ast::Unary { op: UnaryOp::Negate, operand } => percentage_literal(operand).map(|value| -value),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &'a ast::Expr, span: Span) -> Typed {
        let value = self.value(operand);
        if op == UnaryOp::Not {
            return Expr { span, ..not(truth(value)) }.into();
        }
        let Some(value) = self.numeric(value, "`-`") else { return Typed::error(span) };
        match (&value.kind, value.ty) {
            (&ExprKind::Const(bits), Type::Number) if bits as i64 != i64::MIN => number(-(bits as i64), span),
            (&ExprKind::Const(bits), ty) if ty.is_float() => float(-f64::from_bits(bits), ty, span),
            (_, ty) => node(ExprKind::Unary(Unary::Neg, Box::new(value)), ty, span),
        }
        .into()
    }

    /// A number, float or percentage, for the operator or built-in that `needs` it. An enum is its number.
    pub(super) fn numeric(&mut self, value: Typed, needs: &str) -> Option<Expr> {
        let ty = arithmetic_type(value.ty);
        if ty.is_none() && value.ty != Ty::Error {
            let message = format!("{needs} needs a number, but this is {}", self.describe(value.ty));
            self.mismatch(message, &value, Ty::NUMBER);
        }
        Some(self.cast(value.expr, ty?))
    }

    /// A chain of operators. It leans left and may be long, so it is walked without recursion.
    pub(super) fn binary(&mut self, expr: &'a ast::Expr) -> Typed {
        let mut chain = vec![];
        let mut first = expr;
        while let Ast::Binary { left, .. } = &first.kind {
            chain.push(first);
            first = left;
        }
        let bindings = self.holes.binding_count();
        let mut value = self.operand(first, chain.last().copied(), Want::ANY);
        let mut parts = vec![];
        for (left_over, step) in chain.into_iter().enumerate().rev() {
            let Ast::Binary { right, .. } = &step.kind else { continue };
            value = self.shallow(value, &mut parts, left_over == 0);
            let hint = if value.ty.is_enum() || value.ty == Ty::TEXT { value.ty } else { Ty::Error };
            // After a fault on the left, as in `type = Person` or `jbo = Smith`, a bare name may be anything.
            let right = match value.ty == Ty::Error && bare_name(right).is_some() && is_equality(step) {
                true => Typed::error(right.span),
                false => self.operand(right, Some(step), Want::Value(hint)),
            };
            value = self.operate(step, value, right);
        }
        self.holes.end_bindings(bindings);
        value
    }

    /// Strings joined by `+` are one long string, so the bindings of one last through the rest.
    fn operand(&mut self, operand: &'a ast::Expr, of: Option<&ast::Expr>, want: Want) -> Typed {
        match (&operand.kind, of.map(|of| &of.kind)) {
            (Ast::String(pieces), Some(Ast::Binary { op: BinaryOp::Add, .. })) => {
                self.open_string(pieces, operand.span)
            }
            // The hint is for suggestions: arms of an `if` must not be converted to an enum that they are added to.
            (Ast::Name(_), _) => self.value_for(operand, want),
            _ => self.value(operand),
        }
    }

    fn operate(&mut self, step: &'a ast::Expr, left: Typed, right: Typed) -> Typed {
        let span = step.span;
        let Ast::Binary { op, left: written_left, right: written_right, .. } = &step.kind else { return left };
        let comparison = match op {
            BinaryOp::And => return all_of(vec![truth(left), truth(right)], span).into(),
            BinaryOp::Or => {
                self.warn_of_lone_choice(written_right, &right);
                return any_of(truth(left), truth(right), span).into();
            }
            BinaryOp::Coalesce => return self.coalesce(left, right, span),
            BinaryOp::Add if left.ty == Ty::TEXT || right.ty == Ty::TEXT => {
                return self.join(left, right, span);
            }
            BinaryOp::Add => return self.arithmetic(Binary::Add, "`+`", left, right, span),
            BinaryOp::Subtract => return self.arithmetic(Binary::Sub, "`-`", left, right, span),
            BinaryOp::Remainder => return self.arithmetic(Binary::Rem, "`%`", left, right, span),
            BinaryOp::Multiply => {
                [written_left, written_right].into_iter().for_each(|side| self.refuse_percentage(side));
                return self.arithmetic(Binary::Mul, "`*`", left, right, span);
            }
            BinaryOp::Divide => {
                self.refuse_percentage(written_right);
                return self.arithmetic(Binary::Div, "`/`", left, right, span);
            }
            BinaryOp::Equal => Comparison::Eq,
            BinaryOp::NotEqual => Comparison::Ne,
            BinaryOp::Less => Comparison::Lt,
            BinaryOp::LessOrEqual => Comparison::Le,
            BinaryOp::Greater => Comparison::Gt,
            BinaryOp::GreaterOrEqual => Comparison::Ge,
        };
        let reported = self.diagnostics.len();
        let types = (left.ty, right.ty);
        let result = self.compare(comparison, left, right, span);
        if let (Some(error), Some(help)) = (self.diagnostics.get_mut(reported), comparison_help(step, types)) {
            (error.help, error.fix) = (Some(help.into()), None);
        }
        result
    }

    fn refuse_percentage(&mut self, factor: &ast::Expr) {
        let Some(value) = percentage_literal(factor) else { return };
        // Dividing in decimal keeps 0.7% from showing as 0.006999999999999999.
        let share: f64 = format!("{value}e-2").parse().unwrap_or(value / 100.0);
        let message = format!("as a factor or a divisor, `{value}%` could mean {share} or {value}");
        let error = Diagnostic::error("percentage-factor", factor.span, message);
        self.report(error.help(Help::replacing(
            format!("write `{share}` for that share of a value, or else `{value}`"),
            share.to_string(),
        )));
    }

    pub(super) fn arithmetic(&mut self, op: Binary, name: &str, left: Typed, right: Typed, span: Span) -> Typed {
        if left.ty == Ty::Error || right.ty == Ty::Error {
            return Typed::error(span);
        }
        let Some(left) = self.numeric(left, name) else { return Typed::error(span) };
        let Some(right) = self.numeric(right, name) else { return Typed::error(span) };
        let ty = match (op, left.ty, right.ty) {
            (Binary::Div, Type::Percentage, Type::Number | Type::Float) => Type::Percentage,
            (Binary::Div, ..) => Type::Float,
            _ => wider(left.ty, right.ty),
        };
        let side = |side: Expr| {
            let keep = side.ty.is_float() && constant_value(&side).is_none();
            // Which side is the percentage decides what a product may be used for.
            let is_plain_factor = matches!(op, Binary::Mul | Binary::Div) && ty == Type::Percentage && side.ty != ty;
            Box::new(if keep { side } else { self.cast(side, if is_plain_factor { Type::Float } else { ty }) })
        };
        node(ExprKind::Binary(op, side(left), side(right)), ty, span).into()
    }

    fn coalesce(&mut self, left: Typed, right: Typed, span: Span) -> Typed {
        if !left.ty.is_nullable() && !matches!(left.ty, Ty::Null | Ty::Never | Ty::Error) {
            let message = format!("`??` replaces only `null`, and {} is never `null`", self.describe(left.ty));
            let warning = Diagnostic::warning("never-null", right.span(), message).label("this is never used");
            self.report(warning.help("to replace 0 or `false`, write `if x { x } else { y }`"));
            self.coerce(right, left.ty, format_args!("the left side of `??` is"));
            return left;
        }
        let ty = match left.ty {
            Ty::Null | Ty::Never => return Typed { expr: sequence(vec![left.expr], right.expr, span), ty: right.ty },
            Ty::Error => return Typed::error(span),
            ty => ty,
        };
        let right = self.coerce(right, ty, format_args!("the left side of `??` is"));
        Typed::new(ExprKind::OrElse(Box::new(left.expr), Box::new(right)), ty, span)
    }

    pub(super) fn compare(&mut self, op: Comparison, left: Typed, right: Typed, span: Span) -> Typed {
        let left = self.name_as_entity(left, right.ty);
        let right = self.name_as_entity(right, left.ty);
        let is_order = !matches!(op, Comparison::Eq | Comparison::Ne);
        let (left_ty, right_ty) = match (arithmetic_type(left.ty), arithmetic_type(right.ty), left.ty.unify(right.ty)) {
            (_, _, Some(Ty::Error)) => return Typed::error(span),
            (Some(a), Some(b), _) if left.ty.is_numeric() || right.ty.is_numeric() => {
                (Ty::Is(exact_type(&left.expr, a, b)), Ty::Is(exact_type(&right.expr, b, a)))
            }
            (_, _, Some(Ty::Null | Ty::Never)) => (Ty::NUMBER, Ty::NUMBER),
            (_, _, Some(ty)) if !is_order || ty.is_enum() || ty.is_numeric() => (ty, ty),
            (_, _, common) => {
                self.refuse_comparison(&left, &right, common, span);
                return boolean(false, span).into();
            }
        };
        let (left, right) = (self.convert(left, left_ty), self.convert(right, right_ty));
        node(ExprKind::Compare(op, Box::new(left), Box::new(right)), Type::Bool, span).into()
    }

    fn refuse_comparison(&mut self, left: &Typed, right: &Typed, common: Option<Ty>, span: Span) {
        if let Some(ty) = common {
            let error = Diagnostic::error("type-mismatch", span, format!("{} has no order", self.describe(ty)));
            return self.report(error.help("only numbers and enums have one; `=` and `!=` compare anything"));
        }
        let (this, that) = (self.describe(left.ty), self.describe(right.ty));
        let error = Diagnostic::error("type-mismatch", right.span(), format!("cannot compare {this} with {that}"));
        let help = match left.ty {
            Ty::Null | Ty::TEXT => self.known_conversion(left, right.ty).map(Help::words_only),
            _ => None,
        };
        let help = help.unwrap_or_else(|| self.conversion_help(right, left.ty));
        self.report(error.label(that).related(left.span(), this).help(help));
    }
}

/// The type to compare a numeric value as. Beside a float, a small whole constant is one too, which is exact.
fn exact_type(value: &Expr, own: Type, other: Type) -> Type {
    let is_small = constant_value(value).is_some_and(|value| value.abs() <= f64::from(u32::MAX));
    if is_small && other.is_float() && !own.is_float() { Type::Float } else { own }
}

/// Help for the comparisons that are habits from elsewhere.
fn comparison_help(comparison: &ast::Expr, (left_ty, right_ty): (Ty, Ty)) -> Option<&'static str> {
    let Ast::Binary { left, right, .. } = &comparison.kind else { return None };
    let is_id = |side: &ast::Expr| match &side.kind {
        Ast::Path { name, .. } => name.text == "id",
        _ => bare_name(side).is_some_and(|name| name.text == "id"),
    };
    if is_id(left) && right_ty.is_entity() || is_id(right) && left_ty.is_entity() {
        return Some("`id` is a number. Compare the entities themselves, as in `$a != $b`");
    }
    match left.kind {
        _ if left_ty != Ty::BOOL => None,
        Ast::Binary { .. } => Some("comparisons do not chain: write `a < b and b < c`"),
        Ast::Unary { op: UnaryOp::Not, .. } => Some("`not` binds tightly: write `not (a = b)`"),
        _ => None,
    }
}
