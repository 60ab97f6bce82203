//! Comparisons of a row's own columns with fixed values, tested without the evaluator and without branches.

use super::table::{Column, Row, Table};
use crate::program::Comparison;
use crate::program::value::Range;

/// One comparison. A filter is a slice of these, in which each run joined by `or_next` must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test {
    mask: u64,
    range: Range,
    word: u16,
    shift: u8,
    or_next: bool,
}

impl Test {
    #[inline]
    pub(crate) fn new(column: Column, comparison: Comparison, value: u64, or_next: bool) -> Test {
        let (mask, range) = match Range::of(comparison, value as i64) {
            Some(range) => (column.mask(), range),
            None => (0, Range { low: 1, span: 0 }),
        };
        Test { mask, range, word: column.word, shift: column.shift, or_next }
    }

    pub(crate) fn is_flag(&self) -> bool {
        self.mask == 1
    }

    pub(crate) fn reads(&self, column: Column) -> bool {
        (self.word, self.shift) == (column.word, column.shift)
    }

    #[inline(always)]
    pub(crate) fn holds(&self, table: &Table, row: Row) -> bool {
        self.range.holds(table.word(row, self.word).wrapping_shr(self.shift.into()) & self.mask)
    }
}

#[inline(always)]
pub(crate) fn passes(tests: &[Test], table: &Table, row: Row) -> bool {
    let mut any = false;
    for test in tests {
        any |= test.holds(table, row);
        if !(any | test.or_next) {
            return false;
        }
        any &= test.or_next;
    }
    true
}

/// Keeps the rows for which `keep` holds, from `from` on.
#[inline(always)]
pub(crate) fn retain(rows: &mut Vec<Row>, from: usize, mut keep: impl FnMut(Row) -> bool) {
    let tail = &mut rows[from..];
    let mut kept = 0;
    for at in 0..tail.len() {
        let row = tail[at];
        tail[kept] = row;
        kept += usize::from(keep(row));
    }
    rows.truncate(from + kept);
}

/// Keeps the rows that pass, from `from` on, one clause at a time.
pub(crate) fn narrow(tests: &[Test], table: &Table, rows: &mut Vec<Row>, from: usize) {
    for clause in tests.split_inclusive(|test| !test.or_next) {
        match *clause {
            [test] => retain(rows, from, |row| test.holds(table, row)),
            _ => retain(rows, from, |row| clause.iter().fold(false, |any, test| any | test.holds(table, row))),
        }
    }
}
