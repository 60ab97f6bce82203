//! Reading the ledger back.

use super::{Entity, History, Record, Value};
use crate::program::{PropId, RuleId};
use crate::world::ledger::{Offset, Origin, Packing, Raw};
use crate::world::table::Row;

/// Something that happened. All after a `Firing` or a `Resume` belongs to that firing, until the next of either.
#[derive(Clone, Debug)]
pub enum Entry<'a> {
    /// The clock was set. A year in which nothing happened may have no entry.
    Year(i64),
    /// An event, a trigger or a schedule block began. One that led to nothing has no entry.
    Firing {
        /// For a schedule block, the rule that scheduled it.
        rule: &'a str,
        /// Why it ran.
        cause: Cause,
    },
    /// The firing with this id went on, after an event that it called.
    Resume(u32),
    /// An entity came to be, with every property unset.
    Created(Entity),
    /// An entity's property got a new value.
    Changed(Entity, &'a str, Value<'a>),
    /// An entity's set gained a member.
    Added(Entity, &'a str, Value<'a>),
    /// An entity's set lost a member.
    Removed(Entity, &'a str, Value<'a>),
    /// A sentence was written.
    Record(Record<'a>),
}

/// Why a firing ran. Each number is the id of an earlier entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The start, or its frequency.
    Calendar,
    /// That firing called it.
    Call(u32),
    /// That firing scheduled it.
    Schedule(u32),
    /// That entry is the first thing that a firing did to the trigger's entity.
    Change(u32),
    /// The host called it. This number is no entry's, but the call's place in [`History::calls`], from 0.
    Host(u32),
}

impl Cause {
    pub(crate) fn new(origin: Origin, cause: Offset) -> Cause {
        match origin {
            Origin::Calendar => cause.checked_sub(1).map_or(Cause::Calendar, Cause::Host),
            Origin::Call => Cause::Call(cause),
            Origin::Schedule => Cause::Schedule(cause),
            Origin::Change => Cause::Change(cause),
        }
    }
}

/// What a pass over the ledger must remember, to make a record whole.
struct Reading<'a> {
    year: i64,
    records: u64,
    /// The last is the running one. Below it are those that may still be resumed.
    firings: Vec<(Offset, RuleId, bool, &'a [u64])>,
}

impl<'a> Reading<'a> {
    fn new(history: &History) -> Self {
        Reading { year: 0, records: history.machine.store.ledger.forgotten, firings: vec![] }
    }

    #[inline(always)]
    fn pass(&mut self, history: &'a History, id: Offset, raw: &Raw<'a>) -> Option<Record<'a>> {
        match *raw {
            Raw::Year(now) => self.year = now,
            Raw::Firing { rule, secret, origin, arguments, .. } => {
                if matches!(origin, Origin::Calendar | Origin::Schedule) {
                    self.firings.clear();
                }
                self.firings.push((id, rule, secret, arguments.values));
            }
            Raw::Resume(firing) => self.firings.truncate(self.firings.partition_point(|&(id, ..)| id <= firing)),
            Raw::Record { template, values } => {
                let &(_, rule, secret, given) = self.firings.last().expect("a firing made it");
                self.records += 1;
                let bare = history.bare_record(template, values, (rule, secret));
                return Some(Record { id: self.records, year: self.year, given, ..bare });
            }
            Raw::Created(..) | Raw::Changed(..) | Raw::Added(..) | Raw::Removed(..) => {}
        }
        None
    }
}

impl History {
    /// All that has happened, in order and each with its id, if the history is kept.
    pub fn history(&self) -> impl Iterator<Item = (u32, Entry<'_>)> {
        let (story, mut reading) = (&*self.story.0, Reading::new(self));
        let change = move |entry: fn(_, _, _) -> _, prop: PropId, row: Row, value: u64| {
            let declared = &story.program.schema.props[prop.index()];
            let value = self.value(prop, Packing::of(declared.ty).unpack(value));
            entry(Entity::new(story, declared.owner, row), declared.name.as_str(), value)
        };
        self.machine.store.ledger.entries().map(move |(id, raw)| {
            let record = reading.pass(self, id, &raw);
            let entry = match raw {
                Raw::Year(now) => Entry::Year(now),
                Raw::Firing { rule, origin, cause, .. } => {
                    Entry::Firing { rule: &story.code.heads[rule.index()].name, cause: Cause::new(origin, cause) }
                }
                Raw::Resume(firing) => Entry::Resume(firing),
                Raw::Created(ty, row, _) => Entry::Created(Entity::new(story, ty, row)),
                Raw::Changed(prop, row, value) => change(Entry::Changed, prop, row, value),
                Raw::Added(prop, row, member) => change(Entry::Added, prop, row, member),
                Raw::Removed(prop, row, member) => change(Entry::Removed, prop, row, member),
                Raw::Record { .. } => Entry::Record(record.expect("it has just been read")),
            };
            (id, entry)
        })
    }

    /// The records so far, if the history is kept.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut reading = Reading::new(self);
        self.machine.store.ledger.entries().filter_map(move |(id, raw)| reading.pass(self, id, &raw))
    }
}
