//! Maps and sets that keep the order of adding, and so iterate alike everywhere.

pub(crate) type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;
pub(crate) type Set<T> = indexmap::IndexSet<T, foldhash::fast::FixedState>;
