//! Which entity first had each name that the story looks for, as in `Place:'Aldmere'`.

use super::Machine;
use super::fault::Trap;
use crate::compile::Loaded;
use crate::maps::Map;
use crate::program::TypeId;
use crate::world::table::Row;

#[derive(Clone)]
pub(super) struct Named {
    /// By type and stored name. It is 0 until an entity has been given that.
    first: Map<(TypeId, u64), Row>,
    /// Those that this machine has seen given, in order.
    given: Vec<(TypeId, u64)>,
}

impl Named {
    pub(super) fn new(story: &Loaded) -> Named {
        let stored = |name| story.blueprint.texts.find(name).expect("compiling stores these names");
        let first = story.program.schema.named().map(|(ty, name)| ((ty, stored(name).into()), 0)).collect();
        Named { first, given: vec![] }
    }

    /// In the order of [`Schema::named`](crate::program::Schema::named).
    pub(super) fn rows(&self) -> Vec<Row> {
        self.first.values().copied().collect()
    }

    pub(super) fn restore(&mut self, rows: &[Row]) {
        self.first.values_mut().zip(rows).for_each(|(first, &row)| *first = row);
    }

    #[inline(never)]
    pub(super) fn note(&mut self, ty: TypeId, name: u64, row: Row) {
        if let Some(first @ 0) = self.first.get_mut(&(ty, name)) {
            *first = row;
            self.given.extend((row != 0).then_some((ty, name)));
        }
    }

    #[inline]
    pub(super) fn given(&self) -> usize {
        self.given.len()
    }

    /// Frees all but the first so many names that were given.
    pub(super) fn take_back(&mut self, given: usize) {
        self.given.drain(given..).for_each(|name| self.first[&name] = 0);
    }
}

impl Machine {
    #[inline(never)]
    pub(super) fn named(&self, ty: TypeId, name: u64) -> Result<Row, Trap> {
        // The view of a past year has the names of the present.
        let exists = |row: &Row| (1..=self.store.tables[ty.index()].count()).contains(row);
        self.named.first.get(&(ty, name)).copied().filter(exists).ok_or(Trap::Unnamed(ty))
    }
}
