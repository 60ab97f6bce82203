//! Maps and sets that keep the order of adding, and so iterate alike everywhere.

pub(crate) type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;
pub(crate) type Set<T> = indexmap::IndexSet<T, foldhash::fast::FixedState>;

/// Makes a set of a list: sorts it, and keeps one of each item.
pub(crate) fn dedup<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
