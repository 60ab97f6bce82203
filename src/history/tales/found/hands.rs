//! A thing that passed through many hands.

use super::annals::Annals;
use super::titles::{Office, Title};
use super::{Candidate, LONGEST, SHORTEST, Shape};
use crate::maps::Set;
use crate::order::dedup;

pub(super) fn find(annals: &Annals, all: &mut Vec<Candidate>) {
    for line in annals.handovers.chunk_by(|a, b| (a.prop, a.owner) == (b.prop, b.owner)) {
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
        let told = hands.clone().filter(|it| telling(it).is_some()).count() as f64 / hands.count() as f64;
        if holders < SHORTEST || notes.len() < SHORTEST || told < 0.6 {
            continue;
        }
        // What the thing came from and came to belong to the tale.
        let own = if annals.is_singleton(owner) { &[] } else { annals.of(owner) };
        let is_its_tale = own.len() <= 2 * notes.len();
        notes.extend(own.first().into_iter().chain(own.last().filter(|_| is_its_tale)));
        dedup(&mut notes);
        let (is_whole, count) = (notes.len() <= LONGEST, notes.len());
        let notes = annals.abridged(&notes, &[]);
        let merit = 1.35 * told * libm::pow(notes.len() as f64 / count as f64, 0.3);
        let title = Title::Hands(Office { prop, owner }, is_whole.then_some(holders));
        all.push(Candidate { shape: Shape::Hands, leads: vec![owner], notes, merit, title });
    }
}
