//! The bounds that turn a runaway story into an ordinary fault.

/// Bounds on loading and running a story. The defaults are far above real use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of a story's text, in bytes.
    pub source_bytes: usize,
    /// How deep brackets, blocks and strings may nest. Loading recurses this deep on the host's stack.
    pub nesting: usize,
    /// How deep calls, and tables, may nest.
    pub call_depth: usize,
    /// How many triggers may lead to one another in a cascade.
    pub cascade_depth: u32,
    /// Firings, loop turns, calls, candidates tested, table expansions and ancestors visited, in one year.
    pub steps: u64,
    /// The length of one text, in bytes.
    pub text_bytes: usize,
    /// The memory of a world, in bytes.
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            source_bytes: 16 << 20,
            nesting: crate::syntax::MAX_NESTING,
            call_depth: 10_000,
            cascade_depth: 1_000_000,
            steps: 300_000_000,
            text_bytes: 1 << 20,
            memory_bytes: 4 << 30,
        }
    }
}
