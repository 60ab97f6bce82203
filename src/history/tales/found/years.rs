//! Eventful years: of something that lasts, or of a world in which little else stands out.

use super::super::Key;
use super::annals::Annals;
use super::titles::Title;
use super::{Candidate, LONGEST, SHORTEST, Shape};

/// Cuts notes at their longest silences, until no piece has more than `most`. None has fewer than a tale needs.
fn pieces<'n>(annals: &Annals, whole: &'n [u32], most: usize) -> Vec<&'n [u32]> {
    let year = |note: u32| annals.notes[note as usize].year;
    // Seeking each cut among only so many keeps the time in line with the history.
    let (mut pending, mut pieces) = (Vec::from_iter(whole.chunks(8 * LONGEST)), vec![]);
    while let Some(notes) = pending.pop() {
        let silence = |&at: &usize| year(notes[at]).saturating_sub(year(notes[at - 1]));
        match (SHORTEST..=notes.len().saturating_sub(SHORTEST)).max_by_key(silence).filter(|_| notes.len() > most) {
            Some(at) => pending.extend([&notes[..at], &notes[at..]]),
            None => pieces.push(notes),
        }
    }
    pieces
}

pub(super) fn of_entity(annals: &Annals, entity: Key, all: &mut Vec<Candidate>) {
    let (whole, year) = (annals.of(entity), |note: u32| annals.notes[note as usize].year);
    let parts = pieces(annals, whole, (LONGEST - 2).min(whole.len() - 1));
    for notes in parts.into_iter().filter(|notes| notes.len() < whole.len()) {
        let title = Title::Spell(entity, year(notes[notes.len() - 1]).abs_diff(year(notes[0])).max(1));
        let notes = annals.abridged(notes, &[]);
        all.push(Candidate { shape: Shape::Fortunes, leads: vec![entity], notes, merit: 0.7, title });
    }
}

/// They need name nobody, and go by their most remarkable record.
pub(super) fn of_world(annals: &Annals, all: &mut Vec<Candidate>) {
    let whole = Vec::from_iter(0..annals.notes.len() as u32);
    for notes in pieces(annals, &whole, 2 * SHORTEST - 1) {
        let peak = notes.iter().fold(notes[0], |a, &b| if annals.interest(b) > annals.interest(a) { b } else { a });
        let title = Title::Days(annals.notes[peak as usize].record.id);
        all.push(Candidate { shape: Shape::Years, leads: vec![], notes: notes.into(), merit: 0.3, title });
    }
}
