//! What searches have learnt, so that draining a pool meets each dead end once.

use hashbrown::HashTable;

use crate::words::Rng;

/// Numbers filed under keys that are already well mixed.
#[derive(Clone, Debug, Default)]
pub(super) struct Memo {
    table: HashTable<(u64, u32)>,
    /// What is noted here holds only while this many claims stand.
    pub(super) relies_on: usize,
}

/// The label, beside those of a choice's options, of a note on the whole choice.
const WHOLE: u64 = u64::MAX;

impl Memo {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.table.len()
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.relies_on = 0;
        if !self.table.is_empty() {
            self.table.clear();
            // Clearing takes time by capacity, which one huge search must not add to every later draw.
            self.table.shrink_to(1 << 12, |&(key, _)| key);
        }
    }

    pub(super) fn note(&self, choice: Rng) -> Option<u32> {
        self.get(choice.fork(WHOLE))
    }

    pub(super) fn set_note(&mut self, choice: Rng, note: u32) {
        self.set(choice.fork(WHOLE), note);
    }

    /// Notes that `run` options in a row are dead ends, from `option` on.
    pub(super) fn set_dead(&mut self, choice: Rng, option: u32, run: u32) {
        self.set(choice.fork(option.into()), run);
    }

    /// How many of a choice's `options` in a row are known dead ends, from `from` on and round past the last.
    pub(super) fn dead_run(&mut self, choice: Rng, from: u32, options: u32) -> u32 {
        let key = |offset: u32| choice.fork(((from + offset) % options).into());
        let mut total = 0;
        while total < options
            && let Some(run) = self.get(key(total))
        {
            total = options.min(total + run);
        }
        // As in union-find, each option passed now points to the end, so that the next look is short.
        let mut offset = 0;
        while offset < total
            && let Some(run) = self.get_mut(key(offset))
        {
            offset += std::mem::replace(run, (total - offset).max(*run));
        }
        total
    }

    pub(super) fn bytes(&self) -> usize {
        self.table.allocation_size()
    }

    fn get(&self, key: Rng) -> Option<u32> {
        self.table.find(key.key(), |&(other, _)| other == key.key()).map(|&(_, value)| value)
    }

    fn get_mut(&mut self, key: Rng) -> Option<&mut u32> {
        self.table.find_mut(key.key(), |&(other, _)| other == key.key()).map(|(_, value)| value)
    }

    fn set(&mut self, key: Rng, value: u32) {
        let key = key.key();
        self.table.entry(key, |&(other, _)| other == key, |&(other, _)| other).insert((key, value));
    }
}
