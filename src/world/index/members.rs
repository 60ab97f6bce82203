//! A set of rows, as bits for testing and for reading oldest first, and as a list for ranking.

use crate::world::lists::slot;
use crate::world::table::Row;

#[derive(Default)]
pub(crate) struct Members {
    bits: Vec<u64>,
    /// A bit for each word of `bits` that is not 0, so that long runs of the dead cost nothing to pass.
    summary: Vec<u64>,
    rows: Vec<Row>,
    /// Where each member stands in `rows`.
    places: Vec<u32>,
}

/// The positions of the bits that are set.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    (0..word.count_ones()).map(move |_| {
        let at = word.trailing_zeros();
        word &= word.wrapping_sub(1);
        at as usize
    })
}

impl Members {
    #[inline(always)]
    pub(crate) fn contains(&self, row: Row) -> bool {
        self.test()(row)
    }

    /// For testing many rows.
    #[inline(always)]
    pub(crate) fn test(&self) -> impl Fn(Row) -> bool {
        let bits = &self.bits[..];
        move |row| bits.get(row as usize / 64).is_some_and(|word| word & 1 << (row % 64) != 0)
    }

    /// In no order.
    #[inline]
    pub(crate) fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub(crate) fn append_oldest_first(&self, out: &mut Vec<Row>) {
        if self.rows.len() * 4 < self.summary.len() {
            let from = out.len();
            out.extend_from_slice(&self.rows);
            return out[from..].sort_unstable();
        }
        for (high, &summary) in self.summary.iter().enumerate().filter(|(_, summary)| **summary != 0) {
            for word in ones(summary).map(|low| high * 64 + low) {
                out.extend(ones(self.bits[word]).map(|bit| (word * 64 + bit) as Row));
            }
        }
    }

    #[inline]
    pub(crate) fn put(&mut self, row: Row, member: bool) {
        if self.contains(row) == member {
            return;
        }
        let word = row as usize / 64;
        let bits = slot(&mut self.bits, word);
        *bits ^= 1 << (row % 64);
        let summary = slot(&mut self.summary, word / 64);
        *summary = *summary & !(1 << (word % 64)) | u64::from(*bits != 0) << (word % 64);
        if member {
            *slot(&mut self.places, row as usize) = self.rows.len() as u32;
            self.rows.push(row);
        } else {
            let place = self.places[row as usize];
            self.places[self.rows[self.rows.len() - 1] as usize] = place;
            self.rows.swap_remove(place as usize);
        }
    }

    pub(super) fn clear(&mut self) {
        self.bits.clear();
        self.summary.clear();
        self.rows.clear();
        self.places.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.bits[..]) + size_of_val(&self.rows[..]) + size_of_val(&self.places[..])
    }
}
