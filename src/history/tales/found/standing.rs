//! Who rose and who fell, as the references to them tell: a place that changes hands, or how much one holds.

use super::super::{Key, unkey};
use super::annals::{Annals, Handover};
use super::titles::{Office, is_noun};
use crate::maps::{Map, Set};

/// One who holds so many things by one property has holdings, and no office.
const MANY: i64 = 3;
/// An office gives a life its title only if a note on it is this near to the life's most remarkable.
const NOTABLE: f32 = 0.7;

#[derive(Clone, Copy)]
pub(super) enum Course {
    Rise,
    Fall,
    RiseAndFall,
}

pub(super) struct Standing {
    pub course: Course,
    pub office: Option<Office>,
    /// The notes that tell of it.
    pub turns: Vec<u32>,
}

fn lines<'a>(annals: &'a Annals) -> impl Iterator<Item = &'a [Handover]> {
    let is_kin = |line: &&[Handover]| line.iter().any(|it| it.to != 0 && unkey(it.to).0 == unkey(it.owner).0);
    annals.lines().filter(move |line| !is_kin(line))
}

pub(super) fn standings(annals: &Annals) -> Map<Key, Standing> {
    let mut all = offices(annals);
    all.extend(holdings(annals));
    all
}

/// For each being, the most remarkable place that it gained, or lost alive, such as that of a realm's ruler.
fn offices(annals: &Annals) -> Map<Key, Standing> {
    let passes_on = |line: &&[Handover]| line.iter().filter(|it| it.to != 0).nth(1).is_some();
    let offices = Set::from_iter(lines(annals).filter(passes_on).map(|line| line[0].prop));
    let (schema, mut best) = (annals.schema(), Map::<Key, (f32, Standing)>::default());
    for line in lines(annals).filter(|line| offices.contains(&line[0].prop)) {
        let Handover { prop, owner, .. } = line[0];
        let (name, is_single) = (&schema.props[prop.index()].name, annals.is_singleton(owner));
        for (at, gain) in line.iter().enumerate().filter(|(_, it)| it.to != 0 && annals.is_being(it.to)) {
            let (holder, death, life) = (gain.to, annals.death(gain.to), annals.of(gain.to));
            let outlives = |handover: &&Handover| death.is_none_or(|year| year > handover.year);
            let telling =
                |it| annals.telling(it, holder, owner).filter(|&note| is_single || annals.named(note).contains(&owner));
            let gained = Some(gain).filter(outlives).and_then(telling);
            let lost = line.get(at + 1).filter(outlives).and_then(telling);
            let lost = lost.filter(|note| Some(*note) > gained && life.first() != Some(note));
            let course = match (gained, lost) {
                _ if !is_noun(name) || name.eq_ignore_ascii_case(&schema.types[unkey(holder).0.index()].name) => {
                    continue;
                }
                (Some(_), Some(_)) => Course::RiseAndFall,
                (Some(note), None) if life.first() != Some(&note) => Course::Rise,
                (None, Some(_)) => Course::Fall,
                _ => continue,
            };
            let turns = Vec::from_iter(gained.into_iter().chain(lost));
            let merit =
                turns.iter().map(|&note| annals.interest(note)).sum::<f32>() + f32::from(u8::from(is_single)) / 100.0;
            if best.get(&holder).is_none_or(|known| merit > known.0) {
                best.insert(holder, (merit, Standing { course, office: Some(Office { prop, owner }), turns }));
            }
        }
    }
    let peak = |holder: Key| annals.of(holder).iter().map(|&note| annals.interest(note)).fold(0.0, f32::max);
    best.into_iter().filter(|(holder, it)| it.0 >= NOTABLE * peak(*holder)).map(|(holder, it)| (holder, it.1)).collect()
}

/// For each holder of many things, such as a realm of towns, whether their number grew or dwindled.
fn holdings(annals: &Annals) -> Map<Key, Standing> {
    let mut changes = vec![];
    for line in lines(annals) {
        let olds = [0].into_iter().chain(line.iter().map(|it| it.to));
        for (old, it) in olds.zip(line) {
            changes.extend([(old, -1), (it.to, 1)].map(|(holder, by)| (holder, it.prop, it.year, by, it.owner)));
        }
    }
    changes.retain(|it| it.0 != 0 && !annals.has_kin(it.0));
    changes.sort_unstable();
    let mut all = Map::default();
    for own in changes.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let years = own.chunk_by(|a, b| a.2 == b.2).map(|year| year.iter().map(|it| it.3).sum::<i64>());
        let (first, (last, peak)) =
            (years.clone().next().unwrap_or(0), years.fold((0, 0), |(now, peak), by| (now + by, peak.max(now + by))));
        let course = match last {
            _ if peak < MANY => continue,
            0 => Course::RiseAndFall,
            _ if annals.death(own[0].0).is_some() => Course::RiseAndFall,
            // The dead stay where they were, so a count of beings only ever grows.
            _ if last >= 2 * first && 4 * last >= 3 * peak && !annals.is_being(own[0].4) => Course::Rise,
            _ => continue,
        };
        all.insert(own[0].0, Standing { course, office: None, turns: vec![] });
    }
    all
}
