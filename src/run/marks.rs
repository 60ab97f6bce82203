//! The year in which each rule last marked each entity.

use crate::program::{RuleId, TypeId};
use crate::words::Rng;
use crate::world::table::Row;
use hashbrown::hash_table::{Entry, HashTable};

/// When an entity that was never marked counts as marked.
const LONG_AGO: i64 = -1_000_000_000;

type Key = (RuleId, TypeId, Row);

#[derive(Default)]
pub(super) struct Marks {
    years: HashTable<(Key, i64)>,
    /// What the marks since the checkpoint have replaced.
    replaced: Vec<(Key, Option<i64>)>,
}

#[inline(always)]
fn hash((rule, ty, row): Key) -> u64 {
    Rng::from_key(u64::from(rule.0) << 40 ^ u64::from(ty.0) << 27 ^ u64::from(row)).next_u64()
}

impl Marks {
    #[inline(never)]
    pub(super) fn mark(&mut self, key: Key, year: i64, may_be_undone: bool) {
        if key.2 == 0 {
            return;
        }
        let entry = self.years.entry(hash(key), |&(known, _)| known == key, |&(known, _)| hash(known));
        if may_be_undone {
            self.replaced.push((key, if let Entry::Occupied(old) = &entry { Some(old.get().1) } else { None }));
        }
        entry.insert((key, year));
    }

    #[inline]
    pub(super) fn checkpoint(&mut self) {
        self.replaced.clear();
    }

    pub(super) fn roll_back(&mut self) {
        while let Some((key, old)) = self.replaced.pop() {
            match (self.years.find_entry(hash(key), |&(known, _)| known == key), old) {
                (Ok(mut entry), Some(year)) => entry.get_mut().1 = year,
                (Ok(entry), None) => _ = entry.remove(),
                (Err(_), _) => unreachable!("it has been marked"),
            }
        }
    }

    #[inline(never)]
    pub(super) fn since(&self, key: Key, year: i64) -> i64 {
        year.saturating_sub(self.years.find(hash(key), |&(known, _)| known == key).map_or(LONG_AGO, |&(_, year)| year))
    }

    pub(super) fn all(&self) -> Vec<(RuleId, TypeId, Row, i64)> {
        self.years.iter().map(|&((rule, ty, row), year)| (rule, ty, row, year)).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.years.allocation_size() + super::held(&self.replaced)
    }
}
