//! Counting, in constant time, how many of some places in the ledger lie before another.

#[derive(Default)]
pub(crate) struct Ranks {
    /// For each 64 places, a bit for those that are among them, and how many come before.
    blocks: Vec<(u64, u32)>,
    count: u32,
}

impl Ranks {
    /// Each must lie after the last.
    #[inline]
    pub(crate) fn add(&mut self, place: u32) {
        let block = place as usize / 64;
        if self.blocks.len() <= block {
            self.blocks.resize(block + 1, (0, self.count));
        }
        self.blocks[block].0 |= 1 << (place % 64);
        self.count += 1;
    }

    pub(crate) fn count(&self) -> u32 {
        self.count
    }

    #[inline]
    pub(crate) fn below(&self, place: u32) -> u32 {
        let below = |&(bits, before): &(u64, u32)| before + (bits & ((1 << (place % 64)) - 1)).count_ones();
        self.blocks.get(place as usize / 64).map_or(self.count, below)
    }
}
