//! Listing the rows that a join or a kinship leads to.

use super::search::{Search, TESTS_IN_A_STEP};
use crate::maps::Set;
use crate::plan::{Joined, Kinship};
use crate::program::TypeId;
use crate::world::table::Row;

/// Memory that is used again by each search.
#[derive(Default)]
pub(super) struct Scratch {
    /// One for each join that has been inside another.
    inputs: Vec<Vec<u64>>,
    /// Ancestors, and all kin, each nearest first.
    kin: [Set<Row>; 2],
}

impl Search<'_> {
    /// Adds the rows, oldest first. Where they come to more than the type has, it adds all of those.
    pub(super) fn joined(&mut self, ty: TypeId, join: &Joined) {
        let (from, count) = (self.finder.rows.len(), self.table(ty).count());
        self.list(join.inner, false, false);
        let (end, mut inputs) = (self.finder.rows.len(), self.finder.joins.inputs.pop().unwrap_or_default());
        self.inputs[..join.inputs].clone_into(&mut inputs);
        let mut at = from;
        while at < end && self.finder.rows.len() - end <= count as usize {
            let row = self.finder.rows[at].into();
            for (input, hops) in &join.binds {
                inputs[*input as usize] = hops.iter().fold(row, |row, &hop| self.store.get(row as Row, hop));
            }
            self.with_inputs(&inputs).candidates(ty, &join.source, false);
            at += 1;
        }
        self.finder.joins.inputs.push(inputs);
        let found = self.finder.rows.len() - end;
        self.meter.spend((found + at - from) / TESTS_IN_A_STEP);
        self.note_yield(join.inner, found);
        if at < end {
            self.finder.rows.truncate(from);
            self.finder.rows.extend(1..=count);
        } else {
            self.finder.rows.drain(from..end);
            self.finder.sort_unique(from);
        }
    }

    pub(super) fn kin(&mut self, kinship: &Kinship) {
        let (store, [ancestors, kin]) = (&*self.store, &mut self.finder.joins.kin);
        let (of, reach) = (kinship.of.value(self.inputs) as Row, kinship.reach.value(self.inputs) as i64);
        for found in [&mut *ancestors, &mut *kin] {
            // Clearing costs as much as the set is large.
            found.shrink_to(4 * found.len().max(64));
            found.clear();
            found.extend((of != 0 && reach >= 0).then_some(of));
        }
        let (mut climbed, mut descended) = (0, 0);
        for _ in 0..reach {
            let [up, down] = [climbed..ancestors.len(), descended..kin.len()];
            (climbed, descended) = (up.end, down.end);
            if up.is_empty() && down.is_empty() {
                break;
            }
            for &(column, index) in &kinship.parents {
                for at in up.clone() {
                    ancestors.extend(Some(store.get(ancestors[at], column) as Row).filter(|&parent| parent != 0));
                }
                for at in down.clone() {
                    kin.extend(store.indexes[index as usize].groups.rows(kin[at].into()).iter().copied());
                }
            }
            kin.extend(ancestors.iter().skip(climbed).copied());
        }
        let found = kin.len();
        self.finder.rows.extend(kin.iter());
        self.meter.spend(found / 2);
        self.note_yield(kinship.tally, found);
    }
}
