//! Creating entities and writing properties, and noting both for the triggers.

use super::Machine;
use super::changes::State;
use super::fault::{Limit, Trap};
use super::meter::{BYTES_IN_A_STEP, cost};
use crate::compile::Loaded;
use crate::compile::op::{Field, Watch};
use crate::program::value::FULL_PERCENTAGE;
use crate::program::{PropId, Stance, TypeId};
use crate::world::ledger::Offset;
use crate::world::table::{Row, Table};

impl Machine {
    #[inline(never)]
    pub(super) fn create(&mut self, story: &Loaded, ty: TypeId, stance: Stance) -> Result<Row, Trap> {
        let singleton = story.program.schema.types[ty.index()].singleton;
        if singleton {
            if std::mem::replace(&mut self.created[ty.index()], true) {
                return Ok(1);
            }
            self.undo.singletons.push(ty);
        }
        let table = &self.store.tables[ty.index()];
        if table.count() == Table::MOST {
            return Err(Trap::Limit(Limit::Entities));
        }
        self.meter.spend(8 * table.stride() / BYTES_IN_A_STEP);
        let (cause, watchers) = (self.store.ledger.end(), &story.code.watchers[ty.index()]);
        let secret = stance == Stance::Secret || stance == Stance::Plain && self.firing.secret;
        let row = self.store.create(ty, singleton, secret && !singleton);
        if !watchers.on_changed.is_empty() {
            self.changes.touch(self.store.tables[ty.index()].slot(row), ty.0 as u16, row, State::Created, cause);
        } else if !watchers.on_created.is_empty() {
            self.changes.created(ty.0 as u16, row, cause);
        }
        Ok(row)
    }

    #[inline(never)]
    pub(super) fn set(&mut self, field: &Field, row: Row, value: u64) {
        let old = self.store.tables[usize::from(field.column.table)].replace(row, field.column, value);
        self.written(field, row, old, value);
    }

    #[inline(never)]
    pub(super) fn increase(&mut self, field: &Field, row: Row, by: i64) -> Result<(), Trap> {
        let word = self.store.tables[usize::from(field.column.table)].word_mut(row, field.column.word);
        let new = (*word as i64).checked_add(by).ok_or(Trap::Overflow)? as u64;
        let old = std::mem::replace(word, new);
        self.written(field, row, old, new);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn increase_percentage(&mut self, field: &Field, row: Row, by: f64) {
        let word = self.store.tables[usize::from(field.column.table)].word_mut(row, field.column.word);
        // A percentage is never negative, and so is held as its plain bits.
        let new = ((f64::from_bits(*word) + by).to_bits() as i64).clamp(0, FULL_PERCENTAGE) as u64;
        let old = std::mem::replace(word, new);
        self.written(field, row, old, new);
    }

    /// Follows every write to a table. Each way on is a call at its end, which keeps the usual one short.
    #[inline(always)]
    fn written(&mut self, field: &Field, row: Row, old: u64, new: u64) {
        match self.changes.latest(field.column.table, row) {
            _ if field.watch == Watch::Nothing => self.log(field, row, old, new),
            Some((_, ignores)) if field.watch <= ignores => self.log(field, row, old, new),
            Some((at, _)) => self.note_and_log(field, row, old, new, at),
            None => self.touch_and_log(field, row, old, new),
        }
    }

    #[inline(always)]
    fn log(&mut self, field: &Field, row: Row, old: u64, new: u64) {
        if old != new {
            self.store.changed(field.prop, field.column.table, row, old, new);
        }
    }

    #[inline(never)]
    fn note_and_log(&mut self, field: &Field, row: Row, old: u64, new: u64, at: usize) {
        self.changes.write(at, field.prop, old, new, old);
        self.log(field, row, old, new);
    }

    #[inline(never)]
    fn touch_and_log(&mut self, field: &Field, row: Row, old: u64, new: u64) {
        match self.touch(field, row, old != new, self.store.ledger.end()) {
            Some(at) => self.note_and_log(field, row, old, new, at),
            None => self.log(field, row, old, new),
        }
    }

    #[inline(never)]
    pub(super) fn write_year(&mut self, story: &Loaded, field: &Field, year: u64) -> Result<(), Trap> {
        if self.started {
            return Err(Trap::Clock);
        }
        let old = self.year() as u64;
        self.store.set_year(field.column, year as i64);
        self.set_day(story, 1);
        if let Some(at) = self.touch(field, 1, old != year, self.firing.offset) {
            self.changes.write(at, field.prop, old, year, old);
        }
        Ok(())
    }

    /// Gives the entity's place in the changeset, if the write must be noted there.
    #[inline(always)]
    fn touch(&mut self, field: &Field, row: Row, changed: bool, cause: Offset) -> Option<usize> {
        if field.watch == Watch::Nothing || field.watch == Watch::Order && !changed {
            return None;
        }
        let (table, state) = (field.column.table, if changed { State::Changed } else { State::Unchanged });
        let at = self.changes.touch(self.store.tables[usize::from(table)].slot(row), table, row, state, cause);
        (field.watch != Watch::Order).then_some(at)
    }

    /// What `$old` will give for a set as it is now.
    pub(super) fn hold_set(&mut self, prop: PropId, watch: Watch, row: Row) -> u64 {
        let sets = self.store.sets(prop);
        if watch != Watch::Members {
            return sets.len(row) as u64;
        }
        let (handle, members) = self.old_sets.make(&mut self.meter);
        members.clear();
        members.extend(sets.members(row));
        self.meter.spend(8 * members.len() / BYTES_IN_A_STEP);
        handle
    }

    #[inline(never)]
    pub(super) fn put_member(&mut self, field: &Field, row: Row, member: u64, add: bool) {
        let Field { prop, watch, .. } = *field;
        let noted = (watch != Watch::Nothing).then(|| {
            let sets = self.store.sets(prop);
            let (first, changed) = (sets.fingerprint(row), sets.contains(row, member) != add);
            let at = self.touch(field, row, changed, self.store.ledger.end())?;
            let old = if self.changes.lacks(at, prop) { self.hold_set(prop, watch, row) } else { 0 };
            Some((at, first, old))
        });
        self.meter.spend(cost::LOOKUP);
        self.store.put_member(prop, row, member, add);
        if let Some((at, first, old)) = noted.flatten() {
            self.changes.write(at, prop, first, self.store.sets(prop).fingerprint(row), old);
        }
    }
}
