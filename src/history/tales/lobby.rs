//! The tales that wait for one step, filed under a key for each pattern that may move them on.

use super::cascade::Start;
use super::mirror::Sight;
use crate::maps::Map;
use crate::program::Tale;

/// A step that a tale has taken.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub cascade: Start,
    pub sight: Sight,
    /// For a change or a creation, whether it was a secret one.
    pub is_unseen: bool,
}

/// One tale, as far as it has come.
#[derive(Clone)]
pub(super) struct Thread {
    pub shape: u32,
    /// Rises as tales open. It is made of a year and a count within that, so forgetting the years before leaves it as it is.
    pub id: u64,
    pub roles: Vec<u64>,
    pub moments: Vec<Moment>,
}

impl Thread {
    pub(super) fn last(&self) -> &Moment {
        &self.moments[self.moments.len() - 1]
    }

    /// The size of each of a shape.
    pub(super) fn bytes(shape: &Tale) -> usize {
        size_of::<Thread>() + 8 * shape.roles.len() + size_of::<Moment>() * shape.steps.len()
    }
}

/// A place in a ring of the slots that share a key, oldest first.
#[derive(Clone, Copy, Default)]
struct Link {
    key: u64,
    before: u32,
    after: u32,
}

pub(super) struct Lobby {
    slots: Vec<Option<Thread>>,
    free: Vec<u32>,
    /// For each way of filing: the oldest slot under each key, and each slot's link.
    files: Vec<(Map<u64, u32>, Vec<Link>)>,
}

impl Lobby {
    pub(super) fn new(files: usize) -> Lobby {
        Lobby { slots: vec![], free: vec![], files: vec![Default::default(); files] }
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub(super) fn threads(&self) -> impl Iterator<Item = &Thread> {
        self.slots.iter().flatten()
    }

    pub(super) fn get(&self, slot: u32) -> &Thread {
        self.slots[slot as usize].as_ref().expect("a filed slot is in use")
    }

    /// `key` gives its key in each file.
    pub(super) fn enter(&mut self, thread: Thread, key: impl Fn(usize, &Thread) -> u64) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.files.iter_mut().for_each(|(_, links)| links.push(Link::default()));
            self.slots.len() as u32 - 1
        });
        for (file, (oldest, links)) in self.files.iter_mut().enumerate() {
            let key = key(file, &thread);
            let after = *oldest.entry(key).or_insert(slot);
            let before = if after == slot { slot } else { links[after as usize].before };
            links[slot as usize] = Link { key, before, after };
            (links[before as usize].after, links[after as usize].before) = (slot, slot);
        }
        self.slots[slot as usize] = Some(thread);
    }

    pub(super) fn leave(&mut self, slot: u32) -> Thread {
        for (oldest, links) in &mut self.files {
            let Link { key, before, after } = links[slot as usize];
            (links[before as usize].after, links[after as usize].before) = (after, before);
            if after == slot {
                oldest.swap_remove(&key);
            } else if let Some(oldest) = oldest.get_mut(&key).filter(|oldest| **oldest == slot) {
                *oldest = after;
            }
        }
        self.free.push(slot);
        self.slots[slot as usize].take().expect("a filed slot is in use")
    }

    /// The slots under a key, oldest first.
    pub(super) fn under(&self, file: usize, key: u64) -> impl Iterator<Item = u32> {
        let (oldest, links) = &self.files[file];
        let first = oldest.get(&key).copied();
        std::iter::successors(first, move |&slot| Some(links[slot as usize].after).filter(|&next| Some(next) != first))
    }

    /// All the tales of a lobby are of one size.
    pub(super) fn bytes(&self, each: usize) -> usize {
        let files = self.files.iter().map(|(oldest, links)| 32 * oldest.len() + size_of_val(&links[..]));
        self.len() * each + self.free.len() * size_of::<Thread>() + files.sum::<usize>()
    }
}
