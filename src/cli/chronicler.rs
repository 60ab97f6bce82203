//! The host of a run: prints its records as they come, and shows how far it is.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use moirai::{Diagnostic, Halt, Host, Record, Source, World};

use super::console;
use super::failure::{Failure, Outcome};
use super::filter::Filter;
use super::formats::Printer;
use super::progress::Progress;
use super::watch::Watch;

pub(super) struct Chronicler<'a> {
    years: u64,
    until: Option<i64>,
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

impl<'a> Chronicler<'a> {
    pub(super) fn new(years: u64, printer: Option<Printer>, filter: Filter<'a>, watch: Option<&'a Watch>) -> Self {
        // Records on the screen show progress themselves, and would tear the bar.
        let bar = io::stderr().is_terminal() && (printer.is_none() || !io::stdout().is_terminal());
        Chronicler {
            years,
            until: None,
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

    /// Whether to run on in silence once the pipe is closed.
    pub(super) fn outlasting_its_reader(self, outlasts_reader: bool) -> Self {
        Chronicler { outlasts_reader, ..self }
    }

    /// Runs the world and writes out all of its history. Gives the fault that ended it, if one did.
    pub(super) fn run(mut self, world: &mut World) -> Outcome<Option<Box<Diagnostic>>> {
        let ended = match self.until {
            Some(year) => world.run_until(year, self.years, &mut self),
            None => world.run_to_end(self.years, &mut self),
        };
        self.progress.clear();
        let _ = self.flush();
        match (ended, self.failure) {
            (Err(Halt::Fault(fault)), failure) => {
                failure.inspect(Failure::report);
                Ok(Some(fault))
            }
            (_, failure) => failure.map_or(Ok(None), Err),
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
        if self.filter.as_mut().is_some_and(|filter| !filter.passes(record)) {
            return ControlFlow::Continue(());
        }
        let outcome = printer.print(record);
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
