//! Schedule blocks that wait: for each year a queue of words, in pages that are reused.

use crate::words::Rng;
use crate::world::pages;
use hashbrown::HashTable;

const PAGE: usize = 64;
/// The words of a block that captures nothing.
const SHORTEST: usize = 3;

/// Places in [`Agenda::words`]. The last word of a page holds the start of the next.
#[derive(Clone, Copy)]
pub(super) struct Queue {
    head: usize,
    tail: usize,
}

impl Queue {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.head == self.tail
    }
}

#[derive(Default)]
pub(super) struct Agenda {
    years: HashTable<(i64, Queue)>,
    pages: Pages,
}

#[derive(Default)]
struct Pages {
    words: Vec<u64>,
    free: Vec<usize>,
}

impl Pages {
    fn open(&mut self) -> usize {
        self.free.pop().unwrap_or_else(|| {
            pages::reserve(&mut self.words, PAGE);
            self.words.resize(self.words.len() + PAGE, 0);
            self.words.len() - PAGE
        })
    }
}

#[inline(always)]
fn hash(year: i64) -> u64 {
    Rng::from_key(year as u64).next_u64()
}

impl Agenda {
    #[inline]
    pub(super) fn push(&mut self, year: i64, words: &[u64]) {
        let Agenda { years, pages } = self;
        let entry = years.entry(hash(year), |&(known, _)| known == year, |&(known, _)| hash(known));
        let (_, queue) = entry
            .or_insert_with(|| {
                let start = pages.open();
                (year, Queue { head: start, tail: start })
            })
            .into_mut();
        if let (Ok(words), true) = (<[u64; SHORTEST]>::try_from(words), queue.tail % PAGE + SHORTEST < PAGE - 1) {
            pages.words[queue.tail..][..SHORTEST].copy_from_slice(&words);
            return queue.tail += SHORTEST;
        }
        for &word in words {
            pages.words[queue.tail] = word;
            queue.tail += 1;
            if queue.tail % PAGE == PAGE - 1 {
                let next = pages.open();
                pages.words[std::mem::replace(&mut queue.tail, next)] = next as u64;
            }
        }
    }

    /// Takes a year's queue, which must then be read to its end.
    #[inline]
    pub(super) fn take(&mut self, year: i64) -> Option<Queue> {
        Some(self.years.find_entry(hash(year), |&(known, _)| known == year).ok()?.remove().0.1)
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, queue: &mut Queue) -> u64 {
        let Pages { words, free } = &mut self.pages;
        let word = words[queue.head];
        queue.head += 1;
        if queue.head % PAGE == PAGE - 1 {
            free.push(queue.head / PAGE * PAGE);
            queue.head = words[queue.head] as usize;
        }
        if queue.is_empty() {
            free.push(queue.head / PAGE * PAGE);
        }
        word
    }

    /// Every word that waits, among others.
    pub(super) fn words(&self) -> &[u64] {
        &self.pages.words
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.words()) + super::held(&self.pages.free) + self.years.allocation_size()
    }
}
