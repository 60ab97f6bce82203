//! The types that an expression can have while it is checked, and the conversions between them.

use std::fmt::Arguments;

use super::Checker;
use super::slots::modified;
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::edition::Edition;
use crate::program::{Expr, ExprKind, Local, PropId, Type, snapped};
use crate::words::Modifier;

/// A type of the program, or one of the cases that never reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Ty {
    Is(Type),
    /// `null`, until its place gives it a type.
    Null,
    /// Ends only by `return` or a stop, so it fits anywhere.
    Never,
    /// A set property, which only a few places take.
    Set(PropId),
    /// Unknown because of a fault that is already reported. It fits anywhere, in silence.
    Error,
}

impl Ty {
    pub(super) const VOID: Ty = Ty::Is(Type::Void);
    pub(super) const BOOL: Ty = Ty::Is(Type::Bool);
    pub(super) const NUMBER: Ty = Ty::Is(Type::Number);
    pub(super) const FLOAT: Ty = Ty::Is(Type::Float);
    pub(super) const TEXT: Ty = Ty::Is(Type::Text);

    /// The type in the program. The other cases have no value there.
    pub(super) fn lowered(self) -> Type {
        if let Ty::Is(ty) = self { ty } else { Type::Void }
    }

    pub(super) fn is_numeric(self) -> bool {
        matches!(self, Ty::Is(Type::Number | Type::Float | Type::Percentage))
    }

    pub(super) fn is_enum(self) -> bool {
        matches!(self, Ty::Is(Type::Enum(_)))
    }

    pub(super) fn is_entity(self) -> bool {
        matches!(self, Ty::Is(Type::Entity(_)))
    }

    pub(super) fn is_nullable(self) -> bool {
        self == Ty::TEXT || self.is_enum() || self.is_entity()
    }

    /// Whether a value of this type may be stored, passed or returned as the other.
    pub(super) fn fits(self, to: Ty) -> bool {
        match (self, to) {
            (Ty::Error | Ty::Never, _) | (_, Ty::Error) => true,
            _ if self == to => true,
            (Ty::Null, _) => to.is_nullable(),
            _ => self.is_numeric() && (to.is_numeric() || to.is_enum()) || self.is_enum() && to.is_numeric(),
        }
    }

    /// The one type that can stand for both, as for the arms of an `if`.
    pub(super) fn unify(self, other: Ty) -> Option<Ty> {
        match (self, other) {
            (Ty::Error, _) | (_, Ty::Error) => Some(Ty::Error),
            (Ty::Never, ty) | (ty, Ty::Never) => Some(ty),
            _ if self == other => Some(self),
            (Ty::Null, ty) | (ty, Ty::Null) => ty.is_nullable().then_some(ty),
            _ if self.is_numeric() && other.is_numeric() => Some(Ty::Is(wider(self.lowered(), other.lowered()))),
            _ => None,
        }
    }
}

/// The type of the sum of two numeric values.
pub(super) fn wider(a: Type, b: Type) -> Type {
    [Type::Percentage, Type::Float].into_iter().find(|&ty| a == ty || b == ty).unwrap_or(Type::Number)
}

/// A checked expression.
#[derive(Clone)]
pub(super) struct Typed {
    pub expr: Expr,
    pub ty: Ty,
}

impl Typed {
    pub(super) fn new(kind: ExprKind, ty: Ty, span: Span) -> Typed {
        Typed { expr: node(kind, ty.lowered(), span), ty }
    }

    pub(super) fn null(span: Span) -> Typed {
        Typed { expr: nothing(span), ty: Ty::Null }
    }

    pub(super) fn error(span: Span) -> Typed {
        Typed { expr: nothing(span), ty: Ty::Error }
    }

    pub(super) fn span(&self) -> Span {
        self.expr.span
    }
}

impl From<Expr> for Typed {
    fn from(expr: Expr) -> Typed {
        Typed { ty: Ty::Is(expr.ty), expr }
    }
}

pub(super) fn node(kind: ExprKind, ty: Type, span: Span) -> Expr {
    Expr { kind, ty, span }
}

pub(super) fn statement(kind: ExprKind, span: Span) -> Expr {
    node(kind, Type::Void, span)
}

pub(super) fn nothing(span: Span) -> Expr {
    statement(ExprKind::Block(vec![]), span)
}

pub(super) fn number(value: i64, span: Span) -> Expr {
    node(ExprKind::Const(value as u64), Type::Number, span)
}

pub(super) fn float(value: f64, ty: Type, span: Span) -> Expr {
    // Adding zero turns -0 into 0, whose bits are those of the unset value.
    node(ExprKind::Const((value + 0.0).to_bits()), ty, span)
}

pub(super) fn boolean(value: bool, span: Span) -> Expr {
    node(ExprKind::Const(value.into()), Type::Bool, span)
}

pub(super) fn not(condition: Expr) -> Expr {
    let span = condition.span;
    node(ExprKind::Not(Box::new(condition)), Type::Bool, span)
}

pub(super) fn bind(local: Local, value: Expr) -> Expr {
    let span = value.span;
    statement(ExprKind::Let(local, Box::new(value)), span)
}

/// Runs `first`, then has the value of `last`.
pub(super) fn sequence(mut first: Vec<Expr>, last: Expr, span: Span) -> Expr {
    if first.is_empty() {
        return last;
    }
    let ty = last.ty;
    first.push(last);
    node(ExprKind::Block(first), ty, span)
}

/// The value of a numeric or enum constant.
pub(super) fn constant_value(expr: &Expr) -> Option<f64> {
    match (&expr.kind, expr.ty) {
        (&ExprKind::Const(bits), Type::Number | Type::Enum(_)) => Some(bits as i64 as f64),
        (&ExprKind::Const(bits), Type::Float | Type::Percentage) => Some(f64::from_bits(bits)),
        _ => None,
    }
}

/// Whether a value holds as a condition.
pub(super) fn truth(value: Typed) -> Expr {
    let span = value.span();
    match (value.ty, &value.expr.kind) {
        (Ty::BOOL, _) => value.expr,
        (Ty::Is(_), &ExprKind::Const(bits)) => boolean(bits != 0, span),
        (Ty::Is(_), _) => node(ExprKind::Convert(Box::new(value.expr)), Type::Bool, span),
        _ => unset_after(value.expr, Type::Bool),
    }
}

/// The unset value of a type, after running what has no value itself.
fn unset_after(expr: Expr, ty: Type) -> Expr {
    let span = expr.span;
    let first = if matches!(&expr.kind, ExprKind::Block(items) if items.is_empty()) { vec![] } else { vec![expr] };
    sequence(first, node(ExprKind::Const(0), ty, span), span)
}

impl Checker<'_> {
    /// Converts a value that is known to fit.
    pub(super) fn convert(&self, value: Typed, to: Ty) -> Expr {
        match (value.ty, to) {
            (Ty::Is(_), Ty::Is(to)) => self.cast(value.expr, to),
            (_, Ty::Is(to)) if to != Type::Void => unset_after(value.expr, to),
            _ => value.expr,
        }
    }

    /// Converts among the numeric types and enums, at load if the value is a constant.
    pub(super) fn cast(&self, expr: Expr, to: Type) -> Expr {
        /// Whole numbers up to this size are exact as floats.
        const EXACT: f64 = (1u64 << 53) as f64;
        let span = expr.span;
        let whole = |value: f64| if self.edition == Edition::First { value } else { snapped(value) };
        match (constant_value(&expr), to) {
            _ if expr.ty == to => expr,
            (Some(value), Type::Float | Type::Percentage) => float(value, to, span),
            (Some(value), Type::Number) if value.abs() <= EXACT => number(whole(value) as i64, span),
            (Some(value), Type::Enum(id)) => {
                let last = self.schema.enums[id.index()].values.len() as u64;
                node(ExprKind::Const((whole(value) as u64).min(last)), to, span)
            }
            _ => node(ExprKind::Convert(Box::new(expr)), to, span),
        }
    }

    /// Converts a value for a place that `wants` it, such as "`coin` holds", or reports that it does not fit.
    pub(super) fn coerce(&mut self, value: Typed, to: Ty, wants: Arguments) -> Expr {
        let value = self.name_as_entity(value, to);
        if value.ty.fits(to) {
            return self.convert(value, to);
        }
        let message = format!("{wants} {}, but this is {}", self.describe(to), self.describe(value.ty));
        self.mismatch(message, &value, to);
        node(ExprKind::Const(0), to.lowered(), value.span())
    }

    /// Reports a value that stands where another type is wanted.
    pub(super) fn mismatch(&mut self, message: String, value: &Typed, wanted: Ty) {
        let error = Diagnostic::error("type-mismatch", value.span(), message).label(self.describe(value.ty));
        self.report(error.help(self.conversion_help(value, wanted)));
    }

    /// What to write so that a value has the wanted type.
    pub(super) fn conversion_help(&self, value: &Typed, wanted: Ty) -> Help {
        self.known_conversion(value, wanted).unwrap_or_else(|| format!("put {} here", self.describe(wanted)).into())
    }

    pub(super) fn known_conversion(&self, value: &Typed, wanted: Ty) -> Option<Help> {
        let quoted = if let ExprKind::Literal(text) = &value.expr.kind { Some(&**text) } else { None };
        Some(match (value.ty, wanted) {
            (Ty::Null, Ty::BOOL) => "a bool is never `null`: it starts as `false`".into(),
            (Ty::Null, _) if wanted.is_numeric() => "a number is never `null`: it starts as 0".into(),
            (_, Ty::TEXT) => "to print a value, put it in a hole of a string: '{…}'".into(),
            (_, Ty::Is(Type::Enum(id))) => {
                let info = &self.enums[id.index()];
                let spelled = quoted.and_then(|text| info.values.get_key_value(&*text.replace(' ', "_")));
                let value = format!("{}.{}", info.name, spelled.or(info.values.first())?.0);
                Help {
                    text: format!("write a value of the enum, such as `{value}`"),
                    replacement: spelled.map(|_| value),
                }
            }
            (Ty::TEXT, _) if wanted.is_numeric() && quoted?.parse::<f64>().is_ok_and(f64::is_finite) => {
                Help::replacing(format!("write it without quotes: `{}`", quoted?), quoted?)
            }
            (Ty::TEXT, Ty::Is(Type::Entity(id))) => {
                format!("to find one by its name, write `pick {} $v: (name = …)`", self.type_name(id)).into()
            }
            (Ty::TEXT, Ty::BOOL) if quoted.is_some() => Help {
                text: "write `true` or `false`, without quotes".into(),
                replacement: quoted.filter(|text| matches!(*text, "true" | "false")).map(str::to_owned),
            },
            (_, Ty::BOOL) if value.ty.is_nullable() => "to ask whether it is set, write `… != null`".into(),
            (_, Ty::BOOL) => "write `true`, `false` or a comparison".into(),
            (Ty::BOOL, _) if wanted.is_numeric() => "write `if … { 1 } else { 0 }`".into(),
            (Ty::Is(Type::Entity(id)), Ty::Is(Type::Entity(_))) => {
                let prop = self.types[id.index()].first_of_type.get(&wanted)?;
                format!("its property `.{prop}` is {}", self.describe(wanted)).into()
            }
            _ => return None,
        })
    }

    /// A type as a phrase: "a number", "a `Person`".
    pub(super) fn describe(&self, ty: Ty) -> String {
        let named = |name: &str| {
            let article = if modified(name, [Modifier::A]).starts_with("an ") { "an" } else { "a" };
            format!("{article} `{name}`")
        };
        match ty {
            Ty::Is(Type::Void) | Ty::Never | Ty::Error => "no value".into(),
            Ty::Is(Type::Bool) => "a bool".into(),
            Ty::Is(Type::Number) => "a number".into(),
            Ty::Is(Type::Float) => "a float".into(),
            Ty::Is(Type::Percentage) => "a percentage".into(),
            Ty::Is(Type::Text) => "a string".into(),
            Ty::Is(Type::Enum(id)) => named(self.enums[id.index()].name),
            Ty::Is(Type::Entity(id)) => named(self.type_name(id)),
            Ty::Is(Type::OldSet(_)) | Ty::Set(_) => "a set".into(),
            Ty::Null => "`null`".into(),
        }
    }
}
