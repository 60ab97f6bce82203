//! Schedule blocks that wait: for each year a queue of words, in pages that are reused.

use crate::words::Rng;
use crate::world::pages;
use hashbrown::HashTable;

/// The words of a queue's first page, and of each later one. A far year often holds a single block.
const PAGE_WORDS: [usize; 2] = [8, 64];
/// The words of a block that captures nothing.
const SHORTEST: usize = 3;

/// A place in a page. The page's last word, at `link`, holds the start of the next.
#[derive(Clone, Copy)]
struct Place {
    at: usize,
    link: usize,
}

impl Place {
    fn start(at: usize, is_later: bool) -> Place {
        Place { at, link: at + PAGE_WORDS[usize::from(is_later)] - 1 }
    }
}

/// A year's queue, as it is read.
pub(super) struct Queue {
    head: Place,
    is_later: bool,
    end: usize,
}

impl Queue {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.head.at == self.end
    }
}

struct Year {
    year: i64,
    first: usize,
    tail: Place,
}

#[derive(Default)]
pub(super) struct Agenda {
    years: HashTable<Year>,
    pages: Pages,
}

#[derive(Default)]
struct Pages {
    words: Vec<u64>,
    /// By size.
    free: [Vec<usize>; 2],
}

impl Pages {
    fn open(&mut self, is_later: bool) -> Place {
        let start = self.free[usize::from(is_later)].pop().unwrap_or_else(|| {
            let (start, size) = (self.words.len(), PAGE_WORDS[usize::from(is_later)]);
            pages::reserve(&mut self.words, size);
            self.words.resize(start + size, 0);
            start
        });
        Place::start(start, is_later)
    }

    #[inline(always)]
    fn write(&mut self, tail: &mut Place, words: &[u64]) {
        if let (Ok(words), true) = (<[u64; SHORTEST]>::try_from(words), tail.at + SHORTEST < tail.link) {
            self.words[tail.at..][..SHORTEST].copy_from_slice(&words);
            tail.at += SHORTEST;
            return;
        }
        for &word in words {
            self.words[tail.at] = word;
            tail.at += 1;
            if tail.at == tail.link {
                let next = self.open(true);
                self.words[std::mem::replace(tail, next).link] = next.at as u64;
            }
        }
    }

    fn close(&mut self, queue: &Queue) {
        let size = usize::from(queue.is_later);
        self.free[size].push(queue.head.link + 1 - PAGE_WORDS[size]);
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
        let tail = match years.find_mut(hash(year), |known| known.year == year) {
            Some(known) => &mut known.tail,
            None => {
                let tail = pages.open(false);
                let new = Year { year, first: tail.at, tail };
                &mut years.insert_unique(hash(year), new, |known| hash(known.year)).into_mut().tail
            }
        };
        pages.write(tail, words);
    }

    /// A queue of just these words, which belongs to no year and must be read to its end.
    #[inline(always)]
    pub(super) fn lend(&mut self, words: &[u64]) -> Queue {
        let head = self.pages.open(false);
        let mut tail = head;
        self.pages.write(&mut tail, words);
        Queue { head, is_later: false, end: tail.at }
    }

    /// Takes a year's queue, which must then be read to its end.
    #[inline]
    pub(super) fn take(&mut self, year: i64) -> Option<Queue> {
        let (taken, _) = self.years.find_entry(hash(year), |known| known.year == year).ok()?.remove();
        Some(Queue { head: Place::start(taken.first, false), is_later: false, end: taken.tail.at })
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, queue: &mut Queue) -> u64 {
        let word = self.pages.words[queue.head.at];
        queue.head.at += 1;
        if queue.head.at == queue.head.link {
            self.pages.close(queue);
            (queue.head, queue.is_later) = (Place::start(self.pages.words[queue.head.link] as usize, true), true);
        }
        if queue.is_empty() {
            self.pages.close(queue);
        }
        word
    }

    /// Each year's queue, the earliest first.
    pub(super) fn waiting(&self) -> impl Iterator<Item = (i64, Vec<u64>)> {
        let mut years: Vec<_> = self.years.iter().collect();
        years.sort_unstable_by_key(|it| it.year);
        years.into_iter().map(|Year { year, first, tail }| {
            let (mut page, mut words) = (Place::start(*first, false), vec![]);
            while page.link != tail.link {
                words.extend(&self.pages.words[page.at..page.link]);
                page = Place::start(self.pages.words[page.link] as usize, true);
            }
            words.extend(&self.pages.words[page.at..tail.at]);
            (*year, words)
        })
    }

    /// Every word that waits, among others.
    pub(super) fn words(&self) -> &[u64] {
        &self.pages.words
    }

    pub(super) fn bytes(&self) -> usize {
        // The table of years takes three times its size while it grows.
        size_of_val(self.words())
            + self.pages.free.iter().map(super::held).sum::<usize>()
            + 2 * self.years.allocation_size()
    }
}
