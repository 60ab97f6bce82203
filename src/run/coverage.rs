//! The counters that are always on.

use crate::compile::code::{Code, Filling, UnitId};
use crate::compile::op::Pc;

#[derive(Clone, Copy, Default)]
pub(crate) struct UnitCount {
    pub fired: u64,
    pub completed: u64,
    /// The instruction that last stopped it.
    pub stop: Option<Pc>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PickCount {
    pub matched: u64,
    pub failed: u64,
    /// How many of the failures were looked into.
    pub examined: u64,
    /// The last clause that any candidate came to in those.
    pub reached: Option<u32>,
}

pub(crate) struct Coverage {
    pub units: Vec<UnitCount>,
    pub picks: Vec<PickCount>,
    /// For each hole that can be `null`, how often it was.
    pub unknowns: Vec<u64>,
    /// What caused the stop that is under way. There is nothing to blame after an `else`.
    pub(super) stop: Option<Pc>,
}

/// This many failures are looked into, and as many again each time that their number doubles.
const EXAMINED: u32 = 32;

impl Coverage {
    pub(super) fn new(code: &Code) -> Coverage {
        Coverage {
            units: vec![UnitCount::default(); code.units.len()],
            picks: vec![PickCount::default(); code.picks.len()],
            unknowns: vec![0; code.nullable_holes.len()],
            stop: None,
        }
    }

    #[inline(always)]
    pub(super) fn ended(&mut self, unit: UnitId, stopped: bool) {
        let count = &mut self.units[unit as usize];
        if stopped && self.stop.is_some() { count.stop = self.stop } else { count.completed += 1 }
    }

    #[inline(always)]
    pub(super) fn picked(&mut self, site: u32, found: bool, at: Pc) {
        let count = &mut self.picks[site as usize];
        count.matched += u64::from(found);
        count.failed += u64::from(!found);
        self.stop = Some(at);
    }

    pub(super) fn should_examine(&mut self, site: u32) -> bool {
        let count = &mut self.picks[site as usize];
        let gap = (count.failed / u64::from(EXAMINED) + 1).next_power_of_two();
        let due = count.matched == 0 && count.failed.is_multiple_of(gap);
        count.examined += u64::from(due);
        due
    }

    #[inline(always)]
    pub(super) fn printed(&mut self, filling: &Filling, value: u64) {
        if value == 0
            && let Some(site) = filling.site
        {
            self.unknowns[site as usize] += 1;
        }
    }
}
