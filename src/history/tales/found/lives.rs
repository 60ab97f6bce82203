//! Tales about one entity: a life that rose or fell, and the fortunes of a thing.

use super::annals::Annals;
use super::standing::{Course, Standing, standings};
use super::titles::Title;
use super::{Candidate, LONGEST, SHORTEST, Shape, years};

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
            Some(&Standing { course: Course::Rise, office: Some(office), ref turns }) => {
                // The way to an office is one tale, and the whole of its holder's life another.
                let cascade = |note: u32| annals.notes[note as usize].cascade;
                let way = &notes[..notes.partition_point(|&note| cascade(note) <= cascade(turns[0]))];
                let title = Title::Course(entity, Course::Rise, Some(office));
                let notes = annals.abridged(way, turns);
                all.push(Candidate { shape: Shape::Rise, leads: vec![entity], notes, merit: 1.35, title });
                (Shape::Life, 1.05, Title::Holder(entity, office))
            }
            Some(Standing { course: Course::Rise, .. }) => {
                (Shape::Rise, 1.1, Title::Course(entity, Course::Rise, None))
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
        let merit = merit * libm::pow((LONGEST as f64 / notes.len() as f64).min(1.0), 0.3);
        all.push(Candidate { shape, leads: vec![entity], notes: told, merit, title });
        if !annals.has_kin(entity) {
            years::of_entity(annals, entity, all);
        }
    }
}
