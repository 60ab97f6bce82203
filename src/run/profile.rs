//! Where a run's time and bytes go, by the host's clock.

use crate::compile::code::UnitId;
use crate::world::Store;

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// Nanoseconds.
    pub own: u64,
    /// With the events that it called, and their triggers.
    pub inclusive: u64,
    pub bytes: i64,
    /// How many of its firings wait for a callee, and since when the first has.
    waiting: u32,
    since: u64,
}

pub(crate) struct Profile {
    pub costs: Vec<Cost>,
    clock: fn() -> u64,
    running: Option<UnitId>,
    time: u64,
    ledger: u32,
    entities: usize,
}

impl Profile {
    pub(super) fn new(clock: fn() -> u64, units: usize) -> Profile {
        Profile { costs: vec![Cost::default(); units], clock, running: None, time: 0, ledger: 0, entities: 0 }
    }

    /// Charges what was spent since the last switch to the unit that was running.
    #[cold]
    pub(super) fn switch(&mut self, store: &Store, next: Option<UnitId>) {
        let (time, ledger, entities) = ((self.clock)(), store.ledger.end(), store.entity_bytes() + store.texts.bytes());
        if let Some(cost) = self.running.and_then(|unit| self.costs.get_mut(unit as usize)) {
            let spent = time.saturating_sub(self.time);
            cost.own += spent;
            cost.inclusive += if cost.waiting == 0 { spent } else { 0 };
            cost.bytes +=
                8 * i64::from(ledger.wrapping_sub(self.ledger) as i32) + entities as i64 - self.entities as i64;
        }
        (self.running, self.time, self.ledger, self.entities) = (next, time, ledger, entities);
    }

    #[cold]
    pub(super) fn call(&mut self, store: &Store, caller: UnitId) {
        self.switch(store, None);
        let cost = &mut self.costs[caller as usize];
        cost.since = if cost.waiting == 0 { self.time } else { cost.since };
        cost.waiting += 1;
    }

    #[cold]
    pub(super) fn resume(&mut self, store: &Store, caller: UnitId) {
        self.switch(store, Some(caller));
        let cost = &mut self.costs[caller as usize];
        cost.waiting -= 1;
        cost.inclusive += if cost.waiting == 0 { self.time.saturating_sub(cost.since) } else { 0 };
    }
}
