//! The changes to each property, side by side, so that a past year is made without reading the ledger.

use super::History;
use super::changes::written;
use crate::program::PropId;
use crate::world::ledger::{Offset, Packing, Raw};
use crate::world::table::Row;
use std::sync::OnceLock;

/// Set in a row, for a member that was removed.
pub(super) const REMOVED: Row = 1 << 31;
/// A snapshot is taken after this many changes for each entity. So snapshots take less room than the changes, and the
/// work of reaching any year follows the entities, however long the history is.
const CHANGES_PER_ROW: usize = 4;
const SHORTEST_STRIDE: usize = 32;

/// By property.
#[derive(Default)]
pub(super) struct Tracks(OnceLock<Vec<OnceLock<Track>>>);

/// The changes to one property, in order.
#[derive(Default)]
pub(super) struct Track {
    rows: Vec<Row>,
    values: Vec<u64>,
    /// For each year that has any: the offset of that year's entry, and the number of changes before it.
    years: Vec<(Offset, u32)>,
    /// The value in each row after every `stride` changes. A set has none.
    snapshots: Vec<Vec<u64>>,
    stride: usize,
}

/// Reads a track forwards.
pub(super) struct Player<'a> {
    track: &'a Track,
    played: usize,
}

impl<'a> Player<'a> {
    pub(super) fn new(track: &'a Track) -> Player<'a> {
        Player { track, played: 0 }
    }

    /// The rows and values that bring the property on to the entry of a year, before which it has that many entities.
    pub(super) fn play(&mut self, end: Offset, entities: Row) -> impl Iterator<Item = (Row, u64)> + use<'a> {
        let Track { rows, values, years, snapshots, stride } = self.track;
        let due = years.get(years.partition_point(|&(year, _)| year < end)).map_or(rows.len(), |it| it.1 as usize);
        let (mut from, mut snapshot) = (std::mem::replace(&mut self.played, due), &[][..]);
        let taken = due.checked_div(*stride).unwrap_or(0);
        if taken * stride > from + entities as usize {
            (from, snapshot) = (taken * stride, &snapshots[taken - 1][1..=entities as usize]);
        }
        let changes = rows[from..due].iter().zip(&values[from..due]).map(|(&row, &value)| (row, value));
        (1..).zip(snapshot.iter().copied()).chain(changes)
    }
}

impl Track {
    fn take_snapshots(&mut self, entities: usize) {
        self.stride = (CHANGES_PER_ROW * entities).max(SHORTEST_STRIDE);
        for (rows, values) in self.rows.chunks_exact(self.stride).zip(self.values.chunks(self.stride)) {
            let mut column = self.snapshots.last().cloned().unwrap_or_else(|| vec![0; entities + 1]);
            rows.iter().zip(values).for_each(|(&row, &value)| column[row as usize] = value);
            self.snapshots.push(column);
        }
    }
}

impl History {
    /// The tracks of some properties. A host that asks once pays only for those, and one that comes back gets all.
    pub(super) fn tracks(&self, wanted: &[PropId]) -> Vec<&Track> {
        let (props, store) = (&self.story.0.program.schema.props, &self.machine.store);
        let known = self.index.passing().tracks.0.get_or_init(|| props.iter().map(|_| OnceLock::new()).collect());
        if wanted.iter().any(|prop| known[prop.index()].get().is_none()) {
            let all = known.iter().any(|track| track.get().is_some());
            let mut making: Vec<Option<Track>> = props.iter().map(|_| None).collect();
            for prop in if all { self.stored_props() } else { wanted.to_vec() } {
                making[prop.index()] = known[prop.index()].get().is_none().then(|| {
                    let count = store.changes(prop).min(store.ledger.end().into()) as usize;
                    Track { rows: Vec::with_capacity(count), values: Vec::with_capacity(count), ..Track::default() }
                });
            }
            self.lay_tracks(&mut making);
            for ((track, known), declared) in making.into_iter().zip(known).zip(props) {
                let Some(mut track) = track else { continue };
                if !declared.is_set {
                    track.take_snapshots(store.tables[declared.owner.index()].count() as usize);
                }
                _ = known.set(track);
            }
        }
        wanted.iter().map(|prop| known[prop.index()].get().expect("it was just made")).collect()
    }

    fn lay_tracks(&self, tracks: &mut [Option<Track>]) {
        let packings: Vec<_> = self.story.0.program.schema.props.iter().map(|prop| Packing::of(prop.ty)).collect();
        let mut year = 0;
        for (offset, entry) in self.ledger().entries() {
            if let Raw::Year(_) = entry {
                year = offset;
            } else if let Some((prop, row, value)) = written(&entry)
                && let Some(track) = &mut tracks[prop.index()]
            {
                if track.years.last().is_none_or(|&(last, _)| last != year) {
                    track.years.push((year, track.rows.len() as u32));
                }
                track.rows.push(if matches!(entry, Raw::Removed(..)) { row | REMOVED } else { row });
                track.values.push(packings[prop.index()].unpack(value));
            }
        }
    }
}
