//! Constants, and how often properties are read. What code does is for [`Effects`](crate::program::Effects) to tell.

use crate::program::value::from_float;
use crate::program::{Expr, ExprKind, Program, RuleKind, Type};

/// The value of a constant that is no string, as a world holds it.
pub(crate) fn constant(e: &Expr) -> Option<u64> {
    match e.kind {
        ExprKind::Const(bits) => Some(held(bits, e.ty)),
        _ => None,
    }
}

/// A value of the typed program, as a world holds it.
pub(crate) fn held(bits: u64, ty: Type) -> u64 {
    if ty.is_float() { from_float(f64::from_bits(bits)) } else { bits }
}

/// The operand of a conversion that changes no bits.
pub(crate) fn unconverted(e: &Expr) -> &Expr {
    match &e.kind {
        ExprKind::Convert(from) => match (from.ty, e.ty) {
            (Type::Enum(_) | Type::Entity(_), Type::Number) => unconverted(from),
            (a, b) if a == b || a.is_float() && b.is_float() => unconverted(from),
            _ => e,
        },
        ExprKind::Block(all) if all.len() == 1 && all[0].ty == e.ty => unconverted(&all[0]),
        _ => e,
    }
}

/// By property: the number of places in the story that read it.
pub(crate) fn read_counts(program: &Program) -> Vec<u32> {
    let mut counts = vec![0; program.schema.props.len()];
    for rule in &program.rules {
        if let RuleKind::Trigger(trigger) = &rule.kind {
            trigger.olds.iter().for_each(|prop| counts[prop.index()] += 1);
        }
    }
    program.for_roots(&mut |root| {
        root.walk(&mut |e| {
            if let ExprKind::Get(_, prop) = e.kind {
                counts[prop.index()] += 1;
            }
        });
    });
    counts
}
