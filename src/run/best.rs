//! Taking the best rows from an ordered index, without a look at the others.

use super::search::Search;
use crate::plan::{Aim, PlanId, Source};
use crate::program::value::to_float;
use crate::world::table::{Column, Row};

/// How many times as many rows are taken each time that there were too few matches among them.
const GROWTH: u64 = 8;

impl Search<'_> {
    /// Adds so many of the best rows that pass the filter, and all that tie with the last. Gives how many to ask for
    /// next time, or 0 if there are no more.
    #[inline(never)]
    pub(super) fn best(&mut self, id: PlanId, column: Column, aim: Aim, count: i64) -> u64 {
        let Some(plan) = self.open(id) else { return 0 };
        let way = self.way(id);
        let (Source::Range(index, bounds), true) = (&way.source, way.serves_goal) else {
            self.list(id, false, true);
            return 0;
        };
        let ideal = match aim {
            Aim::Highest => i64::MAX,
            Aim::Lowest => i64::MIN,
            Aim::Closest { .. } => plan.target.map_or(0, |target| target.value(self.inputs) as i64),
        };
        self.bind(&way.filter);
        let ((low, high), mut rows) = (self.bounds(bounds), std::mem::take(&mut self.finder.rows));
        let (ordered, table) = (&self.index(*index).ordered, self.table(plan.ty));
        // A float's gap is rounded as the story's own is, so that the same rows tie.
        let with_gap = |row: Row| match (table.get(row, column), aim) {
            (value, Aim::Closest { float: true }) => ((to_float(value) - to_float(ideal as u64)).abs().to_bits(), row),
            (value, _) => ((value as i64).abs_diff(ideal), row),
        };
        let (from, to) = ideal.checked_add(1).map_or((1, 0), |next| (low.max(next), high));
        let mut below = ordered.rows(low, high.min(ideal)).rev().map(with_gap).peekable();
        let mut above = ordered.rows(from, to).map(with_gap).peekable();
        let (count, mut taken, mut seen, mut last) = (count.max(1) as u64, 0, 0, 0);
        let next = loop {
            let is_above = below.peek().is_none_or(|lower| above.peek().is_some_and(|upper| upper < lower));
            let Some((gap, row)) = (if is_above { above.next() } else { below.next() }) else { break 0 };
            if taken >= count && gap != last {
                break taken * GROWTH;
            }
            seen += 1;
            if self.passes(plan.ty, &way.filter, row) {
                (taken, last) = (taken + 1, gap);
                rows.push(row);
            }
        };
        drop((below, above));
        self.finder.rows = rows;
        self.note_yield(id, seen);
        self.account(id, seen, seen);
        next
    }
}
