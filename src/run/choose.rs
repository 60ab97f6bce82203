//! Choosing a match by weight, and putting matches in order.
//!
//! A weighted pick lays its matches end to end, oldest first, and takes the one at a random point. The sums are exact,
//! so a list and an index give the same row.

use super::search::{Finder, Search};
use crate::plan::{PlanId, Source};
use crate::words::Rng;
use crate::world::index::weight;
use crate::world::table::{Column, Row};

/// A point below a total. The total is so much less than 2¹²⁸ that the remainder has no bias to speak of.
fn point(key: u64, total: u128) -> u128 {
    let mut rng = Rng::from_key(key);
    (u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64())) % total
}

fn choose(rows: &[Row], weights: impl Iterator<Item = u128> + Clone, key: u64) -> Row {
    let total = weights.clone().sum();
    if total == 0 {
        return 0;
    }
    let (point, mut sum) = (point(key, total), 0);
    let passes = |&(_, weight): &(&Row, u128)| {
        sum += weight;
        sum > point
    };
    rows.iter().zip(weights).find(passes).map_or(0, |(&row, _)| row)
}

impl Finder {
    #[inline(never)]
    pub(super) fn keep(&mut self, at: usize, row: Row, value: u64) {
        if self.values.len() <= at {
            self.values.resize(self.rows.len(), 0);
        }
        (self.rows[at], self.values[at]) = (row, value);
    }

    /// Picks from the rows on the stack from `from` on, by their values, and takes them off.
    #[inline(never)]
    pub(super) fn choose_weighted(&mut self, from: usize, float: bool, key: u64) -> Row {
        let weights = (from..self.rows.len()).map(|at| weight(self.values[at], float));
        let row = choose(&self.rows[from..], weights, key);
        self.rows.truncate(from);
        row
    }

    /// Keeps the first of those rows, or `by` their values the highest, and gives the end of the list.
    #[inline(never)]
    pub(super) fn order(&mut self, from: usize, limit: i64, by: bool) -> u64 {
        let count = (self.rows.len() - from).min(usize::try_from(limit.max(0)).unwrap_or(usize::MAX));
        if by {
            self.ranked.clear();
            self.ranked.extend((from..self.rows.len()).map(|at| (!(self.values[at] as i64), self.rows[at])));
            if count < self.ranked.len() {
                self.ranked.select_nth_unstable(count);
            }
            self.ranked[..count].sort_unstable();
            self.rows[from..].iter_mut().zip(&self.ranked[..count]).for_each(|(row, ranked)| *row = ranked.1);
        }
        self.rows.truncate(from + count);
        self.rows.len() as u64
    }
}

impl Search<'_> {
    /// A match in proportion to a column, or 0.
    #[inline(never)]
    pub(super) fn pick_weighted(&mut self, id: PlanId, column: Column, float: bool, key: u64) -> Row {
        if self.open(id).is_none() {
            return 0;
        }
        let way = self.way(id);
        let (index, group) = match &way.source {
            Source::Members(index) if way.serves_goal => (*index, None),
            Source::Group(index, group) if way.serves_goal => (*index, Some(self.key(group))),
            _ => {
                return self.summarise(id, true, |table, rows| {
                    choose(rows, rows.iter().map(|&row| weight(table.get(row, column), float)), key)
                });
            }
        };
        self.account(id, 0, 0);
        let except = way.filter.except.and_then(|except| Row::try_from(except.value(self.inputs)).ok());
        let index = self.index(index);
        index
            .group(group)
            .map_or(0, |group| index.weights.choose(group, except.unwrap_or(0), |total| point(key, total)))
    }
}
