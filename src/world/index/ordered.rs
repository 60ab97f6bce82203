//! Rows in the order of a value: sorted blocks that are reused, so that churn allocates nothing, as a B-tree would.

use crate::world::lists::slot;
use crate::world::table::Row;

const BLOCK: usize = 128;

/// A value and its row, as one number that sorts by both.
type Entry = i128;

fn entry(value: i64, row: Row) -> Entry {
    i128::from(value) << 32 | i128::from(row)
}

#[derive(Default)]
pub(crate) struct Ordered {
    /// None is empty.
    blocks: Vec<Vec<Entry>>,
    /// For each block, an entry that is at least its last and below the next block's first.
    fences: Vec<Entry>,
    spare: Vec<Vec<Entry>>,
    /// The value under which each row is filed.
    values: Vec<Option<i64>>,
}

impl Ordered {
    #[inline]
    fn block_for(&self, entry: Entry) -> usize {
        self.fences.partition_point(|&fence| fence < entry)
    }

    /// The stretches of entries whose values lie from `low` to `high`.
    fn stretches(&self, low: i64, high: i64) -> impl DoubleEndedIterator<Item = &[Entry]> {
        let (low, high) = (entry(low, 0), entry(high, Row::MAX));
        let (first, last) = (self.block_for(low), self.block_for(high));
        let end = if low <= high { (last + 1).min(self.blocks.len()) } else { first };
        (first..end).map(move |at| {
            let block = &self.blocks[at];
            let from = if at == first { block.partition_point(|&entry| entry < low) } else { 0 };
            let to = if at == last { block.partition_point(|&entry| entry <= high) } else { block.len() };
            &block[from..to]
        })
    }

    /// The rows with values from `low` to `high`, lowest value first.
    pub(crate) fn rows(&self, low: i64, high: i64) -> impl DoubleEndedIterator<Item = Row> {
        self.stretches(low, high).flatten().map(|&entry| entry as Row)
    }

    /// The number of those rows, or any number from `enough` up if there are that many.
    pub(crate) fn count(&self, low: i64, high: i64, enough: usize) -> usize {
        let mut count = 0;
        for stretch in self.stretches(low, high) {
            count += stretch.len();
            if count >= enough {
                break;
            }
        }
        count
    }

    /// Files a row under a value, or takes it out.
    pub(super) fn put(&mut self, row: Row, value: Option<i64>) {
        let old = std::mem::replace(slot(&mut self.values, row as usize), value);
        if old != value {
            old.into_iter().for_each(|old| self.remove(entry(old, row)));
            value.into_iter().for_each(|value| self.insert(entry(value, row)));
        }
    }

    fn open(&mut self, at: usize, fence: Entry) {
        self.blocks.insert(at, self.spare.pop().unwrap_or_else(|| Vec::with_capacity(BLOCK)));
        self.fences.insert(at, fence);
    }

    fn insert(&mut self, entry: Entry) {
        if self.blocks.is_empty() {
            self.open(0, entry);
        }
        let at = self.block_for(entry).min(self.blocks.len() - 1);
        self.fences[at] = self.fences[at].max(entry);
        let block = &mut self.blocks[at];
        block.insert(block.partition_point(|&held| held < entry), entry);
        if block.len() == BLOCK {
            let fence = std::mem::replace(&mut self.fences[at], block[BLOCK / 2 - 1]);
            self.open(at + 1, fence);
            let (lower, upper) = self.blocks.split_at_mut(at + 1);
            upper[0].extend(lower[at].drain(BLOCK / 2..));
        }
    }

    fn remove(&mut self, entry: Entry) {
        let at = self.block_for(entry);
        let block = &mut self.blocks[at];
        block.remove(block.partition_point(|&held| held < entry));
        // Thin blocks join the next, so that the number of blocks follows the number of rows.
        let len = block.len();
        if len == 0 || self.blocks.get(at + 1).is_some_and(|next| len + next.len() < BLOCK / 2) {
            let mut block = self.blocks.remove(at);
            self.fences.remove(at);
            if let Some(next) = self.blocks.get_mut(at) {
                next.splice(..0, block.drain(..));
            }
            self.spare.push(block);
        }
    }

    pub(super) fn clear(&mut self) {
        self.blocks.iter_mut().for_each(Vec::clear);
        self.spare.append(&mut self.blocks);
        self.fences.clear();
        self.values.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        (self.blocks.len() + self.spare.len()) * BLOCK * size_of::<Entry>() + size_of_val(&self.values[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::Rng;

    #[test]
    fn ranges_agree_with_a_sorted_list_as_rows_come_move_and_go() {
        let (mut index, mut model, mut rng) = (Ordered::default(), vec![None; 1500], Rng::new(3));
        for turn in 0..40_000 {
            let row = rng.below(1500) as usize;
            model[row] = (rng.below(10) < [9, 0][turn / 10_000 % 2]).then(|| rng.below(400) as i64 - 200);
            index.put(row as Row, model[row]);
            if turn % 100 == 0 {
                let [low, high] = [(); 2].map(|()| rng.below(500) as i64 - 250);
                let filed = model.iter().zip(0..).filter_map(|(value, row)| Some(((*value)?, row)));
                let mut wanted: Vec<_> = filed.filter(|(value, _)| (low..=high).contains(value)).collect();
                wanted.sort();
                assert!(index.rows(low, high).eq(wanted.iter().map(|&(_, row)| row)));
                assert_eq!(index.count(low, high, usize::MAX), wanted.len());
            }
        }
    }
}
