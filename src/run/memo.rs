//! The answers of counts and folds, which hold until something that they read changes.
//!
//! Each keeps its last answer. Those that were dear are kept for other keys too, so that a question about one's own
//! realm is answered once for each realm.

use hashbrown::HashTable;

use super::Machine;
use crate::compile::code::Memo;
use crate::program::Reads;
use crate::world::index::key_of;

/// An answer that took fewer steps is not worth a place in a table.
const DEAR: u64 = 8;
/// The table starts over when it holds this many answers.
const MOST: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Memos {
    /// The words of each [`Memo`].
    last: Vec<u64>,
    /// Each a memo's place, a version, an answer and the keys.
    dear: Vec<u64>,
    /// The hash of a place and its keys, with where they are in `dear`.
    table: HashTable<(u64, usize)>,
}

impl Memos {
    pub(super) fn new(memos: &[Memo]) -> Memos {
        Memos { last: vec![0; memos.last().map_or(0, Memo::end)], ..Memos::default() }
    }

    pub(super) fn forget(&mut self) {
        self.last.fill(0);
        self.forget_dear();
    }

    fn forget_dear(&mut self) {
        self.dear.clear();
        self.table.clear();
    }

    /// The hash of a memo's keys, and where their version and answer are if they have any.
    fn find(&self, memo: &Memo, registers: &[u64]) -> (u64, Option<usize>) {
        let hash = key_of([memo.at as u64].into_iter().chain(keys(memo, registers)));
        let is_it =
            |&(_, at): &(u64, usize)| self.dear[at] == memo.at as u64 && same(&self.dear[at + 3..], memo, registers);
        (hash, self.table.find(hash, is_it).map(|&(_, at)| at + 1))
    }

    #[cold]
    fn keep(&mut self, memo: &Memo, registers: &[u64], known: [u64; 2]) {
        if self.table.len() == MOST {
            self.forget_dear();
        }
        match self.find(memo, registers) {
            (_, Some(at)) => self.dear[at..][..2].copy_from_slice(&known),
            (hash, None) => {
                self.table.insert_unique(hash, (hash, self.dear.len()), |&(hash, _)| hash);
                self.dear.extend([memo.at as u64].into_iter().chain(known).chain(keys(memo, registers)));
            }
        }
    }
}

fn keys(memo: &Memo, registers: &[u64]) -> impl Iterator<Item = u64> {
    memo.keys.iter().map(|&key| registers[key as usize])
}

fn same(words: &[u64], memo: &Memo, registers: &[u64]) -> bool {
    words.iter().zip(keys(memo, registers)).all(|(&word, key)| word == key)
}

impl Machine {
    /// A number above 0 that grows whenever anything that is read changes.
    #[inline(always)]
    pub(super) fn version(&self, reads: &Reads) -> u64 {
        let writes = reads.props.iter().map(|&prop| self.store.writes(prop));
        let rows = reads.types.iter().map(|ty| u64::from(self.store.tables[ty.index()].count()));
        1 + writes.chain(rows).sum::<u64>()
    }

    #[inline(never)]
    pub(super) fn recall(&mut self, memo: &Memo, registers: &[u64]) -> Option<u64> {
        let now = self.version(&memo.reads);
        let [version, answer, dear, steps, keys @ ..] = &mut self.memos.last[memo.at..memo.end()] else { return None };
        if *version == now && same(keys, memo, registers) {
            return Some(*answer);
        }
        *steps = self.meter.left();
        let at = (*dear == now).then(|| self.memos.find(memo, registers).1)??;
        (self.memos.dear[at] == now).then(|| self.memos.dear[at + 1])
    }

    #[inline(never)]
    pub(super) fn remember(&mut self, memo: &Memo, registers: &[u64], new: u64) {
        let now = self.version(&memo.reads);
        let [version, answer, dear, steps, words @ ..] = &mut self.memos.last[memo.at..memo.end()] else { return };
        // The table is for a world that has stood still since the last answer.
        let keeps = *version == now && steps.saturating_sub(self.meter.left()) >= DEAR;
        (*version, *answer) = (now, new);
        words.iter_mut().zip(keys(memo, registers)).for_each(|(word, key)| *word = key);
        if keeps {
            *dear = now;
            self.memos.keep(memo, registers, [now, new]);
        }
    }
}
