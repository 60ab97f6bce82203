//! The changesets of firings, kept only for the types and properties that triggers watch.
//!
//! All changesets lie in one queue of entities, that of the running firing last.

use crate::compile::code::prop_bit;
use crate::program::PropId;
use crate::words::Rng;
use crate::world::ledger::Offset;
use crate::world::table::{Column, Row, Table};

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
    first: u64,
    last: u64,
    /// What `$old` gives.
    pub old: u64,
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
    writes: Vec<Write>,
    /// Where the entities of the running firing start.
    from: u32,
}

impl Changes {
    /// Puts an entity in the running firing's changeset, and gives its place there.
    #[inline(always)]
    pub(super) fn touch(&mut self, table: &mut Table, slot: Column, row: Row, state: State, cause: Offset) -> usize {
        // A slot is never cleared: it counts only if the entry that it names is this row's.
        let at = table.get(row, slot) as usize;
        let mut fresh = Touched { row, table: slot.table, state, writes: 0, cause, outer: at as u32 };
        if at >= self.from as usize
            && let Some(known) = self.touched.get_mut(at).filter(|known| (known.row, known.table) == (row, slot.table))
        {
            if known.state != State::Unchanged || state == State::Unchanged {
                if state == State::Created {
                    known.state = state;
                }
                return at;
            }
            fresh.writes = known.writes;
        }
        table.replace(row, slot, self.touched.len() as u64);
        self.touched.push(fresh);
        self.touched.len() - 1
    }

    /// For a type that has no slot.
    #[inline]
    pub(super) fn created(&mut self, table: u16, row: Row, cause: Offset) {
        self.touched.push(Touched { row, table, state: State::Created, writes: 0, cause, outer: 0 });
    }

    /// Whether a write to the entity at a place would be the first that is noted for this property.
    pub(super) fn lacks(&self, at: usize, prop: PropId) -> bool {
        self.touched[at].state != State::Created && self.writes_of(&self.touched[at]).all(|write| write.prop != prop)
    }

    /// Notes a write to the entity at a place. `old` counts only at the first.
    #[inline(always)]
    pub(super) fn write(&mut self, at: usize, prop: PropId, first: u64, last: u64, old: u64) {
        let touched = &mut self.touched[at];
        if touched.state == State::Created {
            return;
        }
        let mut next = touched.writes;
        while next != 0 {
            let write = &mut self.writes[next as usize - 1];
            if write.prop == prop {
                return write.last = last;
            }
            next = write.next;
        }
        self.writes.push(Write { prop, next: touched.writes, first, last, old });
        touched.writes = self.writes.len() as u32;
    }

    #[inline(always)]
    fn writes_of(&self, touched: &Touched) -> impl Iterator<Item = &Write> {
        let at = |next: u32| self.writes.get((next as usize).wrapping_sub(1));
        std::iter::successors(at(touched.writes), move |write| at(write.next))
    }

    /// The writes that left a property with another value.
    #[inline(always)]
    pub(super) fn changed(&self, touched: &Touched) -> impl Iterator<Item = &Write> {
        self.writes_of(touched).filter(|write| write.first != write.last)
    }

    #[inline(always)]
    pub(super) fn mask(&self, touched: &Touched) -> u64 {
        self.changed(touched).fold(0, |mask, write| mask | prop_bit(write.prop))
    }

    pub(super) fn old_values(&self) -> impl Iterator<Item = u64> {
        self.writes.iter().map(|write| write.old)
    }

    /// Queues the running firing's changeset, and tells whether it holds anything.
    #[inline(always)]
    pub(super) fn close(&mut self, node: u32, key: Rng, stamp: u64) -> bool {
        let end = self.touched.len() as u32;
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
        (self.cursor, self.from) = (Cursor::default(), 0);
    }

    /// Starts the queue of a called event.
    #[inline(always)]
    pub(super) fn enter(&mut self) -> Outer {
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
        super::held(&self.touched) + super::held(&self.writes) + super::held(&self.changesets)
    }
}
