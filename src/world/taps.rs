//! Following chosen types and properties through the ledger, whether or not that is kept.
//!
//! A ledger that keeps no history holds on to its chunks until every tap has read them, which they do between years.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::Store;
use super::ledger::{Offset, Raw};
use super::texts::TextId;
use crate::program::{PropId, Schema, Type};

pub(crate) struct Tap {
    /// Where it reads on, with the year and the firing there.
    offset: Offset,
    year: i64,
    firing: Offset,
    /// By type.
    creations: Vec<bool>,
    /// By property, if it is watched: each row's packed value as of `offset`.
    values: Vec<Option<Vec<u64>>>,
    /// What it has read, and its watcher has yet to take.
    pub seen: Vec<Seen>,
}

pub(crate) struct Seen {
    pub offset: Offset,
    pub year: i64,
    pub firing: Offset,
    pub entry: Raw<'static>,
    /// For a change, the packed value before it.
    pub old: u64,
}

#[derive(Default)]
pub(super) struct Taps(Mutex<Vec<Weak<Mutex<Tap>>>>);

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Taps {
    /// Tells whether there are any.
    fn for_each(&self, mut visit: impl FnMut(&mut Tap)) -> bool {
        let mut all = lock(&self.0);
        all.retain(|tap| tap.upgrade().map(|tap| visit(&mut lock(&tap))).is_some());
        !all.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        let mut bytes = 0;
        self.for_each(|tap| bytes += size_of_val(&tap.seen[..]));
        bytes
    }

    pub(super) fn for_texts(&self, schema: &Schema, mut visit: impl FnMut(&mut u64)) {
        let is_text = |prop: PropId| schema.props[prop.index()].ty == Type::Text;
        self.for_each(|tap| {
            let columns = (0..).map(PropId).zip(&mut tap.values).filter(|(prop, _)| is_text(*prop));
            columns.flat_map(|(_, values)| values).flatten().for_each(&mut visit);
            for Seen { entry, old, .. } in &mut tap.seen {
                if let Raw::Changed(prop, _, new) | Raw::Added(prop, _, new) | Raw::Removed(prop, _, new) = entry
                    && is_text(*prop)
                {
                    [old, new].into_iter().for_each(&mut visit);
                }
            }
        });
    }
}

impl Tap {
    /// Reads all that can no longer be undone.
    pub(crate) fn catch_up(&mut self, store: &Store) {
        let end = store.undoable_from().unwrap_or(store.ledger.firm_end());
        for (offset, entry) in store.ledger.since(self.offset).take_while(|&(offset, _)| offset != end) {
            match entry {
                Raw::Year(year) => self.year = year,
                Raw::Firing { .. } => self.firing = offset,
                Raw::Resume(firing) => self.firing = firing,
                _ => {
                    let (year, firing, news) = (self.year, self.firing, self.news(&entry));
                    self.seen.extend(news.map(|(entry, old)| Seen { offset, year, firing, entry, old }));
                }
            }
        }
        self.offset = store.ledger.before_year(end);
    }

    /// The entry and the value before it, if it is watched.
    fn news(&mut self, entry: &Raw) -> Option<(Raw<'static>, u64)> {
        let is_watched = |prop: PropId| self.values[prop.index()].is_some();
        match *entry {
            Raw::Created(ty, row, secret) if self.creations[ty.index()] => Some((Raw::Created(ty, row, secret), 0)),
            Raw::Added(prop, row, member) if is_watched(prop) => Some((Raw::Added(prop, row, member), 0)),
            Raw::Removed(prop, row, member) if is_watched(prop) => Some((Raw::Removed(prop, row, member), 0)),
            Raw::Changed(prop, row, value) => {
                let values = self.values[prop.index()].as_mut()?;
                values.resize(values.len().max(row as usize + 1), 0);
                Some((Raw::Changed(prop, row, value), std::mem::replace(&mut values[row as usize], value)))
            }
            _ => None,
        }
    }
}

impl Store {
    /// Follows from here on, for as long as the tap is held. The world is between two cascades.
    pub(crate) fn tap(&self, creations: Vec<bool>, values: Vec<Option<Vec<u64>>>) -> Arc<Mutex<Tap>> {
        let offset = self.ledger.before_year(self.ledger.end());
        let tap = Arc::new(Mutex::new(Tap { offset, year: self.year, firing: 0, creations, values, seen: vec![] }));
        lock(&self.taps.0).push(Arc::downgrade(&tap));
        self.ledger.is_tapped.store(true, Ordering::Relaxed);
        tap
    }

    /// Lets the taps read on, and a ledger that keeps no history drop what they have. The world is between two cascades.
    pub(crate) fn feed_taps(&mut self) {
        let is_tapped = self.taps.for_each(|tap| tap.catch_up(self));
        self.ledger.release(is_tapped);
    }

    /// For taps that have been fed, once the ledger is another with the same present.
    pub(super) fn move_taps(&mut self) {
        let is_tapped = self.taps.for_each(|tap| tap.offset = self.ledger.before_year(self.ledger.end()));
        *self.ledger.is_tapped.get_mut() = is_tapped;
    }

    /// Takes over the taps of another store, which holds the same world.
    pub(crate) fn take_taps(&mut self, other: &mut Store, schema: &Schema) {
        other.feed_taps();
        other.taps.for_texts(schema, |id| {
            *id = if *id == 0 { 0 } else { self.texts.intern(other.texts.get(*id as TextId)).into() };
        });
        self.taps = std::mem::take(&mut other.taps);
        self.move_taps();
    }
}
