//! Keeping a store's indexes: marking stale rows, catching up, waking and sleeping.

use super::Store;
use super::index::{Index, IndexId, ones};
use super::table::{Column, Row, Table};
use crate::program::TypeId;

/// The indexes of one type that are awake.
#[derive(Clone, Default)]
pub(super) struct Awake {
    /// For each row, a bit for each index that has it in its list of stale rows.
    column: Column,
    /// The bits that the column has room for. The others are for a host's indexes.
    own: u64,
    pub bits: u64,
    /// By bit.
    indexes: Vec<IndexId>,
}

impl Awake {
    pub(super) fn new(column: Option<Column>) -> Awake {
        Awake { column: column.unwrap_or_default(), own: column.map_or(0, |it| it.mask()), ..Awake::default() }
    }
}

impl Store {
    /// Tells the indexes with these bits that a row has changed.
    #[inline(always)]
    pub(super) fn mark_stale(&mut self, table: usize, row: Row, bits: u64) {
        let own = self.awake[table].own;
        if bits & !own != 0 {
            self.mark_for_host(table, row, bits & !own);
        }
        let (awake, table, bits) = (&self.awake[table], &mut self.tables[table], bits & own);
        let marked = table.get(row, awake.column);
        let mut fresh = bits & !marked;
        if fresh != 0 {
            table.replace(row, awake.column, marked | bits);
            while fresh != 0 {
                self.indexes[awake.indexes[fresh.trailing_zeros() as usize] as usize].stale.push(row);
                fresh &= fresh - 1;
            }
        }
    }

    #[cold]
    fn mark_for_host(&mut self, table: usize, row: Row, bits: u64) {
        for bit in ones(bits) {
            let index = &mut self.indexes[self.awake[table].indexes[bit] as usize];
            if !index.marked.contains(row) {
                index.marked.put(row, true);
                index.stale.push(row);
            }
        }
    }

    /// Brings an index that is awake up to date.
    #[inline(always)]
    pub(crate) fn refresh(&mut self, id: IndexId) {
        if !self.indexes[id as usize].stale.is_empty() {
            self.drain_stale(id, usize::MAX, true);
        }
    }

    /// Does a little now of what would otherwise make one later slice long.
    pub(crate) fn ready_for_slice(&mut self) {
        /// An index catches up with twice this many rows in under a tenth of a millisecond.
        const BACKLOG: usize = 2048;
        for id in 0..self.indexes.len() {
            if self.indexes[id].stale.len() >= BACKLOG {
                self.drain_stale(id as IndexId, 2 * BACKLOG, true);
            }
        }
        self.ledger.shun_huge_pages();
        self.tables.iter().for_each(Table::shun_huge_pages);
    }

    fn drain_stale(&mut self, id: IndexId, most: usize, update: bool) {
        let (spec, index) = (&self.specs[id as usize], &mut self.indexes[id as usize]);
        let (table, column) = (&mut self.tables[spec.ty.index()], self.awake[spec.ty.index()].column);
        let (others, count) = (!(1 << index.bit.unwrap_or(0)), index.stale.len().min(most));
        for at in 0..count {
            let row = index.stale[at];
            if spec.for_host {
                index.marked.put(row, false);
            } else {
                table.replace(row, column, table.get(row, column) & others);
            }
            if update {
                index.update(spec, table, row);
            }
        }
        index.account.count_updates(count);
        index.stale.drain(..count);
    }

    /// Takes a row that is about to go out of every index.
    pub(super) fn unfile(&mut self, ty: TypeId, row: Row) {
        for bit in ones(self.awake[ty.index()].bits) {
            let id = self.awake[ty.index()].indexes[bit];
            self.refresh(id);
            self.indexes[id as usize].put(&self.specs[id as usize], &self.tables[ty.index()], row, false);
        }
    }

    /// Notes that queries did some work for want of a sleeping index, and tells whether it is worth waking.
    pub(crate) fn misses(&mut self, id: IndexId, uses: u64, work: u64) -> bool {
        let spec = &self.specs[id as usize];
        let rows = u64::from(self.tables[spec.ty.index()].count());
        // Several writes to a row are often one update, so the truth lies between the most and the sum.
        let all = || spec.props.iter().map(|&prop| self.writes(prop)).chain([rows]);
        let writes = (all().max().unwrap_or(0) + all().sum::<u64>()) / 2;
        self.indexes[id as usize].account.should_wake(uses, work, writes, rows, spec.row_cost())
    }

    /// Builds an index, unless its type has no bit left for it.
    pub(crate) fn wake(&mut self, id: IndexId) {
        let (spec, index) = (&self.specs[id as usize], &mut self.indexes[id as usize]);
        let (awake, table) = (&mut self.awake[spec.ty.index()], &self.tables[spec.ty.index()]);
        let room = if spec.for_host { !awake.own } else { awake.own };
        let Some(bit) = ones(room & !awake.bits).next().filter(|_| !index.is_awake()) else { return };
        index.bit = Some(bit as u8);
        index.account.new_period();
        awake.indexes.resize(awake.indexes.len().max(bit + 1), 0);
        awake.indexes[bit] = id;
        (1..=table.count()).for_each(|row| index.update(spec, table, row));
        self.toggle(id, spec.ty, bit as u8);
    }

    fn toggle(&mut self, id: IndexId, ty: TypeId, bit: u8) {
        self.awake[ty.index()].bits ^= 1 << bit;
        for prop in &self.specs[id as usize].props {
            self.props[prop.index()].indexes ^= 1 << bit;
        }
    }

    /// Puts to sleep the indexes that cost more than they save, and tells whether there were any.
    pub(crate) fn review_indexes(&mut self) -> bool {
        let mut any = false;
        for id in 0..self.specs.len() {
            let (spec, Index { bit: Some(_), account, stale, .. }) = (&self.specs[id], &mut self.indexes[id]) else {
                continue;
            };
            let rows = self.tables[spec.ty.index()].count().into();
            if account.should_sleep(stale.len() as u64, rows, spec.row_cost(), spec.is_foundation()) {
                self.sleep(id as IndexId);
                any = true;
            }
        }
        any
    }

    fn sleep(&mut self, id: IndexId) {
        let Some(bit) = self.indexes[id as usize].bit else { return };
        self.drain_stale(id, usize::MAX, false);
        self.toggle(id, self.specs[id as usize].ty, bit);
        let index = &mut self.indexes[id as usize];
        index.bit = None;
        index.clear();
    }

    /// Drops all but the first indexes. No code that names the others may run again.
    pub(crate) fn keep_indexes(&mut self, count: usize) {
        (count..self.specs.len()).for_each(|id| self.sleep(id as IndexId));
        self.specs.truncate(count);
        self.indexes.truncate(count);
    }
}
