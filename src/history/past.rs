//! A world as it was, made by replaying the ledger.

use super::History;
use super::changes::written;
use super::tracks::{Player, REMOVED};
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::dedup;
use crate::program::{Gives, Program, PropId, Schema, TypeId};
use crate::story::Query;
use crate::world::ledger::Raw;
use crate::world::table::Row;

fn bad_year(message: String) -> Box<Diagnostic> {
    Box::new(Diagnostic::error("bad-year", Span::NOWHERE, message))
}

pub(crate) fn check_year(year: i64, first: i64, last: i64) -> Result<(), Box<Diagnostic>> {
    if (first..=last).contains(&year) {
        return Ok(());
    }
    Err(bad_year(format!("this history has no year {year}: it runs from {first} to {last}")))
}

impl History {
    /// The year on the clock when the start had run, or the last that is forgotten. It is the first of which there is a state.
    pub fn first_year(&self) -> i64 {
        self.start.map_or(self.year(), |(year, _)| year)
    }

    /// The world as it was at the end of a year, calls included: its entities and their properties, to read and to
    /// query. It has no past of its own.
    ///
    /// # Errors
    ///
    /// If the history is not kept, or the year is not from [`first_year`](History::first_year) to [`year`](History::year).
    pub fn as_of(&self, year: i64) -> Result<History, Box<Diagnostic>> {
        self.partly_as_of(year, &self.stored_props())
    }

    /// The same, with all but some properties unset.
    pub(crate) fn partly_as_of(&self, year: i64, props: &[PropId]) -> Result<History, Box<Diagnostic>> {
        check_year(year, self.first_year(), self.year())?;
        let mut replay = self.replay(props)?;
        replay.advance(year);
        Ok(History { is_past: year < self.year(), ..replay.then })
    }

    /// Like [`as_of`](History::as_of), with a copy of the history up to then.
    ///
    /// # Errors
    ///
    /// As `as_of`.
    pub fn until(&self, year: i64) -> Result<History, Box<Diagnostic>> {
        let (mut then, end) = (self.as_of(year)?, self.end_of_year(year));
        let store = &mut then.machine.store;
        store.ledger = self.ledger().until(end);
        let (mut writes, mut records) = (vec![0; self.story.0.program.schema.props.len()], store.ledger.forgotten);
        for (_, entry) in store.ledger.entries() {
            records += u64::from(matches!(entry, Raw::Record { .. }));
            written(&entry).into_iter().for_each(|(prop, ..)| writes[prop.index()] += 1);
        }
        (0..).map(PropId).zip(writes).for_each(|(prop, writes)| store.count_writes(prop, writes));
        then.calls = self.calls.iter().filter(|call| call.year <= year).cloned().collect();
        (then.start, then.machine.records) = (self.start, records);
        Ok(then)
    }

    /// Every property but the clock.
    pub(crate) fn stored_props(&self) -> Vec<PropId> {
        (0..self.story.0.program.schema.props.len() as u32).map(PropId).filter(|&prop| prop != Schema::YEAR).collect()
    }

    /// Those of them that some queries may read.
    pub(super) fn props_read(&self, queries: &[Query]) -> Vec<PropId> {
        let (Program { effects, schema, .. }, mut props) = (&self.story.0.program, vec![]);
        for Query { probe, .. } in queries {
            let Some(reads) = effects.reads(schema, &probe.routine.body) else { return self.stored_props() };
            props.extend(reads.props.into_iter().filter(|&prop| prop != Schema::YEAR));
            if let Gives::Members(set) = probe.gives {
                props.push(set);
            }
        }
        dedup(&mut props);
        props
    }

    /// Only the given properties are played.
    pub(crate) fn replay(&self, props: &[PropId]) -> Result<Replay<'_>, Box<Diagnostic>> {
        if !self.ledger().is_kept() {
            return Err(bad_year("this world has kept no history, so its past cannot be read".into()));
        }
        let tracks = props.iter().zip(self.tracks(props)).map(|(&prop, track)| (prop, Player::new(track))).collect();
        Ok(Replay { from: self, then: self.blank(), tracks, is_read: false })
    }

    fn blank(&self) -> History {
        History::new(&self.story, self.machine.blank(&self.story.0))
    }

    /// The present entities, with no history.
    pub(super) fn copy(&self) -> History {
        let mut copy = self.blank();
        copy.machine.store.take_entities(&self.machine.store, &self.story.0.blueprint);
        copy
    }
}

/// A history being played again, forwards.
pub(crate) struct Replay<'a> {
    from: &'a History,
    then: History,
    tracks: Vec<(PropId, Player<'a>)>,
    is_read: bool,
}

impl Replay<'_> {
    /// Goes on to the end of a year.
    pub(crate) fn advance(&mut self, year: i64) -> &mut History {
        let (story, end) = (&*self.from.story.0, self.from.end_of_year(year));
        let (schema, store) = (&story.program.schema, &mut self.then.machine.store);
        for (ty, _) in (0..).map(TypeId).zip(&schema.types).filter(|(_, declared)| !declared.singleton) {
            (store.tables[ty.index()].count()..self.from.created_before(ty, end))
                .for_each(|_| _ = store.create(ty, false, false));
        }
        for &mut (prop, ref mut track) in &mut self.tracks {
            let (declared, column) = (&schema.props[prop.index()], story.blueprint.layout.column(prop));
            let changes = track.play(end, store.tables[declared.owner.index()].count());
            if declared.is_set {
                changes.for_each(|(row, member)| store.put_member(prop, row & !REMOVED, member, row & REMOVED == 0));
            } else if self.is_read {
                changes.for_each(|(row, value): (Row, u64)| _ = store.write(prop, column, row, value));
            } else {
                store.fill(prop, column, changes);
            }
        }
        store.set_year(story.blueprint.layout.column(Schema::YEAR), year);
        self.then.machine.set_day(story, self.from.last_day_of(year));
        self.is_read = true;
        &mut self.then
    }
}
