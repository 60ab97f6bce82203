//! The history in chapters.

use super::{Entity, EntityType, History, Record, Roster};
use crate::diagnostic::Span;
use crate::words::{Modifier, Position, Text};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// The most turning points in a chapter.
const TURNING_POINTS: usize = 5;
/// Years that no period covers are cut so that a whole history of them has at most about this many chapters.
const PLAIN_CHAPTERS: i64 = 12;

/// A stretch of years, with its records.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chapter {
    /// The period's name, or the years, as in `Years 100 to 149`. It is plain text.
    pub title: String,
    /// The period that it tells of.
    pub period: Option<Entity>,
    /// Whether an earlier chapter tells of that period too, and another came between.
    pub continued: bool,
    /// Its first year.
    pub from: i64,
    /// Its last year.
    pub to: i64,
    /// The ids of its records, in order, for [`History::record`].
    pub records: Vec<u64>,
    /// The ids of up to five of those, in order: the heaviest of a weight above 1.
    pub turning_points: Vec<u64>,
}

/// Ordered so that, of two periods that cover a year, the greater has it: the one of the briefer type, then the later,
/// and then the shorter.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Period {
    /// The average length of those of its type.
    usual_length: Reverse<i128>,
    from: i64,
    to: Reverse<i64>,
    entity: Entity,
}

impl History {
    /// The records that `keep` accepts, in chapters that follow one another and do not overlap, if the history is kept.
    ///
    /// Of the periods that cover a year, it belongs to the type whose periods are briefest, so that a war is told whole
    /// across a change of reign, and there to the one that began last. Years that no period covers are cut into round
    /// spans, of which the empty ones are left out. Without `secrets`, secret records are left out too, and a secret
    /// period gives no chapter. An `@internal` one never does.
    pub fn chronicle(&self, secrets: bool, mut keep: impl FnMut(&Record) -> bool) -> Vec<Chapter> {
        let (first, catalogue) = (self.first_year(), self.catalogue());
        // The start may make records before it sets the clock.
        let earliest = catalogue.roll.years().map(|(year, _)| year).take_while(|&year| year <= first).min();
        let mut chapters = self.chapters(earliest.map_or(first, |year| year.min(first)), first, secrets);
        let mut heavy = vec![vec![]; chapters.len()];
        for (year, places) in catalogue.roll.years() {
            let at = chapters.partition_point(|chapter| chapter.to < year).min(chapters.len() - 1);
            for place in places.filter(|&place| secrets || !catalogue.kind(place).is_secret) {
                let record = catalogue.record(self, place, year);
                if keep(&record) {
                    chapters[at].records.push(record.id());
                    heavy[at].extend((record.weight() > 1.0).then(|| (record.weight(), record.span(), record.id())));
                }
            }
        }
        for (chapter, heavy) in chapters.iter_mut().zip(heavy) {
            chapter.turning_points = turning_points(heavy);
        }
        chapters.retain(|chapter| chapter.period.is_some() || !chapter.records.is_empty());
        chapters
    }

    /// Empty chapters for all the years from `earliest` on. The start ended in the year `first`.
    fn chapters(&self, earliest: i64, first: i64, secrets: bool) -> Vec<Chapter> {
        let (now, mut waiting) = (self.year(), self.periods(secrets));
        waiting.sort_by_key(|period| Reverse(period.from));
        let length = round_length(now.saturating_sub(first));
        let (mut chapters, mut begun) = (Vec::<Chapter>::new(), BinaryHeap::new());
        let mut told = std::collections::BTreeSet::new();
        let mut next = Some(earliest);
        while let Some(from) = next.filter(|&year| year <= now) {
            begun.extend(std::iter::from_fn(|| waiting.pop_if(|period| period.from <= from)));
            while begun.peek().is_some_and(|period: &Period| period.to.0 < from) {
                begun.pop();
            }
            let to = match begun.peek() {
                Some(period) => period.to.0,
                None if from < first => first - 1,
                // The last year alone makes no chapter.
                None => Some(from.saturating_add(length - 1 - from.rem_euclid(length)))
                    .filter(|&to| to < now - 1)
                    .unwrap_or(now),
            };
            let to = waiting.last().map_or(to, |period| to.min(period.from - 1)).min(now);
            let period = begun.peek().map(|period| period.entity.clone());
            next = to.checked_add(1);
            if let Some(last) = chapters.last_mut().filter(|last| period.is_some() && last.period == period) {
                last.to = to;
                continue;
            }
            let continued = period.as_ref().is_some_and(|period| !told.insert(period.clone()));
            let title = match &period {
                Some(period) => capitalised(&self.name(period)),
                None if to < first => format!("Before {}", to + 1),
                None if from == to => format!("Year {from}"),
                None => format!("Years {from} to {to}"),
            };
            chapters.push(Chapter { title, period, continued, from, to, records: vec![], turning_points: vec![] });
        }
        chapters
    }

    /// The first year of a period, and its last unless it goes on. Its chapters may tell only some of them.
    pub(crate) fn years_of(&self, period: &Entity) -> Option<(i64, Option<i64>)> {
        let (from, to) = self.type_of(period)?.roles().period?;
        let [from, to] = [from, to].map(|prop| self.bits(period.row, prop.id) as i64);
        Some((from, Some(to).filter(|&to| to != 0)))
    }

    fn periods(&self, secrets: bool) -> Vec<Period> {
        let roster = if secrets { Roster::default() } else { self.roster() };
        let of_type = |ty: EntityType| {
            let (from, to) = ty.roles().period.filter(|_| !ty.is_internal())?;
            if !secrets && (ty.is_secret() || [from, to, ty.name_property()].iter().any(|prop| prop.is_secret())) {
                return None;
            }
            let dated = self.entities(ty).filter(|entity| roster.id(entity).is_some()).filter_map(|entity| {
                let (from, to) = self.years_of(&entity)?;
                Some((from, to.unwrap_or(i64::MAX), entity)).filter(|&(from, to, _)| from <= to && from <= self.year())
            });
            let all: Vec<_> = dated.collect();
            let years: i128 = all.iter().map(|&(from, to, _)| i128::from(to.min(self.year())) - i128::from(from)).sum();
            let usual_length = Reverse(years.checked_div(all.len() as i128)?);
            Some(all.into_iter().map(move |(from, to, entity)| Period { usual_length, from, to: Reverse(to), entity }))
        };
        self.story.types().filter_map(of_type).flatten().collect()
    }
}

/// The shortest of 10, 25, 50, 100, 250… years that cuts a history into few enough chapters.
fn round_length(years: i64) -> i64 {
    let mut lengths = (0..17).flat_map(|power| [10, 25, 50].map(|length| length * 10_i64.pow(power)));
    lengths.find(|length| years / length < PLAIN_CHAPTERS).unwrap_or(i64::MAX)
}

/// The heaviest of some records, each with its weight, its statement and its id.
///
/// Among equals the rarest kinds come first, one of each before a second of any, so that five weddings do not hide
/// the one war.
fn turning_points(heavy: Vec<(f64, Span, u64)>) -> Vec<u64> {
    let mut kinds = BTreeMap::<Span, usize>::new();
    let count = |(weight, kind, id)| {
        let before = *kinds.entry(kind).and_modify(|count| *count += 1).or_default();
        (weight, before, kind, id)
    };
    let mut ranked: Vec<(f64, _, _, _)> = heavy.into_iter().map(count).collect();
    if ranked.len() > TURNING_POINTS {
        ranked.select_nth_unstable_by(TURNING_POINTS, |a, b| {
            b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)).then_with(|| (kinds[&a.2], a.3).cmp(&(kinds[&b.2], b.3)))
        });
    }
    let mut ids: Vec<_> = ranked.iter().take(TURNING_POINTS).map(|&(.., id)| id).collect();
    ids.sort_unstable();
    ids
}

/// A name that is written for the middle of a sentence, such as "the Long Peace", as a heading.
fn capitalised(name: &str) -> String {
    let mut text = Text::default();
    text.push_str(name);
    Modifier::Cap.apply(&mut text, Position::default(), None, &mut String::new());
    text.as_str().to_owned()
}
