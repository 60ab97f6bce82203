//! `moirai run`.

mod chronicler;
mod entities;
mod filter;
mod formats;
mod progress;
mod reports;
mod watch;

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use moirai::{Story, World, WorldOptions};

use super::failure::{Failure, Outcome};
use super::load::LoadArgs;
use super::options::WorldArgs;
use super::{console, files};
use chronicler::Chronicler;
use filter::{Filter, FilterArgs};
use formats::{Format, Printer};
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
        let chronicler = Chronicler::new(self.world.years, printer, Filter::new(&self.filter, &ids), watch);
        let start = Instant::now();
        let fault = chronicler.run(world)?;
        if self.stats {
            console::tell(&reports::stats(world, start.elapsed()));
        }
        if let Some(fault) = fault {
            return Err(Failure::fault(story, &fault));
        }
        ids.iter().try_for_each(|id| entities::find(world, id).map(drop))
    }
}
