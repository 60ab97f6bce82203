//! Causes: from a record, a value or an entity back to the calendar.

mod author;
mod changesets;
mod places;
mod reads;
mod telling;
mod trace;

pub use changesets::{Changesets, Effect};
pub(crate) use reads::{Cell, Lead, Writes};

use super::changes::written;
use super::{Change, Edit, Entity, Firing, History, Property, Record, Value};
use crate::diagnostic::Span;
use crate::world::ledger::{Offset, Raw};
use std::collections::BTreeMap;
use trace::Tracer;

/// The most changes that are listed before a property's last one.
const EARLIER_SHOWN: usize = 8;

/// Why something is so. [`Explanation::lines`] tells it in words.
#[derive(Clone)]
#[non_exhaustive]
pub struct Explanation<'a> {
    world: &'a History,
    /// What was asked.
    pub subject: Subject<'a>,
    /// The firing that made it so, then the one that led to that, and so on back to the calendar. For a property that
    /// never changed they explain the creation of its entity. There are none if nothing created that.
    pub steps: Vec<Step<'a>>,
    /// The middle of a chain that is too long to tell.
    pub gap: Option<Gap<'a>>,
}

/// What an explanation is of.
#[derive(Clone, Debug)]
pub enum Subject<'a> {
    /// A record.
    Record(Record<'a>),
    /// That an entity exists.
    Entity(Entity),
    /// What a property holds.
    Property {
        /// Whose it is.
        entity: Entity,
        /// The property.
        property: Property<'a>,
        /// What it holds now.
        value: Value<'a>,
        /// How often it has changed.
        changes: usize,
        /// Up to eight changes before the last, in order. For a set they are those that added its other members.
        earlier: Vec<Change<'a>>,
    },
}

/// One firing in a chain of causes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The firing. Its cause is in the next step.
    pub firing: Firing<'a>,
    /// What it did that led to the step before, or to the subject. There is at least one.
    pub deeds: Vec<Deed<'a>>,
    /// How many more changes led there, beyond the first eight.
    pub more_deeds: usize,
    /// Up to three of its records. If it made more, only ones about the entities of the chain.
    pub records: Vec<Record<'a>>,
    /// How many more records it made.
    pub more_records: usize,
    /// After [`World::follow_reads`](crate::World::follow_reads): what it read on the way to its deeds, the most telling first.
    pub reads: Vec<Reading<'a>>,
    /// How many more such reads there were.
    pub more_reads: usize,
}

/// A property that a firing read, and how it had come to hold that.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<'a> {
    /// The change that had last set it. [`History::why_change`] goes further back.
    pub change: Change<'a>,
    /// The firing that made that change.
    pub firing: Firing<'a>,
    /// The record of that cascade which best tells of it, if one names its entity or its value.
    pub record: Option<Record<'a>>,
    /// The statement or the clause that read it.
    pub place: Span,
}

/// Something that a firing did, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Deed<'a> {
    /// What it did.
    pub act: Act<'a>,
    /// The statements that could have done it, in written order. The history does not tell which of several did.
    pub places: Vec<Span>,
}

/// What a firing did.
#[derive(Clone, Debug)]
pub enum Act<'a> {
    /// It made the record that is being explained.
    Recorded,
    /// It created this entity.
    Created(Entity),
    /// It changed a property. For a trigger, that is from before its first write to after its last.
    Changed(Change<'a>),
    /// It set the clock, in the start.
    SetClock,
    /// It called the event of the step before.
    Called,
    /// It scheduled the block of the step before.
    Scheduled,
}

/// Steps that are left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gap<'a> {
    /// How many steps come before it.
    pub after: usize,
    /// How many it stands for.
    pub steps: usize,
    /// The year of the earliest of those, and of the latest.
    pub years: (i64, i64),
    /// Their rules, each with its number of steps, most first.
    pub rules: Vec<(&'a str, usize)>,
}

/// Each of these needs a kept history, and tells at most `most_steps` steps, but never fewer than the two ends.
impl History {
    /// Why the record with this id was made, if there is one.
    pub fn why_record(&self, id: u64, most_steps: usize) -> Option<Explanation<'_>> {
        let (position, entry) = self.record_entry(id)?;
        let record = self.as_record(position, &entry)?;
        Some(Tracer::new(self, record.entities()).explain(Subject::Record(record), position.offset, most_steps))
    }

    /// Why an entity exists, if this world holds it.
    pub fn why_entity(&self, entity: &Entity, most_steps: usize) -> Option<Explanation<'_>> {
        let created =
            (self.holds(entity) && self.ledger().is_kept()).then(|| self.dates(entity.ty, entity.row).created)?;
        Some(Tracer::new(self, vec![entity.clone()]).explain(Subject::Entity(entity.clone()), created, most_steps))
    }

    /// Why a property holds what it does, if this world has the entity and that has the property.
    pub fn why_property<'a>(
        &'a self,
        entity: &Entity,
        property: Property<'a>,
        most_steps: usize,
    ) -> Option<Explanation<'a>> {
        if !self.has(entity, property) || !self.ledger().is_kept() {
            return None;
        }
        Some(self.why_held(entity, property, None, most_steps))
    }

    /// Why a property held what it did just after the change with this id, if there is one.
    pub fn why_change(&self, id: u32, most_steps: usize) -> Option<Explanation<'_>> {
        let change = self.change(id, 0)?;
        Some(self.why_held(&change.entity, change.property, Some(&change), most_steps))
    }

    /// Now, or just after one of its changes.
    fn why_held<'a>(
        &'a self,
        entity: &Entity,
        property: Property<'a>,
        then: Option<&Change<'a>>,
        most_steps: usize,
    ) -> Explanation<'a> {
        let mut tracer = Tracer::new(self, vec![entity.clone()]);
        let mut offsets = tracer.writes(property.id, entity.row).to_vec();
        offsets.retain(|&offset| then.is_none_or(|then| offset <= then.id));
        let (changes, last) = (offsets.len(), offsets.last().copied());
        if property.is_set() {
            offsets = self.standing(&offsets);
        }
        let member = |&offset: &Offset| Some(self.value(property.id, written(&self.ledger().at(offset))?.2));
        let value = match then.map(|then| &then.edit) {
            None => self.get(entity, property),
            Some(Edit::Set { new, .. }) => new.clone(),
            Some(_) => Value::Set(offsets.iter().filter_map(member).collect()),
        };
        offsets.retain(|&offset| Some(offset) != last);
        let earlier = &offsets[offsets.len().saturating_sub(EARLIER_SHOWN)..];
        let earlier = earlier.iter().filter_map(|&offset| tracer.change(offset, offset)).collect();
        let subject = Subject::Property { entity: entity.clone(), property, value, changes, earlier };
        tracer.explain(subject, last.unwrap_or(self.dates(entity.ty, entity.row).created), most_steps)
    }

    /// Of the changes to one set, those that added a member who is still there.
    fn standing(&self, offsets: &[Offset]) -> Vec<Offset> {
        let latest = |&offset: &Offset| Some((written(&self.ledger().at(offset))?.2, offset));
        let mut by_member = BTreeMap::new();
        by_member.extend(offsets.iter().filter_map(latest));
        let mut added: Vec<_> =
            by_member.into_values().filter(|&at| matches!(self.ledger().at(at), Raw::Added(..))).collect();
        added.sort_unstable();
        added
    }
}
