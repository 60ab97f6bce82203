//! `moirai run`.

mod saving;

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use moirai::{Story, World, WorldOptions};

use super::chronicler::Chronicler;
use super::failure::{Failure, Outcome};
use super::filter::{Filter, FilterArgs};
use super::formats::{Bom, Format, Printer};
use super::load::LoadArgs;
use super::options::WorldArgs;
use super::watch::Watch;
use super::{console, entities, files, reports};
use saving::SaveArgs;

const EXAMPLES: &str = "\
Examples:
  moirai run tale.moi --seed dragon --years 300
  moirai run tale.moi --min-weight 3              Only the turning points
  moirai run tale.moi --entity Person:12          One life
  moirai run tale.moi --format csv > history.csv  For a spreadsheet
  moirai run tale.moi --save tale.moisave         To go on from later
  moirai run tale.moisave --story tale.moi        Keep the past, and go on under new rules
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
    #[command(flatten)]
    bom: Bom,
    /// Print no records
    #[arg(long, short)]
    quiet: bool,
    /// Keep the whole history in memory, and report its counts, size and time
    #[arg(long)]
    stats: bool,
    /// Report what each rule costs in time and memory
    #[arg(long)]
    profile: bool,
    /// Report the rules that never ran or never completed, and why
    #[arg(long)]
    coverage: bool,
    /// Run again whenever the story, or a file that it imports, is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    saving: SaveArgs,
    #[command(flatten)]
    pub(super) load: LoadArgs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Only what players may read: no secret records, and no names of rules
    #[arg(long, help_heading = "Filters")]
    no_secrets: bool,
}

impl Run {
    pub(super) fn execute(&self) -> Outcome {
        self.bom.applied_to(self.format)?;
        if self.watch {
            return self.watch();
        }
        let story = self.load(&|_| ())?;
        self.saving.check(&story)?;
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
        loop {
            let watch = Watch::new()?;
            console::clear_screen();
            let story = self.load(&|path| watch.follow(path));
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

    fn load(&self, before_read: &dyn Fn(&Path)) -> Outcome<Story> {
        let story = self.load.read(&self.story, before_read, self.coverage)?;
        console::warnings(&story);
        Ok(story)
    }

    fn new_world(&self, story: &Story) -> World {
        let prints_past = story.saved().is_some() && !self.quiet;
        let keep_history =
            self.stats || self.saving.save.is_some() || prints_past || self.no_secrets && story.creates_in_secret();
        let options = WorldOptions { keep_history, profile: self.profile.then_some(reports::clock) };
        World::new(story, self.world.plan(story.saved()).seed, options)
    }

    fn tell(&self, story: &Story, world: &mut World, watch: Option<&Watch>) -> Outcome {
        let plan = self.world.plan(story.saved());
        let ids = entities::identify(&self.filter.entity, story, &plan, watch)?;
        let printer = if self.quiet { None } else { Some(Printer::new(self.bom.applied_to(self.format)?, story)?) };
        let filter = Filter::new(&self.filter, &ids);
        let chronicler = Chronicler::new(plan.years, printer, filter, watch)
            .for_players(self.no_secrets)
            .outlasting_its_reader(self.saving.save.is_some());
        let start = Instant::now();
        let fault = chronicler.run(world)?;
        let reports = [
            self.stats.then(|| reports::stats(world, start.elapsed())),
            self.profile.then(|| reports::profile(&world.report(), story.source())),
            self.coverage.then(|| reports::coverage(&world.report(), story.source())),
        ];
        console::tell(&reports.into_iter().flatten().collect::<Vec<_>>().join("\n"));
        if let Some(fault) = fault {
            let failure = Failure::fault(story, &fault);
            if let Some(path) = &self.saving.save {
                console::error(&format!("{} is not written, since the run did not reach its end", path.display()));
            }
            return Err(failure);
        }
        self.filter.warn_of_slips(world);
        self.saving.write(world)?;
        ids.iter().try_for_each(|id| entities::find(world, id).map(drop))
    }
}
