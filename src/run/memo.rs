//! The last answer of each count and fold, which holds until something that it reads changes.

use super::Machine;
use crate::compile::code::Memo;
use crate::program::Reads;

impl Machine {
    /// A number above 0 that grows whenever anything that is read changes.
    #[inline(always)]
    pub(super) fn version(&self, reads: &Reads) -> u64 {
        let writes = reads.props.iter().map(|&prop| self.store.writes(prop));
        let rows = reads.types.iter().map(|ty| u64::from(self.store.tables[ty.index()].count()));
        1 + writes.chain(rows).sum::<u64>()
    }

    #[inline(never)]
    pub(super) fn recall(&self, memo: &Memo, registers: &[u64]) -> Option<u64> {
        let [version, answer, locals @ ..] = &self.memos[memo.at..memo.end()] else { return None };
        let same = locals.iter().zip(&memo.reads.locals).all(|(&value, local)| value == registers[local.index()]);
        (same && *version == self.version(&memo.reads)).then_some(*answer)
    }

    #[inline(never)]
    pub(super) fn remember(&mut self, memo: &Memo, registers: &[u64], answer: u64) {
        let (version, locals) =
            (self.version(&memo.reads), memo.reads.locals.iter().map(|local| registers[local.index()]));
        let words = [version, answer].into_iter().chain(locals);
        self.memos[memo.at..].iter_mut().zip(words).for_each(|(word, value)| *word = value);
    }
}
