//! What `Words` refuses, at load and in a draw.

use std::fmt;

use super::{Limit, Modifier};

/// A fault in a grammar, or a draw that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordsError {
    /// Two pools have one name.
    DuplicatePool {
        /// That name.
        pool: String,
    },
    /// A pool has no entries.
    EmptyPool {
        /// Its name.
        pool: String,
    },
    /// Every entry of a pool has weight 0 or is on its avoid list.
    NothingLeft {
        /// Its name.
        pool: String,
    },
    /// An entry is not a well-formed template.
    Malformed {
        /// The pool that holds the entry.
        pool: String,
        /// The entry, as written.
        entry: String,
        /// The byte in the entry at which it goes wrong.
        offset: usize,
        /// What is wrong there.
        reason: &'static str,
    },
    /// A slot, or the form in a recall, names no pool.
    UnknownPool {
        /// The pool that holds the entry.
        pool: String,
        /// The entry, as written.
        entry: String,
        /// The name in the slot.
        slot: String,
    },
    /// A slot has a modifier that does not exist.
    UnknownModifier {
        /// The pool that holds the entry.
        pool: String,
        /// The entry, as written.
        entry: String,
        /// The slot, with its braces.
        slot: String,
        /// The modifier.
        modifier: String,
    },
    /// A binding, `once`, `sticky`, `hide` or a count stands where it means nothing.
    Misplaced {
        /// The pool that holds the entry.
        pool: String,
        /// The entry, as written.
        entry: String,
        /// The slot, with its braces.
        slot: String,
        /// What may not stand there.
        reason: &'static str,
    },
    /// A form is recalled that an entry of the bound pool has no slot for.
    MissingForm {
        /// The bound pool.
        pool: String,
        /// Its entry that lacks the slot, as written.
        entry: String,
        /// The name that the pool is bound to.
        binding: String,
        /// The form.
        form: String,
    },
    /// Pools draw each other in a circle.
    Recursion {
        /// Each draws the next, and the last draws the first.
        cycle: Vec<String>,
    },
    /// A draw or a cast asks for a pool that does not exist.
    NoSuchPool {
        /// The name asked for.
        name: String,
    },
    /// A draw came to a context slot that was given no value.
    MissingContext {
        /// The slot's name, without `$`.
        name: String,
    },
    /// The context value for a count, as in `s($n)`, is not a number.
    NotACount {
        /// Its name, without `$`.
        name: String,
        /// The value given.
        value: String,
    },
    /// Avoid lists, or the members of a cast, leave a pool nothing to give.
    Exhausted {
        /// Its name.
        pool: String,
        /// Its [capacity](super::Words::capacity).
        capacity: u64,
    },
    /// A cast asks for more than a pool has.
    NotEnoughDistinct {
        /// The cast's pool, or a listed one that is too small.
        pool: String,
        /// The size of cast asked for.
        wanted: usize,
        /// How many members were found, or the pool's capacity if that alone rules the cast out.
        got: usize,
    },
    /// A redraw asks for a member that the cast does not have.
    NoSuchMember {
        /// The index asked for.
        index: usize,
        /// The size of the cast.
        members: usize,
    },
    /// A draw went past one of the [`Limits`](super::Limits).
    Limit {
        /// The pool asked for.
        pool: String,
        /// Which limit.
        limit: Limit,
    },
}

impl fmt::Display for WordsError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use WordsError::*;
        if let Malformed { pool, entry, .. }
        | UnknownPool { pool, entry, .. }
        | UnknownModifier { pool, entry, .. }
        | Misplaced { pool, entry, .. }
        | MissingForm { pool, entry, .. } = self
        {
            write!(f, "pool `{pool}`, entry {entry:?}: ")?;
        }
        match self {
            DuplicatePool { pool } => write!(f, "two pools are called `{pool}`"),
            EmptyPool { pool } => write!(f, "pool `{pool}` has no entries"),
            NothingLeft { pool } => write!(f, "every entry of pool `{pool}` has weight 0 or is avoided"),
            Malformed { offset, reason, .. } => write!(f, "at byte {offset}, {reason}"),
            UnknownPool { slot: name, .. } | NoSuchPool { name } => write!(f, "no pool is called `{name}`"),
            UnknownModifier { slot, modifier, .. } => {
                let known = Modifier::NAMES.join(", ");
                write!(f, "`{modifier}` in {slot} is not a modifier; there are {known}, once, sticky and hide")
            }
            Misplaced { slot, reason, .. } => write!(f, "in {slot}, {reason}"),
            MissingForm { binding, form, .. } => write!(f, "it has no {{{form}}} for {{{binding}.{form}}} to recall"),
            Recursion { cycle } => {
                let names: Vec<_> = cycle.iter().chain(cycle.first()).map(String::as_str).collect();
                write!(f, "a pool may not draw itself: {}", names.join(" -> "))
            }
            MissingContext { name } => write!(f, "no value was given for `${name}`; pass one to `generate_with`"),
            NotACount { name, value } => write!(f, "`${name}` is used as a count, but {value:?} is not a number"),
            Exhausted { pool, capacity } => {
                write!(f, "pool `{pool}`, of capacity {capacity}, has nothing left to give")
            }
            NotEnoughDistinct { pool, wanted, got } => {
                write!(f, "a cast of {wanted} was asked for, but pool `{pool}` gives only {got}")
            }
            NoSuchMember { index, members } => write!(f, "a cast of {members} has no member at index {index}"),
            Limit { pool, limit } => write!(f, "a draw from pool `{pool}` went past the limit on {limit}"),
        }
    }
}

impl std::error::Error for WordsError {}
