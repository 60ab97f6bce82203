//! Which statements could have done a thing. The ledger holds no lines, so they are found in the program.

use crate::diagnostic::Span;
use crate::history::changes::written;
use crate::history::{Firing, World};
use crate::program::{Expr, ExprKind, Program, PropId, RoutineId};
use crate::world::ledger::Raw;
use crate::world::texts::TextId;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Places<'a> {
    world: &'a World,
    /// The statements with an effect that a routine can come to, and whether that is through its blocks too.
    effects: BTreeMap<(RoutineId, bool), Vec<&'a Expr>>,
}

impl<'a> Places<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        Places { world, effects: BTreeMap::new() }
    }

    /// The statements within a firing's reach that fit.
    pub(super) fn find(&mut self, firing: &Firing, fits: impl Fn(&ExprKind) -> bool) -> Vec<Span> {
        let program = &self.world.story.0.program;
        let rule = program.rules[firing.rule_id.index()].routine;
        let key = firing.routine.map_or((rule, true), |routine| (routine, false));
        let effects = self.effects.entry(key).or_insert_with(|| effects(program, key.0, key.1));
        in_order(effects.iter().filter(|effect| fits(&effect.kind)).map(|effect| effect.span))
    }

    /// The statements that could have made an entry of the firing, a change or a creation.
    pub(super) fn of_entry(&mut self, firing: &Firing, entry: &Raw) -> Vec<Span> {
        let world = self.world;
        let schema = &world.story.0.program.schema;
        self.find(firing, |effect| match (effect, entry) {
            (ExprKind::MakeLand, _) => true,
            (ExprKind::Create(ty, ..), Raw::Created(created, ..)) => ty == created,
            (ExprKind::Create(ty, _, name, _), Raw::Changed(prop, ..)) => {
                schema.types[ty.index()].name_prop == *prop
                    && name.as_ref().is_none_or(|name| could_give(world, name, entry))
            }
            (ExprKind::Set(_, prop, value), Raw::Changed(changed, ..))
            | (ExprKind::Add(_, prop, value), Raw::Added(changed, ..))
            | (ExprKind::Remove(_, prop, value), Raw::Removed(changed, ..)) => {
                prop == changed && could_give(world, value, entry)
            }
            _ => false,
        })
    }
}

/// Every statement of the story that writes a property.
pub(super) fn writers(program: &Program, prop: PropId) -> Vec<Span> {
    let mut found = vec![];
    program.for_roots(&mut |root| {
        root.walk(&mut |e| match e.kind {
            ExprKind::Set(_, written, _) | ExprKind::Add(_, written, _) if written == prop => found.push(e.span),
            ExprKind::MakeLand if program.schema.map.is_some_and(|map| map.props.contains(&prop)) => found.push(e.span),
            ExprKind::Create(ty, _, Some(_), _) if program.schema.types[ty.index()].name_prop == prop => {
                found.push(e.span)
            }
            _ => {}
        });
    });
    in_order(found)
}

fn in_order(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    BTreeSet::from_iter(spans).into_iter().collect()
}

/// False only for a constant that is not the value which the change wrote.
fn could_give(world: &World, value: &Expr, change: &Raw) -> bool {
    let Some((_, _, bits)) = written(change) else { return true };
    match &value.kind {
        // A float may have been clamped.
        ExprKind::Const(constant) if !value.ty.is_float() => *constant == bits,
        ExprKind::Literal(text) => bits != 0 && world.machine.store.texts.get(bits as TextId) == &**text,
        _ => true,
    }
}

/// The statements with an effect in a routine, in the functions that it calls and, if asked, in the blocks that it
/// schedules.
fn effects(program: &Program, routine: RoutineId, blocks: bool) -> Vec<&Expr> {
    use ExprKind::*;
    let (mut found, mut seen, mut pending) = (vec![], BTreeSet::from([routine]), vec![routine]);
    while let Some(routine) = pending.pop() {
        program.routines[routine.index()].body.walk(&mut |e| {
            if matches!(e.kind, Set(..) | Add(..) | Remove(..) | Create(..) | Fire(..) | Schedule { .. } | MakeLand) {
                found.push(e);
            }
            match e.kind {
                Call { routine, .. } if seen.insert(routine) => pending.push(routine),
                Schedule { block, .. } if blocks && seen.insert(block) => pending.push(block),
                _ => {}
            }
        });
    }
    found
}
