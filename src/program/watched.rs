//! Finds the properties that a trigger's predicate reads from the changed entity, also through calls.
//!
//! Each local that holds an entity is a node. A read of a property spreads back from its node to every local whose
//! entity may have flowed into it, and so in the end to the triggers.

use super::{Bodies, Expr, ExprKind, Local, PropId, Read, RoutineId, Rule, RuleKind, Type};
use crate::maps::{Map, Set, dedup};

type Node = (RoutineId, Local);

/// A trigger's entity. The old values follow it.
const CHANGED: Local = Local(0);

struct Flows<'a> {
    code: Bodies<'a>,
    /// For each node, the nodes that flow into it.
    sources: Map<Node, Vec<usize>>,
    readers: Map<PropId, Vec<usize>>,
    called: Set<RoutineId>,
}

/// Fills in [`Trigger::watched`](super::Trigger::watched).
pub(crate) fn find_watched(code: Bodies, rules: &mut [Rule]) {
    let mut flows = Flows::new(code);
    let mut triggers = Map::default();
    for rule in rules {
        let RuleKind::Trigger(trigger) = &mut rule.kind else { continue };
        trigger.clauses.iter().for_each(|clause| flows.visit(rule.routine, clause));
        let is_read = |&(at, _): &(u32, &PropId)| trigger.clauses.iter().any(|clause| clause.mentions(Local(at)));
        trigger.watched = (CHANGED.0 + 1..).zip(&trigger.olds).filter(is_read).map(|(_, &prop)| prop).collect();
        triggers.insert((rule.routine, CHANGED), &mut trigger.watched);
    }
    flows.spread(|node, prop| triggers.get_mut(node).into_iter().for_each(|watched| watched.push(prop)));
    triggers.into_values().for_each(dedup);
}

/// The same for the clauses of a tale's step, which are in no routine.
pub(crate) fn watched_by<'e>(code: Bodies, clauses: impl Iterator<Item = &'e Expr>, changed: Local) -> Vec<PropId> {
    const OUTSIDE: RoutineId = RoutineId(u32::MAX);
    let (mut flows, mut watched) = (Flows::new(code), vec![]);
    clauses.for_each(|clause| flows.visit(OUTSIDE, clause));
    flows.spread(|&node, prop| watched.extend((node == (OUTSIDE, changed)).then_some(prop)));
    watched
}

impl<'a> Flows<'a> {
    fn new(code: Bodies<'a>) -> Self {
        Flows { code, sources: Map::default(), readers: Map::default(), called: Set::default() }
    }

    /// Follows the calls, and tells each node of each property that is read from its entity.
    fn spread(mut self, mut reads: impl FnMut(&Node, PropId)) {
        for at in 0.. {
            let Some(&function) = self.called.get_index(at) else { break };
            self.visit(function, &self.code.routines[function.index()].body);
        }
        let mut readers = Vec::from_iter(self.readers);
        readers.sort_by_key(|(prop, _)| *prop);
        let mut last_seen = vec![None; self.sources.len()];
        for (prop, mut pending) in readers {
            while let Some(at) = pending.pop() {
                if let Some((node, sources)) = self.sources.get_index(at)
                    && last_seen[at].replace(prop) != Some(prop)
                {
                    pending.extend(sources);
                    reads(node, prop);
                }
            }
        }
    }

    fn visit(&mut self, routine: RoutineId, e: &Expr) {
        match &e.kind {
            // What a failed assertion shows decides nothing.
            ExprKind::Fail(_) => return,
            ExprKind::Let(local, value) | ExprKind::Assign(local, value) => {
                self.flow(routine, value, (routine, *local))
            }
            ExprKind::Call { routine: callee, args, .. } => {
                self.called.insert(*callee);
                (0..).zip(args).for_each(|(at, arg)| self.flow(routine, arg, (*callee, Local(at))));
            }
            _ => e.own().for_reads(self.code.schema, &mut |read| {
                if let Read::Prop(entity, prop) = read {
                    let nodes = self.nodes(routine, entity);
                    self.readers.entry(prop).or_default().extend(nodes);
                }
            }),
        }
        e.for_children(&mut |child| self.visit(routine, child));
    }

    fn flow(&mut self, routine: RoutineId, value: &Expr, target: Node) {
        let nodes = self.nodes(routine, value);
        if !nodes.is_empty() {
            self.sources.entry(target).or_default().extend(nodes);
        }
    }

    /// The locals whose entity an expression may give as it is.
    fn nodes(&mut self, routine: RoutineId, e: &Expr) -> Vec<usize> {
        let (mut nodes, mut pending) = (vec![], Vec::from_iter(matches!(e.ty, Type::Entity(_)).then_some(e)));
        while let Some(e) = pending.pop() {
            match &e.kind {
                &ExprKind::Local(local) => {
                    let entry = self.sources.entry((routine, local));
                    nodes.push(entry.index());
                    entry.or_default();
                }
                ExprKind::OrElse(left, right) => pending.extend([&**left, right]),
                ExprKind::Block(steps) => pending.extend(steps.last()),
                ExprKind::If(arms, rest) => pending.extend(arms.iter().map(|arm| &arm.1).chain(rest.as_deref())),
                _ => {}
            }
        }
        nodes
    }
}
