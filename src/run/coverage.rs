//! The counters that are always on.

use crate::compile::Loaded;
use crate::compile::code::{Code, Filling, UnitId};
use crate::compile::op::Pc;
use crate::diagnostic::Span;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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

#[derive(Clone)]
pub(crate) struct Coverage {
    pub units: Vec<UnitCount>,
    pub picks: Vec<PickCount>,
    /// For each hole that can be `null`, how often it was.
    pub unknowns: Vec<u64>,
    /// What caused the stop that is under way. There is nothing to blame after an `else`.
    pub(super) stop: Option<Pc>,
    /// Set whenever the first firing of a cascade does not complete.
    pub root_stopped: bool,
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
            root_stopped: false,
        }
    }

    #[inline(always)]
    pub(super) fn ended(&mut self, unit: UnitId, stopped: bool, is_root: bool) {
        let count = &mut self.units[unit as usize];
        if stopped && self.stop.is_some() {
            count.stop = self.stop;
            self.root_stopped |= is_root;
        } else {
            count.completed += 1
        }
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

/// The counters by places in the story, as a save holds them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Counts {
    /// Fired, completed, and the last stop.
    units: BTreeMap<Span, (u64, u64, Option<Span>)>,
    /// Matched and failed.
    picks: BTreeMap<Span, (u64, u64)>,
    unknowns: BTreeMap<Span, u64>,
}

fn place(story: &Loaded, unit: usize) -> Span {
    let block = || story.program.routines[story.code.units[unit].routine.index()].body.span;
    story.program.rules.get(unit).map_or_else(block, |rule| rule.span)
}

impl Coverage {
    pub(crate) fn counts(&self, story: &Loaded) -> Counts {
        let (code, mut units) = (&story.code, BTreeMap::<_, (u64, u64, Option<Span>)>::new());
        for (unit, count) in self.units.iter().enumerate().filter(|(_, count)| count.fired > 0) {
            let (fired, completed, stop) = units.entry(place(story, unit)).or_default();
            (*fired, *completed) = (*fired + count.fired, *completed + count.completed);
            *stop = count.stop.map(|pc| code.places[pc as usize].span).or(*stop);
        }
        let picks = code.picks.iter().copied().zip(self.picks.iter().map(|it| (it.matched, it.failed)));
        let unknowns = code.nullable_holes.iter().copied().zip(self.unknowns.iter().copied());
        Counts {
            units,
            picks: picks.filter(|it| it.1 != (0, 0)).collect(),
            unknowns: unknowns.filter(|it| it.1 > 0).collect(),
        }
    }

    /// It goes on from the counts of the same story, or else from none.
    pub(crate) fn resumed(story: &Loaded, counts: Option<&Counts>) -> Coverage {
        let (code, mut coverage, bounded) = (&story.code, Coverage::new(&story.code), |count: u64| count.min(1 << 48));
        let Some(Counts { units, picks, unknowns }) = counts else { return coverage };
        let mut units = units.clone();
        for (unit, count) in coverage.units.iter_mut().enumerate() {
            let (fired, completed, stop) = units.remove(&place(story, unit)).unwrap_or_default();
            let stop = stop.and_then(|span| code.places.iter().position(|it| it.span == span)).map(|pc| pc as Pc);
            *count = UnitCount { fired: bounded(fired), completed: bounded(completed.min(fired)), stop };
        }
        for (span, count) in code.picks.iter().zip(&mut coverage.picks) {
            (count.matched, count.failed) = picks.get(span).map_or((0, 0), |it| (bounded(it.0), bounded(it.1)));
        }
        coverage.unknowns =
            code.nullable_holes.iter().map(|span| unknowns.get(span).copied().map_or(0, bounded)).collect();
        coverage
    }
}
