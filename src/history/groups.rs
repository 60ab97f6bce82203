//! A list of numbers for each entity of a world.

use super::History;
use super::growing::{Growing, Mark};
use crate::maps::Map;
use crate::program::TypeId;
use crate::world::table::Row;
use std::sync::atomic::{AtomicU32, Ordering};

/// How many lists are found by a search before all are gathered. Gathering costs about this many searches.
const SEARCHES: u32 = 4;

/// Where the lists come from.
pub(super) trait Pairs {
    /// Visits each item with its entity. An entity's items come in rising order, and may repeat. Only for lists that are
    /// [aged](Groups::age) is `from` ever past the start.
    fn for_each(world: &History, from: Mark, visit: impl FnMut(TypeId, Row, u32));
}

/// The lists of one kind. A host that asks for one or two does not pay for all.
#[derive(Default)]
pub(super) struct Groups {
    searches: AtomicU32,
    gathered: Growing<Gathered>,
}

#[derive(Default)]
struct Gathered {
    /// By type.
    lists: Vec<Lists>,
    /// What has come since those were sorted.
    later: Map<(TypeId, Row), Vec<u32>>,
    read: Mark,
}

impl Gathered {
    fn catch_up<P: Pairs>(known: Option<Gathered>, world: &History) -> Gathered {
        let read = world.mark();
        // Sorting all again is quicker than adding as many one by one.
        let Some(mut known) = known.filter(|known| known.read.offset > read.offset / 2) else {
            return Gathered { lists: gather::<P>(world), later: Map::default(), read };
        };
        P::for_each(world, known.read, |ty, row, item| known.later.entry((ty, row)).or_default().push(item));
        Gathered { read, ..known }
    }
}

/// The lists of one type, end to end.
struct Lists {
    /// By row, where its list ends. Row 0 has none.
    ends: Vec<usize>,
    items: Vec<u32>,
}

impl Groups {
    #[inline]
    pub(super) fn age(&mut self) {
        self.gathered.age();
    }

    /// An entity's items, each once and in rising order. `P` is the same at every call.
    pub(super) fn of<P: Pairs>(&self, world: &History, ty: TypeId, row: Row) -> Vec<u32> {
        let mut items = vec![];
        if self.searches.load(Ordering::Relaxed) < SEARCHES {
            self.searches.fetch_add(1, Ordering::Relaxed);
            P::for_each(world, world.first_mark(), |of, at, item| {
                if at == row && of == ty {
                    items.push(item);
                }
            });
        } else {
            let Gathered { lists, later, .. } = self.gathered.get(|known| Gathered::catch_up::<P>(known, world));
            let Lists { ends, items: sorted } = &lists[ty.index()];
            items.extend(ends.get(row as usize).map_or(&[][..], |&end| &sorted[ends[row as usize - 1]..end]));
            items.extend(later.get(&(ty, row)).into_iter().flatten());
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
    P::for_each(world, world.first_mark(), |ty, row, _| all[ty.index()].ends[row as usize] += 1);
    for lists in &mut all {
        // Each end is a start for now, and moves up as its list is filled.
        let total = lists.ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        lists.items = vec![0; total];
    }
    P::for_each(world, world.first_mark(), |ty, row, item| {
        let Lists { ends, items } = &mut all[ty.index()];
        items[ends[row as usize]] = item;
        ends[row as usize] += 1;
    });
    all
}
