//! `moirai run`.

mod entities;
mod filter;
mod formats;
mod progress;
mod reports;
mod watch;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use moirai::{Halt, Host, Record, Story, World, WorldOptions};

use super::failure::{Failure, Outcome};
use super::load::LoadArgs;
use super::options::WorldArgs;
use super::{console, files};
use filter::{Filter, FilterArgs};
use formats::{Format, Printer};
use progress::Progress;
use watch::Watch;

const EXAMPLES: &str = "\
Examples:
  moirai run tale.moi --seed dragon --years 300
  moirai run tale.moi --min-weight 3              Only the turning points
  moirai run tale.moi --entity Person:12          One life
  moirai run tale.moi --format csv > history.csv  For a spreadsheet
  moirai run tale.moi --quiet --coverage          Which rules never happen, and why";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    /// The story, or - for standard input
    story: PathBuf,
    #[command(flatten)]
    world: WorldArgs,
    /// How to print the records
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Print no records
    #[arg(long, short)]
    quiet: bool,
    /// Keep the whole history in memory, and report its counts, size and time
    #[arg(long)]
    stats: bool,
    /// Run again whenever the story, or a file that it imports, is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    pub(super) load: LoadArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Run {
    pub(super) fn execute(&self) -> Outcome {
        if self.watch {
            return self.watch();
        }
        let story = self.load.load(&self.story)?;
        let mut world = self.new_world(&story);
        let outcome = self.tell(&story, &mut world, None);
        // The process is about to end, and freeing a large world takes time.
        std::mem::forget((story, world));
        outcome
    }

    fn watch(&self) -> Outcome {
        if files::is_stdin(&self.story) || !self.story.is_file() {
            return Err(match self.story.metadata() {
                Err(error) if !files::is_stdin(&self.story) => Failure::Error(files::unreadable(&self.story, &error)),
                _ => Failure::WrongCall(format!("--watch needs a file, which {} is not", files::name(&self.story))),
            });
        }
        let watch = Watch::new()?;
        loop {
            console::clear_screen();
            let story = self.load.load_following(&self.story, &|path| watch.follow(path));
            match story.and_then(|story| self.tell(&story, &mut self.new_world(&story), Some(&watch))) {
                Err(Failure::Outdated) => {}
                Err(failure @ (Failure::ClosedPipe | Failure::Output(_))) => return Err(failure),
                outcome => {
                    let _ = outcome.inspect_err(Failure::report);
                    console::tell(&format!("Watching {}. Ctrl-C stops.", self.story.display()));
                    watch.wait_for_save()?;
                }
            }
            watch.settle();
        }
    }

    fn new_world(&self, story: &Story) -> World {
        World::new(story, self.world.seed, WorldOptions { keep_history: self.stats, profile: None })
    }

    fn tell(&self, story: &Story, world: &mut World, watch: Option<&Watch>) -> Outcome {
        let ids = entities::identify(&self.filter.entity, story, &self.world, watch)?;
        let printer = if self.quiet { None } else { Some(Printer::new(self.format)?) };
        let mut chronicler = Chronicler::new(self.world.years, printer, Filter::new(&self.filter, &ids), watch);
        let start = Instant::now();
        let outcome = chronicler.run(story, world);
        if matches!(outcome, Ok(()) | Err(Failure::Reported)) && self.stats {
            console::tell(&reports::stats(world, start.elapsed()));
        }
        outcome?;
        ids.iter().try_for_each(|id| entities::find(world, id).map(drop))
    }
}

/// The host of a run: prints its records as they come, and shows how far it is.
struct Chronicler<'a> {
    years: u64,
    printer: Option<Printer>,
    filter: Option<Filter<'a>>,
    progress: Progress,
    watch: Option<&'a Watch>,
    /// What cancelled the run.
    failure: Option<Failure>,
}

impl<'a> Chronicler<'a> {
    fn new(years: u64, printer: Option<Printer>, filter: Option<Filter<'a>>, watch: Option<&'a Watch>) -> Self {
        // Records on the screen show progress themselves, and would tear the bar.
        let bar = io::stderr().is_terminal() && (printer.is_none() || !io::stdout().is_terminal());
        Chronicler { years, printer, filter, progress: Progress::new(years, bar), watch, failure: None }
    }

    /// Runs the world, and reports a fault after the history that led to it.
    fn run(&mut self, story: &Story, world: &mut World) -> Outcome {
        let ended = world.run(self.years, self);
        self.progress.clear();
        let _ = self.flush();
        if let Err(Halt::Fault(fault)) = ended {
            console::diagnostics(story.source(), &[*fault]);
            self.failure.take().inspect(Failure::report);
            return Err(Failure::Reported);
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    fn flush(&mut self) -> ControlFlow<()> {
        let outcome = self.printer.as_mut().map_or(Ok(()), Printer::flush);
        self.go_on(outcome)
    }

    #[inline]
    fn go_on(&mut self, outcome: Outcome) -> ControlFlow<()> {
        if let Err(failure) = outcome {
            self.failure.get_or_insert(failure);
        }
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Host for Chronicler<'_> {
    fn record(&mut self, record: &mut Record<'_>) -> ControlFlow<()> {
        let Some(printer) = &mut self.printer else { return ControlFlow::Continue(()) };
        if self.filter.as_mut().is_some_and(|filter| !filter.passes(record)) {
            return ControlFlow::Continue(());
        }
        let outcome = printer.print(record);
        self.go_on(outcome)
    }

    fn debug(&mut self, text: &str) {
        // A failure is kept, and cancels the run at the next record or poll.
        let _ = self.flush();
        self.progress.suspend(|| console::tell(text));
    }

    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        if !self.progress.tick(years_done) {
            return ControlFlow::Continue(());
        }
        self.flush()?;
        self.go_on(if self.watch.is_some_and(Watch::saved) { Err(Failure::Outdated) } else { Ok(()) })
    }
}
