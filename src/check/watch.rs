//! Finds the properties that a trigger's predicate reads from the changed entity, also through calls.
//!
//! Each local that holds an entity is a node. A read of a property spreads back from its node to every local whose
//! entity may have flowed into it, and so in the end to the triggers.

use super::{Checker, Map};
use crate::order::Order;
use crate::program::{Expr, ExprKind, Local, PropId, RoutineId, RuleKind, Type};

type Node = (RoutineId, Local);

#[derive(Default)]
pub(super) struct Watches {
    /// For each node, the nodes that flow into it.
    sources: Map<Node, Vec<usize>>,
    readers: Map<PropId, Vec<usize>>,
}

impl Watches {
    fn node(&mut self, node: Node) -> usize {
        let entry = self.sources.entry(node);
        let index = entry.index();
        entry.or_default();
        index
    }
}

/// Visits the locals whose entity an expression may give as it is.
fn for_each_source(expr: &Expr, visit: &mut impl FnMut(Local)) {
    let mut pending = vec![];
    let mut next = Some(expr);
    while let Some(expr) = next {
        match &expr.kind {
            &ExprKind::Local(local) => visit(local),
            ExprKind::OrElse(left, right) => pending.extend([&**left, right]),
            ExprKind::Block(steps) => pending.extend(steps.last()),
            ExprKind::If(arms, otherwise) => pending.extend(arms.iter().map(|arm| &arm.1).chain(otherwise.as_deref())),
            _ => {}
        }
        next = pending.pop();
    }
}

impl Checker<'_> {
    fn watching(&self, entity: &Expr) -> Option<RoutineId> {
        self.frame.routine.filter(|_| self.frame.watching && matches!(entity.ty, Type::Entity(_)))
    }

    pub(super) fn note_read(&mut self, entity: &Expr, prop: PropId) {
        let Some(routine) = self.watching(entity) else { return };
        for_each_source(entity, &mut |local| {
            let node = self.watches.node((routine, local));
            self.watches.readers.entry(prop).or_default().push(node);
        });
    }

    /// Notes that a value is stored in a local of this routine.
    pub(super) fn flow_into(&mut self, local: Local, value: &Expr) {
        if let Some(routine) = self.frame.routine {
            self.flow_to((routine, local), value);
        }
    }

    /// Notes that a value is stored in a local of any routine, as an argument is.
    pub(super) fn flow_to(&mut self, target: Node, value: &Expr) {
        let Some(routine) = self.watching(value) else { return };
        for_each_source(value, &mut |local| {
            let source = self.watches.node((routine, local));
            self.watches.sources.entry(target).or_default().push(source);
        });
    }

    pub(super) fn find_watched(&mut self) {
        let Watches { sources, readers } = std::mem::take(&mut self.watches);
        let mut readers = Vec::from_iter(readers);
        readers.order_by_key(|(prop, _)| *prop);
        let mut last_seen = vec![None; sources.len()];
        for (prop, mut pending) in readers {
            while let Some(node) = pending.pop() {
                let Some((&(routine, local), sources)) = sources.get_index(node) else { continue };
                if last_seen[node].replace(prop) == Some(prop) {
                    continue;
                }
                pending.extend(sources);
                if let (Local(0), Some(rule)) = (local, self.signatures[routine.index()].rule)
                    && let RuleKind::Trigger(trigger) = &mut self.rules[rule.index()].kind
                {
                    trigger.watched.push(prop);
                }
            }
        }
    }
}
