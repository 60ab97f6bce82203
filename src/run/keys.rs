//! Finding an entity by its `@key`.
//!
//! A key never changes, so an index only has to catch up with the entities that are new. It is no part of a world's
//! state: an empty one serves any world.

use hashbrown::HashTable;

use super::Machine;
use crate::compile::Loaded;
use crate::program::{PropId, TypeId};
use crate::words::Rng;
use crate::world::Store;
use crate::world::table::Row;

#[derive(Default)]
pub(super) struct Keys {
    /// By type: its entities, and how many of them have been looked at.
    types: Vec<(HashTable<Row>, Row)>,
}

impl Keys {
    /// Lets go of the entities that a store is about to take back.
    pub(super) fn forget_newcomers(&mut self, story: &Loaded, store: &Store) {
        for &(ty, row) in store.newcomers().iter().rev() {
            let Some((rows, known)) = self.types.get_mut(ty.index()).filter(|(_, known)| *known >= row) else {
                continue;
            };
            let props = story.program.schema.types[ty.index()].key.iter();
            let key = props.map(|&prop| store.get(row, story.blueprint.layout.column(prop)));
            _ = rows.find_entry(hash(key), |&other| other == row).map(|entry| entry.remove());
            *known = row - 1;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.types.iter().map(|(rows, _)| rows.allocation_size()).sum()
    }
}

fn hash(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(Rng::from_key(0), |hash, value| hash.fork(value)).key()
}

impl Machine {
    /// The oldest entity whose key is the first of these values, or 0.
    #[inline(never)]
    pub(super) fn keyed(&mut self, story: &Loaded, ty: TypeId, values: &[u64]) -> Row {
        let (schema, table) = (&story.program.schema, &self.store.tables[ty.index()]);
        let props = &schema.types[ty.index()].key;
        let key = |row: Row| props.iter().map(move |&prop| table.get(row, story.blueprint.layout.column(prop)));
        if self.keys.types.len() <= ty.index() {
            self.keys.types.resize_with(ty.index() + 1, Default::default);
        }
        let (rows, known) = &mut self.keys.types[ty.index()];
        for row in std::mem::replace(known, table.count()) + 1..=table.count() {
            // An entity from before its type had the key may lack it, or share it.
            let is_null = |(prop, value): (&PropId, u64)| value == 0 && schema.props[prop.index()].ty.is_nullable();
            if !props.iter().zip(key(row)).any(is_null) {
                rows.entry(hash(key(row)), |&other| key(other).eq(key(row)), |&other| hash(key(other))).or_insert(row);
            }
        }
        let wanted = values[..props.len()].iter().copied();
        rows.find(hash(wanted.clone()), |&row| key(row).eq(wanted.clone())).copied().unwrap_or(0)
    }
}
