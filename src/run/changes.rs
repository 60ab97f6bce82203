//! The changesets of firings, kept only for the types and properties that triggers watch.
//!
//! All changesets lie in one queue of entities, that of the running firing last.

use super::meter::Meter;
use super::sightings::{Era, Sightings};
use crate::compile::code::{TriggerCode, Watchers, prop_bit};
use crate::compile::op::Watch;
use crate::program::PropId;
use crate::words::Rng;
use crate::world::filter::passes;
use crate::world::ledger::Offset;
use crate::world::table::{Row, Slot, Table};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// Written with the values that it had, which gives it no place in the order yet.
    Unchanged,
    Changed,
    Created,
}

#[derive(Clone, Copy)]
pub(super) struct Touched {
    pub row: Row,
    pub table: u16,
    pub state: State,
    /// The [`prop_bit`]s of the properties that were written, if only to be put back. All bits, for a new entity.
    pub written: u64,
    /// One more than the place of its newest [`Write`], or 0.
    writes: u32,
    /// Its first entry in the ledger.
    pub cause: Offset,
    /// What its row's slot held before.
    outer: u32,
}

/// For a set, `first` and `last` are fingerprints.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub prop: PropId,
    next: u32,
    pub first: u64,
    last: u64,
    /// What `$old` gives.
    pub old: u64,
    /// That of the last write.
    era: Era,
    /// Leads, as `next` does, to a copy for each later era in which the property was written, the newest first. A copy
    /// has the `first` and `old` of its era, and the `era` of the write before.
    resumed: u32,
}

/// A firing that has ended, and whose entities wait to be offered.
#[derive(Clone, Copy)]
pub(super) struct Changeset {
    pub end: u32,
    pub node: u32,
    pub key: Rng,
    pub stamp: u64,
}

/// How far a queue has been offered.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub changeset: u32,
    pub entity: u32,
    pub trigger: u32,
}

/// The state of a caller's queue, while the event that it called has one of its own.
#[derive(Clone, Copy)]
pub(super) struct Outer {
    cursor: Cursor,
    from: u32,
    touched: u32,
    writes: u32,
    changesets: u32,
}

#[derive(Default)]
pub(super) struct Changes {
    pub touched: Vec<Touched>,
    pub changesets: Vec<Changeset>,
    pub cursor: Cursor,
    pub sightings: Sightings,
    writes: Vec<Write>,
    /// Where the entities of the running firing start.
    from: u32,
    latest: Latest,
}

/// The entity that the running firing last changed or created. Writes come in runs on one entity.
#[derive(Clone, Copy, Default)]
struct Latest {
    /// 0 for none.
    entity: u64,
    ignores: Watch,
    at: u32,
}

#[inline(always)]
fn entity(table: u16, row: Row) -> u64 {
    u64::from(table) << 32 | u64::from(row)
}

impl Changes {
    /// If an entity is the latest: its place, and the highest watch under which a write to it would add nothing.
    #[inline(always)]
    pub(super) fn latest(&self, table: u16, row: Row) -> Option<(usize, Watch)> {
        (self.latest.entity == entity(table, row)).then_some((self.latest.at as usize, self.latest.ignores))
    }

    /// Puts an entity in the running firing's changeset, and gives its place there.
    #[inline(always)]
    pub(super) fn touch(&mut self, slot: Slot, table: u16, row: Row, state: State, cause: Offset) -> usize {
        let written = if state == State::Created { u64::MAX } else { 0 };
        let fresh = Touched { row, table, state, written, writes: 0, cause, outer: slot.get() };
        // A slot is never cleared: it counts only if the entry that it names is this row's.
        let known = self.touched.get(slot.get() as usize).filter(|known| (known.row, known.table) == (row, table));
        if slot.get() >= self.from && known.is_some() {
            return self.touch_again(slot, fresh);
        }
        self.append(slot, fresh)
    }

    #[inline(always)]
    fn append(&mut self, slot: Slot, fresh: Touched) -> usize {
        let at = self.touched.len();
        slot.set(at as u32);
        self.touched.push(fresh);
        self.note_latest(&fresh, at)
    }

    #[inline(never)]
    fn touch_again(&mut self, slot: Slot, mut fresh: Touched) -> usize {
        let at = slot.get() as usize;
        let known = &mut self.touched[at];
        if known.state == State::Unchanged && fresh.state != State::Unchanged {
            (fresh.written, fresh.writes) = (fresh.written | std::mem::take(&mut known.written), known.writes);
            return self.append(slot, fresh);
        }
        if fresh.state == State::Created {
            (known.state, known.written) = (fresh.state, fresh.written);
        }
        let known = *known;
        self.note_latest(&known, at)
    }

    #[inline(always)]
    fn note_latest(&mut self, touched: &Touched, at: usize) -> usize {
        if touched.state != State::Unchanged {
            let ignores = if touched.state == State::Created { Watch::Members } else { Watch::Order };
            self.latest = Latest { entity: entity(touched.table, touched.row), ignores, at: at as u32 };
        }
        at
    }

    /// For a type that has no slot.
    #[inline]
    pub(super) fn created(&mut self, table: u16, row: Row, cause: Offset) {
        self.touched.push(Touched { row, table, state: State::Created, written: u64::MAX, writes: 0, cause, outer: 0 });
    }

    /// Whether a write to the entity at a place would be this era's first for this property.
    pub(super) fn lacks(&self, at: usize, prop: PropId) -> bool {
        let is_noted = |write: &Write| write.prop == prop && write.era == self.sightings.era;
        self.touched[at].state != State::Created && !self.writes_of(&self.touched[at]).any(is_noted)
    }

    /// Notes a write to the entity at a place. `old` counts only at an era's first.
    #[inline(always)]
    pub(super) fn write(&mut self, at: usize, prop: PropId, first: u64, last: u64, old: u64) {
        let (touched, era) = (&mut self.touched[at], self.sightings.era);
        if touched.state == State::Created {
            return;
        }
        let mut next = if touched.written & prop_bit(prop) == 0 { 0 } else { touched.writes };
        touched.written |= prop_bit(prop);
        while next != 0 {
            let write = &mut self.writes[next as usize - 1];
            if write.prop == prop {
                write.last = last;
                if write.era != era {
                    self.resume(next as usize - 1, first, old);
                }
                return;
            }
            next = write.next;
        }
        self.writes.push(Write { prop, next: touched.writes, first, last, old, era, resumed: 0 });
        touched.writes = self.writes.len() as u32;
    }

    /// Notes where the writes of this era start, for a property that was written in an earlier one.
    #[cold]
    fn resume(&mut self, write: usize, first: u64, old: u64) {
        self.writes.push(Write { first, old, ..self.writes[write] });
        (self.writes[write].era, self.writes[write].resumed) = (self.sightings.era, self.writes.len() as u32);
    }

    #[inline(always)]
    fn writes_of(&self, touched: &Touched) -> impl Iterator<Item = &Write> {
        let at = |next: u32| self.writes.get((next as usize).wrapping_sub(1));
        std::iter::successors(at(touched.writes), move |write| at(write.next))
    }

    /// Whether the writes that a trigger has yet to see left one of these properties with another value.
    #[inline(always)]
    pub(super) fn any_change(&self, trigger: &TriggerCode, touched: &Touched, among: impl Fn(PropId) -> bool) -> bool {
        self.writes_of(touched).any(|write| among(write.prop) && self.news(trigger, touched.row, write).is_some())
    }

    /// Where those writes to one property start, if they left it with another value.
    #[inline(always)]
    pub(super) fn change_of(&self, trigger: &TriggerCode, touched: &Touched, prop: PropId) -> Option<&Write> {
        self.news(trigger, touched.row, self.writes_of(touched).find(|write| write.prop == prop)?)
    }

    #[inline(always)]
    fn news<'a>(&'a self, trigger: &TriggerCode, row: Row, write: &'a Write) -> Option<&'a Write> {
        let start = if self.sightings.era == 0 { write } else { self.unseen(trigger, row, write)? };
        (start.first != write.last).then_some(start)
    }

    #[cold]
    fn unseen<'a>(&'a self, trigger: &TriggerCode, row: Row, write: &'a Write) -> Option<&'a Write> {
        let since = self.sightings.since(trigger, row, write.prop);
        let earlier = |write: &&Write| self.writes.get((write.resumed as usize).wrapping_sub(1));
        let mut starts = std::iter::successors(earlier(&write), earlier);
        (write.era >= since).then(|| starts.find(|start| start.era < since).unwrap_or(write))
    }

    /// Whether another changeset may have written one of these properties of the entity at the cursor, whose slot this is.
    #[inline(always)]
    pub(super) fn is_written_elsewhere(&self, slot: Slot, props: u64) -> bool {
        /// Past this many changesets, yes is the quicker answer.
        const SEARCHED: usize = 8;
        let here = self.cursor.entity as usize;
        let Touched { row, table, .. } = self.touched[here];
        let mut at = slot.get() as usize;
        for _ in 0..SEARCHED {
            let Some(other) = self.touched.get(at).filter(|it| (it.row, it.table) == (row, table)) else {
                return false;
            };
            if at != here && other.state != State::Created && other.written & props != 0 {
                return true;
            }
            if other.outer as usize >= at {
                return false;
            }
            at = other.outer as usize;
        }
        props != 0
    }

    /// Moves the cursor past the next trigger that may watch what was written, and whose constant clauses hold.
    #[inline(always)]
    pub(super) fn next_offer<'a>(
        &mut self,
        watchers: &'a [Watchers],
        tables: &[Table],
        meter: &mut Meter,
    ) -> Option<(Touched, &'a TriggerCode)> {
        let (mut at, mut tried) = (self.cursor.entity as usize, self.cursor.trigger as usize);
        while let Some(touched) = self.touched.get(at) {
            let (watchers, table) = (&watchers[usize::from(touched.table)], &tables[usize::from(touched.table)]);
            let triggers = if touched.state == State::Created { &watchers.on_created } else { &watchers.on_changed };
            let is_due = |trigger: &TriggerCode, touched: &Touched| {
                trigger.mask & touched.written != 0 && passes(&trigger.tests, table, touched.row)
            };
            if let Some(ahead) = triggers[tried..].iter().position(|trigger| is_due(trigger, touched)) {
                let mut changeset = self.cursor.changeset;
                while self.changesets[changeset as usize].end as usize <= at {
                    changeset += 1;
                }
                self.cursor = Cursor { changeset, entity: at as u32, trigger: (tried + ahead + 1) as u32 };
                return Some((*touched, &triggers[tried + ahead]));
            }
            // A loop leaves a long run of like entities, of which most set off nothing.
            let is_idle = |next: &&Touched| {
                (next.table, next.state) == (touched.table, touched.state)
                    && !triggers.iter().any(|trigger| is_due(trigger, next))
            };
            let passed = 1 + self.touched[at + 1..].iter().take_while(is_idle).count();
            meter.spend(passed * (triggers.len() / 16));
            (at, tried) = (at + passed, 0);
        }
        self.cursor.entity = self.touched.len() as u32;
        None
    }

    pub(super) fn old_values(&self) -> impl Iterator<Item = u64> {
        self.writes.iter().map(|write| write.old)
    }

    /// Queues the running firing's changeset, and tells whether it holds anything.
    #[inline(always)]
    pub(super) fn close(&mut self, node: u32, key: Rng, stamp: u64) -> bool {
        let end = self.touched.len() as u32;
        self.latest.entity = 0;
        let any = std::mem::replace(&mut self.from, end) != end;
        if any {
            self.changesets.push(Changeset { end, node, key, stamp });
        }
        any
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.touched.clear();
        self.changesets.clear();
        self.writes.clear();
        self.sightings.clear();
        (self.cursor, self.from) = (Cursor::default(), 0);
    }

    /// Starts the queue of a called event.
    #[inline(always)]
    pub(super) fn enter(&mut self) -> Outer {
        self.latest.entity = 0;
        let [touched, writes, changesets] =
            [self.touched.len(), self.writes.len(), self.changesets.len()].map(|n| n as u32);
        let cursor = std::mem::replace(&mut self.cursor, Cursor { changeset: changesets, entity: touched, trigger: 0 });
        Outer { cursor, from: std::mem::replace(&mut self.from, touched), touched, writes, changesets }
    }

    /// Ends that queue. `restore` is given each slot that a caller may still need.
    #[inline(always)]
    pub(super) fn leave(&mut self, outer: Outer, mut restore: impl FnMut(u16, Row, u32)) {
        if outer.touched > 0 {
            for touched in self.touched[outer.touched as usize..].iter().rev() {
                restore(touched.table, touched.row, touched.outer);
            }
        }
        self.touched.truncate(outer.touched as usize);
        self.writes.truncate(outer.writes as usize);
        self.changesets.truncate(outer.changesets as usize);
        (self.cursor, self.from) = (outer.cursor, outer.from);
    }

    pub(super) fn bytes(&self) -> usize {
        super::held(&self.touched) + super::held(&self.writes) + super::held(&self.changesets) + self.sightings.bytes()
    }
}
