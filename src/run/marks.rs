//! The year in which each rule last marked each entity.

use crate::program::{RuleId, TypeId};
use crate::words::Rng;
use crate::world::table::Row;
use hashbrown::HashTable;

/// When an entity that was never marked counts as marked.
const LONG_AGO: i64 = -1_000_000_000;

type Key = (RuleId, TypeId, Row);

#[derive(Default)]
pub(super) struct Marks(HashTable<(Key, i64)>);

#[inline(always)]
fn hash((rule, ty, row): Key) -> u64 {
    Rng::from_key(u64::from(rule.0) << 40 ^ u64::from(ty.0) << 27 ^ u64::from(row)).next_u64()
}

impl Marks {
    #[inline(never)]
    pub(super) fn mark(&mut self, key: Key, year: i64) {
        if key.2 != 0 {
            self.0.entry(hash(key), |&(known, _)| known == key, |&(known, _)| hash(known)).insert((key, year));
        }
    }

    #[inline(never)]
    pub(super) fn since(&self, key: Key, year: i64) -> i64 {
        year.saturating_sub(self.0.find(hash(key), |&(known, _)| known == key).map_or(LONG_AGO, |&(_, year)| year))
    }

    pub(super) fn all(&self) -> Vec<(RuleId, TypeId, Row, i64)> {
        self.0.iter().map(|&((rule, ty, row), year)| (rule, ty, row, year)).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.allocation_size()
    }
}
