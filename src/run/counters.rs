//! How many times a firing has so far called each event, set off each trigger and drawn from each table.
//!
//! A count is stamped with its firing, so that a new firing has nothing to clear.

#[derive(Clone, Copy, Default)]
struct Counter {
    stamp: u64,
    count: u64,
}

/// What to go back to after a call, or after a hole of a table.
#[derive(Clone, Copy)]
pub(super) struct Nest {
    first: u64,
    undo: usize,
}

pub(super) struct Counters {
    counters: Vec<Counter>,
    stamps: u64,
    /// The first stamp inside the innermost nest. An older count is still wanted after it.
    first: u64,
    undo: Vec<(u32, Counter)>,
}

impl Counters {
    pub(super) fn new(len: usize) -> Counters {
        Counters { counters: vec![Counter::default(); len], stamps: 0, first: 0, undo: vec![] }
    }

    #[inline(always)]
    pub(super) fn stamp(&mut self) -> u64 {
        self.stamps += 1;
        self.stamps
    }

    /// Gives the count so far, and adds one.
    #[inline(always)]
    pub(super) fn next(&mut self, id: u32, stamp: u64) -> u64 {
        let counter = &mut self.counters[id as usize];
        if counter.stamp != stamp {
            if counter.stamp < self.first {
                self.undo.push((id, *counter));
            }
            *counter = Counter { stamp, count: 0 };
        }
        counter.count += 1;
        counter.count - 1
    }

    #[inline(always)]
    pub(super) fn enter(&mut self) -> Nest {
        Nest { first: std::mem::replace(&mut self.first, self.stamps + 1), undo: self.undo.len() }
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, nest: Nest) {
        self.first = nest.first;
        self.undo[nest.undo..].iter().for_each(|&(id, counter)| self.counters[id as usize] = counter);
        self.undo.truncate(nest.undo);
    }

    pub(super) fn bytes(&self) -> usize {
        super::held(&self.undo)
    }
}
