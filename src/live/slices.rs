//! Running a little in each frame: time that is queued, and slices of it.

use std::ops::ControlFlow;

use super::World;
use crate::diagnostic::{Diagnostic, Span};
use crate::handles::{Record, Value};
use crate::program::YEAR_END;
use crate::run::{Halt, Host};
use crate::source::Source;

/// The end of a day, in the year of that count from the world's first.
pub(super) type Goal = (u64, u32);

/// A host whose cancelling waits for the next place at which a world can pause.
struct Patient<'a> {
    host: &'a mut dyn Host,
    has_cancelled: bool,
}

impl Host for Patient<'_> {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.has_cancelled |= self.host.record(record).is_break();
        ControlFlow::Continue(())
    }

    fn debug(&mut self, text: &str) {
        self.host.debug(text);
    }

    fn warning(&mut self, warning: &Diagnostic, source: &Source) {
        self.host.warning(warning, source);
    }

    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        self.has_cancelled |= self.host.poll(years_done).is_break();
        if self.has_cancelled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn answer<'a>(&'a mut self, function: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        self.host.answer(function, arguments)
    }
}

impl World {
    /// Adds years to the time that [`run_slice`](World::run_slice) is to run, after the start if that has not run yet.
    /// Until all of it has, the world [is paused](World::is_paused).
    pub fn queue_years(&mut self, years: u64) {
        let (begun, day) = self.last_goal();
        let day = if years > 0 && self.days_in_year().is_none() { YEAR_END } else { day };
        self.goal = Some((begun.saturating_add(years), day));
    }

    /// The same with days.
    ///
    /// # Errors
    ///
    /// If the story has no `@calendar`, which leaves the world as it is.
    pub fn queue_days(&mut self, days: u64) -> Result<(), Halt> {
        let Some(length) = self.days_in_year() else {
            let error = Diagnostic::error("no-calendar", Span::NOWHERE, "the story has no calendar, and so no days");
            return Err(Halt::Fault(
                error.help("run it by years, or put `@calendar(…)` before an enum of months").into(),
            ));
        };
        let (begun, day) = self.last_goal();
        let passed = u64::from(day.min(length)).saturating_add(days).saturating_sub(1);
        let (years, day) = (passed / u64::from(length), (passed % u64::from(length)) as u32 + 1);
        let later = (begun.saturating_add(years), if day < length { day } else { YEAR_END });
        self.goal = Some(if days == 0 { self.last_goal() } else { later });
        Ok(())
    }

    /// Drops the queued time, but for the rest of the day that is under way, or with no calendar of the year.
    pub fn clear_queue(&mut self) {
        self.goal = self.goal.map(|_| (self.machine.years_begun(), self.machine.next_rest()));
    }

    fn last_goal(&self) -> Goal {
        self.goal.unwrap_or((self.machine.years_begun(), self.machine.day_reached()))
    }

    /// Runs the queued time for about so many steps, and tells whether all of it has run. The next slice goes on from the
    /// same instruction, and the history does not depend on the slicing. [`run`](World::run) with no years runs the rest.
    ///
    /// ```
    /// use moirai::{LoadOptions, Source, Story, World, WorldOptions};
    ///
    /// let text = "entity Ant {}\n@frequency(1, EveryXYear, 1) event hatch { repeat(10000) { create Ant $a } }";
    /// let story = Story::load(Source::new("ants.moi", text), &LoadOptions::default())?;
    /// let (mut world, mut frames) = (World::new(&story, 42, WorldOptions::default()), 1);
    /// world.queue_years(1);
    /// while !world.run_slice(1000, &mut ())? {
    ///     frames += 1;
    /// }
    /// assert!(frames >= 10 && world.entity("Ant:10000").is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A fault is as for `run`. A host that cancels ends only this slice, and the world is paused.
    pub fn run_slice(&mut self, steps: u64, host: &mut dyn Host) -> Result<bool, Halt> {
        let mut host = Patient { host, has_cancelled: false };
        if let Some(goal) = self.goal.filter(|_| self.halt.is_none()) {
            self.machine.store.ready_for_slice();
            self.machine.begin_slice(steps);
            let ran = self.advance(goal, &mut host);
            self.machine.end_slice();
            if ran != Err(Halt::Cancelled) {
                (self.goal, self.halt) = (None, ran.err());
            }
        }
        self.halt.clone().map_or(Ok(()), Err)?;
        if host.has_cancelled && self.is_paused() { Err(Halt::Cancelled) } else { Ok(!self.is_paused()) }
    }

    /// Whether queued time is left to run. Such a world may be in the middle of a firing. It can be read and queried, and
    /// drawn from if that uses nothing up. Calls, edits, new watchers and saving are refused, as `paused`.
    pub fn is_paused(&self) -> bool {
        self.goal.is_some()
    }

    /// `what` is what a paused world cannot do.
    pub(super) fn refuse_if_paused(&self, what: &str) -> Result<(), Box<Diagnostic>> {
        if !self.is_paused() {
            return Ok(());
        }
        let error = Diagnostic::error("paused", Span::NOWHERE, format!("a world that has time queued cannot {what}"));
        Err(error.help("run slices until all of it has run, or run 0 years to do that at once").into())
    }

    /// Runs the start if it has not run yet, unless that is queued.
    pub(super) fn start_up(&mut self, host: &mut dyn Host) -> Result<(), Halt> {
        if self.is_paused() { Ok(()) } else { self.run(0, host) }
    }
}
