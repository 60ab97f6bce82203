//! The world that a host holds and runs.

use std::ops::{Deref, DerefMut};

use super::calls::Repeats;
use super::draw::Checked;
use crate::diagnostic::{Diagnostic, Span};
use crate::history::{Call, History};
use crate::program::YEAR_END;
use crate::run::{Halt, Host, Machine};
use crate::save::fit::Fit;
use crate::save::{Deed, Journal};
use crate::story::Story;

/// How to make a world.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldOptions {
    /// Keeps every firing, change and record, for [`History::history`]. Without it, memory follows the entities alone,
    /// unless a call or a prepared query knows an entity only by name.
    pub keep_history: bool,
    /// A clock in nanoseconds, with which [`History::report`] tells what each rule costs.
    pub profile: Option<fn() -> u64>,
}

/// One history of a story, which can run on. To read it, call the methods of [`History`] on it.
pub struct World {
    pub(super) history: History,
    pub(super) halt: Option<Halt>,
    /// How many of the story's dated calls have been made.
    pub(super) planned: usize,
    pub(super) journal: Journal,
    pub(super) draws: Checked,
    pub(super) repeats: Repeats,
}

impl Deref for World {
    type Target = History;

    fn deref(&self) -> &History {
        &self.history
    }
}

impl DerefMut for World {
    fn deref_mut(&mut self) -> &mut History {
        &mut self.history
    }
}

impl World {
    /// A world in which nothing has run yet or, if the story was loaded from a save, the saved one. That goes on with
    /// this seed, and holds its past only if it keeps its history. If it cannot be read, running it says why.
    pub fn new(story: &Story, seed: u64, options: WorldOptions) -> World {
        let blank = |keep_history| {
            let history = History::new(story, Machine::new(&story.0, seed, keep_history, options.profile));
            World {
                history,
                halt: None,
                planned: 0,
                journal: Journal::new(seed),
                draws: Checked::default(),
                repeats: Repeats::default(),
            }
        };
        let mut world = blank(options.keep_history || story.1.has_names);
        match story.1.origin.fit.as_ref().map_or(Ok(()), |fit| world.resume(fit)) {
            Ok(()) => world,
            Err(halt) => World { halt: Some(halt), ..blank(false) },
        }
    }

    fn resume(&mut self, fit: &Fit) -> Result<(), Halt> {
        let History { story, machine, start, calls, .. } = &mut self.history;
        let end = self.journal.resume(&story.0, fit, machine).map_err(Halt::Fault)?;
        *start = fit.contents.start.map(|start| (start.year, end));
        calls.extend(fit.contents.epochs.iter().flat_map(|epoch| &epoch.deeds).filter_map(|deed| match deed.clone() {
            Deed::Call { year, text, event, .. } => Some(Call { year, text, event }),
            Deed::Draw { .. } => None,
        }));
        Ok(())
    }

    /// Runs the start if it has not run yet, and then that many years. From the middle of a year, it comes to the same day.
    ///
    /// # Errors
    ///
    /// After a fault, or if the host cancels, the world holds all that happened until then. It can still be read, and
    /// running it again gives the same error.
    pub fn run(&mut self, years: u64, host: &mut dyn Host) -> Result<(), Halt> {
        let day = if years > 0 && self.days_in_year().is_none() { YEAR_END } else { self.machine.day_reached() };
        self.run_to((years, day), host)
    }

    /// Runs the start if it has not run yet, and then that many days. The history is the same wherever a host stops.
    /// The first day after the start is the first of the next year.
    ///
    /// ```
    /// use moirai::{LoadOptions, Source, Story, World, WorldOptions};
    ///
    /// let story = Story::load(Source::new("days.moi", "@calendar(30) enum Moon { Wolf, Hare }"), &LoadOptions::default())?;
    /// let mut world = World::new(&story, 42, WorldOptions::default());
    /// world.run_days(35, &mut ())?;
    /// let today = world.today().unwrap();
    /// assert_eq!((today.day, today.month_name, today.year), (5, "Hare", 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`run`](World::run), and if the story has no `@calendar`, which leaves the world as it is.
    pub fn run_days(&mut self, days: u64, host: &mut dyn Host) -> Result<(), Halt> {
        let Some(goal) = self.machine.days_on(days) else {
            let error = Diagnostic::error("no-calendar", Span::NOWHERE, "the story has no calendar, and so no days");
            return Err(Halt::Fault(
                error.help("run it by years, or put `@calendar(…)` before an enum of months").into(),
            ));
        };
        self.run_to(goal, host)
    }

    /// Runs to the end of a day of the year that is so many after this one.
    pub(super) fn run_to(&mut self, goal: (u64, u32), host: &mut dyn Host) -> Result<(), Halt> {
        if self.halt.is_none() {
            let end = self.machine.store.ledger.end();
            self.halt = self.advance(goal, host).err();
            if goal.0 > 0 || end != self.machine.store.ledger.end() {
                self.history.index.age();
            }
        }
        self.halt.clone().map_or(Ok(()), Err)
    }

    fn advance(&mut self, (mut years, day): (u64, u32), host: &mut dyn Host) -> Result<(), Halt> {
        self.machine.begin_run();
        self.pass((0, 0), host)?;
        if self.start.is_none() {
            self.start = Some((self.year(), self.machine.store.ledger.end()));
        }
        loop {
            let stretch = (years, day).min((self.make_planned_calls(host)?, YEAR_END));
            if stretch <= (0, self.machine.day_reached()) {
                return Ok(());
            }
            self.pass(stretch, host)?;
            years -= stretch.0;
        }
    }

    fn pass(&mut self, stretch: (u64, u32), host: &mut dyn Host) -> Result<(), Halt> {
        self.history.machine.run(&self.history.story.0, stretch, host)
    }

    /// Chooses what a fault in a year does from now on. If the world survives it, the firing on the calendar is undone
    /// with all that it set off, [`Host::warning`] hears of it, and the year goes on. A fault in the start, and the limits
    /// on steps and memory, still end the run. A save does not hold this choice.
    ///
    /// ```
    /// use moirai::{LoadOptions, Source, Story, World, WorldOptions};
    ///
    /// let text = "@frequency(1, EveryXYear, 1) event toll { record('Due'); record('{6 / (2 - #Time.year)}') }";
    /// let story = Story::load(Source::new("toll.moi", text.replace(';', "\n")), &LoadOptions::default())?;
    /// let mut world = World::savable(&story, 42, WorldOptions::default());
    /// world.survive_faults(true);
    /// world.run(3, &mut ())?;
    /// assert!(world.records().map(|record| record.year()).eq([1, 1, 3, 3]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn survive_faults(&mut self, survives: bool) {
        self.history.machine.survive_faults(survives);
    }

    /// Whether a fault or the host has stopped it for good.
    pub fn is_halted(&self) -> bool {
        self.halt.is_some()
    }

    pub(crate) fn has_started(&self) -> bool {
        self.start.is_some()
    }

    /// The seed that it goes on with.
    pub fn seed(&self) -> u64 {
        self.journal.seed
    }
}
