//! Dropping the start of a kept history. One firing takes its place, which makes the entities as they were by its end.

use super::ledger::{Ledger, Offset, Origin, Raw};
use super::sets::Sets;
use super::table::Row;
use super::{Blueprint, Store};
use crate::program::{PropId, RuleId, Schema, TypeId};

/// How much of a history goes.
pub(crate) struct Cut<'a> {
    /// The last year that goes, and where the next begins.
    pub year: i64,
    pub offset: Offset,
    /// How many of the host's calls go.
    pub calls: u32,
    /// That of the firing which takes its place.
    pub rule: RuleId,
    /// Whether players knew of an entity by then.
    pub is_known: &'a dyn Fn(TypeId, Row) -> bool,
}

/// Where the entries have gone.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    cut: Offset,
    firing: Offset,
    /// The end of that firing.
    pub start: Offset,
}

impl Shift {
    pub(crate) fn moved(self, entry: Offset) -> Offset {
        entry.checked_sub(self.cut).map_or(self.firing, |ahead| self.start + ahead)
    }
}

impl Store {
    /// The world is between two years.
    pub(crate) fn forget(&mut self, schema: &Schema, blueprint: &Blueprint, cut: &Cut) -> Shift {
        self.feed_taps();
        let mut ledger = Ledger::new(true);
        ledger.year(cut.year);
        let firing = ledger.firing(cut.rule, false, Origin::Calendar, 0);
        ledger.forgotten = self.ledger.forgotten + self.sum_up(schema, blueprint, cut, &mut ledger);
        let shift = Shift { cut: cut.offset, firing, start: ledger.end() };
        ledger.append(&self.ledger, cut.offset, |origin, cause| match origin {
            Origin::Calendar => cause.saturating_sub(cut.calls),
            Origin::Call | Origin::Schedule | Origin::Change => shift.moved(cause),
        });
        self.ledger = ledger;
        self.move_taps();
        shift
    }

    /// Logs what the entries before the cut came to, and counts the records among them.
    fn sum_up(&self, schema: &Schema, blueprint: &Blueprint, cut: &Cut, ledger: &mut Ledger) -> u64 {
        let (layout, mut records) = (&blueprint.layout, 0);
        let (mut tables, mut sets) = (layout.tables(), vec![Sets::default(); self.sets.len()]);
        let mut created = vec![false; tables.len()];
        tables.iter_mut().zip(&schema.types).for_each(|(table, ty)| table.grow(ty.has_first.into()));
        for (_, entry) in self.ledger.entries().take_while(|&(offset, _)| offset < cut.offset) {
            let state = |prop: PropId| self.props[prop.index()];
            match entry {
                Raw::Created(ty, row, _) => {
                    tables[ty.index()].grow(row);
                    created[ty.index()] = true;
                }
                Raw::Changed(prop, row, value) => {
                    let column = layout.column(prop);
                    tables[usize::from(column.table)].replace(row, column, state(prop).packing.unpack(value));
                }
                Raw::Added(prop, row, member) => _ = sets[state(prop).set as usize].add(row, member),
                Raw::Removed(prop, row, member) => _ = sets[state(prop).set as usize].remove(row, member),
                Raw::Record { .. } => records += 1,
                Raw::Year(_) | Raw::Firing { .. } | Raw::Resume(_) => {}
            }
        }
        let types = || (0..).map(TypeId).zip(&schema.types).zip(&tables);
        for ((ty, _), table) in types().filter(|((ty, declared), _)| !declared.singleton || created[ty.index()]) {
            (1..=table.count()).for_each(|row| ledger.created(ty, row, !(cut.is_known)(ty, row)));
        }
        for ((_, declared), table) in types() {
            for (row, &prop) in (1..=table.count()).flat_map(|row| declared.props.iter().map(move |it| (row, it))) {
                let state = self.props[prop.index()];
                if schema.props[prop.index()].is_set {
                    sets[state.set as usize].members(row).for_each(|it| ledger.membership(prop, row, it, true));
                } else if let value @ 1.. = table.get(row, layout.column(prop)) {
                    ledger.changed(prop, row, state.packing.pack(value));
                }
            }
        }
        records
    }

    /// Visits every word of the kept history that may be a stored string, and others too.
    pub(super) fn for_logged_texts(&self, mut visit: impl FnMut(u64)) {
        for (_, entry) in self.ledger.entries() {
            match entry {
                Raw::Changed(.., value) | Raw::Added(.., value) | Raw::Removed(.., value) => visit(value),
                Raw::Firing { arguments, .. } => arguments.values.iter().copied().for_each(&mut visit),
                // An entity's name is in the high half.
                Raw::Record { values, .. } => values.iter().flat_map(|&it| [it, it >> 32]).for_each(&mut visit),
                Raw::Year(_) | Raw::Resume(_) | Raw::Created(..) => {}
            }
        }
    }
}
