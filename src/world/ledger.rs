//! The history of a world: years, firings, changes and records, in the order in which they happened.
//!
//! It is one stream of 64-bit words that grows in chunks. A change holds only its new value, since the entry before
//! it holds the old one, and belongs to the last firing begun or resumed. Most entries are one word:
//!
//! | bit 0 | the rest |
//! | --- | --- |
//! | 0 | a change: 10 bits of property, 24 of row, 29 of value |
//! | 1 | 3 bits of kind, a field of 28 bits and one of 32; some kinds have more words after them |

use std::sync::atomic::{AtomicBool, Ordering};

use super::pages;
use super::table::Row;
use crate::program::{PropId, RuleId, Type, TypeId};

/// The place of an entry in the ledger, which is also the identity of a firing or a change.
pub(crate) type Offset = u32;

/// Why a rule ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// With a cause above 0, the host's call of that number.
    Calendar,
    Call,
    Schedule,
    Change,
}

#[derive(Clone, Copy)]
enum Kind {
    Year,
    Firing,
    Resume,
    Created,
    Changed,
    Added,
    Removed,
    Record,
}

/// What a run of an event was given. Any text among them is a stored string.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arguments<'a> {
    pub values: &'a [u64],
    /// The [`Arguments::bit`]s of those that come from a secret.
    pub secret: u32,
}

impl Arguments<'_> {
    /// The last bit stands for all the rest.
    pub(crate) fn bit(place: usize) -> u32 {
        1 << place.min(31)
    }
}

/// An entry, read back. A float's value is still as [`Packing::pack`] left it.
pub(crate) enum Raw<'a> {
    Year(i64),
    Firing {
        rule: RuleId,
        block: Option<u32>,
        secret: bool,
        origin: Origin,
        cause: Offset,
        arguments: Arguments<'a>,
    },
    Resume(Offset),
    /// With whether it was made in secret.
    Created(TypeId, Row, bool),
    Changed(PropId, Row, u64),
    Added(PropId, Row, u64),
    Removed(PropId, Row, u64),
    Record {
        template: u32,
        values: &'a [u64],
    },
}

/// Turns a value so that a float with few digits, whose low bits are zero, is a small number.
#[derive(Clone, Copy)]
pub(crate) struct Packing(u8);

impl Packing {
    pub(crate) fn of(ty: Type) -> Packing {
        Packing(if ty.is_float() { 28 } else { 0 })
    }

    #[inline(always)]
    pub(crate) fn pack(self, value: u64) -> u64 {
        value.rotate_left(self.0.into())
    }

    pub(crate) fn unpack(self, value: u64) -> u64 {
        value.rotate_right(self.0.into())
    }
}

/// For a scheduled firing's entry: its rule with the unit of its block, if both fit. Rules come before blocks.
#[inline(always)]
pub(crate) fn with_block(rule: RuleId, unit: u32) -> RuleId {
    RuleId(if unit >> HALF == 0 { BOTH | unit << HALF | rule.0 } else { rule.0 })
}

const HALF: u32 = 12;
const BOTH: u32 = 1 << (2 * HALF);
/// Set beside a firing's rule if a word follows with the count and the secrecy of its arguments, and then those.
const GIVEN: u32 = BOTH >> 1;
const FIRST_CHUNK: usize = 1 << 12;
const LARGEST_CHUNK: usize = 1 << 22;

#[inline(always)]
fn header(kind: Kind, small: u32, large: u32) -> u64 {
    1 | (kind as u64) << 1 | u64::from(small) << 4 | u64::from(large) << 32
}

/// A place within a year that a ledger can go back to.
#[derive(Clone, Copy, Default)]
pub(super) struct Bookmark {
    pub end: Offset,
    chunks: usize,
}

pub(crate) struct Ledger {
    chunk: Vec<u64>,
    /// The offset of the first word of `chunk`.
    base: Offset,
    full: Vec<Vec<u64>>,
    /// The offset of the first word of each of `full`.
    starts: Vec<Offset>,
    /// If neither holds, a full chunk is written over.
    keep: bool,
    pub(super) is_tapped: AtomicBool,
    /// While a cascade is paused: where the firings begin that have led to nothing so far, and may be taken back.
    pub idle: Option<Offset>,
    /// How many records came before its first.
    pub forgotten: u64,
    /// Where the last year's entry ends.
    year_end: Option<Offset>,
}

impl Ledger {
    /// Offsets are 32 bits wide.
    pub(crate) const MOST_BYTES: u64 = 31 << 30;

    pub(super) fn new(keep: bool) -> Ledger {
        let (full, starts, is_tapped, idle, year_end) = Default::default();
        let chunk = Vec::with_capacity(FIRST_CHUNK);
        Ledger { chunk, base: 0, full, starts, keep, is_tapped, idle, forgotten: 0, year_end }
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.keep
    }

    /// The offset of the next entry.
    #[inline(always)]
    pub(crate) fn end(&self) -> Offset {
        self.base.wrapping_add(self.chunk.len() as Offset)
    }

    pub(super) fn shun_huge_pages(&self) {
        pages::shun_huge(&self.chunk);
    }

    /// An entry never straddles two chunks.
    #[inline(always)]
    fn reserve(&mut self, words: usize) {
        if self.chunk.capacity() - self.chunk.len() < words {
            self.turn(words);
        }
    }

    #[cold]
    fn turn(&mut self, words: usize) {
        let end = self.end();
        let start = std::mem::replace(&mut self.base, end);
        if self.keep || self.is_tapped.load(Ordering::Relaxed) {
            self.starts.push(start);
            let capacity = (self.chunk.capacity() * if self.keep { 16 } else { 1 }).min(LARGEST_CHUNK).max(words);
            self.full.push(std::mem::replace(&mut self.chunk, Vec::with_capacity(capacity)));
            pages::prefer_huge(&self.chunk);
        } else {
            self.chunk.clear();
            self.chunk.reserve(words);
        }
    }

    #[inline(always)]
    fn push(&mut self, word: u64) {
        if self.chunk.len() == self.chunk.capacity() { self.turn_and_push(word) } else { self.chunk.push(word) }
    }

    #[cold]
    fn turn_and_push(&mut self, word: u64) {
        self.turn(1);
        self.chunk.push(word);
    }

    #[inline(never)]
    fn push_pair(&mut self, header: u64, value: u64) {
        self.reserve(2);
        self.chunk.extend([header, value]);
    }

    /// The end of the entries that stay unless their cascade is undone.
    pub(crate) fn firm_end(&self) -> Offset {
        self.idle.unwrap_or(self.end())
    }

    /// The offset of the last year's entry if it ends there, and so may be written over by the next. Or else `end`.
    pub(crate) fn before_year(&self, end: Offset) -> Offset {
        if self.year_end == Some(end) { end.wrapping_sub(2) } else { end }
    }

    /// Whether it keeps no history, and yet holds chunks for its taps.
    #[inline]
    pub(crate) fn has_backlog(&self) -> bool {
        !self.keep && !self.full.is_empty()
    }

    /// Drops those, once they have been read.
    pub(super) fn release(&mut self, is_tapped: bool) {
        *self.is_tapped.get_mut() = is_tapped;
        if !self.keep {
            self.full.clear();
            self.starts.clear();
        }
    }

    /// Adds the entries of a kept history from one on. `relink` gives what takes the place of a cause.
    pub(super) fn append(&mut self, other: &Ledger, from: Offset, relink: impl Fn(Origin, Offset) -> Offset) {
        for (chunk, &start) in other.full.iter().zip(&other.starts).chain([(&other.chunk, &other.base)]) {
            let mut rest = chunk.get(from.saturating_sub(start) as usize..).unwrap_or_default();
            while !rest.is_empty() {
                let (entry, len) = decode(rest);
                let linked = |origin, cause| u64::from(rest[0] as u32) | u64::from(relink(origin, cause)) << 32;
                let first = match entry {
                    Raw::Firing { origin, cause, .. } => linked(origin, cause),
                    Raw::Resume(firing) => linked(Origin::Call, firing),
                    _ => rest[0],
                };
                self.reserve(len);
                self.chunk.push(first);
                self.chunk.extend_from_slice(&rest[1..len]);
                rest = &rest[len..];
            }
        }
        self.year_end = (from < other.end() && other.year_end == Some(other.end())).then(|| self.end());
    }

    /// Keeps the next year from writing over the last.
    pub(crate) fn close_year(&mut self) {
        self.year_end = None;
    }

    #[inline]
    pub(super) fn bookmark(&self) -> Bookmark {
        Bookmark { end: self.end(), chunks: self.full.len() }
    }

    /// Drops every entry since then.
    pub(super) fn go_back(&mut self, Bookmark { end, chunks }: Bookmark) {
        if let Some(chunk) = self.full.drain(chunks..).next() {
            (self.chunk, self.base) = (chunk, self.starts[chunks]);
            self.starts.truncate(chunks);
        }
        let len = end.wrapping_sub(self.base) as usize;
        if len <= self.chunk.len() {
            self.chunk.truncate(len);
        } else {
            // No history is kept, and the chunk has been written over since.
            self.chunk.clear();
            self.base = end;
        }
    }

    /// A kept history up to an entry.
    pub(crate) fn until(&self, end: Offset) -> Ledger {
        let words = self.full.iter().chain([&self.chunk]).flatten().take(end as usize);
        Ledger { chunk: words.copied().collect(), forgotten: self.forgotten, ..Ledger::new(true) }
    }

    /// Sets the clock. A year in which nothing happened leaves no entry.
    #[inline]
    pub(crate) fn year(&mut self, year: i64) {
        match (self.year_end == Some(self.end()), self.chunk.last_mut()) {
            (true, Some(last)) => *last = year as u64,
            _ => self.push_pair(header(Kind::Year, 0, 0), year as u64),
        }
        self.year_end = Some(self.end());
    }

    #[inline(always)]
    pub(crate) fn firing(&mut self, rule: RuleId, secret: bool, origin: Origin, cause: Offset) -> Offset {
        let at = self.end();
        self.push(header(Kind::Firing, rule.0 << 3 | u32::from(secret) << 2 | origin as u32, cause));
        at
    }

    /// The same for a run of an event that has parameters.
    #[inline]
    pub(crate) fn firing_with(
        &mut self,
        (rule, secret): (RuleId, bool),
        (origin, cause): (Origin, Offset),
        Arguments { values, secret: hidden }: Arguments,
    ) -> Offset {
        self.reserve(2 + values.len());
        let at = self.firing(RuleId(rule.0 | GIVEN), secret, origin, cause);
        self.chunk.push(u64::from(hidden) << 32 | values.len() as u64);
        values.iter().for_each(|&value| self.chunk.push(value));
        at
    }

    /// Takes back a firing whose entry has so many words if nothing came after it, and tells whether it did.
    #[inline(always)]
    pub(crate) fn drop_if_idle(&mut self, firing: Offset, words: u32) -> bool {
        let idle = self.end() == firing.wrapping_add(words);
        if idle {
            match self.chunk.len().checked_sub(words as usize) {
                Some(len) => self.chunk.truncate(len),
                None => self.drop_from_full(words),
            }
        }
        idle
    }

    #[cold]
    fn drop_from_full(&mut self, words: u32) {
        self.base = self.base.wrapping_sub(words);
        self.full.last_mut().into_iter().for_each(|chunk| chunk.truncate(chunk.len() - words as usize));
        // Deep calls that all lead to nothing can empty a whole chunk.
        if self.full.pop_if(|chunk| chunk.is_empty()).is_some() {
            self.starts.pop();
        }
    }

    /// Goes back to a firing after a call.
    #[inline]
    pub(crate) fn resume(&mut self, firing: Offset) {
        self.push(header(Kind::Resume, 0, firing));
    }

    #[inline]
    pub(crate) fn created(&mut self, ty: TypeId, row: Row, secret: bool) {
        self.push(header(Kind::Created, ty.0 << 1 | u32::from(secret), row));
    }

    #[inline(always)]
    pub(crate) fn changed(&mut self, prop: PropId, row: Row, value: u64) {
        if u64::from(prop.0 >> 10 | row >> 24) | value.wrapping_add(1 << 28) >> 29 == 0 {
            self.push(u64::from(prop.0) << 1 | u64::from(row) << 11 | value << 35);
        } else {
            self.push_pair(header(Kind::Changed, prop.0, row), value);
        }
    }

    pub(crate) fn membership(&mut self, prop: PropId, row: Row, member: u64, added: bool) {
        self.push_pair(header(if added { Kind::Added } else { Kind::Removed }, prop.0, row), member);
    }

    /// Starts a record, and gives the chunk, with room for the `words` that the caller must add.
    #[inline(always)]
    pub(crate) fn record(&mut self, template: u32, words: usize) -> &mut Vec<u64> {
        self.reserve(1 + words);
        self.chunk.push(header(Kind::Record, template, words as u32));
        &mut self.chunk
    }

    /// Every entry with its offset, or none if the history is not kept.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Offset, Raw<'_>)> {
        self.entries_from(0)
    }

    /// The entries from one on.
    #[inline]
    pub(crate) fn entries_from(&self, offset: Offset) -> impl Iterator<Item = (Offset, Raw<'_>)> {
        let in_full = || self.starts.partition_point(|&start| start <= offset) - 1;
        let first = if offset >= self.base || !self.keep { self.full.len() } else { in_full() };
        let mut chunks = self.full[first..].iter().chain(self.keep.then_some(&self.chunk));
        let skipped = offset.wrapping_sub(*self.starts.get(first).unwrap_or(&self.base)) as usize;
        let rest = chunks.next().and_then(|chunk| chunk.get(skipped..)).unwrap_or_default();
        Entries { chunks, rest, offset }
    }

    /// Those that it still holds from one on, kept or not. Offsets wrap round in a history that is not.
    pub(super) fn since(&self, offset: Offset) -> impl Iterator<Item = (Offset, Raw<'_>)> {
        let is_reached = |start: &Offset| self.end().wrapping_sub(*start) >= self.end().wrapping_sub(offset);
        let reached = self.starts.partition_point(is_reached) + usize::from(is_reached(&self.base));
        let mut chunks = self.full[reached.saturating_sub(1)..].iter().chain([&self.chunk]);
        let start = *self.starts.get(reached.saturating_sub(1)).unwrap_or(&self.base);
        let offset = if reached == 0 { start } else { offset };
        let rest = chunks.next().and_then(|chunk| chunk.get(offset.wrapping_sub(start) as usize..)).unwrap_or_default();
        Entries { chunks, rest, offset }
    }

    /// The entry that starts at an offset of a kept history.
    #[inline]
    pub(crate) fn at(&self, offset: Offset) -> Raw<'_> {
        self.entries_from(offset).next().expect("an entry starts there").1
    }

    /// The entry that has just been made at an offset, whether or not the history is kept.
    pub(crate) fn latest(&self, offset: Offset) -> Option<Raw<'_>> {
        let words = self.chunk.get(offset.wrapping_sub(self.base) as usize..).filter(|words| !words.is_empty())?;
        Some(decode(words).0)
    }

    pub(crate) fn bytes(&self) -> u64 {
        8 * if self.keep { u64::from(self.end()) } else { (self.chunk.capacity() * (1 + self.full.len())) as u64 }
    }
}

/// It is no closure, so that each pass over the ledger can have it inlined.
struct Entries<'a, C> {
    chunks: C,
    rest: &'a [u64],
    offset: Offset,
}

impl<'a, C: Iterator<Item = &'a Vec<u64>>> Iterator for Entries<'a, C> {
    type Item = (Offset, Raw<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.rest.is_empty() {
            self.rest = self.chunks.next()?;
        }
        let ((entry, words), at) = (decode(self.rest), self.offset);
        (self.rest, self.offset) = (&self.rest[words..], at.wrapping_add(words as Offset));
        Some((at, entry))
    }
}

/// The entry at the start of the words, and its length.
#[inline(always)]
fn decode(words: &[u64]) -> (Raw<'_>, usize) {
    use Kind::*;
    let word = words[0];
    if word & 1 == 0 {
        let (prop, row) = (PropId(word as u32 >> 1 & 0x3FF), (word >> 11) as Row & 0xFF_FFFF);
        return (Raw::Changed(prop, row, (word as i64 >> 35) as u64), 1);
    }
    let (small, large) = (word as u32 >> 4, (word >> 32) as u32);
    match [Year, Firing, Resume, Created, Changed, Added, Removed, Record][word as usize >> 1 & 7] {
        Year => (Raw::Year(words[1] as i64), 2),
        Firing => {
            let origin = [Origin::Calendar, Origin::Call, Origin::Schedule, Origin::Change][small as usize & 3];
            let (both, half) = (small >> 3, (1 << HALF) - 1);
            let (mut rule, mut block, mut arguments, mut len) = (both, None, Arguments::default(), 1);
            if both & BOTH != 0 {
                (rule, block) = (both & half, Some(both >> HALF & half));
            } else if both & GIVEN != 0 {
                (rule, len) = (both ^ GIVEN, 2 + words[1] as u32 as usize);
                arguments = Arguments { values: &words[2..len], secret: (words[1] >> 32) as u32 };
            }
            (Raw::Firing { rule: RuleId(rule), block, secret: small & 4 != 0, origin, cause: large, arguments }, len)
        }
        Resume => (Raw::Resume(large), 1),
        Created => (Raw::Created(TypeId(small >> 1), large, small & 1 != 0), 1),
        Changed => (Raw::Changed(PropId(small), large, words[1]), 2),
        Added => (Raw::Added(PropId(small), large, words[1]), 2),
        Removed => (Raw::Removed(PropId(small), large, words[1]), 2),
        Record => (Raw::Record { template: small, values: &words[1..][..large as usize] }, 1 + large as usize),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::value::from_float;

    #[test]
    fn a_usual_change_takes_eight_bytes() {
        let mut ledger = Ledger::new(true);
        for value in [0, 1, -5_i64 as u64, 200_000_000, Packing::of(Type::Float).pack(from_float(52.5))] {
            let before = ledger.bytes();
            ledger.changed(PropId(1000), 16_000_000, value);
            assert_eq!(ledger.bytes() - before, 8);
        }
    }

    #[test]
    fn idle_firings_are_taken_back_across_whole_chunks() {
        let mut ledger = Ledger::new(true);
        let firings: Vec<_> = (0..20_000).map(|_| ledger.firing(RuleId(1), false, Origin::Call, 0)).collect();
        assert!(firings[1..].iter().rev().all(|&firing| ledger.drop_if_idle(firing, 1)));
        ledger.created(TypeId(1), 7, true);
        assert_eq!(ledger.entries().count(), 2);
        assert!(matches!((ledger.at(0), ledger.at(1)), (Raw::Firing { .. }, Raw::Created(TypeId(1), 7, true))));
    }

    #[test]
    fn changes_of_every_width_come_back_across_chunks() {
        let change = |n: u32| {
            (
                PropId(n % 1500),
                n * 2000,
                ((1_u64 << (n % 64)) - u64::from(n.is_multiple_of(3))) ^ (!0 * u64::from(n.is_multiple_of(5))),
            )
        };
        let mut ledger = Ledger::new(true);
        for n in 0..20_000 {
            let outer = ledger.firing(RuleId(1), false, Origin::Calendar, 0);
            let given = Arguments { values: &[7, 8, 9], secret: 2 };
            let inner = ledger.firing_with((RuleId(2), false), (Origin::Call, outer), given);
            assert!(
                matches!(ledger.at(inner), Raw::Firing { rule: RuleId(2), arguments, .. } if arguments.values == [7, 8, 9])
            );
            assert!(ledger.drop_if_idle(inner, 5) && ledger.drop_if_idle(outer, 1));
            let (prop, row, value) = change(n);
            ledger.changed(prop, row, value);
        }
        let read = ledger.entries().map(|(_, entry)| match entry {
            Raw::Changed(prop, row, value) => Some((prop, row, value)),
            _ => None,
        });
        assert!(read.eq((0..20_000).map(|n| Some(change(n)))));
    }
}
