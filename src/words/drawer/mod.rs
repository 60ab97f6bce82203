//! Draws from a grammar, stopping whenever the caller has a hole to evaluate.

use super::{Fix, Grammar, HoleId, PoolId, Rng, Text};

/// What [`Drawer::resume`] stopped for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Read the result, then call `finish`.
    Done,
    /// Answer with `supply_text`.
    Text(HoleId),
    /// Answer with `supply_guard`.
    Guard(HoleId),
    /// Answer with `supply_count`.
    Count(HoleId),
}

/// Why a draw failed. Call [`Drawer::abort`] before the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawError {
    /// Guards, avoid lists and earlier results leave `pool` nothing to give.
    Exhausted { pool: PoolId, capacity: u64 },
    /// A limit was passed while drawing `pool`.
    Limit { pool: PoolId, limit: Limit },
}

/// A bound on the work of a draw.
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

/// Bounds that end a runaway draw with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How deep pools may nest.
    pub depth: usize,
    /// The length of a text, in bytes.
    pub text: usize,
    /// How many pools may be expanded.
    pub steps: u64,
    /// How many refused expansions a search may remember.
    pub dead_ends: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { depth: 100_000, text: 1 << 24, steps: 50_000_000, dead_ends: 2_000_000 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Drawer {}

#[expect(unused_variables)]
impl Drawer {
    /// `seed` is what `once` and `sticky` draw from: `Rng::new(seed)` to agree with `Words`.
    pub(crate) fn new(seed: Rng, limits: Limits) -> Drawer {
        todo!()
    }
    /// Sets how many more steps may be taken. The budget starts at `limits.steps` and is never refilled otherwise.
    pub(crate) fn set_steps(&mut self, steps: u64) {
        todo!()
    }
    pub(crate) fn steps_left(&self) -> u64 {
        todo!()
    }
    /// Starts a draw. It may be called while another draw waits for a hole.
    pub(crate) fn begin(&mut self, grammar: &Grammar, pool: PoolId, key: Rng, fix: Fix) {
        todo!()
    }
    /// Starts a draw that differs from every earlier member, and shares no result of `components` with one.
    pub(crate) fn begin_member(&mut self, grammar: &Grammar, pool: PoolId, key: Rng, components: &[PoolId]) {
        todo!()
    }
    pub(crate) fn resume(&mut self, grammar: &Grammar) -> Result<Step, DrawError> {
        todo!()
    }
    /// The stream for whatever the outstanding hole draws. It is new on each redraw.
    pub(crate) fn hole_key(&self, grammar: &Grammar) -> Rng {
        todo!()
    }
    pub(crate) fn supply_text(&mut self, text: &Text) {
        todo!()
    }
    pub(crate) fn supply_str(&mut self, text: &str) {
        todo!()
    }
    pub(crate) fn supply_guard(&mut self, holds: bool) {
        todo!()
    }
    pub(crate) fn supply_count(&mut self, count: f64) {
        todo!()
    }
    /// The finished draw's text, without marks.
    pub(crate) fn result(&self) -> &str {
        todo!()
    }
    /// Appends the finished draw's text, with marks.
    pub(crate) fn append_result(&self, out: &mut Text) {
        todo!()
    }
    /// Appends what the finished draw's first direct slot of `form` gave, if it has one.
    pub(crate) fn append_form(&self, form: PoolId, out: &mut Text) {
        todo!()
    }
    /// The index, among the entries as given, of the entry that the finished draw took.
    pub(crate) fn entry(&self) -> usize {
        todo!()
    }
    /// Ends the finished draw.
    pub(crate) fn finish(&mut self) {
        todo!()
    }
    /// Drops every draw in progress, and their claims on distinct results.
    pub(crate) fn abort(&mut self) {
        todo!()
    }
    /// Whether a distinct pool has nothing left. It changes no later result. The error is a limit.
    pub(crate) fn exhausted(&mut self, grammar: &Grammar, pool: PoolId) -> Result<bool, DrawError> {
        todo!()
    }
    /// The heap memory held.
    pub(crate) fn bytes(&self) -> usize {
        todo!()
    }
}
