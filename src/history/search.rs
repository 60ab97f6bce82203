//! Finding the records and the firings that fit a description.

use super::catalogue::Kind;
use super::needle::Needle;
use super::{Entity, History, Record};
use crate::world::ledger::Raw;
use std::ops::{Range, RangeInclusive};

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
    /// Words that its text holds, all of them, in any order and whatever their case and accents.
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

fn years(from: Option<i64>, to: Option<i64>) -> RangeInclusive<i64> {
    from.unwrap_or(i64::MIN)..=to.unwrap_or(i64::MAX)
}

impl RecordSearch {
    /// Whether a record fits, but for the entity and the text.
    #[inline]
    pub fn admits(&self, record: &Record) -> bool {
        years(self.from, self.to).contains(&record.year()) && self.admits_weight(record) && self.admits_kind(record)
    }

    #[inline]
    fn admits_weight(&self, record: &Record) -> bool {
        self.min_weight.is_none_or(|least| record.weight() >= least)
    }

    /// The tests on which all the records of a [`Kind`] agree.
    #[inline]
    fn admits_kind(&self, record: &Record) -> bool {
        let has_any = |tags: &[String]| record.tags().any(|tag| tags.iter().any(|wanted| wanted == tag));
        self.rule.as_ref().is_none_or(|rule| rule == record.rule())
            && (self.tags.is_empty() || has_any(&self.tags))
            && (self.exclude_tags.is_empty() || !has_any(&self.exclude_tags))
            && !(self.public && record.is_secret())
    }
}

impl History {
    /// The ids of the records that fit, in order, if the history is kept.
    pub fn find_records(&self, search: &RecordSearch) -> Vec<u32> {
        let (catalogue, years, mut found) = (self.catalogue(), years(search.from, search.to), vec![]);
        let words = search.text.iter().flat_map(|text| text.split_whitespace());
        let mut needles: Vec<_> = words.map(|word| Needle::new(word, &self.machine.store.texts)).collect();
        // Whether all of a kind fit or none do, unless each must be read.
        let verdict = |kind: &Kind| {
            let record = catalogue.record(self, kind.example, 0);
            let weighs_each = search.min_weight.is_some() && record.template.weight.is_none();
            let may_fit = search.admits_kind(&record) && (weighs_each || search.admits_weight(&record));
            (!may_fit || !weighs_each && needles.is_empty()).then_some(may_fit)
        };
        let verdicts: Vec<_> = catalogue.kinds.iter().map(verdict).collect();
        let mut test = |year: i64, places: Range<usize>| {
            for place in if years.contains(&year) { places } else { 0..0 } {
                let fits = verdicts[catalogue.roll.kinds[place] as usize].unwrap_or_else(|| {
                    let record = catalogue.record(self, place, year);
                    search.admits_weight(&record) && needles.iter_mut().all(|it| it.is_in(|page| record.print(page)))
                });
                if fits {
                    found.push(self.forgotten() + place as u32 + 1);
                }
            }
        };
        match &search.entity {
            Some(entity) => {
                let places = self.record_ids(entity).into_iter().map(|id| (id - self.forgotten()) as usize - 1);
                places.for_each(|place| test(catalogue.roll.year_of(place), place..place + 1));
            }
            None => catalogue.roll.years().for_each(|(year, places)| test(year, places)),
        }
        found
    }

    /// The ids of the firings that fit, in order, if the history is kept.
    pub fn find_firings(&self, search: &FiringSearch) -> Vec<u32> {
        let (years, rules) = (years(search.from, search.to), self.story.0.code.heads.iter());
        let wanted: Vec<_> = rules.map(|rule| search.rule.as_ref().is_none_or(|name| *name == rule.name)).collect();
        let fits = |entry: &Raw| matches!(entry, Raw::Firing { rule, .. } if wanted[rule.index()]);
        let Some(entity) = &search.entity else {
            let (roll, mut found) = (self.firing_roll(), vec![]);
            for (_, places) in roll.years().filter(|(year, _)| years.contains(year)) {
                found.extend(places.filter(|&at| wanted[roll.kinds[at] as usize]).map(|at| roll.offsets[at]));
            }
            return found;
        };
        let created = self.holds(entity).then(|| self.dates(entity.ty, entity.row).created).filter(|&at| at != 0);
        let records = self
            .record_ids(entity)
            .into_iter()
            .map(|id| self.catalogue().roll.offsets[(id - self.forgotten()) as usize - 1]);
        let lists = [Vec::from_iter(created), self.change_offsets(entity), records.collect()];
        let entries = lists.into_iter().flat_map(|offsets| self.entries_at(offsets));
        let positions = entries.map(|(at, _)| at).filter(|at| years.contains(&at.year));
        let mut found: Vec<_> = positions.map(|at| at.firing).filter(|&id| fits(&self.ledger().at(id))).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
