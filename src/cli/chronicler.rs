//! The host of a run: prints its records as they come, and shows how far it is.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use moirai::{Diagnostic, Halt, Host, Record, Roster, Source, World};

use super::console;
use super::failure::{Failure, Outcome};
use super::filter::Filter;
use super::formats::{Printer, Told};
use super::progress::Progress;
use super::watch::Watch;

pub(super) struct Chronicler<'a> {
    years: u64,
    until: Option<i64>,
    latest: Option<i64>,
    players: Option<Players>,
    printer: Option<Printer>,
    filter: Option<Filter<'a>>,
    logs: bool,
    warns: bool,
    outlasts_reader: bool,
    progress: Progress,
    watch: Option<&'a Watch>,
    /// What cancelled the run.
    failure: Option<Failure>,
}

/// What it takes to tell a history to players.
#[derive(Default)]
struct Players {
    /// How many records have been fit for them.
    records: u64,
    roster: Roster,
}

impl<'a> Chronicler<'a> {
    pub(super) fn new(years: u64, printer: Option<Printer>, filter: Filter<'a>, watch: Option<&'a Watch>) -> Self {
        // Records on the screen show progress themselves, and would tear the bar.
        let bar = io::stderr().is_terminal() && (printer.is_none() || !io::stdout().is_terminal());
        Chronicler {
            years,
            until: None,
            latest: None,
            players: None,
            printer,
            filter: Some(filter).filter(|filter| !filter.is_empty()),
            logs: true,
            warns: true,
            outlasts_reader: false,
            progress: Progress::new(years, bar),
            watch,
            failure: None,
        }
    }

    /// A host that prints neither records nor the story's `debug` lines.
    pub(super) fn silent(years: u64, watch: Option<&'a Watch>) -> Self {
        Chronicler { logs: false, ..Chronicler::new(years, None, Filter::default(), watch) }
    }

    /// For a run beside the one that tells the warnings.
    pub(super) fn aside(self) -> Self {
        Chronicler { warns: false, ..self }
    }

    /// Stops at the end of this year, if one is given.
    pub(super) fn until(self, until: Option<i64>) -> Self {
        Chronicler { until, ..self }
    }

    /// Stops at the end of this year if the history goes on past it, or else after the start if that does.
    pub(super) fn no_later_than(self, latest: Option<i64>) -> Self {
        Chronicler { latest, ..self }
    }

    /// Whether to print only what players may read.
    pub(super) fn for_players(self, is_so: bool) -> Self {
        Chronicler { players: is_so.then(Players::default), ..self }
    }

    /// Whether to run on in silence once the pipe is closed.
    pub(super) fn outlasting_its_reader(self, outlasts_reader: bool) -> Self {
        Chronicler { outlasts_reader, ..self }
    }

    /// Runs the world and writes out all of its history. Gives the fault that ended it, if one did.
    pub(super) fn run(mut self, world: &mut World) -> Outcome<Option<Box<Diagnostic>>> {
        let waits = self.players.is_some() && world.story().creates_in_secret();
        let waiting = self.printer.take_if(|_| waits);
        let ended = self.simulate(world);
        self.progress.clear();
        if waiting.is_some() && self.failure.is_none() {
            (self.printer, self.players) = (waiting, Some(Players { records: 0, roster: world.roster() }));
            let _ = world.records().try_for_each(|record| self.record(&record));
        }
        let _ = self.flush();
        match (ended, self.failure) {
            (Err(Halt::Fault(fault)), failure) => {
                failure.inspect(Failure::report);
                Ok(Some(fault))
            }
            (_, failure) => failure.map_or(Ok(None), Err),
        }
    }

    fn simulate(&mut self, world: &mut World) -> Result<(), Halt> {
        if self.printer.is_some() {
            world.retell(self)?;
        }
        if let Some(latest) = self.latest {
            world.run(0, self)?;
            let last = world.year().saturating_add_unsigned(self.years);
            self.until = Some(latest.max(world.first_year())).filter(|&year| year < last);
        }
        match self.until {
            Some(year) => world.run_until(year, self.years, self),
            None => world.run_to_end(self.years, self),
        }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        let outcome = self.printer.as_mut().map_or(Ok(()), Printer::flush);
        self.go_on(outcome)
    }

    #[inline]
    fn go_on(&mut self, outcome: Outcome) -> ControlFlow<()> {
        match outcome {
            Ok(()) => {}
            Err(Failure::ClosedPipe) if self.outlasts_reader => self.printer = None,
            Err(failure) => _ = self.failure.get_or_insert(failure),
        }
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Host for Chronicler<'_> {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        let Some(printer) = &mut self.printer else { return ControlFlow::Continue(()) };
        if let Some(players) = &mut self.players {
            if record.is_secret() {
                return ControlFlow::Continue(());
            }
            players.records += 1;
        }
        if self.filter.as_mut().is_some_and(|filter| !filter.passes(record)) {
            return ControlFlow::Continue(());
        }
        let outcome = printer.print(Told { record, players: self.players.as_ref().map(|it| (it.records, &it.roster)) });
        self.go_on(outcome)
    }

    fn debug(&mut self, text: &str) {
        if !self.logs {
            return;
        }
        // A failure is kept, and cancels the run at the next record or poll.
        let _ = self.flush();
        self.progress.suspend(|| console::tell(text));
    }

    fn warning(&mut self, warning: &Diagnostic, source: &Source) {
        if self.warns {
            let _ = self.flush();
            self.progress.suspend(|| console::diagnostics(source, std::slice::from_ref(warning)));
        }
    }

    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        if !self.progress.tick(years_done) {
            return ControlFlow::Continue(());
        }
        self.flush()?;
        self.go_on(if self.watch.is_some_and(Watch::saved) { Err(Failure::Outdated) } else { Ok(()) })
    }
}
