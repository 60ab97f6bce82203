//! The tales in a history whose story defines none: lives, bonds, what changed hands, and chains of causes.

mod annals;
mod bonds;
mod chains;
mod hands;
mod lives;
mod standing;
mod titles;
mod years;

use super::{Cited, Draft, Key, Matter, ranking};
use crate::history::{History, Roster};
use crate::maps::Set;
use annals::Annals;
use titles::Title;

/// By [`Shape`].
pub(super) const SHAPES: [&str; 8] = ["rise", "fall", "life", "bond", "hands", "fortunes", "chain", "years"];
/// Of the first in its cast.
pub(super) const ROLES: [&str; 5] = ["subject", "second", "third", "fourth", "fifth"];

/// The fewest records in a tale, and the most.
const SHORTEST: usize = 3;
const LONGEST: usize = 9;
const LARGEST_CAST: usize = 12;
/// One tale in ten stands out, but never fewer than the first of these or more than the second.
const OUTSTANDING: (usize, usize) = (30, 500);
/// To give so many, a small history tells some things twice.
const FEWEST: usize = 10;

#[derive(Clone, Copy)]
enum Shape {
    Rise,
    Fall,
    Life,
    Bond,
    Hands,
    Fortunes,
    Chain,
    Years,
}

pub(super) struct Found {
    pub id: u64,
    pub score: f64,
    title: Title,
}

/// A tale that may stand out.
struct Candidate {
    shape: Shape,
    /// Those that it is about. The rest of its cast comes from its records.
    leads: Vec<Key>,
    /// The places of its notes, in order.
    notes: Vec<u32>,
    /// How much more or less its shape makes of those.
    merit: f64,
    title: Title,
}

/// In the order of ending. Without `secrets`, nothing secret has a part in them.
pub(super) fn find(world: &History, roster: &Roster, secrets: bool) -> Vec<Draft> {
    let (annals, mut all) = (Annals::read(world, roster, secrets), vec![]);
    lives::find(&annals, &mut all);
    bonds::find(&annals, &mut all);
    hands::find(&annals, &mut all);
    chains::find(&annals, &mut all);
    all.retain(|it| it.notes.len() >= SHORTEST);
    if all.len() < OUTSTANDING.0 {
        years::of_world(&annals, &mut all);
        all.retain(|it| it.notes.len() >= SHORTEST);
    }
    let drafts = Vec::from_iter(all.into_iter().map(|it| draft(&annals, it, roster)));
    let score = |it: &Draft| if let Matter::Found(found) = &it.matter { found.score } else { 0.0 };
    let (scores, count) =
        (Vec::from_iter(drafts.iter().map(score)), (drafts.len() / 10).clamp(OUTSTANDING.0, OUTSTANDING.1));
    let best = ranking::best(&Vec::from_iter(&drafts), &scores, true, count);
    let best = without_retellings(&drafts, best);
    let mut drafts = Vec::from_iter(drafts.into_iter().map(Some));
    let mut drafts = Vec::from_iter(best.into_iter().filter_map(|at| drafts[at].take()));
    drafts.sort_by_key(|it| it.records.last().map(|record| record.id));
    for (id, draft) in (1..).zip(&mut drafts) {
        if let Matter::Found(found) = &mut draft.matter {
            found.id = id;
        }
    }
    drafts
}

/// Leaves out each that mostly repeats better ones about its lead, unless too few would be left.
fn without_retellings(drafts: &[Draft], best: Vec<usize>) -> Vec<usize> {
    let mut told = Set::<(Option<Key>, u32)>::default();
    let (mut kept, retold): (Vec<_>, Vec<_>) = best.into_iter().partition(|&at| {
        let own = drafts[at].records.iter().map(|record| (drafts[at].cast.first().copied(), record.id));
        let is_new = 2 * own.clone().filter(|it| told.contains(it)).count() <= own.len();
        told.extend(own.filter(|_| is_new));
        is_new
    });
    kept.extend(retold.into_iter().take(FEWEST.saturating_sub(kept.len())));
    kept
}

fn draft(annals: &Annals, Candidate { shape, leads, notes, merit, title }: Candidate, roster: &Roster) -> Draft {
    let read = || notes.iter().map(|&at| &annals.notes[at as usize]);
    let (mut cast, mut others) = (leads, annals.company(&notes));
    others.retain(|it| !cast.contains(it));
    cast.extend(others);
    cast.truncate(LARGEST_CAST);
    let schema = &annals.world.story.0.program.schema;
    let is_hidden = |&it: &Key| !annals::is_known(schema, roster, it);
    Draft {
        shape: shape as u32,
        from: annals.notes[notes[0] as usize].year,
        to: annals.notes[notes[notes.len() - 1] as usize].year,
        secret: read().any(|note| note.record.secret) || cast.iter().any(is_hidden) || title.is_secret(schema),
        cast,
        records: read().map(|note| note.record).collect::<Vec<Cited>>(),
        matter: Matter::Found(Found { id: 0, score: merit * annals.worth(&notes), title }),
    }
}
