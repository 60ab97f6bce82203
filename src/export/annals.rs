//! The records of an export, arranged for reading: by chapter, and by whom they tell of.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Export;
use super::text::{self, years};
use super::view::{Passage, Standing};
use crate::history::{Entity, Link, Record};

/// In bytes. A record that names a crowd is repeated for each of them, so there it is cut to this.
const LONGEST_EXCERPT: usize = 800;
/// In bytes. Few records outgrow a buffer of this size.
pub(super) const USUAL_RECORD: usize = 240;
/// A history keeps this many turning points, if it has them, however light they are.
const FEWEST_TURNING_POINTS: usize = 12;
/// How many figures stand out in a history.
const NOTABLES: usize = 10;
/// How many records tell why someone is remembered.
pub(super) const DEEDS: usize = 3;

/// Text with links, which are in order and do not overlap.
#[derive(Clone)]
pub(super) struct Linked<Target> {
    pub text: String,
    pub links: Vec<(Range<usize>, Target)>,
}

impl<Target> Linked<Target> {
    pub(super) fn plain(text: impl Into<String>) -> Self {
        Linked { text: text.into(), links: vec![] }
    }

    pub(super) fn link(text: String, target: Target) -> Self {
        Linked { links: vec![(0..text.len(), target)], text }
    }

    pub(super) fn append(&mut self, more: Self) {
        let start = self.text.len();
        self.text += &more.text;
        self.links.extend(more.links.into_iter().map(|(range, to)| (start + range.start..start + range.end, to)));
    }

    pub(super) fn retarget<New>(self, new: impl Fn(Target) -> Option<New>) -> Linked<New> {
        let links = self.links.into_iter().filter_map(|(range, target)| Some((range, new(target)?)));
        Linked { text: self.text, links: links.collect() }
    }

    /// The whole text in order, each piece with its link if it is one.
    pub(super) fn pieces(&self) -> impl Iterator<Item = (&str, Option<&Target>)> {
        let mut done = 0;
        let linked = self.links.iter().flat_map(move |(range, target)| {
            let before = std::mem::replace(&mut done, range.end)..range.start;
            [(&self.text[before], None), (&self.text[range.clone()], Some(target))]
        });
        let rest = &self.text[self.links.last().map_or(0, |(range, _)| range.end)..];
        linked.chain([(rest, None)]).filter(|(text, _)| !text.is_empty())
    }
}

impl Linked<Entity> {
    /// A link inside another gives way to the outer one.
    pub(super) fn outermost(export: &Export, (text, links): (String, Vec<Link>)) -> Self {
        let mut done = 0;
        let outermost = links.into_iter().filter(|link| export.knows(&link.entity)).filter_map(|link| {
            (link.range.start >= done).then(|| {
                done = link.range.end;
                (link.range, link.entity)
            })
        });
        Linked { text, links: outermost.collect() }
    }
}

pub(super) fn linked(export: &Export, record: &Record) -> Linked<Entity> {
    Linked::outermost(export, export.roster.retell(record))
}

pub(super) struct Chapter {
    pub title: String,
    /// Its years, unless the title is those.
    pub years: Option<String>,
    pub period: Option<Entity>,
    pub last_year: i64,
    /// Places in [`Annals::passages`], as are the turning points.
    pub passages: Vec<u32>,
    pub turning_points: Vec<u32>,
}

pub(super) struct Annals<'e, 'w> {
    pub export: &'e Export<'w>,
    pub passages: Vec<Passage<'w>>,
    /// By type and id, the places of the passages in which it takes part.
    lives: Vec<Vec<Vec<u32>>>,
    /// Of the passages that are too long to repeat.
    excerpts: BTreeMap<u32, Linked<Entity>>,
}

impl<'e, 'w> Annals<'e, 'w> {
    pub(super) fn new(export: &'e Export<'w>) -> Self {
        let passages: Vec<_> = export.world.records().filter_map(|record| export.passage(record)).collect();
        let count = |kind: &Option<_>| kind.as_ref().map_or(0, |kind| export.entities(kind).len());
        let mut lives: Vec<_> = export.kinds.iter().map(|kind| vec![vec![]; count(kind) + 1]).collect();
        let (mut excerpts, mut page) = (BTreeMap::new(), vec![]);
        for (place, Passage { record, .. }) in (0..).zip(&passages) {
            export
                .participants(record)
                .iter()
                .for_each(|entity| lives[entity.ty.index()][export.id(entity) as usize].push(place));
            page.clear();
            export.roster.write_text(record, &mut page);
            if page.len() > LONGEST_EXCERPT {
                let whole = linked(export, record);
                let text = text::cut(&whole.text, LONGEST_EXCERPT).into_owned();
                let kept = whole.links.into_iter().take_while(|(range, _)| range.end <= text.len() - '…'.len_utf8());
                excerpts.insert(place, Linked { links: kept.collect(), text });
            }
        }
        Annals { export, passages, lives, excerpts }
    }

    pub(super) fn record(&self, place: u32) -> &Record<'w> {
        &self.passages[place as usize].record
    }

    pub(super) fn excerpt(&self, place: u32) -> Linked<Entity> {
        self.excerpts.get(&place).cloned().unwrap_or_else(|| linked(self.export, self.record(place)))
    }

    pub(super) fn life(&self, entity: &Entity) -> &[u32] {
        &self.lives[entity.ty.index()][self.export.id(entity) as usize]
    }

    pub(super) fn chapters(&self) -> Vec<Chapter> {
        let export = self.export;
        let places = |ids: Vec<u64>| {
            let place = |id| self.passages.partition_point(|passage| passage.record.id() < id) as u32;
            ids.into_iter().map(place).collect()
        };
        let shown = |record: &Record| matches!(export.standing(record), Standing::Shown(_));
        let chapters = export.world.chronicle(export.options.secrets, shown).into_iter();
        let chapters = chapters.filter(|chapter| !chapter.records.is_empty()).map(|chapter| Chapter {
            title: match &chapter.period {
                Some(period) => {
                    text::capitalised(&export.label(period)) + if chapter.continued { ", continued" } else { "" }
                }
                None => chapter.title,
            },
            years: chapter.period.as_ref().and_then(|period| export.world.years_of(period)).map(|(from, to)| {
                let own = to.map_or_else(|| format!("since {from}"), |to| years(from, to));
                // Its first and last year may be told with its neighbours.
                let is_whole =
                    chapter.from.abs_diff(from) <= 1 && chapter.to.abs_diff(to.unwrap_or(export.world.year())) <= 1;
                if is_whole { own } else { format!("{own}, here {}", years(chapter.from, chapter.to)) }
            }),
            period: chapter.period,
            last_year: chapter.to,
            passages: places(chapter.records),
            turning_points: places(chapter.turning_points),
        });
        let mut chapters: Vec<_> = chapters.collect();
        // The heaviest records of a quiet chapter are no turning points beside those of the others.
        let weight = |&place: &u32| self.record(place).weight();
        let mut weights: Vec<_> = chapters.iter().flat_map(|chapter| &chapter.turning_points).map(weight).collect();
        weights.sort_by(|a, b| b.total_cmp(a));
        if let Some(&least) = weights.get((weights.len() / 2).max(FEWEST_TURNING_POINTS - 1)) {
            chapters.iter_mut().for_each(|chapter| chapter.turning_points.retain(|place| weight(place) >= least));
        }
        chapters
    }

    /// A line on what the export covers.
    pub(super) fn summary(&self) -> String {
        let world = self.export.world;
        let all = || self.passages.iter().map(|passage| passage.record.year());
        let span = match all().min().zip(all().max()) {
            Some((from, to)) if from == to => format!("A chronicle of the year {from}."),
            Some((from, to)) => format!("A chronicle of the years {from} to {to}."),
            None => format!("Nothing is recorded by the year {}.", world.year()),
        };
        span + &self.export.secrets_notice()
    }

    /// How much an entity matters. Weights are squared, so that one great deed outweighs a long, quiet life.
    pub(super) fn renown(&self, entity: &Entity) -> f64 {
        let weights = self.life(entity).iter().map(|&place| self.record(place).weight());
        weights.filter(|&weight| weight > 1.0).fold(0.0, |sum, weight| sum + weight * weight)
    }

    /// The places of the records of a life that are worth most, in order. Among equals the earlier is taken.
    pub(super) fn deeds(&self, entity: &Entity, worth: impl Fn(&Record) -> f64) -> Vec<u32> {
        let mut deeds: Vec<_> = self.life(entity).iter().map(|&place| (worth(self.record(place)), place)).collect();
        deeds.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut deeds: Vec<_> = deeds.into_iter().take(DEEDS).map(|(_, place)| place).collect();
        deeds.sort_unstable();
        deeds
    }

    /// The members of the population who matter most, oldest first.
    pub(super) fn notables(&self) -> Vec<Entity> {
        let people = self.export.population().into_iter().flat_map(|kind| self.export.entities(kind));
        let mut ranked: Vec<_> = people.map(|it| (self.renown(&it), it)).filter(|(renown, _)| *renown > 0.0).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut notables: Vec<_> = ranked.into_iter().take(NOTABLES).map(|(_, entity)| entity).collect();
        notables.sort_by_cached_key(|entity| (self.export.life(entity).born, self.export.id(entity)));
        notables
    }
}
