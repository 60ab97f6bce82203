//! Which of a story's things is which of a save's.

use crate::maps::Map;
use crate::save::shape::Names;

/// For each of a story's names, with what it `@was`, the place of its match among those saved.
pub(super) fn pair<'a>(saved: &[&Names], written: impl Iterator<Item = (&'a str, &'a [String])>) -> Vec<Option<usize>> {
    let mut free: Map<&str, usize> = saved.iter().map(|it| &*it.name).zip(0..).collect();
    let written: Vec<_> = written.map(|(name, was)| (name, was, free.get(name).map(|&at| &saved[at].was))).collect();
    // A `@was` that the save knows of has done its work, and the old name may have gone to something else since.
    let renamed = written.iter().map(|&(_, was, known)| {
        let mut fresh = was.iter().rev().filter(|old| known.is_none_or(|known| !known.contains(old)));
        fresh.find_map(|old| free.swap_remove(&**old))
    });
    let renamed: Vec<_> = renamed.collect();
    renamed.into_iter().zip(&written).map(|(found, (name, ..))| found.or_else(|| free.swap_remove(name))).collect()
}

/// The other way round: for each of so many that are saved, its match.
pub(super) fn reversed(pairs: &[Option<usize>], saved: usize) -> Vec<Option<usize>> {
    let mut matches = vec![None; saved];
    pairs
        .iter()
        .enumerate()
        .filter_map(|(at, pair)| Some((at, (*pair)?)))
        .for_each(|(at, pair)| matches[pair] = Some(at));
    matches
}

/// A name for something that is gone, whose own may now be another's.
pub(super) fn vacant(name: &str, year: i64, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) {
        name = format!("{name}_until_{}", year.unsigned_abs());
    }
    name
}
