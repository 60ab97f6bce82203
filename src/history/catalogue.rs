//! Lists of all the records and all the firings, by kind and by year, so that a search tests each kind only once.

use super::{History, Record};
use crate::maps::Map;
use crate::program::RuleId;
use crate::world::ledger::{Offset, Raw};
use std::ops::Range;

/// Entries of the ledger, in order.
#[derive(Default)]
pub(super) struct Roll {
    pub offsets: Vec<Offset>,
    pub kinds: Vec<u32>,
    /// Each stretch of entries that share a year, with its end. The start may set the clock back and forth.
    years: Vec<(i64, u32)>,
}

impl Roll {
    #[inline]
    fn push(&mut self, year: i64, offset: Offset, kind: u32) {
        self.offsets.push(offset);
        self.kinds.push(kind);
        match self.years.last_mut() {
            Some((last, end)) if *last == year => *end += 1,
            _ => self.years.push((year, self.kinds.len() as u32)),
        }
    }

    /// Each year with the places of its entries.
    pub(super) fn years(&self) -> impl Iterator<Item = (i64, Range<usize>)> {
        let mut start = 0;
        self.years.iter().map(move |&(year, end)| (year, std::mem::replace(&mut start, end as usize)..end as usize))
    }

    pub(super) fn year_of(&self, place: usize) -> i64 {
        self.years[self.years.partition_point(|&(_, end)| end as usize <= place)].0
    }

    /// The firings. Their kinds are their rules.
    pub(super) fn of_firings(world: &History) -> Roll {
        let (mut roll, mut year) = (Roll::default(), 0);
        for (offset, entry) in world.ledger().entries() {
            match entry {
                Raw::Year(now) => year = now,
                Raw::Firing { rule, .. } => roll.push(year, offset, rule.0),
                _ => {}
            }
        }
        roll
    }
}

/// What records have in common that come from one statement in one rule, and are alike in their secrecy.
pub(super) struct Kind {
    /// The place of the first of them.
    pub example: usize,
    pub is_secret: bool,
    rule: RuleId,
    secret_firing: bool,
}

/// The records. A record's place counts from the first that is held.
pub(super) struct Catalogue {
    pub roll: Roll,
    pub kinds: Vec<Kind>,
    /// By place.
    firings: Vec<Offset>,
}

impl Catalogue {
    pub(super) fn new(world: &History) -> Catalogue {
        let (mut roll, mut kinds, mut firings, mut running) = (Roll::default(), vec![], vec![], 0);
        let mut known = Map::<(u32, u64), u32>::default();
        let (mut year, mut firing) = (0, (RuleId(0), false));
        for (offset, entry) in world.ledger().entries() {
            match entry {
                Raw::Year(now) => year = now,
                Raw::Firing { rule, secret, .. } => (firing, running) = ((rule, secret), offset),
                Raw::Resume(resumed) => {
                    if let Raw::Firing { rule, secret, .. } = world.ledger().at(resumed) {
                        (firing, running) = ((rule, secret), resumed);
                    }
                }
                Raw::Record { template, values } => {
                    let (record, (rule, secret_firing)) = (world.bare_record(template, values, firing), firing);
                    let key =
                        u64::from(rule.0) << 2 | u64::from(secret_firing) << 1 | u64::from(record.prints_secret());
                    let kind = *known.entry((template, key)).or_insert(kinds.len() as u32);
                    if kind as usize == kinds.len() {
                        kinds.push(Kind {
                            example: roll.kinds.len(),
                            is_secret: record.is_secret(),
                            rule,
                            secret_firing,
                        });
                    }
                    roll.push(year, offset, kind);
                    firings.push(running);
                }
                _ => {}
            }
        }
        Catalogue { roll, kinds, firings }
    }

    #[inline]
    pub(super) fn kind(&self, place: usize) -> &Kind {
        &self.kinds[self.roll.kinds[place] as usize]
    }

    /// The record at a place, which lies in that year.
    #[inline]
    pub(super) fn record<'a>(&self, world: &'a History, place: usize, year: i64) -> Record<'a> {
        let Raw::Record { template, values } = world.ledger().at(self.roll.offsets[place]) else {
            unreachable!("the catalogue is of records")
        };
        let kind = self.kind(place);
        let mut given = &[][..];
        if !world.story.0.code.heads[kind.rule.index()].parameters.is_empty()
            && let Raw::Firing { arguments, .. } = world.ledger().at(self.firings[place])
        {
            given = arguments.values;
        }
        Record {
            id: u64::from(world.forgotten()) + place as u64 + 1,
            year,
            given,
            ..world.bare_record(template, values, (kind.rule, kind.secret_firing))
        }
    }
}
