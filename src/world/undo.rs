//! Taking back all that has been done to a store since a checkpoint.
//!
//! Strings that were stored since stay, since nothing can tell. A write that is taken back counts as one more, so that
//! no count of writes ever stands for two states.

use super::Store;
use super::ledger::{Bookmark, Offset};
use super::sets::Sets;
use super::table::{Layout, Row};
use crate::program::{PropId, TypeId};

#[derive(Clone, Copy)]
struct Membership {
    prop: PropId,
    row: Row,
    member: u64,
    /// Where it stood, if it was removed.
    place: Option<u32>,
}

/// Each list is in the order of doing.
#[derive(Default)]
pub(super) struct Journal {
    /// All ones while there is a checkpoint, so that one test asks for this and for indexes.
    pub is_open: u64,
    ledger: Bookmark,
    /// With the old value.
    pub writes: Vec<(PropId, Row, u64)>,
    pub created: Vec<(TypeId, Row)>,
    memberships: Vec<Membership>,
    /// By property: how many of its writes were taken back, or took another back.
    void: Vec<u64>,
}

impl Journal {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.writes[..]) + size_of_val(&self.created[..]) + size_of_val(&self.memberships[..])
    }
}

impl Store {
    /// What is done from here on can be taken back, until [`Store::commit`].
    #[inline]
    pub(crate) fn checkpoint(&mut self) {
        (self.journal.is_open, self.journal.ledger) = (u64::MAX, self.ledger.bookmark());
    }

    #[inline(always)]
    pub(crate) fn has_checkpoint(&self) -> bool {
        self.journal.is_open != 0
    }

    #[inline]
    pub(crate) fn commit(&mut self) {
        self.journal.is_open = 0;
        self.journal.writes.clear();
        self.journal.created.clear();
        while let Some(Membership { prop, row, .. }) = self.journal.memberships.pop() {
            self.sets[self.props[prop.index()].set as usize].compact(row);
        }
    }

    /// The first entry of the ledger that can be taken back.
    pub(super) fn undoable_from(&self) -> Option<Offset> {
        self.has_checkpoint().then_some(self.journal.ledger.end)
    }

    /// The entities that have been created since the checkpoint.
    pub(crate) fn newcomers(&self) -> &[(TypeId, Row)] {
        &self.journal.created
    }

    /// How often a property has changed, in what stands.
    pub(crate) fn changes(&self, prop: PropId) -> u64 {
        self.writes(prop) - self.journal.void.get(prop.index()).unwrap_or(&0)
    }

    /// Adds or removes a member so that it can be taken back, and tells whether that is a change.
    pub(super) fn put_member_for_now(&mut self, prop: PropId, row: Row, member: u64, add: bool) -> bool {
        let sets = &mut self.sets[self.props[prop.index()].set as usize];
        let done = if add { sets.add(row, member).then_some(None) } else { sets.take(row, member).map(Some) };
        self.journal.memberships.extend(done.map(|place| Membership { prop, row, member, place }));
        done.is_some()
    }

    /// Goes back to the checkpoint, and ends it.
    pub(crate) fn roll_back(&mut self, layout: &Layout) {
        self.journal.void.resize(self.props.len(), 0);
        while let Some((prop, row, old)) = self.journal.writes.pop() {
            let column = layout.column(prop);
            self.tables[usize::from(column.table)].replace(row, column, old);
            self.mark_stale(column.table.into(), row, self.props[prop.index()].indexes);
            self.count_void(prop);
        }
        while let Some(Membership { prop, row, member, place }) = self.journal.memberships.pop() {
            let state = self.props[prop.index()];
            match place {
                Some(place) => self.sets[state.set as usize].put_back(row, member, place),
                None => self.sets[state.set as usize].take_last(row),
            }
            if state.reversed {
                let put = if place.is_some() { Sets::add } else { Sets::remove };
                put(&mut self.sets[state.set as usize + 1], member as Row, row.into());
            }
            self.count_void(prop);
        }
        while let Some((ty, row)) = self.journal.created.pop() {
            self.unfile(ty, row);
            self.tables[ty.index()].pop();
        }
        self.ledger.go_back(self.journal.ledger);
        self.journal.is_open = 0;
    }

    fn count_void(&mut self, prop: PropId) {
        self.props[prop.index()].writes += 1;
        self.journal.void[prop.index()] += 2;
    }
}
