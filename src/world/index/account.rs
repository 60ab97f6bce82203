//! Whether an index pays: the work that it spares queries, against the work of keeping it.
//!
//! Work is counted in tests of a row, never in time, so a world behaves the same on every machine. No history depends
//! on these choices.

/// What a sleeping index would have saved and cost, or what a waking one does.
#[derive(Default)]
pub(crate) struct Account {
    /// Queries in this period that used the index, or would have.
    uses: u64,
    /// The work that they did.
    work: u64,
    /// Asleep: the count of writes that concern it, when the period began.
    writes_before: Option<u64>,
    /// Awake: the rows brought up to date in this period.
    updates: u64,
    /// The work of a query without the index, as last seen.
    work_without: u64,
    /// How often it was put to sleep. Each time doubles the evidence needed to wake it.
    naps: u32,
}

/// A foundation stays awake while its upkeep between two reviews is below this many scans.
const FOUNDATION_SCANS: u64 = 32;

/// What it costs to read or build from a whole type.
fn scan_cost(rows: u64) -> u64 {
    rows + 256
}

impl Account {
    #[inline(always)]
    pub(crate) fn spend(&mut self, uses: u64, work: u64) {
        self.uses += uses;
        self.work += work;
    }

    #[inline(always)]
    pub(in crate::world) fn count_updates(&mut self, rows: usize) {
        self.updates += rows as u64;
    }

    /// Notes work done for want of the index, and tells whether to wake it.
    pub(in crate::world) fn should_wake(&mut self, uses: u64, work: u64, writes: u64, rows: u64, cost: u64) -> bool {
        let writes_before = *self.writes_before.get_or_insert(writes);
        self.spend(uses, work);
        self.work_without = self.work / self.uses.max(1);
        if self.work < (scan_cost(rows) * cost / 6) << self.naps {
            return false;
        }
        // A row that changes often between two queries is brought up to date once.
        let upkeep = writes.saturating_sub(writes_before).min(self.uses.saturating_mul(rows)) * cost;
        let pays = self.work > upkeep;
        self.new_period();
        pays
    }

    /// Tells whether an index that is awake has stopped paying. `stale` rows were marked and never read.
    pub(in crate::world) fn should_sleep(&mut self, stale: u64, rows: u64, cost: u64, foundation: bool) -> bool {
        let upkeep = self.updates * cost + stale * 4;
        if foundation && upkeep < FOUNDATION_SCANS * scan_cost(rows) {
            self.new_period();
            return false;
        }
        if upkeep < scan_cost(rows) {
            return false;
        }
        let saved = self.uses.saturating_mul(self.work_without).saturating_sub(self.work);
        let wasteful = upkeep > saved.saturating_add(saved / 4);
        self.naps = (self.naps + u32::from(wasteful)).min(16);
        self.new_period();
        wasteful
    }

    pub(crate) fn new_period(&mut self) {
        (self.uses, self.work, self.updates, self.writes_before) = (0, 0, 0, None);
    }
}
