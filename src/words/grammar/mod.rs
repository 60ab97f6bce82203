//! Checked pools, laid out for drawing: entries, their operations and their text each lie in one flat array.

mod analysis;
mod bake;
mod build;
mod cycles;
mod definition;
mod error;
#[cfg(test)]
mod tests;

use std::ops::Range;

use indexmap::IndexMap;

pub(crate) use definition::{EntryDef, Fix, HoleId, LoanDef, ModifierDef, PieceDef, PoolDef, PoolId, SlotDef};
pub(crate) use error::{Feature, GrammarError, GrammarErrorKind, Place, Reached};

use super::Rng;
use super::fold::FoldedSet;
use super::invent::Inventor;

type Hasher = foldhash::fast::FixedState;

/// A stretch of one of the grammar's arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Span {
    fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub(super) fn len(self) -> u32 {
        self.end - self.start
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What every draw reads of a pool.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pool {
    /// The entries that can be drawn. Those without a guard come first.
    pub(super) entries: Span,
    pub(super) unguarded: u32,
    /// The weight of the entries without a guard.
    pub(super) weight: u64,
    /// Whether they all weigh the same.
    even: bool,
    pub(super) plain: bool,
    /// Nothing in or below it but literals, fresh slots and modifiers, so a draw can neither stop nor be refused.
    pub(super) simple: bool,
    /// Some pool in or below it has an avoid list that was not settled at load.
    pub(super) avoids: bool,
    pub(super) distinct: bool,
    pub(super) deck: bool,
    pub(super) invents: bool,
    /// The same for all pools that can draw each other, or 0 if it cannot come to draw itself.
    pub(super) cycle: u32,
    pub(super) label: u64,
}

/// The rest of what is known of a pool.
#[derive(Clone, Debug, Default)]
pub(super) struct PoolInfo {
    name: String,
    /// Empty if every entry is literal, as those on the list are dropped at load.
    pub(super) avoid: FoldedSet,
    /// Sorted.
    pub(super) components: Vec<PoolId>,
    /// How deep it may draw itself.
    pub(super) recursive: Option<u32>,
    /// For a deck, what each entry is known by in a [`Kept`](super::Kept).
    pub(super) cards: Vec<String>,
    pub(super) inventor: Option<Box<Inventor>>,
    capacity: u64,
    /// The capacity of the roomiest entry.
    sticky_capacity: u64,
    /// Where this pool's entries start in `Grammar::given`.
    given: usize,
    /// The draws that its entries make, by slot or through a hole.
    edges: Vec<(PoolId, Place)>,
    /// The holes, guards, `once` and `sticky` of its own entries, and its being distinct or a deck.
    features: Vec<Reached>,
    reach: analysis::Reach,
    forms: analysis::Forms,
}

/// An entry's text is that of each operation, and then `tail`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) ops: Span,
    pub(super) tail: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct EntryInfo {
    pub(super) weight: u64,
    pub(super) guard: Option<HoleId>,
    /// The index among the entries as given.
    pub(super) given: u32,
    /// How many texts it keeps for its recalls.
    pub(super) registers: u32,
    /// It is among its pool's shortest ways out of a cycle.
    pub(super) ends: bool,
}

/// The literal `lead`, and then the text of `source` after `modifiers`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Op {
    pub(super) lead: Span,
    pub(super) modifiers: Span,
    pub(super) source: Source,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Slot(Slot),
    Recall {
        register: u32,
    },
    /// `position` counts the entry's holes.
    Hole {
        hole: HoleId,
        position: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub(super) pool: PoolId,
    pub(super) label: u64,
    pub(super) fix: Fix,
    pub(super) hide: bool,
    pub(super) arguments: Option<HoleId>,
    /// The entry's first slot of this pool, and so the one that a form means.
    pub(super) first: bool,
    /// Where the text is kept, if it is recalled.
    pub(super) register: Option<u32>,
    /// The forms of it that are recalled, in `Grammar::captures`.
    pub(super) captures: Span,
    /// How far after the pool's entries lie copies of them with this slot's modifiers applied, or 0 for no copies.
    pub(super) baked: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grammar {
    names: IndexMap<Box<str>, PoolId, Hasher>,
    pools: Vec<Pool>,
    infos: Vec<PoolInfo>,
    /// Every pool's entries, and then the modified copies of some, which have no `entry_infos`.
    pub(super) entries: Vec<Entry>,
    pub(super) entry_infos: Vec<EntryInfo>,
    /// For each entry, the weight of its pool's entries up to and with it.
    running_weights: Vec<u64>,
    /// The tail of each entry as given, dropped ones included.
    given: Vec<Span>,
    pub(super) ops: Vec<Op>,
    pub(super) modifiers: Vec<ModifierDef>,
    /// A form and its register. Each slot's are sorted.
    pub(super) captures: Vec<(PoolId, u32)>,
    /// The register of each loan.
    pub(super) loans: Vec<u32>,
    literals: String,
    /// Results that no outermost draw gives.
    pub(super) never: FoldedSet,
}

/// A literal up to this long is copied as a block of this size and cut back, which takes no branch on its length.
const BLOCK: usize = 16;

impl Grammar {
    /// Builds a grammar and lists every independent error. With errors it can be queried, but not drawn from.
    pub(crate) fn build(definitions: &[PoolDef]) -> (Grammar, Vec<GrammarError>) {
        let (mut grammar, mut errors, deferred) = build::lay_out(definitions);
        analysis::analyse(&mut grammar, &deferred, &mut errors);
        bake::bake(&mut grammar);
        errors.sort_by_key(|error| error.place);
        (grammar, errors)
    }

    #[inline]
    pub(crate) fn find(&self, name: &str) -> Option<PoolId> {
        self.names.get(name).copied()
    }

    pub(crate) fn name(&self, pool: PoolId) -> &str {
        &self.info(pool).name
    }

    /// An upper bound on the number of results: entries summed, slots multiplied, saturating.
    pub(crate) fn capacity(&self, pool: PoolId) -> u64 {
        self.info(pool).capacity
    }

    #[inline]
    pub(crate) fn is_distinct(&self, pool: PoolId) -> bool {
        self.pool(pool).distinct
    }

    /// Whether a draw can come to a hole or a guard. Constant time.
    pub(crate) fn has_context(&self, pool: PoolId) -> bool {
        self.info(pool).reach.context.is_some()
    }

    /// Every text hole, count and guard that a draw can come to, once each.
    #[cfg(test)]
    fn holes(&self, pool: PoolId) -> Vec<Reached> {
        let mut found = Vec::new();
        let mut pools = indexmap::IndexSet::<PoolId, Hasher>::from_iter([pool]);
        let mut next = 0;
        while let Some(info) = pools.get_index(next).map(|&pool| self.info(pool)) {
            found.extend(info.features.iter().filter(|reached| reached.what.is_context()));
            pools.extend(info.edges.iter().map(|&(to, _)| to).filter(|&to| self.has_context(to)));
            next += 1;
        }
        found
    }

    /// Refuses `once` or `sticky` on a pool that reaches what they may not.
    pub(crate) fn check_fix(&self, pool: PoolId, fix: Fix) -> Result<(), Reached> {
        let reach = &self.info(pool).reach;
        let forbidden = match fix {
            Fix::Fresh => None,
            Fix::Once => reach.context.or(reach.used_up),
            Fix::Sticky => reach.guard.or(reach.used_up),
        };
        forbidden.map_or(Ok(()), Err)
    }

    /// Gives the first entry of `pool` that has no direct slot for `form`.
    pub(crate) fn check_form(&self, pool: PoolId, form: PoolId) -> Result<(), usize> {
        self.info(pool).forms.first_without(form).map_or(Ok(()), Err)
    }

    /// Whether the pool has only literal entries, no guard, and is of no special kind.
    #[inline]
    pub(crate) fn is_plain(&self, pool: PoolId) -> bool {
        self.pool(pool).plain
    }

    /// The entry, as given, that a fresh draw from a plain pool takes with this key.
    #[inline]
    pub(crate) fn choose(&self, pool: PoolId, key: Rng) -> usize {
        self.entry_infos[self.pick(pool, key) as usize].given as usize
    }

    /// The text of a plain pool's entry.
    #[inline]
    pub(crate) fn literal(&self, pool: PoolId, entry: usize) -> &str {
        &self.literals[self.given[self.info(pool).given + entry].range()]
    }

    /// The text of each entry of a plain pool, as given.
    pub(crate) fn literals(&self, pool: PoolId) -> impl Iterator<Item = &str> {
        let end = self.infos.get(pool.0 as usize + 1).map_or(self.given.len(), |next| next.given);
        (0..end - self.info(pool).given).map(move |entry| self.literal(pool, entry))
    }

    /// The label to fork a template's key by, for a slot with `position` slots of the same pool before it.
    #[inline]
    pub(crate) fn slot_label(&self, pool: PoolId, position: u32) -> u64 {
        Rng::from_key(self.pool(pool).label).fork(position.into()).key()
    }

    /// The key of the draw that a request number names.
    #[inline]
    pub(crate) fn request_key(&self, pool: PoolId, rng: &Rng, request: u64) -> Rng {
        rng.fork(self.pool(pool).label).fork(request)
    }

    #[inline]
    pub(super) fn pool(&self, pool: PoolId) -> &Pool {
        &self.pools[pool.0 as usize]
    }

    #[inline]
    pub(super) fn info(&self, pool: PoolId) -> &PoolInfo {
        &self.infos[pool.0 as usize]
    }

    /// One of the entries without a guard, by weight, as an index into `entries`.
    #[inline(always)]
    pub(super) fn pick(&self, pool: PoolId, mut key: Rng) -> u32 {
        let pool = self.pool(pool);
        let first = pool.entries.start;
        if pool.even {
            return first + key.below(pool.unguarded.into()) as u32;
        }
        let point = key.below(pool.weight);
        let weights = &self.running_weights[first as usize..(first + pool.unguarded) as usize];
        first + weights.partition_point(|&weight| weight <= point) as u32
    }

    #[inline(always)]
    pub(super) fn write(&self, literal: Span, out: &mut String) {
        let (start, len) = (literal.start as usize, literal.len() as usize);
        match self.literals.get(start..start + BLOCK) {
            Some(block) if len <= BLOCK => {
                let end = out.len() + len;
                out.push_str(block);
                out.truncate(end);
            }
            _ => out.push_str(&self.literals[literal.range()]),
        }
    }
}
