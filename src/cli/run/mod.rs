//! `moirai run`.

mod reporting;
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
use super::watch::{self, Watch};
use super::{console, entities};
pub(super) use reporting::ReportArgs;
pub(super) use saving::SaveArgs;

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
    /// The story or a save, or - for standard input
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
    #[command(flatten)]
    reports: ReportArgs,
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
            return watch::repeat(&self.story, |watch| {
                let story = self.load(&|path| watch.follow(path))?;
                self.tell(&story, &mut self.new_world(&story), Some(watch))
            });
        }
        let story = self.load(&|_| ())?;
        self.saving.check(&story)?;
        let mut world = self.new_world(&story);
        let outcome = self.tell(&story, &mut world, None);
        // The process is about to end, and freeing a large world takes time.
        std::mem::forget((story, world));
        outcome
    }

    fn load(&self, before_read: &dyn Fn(&Path)) -> Outcome<Story> {
        let story = self.load.read(&self.story, before_read, self.reports.coverage)?;
        console::warnings(&story);
        Ok(story)
    }

    fn new_world(&self, story: &Story) -> World {
        let prints_past = story.saved().is_some() && !self.quiet;
        let keep_history = self.reports.needs_history(story)
            || self.saving.save.is_some()
            || prints_past
            || self.no_secrets && story.creates_in_secret();
        let options = WorldOptions { keep_history, profile: self.reports.clock() };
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
        let reported = self.reports.tell(world, start);
        if let Some(fault) = fault {
            return Err(self.saving.forgo(Failure::fault(story, &fault)));
        }
        self.filter.warn_of_slips(world);
        self.saving.write(world)?;
        reported?;
        ids.iter().try_for_each(|id| entities::find(world, id).map(drop))
    }
}
