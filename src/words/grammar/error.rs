//! What can be wrong with a grammar. The story checker and `Words` each put these into their own words.

use super::{HoleId, PoolId};

/// A pool, an entry of it or a piece of that entry, by their indexes in the definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) pool: PoolId,
    pub(crate) entry: Option<usize>,
    /// `None` for the whole entry or its guard.
    pub(crate) piece: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GrammarError {
    pub(crate) place: Place,
    pub(crate) kind: GrammarErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum GrammarErrorKind {
    /// Slots with this name mean `first`.
    DuplicatePool {
        first: PoolId,
    },
    /// The pool has no entries.
    EmptyPool,
    /// Every entry has weight 0 or is on the avoid list.
    NothingLeft,
    /// The weights add up to more than 64 bits hold.
    WeightOverflow,
    /// A slot, a form or a hole's `draws` names no pool.
    UnknownPool {
        name: String,
    },
    /// The name at `index` in the pool's `distinct` list is no pool's.
    UnknownComponent {
        index: usize,
        name: String,
    },
    UnknownBinding {
        name: String,
    },
    OnceAndSticky,
    /// The place is the recall. Entry `entry` of the bound `pool` has no slot for `form`.
    MissingForm {
        binding: String,
        form: PoolId,
        pool: PoolId,
        entry: usize,
    },
    /// Each pool draws the next, and the last draws the first. The place is that last slot.
    Recursion {
        cycle: Vec<PoolId>,
    },
    /// Every entry of a recursive pool leads back to it.
    NeverEnds,
    /// The place is a slot with `once` or `sticky`, whose pool leads back to it.
    FixedInCycle,
    /// An entry of a pool that invents has a slot, a hole or a guard, or is empty or too long.
    BadExample,
    /// The examples can be put together in no new way.
    NothingToInvent,
    /// The place is the slot.
    OnceReaches(Reached),
    /// The place is the slot.
    StickyReaches(Reached),
    /// The place is the distinct pool.
    DistinctReaches(Reached),
}

/// Something that a draw from a pool can come to, at any depth, and where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reached {
    pub(crate) place: Place,
    pub(crate) what: Feature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Text(HoleId),
    Count(HoleId),
    Guard(HoleId),
    Once,
    Sticky,
    Distinct,
    Deck,
}

impl Feature {
    /// Whether the caller of a draw has to evaluate it.
    pub(crate) fn is_context(self) -> bool {
        matches!(self, Feature::Text(_) | Feature::Count(_) | Feature::Guard(_))
    }
}
