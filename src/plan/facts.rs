//! What can be told of an expression without running it.

use crate::order::dedup;
use crate::program::{Binary, Expr, ExprKind, Local, Program, PropId, RoutineId, RuleKind, SetRef, Type, TypeId};
use crate::world::value::from_float;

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

/// Errs toward yes.
pub(crate) fn can_fault(e: &Expr) -> bool {
    use ExprKind::*;
    e.any(&|e| match &e.kind {
        Const(_) | Literal(_) | Local(_) | Get(..) | Not(_) | And(_) | Or(_) | OrElse(..) | Compare(..) | Size(_)
        | Contains(..) | SinceLast(_) | If(..) | Block(_) | Let(..) => false,
        Binary(op, ..) => !matches!(op, self::Binary::Min | self::Binary::Max),
        Convert(from) => from.ty.is_float() && e.ty == Type::Number,
        _ => true,
    })
}

/// All that the value of a pure expression depends on.
#[derive(Default)]
pub(crate) struct Reads {
    pub props: Vec<PropId>,
    /// The types that it queries.
    pub types: Vec<TypeId>,
    /// The variables from outside it.
    pub locals: Vec<Local>,
}

/// How many functions [`reads`] follows before it gives up.
const MOST_FUNCTIONS: usize = 16;

/// What an expression reads, unless that includes marks, tables or text, which keep no count of their changes.
pub(crate) fn reads(program: &Program, e: &Expr) -> Option<Reads> {
    let mut reads = Reads::default();
    let (mut bound, mut called, mut known) = (vec![], Vec::<RoutineId>::new(), true);
    let (mut body, mut followed) = (e, 0);
    loop {
        body.walk(&mut |e| match &e.kind {
            ExprKind::Local(local) if followed == 0 && !bound.contains(local) => {
                known &= !matches!(e.ty, Type::Text | Type::OldSet(_));
                reads.locals.push(*local);
            }
            ExprKind::Let(local, _) => bound.push(*local),
            ExprKind::Get(_, prop)
            | ExprKind::Contains(SetRef::Prop(_, prop), _)
            | ExprKind::Size(SetRef::Prop(_, prop)) => {
                reads.props.push(*prop);
            }
            ExprKind::Each(query, _) | ExprKind::Count(query) | ExprKind::Fold(_, query, _) => {
                bound.push(query.var);
                reads.types.push(query.ty);
            }
            ExprKind::Related(a, b, _) => {
                for ty in [a.ty, b.ty] {
                    let Type::Entity(ty) = ty else { continue };
                    reads.props.extend(&program.schema.types[ty.index()].parents);
                }
            }
            ExprKind::Call { routine, .. } if !called.contains(routine) => called.push(*routine),
            ExprKind::SinceLast(_) | ExprKind::Exhausted(_) | ExprKind::Text(_) | ExprKind::Debug(_) => known = false,
            _ => {}
        });
        if !known || called.len() > MOST_FUNCTIONS {
            return None;
        }
        let Some(next) = called.get(followed) else { break };
        (body, followed) = (&program.routines[next.index()].body, followed + 1);
    }
    dedup(&mut reads.props);
    dedup(&mut reads.types);
    dedup(&mut reads.locals);
    Some(reads)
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
