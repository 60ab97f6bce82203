//! Tales about one entity or two: a life that rose or fell, the fortunes of a thing, and a bond.

use super::super::{Key, unkey};
use super::annals::Annals;
use super::standing::{Course, Standing, standings};
use super::titles::Title;
use super::{Candidate, LONGEST, SHORTEST, Shape};

/// A record that names more than this is of a crowd, and binds nobody.
const CROWD: usize = 4;
/// A life takes in what is said of it for so many years after its end.
const REMEMBERED: i64 = 30;

pub(super) fn find(annals: &Annals, all: &mut Vec<Candidate>) {
    let standings = standings(annals);
    for (&entity, notes) in annals.mentions.iter().filter(|(_, notes)| notes.len() >= SHORTEST) {
        let (death, standing) = (annals.death(entity), standings.get(&entity));
        let is_timely =
            |&note: &u32| death.is_none_or(|year| annals.notes[note as usize].year <= year.saturating_add(REMEMBERED));
        let notes = &notes[..notes.partition_point(is_timely).max(SHORTEST)];
        let (shape, merit, title) = match standing {
            Some(&Standing { course: course @ Course::Rise, office, .. }) => {
                (Shape::Rise, 1.1, Title::Course(entity, course, office))
            }
            Some(&Standing { course, office, .. }) => (Shape::Fall, 1.25, Title::Course(entity, course, office)),
            None if annals.is_singleton(entity) => (Shape::Fortunes, 0.3, Title::Story(entity)),
            None if annals.has_kin(entity) && death.is_some() => (Shape::Life, 1.0, Title::Life(entity)),
            // It has no end yet.
            None if annals.is_being(entity) && death.is_none() => (Shape::Life, 0.8, Title::Story(entity)),
            None => (Shape::Fortunes, 1.0, Title::Story(entity)),
        };
        let told = annals.abridged(notes, standing.map_or(&[], |it| &it.turns));
        // The more that is left out, the less of a thread is left.
        let merit = merit * libm::pow(told.len() as f64 / notes.len() as f64, 0.3);
        all.push(Candidate { shape, leads: vec![entity], notes: told, merit, title });
        if !annals.has_kin(entity) {
            spells(annals, entity, all);
        }
    }
    bonds(annals, all);
}

/// The eventful years of something that lasts: its notes, cut at their longest silences.
fn spells(annals: &Annals, entity: Key, all: &mut Vec<Candidate>) {
    let (whole, year) = (annals.of(entity), |note: u32| annals.notes[note as usize].year);
    // Seeking each cut among only so many keeps the time in line with the history.
    let mut pending = Vec::from_iter(whole.chunks(8 * LONGEST).filter(|_| whole.len() >= 2 * SHORTEST));
    while let Some(notes) = pending.pop() {
        if notes.len() == whole.len() || notes.len() > LONGEST - 2 {
            let silence = |at: usize| year(notes[at]).saturating_sub(year(notes[at - 1]));
            let (before, after) =
                notes.split_at((SHORTEST..=notes.len() - SHORTEST).max_by_key(|&at| silence(at)).unwrap_or(SHORTEST));
            pending.extend([before, after]);
        } else {
            let title = Title::Spell(entity, year(notes[notes.len() - 1]).abs_diff(year(notes[0])).max(1));
            all.push(Candidate { shape: Shape::Fortunes, leads: vec![entity], notes: notes.into(), merit: 0.7, title });
        }
    }
}

/// Two of one type whom records keep naming together.
fn bonds(annals: &Annals, all: &mut Vec<Candidate>) {
    let mut pairs = vec![];
    for note in 0..annals.notes.len() as u32 {
        let named = Some(annals.named(note)).filter(|named| named.len() <= CROWD).unwrap_or_default();
        for (at, &a) in named.iter().enumerate() {
            let alike = named[at + 1..].iter().filter(|&&b| unkey(a).0 == unkey(b).0);
            pairs.extend(alike.map(|&b| (a.min(b), a.max(b), note)));
        }
    }
    pairs.sort_unstable();
    for pair in pairs.chunk_by(|x, y| (x.0, x.1) == (y.0, y.1)).filter(|pair| pair.len() >= SHORTEST) {
        let (notes, (a, b, first)) = (Vec::from_iter(pair.iter().map(|it| it.2)), pair[0]);
        let (a, b) =
            if annals.named(first).iter().find(|it| [a, b].contains(it)) == Some(&a) { (a, b) } else { (b, a) };
        let notes = annals.abridged(&notes, &[]);
        all.push(Candidate { shape: Shape::Bond, leads: vec![a, b], notes, merit: 1.25, title: Title::Bond(a, b) });
    }
}
