//! The life of a firing: its start, its writes, the events that it calls and the triggers that it sets off.

use super::changes::{Outer, State, Touched};
use super::counters::Nest;
use super::fault::{Limit, Trap};
use super::meter::BYTES_IN_A_STEP;
use super::{Firing, Machine};
use crate::compile::code::{Code, Old, TriggerCode, UnitId};
use crate::compile::op::{Field, Pc, Watch};
use crate::program::{PropId, RuleId, TypeId};
use crate::story::Loaded;
use crate::words::Rng;
use crate::world::filter::passes;
use crate::world::ledger::{Offset, Origin, with_block};
use crate::world::table::{Row, Table};

/// A firing that waits for the event that it called.
pub(super) struct Caller {
    pub firing: Firing,
    changes: Outer,
    counters: Nest,
    /// The node of the callee.
    node: u32,
    /// The end of the ledger at the call.
    ledger: Offset,
}

impl Machine {
    /// Starts the firing whose unit, rule, secrecy and node are already set.
    #[inline(always)]
    pub(super) fn begin(&mut self, key: Rng, origin: Origin, cause: Offset) {
        let firing = &mut self.firing;
        let rule = if origin == Origin::Schedule { with_block(firing.rule, firing.unit) } else { firing.rule };
        firing.offset = self.store.ledger.firing(rule, firing.secret, origin, cause);
        (firing.key, firing.fate, firing.prose, firing.scheduled) = (key, key, None, 0);
        firing.stamp = self.counters.stamp();
        self.coverage.units[firing.unit as usize].fired += 1;
    }

    #[inline(always)]
    pub(super) fn switch(&mut self, unit: UnitId, rule: RuleId, secret: bool, node: u32) {
        if let Some(profile) = &mut self.profile {
            profile.switch(&self.store, Some(unit));
        }
        (self.firing.unit, self.firing.rule, self.firing.secret, self.firing.node) = (unit, rule, secret, node);
    }

    /// The key of the next call or draw of one kind in this firing.
    #[inline(always)]
    pub(super) fn fork(&mut self, code: &Code, counter: u32) -> Rng {
        let count = self.counters.next(counter, self.firing.stamp);
        self.firing.key.fork(code.labels[counter as usize].wrapping_add(count))
    }

    #[inline(always)]
    pub(super) fn fire(&mut self, code: &Code, rule: RuleId) -> Pc {
        let (key, unit, firing) = (self.fork(code, rule.0), &code.units[rule.index()], self.firing);
        let (node, ledger) = (self.lineage.push(firing.node, rule.0, 0), self.store.ledger.end());
        self.callers.push(Caller {
            firing,
            changes: self.changes.enter(),
            counters: self.counters.enter(),
            node,
            ledger,
        });
        if let Some(profile) = &mut self.profile {
            profile.call(&self.store, firing.unit);
        }
        self.switch(rule.0, rule, unit.secret || firing.secret, node);
        self.begin(key, Origin::Call, firing.offset);
        unit.entry
    }

    #[inline(always)]
    pub(super) fn end(&mut self, stopped: bool) {
        let firing = &self.firing;
        self.coverage.ended(firing.unit, stopped);
        if !self.changes.close(firing.node, firing.key, firing.stamp) {
            self.lineage.truncate(firing.node);
            if firing.scheduled == 0 {
                self.store.ledger.drop_if_idle(firing.offset);
            }
        }
    }

    /// Goes back to the caller whose callee's queue is empty, if there is one.
    #[inline(always)]
    pub(super) fn resume_caller(&mut self, code: &Code) -> bool {
        let Some(caller) = self.callers.pop() else { return false };
        self.changes.leave(caller.changes, |table, row, outer| {
            if let Some(slot) = code.watchers[usize::from(table)].slot {
                self.store.tables[usize::from(table)].replace(row, slot, outer.into());
            }
        });
        self.counters.leave(caller.counters);
        self.lineage.truncate(caller.node);
        if self.store.ledger.end() != caller.ledger {
            self.store.ledger.resume(caller.firing.offset);
        }
        if let Some(profile) = &mut self.profile {
            profile.resume(&self.store, caller.firing.unit);
        }
        self.firing = caller.firing;
        true
    }

    #[inline(always)]
    pub(super) fn offers_left(&self) -> bool {
        (self.changes.cursor.entity as usize) < self.changes.touched.len()
    }

    /// Finds the next trigger whose predicate needs testing, and puts its arguments in the registers.
    pub(super) fn next_trigger(&mut self, code: &Code, registers: &mut [u64]) -> Option<Pc> {
        let mut cursor = self.changes.cursor;
        while let Some(&touched) = self.changes.touched.get(cursor.entity as usize) {
            cursor.changeset += u32::from(self.changes.changesets[cursor.changeset as usize].end == cursor.entity);
            let watchers = &code.watchers[usize::from(touched.table)];
            let (triggers, mask) = match touched.state {
                State::Created => (&watchers.on_created[..], u64::MAX),
                State::Changed => (&watchers.on_changed[..], self.changes.mask(&touched)),
                State::Unchanged => (&[][..], 0),
            };
            while let Some(trigger) = triggers.get(cursor.trigger as usize) {
                cursor.trigger += 1;
                if trigger.mask & mask != 0
                    && passes(&trigger.tests, &self.store.tables[usize::from(touched.table)], touched.row)
                    && let cause = self.changes.changesets[cursor.changeset as usize].node
                    && self.concerns(trigger, &touched, cause)
                {
                    self.changes.cursor = cursor;
                    return Some(self.prepare(code, trigger, &touched, cause, registers));
                }
            }
            self.meter.spend(triggers.len() / 16);
            (cursor.entity, cursor.trigger) = (cursor.entity + 1, 0);
        }
        self.changes.cursor = cursor;
        None
    }

    #[inline(always)]
    fn concerns(&mut self, trigger: &TriggerCode, touched: &Touched, cause: u32) -> bool {
        if touched.state == State::Created {
            return true;
        }
        let is_watched = |prop: PropId| trigger.watched.binary_search(&prop).is_ok();
        if !trigger.watched.is_empty() && !self.changes.changed(touched).any(|write| is_watched(write.prop)) {
            return false;
        }
        let (feeds_itself, steps) = self.lineage.holds(cause, trigger.rule.0, touched.row);
        self.meter.spend(steps);
        !feeds_itself
    }

    #[inline(always)]
    fn prepare(
        &mut self,
        code: &Code,
        trigger: &TriggerCode,
        touched: &Touched,
        cause: u32,
        registers: &mut [u64],
    ) -> Pc {
        let (rule, row, unit) = (trigger.rule, touched.row, &code.units[trigger.rule.index()]);
        let node = self.lineage.push(cause, rule.0, row);
        self.switch(rule.0, rule, unit.secret, node);
        registers[0] = row.into();
        for (old, register) in trigger.olds.iter().zip(&mut registers[1..]) {
            let changed = self.changes.changed(touched).find(|write| write.prop == old.prop).map(|write| write.old);
            *register = changed.unwrap_or_else(|| self.unchanged(*old, row));
        }
        unit.entry
    }

    /// What `$old` gives for a property as it is now.
    #[inline(always)]
    fn unchanged(&mut self, old: Old, row: Row) -> u64 {
        match old.column {
            Some(column) => self.store.get(row, column),
            None => self.hold_set(old.prop, old.watch, row),
        }
    }

    fn hold_set(&mut self, prop: PropId, watch: Watch, row: Row) -> u64 {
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

    /// Starts the firing of a trigger whose predicate holds.
    #[inline(always)]
    pub(super) fn accept(&mut self, story: &Loaded) -> Result<(), Trap> {
        if self.lineage.depth(self.firing.node) > story.limits.cascade_depth {
            return Err(Trap::Limit(Limit::Cascade));
        }
        let (cursor, rule) = (self.changes.cursor, self.firing.rule);
        let cause = self.changes.changesets[cursor.changeset as usize];
        let label = story.code.labels[rule.index()].wrapping_add(self.counters.next(rule.0, cause.stamp));
        self.begin(cause.key.fork(label), Origin::Change, self.changes.touched[cursor.entity as usize].cause);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn create(&mut self, story: &Loaded, ty: TypeId) -> Result<Row, Trap> {
        let singleton = story.program.schema.types[ty.index()].singleton;
        if singleton && std::mem::replace(&mut self.created[ty.index()], true) {
            return Ok(1);
        }
        let table = &self.store.tables[ty.index()];
        if table.count() == Table::MOST {
            return Err(Trap::Limit(Limit::Entities));
        }
        self.meter.spend(8 * table.stride() / BYTES_IN_A_STEP);
        let (cause, watchers) = (self.store.ledger.end(), &story.code.watchers[ty.index()]);
        let row = self.store.create(ty, singleton);
        match watchers.slot {
            Some(slot) => _ = self.changes.touch(&mut self.store.tables[ty.index()], slot, row, State::Created, cause),
            None if watchers.on_created.is_empty() => {}
            None => self.changes.created(ty.0 as u16, row, cause),
        }
        Ok(row)
    }

    #[inline(always)]
    pub(super) fn write(&mut self, code: &Code, field: Field, row: Row, value: u64) {
        let cause = self.store.ledger.end();
        let old = self.store.write(field.prop, field.column, row, value);
        self.note(code, field, row, old, value, cause);
    }

    pub(super) fn write_year(&mut self, code: &Code, field: Field, year: u64) -> Result<(), Trap> {
        if self.started {
            return Err(Trap::Clock);
        }
        let old = self.year() as u64;
        self.store.set_year(field.column, year as i64);
        self.note(code, field, 1, old, year, self.firing.offset);
        Ok(())
    }

    #[inline(always)]
    fn note(&mut self, code: &Code, field: Field, row: Row, old: u64, new: u64, cause: Offset) {
        if let Some(at) = self.touch(code, field, row, old != new, cause) {
            self.changes.write(at, field.prop, old, new, old);
        }
    }

    /// Gives the entity's place in the changeset, if the write must be noted there.
    #[inline(always)]
    fn touch(&mut self, code: &Code, field: Field, row: Row, changed: bool, cause: Offset) -> Option<usize> {
        if field.watch == Watch::Nothing || field.watch == Watch::Order && !changed {
            return None;
        }
        let table = usize::from(field.column.table);
        let state = if changed { State::Changed } else { State::Unchanged };
        let at = self.changes.touch(&mut self.store.tables[table], code.watchers[table].slot?, row, state, cause);
        (field.watch != Watch::Order).then_some(at)
    }

    pub(super) fn put_member(&mut self, code: &Code, field: Field, row: Row, member: u64, add: bool) {
        let Field { prop, watch, .. } = field;
        let noted = (watch != Watch::Nothing).then(|| {
            let sets = self.store.sets(prop);
            let (first, changed) = (sets.fingerprint(row), sets.contains(row, member) != add);
            let at = self.touch(code, field, row, changed, self.store.ledger.end())?;
            let old = if self.changes.lacks(at, prop) { self.hold_set(prop, watch, row) } else { 0 };
            Some((at, first, old))
        });
        self.store.put_member(prop, row, member, add);
        if let Some((at, first, old)) = noted.flatten() {
            self.changes.write(at, prop, first, self.store.sets(prop).fingerprint(row), old);
        }
    }
}
