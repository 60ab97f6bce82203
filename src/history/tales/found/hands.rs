//! A thing that passed through many hands.

use super::annals::{Annals, Handover};
use super::titles::{Office, Title};
use super::{Candidate, LONGEST, SHORTEST, Shape};
use crate::maps::{Set, dedup};

pub(super) fn find(annals: &Annals, all: &mut Vec<Candidate>) {
    for line in annals.lines() {
        let (prop, owner) = (line[0].prop, line[0].owner);
        let hands = line.iter().filter(|it| it.to != 0);
        if hands.clone().count() < SHORTEST {
            continue;
        }
        // A singleton goes without saying. Anything else must be named, or the record may be of something else.
        let telling = |it| match annals.is_singleton(owner) {
            true => annals.telling(it, it.to, owner),
            false => annals.telling(it, owner, it.to),
        };
        let mut notes = Vec::from_iter(line.iter().filter_map(telling));
        let holders = Set::from_iter(hands.clone().map(|it| it.to)).len();
        let told = hands.clone().filter(|it| telling(it).is_some()).count() as f64 / hands.clone().count() as f64;
        if holders < SHORTEST || notes.len() < SHORTEST || told < 0.6 {
            continue;
        }
        let mut arrivals = Vec::from_iter(hands.filter_map(|it| arrival(annals, it, telling(it))));
        dedup(&mut arrivals);
        // What the thing came from and came to belong to the tale.
        let own = if annals.is_singleton(owner) { &[] } else { annals.of(owner) };
        let is_its_tale = own.len() <= 2 * notes.len();
        notes.extend(own.first().into_iter().chain(own.last().filter(|_| is_its_tale)).chain(&arrivals));
        dedup(&mut notes);
        let notes = annals.abridged(&notes, &arrivals);
        let is_whole = arrivals.len() <= LONGEST && arrivals.iter().all(|it| notes.contains(it));
        let merit =
            if is_whole { 1.5 } else { 1.1 } * told * libm::pow((LONGEST as f64 / line.len() as f64).min(1.0), 0.3);
        let title = Title::Hands(Office { prop, owner }, is_whole.then_some(holders));
        all.push(Candidate { shape: Shape::Hands, leads: vec![owner], notes, merit, title });
    }
}

/// The note that brings in a new holder. That of the handover may be only a burial, with the crowning a year later.
fn arrival(annals: &Annals, handover: &Handover, telling: Option<u32>) -> Option<u32> {
    let own = annals.of(handover.to);
    let place = own.partition_point(|&note| note < handover.place);
    // The next that is said of something like a realm may well be about anything.
    let next = own.get(place).copied().filter(|_| place == 0 || annals.has_kin(handover.to));
    let next = next.filter(|&note| annals.notes[note as usize].year <= handover.year.saturating_add(1));
    telling.filter(|&note| annals.named(note).contains(&handover.to)).or(next).or(telling)
}
