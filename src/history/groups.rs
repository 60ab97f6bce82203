//! A list of numbers for each entity of a world.

use super::History;
use crate::program::TypeId;
use crate::world::table::Row;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// How many lists are found by a search before all are gathered. Gathering costs about this many searches.
const SEARCHES: u32 = 4;

/// Where the lists come from.
pub(super) trait Pairs {
    /// Visits each item with its entity. An entity's items come in rising order, and may repeat.
    fn for_each(world: &History, visit: impl FnMut(TypeId, Row, u32));
}

/// The lists of one kind. A host that asks for one or two does not pay for all.
#[derive(Default)]
pub(super) struct Groups {
    searches: AtomicU32,
    /// By type.
    gathered: OnceLock<Vec<Lists>>,
}

/// The lists of one type, end to end.
struct Lists {
    /// By row, where its list ends. Row 0 has none.
    ends: Vec<usize>,
    items: Vec<u32>,
}

impl Groups {
    /// An entity's items, each once and in rising order. `P` is the same at every call.
    pub(super) fn of<P: Pairs>(&self, world: &History, ty: TypeId, row: Row) -> Vec<u32> {
        let mut items = vec![];
        if self.gathered.get().is_none() && self.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES {
            P::for_each(world, |of, at, item| {
                if at == row && of == ty {
                    items.push(item);
                }
            });
        } else {
            let lists = &self.gathered.get_or_init(|| gather::<P>(world))[ty.index()];
            items.extend(&lists.items[lists.ends[row as usize - 1]..lists.ends[row as usize]]);
        }
        items.dedup();
        items
    }
}

/// A counting sort.
fn gather<P: Pairs>(world: &History) -> Vec<Lists> {
    let tables = world.machine.store.tables.iter();
    let mut all: Vec<_> =
        tables.map(|table| Lists { ends: vec![0; table.count() as usize + 1], items: vec![] }).collect();
    P::for_each(world, |ty, row, _| all[ty.index()].ends[row as usize] += 1);
    for lists in &mut all {
        // Each end is a start for now, and moves up as its list is filled.
        let total = lists.ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        lists.items = vec![0; total];
    }
    P::for_each(world, |ty, row, item| {
        let Lists { ends, items } = &mut all[ty.index()];
        items[ends[row as usize]] = item;
        ends[row as usize] += 1;
    });
    all
}
