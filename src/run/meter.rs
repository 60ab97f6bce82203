//! Counting steps, and the checks that are made every few thousand of them.

use super::fault::{Limit, Trap};
use super::{Halt, Host, Machine};
use crate::compile::Loaded;
use crate::world::ledger::Ledger;

/// The steps between two checkpoints.
const STRETCH: u64 = 1 << 14;
/// Work on this many bytes is a step, so that steps bound time and the growth of memory.
pub(super) const BYTES_IN_A_STEP: usize = 256;

/// The steps of work that takes far longer than a turn of a loop, so that an endless year ends in seconds.
pub(super) mod cost {
    pub(in crate::run) const CALENDAR_FIRING: usize = 2;
    pub(in crate::run) const PICK: usize = 3;
    pub(in crate::run) const RECORD: usize = 1;
    pub(crate) const TABLE_EXPANSION: u64 = 3;
    /// Any use of a hash table that may be huge: storing a string, scheduling, marking, changing a set.
    pub(in crate::run) const LOOKUP: usize = 10;
}

#[derive(Clone, Copy)]
pub(super) struct Meter {
    /// Below 0, a checkpoint is due.
    pub fuel: i64,
    /// The steps that the year has left besides `fuel`.
    reserve: i64,
    /// Those two, with all the steps that have ever been spent.
    granted: i64,
}

impl Meter {
    pub(super) fn new(steps: u64) -> Meter {
        let reserve = steps.min(i64::MAX as u64 / 2) as i64;
        Meter { fuel: 0, reserve, granted: reserve }
    }

    /// The fuel carries over, so that quiet years come to a checkpoint too.
    #[inline]
    pub(super) fn new_year(&mut self, steps: u64) {
        let all = Meter::new(steps).reserve;
        self.granted = self.spent() + all;
        self.fuel = self.fuel.min(all);
        self.reserve = all - self.fuel;
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, steps: usize) {
        self.fuel -= steps as i64;
    }

    pub(super) fn left(&self) -> u64 {
        (self.reserve + self.fuel).max(0) as u64
    }

    #[inline]
    pub(super) fn spent(&self) -> i64 {
        self.granted - (self.reserve + self.fuel)
    }

    /// Makes a checkpoint due within so many steps.
    pub(super) fn limit(&mut self, steps: i64) {
        let spare = (self.fuel - steps).max(0);
        (self.fuel, self.reserve) = (self.fuel - spare, self.reserve + spare);
    }

    /// Makes a checkpoint due.
    pub(super) fn interrupt(&mut self) {
        self.reserve += self.fuel + 1;
        self.fuel = -1;
    }

    /// Tells whether the year is still within its steps.
    fn refill(&mut self) -> bool {
        let left = self.reserve + self.fuel;
        self.fuel = left.min(STRETCH as i64);
        self.reserve = left - self.fuel;
        left >= 0
    }
}

impl Machine {
    /// `live` are all the registers that may hold a value.
    #[cold]
    pub(super) fn checkpoint(&mut self, story: &Loaded, host: &mut dyn Host, live: &[u64]) -> Result<(), Trap> {
        if !self.meter.refill() {
            return Err(Trap::Limit(Limit::Steps));
        }
        self.texts.collect(live.iter().copied());
        self.old_sets.collect(live.iter().copied().chain(self.changes.old_values()));
        if self.bytes(live.len()) > story.limits.memory_bytes.min(Ledger::MOST_BYTES) {
            return Err(Trap::Limit(Limit::Memory));
        }
        self.heed(host.poll(self.years - self.years_before).is_break())
    }

    /// Makes any checkpoint that is due, outside the evaluator. A pause waits.
    #[inline(always)]
    pub(super) fn check_between(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        match (self.meter.fuel < 0).then(|| self.checkpoint(story, host, &[])) {
            None | Some(Ok(()) | Err(Trap::Paused)) => Ok(()),
            Some(Err(trap)) => Err(self.halt_between(story, trap)),
        }
    }
}
