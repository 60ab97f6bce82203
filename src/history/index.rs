//! Finding things in a kept history. Each part of the index is built when it is first wanted.

use super::groups::{Groups, Pairs};
use super::{Entity, Record, World};
use crate::program::{RuleId, TypeId};
use crate::world::ledger::{Ledger, Offset, Raw};
use crate::world::table::Row;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

/// The most words between two landmarks, but for the length of one entry.
const STRIDE: Offset = 128;

#[derive(Default)]
pub(super) struct Index {
    outline: OnceLock<Outline>,
    mentions: Groups,
    pub changes: Groups,
    pub children: Groups,
    pub partnerships: Groups,
}

/// What one pass over the ledger tells.
struct Outline {
    landmarks: Vec<Position>,
    /// By type and row.
    entities: Vec<Vec<Dates>>,
}

/// Entries of an entity. 0 is none, since a firing or a year comes first.
#[derive(Clone, Copy, Default)]
pub(super) struct Dates {
    pub created: Offset,
    /// The last change to whether it lives.
    pub turned: Offset,
}

/// What holds just before an entry, from which the ledger can be read on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub offset: Offset,
    /// The running firing.
    pub firing: Offset,
    /// How many records have been made.
    pub records: u32,
    pub year: i64,
}

impl Position {
    /// Takes in an entry, and so tells of that entry: its year, its firing, and for a record its id.
    #[inline(always)]
    fn pass(&mut self, offset: Offset, entry: &Raw) {
        self.offset = offset;
        match *entry {
            Raw::Year(year) => self.year = year,
            Raw::Firing { .. } => self.firing = offset,
            Raw::Resume(firing) => self.firing = firing,
            Raw::Record { .. } => self.records += 1,
            _ => {}
        }
    }

    /// The entries from here on, each with the position that takes it in.
    #[inline]
    pub(crate) fn read(mut self, ledger: &Ledger) -> impl Iterator<Item = (Position, Raw<'_>)> {
        ledger.entries_from(self.offset).map(move |(offset, entry)| {
            self.pass(offset, &entry);
            (self, entry)
        })
    }
}

impl Outline {
    fn new(world: &World) -> Outline {
        let (schema, store) = (&world.story.0.program.schema, &world.machine.store);
        let mut flags = vec![None; schema.props.len()];
        for (ty, roles) in schema.types.iter().map(|ty| ty.roles).enumerate() {
            roles.alive.iter().chain(&roles.dead).for_each(|prop| flags[prop.index()] = Some(ty));
        }
        let rows = |count: Row| vec![Dates::default(); if store.ledger.is_kept() { count as usize + 1 } else { 0 }];
        let mut entities: Vec<_> = store.tables.iter().map(|table| rows(table.count())).collect();
        let (mut landmarks, mut position, mut due) = (vec![Position::default()], Position::default(), STRIDE);
        for (offset, entry) in store.ledger.entries() {
            if offset >= due {
                landmarks.push(Position { offset, ..position });
                due = offset + STRIDE;
            }
            position.pass(offset, &entry);
            match entry {
                Raw::Created(ty, row) => entities[ty.index()][row as usize].created = offset,
                Raw::Changed(prop, row, _) => {
                    if let Some(ty) = flags[prop.index()] {
                        entities[ty][row as usize].turned = offset;
                    }
                }
                _ => {}
            }
        }
        Outline { landmarks, entities }
    }
}

/// The ids of the records in which each entity takes part.
struct Mentions;

impl Pairs for Mentions {
    fn for_each(world: &World, mut visit: impl FnMut(TypeId, Row, u32)) {
        let (story, store, mut id) = (&*world.story.0, &world.machine.store, 0);
        for (_, entry) in store.ledger.entries() {
            if let Raw::Record { template, values } = entry {
                id += 1;
                let (texts, template) = (&store.texts, &story.code.templates[template as usize]);
                // Its participants depend on its template and its values alone.
                let record = Record { story, texts, template, values, id: 0, year: 0, rule: RuleId(0), secret: false };
                record.for_participants(|ty, row| visit(ty, row, id));
            }
        }
    }
}

impl World {
    pub(super) fn ledger(&self) -> &Ledger {
        &self.machine.store.ledger
    }

    fn outline(&self) -> &Outline {
        self.index.outline.get_or_init(|| Outline::new(self))
    }

    pub(super) fn dates(&self, ty: TypeId, row: Row) -> Dates {
        self.outline().entities[ty.index()].get(row as usize).copied().unwrap_or_default()
    }

    /// The entries from an offset on, each with its position.
    pub(super) fn read_from(&self, offset: Offset) -> impl Iterator<Item = (Position, Raw<'_>)> {
        let landmarks = &self.outline().landmarks;
        let before = landmarks[landmarks.partition_point(|landmark| landmark.offset <= offset) - 1];
        before.read(self.ledger()).skip_while(move |(position, _)| position.offset < offset)
    }

    /// The entries of some years.
    pub(super) fn read_years(&self, years: RangeInclusive<i64>) -> impl Iterator<Item = (Position, Raw<'_>)> {
        // The start may set the clock back and forth. After it, the years are in order.
        let (start_end, landmarks) = (self.start.map_or(Offset::MAX, |(_, end)| end), &self.outline().landmarks);
        let (from, to) = years.clone().into_inner();
        let before = landmarks[landmarks.partition_point(|it| it.offset <= start_end || it.year < from) - 1];
        let start = self.read_from(0).take_while(move |(position, _)| position.offset < start_end);
        let rest = self.read_from(before.offset.max(start_end)).take_while(move |(position, _)| position.year <= to);
        start.chain(rest).filter(move |(position, _)| years.contains(&position.year))
    }

    /// The entry that starts at an offset, if one does.
    pub(super) fn entry(&self, offset: Offset) -> Option<(Position, Raw<'_>)> {
        self.read_from(offset).next().filter(|(position, _)| position.offset == offset)
    }

    /// The entry as a record, if it is one.
    pub(super) fn as_record<'a>(&'a self, position: Position, entry: &Raw<'a>) -> Option<Record<'a>> {
        let &Raw::Record { template, values } = entry else { return None };
        let Raw::Firing { rule, secret, .. } = self.ledger().at(position.firing) else { return None };
        let (story, texts, id) = (&*self.story.0, &self.machine.store.texts, position.records.into());
        let template = &story.code.templates[template as usize];
        Some(Record { story, texts, template, values, id, year: position.year, rule, secret })
    }

    pub(super) fn record_entry(&self, id: u64) -> Option<(Position, Raw<'_>)> {
        let landmarks = &self.outline().landmarks;
        let before = landmarks.partition_point(|landmark| u64::from(landmark.records) < id).checked_sub(1)?;
        landmarks[before].read(self.ledger()).find(|(position, _)| u64::from(position.records) == id)
    }

    /// The record with this id, if the history is kept.
    pub fn record(&self, id: u64) -> Option<Record<'_>> {
        self.record_entry(id).and_then(|(position, entry)| self.as_record(position, &entry))
    }

    /// The records in which an entity takes part, in order, if the history is kept.
    pub fn records_of(&self, entity: &Entity) -> impl DoubleEndedIterator<Item = Record<'_>> + use<'_> {
        let ids = self.holds(entity).then(|| self.index.mentions.of::<Mentions>(self, entity.ty, entity.row));
        ids.unwrap_or_default().into_iter().filter_map(|id| self.record(id.into()))
    }
}
