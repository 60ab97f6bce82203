//! Two of one type whom records keep naming together, or between whom things keep passing.

use super::super::unkey;
use super::annals::Annals;
use super::titles::Title;
use super::{Candidate, SHORTEST, Shape};

/// A record that names more than this is of a crowd, and binds nobody.
const CROWD: usize = 4;

pub(super) fn find(annals: &Annals, all: &mut Vec<Candidate>) {
    // The two, a note, and whether it leaves one of them unnamed.
    let mut pairs = vec![];
    for note in 0..annals.notes.len() as u32 {
        let named = Some(annals.named(note)).filter(|named| named.len() <= CROWD).unwrap_or_default();
        for (at, &a) in named.iter().enumerate() {
            let alike = named[at + 1..].iter().filter(|&&b| unkey(a).0 == unkey(b).0);
            pairs.extend(alike.map(|&b| (a.min(b), a.max(b), note, false)));
        }
    }
    for (before, after) in annals.lines().flat_map(|line| line.iter().zip(&line[1..])) {
        let (a, b) = (before.to.min(after.to), before.to.max(after.to));
        if a != 0 && a != b && unkey(a).0 != unkey(after.owner).0 {
            let note = annals.telling(after, after.owner, after.to);
            pairs.extend(note.filter(|&it| annals.named(it).contains(&after.to)).map(|it| (a, b, it, true)));
        }
    }
    pairs.sort_unstable();
    pairs.dedup_by_key(|it| (it.0, it.1, it.2));
    for pair in pairs.chunk_by(|x, y| (x.0, x.1) == (y.0, y.1)).filter(|pair| pair.len() >= SHORTEST) {
        let Some(&(a, b, first, _)) = pair.iter().find(|it| !it.3) else { continue };
        let (a, b) =
            if annals.named(first).iter().find(|it| [a, b].contains(it)) == Some(&a) { (a, b) } else { (b, a) };
        let mut notes = Vec::from_iter(pair.iter().map(|it| it.2));
        // It ends with the first of them to go.
        let last = notes[notes.len() - 1];
        notes.extend([a, b].into_iter().filter_map(|it| annals.end(it)).min().filter(|&end| end > last));
        let notes = annals.abridged(&notes, &[]);
        all.push(Candidate { shape: Shape::Bond, leads: vec![a, b], notes, merit: 1.25, title: Title::Bond(a, b) });
    }
}
