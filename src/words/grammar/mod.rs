//! Checked pools, laid out for drawing.

mod definition;
mod error;

pub(crate) use definition::{EntryDef, Fix, HoleId, ModifierDef, PieceDef, PoolDef, PoolId, SlotDef};
pub(crate) use error::{Feature, GrammarError, GrammarErrorKind, Place, Reached};

use super::Rng;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grammar {}

#[expect(unused_variables)]
impl Grammar {
    /// Builds a grammar and lists every independent error. With errors it can be queried, but not drawn from.
    pub(crate) fn build(definitions: &[PoolDef]) -> (Grammar, Vec<GrammarError>) {
        todo!()
    }
    pub(crate) fn find(&self, name: &str) -> Option<PoolId> {
        todo!()
    }
    pub(crate) fn name(&self, pool: PoolId) -> &str {
        todo!()
    }
    /// An upper bound on the number of results: entries summed, slots multiplied, saturating.
    pub(crate) fn capacity(&self, pool: PoolId) -> u64 {
        todo!()
    }
    pub(crate) fn is_distinct(&self, pool: PoolId) -> bool {
        todo!()
    }
    /// Whether a draw can come to a hole or a guard. Constant time.
    pub(crate) fn has_context(&self, pool: PoolId) -> bool {
        todo!()
    }
    /// Every text hole, count and guard that a draw can come to, once each.
    pub(crate) fn holes(&self, pool: PoolId) -> Vec<Reached> {
        todo!()
    }
    /// Refuses `once` or `sticky` on a pool that reaches what they may not.
    pub(crate) fn check_fix(&self, pool: PoolId, fix: Fix) -> Result<(), Reached> {
        todo!()
    }
    /// Gives the first entry of `pool` that has no direct slot for `form`.
    pub(crate) fn check_form(&self, pool: PoolId, form: PoolId) -> Result<(), usize> {
        todo!()
    }
    /// Whether the pool has only literal entries, no guard, and is not distinct.
    pub(crate) fn is_plain(&self, pool: PoolId) -> bool {
        todo!()
    }
    /// The entry, as given, that a fresh draw from a plain pool takes with this key.
    pub(crate) fn choose(&self, pool: PoolId, key: Rng) -> usize {
        todo!()
    }
    /// The text of a plain pool's entry.
    pub(crate) fn literal(&self, pool: PoolId, entry: usize) -> &str {
        todo!()
    }
    /// The label to fork a template's key by, for a slot with `position` slots of the same pool before it.
    pub(crate) fn slot_label(&self, pool: PoolId, position: u32) -> u64 {
        todo!()
    }
    /// The key of the draw that a request number names.
    pub(crate) fn request_key(&self, pool: PoolId, rng: &Rng, request: u64) -> Rng {
        todo!()
    }
}
