//! A chain of causes: each record is of a firing that the one before led to, and shares somebody with it.

use super::super::{Key, unkey};
use super::annals::Annals;
use super::titles::Title;
use super::{Candidate, SHORTEST, Shape};

/// How many firings up a cause is sought, and among how many of each one's last notes.
const HIGHEST: usize = 8;
const LATEST: usize = 8;
/// After more years than this, it means little that two records name the same much-named thing, such as a realm.
const SOON: u64 = 10;

pub(super) fn find(annals: &Annals, all: &mut Vec<Candidate>) {
    let notes = &annals.notes;
    // Each firing's latest note, and for each note the one before it in that firing, its cause, and the chain's length.
    let mut latest = vec![None; annals.firings.len()];
    let mut links = Vec::<(Option<u32>, Option<u32>, u32)>::with_capacity(notes.len());
    let mut has_effect = vec![false; notes.len()];
    for (at, note) in (0..).zip(notes) {
        let above = std::iter::successors(Some(note.firing), |&firing| annals.firings[firing as usize].parent);
        let own =
            |firing: u32| std::iter::successors(latest[firing as usize], |&it: &u32| links[it as usize].0).take(LATEST);
        let shares = |&other: &u32| {
            let is_soon = note.year.abs_diff(notes[other as usize].year) <= SOON;
            let binds = |it: Key| is_soon || annals.has_kin(it) || annals.of(it).len() <= super::LONGEST;
            match [annals.named(other), annals.named(at)] {
                [[], []] => true,
                [theirs, own] => theirs.iter().take(16).any(|&it| own.contains(&it) && binds(it)),
            }
        };
        let cause = above.take(HIGHEST).flat_map(own).find(shares);
        cause.into_iter().for_each(|cause| has_effect[cause as usize] = true);
        let length = 1 + cause.map_or(0, |cause| links[cause as usize].2);
        links.push((latest[note.firing as usize].replace(at), cause, length));
    }
    for last in (0..notes.len()).filter(|&at| !has_effect[at] && links[at].2 as usize >= SHORTEST) {
        // A chain may be as long as the history, and have an end in every year.
        let chain = std::iter::successors(Some(last as u32), |&note| links[note as usize].1).take(4 * super::LONGEST);
        let mut chain = Vec::from_iter(chain);
        chain.reverse();
        let firings = chain.chunk_by(|&a, &b| notes[a as usize].firing == notes[b as usize].firing).count();
        let is_whole = firings >= SHORTEST && chain.len() == links[last].2 as usize;
        if let Some((leads, title)) = is_whole.then(|| ends(annals, &chain)).flatten() {
            all.push(Candidate { shape: Shape::Chain, leads, notes: annals.abridged(&chain, &[]), merit: 1.15, title });
        }
    }
}

/// Whom a chain leads from, and whom to. One that never leaves its first entity is only a part of that one's story.
fn ends(annals: &Annals, chain: &[u32]) -> Option<(Vec<Key>, Title)> {
    let (company, opening) = (annals.company(chain), annals.named(chain[0]));
    let Some(&from) = company.iter().find(|it| opening.contains(it)) else {
        return Some((vec![], Title::Sequel(annals.notes[chain[0] as usize].record.id)));
    };
    let left = chain.iter().rposition(|&note| annals.named(note).contains(&from))?;
    let later = annals.company(&chain[left.max(chain.len() * 2 / 3)..]);
    let mut later = later.into_iter().filter(|it| !opening.contains(it));
    let to = later.clone().take(3).find(|&it| unkey(it).0 == unkey(from).0).or(later.next())?;
    (left + 1 < chain.len()).then(|| (vec![from, to], Title::Chain(from, to)))
}
