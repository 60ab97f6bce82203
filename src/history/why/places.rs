//! Which statements could have done a thing. The ledger holds no lines, so they are found in the program.

use super::author::Author;
use crate::diagnostic::Span;
use crate::history::changes::written;
use crate::history::{Firing, History, RuleKind};
use crate::program::{Expr, ExprKind, IMPORT_RULE, Program, PropId, RuleId, Type};
use crate::world::ledger::Raw;
use crate::world::texts::TextId;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Places<'a> {
    world: &'a History,
    /// The statements with an effect that a rule can come to, or one of its blocks, or any of them.
    effects: BTreeMap<(RuleId, Option<Span>, bool), Vec<&'a Expr>>,
}

impl<'a> Places<'a> {
    pub(super) fn new(world: &'a History) -> Self {
        Places { world, effects: BTreeMap::new() }
    }

    /// The statements within a firing's reach that fit.
    pub(super) fn find(&mut self, firing: &Firing, fits: impl Fn(Author, &ExprKind) -> bool) -> Vec<Span> {
        let Some(author) = Author::of(self.world, firing) else { return vec![] };
        let (program, is_block) = (author.program, firing.kind == RuleKind::Block);
        let effects = self.effects.entry((firing.rule_id, firing.block, is_block)).or_insert_with(|| {
            let all = program.statements(author.rule.routine, is_block);
            let ran = all.iter().find_map(|statement| match statement.kind {
                ExprKind::Schedule { block, .. } if Some(body(author, block)) == firing.block => Some(block),
                _ => None,
            });
            ran.map_or(all, |block| program.statements(block, false))
        });
        in_order(effects.iter().filter(|effect| fits(author, &effect.kind)).map(|effect| author.span(effect.span)))
    }

    /// The statements of a firing that could have scheduled a block. One that has been edited since may be any.
    pub(super) fn of_block(&mut self, firing: &Firing, ran: Option<Span>) -> Vec<Span> {
        let is_it = |author: Author, e: &ExprKind| matches!(*e, ExprKind::Schedule { block, .. } if Some(body(author, block)) == ran);
        let same = Some(self.find(firing, is_it)).filter(|places| !places.is_empty());
        same.unwrap_or_else(|| self.find(firing, |_, e| matches!(e, ExprKind::Schedule { .. })))
    }

    /// The statements that could have made an entry of the firing, a change or a creation.
    pub(super) fn of_entry(&mut self, firing: &Firing, entry: &Raw) -> Vec<Span> {
        let world = self.world;
        let schema = &world.story.0.program.schema;
        if let Some(row) = data_row(world, firing, entry) {
            return vec![row];
        }
        self.find(firing, |author, effect| match (effect, entry) {
            (ExprKind::MakeLand | ExprKind::Import, _) => true,
            (ExprKind::Create(ty, ..), Raw::Created(created, ..)) => author.ty(*ty) == *created,
            (ExprKind::Create(ty, _, name, _), Raw::Changed(prop, ..)) => {
                schema.types[author.ty(*ty).index()].name_prop == *prop
                    && name.as_ref().is_none_or(|name| could_give(world, author, name, entry))
            }
            (ExprKind::Set(_, prop, value), Raw::Changed(changed, ..))
            | (ExprKind::Add(_, prop, value), Raw::Added(changed, ..))
            | (ExprKind::Remove(_, prop, value), Raw::Removed(changed, ..)) => {
                author.prop(*prop) == *changed && could_give(world, author, value, entry)
            }
            _ => false,
        })
    }
}

/// The row of a data file that made an entry, unless that was in an earlier story.
fn data_row(world: &History, firing: &Firing, entry: &Raw) -> Option<Span> {
    let program = Author::of(world, firing).filter(|it| it.rule.name == IMPORT_RULE && !it.is_earlier())?.program;
    let entity = match *entry {
        Raw::Created(ty, row, _) => (ty, row),
        _ => written(entry).map(|(prop, row, _)| (program.schema.props[prop.index()].owner, row))?,
    };
    let mut rows = program.data.rows.iter().zip(&world.machine.imported);
    rows.find(|&(from, &row)| (from.ty, row) == entity).map(|(from, _)| from.span)
}

/// Every statement of the story that writes a property.
pub(super) fn writers(program: &Program, prop: PropId) -> Vec<Span> {
    let mut found = vec![];
    program.for_roots(&mut |root| {
        root.walk(&mut |e| match e.kind {
            ExprKind::Set(_, written, _) | ExprKind::Add(_, written, _) if written == prop => found.push(e.span),
            ExprKind::Import if program.data.cells.iter().any(|cell| cell.0 == prop) => found.push(e.span),
            ExprKind::MakeLand if program.schema.map.is_some_and(|map| map.props.contains(&prop)) => found.push(e.span),
            ExprKind::Create(ty, _, Some(_), _) if program.schema.types[ty.index()].name_prop == prop => {
                found.push(e.span)
            }
            _ => {}
        });
    });
    in_order(found)
}

fn body(author: Author, block: crate::program::RoutineId) -> Span {
    author.span(author.program.routines[block.index()].body.span)
}

fn in_order(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    BTreeSet::from_iter(spans).into_iter().collect()
}

/// False only for a constant that is not the value which the change wrote.
fn could_give(world: &History, author: Author, value: &Expr, change: &Raw) -> bool {
    let Some((prop, _, bits)) = written(change) else { return true };
    let declared = &world.story.0.program.schema.props[prop.index()];
    // Since then the value may have been converted, renumbered or amended.
    if author.is_earlier() && (value.ty != declared.ty || matches!(value.ty, Type::Enum(_) | Type::Text)) {
        return true;
    }
    match &value.kind {
        // A float may have been clamped.
        ExprKind::Const(constant) if !value.ty.is_float() => *constant == bits,
        ExprKind::Literal(text) => bits != 0 && world.machine.store.texts.get(bits as TextId) == &**text,
        _ => true,
    }
}
