//! What a firing read: which change had last set each property, and which of those tell the story.

use super::{Act, Explanation, Reading, Subject};
use crate::diagnostic::Span;
use crate::history::changes::written;
use crate::history::{Cause, Change, Edit, Entity, History, Record, Value};
use crate::maps::{Map, Set};
use crate::program::PropId;
use crate::world::ledger::{Offset, Origin, Raw};
use crate::world::table::Row;

/// How many words of the ledger on either side of a change are searched for a record that tells of it.
const NEAR: Offset = 400;
/// The most reads of one firing that are weighed.
const WEIGHED: usize = 400;

/// A read that is this much less telling than the best is left out, unless more than the usual few are asked for.
const FAR_BEHIND: f64 = 7.0;
const USUAL: usize = 3;

/// A property of an entity, and for a set perhaps one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub prop: PropId,
    pub row: Row,
    pub member: Option<Row>,
}

/// The offsets of the changes to some cells.
pub(crate) struct Writes(Map<(PropId, Row), Vec<Offset>>);

/// A read, as a replay saw it.
pub(crate) struct Lead {
    pub cell: Cell,
    pub place: Span,
    /// Whether it was in a condition or a predicate.
    pub decides: bool,
}

impl Writes {
    /// It takes one pass over the ledger up to `end`, which is less than an index of all changes would.
    pub(crate) fn new(world: &History, cells: impl Iterator<Item = Cell>, end: Offset) -> Writes {
        let mut all: Map<_, Vec<_>> = cells.map(|cell| ((cell.prop, cell.row), vec![])).collect();
        // By property, a bit for each row that may be wanted.
        let mut masks = vec![0_u64; world.story.0.program.schema.props.len()];
        all.keys().for_each(|(prop, row)| masks[prop.index()] |= 1 << (row % 64));
        for (offset, entry) in world.ledger().entries().take_while(|(offset, _)| *offset < end) {
            if let Some((prop, row, _)) =
                written(&entry).filter(|(prop, row, _)| masks[prop.index()] >> (row % 64) & 1 != 0)
            {
                all.get_mut(&(prop, row)).into_iter().for_each(|offsets| offsets.push(offset));
            }
        }
        Writes(all)
    }

    /// The changes to a cell before an offset, up to the last that matters to it.
    pub(crate) fn before(&self, world: &History, cell: Cell, end: Offset) -> &[Offset] {
        let all = self.0.get(&(cell.prop, cell.row)).map_or(&[][..], Vec::as_slice);
        let all = &all[..all.partition_point(|&offset| offset < end)];
        let matters = |&offset: &Offset| {
            cell.member
                .is_none_or(|member| written(&world.ledger().at(offset)).is_some_and(|it| it.2 == u64::from(member)))
        };
        &all[..all.iter().rposition(matters).map_or(0, |last| last + 1)]
    }
}

/// The entity whose property changed, and any that it was given or lost.
fn parties(change: &Change) -> Vec<Entity> {
    let (Edit::Set { new: value, .. } | Edit::Added(value) | Edit::Removed(value)) = &change.edit;
    let other = if let Value::Entity(other) = value { Some(other.clone()) } else { None };
    [change.entity.clone()].into_iter().chain(other).collect()
}

impl History {
    /// The record of a change's cascade that best tells of it.
    fn record_about(&self, change: &Change) -> Option<Record<'_>> {
        let (parties, mut best) = (parties(change), None);
        for (position, entry) in self.read_from(change.id.saturating_sub(NEAR)) {
            let is_root = matches!(entry, Raw::Firing { origin: Origin::Calendar | Origin::Schedule, .. });
            if position.offset > change.id && (is_root || position.offset - change.id > NEAR) {
                break;
            } else if is_root {
                best = None;
            } else if let Some(record) = self.as_record(position, &entry) {
                let named = record.entities().iter().filter(|entity| parties.contains(entity)).count();
                let rank = (
                    named,
                    record.weight(),
                    position.firing == change.firing,
                    NEAR - position.offset.abs_diff(change.id),
                );
                if named > 0 && best.as_ref().is_none_or(|(known, _)| rank > *known) {
                    best = Some((rank, record));
                }
            }
        }
        best.map(|(_, record)| record)
    }

    /// Whether the firing that created its entity made it.
    fn is_inborn(&self, change: &Change) -> bool {
        let created = self.dates(change.entity.ty, change.entity.row).created;
        created != 0 && self.entry(created).is_some_and(|(position, _)| position.firing == change.firing)
    }

    /// How well a read explains what befell some entities. A turn in the life of one of them does, the more so if a
    /// record tells of it. What has always been so, and what changes all the time, do not.
    fn interest(&self, reading: &Reading, (decides, changes): (bool, usize), cast: &Set<Entity>) -> f64 {
        let (change, in_cast) =
            (&reading.change, |all: Vec<Entity>| all.iter().filter(|it| cast.contains(*it)).count());
        let told = reading.record.map_or(0.0, |record| {
            (2.0 + record.weight().clamp(0.0, 5.0) / 2.0) * (1 + in_cast(record.entities()).min(2)) as f64 / 2.0
        });
        let is_from_start = self.start.is_none_or(|(_, end)| change.id < end);
        let points = 2 * (usize::from(decides) + in_cast(parties(change))) + parties(change).len();
        let doubts =
            5 * usize::from(self.is_inborn(change)) + 3 * usize::from(is_from_start) + changes.ilog2() as usize;
        told + points as f64 - doubts as f64
    }
}

impl<'a> Explanation<'a> {
    /// Gives a step the `most` telling of the reads that led to its deed, one for each firing or record behind them.
    /// `in_hand` are the entities that it began with. A later step gets fewer, and only those about them that a record tells of.
    pub(crate) fn take_reads(
        &mut self,
        at: usize,
        leads: &[Lead],
        (writes, in_hand): (&Writes, &[Entity]),
        most: usize,
    ) {
        let (world, firing) = (self.world, self.steps[at].firing);
        let mut cast = Set::from_iter(in_hand.iter().cloned());
        match &self.subject {
            Subject::Record(record) => cast.extend(record.entities()),
            Subject::Entity(entity) | Subject::Property { entity, .. } => _ = cast.insert(entity.clone()),
        }
        for deed in &self.steps[at].deeds {
            cast.extend(if let Act::Changed(change) = &deed.act { parties(change) } else { vec![] });
        }
        let mut found = Map::<Offset, (&[Offset], Span, bool)>::default();
        let schema = &world.story.0.program.schema;
        let is_name = |prop: PropId| schema.types[schema.props[prop.index()].owner.index()].name_prop == prop;
        for lead in leads.iter().rev().filter(|lead| lead.decides || !is_name(lead.cell.prop)) {
            let offsets = writes.before(world, lead.cell, firing.id);
            if let Some(&last) = offsets.last().filter(|_| found.len() < WEIGHED) {
                found.entry(last).or_insert((offsets, lead.place, false)).2 |= lead.decides;
            }
        }
        // The next step tells of the change that set off a trigger.
        let cause = if let Cause::Change(entry) = firing.cause { world.firing(entry).map(|it| it.id) } else { None };
        let weighed = found.into_iter().filter_map(|(last, (offsets, place, decides))| {
            let old = offsets.iter().nth_back(1).and_then(|&it| written(&world.ledger().at(it))).map_or(0, |it| it.2);
            let change = world.change(last, old).filter(|change| Some(change.firing) != cause)?;
            let reading = Reading { firing: world.firing(last)?, record: world.record_about(&change), change, place };
            Some((world.interest(&reading, (decides, offsets.len()), &cast), reading))
        });
        let mut weighed: Vec<_> = weighed.collect();
        weighed.sort_by_key(|(interest, reading)| ((-1000.0 * interest) as i64, !reading.change.id));

        let (count, mut reads) = (weighed.len(), Vec::<Reading>::new());
        let best = weighed.first().map_or(0.0, |(interest, _)| *interest);
        for (interest, reading) in weighed {
            let is_about_cast = parties(&reading.change).iter().any(|it| cast.contains(it));
            let tells = match at {
                0 => interest >= best - FAR_BEHIND || most > USUAL,
                _ => reading.record.is_some() && is_about_cast && !world.is_inborn(&reading.change),
            };
            let id = |it: &Reading| it.record.map(|record| record.id());
            let repeats =
                |told: &Reading| told.firing.id == reading.firing.id || id(told).is_some() && id(told) == id(&reading);
            let is_told = self.steps[..at].iter().flat_map(|step| &step.reads).chain(&reads).any(repeats);
            if !is_told && tells && reads.len() < if at == 0 { most } else { most.div_ceil(3) } {
                reads.push(reading);
            }
        }
        (self.steps[at].more_reads, self.steps[at].reads) = (count - reads.len(), reads);
    }
}
