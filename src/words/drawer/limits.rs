//! The bounds that end a runaway draw.

use std::fmt;

/// Bounds that end a runaway draw with an error. The defaults are far above real use.
///
/// ```
/// use moirai::words::{Limit, Limits, PoolSpec, Rng, Words, WordsError};
///
/// let words = Words::new(&[PoolSpec::new("cry", ["A very long cry indeed"])], [""; 0])?
///     .with_limits(Limits { text: 10, ..Limits::default() });
/// let error = words.generate("cry", &Rng::new(1), 0).unwrap_err();
/// assert!(matches!(error, WordsError::Limit { limit: Limit::Text, .. }));
/// # Ok::<(), WordsError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How deep pools may nest. The default is 100,000.
    pub depth: usize,
    /// The length of a text, in bytes. The default is 16 MiB, and more than 1 GiB counts as 1 GiB.
    pub text: usize,
    /// The work of a draw. A step is one expansion of a pool, one recall, context slot or guard, or 256 bytes of
    /// text written or modified. The default is 20 million.
    pub steps: u64,
    /// How many refused expansions one draw may remember while it searches for an allowed one, beyond four for each
    /// distinct result already given. The default is a million.
    pub dead_ends: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { depth: 100_000, text: 1 << 24, steps: 20_000_000, dead_ends: 1_000_000 }
    }
}

/// Leaves room in a text's 32-bit offsets for what is appended before the length is next checked.
pub(super) const MAX_TEXT: usize = 1 << 30;

/// Work on this many bytes is a step, so that the budget bounds time even when texts are huge.
pub(super) const BYTES_PER_STEP: u32 = 256;

/// Names one of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::depth`].
    Depth,
    /// [`Limits::text`].
    Text,
    /// [`Limits::steps`].
    Steps,
    /// [`Limits::dead_ends`].
    DeadEnds,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Limit::Depth => "depth of nesting",
            Limit::Text => "length of a text",
            Limit::Steps => "steps",
            Limit::DeadEnds => "dead ends in a search",
        })
    }
}
