//! Rows grouped by a key, such as the people of each town.

use crate::words::Rng;
use crate::world::lists::{List, Lists, slot};
use crate::world::table::Row;
use hashbrown::HashTable;

/// The key for several values. One value is its own key; more may collide, so their readers test each row.
#[inline]
pub(crate) fn key_of(values: impl Iterator<Item = u64>) -> u64 {
    values.reduce(|key, value| Rng::new(key).fork(value).key()).unwrap_or(0)
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// One more than the row's group, or 0 if it is in none.
    group: u32,
    place: u32,
}

#[derive(Default)]
pub(crate) struct Groups {
    /// If not, keys are small, and a key is the number of its group.
    hashed: bool,
    lists: Lists<Row>,
    groups: Vec<List>,
    entries: Vec<Entry>,
    numbers: HashTable<u32>,
    keys: Vec<u64>,
    free: Vec<u32>,
}

fn hash(key: u64) -> u64 {
    Rng::from_key(key).next_u64()
}

impl Groups {
    pub(super) fn new(hashed: bool) -> Groups {
        Groups { hashed, ..Groups::default() }
    }

    /// The number of a key's group.
    #[inline(always)]
    pub(super) fn find(&self, key: u64) -> Option<usize> {
        if self.hashed { self.find_hashed(key) } else { (key < self.groups.len() as u64).then_some(key as usize) }
    }

    #[inline(never)]
    fn find_hashed(&self, key: u64) -> Option<usize> {
        self.numbers.find(hash(key), |&group| self.keys[group as usize] == key).map(|&group| group as usize)
    }

    /// In no order.
    #[inline(always)]
    pub(crate) fn rows(&self, key: u64) -> &[Row] {
        self.find(key).map_or(&[], |group| self.lists.get(self.groups[group]))
    }

    #[inline]
    pub(super) fn group_of(&self, row: Row) -> Option<usize> {
        (self.entries.get(row as usize)?.group as usize).checked_sub(1)
    }

    /// Moves a row to the group of a key, or out of all.
    #[inline(always)]
    pub(super) fn put(&mut self, row: Row, key: Option<u64>) {
        let group = self.group_of(row);
        if key == group.map(|group| if self.hashed { self.keys[group] } else { group as u64 }) {
            return;
        }
        if let Some(group) = group {
            self.remove(row, group);
        }
        if let Some(key) = key {
            self.insert(row, key);
        }
    }

    #[inline]
    fn insert(&mut self, row: Row, key: u64) {
        let group = if self.hashed { self.find(key).unwrap_or_else(|| self.open(key)) } else { key as usize };
        let list = slot(&mut self.groups, group);
        *slot(&mut self.entries, row as usize) = Entry { group: group as u32 + 1, place: list.len() as u32 };
        self.lists.push(list, row);
    }

    #[cold]
    fn open(&mut self, key: u64) -> usize {
        let group = self.free.pop().unwrap_or(self.numbers.len() as u32);
        *slot(&mut self.keys, group as usize) = key;
        self.numbers.insert_unique(hash(key), group, |&group| hash(self.keys[group as usize]));
        group as usize
    }

    #[inline]
    fn remove(&mut self, row: Row, group: usize) {
        let place = std::mem::take(&mut self.entries[row as usize]).place;
        let rows = self.lists.get_mut(self.groups[group]);
        let last = rows.len() - 1;
        if place as usize != last {
            rows[place as usize] = rows[last];
            self.entries[rows[last] as usize].place = place;
        }
        self.lists.truncate(&mut self.groups[group], last);
        if self.hashed
            && last == 0
            && let Ok(entry) = self.numbers.find_entry(hash(self.keys[group]), |&found| found as usize == group)
        {
            self.free.push(entry.remove().0);
        }
    }

    pub(super) fn clear(&mut self) {
        self.lists.clear();
        self.groups.clear();
        self.entries.clear();
        self.numbers.clear();
        self.keys.clear();
        self.free.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        self.lists.bytes() + size_of_val(&self.groups[..]) + size_of_val(&self.entries[..]) + self.keys.len() * 16
    }
}
