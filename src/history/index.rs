//! Finding things in a kept history. Each part of the index is built when it is first wanted, and those that a game asks
//! between its deeds grow with the ledger.

use super::bearers::Bearers;
use super::catalogue::{Catalogue, Roll};
use super::groups::{Groups, Pairs};
use super::growing::{Growing, Mark};
use super::tracks::Tracks;
use super::{Entity, History, Record};
use crate::program::{RuleId, TypeId};
use crate::world::ledger::{Ledger, Offset, Raw};
use crate::world::prose::Amends;
use crate::world::table::Row;
use std::sync::OnceLock;

/// The most words between two landmarks, but for the length of one entry.
const STRIDE: Offset = 128;
/// The words of a year's entry in the ledger.
const YEAR_WORDS: Offset = 2;

#[derive(Default)]
pub(crate) struct Index {
    outline: Growing<Outline>,
    mentions: Groups,
    pub(super) changes: Groups,
    pub(super) bearers: Growing<Bearers>,
    /// Boxed, since each of a host's calls looks whether it is there.
    passing: OnceLock<Box<Passing>>,
}

/// The parts that are made again once the ledger has grown.
#[derive(Default)]
pub(super) struct Passing {
    catalogue: OnceLock<Catalogue>,
    firings: OnceLock<Roll>,
    pub tracks: Tracks,
    pub children: Groups,
    pub partnerships: Groups,
    pub tales: super::tales::Sifted,
}

impl Index {
    /// Notes that the ledger has grown.
    pub(crate) fn age(&mut self) {
        self.outline.age();
        self.mentions.age();
        self.changes.age();
        self.bearers.age();
        self.passing.take();
    }

    pub(super) fn passing(&self) -> &Passing {
        self.passing.get_or_init(Box::default)
    }
}

/// What one pass over the ledger tells.
#[derive(Default)]
struct Outline {
    /// Where the pass goes on.
    end: Position,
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
    fn catch_up(self, world: &History) -> Outline {
        let Outline { end: mut position, mut landmarks, mut entities } = self;
        let (schema, store) = (&world.story.0.program.schema, &world.machine.store);
        let mut flags = vec![None; schema.props.len()];
        for (ty, roles) in schema.types.iter().map(|ty| ty.roles).enumerate() {
            roles.alive.iter().chain(&roles.dead).for_each(|prop| flags[prop.index()] = Some(ty));
        }
        entities.resize(store.tables.len(), vec![]);
        for (dates, table) in entities.iter_mut().zip(&store.tables).filter(|_| store.ledger.is_kept()) {
            dates.resize(table.count() as usize + 1, Dates::default());
        }
        if landmarks.is_empty() {
            position.records = world.forgotten();
            landmarks.push(position);
        }
        let (mut due, firm_end) = (landmarks[landmarks.len() - 1].offset + STRIDE, store.ledger.firm_end());
        for (offset, entry) in store.ledger.entries_from(position.offset).take_while(|it| it.0 != firm_end) {
            if offset >= due {
                landmarks.push(Position { offset, ..position });
                due = offset + STRIDE;
            }
            position.pass(offset, &entry);
            match entry {
                Raw::Created(ty, row, _) => entities[ty.index()][row as usize].created = offset,
                Raw::Changed(prop, row, _) => {
                    if let Some(ty) = flags[prop.index()] {
                        entities[ty][row as usize].turned = offset;
                    }
                }
                _ => {}
            }
        }
        Outline { end: Position { offset: world.mark().offset, ..position }, landmarks, entities }
    }
}

/// The ids of the records in which each entity takes part.
struct Mentions;

impl Pairs for Mentions {
    fn for_each(world: &History, from: Mark, mut visit: impl FnMut(TypeId, Row, u32)) {
        let mut id = from.records;
        for (_, entry) in world.ledger().entries_from(from.offset) {
            if let Raw::Record { template, values } = entry {
                id += 1;
                // Its participants depend on its template and its values alone.
                world.bare_record(template, values, (RuleId(0), false)).for_participants(|ty, row| visit(ty, row, id));
            }
        }
    }
}

impl History {
    pub(super) fn ledger(&self) -> &Ledger {
        &self.machine.store.ledger
    }

    fn outline(&self) -> &Outline {
        self.index.outline.get(|known| known.unwrap_or_default().catch_up(self))
    }

    pub(super) fn catalogue(&self) -> &Catalogue {
        self.index.passing().catalogue.get_or_init(|| Catalogue::new(self))
    }

    pub(super) fn firing_roll(&self) -> &Roll {
        self.index.passing().firings.get_or_init(|| Roll::of_firings(self))
    }

    /// How many entities of a type that is no singleton were created before an offset.
    pub(super) fn created_before(&self, ty: TypeId, end: Offset) -> Row {
        self.outline().entities[ty.index()][1..].partition_point(|dates| dates.created < end) as Row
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

    /// Where the first year after this one begins, or else the end of the ledger. The year is not before the first.
    pub(crate) fn end_of_year(&self, year: i64) -> Offset {
        // The start may set the clock back and forth, and the first year may have written over its last entry. From
        // there on, the years are in order.
        let ordered = self.start.map_or(Offset::MAX, |(_, end)| end.saturating_sub(YEAR_WORDS));
        let landmarks = &self.outline().landmarks;
        let before = landmarks[landmarks.partition_point(|it| it.offset <= ordered || it.year <= year) - 1];
        let is_later = |(at, entry): &(Offset, Raw)| matches!(*entry, Raw::Year(next) if next > year && *at >= ordered);
        self.ledger().entries_from(before.offset).find(is_later).map_or(self.ledger().end(), |(at, _)| at)
    }

    /// The entry that starts at an offset, if one does.
    pub(super) fn entry(&self, offset: Offset) -> Option<(Position, Raw<'_>)> {
        self.read_from(offset).next().filter(|(position, _)| position.offset == offset)
    }

    /// The entries that start at some rising offsets. Close ones are read in one go.
    pub(super) fn entries_at(&self, offsets: Vec<Offset>) -> impl Iterator<Item = (Position, Raw<'_>)> {
        let (mut reader, mut last) = (self.read_from(0), 0);
        offsets.into_iter().filter_map(move |offset| {
            if offset - std::mem::replace(&mut last, offset) > STRIDE {
                reader = self.read_from(offset);
            }
            reader.find(|(position, _)| position.offset == offset)
        })
    }

    /// The entry as a record, if it is one.
    pub(super) fn as_record<'a>(&'a self, position: Position, entry: &Raw<'a>) -> Option<Record<'a>> {
        let &Raw::Record { template, values } = entry else { return None };
        let Raw::Firing { rule, secret, arguments, .. } = self.ledger().at(position.firing) else { return None };
        let (id, given) = (position.records.into(), arguments.values);
        Some(Record { id, given, year: position.year, ..self.bare_record(template, values, (rule, secret)) })
    }

    /// A record with no id, year or arguments yet, from its entry and its firing's rule and secrecy.
    #[inline]
    pub(super) fn bare_record<'a>(&'a self, template: u32, values: &'a [u64], firing: (RuleId, bool)) -> Record<'a> {
        let (story, texts, (rule, secret)) = (&*self.story.0, &self.machine.store.texts, firing);
        let (template, amends) = Amends::split(template);
        let template = &story.code.templates[template];
        Record { story, texts, template, values, given: &[], id: 0, year: 0, rule, secret, amends }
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
        self.record_ids(entity).into_iter().filter_map(|id| self.record(id.into()))
    }

    pub(super) fn record_ids(&self, entity: &Entity) -> Vec<u32> {
        if self.holds(entity) { self.index.mentions.of::<Mentions>(self, entity.ty, entity.row) } else { vec![] }
    }
}
