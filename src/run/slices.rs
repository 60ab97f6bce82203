//! Running for a budget of steps, and going on later from the same instruction.
//!
//! A pause leaves the machine as [`Halt::Cancelled`] does, and each loop on the way out notes how far it had come. It falls
//! only where a step is spent or a year is to begin, so no instruction is ever left half done.

use std::mem::swap;

use super::calendar::Rest;
use super::changes::Changes;
use super::counters::Nest;
use super::fault::{NO_UNIT, Trap};
use super::launch::Trial;
use super::lineage::Lineage;
use super::nearest::Reaches;
use super::temps::Temps;
use super::travel::Ways;
use super::{Firing, Frame, Halt, Host, Machine, SHALLOW};
use crate::compile::Loaded;
use crate::compile::op::{Op, REGISTERS};
use crate::program::YEAR_END;
use crate::words::Text;

/// The steps between two tries at a pause that is due.
const SOON: i64 = 32;

#[derive(Default)]
pub(super) struct Slice {
    /// While a slice runs: the count of steps at which it is over.
    end: Option<i64>,
    pub is_over: bool,
    /// Whether a call is being made, which is never paused.
    pub is_held: bool,
    /// Where the paused cascade goes on.
    next: Option<(Frame, Firing)>,
    /// That cascade's tries, if it may be undone.
    pub trial: Option<Trial>,
    /// The year that it is in, unless that has days.
    pub year: Option<Rest>,
    /// Whether a cascade was undone which a host may have seen part of.
    pub took_back: bool,
    parked: Option<Box<Workspace>>,
}

/// What a probe would write over. A paused cascade's is set aside, and probes have the other.
#[derive(Default)]
struct Workspace {
    registers: Vec<u64>,
    frames: Vec<Frame>,
    holes: Vec<(Firing, Nest)>,
    texts: Temps<Text>,
    old_sets: Temps<Vec<u64>>,
    changes: Changes,
    lineage: Lineage,
    ways: Ways,
    reaches: Reaches,
}

impl Slice {
    #[inline(always)]
    pub(super) fn is_paused(&self) -> bool {
        self.next.is_some()
    }
}

impl Machine {
    /// Until [`end_slice`](Machine::end_slice), a run pauses once it has taken these steps, or the host cancels.
    pub(crate) fn begin_slice(&mut self, steps: u64) {
        let steps = steps.clamp(1, 1 << 60) as i64;
        (self.slice.end, self.slice.is_over) = (Some(self.meter.spent().saturating_add(steps)), false);
        self.meter.limit(steps);
    }

    /// Whether a slice has left a firing half done.
    pub(crate) fn is_paused(&self) -> bool {
        self.slice.is_paused()
    }

    pub(crate) fn end_slice(&mut self) {
        (self.slice.end, self.slice.is_over) = (None, false);
    }

    /// Whether the ledger has lost entries that were there at a pause, since this was last asked.
    pub(crate) fn took_back(&mut self) -> bool {
        std::mem::take(&mut self.slice.took_back)
    }

    /// With any that is under way.
    pub(crate) fn years_begun(&self) -> u64 {
        self.years + u64::from(self.days.is_open || self.slice.year.is_some())
    }

    /// The day of its year at whose end the world next comes to rest.
    pub(crate) fn next_rest(&self) -> u32 {
        if self.day_reached() < self.days.length { self.day_reached() } else { YEAR_END }
    }

    /// Ends a checkpoint. In a slice, a host that cancels only ends that.
    pub(super) fn heed(&mut self, is_cancelled: bool) -> Result<(), Trap> {
        let Some(end) = self.slice.end else { return if is_cancelled { Err(Trap::Cancelled) } else { Ok(()) } };
        let left = end - self.meter.spent();
        self.slice.is_over |= is_cancelled || left <= 0;
        self.meter.limit(if self.slice.is_over { SOON } else { left });
        if self.slice.is_over { Err(Trap::Paused) } else { Ok(()) }
    }

    /// Where to go on from a pause that fell just before `at`, and whether the world may be looked at there.
    #[cold]
    pub(super) fn after_pause(&mut self, story: &Loaded, at: Frame) -> (Frame, bool) {
        let may_pause = self.firing.unit != NO_UNIT && !self.slice.is_held;
        match story.code.ops[at.pc as usize - 1] {
            // It may stand between a creation and the writes of its key.
            Op::Spend => (at, false),
            Op::Again { then, .. } | Op::Next { then, .. } | Op::GoOn { then, .. } => {
                (Frame { pc: then, ..at }, may_pause)
            }
            // The others spend their step before all else.
            _ => {
                self.meter.fuel += 1;
                (Frame { pc: at.pc - 1, ..at }, may_pause)
            }
        }
    }

    #[cold]
    pub(super) fn park(&mut self, next: Frame) {
        self.slice.next = Some((next, self.firing));
        let firings = [&self.firing].into_iter().chain(self.callers.iter().rev().map(|caller| &caller.firing));
        let is_idle = |end: u32, it: &Firing| it.offset.wrapping_add(it.words) == end;
        let idle = firings.fold(self.store.ledger.end(), |end, it| if is_idle(end, it) { it.offset } else { end });
        self.store.ledger.idle = Some(idle);
        self.swap_workspace();
    }

    fn swap_workspace(&mut self) {
        let new = || Box::new(Workspace { registers: vec![0; REGISTERS + SHALLOW], ..Workspace::default() });
        let other = self.slice.parked.get_or_insert_with(new);
        swap(&mut self.registers, &mut other.registers);
        swap(&mut self.frames, &mut other.frames);
        swap(&mut self.holes, &mut other.holes);
        swap(&mut self.texts, &mut other.texts);
        swap(&mut self.old_sets, &mut other.old_sets);
        swap(&mut self.changes, &mut other.changes);
        swap(&mut self.lineage, &mut other.lineage);
        swap(&mut self.ways, &mut other.ways);
        swap(&mut self.reaches, &mut other.reaches);
    }

    /// Goes on with the paused cascade.
    #[cold]
    pub(super) fn unpark(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        let (next, firing) = self.slice.next.take().expect("a cascade is paused");
        // What a probe found may yet be undone.
        self.ways = Ways::default();
        self.swap_workspace();
        (self.firing, self.store.ledger.idle) = (firing, None);
        if let Some(profile) = &mut self.profile {
            profile.switch(&self.store, Some(firing.unit));
        }
        let ran = self.execute_from(story, host, next);
        match self.slice.trial.take() {
            Some(trial) => self.judge(story, host, Trial { was_paused: true, ..trial }, ran),
            None => ran,
        }
    }

    /// The same, and then with the rest of its day or its year.
    #[cold]
    pub(super) fn go_on_from_pause(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        self.unpark(story, host)?;
        match self.slice.year.take() {
            Some(rest) => self.finish_year(story, host, rest),
            None => self.pass_days(story, self.next_rest(), host),
        }
    }
}
