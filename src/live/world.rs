//! The world that a host holds and runs.

use std::ops::{Deref, DerefMut};

use super::calls::Repeats;
use super::draw::Checked;
use super::slices::Goal;
use super::waypoints::Waypoint;
use crate::history::{Call, History};
use crate::program::{HOST_RULE, YEAR_END};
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
    /// Where the queued time ends.
    pub(super) goal: Option<Goal>,
    pub(super) kept_years: Option<u64>,
    /// If it [expects traces](World::expect_traces).
    pub(super) waypoints: Option<Vec<Waypoint>>,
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
        let blank = |keep_history| World::blank(story, seed, keep_history, options.profile);
        let mut world = blank(options.keep_history || story.1.has_names);
        match story.1.origin.fit.as_ref().map_or(Ok(()), |fit| world.resume(fit)) {
            Ok(()) => world,
            Err(halt) => World { halt: Some(halt), ..blank(false) },
        }
    }

    pub(super) fn blank(story: &Story, seed: u64, keep_history: bool, clock: Option<fn() -> u64>) -> World {
        World {
            history: History::new(story, Machine::new(&story.0, seed, keep_history, clock)),
            halt: None,
            planned: 0,
            journal: Journal::new(seed),
            draws: Checked::default(),
            repeats: Repeats::default(),
            goal: None,
            kept_years: None,
            waypoints: None,
        }
    }

    fn resume(&mut self, fit: &Fit) -> Result<(), Halt> {
        let History { story, machine, start, calls, .. } = &mut self.history;
        let end = self.journal.resume(&story.0, fit, machine).map_err(Halt::Fault)?;
        *start = fit.contents.first_year().map(|year| (year, end));
        calls.extend(fit.contents.epochs.iter().flat_map(|epoch| &epoch.deeds).filter_map(|deed| match deed.clone() {
            Deed::Call { year, text, event, .. } => Some(Call { year, text, event }),
            Deed::Edit { year, text, .. } => Some(Call { year, text, event: HOST_RULE.into() }),
            Deed::Draw { .. } => None,
        }));
        Ok(())
    }

    /// Runs the start if it has not run yet, any [queued](World::queue_years) time, and then that many years. From the
    /// middle of a year, it comes to the same day.
    ///
    /// # Errors
    ///
    /// After a fault, or if the host cancels, the world holds all that happened until then. It can still be read, and
    /// running it again gives the same error.
    pub fn run(&mut self, years: u64, host: &mut dyn Host) -> Result<(), Halt> {
        self.queue_years(years);
        self.run_queue(host)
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
        self.queue_days(days)?;
        self.run_queue(host)
    }

    /// Runs to the end of a day of the year that is so many after this one.
    pub(super) fn run_to(&mut self, (years, day): (u64, u32), host: &mut dyn Host) -> Result<(), Halt> {
        self.goal = Some((self.machine.years_begun().saturating_add(years), day));
        self.run_queue(host)
    }

    fn run_queue(&mut self, host: &mut dyn Host) -> Result<(), Halt> {
        if let Some(goal) = self.goal.take().filter(|_| self.halt.is_none()) {
            self.halt = self.advance(goal, host).err();
        }
        self.halt.clone().map_or(Ok(()), Err)
    }

    pub(super) fn advance(&mut self, goal: Goal, host: &mut dyn Host) -> Result<(), Halt> {
        let reach = |world: &World| (world.year(), world.machine.store.ledger.end(), world.machine.store.ledger.idle);
        let (before, ran) = (reach(self), self.reach(goal, host));
        if self.machine.took_back() {
            self.history.index = Default::default();
        } else if before != reach(self) || before.2.is_some() {
            self.history.index.age();
        }
        ran
    }

    fn reach(&mut self, (begun, day): Goal, host: &mut dyn Host) -> Result<(), Halt> {
        self.machine.begin_run();
        self.pass((0, 0), host)?;
        if self.start.is_none() {
            self.start = Some((self.year(), self.machine.store.ledger.end()));
        }
        if self.machine.store.ledger.has_backlog() {
            self.machine.store.feed_taps();
        }
        loop {
            let (years, reached) = (begun.saturating_sub(self.machine.years_begun()), self.machine.day_reached());
            let mut stretch = (years, day).min((self.make_planned_calls(host)?, YEAR_END));
            if stretch <= (0, reached) {
                return Ok(());
            }
            if self.kept_years.is_some() {
                stretch = stretch.min((u64::from(reached == YEAR_END), YEAR_END));
                if reached == YEAR_END {
                    self.forget_if_due();
                }
            }
            if self.waypoints.is_some() {
                let years = if reached == YEAR_END { self.leave_waypoint_if_due() } else { 0 };
                stretch = stretch.min((years, YEAR_END));
            }
            self.pass(stretch, host)?;
        }
    }

    /// The year, and the day of it that has last run.
    pub(super) fn now(&self) -> (i64, u32) {
        (self.year(), self.machine.day_reached())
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
