//! Finding the records and the firings that fit a description.

use super::{Entity, Record, World};
use crate::world::ledger::Raw;
use std::ops::RangeInclusive;

/// What records to find. The default finds all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordSearch {
    /// Any of these tags, if there are any.
    pub tags: Vec<String>,
    /// None of these.
    pub exclude_tags: Vec<String>,
    /// At least this weight.
    pub min_weight: Option<f64>,
    /// This year or later.
    pub from: Option<i64>,
    /// This year or earlier.
    pub to: Option<i64>,
    /// A participant.
    pub entity: Option<Entity>,
    /// The name of its rule.
    pub rule: Option<String>,
    /// A part of its text, in either case.
    pub text: Option<String>,
    /// Leaves out what is secret.
    pub public: bool,
}

/// What firings to find. The default finds all that led to something.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FiringSearch {
    /// The name of its rule.
    pub rule: Option<String>,
    /// One that it created, changed or made a record about.
    pub entity: Option<Entity>,
    /// This year or later.
    pub from: Option<i64>,
    /// This year or earlier.
    pub to: Option<i64>,
}

/// A text to look for in either case.
pub(super) struct Needle {
    lower: String,
    pub haystack: Vec<u8>,
}

impl Needle {
    pub(super) fn new(text: &str) -> Needle {
        Needle { lower: text.to_lowercase(), haystack: vec![] }
    }

    pub(super) fn is_found(&mut self) -> bool {
        self.haystack.make_ascii_lowercase();
        match str::from_utf8(&self.haystack) {
            Ok(text) if text.is_ascii() => text.contains(&self.lower),
            text => text.is_ok_and(|text| text.to_lowercase().contains(&self.lower)),
        }
    }
}

fn years(from: Option<i64>, to: Option<i64>) -> RangeInclusive<i64> {
    from.unwrap_or(i64::MIN)..=to.unwrap_or(i64::MAX)
}

impl RecordSearch {
    /// Whether a record fits, but for the entity and the text.
    #[inline]
    pub fn admits(&self, record: &Record) -> bool {
        let has_any = |tags: &[String]| record.tags().any(|tag| tags.iter().any(|wanted| wanted == tag));
        years(self.from, self.to).contains(&record.year())
            && self.min_weight.is_none_or(|least| record.weight() >= least)
            && self.rule.as_ref().is_none_or(|rule| rule == record.rule())
            && (self.tags.is_empty() || has_any(&self.tags))
            && (self.exclude_tags.is_empty() || !has_any(&self.exclude_tags))
            && !(self.public && record.is_secret())
    }
}

impl World {
    /// The ids of the records that fit, in order, if the history is kept.
    pub fn find_records(&self, search: &RecordSearch) -> Vec<u32> {
        let mut needle = search.text.as_deref().map(Needle::new);
        let fitting = |record: Record| {
            let has_text = |needle: &mut Needle| {
                needle.haystack.clear();
                record.write_text(&mut needle.haystack);
                needle.is_found()
            };
            (search.admits(&record) && needle.as_mut().is_none_or(has_text)).then_some(record.id as u32)
        };
        match &search.entity {
            Some(entity) => self.records_of(entity).filter_map(fitting).collect(),
            None if *search == RecordSearch::default() && self.ledger().is_kept() => {
                (1..=self.machine.records as u32).collect()
            }
            None => (self.read_years(years(search.from, search.to)))
                .filter_map(|(position, entry)| self.as_record(position, &entry))
                .filter_map(fitting)
                .collect(),
        }
    }

    /// The ids of the firings that fit, in order, if the history is kept.
    pub fn find_firings(&self, search: &FiringSearch) -> Vec<u32> {
        let (years, rules) = (years(search.from, search.to), self.story.0.program.rules.iter());
        let wanted: Vec<_> = rules.map(|rule| search.rule.as_ref().is_none_or(|name| *name == rule.name)).collect();
        let fits = |entry: &Raw| matches!(entry, Raw::Firing { rule, .. } if wanted[rule.index()]);
        let Some(entity) = &search.entity else {
            return self.read_years(years).filter(|(_, entry)| fits(entry)).map(|(at, _)| at.offset).collect();
        };
        let created = self.holds(entity).then(|| self.dates(entity.ty, entity.row).created).filter(|&at| at != 0);
        let changes = created.into_iter().chain(self.change_offsets(entity)).filter_map(|offset| self.entry(offset));
        let records = self.records_of(entity).filter_map(|record| self.record_entry(record.id));
        let positions = changes.chain(records).map(|(at, _)| at).filter(|at| years.contains(&at.year));
        let mut found: Vec<_> = positions.map(|at| at.firing).filter(|&id| fits(&self.ledger().at(id))).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
