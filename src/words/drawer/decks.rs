//! Which cards of each deck are out. A deck has no order: each draw takes one of the cards left by its own luck.

use crate::words::kept::Dealt;
use crate::words::{Grammar, PoolId, Rng};

#[derive(Clone, Debug, Default)]
struct Deck {
    /// How many copies of each entry are out. It is empty until the first draw.
    out: Vec<u64>,
    all_out: u64,
    /// An index into the grammar's entries.
    last: Option<u32>,
}

/// What a change to one entry replaced.
#[derive(Clone, Copy, Debug)]
struct Change {
    pool: PoolId,
    card: u32,
    out: u64,
    last: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Decks {
    /// By pool, up to the last deck that was drawn from.
    decks: Vec<Deck>,
    /// The changes that may yet be undone.
    journal: Vec<Change>,
    /// How many came before those.
    settled: usize,
}

/// One of `entries`, in proportion to its weight.
pub(super) fn by_weight(
    mut entries: impl Iterator<Item = u32> + Clone,
    mut key: Rng,
    weight: impl Fn(u32) -> u64,
) -> Option<u32> {
    let mut point = key.below(entries.clone().map(&weight).sum());
    entries.find(|&entry| point.checked_sub(weight(entry)).map(|rest| point = rest).is_none())
}

fn weight(grammar: &Grammar, entry: u32) -> u64 {
    grammar.entry_infos[entry as usize].weight
}

impl Decks {
    #[inline]
    pub(super) fn changes(&self) -> usize {
        self.settled + self.journal.len()
    }

    /// Lets the changes so far stand.
    #[inline]
    pub(super) fn settle(&mut self) {
        self.settled = self.changes();
        self.journal.clear();
    }

    /// Goes back to when there were this many changes, or as far as they are not settled.
    #[inline]
    pub(super) fn undo(&mut self, changes: usize) {
        while self.changes() > changes
            && let Some(Change { pool, card, out, last }) = self.journal.pop()
        {
            let deck = &mut self.decks[pool.0 as usize];
            deck.all_out = deck.all_out - std::mem::replace(&mut deck.out[card as usize], out) + out;
            deck.last = last;
        }
    }

    /// The next card of a deck that has no guards.
    pub(super) fn choose(&mut self, grammar: &Grammar, pool: PoolId, key: Rng) -> u32 {
        let (entries, all) = (grammar.pool(pool).entries, grammar.pool(pool).weight);
        // Trying entries until one is in takes few tries on average, where counting through them would take many.
        let tries = if self.deck(grammar, pool).all_out < all { entries.len() } else { 0 };
        for attempt in 0..tries {
            let key = key.fork(attempt.into());
            let entry = grammar.pick(pool, key);
            if key.fork(0).below(weight(grammar, entry)) < self.left(grammar, pool, entry) {
                return entry;
            }
        }
        self.choose_among(grammar, pool, entries.start..entries.end, key).expect("a deck has an entry")
    }

    /// The next card among those that may come now. If they are all out, they alone are shuffled in again.
    pub(super) fn choose_among(
        &mut self,
        grammar: &Grammar,
        pool: PoolId,
        open: impl Iterator<Item = u32> + Clone,
        key: Rng,
    ) -> Option<u32> {
        let entry = self.next_among(grammar, pool, open.clone(), key)?;
        if self.left(grammar, pool, entry) == 0 {
            open.for_each(|entry| self.set_out(grammar, pool, entry, 0));
        }
        Some(entry)
    }

    /// The card that would come next if no guard failed.
    pub(super) fn peek(&self, grammar: &Grammar, pool: PoolId, key: Rng) -> u32 {
        let entries = grammar.pool(pool).entries;
        self.next_among(grammar, pool, entries.start..entries.end, key).expect("a deck has an entry")
    }

    fn next_among(
        &self,
        grammar: &Grammar,
        pool: PoolId,
        mut open: impl Iterator<Item = u32> + Clone,
        key: Rng,
    ) -> Option<u32> {
        let last = self.decks.get(pool.0 as usize).and_then(|deck| deck.last);
        let shuffled = |entry| match weight(grammar, entry) {
            1 if last == Some(entry) => 0,
            weight => weight,
        };
        by_weight(open.clone(), key, |entry| self.left(grammar, pool, entry))
            .or_else(|| by_weight(open.clone(), key, shuffled))
            .or_else(|| open.next())
    }

    /// Takes a card out. A search may come to one that is out already, and then the whole deck is shuffled.
    pub(super) fn deal(&mut self, grammar: &Grammar, pool: PoolId, entry: u32) {
        if self.left(grammar, pool, entry) == 0 {
            let entries = grammar.pool(pool).entries;
            (entries.start..entries.end).for_each(|entry| self.set_out(grammar, pool, entry, 0));
        }
        self.set_out(grammar, pool, entry, weight(grammar, entry) - self.left(grammar, pool, entry) + 1);
        self.deck(grammar, pool).last = Some(entry);
    }

    pub(super) fn all_dealt(&self, grammar: &Grammar) -> impl Iterator<Item = (PoolId, Dealt)> {
        (0..).map(PoolId).zip(&self.decks).filter(|(_, deck)| deck.last.is_some() || deck.all_out > 0).map(
            |(pool, deck)| {
                let (cards, first) = (&grammar.info(pool).cards, grammar.pool(pool).entries.start);
                let out = cards.iter().zip(&deck.out).filter(|&(_, &out)| out > 0);
                let last = deck.last.map(|entry| cards[(entry - first) as usize].clone());
                (pool, Dealt { times: out.map(|(card, &out)| (card.clone(), out)).collect(), last })
            },
        )
    }

    pub(super) fn restore(&mut self, grammar: &Grammar, pool: PoolId, dealt: &Dealt) {
        for (entry, card) in (grammar.pool(pool).entries.start..).zip(&grammar.info(pool).cards) {
            let out = dealt.times.get(card).map_or(0, |&times| times.min(weight(grammar, entry)));
            self.set_out(grammar, pool, entry, out);
            if dealt.last.as_ref() == Some(card) {
                self.deck(grammar, pool).last = Some(entry);
            }
        }
        self.journal.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        let decks = self.decks.iter().map(|deck| size_of::<Deck>() + size_of_val(&deck.out[..]));
        decks.sum::<usize>() + self.journal.capacity() * size_of::<Change>()
    }

    fn left(&self, grammar: &Grammar, pool: PoolId, entry: u32) -> u64 {
        let card = (entry - grammar.pool(pool).entries.start) as usize;
        weight(grammar, entry) - self.decks.get(pool.0 as usize).and_then(|deck| deck.out.get(card)).unwrap_or(&0)
    }

    fn deck(&mut self, grammar: &Grammar, pool: PoolId) -> &mut Deck {
        self.decks.resize_with(self.decks.len().max(pool.0 as usize + 1), Deck::default);
        let deck = &mut self.decks[pool.0 as usize];
        deck.out.resize(grammar.pool(pool).entries.len() as usize, 0);
        deck
    }

    fn set_out(&mut self, grammar: &Grammar, pool: PoolId, entry: u32, out: u64) {
        let (card, deck) = (entry - grammar.pool(pool).entries.start, self.deck(grammar, pool));
        let change = Change { pool, card, out: std::mem::replace(&mut deck.out[card as usize], out), last: deck.last };
        deck.all_out = deck.all_out - change.out + out;
        self.journal.push(change);
    }
}
