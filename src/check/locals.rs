//! A walk over every local in a finished expression, for what is known only at the end of its routine.

use super::Map;
use crate::program::{Expr, ExprKind, Local, Part, Query, SetRef};
use crate::words::PoolId;

/// Visits every use and declaration of a local. On the way, the draw of each binding gets its `forms`.
pub(super) fn for_each_local(
    root: &mut Expr,
    forms: &Map<Local, Map<PoolId, Local>>,
    visit: &mut dyn FnMut(&mut Local),
) {
    let mut walk = Walk { pending: vec![root], visit };
    while let Some(expr) = walk.pending.pop() {
        if let ExprKind::Let(local, value) = &mut expr.kind
            && let (ExprKind::Draw(draw), Some(forms)) = (&mut value.kind, forms.get(local))
        {
            draw.forms = forms.iter().map(|(&pool, &local)| (pool, local)).collect();
        }
        walk.expr(expr);
    }
}

struct Walk<'e, 'v> {
    pending: Vec<&'e mut Expr>,
    visit: &'v mut dyn FnMut(&mut Local),
}

impl<'e> Walk<'e, '_> {
    fn expr(&mut self, expr: &'e mut Expr) {
        use ExprKind::*;
        let pending = &mut self.pending;
        match &mut expr.kind {
            Const(_) | Literal(_) | Stop | Exhausted(_) => {}
            Local(local) => (self.visit)(local),
            Let(local, value) | Assign(local, value) => {
                (self.visit)(local);
                pending.push(value);
            }
            Create(_, local, name) => {
                (self.visit)(local);
                pending.extend(name.as_deref_mut());
            }
            Get(a, _) | Convert(a) | Not(a) | Unary(_, a) | Chance(a) | Mark(a) | SinceLast(a) | Debug(a) => {
                pending.push(a);
            }
            Set(a, _, b) | Add(a, _, b) | Remove(a, _, b) | Compare(_, a, b) | Binary(_, a, b) => {
                pending.extend([&mut **a, b]);
            }
            OrElse(a, b) | Repeat(a, b) | Random(a, b) => pending.extend([&mut **a, b]),
            Related(a, b, c) => pending.extend([&mut **a, b, c]),
            Return(a) | Fail(a) => pending.extend(a.as_deref_mut()),
            And(all) | Or(all) | Block(all) | Call { args: all, .. } | Fire(_, all) => pending.extend(all),
            If(arms, otherwise) => {
                pending.extend(arms.iter_mut().flat_map(|(a, b)| [a, b]).chain(otherwise.as_deref_mut()));
            }
            Weighted(total, arms, otherwise) => {
                pending.extend(total.as_deref_mut());
                pending.extend(arms.iter_mut().flat_map(|(a, b)| [a, b]).chain(otherwise.as_deref_mut()));
            }
            Schedule { entity, year, captures, .. } => {
                pending.extend([&mut **entity, year].into_iter().chain(captures))
            }
            Text(parts) => self.parts(parts),
            Record { parts, weight, .. } => {
                pending.push(weight);
                self.parts(parts);
            }
            Count(query) => self.query(query, None),
            Pick(query, by) => self.query(query, by.as_deref_mut()),
            Each(query, a) | Fold(_, query, a) => self.query(query, Some(a)),
            Draw(draw) => {
                draw.forms.iter_mut().for_each(|(_, local)| (self.visit)(local));
                pending.extend(draw.context.iter_mut().flat_map(|(_, variables)| variables));
            }
            Contains(SetRef::Prop(a, _) | SetRef::Old(a), b) => pending.extend([&mut **a, b]),
            Size(SetRef::Prop(a, _) | SetRef::Old(a)) => pending.push(a),
        }
    }

    fn query(&mut self, query: &'e mut Query, operand: Option<&'e mut Expr>) {
        (self.visit)(&mut query.var);
        self.pending.extend(query.clauses.iter_mut().chain(operand));
    }

    fn parts(&mut self, parts: &'e mut [Part]) {
        for part in parts {
            match part {
                Part::Literal(_) | Part::Secret => {}
                Part::Value(a) | Part::Mention(a) => self.pending.push(a),
                Part::Set(SetRef::Prop(a, _) | SetRef::Old(a)) => self.pending.push(a),
                Part::Link(a, inner) => {
                    self.pending.push(a);
                    self.parts(inner);
                }
                Part::Modified(inner, modifiers) => {
                    self.pending.extend(modifiers.iter_mut().filter_map(|(_, count)| count.as_mut()));
                    self.parts(inner);
                }
            }
        }
    }
}
