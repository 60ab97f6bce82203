//! The life of a firing: its start, the events that it calls and the triggers that it sets off.

use super::changes::{Outer, State, Touched};
use super::counters::Nest;
use super::fault::{Limit, Trap};
use super::{Firing, Machine};
use crate::compile::Loaded;
use crate::compile::code::{Code, Old, TriggerCode, UnitId};
use crate::compile::op::{Op, Pc};
use crate::program::{PropId, RuleId, Type};
use crate::words::Rng;
use crate::world::ledger::{Arguments, Offset, Origin, with_block};
use crate::world::table::Row;

/// A firing that waits for the event that it called.
pub(super) struct Caller {
    pub firing: Firing,
    changes: Outer,
    counters: Nest,
    /// The node of the callee.
    node: u32,
    /// The end of the ledger at the call.
    ledger: Offset,
    /// How many arguments were held then.
    given: u32,
}

/// What runs after a firing.
pub(super) enum After {
    Trigger(Pc),
    Caller,
    Calendar,
}

impl Machine {
    /// Starts the firing whose unit, rule, secrecy and node are already set.
    #[inline(always)]
    pub(super) fn begin(&mut self, key: Rng, origin: Origin, cause: Offset) {
        let firing = &mut self.firing;
        let rule = if origin == Origin::Schedule { with_block(firing.rule, firing.unit) } else { firing.rule };
        (firing.offset, firing.words) = (self.store.ledger.firing(rule, firing.secret, origin, cause), 1);
        self.take_luck(key);
    }

    /// The same for an event that is called, whose arguments start the registers.
    #[inline(always)]
    pub(super) fn begin_call(&mut self, code: &Code, key: Rng, why: (Origin, Offset), (args, secret): (&[u64], u32)) {
        let (parameters, start) = (&code.heads[self.firing.rule.index()].parameters, self.given.len());
        if parameters.is_empty() {
            return self.begin(key, why.0, why.1);
        }
        for (&(_, ty), &value) in parameters.iter().zip(args) {
            let value = if ty == Type::Text { self.store_text(value) } else { value };
            self.given.push(value);
        }
        let (firing, arguments) = (&mut self.firing, Arguments { values: &self.given[start..], secret });
        firing.offset = self.store.ledger.firing_with((firing.rule, firing.secret), why, arguments);
        firing.words = 2 + parameters.len() as u32;
        self.take_luck(key);
    }

    #[inline(always)]
    fn take_luck(&mut self, key: Rng) {
        let firing = &mut self.firing;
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

    #[inline(never)]
    pub(super) fn fire(&mut self, code: &Code, (rule, secret): (RuleId, bool), args: &[u64], secret_args: u32) {
        let (key, firing) = (self.fork(code, rule.0), self.firing);
        let (node, ledger) = (self.lineage.push(firing.node, rule.0, 0), self.store.ledger.end());
        self.callers.push(Caller {
            firing,
            changes: self.changes.enter(),
            counters: self.counters.enter(),
            node,
            ledger,
            given: self.given.len() as u32,
        });
        if let Some(profile) = &mut self.profile {
            profile.call(&self.store, firing.unit);
        }
        self.switch(rule.0, rule, secret || firing.secret, node);
        self.begin_call(code, key, (Origin::Call, firing.offset), (args, secret_args));
    }

    /// Ends a firing, or a trigger whose predicate does not hold, and finds what runs next.
    #[inline(never)]
    pub(super) fn after(&mut self, code: &Code, op: &Op, registers: &mut [u64]) -> After {
        match *op {
            Op::End { stopped } => self.end(stopped),
            _ => self.lineage.truncate(self.firing.node),
        }
        if (self.changes.cursor.entity as usize) < self.changes.touched.len()
            && let Some(entry) = self.next_trigger(code, registers)
        {
            return After::Trigger(entry);
        }
        if self.resume_caller(code) { After::Caller } else { After::Calendar }
    }

    #[inline(always)]
    fn end(&mut self, stopped: bool) {
        let firing = &self.firing;
        self.coverage.ended(firing.unit, stopped, firing.node == 0);
        if !self.changes.close(firing.node, firing.key, firing.stamp) {
            self.lineage.truncate(firing.node);
            if firing.scheduled == 0 {
                self.store.ledger.drop_if_idle(firing.offset, firing.words);
            }
        }
    }

    /// Goes back to the caller whose callee's queue is empty, if there is one.
    #[inline(always)]
    fn resume_caller(&mut self, code: &Code) -> bool {
        let Some(caller) = self.callers.pop() else { return false };
        self.changes.leave(caller.changes, |table, row, outer| {
            if !code.watchers[usize::from(table)].on_changed.is_empty() {
                self.store.tables[usize::from(table)].slot(row).set(outer);
            }
        });
        self.counters.leave(caller.counters);
        self.lineage.truncate(caller.node);
        self.given.truncate(caller.given as usize);
        if self.store.ledger.end() != caller.ledger {
            self.store.ledger.resume(caller.firing.offset);
        }
        if let Some(profile) = &mut self.profile {
            profile.resume(&self.store, caller.firing.unit);
        }
        self.firing = caller.firing;
        true
    }

    /// Forgets the firings that wait for a callee which a fault has ended.
    pub(super) fn abandon_callers(&mut self) {
        self.given.clear();
        while let Some(caller) = self.callers.pop() {
            self.counters.leave(caller.counters);
            if let Some(profile) = &mut self.profile {
                profile.resume(&self.store, caller.firing.unit);
                profile.switch(&self.store, None);
            }
        }
    }

    /// Finds the next trigger whose predicate needs testing, and puts its arguments in the registers.
    #[inline(never)]
    pub(super) fn next_trigger(&mut self, code: &Code, registers: &mut [u64]) -> Option<Pc> {
        while let Some((touched, trigger)) =
            self.changes.next_offer(&code.watchers, &self.store.tables, &mut self.meter)
        {
            let cause = self.changes.changesets[self.changes.cursor.changeset as usize].node;
            if self.concerns(trigger, &touched, cause) {
                return Some(self.prepare(code, trigger, &touched, cause, registers));
            }
        }
        None
    }

    #[inline(always)]
    fn concerns(&mut self, trigger: &TriggerCode, touched: &Touched, cause: u32) -> bool {
        if touched.state == State::Created {
            return true;
        }
        let is_watched = |prop: PropId| trigger.watched.is_empty() || trigger.watched.contains(&prop);
        if !self.changes.any_change(trigger, touched, is_watched) {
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
        let is_unseen = !trigger.secrets.is_empty()
            && !self.changes.any_change(trigger, touched, |prop| !trigger.secrets.contains(&prop));
        self.switch(rule.0, rule, unit.secret || is_unseen, node);
        registers[0] = row.into();
        for (old, register) in trigger.olds.iter().zip(&mut registers[1..]) {
            let changed = self.changes.change_of(trigger, touched, old.prop).map(|change| change.old);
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

    /// Starts the firing of a trigger whose predicate holds.
    #[inline(never)]
    pub(super) fn accept(&mut self, story: &Loaded) -> Result<(), Trap> {
        if self.lineage.depth(self.firing.node) > story.limits.cascade_depth {
            return Err(Trap::Limit(Limit::Cascade));
        }
        let (cursor, rule) = (self.changes.cursor, self.firing.rule);
        let cause = self.changes.changesets[cursor.changeset as usize];
        let label = story.code.labels[rule.index()].wrapping_add(self.counters.next(rule.0, cause.stamp));
        let touched = self.changes.touched[cursor.entity as usize];
        if touched.state != State::Created {
            self.note_sighting(&story.code, &touched);
        }
        self.begin(cause.key.fork(label), Origin::Change, touched.cause);
        Ok(())
    }
}
